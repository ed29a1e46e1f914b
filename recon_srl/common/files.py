"""The cache's location, checks of output paths, and writing output through a temporary directory."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_cache_path

from recon_srl.common.errors import ReconError
from recon_srl.common.replacement import TEMPORARY_PREFIX, is_inside, replace_path

PathLike = str | os.PathLike[str]

# Cached data sets have generic file names: only this subdirectory distinguishes them from the user's files.
DATASET_SUBDIRECTORY = "recon-srl-1"


def get_cache_directory() -> Path:
    """Return $RECON_SRL_CACHE, or the platform's cache directory for recon-srl if it is unset."""
    return Path(os.environ.get("RECON_SRL_CACHE") or user_cache_path("recon-srl")).expanduser()


def check_output_path(path: PathLike, *, overwrite: bool = False, is_directory: bool | None = None) -> None:
    """Raise `ReconError` if output cannot be written to `path`.

    Args:
        path: The output file or directory.
        overwrite: Whether an existing file or non-empty directory may be replaced.
        is_directory: Whether the output is a directory, or None if that is not known yet.
    """
    if str(path) == "-":
        raise ReconError("output cannot go to standard output: name a file")
    path = Path(path).expanduser()
    if Path.cwd().is_relative_to(path.resolve()):
        raise ReconError(
            f"output path {path} is the current working directory or one of its ancestors; "
            "pass a subdirectory"
        )
    _check_writable(path)
    if path.exists() and is_directory is not None and path.is_dir() != is_directory:
        raise ReconError(f"{path} is a {'file' if is_directory else 'directory'}: choose another name")
    if path.exists() and not overwrite and not _is_empty_directory(path):
        raise ReconError(f"{path} already exists: choose another name, or replace it with --overwrite")


def check_not_input(path: PathLike, inputs: Iterable[Path], entries: Iterable[str] = ()) -> None:
    """Raise `ReconError` if writing `path` would replace one of `inputs`, which --overwrite never permits.

    Args:
        path: The output file or directory.
        inputs: The files that the command reads, and directories that must stay exactly as they are.
        entries: The names that the command writes, if `path` is a directory.
    """
    output = Path(path).expanduser()
    if not output.exists():
        return
    replaced_entries = [output / name for name in entries if (output / name).exists()]
    for input_path in filter(os.path.exists, inputs):
        if output.samefile(input_path):
            raise ReconError(f"{path} is among this command's inputs: choose another name")
        for entry in replaced_entries:
            if is_inside(input_path, entry):
                raise ReconError(
                    f"writing {entry} would replace {input_path}, which is among this command's inputs: "
                    "choose another output path, or move the input"
                )


@contextmanager
def write_atomically(path: PathLike, *, overwrite: bool = False) -> Iterator[Path]:
    """Yield a temporary path for a file or directory, and move it to `path` if the block succeeds.

    With `overwrite`, an existing directory is updated in place: only the entries that the new one also has
    are replaced. If the move fails, the temporary directory is kept, and the error names it.
    """
    check_output_path(path, overwrite=overwrite)
    path = Path(path).expanduser().resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    # An existing directory can be a mount point, so only a path inside it is on the same file system.
    parent = path if path.is_dir() else path.parent
    temporary_directory = tempfile.mkdtemp(
        prefix=TEMPORARY_PREFIX, dir=parent if os.access(parent, os.W_OK) else None
    )
    staged_path, keep_temporary = Path(temporary_directory, path.name), False
    try:
        yield staged_path
        check_output_path(path, overwrite=overwrite, is_directory=staged_path.is_dir())
        try:
            replace_path(staged_path, path)
        except OSError as error:
            if not (keep_temporary := staged_path.exists()):
                raise
            raise ReconError(
                f"cannot write {path}: {error.strerror}. "
                f"The output that was not moved there is kept in {staged_path}"
            ) from None
    finally:
        if not keep_temporary:
            shutil.rmtree(temporary_directory, ignore_errors=True)


def _check_writable(path: Path) -> None:
    target = path.resolve()
    if target.exists() and os.access(target, os.W_OK):
        return
    if target.is_dir() or target.is_mount():
        raise ReconError(f"cannot write {path}: it is read-only")
    ancestor = next(parent for parent in target.parents if parent.exists())
    if not (ancestor.is_dir() and os.access(ancestor, os.W_OK)):
        raise ReconError(f"cannot write {path}: {ancestor} is not a writable directory")


def _is_empty_directory(path: Path) -> bool:
    """Return True if `path` is a directory with only temporary entries, or a new volume's lost+found."""
    return path.is_dir() and all(
        entry.name.startswith(TEMPORARY_PREFIX) or entry.name == "lost+found" for entry in path.iterdir()
    )
