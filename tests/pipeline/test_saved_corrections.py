import shlex
import shutil
from pathlib import Path

import pytest

from recon_srl import Inducer, read

FORMAT_1 = Path(__file__).parent / "format-1"
ROUNDS = [
    "frames:\n  Trade: [buy, sell]\nslots:\n  Trade: {'no': subject}\n",
    "split:\n  Selling: sell\nframes:\n  Café: Trade\n",
]


@pytest.fixture(scope="module")
def uncorrected_model(demo_sentences):
    return Inducer(roles="deep", frames="lemma").fit(demo_sentences)


@pytest.fixture
def apply_corrections(tmp_path):
    def apply_text(model, text):
        (tmp_path / "fix.yaml").write_text(text, "utf-8")
        return model.correct(tmp_path / "fix.yaml")

    return apply_text


def get_names(model):
    return [
        (label.frame_name, [argument.slot_name for argument in label.arguments]) for label in model.labels_
    ]


def test_correction_rounds_persist_across_load_save_and_retraining(
    uncorrected_model, apply_corrections, tmp_path, caplog, run_cli
):
    uncorrected_model.save(directory := tmp_path / "my model")
    for text in ROUNDS:
        (expected := apply_corrections(Inducer.load(directory), text)).save(directory, overwrite=True)
    Inducer.load(directory).save(tmp_path / "copy")
    (path,) = directory.glob("corrections*")
    assert path.read_bytes() == (tmp_path / "copy/corrections.yaml").read_bytes()
    assert Inducer.load(directory).correct(path).lexicon == expected.lexicon
    assert "not applied" not in caplog.text

    uncorrected_model.save(directory, overwrite=True)
    assert "Café" not in Inducer.load(directory).lexicon
    run_cli(*shlex.split(caplog.text.partition("Run: recon-srl")[2]))
    assert Inducer.load(directory).labels_ == expected.labels_
    assert list(directory.glob("corrections*")) == [path]


def test_save_converts_ids_to_stable_references(
    uncorrected_model, apply_corrections, demo_sentences, tmp_path
):
    frame = uncorrected_model.lexicon["buy"]
    text = f"frames:\n  Buying: {frame.id}\nslots:\n  {frame.id}: {{Goods: {frame.slot('object').id}}}"
    apply_corrections(uncorrected_model, text).save(tmp_path / "model")
    purchases = [sentence for sentence in demo_sentences if " bought " in sentence.text]
    retrained = Inducer(roles="syntf", frames="lemma").fit(demo_sentences + 9 * purchases)
    assert retrained.lexicon["buy"].id != frame.id
    buying = retrained.correct(tmp_path / "model/corrections.yaml").lexicon["Buying"]
    assert (list(buying.verbs), buying.slot("Goods").function) == (["buy"], "object")


@pytest.mark.parametrize("content", ["# my notes\n" + ROUNDS[0], "frames: [unfinished", ""])
def test_save_never_replaces_a_user_written_file(uncorrected_model, apply_corrections, tmp_path, content):
    uncorrected_model.save(directory := tmp_path / "model")
    (directory / "corrections.yaml").write_text(content)
    model = uncorrected_model
    for text in ROUNDS:
        (model := apply_corrections(model, text)).save(directory, overwrite=True)
    uncorrected_model.save(directory, overwrite=True)
    assert (directory / "corrections.yaml").read_text() == content
    assert uncorrected_model.correct(directory / "corrections-2.yaml").labels_ == model.labels_


def test_save_keeps_corrections_of_replaced_model(uncorrected_model, apply_corrections, tmp_path, caplog):
    apply_corrections(uncorrected_model, ROUNDS[0]).save(directory := tmp_path / "model")
    apply_corrections(uncorrected_model, "frames: {Other: buy}").save(directory, overwrite=True)
    assert "corrections.yaml are kept" in caplog.text
    assert "Trade" in uncorrected_model.correct(directory / "corrections.yaml").lexicon
    assert "Other" in uncorrected_model.correct(directory / "corrections-2.yaml").lexicon


def test_retraining_over_a_format_1_model_writes_its_corrections(tmp_path, caplog):
    directory = shutil.copytree(FORMAT_1 / "deep-lemma", tmp_path / "model")
    old_model = Inducer.load(directory)
    expected = get_names(old_model)
    retrained = Inducer.from_settings(old_model.get_settings()).fit(read(FORMAT_1 / "corpus.conllu"))
    retrained.save(directory, overwrite=True)
    assert "recon-srl correct" in caplog.text
    assert get_names(retrained.correct(directory / "corrections.yaml")) == expected != get_names(retrained)


def test_unrecorded_merges_and_splits_are_reconstructed(uncorrected_model, apply_corrections, tmp_path):
    text = "split: {Deal: [buy, sell]}\n"
    text += "slots: {Deal: {Side: [subject, 'oblique:from']}, walk: {Who: subject}}"
    model = apply_corrections(uncorrected_model, text)
    content = model.lexicon.to_json()
    del content["correction_rounds"]
    model.lexicon_ = type(model.lexicon).from_json(content)
    model.save(tmp_path / "model")
    assert get_names(uncorrected_model.correct(tmp_path / "model/corrections.yaml")) == get_names(model)
