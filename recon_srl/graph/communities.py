"""Community detection in symmetric CSR graphs with positive weights."""

from typing import Literal

import numpy as np
from scipy import sparse

from recon_srl.graph.threshold import MAX_EDGES

Algorithm = Literal["chinese_whispers", "louvain", "label_propagation", "greedy_modularity"]

# NetworkX keeps several Python objects for every edge. Greedy modularity is bounded by time before memory.
EDGE_LIMITS: dict[Algorithm, int] = {
    "chinese_whispers": MAX_EDGES,
    "louvain": 2_000_000,
    "label_propagation": 2_000_000,
    "greedy_modularity": 300_000,
}


def is_stochastic(algorithm: Algorithm, *, weighted: bool) -> bool:
    """Return True if the result of `algorithm`, `weighted` or not, depends on the seed."""
    return algorithm in ("chinese_whispers", "louvain") or (algorithm == "label_propagation" and weighted)


def detect_communities(
    graph: sparse.csr_array,
    algorithm: Algorithm = "chinese_whispers",
    *,
    weighted: bool = True,
    iterations: int = 20,
    seed: int = 0,
) -> np.ndarray:
    """Return a community index for each node of `graph`, in descending order of community size.

    Args:
        graph: A symmetric adjacency matrix with positive weights.
        algorithm: The community detection algorithm.
        weighted: If False, every edge has weight 1.
        iterations: The maximum number of iterations, for Chinese Whispers only.
        seed: The random seed.
    """
    if not weighted:
        graph = sparse.csr_array((np.ones_like(graph.data), graph.indices, graph.indptr), shape=graph.shape)
    if algorithm == "chinese_whispers":
        return run_chinese_whispers(graph, iterations=iterations, seed=seed)

    import networkx as nx

    network = nx.from_scipy_sparse_array(graph)
    if algorithm == "louvain":
        groups = nx.community.louvain_communities(network, seed=seed)
    elif algorithm == "greedy_modularity":
        groups = nx.community.greedy_modularity_communities(network, weight="weight")
    elif weighted:  # NetworkX's version of Cordasco and Gargano's algorithm cannot take weights
        groups = nx.community.asyn_lpa_communities(network, weight="weight", seed=seed)
    else:
        groups = nx.community.label_propagation_communities(network)
    labels = np.empty(len(network), np.int64)
    for label, group in enumerate(groups):
        labels[list(group)] = label
    return relabel_by_size(labels)


def run_chinese_whispers(graph: sparse.csr_array, *, iterations: int = 20, seed: int = 0) -> np.ndarray:
    """Return a community index for each node of `graph`, in descending order of size (Biemann 2006).

    Each node starts with a unique label. Nodes are updated in a random order drawn from `seed`, until no
    label changes or for `iterations` passes:

    label_i = argmax_l  sum_{j : label_j = l} W_ij
    """
    from recon_srl.graph.whispers import update_labels

    graph = graph.tocsr()
    node_count, rng = graph.shape[0], np.random.default_rng(seed)
    row_offsets = graph.indptr.astype(np.uint64)
    neighbours = graph.indices.astype(np.int32, copy=False).view(np.uint32)
    weights = graph.data.astype(np.float32, copy=False)
    labels = np.arange(node_count, dtype=np.uint32)
    for _ in range(iterations):
        if not update_labels(
            row_offsets, neighbours, weights, rng.permutation(node_count), rng.random(node_count), labels
        ):
            break
    return relabel_by_size(labels)


def relabel_by_size(labels: np.ndarray) -> np.ndarray:
    """Return `labels` renumbered from 0 by descending group size, with ties in order of first occurrence."""
    _, first_indices, groups, sizes = np.unique(
        labels, return_index=True, return_inverse=True, return_counts=True
    )
    return np.argsort(np.lexsort((first_indices, -sizes)))[groups]
