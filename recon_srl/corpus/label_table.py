"""Labels as table rows: one for each argument, or one for each event of a frame."""

import pickle
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import batched
from operator import attrgetter
from tempfile import TemporaryFile
from typing import IO, Any, Protocol

from recon_srl.corpus.column_types import ColumnType, convert_value, infer_value_type, unify_types
from recon_srl.corpus.formats.base import LabelledSentences
from recon_srl.corpus.labels import Argument, Label, Phrase

type Row = dict[str, Any]

_ROWS_PER_BATCH = 8192
_VALUE_SEPARATOR = " | "
_OTHER_ARGUMENTS_COLUMN = "other_arguments"

_OFFSET_COLUMNS = ("start", "end", "document_start", "document_end")
# The metadata follow `_KEY_COLUMNS`, and the columns of the arguments or slots follow `_EVENT_COLUMNS`.
_KEY_COLUMNS = {"event": int, "document": str}
_EVENT_COLUMNS = {
    **dict.fromkeys(["frame", "frame_name", "predicate", "predicate_lemma", "predicate_pos"], str),
    **dict.fromkeys(["negated", "passive"], bool),
}
_LOCATION_COLUMNS = {
    "text": str,
    "file": str,
    "sentence": int,
    "sent_id": str,
    **{f"predicate_{name}": int for name in _OFFSET_COLUMNS},
}
_ARGUMENT_COLUMNS = {
    **dict.fromkeys(["slot_name", "role_name", "content", "referent", "argument", "lemma"], str),
    **dict.fromkeys(["slot", "role", "function"], str),
    "probability": float,
    **dict.fromkeys(_OFFSET_COLUMNS, int),
}


class NamedEntry(Protocol):
    """A lexicon's frame or slot. `corpus` is below `lexicon`, so it cannot import their classes."""

    @property
    def id(self) -> str:
        """The id that labels have."""

    @property
    def name(self) -> str:
        """The generated or user-defined name."""


class FrameEntry(NamedEntry, Protocol):
    """The part of `lexicon.Frame` that writers use."""

    @property
    def slots(self) -> Sequence[NamedEntry]:
        """The slots, in column order."""


class LabelTable:
    """The rows of some labels, held in the binary file `spool` until all metadata columns are known.

    With a `frame`, there is a row for each of its events. Otherwise there is a row for each argument.
    """

    def __init__(self, spool: IO[bytes], frame: FrameEntry | None) -> None:
        self._spool, self._frame, self._batch_count = spool, frame, 0
        self._metadata_types: dict[str, set[ColumnType]] = defaultdict(set)
        self._used_names = {*_KEY_COLUMNS, *_EVENT_COLUMNS, *_LOCATION_COLUMNS}
        self._used_names.update([_OTHER_ARGUMENTS_COLUMN] if frame else _ARGUMENT_COLUMNS)
        slots = frame.slots if frame else ()
        self._slot_columns = _reserve_names({slot.id: slot.name for slot in slots}, "slot_", self._used_names)
        referent_names = {slot_id: f"{name}_referent" for slot_id, name in self._slot_columns.items()}
        self._referent_columns = _reserve_names(referent_names, "slot_", self._used_names)

    def add_labels(self, groups: Iterable[tuple[Mapping[str, Any], Sequence[Label]]]) -> None:
        """Store the rows of `groups`: pairs of a document's metadata and zero or more of its labels."""
        for batch in batched(self._generate_rows(groups), _ROWS_PER_BATCH, strict=False):
            pickle.dump(batch, self._spool)
            self._batch_count += 1

    def get_columns(self) -> dict[str, ColumnType]:
        """Return the type of each column, by name, in order."""
        metadata_columns = dict(self._get_metadata_columns().values())
        main_columns: Mapping[str, ColumnType]
        if self._frame:
            main_columns = dict.fromkeys([*self._slot_columns.values(), _OTHER_ARGUMENTS_COLUMN], str)
        else:
            main_columns = _ARGUMENT_COLUMNS
        referent_columns = dict.fromkeys(self._referent_columns.values(), str)
        return {
            **_KEY_COLUMNS,
            **metadata_columns,
            **_EVENT_COLUMNS,
            **main_columns,
            **_LOCATION_COLUMNS,
            **referent_columns,
        }

    def iterate_batches(self) -> Iterator[list[Row]]:
        """Yield lists of rows, in order. A row omits some of its null columns."""
        metadata_columns = self._get_metadata_columns()
        self._spool.seek(0)
        for _ in range(self._batch_count):
            batch = pickle.load(self._spool)
            for metadata, row in batch:
                for key, value in metadata.items():
                    name, column_type = metadata_columns[key]
                    row[name] = convert_value(value, column_type)
            yield [row for _, row in batch]

    def _get_metadata_columns(self) -> dict[str, tuple[str, ColumnType]]:
        names = _reserve_names(
            {key: str(key) for key in self._metadata_types}, "metadata_", {*self._used_names}
        )
        return {key: (names[key], unify_types(types)) for key, types in self._metadata_types.items()}

    def _generate_rows(
        self, groups: Iterable[tuple[Mapping[str, Any], Sequence[Label]]]
    ) -> Iterator[tuple[Mapping[str, Any], Row]]:
        event_number = 0
        for document_metadata, labels in groups:
            # Documents without events count too, so that the columns depend only on the input.
            self._record_metadata_types(document_metadata)
            for label in labels:
                event_number += 1
                if label.metadata is not document_metadata:
                    self._record_metadata_types(label.metadata)
                if self._frame is None:
                    rows = [_get_argument_cells(argument) for argument in label.arguments] or [{}]
                elif label.frame == self._frame.id:
                    rows = [self._get_slot_cells(label)]
                else:
                    continue
                metadata, event_cells = dict(label.metadata), _get_event_cells(event_number, label)
                yield from ((metadata, event_cells | row) for row in rows)

    def _record_metadata_types(self, metadata: Mapping[str, Any]) -> None:
        for key, value in metadata.items():
            self._metadata_types[key].add(infer_value_type(value))

    def _get_slot_cells(self, label: Label) -> Row:
        arguments_by_slot, other_arguments = defaultdict(list), []
        for argument in sorted(label.arguments, key=attrgetter("id")):
            if argument.slot in self._slot_columns:
                arguments_by_slot[argument.slot].append(argument)
            else:
                other_arguments.append(f"{argument.slot_name or argument.slot}: {_get_content(argument)}")
        row: Row = {_OTHER_ARGUMENTS_COLUMN: _VALUE_SEPARATOR.join(other_arguments) or None}
        for slot_id, arguments in arguments_by_slot.items():
            row[self._slot_columns[slot_id]] = _VALUE_SEPARATOR.join(map(_get_content, arguments))
            if any(argument.referent for argument in arguments):
                row[self._referent_columns[slot_id]] = _VALUE_SEPARATOR.join(
                    argument.referent.text if argument.referent else _get_content(argument)
                    for argument in arguments
                )
        return row


@contextmanager
def open_label_table(labelled: LabelledSentences, frame: FrameEntry | None) -> Iterator[LabelTable]:
    """Consume `labelled`, and yield its table for `frame`, backed by a temporary file."""
    with TemporaryFile() as spool:
        table = LabelTable(spool, frame)
        table.add_labels(
            (sentence.document.metadata if sentence.document else {}, labels) for sentence, labels in labelled
        )
        yield table


def _reserve_names(names: Mapping[str, str], prefix: str, used_names: set[str]) -> dict[str, str]:
    """Return `names`, with `prefix` on values in the case-folded `used_names`, and add them to it."""
    unique_names = {}
    # Names without a clash go first, so that a prefixed name never displaces one of them.
    for key in sorted(names, key=lambda key: names[key].casefold() in used_names):
        name = names[key]
        while not name or name.casefold() in used_names:
            name = prefix + name
        used_names.add(name.casefold())
        unique_names[key] = name
    return {key: unique_names[key] for key in names}


def _get_event_cells(event_number: int, label: Label) -> Row:
    return {
        "event": event_number,
        "document": label.document,
        "frame": label.frame,
        "frame_name": label.frame_name,
        "predicate": label.predicate.text,
        "predicate_lemma": label.predicate.lemma,
        "predicate_pos": label.predicate.pos,
        "negated": label.negated,
        "passive": label.passive,
        "text": label.text,
        "file": label.file,
        "sentence": label.sentence,
        "sent_id": label.sent_id,
        **_get_offset_cells(label.predicate, "predicate_"),
    }


def _get_argument_cells(argument: Argument) -> Row:
    return {
        "slot_name": argument.slot_name,
        "role_name": argument.role_name,
        "content": _get_content(argument),
        "referent": argument.referent.text if argument.referent else None,
        "argument": argument.text,
        "lemma": argument.lemma,
        "slot": argument.slot,
        "role": argument.role,
        "function": argument.function,
        "probability": argument.probability,
        **_get_offset_cells(argument, ""),
    }


def _get_offset_cells(phrase: Phrase, prefix: str) -> Row:
    offsets = (*phrase.offsets, *(phrase.document_offsets or ()))
    return {prefix + name: offset for name, offset in zip(_OFFSET_COLUMNS, offsets, strict=False)}


def _get_content(argument: Argument) -> str:
    return argument.content or argument.text  # labels from other systems and older files have no `content`
