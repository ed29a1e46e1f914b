import numpy as np

from recon_srl.embedding import cache as cache_module
from recon_srl.embedding.cache import open_cache


def test_evictable_vectors_are_bounded_and_never_evict_others(empty_cache, monkeypatch):
    monkeypatch.setattr(cache_module, "MAX_EVICTABLE_BYTES", 20_000)
    with open_cache("encoder") as cache:
        cache.store_vectors([(b"training", np.ones(1000))])
        for batch in range(20):
            entries = [(bytes([index]), np.full(1000, index)) for index in range(5 * batch, 5 * batch + 5)]
            cache.store_vectors(entries * 2, is_evictable=True)
        vectors = [cache.get_vectors(bytes([index])) for index in range(100)]
        assert [vector[0] for vector in vectors if vector is not None] == list(range(90, 100))
        assert cache.get_vectors(b"training").sum() == 1000
    assert (empty_cache / "vectors" / "vectors-1.sqlite").stat().st_size < 100_000


def test_only_labelling_stores_evictable_vectors(model, demo_sentences, make_sentence, empty_cache):
    def count_rows():
        with open_cache("") as cache:
            return [
                cache.connection.execute(f"SELECT count(*) FROM {table}").fetchone()[0]
                for table in ("vectors", "evictable_vectors")
            ]

    model.label([make_sentence("Dogs/NOUN/2/nsubj yodel/VERB/0/root")])
    permanent_count, evictable_count = count_rows()
    assert permanent_count == 0 < evictable_count
    model.embedder_.embed(model.syntax.analyse(demo_sentences[:1]), model.roles_.get_embedding_specs())
    assert count_rows()[0] > 0
    assert count_rows()[1] == evictable_count
