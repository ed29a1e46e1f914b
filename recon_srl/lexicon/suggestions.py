"""Pairs of frames that are probably one frame, ranked by the expected gain of merging them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import TfidfTransformer

from recon_srl.common.errors import SettingError
from recon_srl.graph import normalize_rows
from recon_srl.lexicon.entries import Frame, Sense
from recon_srl.lexicon.geometry import VerbSpace
from recon_srl.lexicon.inventory import Lexicon
from recon_srl.lexicon.moves import group_senses_by_frame

MAX_CANDIDATE_FRAMES = 2000  # every pair of the most frequent frames is scored, after each answer

# Two logistic regressions of "same majority gold frame", fitted on the FrameNet and Latvian dev files.
# Two senses of one lemma have similar vectors, and the mean of few instances has lower cosines, so the
# weights of the shared lemma and of the count are negative.
_VERB_WEIGHT, _CONTEXT_WEIGHT, _FILLER_WEIGHT = 9.6, 1.7, 2.0
_SHARED_LEMMA_WEIGHT, _LOG_COUNT_WEIGHT, _INTERCEPT = -2.8, -0.5, -5.8
_NO_VECTOR_FUNCTION_WEIGHT, _NO_VECTOR_FILLER_WEIGHT, _NO_VECTOR_LOG_COUNT_WEIGHT = 2.0, 6.0, -0.2


class MergeSuggestion(NamedTuple):
    """A pair of frames to review.

    Attributes:
        first: The id of the more frequent frame.
        second: The id of the other frame.
        probability: The estimated probability that they are the same frame.
    """

    first: str
    second: str
    probability: float


class MergeSuggester:
    """Ranks the pairs of frames of a model's lexicon, before or after corrections.

    Args:
        verb_vectors: A vector for each uncorrected sense. If empty, frames are compared by their slots.
        context_width: The number of leading dimensions of a vector that describe the context, not the verb.
    """

    def __init__(self, verb_vectors: Mapping[Sense, np.ndarray], context_width: int = 0) -> None:
        self._context_width = context_width
        self._vectors: dict[Sense, np.ndarray] = {}
        if verb_vectors:
            rows = np.array(list(verb_vectors.values()), np.float32)
            parts = np.hsplit(rows - rows.mean(0), [context_width])
            self._vectors = dict(zip(verb_vectors, np.hstack([*map(normalize_rows, parts)]), strict=True))

    def suggest_merges(self, lexicon: Lexicon, limit: int = 200) -> list[MergeSuggestion]:
        """Return up to `limit` pairs of the frames of `lexicon`, by descending expected B-cubed gain.

        Pairs that the user has declared distinct, or has split apart, are omitted.
        """
        if not isinstance(limit, int) or limit < 0:
            raise SettingError(f"limit cannot be {limit!r}: it must be a non-negative integer")
        frames = lexicon.frames[:MAX_CANDIDATE_FRAMES]
        if len(frames) < 2:
            return []
        first, second = np.nonzero(_build_candidate_mask(lexicon, frames))
        probabilities = expit(self._compute_logits(lexicon, frames)[first, second])
        # The norm of the verb counts discounts a frame with many verbs, which is more often impure.
        sizes = np.array([np.linalg.norm(list(frame.predicates.values())) for frame in frames])
        gains = probabilities / (1 / sizes[first] + 1 / sizes[second])
        min_gain = np.partition(gains, -limit)[-limit] if limit < len(gains) else 0
        top_indices = np.flatnonzero(gains >= min_gain)
        indices = top_indices[np.argsort(-gains[top_indices], kind="stable")[:limit]]
        return [
            MergeSuggestion(frames[first[index]].id, frames[second[index]].id, float(probabilities[index]))
            for index in indices
        ]

    def _compute_logits(self, lexicon: Lexicon, frames: Sequence[Frame]) -> np.ndarray:
        """Return [frame, frame], the log odds that two of `frames` are the same frame."""
        fillers = _compute_tfidf_cosines(
            _sum_counts(slot.fillers for slot in frame.slots) for frame in frames
        )
        log_counts = np.log([frame.count for frame in frames], dtype=np.float32)
        min_log_counts = np.minimum.outer(log_counts, log_counts)
        if not self._vectors:
            return (
                _NO_VECTOR_FUNCTION_WEIGHT * _compute_function_cosines(frames)
                + _NO_VECTOR_FILLER_WEIGHT * fillers
                + _NO_VECTOR_LOG_COUNT_WEIGHT * min_log_counts
                + _INTERCEPT
            )
        centroids = self._compute_centroids(lexicon, frames)
        contexts, verbs = map(normalize_rows, np.hsplit(centroids, [self._context_width]))
        return (
            _VERB_WEIGHT * (verbs @ verbs.T)
            + _CONTEXT_WEIGHT * (contexts @ contexts.T)
            + _FILLER_WEIGHT * fillers
            + _SHARED_LEMMA_WEIGHT * np.sign(_compute_tfidf_cosines(frame.predicates for frame in frames))
            + _LOG_COUNT_WEIGHT * min_log_counts
            + _INTERCEPT
        )

    def _compute_centroids(self, lexicon: Lexicon, frames: Sequence[Frame]) -> np.ndarray:
        space, senses_by_frame = VerbSpace(self._vectors), group_senses_by_frame(self._vectors, lexicon.moves)
        return np.concatenate(
            [space.embed_senses(frame.predicates, senses_by_frame[frame.id])[0] for frame in frames]
        )


def _build_candidate_mask(lexicon: Lexicon, frames: Sequence[Frame]) -> np.ndarray:
    """Return [frame, frame], True above the diagonal unless the user has separated the two frames."""
    indices = {frame.id: index for index, frame in enumerate(frames)}
    mask = np.triu(np.ones((len(frames), len(frames)), bool), 1)
    split_pairs = ({move.source, move.target} for move in lexicon.moves if move.source != move.target)
    for pair in (*lexicon.distinct_pairs, *split_pairs):
        if pair <= indices.keys():
            mask[tuple(sorted(indices[frame_id] for frame_id in pair))] = False
    return mask


def _sum_counts(counts: Iterable[Mapping[str, int]]) -> Counter[str]:
    return sum(map(Counter, counts), Counter())


def _compute_tfidf_cosines(counts: Iterable[Mapping[str, int]]) -> np.ndarray:
    # The zero keeps the vocabulary non-empty in a corpus without arguments.
    matrix = DictVectorizer(dtype=np.float32).fit_transform({"": 0, **row} for row in counts)
    matrix.eliminate_zeros()
    rows = TfidfTransformer(sublinear_tf=True).fit_transform(matrix)
    return (rows @ rows.T).toarray()


def _compute_function_cosines(frames: Sequence[Frame]) -> np.ndarray:
    counts = DictVectorizer(dtype=np.float32, sparse=False).fit_transform(
        {"": 0, **_sum_counts(slot.functions for slot in frame.slots)} for frame in frames
    )
    rates = np.sqrt(counts / np.array([[frame.count] for frame in frames], np.float32))
    rows = normalize_rows(rates - rates.mean(0))
    return rows @ rows.T
