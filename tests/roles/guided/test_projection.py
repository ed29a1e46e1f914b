import numpy as np

from recon_srl.roles.guided.projection import Projection


def test_projection_is_stable_under_rounding_noise():
    rng = np.random.default_rng(0)
    # Four directions of equal variance, among which principal axes are arbitrary.
    angles = np.linspace(0, 2 * np.pi, 400, endpoint=False)[:, None] * [1, 2]
    vectors = np.tile(np.hstack([np.sin(angles), np.cos(angles)]), 5)
    categories = np.zeros(len(vectors), np.int64)

    def compute_noisy_points():
        noisy_vectors = vectors + rng.normal(0, 1e-3, vectors.shape)
        return Projection.fit(noisy_vectors, noisy_vectors, categories, 4).compute_points(
            noisy_vectors, noisy_vectors, categories
        )

    assert np.allclose(compute_noisy_points(), compute_noisy_points(), atol=0.01)
