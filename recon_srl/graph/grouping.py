"""Indices and means of rows, grouped by label."""

import numpy as np
from scipy import sparse

_COLUMNS_PER_BLOCK = 128  # a float32 copy of all of a corpus's vectors would be too large


def group_indices(labels: np.ndarray) -> list[np.ndarray]:
    """Return the indices of each distinct value of `labels`, in ascending order of value."""
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1) if len(labels) else []


def build_averaging_matrix(labels: np.ndarray, group_count: int) -> sparse.csr_array:
    """Return the matrix [group_count, row] that averages the rows with each value of `labels`."""
    weights = 1 / np.bincount(labels, minlength=group_count)[labels].astype(np.float32)
    return sparse.csr_array((weights, (labels, np.arange(len(labels)))), shape=(group_count, len(labels)))


def compute_group_means(rows: np.ndarray, labels: np.ndarray, group_count: int) -> np.ndarray:
    """Return the float32 means [group_count, width] of `rows` by `labels`; zero for an absent label."""
    averaging_matrix = build_averaging_matrix(labels, group_count)
    blocks = np.hsplit(rows, range(_COLUMNS_PER_BLOCK, rows.shape[1], _COLUMNS_PER_BLOCK))
    return np.hstack([averaging_matrix @ block.astype(np.float32, copy=False) for block in blocks])
