from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recon_srl import Syntax
from recon_srl.frames import TwoStepFrames, sense_similarity
from recon_srl.frames.projection import _compute_probabilities, _fit_calibration
from recon_srl.frames.reclustering import GoldSample, recluster_senses
from recon_srl.frames.sense_similarity import SenseSimilarity
from recon_srl.frames.slot_clustering import match_slots
from recon_srl.frames.supervised_similarity import SupervisedSimilarity
from recon_srl.graph import normalize_rows
from recon_srl.pipeline.labelling import make_labels

WIDTH = 256
FRAME_COUNT = 30


def list_verbs(prefix, verb_count):
    """Return keys such as "7 train0": the frame index, then the verb."""
    return [f"{frame} {prefix}{index}" for frame in range(FRAME_COUNT) for index in range(verb_count)]


@pytest.fixture(scope="module")
def make_corpus(make_sentence):
    """Return a function from keys to clauses and vectors, in which a frame's verbs are weakly similar."""
    (template,) = Syntax().analyse([make_sentence("Ann/PROPN/2/nsubj act/VERB/0/root")])

    def make_vector(name):
        return np.random.default_rng(list(name.encode())).normal(size=WIDTH)

    def make_corpus(keys):
        lemmas = [key.removesuffix(".n") for key in keys]
        clauses = [
            replace(template, lemma=lemma, pos="VERB" if lemma == key else "NOUN")
            for key, lemma in zip(keys, lemmas, strict=True)
        ]
        rows = np.stack([0.7 * make_vector(lemma.split()[0]) + make_vector(lemma) for lemma in lemmas])
        return clauses, dict.fromkeys(TwoStepFrames().get_embedding_specs(), rows.astype(np.float16))

    return make_corpus


@pytest.fixture(scope="module")
def recluster(make_corpus):
    """Return a function from gold frames by verb to each training key's old and new frame index."""
    keys = [*list_verbs("train", 2), "0 train0.n", "0 train1.n"]
    clauses, vectors = make_corpus(keys)
    method = TwoStepFrames(threshold=0.45).fit(clauses, vectors)
    frames = method.predict(clauses, vectors)
    labels = list(make_labels(clauses, frames, [("r1", "r1", 1.0)] * len(keys)))

    def recluster(gold_frames):
        gold = GoldSample(
            *make_corpus(list(gold_frames) * 5), list(gold_frames.values()) * 5, np.ones(5 * len(gold_frames))
        )
        result, new_frames = recluster_senses(method, labels, frames, gold)
        assert result.predict(clauses, vectors).tolist() == new_frames.tolist()
        assert method.predict(clauses, vectors).tolist() == frames.tolist()
        return dict(zip(keys, frames.tolist(), strict=True)), dict(
            zip(keys, new_frames.tolist(), strict=True)
        )

    return recluster


def count_joined_frames(frames):
    return sum(frames[f"{frame} train0"] == frames[f"{frame} train1"] for frame in range(FRAME_COUNT))


@pytest.mark.parametrize("max_exact_senses", [6000, 10])
def test_gold_of_other_verbs_joins_synonyms(recluster, monkeypatch, max_exact_senses):
    monkeypatch.setattr(sense_similarity, "_MAX_EXACT_SENSES", max_exact_senses)
    old, new = recluster({key: key.split()[0] for key in list_verbs("gold", 6)})
    assert count_joined_frames(old) == 0
    assert count_joined_frames(new) > 0.8 * FRAME_COUNT
    assert len({(key.split()[0], frame) for key, frame in new.items()}) == len(set(new.values()))  # all pure
    assert new["0 train0.n"] == new["0 train1.n"] == new["0 train0"]


def test_random_gold_frames_change_nothing(recluster):
    verbs = list_verbs("gold", 6)
    names = np.random.default_rng(0).permutation([key.split()[0] for key in verbs])
    old, new = recluster(dict(zip(verbs, names, strict=True)))
    assert new == old


def test_annotated_senses_are_joined_and_other_frames_keep_their_indices(recluster):
    old, new = recluster({"3 train0": "A", "4 train0": "A", "5 train0": "B"})
    assert new["3 train0"] == new["4 train0"] != new["5 train0"]
    assert len({key for key in old if old[key] != new[key]}) == 1


def make_similarity(frames, gold_counts, seed=0):
    count = len(frames)
    vectors = normalize_rows(np.random.default_rng(seed).normal(size=(count, 3)))
    base = SenseSimilarity(vectors, vectors, vectors, np.ones(count), np.ones(count))
    return SupervisedSimilarity.from_evidence(
        base, np.array(frames), 0.5, np.zeros_like(gold_counts), gold_counts, 100
    )


@given(st.lists(st.integers(0, 5), min_size=2, max_size=20), st.integers(0, 100))
def test_clusters_equal_frames_without_evidence(frames, seed):
    clusters = make_similarity(frames, np.zeros((len(frames), 2)), seed).cluster_senses().tolist()
    assert len(set(zip(frames, clusters, strict=True))) == len(set(frames)) == len(set(clusters))


def test_senses_annotated_with_different_frames_are_separated():
    first, second, third = make_similarity([0, 0, 0], np.array([[3.0, 0], [3, 0], [0, 3]])).cluster_senses()
    assert first == second != third


def test_calibration_discounts_scores_that_do_not_predict_held_out_frames():
    targets, counts = np.eye(20)[np.arange(200) % 20], np.full(200, 20)
    right, wrong = 0.4 * targets, 0.4 * np.roll(targets, 1, axis=1)
    assert _compute_probabilities(right, _fit_calibration(right, targets, counts)).max() > 0.9
    assert _compute_probabilities(wrong, _fit_calibration(wrong, targets, counts)).max() < 0.1


def test_match_slots_pairs_similar_slots_of_different_frames_only():
    # Columns: frame, slot, role, function. Role 2 is fixed, and slots 0 and 1 have the same role.
    groups = np.array([[0, 0, 0, 0], [0, 1, 0, 1], [0, 2, 2, 2], [1, 3, 0, 1], [1, 4, 2, 3], [1, 5, 1, 2]])
    clusters = match_slots(*groups.T, counts=np.full(6, 5), fixed_mask=groups[:, 2] == 2).tolist()
    assert [clusters.index(cluster) for cluster in clusters] == [0, 1, 2, 1, 2, 5]
