"""The result of a threshold sweep, as CSV, as Markdown and as a terminal table."""

import csv
import io
from dataclasses import dataclass
from typing import Any, NamedTuple

from rich.console import Group, RenderableType
from rich.text import Text

from recon_srl.evaluation.result import format_cautions, make_numeric_table

HEADINGS = ("threshold", "edges", "coefficient", "clusters", "purity F1", "B-cubed F1")
BASELINE_DESCRIPTIONS = {"frames": "a frame per lemma", "roles": "SyntF, a role per common relation"}
TARGET_TABLE_ROW_COUNT = 10


class ClusteringMetrics(NamedTuple):
    """The cluster count and scores of one clustering. Scores are percentages."""

    clusters: float
    purity: float
    inverse_purity: float
    purity_f1: float
    bcubed_precision: float
    bcubed_recall: float
    bcubed_f1: float


class ThresholdResult(NamedTuple):
    """The graph statistics at one threshold, and the metrics' mean and standard deviation over the runs."""

    threshold: float
    edges: int
    clustering_coefficient: float
    mean: ClusteringMetrics
    deviation: ClusteringMetrics


@dataclass(frozen=True, kw_only=True)
class SweepResult:
    """The results at every threshold of a sweep, and the baseline's metrics."""

    task: str  # "frames" or "roles"
    settings: dict[str, Any]  # the method's settings, except `threshold`
    instance_count: int
    gold_cluster_count: int
    run_count: int
    baseline: ClusteringMetrics
    rows: tuple[ThresholdResult, ...]  # in ascending order of threshold
    cautions: tuple[str, ...] = ()

    @property
    def best_row(self) -> ThresholdResult:
        """The row with the highest mean B-cubed F1. Ties go to the lowest threshold."""
        return max(self.rows, key=lambda row: row.mean.bcubed_f1)

    @property
    def best_threshold(self) -> float:
        """The threshold of `best_row`."""
        return self.best_row.threshold

    def to_csv(self) -> str:
        """Return CSV text with a row per threshold, followed by the baseline."""
        buffer = io.StringIO()
        deviation_columns = [f"{name}_deviation" for name in ClusteringMetrics._fields]
        writer = csv.writer(buffer, lineterminator="\n")
        writer.writerow(
            ["threshold", "edges", "clustering_coefficient", *ClusteringMetrics._fields, *deviation_columns]
        )
        for threshold, edges, coefficient, mean, deviation in self.rows:
            writer.writerow(
                [threshold, edges, *(round(value, 4) for value in (coefficient, *mean, *deviation))]
            )
        writer.writerow(
            [
                "baseline",
                "",
                "",
                *(round(value, 4) for value in self.baseline),
                *[""] * len(deviation_columns),
            ]
        )
        return buffer.getvalue()

    def to_markdown(self) -> str:
        """Return a Markdown report that links to the images written by `save_plots`."""
        settings = ", ".join(
            f"`{name}={value}`" for name, value in self.settings.items() if value is not None
        )
        paragraphs = [
            f"# Threshold sweep: {self.task}",
            f"{self._describe_setup()} Settings: {settings}.",
            *(f"Caution: {caution}" for caution in self.cautions),
            self._describe_best_threshold(),
            _format_markdown_table([_format_cells(self.best_row), self._format_baseline_cells()]),
            "![Scores and clusters by threshold](scores.png)",
            "![Precision and recall by threshold](precision_recall.png)",
            "## Every threshold",
            _format_markdown_table([_format_cells(row) for row in self.rows]),
        ]
        return "\n\n".join(paragraphs) + "\n"

    def to_table(self) -> RenderableType:
        """Return a Rich renderable with the best row, evenly spaced other rows, and the baseline."""
        table, best_row = make_numeric_table(*HEADINGS), self.best_row
        stride = max(1, len(self.rows) // TARGET_TABLE_ROW_COUNT)
        for row in sorted({best_row, *self.rows[stride - 1 :: stride]}):
            table.add_row(*_format_cells(row), style="bold" if row == best_row else None)
        table.add_row(*self._format_baseline_cells())
        return Group(
            Text(self._describe_setup()),
            table,
            *format_cautions(self.cautions),
            Text(self._describe_best_threshold()),
        )

    def _describe_setup(self) -> str:
        run_summary = (
            f"mean ± standard deviation over {self.run_count} runs" if self.run_count > 1 else "one run"
        )
        return (
            f"{self.instance_count:,} instances of {self.gold_cluster_count:,} gold {self.task}; "
            f"{run_summary}. The baseline is {BASELINE_DESCRIPTIONS[self.task]}."
        )

    def _describe_best_threshold(self) -> str:
        return f"The best B-cubed F1 is at {self.task}.threshold={self.best_threshold:g}"

    def _format_baseline_cells(self) -> tuple[str, ...]:
        scores = f"{self.baseline.purity_f1:.2f}", f"{self.baseline.bcubed_f1:.2f}"
        return "baseline", "", "", f"{self.baseline.clusters:.0f}", *scores


def _format_cells(row: ThresholdResult) -> tuple[str, ...]:
    return (
        f"{row.threshold:g}",
        f"{row.edges:,}",
        f"{row.clustering_coefficient:.2f}",
        f"{row.mean.clusters:.1f} ± {row.deviation.clusters:.1f}",
        f"{row.mean.purity_f1:.2f} ± {row.deviation.purity_f1:.2f}",
        f"{row.mean.bcubed_f1:.2f} ± {row.deviation.bcubed_f1:.2f}",
    )


def _format_markdown_table(rows: list[tuple[str, ...]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [HEADINGS, ["--:"] * len(HEADINGS), *rows])
