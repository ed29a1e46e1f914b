"""Average linkage on a graph of candidate pairs, which never computes all pairwise similarities."""

from collections.abc import Callable

import numpy as np

PairSimilarity = Callable[[np.ndarray, np.ndarray], np.ndarray]  # of nodes first[i] and second[i]: [pair]

_MAX_PAIRS_PER_MEAN = 512
_SCREENING_PAIRS = 32
_SCREENING_MARGIN = 0.08
_RECOMPUTE_MARGIN = 0.02
_MIN_HUB_SIZE = 32
_HUB_TOLERANCE = 0.005
_EDGES_PER_BATCH = 2048
_GOLDEN_RATIO = (5**0.5 - 1) / 2


def cluster_candidate_graph(
    similarity: PairSimilarity, node_count: int, candidates: np.ndarray, min_similarity: float
) -> np.ndarray:
    """Return a cluster index for each of `node_count` nodes, by average linkage down to `min_similarity`.

    Two clusters can merge only if `candidates` [2, pair] connects them, but their mean `similarity` is
    taken over all their node pairs, or over a sample of `_MAX_PAIRS_PER_MEAN` if they have more.

    Each round merges all reciprocal nearest neighbours. A union is no more similar to a third cluster than
    its more similar part is, so an edge's old weight is an upper bound, recomputed only if it could win.
    """
    clusters = np.arange(node_count)
    edges, weights = _deduplicate_edges(candidates, np.full(candidates.shape[1], np.inf), node_count)
    is_stale = np.ones(len(weights), bool)
    while len(weights):
        best = _find_max_weights(edges, weights, node_count)
        pending = np.flatnonzero(is_stale & (weights >= best[edges].max(0) - _RECOMPUTE_MARGIN))
        # A small sample suffices to discard most edges between large clusters.
        sizes = np.bincount(clusters, minlength=node_count)
        sampled = pending[sizes[edges[:, pending]].prod(0) > 2 * _SCREENING_PAIRS]
        estimates = _compute_mean_similarities(similarity, clusters, edges[:, sampled], _SCREENING_PAIRS)
        discarded = sampled[estimates < min_similarity - _SCREENING_MARGIN]
        weights[discarded], pending = -np.inf, np.setdiff1d(pending, discarded)
        weights[pending] = _compute_mean_similarities(
            similarity, clusters, edges[:, pending], _MAX_PAIRS_PER_MEAN
        )
        is_stale[pending] = False
        keep = weights >= min_similarity
        edges, weights, is_stale = edges[:, keep], weights[keep], is_stale[keep]

        parents = _select_merges(edges, weights, is_stale, sizes)
        clusters = parents[clusters]
        is_merged = np.bincount(parents)[parents] > 1
        changed = is_merged[edges].any(0)
        new_edges, bounds = _deduplicate_edges(parents[edges[:, changed]], weights[changed], node_count)
        edges, weights = np.hstack([edges[:, ~changed], new_edges]), np.hstack([weights[~changed], bounds])
        is_stale = np.hstack([is_stale[~changed], np.ones(len(bounds), bool)])
    return clusters


def _deduplicate_edges(
    edges: np.ndarray, weights: np.ndarray, node_count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Drop self-loops, and replace parallel `edges` by one with the maximum of their `weights`."""
    keep = edges[0] != edges[1]
    keys, inverse = np.unique((edges.min(0) * node_count + edges.max(0))[keep], return_inverse=True)
    maxima = np.full(len(keys), -np.inf)
    np.maximum.at(maxima, inverse, weights[keep])
    return np.stack(np.divmod(keys, node_count)), maxima


def _find_max_weights(edges: np.ndarray, weights: np.ndarray, node_count: int) -> np.ndarray:
    """Return the maximum of `weights` over each node's `edges`."""
    maxima = np.full(node_count, -np.inf)
    for endpoints in edges:
        np.maximum.at(maxima, endpoints, weights)
    return maxima


def _select_merges(
    edges: np.ndarray, weights: np.ndarray, is_stale: np.ndarray, sizes: np.ndarray
) -> np.ndarray:
    """Return for each cluster the index of the cluster that it joins in this round, or its own index."""
    margins = (_find_max_weights(edges, weights, len(sizes))[edges] - weights)[:, ~is_stale]
    edges = edges[:, ~is_stale]
    pairs = edges[:, ~margins.any(0)]
    priorities = np.arange(pairs.shape[1]) * _GOLDEN_RATIO % 1  # scattered, so that many ties merge per round
    pairs = pairs[:, priorities >= _find_max_weights(pairs, priorities, len(sizes))[pairs].max(0)]
    parents, is_paired = np.arange(len(sizes)), np.zeros(len(sizes), bool)
    parents[pairs[1]], is_paired[pairs] = pairs[0], True
    # A large cluster also takes its near-best small neighbours: one per round would take quadratic time.
    is_hub = sizes >= _MIN_HUB_SIZE
    for side in (0, 1):
        hubs, others = edges[side], edges[1 - side]
        is_near_best = (margins[side] <= _HUB_TOLERANCE) & (margins[1 - side] == 0)
        selected = is_near_best & is_hub[hubs] & ~(is_hub | is_paired)[others]
        parents[others[selected]] = parents[hubs[selected]]
    return parents


def _compute_mean_similarities(
    similarity: PairSimilarity, clusters: np.ndarray, edges: np.ndarray, max_pairs: int
) -> np.ndarray:
    """Return the mean `similarity` between the two `clusters` of each of `edges`, over up to `max_pairs`."""
    nodes, sizes = np.argsort(clusters, kind="stable"), np.bincount(clusters)
    starts, means = sizes.cumsum() - sizes, np.empty(edges.shape[1])
    for start in range(0, len(means), _EDGES_PER_BATCH):
        batch = slice(start, start + _EDGES_PER_BATCH)
        counts = np.minimum(sizes[edges[:, batch]].prod(0), max_pairs)
        offsets = counts.cumsum() - counts
        first, second = edges[:, batch].repeat(counts, axis=1)
        steps = np.arange(counts.sum()) - offsets.repeat(counts)
        rows = steps * sizes[first] // counts.repeat(counts)
        # A Fibonacci lattice samples the rows and the columns evenly.
        columns = np.where(
            sizes[first] * sizes[second] > max_pairs,
            (steps * _GOLDEN_RATIO % 1 * sizes[second]).astype(np.int64),
            steps % sizes[second],
        )
        values = similarity(nodes[starts[first] + rows], nodes[starts[second] + columns])
        means[batch] = np.add.reduceat(values, offsets, dtype=np.float64) / counts
    return means
