"""The sampling error of scores, from random halves of the sentences.

A bootstrap repeats sentences, which inflates clustering scores, and a permutation test mixes two systems'
unrelated cluster ids. Halves do neither: each system is scored on its own clusters, without repeats.
"""

from collections.abc import Iterable, Mapping, Sequence, Set

import numpy as np

from recon_srl.evaluation.metrics import compute_detection_score
from recon_srl.evaluation.protocol import (
    Alignment,
    build_partitions,
    build_tables,
    collect_argument_keys,
    compute_scores,
    get_scorable_tasks,
)
from recon_srl.evaluation.reference import PredicateKey

SPLIT_COUNT = 250


class HalfSampler:
    """Splits the sentences of `alignments` into two halves `SPLIT_COUNT` times, alike for every system.

    Attributes:
        sentence_count: The number of sentences that have a gold or predicted predicate.
    """

    def __init__(self, alignments: Sequence[Alignment]) -> None:
        sentences = sorted({key[:2] for alignment in alignments for side in alignment for key in side})
        self._indices = {sentence: index for index, sentence in enumerate(sentences)}
        self.sentence_count = len(sentences)

    def compute_deviations(self, alignment: Alignment) -> dict[str, np.ndarray]:
        """Return, by metric, half the difference between the two halves' F1 in each split.

        The root mean square of these deviations estimates the standard error of the whole corpus's F1.
        """
        references, predictions = alignment
        tasks = get_scorable_tasks(list(references.values()))
        partitions = build_partitions(references, predictions)
        tables = build_tables(partitions)
        item_sentences = {name: self._get_indices(each.keys) for name, each in partitions.items()}
        detection_counts = {
            "predicate_identification": self._count_detections(
                {(key, 0) for key in references}, {(key, 0) for key in predictions}
            ),
            "identification": self._count_detections(
                collect_argument_keys(references), collect_argument_keys(predictions)
            ),
        }

        def compute_f1(mask: np.ndarray) -> Mapping[str, float]:
            halves = {name: table.select_items(mask[item_sentences[name]]) for name, table in tables.items()}
            scores = compute_scores(halves, tasks) | {
                name: compute_detection_score(*(counts @ mask)) for name, counts in detection_counts.items()
            }
            return {name: score.f1 for name, score in scores.items()}

        rng = np.random.default_rng(0)
        masks = (rng.permutation(self.sentence_count) % 2 == 0 for _ in range(SPLIT_COUNT))
        splits = [(compute_f1(mask), compute_f1(~mask)) for mask in masks]
        return {
            name: np.array([(first[name] - second[name]) / 2 for first, second in splits])
            for name in splits[0][0]
        }

    def _get_indices(self, keys: Iterable[PredicateKey]) -> np.ndarray:
        return np.array([self._indices[key[:2]] for key in keys], np.intp)

    def _count_detections(
        self, gold: Set[tuple[PredicateKey, int]], predicted: Set[tuple[PredicateKey, int]]
    ) -> np.ndarray:
        """Return [3, sentence], the counts of true positive, `gold` and `predicted` items."""
        return np.stack(
            [
                np.bincount(self._get_indices(key for key, _ in items), minlength=self.sentence_count)
                for items in (gold & predicted, gold, predicted)
            ]
        )
