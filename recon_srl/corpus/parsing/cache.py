"""The on-disk cache of parses: a file for each shard, with the least recently used evicted past a limit."""

import gzip
import json
import os
import re
import zlib
from contextlib import suppress
from pathlib import Path

from recon_srl.common.files import get_cache_directory, write_atomically
from recon_srl.corpus.parsing.spacy_docs import Parse

MAX_CACHE_BYTES = 10**9  # far more than the parses of a corpus that fits in memory for training
PARSE_FILENAME_PATTERN = r"[0-9a-f]{64}\.json\.gz"


def get_cache_path(key: str) -> Path:
    """Return the path of the cache file for the shard with `key`."""
    return get_cache_directory() / "parses" / f"{key}.json.gz"


def load_parses(key: str) -> list[list[Parse]] | None:
    """Return the parses stored under `key` and mark them as used; None if they are missing or damaged."""
    path = get_cache_path(key)
    with suppress(OSError):
        os.utime(path)
    with suppress(OSError, EOFError, ValueError, zlib.error):
        return json.loads(gzip.decompress(path.read_bytes()))
    return None


def store_parses(key: str, parses: list[list[Parse]]) -> None:
    """Store `parses` under `key`, and evict files until the cache is within `MAX_CACHE_BYTES`."""
    path = get_cache_path(key)
    with write_atomically(path, overwrite=True) as temporary_path:
        temporary_path.write_bytes(gzip.compress(json.dumps(parses).encode(), compresslevel=3))
    files = []
    for entry in os.scandir(path.parent):
        with suppress(FileNotFoundError):  # another process can evict it
            if re.fullmatch(PARSE_FILENAME_PATTERN, entry.name) and entry.is_file(follow_symlinks=False):
                files.append((entry.stat().st_mtime_ns, entry.stat().st_size, entry.path))
    total_bytes = 0
    for _, size, file_path in sorted(files, reverse=True):
        if (total_bytes := total_bytes + size) > MAX_CACHE_BYTES:
            with suppress(FileNotFoundError, PermissionError):  # a shared cache has other users' files
                Path(file_path).unlink()
