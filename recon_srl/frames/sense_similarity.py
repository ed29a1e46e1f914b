"""The similarity of verb senses, and their clustering into frames."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
from scipy import sparse
from scipy.linalg import solve_triangular

from recon_srl.common.vocabulary import build_vocabulary, encode_tokens
from recon_srl.corpus.labels import Label
from recon_srl.frames.distance_scales import (
    compute_distance_scales,
    compute_verb_weight,
    limit_distance_scales,
)
from recon_srl.graph import (
    GraphTooLargeError,
    build_averaging_matrix,
    cluster_by_average_linkage,
    cluster_candidate_graph,
    compute_group_means,
    compute_pair_products,
    find_candidate_pairs,
    find_nearest_neighbours,
    normalize_rows,
)
from recon_srl.syntax.clause import Clause

if TYPE_CHECKING:
    from recon_srl.frames.supervised_similarity import SupervisedSimilarity

_CONTEXT_WEIGHT, _FUNCTION_WEIGHT, _FILLER_WEIGHT = 0.66, 0.21, 0.1
_LOWER_SIMILARITY_WEIGHT = 0.15  # of the lower of verb similarity and usage similarity
_HALF_RELIABILITY_COUNT = 4  # the instance count at which reliability is one half
_MAX_RELATIVE_FREQUENCY = 3  # reliability decreases above this multiple of the mean instance count
_MAX_FEATURE_COUNT = 2000
_FIRST_PASS_MIN_SIMILARITY = 0.54  # the first pass's clusters define the whitening for the second
_WHITENING_STRENGTH = 2.0
_SCALE_NEIGHBOUR_COUNT = 5
_MAX_EXACT_SENSES = 6000  # above this count, no step compares all pairs of senses
_MAX_SENSES = 200_000
_CANDIDATE_COUNT = 16  # per sense, for each of the verb and context vectors
_SCALE_SAMPLE_SIZE = 1000
_ROWS_PER_BLOCK = 2048


class SenseSimilarity(NamedTuple):
    """Scores a pair of senses by approximately the maximum of verb similarity and usage similarity.

    Verb vectors identify synonyms, even rare ones. Usage (contexts and valence) connects verbs that differ
    only in manner, such as "stroll" and "lurch".
    """

    verbs: np.ndarray  # [sense, width]
    contexts: np.ndarray  # [sense, width]
    valence: np.ndarray  # [sense, feature]
    reliability: np.ndarray  # [sense], the weight of `contexts` and `valence`
    distance_scales: np.ndarray  # [sense]; a pair's distance is divided by the mean of its two scales
    verb_weight: float = 1  # the factor of the cosines between `verbs`

    @classmethod
    def from_senses(
        cls,
        clauses: Sequence[Clause | Label],
        senses: np.ndarray,
        means: np.ndarray,
        embedded_counts: np.ndarray,
    ) -> Self:
        """Return the similarity model of the senses of `clauses`.

        Args:
            clauses: The training clauses, or their labels.
            senses: The sense index of each clause.
            means: [sense, 2 * width], each sense's mean context vector followed by its mean verb vector.
            embedded_counts: [sense], the number of instances in each mean, which determines its noise.

        Raises:
            GraphTooLargeError: If there are more than `_MAX_SENSES` senses.
        """
        if len(means) > _MAX_SENSES:
            raise GraphTooLargeError(
                f"the corpus has {len(means):,} verb senses, and frames=two_step accepts at most "
                f"{_MAX_SENSES:,}; check that the verbs are lemmatised, or train on a sample of the corpus"
            )
        contexts, verbs = map(_centre_and_normalize, np.hsplit(means, 2))
        counts = np.bincount(senses)
        # Contexts are noisy for rare senses, and reflect only the corpus topic for the most frequent.
        frequency_discount = np.minimum(1, _MAX_RELATIVE_FREQUENCY * counts.mean() / counts)
        reliability = frequency_discount / (1 + (_HALF_RELIABILITY_COUNT / embedded_counts) ** 2)
        verb_weight = compute_verb_weight(verbs)
        return cls(
            verbs,
            contexts,
            _compute_valence(clauses, senses),
            np.sqrt(reliability, dtype=np.float32),
            compute_distance_scales(verbs, embedded_counts, verb_weight),
            verb_weight,
        )

    def adapt_to_threshold(self, threshold: float) -> Self:
        """Return a copy whose distance scales suit the distance `threshold`."""
        return self._replace(distance_scales=limit_distance_scales(self.distance_scales, threshold))

    def select_subset(self, senses: np.ndarray) -> Self:
        """Return the similarity model of the sense indices `senses` alone."""
        return self._replace(**{name: getattr(self, name)[senses] for name in self._fields[:-1]})

    def compute_similarity_matrix(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Return the similarity of each sense in `first` to each sense in `second`."""
        products = [features[first] @ features[second].T for features in self[:3]]
        return self._combine_products(products, first[:, None], second)

    def compute_pair_similarities(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Return the similarity of senses `first[i]` and `second[i]` for each i."""
        products = [compute_pair_products(features, first, second) for features in self[:3]]
        return self._combine_products(products, first, second)

    def cluster_senses(self, min_similarity: float) -> np.ndarray:
        """Return a cluster index for each sense, by average linkage down to `min_similarity`."""
        return cluster_by_similarity(self, len(self.verbs), min_similarity)

    def find_candidates(self) -> np.ndarray:
        """Return the pairs [2, pair] of approximate nearest neighbours, by verb or context vector."""
        spaces = self.verbs, self.contexts * self.reliability[:, None]
        return np.hstack([find_candidate_pairs(vectors, _CANDIDATE_COUNT) for vectors in spaces])

    def whiten_within_frames(self) -> Self:
        """Return a copy that down-weights the directions of variance within strictly clustered frames."""
        unscaled = self._replace(distance_scales=np.ones_like(self.distance_scales))
        frames = unscaled.cluster_senses(_FIRST_PASS_MIN_SIMILARITY)
        return self._replace(
            verbs=_whiten_within_clusters(self.verbs, frames),
            contexts=_whiten_within_clusters(self.contexts, frames),
        )

    def compute_min_cosines(self, min_similarity: float) -> np.ndarray:
        """Return the verb cosine at which one new instance has `min_similarity` to each sense.

        The instance's usage is too noisy to count, and its distance scale is the maximum of the senses'.
        """
        scales = (self.distance_scales + self.distance_scales.max()) / 2
        return (1 - (1 - min_similarity) * scales) / (self.verb_weight * (1 - _LOWER_SIMILARITY_WEIGHT))

    def _combine_products(
        self, products: Sequence[np.ndarray], first: np.ndarray, second: np.ndarray
    ) -> np.ndarray:
        """Return similarities from the verb, context and valence `products` of `first` and `second`."""
        verbs, contexts, valence = products
        verbs = self.verb_weight * verbs
        usage = (_CONTEXT_WEIGHT * contexts + valence) * (self.reliability[first] * self.reliability[second])
        similarity = np.maximum(verbs, usage) - _LOWER_SIMILARITY_WEIGHT * np.abs(verbs - usage)
        return 1 - 2 * (1 - similarity) / (self.distance_scales[first] + self.distance_scales[second])


def cluster_by_similarity(
    similarity: SenseSimilarity | SupervisedSimilarity, sense_count: int, min_similarity: float
) -> np.ndarray:
    """Cluster `sense_count` senses by average linkage of `similarity`, down to `min_similarity`."""
    if sense_count <= _MAX_EXACT_SENSES:
        return cluster_by_average_linkage(similarity.compute_similarity_matrix, sense_count, min_similarity)
    return cluster_candidate_graph(
        similarity.compute_pair_similarities, sense_count, similarity.find_candidates(), min_similarity
    )


def _centre_and_normalize(rows: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
    """Centre and normalise `rows` into `out` or a new array, in blocks so as to make no other full copy."""
    mean, out = rows.mean(0), np.empty(rows.shape, np.float32) if out is None else out
    for start in range(0, len(rows), _ROWS_PER_BLOCK):
        block = slice(start, start + _ROWS_PER_BLOCK)
        out[block] = normalize_rows(rows[block] - mean)
    return out


def _whiten_within_clusters(rows: np.ndarray, frames: np.ndarray) -> np.ndarray:
    """Whiten `rows` by their scatter within `frames`, rescaled to keep the mean neighbour cosine."""
    residuals = rows - compute_group_means(rows, frames, frames.max() + 1)[frames]
    scatter = residuals.T @ residuals
    del residuals
    if not scatter.any():
        return rows
    covariance = np.eye(len(scatter)) + _WHITENING_STRENGTH * scatter / scatter.diagonal().mean()
    whitened = _centre_and_normalize(solve_triangular(np.linalg.cholesky(covariance), rows.T, lower=True).T)
    stride = 1 if len(rows) <= _MAX_EXACT_SENSES else max(1, len(rows) // _SCALE_SAMPLE_SIZE)
    original_cosine, whitened_cosine = (
        find_nearest_neighbours(vectors[::stride], vectors, 1 + _SCALE_NEIGHBOUR_COUNT)[1][:, 1:].mean()
        for vectors in (rows, whitened)
    )
    return (
        whitened * np.sqrt(original_cosine / whitened_cosine)
        if min(original_cosine, whitened_cosine) > 0
        else rows
    )


def _compute_valence(clauses: Sequence[Clause | Label], senses: np.ndarray) -> np.ndarray:
    """Return [sense, feature] rates of deep functions and fillers, with rare functions weighted up."""
    functions = _compute_feature_rates(
        clauses, senses, [argument.function for clause in clauses for argument in clause.arguments]
    )
    fillers = _compute_feature_rates(
        clauses, senses, [argument.lemma for clause in clauses for argument in clause.arguments]
    )
    functions = np.sqrt(functions) / np.maximum(functions.mean(0), 1e-9) ** 0.15
    valence = np.hstack([functions, np.sqrt(fillers, out=fillers)])
    feature_blocks = np.hsplit(valence, [functions.shape[1]])
    for features, weight in zip(feature_blocks, (_FUNCTION_WEIGHT, _FILLER_WEIGHT), strict=True):
        _centre_and_normalize(features, out=features)
        features *= weight**0.5
    return valence


def _compute_feature_rates(
    clauses: Sequence[Clause | Label], senses: np.ndarray, features: list[str]
) -> np.ndarray:
    """Return [sense, feature], the fraction of each sense's clauses with each of the argument `features`."""
    vocabulary = build_vocabulary(features)[:_MAX_FEATURE_COUNT]
    clause_indices = np.repeat(np.arange(len(clauses)), [len(clause.arguments) for clause in clauses])
    ones = np.ones(len(clause_indices), np.float32)
    counts = sparse.csr_array(
        (ones, (clause_indices, encode_tokens(features, vocabulary))),
        shape=(len(clauses), len(vocabulary) + 1),
    )
    return (build_averaging_matrix(senses, senses.max() + 1) @ counts.sign()).toarray()[:, 1:]
