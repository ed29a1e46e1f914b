import csv
import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from recon_srl import Inducer, read, read_gold
from recon_srl.common.errors import ModelError, ReconError
from recon_srl.corpus import AnnotatedSentence
from recon_srl.lexicon import Corrections, export

FORMAT_1_DIRECTORY = Path(__file__).parents[1] / "pipeline" / "format-1"


def test_finetune_leaves_original_model_unchanged(model, finetuned, demo_sentences, saved_model_directory):
    assert model.label(demo_sentences) == Inducer.load(saved_model_directory).labels_ != finetuned.labels_
    assert not model.lexicon.finetuned


def test_saved_model_reproduces_training_labels(finetuned, demo_sentences, tmp_path):
    finetuned.save(tmp_path / "model")
    loaded = Inducer.load(tmp_path / "model")
    assert loaded.label(demo_sentences) == loaded.labels_ == finetuned.labels_
    assert not (tmp_path / "model" / "corrections.yaml").exists()


def test_corrections_before_and_after_finetuning_apply(model, demo_gold, demo_sentences, tmp_path):
    first_round = {"split": {"Shopping": ["buy", "sell"]}, "slots": {"Shopping": {"Wares": "object"}}}
    model.correct(Corrections.from_json(first_round)).finetune(demo_gold).save(tmp_path / "tuned")
    tuned = Inducer.load(tmp_path / "tuned")
    assert {"Wares", "Agent"} <= {slot.name for slot in tuned.lexicon["Shopping"].slots}
    assert set(tuned.lexicon["Shopping"].verbs) == {"buy", "sell"}
    assert "Shopping" in (tmp_path / "tuned" / "corrections.yaml").read_text()
    second_round = {"frames": {"Dining": ["Eating", "Cooking"]}, "role_names": {"Doer": "Agent"}}
    result = tuned.correct(Corrections.from_json(second_round))
    assert {"eat", "boil"} <= set(result.lexicon["Dining"].verbs)
    assert "Doer" in {argument.role_name for argument in result.labels_[0].arguments}
    assert result.label(demo_sentences) == result.labels_
    assert result.suggest_merges(3)


@pytest.mark.parametrize(
    "name", ["deep-lemma", "graph-paper", "guided-two_step", "paper-lemma", "syntf-lemma"]
)
def test_finetune_works_for_format_1_models(name, demo_gold, monkeypatch, tmp_path):
    monkeypatch.chdir(FORMAT_1_DIRECTORY)  # the encoder path is relative
    Inducer.load(name).finetune(demo_gold[:100]).save(tmp_path / "tuned")
    tuned = Inducer.load(tmp_path / "tuned")
    assert {"Buyer", "Theme"} <= {slot.name for slot in tuned.lexicon["Buying"].slots}
    for new, saved in zip(tuned.label(read("corpus.conllu")), tuned.labels_, strict=True):
        assert new.frame_name == saved.frame_name


def test_finetune_rejects_finetuned_model(finetuned, demo_gold):
    with pytest.raises(ModelError, match="already fine-tuned"):
        finetuned.finetune(demo_gold)


def test_finetune_rejects_corpus_without_labels(model, demo_sentences):
    with pytest.raises(ReconError, match="no gold frames or roles"):
        model.finetune([AnnotatedSentence(sentence, {}) for sentence in demo_sentences])
    with pytest.raises(ReconError, match="read_gold"):
        model.finetune(demo_sentences)


def test_fit_discards_finetuning(demo_gold, demo_sentences):
    model = Inducer(roles="deep", frames="lemma").fit(demo_sentences)
    assert model.finetune(demo_gold).fit(demo_sentences).label(demo_sentences) == model.labels_


@pytest.mark.parametrize("filename", ["conll2009.txt", "up1-german.conllu", "up2.conllup"])
def test_finetune_accepts_gold_of_other_formats(model, filename):
    gold = read_gold(Path(__file__).parents[1] / "corpus" / "samples" / filename)
    sentence, labels = next(item for item in gold if item.gold)
    label = model.finetune(gold).label([sentence])[0]
    assert {each.id: each.role_name for each in label.arguments} == labels[label.predicate.id].roles


def test_propbank_export_has_gold_rolesets_and_numbers(model, rewrite_gold, tmp_path):
    roles = {"Agent": "A1", "Theme": "ARG0", "Time": "AM-TMP"}
    gold = rewrite_gold(lambda _, lemma: f"{lemma}.07", lambda role, _: roles.get(role, "ARG2"))
    tuned = model.finetune(gold)
    export(tuned.lexicon, tuned.labels_, "propbank", tmp_path / "export")
    (roleset,) = ElementTree.parse(tmp_path / "export" / "frames" / "buy.xml").iter("roleset")
    assert roleset.get("id") == "buy.07"
    numbers = {role.get("descr").partition(";")[0]: role.get("n") for role in roleset.iter("role")}
    assert numbers == {"A1": "1", "ARG0": "0", "ARG2": "2", "AM-TMP": "m"}
    assert {argument.get("type") for argument in roleset.iter("arg")} == {"ARG0", "ARG1", "ARG2", "ARGM-TMP"}


def test_finetune_command_gives_model_for_other_commands(run_cli, saved_model_directory, demo_file):
    run_cli("finetune", saved_model_directory, demo_file, "--out", "tuned")
    run_cli("label", "tuned", demo_file, "--out", "deals.csv", "--frame", "Buying")
    with Path("deals.csv").open(encoding="utf-8-sig") as file:
        row = next(csv.DictReader(file))
    assert (row["Agent"], row["Price"]) == ("Maria", "forty dollars")
    for arguments in ("evaluate", "tuned", demo_file), ("compare", demo_file, saved_model_directory, "tuned"):
        assert "fine-tuned on 361 gold sentences" in json.loads(run_cli(*arguments, "--json"))["cautions"][-1]
    assert json.loads(Path("tuned/model.json").read_text())["scores"] is None
    with pytest.raises(SystemExit, match="input"):
        run_cli("finetune", saved_model_directory, demo_file, "--out", saved_model_directory, "--overwrite")


def test_gold_names_with_separators_survive_output(model, rewrite_gold, run_cli, demo_file):
    frames, roles = {"Buying": "../a.b c"}, {"Agent": "x/y z.1", "Theme": "subject"}
    gold = rewrite_gold(lambda frame, _: frames.get(frame, frame), lambda role, _: roles.get(role, role))
    model.finetune(gold).save("tuned")
    run_cli("label", "tuned", demo_file, "--out", "deals.conllu", "--frame", "../a.b c")
    assert read_gold("deals.conllu")[0].gold == gold[0].gold
    run_cli("export", "tuned", "--format", "framenet", "--out", "export/framenet")
    assert [path.name for path in Path("export").iterdir()] == ["framenet"]


def test_finetune_command_accepts_semeval_frames(run_cli, finetuned, saved_model_directory, demo_file):
    finetuned.save("source")
    for filename in "task-1.txt", "trees.conllu":
        run_cli("label", "source", demo_file, "--out", filename)
    settings = "reader.format=semeval", "reader.trees=trees.conllu"
    run_cli("finetune", saved_model_directory, "task-1.txt", *settings, "--out", "tuned")
    label = Inducer.load("tuned").labels_[0]
    assert (label.frame_name, label.arguments[0].role_name) == ("Buying", "subject")
