import json
from pathlib import Path

import numpy as np
import pytest
import yaml

from recon_srl.common.errors import ReconError, SettingError
from recon_srl.corpus.sentence import Sentence
from recon_srl.embedding.base import EmbeddingSpec
from recon_srl.frames.paper import PaperFrames
from recon_srl.syntax.clause import Clause

VERBS = [("run", 0, 1, 0), ("buy", 1, 0, 0.1), ("buy", 1, 0, -0.1), ("get", 1, 0.2, 0), ("get", 0.1, 1, 0)]


def make_corpus(verbs):
    clauses = [Clause(Sentence(()), 1, lemma, (1, 1), ()) for lemma, *_ in verbs]
    return clauses, {
        EmbeddingSpec("predicate", (0, 4)): np.array([vector for _, *vector in verbs], np.float16)
    }


def test_fit_merges_synonyms_and_splits_senses():
    assert PaperFrames().fit(*make_corpus(VERBS)).predict(*make_corpus(VERBS)).tolist() == [1, 0, 0, 0, 1]


def test_fit_gives_finer_frames_at_lower_threshold():
    assert PaperFrames(threshold=0.002).fit(*make_corpus(VERBS)).predict(*make_corpus(VERBS)).tolist() == [
        0,
        1,
        2,
        3,
        4,
    ]


def test_restored_model_assigns_unseen_verbs_or_returns_minus_one():
    state = PaperFrames().fit(*make_corpus(VERBS)).get_state()
    model = PaperFrames()
    model.restore_state(
        {
            name: value.copy() if isinstance(value, np.ndarray) else json.loads(json.dumps(value))
            for name, value in state.items()
        }
    )
    assert model.predict(*make_corpus([("jog", 0, 1, 0.4), ("rain", 0, 0, -1)])).tolist() == [1, -1]
    verbs = model.get_verb_vectors()
    assert verbs.keys() == {(0, "buy"), (0, "get"), (1, "get"), (1, "run")}
    np.testing.assert_allclose(verbs[0, "buy"], [1, 0, 0], atol=1e-3)


def test_layers_determine_embedding_spec():
    assert PaperFrames(layers=[-1]).get_embedding_specs() == (EmbeddingSpec("predicate", (-1,)),)
    with pytest.raises(SettingError, match="layers"):
        PaperFrames(layers=[])


def test_edge_limit_error_names_threshold_setting():
    with pytest.raises(ReconError, match=r"frames\.threshold=0\.45"):
        PaperFrames(max_edges=1).fit(*make_corpus(VERBS))


def test_config_file_matches_defaults():
    config = yaml.safe_load((Path(__file__).parents[2] / "conf/frames/paper.yaml").read_text())
    assert config == json.loads(json.dumps({"name": PaperFrames.name, **PaperFrames().get_settings()}))
