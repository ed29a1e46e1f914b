"""Clustering of one frame's argument groups into slots."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit

from recon_srl.graph import compute_group_means, normalize_rows

MIN_GROUP_SIZE = 3  # the mean vector of fewer arguments is mostly noise

# A logistic model of the probability that two groups are one frame element, fitted on FrameNet's dev files.
_FILLER_WEIGHT, _MARKER_WEIGHT, _SAME_ROLE_WEIGHT, _COOCCURRENCE_WEIGHT = 2.8, 3.2, 0.8, -1.2
_BIAS_BY_MODIFIER_COUNT = np.array([-0.7, -1.0, -1.6], np.float32)
_RARE_GROUP_PENALTY = 0.5  # for a group below MIN_GROUP_SIZE and a group of another role
_MIN_PROBABILITY = 0.33
# Two clusters stay apart if more than this fraction of the smaller one shares a clause with the other.
_MAX_COOCCURRENCE_RATE = 0.7
_MARKER_FRACTION_OF_FILLER = 0.5
_FRAME_MEAN_PSEUDOCOUNT = 20


class FrameArguments(NamedTuple):
    """The arguments of one frame, partitioned into groups that each belong to one slot."""

    contents: np.ndarray  # [argument, width], unit vectors
    markers: np.ndarray  # [argument, width], unit vectors
    clause_indices: np.ndarray  # [argument]
    group_ids: np.ndarray  # [argument], from 0
    role_ids: np.ndarray  # [group]
    modifier_mask: np.ndarray  # [group]
    fixed_mask: np.ndarray  # [group], True if it shares a slot with all groups of its role, and no others


def cluster_groups(arguments: FrameArguments) -> np.ndarray:
    """Return a cluster id for each group of `arguments`. The ids are not consecutive."""
    counts = np.bincount(arguments.group_ids).astype(np.float32)
    clause_ids = np.unique(arguments.clause_indices, return_inverse=True)[1]
    incidence = sparse.csr_array((np.ones(len(clause_ids), np.float32), (arguments.group_ids, clause_ids)))
    cooccurrences = (incidence @ incidence.T).toarray()
    probabilities = _compute_probabilities(arguments, counts, cooccurrences)
    fixed_mask = arguments.fixed_mask
    probabilities[fixed_mask] = probabilities[:, fixed_mask] = -np.inf
    clusters = merge_clusters(probabilities, counts, cooccurrences)
    return np.where(fixed_mask, len(counts) + arguments.role_ids, clusters)


def match_slots(
    frame_ids: np.ndarray,
    slot_ids: np.ndarray,
    role_ids: np.ndarray,
    function_ids: np.ndarray,
    *,
    counts: np.ndarray,
    fixed_mask: np.ndarray,
) -> np.ndarray:
    """Return a cluster id for each argument group, by merging similar slots of different frames.

    The similarity of two slots is the mean of the cosines of their role counts and their function counts.

    Args:
        frame_ids: [group], the frame that the group comes from.
        slot_ids: [group], its slot there, numbered consecutively across all frames.
        role_ids: [group].
        function_ids: [group].
        counts: [group], the number of arguments.
        fixed_mask: As in `FrameArguments`.
    """
    profiles = np.hstack(
        [
            normalize_rows(sparse.coo_array((counts, (slot_ids, ids))).toarray())
            for ids in (role_ids, function_ids)
        ]
    )
    similarities = profiles @ profiles.T / 2
    slot_frames = frame_ids[np.unique(slot_ids, return_index=True)[1]]
    similarities[slot_frames[:, None] == slot_frames] = -np.inf
    similarities[slot_ids[fixed_mask]] = similarities[:, slot_ids[fixed_mask]] = -np.inf
    clusters = merge_clusters(similarities, np.bincount(slot_ids, counts), np.zeros_like(similarities))
    return np.where(fixed_mask, len(clusters) + role_ids, clusters[slot_ids])


def _compute_probabilities(
    arguments: FrameArguments, counts: np.ndarray, cooccurrences: np.ndarray
) -> np.ndarray:
    """Return [group, group], the probability that two groups of `arguments` are the same participant."""
    points = normalize_rows(arguments.contents + _MARKER_FRACTION_OF_FILLER * arguments.markers)
    # Subtract the frame's mean filler, which encodes its topic. It shrinks to 0 for few fillers.
    fillers = normalize_rows(
        compute_group_means(points, arguments.group_ids, len(counts))
        - points.sum(0) / (len(points) + _FRAME_MEAN_PSEUDOCOUNT)
    )
    markers = normalize_rows(compute_group_means(arguments.markers, arguments.group_ids, len(counts)))
    min_counts, modifier_flags = np.minimum.outer(counts, counts), arguments.modifier_mask.astype(np.uint8)
    same_role_mask = arguments.role_ids[:, None] == arguments.role_ids
    logits = _BIAS_BY_MODIFIER_COUNT[modifier_flags[:, None] + modifier_flags]
    logits += _FILLER_WEIGHT * fillers @ fillers.T
    logits += _MARKER_WEIGHT * markers @ markers.T
    logits += _COOCCURRENCE_WEIGHT * cooccurrences / min_counts
    logits[same_role_mask] += _SAME_ROLE_WEIGHT
    logits[~same_role_mask & (min_counts < MIN_GROUP_SIZE)] -= _RARE_GROUP_PENALTY
    return expit(logits, out=logits)


def merge_clusters(probabilities: np.ndarray, counts: np.ndarray, cooccurrences: np.ndarray) -> np.ndarray:
    """Run average linkage, weighted by `counts`, and return a cluster id for each group.

    Args:
        probabilities: [group, group], symmetric. It is overwritten.
        counts: [group], the number of arguments. It is overwritten.
        cooccurrences: [group, group], the number of argument pairs in one clause. It is overwritten.
    """

    def compute_scores(cluster: int) -> np.ndarray:
        is_allowed = cooccurrences[cluster] <= _MAX_COOCCURRENCE_RATE * np.minimum(counts[cluster], counts)
        return np.where(is_allowed, probabilities[cluster], -np.inf)

    np.fill_diagonal(probabilities, -np.inf)
    clusters = np.arange(len(counts))
    # Of any two clusters, one has a bound of at least their score. Only the largest bound is recomputed.
    bounds = probabilities.max(1)
    while bounds[first := int(bounds.argmax())] >= _MIN_PROBABILITY:
        scores = compute_scores(first)
        if scores[second := scores.argmax()] < bounds[first]:
            bounds[first] = scores[second]
            continue
        total_count = counts[first] + counts[second]
        probabilities[first] = probabilities[:, first] = (
            counts[first] * probabilities[first] + counts[second] * probabilities[second]
        ) / total_count
        probabilities[:, second] = bounds[second] = -np.inf
        cooccurrences[first] = cooccurrences[:, first] = cooccurrences[first] + cooccurrences[second]
        counts[first], clusters[clusters == second] = total_count, first
        bounds[first] = probabilities[first].max()
    return clusters
