"""The counts of a corpus that are evidence for event nouns and support verbs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Self

from recon_srl.corpus.sentence import Sentence
from recon_srl.syntax.nouns import Noun, can_be_noun_predicate
from recon_srl.syntax.predicates import build_lemma, is_predicate
from recon_srl.syntax.tree import Tree
from recon_srl.syntax.verb import Verb


@dataclass
class LemmaCounts:
    """Lemma frequencies.

    Attributes:
        nouns: The occurrences of each noun.
        verbs: The occurrences of each verb.
        head_nouns: The occurrences of each noun that are not modifiers.
        complemented_nouns: The occurrences of each noun with an oblique or a clause as its argument.
        indefinite_objects: For each verb, the nouns that it could be the support verb of.
        source_objects: Those of `indefinite_objects` that come with a source: "got an offer from Acme".
    """

    nouns: Counter[str] = field(default_factory=Counter)
    verbs: Counter[str] = field(default_factory=Counter)
    head_nouns: Counter[str] = field(default_factory=Counter)
    complemented_nouns: Counter[str] = field(default_factory=Counter)
    indefinite_objects: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    source_objects: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))

    @classmethod
    def from_sentences(cls, sentences: Iterable[Sentence]) -> Self:
        """Return the counts of the trees of `sentences`. Marked predicates are ignored."""
        counts = cls()
        for tree in map(Tree, sentences):
            for word in range(1, len(tree.words)):
                if is_predicate(tree, word, copulas=False):
                    counts.verbs[build_lemma(Verb(tree, word))[0]] += 1
            for noun in iterate_nouns(tree):
                lemma = tree.get_lemma(noun.word)
                counts.nouns[lemma] += 1
                counts.head_nouns[lemma] += not noun.is_modifier
                counts.complemented_nouns[lemma] += noun.has_complement
                if verb := noun.find_possible_support_verb():
                    verb_lemma = build_lemma(verb)[0]
                    counts.indefinite_objects[verb_lemma].add(lemma)
                    if noun.has_source:
                        counts.source_objects[verb_lemma].add(lemma)
        return counts


def iterate_nouns(tree: Tree) -> Iterator[Noun]:
    """Yield the nouns of `tree` whose position allows them to be predicates."""
    return (Noun(tree, word) for word in range(1, len(tree.words)) if can_be_noun_predicate(tree, word))
