import json
from pathlib import Path

import numpy as np
import pytest
import yaml

from recon_srl.corpus.sentence import Sentence
from recon_srl.embedding.base import EmbeddingSpec
from recon_srl.roles.graph import GraphRoles
from recon_srl.syntax.clause import Clause, ClauseArgument


def make_corpus(argument_counts, verbs, arguments):
    argument = ClauseArgument(2, 2, "it", "object", (2, 2))
    clauses = [Clause(Sentence(()), 1, "do", (1, 1), (argument,) * count) for count in argument_counts]
    verbs = np.array(verbs, np.float16)
    arguments = np.array(arguments, np.float16).reshape(-1, verbs.shape[1])
    return clauses, {EmbeddingSpec("predicate", (8,)): verbs, EmbeddingSpec("argument", (8,)): arguments}


@pytest.mark.parametrize(
    ("verb", "expected"),
    [
        ("none", [[1], [2], [3]]),
        ("added", [[11], [12], [33]]),
        ("subtracted", [[-9], [-8], [-27]]),
        ("concatenated", [[1, 10], [2, 10], [3, 30]]),
    ],
)
def test_compute_points_combines_argument_with_its_verb(verb, expected):
    method = GraphRoles(verb=verb)
    clauses, vectors = make_corpus([2, 0, 1], [[10], [20], [30]], [1, 2, 3])
    assert (
        method.compute_points(
            clauses, {spec: vectors[spec] for spec in method.get_embedding_specs()}
        ).tolist()
        == expected
    )
    assert len(method.get_embedding_specs()) == (1 if verb == "none" else 2)


def test_verb_subtraction_yields_roles_shared_across_verbs():
    agent, theme, first_verb, second_verb = np.eye(4) * [1, 1, 3, 3]
    data = make_corpus(
        [2, 2],
        [first_verb, second_verb],
        [first_verb + agent, first_verb + theme, second_verb + agent, second_verb + theme],
    )
    assert GraphRoles(verb="none").fit(*data).predict(*data).ids.tolist() == [0, 0, 1, 1]
    model = GraphRoles().fit(*data)
    assert model.predict(*data).ids.tolist() == [0, 1, 0, 1]

    restored = GraphRoles()
    restored.restore_state(model.get_state())
    roles = restored.predict(
        *make_corpus([2], [-first_verb], [theme - 0.9 * first_verb, second_verb - first_verb])
    )
    assert roles.ids.tolist() == [1, -1]
    assert roles.probabilities.tolist() == [1, 0]


def test_predict_returns_no_roles_for_verbs_without_arguments():
    data = make_corpus([0], [[1, 2]], [])
    assert GraphRoles().fit(*data).predict(*data).ids.tolist() == []


def test_config_file_matches_default_settings():
    config = yaml.safe_load((Path(__file__).parents[2] / "conf/roles/graph.yaml").read_text())
    assert config == json.loads(json.dumps({"name": GraphRoles.name, **GraphRoles().get_settings()}))
