import json
import random
from dataclasses import replace

import numpy as np
import pytest

from recon_srl import ReconError
from recon_srl.corpus import AnnotatedSentence
from recon_srl.corpus.labels import Argument, Label, Phrase
from recon_srl.evaluation import compare, evaluate, resampling
from recon_srl.evaluation.comparison import DIFFERENT_ITEMS_CAUTION


def make_labels(gold, seed, error_rate, prefix="c"):
    """Return labels that copy `gold`, with a random cluster at `error_rate`."""
    rng = random.Random(seed)

    def perturb(name, cluster_count):
        return prefix + (str(rng.randrange(cluster_count)) if rng.random() < error_rate else name[1:])

    labels = []
    for sentence, annotation in gold:
        frame = perturb(annotation[2].frame, 12)
        roles = {word_id: perturb(role, 3) for word_id, role in annotation[2].roles.items()}
        arguments = tuple(
            Argument(id=word_id, role=role, slot=frame + role) for word_id, role in roles.items()
        )
        labels.append(
            Label(sentence=sentence.number, predicate=Phrase(id=2), frame=frame, arguments=arguments)
        )
    return labels


@pytest.fixture(scope="module")
def make_random_gold(make_gold_corpus):
    def make_random_gold(seed, size=150):
        rng = random.Random(seed)
        return make_gold_corpus(
            (f"verb{rng.randrange(20)}", f"F{rng.randrange(12)}", "A0", f"A{rng.randint(1, 2)}")
            for _ in range(size)
        )

    return make_random_gold


def test_compare_reports_the_scores_of_evaluate_inside_their_intervals(make_random_gold):
    gold = make_random_gold(0)
    systems = {"weak": make_labels(gold, 1, 0.5), "strong": make_labels(gold, 2, 0.1)}
    result = compare(gold, systems)
    for name, labels in systems.items():
        for metric, score in evaluate(gold, labels).system.items():
            f1, (low, high) = result.systems[name][metric]
            assert low < f1 == score.f1 < high
    for difference, (low, high), p_value in result.differences["weak", "strong"].values():
        assert 0 < low < difference < high
        assert p_value < 0.001


def test_compare_ignores_cluster_names_and_label_order(make_random_gold):
    gold = make_random_gold(0)
    result = compare(gold, {"a": make_labels(gold, 1, 0.3), "b": make_labels(gold, 1, 0.3, "other")[::-1]})
    assert set(result.differences["a", "b"].values()) == {(0, (0, 0), 1)}


def test_compare_is_calibrated_for_equally_good_systems(make_random_gold, monkeypatch):
    monkeypatch.setattr(resampling, "SPLIT_COUNT", 15)
    results = []
    for seed in range(40):
        gold = make_random_gold(seed)
        results.append(compare(gold, {name: make_labels(gold, f"{name}{seed}", 0.3, name) for name in "ab"}))
    p_values = np.array(
        [[each.p_value for each in result.differences["a", "b"].values()] for result in results]
    )
    assert (p_values < 0.05).mean() < 0.1
    assert 0.35 < (p_values < 0.5).mean() < 0.6
    scores, intervals = zip(*(result.systems["a"]["frames_bcubed"] for result in results), strict=True)
    assert np.ptp(intervals, axis=1).mean() == pytest.approx(2 * 1.96 * np.std(scores), rel=0.3)


def test_compare_detects_a_small_consistent_difference_between_overlapping_intervals(make_random_gold):
    gold = make_random_gold(0, 300)
    labels = make_labels(gold, 1, 0.5)
    improved = make_labels(gold, 1, 0)[:24] + labels[24:]
    result = compare(gold, {"a": labels, "b": improved})
    assert result.systems["b"]["frames_bcubed"].interval[0] < result.systems["a"]["frames_bcubed"].interval[1]
    assert result.differences["a", "b"]["frames_bcubed"].p_value < 0.01


def test_compare_tests_identification_of_incomplete_systems(make_random_gold):
    gold = make_random_gold(0)
    labels = make_labels(gold, 1, 0)
    systems = {"full": labels, "partial": labels[::2]}
    with pytest.raises(ReconError, match=r"partial: 75 gold predicates .* --identified"):
        compare(gold, systems)
    differences = compare(gold, systems, identified=True).differences["full", "partial"]
    assert differences["identification"].difference == pytest.approx(200 / 3 - 100)
    assert differences["identification"].p_value < 0.001
    assert differences["frames_bcubed"].p_value == 1


@pytest.mark.parametrize("omitted", ["nothing", "predicate", "argument"])
def test_compare_cautions_if_systems_are_scored_on_different_items(make_random_gold, omitted):
    gold = make_random_gold(0, 30)
    first, *others = labels = make_labels(gold, 1, 0.3)
    kept = {"nothing": [first], "predicate": [], "argument": [replace(first, arguments=first.arguments[1:])]}
    result = compare(gold, {"a": labels, "b": kept[omitted] + others}, identified=True)
    assert (DIFFERENT_ITEMS_CAUTION in result.cautions) == (omitted != "nothing")


def test_table_of_many_systems_is_not_truncated(make_random_gold, render_text):
    gold = make_random_gold(0, 30)
    result = compare(gold, {str(seed): make_labels(gold, seed, 0.3) for seed in range(7)}, identified=True)
    text = render_text(result.to_table())
    assert "…" not in text
    assert text.count("±") == sum(map(len, result.systems.values()))


def test_error_for_unlabelled_gold_names_no_system(make_random_gold):
    gold = make_random_gold(0, 2)
    labels = make_labels(gold, 1, 0)
    with pytest.raises(ReconError, match=r"^the corpus has no gold"):
        compare([AnnotatedSentence(sentence, {}) for sentence, _ in gold], {"a": labels, "b": labels})


def test_compare_scores_verbs_only_if_one_system_has_no_nouns(make_random_gold):
    gold = make_random_gold(0)
    labels = make_labels(gold, 1, 0.3)
    noun = replace(labels[0], predicate=Phrase(id=3, pos="NOUN"))
    result = compare(gold, {"verbs": labels, "both": [*labels, noun]}, identified=True)
    assert result.systems["verbs"] == result.systems["both"]
    assert "verbs alone" in result.cautions[-1]


def test_compare_bounds_the_p_value_of_a_tiny_corpus(make_gold_corpus, render_text):
    gold = make_gold_corpus([("buy", "F1", "A0", "A1")] * 2)
    merged = [
        replace(label, arguments=tuple(replace(each, role="r") for each in label.arguments))
        for label in make_labels(gold, 0, 0)
    ]
    result = compare(gold, {"[bold]a": merged, "b": make_labels(gold, 0, 0)})
    assert result.differences["[bold]a", "b"]["roles_bcubed"].p_value == 0.5
    assert "#1 [bold]a" in render_text(result.to_table())
    assert "fewer than 30 sentences" in render_text(result.to_table())
    with pytest.raises(ReconError, match="at least 2 gold sentences"):
        compare(gold[:1], {"a": merged[:1], "b": merged[:1]})


def test_compare_command_takes_models_and_label_files(run_cli, demo_file, saved_model_directory):
    systems = saved_model_directory, saved_model_directory / "labels.jsonl", saved_model_directory
    result = json.loads(run_cli("compare", demo_file, *systems, "--json"))
    expected = json.loads(run_cli("evaluate", systems[1], demo_file, "--json"))["system"]["frames_bcubed"][2]
    assert [system["scores"]["frames_bcubed"]["f1"] for system in result["systems"]] == [expected] * 3
    assert [pair["scores"]["frames_bcubed"]["p_value"] for pair in result["comparisons"]] == [1] * 3
    assert "#2 minus #1" in run_cli("compare", "data=demo", "split=train", *systems[:2])


def test_compare_command_needs_two_systems(run_cli, demo_file, saved_model_directory):
    with pytest.raises(SystemExit, match="at least 2 models"):
        run_cli("compare", demo_file, saved_model_directory)
