"""Shared code for tables of documents: column selection, and conversion of rows to passages."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple

from recon_srl.common.errors import InputError, escape_controls
from recon_srl.corpus.documents import convert_to_json_value, make_document
from recon_srl.corpus.formats.base import ReaderItem
from recon_srl.corpus.id_counts import warn_on_duplicate_ids
from recon_srl.corpus.parsing.passages import iterate_document_passages

logger = logging.getLogger(__name__)

type ColumnSetting = str | int | None  # a name, a 1-based position, or None for the default name

_MAX_LISTED_COLUMNS = 50


class TextColumnError(InputError):
    """A table whose text column is missing or ambiguous. In a directory, such a table is skipped."""


class Columns(NamedTuple):
    """The unique `names` of a table's columns, and those of its text column and optional id column."""

    names: list[str]
    text_name: str
    id_name: str | None


class DocumentRow(NamedTuple):
    """A row's `values` by column name, with the line on which it starts (in Parquet, its row number)."""

    line_number: int
    values: Mapping[str, Any]
    columns: Columns


def normalize_column_name(name: str) -> str:
    """Return the form in which `name` is compared: case-folded, with whitespace collapsed."""
    return " ".join(name.split()).casefold()


def get_text_column_name(text_column: ColumnSetting) -> str:
    """Return the normalized name that a header must have for the setting `text_column`."""
    return normalize_column_name(text_column) if isinstance(text_column, str) else "text"


def select_columns(
    file: str, header: Sequence[str], text_column: ColumnSetting, id_column: ColumnSetting
) -> Columns:
    """Return the columns of `header` that the settings `text_column` and `id_column` select.

    Raises:
        InputError: A column is missing from `file`, or the text column is ambiguous.
    """
    names = _make_unique_names(header)
    text_names = _match_columns(header, names, text_column, "text")
    if len(text_names) > 1:
        message = f"the text column is ambiguous: set reader.text_column to one of {format_list(text_names)}"
        raise TextColumnError(file, None, message)
    if not text_names:
        raise TextColumnError(file, None, _describe_missing_column("text", text_column, names))
    id_names = _match_columns(header, names, id_column, "id")
    if id_column is not None and not id_names:
        raise InputError(file, None, _describe_missing_column("id", id_column, names))
    if id_column is None:
        id_names = [name for name in id_names if name != text_names[0]]
    return Columns(names, text_names[0], next(iter(id_names), None))


def format_list(values: Sequence[str]) -> str:
    """Return the first 50 of `values`, quoted and truncated, for an error message."""
    listed_values = [repr(value if len(value) <= 40 else f"{value[:37]}...") for value in values]
    return ", ".join(listed_values[:_MAX_LISTED_COLUMNS]) + ", ..." * (len(values) > _MAX_LISTED_COLUMNS)


def iterate_row_passages(file: str, rows: Iterable[DocumentRow | InputError]) -> Iterator[ReaderItem]:
    """Yield the passages of each of the `rows` of `file`, as one document. Empty texts have none."""
    sentence_numbers = count(1)
    incomplete_row_count = first_incomplete_line = 0
    with warn_on_duplicate_ids(file) as record_id:
        for row_number, row in enumerate(rows, 1):
            if isinstance(row, InputError):
                yield row
                continue
            line_number, values, (_, text_name, id_name) = row
            text = convert_to_json_value(values.get(text_name))
            if text_name not in values:
                incomplete_row_count += 1
                first_incomplete_line = first_incomplete_line or line_number
            elif isinstance(values[text_name], str):
                metadata = {name: value for name, value in values.items() if name not in (text_name, id_name)}
                document = make_document(row_number, values.get(id_name) if id_name else row_number, metadata)
                record_id(document.id)
                yield from iterate_document_passages(
                    file, document, text, sentence_numbers, line_number=line_number
                )
            elif text is not None:
                message = f"expected a string in the column {text_name!r}, found {values[text_name]!r:.40}"
                yield InputError(file, line_number, message)
    if incomplete_row_count:
        logger.warning(
            "Skipped rows that lack the text column: %d. The first was %s:%d",
            incomplete_row_count,
            escape_controls(file),
            first_incomplete_line,
        )


def _make_unique_names(header: Sequence[str]) -> list[str]:
    """Return `header` stripped, with positions for blank names, and `name_2` for the second `name`."""
    base_names = [" ".join(name.split()) or str(position) for position, name in enumerate(header, 1)]
    names, used_names, occurrence_counts = [], set(base_names), Counter[str]()
    for base_name in base_names:
        occurrence_counts[base_name] += 1
        name = base_name
        while (
            occurrence_counts[base_name] > 1
            and (name := f"{base_name}_{occurrence_counts[base_name]}") in used_names
        ):
            occurrence_counts[base_name] += 1
        names.append(name)
        used_names.add(name)
    return names


def _match_columns(
    header: Sequence[str], names: list[str], setting: ColumnSetting, default_name: str
) -> list[str]:
    if isinstance(setting, int):
        return names[setting - 1 : setting]
    if setting in names:
        return [setting]
    expected_name = normalize_column_name(default_name if setting is None else setting)
    pairs = zip(header, names, strict=True)
    return [name for cell, name in pairs if normalize_column_name(cell) == expected_name]


def _describe_missing_column(default_name: str, setting: ColumnSetting, names: Sequence[str]) -> str:
    if isinstance(setting, int):
        return f"reader.{default_name}_column is {setting}, but the table has only {len(names)} columns"
    return (
        f"there is no column named {setting or default_name!r}: "
        f"set reader.{default_name}_column to one of {format_list(names)}"
    )
