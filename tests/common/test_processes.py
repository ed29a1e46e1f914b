import os
import sys
from itertools import count, islice
from types import SimpleNamespace

import pytest

from recon_srl.common.errors import InputError, ReconError
from recon_srl.common.processes import count_usable_cores, map_on_processes

UNGUARDED_SCRIPT = """
from recon_srl.common.processes import map_on_processes
print("start")
print(list(map_on_processes(abs, range(-7, 0), 2)))
"""


def test_script_needs_no_main_guard(run_python, tmp_path):
    (tmp_path / "script.py").write_text(UNGUARDED_SCRIPT)
    assert run_python("script.py") == "start\n[7, 6, 5, 4, 3, 2, 1]\n"


def test_lookahead_is_bounded_and_closing_ends_workers():
    items = count()
    results = map_on_processes(lambda _: os.getpid(), items, 2)
    worker_ids = set(islice(results, 3))
    results.close()
    assert next(items) <= 3 + 4
    for worker_id in worker_ids:
        with pytest.raises(ProcessLookupError):
            os.kill(worker_id, 0)


def test_worker_error_keeps_its_type():
    def raise_error(line_number):
        raise InputError("a.txt", line_number, "invalid")

    with pytest.raises(InputError, match="invalid"):
        list(map_on_processes(raise_error, [3], 1))


def test_worker_death_raises_recon_error():
    with pytest.raises(ReconError, match="OMP_NUM_THREADS"):
        list(map_on_processes(os._exit, [1], 1))


@pytest.mark.parametrize(("limit", "expected"), [("1", 1), ("3,2", 3), ("99", 8), ("", 8), ("many", 8)])
def test_core_count_respects_thread_limit(limit, expected, monkeypatch):
    monkeypatch.setattr("joblib.cpu_count", lambda: 8)
    monkeypatch.setenv("OMP_NUM_THREADS", limit)
    assert count_usable_cores() == expected
    monkeypatch.setitem(sys.modules, "distributed", SimpleNamespace(get_worker=object))
    assert count_usable_cores() == 1
