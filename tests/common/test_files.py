import errno
import os
import shutil
import stat
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

from recon_srl.common.errors import ReconError
from recon_srl.common.files import write_atomically


def read_contents(directory):
    return {
        str(path.relative_to(directory)): path.read_text() for path in directory.rglob("*") if path.is_file()
    }


def write_directory(path, text, **options):
    with write_atomically(path, **options) as directory:
        directory.mkdir()
        (directory / "model").write_text(text)
        if text == "full":
            raise OSError(errno.ENOSPC, "No space left on device")


def test_write_atomically_requires_overwrite_and_preserves_user_files(tmp_path):
    write_directory(tmp_path / "out", "old")
    (tmp_path / "out" / "notes").write_text("user_data")
    with pytest.raises(ReconError, match="--overwrite"):
        write_directory(tmp_path / "out", "new")
    write_directory(tmp_path / "out", "new", overwrite=True)
    assert read_contents(tmp_path) == {"out/model": "new", "out/notes": "user_data"}


def test_write_atomically_preserves_old_output_on_error(tmp_path):
    write_directory(tmp_path / "out", "old")
    for name in "out", "other":
        with pytest.raises(OSError, match="No space"):
            write_directory(tmp_path / name, "full", overwrite=True)
    assert read_contents(tmp_path) == {"out/model": "old"}


def test_write_atomically_preserves_concurrently_created_directory(tmp_path):
    with pytest.raises(ReconError, match="already exists"), write_atomically(tmp_path / "out") as directory:
        directory.mkdir()
        write_directory(tmp_path / "out", "another run's")
    assert read_contents(tmp_path) == {"out/model": "another run's"}


MODEL_FILES = ("arrays", "model.json", "report.html", "events/one", "events/two")


def write_model(path, text):
    with write_atomically(path, overwrite=True) as directory:
        (directory / "events").mkdir(parents=True)
        for name in (*MODEL_FILES, f"events/{text}"):
            (directory / name).write_text(text)
        assert get_mode(directory.parent) == 0o700


def get_expected_contents(text):
    return dict.fromkeys((*MODEL_FILES, f"events/{text}"), text)


def get_mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def patch_file_operations(monkeypatch, callback):
    """Call `callback` before each rename or deletion."""

    def wrap_function(function):
        def call_with_callback(*arguments, **options):
            callback()
            return function(*arguments, **options)

        return call_with_callback

    for name in "replace", "rename", "unlink":
        monkeypatch.setattr(os, name, wrap_function(getattr(os, name)))


def test_overwrite_never_exposes_mixed_model_or_drops_user_files(tmp_path, monkeypatch):
    write_model(output := tmp_path / "out", "old")
    (output / "notes").write_text("user_data")
    states = []
    patch_file_operations(monkeypatch, lambda: states.append(read_contents(output)))
    write_model(output, "new")
    assert len(states) > len(MODEL_FILES)
    for state in states:
        assert state.pop("notes") == "user_data"
        visible = {name: text for name, text in state.items() if not name.startswith(".")}
        manifest = visible["model.json"]
        assert "interrupted" in manifest or visible == get_expected_contents(manifest)
    assert read_contents(output) == get_expected_contents("new") | {"notes": "user_data"}


@pytest.mark.parametrize("step", range(9))
def test_keyboard_interrupt_during_renames_completes_them(tmp_path, monkeypatch, step):
    write_model(output := tmp_path / "out", "old")
    steps = count()

    def raise_interrupt():
        if next(steps) == step:
            raise KeyboardInterrupt

    patch_file_operations(monkeypatch, raise_interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_model(output, "new")
    assert read_contents(output) == get_expected_contents("new")


def test_overwrite_keeps_modes_and_needs_no_hard_links(tmp_path, monkeypatch):
    monkeypatch.delattr(os, "link")
    write_model(output := tmp_path / "out", "old")
    modes = dict.fromkeys(get_expected_contents("old"), 0o600) | {
        ".": 0o750,
        "events": 0o711,
        "arrays": 0o440,
    }
    for name, mode in modes.items():
        (output / name).chmod(mode)
    (output / "notes").write_text("user_data")
    write_model(output, "new")
    with write_atomically(output / "report.html", overwrite=True) as path:
        path.write_text("newer")
    modes["events/new"] = modes.pop("events/old")
    assert {name: get_mode(output / name) for name in modes} == modes


def test_overwrite_does_not_write_through_links_in_directory(tmp_path):
    (tmp_path / "user_data").mkdir()
    (tmp_path / "user_data/one").write_text("user_data")
    (output := tmp_path / "out").mkdir()
    (output / "events").symlink_to(tmp_path / "user_data")
    (output / "model.json").symlink_to(tmp_path / "user_data/one")
    write_model(output, "new")
    assert read_contents(tmp_path / "user_data") == {"one": "user_data"}
    assert read_contents(output) == get_expected_contents("new")


def test_failed_rename_keeps_output(tmp_path, monkeypatch):
    def raise_io_error(*_):
        raise OSError(errno.EIO, "Input/output error")

    monkeypatch.setattr(os, "replace", raise_io_error)
    with pytest.raises(ReconError, match="kept in") as exception_info:
        write_model(tmp_path / "out", "new")
    assert read_contents(Path(str(exception_info.value).rpartition("kept in ")[2])) == get_expected_contents(
        "new"
    )


def test_output_can_be_mount_point_in_read_only_directory(tmp_path):
    unshare = ["unshare", "--map-root-user", "--mount"]
    if not shutil.which("unshare") or subprocess.run([*unshare, "true"], capture_output=True).returncode:
        pytest.skip("needs unprivileged mount namespaces")
    for name in "volume/lost+found", "parent/directory", "writable":
        (tmp_path / name).mkdir(parents=True)
    for name in "first", "second", "parent/file", "writable/file":
        (tmp_path / name).write_text("old")
    code = """
from recon_srl.common.files import write_atomically
for overwrite in False, True:
    with write_atomically("parent/directory", overwrite=overwrite) as path:
        path.mkdir()
        (path / "model.json").write_text(str(overwrite))
for name in "parent/file", "writable/file":
    with write_atomically(name, overwrite=True) as path:
        path.write_text("new")
"""
    script = """
mount --bind parent parent
mount -o remount,bind,ro parent
mount --bind volume parent/directory
mount --bind first parent/file
mount --bind second writable/file
"$0" -c "$1"
"""
    subprocess.run([*unshare, "sh", "-ec", script, sys.executable, code], cwd=tmp_path, check=True)
    expected = {"volume/model.json": "True", "first": "new", "second": "new"}
    assert read_contents(tmp_path) == expected | {"parent/file": "old", "writable/file": "old"}
