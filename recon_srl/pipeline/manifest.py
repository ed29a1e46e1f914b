"""The files of a model directory. They hold arrays and JSON values only, so loading runs no code."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, ValidationError
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from recon_srl.common.errors import ModelError
from recon_srl.common.files import PathLike
from recon_srl.common.state import State
from recon_srl.pipeline.migration import migrate_format_1

FORMAT_VERSION = 2
MANIFEST_FILENAME, ARRAYS_FILENAME, LABELS_FILENAME = "model.json", "arrays.safetensors", "labels.jsonl"
CONFIG_FILENAME, EVENTS_SUBDIRECTORY, REPORT_FILENAME = "config.yaml", "tensorboard", "report.html"
CORRECTIONS_FILENAME = "corrections.yaml"


class Manifest(BaseModel, strict=True, extra="forbid"):
    """The content of model.json, in the current format, with the arrays included in `state`."""

    format_version: int  # of the files, which is older than FORMAT_VERSION after a migration
    made_by: str  # every release reads these two keys, to refuse a later format
    settings: dict[str, Any]
    training_config: dict[str, Any]
    encoder_identity: dict[str, Any] | None
    scores: dict[str, Any] | None
    lexicon: dict[str, Any]
    state: dict[str, State]  # by method: "roles", "frames", "slots", "nouns" and any classifiers


def list_required_files(model_directory: PathLike) -> list[Path]:
    """Return the paths of the files in `model_directory` that loading reads."""
    return [
        Path(model_directory, name).expanduser()
        for name in (MANIFEST_FILENAME, ARRAYS_FILENAME, LABELS_FILENAME)
    ]


def write_manifest(model_directory: Path, **content: Any) -> None:
    """Write model.json and the arrays to `model_directory`. `content` has the fields of `Manifest`."""
    manifest = dict(Manifest(format_version=FORMAT_VERSION, made_by=version("recon-srl"), **content))
    arrays, values = {}, {method_key: dict(state) for method_key, state in manifest["state"].items()}
    for method_key, state in manifest["state"].items():
        for name, value in state.items():
            if isinstance(value, np.ndarray):
                arrays[f"{method_key}.{name}"] = np.ascontiguousarray(values[method_key].pop(name))
    (model_directory / ARRAYS_FILENAME).write_bytes(save(arrays))
    manifest |= {"state": values, "arrays_sha256": _compute_checksum(model_directory / ARRAYS_FILENAME)}
    (model_directory / MANIFEST_FILENAME).write_text(json.dumps(manifest), "utf-8")


@contextmanager
def read_manifest(model_directory: Path) -> Iterator[Manifest]:
    """Yield the migrated manifest of `model_directory`. A ValueError in the block becomes a ModelError."""
    if not (model_directory / MANIFEST_FILENAME).is_file():
        raise ModelError(
            f"{model_directory} is not a model: it has no {MANIFEST_FILENAME}. Run `recon-srl train`"
        )
    try:
        content = json.loads((model_directory / MANIFEST_FILENAME).read_bytes())
        if content["format_version"] > FORMAT_VERSION:
            raise ModelError(
                f"{model_directory} was saved by recon-srl {content['made_by']}: upgrade to open it"
            )
        is_format_1 = content["format_version"] == 1
        if not is_format_1 and content.pop("arrays_sha256") != _compute_checksum(
            model_directory / ARRAYS_FILENAME
        ):
            raise ValueError(f"{ARRAYS_FILENAME} does not have the checksum that {MANIFEST_FILENAME} records")
        for key, array in load_file(model_directory / ARRAYS_FILENAME).items():
            method_key, _, name = key.partition(".")
            content["state"][method_key][name] = array
        if is_format_1:
            migrate_format_1(content)
        yield Manifest.model_validate(content)
    except (OSError, ValueError, LookupError, TypeError, AttributeError, SafetensorError) as error:
        raise ModelError(f"the model {model_directory} is damaged: {_describe_error(error)}") from None


def _compute_checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _describe_error(error: Exception) -> str:
    if isinstance(error, ValidationError):
        first_error = error.errors()[0]
        return f"{'.'.join(map(str, first_error['loc']))}: {first_error['msg'].lower()}"
    return f"{error} is missing" if isinstance(error, KeyError) else str(error).partition("\n")[0]
