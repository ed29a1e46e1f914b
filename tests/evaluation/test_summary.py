import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.console import Console

from recon_srl.evaluation.summary import Run, make_summary_table, summarize_runs, write_summary_csv


def make_scores(f1):
    return {"system": {"roles_per_verb": [0, 0, f1]}, "baseline": {"roles_per_verb": [0, 0, 50]}}


@given(st.lists(st.tuples(st.sampled_from("abc"), st.floats(0, 100))))
def test_summarize_runs_matches_numpy(results):
    rows = summarize_runs([Run({"roles": name}, make_scores(f1)) for name, f1 in results])
    assert [row.settings["roles"] for row in rows] == list(dict(results))
    for row in rows:
        values = [f1 for name, f1 in results if name == row.settings["roles"]]
        assert (row.runs, row.baseline) == (len(values), 50)
        assert (row.mean, row.gain) == pytest.approx((np.mean(values), np.mean(values) - 50), abs=1e-9)
        assert row.sd == (pytest.approx(np.std(values, ddof=1), abs=1e-9) if len(values) > 1 else None)


def test_summarize_runs_counts_failures_and_runs_without_scores():
    scores = make_scores(60) | {"identification": [0, 0, 70]}
    runs = [
        Run({"corpus": "plain"}, None),
        Run({"corpus": "gold"}, scores),
        Run({"corpus": "gold"}, None, True),
    ]
    assert [tuple(row)[1:] for row in summarize_runs(runs)] == [
        ("roles_per_verb", 1, 1, 60, None, 50, 10),
        ("identification", 1, 1, 70, None, None, None),
        ("", 1, 0, None, None, None, None),
    ]


def test_summary_keeps_settings_as_text(tmp_path):
    rows = summarize_runs([Run({"corpus": '=A1,"[red]"\x1b'}, make_scores(40))])
    write_summary_csv(tmp_path / "summary.csv", rows)
    with (tmp_path / "summary.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert (row["corpus"], row["gain"]) == ('\'=A1,"[red]"\ufffd', "-10.00")
    (console := Console(record=True, width=100)).print(make_summary_table(rows))
    assert 'corpus==A1,"[red]"\ufffd' in console.export_text()
