import json
import random
import subprocess
import sys
from dataclasses import replace

import pytest

from recon_srl.common.errors import ReconError
from recon_srl.corpus import AnnotatedSentence, Argument, Label, Phrase, read_gold, read_labels, write_jsonl
from recon_srl.evaluation import evaluate, has_gold_labels

TRADE_ROWS = [
    ("buy", "Commerce", "Buyer", "Goods"),
    ("sell", "Commerce", "Seller", "Goods"),
    ("run", "Motion", "Mover"),
    ("run", "Leadership", "Leader", "Governed"),
]
WEATHER_ROWS = [("rain", "Weather", "Place"), ("snow", "Weather", "Place")]


def make_perfect_labels(gold, **changes):
    """Return the labels of `gold` as system output, with the fields in `changes` replaced."""
    labels = [
        Label(
            file=sentence.file,
            sentence=sentence.number,
            text=sentence.text,
            predicate=Phrase(id=word_id, text=sentence.get_word(word_id).form),
            frame=frame,
            arguments=tuple(
                Argument(id=argument_id, role=role, slot=f"{frame}.{role}")
                for argument_id, role in roles.items()
            ),
        )
        for sentence, predicates in gold
        for word_id, (frame, roles) in predicates.items()
    ]
    return [replace(label, **changes) for label in labels]


def is_perfect(evaluation):
    return {score.f1 for score in evaluation.system.values()} == {100}


def test_evaluate_scores_gold_labels_100_and_reports_baselines(make_gold_corpus, render_text):
    gold = make_gold_corpus(TRADE_ROWS)
    evaluation = evaluate(iter(gold), iter(make_perfect_labels(gold)))
    result = json.loads(json.dumps(evaluation.to_json()))
    assert is_perfect(evaluation)
    assert (result["predicates"], result["arguments"], result["cautions"]) == (4, 7, [])
    assert result["baseline"]["frames_bcubed"] == [75, 75, 75]
    assert result["clusters"]["gold"] == {"roles": 6, "frames": 3, "slots": 6}
    assert result["clusters"]["baseline"] == {"roles": 2, "frames": 3, "slots": 6}
    assert next(iter(result["role_contents"].items())) == ("Goods", {"Goods": 2})
    assert "identification" not in result
    assert "frames, B-cubed 100.0 100.0 100.0 75.0 75.0 75.0 +25.0" in render_text(evaluation.to_table())


def test_evaluate_cautions_about_sense_frames(make_gold_corpus, render_text):
    gold = make_gold_corpus(
        [("buy", "buy.01", "ARG0"), ("bought", "buy.01", "ARG0"), ("run", "run.02", "ARG0")]
    )
    assert "PropBank-like senses" in render_text(evaluate(gold, make_perfect_labels(gold)).to_table())


def test_evaluate_requires_identified_for_missing_predicates(make_gold_corpus, render_text):
    gold = make_gold_corpus(TRADE_ROWS)
    labels = [
        *make_perfect_labels(gold)[1:],
        Label(file="gold.conllu", sentence=1, predicate=Phrase(id=3), frame="f", arguments=()),
    ]
    with pytest.raises(ReconError, match=r"word 2 of sentence 1 in gold\.conllu.*--identified"):
        evaluate(gold, labels)
    evaluation = evaluate(gold, labels, identified=True)
    assert evaluation.to_json()["predicate_identification"] == [75, 75, 75]
    assert evaluation.to_json()["identification"] == [100, 71.43, 83.33]
    assert is_perfect(evaluation)
    assert "arguments found 100.0 71.4 83.3" in render_text(evaluation.to_table())


def test_evaluate_rejects_missing_argument(make_gold_corpus):
    gold = make_gold_corpus(TRADE_ROWS)
    with pytest.raises(ReconError, match="an argument of word 2 of sentence 1"):
        evaluate(gold, make_perfect_labels(gold, arguments=()))


@pytest.mark.parametrize(
    ("rows", "task"),
    [
        ([row[:2] for row in TRADE_ROWS], "frames"),
        ([(verb, "na", *roles) for verb, _, *roles in TRADE_ROWS], "roles"),
    ],
)
@pytest.mark.parametrize("identified", [False, True])
def test_evaluate_scores_only_annotated_tasks(make_gold_corpus, render_text, rows, task, identified):
    gold = make_gold_corpus(rows)
    evaluation = evaluate(gold, make_perfect_labels(gold), identified=identified)
    assert {name.split("_")[0] for name in evaluation.to_json()["system"]} == {task}
    assert f"{task}, B-cubed 100.0" in render_text(evaluation.to_table())


@pytest.mark.parametrize("file", ["blind.conllu", ""])
def test_evaluate_matches_single_file_regardless_of_name(make_gold_corpus, file):
    gold = make_gold_corpus(TRADE_ROWS)
    assert is_perfect(evaluate(gold, make_perfect_labels(gold, file=file, text="")))


def test_evaluate_matches_files_after_directory_move(make_gold_corpus):
    first_corpus, second_corpus = (
        make_gold_corpus(TRADE_ROWS, "new/a/x.conllu"),
        make_gold_corpus(WEATHER_ROWS, "new/b/x.conllu"),
    )
    labels = make_perfect_labels(second_corpus, file="/old/b/x.conllu", text="") + make_perfect_labels(
        first_corpus, file="/old/a/x.conllu", text=""
    )
    assert is_perfect(evaluate(first_corpus + second_corpus, labels))


@pytest.mark.parametrize("name", ["gold.conllu", "blind.conllu"])
def test_evaluate_ignores_unannotated_files(make_gold_corpus, name):
    gold, extra_corpus = make_gold_corpus(TRADE_ROWS), make_gold_corpus(WEATHER_ROWS, "extra.txt")
    labels = make_perfect_labels(extra_corpus) + make_perfect_labels(gold, file=name)
    for corpus in gold, [AnnotatedSentence(item.sentence, {}) for item in extra_corpus] + gold:
        evaluation = evaluate(corpus, labels, identified=True)
        assert is_perfect(evaluation)
        assert evaluation.predicate_identification == (100, 100, 100)


def test_evaluate_rejects_unmatched_labels(make_gold_corpus):
    gold, other_corpus = make_gold_corpus(TRADE_ROWS), make_gold_corpus(WEATHER_ROWS, "other.conllu")
    for corpus, labels, message in [
        (gold, [], "no labels"),
        (gold, make_perfect_labels(other_corpus), "another corpus: word 2 of sentence 1 .* is not 'rain'"),
        (
            gold,
            make_perfect_labels(other_corpus) + make_perfect_labels(other_corpus, file="more.conllu"),
            r"other\.conllu, more\.conllu",
        ),
        (gold + other_corpus, make_perfect_labels(gold, file="", text=""), 'no "file" key'),
        (gold, make_perfect_labels(gold) + make_perfect_labels(gold, frame="f"), "two different labels"),
        (gold, make_perfect_labels(gold, predicate=Phrase(id=9)), "no labelled predicate"),
    ]:
        with pytest.raises(ReconError, match=message):
            evaluate(corpus, labels, identified=True)


def test_has_gold_labels_is_false_for_unannotated_and_blinded_corpora(make_gold_corpus):
    gold = make_gold_corpus(TRADE_ROWS)
    assert has_gold_labels(gold)
    for corpus in (
        [AnnotatedSentence(item.sentence, {}) for item in gold],
        make_gold_corpus([("buy", "unkn", "unkn")]),
    ):
        assert not has_gold_labels(corpus)
        with pytest.raises(ReconError, match="no gold frames or roles"):
            evaluate(corpus, make_perfect_labels(gold))


def run_tool(shared, name, *arguments):
    return subprocess.check_output(
        [sys.executable, "-B", shared / "tools" / name, *arguments], encoding="utf-8"
    )


def test_has_gold_labels_is_false_after_reference_blinding(shared, tmp_path):
    blinded_path = tmp_path / "blind.conllu"
    blinded_path.write_text(
        run_tool(shared, "blind.py", shared / "data/up/de-up-dev.conllu"), encoding="utf-8"
    )
    assert not has_gold_labels(read_gold(blinded_path))


@pytest.mark.parametrize(
    ("name", "has_senses"),
    [("ewt/dev.conllu.gz", True), ("framenet/fulltext-dev.conllu.gz", False), ("up/de-up-dev.conllu", True)],
)
def test_scores_match_reference_scorer(shared, tmp_path, name, has_senses):
    path, rng = shared / "data" / name, random.Random(0)
    gold = read_gold(path)

    def truncate_label(label):
        return label[: rng.randint(2, 6)]

    complete_labels = [
        replace(
            label,
            frame=truncate_label(label.frame),
            arguments=tuple(
                replace(argument, role=truncate_label(argument.role), slot=truncate_label(argument.slot))
                for argument in label.arguments
            ),
        )
        for label in make_perfect_labels(gold)
    ]
    spurious_argument = Argument(id=1, role="r", slot="s")
    identified_labels = [
        replace(label, arguments=(spurious_argument, *label.arguments[1:])) for label in complete_labels[100:]
    ]
    identified_labels += [
        replace(label, predicate=Phrase(id=label.predicate.id + 500)) for label in complete_labels[:50]
    ]

    for labels, flags in (complete_labels, []), (identified_labels, ["--identified"]):
        file = tmp_path / "labels.jsonl"
        write_jsonl(file, labels)
        result = evaluate(gold, read_labels(file), identified=bool(flags)).to_json()
        for key, expected in json.loads(run_tool(shared, "score.py", path, file, *flags)).items():
            if isinstance(expected, dict):
                for metric, score in expected.items():
                    assert result[key][metric] == pytest.approx(score, abs=0.011), (key, metric)
            else:
                assert result[key] == pytest.approx(expected, abs=0.011), key
        assert any("senses" in caution for caution in result["cautions"]) == has_senses
