import json
import shutil
from pathlib import Path

import conllu
import pytest

from recon_srl import Inducer
from recon_srl.cli.config import TrainConfig
from recon_srl.cli.hydra_config import compose_config
from recon_srl.cli.inputs import SWEEP_ENTRIES
from recon_srl.cli.jobs import build_inducer
from recon_srl.corpus import read_labels
from recon_srl.frames import FRAME_METHODS
from recon_srl.roles import ROLE_METHODS

FAST_SETTINGS = "roles=paper", "frames=lemma"


def read_predictions(path):
    return [
        (label.frame, [(argument.id, argument.role, argument.slot) for argument in label.arguments])
        for label in read_labels(path)
    ]


def test_label_and_evaluate_reproduce_training_output(run_cli, demo_file, encoder):
    corpus = shutil.copy(demo_file, "données = mein Korpus (2).conllu")
    assert "typical fillers" in run_cli("train", corpus, "--out", "model", f"embedder.name={encoder}")
    run_cli("label", "model", corpus, "--out", "relabelled.jsonl")
    assert Path("relabelled.jsonl").read_text() == Path("model/labels.jsonl").read_text()
    scores = [
        json.loads(run_cli("evaluate", system, corpus, "--json")) for system in ("model", "relabelled.jsonl")
    ]
    assert scores[0] == scores[1] == Inducer.load("model").scores_


def test_label_writes_valid_conllu_that_round_trips(run_cli, saved_model_directory, demo_file):
    run_cli("label", saved_model_directory, demo_file, "--out", "out.conllu")
    assert len(conllu.parse(Path("out.conllu").read_text())) == 369
    scores = json.loads(run_cli("evaluate", saved_model_directory, "out.conllu", "--json"))
    assert scores["system"]["roles_bcubed"] == scores["system"]["frames_bcubed"] == [100, 100, 100]
    assert "a model's output" in scores["cautions"][-1]


@pytest.fixture
def gold_file(run_cli, run_python, shared, encoder):
    """A gold corpus, with the models `gold` and `blind` trained on it with and without its labels."""
    gold = Path("gold.conllu")
    gold.write_text(
        "\n\n".join((shared / "data/up/de-up-dev.conllu").read_text().split("\n\n")[:150]) + "\n\n"
    )
    Path("blind.conllu").write_text(run_python(shared / "tools/blind.py", gold))
    for name in "gold", "blind":
        run_cli("train", f"{name}.conllu", "--out", name, f"embedder.name={encoder}")
    return gold


def test_train_ignores_gold_labels(gold_file):
    assert read_predictions("gold/labels.jsonl") == read_predictions("blind/labels.jsonl")


def test_scores_match_reference_scorer(run_cli, run_python, shared, gold_file):
    actual = json.loads(run_cli("evaluate", "blind", gold_file, "--json"))
    expected = json.loads(run_python(shared / "tools/score.py", gold_file, "blind/labels.jsonl"))
    for name, score in expected["system"].items():
        assert actual["system"][name] == pytest.approx(score, abs=0.01)


def test_train_scores_only_annotated_sentences(run_cli, demo_file, repository_root):
    run_cli(
        "train",
        repository_root / "tests/corpus/samples/plain.conllu",
        "data=demo",
        "--out",
        "model",
        *FAST_SETTINGS,
    )
    model = Inducer.load("model")
    assert model.scores_["predicates"] == demo_file.read_text().count("\tV\t") + demo_file.read_text().count(
        "\tV\n"
    )
    assert len(model.labels_) > model.scores_["predicates"]


def test_train_selects_epoch_with_best_development_score(run_cli):
    run_cli("train", "data=demo", "dev=dev", "select_epoch=true", "--out", "model", *FAST_SETTINGS)
    model = Inducer.load("model")
    best_f1 = max(row["development_f1"] for row in model.roles_.history_)
    assert model.scores_["system"]["roles_per_verb"][2] == pytest.approx(best_f1, abs=0.01)


def test_correct_applies_to_new_text_and_preserves_source_model(run_cli, demo_file):
    run_cli("train", "data=demo", "--out", "model", "roles=deep", "frames=lemma")
    Path("fix.yaml").write_text("frames: {Buying: [buy, purchase]}\nslots: {Buying: {Buyer: subject}}")
    run_cli("correct", "model", "fix.yaml", "--out", "fixed")
    run_cli("label", "fixed", demo_file, "--out", "new.jsonl")
    buying = [label for label in read_labels("new.jsonl") if label.frame_name == "Buying"]
    assert {label.predicate.lemma for label in buying} == {"buy", "purchase"}
    assert buying[0].arguments[0].slot_name == "Buyer"
    assert list(Inducer.load("model").lexicon["buy"].verbs) == ["buy"]


def test_train_names_roles_from_seed_words(run_cli, encoder, repository_root):
    seeds = repository_root / "examples/seeds-english.yaml"
    run_cli(
        "train", "data=demo", "--seeds", seeds, "--out", "model", f"embedder.name={encoder}", "frames=lemma"
    )
    arguments = [argument for label in read_labels("model/labels.jsonl") for argument in label.arguments]
    assert {argument.role for argument in arguments if argument.lemma == "here"} == {"place"}


def test_sweep_writes_tables_and_plots(run_cli, encoder):
    settings = f"embedder.name={encoder}", "frames.layers=[1]"
    run_cli("sweep", "data=demo", "--out", "sweep", "--size", "40", "--runs", "2", *settings)
    assert {"sweep.md", "scores.png"} <= {path.name for path in Path("sweep").iterdir()}
    assert {path.name for path in Path("sweep").iterdir()} == set(SWEEP_ENTRIES)


def test_cache_clear_preserves_user_files(run_cli, encoder, empty_cache):
    run_cli("train", "data=demo", "--out", "model", f"embedder.name={encoder}", "roles=deep")
    (empty_cache / "user_file").write_text("")
    assert run_cli("cache").count("0 bytes") == 3
    assert run_cli("cache", "--clear").count("0 bytes") == 4
    assert (empty_cache / "user_file").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing.conllu", "missing.conllu: "),
        ("empty.conllu", "empty.conllu: "),
        ("bad.conllu", "bad.conllu:1: "),
        ("", "name a corpus"),
        ("data=demo roles=best", "there is no roles=best"),
        ("data=demo roles.epoch=3", "roles.epochs"),
        ("data=demo roles.epochs=-1", "epochs cannot be -1"),
        ("data=demo select_epoch=true roles=paper frames=lemma", "set dev"),
        ("data=demo embedder.name=./nowhere", "cannot load the encoder"),
        ("data=conll2008", "licensed"),
        ("bad.conllu corpus=empty.conllu", "corpus is given twice"),
    ],
)
def test_train_rejects_invalid_input_without_writing(run_cli, arguments, message):
    Path("empty.conllu").touch()
    Path("bad.conllu").write_text("1\tGo\tgo\tVERB\t_\t_\t7\troot\t_\t_\n")
    with pytest.raises(SystemExit, match=f"error: .*{message}"):
        run_cli("train", *arguments.split(), "--out", "model")
    assert {path.name for path in Path().iterdir()} == {"empty.conllu", "bad.conllu"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("label model texts/a.conllu --out texts/a.conllu", "inputs"),
        ("label model texts --out texts/a.conllu", "inputs"),
        ("label model texts --out model/labels.jsonl", "inputs"),
        ("export model --format json --out model/model.json", "inputs"),
        ("label model texts --format jsonl --out -", "standard output"),
        ("train missing.conllu --out texts/a.conllu", "is a file"),
        ("train missing.conllu --out texts/a.conllu/model", "not a writable directory"),
    ],
)
def test_commands_validate_output_path_first(run_cli, saved_model_directory, demo_file, arguments, message):
    shutil.copytree(saved_model_directory, "model")
    Path("texts").mkdir()
    shutil.copy(demo_file, "texts/a.conllu")
    with pytest.raises(SystemExit, match=message):
        run_cli(*arguments.split(), "--overwrite")


def test_train_replaces_unencodable_output_characters(run_python, repository_root, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    corpus = repository_root / "tests/corpus/samples/plain.conllu"
    assert "caf?" in run_python(
        repository_root / "train.py", f"corpus='{corpus}'", "roles=deep", "frames=lemma"
    )


def test_help_imports_no_heavy_library(run_python):
    code = "import sys, recon_srl.cli as c; c.app(['--help'], standalone_mode=False); print(*sys.modules)"
    output_tokens = set(run_python("-c", code).split())
    assert "evaluate" in output_tokens
    assert not {"torch", "transformers", "numpy", "hydra", "pydantic"} & output_tokens


def test_hydra_applications_sweep_in_parallel_and_evaluate(run_python, repository_root, tmp_path):
    launcher = "hydra/launcher=joblib", "hydra.launcher.n_jobs=2", "hydra.sweep.dir=runs"
    run_python(repository_root / "train.py", "-m", "data=demo", "roles=syntf,deep", "frames=lemma", *launcher)
    models = [Inducer.load(tmp_path / f"runs/{job_index}/model") for job_index in (0, 1)]
    assert [model.roles.name for model in models] == ["syntf", "deep"]
    scores = run_python(repository_root / "evaluate.py", "model=runs/1/model", "data=demo", "json=true")
    assert json.loads(scores) == models[1].scores_


@pytest.mark.parametrize(
    ("group", "name"),
    [*(("roles", name) for name in ROLE_METHODS), *(("frames", name) for name in FRAME_METHODS)],
)
def test_hydra_defaults_match_python_defaults(group, name):
    config = compose_config(TrainConfig, [f"{group}={name}"], out="")
    assert build_inducer(config).get_settings() == Inducer(**{group: name}).get_settings()


def test_compose_config_accepts_every_experiment(repository_root):
    for path in (repository_root / "conf/experiment").iterdir():
        config = compose_config(TrainConfig, [f"experiment={path.stem}", "embedder.name=any"], out="")
        assert build_inducer(config).roles.name in ("paper", "graph")
