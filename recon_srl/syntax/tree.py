"""A dependency tree in canonical form: content words are heads, and relations are canonical."""

from bisect import insort
from collections.abc import Iterable, Iterator
from functools import lru_cache

from recon_srl.corpus.sentence import Sentence, Word
from recon_srl.syntax.schemes import (
    IMPLIED_FEATURES,
    PAST_PARTICIPLE_TAGS,
    CanonicalRelation,
    Promotion,
    detect_scheme,
)

_ROOT = Word("", "", "", "", "", 0, "")
_NOMINAL_POS = frozenset({"NOUN", "PROPN", "PRON", "NUM"})
_LEXICAL_TAGS = frozenset(key.partition("/")[0] for key in IMPLIED_FEATURES if "/" in key)


class Tree:
    """The canonical tree of `sentence`. All lists are indexed by word id."""

    def __init__(self, sentence: Sentence) -> None:
        self.words = (_ROOT, *sentence.words)
        self.scheme = detect_scheme(sentence.words)
        self.heads = [word.head for word in self.words]
        get_relation, other = self.scheme.get_canonical_relation, CanonicalRelation.OTHER
        self.relations = [get_relation(word.relation) or other for word in self.words]
        self.children: list[list[int]] = [[] for _ in self.words]
        for child, word in enumerate(sentence.words, 1):
            self.children[word.head].append(child)
        self.content = list(range(len(self.words)))  # for a demoted function word, its content word
        self.phrase_head = list(range(len(self.words)))  # the word that the scheme has as the phrase's head
        self.enhanced_dependents: dict[int, dict[int, CanonicalRelation]] = {}  # by head, then dependent
        if self.scheme.promotions:
            self._promote_content_words()

    def get_dependents(self, head: int, *relations: CanonicalRelation) -> list[int]:
        """Return the children of `head` that have one of `relations`."""
        return [child for child in self.children[head] if self.relations[child] in relations]

    def iterate_descendants(self, head: int) -> Iterator[int]:
        """Yield `head` and every word under it, parents first."""
        pending = [head]
        while pending:
            yield (word := pending.pop())
            pending += self.children[word]

    def iterate_ancestors(self, word: int) -> Iterator[int]:
        """Yield the head of `word`, then its head, up to the root."""
        while word := self.heads[word]:
            yield word

    def get_lemma(self, word: int) -> str:
        """Return the lemma of `word` in lower case."""
        return self.words[word].lemma.lower()

    def get_feature(self, word: int, name: str) -> str:
        """Return the UD feature `name` of `word`, as annotated or else as its tag implies, or ""."""
        own = self.words[word]
        return _parse_features(own.features, own.tag, own.lemma if own.tag in _LEXICAL_TAGS else "").get(
            name, ""
        )

    def is_nominal(self, word: int) -> bool:
        """Return True if `word` is a noun, name, pronoun or number."""
        return self.words[word].pos in _NOMINAL_POS

    def is_clause(self, word: int) -> bool:
        """Return True if `word` is a verb, or has a copula or a light verb."""
        return self.words[word].pos in ("VERB", "AUX") or bool(
            self.get_dependents(word, CanonicalRelation.COPULA, CanonicalRelation.LIGHT_VERB)
        )

    def is_relative_pronoun(self, word: int) -> bool:
        """Return True if the features or tag of `word` mark a relative pronoun."""
        return (
            "Rel" in self.get_feature(word, "PronType")
            or IMPLIED_FEATURES.get(self.words[word].tag) == "PronType=Rel"
        )

    def is_wh_word(self, word: int) -> bool:
        """Return True if `word` is an interrogative or relative word."""
        return "Int" in self.get_feature(word, "PronType") or self.is_relative_pronoun(word)

    def is_negative(self, word: int) -> bool:
        """Return True if `word` has negative polarity, or is a negative pronoun, adverb or determiner."""
        return self.get_feature(word, "Polarity") == "Neg" or self.get_feature(word, "PronType") == "Neg"

    def is_symbol(self, word: int) -> bool:
        """Return True if `word` is a whole phrase with no letter or digit, whatever its tag."""
        return not self.children[word] and not any(map(str.isalnum, self.words[word].form))

    def is_punctuation(self, word: int) -> bool:
        """Return True if `word` is a punctuation mark."""
        return self.relations[word] == CanonicalRelation.PUNCTUATION

    def add_enhanced_edges(self, edges: Iterable[tuple[int, int, str]]) -> None:
        """Record in `enhanced_dependents` the `edges` (dependent, head, relation) that share a phrase."""
        for word, head, relation in edges:
            # A later conjunct is already inside the phrase of the first.
            if self.relations[word] != CanonicalRelation.CONJUNCT:
                self.enhanced_dependents.setdefault(head, {})[word] = self._canonicalize_relation(relation)

    def reattach(self, word: int, head: int, relation: CanonicalRelation) -> None:
        """Make `word` a dependent of `head`, which must not be its descendant, with `relation`."""
        self.children[self.heads[word]].remove(word)
        insort(self.children[head], word)
        self.heads[word], self.relations[word] = head, relation

    def _canonicalize_relation(self, relation: str) -> CanonicalRelation:
        return self.scheme.get_canonical_relation(relation) or CanonicalRelation.OTHER

    def _promote_content_words(self) -> None:
        order = list(self.iterate_descendants(0))[1:]
        for head in order:
            rules = {
                child: rule for child in self.children[head] if (rule := self._find_promotion(head, child))
            }
            if rules:
                # A flat prepositional phrase holds determiners and adjectives too.
                child = max(rules, key=lambda word: (self.is_nominal(word), not rules[word].adjacent, -word))
                self._swap_head_and_child(head, child, rules[child].demoted_to)
                if head + 1 in rules and head + 1 != child and self.words[head + 1].pos == "ADP":
                    self.relations[head + 1] = CanonicalRelation.MARKER  # the "of" of "because of"
        for word in reversed(order):
            self.content[word] = self.content[self.content[word]]

    def _find_promotion(self, head: int, child: int) -> Promotion | None:
        rule = self.scheme.promotions.get(self.words[child].relation)
        if rule is None or self.words[child].head != head or (rule.adjacent and child != head + 1):
            return None
        pos = "AUX" if self.get_lemma(head) in self.scheme.auxiliaries else self.words[head].pos
        is_finite_clause = rule.head_pos == "AUX" and self.get_feature(child, "VerbForm") == "Fin"
        return rule if rule.head_pos in (None, pos) and not is_finite_clause else None

    def _swap_head_and_child(self, head: int, child: int, demoted_to: CanonicalRelation) -> None:
        siblings = self.children[self.heads[head]]
        siblings[siblings.index(head)] = child
        moved = [head, *(word for word in self.children[head] if word != child)]
        self.heads[child], self.relations[child] = self.heads[head], self.relations[head]
        self.children[child] = sorted(self.children[child] + moved)
        self.children[head] = []
        for word in moved:
            self.heads[word] = child
        passive = (
            demoted_to == CanonicalRelation.AUXILIARY
            and self.get_lemma(head) in self.scheme.passive_auxiliaries
            and self.words[child].tag in PAST_PARTICIPLE_TAGS
        )
        self.relations[head] = CanonicalRelation.PASSIVE_AUXILIARY if passive else demoted_to
        self.phrase_head[child] = self.phrase_head[head]
        # A modal can be an argument of its own verb, so it stands for the clause only from outside.
        self.content[head] = child


@lru_cache(maxsize=1 << 14)
def _parse_features(features: str, tag: str, lemma: str) -> dict[str, str]:
    implied = IMPLIED_FEATURES.get(f"{tag}/{lemma.lower()}") or IMPLIED_FEATURES.get(tag, "")
    # A lexical entry is more specific than a tagger's features, which win over those of the tag alone.
    entries = [*features.split("|"), implied] if lemma else [implied, *features.split("|")]
    return {name: value for name, _, value in (entry.partition("=") for entry in entries)}
