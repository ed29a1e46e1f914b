import numpy as np
import pytest

from recon_srl import Syntax
from recon_srl.frames import TwoStepFrames

WIDTH = 200


def make_clustered_vectors(meanings, rng):
    """Return a noisy vector for each of `meanings`, with one centroid per distinct meaning."""
    centroids = {meaning: rng.normal(size=WIDTH) for meaning in sorted(set(meanings))}
    return np.stack([centroids[meaning] + rng.normal(0, 0.7, WIDTH) for meaning in meanings]).astype(
        np.float16
    )


def build_partition(labels):
    return sorted([index for index, value in enumerate(labels) if value == label] for label in set(labels))


@pytest.mark.parametrize("seed", range(3))
def test_fit_merges_synonyms_and_splits_polysemous_verb(make_sentence, seed):
    verbs_by_meaning = {
        "buying": ["buy", "purchase"],
        "motion": ["run", "walk"],
        "managing": ["run", "manage"],
        **{f"other {index}": [f"verb{index}"] for index in range(10)},
    }
    verbs, meanings = zip(
        *[(verb, meaning) for meaning, synonyms in verbs_by_meaning.items() for verb in synonyms] * 12,
        strict=True,
    )
    clauses = Syntax().analyse([make_sentence(f"Ann/PROPN/2/nsubj {verb}/VERB/0/root") for verb in verbs])
    method, rng = TwoStepFrames(), np.random.default_rng(seed)
    vectors = {spec: make_clustered_vectors(meanings, rng) for spec in method.get_embedding_specs()}
    assert build_partition(
        method.fit(clauses, vectors).predict(clauses, vectors).tolist()
    ) == build_partition(meanings)
