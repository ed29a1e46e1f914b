"""Vectors of predicates and argument words, which generalise the gold to words that it lacks."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Self

import numpy as np

from recon_srl.common.method import Method
from recon_srl.common.state import declare_state
from recon_srl.common.vocabulary import build_vocabulary, encode_tokens
from recon_srl.corpus import Argument, Label
from recon_srl.finetuning.features import format_valence, get_kind
from recon_srl.graph import normalize_rows
from recon_srl.lexicon.entries import Sense

_VERB_AXIS_COUNT = 48
_MAX_CONTEXT_COUNT = 40
_PROFILE_PSEUDOCOUNT = 3


class WordVectors(Method):
    """Each word's embedding from induction, followed by its distribution in the unannotated corpus.

    Attributes:
        predicates_: The predicate keys of the training corpus.
        predicate_vectors_: A zero row for unseen predicates, then a row for each of `predicates_`.
        lemmas_: The argument lemmas that occur at least twice in the training corpus.
        lemma_vectors_: A zero row for other lemmas, then a row for each of `lemmas_`.
    """

    predicates_: list[str] = declare_state()
    predicate_vectors_: np.ndarray = declare_state("float32", "predicates_+1", "predicate_width")
    lemmas_: list[str] = declare_state()
    lemma_vectors_: np.ndarray = declare_state("float32", "lemmas_+1", "lemma_width")

    def fit(
        self,
        labels: Sequence[Label],
        verb_vectors: Mapping[Sense, np.ndarray],
        lemma_vectors: Mapping[str, np.ndarray],
    ) -> Self:
        """Build the tables from the training `labels`, and return self.

        `verb_vectors` and `lemma_vectors` are those that the frame and role methods saved, or are empty.
        """
        pairs = [(label, argument) for label in labels for argument in label.arguments]
        self.predicates_ = build_vocabulary((label.predicate.key for label in labels), min_count=1)
        self.lemmas_ = build_vocabulary(argument.lemma for _, argument in pairs)
        valences = [(label.predicate.key, _describe_context(label, argument)) for label, argument in pairs]
        uses = [(argument.lemma, f"{argument.role} {get_kind(argument.function)}") for _, argument in pairs]
        self.predicate_vectors_ = np.hstack(
            [
                _stack_vectors(self.predicates_, _reduce_verb_vectors(verb_vectors)),
                _build_profiles(self.predicates_, valences),
            ]
        )
        self.lemma_vectors_ = np.hstack(
            [_stack_vectors(self.lemmas_, lemma_vectors), _build_profiles(self.lemmas_, uses)]
        )
        return self

    def get_predicate_vectors(self, keys: Iterable[str]) -> np.ndarray:
        """Return a row for each of the predicate `keys`."""
        return self.predicate_vectors_[encode_tokens(keys, self.predicates_)]

    def get_lemma_vectors(self, lemmas: Iterable[str]) -> np.ndarray:
        """Return a row for each of the argument `lemmas`."""
        return self.lemma_vectors_[encode_tokens(lemmas, self.lemmas_)]


def _describe_context(label: Label, argument: Argument) -> str:
    """Return the function of `argument`, with what distinguishes agents from undergoers."""
    if argument.function == "subject":
        is_transitive = label.passive or format_valence(label) != "subject"
        return f"subject {is_transitive} {argument.role} {argument.pos == 'NOUN'}"
    return f"object {label.passive}" if argument.function == "object" else argument.function


def _build_profiles(words: Sequence[str], occurrences: Sequence[tuple[str, str]]) -> np.ndarray:
    """Return [1 + word, context]: how each word's smoothed distribution differs from that of all words.

    `occurrences` are (word, context) pairs. The square roots make the distance Hellinger's.
    """
    context_counts = Counter(context for _, context in occurrences)
    contexts = [context for context, _ in context_counts.most_common(_MAX_CONTEXT_COUNT)]
    counts = np.zeros((len(words) + 1, len(contexts) + 1))
    rows = encode_tokens((word for word, _ in occurrences), words)
    np.add.at(counts, (rows, encode_tokens((context for _, context in occurrences), contexts)), 1)
    prior = counts.sum(0) / max(1, len(occurrences))
    counts[0] = 0
    smoothed = (counts + _PROFILE_PSEUDOCOUNT * prior) / (counts.sum(1, keepdims=True) + _PROFILE_PSEUDOCOUNT)
    return (np.sqrt(smoothed) - np.sqrt(prior)).astype(np.float32)


def _reduce_verb_vectors(verb_vectors: Mapping[Sense, np.ndarray]) -> dict[str, np.ndarray]:
    """Return the mean of each predicate's `verb_vectors`, on their first principal axes."""
    from sklearn.utils.extmath import randomized_svd  # labelling does not need scikit-learn

    senses_by_key = defaultdict(list)
    for (_, key), vector in verb_vectors.items():
        senses_by_key[key].append(vector)
    if not senses_by_key:
        return {}
    means = np.stack([np.mean(senses, 0, dtype=np.float32) for senses in senses_by_key.values()])
    means = normalize_rows(means - means.mean(0))
    axes = randomized_svd(means, _VERB_AXIS_COUNT, random_state=0)[2]
    return dict(zip(senses_by_key, means @ axes.T, strict=True))


def _stack_vectors(words: Sequence[str], vectors: Mapping[str, np.ndarray]) -> np.ndarray:
    """Return a zero row, then the unit vector of each of `words`, or zeros if `vectors` lacks it."""
    zeros = np.zeros_like(next(iter(vectors.values()), []), np.float32)
    return normalize_rows(np.stack([zeros, *(vectors.get(word, zeros) for word in words)], dtype=np.float32))
