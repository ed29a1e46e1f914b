"""The on-disk vector cache. SQLite makes each write atomic, and lets processes share the file."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager

import numpy as np

from recon_srl.common.errors import ReconError
from recon_srl.common.files import get_cache_directory
from recon_srl.embedding.base import Probe, Request

MAX_EVICTABLE_BYTES = 10**9
_LOCK_TIMEOUT_SECONDS = 600

# `end_offset` is the running total of the values' sizes, so the newest N bytes are a range of it.
_SCHEMA = """
CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, value BLOB);
CREATE TABLE IF NOT EXISTS evictable_vectors (end_offset INTEGER PRIMARY KEY, key BLOB UNIQUE, value BLOB);
"""
_SELECT = """
SELECT value FROM vectors WHERE key = :key
UNION ALL SELECT value FROM evictable_vectors WHERE key = :key LIMIT 1
"""
_INSERT = "INSERT OR IGNORE INTO vectors VALUES (:key, :value)"
_INSERT_EVICTABLE = """
INSERT OR IGNORE INTO evictable_vectors
VALUES (ifnull((SELECT max(end_offset) FROM evictable_vectors), 0) + length(:value), :key, :value)
"""
_EVICT = """
DELETE FROM evictable_vectors WHERE end_offset <= (SELECT max(end_offset) FROM evictable_vectors) - ?
"""


class VectorCache:
    """Reads and writes the vectors of the encoder with `fingerprint`, through an SQLite `connection`."""

    def __init__(self, connection: sqlite3.Connection, fingerprint: str) -> None:
        self.connection, self.fingerprint = connection, fingerprint

    def compute_key(self, request: Request, probe: Probe) -> bytes:
        """Return the cache key of `probe` in the sentence of `request`."""
        content = [self.fingerprint, request.forms, probe, *request.attached_positions]
        return hashlib.sha256(json.dumps(content).encode()).digest()

    def get_vectors(self, key: bytes) -> np.ndarray | None:
        """Return the flattened float16 vectors stored under `key`, or None on a cache miss."""
        row = self.connection.execute(_SELECT, {"key": key}).fetchone()
        return np.frombuffer(row[0], "<f2") if row else None

    def store_vectors(
        self, entries: Iterable[tuple[bytes, np.ndarray]], *, is_evictable: bool = False
    ) -> None:
        """Store the (key, vectors) `entries` in one transaction. Existing keys are left unchanged.

        If `is_evictable`, they are deleted once `MAX_EVICTABLE_BYTES` of newer evictable vectors are stored.
        """
        with self.connection:
            self.connection.executemany(
                _INSERT_EVICTABLE if is_evictable else _INSERT,
                ({"key": key, "value": vectors.astype("<f2").tobytes()} for key, vectors in entries),
            )
            self.connection.execute(_EVICT, (MAX_EVICTABLE_BYTES,))


@contextmanager
def open_cache(fingerprint: str) -> Iterator[VectorCache]:
    """Yield the cache for the encoder with `fingerprint`. An SQLite error is raised as a ReconError."""
    path = get_cache_directory() / "vectors" / "vectors-1.sqlite"
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path, timeout=_LOCK_TIMEOUT_SECONDS)) as connection:
            connection.executescript(_SCHEMA)
            yield VectorCache(connection, fingerprint)
    except sqlite3.Error as error:
        raise ReconError(
            f"cannot use the cache {path}: {error}. `recon-srl cache --clear` empties it"
        ) from None
