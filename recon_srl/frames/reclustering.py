"""Re-clustering the saved senses of a fitted `TwoStepFrames`, with the evidence of gold frames."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from itertools import compress, count
from typing import NamedTuple

import numpy as np

from recon_srl.corpus.labels import Label
from recon_srl.embedding.base import Vectors
from recon_srl.frames.projection import project_senses
from recon_srl.frames.sense_clustering import Senses
from recon_srl.frames.sense_similarity import SenseSimilarity
from recon_srl.frames.supervised_similarity import SupervisedSimilarity
from recon_srl.frames.two_step import TwoStepFrames
from recon_srl.graph import compute_group_means, group_indices, normalize_rows
from recon_srl.syntax.clause import Clause

type SenseKey = tuple[int, str]  # a frame index and a predicate key, which is all that a label records


class GoldSample(NamedTuple):
    """The embedded instances of gold verbs."""

    clauses: Sequence[Clause]
    vectors: Vectors
    frames: Sequence[str]  # [clause], the name of its gold frame
    weights: np.ndarray  # [clause], the number of gold instances that it represents


def recluster_senses(
    method: TwoStepFrames, labels: Sequence[Label], frames: np.ndarray, gold: GoldSample
) -> tuple[TwoStepFrames, np.ndarray]:
    """Return a copy of `method` whose senses have new frames, and the new frame index of each of `labels`.

    Only verbs are clustered. A noun follows the nearest verb of its frame, and a frame without verbs in
    `labels` is unchanged. A cluster keeps the index of the frame that it overlaps most, if that is free.

    Args:
        method: The fitted frame method.
        labels: All training labels of the frames that may change.
        frames: The frame index of each of `labels`.
        gold: The gold instances.
    """
    keys = list(zip(frames.tolist(), (label.predicate.key for label in labels), strict=True))
    verb_mask = [label.predicate.pos != "NOUN" for label in labels]
    index_by_key = {key: index for index, key in enumerate(dict.fromkeys(compress(keys, verb_mask)))}
    if len(index_by_key) < 2:
        return method, frames
    saved_keys = list(zip(method.frame_index_by_sense_.tolist(), method.sense_lemmas_, strict=True))
    saved_senses = _encode_keys(saved_keys, index_by_key)
    indices = _encode_keys(compress(keys, verb_mask), index_by_key)
    centroids = compute_group_means(
        method.sense_centroids_[saved_senses >= 0], saved_senses[saved_senses >= 0], len(index_by_key)
    )
    senses = Senses(list(compress(labels, verb_mask)), indices, centroids, np.bincount(indices))
    old_frames = np.array([frame for frame, _ in index_by_key])

    gold_senses, gold_frames, gold_lemmas = _group_gold_instances(method, gold)
    probabilities = project_senses(senses, gold_senses, gold_frames, gold_lemmas)
    predicted_keys = zip(
        method.predict(gold.clauses, gold.vectors).tolist(),
        (clause.key for clause in gold.clauses),
        strict=True,
    )
    gold_counts = np.zeros((len(probabilities) + 1, probabilities.shape[1]), np.float32)  # row -1: no sense
    np.add.at(
        gold_counts,
        (_encode_keys(predicted_keys, index_by_key), gold_frames[gold_senses.indices]),
        gold.weights,
    )
    base = SenseSimilarity.from_senses(*senses).adapt_to_threshold(method.threshold).whiten_within_frames()
    clusters = SupervisedSimilarity.from_evidence(
        base, old_frames, 1 - method.threshold, probabilities, gold_counts[:-1], len(gold_frames)
    ).cluster_senses()

    new_frames = _assign_frame_indices(
        clusters, old_frames, senses.embedded_counts, method.frame_index_by_sense_.max() + 1
    )
    result = copy(method)
    # Senses with one key must share a frame, because the labels do not distinguish them.
    frame_by_key = dict(
        zip(saved_keys, _extend_to_saved_senses(method, saved_senses, new_frames), strict=True)
    )
    result.frame_index_by_sense_ = np.array([frame_by_key[key] for key in saved_keys])
    return result, np.array([frame_by_key[key] for key in keys])


def _encode_keys(keys: Iterable[SenseKey], index_by_key: Mapping[SenseKey, int]) -> np.ndarray:
    return np.array([index_by_key.get(key, -1) for key in keys])


def _group_gold_instances(method: TwoStepFrames, gold: GoldSample) -> tuple[Senses, np.ndarray, np.ndarray]:
    """Return a sense for each lemma and frame of `gold`, then each sense's frame and lemma indices."""
    frames = np.unique(gold.frames, return_inverse=True)[1]
    indices, means, sense_frames = np.empty_like(frames), [], []
    lemmas: list[str] = []
    for lemma, members, points in method.iterate_lemma_points(gold.clauses, gold.vectors):
        for rows in group_indices(frames[members]):
            indices[members[rows]] = len(lemmas)
            sense_frames.append(frames[members[rows[0]]])
            lemmas.append(lemma)
            means.append(points[rows].mean(0))
    senses = Senses(gold.clauses, indices, normalize_rows(np.stack(means)), np.bincount(indices))
    return senses, np.array(sense_frames), np.unique(lemmas, return_inverse=True)[1]


def _assign_frame_indices(
    clusters: np.ndarray, old_frames: np.ndarray, counts: np.ndarray, first_unused_index: int
) -> np.ndarray:
    """Return each sense's new frame index, pairing `clusters` with `old_frames` by descending overlap."""
    overlaps = Counter[tuple[int, int]]()
    for cluster, frame, instance_count in zip(
        clusters.tolist(), old_frames.tolist(), counts.tolist(), strict=True
    ):
        overlaps[cluster, frame] += instance_count
    frame_by_cluster, used_frames = {}, set()
    for (cluster, frame), _ in overlaps.most_common():
        if cluster not in frame_by_cluster and frame not in used_frames:
            frame_by_cluster[cluster] = frame
            used_frames.add(frame)
    unpaired_clusters = sorted(set(clusters.tolist()) - frame_by_cluster.keys())
    frame_by_cluster.update(zip(unpaired_clusters, count(first_unused_index)))
    return np.array([frame_by_cluster[cluster] for cluster in clusters.tolist()])


def _extend_to_saved_senses(method: TwoStepFrames, senses: np.ndarray, new_frames: np.ndarray) -> np.ndarray:
    """Return the frame of each saved sense, given `senses`: its index into `new_frames`, or -1."""
    frames, embeddings = method.frame_index_by_sense_.copy(), method.sense_verb_embeddings_
    for members in group_indices(method.frame_index_by_sense_):
        verbs, others = members[senses[members] >= 0], members[senses[members] < 0]
        if len(verbs):
            frames[verbs] = new_frames[senses[verbs]]
            frames[others] = frames[verbs[(embeddings[others] @ embeddings[verbs].T).argmax(1)]]
    return frames
