"""How likely each noun lemma is to denote an event: weak labels from the corpus, smoothed by regression."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from recon_srl.embedding.scaling import fit_scaling, standardize_rows
from recon_srl.predicates.statistics import LemmaCounts
from recon_srl.predicates.stems import get_verb_stem, iterate_possible_stems

_MAX_SIMILARITY = 0.4  # a noun with this cosine to a related verb is taken to derive from it
_HOMOGRAPH_WEIGHT = 0.5  # a verb with the noun's own spelling may derive from the noun: "to ship"
_NEIGHBOUR_COUNT, _NEIGHBOUR_WEIGHT = 5, 0.3
_NOUNS_PER_BLOCK = 1024
_COMPLEMENT_WEIGHT = 0.35
_COMPLEMENT_PSEUDOCOUNT = 3
_VECTOR_PENALTY = 0.01  # per unit of sample weight
_SPELLING_PENALTY = 10.0
_ENDING_LENGTHS = (2, 3, 4)
_RELATED_VERB_FEATURE = "related verb"


def score_lemmas(counts: LemmaCounts, vectors: np.ndarray | None) -> np.ndarray:
    """Return a z-score for each key of `counts.nouns`, which is higher for event nouns.

    The weak label of a noun is high if the corpus has a frequent verb with its stem and a similar vector, and
    if it often has a complement. Ridge regression on the vectors then keeps only what similar nouns share,
    which adds nouns that have no verb and removes accidental matches. Similarity to several verbs adds to the
    score. Without vectors, the regression is on word endings.

    Args:
        counts: The counts of the corpus, with at least one noun.
        vectors: [noun + verb, width], for the keys of `counts.nouns` and then of `counts.verbs`; or None.
    """
    nouns = list(counts.nouns)
    noun_counts, verb_counts = (np.array(list(each.values())) for each in (counts.nouns, counts.verbs))
    related_verbs = _find_related_verbs(nouns, list(counts.verbs))
    related_counts = np.array([verb_counts[indices].sum() for indices in related_verbs])
    verb_evidence = np.sqrt(related_counts / (related_counts + noun_counts))
    complement_evidence = _COMPLEMENT_WEIGHT * _standardize(_compute_complement_rates(counts))
    if vectors is None:
        labels = _standardize(verb_evidence) + complement_evidence
        _, smoothed = fit_spelling_weights(nouns, (), labels)
        return _standardize(_standardize(labels) + _standardize(smoothed))

    noun_vectors, verb_vectors = (
        standardize_rows(part, fit_scaling(part)) for part in np.split(vectors, [len(nouns)])
    )
    verb_evidence *= [
        min(_MAX_SIMILARITY, (verb_vectors[indices] @ vector).max(initial=0))
        * (_HOMOGRAPH_WEIGHT if noun in counts.verbs else 1)
        for noun, vector, indices in zip(nouns, noun_vectors, related_verbs, strict=True)
    ]
    labels, weights = _standardize(verb_evidence) + complement_evidence, np.log1p(noun_counts)
    smoothed = _fit_ridge(noun_vectors, labels, _VECTOR_PENALTY * weights.sum(), weights).predict(
        noun_vectors
    )
    neighbour_evidence = _standardize(_compute_verb_similarities(noun_vectors, verb_vectors))
    return _standardize(_standardize(smoothed) + _NEIGHBOUR_WEIGHT * neighbour_evidence)


def extract_spelling_features(noun: str, verb_stems: Collection[str]) -> list[str]:
    """Return the endings of the lemma `noun`, and whether it begins with one of `verb_stems`."""
    features = ["bias", *(f"-{noun[-length:]}" for length in _ENDING_LENGTHS if len(noun) > length + 1)]
    has_verb = any(stem in verb_stems for stem in iterate_possible_stems(noun))
    return features + [_RELATED_VERB_FEATURE] * has_verb


def fit_spelling_weights(
    nouns: Sequence[str], verb_stems: Collection[str], targets: np.ndarray
) -> tuple[dict[str, float], np.ndarray]:
    """Regress `targets` on the spelling features of `nouns`; return the weights and the predictions."""
    from sklearn.feature_extraction import DictVectorizer

    vectorizer = DictVectorizer()
    features = vectorizer.fit_transform(
        dict.fromkeys(extract_spelling_features(noun, verb_stems), 1) for noun in nouns
    )
    weights = _fit_ridge(features, targets, _SPELLING_PENALTY).coef_
    return dict(zip(vectorizer.feature_names_, weights.tolist(), strict=True)), features @ weights


def _compute_complement_rates(counts: LemmaCounts) -> np.ndarray:
    """Return the smoothed rate at which each noun has a complement, where it is not itself a modifier."""
    complemented = np.array([counts.complemented_nouns[noun] for noun in counts.nouns])
    totals = np.array([counts.head_nouns[noun] for noun in counts.nouns])
    prior_count = _COMPLEMENT_PSEUDOCOUNT * complemented.sum() / max(1, totals.sum())
    return (complemented + prior_count) / (totals + _COMPLEMENT_PSEUDOCOUNT)


def _compute_verb_similarities(noun_vectors: np.ndarray, verb_vectors: np.ndarray) -> np.ndarray:
    """Return each noun's total cosine to its nearest verbs, except the first, which may be a homograph."""
    blocks = np.split(noun_vectors, range(_NOUNS_PER_BLOCK, len(noun_vectors), _NOUNS_PER_BLOCK))
    return np.concatenate(
        [np.sort(block @ verb_vectors.T)[:, -_NEIGHBOUR_COUNT - 1 : -1].sum(1) for block in blocks]
    )


def _fit_ridge(features: Any, targets: np.ndarray, penalty: float, weights: np.ndarray | None = None) -> Any:
    from sklearn.linear_model import Ridge  # slow to import, and only training with nouns needs it

    return Ridge(alpha=penalty).fit(features, targets, weights)


def _find_related_verbs(nouns: Sequence[str], verbs: Sequence[str]) -> list[list[int]]:
    """Return, for each of `nouns`, the indices into `verbs` of those that share its stem."""
    indices_by_stem = defaultdict(list)
    for index, verb in enumerate(verbs):
        indices_by_stem[get_verb_stem(verb)].append(index)
    return [
        [index for stem in iterate_possible_stems(noun) for index in indices_by_stem.get(stem, ())]
        for noun in nouns
    ]


def _standardize(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / max(values.std(), 1e-6)
