"""Frames as vectors: verb centrality, nearest neighbours and positions on the report's map."""

import zlib
from collections import Counter
from collections.abc import Collection, Mapping, Sequence, Set
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse
from sklearn import config_context
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.manifold import TSNE, ClassicalMDS
from sklearn.metrics.pairwise import cosine_distances
from sklearn.neighbors import NearestNeighbors
from sklearn.utils.extmath import safe_sparse_dot
from threadpoolctl import ThreadpoolController

from recon_srl.corpus.labels import Label
from recon_srl.graph import find_nearest_neighbours, normalize_rows
from recon_srl.lexicon.entries import Frame, Sense
from recon_srl.lexicon.statistics import group_by

NEIGHBOUR_COUNT = 6
MAX_NEIGHBOUR_CANDIDATES = 4000  # only the most frequent frames are candidates, so the cost stays linear
MAX_MAP_FRAMES = 400  # a map with more frames is illegible
MIN_TSNE_FRAMES = 12
SPARSE_SEARCH_MEMORY_MIB = 32
SPLIT_FRAME_DISTANCE = 0.03  # on the map, between a new frame and the frame that it was part of

_THREADPOOLS = ThreadpoolController()  # finding the loaded libraries takes longer than a correction

FrameVector = Any  # a dense or sparse matrix [1, feature] of length 1 or 0
FrameVectors = Any  # a stack of them: [frame, feature]


class VerbSpace:
    """The space in which a frame is the centroid of its senses' `verb_vectors`."""

    def __init__(self, verb_vectors: Mapping[Sense, np.ndarray]) -> None:
        self._verb_vectors = verb_vectors
        self._width = len(next(iter(verb_vectors.values())))

    def embed_frame(
        self, labels: Collection[Label], senses: Collection[Sense]
    ) -> tuple[FrameVector, dict[str, float]]:
        """Return the result of `embed_senses` for the frame of `labels` and `senses`."""
        return self.embed_senses(Counter(label.predicate.key for label in labels), senses)

    def embed_senses(
        self, counts: Mapping[str, int], senses: Collection[Sense]
    ) -> tuple[FrameVector, dict[str, float]]:
        """Return the centroid of `senses`, weighted by verb `counts`, and max(cosine, 0.01) ** 2 by verb."""
        sums: dict[str, np.ndarray] = {}
        for frame_id, verb in sorted(senses):
            sums[verb] = sums.get(verb, 0) + np.asarray(self._verb_vectors[frame_id, verb], dtype=np.float32)
        vectors = {verb: normalize_rows(sums[verb]) for verb in sorted(sums)}
        # The square root keeps one frequent verb from dominating the sum.
        weighted_vectors = [np.sqrt(counts.get(verb, 0)) * vector for verb, vector in vectors.items()]
        centroid = normalize_rows(np.array(weighted_vectors, np.float32).reshape(-1, self._width).sum(axis=0))
        return centroid[None], {
            verb: round(max(float(vector @ centroid), 0.01) ** 2, 4) for verb, vector in vectors.items()
        }


class TfidfSpace:
    """The space in which a frame is the TF-IDF vector of its verbs, functions and fillers in `labels`."""

    def __init__(self, labels: Sequence[Label]) -> None:
        self._vectorizer = TfidfVectorizer(analyzer=_extract_features, sublinear_tf=True, dtype=np.float32)
        # Document frequencies count verbs, not frames, so that a correction changes no other frame's vector.
        if labels:
            self._vectorizer.fit(group_by(labels, lambda label: label.predicate.key).values())

    def embed_frame(
        self, labels: Collection[Label], senses: Collection[Sense]
    ) -> tuple[FrameVector, dict[str, float]]:
        """Return the vector of the frame of `labels`, and no centralities. `senses` is not used."""
        return self._vectorizer.transform([labels]), {}


def _extract_features(labels: Collection[Label]) -> list[str]:
    features = []
    for label in labels:
        features.append(f"verb\t{label.predicate.key}")
        for argument in label.arguments:
            features += [f"{argument.function}\t", f"\t{argument.lemma}"]
            features.append(f"{argument.function}\t{argument.lemma}")
    return features


def add_neighbours_and_positions(
    frames: Sequence[Frame], vectors: Mapping[str, FrameVector]
) -> tuple[Frame, ...]:
    """Return `frames`, given by descending count, with `nearest` and `position` from `vectors` by id."""
    matrix = _stack_vectors(frames, vectors)
    with _THREADPOOLS.limit(limits=1):  # a fixed summation order makes the result reproducible
        neighbours = _find_neighbours(frames, matrix, list(range(len(frames))))
        positions = _compute_positions(matrix[:MAX_MAP_FRAMES])
    return tuple(
        replace(
            frame, nearest=neighbours[index], position=positions[index] if index < MAX_MAP_FRAMES else None
        )
        for index, frame in enumerate(frames)
    )


def update_neighbours(
    frames: Sequence[Frame],
    vectors: Mapping[str, FrameVector],
    old_frames: Sequence[Frame],
    changed_ids: Set[str],
) -> list[Frame]:
    """Return `frames` with `nearest` recomputed where it can differ from that in `old_frames`.

    Args:
        frames: The frames after a correction, by descending count.
        vectors: Their vectors, by id.
        old_frames: The frames before it, by descending count.
        changed_ids: The ids of the frames that it created or removed, or whose vectors it changed.
    """
    old_ids, new_ids = (
        {frame.id for frame in each[:MAX_NEIGHBOUR_CANDIDATES]} for each in (old_frames, frames)
    )
    changed_ids = changed_ids | (old_ids ^ new_ids)
    matrix = _stack_vectors(frames, vectors)
    changed_indices = [index for index, frame in enumerate(frames) if frame.id in changed_ids]
    with _THREADPOOLS.limit(limits=1):
        cosines = safe_sparse_dot(matrix, matrix[changed_indices].T, dense_output=True).max(axis=1).tolist()
        indices = [
            index
            for index, frame in enumerate(frames)
            if frame.id in changed_ids
            or not changed_ids.isdisjoint(frame.nearest)
            # The cosines in `nearest` are rounded to 0.01.
            or cosines[index]
            > (min(frame.nearest.values()) - 0.01 if len(frame.nearest) == NEIGHBOUR_COUNT else 0)
        ]
        neighbours = _find_neighbours(frames, matrix, indices)
    return [
        frame
        if neighbours.get(index, frame.nearest) == frame.nearest
        else replace(frame, nearest=neighbours[index])
        for index, frame in enumerate(frames)
    ]


def offset_position(position: tuple[float, float] | None, frame_id: str) -> tuple[float, float] | None:
    """Return a point on the map beside `position`, if any, in a direction that `frame_id` determines."""
    if position is None:
        return None
    angle = zlib.crc32(frame_id.encode())
    point = position + SPLIT_FRAME_DISTANCE * np.array([np.cos(angle), np.sin(angle)])
    x, y = point.clip(0, 1).round(3).tolist()
    return x, y


def _stack_vectors(frames: Sequence[Frame], vectors: Mapping[str, FrameVector]) -> FrameVectors:
    rows = [vectors[frame.id] for frame in frames]
    return np.concatenate(rows) if isinstance(rows[0], np.ndarray) else sparse.vstack(rows, format="csr")


def _find_neighbours(
    frames: Sequence[Frame], vectors: FrameVectors, rows: list[int]
) -> dict[int, dict[str, float]]:
    """Return, for each of `rows` of `vectors`, the positive cosines of the nearest other `frames` by id."""
    queries, candidates = vectors[rows], vectors[:MAX_NEIGHBOUR_CANDIDATES]
    count = min(NEIGHBOUR_COUNT + 1, candidates.shape[0])  # the results can include the query itself
    if isinstance(vectors, np.ndarray):
        indices, cosines = find_nearest_neighbours(queries, candidates, count)
    else:
        with config_context(working_memory=SPARSE_SEARCH_MEMORY_MIB):
            distances, indices = NearestNeighbors(metric="cosine").fit(candidates).kneighbors(queries, count)
        cosines = 1 - distances
    neighbours = {}
    for row, row_indices, row_cosines in zip(rows, indices.tolist(), cosines.tolist(), strict=True):
        pairs = zip(row_indices, (round(cosine, 2) for cosine in row_cosines), strict=True)
        positive_pairs = [(index, cosine) for index, cosine in pairs if index != row and cosine > 0]
        positive_pairs.sort(key=lambda pair: (-pair[1], pair[0]))
        neighbours[row] = {frames[index].id: cosine for index, cosine in positive_pairs[:NEIGHBOUR_COUNT]}
    return neighbours


def _compute_positions(vectors: FrameVectors) -> list[tuple[float, float]]:
    """Lay out `vectors` in the unit square by classical scaling, then t-SNE from `MIN_TSNE_FRAMES` rows."""
    frame_count = vectors.shape[0]
    distances = np.sqrt(cosine_distances(vectors))  # proportional to the Euclidean distance
    distances = np.maximum(distances, distances.T)  # ClassicalMDS requires exact symmetry
    # On collinear input, a zero eigenvalue can round to a negative one, whose square root is NaN.
    with np.errstate(invalid="ignore"):
        layout = np.nan_to_num(ClassicalMDS(metric="precomputed").fit_transform(distances))
    # Jitter separates frames that have identical vectors.
    layout = layout + np.random.default_rng(0).normal(scale=0.02 * (layout.std() or 1), size=(frame_count, 2))
    if frame_count >= MIN_TSNE_FRAMES:
        layout = TSNE(
            metric="precomputed",
            init=layout / layout.std() * 1e-4,
            perplexity=min(12, frame_count / 4),
            max_iter=400,
            angle=0.7,
            random_state=0,
        ).fit_transform(distances)
    minimum, maximum = layout.min(0), layout.max(0)
    layout = 0.5 + (layout - (minimum + maximum) / 2) / np.maximum(maximum - minimum, 1e-9)
    return [(round(x, 3), round(y, 3)) for x, y in layout.tolist()]
