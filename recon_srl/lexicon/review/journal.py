"""The corrections file of a review: one YAML document per edit, under a comment that describes it."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import yaml
from yaml.reader import Reader

from recon_srl.common.files import write_atomically
from recon_srl.lexicon.corrections.documents import CorrectionRound, Corrections
from recon_srl.lexicon.corrections.writer import format_round

_SEPARATOR = "--- # "
_ENTRY_START_PATTERN = re.compile(f"^(?={_SEPARATOR})", re.MULTILINE)


class JournalEntry(NamedTuple):
    """The `description` of one edit, and the `text` that it adds to the file."""

    description: str
    text: str


@dataclass(frozen=True)
class Journal:
    """The immutable content of a corrections file.

    Attributes:
        prefix: The text before `entries`, which is never changed: the model's earlier corrections, and
            everything up to the last document that the user edited by hand.
        entries: The edits that can be undone, in order.
    """

    prefix: str
    entries: tuple[JournalEntry, ...] = ()

    @classmethod
    def parse(cls, text: str, max_entry_count: int) -> Journal:
        """Return the journal of the valid corrections file `text`, with up to `max_entry_count` entries."""
        chunks = _ENTRY_START_PATTERN.split(text)
        entries: list[JournalEntry] = []
        while len(chunks) > 1 and len(entries) < max_entry_count and (entry := _parse_entry(chunks[-1])):
            entries.append(entry)
            chunks.pop()
        return cls("".join(chunks), tuple(reversed(entries)))

    @property
    def text(self) -> str:
        """The content of the file."""
        separator = "\n" if self.entries and not self.prefix.endswith("\n") and self.prefix else ""
        return self.prefix + separator + "".join(entry.text for entry in self.entries)

    def append_entry(self, description: str, correction_round: CorrectionRound) -> Journal:
        """Return a copy with a further entry for `correction_round`, under the comment `description`."""
        return replace(self, entries=(*self.entries, _make_entry(description, correction_round)))

    def remove_last_entry(self) -> Journal:
        """Return a copy without the last entry."""
        return replace(self, entries=self.entries[:-1])


def write_durably(path: Path, text: str) -> None:
    """Replace the file `path` atomically with `text`, and return once that is on the disk."""
    with write_atomically(path, overwrite=True) as staged_path, staged_path.open("wb") as file:
        file.write(text.encode())
        file.flush()
        os.fsync(file.fileno())
    with suppress(OSError):  # Windows and some network file systems cannot sync a directory
        descriptor = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _make_entry(description: str, correction_round: CorrectionRound) -> JournalEntry:
    # A line break would end the comment, and YAML forbids control characters even there.
    description = " ".join(Reader.NON_PRINTABLE.sub(" ", description).split())
    return JournalEntry(description, f"{_SEPARATOR}{description}\n{format_round(correction_round)}")


def _parse_entry(text: str) -> JournalEntry | None:
    """Return the entry whose text is exactly `text`, or None if a review would not write it."""
    document, *later_documents = yaml.load_all(text, Loader=yaml.BaseLoader)
    if later_documents or not document or not Corrections.from_json(document).changes_lexicon:
        return None
    entry = _make_entry(text.partition("\n")[0].removeprefix(_SEPARATOR), document)
    return entry if entry.text == text else None
