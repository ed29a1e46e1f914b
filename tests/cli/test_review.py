import json
import shutil
import signal
import subprocess
import sys
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from recon_srl import Inducer
from recon_srl.cli.review import open_review
from recon_srl.common import replacement
from recon_srl.common.errors import ReconError
from recon_srl.lexicon.review.server import open_listener

RUN_WITHOUT_TORCH = """
import sys
from recon_srl.cli import app

app(standalone_mode=False)
assert "torch" not in sys.modules
"""


def call_endpoint(address, endpoint, **parameters):
    url = urlsplit(address)
    connection = HTTPConnection(url.netloc)
    connection.request("POST", url.path + endpoint, json.dumps(parameters))
    content = json.load(connection.getresponse())
    connection.close()
    return content["status"]


def read_files(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir() if path.is_file()}


@pytest.fixture
def start_review(saved_model_directory, tmp_path):
    """Return a function that starts the command, and returns its process and its address."""
    processes = []

    def start_process():
        arguments = ["review", saved_model_directory, "--out", tmp_path / "out", "--no-browser"]
        command = [sys.executable, "-c", RUN_WITHOUT_TORCH, *arguments]
        processes.append(process := subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        address = process.stdout.readline().strip()
        assert address.startswith("http://127.0.0.1:")
        return process, address

    yield start_process
    for process in processes:
        process.kill()
        process.communicate()


@pytest.fixture
def output_directory(saved_model_directory, tmp_path):
    """The output of a finished review, which started with a hand-written corrections file."""
    (directory := tmp_path / "out").mkdir()
    (directory / "corrections.yaml").write_text("frames: {First: f1}  # mine\n")
    with open_review(saved_model_directory, directory):
        pass
    return directory


def test_review_resumes_after_each_signal(start_review, saved_model_directory, run_cli, tmp_path):
    process, address = start_review()
    for revision, name in enumerate(["A", "B"]):
        correction_round = {"frames": {name: [f"f{revision + 1}"]}}
        call_endpoint(address, "edit", revision=revision, description=name, round=correction_round)
    with pytest.raises(SystemExit, match="another recon-srl review"):
        run_cli("review", saved_model_directory, "--out", "out", "--no-browser")
    process.kill()
    process.wait()

    process, address = start_review()
    assert call_endpoint(address, "status", revision=0)["history"] == ["A", "B"]
    process.send_signal(signal.SIGINT)
    assert process.wait() == 0
    assert Inducer.load(tmp_path / "out").lexicon["f2"].name == "B"

    process, address = start_review()
    assert call_endpoint(address, "status", revision=0)["saveState"] == "saved"
    assert call_endpoint(address, "undo", revision=0)["history"] == ["A"]
    process.terminate()
    assert process.wait() == 0
    assert [path.name for path in tmp_path.glob("out/corrections*")] == ["corrections.yaml"]
    run_cli("correct", saved_model_directory, "out/corrections.yaml", "--out", "corrected")
    reviewed_files, corrected_files = read_files(tmp_path / "out"), read_files(tmp_path / "corrected")
    assert all(reviewed_files[name] == corrected_files[name] for name in ("model.json", "labels.jsonl"))
    assert "B" not in Inducer.load(tmp_path / "out").lexicon


def test_review_refuses_to_replace_other_output(output_directory, saved_model_directory, run_cli, tmp_path):
    assert Inducer.load(output_directory).lexicon["f1"].name == "First"
    assert (output_directory / "corrections.yaml").read_text() == "frames: {First: f1}  # mine\n"
    other_model = shutil.copytree(output_directory, tmp_path / "other", ignore=lambda *_: ["review.json"])
    replaced_output = shutil.copytree(output_directory, tmp_path / "replaced")
    shutil.copy(saved_model_directory / "model.json", replaced_output)
    for model_directory, directory, message in [
        (other_model, other_model, "is the model under review"),
        (saved_model_directory, other_model, "is not the output of a review"),
        (other_model, output_directory, "has the review of another model"),
        (saved_model_directory, replaced_output, "another command has replaced the model"),
    ]:
        files = read_files(directory)
        with pytest.raises(SystemExit, match=message):
            run_cli("review", model_directory, "--out", directory, "--no-browser")
        assert read_files(directory) == files


def test_review_resumes_after_interrupted_save(output_directory, saved_model_directory, monkeypatch):
    def invalidate_manifest(_, target):
        (target / "model.json").write_text("invalid")
        raise OSError(5, "Input/output error")

    (output_directory / "corrections.yaml").write_text("frames: {Second: f1}")
    with monkeypatch.context() as patch:
        patch.setattr(replacement, "_replace_entries", invalidate_manifest)
        with (
            pytest.raises(ReconError, match="cannot write"),
            open_review(saved_model_directory, output_directory),
        ):
            pass
    with open_review(saved_model_directory, output_directory):
        pass
    assert Inducer.load(output_directory).lexicon["f1"].name == "Second"
    assert not list(output_directory.glob(".recon-srl-*/"))


def test_review_reports_busy_port_before_writing(saved_model_directory, run_cli, tmp_path):
    with open_listener(0) as listener, pytest.raises(SystemExit, match="cannot listen on port"):
        run_cli("review", saved_model_directory, "--out", "out", "--port", listener.getsockname()[1])
    assert not (tmp_path / "out").exists()
