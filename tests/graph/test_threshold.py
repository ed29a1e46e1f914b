import re
import tracemalloc

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics.pairwise import cosine_similarity

from recon_srl.graph import (
    GraphTooLargeError,
    build_threshold_graph,
    compute_clustering_coefficient,
    count_edges,
    similarity,
    statistics,
    threshold,
)


def make_random_vectors(node_count, width=4, seed=0):
    return np.random.default_rng(seed).normal(size=(node_count, width))


@given(st.integers(1, 40), st.floats(0.01, 1), st.integers(1, 300))
def test_blockwise_graph_matches_dense_graph(node_count, distance, block_cells):
    vectors = make_random_vectors(node_count, seed=block_cells)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(similarity, "BLOCK_CELLS", block_cells)
        graph = build_threshold_graph(vectors, distance).toarray()
    dense = cosine_similarity(vectors)
    expected = np.where(1 - dense < distance, dense, 0) * (1 - np.eye(node_count))
    is_unambiguous = np.abs(1 - dense - distance) > 1e-5
    np.testing.assert_allclose(graph[is_unambiguous], expected[is_unambiguous], atol=1e-5)
    assert np.array_equal(graph, graph.T)


def test_peak_memory_is_below_dense_matrix_size(monkeypatch):
    monkeypatch.setattr(similarity, "BLOCK_CELLS", 50_000)
    vectors = make_random_vectors(3000, width=16)
    tracemalloc.start()
    graph = build_threshold_graph(vectors, 0.3)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count_edges(graph) > 0
    assert peak < 3000**2 / 4


def test_max_edges_is_inclusive():
    vectors = make_random_vectors(60)
    edge_count = count_edges(build_threshold_graph(vectors, 0.5))
    assert count_edges(build_threshold_graph(vectors, 0.5, max_edges=edge_count)) == edge_count
    with pytest.raises(GraphTooLargeError):
        build_threshold_graph(vectors, 0.5, max_edges=edge_count - 1)


@pytest.mark.parametrize("sample_size", [300, 2000])
def test_size_error_precedes_construction_and_suggests_valid_values(monkeypatch, sample_size):
    vectors, limit = make_random_vectors(800), 10_000
    with monkeypatch.context() as patch, pytest.raises(GraphTooLargeError) as error:
        patch.setattr(threshold, "_NODE_SAMPLE_SIZE", sample_size)
        patch.delattr(threshold, "_build_upper_triangle_rows")
        build_threshold_graph(vectors, 0.8, max_edges=limit, setting_name="frames.threshold")
    hint = re.search(r"Use frames\.threshold=([\d.]+) or lower, .* at most (\d+) inst", str(error.value))
    assert limit / 2 < count_edges(build_threshold_graph(vectors, float(hint[1]))) <= limit
    assert limit / 2 < count_edges(build_threshold_graph(vectors[: int(hint[2])], 0.8)) <= limit


def test_size_error_omits_threshold_hint_for_identical_vectors():
    with pytest.raises(GraphTooLargeError, match="Use a corpus of at most"):
        build_threshold_graph(np.ones((50, 3)), 0.5, max_edges=100)


@given(st.integers(1, 100), st.floats(0.01, 1))
def test_clustering_coefficient_matches_networkx(node_count, distance):
    graph = build_threshold_graph(make_random_vectors(node_count), distance)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(statistics, "_COLUMNS_PER_BLOCK", 64)
        actual = compute_clustering_coefficient(graph)
    assert actual == pytest.approx(nx.average_clustering(nx.from_scipy_sparse_array(graph)))
