"""Training on a sample, and labelling with log-linear models that imitate the fitted methods."""

from recon_srl.distillation.predictor import Predictions, Predictor
from recon_srl.distillation.settings import Distillation

__all__ = ["Distillation", "Predictions", "Predictor"]
