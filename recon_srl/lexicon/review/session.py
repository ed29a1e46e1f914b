"""The state of a review: the corrected lexicon, its undo stack and its corrections file."""

from pathlib import Path
from typing import NamedTuple

from recon_srl.common.errors import ReconError
from recon_srl.lexicon.corrections.documents import CorrectionRound, Corrections
from recon_srl.lexicon.corrections.state import CorrectionState
from recon_srl.lexicon.corrections.writer import format_rounds
from recon_srl.lexicon.review.journal import Journal, write_durably


class Snapshot(NamedTuple):
    """A corrected `state`, and the `journal` that produces it."""

    state: CorrectionState
    journal: Journal


class ReviewSession:
    """A sequence of edits to `state`, which starts with those in the file `corrections_path`, if it exists.

    A method that raises an error leaves the session and the file unchanged.

    Attributes:
        corrections_path: The corrections file, which is written before each edit or undo returns.
        snapshot: The current state. It is replaced as a whole, so other threads can read it.
        warnings: The messages about entries of the existing file that could not be applied.
    """

    def __init__(self, state: CorrectionState, corrections_path: Path) -> None:
        self.corrections_path = corrections_path
        self.warnings: list[str] = []
        self._undo_stack: list[CorrectionState] = []
        self._changes_by_revision: list[frozenset[str]] = []
        if not corrections_path.exists():
            write_durably(corrections_path, format_rounds(state.lexicon.get_correction_rounds()))
        documents = state.get_pending_rounds(Corrections.read(corrections_path))
        journal = Journal.parse(self._read_file(), len(documents))
        for index, document in enumerate(documents):
            if index >= len(documents) - len(journal.entries):
                self._undo_stack.append(state)
            state = state.apply(document)
            self.warnings += state.warnings
        self.snapshot = Snapshot(state, journal)

    @property
    def revision(self) -> int:
        """The number of edits and undos since the session started."""
        return len(self._changes_by_revision)

    def get_changed_frame_ids(self, revision: int) -> frozenset[str]:
        """Return the ids of the frames whose labels were changed by any edit or undo after `revision`."""
        return frozenset().union(*self._changes_by_revision[revision:])

    def apply_edit(self, description: str, correction_round: CorrectionRound) -> None:
        """Apply `correction_round`, and append it to the file under `description`."""
        state, journal = self.snapshot
        new_state = state.apply(Corrections.from_json(correction_round))
        new_rounds = new_state.lexicon.get_correction_rounds()[len(state.lexicon.get_correction_rounds()) :]
        if not new_rounds:
            raise ReconError("this edit changes nothing")
        self._commit_snapshot(Snapshot(new_state, journal.append_entry(description, new_rounds[0])))
        self._undo_stack.append(state)

    def undo_edit(self) -> None:
        """Restore the state before the last edit, and remove that edit from the file."""
        if not self._undo_stack:
            raise ReconError("there is no edit to undo")
        self._commit_snapshot(Snapshot(self._undo_stack[-1], self.snapshot.journal.remove_last_entry()))
        self._undo_stack.pop()

    def _commit_snapshot(self, snapshot: Snapshot) -> None:
        path = self.corrections_path
        try:
            if path.exists() and self._read_file() != self.snapshot.journal.text:
                raise ReconError(f"another program has changed {path}: restart the review to load it")
            write_durably(path, snapshot.journal.text)
        except OSError as error:
            raise ReconError(f"cannot write {path}: {error.strerror}. Nothing was changed") from None
        # States share the labels of a frame that an edit leaves alone, or only renames.
        old_labels, new_labels = self.snapshot.state.labels_by_frame, snapshot.state.labels_by_frame
        changed_ids = (key for key, labels in new_labels.items() if labels is not old_labels.get(key))
        self._changes_by_revision.append(frozenset(changed_ids))
        self.snapshot = snapshot

    def _read_file(self) -> str:
        return self.corrections_path.read_text("utf-8", errors="replace", newline="")
