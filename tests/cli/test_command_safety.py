"""Commands preserve the user's files, and leak neither paths nor control codes."""

import json
import shutil
from pathlib import Path

import pytest

from recon_srl import Inducer
from recon_srl.cli.inputs import EXPORT_ENTRIES, MODEL_ENTRIES
from recon_srl.corpus import read_labels

BASELINE_SETTINGS = "roles=deep", "frames=lemma"
CORRECTIONS = "frames: {Buying: [buy]}\n"


def read_tree(directory):
    return {path: path.read_bytes() for path in Path(directory).rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "arguments",
    [
        "correct model d/config.yaml --out d",
        "correct model model/config.yaml --out model",
        "correct d/tensorboard/model model/config.yaml --out d",
        "export d/frames/model --format propbank --out d",
        "label model story.gold_skel --out story.conllu",
        "label model story.gold_skel reader.trees=d --out d/tensorboard/story.conllu",
        "label model semeval.txt reader.trees=story.conllu --out story.conllu",
        "label model data=ewt data.root=d split=dev --out d/tensorboard/dev.conllu",
        "label model story.conllu embedder.name=encoder --format jsonl --out encoder/config.json",
        "label model story.conllu reader.parser=d --out d/tensorboard/story.conllu",
        "train d --out d",
        "train link.conllu --out d",
        "train story.conllu dev=d/tensorboard/dev.conllu --out d",
        "train story.conllu --seeds d/config.yaml --out d",
        "train story.conllu embedder.name=encoder --out encoder",
        "train data=ewt data.root=d split=dev --out d",
        "sweep d/sweep.csv --out d",
    ],
)
def test_overwrite_refuses_to_replace_input(
    run_cli, saved_model_directory, encoder, repository_root, arguments
):
    for name in "model", "d/tensorboard/model", "d/frames/model":
        shutil.copytree(saved_model_directory, name)
    shutil.copytree(encoder, "encoder")
    for name in "story.gold_skel", "story.conllu", "semeval.txt":
        shutil.copy(repository_root / "tests/corpus/samples" / name, name)
    for name in "d/tensorboard/story.conllu", "d/tensorboard/dev.conllu", "d/sweep.csv":
        shutil.copy("story.conllu", name)
    Path("d/config.yaml").write_text(CORRECTIONS)
    Path("link.conllu").symlink_to("d/tensorboard/story.conllu")
    before = read_tree(".")
    with pytest.raises(SystemExit, match="among this command's inputs"):
        run_cli(*arguments.split(), "--overwrite")
    assert read_tree(".") == before


def test_overwrite_accepts_inputs_that_are_not_replaced(run_cli, demo_file):
    Path("model").mkdir()
    shutil.copy(demo_file, "model/corpus.txt")
    Path("model/corpus.conllu").write_text("old output")
    run_cli("train", "model/corpus.txt", "--out", "model", "--overwrite", *BASELINE_SETTINGS)
    run_cli("label", "model", "model/corpus.txt", "--out", "model/corpus.conllu", "--overwrite")
    Path("model/corrections.yaml").write_text(CORRECTIONS)
    run_cli("correct", "model", "model/corrections.yaml", "--out", "model", "--overwrite")
    assert Inducer.load("model").lexicon["buy"].name == "Buying"
    assert Path("model/corrections.yaml").read_text() == CORRECTIONS
    assert Path("model/corpus.txt").read_bytes() == demo_file.read_bytes()


def test_declared_entries_match_output(run_cli, saved_model_directory):
    assert {path.name for path in saved_model_directory.iterdir()} == set(MODEL_ENTRIES)
    for format, entries in EXPORT_ENTRIES.items():
        run_cli("export", saved_model_directory, "--format", format, "--out", format)
        assert {path.name for path in Path(format).iterdir()} == set(entries)


def test_shared_files_omit_parent_directories(
    run_cli, tmp_path, demo_file, repository_root, encoder, monkeypatch
):
    private_directory = tmp_path / "confidential"
    for name in "texts/sub/a.conllu", "root/train.conllu", "dev.conllu":
        (private_directory / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(demo_file, private_directory / name)
    seeds = shutil.copy(repository_root / "examples/seeds-english.yaml", private_directory)
    Path("work").mkdir()
    monkeypatch.chdir("work")
    settings = (
        "data=ewt data.root=../confidential/root dev=../confidential/dev.conllu frames=lemma "
        "reader.trees=../confidential/texts roles.epochs=1"
    )
    run_cli(
        "train",
        private_directory / "texts",
        "--seeds",
        seeds,
        "--out",
        "model",
        f"embedder.name={encoder}",
        *settings.split(),
    )
    run_cli("label", "model", private_directory / "texts", "--out", "labels.jsonl")
    for format in "json", "csv", "propbank", "framenet":
        run_cli("export", "model", "--format", format, "--out", format)
    assert [path for path, content in read_tree(".").items() if b"confidential" in content] == []
    assert {label.file for label in read_labels("model/labels.jsonl")} == {
        "train.conllu",
        "texts/sub/a.conllu",
    }
    assert Inducer.load("model").training_config_["data"]["root"] == "root"


def test_label_and_evaluate_accept_moved_encoder(run_cli, demo_file, encoder):
    shutil.copytree(encoder, "before")
    run_cli("train", demo_file, "--out", "model", "roles=deep", "embedder.name=before")
    Path("before").rename("after")
    run_cli("label", "model", demo_file, "--out", "labels.jsonl", "embedder.name=after")
    assert Path("labels.jsonl").read_text() == Path("model/labels.jsonl").read_text()
    scores = run_cli("evaluate", "model", demo_file, "--json", "embedder.name=after")
    assert json.loads(scores) == Inducer.load("model").scores_


def test_cache_clear_deletes_only_cache_files(run_cli, empty_cache, tmp_path):
    digest = "0" * 64
    cache_files = [
        "vectors/vectors-1.sqlite",
        "vectors/vectors-1.sqlite-journal",
        f"checkpoints/{digest}.safetensors",
        "checkpoints/.recon-srl-abcd1234/partial",
        "datasets/recon-srl-1/up/de-up-dev.conllu",
        "datasets/recon-srl-1/framenet/release.zip",
        f"datasets/recon-srl-1/framenet/fulltext-dev.{digest[:12]}.conllu.gz",
    ]
    user_files = [
        "checkpoints/my.pt",
        "checkpoints/model.safetensors",
        f"checkpoints/run/{digest}.safetensors",
        "vectors/glove.txt",
        "datasets/ewt/train.conllu.gz",
        "datasets/recon-srl-1/ewt/notes.txt",
        f"../elsewhere/{digest}.json.gz",
    ]
    for name in cache_files + user_files:
        (empty_cache / name).parent.mkdir(parents=True, exist_ok=True)
        (empty_cache / name).write_text("12345")
    (empty_cache / "parses").symlink_to(tmp_path / "elsewhere")
    sizes = dict(line.split()[:2] for line in run_cli("cache").splitlines()[1:])
    assert sizes == {"vectors": "10", "parses": "0", "checkpoints": "10", "datasets": "15"}
    run_cli("cache", "--clear")
    assert [name for name in cache_files + user_files if (empty_cache / name).exists()] == user_files


def test_messages_escape_control_codes(run_cli, demo_file, caplog):
    name = "a\x1b]0;title\x07\x9b\u202e"
    Path(name).mkdir()
    shutil.copy(demo_file, name)
    Path(name, "picture.png").touch()
    outputs = [run_cli("train", name, "--out", f"{name}/model", *BASELINE_SETTINGS), caplog.text]
    outputs.append(run_cli("report", f"{name}/model"))
    for arguments in ("train", f"{name}/missing", "--out", "m"), ("report", name):
        with pytest.raises(SystemExit) as exception_info:
            run_cli(*arguments)
        outputs.append(str(exception_info.value))
    for text in outputs:
        assert r"a\x1b]0;title\x07\x9b\u202e" in text
        assert not set("\x1b\x07\x9b\u202e") & set(text)


def test_hydra_chdir_keeps_relative_paths(
    run_python, repository_root, tmp_path, demo_file, encoder, monkeypatch
):
    (tmp_path / "data/ewt").mkdir(parents=True)
    shutil.copy(demo_file, tmp_path / "a.conllu")
    shutil.copy(demo_file, tmp_path / "data/ewt/test.conllu")
    shutil.copytree(encoder, tmp_path / "encoder")
    monkeypatch.setenv("RECON_SRL_CACHE", "cache")
    monkeypatch.setenv("RECON_SRL_DATA", "data")
    settings = "corpus=a.conllu dev=a.conllu out=model roles=deep embedder.name=encoder hydra.job.chdir=true"
    run_python(repository_root / "train.py", *settings.split())
    scores = run_python(
        repository_root / "evaluate.py", "model=model", "data=ewt", "json=true", "hydra.job.chdir=true"
    )
    assert json.loads(scores) == Inducer.load(tmp_path / "model").scores_
    assert (tmp_path / "cache/vectors").is_dir()
