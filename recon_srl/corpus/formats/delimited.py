"""CSV and TSV files in which each row is a document."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from recon_srl.common.errors import InputError
from recon_srl.corpus.formats.base import Detector, FileSample, Format, ReaderItem
from recon_srl.corpus.formats.delimited_layout import (
    Layout,
    Record,
    count_filled_cells,
    has_key_column,
    has_table_header,
    infer_layout,
    raise_field_size_limit,
)
from recon_srl.corpus.formats.document_rows import (
    Columns,
    DocumentRow,
    TextColumnError,
    iterate_row_passages,
    select_columns,
)
from recon_srl.corpus.limits import MAX_LINE_CHARACTERS
from recon_srl.corpus.source import Source

if TYPE_CHECKING:
    from recon_srl.corpus.reader import Reader

_SUFFIXES = (".csv", ".tsv")
_FIRST_WORD_ROW_PATTERN = re.compile(r"1(-\d+)?(\s+\S+){7}")
_WHOLE_NUMBER_PATTERN = re.compile(r"\s*(-?\d+)(\.0+)?\s*")
_CONLL_CELL_PATTERN = re.compile(r"\s(_|root)(\s|$)", re.IGNORECASE)


def read_delimited(source: Source, reader: Reader) -> Iterator[ReaderItem]:
    """Yield the passages of each row of `source`, from the columns that the settings of `reader` select."""
    layout = infer_layout(FileSample(source, reader.text_column))
    if not any(map(count_filled_cells, layout.records)):
        return
    has_header = not isinstance(reader.text_column, int)
    header = layout.header if has_header else [""] * len(layout.header)
    try:
        columns = select_columns(source.name, header, reader.text_column, reader.id_column)
    except TextColumnError as error:
        if layout.has_text_header or not has_header:
            raise
        hint = ", or to the column's number (from 1) if the file has no header row"
        if source.uncompressed_name.suffix.lower() not in _SUFFIXES:
            hint += ". If it is not a table, set reader.format=text"
        raise TextColumnError(source.name, None, error.message + hint) from None
    yield from iterate_row_passages(source.name, _iterate_rows(source, layout, columns, has_header))


def detect_header(sample: FileSample) -> Record:
    """Return the header of `sample` if it is a delimited table, else an empty list."""
    return infer_layout(sample).header if _matches_header(sample) else []


def _iterate_rows(
    source: Source, layout: Layout, columns: Columns, has_header: bool
) -> Iterator[DocumentRow | InputError]:
    header, width = layout.header, len(columns.names)
    unnamed_columns = [name for name, cell in zip(columns.names, header, strict=True) if not cell.strip()]
    optional_names = {*unnamed_columns} - {columns.text_name} if has_header else set()
    records = _iterate_records(source, layout, is_quoted=not _is_unquoted_tsv(source, layout))
    is_spaced = has_header and all(cell.startswith(" ") for cell in header[1:])
    stripped_names = {*columns.names} - {columns.text_name} if is_spaced else set()
    float_id_name = columns.id_name if _has_whole_number_ids(layout, columns) else None
    first_row_index = layout.header_index + 1 if has_header else 0
    for line_number, record in islice(records, first_row_index, None):
        is_blank = not "".join(record).strip() and record != [""]  # `""` is an empty single-column row
        if is_blank or (has_header and width > 1 and record == header):  # concatenation repeats the header
            continue
        if count_filled_cells(record[width:]):
            message = (
                f"expected {width} columns, found {len(record)}: "
                f"enclose each cell that contains {layout.delimiter!r} in double quotes"
            )
            yield InputError(source.name, line_number, message)
        else:
            cells = zip(columns.names, record, strict=False)
            values = {name: cell for name, cell in cells if cell or name not in optional_names}
            values |= {name: values[name].strip() for name in stripped_names & values.keys()}
            if float_id_name in values and (match := _WHOLE_NUMBER_PATTERN.fullmatch(values[float_id_name])):
                values[float_id_name] = match[1]
            yield DocumentRow(line_number, values, columns)


def _has_whole_number_ids(layout: Layout, columns: Columns) -> bool:
    """Return True if the sampled ids are all like "1" or "1.0", and so not section numbers such as "1.1"."""
    if columns.id_name is None:
        return False
    index = columns.names.index(columns.id_name)
    ids = (row[index] for row in layout.rows if len(row) > index and row[index].strip())
    return all(map(_WHOLE_NUMBER_PATTERN.fullmatch, ids))


def _iterate_records(source: Source, layout: Layout, *, is_quoted: bool) -> Iterator[tuple[int, Record]]:
    """Yield each record of `source` with the number of its first line."""
    raise_field_size_limit()
    lines = islice((line for _, line in source.read_original_lines()), layout.has_separator_line, None)
    records = csv.reader(
        lines,
        delimiter=layout.delimiter,
        skipinitialspace=layout.is_padded,
        quoting=csv.QUOTE_MINIMAL if is_quoted else csv.QUOTE_NONE,
        strict=True,  # otherwise an unclosed quote silently merges all later rows into one cell
    )
    line_number = first_line_number = 1 + layout.has_separator_line
    try:
        for record in records:
            yield line_number, record
            line_number = first_line_number + records.line_num
    except csv.Error as error:
        message = (
            f"a cell exceeds the limit of {MAX_LINE_CHARACTERS:,} characters, or its quote is never closed"
            if "field limit" in str(error)
            else f'the row has an unmatched quote ({error}): quote the whole cell, and write " in it as ""'
        )
        raise InputError(source.name, line_number, message) from None


def _is_unquoted_tsv(source: Source, layout: Layout) -> bool:
    """Return True if quotes are literal, as in a TSV that a script wrote. This can read the whole file."""
    if layout.delimiter != "\t":
        return False
    tab_count = len(layout.header) - 1
    lines = islice(source.read_original_lines(), layout.has_separator_line + layout.header_index, None)
    if any(line.count("\t") != tab_count for _, line in lines if line.strip()):
        return False
    # Each line is a complete row, so a quoted cell that is invalid or spans lines is not a quoted cell.
    try:
        records = islice(_iterate_records(source, layout, is_quoted=True), layout.header_index, None)
        return any("\n" in cell for _, record in records for cell in record)
    except InputError:
        return True


def _is_conll(sample: FileSample) -> bool:
    rows = [line for line in sample.lines if not line.startswith("#")]
    if not rows or sample.suffix.startswith(".conll"):
        return True
    return bool(_FIRST_WORD_ROW_PATTERN.match(rows[0])) and any(map(_CONLL_CELL_PATTERN.search, rows))


def _matches_header(sample: FileSample) -> bool:
    if _is_conll(sample):
        return False
    layout = infer_layout(sample)
    if layout.has_separator_line or has_table_header(layout):
        return True
    if sample.suffix in _SUFFIXES:
        return len(layout.header) > 1 or layout.has_text_header
    return isinstance(sample.text_column, int) and len(layout.header) > 1 and layout.regular_fraction == 1


def _matches_fallback(sample: FileSample) -> bool:
    return sample.suffix in _SUFFIXES or has_key_column(infer_layout(sample))


CSV = Format(
    name="csv",
    suffixes=_SUFFIXES,
    has_exclusive_suffixes=True,
    detector=Detector(matches_header=_matches_header, matches_fallback=_matches_fallback, priority=-1),
    read=read_delimited,
)
