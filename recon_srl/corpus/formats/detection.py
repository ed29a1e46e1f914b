"""Detection of a file's format, by running the stages of each format's `Detector`."""

import re
from collections import Counter
from collections.abc import Sequence

from recon_srl.corpus.formats.base import FileSample, Format
from recon_srl.corpus.formats.conll_table import split_row
from recon_srl.corpus.formats.registry import discover_formats
from recon_srl.corpus.source import Source

_MIN_MATCHING_ROW_FRACTION = 0.25
_PLACEHOLDER_PATTERN = re.compile(r"\s_(\s|$)|\*\)")  # an empty CoNLL cell, or the end of a PropBank span


def detect_format(source: Source, text_column: str | int | None = None) -> Format:
    """Return the format of `source`, which may be one that has a `refusal` and no reader.

    `text_column` is the reader's setting of that name.
    """
    sample, formats = FileSample(source, text_column), discover_formats()
    format = (
        next((f for f in formats if (matches := f.detector.matches_signature) and matches(sample)), None)
        or next((f for f in formats if (matches := f.detector.matches_header) and matches(sample)), None)
        or _detect_by_rows(sample.lines, formats)
        or next(f for f in formats if (matches := f.detector.matches_fallback) and matches(sample))
    )
    return _detect_dialect(source, [f for f in formats if f.detector.dialect_of == format.name]) or format


def _detect_by_rows(lines: Sequence[str], formats: Sequence[Format]) -> Format | None:
    """Return the format that matches the most `lines`, or None if too few lines match any format."""
    predicates = [(format, format.detector.matches_row) for format in formats if format.detector.matches_row]
    has_placeholders = any(_PLACEHOLDER_PATTERN.search(line) for line in lines)
    row_counts: Counter[Format] = Counter()
    for line in lines:
        cells = split_row(line) if "\t" in line else line.split()
        if "\t" not in line and not has_placeholders and cells[0].isdigit():
            continue  # a row of figures in prose
        for format, matches_row in predicates:
            if matches_row(line, cells):
                row_counts[format] += 1
                break
    min_row_count = _MIN_MATCHING_ROW_FRACTION * sum(not line.startswith("#") for line in lines)
    return row_counts.most_common(1)[0][0] if row_counts and row_counts.total() >= min_row_count else None


def _detect_dialect(source: Source, dialects: Sequence[Format]) -> Format | None:
    # Sentences without a predicate are identical in all dialects, so this may read the whole file.
    for block in source.read_blocks() if dialects else ():
        for dialect in dialects:
            if dialect.detector.matches_block and dialect.detector.matches_block(block):
                return dialect
    return None
