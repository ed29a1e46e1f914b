import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recon_srl import Syntax
from recon_srl.frames.inflection import (
    build_inflection_vocabulary,
    encode_inflections,
    fit_inflection_offsets,
)
from recon_srl.frames.senses import split_senses
from recon_srl.graph import normalize_rows

WIDTH = 100
GROUPS = np.arange(48) % 2


def make_points(groups, seed=0):
    rng = np.random.default_rng(seed)
    halves = rng.normal(size=(2, 2, WIDTH))[groups] + rng.normal(0, 0.5, (len(groups), 2, WIDTH))
    return normalize_rows(halves).reshape(len(groups), -1)


@pytest.mark.parametrize(
    "forms", [["run"] * 48, ["run", "runs", "ran"] * 16], ids=["uninflected", "inflected"]
)
def test_split_senses_separates_contexts_that_are_independent_of_form(forms):
    senses = split_senses(make_points(GROUPS), forms, 0.3)
    assert sorted(GROUPS[members].tolist() for members in senses) == [[0] * 24, [1] * 24]


@settings(max_examples=25, deadline=None, derandomize=True)
@given(seed=st.integers(0, 1000), threshold=st.floats(-1, 0.9))
def test_split_senses_ignores_contexts_that_form_determines(seed, threshold):
    assert len(split_senses(make_points(GROUPS, seed), ["runs", "ran"] * 24, threshold)) == 1


def test_split_senses_ignores_contexts_that_leave_verb_vectors_unchanged():
    points = np.hstack([make_points(GROUPS)[:, :WIDTH], make_points(0 * GROUPS)[:, WIDTH:]])
    assert len(split_senses(points, ["run"] * 48, 0.3)) == 1


def test_inflection_offsets_remove_tense_and_preserve_lemma_difference(make_sentence):
    # Lemma 0 is mostly in the past and lemma 1 in the present, so the mean of a tense includes meaning.
    lemmas = np.repeat([0, 1], 500)
    is_past = (np.arange(1000) % 5 == 0) == (lemmas == 1)
    clauses = []
    for tense in np.where(is_past, "Past", "Pres"):
        sentence = make_sentence("run/VERB/0/root")
        word = sentence.words[0]._replace(features=f"Tense={tense}")
        clauses += Syntax().analyse([type(sentence)((word,), text="run", offsets=((0, 3),))])
    points = np.stack([lemmas, is_past], axis=1).astype(np.float32)
    inflections = encode_inflections(clauses, build_inflection_vocabulary(clauses))
    corrected = points - inflections @ fit_inflection_offsets(inflections, lemmas, points)
    np.testing.assert_allclose(corrected[:, 0], lemmas, atol=1e-4)
    np.testing.assert_allclose(corrected[:, 1], 0.5, atol=0.04)
