"""Files that are recognized only to be refused, because reading them as prose would give wrong results."""

import re
from codecs import BOM_UTF8
from collections.abc import Collection

from recon_srl.corpus.formats.base import Detector, FileSample, Format
from recon_srl.corpus.formats.delimited import detect_header
from recon_srl.corpus.formats.jsonl_documents import detect_keys
from recon_srl.corpus.formats.parquet_documents import detect_column_names

GZIP_MAGIC = b"\x1f\x8b"

_PRIORITY = 10  # above the formats that a misleading suffix would select
_OFFICE_HINT = "save a document as plain text or HTML, and a spreadsheet as CSV UTF-8"
_LABELS_REFUSAL = "this file holds recon-srl's labels, not documents: pass the corpus that they came from"
_JSON_START_PATTERN = re.compile(rb'\s*(\[\s*(\{\s*"|"[^"]*"\s*[,\]])|\{[ \t]*\r?\n\s*"[^"]*"\s*:)')


def _make_refusal(name: str, signatures: tuple[bytes, ...], refusal: str) -> Format:
    def matches_signature(sample: FileSample) -> bool:
        return sample.first_bytes.removeprefix(BOM_UTF8).lstrip().startswith(signatures)

    detector = Detector(matches_signature=matches_signature, priority=_PRIORITY)
    return Format(name=name, detector=detector, refusal=refusal)


def _has_label_columns(names: Collection[str]) -> bool:
    """Return True if `names` are the keys of a label, or the columns of an events table."""
    return {"frame", "predicate"} <= set(names) and not {"document", "arguments"}.isdisjoint(names)


RTF = _make_refusal(
    "rtf", (b"{\\rtf",), "this is an RTF document, which is not supported: save it as plain text"
)
PDF = _make_refusal(
    "pdf", (b"%PDF-",), "this is a PDF document, which is not supported: extract its text, as with pdftotext"
)
ZIP = _make_refusal(
    "zip",
    (b"PK\x03\x04", b"PK\x05\x06"),
    "this is an office file (Word, Excel, PowerPoint, OpenDocument) or another zip archive, which is not "
    f"supported: extract an archive; {_OFFICE_HINT}",
)
OLE = _make_refusal(
    "ole",
    (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",),
    f"this is an OLE office file (Word, Excel, PowerPoint), which is not supported: {_OFFICE_HINT}",
)
UNNAMED_GZIP = _make_refusal("gzip", (GZIP_MAGIC,), "this is gzip data: add .gz to the file's name")
JSON_DOCUMENT = Format(
    name="json",
    detector=Detector(
        matches_signature=lambda sample: bool(
            _JSON_START_PATTERN.match(sample.first_bytes.removeprefix(BOM_UTF8))
        ),
        priority=_PRIORITY,
    ),
    refusal="this is a JSON array or multi-line object: convert it to JSON Lines, with an object per line",
)
OWN_LABELS = Format(
    name="labels",
    detector=Detector(
        matches_signature=lambda sample: _has_label_columns(detect_column_names(sample)),
        matches_header=lambda sample: _has_label_columns(detect_keys(sample) or detect_header(sample)),
        priority=_PRIORITY - 1,
    ),
    refusal=_LABELS_REFUSAL,
)
