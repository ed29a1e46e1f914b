"""Labels as pandas DataFrames."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from importlib.util import find_spec
from io import BytesIO
from operator import attrgetter
from typing import TYPE_CHECKING

from recon_srl.common.errors import MissingExtraError, ReconError
from recon_srl.corpus.formats.label_parquet import read_record_batches
from recon_srl.corpus.label_table import LabelTable
from recon_srl.corpus.labels import Label
from recon_srl.lexicon.entries import Frame
from recon_srl.lexicon.inventory import Lexicon
from recon_srl.lexicon.lookup import FrameIndex
from recon_srl.lexicon.references import split_reference
from recon_srl.lexicon.statistics import CorpusStatistics, group_by

if TYPE_CHECKING:
    import pandas as pd


class LabelList(list[Label]):
    """A list of `labels` that keeps the `lexicon` that named them, in which references are resolved."""

    def __init__(self, labels: Iterable[Label] = (), lexicon: Lexicon | None = None) -> None:
        super().__init__(labels)
        self.lexicon = lexicon


def to_dataframe(labels: Iterable[Label], frame: str | Frame | None = None) -> pd.DataFrame:
    """Return `labels` as a table, with the columns of `recon-srl label --out FILE.parquet`.

    Args:
        labels: The result of `Inducer.label`, or any other labels.
        frame: None for a row per argument. A `Frame` or a reference, such as "buy", for a row per event
            of that frame and a column per slot. A reference is resolved in the model's lexicon if `labels`
            is a list that the model returned, and otherwise among the frames of `labels`.

    Raises:
        ReconError: `frame` matches no frame or several, or an argument has the wrong type.
    """
    for package in ("pandas", "pyarrow"):
        if find_spec(package) is None:
            raise MissingExtraError("to_dataframe", package)
    import pandas as pd
    import pyarrow as pa

    lexicon = labels.lexicon if isinstance(labels, LabelList) else None
    labels = list(labels)
    for label in labels:
        if not isinstance(label, Label):
            raise ReconError(f"labels must be what Inducer.label returns, found a {type(label).__name__}")
    if isinstance(frame, str):
        frame = _find_frame_in_labels(labels, frame) if lexicon is None else lexicon[frame]
    elif not isinstance(frame, Frame | None):
        raise ReconError(f"frame must be a string or a Frame, found a {type(frame).__name__}")
    table = LabelTable(BytesIO(), frame)
    table.add_labels((label.metadata, [label]) for label in labels)
    # NumPy has no null, so by default these columns would become floats and objects.
    nullable_types = {pa.int64(): pd.Int64Dtype(), pa.bool_(): pd.BooleanDtype()}
    return read_record_batches(table).read_pandas(types_mapper=nullable_types.get)


def _find_frame_in_labels(labels: Sequence[Label], reference: str) -> Frame:
    """Return the frame of `labels` that `reference` identifies, with the slots that occur in them."""
    statistics, frames = CorpusStatistics(labels), []
    for frame_id, frame_labels in group_by(labels, attrgetter("frame")).items():
        frame = statistics.build_frame(frame_id, frame_labels)
        names = {argument.slot: argument.slot_name for label in frame_labels for argument in label.arguments}
        slots = tuple(replace(slot, name=names[slot.id] or slot.id) for slot in frame.slots)
        frames.append(replace(frame, name=frame_labels[0].frame_name or frame_id, slots=slots))
    index = FrameIndex(frames)
    if not index.match_frames(reference):
        # A generated name lists typical verbs, which need not occur: "buy" finds "buy/acquire".
        index = FrameIndex(
            replace(frame, verbs={**dict.fromkeys(split_reference(frame.name), 0), **frame.verbs})
            for frame in frames
        )
    return index.find_frame(reference)
