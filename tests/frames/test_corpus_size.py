"""`frames=two_step` on corpora of different sizes, and on unseen lemmas."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recon_srl import Syntax
from recon_srl.frames import TwoStepFrames
from recon_srl.frames.distance_scales import compute_distance_scales, compute_verb_weight
from recon_srl.graph import normalize_rows

WIDTH = 400


def make_verbs(frames, synonym_cosine, seed=0):
    """Return a unit vector for each of `frames`, at about `synonym_cosine` to the others of its frame."""
    rng = np.random.default_rng(seed)
    shared = rng.normal(size=(frames.max() + 1, WIDTH))[frames]
    return normalize_rows(
        synonym_cosine**0.5 * shared + rng.normal(0, (1 - synonym_cosine) ** 0.5, shared.shape)
    )


@pytest.fixture
def make_corpus(make_sentence):
    def build_clauses_and_vectors(verbs, lemma_indices):
        clauses = Syntax().analyse([make_sentence(f"verb{index}/VERB/0/root") for index in lemma_indices])
        return clauses, dict.fromkeys(TwoStepFrames().get_embedding_specs(), verbs[lemma_indices])

    return build_clauses_and_vectors


@settings(max_examples=25, deadline=None, derandomize=True)
@given(counts=st.lists(st.integers(1, 10_000), min_size=1, max_size=300), frame_size=st.integers(1, 20))
def test_distance_scales_are_bounded_and_decrease_with_instance_count(counts, frame_size):
    scales = compute_distance_scales(make_verbs(np.arange(len(counts)) // frame_size, 0.5), np.sort(counts))
    assert ((scales >= 1) & (scales < 1.75)).all()
    assert (np.diff(scales) <= 0).all()


@pytest.mark.parametrize(
    ("sense_count", "frame_size", "expected_scale"), [(60, 6, 1.55), (60, 1, 1), (300, 30, 1)]
)
def test_density_correction_needs_small_vocabulary_with_synonyms(sense_count, frame_size, expected_scale):
    verbs = make_verbs(np.arange(sense_count) // frame_size, 0.5)
    np.testing.assert_allclose(
        compute_distance_scales(verbs, np.full(sense_count, 1000)), expected_scale, 1e-6
    )


@pytest.mark.parametrize(("width", "expected_weight"), [(400, 1), (48, 0.5)])
def test_verb_weight_decreases_with_effective_dimension(width, expected_weight):
    verbs = normalize_rows(np.random.default_rng(0).normal(size=(2500, width)))
    assert compute_verb_weight(verbs) == pytest.approx(expected_weight, abs=0.02)


@pytest.mark.parametrize(("threshold", "expected_frame_count"), [(0.51, 10), (0, 50), (0.8, 10)])
def test_fit_groups_distant_synonyms_of_small_vocabulary(make_corpus, threshold, expected_frame_count):
    frames = np.arange(50) // 5
    corpus = make_corpus(make_verbs(frames, 0.45), np.arange(50).repeat(4))
    predicted = TwoStepFrames(threshold=threshold).fit(*corpus).predict(*corpus)
    assert (
        len(set(predicted)) == len(set(zip(predicted, frames.repeat(4), strict=True))) == expected_frame_count
    )


def test_predict_assigns_unseen_lemma_at_distance_that_fit_merges(make_corpus):
    verbs = make_verbs(np.append(np.arange(50) // 5, [0, 10]), 0.45)
    method = TwoStepFrames().fit(*make_corpus(verbs, np.arange(50).repeat(4)))
    known, synonym, unrelated = method.predict(*make_corpus(verbs, np.array([0, 50, 51])))
    assert synonym == known != unrelated == -1


@pytest.mark.parametrize(
    ("lemma_count", "instance_count", "expected_warning_count"),
    [(1, 1, 1), (19, 9, 1), (50, 1, 1), (20, 2, 0)],
)
def test_fit_warns_once_on_small_corpus(
    make_corpus, caplog, lemma_count, instance_count, expected_warning_count
):
    lemma_indices = np.arange(lemma_count)
    TwoStepFrames().fit(*make_corpus(make_verbs(lemma_indices, 0), lemma_indices.repeat(instance_count)))
    assert caplog.text.count("too small for frames to span verbs") == expected_warning_count
