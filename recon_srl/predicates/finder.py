"""The method that identifies noun predicates in sentences that mark none."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np

from recon_srl.common.method import Method
from recon_srl.common.parallel import Mapper
from recon_srl.common.state import declare_state
from recon_srl.corpus.sentence import Proposition, Sentence, Word
from recon_srl.embedding.base import EmbeddingSpec
from recon_srl.embedding.embedder import Embedder
from recon_srl.predicates.scoring import extract_spelling_features, fit_spelling_weights, score_lemmas
from recon_srl.predicates.statistics import LemmaCounts, iterate_nouns
from recon_srl.predicates.stems import get_verb_stem
from recon_srl.syntax.clause import Clause
from recon_srl.syntax.predicates import build_lemma
from recon_srl.syntax.tree import Tree

# A lemma is embedded alone, at a low layer, which costs a small part of a pass over the corpus.
_LEMMA_SPEC = EmbeddingSpec("predicate", (0.17,))
_EVENT_THRESHOLD = 0.65  # standard deviations above the mean lemma
_MODIFIER_THRESHOLD = 1.5
_MIN_SUPPORTED_NOUN_COUNT = 3
_MIN_SUPPORTED_NOUN_FRACTION = 0.03  # of all distinct pairs of a verb and an indefinite event object
_MAX_SOURCE_FRACTION = 0.2  # the subject of a verb such as "receive" is not the agent of its object


class NounFinder(Method):
    """Learns which nouns denote events, and which verbs support them, without gold labels.

    Prediction uses only the state and the sentence itself, and needs no encoder.

    Attributes:
        lemma_scores_: The score of each training lemma, in standard deviations; positive for an event.
        spelling_weights_: The weight of each spelling feature; their sum scores any other lemma.
        verb_stems_: The number of training verbs with each stem.
        modifier_threshold_: The score above which a noun that acts as a modifier is still a predicate.
        support_verbs_: The verbs whose subject is also the subject of their indefinite object.
    """

    name = "nouns"

    lemma_scores_: dict[str, float] = declare_state()
    spelling_weights_: dict[str, float] = declare_state()
    verb_stems_: dict[str, int] = declare_state()
    modifier_threshold_: float = declare_state()
    support_verbs_: list[str] = declare_state()

    def fit(
        self, sentences: Sequence[Sentence], embedder: Embedder | None = None, *, mapper: Mapper = map
    ) -> Self:
        """Learn from the trees of `sentences`, and return self. Without verbs, it identifies no nouns.

        Args:
            sentences: The training corpus.
            embedder: The source of lemma vectors, or None to use spelling and syntax alone.
            mapper: A `map` function that runs the encoder over shards.
        """
        counts = LemmaCounts.from_sentences(sentences)
        self.lemma_scores_, self.spelling_weights_, self.support_verbs_ = {}, {}, []
        self.verb_stems_ = dict(Counter(map(get_verb_stem, counts.verbs)))
        self.modifier_threshold_ = _MODIFIER_THRESHOLD
        if not (counts.nouns and counts.verbs):
            return self
        nouns = list(counts.nouns)
        vectors = _embed_lemmas([*nouns, *counts.verbs], embedder, mapper) if embedder else None
        scores = score_lemmas(counts, vectors)
        scores -= _EVENT_THRESHOLD
        self.lemma_scores_ = dict(zip(nouns, scores.tolist(), strict=True))

        # Regression shrinks the scores, so restore their spread and the fraction that is positive.
        weights, predictions = fit_spelling_weights(nouns, self.verb_stems_, scores)
        weights["bias"] -= float(np.quantile(predictions, (scores <= 0).mean()))
        scale = max(float(predictions.std()), 1e-6)
        self.spelling_weights_ = {feature: weight / scale for feature, weight in weights.items()}
        self.support_verbs_ = self._select_support_verbs(counts)
        return self

    def score_lemma(self, lemma: str) -> float:
        """Return the score of the noun `lemma`, which is positive if it denotes an event."""
        if lemma in self.lemma_scores_:
            return self.lemma_scores_[lemma]
        features = extract_spelling_features(lemma, self.verb_stems_)
        return sum(self.spelling_weights_.get(feature, 0.0) for feature in features)

    def find_propositions(self, tree: Tree) -> Iterator[Proposition]:
        """Yield a proposition for each noun of `tree` that denotes an event."""
        for noun in iterate_nouns(tree):
            lemma = tree.get_lemma(noun.word)
            if self.score_lemma(lemma) > (self.modifier_threshold_ if noun.is_modifier else 0):
                verb = noun.find_possible_support_verb()
                has_support_verb = (
                    verb is not None and build_lemma(verb)[0] in self.support_verbs_ and not noun.has_source
                )
                arguments = noun.find_arguments(has_support_verb=has_support_verb)
                yield Proposition(noun.word, lemma, arguments, pos="NOUN")

    def _select_support_verbs(self, counts: LemmaCounts) -> list[str]:
        """Return the verbs that take many different event nouns as objects, and seldom with a source."""
        events = {lemma for lemma, score in self.lemma_scores_.items() if score > 0}
        event_counts = {verb: len(nouns & events) for verb, nouns in counts.indefinite_objects.items()}
        min_count = max(_MIN_SUPPORTED_NOUN_COUNT, _MIN_SUPPORTED_NOUN_FRACTION * sum(event_counts.values()))
        return sorted(
            verb
            for verb, count in event_counts.items()
            if count >= min_count and len(counts.source_objects[verb] & events) < _MAX_SOURCE_FRACTION * count
        )


def _embed_lemmas(lemmas: Sequence[str], embedder: Embedder, mapper: Mapper) -> np.ndarray:
    words = (Word(lemma.replace("_", ""), lemma, "X", "_", "_", 0, "root") for lemma in lemmas)
    clauses = [Clause(Sentence((word,)), 1, word.lemma, (1, 1), ()) for word in words]
    return embedder.embed(clauses, [_LEMMA_SPEC], mapper=mapper)[_LEMMA_SPEC]
