"""The projection of senses onto gold frames: kernel ridge regression, calibrated on held-out lemmas."""

import numpy as np
from scipy import linalg
from scipy.optimize import minimize

from recon_srl.frames.sense_clustering import Senses
from recon_srl.frames.sense_similarity import SenseSimilarity
from recon_srl.graph import group_indices
from recon_srl.graph.similarity import iterate_row_blocks

_VERB_WEIGHT, _CONTEXT_WEIGHT, _VALENCE_WEIGHT = 0.57, 0.29, 0.45
_KERNEL_SCALE = 2.0
_RIDGE_PENALTY = 0.15
# The logarithms of the exponent and the midpoint of `_compute_probabilities` on FrameNet's dev files.
_PRIOR_CALIBRATION = np.log([2.4, 0.2])
_PRIOR_WEIGHT = 1.0
_MAX_CALIBRATION_COUNT = 20  # a gold sense's weight is its instance count up to this value, divided by it
_MIN_SCORE = 1e-4


def project_senses(
    senses: Senses, gold_senses: Senses, gold_frames: np.ndarray, gold_lemmas: np.ndarray
) -> np.ndarray:
    """Return [sense, gold frame], the probability that each of `senses` evokes each gold frame.

    A row sums to less than 1: the remainder is the probability of a frame that the gold lacks.

    Args:
        senses: The induced senses.
        gold_senses: The gold clauses, grouped by lemma and gold frame.
        gold_frames: [gold sense], consecutive gold frame indices from 0.
        gold_lemmas: [gold sense], lemma indices.
    """
    gold_count = len(gold_frames)
    features = SenseSimilarity.from_senses(
        [*gold_senses.clauses, *senses.clauses],
        np.concatenate([gold_senses.indices, senses.indices + gold_count]),
        np.vstack([gold_senses.means, senses.means]),
        np.concatenate([gold_senses.embedded_counts, senses.embedded_counts]),
    )
    gold_rows, induced_rows = np.split(np.arange(len(features.verbs)), [gold_count])
    targets = np.eye(gold_frames.max() + 1, dtype=np.float32)[gold_frames]
    kernel = _compute_kernel(features, gold_rows, gold_count)
    inverse = linalg.inv(kernel + _RIDGE_PENALTY * np.eye(gold_count, dtype=np.float32))
    weights = inverse @ targets
    held_out_scores = targets.copy()
    for rows in group_indices(gold_lemmas):
        # The closed form of the predictions of a regression that is fitted without `rows`.
        held_out_scores[rows] -= np.linalg.solve(inverse[np.ix_(rows, rows)], weights[rows])
    calibration = _fit_calibration(held_out_scores, targets, gold_senses.embedded_counts)
    return np.vstack(
        [
            _compute_probabilities(
                _compute_kernel(features, induced_rows[rows], gold_count) @ weights, calibration
            )
            for rows in iterate_row_blocks(len(induced_rows), gold_count, "Projecting senses")
        ],
        dtype=np.float32,
    )


def _compute_kernel(features: SenseSimilarity, rows: np.ndarray, gold_count: int) -> np.ndarray:
    """Return the kernel [row, gold sense], which is 0 for orthogonal senses."""
    verbs, contexts, valence = (vectors[rows] @ vectors[:gold_count].T for vectors in features[:3])
    products = _VERB_WEIGHT * verbs + _CONTEXT_WEIGHT * contexts + _VALENCE_WEIGHT * valence
    return np.expm1(_KERNEL_SCALE * products) / np.exp(_KERNEL_SCALE, dtype=np.float32)


def _compute_probabilities(scores: np.ndarray, calibration: np.ndarray) -> np.ndarray:
    """Return `odds / (1 + sum(odds))` for each row, where `odds = (scores / midpoint) ** exponent`."""
    exponent, midpoint = np.exp(calibration)
    odds = (np.maximum(scores, _MIN_SCORE) / midpoint) ** exponent
    return odds / (1 + odds.sum(1, keepdims=True))


def _fit_calibration(held_out_scores: np.ndarray, targets: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Return the calibration that minimises the Brier score of `held_out_scores` against `targets`.

    If the gold does not generalise between lemmas, the midpoint rises, and all probabilities approach 0.
    """
    targets = targets * (targets.sum(0) > 1)  # the frame of a single lemma is absent once that is held out
    weights = np.minimum(counts / _MAX_CALIBRATION_COUNT, 1)

    def compute_loss(calibration: np.ndarray) -> float:
        errors = np.square(_compute_probabilities(held_out_scores, calibration) - targets).sum(1)
        return weights @ errors + _PRIOR_WEIGHT * np.square(calibration - _PRIOR_CALIBRATION).sum()

    return minimize(compute_loss, _PRIOR_CALIBRATION, method="L-BFGS-B").x
