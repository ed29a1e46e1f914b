"""The compiled inner loop of Chinese Whispers, in a separate module because Numba is slow to import."""

import numba
import numpy as np


@numba.njit(cache=True, nogil=True)
def update_labels(
    row_offsets: np.ndarray,
    neighbours: np.ndarray,
    weights: np.ndarray,
    order: np.ndarray,
    tie_breakers: np.ndarray,
    labels: np.ndarray,
) -> bool:
    """Give each node the label with the highest weight among its neighbours; return True if any changed.

    Indices are unsigned, so that Numba omits its negative-index check at every edge.

    Args:
        row_offsets: The CSR graph's `indptr`.
        neighbours: Its `indices`.
        weights: Its `data`.
        order: The order in which to update the nodes.
        tie_breakers: A random value in [0, 1) for each node.
        labels: The label of each node, updated in place.
    """
    label_weights = np.zeros(len(labels))
    candidate_labels = np.empty(len(labels) + 1, labels.dtype)
    changed = False
    for node in order:
        candidate_count, edge, end = 0, row_offsets[node], row_offsets[node + 1]
        while edge < end:
            # Labels converge quickly, and a run of one label is summed in a register, not in memory.
            label, run_weight = labels[neighbours[edge]], 0.0
            while edge < end and labels[neighbours[edge]] == label:
                run_weight += weights[edge]
                edge += np.uint64(1)
            if run_weight > 0:
                candidate_labels[candidate_count] = label
                candidate_count += (
                    label_weights[label] == 0
                )  # a branch here would be mispredicted half the time
                label_weights[label] += run_weight

        max_weight, tie_count = 0.0, 0
        for index in range(candidate_count):
            label = candidate_labels[index]
            if label_weights[label] > max_weight:
                max_weight, tie_count = label_weights[label], 0
            if label_weights[label] == max_weight:
                candidate_labels[tie_count] = label
                tie_count += 1
            label_weights[label] = 0
        if tie_count:
            label = candidate_labels[int(tie_breakers[node] * tie_count)]
            changed |= label != labels[node]
            labels[node] = label
    return changed
