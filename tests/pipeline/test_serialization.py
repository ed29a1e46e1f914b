import json
import shutil
import stat
import sys
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from recon_srl import Inducer, read_gold
from recon_srl.common.errors import ModelError
from recon_srl.pipeline.manifest import read_manifest, write_manifest
from recon_srl.roles import GraphRoles, GuidedRoles

FORMAT_1 = Path(__file__).parent / "format-1"
# Array indices and sizes, which cannot be retuned.
STRUCTURAL_CONSTANTS = {"KEEP_OPTION", "OBJECT_OPTION", "TIME_OPTION", "_FEATURES_PER_ARGUMENT"}


@pytest.fixture
def model_directory(saved_model_directory, tmp_path):
    return shutil.copytree(saved_model_directory, tmp_path / "model")


def retune_constants(monkeypatch):
    """Change each numeric module constant of the induction methods, and return their names."""

    def retune_value(value):
        if isinstance(value, dict):
            return {
                key: retune_value(item) if isinstance(item, float | list) else item
                for key, item in value.items()
            }
        if isinstance(value, list):
            return value[:1]
        return value + 3 if isinstance(value, int) else 0.5 * value + 0.2

    names = set()
    for module_name, module in list(sys.modules.items()):
        if module_name.startswith(
            ("recon_srl.roles", "recon_srl.frames", "recon_srl.graph", "recon_srl.distillation")
        ):
            for name, value in list(vars(module).items()):
                if (
                    name.isupper()
                    and name not in STRUCTURAL_CONSTANTS
                    and isinstance(value, int | float | dict)
                ):
                    monkeypatch.setattr(module, name, retune_value(value))
                    names.add(name)
    return names


@pytest.mark.parametrize(
    ("roles", "frames"),
    [
        (GuidedRoles(seeds={"place": ["in"]}), "two_step"),
        (GraphRoles(layers=(2,)), "lemma"),
        ("paper", "lemma"),
    ],
)
def test_retuning_constants_does_not_change_a_saved_model(
    demo_sentences, encoder, tmp_path, monkeypatch, roles, frames
):
    model = Inducer(roles=roles, frames=frames, embedder=encoder).fit(demo_sentences[::2])
    model.save(tmp_path / "model")
    expected = model.label(demo_sentences)
    assert len(retune_constants(monkeypatch)) > 20
    assert Inducer.load(tmp_path / "model").label(demo_sentences) == expected


@pytest.mark.parametrize("name", ["guided-two_step", "graph-paper"])
def test_retuning_constants_does_not_change_a_format_1_model(demo_sentences, monkeypatch, name):
    monkeypatch.chdir(FORMAT_1)
    expected = Inducer.load(name).label(demo_sentences[:60])
    retune_constants(monkeypatch)
    assert Inducer.load(name).label(demo_sentences[:60]) == expected


@pytest.mark.parametrize("name", sorted(path.parent.name for path in FORMAT_1.glob("*/model.json")))
def test_load_rejects_each_missing_extra_or_mistyped_state_key(tmp_path, name):
    with read_manifest(FORMAT_1 / name) as manifest:
        content = {key: value for key, value in manifest if key not in ("format_version", "made_by")}
    for part, state in content["state"].items():
        cases = [(state | {"extra_": 1}, "extra_")]
        for key, value in state.items():
            cases.append(({other: state[other] for other in state if other != key}, key))
            invalid_values = [None, "text", [None]]
            if isinstance(value, np.ndarray):
                invalid_values += [value.astype(np.float64), value[None]]
            cases += [(state | {key: invalid}, key) for invalid in invalid_values]
            if isinstance(value, np.ndarray):
                cases.append((state | {key: np.concatenate([value, value])}, "shape"))
        for invalid_state, message in cases:
            if message == "shape" and invalid_state.get("modifier_centroids_") is not state.get(
                "modifier_centroids_"
            ):
                continue  # no other attribute has this array's row count
            write_manifest(tmp_path, **content | {"state": content["state"] | {part: invalid_state}})
            with pytest.raises(ModelError, match=f"damaged.*{message}"):
                Inducer.load(tmp_path)


@pytest.mark.parametrize(
    "keys",
    [
        ("scores",),
        ("encoder_identity",),
        ("arrays_sha256",),
        ("state", "slots"),
        ("settings", "frames", "split"),
    ],
)
def test_load_rejects_missing_manifest_key(model_directory, keys):
    parent = manifest = json.loads((model_directory / "model.json").read_text())
    for key in keys[:-1]:
        parent = parent[key]
    del parent[keys[-1]]
    (model_directory / "model.json").write_text(json.dumps(manifest))
    with pytest.raises(ModelError, match=f"damaged.*{keys[-1]}"):
        Inducer.load(model_directory)


def test_load_rejects_half_zeroed_arrays_and_those_of_another_model(model_directory):
    path = model_directory / "arrays.safetensors"
    data = path.read_bytes()
    half = len(data) // 2
    for content in data[:-half] + bytes(half), (FORMAT_1 / "guided-two_step" / path.name).read_bytes():
        path.write_bytes(content)
        with pytest.raises(ModelError, match="checksum"):
            Inducer.load(model_directory)


def test_load_validates_format_1_arrays(tmp_path):
    path = shutil.copytree(FORMAT_1 / "guided-two_step", tmp_path / "model") / "arrays.safetensors"
    save_file(load_file(path) | {"roles.dense_": np.zeros((4, 7), np.float32)}, path)
    with pytest.raises(ModelError, match=r"embedding_weights_ must have shape \(4, 16\), found \(4, 7\)"):
        Inducer.load(path.parent)


def test_load_accepts_a_moved_encoder_and_rejects_other_weights(
    saved_model_directory, encoder, make_encoder, demo_sentences, tmp_path
):
    moved = Inducer.load(saved_model_directory, encoder=str(shutil.copytree(encoder, tmp_path / "moved")))
    assert moved.label(demo_sentences) == moved.labels_
    moved.save(tmp_path / "resaved")
    assert Inducer.load(tmp_path / "resaved").embedder.name == str(tmp_path / "moved")
    digest = moved.embedder_.get_identity()["digest"]
    with pytest.raises(ModelError, match=f"another encoder.*{digest}.*digest"):
        Inducer.load(tmp_path / "resaved", encoder=make_encoder(seed=1)).label(demo_sentences[:2])


@pytest.mark.parametrize("name", ["guided-two_step", "graph-paper"])
def test_format_1_model_rejects_an_encoder_of_another_width(encoder, demo_sentences, name):
    with pytest.raises(ModelError, match=r"width 16.*width 32"):
        Inducer.load(FORMAT_1 / name, encoder=encoder).label(demo_sentences[:2])


def test_fit_with_gold_records_scores_and_changes_no_label(model, demo_gold, demo_file, encoder):
    scored = Inducer(embedder=encoder).fit(demo_gold, development=demo_gold[:20])
    assert scored.labels_ == model.labels_
    assert (model.scores_, scored.scores_) == (None, model.evaluate(demo_gold).to_json())
    config = scored.training_config_
    assert (config["corpus"], config["dev"]) == ([Path(demo_file).name], Path(demo_file).name)
    assert config["reader"]["format"] == "auto"


def find_files_containing(directory, text):
    return [
        path.name for path in directory.rglob("*") if path.is_file() and text.encode() in path.read_bytes()
    ]


def test_save_writes_absolute_path_only_to_manifest(saved_model_directory, demo_file, encoder):
    assert find_files_containing(saved_model_directory, str(Path(demo_file).parent)) == []
    assert find_files_containing(saved_model_directory, encoder) == ["model.json"]


def test_saving_a_migrated_model_removes_absolute_corpus_paths(tmp_path):
    directory = shutil.copytree(FORMAT_1 / "deep-lemma", tmp_path / "old")
    manifest = json.loads((directory / "model.json").read_text())
    manifest["origin"] = {
        "corpus": ["/private/texts/corpus.conllu"],
        "dev": "/private/dev.conllu",
        "reader": {"trees": "/private/trees.conllu", "parser": "/parsers/english"},
    }
    (directory / "model.json").write_text(json.dumps(manifest))
    labels_path = directory / "labels.jsonl"
    labels_path.write_text(labels_path.read_text().replace('"corpus.', '"/private/texts/corpus.'))
    (model := Inducer.load(directory)).save(tmp_path / "new")
    assert find_files_containing(tmp_path / "new", "/private") == []
    assert find_files_containing(tmp_path / "new", "/parsers") == []
    assert model.evaluate(read_gold(FORMAT_1 / "corpus.conllu")).predicates == len(model.labels_)
    assert {label.file for label in model.labels_} == {"corpus.conllu"}


@pytest.mark.parametrize(
    ("writer", "hint"),
    [("serialization.write_report", "recon-srl report"), ("tensorboard.write_events", "overwrite=True")],
)
def test_save_keeps_the_model_if_a_derived_file_fails(
    model_directory, demo_sentences, monkeypatch, caplog, writer, hint
):
    def raise_error(*arguments):
        raise RuntimeError("broken")

    old_files = [model_directory / "report.html", *model_directory.glob("tensorboard/events*")]
    old_contents = {path.read_bytes() for path in old_files}
    monkeypatch.setattr(f"recon_srl.pipeline.{writer}", raise_error)
    model = Inducer(roles="deep", frames="lemma").fit(demo_sentences)
    model.save(model_directory, overwrite=True)
    assert Inducer.load(model_directory).labels_ == model.labels_
    assert hint in caplog.text
    assert (model_directory / "report.html").exists() == ("events" in writer)
    assert not old_contents & {path.read_bytes() for path in model_directory.rglob("*") if path.is_file()}


def test_save_keeps_permissions_of_report_and_events(model, model_directory):
    def get_modes():
        return sorted(
            (path.is_dir(), stat.S_IMODE(path.stat().st_mode)) for path in model_directory.rglob("*")
        )

    for path in model_directory.rglob("*"):
        path.chmod(0o700 if path.is_dir() else 0o600)
    expected = get_modes()
    model.save(model_directory, overwrite=True)
    assert get_modes() == expected
    assert all(path.stat().st_size for path in model_directory.rglob("*") if path.is_file())
