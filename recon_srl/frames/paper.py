"""Frames as communities of verb instances (Ribeiro et al. 2020)."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Annotated, Self

import numpy as np
from pydantic import Field

from recon_srl.common.state import declare_state
from recon_srl.embedding.base import EmbeddingSpec, Vectors
from recon_srl.frames.base import FrameMethod
from recon_srl.graph import GraphClustering, normalize_rows
from recon_srl.syntax.clause import Clause


class PaperFrames(GraphClustering, FrameMethod):
    """Clusters a graph that connects predicates whose vectors are within `threshold` in cosine distance.

    Attributes:
        layers: The encoder layers whose sum is a predicate's vector.
        training_lemmas_: The lemma of each training predicate.
        community_indices_: The frame index of each training predicate.
        training_embeddings_: The unit vector of each training predicate.
    """

    name = "paper"
    setting_prefix = "frames."

    layers: Annotated[tuple[int, ...], Field(min_length=1)] = (0, 4)

    training_lemmas_: list[str] = declare_state()
    community_indices_: np.ndarray = declare_state("int64", "training_lemmas_")
    training_embeddings_: np.ndarray = declare_state("float16", "training_lemmas_", "width")

    def get_embedding_specs(self) -> tuple[EmbeddingSpec, ...]:
        """Return the one spec that this method needs: the predicate's vector from `layers`."""
        return (EmbeddingSpec("predicate", self.layers),)

    def compute_points(self, clauses: Sequence[Clause], vectors: Vectors) -> np.ndarray:
        """Return the graph's node vectors [predicate, width] for `clauses`, from their `vectors`."""
        return vectors[EmbeddingSpec("predicate", self.layers)]

    def fit(self, clauses: Sequence[Clause], vectors: Vectors, *, seed: int = 0) -> Self:
        """Cluster `clauses` by their `vectors`, with the random `seed`, and return self."""
        self.cluster_points(self.compute_points(clauses, vectors), seed=seed)
        self.training_lemmas_ = [clause.key for clause in clauses]
        return self

    def predict(self, clauses: Sequence[Clause], vectors: Vectors) -> np.ndarray:
        """Return the frame index of each of `clauses`, or -1 if its row of `vectors` has no neighbour."""
        return self.assign_points(self.compute_points(clauses, vectors))[0]

    def get_verb_vectors(self) -> dict[tuple[int, str], np.ndarray]:
        """Return the normalised mean training vector of each (frame, lemma)."""
        indices_by_verb = defaultdict(list)
        for index, verb in enumerate(
            zip(self.community_indices_.tolist(), self.training_lemmas_, strict=True)
        ):
            indices_by_verb[verb].append(index)
        return {
            verb: normalize_rows(self.training_embeddings_[indices].sum(axis=0, dtype=np.float32))
            for verb, indices in indices_by_verb.items()
        }
