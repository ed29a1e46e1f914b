"""Inference of a CSV or TSV file's delimiter and header row, and the tests that tell a table from prose."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from recon_srl.corpus.formats.base import FileSample
from recon_srl.corpus.formats.document_rows import get_text_column_name, normalize_column_name
from recon_srl.corpus.limits import MAX_LINE_CHARACTERS

type Record = list[str]

_DELIMITERS = "\t;,|"  # from the least to the most likely to occur inside a cell, and then the rarest
_NO_DELIMITER = "\0"  # for a single column; `Source` rejects files that contain it
_SAMPLE_RECORD_COUNT = 100
_SAMPLE_CHARACTER_COUNT = 1_000_000
_MAX_TITLE_ROW_COUNT = 20
_MIN_REGULAR_FRACTION = 0.8  # of the rows below a header, which must have its width

_SEPARATOR_LINE_PATTERN = re.compile(r'"?sep=([^"\r\n])"?[\t;, ]*[\r\n]*', re.IGNORECASE)
_NUMBER_PATTERN = re.compile(r"\d+([-:./T ]\d+)*")  # also a date or a time
_COLUMN_NAME_PATTERN = re.compile(r"[^\W\d][\w./:#%()-]*( [\w./:#%()-]+){0,2}(?<![.:])|")
# What follows a comma in prose: a space, or the rest of a number such as "1,000 people".
_PROSE_CONTINUATION_PATTERN = re.compile(r"\s|\d+\s")


class Layout(NamedTuple):
    """How a delimited file is parsed.

    Attributes:
        delimiter: The character between cells.
        records: The first records, with blank ones and without a `sep=` line.
        header_index: The index in `records` of the header, or of the first row of a file that has none.
        has_text_header: Whether that record names the text column.
        has_separator_line: Whether the file starts with Excel's `sep=` line.
        is_padded: Whether spaces separate delimiters from opening quotes.
    """

    delimiter: str
    records: list[Record]
    header_index: int
    has_text_header: bool
    has_separator_line: bool = False
    is_padded: bool = False

    @property
    def header(self) -> Record:
        """The record at `header_index`, or an empty one for an empty file."""
        return self.records[self.header_index] if self.records else []

    @property
    def rows(self) -> list[Record]:
        """The non-blank sample records below the header."""
        return list(filter(count_filled_cells, self.records[self.header_index + 1 :]))

    @property
    def regular_fraction(self) -> float:
        """The fraction of `rows` that have the header's width, or 1 if there are none."""
        rows = self.rows
        return sum(len(row) == len(self.header) for row in rows) / len(rows) if rows else 1.0


def count_filled_cells(record: Record) -> int:
    """Return the number of cells in `record` that are not blank."""
    return sum(bool(cell.strip()) for cell in record)


def raise_field_size_limit() -> None:
    """Let the `csv` module read cells as long as a line may be. Its limit is global, so never lower it."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))


@lru_cache(maxsize=1)  # several detectors call this with the same sample
def infer_layout(sample: FileSample) -> Layout:
    """Return the most plausible layout of `sample`. Any text file has one, so it need not be a table."""
    lines = list(_take_sample_lines(line for _, line in sample.source.read_original_lines()))
    separator_line = _SEPARATOR_LINE_PATTERN.fullmatch(lines[0]) if lines else None
    delimiters = separator_line[1] if separator_line else _DELIMITERS
    lines = lines[bool(separator_line) :]
    candidates = [_make_layout(lines, delimiter, sample) for delimiter in delimiters]
    layout = max(candidates, key=_score_layout)
    # Unless a column is split consistently, its commas are part of the text.
    is_first_column_text = sample.text_column == 1 and layout.regular_fraction < _MIN_REGULAR_FRACTION
    if len(layout.header) == 1 or is_first_column_text:
        layout = _make_layout(lines, _NO_DELIMITER, sample)
    return layout._replace(has_separator_line=bool(separator_line))


def has_table_header(layout: Layout) -> bool:
    """Return True if `layout` has column names above regular rows, which prose does not."""
    header, rows = layout.header, layout.rows
    if len(header) == 1:  # a heading in prose is capitalized, or followed by a blank line
        return layout.has_text_header and layout.records[0][:1] == ["text"] and all(layout.records[:3])
    if not rows or count_filled_cells(header) < 2 - layout.has_text_header:
        return False
    is_regular = layout.regular_fraction >= _MIN_REGULAR_FRACTION
    is_spaced = any(cell.startswith(" ") for cell in header[1:])
    has_id = "id" in map(normalize_column_name, header)
    if layout.has_text_header:
        return has_id or (is_regular and len(rows) >= 3 if is_spaced else layout.regular_fraction > 0)
    has_column_names = all(header[1:]) and all(map(_is_column_name, header))
    return has_column_names and is_regular and (has_id or len(rows) >= 2)


def has_key_column(layout: Layout) -> bool:
    """Return True if the rows of `layout` are regular, and one column has only numbers or dates."""
    width = len(layout.header)
    rows = [row for row in [layout.header, *layout.rows] if len(row) == width]
    if width < 2 or len(rows) < 2 or layout.regular_fraction < _MIN_REGULAR_FRACTION:
        return False
    rows = rows[len(rows) > 2 :]  # the first can be a header
    return any(all(_is_key_cell(row, index) for row in rows) for index in range(width))


def _is_column_name(cell: str) -> bool:
    return len(cell) <= 40 and bool(_COLUMN_NAME_PATTERN.fullmatch(cell))


def _is_key_cell(row: Record, index: int) -> bool:
    if not _NUMBER_PATTERN.fullmatch(row[index]) or count_filled_cells(row) < 2:
        return False
    # Commas also separate the digit groups of a number in prose, such as "2,253,000 bushels".
    if index and len(row[index]) == 3 and row[index - 1][-1:].isdigit():
        return False
    later_cells = (cell for cell in row[index + 1 :] if not (len(cell) == 3 and cell.isdigit()))
    return not _PROSE_CONTINUATION_PATTERN.match(next(later_cells, ""))


def _take_sample_lines(lines: Iterable[str]) -> Iterator[str]:
    character_count = 0
    for line in islice(lines, 20 * _SAMPLE_RECORD_COUNT):
        yield line
        if (character_count := character_count + len(line)) > _SAMPLE_CHARACTER_COUNT:
            return


def _make_layout(lines: Sequence[str], delimiter: str, sample: FileSample) -> Layout:
    records = _parse_records(lines, delimiter, is_padded=False)
    is_padded = False
    if any(cell.startswith(" ") and cell.lstrip(" ").startswith('"') for row in records for cell in row):
        padded_records = _parse_records(lines, delimiter, is_padded=True)
        # Leading spaces are otherwise part of a cell, and count in offsets.
        header = records[_find_first_row(records)]
        if is_padded := len(header) > 1 and all(cell.startswith(" ") for cell in header[1:]):
            records = padded_records
    header_index = None
    if not isinstance(sample.text_column, int):
        header_index = _find_text_header(records, get_text_column_name(sample.text_column))
    if header_index is None:
        return Layout(delimiter, records, _find_first_row(records), False, is_padded=is_padded)
    return Layout(delimiter, records, header_index, True, is_padded=is_padded)


def _parse_records(lines: Sequence[str], delimiter: str, *, is_padded: bool) -> list[Record]:
    raise_field_size_limit()
    records: list[Record] = []
    with suppress(csv.Error):  # the reader reports it, with its line
        records += islice(
            csv.reader(lines, delimiter=delimiter, skipinitialspace=is_padded), _SAMPLE_RECORD_COUNT
        )
    return records


def _find_text_header(records: Sequence[Record], text_name: str) -> int | None:
    """Return the index of the record that has the cell `text_name` and only title rows above it."""
    filled_counts = [count_filled_cells(record) for record in records[: _MAX_TITLE_ROW_COUNT + 1]]
    indices: list[int] = []
    for index, filled_count in enumerate(filled_counts):
        record = records[index]
        if text_name in map(normalize_column_name, record):
            # A data row can contain "text" too. Title rows are sparser, or a blank row ends them.
            is_widest = filled_count > max(filled_counts[:index], default=0)
            has_number = any(_NUMBER_PATTERN.fullmatch(cell.strip()) for cell in record)
            follows_blank_row = not filled_counts[index - 1] and all(filled_counts[index + 1 : index + 2])
            is_aligned = all(len(row) == len(record) for row in records[index + 1 : index + 4] if row)
            if not any(filled_counts[:index]) or (
                (is_widest or follows_blank_row) and not has_number and (is_aligned or not indices)
            ):
                indices.append(index)
    return max(indices, key=filled_counts.__getitem__, default=None)


def _find_first_row(records: Sequence[Record]) -> int:
    """Return the index of the first record that has the most common width, and is not a padded title."""
    filled_records = {index: record for index, record in enumerate(records) if count_filled_cells(record)}
    if not filled_records:
        return 0
    [(width, _)] = Counter(map(len, filled_records.values())).most_common(1)
    indices = (
        index
        for index, record in filled_records.items()
        if index <= _MAX_TITLE_ROW_COUNT
        and len(record) == width
        and count_filled_cells(record) >= min(width, 2)
    )
    return next(indices, min(filled_records))


def _score_layout(layout: Layout) -> tuple[bool, bool, float]:
    is_split = len(layout.header) > 1
    if layout.has_text_header:
        return True, is_split and layout.header_index == 0, is_split * layout.regular_fraction
    return False, is_split, is_split * layout.regular_fraction
