"""The low-dimensional argument vector: the encoder's input and the reconstruction model's target."""

from typing import NamedTuple, Self

import numpy as np

from recon_srl.embedding.scaling import fit_scaling, standardize_rows
from recon_srl.graph import compute_group_means, normalize_rows
from recon_srl.roles.guided.prior import ArgumentCategory

_MARKER_WEIGHT = 0.8
_CATEGORY_WEIGHTS = np.array([1, 1, 1, 0.5, 0])  # of each `ArgumentCategory` in the covariance matrix
_BLOCK_SIZE = 8192
_MAX_SAMPLE_SIZE = 50_000


class Projection(NamedTuple):
    """Combines content and marker embeddings, subtracts the category mean, and projects on principal axes.

    With the category mean subtracted, "yesterday", "in May" and "when she came" have the same direction.
    """

    content_scaling: np.ndarray
    marker_scaling: np.ndarray
    category_means: np.ndarray  # [category, width]
    axes: np.ndarray  # [width, d]
    marker_weight: float

    @classmethod
    def fit(
        cls, content_vectors: np.ndarray, marker_vectors: np.ndarray, categories: np.ndarray, dimension: int
    ) -> Self:
        """Estimate the scalings, category means and principal axes.

        Args:
            content_vectors: [argument, width], the embeddings of the content words.
            marker_vectors: [argument, width], the embeddings of the markers.
            categories: [argument], values of `ArgumentCategory`.
            dimension: The maximum number of axes, d.

        Returns:
            The fitted projection.
        """
        scalings = fit_scaling(content_vectors), fit_scaling(marker_vectors)
        sample = slice(None, None, 1 + len(categories) // _MAX_SAMPLE_SIZE)
        categories = categories[sample]
        combined = _combine_vectors(
            content_vectors[sample], marker_vectors[sample], _MARKER_WEIGHT, *scalings
        )
        category_means = compute_group_means(combined, categories, len(ArgumentCategory))
        combined -= category_means[categories]
        combined *= np.sqrt(
            _CATEGORY_WEIGHTS[categories] / np.bincount(categories)[categories], dtype=np.float32
        )[:, None]
        return cls(
            *scalings,
            category_means,
            _canonicalize_basis(np.linalg.eigh(combined.T @ combined)[1][:, -dimension:]),
            _MARKER_WEIGHT,
        )

    def compute_points(
        self, content_vectors: np.ndarray, marker_vectors: np.ndarray, categories: np.ndarray
    ) -> np.ndarray:
        """Return unit vectors [argument, d] for `content_vectors`, `marker_vectors` and `categories`."""
        points = np.empty((len(categories), self.axes.shape[1]), np.float32)
        for start in range(0, len(categories), _BLOCK_SIZE):
            block = slice(start, start + _BLOCK_SIZE)
            combined = _combine_vectors(
                content_vectors[block],
                marker_vectors[block],
                self.marker_weight,
                self.content_scaling,
                self.marker_scaling,
            )
            points[block] = normalize_rows((combined - self.category_means[categories[block]]) @ self.axes)
        return points


def _combine_vectors(
    content_vectors: np.ndarray, marker_vectors: np.ndarray, marker_weight: float, *scalings: np.ndarray
) -> np.ndarray:
    return normalize_rows(
        standardize_rows(content_vectors, scalings[0])
        + marker_weight * standardize_rows(marker_vectors, scalings[1])
    )


def _canonicalize_basis(axes: np.ndarray) -> np.ndarray:
    """Return an orthonormal basis of the span of `axes` that depends only on that subspace.

    Rounding errors can rotate principal axes of similar variance, and AdaGrad is not rotation-invariant.
    """
    reference_basis = np.random.default_rng(0).standard_normal(axes.shape, np.float32)
    left_vectors, _, right_vectors = np.linalg.svd(axes.T @ reference_basis)
    return axes @ left_vectors @ right_vectors
