import numpy as np
import torch
from hypothesis import given
from hypothesis import strategies as st

from recon_srl.embedding.pooling import pool_pieces


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 5), st.integers(1, 4)), min_size=1, max_size=8))
def test_pool_pieces_equals_mean_of_summed_layers(words):
    layers = torch.randn(2, 3, 9, 16, generator=torch.Generator().manual_seed(0))
    spans = [(row, start, start + length) for row, start, length in words]
    expected = [layers.sum(0).numpy()[row, start:stop].mean(0) for row, start, stop in spans]
    assert np.array_equal(pool_pieces(list(layers), spans), np.array(expected, np.float16))
