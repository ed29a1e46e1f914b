"""Tunes a graph method's threshold on a development corpus, as Ribeiro et al. (2020) do."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from recon_srl.common.errors import ReconError, SettingError
from recon_srl.common.progress import track_progress
from recon_srl.corpus.sentence import AnnotatedSentence
from recon_srl.embedding.base import Vectors
from recon_srl.evaluation.metrics import compute_bcubed, compute_purity
from recon_srl.evaluation.protocol import SENSES_CAUTION, get_scorable_tasks
from recon_srl.evaluation.reference import (
    PredicateKey,
    Prediction,
    Reference,
    collect_references,
    has_sense_frames,
    predict_baseline,
    select_labelled_files,
)
from recon_srl.evaluation.sweep.plots import save_plots
from recon_srl.evaluation.sweep.result import ClusteringMetrics, SweepResult, ThresholdResult
from recon_srl.frames.paper import PaperFrames
from recon_srl.graph import GraphClustering, GraphTooLargeError, compute_clustering_coefficient, count_edges
from recon_srl.graph.clustering import find_duplicate_representatives
from recon_srl.graph.communities import is_stochastic
from recon_srl.roles.graph import GraphRoles
from recon_srl.syntax.clause import Clause

THRESHOLDS = tuple(step / 100 for step in range(1, 101))


def sample_predicates(
    gold: Sequence[AnnotatedSentence], size: int = 600, seed: int = 0
) -> list[AnnotatedSentence]:
    """Return the sentences of `size` predicates sampled from `gold` with `seed`, in corpus order.

    Predicates that are not sampled are removed from these sentences.
    """
    if size < 1:
        raise SettingError(f"the sample's size cannot be {size}: it must be at least 1")
    corpus = select_labelled_files(gold)
    keys = list(collect_references(corpus))
    if not keys:
        raise ReconError("the corpus has no gold frames or roles to tune the threshold on")
    sampled_keys = {keys[index] for index in np.random.default_rng(seed).permutation(len(keys))[:size]}
    sampled_sentences = []
    for sentence, labels in corpus:
        propositions = tuple(
            proposition
            for proposition in sentence.propositions or ()
            if PredicateKey(sentence.file, sentence.number, proposition.predicate) in sampled_keys
        )
        if propositions:
            sampled_labels = {
                proposition.predicate: labels[proposition.predicate] for proposition in propositions
            }
            sampled_sentences.append(
                AnnotatedSentence(
                    replace(sentence, propositions=propositions, noun_propositions=()), sampled_labels
                )
            )
    return sampled_sentences


def run_sweep(
    method: PaperFrames | GraphRoles,
    clauses: Sequence[Clause],
    vectors: Vectors,
    gold: Sequence[AnnotatedSentence],
    output_directory: Path,
    *,
    thresholds: Sequence[float] = THRESHOLDS,
    runs: int = 30,
    seed: int = 0,
) -> SweepResult:
    """Score clusterings at each threshold, stopping at the first graph that exceeds the edge limit.

    Args:
        method: The graph method whose `threshold` is varied.
        clauses: The clauses of `gold`.
        vectors: The embeddings that `method` requires for `clauses`.
        gold: The annotated development sentences.
        output_directory: The directory for sweep.csv, sweep.md and the plots.
        thresholds: The cosine distance thresholds to evaluate.
        runs: The number of clusterings per threshold. A deterministic algorithm runs once.
        seed: The seed of the first run; each further run adds 1.

    Returns:
        The metrics at each threshold, and those of the baseline.
    """
    if runs < 1 or not thresholds:
        raise SettingError("a sweep needs at least one run and one threshold")
    task, references = "frames" if isinstance(method, PaperFrames) else "roles", collect_references(gold)
    if task not in get_scorable_tasks(list(references.values())):
        raise ReconError(f"the corpus has no gold {task} to tune the threshold on")
    if not is_stochastic(method.algorithm, weighted=method.weighted):
        runs = 1
    gold_labels, points = _get_node_labels(task, clauses, references), method.compute_points(clauses, vectors)

    rows: list[ThresholdResult] = []
    cautions = [SENSES_CAUTION] if task == "frames" and has_sense_frames(list(references.values())) else []
    for threshold in track_progress(sorted(set(thresholds)), "Sweeping the threshold"):
        candidate = replace(method, threshold=threshold)
        try:
            rows.append(
                _evaluate_threshold(
                    candidate, points, gold_labels, range(seed, seed + runs), rows[-1] if rows else None
                )
            )
        except GraphTooLargeError:
            if not rows:
                raise
            cautions.append(f"The sweep ends before {threshold:g}, where the graph has too many edges.")
            break

    result = SweepResult(
        task=task,
        settings={name: value for name, value in method.get_settings().items() if name != "threshold"},
        instance_count=len(gold_labels),
        gold_cluster_count=len(set(gold_labels)),
        run_count=runs,
        baseline=_compute_metrics(gold_labels, _get_node_labels(task, clauses, predict_baseline(references))),
        rows=tuple(rows),
        cautions=tuple(cautions),
    )
    output_directory.mkdir(parents=True, exist_ok=True)
    (output_directory / "sweep.csv").write_text(result.to_csv(), encoding="utf-8")
    (output_directory / "sweep.md").write_text(result.to_markdown(), encoding="utf-8")
    save_plots(result, output_directory)
    return result


def _get_node_labels(
    task: str, clauses: Sequence[Clause], labels_by_key: Mapping[PredicateKey, Reference | Prediction]
) -> list[str]:
    """Return the label of each graph node: a frame per clause or a role per argument, depending on `task`."""
    try:
        clause_labels = [
            labels_by_key[PredicateKey(clause.sentence.file, clause.sentence.number, clause.predicate)]
            for clause in clauses
        ]
        if task == "frames":
            return [labels.frame for labels in clause_labels]
        return [
            labels.roles[argument.id]
            for clause, labels in zip(clauses, clause_labels, strict=True)
            for argument in clause.arguments
        ]
    except KeyError:
        raise SettingError("a sweep clusters gold predicates and arguments, not ones found by rule") from None


def _evaluate_threshold(
    method: GraphClustering,
    points: np.ndarray,
    gold_labels: Sequence[str],
    seeds: range,
    previous_row: ThresholdResult | None,
) -> ThresholdResult:
    graph = method.build_graph(points)
    # Raising the threshold only adds edges, so an equal edge count implies an identical graph.
    if previous_row and previous_row.edges == count_edges(graph):
        return previous_row._replace(threshold=method.threshold)
    representatives = find_duplicate_representatives(graph)
    run_metrics = np.array(
        [
            _compute_metrics(gold_labels, method.find_communities(graph, seed=seed)[representatives].tolist())
            for seed in seeds
        ]
    )
    mean, deviation = (
        ClusteringMetrics(*run_metrics.mean(axis=0).tolist()),
        ClusteringMetrics(*run_metrics.std(axis=0).tolist()),
    )
    return ThresholdResult(
        method.threshold, count_edges(graph), compute_clustering_coefficient(graph), mean, deviation
    )


def _compute_metrics(gold_labels: Sequence[Hashable], induced: Sequence[Hashable]) -> ClusteringMetrics:
    return ClusteringMetrics(
        len(set(induced)), *compute_purity(gold_labels, induced), *compute_bcubed(gold_labels, induced)
    )
