import csv
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.image import imread

from recon_srl.common.errors import ReconError, SettingError
from recon_srl.corpus import AnnotatedSentence, Gold, Proposition
from recon_srl.evaluation import compute_bcubed
from recon_srl.evaluation.sweep import search
from recon_srl.evaluation.sweep.search import run_sweep, sample_predicates
from recon_srl.frames.paper import PaperFrames
from recon_srl.roles.graph import GraphRoles
from recon_srl.syntax.clause import Clause, ClauseArgument

ROWS = [
    ("buy", "Commerce", "Agent", "Theme"),
    ("sell", "Commerce", "Agent", "Theme"),
    ("run", "Motion", "Theme"),
    ("walk", "Motion", "Theme"),
] * 5


@pytest.fixture
def disable_plots(monkeypatch):
    monkeypatch.setattr(search, "save_plots", lambda *_: None)


def make_sweep_inputs(gold, method, noise=0.1):
    """Return `run_sweep` arguments, with vectors that are one-hot gold labels plus Gaussian `noise`."""
    clauses, labels = [], {"predicate": [], "argument": []}
    for sentence, predicates in gold:
        frame, roles = predicates[2]
        arguments = tuple(
            ClauseArgument(word_id, word_id, "it", "object", (word_id, word_id)) for word_id in roles
        )
        clauses.append(Clause(sentence, 2, sentence.get_word(2).lemma, (2, 2), arguments))
        labels["predicate"].append(frame)
        labels["argument"].extend(roles.values())
    vectors = {}
    for spec in method.get_embedding_specs():
        groups = np.unique(labels[spec.target], return_inverse=True)[1]
        vectors[spec] = np.eye(6)[groups] + np.random.default_rng(0).normal(0, noise, (len(groups), 6))
    return method, clauses, vectors, gold


@given(st.integers(1, 50), st.integers(0, 100))
def test_sample_predicates_returns_deterministic_subset(make_gold_corpus, size, seed):
    gold = [
        AnnotatedSentence(
            replace(sentence, propositions=(*sentence.propositions, Proposition(3, "it", ()))),
            {**labels, 3: Gold("Other", {})},
        )
        for sentence, labels in make_gold_corpus(ROWS)
    ]
    sample = sample_predicates(gold, size, seed)
    assert sample == sample_predicates(gold, size, seed)
    assert sum(len(item.gold) for item in sample) == min(size, 40)
    assert [item.sentence.number for item in sample] == sorted({item.sentence.number for item in sample})
    for sentence, labels in sample:
        assert [proposition.predicate for proposition in sentence.propositions] == list(labels)
        assert all(
            gold[sentence.number - 1].gold[word_id] == word_labels for word_id, word_labels in labels.items()
        )


def test_sample_predicates_depends_on_seed(make_gold_corpus):
    assert sample_predicates(make_gold_corpus(ROWS), 5, seed=0) != sample_predicates(
        make_gold_corpus(ROWS), 5, seed=1
    )


def test_sweep_selects_best_threshold_and_writes_report(make_gold_corpus, render_text, tmp_path):
    output_directory = tmp_path / "sweep"
    result = run_sweep(
        *make_sweep_inputs(make_gold_corpus(ROWS), PaperFrames()),
        output_directory,
        thresholds=[0.5, 0.001, 0.4],
        runs=3,
    )
    assert result.best_threshold == 0.4
    with (output_directory / "sweep.csv").open() as file:
        lowest_row, best_row, _, baseline_row = csv.DictReader(file)
    assert (lowest_row["edges"], lowest_row["clusters"]) == ("0", "20.0")
    assert (best_row["edges"], best_row["clustering_coefficient"], best_row["bcubed_f1"]) == (
        "90",
        "1.0",
        "100.0",
    )
    assert (baseline_row["threshold"], baseline_row["clusters"], baseline_row["bcubed_recall"]) == (
        "baseline",
        "4",
        "50.0",
    )
    assert "| 0.4 | 90 | 1.00 | 2.0 ± 0.0 | 100.00 ± 0.00 |" in (output_directory / "sweep.md").read_text(
        encoding="utf-8"
    )
    assert all(imread(output_directory / name).std() > 0 for name in ("scores.png", "precision_recall.png"))
    assert "frames.threshold=0.4" in render_text(result.to_table())


def test_sweep_row_matches_training_with_same_seeds(make_gold_corpus, tmp_path, disable_plots):
    method, clauses, vectors, gold = make_sweep_inputs(
        make_gold_corpus(ROWS), PaperFrames(threshold=0.6), noise=0.7
    )
    (row,) = run_sweep(method, clauses, vectors, gold, tmp_path, thresholds=[0.6], runs=8, seed=3).rows
    runs = [method.fit(clauses, vectors, seed=seed).predict(clauses, vectors) for seed in range(3, 11)]
    scores = [compute_bcubed([frame for _, frame, *_ in ROWS], frames).f1 for frames in runs]
    assert row.mean.bcubed_f1 == pytest.approx(np.mean(scores))
    assert 0 < row.deviation.bcubed_f1 == pytest.approx(np.std(scores))


def test_sweep_clusters_arguments_for_roles(make_gold_corpus, tmp_path, disable_plots):
    method = GraphRoles(verb="none", algorithm="greedy_modularity")
    result = run_sweep(*make_sweep_inputs(make_gold_corpus(ROWS), method), tmp_path, thresholds=[0.001, 0.4])
    assert (result.task, result.instance_count, result.gold_cluster_count, result.run_count) == (
        "roles",
        30,
        2,
        1,
    )
    assert result.baseline.bcubed_f1 < result.best_row.mean.bcubed_f1 == 100


def test_sweep_stops_at_edge_limit(make_gold_corpus, tmp_path, disable_plots):
    sweep_inputs = make_sweep_inputs(make_gold_corpus(ROWS), PaperFrames(max_edges=90))
    result = run_sweep(*sweep_inputs, tmp_path, thresholds=[0.4, 1], runs=1)
    assert [row.threshold for row in result.rows] == [0.4]
    assert "ends before 1" in result.cautions[0]
    with pytest.raises(ReconError, match="the limit is 90"):
        run_sweep(*sweep_inputs, tmp_path, thresholds=[1])


def test_sweep_rejects_invalid_input_before_writing(make_gold_corpus, tmp_path):
    gold = make_gold_corpus(ROWS)
    with pytest.raises(SettingError, match="size"):
        sample_predicates(gold, 0)
    with pytest.raises(ReconError, match="no gold frames or roles"):
        sample_predicates(make_gold_corpus([("buy", "unknown.01", "A")]))
    with pytest.raises(SettingError, match="at least one run"):
        run_sweep(*make_sweep_inputs(gold, PaperFrames()), tmp_path, runs=0)
    with pytest.raises(SettingError, match="found by rule"):
        run_sweep(*make_sweep_inputs(gold, PaperFrames())[:3], gold[1:], tmp_path)
    with pytest.raises(ReconError, match="no gold roles"):
        run_sweep(GraphRoles(), [], {}, make_gold_corpus([("buy", "Commerce")]), tmp_path)
    assert not any(tmp_path.iterdir())
