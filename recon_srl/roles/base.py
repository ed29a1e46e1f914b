"""The interface of role induction methods."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import ClassVar, NamedTuple, Self

import numpy as np

from recon_srl.common.method import Method
from recon_srl.embedding.base import Vectors
from recon_srl.syntax.clause import Clause

History = list[dict[str, float | list[int]]]  # the loss and the metrics of each epoch


class RolePredictions(NamedTuple):
    """The predicted role of each argument, in corpus order.

    Attributes:
        ids: [argument], the role index from 0, or -1 if no role is within the distance threshold.
        probabilities: [argument], the probability of that role.
    """

    ids: np.ndarray
    probabilities: np.ndarray


class Monitor(NamedTuple):
    """A development corpus that is scored after each epoch, without exposing its gold labels.

    Attributes:
        clauses: The clauses of the development corpus.
        vectors: The embeddings of `clauses`.
        score: A callback that maps the role ids of the arguments of `clauses` to per-verb F1.
        select: Whether training keeps the parameters of the best epoch instead of the last.
    """

    clauses: Sequence[Clause]
    vectors: Vectors
    score: Callable[[np.ndarray], float]
    select: bool = False


class RoleMethod(Method):
    """The base class of role induction methods.

    The class variable `needs_scheme` is True if the method uses deep functions, which require a known
    dependency scheme.
    """

    needs_scheme: ClassVar[bool] = False

    @abstractmethod
    def fit(
        self, clauses: Sequence[Clause], vectors: Vectors, *, seed: int = 0, monitor: Monitor | None = None
    ) -> Self:
        """Induce roles from the arguments of `clauses`.

        Args:
            clauses: The training clauses.
            vectors: The embeddings of `clauses`, for each spec of `get_embedding_specs`.
            seed: The random seed.
            monitor: A development corpus to score after each epoch. Methods without epochs ignore it.

        Returns:
            This method, fitted.
        """

    @abstractmethod
    def predict(self, clauses: Sequence[Clause], vectors: Vectors) -> RolePredictions:
        """Return the role of each argument of `clauses`, given their embeddings `vectors`."""

    def get_fallback_method(self) -> RoleMethod:
        """Return the method to use if the dependency relations match no known scheme."""
        return self

    def get_time_role(self) -> str | None:
        """Return the output name of the role that holds temporal arguments, or None if there is none."""
        return None

    def get_named_roles(self) -> set[str]:
        """Return the output names of the roles that have a known meaning, such as the time role."""
        return set()

    def get_role_name(self, role: int) -> str:
        """Return the output name of role index `role`: "r1" for 0, and "none" for -1."""
        return f"r{role + 1}" if role >= 0 else "none"
