"""Conversion of a table row's values to a document: its id, metadata and text."""

import math
import re
from base64 import b64encode
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from recon_srl.corpus.sentence import Document

_SURROGATE_PATTERN = re.compile(r"[\ud800-\udfff]")


def make_document(row_number: int, id_value: Any, metadata: Mapping[Any, Any]) -> Document:
    """Return a document with `id_value` as a string and `metadata` as JSON values.

    A missing `id_value` becomes "row-N" for `row_number` N, which cannot collide with numeric ids.
    """
    if isinstance(id_value, Decimal) and id_value.is_finite() and id_value == int(id_value):
        id_value = int(id_value)
    id_value = convert_to_json_value(id_value)
    if isinstance(id_value, float) and id_value.is_integer():  # pandas stores nullable integers as floats
        id_value = int(id_value)
    document_id = "" if id_value is None else str(id_value).strip()
    return Document(document_id or f"row-{row_number}", convert_to_json_value(metadata))


def convert_to_json_value(value: Any) -> Any:
    """Return the Python, NumPy, pandas or Arrow `value` as a JSON value.

    Missing and non-finite values become None, dates ISO 8601, bytes Base64, and other objects their `str`.
    A string keeps its length: each unpaired surrogate, which UTF-8 cannot encode, becomes U+FFFD.
    """
    match value:
        case str():
            return str(value) if value.isascii() else _SURROGATE_PATTERN.sub("\ufffd", value)
        case None | int():
            return value
        case float():
            return float(value) if math.isfinite(value) else None
        case bytes():
            return b64encode(value).decode()
        case Mapping():
            return {convert_to_json_value(str(k)): convert_to_json_value(v) for k, v in value.items()}
        case list() | tuple():
            return [convert_to_json_value(item) for item in value]
    if type(value).__name__ in ("NAType", "NaTType"):  # by name, so that pandas is not imported
        return None
    if type(value).__name__ == "datetime64":  # `tolist` returns an integer for nanoseconds
        return None if value != value else str(value)
    for method_name in ("isoformat", "tolist", "as_py"):
        if hasattr(value, method_name):
            return convert_to_json_value(getattr(value, method_name)())
    return str(value)
