"""Statistics of a symmetric graph with an empty diagonal."""

import numpy as np
from scipy import sparse

_COLUMNS_PER_BLOCK = 2048


def count_edges(graph: sparse.csr_array) -> int:
    """Return the number of undirected edges of `graph`."""
    return graph.nnz // 2


def compute_clustering_coefficient(graph: sparse.csr_array) -> float:
    """Return the mean fraction of a node's neighbour pairs that are adjacent in `graph`, unweighted.

    C = 1/N sum_i  2 triangles_i / (degree_i (degree_i - 1)),  with 0 for a degree below 2

    It equals NetworkX's `average_clustering`, which is too slow for a sweep's nearly complete graphs.
    """
    node_count, degrees = graph.shape[0], np.diff(graph.indptr).astype(np.int64)
    neighbours = np.split(graph.indices, graph.indptr[1:-1])
    common_neighbour_counts = np.zeros(node_count)
    for start in range(0, node_count, _COLUMNS_PER_BLOCK):
        adjacent = np.zeros((node_count, _COLUMNS_PER_BLOCK), bool)
        adjacent[graph[:, start : start + _COLUMNS_PER_BLOCK].nonzero()] = True
        bits = np.packbits(adjacent, axis=1).view(np.uint64)  # [node, 64 columns per word]
        for node in np.flatnonzero(bits.any(axis=1) & (degrees > 1)):
            common_neighbour_counts[node] += np.bitwise_count(bits[neighbours[node]] & bits[node]).sum()
    return float(
        np.sum(common_neighbour_counts / np.maximum(1, degrees * (degrees - 1))) / max(1, node_count)
    )
