"""Writing the corrected model in the background, because that takes seconds."""

import logging
import threading
from collections.abc import Callable

from recon_srl.common.errors import ReconError
from recon_srl.lexicon.review.session import ReviewSession, Snapshot

logger = logging.getLogger(__name__)


class ModelSaver:
    """A scheduler of calls to `write_model` with the current snapshot of `session`, one at a time.

    `is_saved` tells whether the model on the disk has the session's initial snapshot.

    Attributes:
        error: The reason why the last background save failed, or "".
    """

    def __init__(
        self, session: ReviewSession, write_model: Callable[[Snapshot], None], *, is_saved: bool
    ) -> None:
        self.error = ""
        self._session, self._write_model = session, write_model
        self._saved_journal = session.snapshot.journal if is_saved else None
        self._lock = threading.Lock()
        self._timer: threading.Timer | None = None

    def get_state(self) -> str:
        """Return "saving", "saved" or "unsaved"."""
        timer = self._timer
        if self._lock.locked() or (timer and not timer.interval and timer.is_alive()):
            return "saving"
        return "saved" if self._saved_journal == self._session.snapshot.journal else "unsaved"

    def schedule_save(self, delay_seconds: float) -> None:
        """Save in another thread after `delay_seconds`, in place of any save that has not started."""
        self.cancel_save()
        self._timer = threading.Timer(delay_seconds, self._save_or_record_error)
        self._timer.daemon = True
        self._timer.start()

    def cancel_save(self) -> None:
        """Cancel the scheduled save, if it has not started."""
        if self._timer:
            self._timer.cancel()

    def save_model(self) -> None:
        """Wait for any save in progress, and then write the model unless it is up to date."""
        with self._lock:
            snapshot = self._session.snapshot
            if snapshot.journal != self._saved_journal:
                self._saved_journal, self.error = None, ""  # a failure can leave an invalid model
                self._write_model(snapshot)
                self._saved_journal = snapshot.journal

    def _save_or_record_error(self) -> None:
        try:
            self.save_model()
        except (ReconError, OSError) as error:
            self.error = str(error)
            logger.warning("The model was not saved: %s", error)
