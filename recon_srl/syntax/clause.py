"""Propositions as the induction methods see them: analysed, and free of any annotation scheme."""

from dataclasses import dataclass
from typing import NamedTuple

from recon_srl.corpus.labels import format_predicate_key
from recon_srl.corpus.sentence import Sentence


class Referent(NamedTuple):
    """The phrase of the same sentence that a pronoun stands for."""

    id: int  # the head word
    lemma: str
    span: tuple[int, int]  # first and last word id


class ClauseArgument(NamedTuple):
    """One argument of a clause."""

    id: int  # the head word, as the corpus has it
    content: int  # its content word: the object, where the scheme makes a preposition the head
    lemma: str  # of the content word, in lower case
    function: str  # deep function, such as "subject" or "oblique:to"
    span: tuple[int, int]  # first and last word id
    marker: int = 0  # its adposition or subordinator; the longest word of a compound one
    content_span: tuple[int, int] | None = None  # `span` without the adposition, if it has one
    referent: Referent | None = None


@dataclass(frozen=True, slots=True)
class Clause:
    """A predicate with its analysed arguments: the input of every induction method."""

    sentence: Sentence
    predicate: int
    lemma: str
    span: tuple[int, int]  # of the predicate's own words
    arguments: tuple[ClauseArgument, ...]
    passive: bool = False
    has_subject: bool = True  # overt, anywhere in the verb chain
    known_scheme: bool = True
    negated: bool = False
    pos: str = "VERB"  # or "NOUN"

    @property
    def key(self) -> str:
        """The lemma of a verb, or that of a noun with the suffix ".n", so that the two never coincide."""
        return format_predicate_key(self.lemma, self.pos)
