"""Moving finished output over existing files, without renaming a directory that exists."""

import errno
import os
import shutil
import stat
from contextlib import suppress
from functools import reduce
from operator import or_
from pathlib import Path

TEMPORARY_PREFIX = ".recon-srl-"

_MANIFEST = "model.json"
_INVALID_MANIFEST = "recon-srl was interrupted while it replaced this model. Run the command again.\n"
# A rename gives these for a mount point, another file system, and a read-only or sticky directory.
_RENAME_ERRORS = (errno.EBUSY, errno.EXDEV, errno.EACCES, errno.EPERM, errno.EROFS)


def replace_path(source: Path, target: Path) -> None:
    """Move `source` to `target`, keeping the permissions of what it replaces.

    If both are directories, the entries of `target` that `source` lacks stay, but subdirectories are
    replaced entirely. A model's manifest is invalidated first and replaced last, so that a mixture of two
    models never loads. `source` must be in a private temporary directory.
    """
    _copy_permissions(source, target, keep_unmatched=True)
    if not (source.is_dir() and target.is_dir()):
        _replace_entry(source, target)
        return
    try:
        _replace_entries(source, target)
    except KeyboardInterrupt, SystemExit:  # finish the remaining renames before exiting
        _replace_entries(source, target)
        raise


def is_inside(path: Path, entry: Path) -> bool:
    """Return True if `path` is `entry` or is below it, either as written or with symbolic links resolved."""
    ancestors = [] if ".." in path.parts or not entry.is_dir() else list(path.absolute().parents)
    if entry.is_dir():
        ancestors += path.resolve().parents
    return any(map(entry.samefile, (path, *ancestors)))


def _replace_entries(source: Path, target: Path) -> None:
    if (source / _MANIFEST).exists() and (target / _MANIFEST).is_file():
        placeholder = source.with_name(f"{source.name}.invalid")
        placeholder.unlink(missing_ok=True)
        placeholder.write_text(_INVALID_MANIFEST, "utf-8")
        _copy_permissions(placeholder, target / _MANIFEST)
        _replace_entry(placeholder, target / _MANIFEST)
    for entry in sorted(source.iterdir(), key=lambda entry: (entry.name == _MANIFEST, entry.name)):
        _replace_entry(entry, target / entry.name)


def _replace_entry(source: Path, target: Path) -> None:
    """Replace `target` entirely. This is idempotent: an interrupted call can be repeated."""
    if source.is_dir() and _is_real_directory(target):
        # A repeated call must not delete the entries that were already moved.
        marker = source / TEMPORARY_PREFIX
        if not marker.exists():
            for entry in list(target.iterdir()):
                if not (source / entry.name).exists():
                    _remove_entry(entry)
            marker.touch()
        for entry in sorted(set(source.iterdir()) - {marker}):
            _replace_entry(entry, target / entry.name)
        return
    if os.path.lexists(target) and (source.is_dir() or _is_real_directory(target)):
        _remove_entry(target)
    if target.is_char_device() or target.is_fifo():
        _copy_content(source, target)
        return
    try:
        source.replace(target)
    except OSError as error:
        if error.errno not in _RENAME_ERRORS or target.is_symlink():
            raise
        if source.is_dir():
            shutil.move(source, target)
        else:
            _copy_content(source, target)


def _copy_content(source: Path, target: Path) -> None:
    mode = stat.S_IMODE(source.stat().st_mode)
    with (
        source.open("rb") as reader,
        open(target, "wb", opener=lambda path, flags: os.open(path, flags, mode)) as writer,
    ):
        shutil.copyfileobj(reader, writer)
    source.unlink()


def _copy_permissions(source: Path, target: Path, *, keep_unmatched: bool = False) -> None:
    """Give each file and directory in `source` the owner and mode of its counterpart in `target`.

    A file without a counterpart gets no permission that all the replaced files in its directory lack.
    `keep_unmatched` is True if the entries of `target` that `source` lacks are kept.
    """
    if not target.exists() or source.is_dir() != target.is_dir():
        return
    if source.is_dir():
        entries = list(source.iterdir())
        replaced = [target / entry.name for entry in entries] if keep_unmatched else target.iterdir()
        modes = [entry.stat().st_mode for entry in replaced if entry.is_file()]
        mask = reduce(or_, modes, stat.S_IRWXU) if modes else -1
        for entry in entries:
            if entry.is_file() and not (target / entry.name).exists():
                _set_mode(entry, entry.stat().st_mode & mask)
            _copy_permissions(entry, target / entry.name)
        if not target.is_symlink():
            return  # the directory is not replaced, so it keeps its permissions
    target_stat = target.stat()
    if hasattr(os, "chown"):
        with suppress(OSError):  # any user can set one of their groups, but only root the owner
            os.chown(source, -1, target_stat.st_gid)
            os.chown(source, target_stat.st_uid, -1)
    _set_mode(source, target_stat.st_mode)


def _set_mode(path: Path, mode: int) -> None:
    if path.stat().st_mode != mode:  # file systems without modes, such as FAT, can reject chmod
        path.chmod(stat.S_IMODE(mode))


def _is_real_directory(path: Path) -> bool:
    return path.is_dir(follow_symlinks=False)


def _remove_entry(path: Path) -> None:
    if _is_real_directory(path):
        shutil.rmtree(path)
    else:
        path.unlink()
