"""The compiled loops of `candidates`, in a separate module because Numba is slow to import."""

import numba
import numpy as np


@numba.njit(cache=True)
def update_top_scores(
    block: np.ndarray, queries: np.ndarray, members: np.ndarray, scores: np.ndarray, indices: np.ndarray
) -> None:
    """Replace each query's lowest `scores` and their `indices` by higher ones in `block` [query, member]."""
    for row, query in enumerate(queries):
        lowest = scores[query].argmin()
        for column, member in enumerate(members):
            if block[row, column] > scores[query, lowest]:
                scores[query, lowest], indices[query, lowest] = block[row, column], member
                lowest = scores[query].argmin()


@numba.njit(cache=True, fastmath=True)
def multiply_row_pairs(vectors: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Return the dot product of rows `first[i]` and `second[i]` of `vectors` for each i, copying no row."""
    products = np.empty(len(first), vectors.dtype)
    for pair in range(len(first)):
        left, right, total = vectors[first[pair]], vectors[second[pair]], np.float32(0)
        for column in range(len(left)):
            total += left[column] * right[column]
        products[pair] = total
    return products
