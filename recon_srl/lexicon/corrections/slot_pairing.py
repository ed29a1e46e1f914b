"""Match the slots of two frames that are merged."""

from collections.abc import Mapping

import numpy as np

from recon_srl.lexicon.entries import Frame, Slot, get_slot_key
from recon_srl.lexicon.naming import UniqueNames
from recon_srl.lexicon.references import fold_case

SAME_NAME_SCORE = 1000.0  # exceeds the total score of any pairings that it excludes


def map_slot_keys(source: Frame, target: Frame, given_names: Mapping[str, str]) -> dict[str, str]:
    """Return the new key, by old key, of each slot of `source` whose key changes in `target`.

    Slots are matched one to one by `given_names`, else by their roles, functions and fillers. Keys cannot
    be compared: after slot alignment across verbs, f7.r1 and f9.r1 may contain different roles.
    """
    from scipy.optimize import linear_sum_assignment

    scores = np.array(
        [
            [_score_slot_pair(source_slot, target_slot, given_names) for target_slot in target.slots]
            for source_slot in source.slots
        ]
    )
    scores = scores.reshape(len(source.slots), len(target.slots))
    target_keys = [get_slot_key(target.id, slot.id) for slot in target.slots]
    pairs = zip(*linear_sum_assignment(scores, maximize=True), strict=True)
    matched_keys = {row: target_keys[column] for row, column in pairs if scores[row, column]}
    unique_keys = UniqueNames(target_keys)
    keys = {}
    for row, slot in enumerate(source.slots):
        key = get_slot_key(source.id, slot.id)
        keys[key] = matched_keys.get(row) or unique_keys.reserve_name(key, separator="-")
    return {old_key: new_key for old_key, new_key in keys.items() if old_key != new_key}


def _score_slot_pair(first: Slot, second: Slot, given_names: Mapping[str, str]) -> float:
    """Return the similarity of `first` and `second`, or 0 if they must not merge.

    A weak match scores 0, because a correction can merge slots but cannot split one.
    """
    if first.id in given_names and second.id in given_names:
        return SAME_NAME_SCORE if fold_case(given_names[first.id]) == fold_case(given_names[second.id]) else 0
    role_overlap = _compute_overlap(first.roles, second.roles)
    function_overlap = _compute_overlap(first.functions, second.functions)
    score = 2 * role_overlap + function_overlap + _compute_overlap(first.fillers, second.fillers) / 2
    return score if role_overlap and score > 1 else 0


def _compute_overlap(first: Mapping[str, int], second: Mapping[str, int]) -> float:
    """Return the histogram intersection, from 0 to 1, of the normalized counts `first` and `second`."""
    first_total, second_total = sum(first.values()), sum(second.values())
    return sum(min(first[key] / first_total, second[key] / second_total) for key in first if key in second)
