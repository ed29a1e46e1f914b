"""The roles that syntax suggests: deep functions, with similarly distributed modifiers merged."""

from collections.abc import Sequence

import numpy as np

from recon_srl.common.vocabulary import build_vocabulary, encode_tokens
from recon_srl.embedding.scaling import fit_scaling, standardize_rows
from recon_srl.graph import (
    cluster_by_average_linkage,
    compute_group_means,
    find_nearest_neighbours,
    relabel_by_size,
)
from recon_srl.roles.baselines import get_function_class
from recon_srl.syntax.clause import ClauseArgument

_MIN_KEY_COUNT = 5
_VERB_WEIGHT = 0.4


def get_syntactic_key(argument: ClauseArgument) -> str:
    """Return the function class of `argument`, followed by its lemma for an adverb or particle."""
    function = get_function_class(argument)
    return f"{function}:{argument.lemma}" if function in ("adverb", "particle") else function


def is_mergeable(key: str) -> bool:
    """Return True if the syntactic key `key` is a modifier's, which `merge_keys` may cluster."""
    return key.startswith(("oblique", "clause", "adverb", "particle", "discourse"))


def merge_keys(
    keys: Sequence[str],
    marker_vectors: np.ndarray,
    verb_vectors: np.ndarray,
    *,
    max_distance: float,
    max_class_count: int,
) -> dict[str, int]:
    """Cluster syntactic keys, such as "into" with "onto", or "here" with "there".

    It runs average linkage on each key's mean marker vector and mean verb vector. Keys with fewer than
    `_MIN_KEY_COUNT` occurrences, and keys outside the largest classes, are assigned to the nearest class.

    Args:
        keys: The syntactic key of each modifier.
        marker_vectors: [modifier, width], the embedding of its marker.
        verb_vectors: [modifier, width], the embedding of its verb.
        max_distance: The cosine distance up to which clusters are merged.
        max_class_count: The maximum number of classes.

    Returns:
        The class index of each distinct key.
    """
    if not (vocabulary := build_vocabulary(keys, min_count=1)):
        return {}
    key_ids = encode_tokens(keys, vocabulary) - 1
    marker_means, verb_means = (
        standardize_rows(compute_group_means(vectors, key_ids, len(vocabulary)), fit_scaling(vectors))
        for vectors in (marker_vectors, verb_vectors)
    )
    key_vectors = np.hstack([marker_means * (1 - _VERB_WEIGHT) ** 0.5, verb_means * _VERB_WEIGHT**0.5])
    frequent_key_count = int(np.count_nonzero(np.bincount(key_ids) >= _MIN_KEY_COUNT)) or len(vocabulary)
    cluster_ids = cluster_by_average_linkage(
        lambda first, second: key_vectors[first] @ key_vectors[second].T, frequent_key_count, 1 - max_distance
    )
    cluster_ranks = np.empty(frequent_key_count, np.int64)
    frequent_key_ids = key_ids[key_ids < frequent_key_count]
    cluster_ranks[frequent_key_ids] = relabel_by_size(cluster_ids[frequent_key_ids])
    retained_key_ids = np.flatnonzero(cluster_ranks < max_class_count)
    centroids = compute_group_means(
        key_vectors[retained_key_ids],
        cluster_ranks[retained_key_ids],
        int(cluster_ranks[retained_key_ids].max()) + 1,
    )
    class_indices = find_nearest_neighbours(key_vectors, centroids)[0][:, 0]
    class_indices[retained_key_ids] = cluster_ranks[retained_key_ids]
    return dict(zip(vocabulary, class_indices.tolist(), strict=True))
