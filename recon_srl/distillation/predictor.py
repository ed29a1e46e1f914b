"""Fitting and running a role method and a frame method on the vectors of every clause."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from recon_srl.common.method import Method
from recon_srl.embedding.base import EmbeddingSpec, Vectors
from recon_srl.frames import FrameMethod
from recon_srl.roles.base import Monitor, RoleMethod, RolePredictions
from recon_srl.syntax.clause import Clause

type Embed = Callable[[Sequence[Clause], Sequence[EmbeddingSpec]], Vectors]


class Sample(NamedTuple):
    """The embedded part of a training corpus.

    Attributes:
        clauses: The embedded clauses.
        vectors: Their embeddings. Mask vectors can end early: only the first clauses have them.
        other_clauses: The clauses that are not embedded.
    """

    clauses: Sequence[Clause]
    vectors: Vectors
    other_clauses: Sequence[Clause] = ()


class Predictions(NamedTuple):
    """The frame index of each clause, and the role name and its probability of each argument."""

    frames: np.ndarray
    roles: list[str]
    probabilities: np.ndarray


class Predictor:
    """Fits and runs the methods `roles` and `frames`, embedding every clause."""

    def __init__(self, roles: RoleMethod, frames: FrameMethod) -> None:
        self.roles, self.frames = roles, frames

    def get_classifiers(self) -> dict[str, Method]:
        """Return the fitted objects, other than the two methods, that a model saves, by their key."""
        return {}

    def embed_sample(
        self, clauses: Sequence[Clause], specs: Sequence[EmbeddingSpec], embed: Embed, *, seed: int
    ) -> Sample:
        """Choose training `clauses` with the random `seed`, and return them with `embed`'s `specs`."""
        return Sample(clauses, embed(clauses, specs))

    def fit(self, sample: Sample, *, seed: int, monitor: Monitor | None) -> Predictions:
        """Fit to `sample`, and return the predictions for its clauses. See `RoleMethod.fit`."""
        self.roles.fit(sample.clauses, sample.vectors, seed=seed, monitor=monitor)
        self.frames.fit(sample.clauses, sample.vectors, seed=seed)
        return self._run_methods(sample.clauses, sample.vectors)

    def predict(self, clauses: Sequence[Clause], embed: Embed) -> Predictions:
        """Return the predictions for `clauses`, calling `embed` for the vectors that the methods need."""
        specs = *self.roles.get_embedding_specs(), *self.frames.get_embedding_specs()
        return self._run_methods(clauses, embed(clauses, specs))

    def _run_methods(self, clauses: Sequence[Clause], vectors: Vectors) -> Predictions:
        return self._name_roles(self.frames.predict(clauses, vectors), self.roles.predict(clauses, vectors))

    def _name_roles(self, frames: np.ndarray, roles: RolePredictions) -> Predictions:
        names = list(map(cache(self.roles.get_role_name), roles.ids.tolist()))
        return Predictions(frames, names, roles.probabilities)
