"""Z-scores each dimension, because a few high-variance dimensions otherwise dominate cosine similarity."""

import numpy as np

from recon_srl.graph import normalize_rows


def fit_scaling(vectors: np.ndarray) -> np.ndarray:
    """Return [2, width]: the mean and standard deviation of each dimension of `vectors`."""
    row_count = max(1, len(vectors))
    mean = vectors.sum(0, dtype=np.float64) / row_count
    variance = np.einsum("nd,nd->d", vectors, vectors, dtype=np.float64) / row_count - mean**2
    return np.stack([mean, np.sqrt(np.maximum(variance, 1e-4))]).astype(np.float32)


def standardize_rows(vectors: np.ndarray, scaling: np.ndarray) -> np.ndarray:
    """Return `vectors` z-scored by `scaling`, a result of `fit_scaling`, and normalised to unit rows."""
    return normalize_rows((vectors.astype(np.float32) - scaling[0]) / scaling[1])
