"""Checkpoints of the training state, stored in the cache directory until training ends."""

import hashlib
import json
import time
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from recon_srl.common.files import get_cache_directory, write_atomically

_MAX_CHECKPOINT_TIME_FRACTION = 0.1


@cache
def compute_code_version(source_directory: Path = Path(__file__).parents[1]) -> str:
    """Return a digest of the Python files in `source_directory` and of the numerical libraries' versions.

    The package version is not enough, because it stays the same between commits. Code outside
    `source_directory` affects training through the arrays, which the checkpoint key also covers.
    """
    digest = hashlib.sha256(" ".join(map(version, ("recon-srl", "torch", "numpy", "numba"))).encode())
    for path in sorted(source_directory.rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()


class Checkpoint:
    """A checkpoint file, named by a digest of the code version, `settings` and `arrays`.

    The digest covers every input of training, so a run with different inputs never resumes from it.

    Args:
        settings: The JSON-serializable settings of the run.
        arrays: The training data.
    """

    def __init__(self, settings: Any, arrays: Iterable[np.ndarray]) -> None:
        digest = hashlib.sha256(json.dumps([compute_code_version(), settings]).encode())
        for array in arrays:
            digest.update(np.ascontiguousarray(array).data)
        self.path = get_cache_directory() / "checkpoints" / f"{digest.hexdigest()}.safetensors"
        self._next_save_time = 0.0

    def load(self) -> tuple[dict[str, Tensor], list[dict[str, Any]]]:
        """Return the saved tensors and epoch history. Both are empty if the file is missing or corrupt."""
        try:
            with safe_open(self.path, "pt") as file:
                tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
                return tensors, json.loads(file.metadata()["history"])
        except FileNotFoundError, SafetensorError:
            return {}, []

    def save(self, tensors: Mapping[str, Tensor], history: list[dict[str, Any]]) -> None:
        """Write `tensors` and `history` atomically.

        The write is skipped if saving would exceed `_MAX_CHECKPOINT_TIME_FRACTION` of the training time.
        """
        if (start_time := time.monotonic()) < self._next_save_time:
            return
        with write_atomically(self.path, overwrite=True) as temporary_path:
            temporary_path.write_bytes(save(dict(tensors), {"history": json.dumps(history)}))
        self._next_save_time = start_time + (time.monotonic() - start_time) / _MAX_CHECKPOINT_TIME_FRACTION

    def remove(self) -> None:
        """Delete the checkpoint file if it exists."""
        self.path.unlink(missing_ok=True)
