"""Roles as communities of argument instances (Ribeiro et al. 2020)."""

from collections.abc import Sequence
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field

from recon_srl.embedding.base import EmbeddingSpec, Vectors
from recon_srl.graph.clustering import GraphClustering, Threshold
from recon_srl.roles.base import Monitor, RoleMethod, RolePredictions
from recon_srl.syntax.clause import Clause


class GraphRoles(GraphClustering, RoleMethod):
    """Clusters a graph with a node for each argument and an edge between arguments with similar vectors.

    Attributes:
        threshold: The maximum cosine distance between two nodes that share an edge.
        layers: The encoder layers of the argument and verb embeddings.
        verb: How the verb's embedding is combined with the argument's: "none", "added", "subtracted"
            or "concatenated".
    """

    name = "graph"
    setting_prefix = "roles."

    threshold: Threshold = 0.75
    layers: Annotated[tuple[int, ...], Field(min_length=1)] = (8,)
    verb: Literal["none", "added", "subtracted", "concatenated"] = "subtracted"

    def get_embedding_specs(self) -> tuple[EmbeddingSpec, ...]:
        """Return the argument embedding spec, and the predicate's too unless `verb` is "none"."""
        argument_spec = EmbeddingSpec("argument", self.layers)
        return (
            (argument_spec,)
            if self.verb == "none"
            else (argument_spec, EmbeddingSpec("predicate", self.layers))
        )

    def compute_points(self, clauses: Sequence[Clause], vectors: Vectors) -> np.ndarray:
        """Return the node vector of each argument of `clauses`, from the embeddings `vectors`.

        For argument a of verb v it is a, a + v, a - v or [a; v], according to the setting `verb`.
        """
        argument_vectors = vectors[EmbeddingSpec("argument", self.layers)]  # [argument, width]
        if self.verb == "none":
            return argument_vectors
        argument_counts = [len(clause.arguments) for clause in clauses]
        verb_vectors = np.repeat(vectors[EmbeddingSpec("predicate", self.layers)], argument_counts, axis=0)
        if self.verb == "concatenated":
            return np.hstack([argument_vectors, verb_vectors])
        combine = np.add if self.verb == "added" else np.subtract
        return combine(argument_vectors, verb_vectors, dtype=np.float32)

    def fit(
        self, clauses: Sequence[Clause], vectors: Vectors, *, seed: int = 0, monitor: Monitor | None = None
    ) -> Self:
        """Cluster the arguments of `clauses` by `vectors`, and return self. See `RoleMethod.fit`."""
        self.cluster_points(self.compute_points(clauses, vectors), seed=seed)
        return self

    def predict(self, clauses: Sequence[Clause], vectors: Vectors) -> RolePredictions:
        """Return the cluster of each argument of `clauses`, given their embeddings `vectors`."""
        return RolePredictions(*self.assign_points(self.compute_points(clauses, vectors)))
