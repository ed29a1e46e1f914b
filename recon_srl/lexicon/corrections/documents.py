"""The `Corrections` class: the documents of a corrections file, and their conversion to and from JSON."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import yaml

from recon_srl.common.errors import InputError
from recon_srl.common.files import PathLike
from recon_srl.lexicon.corrections.parser import (
    SECTION_EXAMPLES,
    SKIP_UNRESOLVED_KEY,
    Entries,
    Entry,
    Groups,
    Parser,
    Token,
)

CorrectionRound = dict[str, Any]  # one YAML document as JSON values, by section


@dataclass(frozen=True, kw_only=True)
class Corrections:
    """A parsed corrections file: the sections of its first YAML document, and its further documents.

    Attributes:
        path: The file's path, for error messages.
        skip_unresolved: Whether a reference that cannot be applied is skipped, instead of being an error.
        divide: Pairs of a new frame's name and its lists "examples" and "keep".
        split: New frames, each with the verb senses to move into it.
        move: References to frames, each with the verb senses to move into it.
        frames: Frame names, each with the frames to merge under it.
        same: Groups of frames to merge without naming them.
        distinct: Groups of frames that differ from each other.
        slots: Pairs of a frame reference and the slot names for that frame.
        role_names: New role names, each with one reference to a role.
        roles: Role names, each with its seed words.
        later_rounds: The further documents, in order.
    """

    path: str
    skip_unresolved: bool = False
    divide: tuple[tuple[Token, Entries], ...] = ()
    split: Entries = ()
    move: Entries = ()
    frames: Entries = ()
    same: Groups = ()
    distinct: Groups = ()
    slots: tuple[tuple[Token, Entries], ...] = ()
    role_names: Entries = ()
    roles: Entries = ()
    later_rounds: tuple[Corrections, ...] = ()

    @classmethod
    def read(cls, path: PathLike) -> Corrections:
        """Return the corrections in the YAML file `path`, or raise InputError with the line number."""
        try:
            return cls._parse_text(Path(path).read_text(encoding="utf-8"), str(path))
        except OSError as error:
            raise InputError(path, None, f"cannot be read: {error.strerror}") from None
        except UnicodeDecodeError:
            raise InputError(path, None, "is not UTF-8 text: save it as UTF-8") from None

    @classmethod
    def from_json(cls, sections: CorrectionRound) -> Corrections:
        """Return the round `sections`, which has the structure of a YAML document, or raise InputError."""
        return cls._parse_text(yaml.safe_dump(sections, sort_keys=False), "correction")

    @classmethod
    def _parse_text(cls, text: str, path: str) -> Corrections:
        documents = Parser(path).parse_documents(text) or [{}]
        flag: dict[str, Any] = {
            SKIP_UNRESOLVED_KEY: any(document.get(SKIP_UNRESOLVED_KEY) for document in documents)
        }
        first_round, *later_rounds = (cls(path=path, **document | flag) for document in documents)
        return replace(first_round, later_rounds=tuple(later_rounds))

    def get_rounds(self) -> list[Corrections]:
        """Return the documents that change the lexicon, in the order in which they apply."""
        rounds = replace(self, later_rounds=()), *self.later_rounds
        sections = SECTION_EXAMPLES.keys() - {"roles"}
        return [document for document in rounds if any(getattr(document, name) for name in sections)]

    def remove_token(self, token: Token) -> Corrections:
        """Return a copy of the first document without `token`, and without the entries that this empties."""

        def filter_groups(groups: Groups) -> Groups:
            return tuple(
                filter(None, (tuple(each for each in group if each is not token) for group in groups))
            )

        def filter_entries(entries: Entries) -> Entries:
            return tuple(
                Entry(name, group)
                for name, members in entries
                for group in filter_groups((members,))
                if name is not token
            )

        def filter_pairs(pairs: tuple[tuple[Token, Entries], ...]) -> tuple[tuple[Token, Entries], ...]:
            return tuple((key, filter_entries(entries)) for key, entries in pairs if key is not token)

        return replace(
            self,
            divide=filter_pairs(self.divide),
            split=filter_entries(self.split),
            move=filter_entries(self.move),
            frames=filter_entries(self.frames),
            same=filter_groups(self.same),
            distinct=filter_groups(self.distinct),
            slots=filter_pairs(self.slots),
            role_names=filter_entries(self.role_names),
        )

    def to_json(self, get_reference: Callable[[Token], str] = lambda token: token.text) -> CorrectionRound:
        """Return the first document as JSON values; `get_reference` gives the text of each token."""

        def convert_entries(entries: Entries) -> dict[str, list[str]]:
            references: dict[str, list[str]] = {}
            for name, tokens in entries:
                references.setdefault(get_reference(name), []).extend(map(get_reference, tokens))
            # Case matters: "Sell" can be the name of one frame, and "sell" a verb of another.
            return {name: list(dict.fromkeys(texts)) for name, texts in references.items()}

        slots: dict[str, Entries] = {}
        for frame, entries in self.slots:
            slots[get_reference(frame)] = slots.get(get_reference(frame), ()) + entries
        sections: CorrectionRound = {
            "divide": {name.text: convert_entries(entries) for name, entries in self.divide},
            "split": convert_entries(self.split),
            "move": convert_entries(self.move),
            "frames": convert_entries(self.frames),
            "same": [list(map(get_reference, group)) for group in self.same],
            "distinct": [list(map(get_reference, group)) for group in self.distinct],
            "slots": {frame: convert_entries(entries) for frame, entries in slots.items()},
            "role_names": convert_entries(self.role_names),
            "roles": convert_entries(self.roles),
        }
        return {name: entries for name, entries in sections.items() if entries}

    @property
    def seeds(self) -> dict[str, list[str]]:
        """The lower-case seed words for training, by role name."""
        roles = (role for document in (self, *self.later_rounds) for role in document.roles)
        return {role.name.text: [token.text.lower() for token in role.members] for role in roles}

    @property
    def changes_lexicon(self) -> bool:
        """True if a document has entries in any section but `roles`, which affects only training."""
        return bool(self.get_rounds())
