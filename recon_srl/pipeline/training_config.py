"""The record of how a model's training corpus was read, and the removal of absolute paths from it."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from recon_srl.corpus import Sentence


def build_training_config(
    sentences: Sequence[Sentence], development: Iterable[Sentence], *, select_epoch: bool
) -> dict[str, Any]:
    """Return the keys corpus, dev, select_epoch and reader of the configuration, from `Sentence.origin`.

    If the corpora were read with different settings, reader has those of the first that names a parser.
    """
    origins = [sentence.origin for sentence in sentences if sentence.origin]
    development_names = list(
        dict.fromkeys(sentence.origin.corpus for sentence in development if sentence.origin)
    )
    unique_origins = {id(origin): origin for origin in origins}.values()
    readers = [dict(origin.reader_settings) for origin in unique_origins]
    return {
        "corpus": list(dict.fromkeys(origin.corpus for origin in origins)),
        "dev": development_names[0] if len(development_names) == 1 else development_names or None,
        "select_epoch": select_epoch,
        "reader": max(readers, key=lambda reader: bool(reader.get("parser")), default={}),
    }


def remove_absolute_paths(value: Any) -> Any:
    """Return the JSON `value` with each absolute path replaced by its last component."""
    if isinstance(value, Mapping):
        return {key: remove_absolute_paths(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [remove_absolute_paths(item) for item in value]
    return Path(value).name if isinstance(value, str) and Path(value).is_absolute() else value


def flatten_settings(config: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Return the numbers in `config`, and its other values as strings, by `prefix` and their dotted name."""
    flat_config: dict[str, Any] = {}
    for name, value in config.items():
        if isinstance(value, Mapping):
            flat_config |= flatten_settings(value, f"{prefix}{name}.")
        else:
            flat_config[prefix + name] = value if isinstance(value, int | float) else str(value)
    return flat_config
