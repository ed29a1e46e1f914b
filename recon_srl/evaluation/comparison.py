"""Several systems' scores on one gold corpus, with confidence intervals and paired tests."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import batched, combinations
from typing import Any, NamedTuple

import numpy as np
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from recon_srl.common.errors import ReconError, escape_controls
from recon_srl.corpus.labels import Label
from recon_srl.corpus.sentence import AnnotatedSentence
from recon_srl.evaluation.protocol import (
    NO_GOLD_MESSAGE,
    Alignment,
    align_labels,
    collect_argument_keys,
    evaluate_alignment,
)
from recon_srl.evaluation.reference import has_gold_labels
from recon_srl.evaluation.resampling import SPLIT_COUNT, HalfSampler
from recon_srl.evaluation.result import format_cautions, get_metric_title, make_numeric_table

CONFIDENCE_LEVEL = 0.95
MIN_RELIABLE_SENTENCE_COUNT = 30
SMALL_CORPUS_CAUTION = (
    f"With fewer than {MIN_RELIABLE_SENTENCE_COUNT} sentences, the intervals and p-values are unreliable."
)
VERBS_ONLY_CAUTION = "Only some of the systems label nouns, so all are scored on verbs alone."
DIFFERENT_ITEMS_CAUTION = (
    "The systems found different gold predicates or arguments, so their clustering scores are of different "
    "items, and finding fewer can raise a score. Read those differences with the identification scores."
)
_ROUNDING_TOLERANCE = 1e-9
_SYSTEMS_PER_TABLE = 3  # more would be truncated in 80 columns


class Estimate(NamedTuple):
    """An F1 in percent, with its confidence interval."""

    f1: float
    interval: tuple[float, float]


class Difference(NamedTuple):
    """One system's F1 minus another's, with its confidence interval and two-sided p-value."""

    difference: float
    interval: tuple[float, float]
    p_value: float


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """The result of `compare`.

    Attributes:
        sentence_count: The number of sentences that were resampled.
        baseline: The baseline's F1, by metric.
        systems: By system name, then by metric.
        differences: The second system minus the first, by each pair of names, then by metric.
        cautions: Warnings about how to interpret the figures.
    """

    sentence_count: int
    baseline: dict[str, float]
    systems: dict[str, dict[str, Estimate]]
    differences: dict[tuple[str, str], dict[str, Difference]]
    cautions: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        """Return a JSON-serializable dict, with scores to two decimals."""
        return {
            "sentences": self.sentence_count,
            "confidence_level": CONFIDENCE_LEVEL,
            "baseline": {metric: round(f1, 2) for metric, f1 in self.baseline.items()},
            "systems": [
                {"name": name, "scores": _round_figures(scores)} for name, scores in self.systems.items()
            ],
            "comparisons": [
                {"first": first, "second": second, "scores": _round_figures(differences)}
                for (first, second), differences in self.differences.items()
            ],
            "cautions": list(self.cautions),
        }

    def to_table(self) -> RenderableType:
        """Return the systems side by side, and a table for each pair, as a Rich renderable."""
        # Systems are numbered, because their paths are too long for column headings.
        numbers = {name: f"#{number}" for number, name in enumerate(self.systems, 1)}
        parts: list[RenderableType] = [
            Text(f"{self.sentence_count:,} sentences; {CONFIDENCE_LEVEL:.0%} confidence intervals", "bold"),
            *(Text(f"{number} {escape_controls(name)}") for name, number in numbers.items()),
            *map(self._make_score_table, batched(numbers.items(), _SYSTEMS_PER_TABLE, strict=False)),
        ]
        for (first, second), differences in self.differences.items():
            table = make_numeric_table(f"{numbers[second]} minus {numbers[first]}", "F1", "interval", "p")
            for metric, (difference, (low, high), p_value) in differences.items():
                table.add_row(
                    get_metric_title(metric),
                    f"{difference:+z.2f}",
                    f"{low:+z.2f} to {high:+z.2f}",
                    f"{p_value:.3f}" if p_value >= 0.001 else "<0.001",
                    style="bold" if p_value < 1 - CONFIDENCE_LEVEL else None,
                )
            parts.append(table)
        return Group(*parts, *format_cautions(self.cautions))

    def _make_score_table(self, columns: Sequence[tuple[str, str]]) -> Table:
        """Return the scores of the baseline and of `columns`, each a system's name and its heading."""
        table = make_numeric_table("F1", "baseline", *(heading for _, heading in columns))
        for metric in next(iter(self.systems.values())):
            estimates = [self.systems[name][metric] for name, _ in columns]
            table.add_row(
                get_metric_title(metric),
                f"{self.baseline[metric]:.1f}" if metric in self.baseline else "",
                *(f"{f1:.1f} ±{max(f1 - low, high - f1):.1f}" for f1, (low, high) in estimates),
            )
        return table


def compare(
    gold: Iterable[AnnotatedSentence], systems: Mapping[str, Iterable[Label]], *, identified: bool = False
) -> Comparison:
    """Score `systems` on `gold`, and test the difference between each pair.

    Args:
        gold: The result of `read_gold`.
        systems: The labels of each system, by its name.
        identified: Whether the systems identified predicates and arguments themselves, as in `evaluate`.

    Raises:
        ReconError: There are fewer than two systems or two sentences, or `evaluate` rejects a system.
    """
    if len(systems) < 2:
        raise ReconError(f"a comparison needs at least 2 systems, but got {len(systems)}")
    corpus, labels = list(gold), {name: list(each) for name, each in systems.items()}
    if not has_gold_labels(corpus):  # `align_labels` checks it too, but its error would name a system
        raise ReconError(NO_GOLD_MESSAGE)
    cautions = []
    if len({any(label.predicate.pos == "NOUN" for label in each) for each in labels.values()}) > 1:
        labels = {
            name: [label for label in each if label.predicate.pos != "NOUN"] for name, each in labels.items()
        }
        cautions.append(VERBS_ONLY_CAUTION)
    alignments, evaluations = {}, {}
    for name, each in labels.items():
        try:
            alignments[name], _ = align_labels(corpus, each)
            evaluations[name] = evaluate_alignment(alignments[name], identified=identified)
        except ReconError as error:
            raise ReconError(f"{name}: {error}") from error
    if len(set(map(_collect_scored_items, alignments.values()))) > 1:
        cautions.append(DIFFERENT_ITEMS_CAUTION)
    sampler = HalfSampler(list(alignments.values()))
    if (sentence_count := sampler.sentence_count) < 2:
        raise ReconError("a comparison needs at least 2 gold sentences, but got 1")
    if sentence_count < MIN_RELIABLE_SENTENCE_COUNT:
        cautions.append(SMALL_CORPUS_CAUTION)
    deviations = {name: sampler.compute_deviations(alignment) for name, alignment in alignments.items()}
    estimates = {
        name: {
            metric: _estimate_score(score.f1, deviations[name][metric], sentence_count)
            for metric, score in (evaluation.system | evaluation.get_identification_scores()).items()
        }
        for name, evaluation in evaluations.items()
    }
    first_evaluation = next(iter(evaluations.values()))
    return Comparison(
        sentence_count=sentence_count,
        baseline={metric: score.f1 for metric, score in first_evaluation.baseline.items()},
        systems=estimates,
        differences={
            (first, second): {
                metric: _test_difference(
                    estimates[second][metric].f1 - estimate.f1,
                    deviations[second][metric] - deviations[first][metric],
                    sentence_count,
                )
                for metric, estimate in estimates[first].items()
            }
            for first, second in combinations(estimates, 2)
        },
        cautions=(*first_evaluation.cautions, *cautions),
    )


def _collect_scored_items(alignment: Alignment) -> frozenset[object]:
    """Return the keys of the predicates and arguments that both sides of `alignment` have."""
    references, predictions = ({*side, *collect_argument_keys(side)} for side in alignment)
    return frozenset(references & predictions)


def _estimate_score(f1: float, deviations: np.ndarray, sentence_count: int) -> Estimate:
    low, high = _test_difference(f1, deviations, sentence_count).interval
    return Estimate(f1, (max(low, 0.0), min(high, 100.0)))


def _test_difference(difference: float, deviations: np.ndarray, sentence_count: int) -> Difference:
    """Return Student's t-test of `difference` against 0, with the standard error that `deviations` give."""
    from scipy.special import stdtr, stdtrit  # too slow to import for the other commands

    degrees_of_freedom = min(sentence_count - 1, SPLIT_COUNT)
    standard_error = float(np.sqrt(np.mean(deviations**2)))
    margin = standard_error * float(stdtrit(degrees_of_freedom, (1 + CONFIDENCE_LEVEL) / 2))
    statistic = max(abs(difference) - _ROUNDING_TOLERANCE, 0) / max(standard_error, _ROUNDING_TOLERANCE)
    # The lower bound is the sign test's p-value if every sentence favours one system.
    p_value = max(2 * float(stdtr(degrees_of_freedom, -statistic)), 0.5 ** (sentence_count - 1))
    return Difference(difference, (difference - margin, difference + margin), p_value)


def _round_figures(figures: Mapping[str, Estimate | Difference]) -> dict[str, dict[str, Any]]:
    return {
        metric: {
            key: value if key == "p_value" else np.round(value, 2).tolist()
            for key, value in each._asdict().items()
        }
        for metric, each in figures.items()
    }
