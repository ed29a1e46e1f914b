"""Escape corpus text for XML and file names."""

import re
import unicodedata

INVALID_XML_CHARACTER_PATTERN = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
WINDOWS_DEVICE_PATTERN = re.compile(r"con|prn|aux|nul|(com|lpt)[0-9¹²³]", re.IGNORECASE)
MAX_STEM_LENGTH = 56  # at 4 bytes per character, a suffix still fits in a 255-byte file name


def escape_xml_text(text: str) -> str:
    """Return `text` with U+FFFD for each character that XML forbids, which preserves offsets."""
    return INVALID_XML_CHARACTER_PATTERN.sub("\ufffd", text)


def make_identifier(name: str) -> str:
    """Return `name` as a portable file name stem that cannot be parsed as a number, option or path."""
    characters = unicodedata.normalize("NFC", name)[:MAX_STEM_LENGTH]
    stem = "".join(
        char if unicodedata.category(char)[0] in "LMN" or char == "-" else "_" for char in characters
    )
    needs_prefix = not stem or stem[0] == "-" or stem.isdigit() or WINDOWS_DEVICE_PATTERN.fullmatch(stem)
    return f"_{stem}" if needs_prefix else stem
