"""The graph that connects vectors within a distance threshold, and its edge limit."""

import math

import numpy as np
from scipy import sparse

from recon_srl.common.errors import ReconError
from recon_srl.graph.similarity import iterate_row_blocks, normalize_rows

MAX_EDGES = 50_000_000  # construction peaks at 32 bytes per edge
_NODE_SAMPLE_SIZE = 2000
_ESTIMATE_MARGIN = 1.25  # allows for the error of an estimate from that sample


class GraphTooLargeError(ReconError):
    """Raised when a graph would exceed its size limit."""


def build_threshold_graph(
    vectors: np.ndarray, threshold: float, *, max_edges: int = MAX_EDGES, setting_name: str = "threshold"
) -> sparse.csr_array:
    """Return the graph of Ribeiro et al. (2020), as a symmetric float32 matrix with an empty diagonal.

    W_ij = cos(v_i, v_j)  if  i != j  and  1 - cos(v_i, v_j) < threshold

    Args:
        vectors: [node, width].
        threshold: A cosine distance of at most 1, so that weights are positive.
        max_edges: The maximum number of edges.
        setting_name: The name of `threshold` in the error message.

    Raises:
        GraphTooLargeError: If the graph has more than `max_edges` edges.
    """
    node_count = len(vectors)
    if node_count == 0:
        return sparse.csr_array((0, 0), dtype=np.float32)
    points, pair_count = normalize_rows(vectors), math.comb(node_count, 2)
    if pair_count > max_edges:
        distances = _sample_distances(points)
        estimated_edge_count = int(pair_count * np.mean(distances < threshold))
        if estimated_edge_count > _ESTIMATE_MARGIN * max_edges:
            raise _build_size_error(
                node_count, estimated_edge_count, max_edges, distances, threshold, setting_name
            )

    # Only the upper triangle is computed: half the work, and rounding cannot break the symmetry.
    blocks, edge_count = [], 0
    for rows in iterate_row_blocks(node_count, node_count, "Building the graph"):
        blocks.append(_build_upper_triangle_rows(points, rows, threshold))
        edge_count += blocks[-1].nnz
        if edge_count > max_edges:
            raise _build_size_error(
                node_count,
                max(edge_count, estimated_edge_count),
                max_edges,
                distances,
                threshold,
                setting_name,
            )
    upper = sparse.vstack(blocks, format="csr")
    del blocks, points
    return upper + upper.T


def _build_upper_triangle_rows(points: np.ndarray, rows: slice, threshold: float) -> sparse.csr_array:
    cosines = points[rows] @ points[rows.start :].T  # [row, node from the first row on]
    height, width = cosines.shape
    is_edge = cosines > 1 - threshold
    is_edge[:, :height] = np.triu(is_edge[:, :height], 1)
    cells = np.flatnonzero(is_edge)
    columns = (cells % width + rows.start).astype(np.int32)
    row_offsets = np.searchsorted(cells, np.arange(height + 1) * width).astype(np.int32)
    return sparse.csr_array((cosines.ravel()[cells], columns, row_offsets), shape=(height, len(points)))


def _sample_distances(points: np.ndarray) -> np.ndarray:
    sample = points[np.random.default_rng(0).permutation(len(points))[:_NODE_SAMPLE_SIZE]]
    return 1 - (sample @ sample.T)[np.triu_indices(len(sample), 1)]


def _build_size_error(
    node_count: int,
    edge_count: int,
    max_edges: int,
    distances: np.ndarray,
    threshold: float,
    setting_name: str,
) -> GraphTooLargeError:
    target_edge_count = max_edges / _ESTIMATE_MARGIN
    # Where the sample undercounts, `edge_count` is the better measure of the graph at this threshold.
    edge_fraction = min(
        target_edge_count / math.comb(node_count, 2),
        np.mean(distances < threshold) * target_edge_count / edge_count,
    )
    suggested_threshold = (
        math.floor(100 * min(threshold, np.quantile(distances, edge_fraction, method="lower"))) / 100
    )
    threshold_hint = (
        f"{setting_name}={suggested_threshold:g} or lower, or " if suggested_threshold > 0 else ""
    )
    suggested_node_count = int(node_count * math.sqrt(target_edge_count / edge_count))
    return GraphTooLargeError(
        f"the graph of {node_count:,} instances at {setting_name}={threshold:g} has about "
        f"{edge_count:,} edges, and the limit is {max_edges:,}. "
        f"Use {threshold_hint}a corpus of at most {suggested_node_count:,} instances"
    )
