"""Identifies the files in the cache that recon-srl wrote. The directory can hold the user's files too."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from recon_srl.common.files import DATASET_SUBDIRECTORY, get_cache_directory
from recon_srl.common.replacement import TEMPORARY_PREFIX
from recon_srl.corpus.parsing.cache import PARSE_FILENAME_PATTERN

# For each section, the paths that recon-srl writes, with one pattern for each component.
_PATH_PATTERNS = {
    "vectors": [r"vectors-1\.sqlite(-journal|-wal|-shm)?"],
    "parses": [PARSE_FILENAME_PATTERN],
    "checkpoints": [r"[0-9a-f]{64}\.safetensors"],
    "datasets": [
        rf"{DATASET_SUBDIRECTORY}/(ewt|framenet|up)\.lock",
        rf"{DATASET_SUBDIRECTORY}/ewt/(train|dev|test)\.conllu\.gz",
        rf"{DATASET_SUBDIRECTORY}/framenet/release\.zip|\w+-(dev|test)\.[0-9a-f]{{12}}\.conllu\.gz",
        rf"{DATASET_SUBDIRECTORY}/up/\w+-up-(train|dev|test)\.conllu",
    ],
}
_TEMPORARY_DIRECTORY_PATTERN = re.compile(rf"{re.escape(TEMPORARY_PREFIX)}[a-z0-9_]{{8}}")

SECTIONS = tuple(_PATH_PATTERNS)


def measure_section(section: str) -> int:
    """Return the size in bytes of what recon-srl wrote in `section`, one of `SECTIONS`."""
    paths = [path for entry in _find_entries(section) for path in (entry, *entry.rglob("*"))]
    return sum(path.stat().st_size for path in paths if path.is_file(follow_symlinks=False))


def clear_section(section: str) -> None:
    """Delete what recon-srl wrote in `section`, one of `SECTIONS`."""
    for entry in _find_entries(section):
        if entry.is_dir():
            shutil.rmtree(entry)
        else:
            entry.unlink(missing_ok=True)


def _find_entries(section: str) -> set[Path]:
    directory = get_cache_directory() / section
    return {
        entry
        for pattern in _PATH_PATTERNS[section]
        for entry in _match_entries(directory, *pattern.split("/"))
    }


def _match_entries(directory: Path, pattern: str, *child_patterns: str) -> Iterator[Path]:
    """Yield the matching files below `directory`, and temporary directories. Symbolic links are skipped."""
    if not directory.is_dir(follow_symlinks=False):
        return
    for entry in directory.iterdir():
        if _TEMPORARY_DIRECTORY_PATTERN.fullmatch(entry.name) and entry.is_dir(follow_symlinks=False):
            yield entry
        elif re.fullmatch(pattern, entry.name):
            if child_patterns:
                yield from _match_entries(entry, *child_patterns)
            elif entry.is_file(follow_symlinks=False):
                yield entry
