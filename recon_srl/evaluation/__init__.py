"""Scores of induced frames, roles and slots against a gold corpus."""

from recon_srl.evaluation.comparison import Comparison, compare
from recon_srl.evaluation.metrics import Score, compute_bcubed, compute_purity
from recon_srl.evaluation.protocol import evaluate
from recon_srl.evaluation.reference import has_gold_labels
from recon_srl.evaluation.result import Evaluation

__all__ = [
    "Comparison",
    "Evaluation",
    "Score",
    "compare",
    "compute_bcubed",
    "compute_purity",
    "evaluate",
    "has_gold_labels",
]
