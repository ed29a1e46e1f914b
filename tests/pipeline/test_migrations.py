"""Each `format-N` directory has models that a release saved, without reports and events. Never edit them."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from recon_srl import Inducer, read
from recon_srl.corpus import Argument, Label, Phrase
from recon_srl.lexicon import Lexicon
from recon_srl.pipeline.migration import _name_time_role

MODEL_DIRECTORIES = sorted(path.parent for path in Path(__file__).parent.glob("format-*/*/model.json"))


def get_assignments(labels):
    return [
        (label.frame_name, [(argument.role, argument.slot_name) for argument in label.arguments])
        for label in labels
    ]


@pytest.mark.parametrize(
    "model_directory",
    MODEL_DIRECTORIES,
    ids=lambda model_directory: f"{model_directory.parent.name}/{model_directory.name}",
)
def test_load_released_model_reproduces_labels(model_directory, monkeypatch, tmp_path):
    monkeypatch.chdir(model_directory.parent)  # the encoder path is relative
    model = Inducer.load(model_directory)
    assert get_assignments(model.label(read("corpus.conllu"))) == get_assignments(model.labels_)
    assert "Buyer" in {slot.name for slot in model.lexicon["Buying"].slots}
    model.save(tmp_path / "resaved")
    assert Inducer.load(tmp_path / "resaved").lexicon.to_json() == model.lexicon.to_json()


@pytest.mark.parametrize("model_directory", MODEL_DIRECTORIES, ids=lambda directory: directory.name)
def test_load_released_model_fills_new_label_keys(model_directory):
    model = Inducer.load(model_directory)
    role_names = {role.id: role.name for role in model.lexicon.roles}
    assert len(set(role_names.values())) == len(role_names)
    assert role_names.get(model.roles_.get_time_role(), "time") == "time"
    for label in model.labels_:
        assert label.document == label.file != ""
        for argument in label.arguments:
            assert argument.role_name == role_names[argument.role]
            is_marked = argument.function.startswith("oblique:")
            assert argument.content == (argument.text.partition(" ")[2] if is_marked else argument.text)


def test_migration_names_time_role_without_changing_unseen_slot_name():

    argument = Argument(id=1, role="r1", slot="f1.r1", function="oblique")
    label = Label(sentence=1, predicate=Phrase(id=2, lemma="go"), frame="f1", arguments=(argument,))
    unseen_label = replace(label, frame="new:go", arguments=(replace(argument, slot="new:go.r1"),))
    content = Lexicon.build([label]).to_json()
    _name_time_role(content, {"role_names_": ["other", "time"], "role_order_": np.array([1, 0])})
    for raw_label in (label, unseen_label):
        (named,) = Lexicon.from_json(content).name(raw_label).arguments
        assert (named.role_name, named.slot_name) == ("time", "oblique")
