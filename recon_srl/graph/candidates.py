"""Approximate nearest-neighbour search, and dot products of listed pairs, for graphs with many nodes."""

import math

import numpy as np

from recon_srl.graph.grouping import compute_group_means, group_indices
from recon_srl.graph.similarity import find_nearest_neighbours, iterate_row_blocks

_PROBE_COUNT = 12
_KMEANS_ITERATIONS = 2


def find_candidate_pairs(vectors: np.ndarray, neighbour_count: int) -> np.ndarray:
    """Return indices [2, pair] that pair each row of `vectors` with up to `neighbour_count` other rows.

    These have approximately the highest dot products. The search is an inverted file index: k-means
    divides n rows into sqrt(n) cells, and each row is compared with those of its nearest cells.
    """
    from recon_srl.graph.candidate_kernels import update_top_scores

    row_count, width = len(vectors), neighbour_count + 1  # a row also finds itself
    centroids = vectors[:: math.isqrt(row_count)]
    for _ in range(_KMEANS_ITERATIONS):
        centroids = compute_group_means(
            vectors, find_nearest_neighbours(vectors, centroids)[0][:, 0], len(centroids)
        )
    probes = find_nearest_neighbours(vectors, centroids, _PROBE_COUNT)[0]
    indices = np.full((row_count, width), -1)
    scores = np.full((row_count, width), -np.inf, np.float32)
    for members in group_indices(probes[:, 0]):
        queries = np.flatnonzero((probes == probes[members[0], 0]).any(1))
        references = vectors[members]
        for rows in iterate_row_blocks(len(queries), max(references.shape), "Finding neighbours"):
            update_top_scores(vectors[queries[rows]] @ references.T, queries[rows], members, scores, indices)
    pairs = np.stack([np.arange(row_count).repeat(width), indices.ravel()])
    return pairs[:, (pairs[1] >= 0) & (pairs[0] != pairs[1])]


def compute_pair_products(vectors: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Return the dot product of rows `first[i]` and `second[i]` of `vectors` for each i, copying no row."""
    from recon_srl.graph.candidate_kernels import multiply_row_pairs

    return multiply_row_pairs(vectors, first, second)
