"""Scores of verbs and nouns, apart and together."""

import json
import subprocess
import sys

import pytest

from recon_srl import Inducer, Syntax, read_gold
from recon_srl.corpus import write_jsonl, write_labels
from recon_srl.evaluation import evaluate


def fit_model(gold, **settings):
    return Inducer(roles="deep", frames="lemma", syntax=Syntax(**settings)).fit(gold)


@pytest.fixture(scope="module")
def gold_path(shared):
    return shared / "data/framenet/events-dev.conllu.gz"


@pytest.fixture(scope="module")
def gold(gold_path):
    return read_gold(gold_path)


@pytest.mark.parametrize("find", [False, True])
def test_scores_match_reference_scorer_for_each_pos(shared, gold_path, gold, tmp_path, find):
    model = fit_model(gold, nouns=True, find=find)
    write_jsonl(tmp_path / "labels.jsonl", model.labels_)
    for pos, result in ({"VERB,NOUN": model.scores_} | model.scores_["by_pos"]).items():
        command = [sys.executable, "-B", shared / "tools/score.py", gold_path, tmp_path / "labels.jsonl"]
        expected = json.loads(subprocess.check_output([*command, f"--pos={pos}", *["--identified"] * find]))
        for key in expected.keys() - {"system", "baseline"}:
            assert result[key] == pytest.approx(expected[key], abs=0.011), (pos, key)
        for key in "system", "baseline":
            for metric, score in expected[key].items():
                assert result[key][metric] == pytest.approx(score, abs=0.011), (pos, key, metric)
    assert list(model.scores_["by_pos"]) == ["VERB", "NOUN"]


def test_verb_only_model_is_scored_on_verbs(gold):
    scores = fit_model(gold).scores_
    assert "by_pos" not in scores
    assert scores["predicates"] == sum(len(sentence.propositions) for sentence, _ in gold)


@pytest.mark.parametrize("filename", ["labels.conllu", "labels.conll2009"])
def test_written_nouns_are_read_back_as_nouns(gold, tmp_path, filename):
    sentences = [sentence for sentence, _ in gold[:50]]
    model = fit_model(sentences, nouns=True)
    write_labels(tmp_path / filename, model.stream(sentences))
    result = evaluate(read_gold(tmp_path / filename), model.labels_)
    assert result.by_pos["NOUN"].predicates == sum(len(each.noun_propositions) for each in sentences) > 0
    assert {score.f1 for score in result.system.values()} == {100}
