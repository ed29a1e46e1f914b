"""The log and the TensorBoard events are written during training, and survive its failure."""

import shutil
import signal
import time
from pathlib import Path

import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from recon_srl import Inducer, ReconError
from recon_srl.cli.unfinished_runs import open_run_directory
from recon_srl.roles import PaperRoles
from recon_srl.roles.training import loop

TRAIN = "train", "data=demo", "roles=paper", "roles.epochs=4", "frames=lemma", "--out", "model"


def read_losses(directory):
    events = EventAccumulator(str(directory)).Reload()
    return events.Scalars("roles/loss") if "roles/loss" in events.Tags()["scalars"] else []


def read_files(directory):
    return {path.relative_to(directory): path.read_bytes() for path in directory.rglob("*") if path.is_file()}


@pytest.fixture
def call_after_epoch(monkeypatch, empty_cache):
    """Return a function that makes the training loop call `callback(number)` after each reported epoch."""
    report_epoch = loop.report_epoch
    monkeypatch.setattr("recon_srl.roles.training.checkpoint._MAX_CHECKPOINT_TIME_FRACTION", float("inf"))

    def set_callback(callback):
        def report_and_call(number, *arguments, **options):
            report_epoch(number, *arguments, **options)
            callback(number)

        monkeypatch.setattr(loop, "report_epoch", report_and_call)

    return set_callback


def raise_after_third_epoch(error):
    def raise_error(number):
        if number == 3:
            raise error

    return raise_error


def test_train_flushes_each_epoch_and_saves_its_time(run_cli, call_after_epoch):
    live_times = []

    def check_run_directory(number):
        (run_directory,) = Path("model/unfinished").iterdir()
        losses = read_losses(run_directory)
        assert [loss.step for loss in losses] == list(range(1, number + 1))
        assert f"Epoch {number}: loss " in (run_directory / "train.log").read_text().splitlines()[-1]
        live_times.append(losses[-1].wall_time)

    call_after_epoch(check_run_directory)
    run_cli(*TRAIN)
    assert [loss.wall_time for loss in read_losses("model/tensorboard")] == live_times
    assert len(set(live_times)) == 4
    assert not Path("model/unfinished").exists()


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (ReconError("no space"), "Training failed: no space"),
        (ZeroDivisionError("bug"), "Training failed: ZeroDivisionError: bug\nTraceback"),
        (KeyboardInterrupt(), "Training failed: interrupted"),
    ],
)
def test_failed_run_keeps_curves_and_same_command_resumes(run_cli, call_after_epoch, caplog, error, message):
    call_after_epoch(raise_after_third_epoch(error))
    with pytest.raises((SystemExit, ZeroDivisionError)):
        run_cli(*TRAIN)
    (run_directory,) = Path("model/unfinished").iterdir()
    assert f"kept in {run_directory}" in caplog.text
    assert message in (run_directory / "train.log").read_text()
    failed_losses = read_losses(run_directory)
    assert len(failed_losses) == 3
    call_after_epoch(lambda _: None)
    run_cli(*TRAIN)
    losses = read_losses("model/tensorboard")
    assert [loss.step for loss in losses] == [1, 2, 3, 4]
    assert losses[:2] == failed_losses[:2]  # from the checkpoint, with their times
    assert not Path("model/unfinished").exists()


def test_terminated_overwrite_keeps_old_model(run_cli, call_after_epoch, saved_model_directory):
    model_directory = Path(shutil.copytree(saved_model_directory, "model"))
    call_after_epoch(lambda _: signal.raise_signal(signal.SIGTERM))
    with pytest.raises(SystemExit, match="143"):
        run_cli(*TRAIN, "--overwrite")
    assert read_files(saved_model_directory).items() < read_files(model_directory).items()
    assert "terminated with status 143" in next(model_directory.rglob("train.log")).read_text()
    with pytest.raises(SystemExit, match="already exists"):
        run_cli(*TRAIN)


@pytest.mark.parametrize("options", [(), ("--overwrite",)])
def test_second_run_is_refused_while_first_is_in_progress(run_cli, options):
    with open_run_directory(Path("model")) as run_directory:
        with pytest.raises(SystemExit, match="another run is training a model in model"):
            run_cli("train", "data=demo", "roles=deep", "frames=lemma", "--out", "model", *options)
        assert list(Path("model").glob("*/*")) == [run_directory]
        assert (run_directory / "train.log").exists()


def test_successful_run_keeps_user_files_in_unfinished_directory(run_cli):
    (draft := Path("model/unfinished/draft/notes.txt")).parent.mkdir(parents=True)
    draft.write_text("notes")
    run_cli("train", "data=demo", "roles=deep", "frames=lemma", "--out", "model")
    assert list(Path("model/unfinished").rglob("*.*")) == [draft]


def test_fit_writes_events_to_log_directory(demo_sentences, call_after_epoch, tmp_path):
    call_after_epoch(raise_after_third_epoch(KeyboardInterrupt()))
    start_time = time.time()
    with pytest.raises(KeyboardInterrupt):
        Inducer(roles=PaperRoles(epochs=4), frames="lemma").fit(
            demo_sentences, log_directory=tmp_path / "run"
        )
    losses = read_losses(tmp_path / "run")
    assert [loss.step for loss in losses] == [1, 2, 3]
    assert start_time < losses[0].wall_time < losses[2].wall_time
