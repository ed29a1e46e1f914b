"""`frames=two_step`: senses within a lemma, then communities of senses (after Yamada et al. 2021)."""

import logging
from collections.abc import Callable, Iterator, Sequence
from typing import Annotated, Self

import numpy as np
from pydantic import Field

from recon_srl.common.state import declare_state
from recon_srl.common.vocabulary import build_vocabulary, encode_tokens
from recon_srl.embedding.base import EmbeddingSpec, Layers, Vectors
from recon_srl.embedding.scaling import fit_scaling, standardize_rows
from recon_srl.frames.base import FrameMethod
from recon_srl.frames.distance_scales import DEFAULT_THRESHOLD
from recon_srl.frames.inflection import (
    build_inflection_vocabulary,
    encode_inflections,
    fit_inflection_offsets,
)
from recon_srl.frames.sense_clustering import Senses, cluster_senses, get_noun_mask, match_senses
from recon_srl.frames.senses import split_senses
from recon_srl.frames.slots import SlotAligner
from recon_srl.graph import group_indices, normalize_rows, relabel_by_size
from recon_srl.syntax.clause import Clause

logger = logging.getLogger(__name__)

_CONTEXT_SUBTRACTION_WEIGHT = 0.3  # the multiple of the mask vector subtracted from the verb vector
_MAX_INFLECTION_SAMPLE_SIZE = 16_384
_ROWS_PER_BATCH = 256
_MIN_REPEATED_LEMMA_COUNT = 20  # a corpus with fewer lemmas that occur twice gets a warning


class TwoStepFrames(FrameMethod):
    """Splits each lemma into senses, then clusters the senses into frames. It is deterministic.

    Attributes:
        threshold: The distance, corrected for the size of the corpus, within which senses share a frame.
            Lower values give finer frames.
        split: Two groups of a lemma's instances are separate senses if the cosine of their contexts is below
            this value. Higher values give more senses.
        layers: The encoder layers whose sum is the verb vector.
        mask_layers: The encoder layers whose sum, with the verb masked, is the context vector.
        align_slots: Whether to align slots across the verbs of a frame.
        context_subtraction_weight_: The multiple of the context vector subtracted from the verb vector.
        embedding_scalings_: The mean and standard deviation of the context vectors, then of the verb vectors.
        inflection_tags_: The inflection features that are frequent enough to have an offset.
        inflection_offsets_: An intercept, then each feature's effect on the context and verb vectors.
        sense_lemmas_: The predicate key of each sense: "buy" or "purchase.n".
        sense_centroids_: The unit centroid of each sense's concatenated context and verb vectors.
        sense_verb_embeddings_: The centred unit verb vector of each sense, for unseen lemmas.
        mean_verb_embedding_: The centre of the verbs in `sense_verb_embeddings_`.
        mean_noun_embedding_: The centre of its nouns.
        noun_cosine_weight_: The factor of an unseen noun's cosines.
        sense_min_cosines_: The cosine with its verb vector at which an unseen lemma matches each sense.
        frame_index_by_sense_: The frame index of each sense.
    """

    name = "two_step"
    threshold: Annotated[float, Field(ge=0, le=1)] = DEFAULT_THRESHOLD
    split: Annotated[float, Field(ge=-1, le=1)] = 0.2
    layers: Layers = (0.5, 0.67)
    mask_layers: Layers = (-2, -1)
    align_slots: bool = True

    context_subtraction_weight_: float = declare_state()
    embedding_scalings_: np.ndarray = declare_state("float32", 2, 2, "width")
    inflection_tags_: list[str] = declare_state()
    inflection_offsets_: np.ndarray = declare_state("float32", "inflection_tags_+1", "2*width")
    sense_lemmas_: list[str] = declare_state()
    sense_centroids_: np.ndarray = declare_state("float32", "sense_lemmas_", "2*width")
    sense_verb_embeddings_: np.ndarray = declare_state("float32", "sense_lemmas_", "width")
    mean_verb_embedding_: np.ndarray = declare_state("float32", "width")
    mean_noun_embedding_: np.ndarray = declare_state("float32", "width")
    noun_cosine_weight_: float = declare_state()
    sense_min_cosines_: np.ndarray = declare_state("float32", "sense_lemmas_")
    frame_index_by_sense_: np.ndarray = declare_state("int64", "sense_lemmas_")

    def get_embedding_specs(self) -> tuple[EmbeddingSpec, ...]:
        """Return the specs of the context (mask) vector and the verb vector, in that order."""
        return EmbeddingSpec("mask", self.mask_layers), EmbeddingSpec("predicate", self.layers)

    def create_slot_aligner(self) -> SlotAligner:
        """Return an unfitted slot aligner, which aligns if `align_slots` is True."""
        return SlotAligner(align=self.align_slots)

    def fit(
        self,
        clauses: Sequence[Clause],
        vectors: Vectors,
        *,
        seed: int = 0,
        extend_senses: Callable[[np.ndarray], tuple[Sequence[Clause], np.ndarray]] | None = None,
    ) -> Self:
        """Induce senses and frames from `clauses` and their `vectors`, and return self. `seed` is unused.

        If `clauses` are a sample, `extend_senses` maps their sense indices to the whole corpus's clauses and
        sense indices, from which counts and valence are then taken.
        """
        _warn_on_small_corpus(clauses)
        self._fit_scaling(clauses, vectors)
        self.context_subtraction_weight_ = _CONTEXT_SUBTRACTION_WEIGHT
        self.sense_lemmas_ = []
        centroids, means = [], []
        senses = np.empty(len(clauses), np.int64)
        for lemma, members, points in self.iterate_lemma_points(clauses, vectors):
            forms = [clauses[index].sentence.get_word(clauses[index].predicate).form for index in members]
            sense_members = split_senses(points, forms, self.split)
            lemma_centroids = normalize_rows(np.stack([points[indices].mean(0) for indices in sense_members]))
            nearest = (points @ lemma_centroids.T).argmax(1)  # the same assignment as in `predict`
            for sense in np.unique(nearest):
                senses[members[nearest == sense]] = len(self.sense_lemmas_)
                self.sense_lemmas_.append(lemma)
                centroids.append(lemma_centroids[sense])
                means.append(points[nearest == sense].mean(0))
        self.sense_centroids_ = np.stack(centroids)
        mean_matrix = np.stack(means)
        del centroids, means  # each list takes as much memory as its stacked copy
        embedded_counts = np.bincount(senses)
        if extend_senses:
            clauses, senses = extend_senses(senses)
        noun_mask = np.zeros(len(mean_matrix), bool)
        noun_mask[senses] = get_noun_mask(clauses)
        result = cluster_senses(
            Senses(clauses, senses, mean_matrix, embedded_counts), noun_mask, 1 - self.threshold
        )
        self.sense_verb_embeddings_, self.sense_min_cosines_ = result.embeddings, result.min_cosines
        self.mean_verb_embedding_, self.mean_noun_embedding_ = result.verb_centre, result.noun_centre
        self.noun_cosine_weight_ = result.noun_weight
        self.frame_index_by_sense_ = np.empty(len(mean_matrix), np.int64)
        self.frame_index_by_sense_[senses] = relabel_by_size(result.clusters[senses])
        return self

    def predict(self, clauses: Sequence[Clause], vectors: Vectors) -> np.ndarray:
        """Return the frame index of the nearest sense for each of `clauses`, given their `vectors`.

        A known lemma is compared with its senses only. An unseen lemma is compared with all senses, and gets
        -1 if none is within `threshold`. If `vectors` has no mask vectors, the contexts are zero.
        """
        senses_by_lemma: dict[str, list[int]] = {}
        for sense, lemma in enumerate(self.sense_lemmas_):
            senses_by_lemma.setdefault(lemma, []).append(sense)
        frames = np.empty(len(clauses), np.int64)
        for lemma, members, points in self.iterate_lemma_points(clauses, vectors):
            if lemma_senses := senses_by_lemma.get(lemma):
                frames[members] = self.frame_index_by_sense_[lemma_senses][
                    (points @ self.sense_centroids_[lemma_senses].T).argmax(1)
                ]
                continue
            centre, weight = self.mean_verb_embedding_, 1.0
            if clauses[members[0]].pos == "NOUN":
                centre, weight = self.mean_noun_embedding_, self.noun_cosine_weight_
            queries = weight * normalize_rows(np.hsplit(points, 2)[1] - centre)
            matches, margins = match_senses(queries, self.sense_verb_embeddings_, self.sense_min_cosines_)
            frames[members] = np.where(margins >= 0, self.frame_index_by_sense_[matches], -1)
        return frames

    def get_verb_vectors(self) -> dict[tuple[int, str], np.ndarray]:
        """Return a sense centroid for each (frame, lemma) of the training corpus."""
        return dict(
            zip(
                zip(self.frame_index_by_sense_.tolist(), self.sense_lemmas_, strict=True),
                self.sense_centroids_,
                strict=True,
            )
        )

    def get_context_width(self) -> int:
        """Return the width of the context vector, which is the first half of a sense centroid."""
        return self.sense_centroids_.shape[1] // 2

    def _fit_scaling(self, clauses: Sequence[Clause], vectors: Vectors) -> None:
        """Fit the verbs' per-dimension scalings, and inflection offsets, which are irrelevant to frames."""
        verb_rows = np.flatnonzero(~get_noun_mask(clauses))
        selection = verb_rows if len(verb_rows) < len(clauses) else slice(None)  # a slice makes no copy
        self.embedding_scalings_ = np.stack(
            [fit_scaling(vectors[spec][selection]) for spec in self.get_embedding_specs()]
        )
        rows = verb_rows[:: 1 + len(verb_rows) // _MAX_INFLECTION_SAMPLE_SIZE]
        sample = [clauses[row] for row in rows]
        self.inflection_tags_ = build_inflection_vocabulary(sample)
        self.inflection_offsets_ = fit_inflection_offsets(
            encode_inflections(sample, self.inflection_tags_),
            _encode_lemmas(sample)[1],
            self._standardize_vectors(vectors, rows),
        )

    def _standardize_vectors(self, vectors: Vectors, rows: np.ndarray) -> np.ndarray:
        """Return the z-scored unit context vector and verb vector of each of `rows`, concatenated."""
        mask_spec, verb_spec = self.get_embedding_specs()
        verbs = standardize_rows(vectors[verb_spec][rows], self.embedding_scalings_[1])
        if mask_spec not in vectors:
            return np.hstack([np.zeros_like(verbs), verbs])
        return np.hstack([standardize_rows(vectors[mask_spec][rows], self.embedding_scalings_[0]), verbs])

    def iterate_lemma_points(
        self, clauses: Sequence[Clause], vectors: Vectors
    ) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
        """Yield each lemma of `clauses`, its clause indices, and their unit context and verb `vectors`."""
        lemmas, lemma_indices = _encode_lemmas(clauses)
        inflections = encode_inflections(clauses, self.inflection_tags_)
        groups = group_indices(lemma_indices)
        # Rare lemmas share a batch, because the overhead of each array operation exceeds their arithmetic.
        for batch in group_indices(np.cumsum([len(members) for members in groups]) // _ROWS_PER_BATCH):
            rows = np.concatenate([groups[index] for index in batch])
            points = self._standardize_vectors(vectors, rows)
            points -= inflections[rows] @ self.inflection_offsets_
            contexts, verbs = map(normalize_rows, np.hsplit(points, 2))
            contexts *= self.get_embedding_specs()[0] in vectors
            verbs = normalize_rows(verbs - self.context_subtraction_weight_ * contexts)
            points, start = np.hstack([contexts, verbs]), 0
            for index in batch:
                yield lemmas[index], groups[index], points[start : start + len(groups[index])]
                start += len(groups[index])


def _encode_lemmas(clauses: Sequence[Clause]) -> tuple[list[str], np.ndarray]:
    """Return the distinct keys of `clauses`, most frequent first, and each clause's 1-based key index."""
    lemmas = [clause.key for clause in clauses]
    vocabulary = build_vocabulary(lemmas, min_count=1)
    return vocabulary, encode_tokens(lemmas, vocabulary)


def _warn_on_small_corpus(clauses: Sequence[Clause]) -> None:
    repeated_count = np.count_nonzero(np.bincount(_encode_lemmas(clauses)[1]) > 1)
    if repeated_count < _MIN_REPEATED_LEMMA_COUNT:
        logger.warning(
            "The corpus is too small for frames to span verbs reliably: the number of verbs that occur more "
            "than once is %d, below %d. Train on more text",
            repeated_count,
            _MIN_REPEATED_LEMMA_COUNT,
        )
