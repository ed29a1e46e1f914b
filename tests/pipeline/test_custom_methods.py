"""A user's own methods train, save and load, through entry points or `register_method`."""

import json
import re
import shutil
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from recon_srl import Inducer, ReconError, declare_state, register_method, report_epoch
from recon_srl.common.processes import map_on_processes
from recon_srl.frames import LemmaFrames, TwoStepFrames
from recon_srl.pipeline.registry import REGISTRIES
from recon_srl.roles import DeepRoles, GuidedRoles, RolePredictions

DOCUMENT = (Path(__file__).resolve().parents[2] / "docs/extending.md").read_text("utf-8")
EXAMPLE_CODE, EXAMPLE_PROJECT = (
    re.search(rf"```{language}\n(.*?)```", DOCUMENT, re.DOTALL)[1] for language in ("python", "toml")
)


@pytest.fixture(autouse=True)
def empty_registries(monkeypatch):
    for registry in REGISTRIES.values():
        monkeypatch.setattr(registry, "_registered_classes", {})


@pytest.fixture
def install_package(tmp_path, monkeypatch):
    """Return a function that installs a one-module package for this process and its children."""
    (site_directory := tmp_path / "site").mkdir()
    monkeypatch.syspath_prepend(site_directory)
    monkeypatch.setenv("PYTHONPATH", str(site_directory), prepend=":")

    def write_package(name, code, entry_points):
        module_name = name.replace("-", "_")
        (site_directory / f"{module_name}.py").write_text(code)
        (metadata_directory := site_directory / f"{module_name}-1.0.dist-info").mkdir()
        (metadata_directory / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
        sections = [
            f"[{group}]\n" + "".join(f"{key} = {value}\n" for key, value in entries.items())
            for group, entries in entry_points.items()
        ]
        (metadata_directory / "entry_points.txt").write_text("".join(sections))
        monkeypatch.syspath_prepend(site_directory)  # invalidates the import caches
        return metadata_directory

    yield write_package
    for path in site_directory.glob("*.py"):
        sys.modules.pop(path.stem, None)


@pytest.fixture
def example_package(install_package):
    project = tomllib.loads(EXAMPLE_PROJECT)["project"]
    return install_package(project["name"], EXAMPLE_CODE, project["entry-points"])


def test_documented_example_trains_loads_labels_and_reports(example_package, run_cli, demo_sentences):
    outputs = [run_cli(*line.split()) for line in re.findall(r"^    recon-srl (.*)", DOCUMENT, re.MULTILINE)]
    assert ["roles, per-verb purity" in output for output in outputs] == [True, True]
    Path("model/report.html").unlink()
    run_cli("report", "model")
    assert Path("model/report.html").is_file()
    model = Inducer.load("model")
    assert model.roles_.get_config() == {"name": "position", "count": 4}
    labels = model.label(demo_sentences, mapper=lambda function, items: map_on_processes(function, items, 1))
    assert labels == model.labels_
    assert {argument.role for label in labels for argument in label.arguments} == {"r1", "r2", "r3", "r4"}
    with pytest.raises(SystemExit, match=r"valid settings are roles\.name, roles\.count"):
        run_cli("train", "data=demo", "roles=position", "roles.size=3", "--out", "other")


def test_documented_example_runs_in_parallel_multirun(example_package, run_python, repository_root, tmp_path):
    arguments = re.search(r"^    python train.py (.*)", DOCUMENT, re.MULTILINE)[1].split()
    launcher = "hydra/launcher=joblib", "hydra.launcher.n_jobs=2", "hydra.sweep.dir=runs"
    output = run_python(repository_root / "train.py", *arguments, *launcher)
    assert re.search(r"roles_per_verb\s+roles=position +1 .*\n +roles=syntf +1 ", output)
    assert type(Inducer.load(tmp_path / "runs/0/model").roles_).__name__ == "PositionRoles"


def test_load_names_missing_package_and_imports_nothing(example_package, demo_sentences, tmp_path):
    Inducer(roles="position", frames="lemma").fit(demo_sentences).save(tmp_path / "model")
    shutil.rmtree(example_package)
    del sys.modules["position_roles"]
    with pytest.raises(ReconError, match="roles=position: it is in the package position-roles, which is not"):
        Inducer.load(tmp_path / "model")
    manifest = json.loads((path := tmp_path / "model/model.json").read_text())
    del manifest["training_config"]["custom_methods"]
    manifest["settings"]["roles"]["name"] = "position_roles:PositionRoles"
    path.write_text(json.dumps(manifest))
    with pytest.raises(ReconError, match="unknown method"):
        Inducer.load(tmp_path / "model")
    assert "position_roles" not in sys.modules


@pytest.mark.parametrize(
    ("name", "code", "message"),
    [
        (
            "mine",
            "1 / 0",
            "frames=mine from the package broken: importing broken:Mine raised ZeroDivisionError",
        ),
        ("mine", "from recon_srl.roles import DeepRoles as Mine", "not a subclass of FrameMethod"),
        ("mine", "from recon_srl.frames import *\nclass Mine(LemmaFrames): pass", "must set name = 'mine'"),
        ("paper", "", "frames=paper is defined by the packages broken and recon-srl"),
    ],
)
def test_invalid_entry_point_affects_only_its_name(install_package, run_cli, name, code, message):
    install_package("broken", code, {"recon_srl.frames": {name: "broken:Mine"}})
    run_cli("train", "data=demo", "roles=deep", "frames=lemma", "--out", "model")
    with pytest.raises(SystemExit, match=f"there is no frames=other: use .*{name}"):
        run_cli("train", "data=demo", "frames=other", "--out", "other")
    assert "broken" not in sys.modules
    with pytest.raises(SystemExit, match=f"^error: .*{message}"):
        run_cli("train", "data=demo", f"frames={name}", "--out", "other")


def test_two_packages_cannot_share_a_name(example_package, install_package):
    install_package("other", EXAMPLE_CODE, {"recon_srl.roles": {"position": "other:PositionRoles"}})
    with pytest.raises(ReconError, match="packages other and position-roles"):
        Inducer(roles="position")


class SingleFrame(LemmaFrames):
    def predict(self, clauses, vectors):
        return np.zeros(len(clauses), dtype=np.int64)


def test_unregistered_subclass_saves_and_loads_only_as_itself(demo_sentences, tmp_path, caplog):
    Inducer(roles="deep", frames=SingleFrame()).fit(demo_sentences).save(tmp_path / "model")
    assert "SingleFrame is not registered" in caplog.text
    with pytest.raises(ReconError, match=r"frames=SingleFrame: .*register_method\(SingleFrame\)"):
        Inducer.load(tmp_path / "model")
    register_method(type("Other", (LemmaFrames,), {"name": "SingleFrame"}))
    with pytest.raises(ReconError, match="needs the class SingleFrame, but frames=SingleFrame is Other"):
        Inducer.load(tmp_path / "model")
    REGISTRIES["frames"]._registered_classes.clear()
    assert register_method(SingleFrame) is SingleFrame
    assert len({label.frame for label in Inducer.load(tmp_path / "model").label(demo_sentences)}) == 1


def test_register_method_replaces_redefined_class():
    for count in 2, 3:
        register_method(type("Mine", (DeepRoles,), {"__annotations__": {"count": int}, "count": count}))
        assert Inducer(roles="Mine").roles.count == count


def test_invalid_class_is_rejected_before_training():
    class Clashing(DeepRoles):
        name = "deep"

    class Unsavable(DeepRoles):
        path: Path

    for call, message in [
        (lambda: register_method(Clashing), "has the name 'deep', but roles=deep is recon_srl"),
        (lambda: Inducer(roles=Clashing()).fit([]), "has the name 'deep'"),
        (lambda: Inducer(roles=Unsavable(path="a")).fit([]), "must be JSON values"),
        (lambda: Inducer(roles=register_method(Unsavable).name), "roles.path needs a value"),
        (lambda: Inducer(roles=LemmaFrames()).fit([]), "must be a name or a RoleMethod"),
        (lambda: register_method(DeepRoles()), "must be a subclass"),
    ]:
        with pytest.raises(ReconError, match=message):
            call()


class StatefulRoles(DeepRoles):
    sizes_: dict[int, int] = declare_state()

    def fit(self, clauses, vectors, **options):
        self.sizes_, self.undeclared_ = {}, 1
        for number in 1, 2:
            report_epoch(number, {"loss": np.float32(1 / number)})
        return super().fit(clauses, vectors, **options)


def test_save_checks_state_and_writes_reported_epochs(demo_sentences, tmp_path, caplog):
    model = Inducer(roles=StatefulRoles(), frames="lemma").fit(demo_sentences)
    for invalid_value in {1: 2}, {3}:  # JSON has neither integer keys nor sets
        model.roles_.sizes_ = invalid_value
        with pytest.raises(ReconError, match="StatefulRoles does not match its declarations: sizes_"):
            model.save(tmp_path / "model")
    model.roles_.sizes_ = {}
    model.save(tmp_path / "model")
    assert "will lack the attributes undeclared_" in caplog.text
    losses = EventAccumulator(str(tmp_path / "model/tensorboard")).Reload().Scalars("roles/loss")
    assert [(loss.step, loss.value) for loss in losses] == [(1, 1), (2, 0.5)]


class AlternatingRoles(GuidedRoles):
    def predict(self, clauses, vectors):
        ids = np.array([clause.sentence.number % 2 for clause in clauses for _ in clause.arguments])
        return RolePredictions(ids, np.ones(len(ids)))


class AlternatingFrames(TwoStepFrames):
    def fit(self, clauses, vectors, *, seed=0):
        return super().fit(clauses, vectors, seed=seed)

    def predict(self, clauses, vectors):
        return np.array([clause.sentence.number % 2 for clause in clauses])


@pytest.mark.parametrize(
    ("methods", "get_class"),
    [
        ({"roles": AlternatingRoles(epochs=1), "frames": "lemma"}, lambda label: label.arguments[0].role),
        ({"roles": "deep", "frames": AlternatingFrames()}, lambda label: label.frame),
    ],
)
def test_distillation_does_not_bypass_subclass(demo_sentences, encoder, methods, get_class):
    labels = Inducer(**methods, embedder=encoder).fit(demo_sentences[:80]).label(demo_sentences[:80])
    assert len({(label.sentence % 2, get_class(label)) for label in labels if label.arguments}) == 2
