from typing import get_args

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recon_srl.common.errors import SettingError
from recon_srl.graph import Algorithm, GraphClustering, GraphTooLargeError, clustering, communities


def make_unit_vectors(*degrees):
    radians = np.radians(degrees)
    return np.stack([np.cos(radians), np.sin(radians)], axis=1)


@given(st.integers(1, 40), st.floats(0.001, 1), st.sampled_from(get_args(Algorithm)), st.booleans())
def test_assign_preserves_training_communities_under_rounding(point_count, threshold, algorithm, weighted):
    rng = np.random.default_rng(point_count)
    distinct = rng.normal(size=(point_count, 6))
    source_indices = rng.integers(point_count, size=2 * point_count)

    def make_noisy_points():
        return (distinct[source_indices] * rng.normal(1, 0.002, (2 * point_count, 6))).astype(np.float16)

    model = GraphClustering(threshold=threshold, algorithm=algorithm, weighted=weighted, iterations=1)
    points = make_noisy_points()
    expected = model.cluster_points(points)
    assert (
        model.assign_points(points)[0].tolist()
        == model.assign_points(make_noisy_points())[0].tolist()
        == expected.tolist()
    )
    assert len(set(zip(source_indices, expected, strict=True))) == len(set(source_indices))


def test_assign_skips_search_for_training_points(monkeypatch):
    points = np.random.default_rng(0).normal(size=(30, 4))
    model = GraphClustering()
    expected = model.cluster_points(points)
    monkeypatch.delattr(clustering, "iterate_similarity_blocks")
    assert model.assign_points(points[::-2])[0].tolist() == expected[::-2].tolist()


def test_cluster_groups_zero_vectors_separately():
    points = np.array([[0, 0], [1, 0], [1, 0.1], [1, 0.2], [0, 0]])
    model = GraphClustering()
    assert model.cluster_points(points).tolist() == model.assign_points(points)[0].tolist() == [1, 0, 0, 0, 1]


@pytest.mark.parametrize("weighted", [True, False])
def test_assign_uses_neighbour_vote_for_new_point(weighted):
    model = GraphClustering(threshold=0.3, weighted=weighted)  # joins points up to 45 degrees apart
    assert model.cluster_points(make_unit_vectors(0, 4, 8, 70)).tolist() == [0, 0, 0, 1]
    actual, vote_fractions = model.assign_points(make_unit_vectors(42, 90, 200))
    assert actual.tolist() == [0, 1, -1]  # 42 is nearest to 70, but has three neighbours in community 0
    weights = np.cos(np.radians([42, 38, 34, 28])) if weighted else np.ones(4)
    np.testing.assert_allclose(vote_fractions, [weights[:3].sum() / weights.sum(), 1, 0], atol=1e-3)


def test_assign_returns_minus_one_for_empty_training_set():
    model = GraphClustering()
    assert model.cluster_points(np.zeros((0, 2))).tolist() == []
    assert model.assign_points(make_unit_vectors(0))[0].tolist() == [-1]


def test_max_edges_overrides_algorithm_edge_limit(monkeypatch):
    monkeypatch.setitem(communities.EDGE_LIMITS, "louvain", 2)
    points = make_unit_vectors(0, 10, 20)
    with pytest.raises(GraphTooLargeError, match="the limit is 2"):
        GraphClustering(algorithm="louvain").cluster_points(points)
    assert GraphClustering(algorithm="louvain", max_edges=3).cluster_points(points).tolist() == [0, 0, 0]
    assert GraphClustering().cluster_points(points).tolist() == [0, 0, 0]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("threshold", 0),
        ("threshold", 1.5),
        ("threshold", float("nan")),
        ("algorithm", "x"),
        ("iterations", 0),
    ],
)
def test_invalid_setting_error_names_setting(name, value):
    with pytest.raises(SettingError, match=name):
        GraphClustering(**{name: value})
