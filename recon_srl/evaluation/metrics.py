"""Clustering metrics. They compare two partitions of the same items, and ignore the label names."""

from collections.abc import Hashable, Iterable, Sequence, Set
from typing import NamedTuple, Self

import numpy as np


class Score(NamedTuple):
    """Precision, recall and F1 in percent. For `compute_purity`, they are purity, collocation and F1."""

    precision: float
    recall: float
    f1: float


class ContingencyTable(NamedTuple):
    """The non-empty intersections, or cells, of gold classes g and induced clusters c of N items."""

    cell_indices: np.ndarray  # [item]
    class_indices: np.ndarray  # [cell]
    cluster_indices: np.ndarray  # [cell]

    @classmethod
    def from_labels(cls, gold: Sequence[Hashable], induced: Sequence[Hashable]) -> Self:
        """Return the table of the items whose labels are `gold` and `induced`."""
        cell_indices, cells = _encode_labels(zip(gold, induced, strict=True))
        return cls(
            cell_indices,
            _encode_labels(label for label, _ in cells)[0],
            _encode_labels(cluster for _, cluster in cells)[0],
        )

    def select_items(self, mask: np.ndarray) -> Self:
        """Return the table of the items where `mask` is True."""
        return self._replace(cell_indices=self.cell_indices[mask])

    def compute_purity(self) -> Score:
        """Return purity, collocation and F1, by Ribeiro et al. (2020), eq. 1-3.

        PU = 1/N sum_c max_g |c & g|        CO = 1/N sum_g max_c |c & g|
        """
        counts = self._count_cells()
        maxima = np.zeros((2, len(counts)), counts.dtype)
        np.maximum.at(maxima[0], self.cluster_indices, counts)
        np.maximum.at(maxima[1], self.class_indices, counts)
        return self._average_over_items(*maxima.sum(1).tolist())

    def compute_bcubed(self) -> Score:
        """Return B-cubed precision, recall and F1, by Ribeiro et al. (2020), eq. 4-6.

        P = 1/N sum_c sum_g |c & g|^2 / |c|        R = 1/N sum_g sum_c |c & g|^2 / |g|
        """
        counts = self._count_cells()
        return self._average_over_items(
            *(
                float((np.bincount(groups, counts**2) / np.bincount(groups, counts).clip(1)).sum())
                for groups in (self.cluster_indices, self.class_indices)
            )
        )

    def _count_cells(self) -> np.ndarray:
        return np.bincount(self.cell_indices, minlength=len(self.class_indices))

    def _average_over_items(self, precision_sum: float, recall_sum: float) -> Score:
        item_count = len(self.cell_indices)
        return _make_score(
            _divide_or_zero(precision_sum, item_count), _divide_or_zero(recall_sum, item_count)
        )


def compute_purity(gold: Sequence[Hashable], induced: Sequence[Hashable]) -> Score:
    """Return the purity, collocation (inverse purity) and F1 of the labels `induced` against `gold`."""
    return ContingencyTable.from_labels(gold, induced).compute_purity()


def compute_bcubed(gold: Sequence[Hashable], induced: Sequence[Hashable]) -> Score:
    """Return the B-cubed precision, recall and F1 of the labels `induced` against `gold`."""
    return ContingencyTable.from_labels(gold, induced).compute_bcubed()


def compute_overlap(gold: Set[Hashable], predicted: Set[Hashable]) -> Score:
    """Return the precision, recall and F1 of the set `predicted` against the set `gold`."""
    return compute_detection_score(len(gold & predicted), len(gold), len(predicted))


def compute_detection_score(true_positive_count: int, gold_count: int, predicted_count: int) -> Score:
    """Return the precision, recall and F1 that the three counts define."""
    return _make_score(
        _divide_or_zero(true_positive_count, predicted_count),
        _divide_or_zero(true_positive_count, gold_count),
    )


def _encode_labels[T: Hashable](labels: Iterable[T]) -> tuple[np.ndarray, list[T]]:
    """Return the index of each of `labels`, and the distinct labels in order of first occurrence."""
    indices: dict[T, int] = {}
    return np.array([indices.setdefault(label, len(indices)) for label in labels], np.intp), list(indices)


def _make_score(precision: float, recall: float) -> Score:
    return Score(
        100 * precision, 100 * recall, 100 * _divide_or_zero(2 * precision * recall, precision + recall)
    )


def _divide_or_zero(numerator: float, denominator: float) -> float:
    return numerator / denominator if denominator else 0.0
