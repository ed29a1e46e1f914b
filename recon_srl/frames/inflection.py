"""The effect of inflection on a predicate's vectors, which is irrelevant to its frame."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from recon_srl.common.vocabulary import build_vocabulary, encode_tokens
from recon_srl.graph import build_averaging_matrix
from recon_srl.syntax.clause import Clause

_MIN_FEATURE_COUNT = 5
_MAX_VOCABULARY_SIZE = 256
_RIDGE_PENALTY = 10


def build_inflection_vocabulary(clauses: Sequence[Clause]) -> list[str]:
    """Return the inflection features of `clauses` that are frequent enough to have an offset."""
    features = (feature for clause in clauses for feature in _get_inflection_features(clause))
    return build_vocabulary(features, min_count=_MIN_FEATURE_COUNT)[:_MAX_VOCABULARY_SIZE]


def encode_inflections(clauses: Sequence[Clause], vocabulary: Sequence[str]) -> sparse.csr_array:
    """Return indicators [clause, 1 + feature] of `vocabulary` in `clauses`. Column 0 is always 1."""
    features = [_get_inflection_features(clause) for clause in clauses]
    rows = np.repeat(np.arange(len(clauses)), [len(clause_features) for clause_features in features])
    columns = encode_tokens(
        (feature for clause_features in features for feature in clause_features), vocabulary
    )
    counts = sparse.csr_array(
        (np.ones(len(rows)), (rows, columns)), shape=(len(clauses), len(vocabulary) + 1)
    )
    return sparse.hstack([np.ones((len(clauses), 1)), counts[:, 1:]], format="csr", dtype=np.float32)


def fit_inflection_offsets(
    inflections: sparse.csr_array, lemmas: np.ndarray, points: np.ndarray
) -> np.ndarray:
    """Return `offsets` such that `inflections @ offsets` is the centred effect of inflection on `points`.

    This is ridge regression with a fixed effect per lemma. Only differences within a lemma count, because
    verbs of one meaning prefer the same inflections.

    Args:
        inflections: [instance, 1 + feature], from `encode_inflections`.
        lemmas: The lemma index of each instance.
        points: [instance, width].
    """
    features = inflections[:, 1:].toarray()
    residuals = features - (build_averaging_matrix(lemmas, lemmas.max() + 1) @ features)[lemmas]
    gram = residuals.T @ residuals + _RIDGE_PENALTY * np.eye(features.shape[1])
    offsets = np.linalg.solve(gram, residuals.T @ points)
    return np.vstack([-features.mean(0) @ offsets, offsets], dtype=np.float32)


def _get_inflection_features(clause: Clause) -> list[str]:
    """Return the predicate's whole tag, then its voice and each morphological feature.

    All but the first have a prefix, so that they never match the whole tags of a format-1 model.
    """
    word = clause.sentence.get_word(clause.predicate)
    return [
        word.features if word.tag == "_" else word.tag,
        *(f"feature {feature}" for feature in (f"passive={clause.passive}", *word.features.split("|"))),
    ]
