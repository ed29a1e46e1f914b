import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recon_srl.frames import sense_similarity
from recon_srl.frames.sense_similarity import SenseSimilarity
from recon_srl.graph import (
    GraphTooLargeError,
    cluster_by_average_linkage,
    cluster_candidate_graph,
    compute_pair_products,
    find_candidate_pairs,
    normalize_rows,
)


def make_points(count, seed=0):
    """Return `count` unit vectors in clusters of 10."""
    rng = np.random.default_rng(seed)
    return normalize_rows(rng.normal(size=(count // 10, 64)).repeat(10, 0) + rng.normal(0, 0.7, (count, 64)))


def cluster_and_count_pairs(points, min_similarity):
    pair_counts = []

    def compute_similarity(first, second):
        pair_counts.append(len(first))
        return compute_pair_products(points, first, second)

    candidates = find_candidate_pairs(points, 16)
    clusters = cluster_candidate_graph(compute_similarity, len(points), candidates, min_similarity)
    return clusters, sum(pair_counts)


def assert_same_partition(actual, expected):
    assert np.array_equal(actual[:, None] == actual, expected[:, None] == expected)


@given(st.integers(0, 1000), st.integers(1, 32), st.floats(-0.2, 0.95))
def test_complete_candidate_graph_equals_exact_linkage(seed, node_count, min_similarity):
    points = normalize_rows(np.random.default_rng(seed).normal(size=(node_count, 6))).astype(np.float64)
    matrix = points @ points.T
    candidates = np.stack(np.triu_indices(node_count, 1))
    assert_same_partition(
        cluster_candidate_graph(lambda *pair: matrix[pair], node_count, candidates, min_similarity),
        cluster_by_average_linkage(lambda *nodes: matrix[np.ix_(*nodes)], node_count, min_similarity),
    )


def test_candidate_pairs_include_nearest_neighbours():
    points = make_points(2000)
    nearest = (points @ points.T).argsort(1)[:, -2]
    pairs = set(map(tuple, find_candidate_pairs(points, 4).T.tolist()))
    assert len(pairs) <= 4 * len(points)
    assert len(pairs & set(enumerate(nearest.tolist()))) >= 0.97 * len(points)


@pytest.mark.parametrize("node_count", [1000, 8000])
def test_similarity_count_per_node_is_bounded(node_count):
    assert cluster_and_count_pairs(make_points(node_count), 0.3)[1] < 200 * node_count


def test_star_graph_of_tied_nodes_merges_with_linear_work():
    node_count, pair_counts = 10_000, []

    def compute_similarity(first, second):
        pair_counts.append(len(first))
        assert sum(pair_counts) < 1000 * node_count
        return np.ones(len(first))

    candidates = np.stack([np.zeros(node_count, int), np.arange(node_count)])
    assert len(set(cluster_candidate_graph(compute_similarity, node_count, candidates, 0.5))) == 1


@pytest.mark.parametrize("min_similarity", [0.3, 0.49])
def test_cluster_senses_above_exact_limit_matches_exact_linkage(monkeypatch, min_similarity):
    verbs, contexts, valence = (make_points(500, seed) for seed in range(3))
    reliability, distance_scales = np.linspace([0.3, 1.18], 1, 500, dtype=np.float32).T
    senses = SenseSimilarity(verbs, contexts, valence / 2, reliability, distance_scales)
    expected = senses.cluster_senses(min_similarity)
    monkeypatch.setattr(sense_similarity, "_MAX_EXACT_SENSES", 499)
    monkeypatch.delattr(SenseSimilarity, "compute_similarity_matrix")  # the all-pairs method
    assert_same_partition(senses.cluster_senses(min_similarity), expected)


def test_from_senses_rejects_too_many_senses():
    with pytest.raises(GraphTooLargeError, match=r"200,001 verb senses.*200,000"):
        SenseSimilarity.from_senses([], np.arange(200_001), np.zeros((200_001, 2)), np.ones(200_001))
