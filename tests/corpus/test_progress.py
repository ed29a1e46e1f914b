import gzip
import io
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from rich.console import Console

from recon_srl.common import progress as bars
from recon_srl.corpus import Reader, progress, read, read_texts


@pytest.fixture
def updates(monkeypatch):
    """The total of the input's progress bar, then each of its positions."""
    values = []

    @contextmanager
    def open_recording_bar(_, total):
        values.append(total)
        yield values.append

    monkeypatch.setattr(progress, "open_progress_bar", open_recording_bar)
    return values


def test_read_counts_bytes_across_files(updates, tmp_path):
    content = b"1\tGo\tgo\tVERB\t_\t_\t0\troot\t_\t_\n\n" * 3000
    (tmp_path / "a.conllu").write_bytes(content)
    (tmp_path / "b.conllu.gz").write_bytes(gzip.compress(content))
    assert len(read(tmp_path)) == 6000
    total, *positions = updates
    assert total == positions[-1] == sum(path.stat().st_size for path in tmp_path.iterdir())
    assert positions == sorted(positions)
    assert positions[1500] / len(content) == pytest.approx(0.5, abs=0.15)


def test_positions_follow_results_despite_lookahead(updates, english_parser):
    def read_ahead():
        yield from list(Reader(parser=english_parser).read_texts(["We left. They won.", None, "It rained."]))

    assert len(list(progress.track_input(read_ahead(), "Labelling", 3))) == 3
    assert updates == [3, 1, 1, 3]


def test_read_texts_counts_rows(updates, english_parser):
    read_texts("We left.", parser=english_parser)
    assert updates == [1, 1]


def test_size_of_standard_input_or_missing_file_is_unknown(tmp_path):
    assert progress.measure_paths(["-"]) is progress.measure_paths([tmp_path / "missing"]) is None


def test_only_outer_bar_is_shown(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(bars, "stderr_console", Console(file=(output := io.StringIO()), force_terminal=True))
    for _ in bars.track_progress("ab", "Outer"):
        assert list(bars.track_progress("cd", "Inner")) == ["c", "d"]
    assert list(bars.track_progress("e", "Next")) == ["e"]
    assert all(text in output.getvalue() for text in ("Outer", "Next", "100%", "0:00:00 elapsed"))
    assert "Inner" not in output.getvalue()


def test_time_estimate_excludes_start_up():
    column, task = bars._TimeColumn(), SimpleNamespace(elapsed=41.0, total=100)
    for elapsed_seconds, completed in (30.0, 1), (30.1, 10):
        column.record_update(elapsed_seconds, completed)
    assert column.render(task).plain == "0:00:41 elapsed"
    column.record_update(40.1, 20)
    assert column.render(task).plain == "0:00:41 elapsed, 0:01:19 left"
