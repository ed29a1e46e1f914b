"""Parsed sentences, the input of an inducer. Word ids are 1-based, as in CoNLL; 0 is the root."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Word(NamedTuple):
    """One token of a dependency tree. `head` is the id of its parent, or 0 for a root."""

    form: str
    lemma: str  # defaults to `form` if the file has no lemma
    pos: str  # universal part of speech
    tag: str  # the treebank-specific part of speech, or "_"
    features: str  # "Case=Nom|Number=Sing", or "_"
    head: int
    relation: str  # lower case, in the file's dependency scheme


@dataclass(frozen=True, slots=True)
class Proposition:
    """A predicate and the head words of its arguments, in sentence order."""

    predicate: int
    lemma: str  # lower case; "buy_back" for a multiword verb
    arguments: tuple[int, ...]
    # The word ids of the predicate's and each argument's span, by head id, if the format provides spans.
    spans: Mapping[int, tuple[int, ...]] = field(default_factory=dict)
    pos: str = "VERB"  # or "NOUN"


@dataclass(frozen=True, slots=True)
class Origin:
    """The corpus argument that a sentence was read from. All sentences of one argument share one instance.

    Attributes:
        corpus: The shareable name of the argument.
        reader_items: The items of `reader_settings`.
        path: The absolute path of the argument, for matching files in evaluation. It is never saved.
    """

    corpus: str
    reader_items: tuple[tuple[str, Any], ...] = ()
    path: str = field(default="", repr=False)

    @property
    def reader_settings(self) -> dict[str, Any]:
        """The settings of the `Reader` as JSON values, with shareable names in place of paths."""
        return dict(self.reader_items)


@dataclass(frozen=True, slots=True)
class Document:
    """A file, table row or string that sentences come from. `metadata` holds a row's other columns."""

    id: str
    metadata: Mapping[str, Any] = field(default_factory=dict)  # JSON values


@dataclass(frozen=True, slots=True)
class Sentence:
    """A dependency-parsed sentence with its location in the corpus. It contains no gold labels."""

    words: tuple[Word, ...]
    # The verbs. None if the file marks no predicates; they are then identified by rule.
    propositions: tuple[Proposition, ...] | None = None
    file: str = ""  # relative to the corpus argument, if a Reader created the sentence
    number: int = 1  # 1-based position in its file, including skipped sentences
    sent_id: str | None = None
    text: str = ""
    offsets: tuple[tuple[int, int], ...] = ()  # each word's start and end in `text`
    # The comments and ten-column rows as read, for CoNLL-U output only. No method reads them.
    source: str = ""
    origin: Origin | None = field(default=None, compare=False, repr=False)  # set by the Reader
    # The enhanced dependencies that the basic tree lacks: (dependent, head, relation).
    enhanced_edges: tuple[tuple[int, int, str], ...] = ()
    document: Document | None = None
    # Each word's start and end in the document's original text; empty if the format has no such text.
    document_offsets: tuple[tuple[int, int], ...] = ()
    noun_propositions: tuple[Proposition, ...] = ()  # used only with the setting `syntax.nouns`
    # The relations in the file's letter case, for output only, in the formats that have no `source`.
    source_relations: tuple[str, ...] = field(default=(), compare=False, repr=False)

    def get_all_propositions(self) -> list[Proposition]:
        """Return the propositions of the verbs, then those of the nouns."""
        return [*(self.propositions or ()), *self.noun_propositions]

    def get_word(self, word_id: int) -> Word:
        """Return the word with the 1-based id `word_id`."""
        return self.words[word_id - 1]


def split_propositions(propositions: Sequence[Proposition] | None) -> dict[str, Any]:
    """Return the `Sentence` fields for `propositions` of verbs and nouns, which is None if unannotated."""
    if propositions is None:
        return {}
    return {
        "propositions": tuple(each for each in propositions if each.pos != "NOUN"),
        "noun_propositions": tuple(each for each in propositions if each.pos == "NOUN"),
    }


class Gold(NamedTuple):
    """The reference labels of one proposition."""

    frame: str
    roles: Mapping[int, str]  # by argument id


class VerbGold(dict[int, Gold]):
    """The gold labels of a sentence's verbs, by predicate id, which also carries its nouns' in `nouns`."""

    nouns: Mapping[int, Gold]


class AnnotatedSentence(NamedTuple):
    """A sentence and its gold labels, stored separately so that an inducer cannot read them."""

    sentence: Sentence
    gold: Mapping[int, Gold]  # by predicate id; empty for unannotated text

    def get_all_gold(self) -> Mapping[int, Gold]:
        """Return the gold labels of the verbs and the nouns, by predicate id."""
        return {**self.gold, **self.gold.nouns} if isinstance(self.gold, VerbGold) else self.gold

    def separate_nouns(self) -> AnnotatedSentence:
        """Return a copy whose `gold` has the predicates of `sentence.propositions` alone."""
        if not self.sentence.noun_propositions:
            return self
        gold = VerbGold(self.get_all_gold())
        noun_ids = (proposition.predicate for proposition in self.sentence.noun_propositions)
        gold.nouns = {word_id: gold.pop(word_id) for word_id in noun_ids if word_id in gold}
        return AnnotatedSentence(self.sentence, gold)
