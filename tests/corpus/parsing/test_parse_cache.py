import os

from recon_srl.corpus.parsing import cache


def test_store_evicts_least_recently_used_parses_only(empty_cache, monkeypatch):
    first, second, third = (digit * 64 for digit in "123")
    for timestamp, key in enumerate((first, second)):
        cache.store_parses(key, [[]])
        os.utime(cache.get_cache_path(key), (timestamp, timestamp))
    (user_file := empty_cache / "parses" / "notes.json.gz").write_bytes(bytes(1000))
    os.utime(user_file, (0, 0))
    monkeypatch.setattr(cache, "MAX_CACHE_BYTES", 2 * cache.get_cache_path(first).stat().st_size)
    assert cache.load_parses(first) == [[]]
    cache.store_parses(third, [[]])
    assert [cache.load_parses(key) for key in (first, second, third)] == [[[]], None, [[]]]
    assert user_file.exists()
