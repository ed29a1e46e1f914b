import json
import shutil
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from recon_srl import Embedder, Inducer, ReconError
from recon_srl.common.errors import ModelError
from recon_srl.frames import TwoStepFrames

METHODS = [
    ("guided", "two_step"),
    ("paper", "lemma"),
    ("graph", "paper"),
    ("deep", "two_step"),
    ("syntf", "lemma"),
]


@pytest.fixture(scope="module")
def deep_encoder(make_encoder):
    return Embedder(name=make_encoder(layers=8))


@pytest.mark.parametrize(("roles", "frames"), METHODS)
def test_loaded_model_reproduces_training_labels(demo_sentences, deep_encoder, tmp_path, roles, frames):
    model = Inducer(roles=roles, frames=frames, embedder=deep_encoder).fit(demo_sentences)
    model.save(tmp_path / "model")
    loaded = Inducer.load(tmp_path / "model")
    assert loaded.label(demo_sentences) == loaded.labels_ == model.labels_
    assert loaded.lexicon.to_json() == model.lexicon.to_json()


@pytest.mark.parametrize(("roles", "frames"), METHODS)
@pytest.mark.parametrize("text", ["Ann/PROPN/2/nsubj left/VERB/0/root", "Go/VERB/0/root"])
def test_fit_accepts_single_predicate(
    make_sentence, demo_sentences, deep_encoder, tmp_path, roles, frames, text
):
    verbless = make_sentence("Hello/INTJ/0/root")
    Inducer(roles=roles, frames=frames, embedder=deep_encoder).fit([verbless, make_sentence(text)]).save(
        tmp_path / "model"
    )
    loaded = Inducer.load(tmp_path / "model")
    assert [len(label.arguments) for label in loaded.labels_] == [text.count(" ")]
    assert loaded.label([verbless]) == []
    assert len(loaded.label(demo_sentences[:20])) == sum(
        len(sentence.propositions) for sentence in demo_sentences[:20]
    )


def test_load_resolves_relative_encoder_path_after_chdir(demo_sentences, encoder, tmp_path, monkeypatch):
    monkeypatch.chdir(Path(encoder).parent)
    model = Inducer(roles="deep", embedder=Embedder(name=Path(encoder).name)).fit(demo_sentences[:20])
    model.save(tmp_path / "model")
    monkeypatch.chdir(tmp_path)
    assert Inducer.load("model").label(demo_sentences[:20]) == model.labels_


def test_fit_rejects_corpus_without_verbs(make_sentence):
    with pytest.raises(ReconError, match="no verbs"):
        Inducer().fit([make_sentence("Hello/INTJ/0/root")])


def test_fit_is_deterministic_for_seed(demo_sentences):
    first, repeated, other = (
        Inducer(roles="paper", frames="lemma", seed=seed).fit(demo_sentences).labels_ for seed in (1, 1, 2)
    )
    assert first == repeated != other


@pytest.mark.parametrize(("threshold", "known"), [(0, False), (1, True)])
def test_label_assigns_unseen_verb_only_within_threshold(
    demo_sentences, encoder, make_sentence, threshold, known
):
    model = Inducer(roles="deep", frames=TwoStepFrames(threshold=threshold), embedder=Embedder(name=encoder))
    (label,) = model.fit(demo_sentences).label([make_sentence("Ann/PROPN/2/nsubj zorbs/VERB/0/root")])
    assert (label.known, label.frame == "new:zorbs") == (known, not known)


def test_fit_uses_fallback_method_for_unknown_scheme(demo_sentences, caplog):
    renamed = [
        replace(sentence, words=tuple(word._replace(relation=f"x{word.relation}") for word in sentence.words))
        for sentence in demo_sentences
    ]
    assert Inducer(frames="lemma").fit(renamed).roles_.name == "paper"
    assert caplog.text.count("no known scheme") == 1


def test_label_warns_on_unknown_scheme(model, demo_sentences, caplog):
    model.label(
        replace(sentence, words=tuple(word._replace(relation=f"x{word.relation}") for word in sentence.words))
        for sentence in demo_sentences
    )
    assert caplog.text.count("no known scheme") == 1


def test_input_type_error_names_expected_reader(model, demo_sentences, demo_gold):
    for method, invalid_input in (
        (Inducer().fit, "a.conllu"),
        (model.label, demo_gold),
        (model.evaluate, demo_sentences),
    ):
        with pytest.raises(ReconError, match=r"expected what recon_srl\.read"):
            method(invalid_input)


def test_evaluate_accepts_iterator(model, demo_gold):
    assert model.evaluate(iter(demo_gold)).predicates == len(model.labels_)


def test_save_and_load_expand_tilde(model, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    model.save("~/model")
    assert Inducer.load("~/model").labels_ == Inducer.load(tmp_path / "model").labels_


def test_stream_accepts_infinite_iterator(model, demo_sentences):
    labelled = islice(model.stream(cycle(demo_sentences)), len(demo_sentences))
    assert [label for _, labels in labelled for label in labels] == model.labels_


def test_save_writes_tensorboard_curves_settings_and_embeddings(saved_model_directory):
    events = EventAccumulator(str(saved_model_directory / "tensorboard")).Reload()
    assert {"roles/loss", "roles/entropy", "role_usage/r01"} <= set(events.Tags()["scalars"])
    assert len(events.Scalars("roles/loss")) == 6
    assert "settings/text_summary" in events.Tags()["tensors"]
    assert "bicycle" in next(saved_model_directory.rglob("metadata.tsv")).read_text().split()


@pytest.mark.parametrize(
    ("corrupt_manifest", "message"),
    [
        (lambda manifest: manifest.update(format_version=99), "upgrade"),
        (lambda manifest: manifest.pop("lexicon"), "damaged"),
        (lambda manifest: manifest["settings"]["roles"].update(_target_="os.system"), "no setting _target_"),
    ],
)
def test_load_rejects_corrupted_manifest(saved_model_directory, tmp_path, corrupt_manifest, message):
    model_directory = shutil.copytree(saved_model_directory, tmp_path / "model")
    corrupt_manifest(manifest := json.loads((model_directory / "model.json").read_text()))
    (model_directory / "model.json").write_text(json.dumps(manifest))
    with pytest.raises(ReconError, match=message):
        Inducer.load(model_directory)


def test_load_rejects_truncated_arrays(saved_model_directory, tmp_path):
    arrays = shutil.copytree(saved_model_directory, tmp_path / "model") / "arrays.safetensors"
    arrays.write_bytes(arrays.read_bytes()[:-9])
    with pytest.raises(ModelError, match="damaged"):
        Inducer.load(tmp_path / "model")
