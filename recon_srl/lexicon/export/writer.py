"""The `export` function, which dispatches to the writer of each format."""

from collections.abc import Sequence
from pkgutil import resolve_name

from recon_srl.common.errors import ReconError
from recon_srl.common.files import PathLike, write_atomically
from recon_srl.corpus.labels import Label
from recon_srl.lexicon.inventory import Lexicon

# Imported lazily, so that listing the formats does not import lxml.
_WRITER_IMPORT_PATHS = {
    "json": "recon_srl.lexicon.export.tables:write_json",
    "csv": "recon_srl.lexicon.export.tables:write_csv",
    "propbank": "recon_srl.lexicon.export.propbank:write_propbank",
    "framenet": "recon_srl.lexicon.export.framenet:write_framenet",
}
FORMATS = tuple(_WRITER_IMPORT_PATHS)


def export(
    lexicon: Lexicon, labels: Sequence[Label], format: str, path: PathLike, *, overwrite: bool = False
) -> None:
    """Write `lexicon` atomically in an export format.

    Args:
        lexicon: The lexicon to export.
        labels: The named training labels, which supply the examples.
        format: "json" or "csv" for a file; "propbank" or "framenet" for a directory.
        path: The output file or directory.
        overwrite: Whether to replace an existing `path`.

    Raises:
        ReconError: If `format` is unknown, `labels` do not match `lexicon`, or `path` exists
            and `overwrite` is False.
    """
    if format not in FORMATS:
        raise ReconError(f"unknown export format {format!r}; valid formats are {', '.join(FORMATS)}")
    lexicon.check_labels(labels)
    with write_atomically(path, overwrite=overwrite) as temporary_path:
        resolve_name(_WRITER_IMPORT_PATHS[format])(lexicon, labels, temporary_path)
