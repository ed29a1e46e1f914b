import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage

from recon_srl.graph import cluster_by_average_linkage, normalize_rows


@given(st.integers(0, 1000), st.integers(2, 60) | st.integers(101, 150), st.floats(-0.2, 0.95))
def test_linkage_by_component_matches_dense_linkage(seed, node_count, min_similarity):
    points = normalize_rows(np.random.default_rng(seed).normal(size=(node_count, 6))).astype(np.float64)
    actual = cluster_by_average_linkage(
        lambda first, second: points[first] @ points[second].T, node_count, min_similarity
    )
    expected = fcluster(linkage(points, "average", "cosine"), 1 - min_similarity, "distance")
    assert np.array_equal(actual[:, None] == actual, expected[:, None] == expected)
