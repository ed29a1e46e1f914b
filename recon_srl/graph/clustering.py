"""The graph clustering of Ribeiro et al. (2020), shared by frame induction and role induction."""

from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field, PositiveInt
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from recon_srl.common.settings import Settings
from recon_srl.common.state import declare_state
from recon_srl.graph.communities import EDGE_LIMITS, Algorithm, detect_communities, relabel_by_size
from recon_srl.graph.similarity import iterate_similarity_blocks, normalize_rows
from recon_srl.graph.threshold import build_threshold_graph

# Vectors within this cosine distance are duplicates. It far exceeds the error of reduced precision.
DUPLICATE_DISTANCE_TOLERANCE = 0.001

Threshold = Annotated[float, Field(ge=DUPLICATE_DISTANCE_TOLERANCE, le=1)]


class GraphClustering(Settings):
    """Detects communities among vectors, and stores the vectors to assign new ones by their neighbours.

    Attributes:
        threshold: The cosine distance below which two vectors are connected.
        algorithm: The community detection algorithm.
        weighted: Whether edges are weighted by cosine similarity.
        iterations: The maximum number of Chinese Whispers iterations.
        max_edges: The maximum number of edges. None selects the algorithm's default limit.
        duplicate_tolerance_: The cosine distance below which a vector duplicates a training vector.
        training_embeddings_: The unit vector of each training instance.
        community_indices_: The community index of each training instance.
    """

    setting_prefix: ClassVar[str] = ""  # prepended to setting names in error messages

    threshold: Threshold = 0.45
    algorithm: Algorithm = "chinese_whispers"
    weighted: bool = True
    iterations: PositiveInt = 20
    max_edges: PositiveInt | None = None

    duplicate_tolerance_: float = declare_state()
    training_embeddings_: np.ndarray = declare_state("float16", "instance_count", "width")
    community_indices_: np.ndarray = declare_state("int64", "instance_count")

    def build_graph(self, points: np.ndarray) -> sparse.csr_array:
        """Return the threshold graph of `points` [instance, width], or raise GraphTooLargeError."""
        max_edges = self.max_edges or EDGE_LIMITS[self.algorithm]
        return build_threshold_graph(
            points, self.threshold, max_edges=max_edges, setting_name=f"{self.setting_prefix}threshold"
        )

    def find_communities(self, graph: sparse.csr_array, *, seed: int = 0) -> np.ndarray:
        """Return a community index for each node of `graph`, using the random `seed`."""
        return detect_communities(
            graph, self.algorithm, weighted=self.weighted, iterations=self.iterations, seed=seed
        )

    def cluster_points(self, points: np.ndarray, *, seed: int = 0) -> np.ndarray:
        """Fit to `points` [instance, width] with the random `seed`, and return their community indices."""
        graph = self.build_graph(points)
        self.duplicate_tolerance_ = DUPLICATE_DISTANCE_TOLERANCE
        self.training_embeddings_ = _convert_for_storage(points)
        communities = self.find_communities(graph, seed=seed)[find_duplicate_representatives(graph)]
        # The graph has no edge between zero vectors, but they too must agree with `assign_points`.
        self.community_indices_ = relabel_by_size(
            communities[self._find_training_indices(self.training_embeddings_)]
        )
        return self.community_indices_

    def assign_points(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the community index of each of `points` (-1 without neighbours) and its vote fraction.

        A training point keeps its community. Any other gets the community with the highest total weight among
        its neighbours, as in one step of label propagation.
        """
        communities, vote_fractions = np.full(len(points), -1), np.zeros(len(points), np.float32)
        if len(self.training_embeddings_) and len(points):
            rows = self._find_training_indices(_convert_for_storage(points))
            is_training_point = rows >= 0
            communities[is_training_point], vote_fractions[is_training_point] = (
                self.community_indices_[rows[is_training_point]],
                1,
            )
            if not is_training_point.all():
                communities[~is_training_point], vote_fractions[~is_training_point] = (
                    self._assign_by_neighbour_vote(points[~is_training_point])
                )
        return communities, vote_fractions

    def _find_training_indices(self, stored_points: np.ndarray) -> np.ndarray:
        """Return the index of the training row equal to each row of `stored_points`, or -1."""
        index_by_bytes = {point.tobytes(): index for index, point in enumerate(self.training_embeddings_)}
        return np.array([index_by_bytes.get(point.tobytes(), -1) for point in stored_points], np.int64)

    def _assign_by_neighbour_vote(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        training_count = len(self.training_embeddings_)
        membership = sparse.csr_array(
            (np.ones(training_count, np.float32), (np.arange(training_count), self.community_indices_))
        )
        communities, vote_fractions = np.empty(len(points), np.int64), np.empty(len(points), np.float32)
        for rows, cosines in iterate_similarity_blocks(
            points, self.training_embeddings_
        ):  # [point, training point]
            is_neighbour = cosines > 1 - self.threshold
            votes = (
                cosines * is_neighbour if self.weighted else is_neighbour
            ) @ membership  # [point, community]
            totals, has_duplicate = votes.sum(axis=1), cosines.max(axis=1) > 1 - self.duplicate_tolerance_
            top_communities = np.where(totals > 0, votes.argmax(axis=1), -1)
            communities[rows] = np.where(
                has_duplicate, self.community_indices_[cosines.argmax(axis=1)], top_communities
            )
            vote_fractions[rows] = np.where(
                has_duplicate, 1, votes.max(axis=1) / np.where(totals > 0, totals, 1)
            )
        return communities, vote_fractions


def find_duplicate_representatives(graph: sparse.csr_array) -> np.ndarray:
    """Return, for each node of `graph`, the lowest index among itself and its duplicates."""
    # In a symmetric graph the strong components are the ordinary ones, found without a transposed copy.
    _, components = connected_components(graph > 1 - DUPLICATE_DISTANCE_TOLERANCE, connection="strong")
    return np.unique(components, return_index=True)[1][components]


def _convert_for_storage(points: np.ndarray) -> np.ndarray:
    return normalize_rows(points).astype(np.float16)
