"""A multirun ends with one table of scores by setting."""

import csv
import json
import statistics
import subprocess
import sys

import pytest

from recon_srl.cli.multirun import JobRecord, group_jobs


def read_summary(directory, metric):
    with (directory / "summary.csv").open(encoding="utf-8-sig") as file:
        return [row for row in csv.DictReader(file) if row["metric"] == metric]


def test_multiruns_summarize_training_and_evaluation(repository_root, tmp_path):
    def run_script(name, arguments):
        command = [sys.executable, repository_root / name, "-m", "data=demo", *arguments.split()]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    training = run_script(
        "train.py",
        "roles=syntf frames=lemma roles.count=0,3,9 seed=0,1 hydra.sweep.dir=a hydra.job.chdir=true",
    )
    assert training.returncode == 1
    assert training.stdout.count("mean F1") == 1
    assert "job 1 failed: the setting count cannot be 0" in training.stderr
    assert "Traceback" not in training.stderr
    assert "Warning" not in training.stderr
    assert "roles_per_verb: F1 " in (tmp_path / "a/2/train.log").read_text()
    assert "roles_per_verb: F1 " not in training.stderr
    assert [(row["roles.count"], row["runs"], row["failed"]) for row in read_summary(tmp_path / "a", "")] == [
        ("0", "0", "2")
    ]
    rows = read_summary(tmp_path / "a", "roles_per_verb")
    for row, numbers in zip(rows, [(2, 3), (4, 5)], strict=True):
        scores = [json.loads((tmp_path / f"a/{number}/scores.json").read_text()) for number in numbers]
        expected_mean = statistics.mean(each["system"]["roles_per_verb"][2] for each in scores)
        assert (row["runs"], float(row["mean"])) == ("2", pytest.approx(expected_mean, abs=0.01))
        assert float(row["baseline"]) == scores[0]["baseline"]["roles_per_verb"][2]

    evaluation = run_script("evaluate.py", "model=a/2/model,a/3/model,a/4/model json=true hydra.sweep.dir=b")
    assert evaluation.returncode == 0, evaluation.stderr
    assert len([json.loads(line) for line in evaluation.stdout.splitlines()]) == 3
    assert [
        (row["model.roles.count"], row["runs"], row["mean"])
        for row in read_summary(tmp_path / "b", "roles_per_verb")
    ] == [("3", "2", rows[0]["mean"]), ("9", "1", rows[1]["mean"])]


def test_group_jobs_keeps_only_swept_settings():
    records = [
        JobRecord(number=0, overrides={"data": "demo", "roles": roles, "seed": seed}, error=None)
        for roles in ("paper", "deep")
        for seed in "01"
    ]
    assert [run.settings for run in group_jobs(records)] == 2 * [{"roles": "paper"}] + 2 * [{"roles": "deep"}]


def test_group_jobs_pools_only_models_that_differ_in_seed():
    models = {
        "paper-0": {"roles.count": 12, "roles.name": "paper", "seed": 0},
        "paper-1": {"roles.count": 12, "roles.name": "paper", "seed": 1},
        "deep": {"roles.count": 64, "roles.name": "deep", "seed": 0},
        "corrected": {"roles.count": 64, "roles.name": "deep", "seed": 0},
        "labels.jsonl": None,
    }
    records = [
        JobRecord(number=0, overrides={"model": path}, model_settings=settings)
        for path, settings in models.items()
    ]
    assert [run.settings for run in group_jobs(records)] == [
        *2 * [{"model.roles.name": "paper"}],
        *({"model": path} for path in ("deep", "corrected", "labels.jsonl")),
    ]
