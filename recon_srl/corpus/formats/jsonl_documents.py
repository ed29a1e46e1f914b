"""JSON Lines files in which each object is a document."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING, Any

from recon_srl.common.errors import InputError
from recon_srl.corpus.formats.base import Detector, FileSample, Format, ReaderItem
from recon_srl.corpus.formats.document_rows import (
    Columns,
    DocumentRow,
    iterate_row_passages,
    normalize_column_name,
    select_columns,
)
from recon_srl.corpus.source import Source

if TYPE_CHECKING:
    from recon_srl.corpus.reader import Reader

_SUFFIXES = (".jsonl", ".ndjson")
_OBJECT_START_PATTERN = re.compile(r'\s*\{\s*"[^"]*"\s*:')
_SAMPLE_RECORD_COUNT = 1000  # writers omit keys whose value is missing, so one record is not enough
_MAX_NESTING_DEPTH = 100


def read_jsonl_documents(source: Source, reader: Reader) -> Iterator[ReaderItem]:
    """Yield the passages of each object in `source`, from the keys that the settings of `reader` select."""
    sample_records = (record for _, record in islice(_iterate_records(source), _SAMPLE_RECORD_COUNT))
    keys = dict.fromkeys(key for record in sample_records if isinstance(record, dict) for key in record)
    if not keys:
        yield from (record for _, record in _iterate_records(source) if isinstance(record, InputError))
        return
    header = list(keys)
    columns = select_columns(source.name, header, reader.text_column, reader.id_column)
    names_by_key = dict(zip(header, columns.names, strict=True))
    rows = (
        record if isinstance(record, InputError) else _make_row(line_number, record, names_by_key, columns)
        for line_number, record in _iterate_records(source)
    )
    yield from iterate_row_passages(source.name, rows)


def detect_keys(sample: FileSample) -> list[str]:
    """Return the keys of the first object of `sample` if it is JSON Lines, else an empty list."""
    if _matches_header(sample):
        with suppress(StopIteration):
            if isinstance(record := next(_iterate_records(sample.source))[1], dict):
                return list(record)
    return []


def _make_row(
    line_number: int, record: dict[str, Any], names_by_key: dict[str, str], columns: Columns
) -> DocumentRow:
    values = {names_by_key.get(key, key): value for key, value in record.items()}
    if columns.id_name is None:  # an id key can first occur after the sample
        id_names = (name for name in values if normalize_column_name(name) == "id")
        columns = columns._replace(id_name=next((n for n in id_names if n != columns.text_name), None))
    return DocumentRow(line_number, values, columns)


def _iterate_records(source: Source) -> Iterator[tuple[int, dict[str, Any] | InputError]]:
    for line_number, line in source.read_original_lines():
        if line := line.lstrip("\ufeff").strip():
            try:
                yield line_number, _parse_object(line)
            except (ValueError, RecursionError) as error:
                message = f"expected a JSON object on each line ({getattr(error, 'msg', error)})"
                yield line_number, InputError(source.name, line_number, message)


def _parse_object(line: str) -> dict[str, Any]:
    record = json.loads(line)
    if not isinstance(record, dict):
        raise ValueError(f"found {line:.40}")
    containers: list[Any] = [record]
    for _ in range(_MAX_NESTING_DEPTH):
        values = (value for item in containers for value in (item.values() if type(item) is dict else item))
        if not (containers := [value for value in values if isinstance(value, dict | list)]):
            return record
    raise ValueError(f"it is nested more than {_MAX_NESTING_DEPTH} deep")


def _matches_header(sample: FileSample) -> bool:
    return sample.suffix in _SUFFIXES or any(map(_OBJECT_START_PATTERN.match, sample.lines[:1]))


JSONL_INPUT = Format(
    name="jsonl",
    suffixes=_SUFFIXES,
    has_exclusive_suffixes=True,
    detector=Detector(matches_header=_matches_header),
    read=read_jsonl_documents,
)
