"""Writing labels in the format that the caller or the output path specifies."""

import gzip
from typing import Any

from recon_srl.common.errors import ReconError, SettingError
from recon_srl.common.files import PathLike, write_atomically
from recon_srl.corpus.formats.base import LabelledSentences
from recon_srl.corpus.formats.registry import get_output_formats
from recon_srl.corpus.label_table import FrameEntry
from recon_srl.corpus.source import Source


def resolve_output_format(path: PathLike, format: str | None = None) -> str:
    """Return the name of the format that `write_labels` would use for `path` and `format`.

    Raises:
        SettingError: If `format` is unknown, or if it is None and `path` has no known suffix.
    """
    formats = get_output_formats()
    if format is None:
        filename = Source.from_path(path).uncompressed_name.name.lower()
        names_by_suffix = {suffix: name for name, record in formats.items() for suffix in record.suffixes}
        if not (suffixes := [suffix for suffix in names_by_suffix if filename.endswith(suffix)]):
            raise SettingError(
                f"cannot infer the output format of {path}: use a suffix among {', '.join(names_by_suffix)}"
            )
        format = names_by_suffix[max(suffixes, key=len)]
    if format not in formats:
        raise SettingError(f"there is no output format {format!r}: use {', '.join(formats)}")
    return format


def write_labels(
    path: PathLike,
    labelled: LabelledSentences,
    *,
    format: str | None = None,
    frame: FrameEntry | None = None,
    overwrite: bool = False,
    **options: Any,
) -> None:
    """Stream labels to a file atomically.

    Args:
        path: The output file. It is compressed if its name ends in .gz.
        labelled: Pairs of a sentence and its labels.
        format: The name of the output format. By default it is inferred from the suffix of `path`.
        frame: A frame of the lexicon. Only its labels, and the sentences that have them, are written. A table
            then has a row for each event and a column for each slot.
        overwrite: Whether to replace an existing file.
        **options: Options of the format's writer.

    Raises:
        ReconError: If the path, format or options are invalid. `labelled` is then not consumed.
    """
    record = get_output_formats()[resolve_output_format(path, format)]
    if unknown_options := options.keys() - set(record.write_options):
        raise SettingError(f"the output format {record.name} has no option {min(unknown_options)}")
    if isinstance(frame, str):
        raise SettingError(f"frame must be a Frame, such as model.lexicon[{frame!r}], and not a string")
    if "frame" in record.write_options:
        options["frame"] = frame
    elif frame:
        labelled = _select_frame(labelled, frame.id)
    output = Source.from_path(path)
    if output.path.is_dir():
        raise ReconError(f"output path {path} is a directory: pass a file name")
    assert record.write
    opener = gzip.open if output.is_compressed else open
    with (
        write_atomically(output.path, overwrite=overwrite) as temporary_path,
        opener(temporary_path, "wb") as stream,
    ):
        record.write(stream, labelled, **options)


def _select_frame(labelled: LabelledSentences, frame_id: str) -> LabelledSentences:
    for sentence, labels in labelled:
        if frame_labels := [label for label in labels if label.frame == frame_id]:
            yield sentence, frame_labels
