from recon_srl.corpus import read_texts
from recon_srl.corpus.parsing import parser as parsing

TEXTS = [f"The baker sold {number} cakes. Her son ate them." for number in range(40)]


def test_workers_parse_large_uncached_input_like_one_process(english_parser, tmp_path, monkeypatch):
    process_counts, map_on_processes = [], parsing.map_on_processes

    def record_call(function, shards, process_count):
        process_counts.append(process_count)
        return map_on_processes(function, shards, process_count)

    monkeypatch.setattr(parsing, "map_on_processes", record_call)
    monkeypatch.setattr(parsing, "count_usable_cores", lambda: 2)
    monkeypatch.setattr(parsing, "SHARD_CHARACTERS", 150)
    monkeypatch.setenv("RECON_SRL_CACHE", str(tmp_path / "serial"))
    expected = read_texts(TEXTS, parser=english_parser)
    assert process_counts == []

    monkeypatch.setattr(parsing, "_MIN_PARALLEL_CHARACTERS", 1)
    monkeypatch.setenv("RECON_SRL_CACHE", str(tmp_path / "parallel"))
    assert read_texts(TEXTS, parser=english_parser) == expected
    assert read_texts(TEXTS, parser=english_parser) == expected  # from the cache
    assert process_counts == [2]
