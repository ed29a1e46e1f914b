"""The plots of a threshold sweep, after figures 1 and 5 of Ribeiro et al. (2020)."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from recon_srl.evaluation.sweep.result import SweepResult


def save_plots(sweep: SweepResult, output_directory: Path) -> None:
    """Write scores.png and precision_recall.png for `sweep` to `output_directory`."""
    figure = Figure(figsize=(12, 3.8), layout="constrained")
    purity_axes, bcubed_axes, cluster_axes = figure.subplots(1, 3)
    for axes, metric in (purity_axes, "purity_f1"), (bcubed_axes, "bcubed_f1"), (cluster_axes, "clusters"):
        _plot_curve(axes, sweep, metric, "graph")
        axes.axhline(getattr(sweep.baseline, metric), color="tab:orange", linestyle="--", label="baseline")
    purity_axes.set(title="Purity F1", ylim=(0, 102))
    bcubed_axes.set(title="B-cubed F1", ylim=(0, 102))
    cluster_axes.axhline(sweep.gold_cluster_count, color="tab:green", linestyle="-.", label="gold")
    cluster_axes.set(title="Clusters", yscale="log", ylim=(0.8, 1.5 * sweep.instance_count))
    cluster_axes.yaxis.set_major_formatter("{x:g}")
    _save_figure(figure, sweep, output_directory / "scores.png")

    figure = Figure(figsize=(9, 3.8), layout="constrained")
    purity_axes, bcubed_axes = figure.subplots(1, 2)
    _plot_curve(purity_axes, sweep, "purity", "purity")
    _plot_curve(purity_axes, sweep, "inverse_purity", "inverse purity")
    _plot_curve(bcubed_axes, sweep, "bcubed_precision", "precision")
    _plot_curve(bcubed_axes, sweep, "bcubed_recall", "recall")
    purity_axes.set(title="Purity", ylim=(0, 102))
    bcubed_axes.set(title="B-cubed", ylim=(0, 102))
    _save_figure(figure, sweep, output_directory / "precision_recall.png")


def _plot_curve(axes: Axes, sweep: SweepResult, metric: str, label: str) -> None:
    """Plot the mean of `metric` by threshold on `axes`, with a band of one standard deviation."""
    thresholds = [row.threshold for row in sweep.rows]
    mean = np.array([getattr(row.mean, metric) for row in sweep.rows])
    deviation = np.array([getattr(row.deviation, metric) for row in sweep.rows])
    (line,) = axes.plot(thresholds, mean, marker=".", markersize=3, label=label)
    axes.fill_between(thresholds, mean - deviation, mean + deviation, color=line.get_color(), alpha=0.2, lw=0)


def _save_figure(figure: Figure, sweep: SweepResult, path: Path) -> None:
    for axes in figure.axes:
        axes.axvline(
            sweep.best_threshold, color="grey", linestyle=":", label=f"best: {sweep.best_threshold:g}"
        )
        axes.set(xlabel=f"{sweep.task}.threshold (cosine distance)", xlim=(0, 1))
        axes.grid(alpha=0.3)
        axes.legend(fontsize="small")
    figure.savefig(path, dpi=130)
