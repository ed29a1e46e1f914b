"""Detection of repeated ids in a stream of any length."""

import logging
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from recon_srl.common.errors import escape_controls

logger = logging.getLogger(__name__)


class IdCounter:
    """Counts the occurrences of ids in constant memory. Call `close` afterwards."""

    def __init__(self) -> None:
        # An unnamed SQLite database spills to disk. A generator that owns it can resume on any thread.
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.execute("CREATE TABLE ids (id BLOB PRIMARY KEY, uses INTEGER) WITHOUT ROWID")

    def count_id(self, identifier: str) -> int:
        """Record `identifier`, and return the number of its occurrences so far."""
        statement = "INSERT INTO ids VALUES (?, 1) ON CONFLICT DO UPDATE SET uses = uses + 1 RETURNING uses"
        (use_count,) = self._database.execute(statement, [identifier.encode(errors="replace")]).fetchone()
        return int(use_count)

    def close(self) -> None:
        """Delete the temporary database."""
        self._database.close()


@contextmanager
def warn_on_duplicate_ids(file: str) -> Iterator[Callable[[str], None]]:
    """Yield a function that records a document id of `file`. On exit, warn if any id was repeated."""
    duplicate_count, first_duplicate = 0, ""

    def record_id(document_id: str) -> None:
        nonlocal duplicate_count, first_duplicate
        if counter.count_id(document_id) > 1:
            duplicate_count, first_duplicate = duplicate_count + 1, first_duplicate or document_id

    with closing(IdCounter()) as counter:
        yield record_id
    if duplicate_count:
        message = "%s: documents that repeat an earlier id: %d, such as %.60r. All are kept, with that id"
        logger.warning(message, escape_controls(file), duplicate_count, first_duplicate)
