"""The result of an evaluation, as JSON and as a table."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from recon_srl.evaluation.metrics import Score

METRIC_TITLES = {"per_verb": "per-verb purity", "purity": "purity", "bcubed": "B-cubed"}
IDENTIFICATION_TITLES = {"predicate_identification": "predicates found", "identification": "arguments found"}


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    """The scores of a system and the baselines. Tasks that the gold corpus does not annotate are absent."""

    predicates: int  # in the gold corpus
    arguments: int
    baseline: dict[str, Score]  # by task and metric: "roles_per_verb", "frames_bcubed", ...
    system: dict[str, Score]
    clusters: dict[str, dict[str, int]]  # "gold", "baseline" or "system", then the task
    role_contents: dict[str, dict[str, int]]  # induced role, then gold role
    cautions: tuple[str, ...] = ()
    predicate_identification: Score | None = None
    identification: Score | None = None  # of arguments
    by_pos: dict[str, Evaluation] = field(default_factory=dict)  # "VERB" and "NOUN", if nouns are scored

    def get_identification_scores(self) -> dict[str, Score]:
        """Return the scores of finding predicates and arguments by their JSON keys, if they were computed."""
        return {name: score for name in IDENTIFICATION_TITLES if (score := getattr(self, name))}

    def to_json(self) -> dict[str, Any]:
        """Return a JSON-serializable dict. A score is [precision, recall, F1], in percent to two decimals."""
        return {
            "predicates": self.predicates,
            "arguments": self.arguments,
            "baseline": {name: _round_score(score) for name, score in self.baseline.items()},
            "system": {name: _round_score(score) for name, score in self.system.items()},
            **{name: _round_score(score) for name, score in self.get_identification_scores().items()},
            "clusters": self.clusters,
            "role_contents": self.role_contents,
            "cautions": list(self.cautions),
            **({"by_pos": {pos: each.to_json() for pos, each in self.by_pos.items()}} if self.by_pos else {}),
        }

    def to_table(self) -> RenderableType:
        """Return the scores, cluster counts and cautions as a Rich renderable."""
        return Group(
            self._make_score_table("predicates"),
            *(each._make_score_table(f"{pos.lower()}s") for pos, each in self.by_pos.items()),
            self._make_cluster_table(),
            *format_cautions(self.cautions),
        )

    def _make_score_table(self, predicate_name: str) -> Group:
        heading = Text(
            f"{self.predicates:,} gold {predicate_name}, {self.arguments:,} gold arguments", "bold"
        )
        table = make_numeric_table("", "P", "R", "F1", "baseline P", "R", "F1", "gain")
        table.caption = "For purity, P is purity and R is collocation."
        for name, score in self.system.items():
            baseline = self.baseline[name]
            gain = f"{score.f1 - baseline.f1:+.1f}"
            table.add_row(get_metric_title(name), *_format_cells(score), *_format_cells(baseline), gain)
        for name, identification_score in self.get_identification_scores().items():
            table.add_row(get_metric_title(name), *_format_cells(identification_score))
        return Group(heading, table)

    def _make_cluster_table(self) -> Table:
        table = make_numeric_table("clusters", *self.clusters)
        for task in self.clusters["gold"]:
            table.add_row(task, *(f"{counts[task]:,}" for counts in self.clusters.values()))
        return table


def get_metric_title(name: str) -> str:
    """Return the row heading of the score `name`: "frames, B-cubed" for "frames_bcubed"."""
    task, _, metric = name.partition("_")
    return IDENTIFICATION_TITLES.get(name) or f"{task}, {METRIC_TITLES[metric]}"


def make_numeric_table(row_heading: str, *numeric_headings: str) -> Table:
    """Return an empty table with a `row_heading` column and right-aligned `numeric_headings` columns."""
    table = Table(row_heading, box=box.SIMPLE_HEAD, collapse_padding=True, caption_justify="left")
    for heading in numeric_headings:
        table.add_column(heading, justify="right", no_wrap=True)
    return table


def format_cautions(cautions: Iterable[str]) -> list[Text]:
    """Return a highlighted line for each of `cautions`."""
    return [Text(f"Caution: {caution}", "yellow") for caution in cautions]


def _format_cells(score: Score) -> tuple[str, str, Text]:
    return f"{score.precision:.1f}", f"{score.recall:.1f}", Text(f"{score.f1:.1f}", "bold")


def _round_score(score: Score) -> list[float]:
    return [round(value, 2) for value in score]
