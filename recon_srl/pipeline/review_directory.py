"""The output directory of a review. Only files that the same review wrote are ever replaced."""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from recon_srl.common.errors import ReconError
from recon_srl.common.files import check_output_path, write_atomically
from recon_srl.common.replacement import TEMPORARY_PREFIX
from recon_srl.lexicon.review.journal import write_durably
from recon_srl.pipeline.manifest import CORRECTIONS_FILENAME, MANIFEST_FILENAME

if TYPE_CHECKING:
    from recon_srl.pipeline.inducer import Inducer

RECORD_FILENAME = "review.json"
_LOCK_FILENAME = f"{TEMPORARY_PREFIX}review.lock"


class _Record(BaseModel):
    """The content of review.json: SHA-256 checksums that tie the directory to one review."""

    source_manifest: str  # of the model under review
    saved_manifest: str | None = None  # of the last model saved here
    saved_corrections: str | None = None  # of the corrections that this model has
    is_replacing: bool = False  # if True, a kill can have left either manifest, or an invalid one


class ReviewDirectory:
    """The directory `path`, which receives the corrected copy of the model in `model_directory`.

    Attributes:
        path: The output directory.
        corrections_path: The corrections file in it.
    """

    def __init__(self, path: Path, model_directory: Path) -> None:
        self.path, self.corrections_path = path, path / CORRECTIONS_FILENAME
        self._model_directory = model_directory
        self._record = _Record(source_manifest=_compute_manifest_checksum(model_directory) or "")

    def check_ownership(self) -> None:
        """Raise ReconError unless the directory is new, has only a corrections file, or has this review."""
        check_output_path(self.path, overwrite=True, is_directory=True)
        if self.path.resolve() == self._model_directory.resolve():
            raise ReconError(
                f"--out {self.path} is the model under review, which must stay unchanged so that edits can "
                "be undone: choose another name"
            )
        try:
            record = _Record.model_validate_json((self.path / RECORD_FILENAME).read_bytes())
        except FileNotFoundError, ValidationError:
            names = {entry.name for entry in self.path.glob("*")} - {CORRECTIONS_FILENAME, "lost+found"}
            if any(not name.startswith(TEMPORARY_PREFIX) for name in names):
                raise ReconError(
                    f"{self.path} already exists, and is not the output of a review: choose another name"
                ) from None
            return
        if record.source_manifest != self._record.source_manifest:
            raise ReconError(
                f"{self.path} has the review of another model, or of {self._model_directory} before it "
                f"changed. To continue with those corrections, copy {self.corrections_path} to an empty "
                "directory, and pass that as --out"
            )
        checksum = _compute_manifest_checksum(self.path)
        if not record.is_replacing and checksum not in (None, record.saved_manifest):
            raise ReconError(
                f"another command has replaced the model in {self.path}: choose another name for --out"
            )
        self._record = record

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Create the directory and hold its lock, or raise ReconError if it is in use or unrelated."""
        self.check_ownership()
        try:
            lock = FileLock(self.path / _LOCK_FILENAME).acquire(blocking=False)
        except Timeout:
            raise ReconError(f"another recon-srl review is writing to {self.path}: stop it first") from None
        with lock:
            self.check_ownership()  # the previous holder may have saved in between
            yield

    def claim(self) -> None:
        """Record the model under review, and delete the temporary files of a review that was killed."""
        if (self.path / RECORD_FILENAME).exists():
            for directory in self.path.glob(f"{TEMPORARY_PREFIX}*/"):
                shutil.rmtree(directory, ignore_errors=True)
        self._update_record()

    def is_saved(self, corrections_text: str) -> bool:
        """Return True if the directory has a model that was saved with `corrections_text`."""
        checksum = _compute_checksum(corrections_text.encode())
        return self._record.saved_corrections == checksum and (self.path / MANIFEST_FILENAME).exists()

    def save_model(self, model: Inducer, corrections_text: str) -> None:
        """Write `model`, which is the result of `corrections_text`, and leave the corrections file as is."""
        with write_atomically(self.path, overwrite=True) as staging_directory:
            model.save(staging_directory)
            (staging_directory / CORRECTIONS_FILENAME).unlink(missing_ok=True)
            self.check_ownership()
            self._update_record(is_replacing=True, saved_corrections=None)
        self._update_record(
            is_replacing=False,
            saved_manifest=_compute_manifest_checksum(self.path),
            saved_corrections=_compute_checksum(corrections_text.encode()),
        )

    def _update_record(self, **fields: object) -> None:
        record = self._record.model_copy(update=fields)
        write_durably(self.path / RECORD_FILENAME, record.model_dump_json(indent=2))
        self._record = record


def _compute_manifest_checksum(model_directory: Path) -> str | None:
    path = model_directory / MANIFEST_FILENAME
    return _compute_checksum(path.read_bytes()) if path.is_file() else None


def _compute_checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
