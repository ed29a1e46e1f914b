import shutil

import pytest

from recon_srl import Embedder
from recon_srl.embedding.base import EmbeddingSpec


@pytest.fixture
def encoder_copy(encoder, tmp_path):
    """A copy of the small encoder's directory that a test may modify."""
    return shutil.copytree(encoder, tmp_path / "encoder")


@pytest.fixture
def embed_sample(demo_clauses, empty_cache):
    """Return a function that gives an embedder's last-layer vectors for three predicates."""
    spec = EmbeddingSpec("predicate", (-1,))
    yield lambda embedder, **options: embedder.embed(demo_clauses[:3], [spec], **options)[spec]
    Embedder().unload_encoder()
