import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics.pairwise import cosine_similarity

from recon_srl.graph import find_nearest_neighbours, normalize_rows, similarity


def test_normalize_rows_keeps_zero_rows_and_avoids_float16_overflow():
    vectors = np.array([[0, 0], [30000, 40000]], np.float16)
    np.testing.assert_allclose(normalize_rows(vectors), [[0, 0], [0.6, 0.8]], atol=1e-6)


@given(st.integers(0, 20), st.integers(1, 20), st.integers(1, 25), st.integers(1, 100))
def test_nearest_neighbours_match_a_dense_search(query_count, reference_count, count, block_cells):
    rng = np.random.default_rng(block_cells)
    queries, references = rng.normal(size=(20, 5)), rng.normal(size=(reference_count, 5))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(similarity, "BLOCK_CELLS", block_cells)
        indices, cosines = find_nearest_neighbours(queries[:query_count], references, count)
    dense = cosine_similarity(queries, references)[:query_count]
    np.testing.assert_allclose(cosines, -np.sort(-dense)[:, :count], atol=1e-5)
    np.testing.assert_allclose(np.take_along_axis(dense, indices, axis=1), cosines, atol=1e-5)


def test_nearest_neighbours_are_empty_without_references():
    indices, cosines = find_nearest_neighbours(np.ones((3, 2)), np.ones((0, 2)))
    assert indices.shape == cosines.shape == (3, 0)
