"""Corrections of sense distances for the corpus and the encoder, so that one threshold suits them all."""

import numpy as np

DEFAULT_THRESHOLD = 0.51

_MAX_NOISE_CORRECTION = 0.18
_NOISE_DECAY_COUNT = 25  # the instance count at which the noise correction has fallen by a factor of e
_SMALL_VOCABULARY_SIZE = 128  # the density correction falls linearly from this sense count to twice it
_NEIGHBOUR_COSINE = 0.3
_BACKGROUND_DENSITY = 0.011  # the fraction of sense pairs above `_NEIGHBOUR_COSINE` in general text
_DENSITY_PSEUDOCOUNT = 200
_DENSITY_WEIGHT = 0.4
_MAX_DENSITY_CORRECTION = 0.55
_MAX_COSINE_SPREAD = 0.12  # that of English BERT, for which the other constants were chosen
_SPREAD_TOLERANCE_COUNT = 6  # the limit is higher by this count divided by the sense count
_SPREAD_SAMPLE_SIZE = 1000


def compute_verb_weight(verbs: np.ndarray) -> float:
    """Return a factor, at most 1, that limits the spread of the cosines between unrelated `verbs`.

    In an encoder with few effective dimensions, high cosines occur by chance. The spread is the median
    cosine minus the 5th percentile, so it does not depend on the number of synonyms.
    """
    cosines = _compute_pair_cosines(verbs[:: 1 + len(verbs) // _SPREAD_SAMPLE_SIZE])
    spread = np.ptp(np.percentile(cosines, [5, 50])) if len(cosines) else 0
    max_spread = _MAX_COSINE_SPREAD * (1 + _SPREAD_TOLERANCE_COUNT / len(verbs))
    return float(max_spread / max(spread, max_spread))


def compute_distance_scales(verbs: np.ndarray, counts: np.ndarray, verb_weight: float = 1) -> np.ndarray:
    """Return for each sense the factor, at least 1, by which its distances exceed those in a large corpus.

    The mean of few instances is noisy, which increases its distance from every other sense.

    Args:
        verbs: [sense, width], centred unit verb vectors.
        counts: The instance count of each sense.
        verb_weight: The factor of the cosines between `verbs`.
    """
    noise_correction = _MAX_NOISE_CORRECTION * np.exp(-counts / _NOISE_DECAY_COUNT)
    return (1 + noise_correction + _compute_density_correction(verbs, verb_weight)).astype(np.float32)


def limit_distance_scales(scales: np.ndarray, threshold: float) -> np.ndarray:
    """Return `scales`, reduced if `threshold` is above the default, for which they were chosen.

    The corrected threshold then rises linearly to 1. Beyond 1, unrelated senses would share a frame.
    """
    if threshold <= DEFAULT_THRESHOLD:
        return scales
    limit = np.interp(threshold, [DEFAULT_THRESHOLD, 1], [DEFAULT_THRESHOLD * scales.min(), 1])
    return scales * np.float32(limit / (threshold * scales.min()))


def _compute_density_correction(verbs: np.ndarray, verb_weight: float) -> float:
    """Return a correction that grows with the log prior that two senses of a small vocabulary are synonyms.

    If a vocabulary has few frames, each is a large part of the mean, and centring removes some of what its
    senses share. The fraction of similar pairs distinguishes this from a small sample of general text.
    """
    weight = min(1, 2 - len(verbs) / _SMALL_VOCABULARY_SIZE)
    if weight <= 0:
        return 0
    cosines = verb_weight * _compute_pair_cosines(verbs)
    relative_density = ((cosines > _NEIGHBOUR_COSINE).sum() / _BACKGROUND_DENSITY + _DENSITY_PSEUDOCOUNT) / (
        len(cosines) + _DENSITY_PSEUDOCOUNT
    )
    return weight * float(np.clip(_DENSITY_WEIGHT * np.log(relative_density), 0, _MAX_DENSITY_CORRECTION))


def _compute_pair_cosines(verbs: np.ndarray) -> np.ndarray:
    return (verbs @ verbs.T)[np.triu_indices(len(verbs), 1)]
