"""A model's output for one predicate. `dataclasses.asdict` of a label is its JSON Lines record."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

NOUN_SUFFIX = ".n"


def format_predicate_key(lemma: str, pos: str) -> str:
    """Return `lemma`, with `NOUN_SUFFIX` if `pos` is "NOUN", so that a noun and a verb have distinct keys."""
    return lemma + NOUN_SUFFIX if pos == "NOUN" else lemma


@dataclass(frozen=True, slots=True, kw_only=True)
class Phrase:
    """A predicate or argument. Scoring needs only `id`, so other systems may omit the other fields."""

    id: int  # of the head word
    lemma: str = ""  # for an argument, the lemma of its content word: "town" for "to the town"
    pos: str = ""  # of a predicate: "VERB" or "NOUN"; of an argument's content word: its universal tag
    text: str = ""
    span: tuple[int, int] = (0, 0)  # first and last word id
    offsets: tuple[int, int] = (0, 0)  # start and end in the sentence's text
    document_offsets: tuple[int, int] | None = None  # the same in the document's original text

    @property
    def key(self) -> str:
        """The name of a predicate in the lexicon: "purchase" for the verb, and "purchase.n" for the noun."""
        return format_predicate_key(self.lemma, self.pos)


@dataclass(frozen=True, slots=True, kw_only=True)
class Argument(Phrase):
    """An argument phrase with its induced role and slot."""

    content: str = ""  # `text` without the adposition: "Acme" for "by Acme"
    referent: Phrase | None = None  # the phrase that a pronoun stands for
    role: str  # "r1", shared by all frames
    role_name: str = ""  # "subject", "time", "oblique:from"; unique per role
    slot: str  # "f7.r1"; can differ from frame + role if slots are aligned across verbs
    slot_name: str = ""
    function: str = ""  # deep function: "subject", "object", "oblique:to", "adverb", ...
    probability: float = 1.0  # of the role


@dataclass(frozen=True, slots=True, kw_only=True)
class Label:
    """The induced frame and arguments of one predicate, in sentence number `sentence` of `file`."""

    file: str = ""
    document: str = ""  # the id of the sentence's document
    metadata: Mapping[str, Any] = field(default_factory=dict, hash=False)  # the document's other columns
    sentence: int
    sent_id: str | None = None
    text: str = ""
    predicate: Phrase
    frame: str  # "f7", or "new:LEMMA" if no frame of the model is similar enough
    frame_name: str = ""
    known: bool = True  # False for "new:LEMMA"
    negated: bool = False
    passive: bool = False
    arguments: tuple[Argument, ...]
