"""Labels as JSON Lines: one predicate a line."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import fields
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, TypeAdapter, ValidationError

from recon_srl.common.errors import InputError
from recon_srl.common.files import PathLike
from recon_srl.corpus.formats.base import Format, make_text_writer
from recon_srl.corpus.labels import Label
from recon_srl.corpus.source import Source

# JSON allows these unescaped, but `str.splitlines` and some editors break lines at them.
_LINE_BREAKS = "\x85\u2028\u2029"


@cache
def _get_field_names(dataclass_type: type) -> tuple[str, ...]:
    return tuple(field.name for field in fields(dataclass_type))


def _convert_to_json(value: Any) -> Any:
    """Return one level of `dataclasses.asdict(value)` without deep copies, or a NumPy scalar's value."""
    if hasattr(value, "item"):
        return value.item()
    return {name: getattr(value, name) for name in _get_field_names(value.__class__)}


_encode_json = json.JSONEncoder(ensure_ascii=False, check_circular=False, default=_convert_to_json).encode


def format_json_line(label: Label) -> str:
    """Return `label` as one line of JSON, with its newline."""
    line = _encode_json(label)
    for character in _LINE_BREAKS:
        line = line.replace(character, f"\\u{ord(character):04x}")
    return line + "\n"


@cache
def _get_type_adapter() -> TypeAdapter[tuple[Label]]:
    return TypeAdapter(tuple[Label], config=ConfigDict(coerce_numbers_to_str=True))


def parse_json_line(line: str) -> Label:
    """Return the label in the JSON text `line`. Raise ValueError if it is invalid."""
    return _get_type_adapter().validate_python([json.loads(line)])[0]


def write_jsonl(path: PathLike, labels: Iterable[Label]) -> None:
    """Write `labels` directly to `path`. Unlike `write_labels`, this overwrites and is not atomic."""
    with Path(path).open("w", encoding="utf-8", errors="backslashreplace", newline="\n") as file:
        file.writelines(map(format_json_line, labels))


def read_labels(path: PathLike) -> Iterator[Label]:
    """Yield the labels in the JSON Lines file `path`. Only ids, frames, roles and slots are required."""
    source = Source.from_path(path)
    for line_number, line in source.read_lines(nfc=False):
        if line.strip():
            try:
                yield parse_json_line(line)
            except ValidationError as error:
                first_error = error.errors()[0]
                field_path = ".".join(map(str, first_error["loc"][1:])) or "the line"
                message = (
                    "expected an object"
                    if first_error["type"] == "dataclass_type"
                    else first_error["msg"].lower()
                )
                raise InputError(source.name, line_number, f"{field_path}: {message}") from None
            except (ValueError, RecursionError) as error:
                message = f"expected a JSON object on each line ({getattr(error, 'msg', error)})"
                raise InputError(source.name, line_number, message) from None


JSONL_OUTPUT = Format(
    name="jsonl",
    suffixes=(".jsonl",),
    write=make_text_writer(lambda _, labels: "".join(map(format_json_line, labels))),
)
