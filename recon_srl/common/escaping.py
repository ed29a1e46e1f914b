"""Escaping of corpus text for spreadsheet cells and single-line displays."""

import re
import unicodedata

# Control codes, line separators, bidirectional overrides and surrogates. Unlike `escape_controls`, this
# matches tab and newline too, because a name or a table cell is a single line.
CONTROL_CHARACTER_PATTERN = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def replace_control_characters(text: str) -> str:
    """Return `text` with U+FFFD for each character that matches `CONTROL_CHARACTER_PATTERN`."""
    return CONTROL_CHARACTER_PATTERN.sub("\ufffd", text)


def escape_spreadsheet_cell(text: str) -> str:
    """Return `text` on one line, prefixed with an apostrophe if a spreadsheet would run it as a formula."""
    text = replace_control_characters(re.sub(r"\s", " ", text))
    return f"'{text}" if unicodedata.normalize("NFKC", text).lstrip()[:1] in tuple("=+-@") else text
