import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from recon_srl import Embedder
from recon_srl.embedding.base import EmbeddingSpec
from recon_srl.embedding.hardware import has_int8
from recon_srl.embedding.int8 import Int8Linear
from recon_srl.graph import normalize_rows

pytestmark = pytest.mark.skipif(not has_int8(), reason="needs an x86 CPU with AVX2")


@given(st.integers(0, 1000), st.integers(8, 200), st.integers(1, 50), st.booleans())
def test_int8_linear_approximates_float_independently_of_batch(seed, input_size, output_size, bias):
    torch.manual_seed(seed)
    linear, batch = torch.nn.Linear(input_size, output_size, bias=bias), torch.randn(3, 5, input_size)
    batch[0] *= 1000
    quantised = Int8Linear(linear, batch)
    assert torch.allclose(quantised(batch)[1:], linear(batch)[1:], atol=0.05)
    assert torch.allclose(quantised(batch)[1:2], quantised(batch[1:2]), atol=1e-5)


def test_int8_linear_does_not_overflow_at_maximum_values():
    linear, row = torch.nn.Linear(64, 4), torch.ones(1, 64)
    torch.nn.init.ones_(linear.weight)
    row[0, 0] = 0
    assert torch.allclose(Int8Linear(linear, row)(row), linear(row), atol=1e-3)


def test_int8_linear_is_exact_for_constant_rows():
    linear, rows = torch.nn.Linear(16, 4), torch.zeros(2, 16)
    assert torch.allclose(Int8Linear(linear, rows)(rows), linear(rows))


def test_int8_linear_preserves_accuracy_with_outlier_feature():
    torch.manual_seed(0)
    linear, rows = torch.nn.Linear(100, 4), torch.randn(20, 100)
    rows[:, 7] *= 1000
    assert torch.allclose(Int8Linear(linear, rows[:5])(rows), linear(rows), atol=0.05)


def test_int8_encoder_approximates_float32_vectors(encoder, demo_clauses):
    spec = EmbeddingSpec("mask", (-1,))
    exact, quantised = (
        normalize_rows(Embedder(name=encoder, precision=precision).embed(demo_clauses[:30], [spec])[spec])
        for precision in ("float32", "int8")
    )
    assert 0.99 < (exact * quantised).sum(1).min() < 1 - 1e-6


def test_int8_vectors_are_independent_of_batch_and_other_specs(encoder, demo_clauses, tmp_path, monkeypatch):
    def embed_with_cache(cache_name, clauses, *specs):
        monkeypatch.setenv("RECON_SRL_CACHE", str(tmp_path / cache_name))
        return Embedder(name=encoder, precision="int8").embed(clauses, specs)[specs[0]]

    verb_spec = EmbeddingSpec("predicate", (-1,))
    expected = embed_with_cache("together", demo_clauses, verb_spec, EmbeddingSpec("mask", (-1,)))
    assert (embed_with_cache("apart", demo_clauses[::3], verb_spec) == expected[::3]).all()
