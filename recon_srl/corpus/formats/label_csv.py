"""Labels as a CSV table in which no cell is a formula."""

import codecs
import csv
import re
from typing import IO, Any

from recon_srl.common.escaping import escape_spreadsheet_cell
from recon_srl.corpus.column_types import convert_value
from recon_srl.corpus.formats.base import Format, LabelledSentences
from recon_srl.corpus.label_table import FrameEntry, open_label_table

_NEGATIVE_NUMBER_PATTERN = re.compile(r"-[0-9]+(\.[0-9]+)?")


def write_label_csv(stream: IO[bytes], labelled: LabelledSentences, frame: FrameEntry | None = None) -> None:
    """Write `labelled` to `stream`, with a row for each argument, or for each event of `frame`."""
    # Without the byte order mark, Excel decodes the file with a legacy encoding.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(stream), quoting=csv.QUOTE_STRINGS)
    with open_label_table(labelled, frame) as table:
        columns = table.get_columns()
        writer.writerow(map(_format_cell, columns))
        for rows in table.iterate_batches():
            writer.writerows([_format_cell(row.get(name)) for name in columns] for row in rows)


def _format_cell(value: Any) -> Any:
    if isinstance(value, list):
        value = convert_value(value, str)
    # Metadata from a CSV are strings, and an apostrophe would turn their negative numbers into text.
    if isinstance(value, str) and not _NEGATIVE_NUMBER_PATTERN.fullmatch(value):
        return escape_spreadsheet_cell(value)
    return value


CSV_OUTPUT = Format(name="csv", suffixes=(".csv",), write=write_label_csv, write_options=("frame",))
