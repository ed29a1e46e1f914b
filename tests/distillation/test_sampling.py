from collections import Counter
from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from recon_srl.distillation import sampling
from recon_srl.distillation.features import ArgumentGrouper
from recon_srl.distillation.sampling import partition_corpus, select_covering_sample
from recon_srl.syntax import Syntax


def count_kinds(clauses):
    grouper = ArgumentGrouper()
    return Counter(grouper.get_groups(clause, each)[0] for clause in clauses for each in clause.arguments)


@given(
    st.lists(st.lists(st.integers(0, 5), max_size=4)),
    st.integers(1, 4),
    st.integers(0, 20),
    st.integers(0, 9),
)
def test_sample_meets_quotas_and_minimum_size(sentences, quota, min_size, seed):
    sample = select_covering_sample(sentences, quota, seed, min_size=min_size)
    corpus_counts = Counter(item for items in sentences for item in items)
    sample_counts = Counter(item for index in sample for item in sentences[index])
    assert all(sample_counts[item] >= min(quota, count) for item, count in corpus_counts.items())
    assert sample_counts.total() >= min(min_size, corpus_counts.total())


def test_sample_depends_only_on_seed():
    first, repeated, other = (select_covering_sample([["go"]] * 100, 5, seed) for seed in (1, 1, 2))
    assert first == repeated != other
    assert len(first) == 5


def test_sentences_of_rare_items_fill_quotas_of_common_items():
    assert select_covering_sample([["be"]] * 50 + [["be", "yodel"]] * 2, 2, 0) == {50, 51}


def test_small_corpus_is_embedded_whole(demo_clauses):
    assert partition_corpus(demo_clauses, ArgumentGrouper(), min_quota=1, seed=0) == (demo_clauses, [], [])


def test_partition_covers_predicates_and_kinds_and_does_not_grow_with_copies(demo_sentences, monkeypatch):
    monkeypatch.setattr(sampling, "_MIN_SAMPLE_SIZE", 0)
    sizes, demo_counts = [], Counter(clause.key for clause in Syntax().analyse(demo_sentences))
    for copy_count in 10, 30:
        clauses = Syntax().analyse([replace(sentence) for sentence in demo_sentences * copy_count])
        masked, unmasked, others = partition_corpus(clauses, ArgumentGrouper(), min_quota=16, seed=0)
        assert sorted(map(id, masked + unmasked + others)) == sorted(map(id, clauses))
        predicate_counts, kind_counts = Counter(each.key for each in masked), count_kinds(masked + unmasked)
        assert all(predicate_counts[key] >= min(16, 2 * count) for key, count in demo_counts.items())
        assert all(kind_counts[kind] >= 8 for kind in count_kinds(clauses))
        sizes.append(len(masked) + len(unmasked))
    assert sizes[1] < 1.2 * sizes[0]


def test_corpus_with_equally_common_predicates_is_embedded_whole(make_sentence, monkeypatch):
    monkeypatch.setattr(sampling, "_MIN_SAMPLE_SIZE", 0)
    sentences = [
        make_sentence(f"{verb}/VERB/0/root" + " now/ADV/1/advmod" * length)
        for verb in ("go", "run")
        for length in range(30)
    ]
    clauses = Syntax().analyse(sentences)
    assert partition_corpus(clauses, ArgumentGrouper(), min_quota=2, seed=0)[0] == clauses
