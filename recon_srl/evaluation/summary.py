"""The mean and standard deviation of the scores of repeated runs, by setting."""

import csv
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from statistics import fmean, stdev
from typing import Any, NamedTuple

from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from recon_srl.common.escaping import escape_spreadsheet_cell, replace_control_characters
from recon_srl.evaluation.result import IDENTIFICATION_TITLES, make_numeric_table


class Run(NamedTuple):
    """The result of one run.

    Attributes:
        settings: The values, by name, that distinguish its group of runs from the others.
        scores: The result of `Evaluation.to_json`, or None if the run failed or had no gold labels.
        has_failed: Whether the run ended without a result.
    """

    settings: Mapping[str, str]
    scores: Mapping[str, Any] | None
    has_failed: bool = False


class SummaryRow(NamedTuple):
    """The F1 of one metric over the runs with the same settings. A value that is undefined is None."""

    settings: Mapping[str, str]
    metric: str  # empty if none of the runs has scores
    runs: int  # that finished, and have this metric
    failed: int
    mean: float | None = None
    sd: float | None = None  # the sample standard deviation
    baseline: float | None = None
    gain: float | None = None


def summarize_runs(runs: Sequence[Run]) -> list[SummaryRow]:
    """Return a row for each metric and each distinct `settings` of `runs`, ordered by metric."""
    groups = defaultdict(list)
    for run in runs:
        groups[frozenset(run.settings.items())].append(run)
    rows = [row for group in groups.values() for row in _summarize_group(group)]
    metrics = [*dict.fromkeys(row.metric for row in rows if row.metric), ""]
    return sorted(rows, key=lambda row: metrics.index(row.metric))


def make_summary_table(rows: Sequence[SummaryRow]) -> Table:
    """Return `rows` as a Rich table, with a section for each metric."""
    table = make_numeric_table("", "runs", "mean F1", "SD", "baseline", "gain")
    table.columns[0].overflow = "fold"
    for metric, metric_rows in groupby(rows, key=lambda row: row.metric):
        table.add_row(Text(metric or "no scores", "bold"))
        for row in metric_rows:
            settings = " ".join(f"{name}={value}" for name, value in row.settings.items()) or "all runs"
            table.add_row(
                Padding.indent(Text(replace_control_characters(settings)), 2),
                f"{row.runs} of {row.runs + row.failed}" if row.failed else str(row.runs),
                *map(_format_number, (row.mean, row.sd, row.baseline)),
                _format_number(row.gain, "+z.2f"),
            )
    return table


def write_summary_csv(path: Path, rows: Sequence[SummaryRow]) -> None:
    """Write `rows` to the CSV file `path`, with a column for each setting."""
    names = list(dict.fromkeys(name for row in rows for name in row.settings))
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow([*map(escape_spreadsheet_cell, names), *SummaryRow._fields[1:]])
        for settings, metric, run_count, failure_count, *values in rows:
            setting_cells = [escape_spreadsheet_cell(settings.get(name, "")) for name in names]
            writer.writerow([*setting_cells, metric, run_count, failure_count, *map(_format_number, values)])


def _summarize_group(runs: Sequence[Run]) -> Iterator[SummaryRow]:
    settings, failure_count = runs[0].settings, sum(run.has_failed for run in runs)
    system_scores, baseline_scores = defaultdict(list), defaultdict(list)
    for scores in filter(None, (run.scores for run in runs)):
        identification = {name: scores[name] for name in IDENTIFICATION_TITLES if name in scores}
        for metric, (_, _, f1) in (scores["system"] | identification).items():
            system_scores[metric].append(f1)
        for metric, (_, _, f1) in scores["baseline"].items():
            baseline_scores[metric].append(f1)
    if not system_scores:
        yield SummaryRow(settings, "", len(runs) - failure_count, failure_count)
    for metric, values in system_scores.items():
        mean, deviation = fmean(values), stdev(values) if len(values) > 1 else None
        baseline = fmean(baseline_scores[metric]) if metric in baseline_scores else None
        gain = None if baseline is None else mean - baseline
        yield SummaryRow(settings, metric, len(values), failure_count, mean, deviation, baseline, gain)


def _format_number(value: float | None, format_spec: str = "z.2f") -> str:
    return "" if value is None else format(value, format_spec)
