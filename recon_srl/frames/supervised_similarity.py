"""The similarity of induced senses, adjusted by their probabilities of evoking gold frames."""

from typing import NamedTuple, Self

import numpy as np

from recon_srl.frames.sense_similarity import SenseSimilarity, cluster_by_similarity
from recon_srl.graph import compute_pair_products, group_indices

_AGREEMENT_WEIGHT = 0.7  # of the probability that two senses evoke the same gold frame
_COVERAGE_PENALTY = 0.18  # of each sense's probability of evoking any gold frame
_MEAN_COVERAGE_WEIGHT = 0.13  # offsets part of the mean penalty, which would otherwise make all frames finer
_HALF_STRENGTH_SENSE_COUNT = 150  # the gold sense count at which the three weights above are halved
_ANNOTATION_WEIGHT = 2.0  # of the agreement, minus the disagreement, of two senses' own gold instances
_ANNOTATION_PSEUDOCOUNT = 1.0
_CLIP_MARGIN = 0.01


class SupervisedSimilarity(NamedTuple):
    """Adds the evidence of gold frames to a label-free similarity.

    That is first clipped to the side of `min_similarity` that the current `frames` imply, so that without
    evidence the clusters are exactly those frames.
    """

    base: SenseSimilarity
    frames: np.ndarray  # [sense]
    min_similarity: float
    gold_vectors: np.ndarray  # [sense, 2 * gold frame], whose dot products measure agreement
    offsets: np.ndarray  # [sense], added to each of its similarities
    annotation_norms: np.ndarray  # [sense]; a pair's product is subtracted from its similarity

    @classmethod
    def from_evidence(
        cls,
        base: SenseSimilarity,
        frames: np.ndarray,
        min_similarity: float,
        probabilities: np.ndarray,
        gold_counts: np.ndarray,
        gold_sense_count: int,
    ) -> Self:
        """Return the adjusted similarity.

        Args:
            base: The label-free similarity.
            frames: The current frame index of each sense.
            min_similarity: The mean similarity down to which clusters merge.
            probabilities: [sense, gold frame], from `project_senses`.
            gold_counts: [sense, gold frame], the number of gold instances that are assigned to each sense.
            gold_sense_count: The number of gold senses that `probabilities` were learned from.
        """
        strength = gold_sense_count / (gold_sense_count + _HALF_STRENGTH_SENSE_COUNT)
        coverages = strength * probabilities.sum(1)
        fractions = gold_counts / (gold_counts.sum(1, keepdims=True) + _ANNOTATION_PSEUDOCOUNT)
        annotations = _ANNOTATION_WEIGHT**0.5 * fractions
        return cls(
            base,
            frames,
            min_similarity,
            np.hstack(
                [(strength * _AGREEMENT_WEIGHT) ** 0.5 * probabilities, 2**0.5 * annotations],
                dtype=np.float32,
            ),
            _MEAN_COVERAGE_WEIGHT / 2 * coverages.mean() - _COVERAGE_PENALTY * coverages,
            annotations.sum(1),
        )

    def compute_similarity_matrix(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Return the similarity of each sense in `first` to each sense in `second`."""
        similarities = self.base.compute_similarity_matrix(first, second)
        agreements = self.gold_vectors[first] @ self.gold_vectors[second].T
        return self._adjust_similarities(similarities, first[:, None], second) + agreements

    def compute_pair_similarities(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Return the similarity of senses `first[i]` and `second[i]` for each i."""
        similarities = self.base.compute_pair_similarities(first, second)
        agreements = compute_pair_products(self.gold_vectors, first, second)
        return self._adjust_similarities(similarities, first, second) + agreements

    def find_candidates(self) -> np.ndarray:
        """Return the candidates of `base`, and chains through each frame and each likeliest gold frame."""
        chains = [
            np.stack([members[:-1], members[1:]])
            for labels in (self.frames, self.gold_vectors.argmax(1))
            for members in group_indices(labels)
        ]
        return np.hstack([self.base.find_candidates(), *chains])

    def cluster_senses(self) -> np.ndarray:
        """Return a cluster index for each sense, by average linkage down to `min_similarity`."""
        return cluster_by_similarity(self, len(self.frames), self.min_similarity)

    def _adjust_similarities(
        self, similarities: np.ndarray, first: np.ndarray, second: np.ndarray
    ) -> np.ndarray:
        clipped = np.where(
            self.frames[first] == self.frames[second],
            np.maximum(similarities, self.min_similarity + _CLIP_MARGIN),
            np.minimum(similarities, self.min_similarity - _CLIP_MARGIN),
        )
        norm_products = self.annotation_norms[first] * self.annotation_norms[second]
        return clipped + self.offsets[first] + self.offsets[second] - norm_products
