import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recon_srl import Inducer, ReconError
from recon_srl.lexicon import Corrections, Lexicon
from recon_srl.lexicon.suggestions import MergeSuggester


@pytest.fixture(scope="module")
def make_frames(parse_labels):
    """Return a function of a count and a meaning per frame, that returns a lexicon, labels and vectors."""

    def make_frames(counts, meanings):
        lines = [f"f{index} verb{index}" for index, count in enumerate(counts) for _ in range(count)]
        labels, rng = parse_labels("\n".join(lines)), np.random.default_rng(0)
        vectors = {
            (f"f{index}", f"verb{index}"): np.eye(32)[meaning] + rng.normal(0, 0.01, 32)
            for index, meaning in enumerate(meanings)
        }
        lexicon = Lexicon.build(labels, vectors)
        return lexicon, list(map(lexicon.name, labels)), vectors

    return make_frames


def get_pairs(suggestions):
    return [{first, second} for first, second, _ in suggestions]


def test_suggest_merges_ranks_frequent_synonyms_before_rare_synonyms_and_unrelated_frames(make_frames):
    lexicon, _, vectors = make_frames([30, 30, 10, 9, 2, 1], [0, 1, 2, 2, 3, 3])
    suggestions = MergeSuggester(vectors).suggest_merges(lexicon, 3)
    assert [suggestion[:2] for suggestion in suggestions[:2]] == [("f2", "f3"), ("f4", "f5")]
    assert suggestions[1].probability > 0.5 > suggestions[2].probability


def test_suggest_merges_omits_distinct_frames_after_a_later_merge(make_frames, tmp_path):
    lexicon, labels, vectors = make_frames([9, 8, 7, 6, 5], [0, 0, 0, 1, 2])
    (path := tmp_path / "corrections.yaml").write_text("distinct: [[f1, f2]]\n---\nframes: {Both: [f0, f1]}")
    corrected, _ = lexicon.corrected(Corrections.read(path), labels, vectors)
    pairs = get_pairs(MergeSuggester(vectors).suggest_merges(corrected))
    assert len(pairs) == 5
    assert {"f0", "f2"} not in pairs


def test_suggest_merges_omits_a_frame_and_its_split_off_part(parse_labels, build_lexicon, tmp_path):
    lexicon, labels = build_lexicon(parse_labels("f1 buy\nf1 buy\nf1 rent\nf2 walk"))
    (path := tmp_path / "corrections.yaml").write_text("split: {Renting: rent}")
    corrected, _ = lexicon.corrected(Corrections.read(path), labels)
    pairs = get_pairs(MergeSuggester({}).suggest_merges(corrected))
    assert len(pairs) == 2
    assert {"f1", corrected["Renting"].id} not in pairs


def test_suggest_merges_compares_slots_without_vectors(parse_labels, build_lexicon):
    lines = "f1 buy car|object|r1\nf2 walk park|oblique:to|r2\nf3 purchase car|object|r1\nf4 rain"
    lexicon, _ = build_lexicon(parse_labels(lines))
    assert get_pairs(MergeSuggester({}).suggest_merges(lexicon, 1)) == [{"f1", "f3"}]


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(1, 5), st.integers(0, 3)), min_size=1, max_size=6), st.integers(0, 20))
def test_suggest_merges_returns_a_prefix_of_all_distinct_pairs(make_frames, frames, limit):
    lexicon, _, vectors = make_frames(*zip(*frames, strict=True))
    suggester = MergeSuggester(vectors, context_width=2)
    suggestions = suggester.suggest_merges(lexicon, 1000)
    assert len(set(map(frozenset, get_pairs(suggestions)))) == len(frames) * (len(frames) - 1) // 2
    assert all(0 < probability < 1 for *_, probability in suggestions)
    assert suggester.suggest_merges(lexicon, limit) == suggestions[:limit]


def test_loaded_model_suggests_the_same_merges(model, saved_model_directory):
    suggestions = model.suggest_merges(limit=5)
    assert len(suggestions) == 5
    assert all(model.lexicon[first].count >= model.lexicon[second].count for first, second, _ in suggestions)
    assert Inducer.load(saved_model_directory).suggest_merges(limit=5) == suggestions


def test_suggest_merges_raises_for_negative_limit(model):
    with pytest.raises(ReconError, match="limit cannot be -1"):
        model.suggest_merges(limit=-1)
