"""The first step: split the instances of one lemma into senses."""

from collections.abc import Sequence

import numpy as np

from recon_srl.graph import compute_group_means, normalize_rows

_MIN_SENSE_SIZE = 8
_MAX_VERB_COSINE = 0.65  # contexts also differ by topic alone, which changes the verb vectors less
_MIN_PAIR_COUNT = 8
_ITERATION_COUNT = 8


def split_senses(points: np.ndarray, forms: Sequence[str], threshold: float) -> list[np.ndarray]:
    """Bisect one lemma's instances recursively, and return the instance indices of each sense.

    Args:
        points: [instance, 2 * width], a unit context vector followed by a unit verb vector.
        forms: The word form of each instance.
        threshold: A split is kept if the cosine between its halves' contexts is below this value,
            and their verb vectors differ too.
    """
    if len(points) < 2 * _MIN_SENSE_SIZE:
        return [np.arange(len(points))]
    form_indices = np.unique([form.casefold() for form in forms], return_inverse=True)[1]
    senses, pending = [], [np.arange(len(points))]
    while pending:
        members = pending.pop()
        if len(members) >= 2 * _MIN_SENSE_SIZE:
            split_mask = _bisect_with_kmeans(points[members])
            halves = members[split_mask], members[~split_mask]
            context_cosine, verb_cosine = (
                _compute_debiased_cosine(rows, form_indices[members], split_mask)
                for rows in np.hsplit(points[members], 2)
            )
            is_distinct = context_cosine < threshold and verb_cosine < _MAX_VERB_COSINE
            if is_distinct and min(map(len, halves)) >= _MIN_SENSE_SIZE:
                pending += halves
                continue
        senses.append(members)
    return senses


def _bisect_with_kmeans(points: np.ndarray) -> np.ndarray:
    """Return a boolean mask that bisects `points` by k-means.

    It is initialised from the first principal component, so it needs no seed.
    """
    centred = points - points.mean(0)
    direction = centred[np.square(centred).sum(1).argmax()]
    for _ in range(_ITERATION_COUNT):
        direction = normalize_rows(centred.T @ (centred @ direction))
    split_mask = centred @ direction > 0
    for _ in range(_ITERATION_COUNT):
        centroids = normalize_rows(compute_group_means(points, split_mask.astype(np.int64), 2))
        split_mask = (points @ centroids.T).argmax(1) == 1
    return split_mask


def _compute_debiased_cosine(rows: np.ndarray, forms: np.ndarray, split_mask: np.ndarray) -> float:
    """Estimate the cosine between the population means of the unit `rows` on each side of `split_mask`.

    It is the mean cosine of pairs across the halves, relative to that of pairs within them, because sampling
    noise biases the cosine of sample means downwards. Only pairs with equal `forms` count, so a difference
    of word form is no evidence. The result is infinite if there are too few such pairs.
    """
    groups, group_count = 2 * forms + split_mask, 2 * (forms.max() + 1)
    counts = np.bincount(groups, minlength=group_count).reshape(-1, 2)  # [form, half]
    sums = compute_group_means(rows, groups, group_count).reshape(*counts.shape, -1) * counts[..., None]
    across_count, within_counts = counts.prod(1).sum(), (counts * (counts - 1)).sum(0)
    if min(across_count, *within_counts // 2) < _MIN_PAIR_COUNT:
        return np.inf
    within_cosines = np.maximum(1e-2, (np.square(sums).sum((0, 2)) - counts.sum(0)) / within_counts)
    return float(sums.prod(1).sum() / across_count / np.sqrt(within_cosines.prod()))
