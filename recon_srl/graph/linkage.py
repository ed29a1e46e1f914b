"""Average linkage that avoids storing the full similarity matrix."""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse.csgraph import connected_components

from recon_srl.graph.grouping import group_indices
from recon_srl.graph.similarity import iterate_row_blocks

Similarity = Callable[[np.ndarray, np.ndarray], np.ndarray]  # of two lists of nodes: [first, second]

_MAX_UNPARTITIONED_NODES = 100  # up to this count, finding components costs more than it saves


def cluster_by_average_linkage(similarity: Similarity, node_count: int, min_similarity: float) -> np.ndarray:
    """Return a cluster index for each of `node_count` nodes, by average linkage down to `min_similarity`.

    `similarity` maps two arrays of node indices to a matrix. Two clusters that merge share an edge of at
    least `min_similarity`, so each connected component of those edges is clustered separately.
    """
    clusters = np.empty(node_count, np.int64)
    components = (
        _find_components(similarity, node_count, min_similarity)
        if node_count > _MAX_UNPARTITIONED_NODES
        else [np.arange(node_count)]
    )
    for members in components:
        local_clusters = np.zeros(1, np.int64)
        if len(members) > 1:
            blocks = iterate_row_blocks(len(members), len(members), "Merging senses")
            indices = np.arange(len(members))
            pair_similarities = np.concatenate(
                [similarity(members[rows], members)[indices[rows, None] < indices] for rows in blocks]
            )
            max_similarity = max(min_similarity, pair_similarities.max())
            local_clusters = (
                fcluster(
                    linkage(max_similarity - pair_similarities, "average"),
                    max_similarity - min_similarity,
                    "distance",
                )
                - 1
            )
        clusters[members] = members[local_clusters]
    return clusters


def _find_components(similarity: Similarity, node_count: int, min_similarity: float) -> list[np.ndarray]:
    all_nodes = np.arange(node_count)
    blocks = iterate_row_blocks(node_count, node_count, "Linking senses")
    graph = sparse.vstack(
        [sparse.csr_array(similarity(all_nodes[rows], all_nodes) >= min_similarity) for rows in blocks]
    )
    return group_indices(connected_components(graph, directed=False)[1])
