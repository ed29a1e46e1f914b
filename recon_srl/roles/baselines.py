"""Rule-based baselines: one role for each dependency relation, or for each deep function."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Sequence
from typing import Self

import numpy as np
from pydantic import PositiveInt

from recon_srl.common.state import declare_state
from recon_srl.embedding.base import Vectors
from recon_srl.roles.base import Monitor, RoleMethod, RolePredictions
from recon_srl.syntax.clause import Clause, ClauseArgument


def get_function_class(argument: ClauseArgument) -> str:
    """Return the deep function of `argument`, with "complement" as "object" and "clause:" as "oblique:"."""
    return "object" if argument.function == "complement" else argument.function.replace("clause:", "oblique:")


class _RuleBasedRoles(RoleMethod):
    """Assigns one role to each of the `count` - 1 most frequent keys, and a shared role to all others.

    Attributes:
        count: The maximum number of roles.
        role_keys_: The keys that have a dedicated role, by descending frequency.
    """

    count: PositiveInt

    role_keys_: list[str] = declare_state()

    @abstractmethod
    def _extract_keys(self, clauses: Sequence[Clause]) -> list[str]:
        """Return the key of each argument of `clauses`."""

    def fit(
        self, clauses: Sequence[Clause], vectors: Vectors, *, seed: int = 0, monitor: Monitor | None = None
    ) -> Self:
        """Store the most frequent keys of `clauses` and return self. The other parameters are unused."""
        self.role_keys_ = [key for key, _ in Counter(self._extract_keys(clauses)).most_common(self.count - 1)]
        return self

    def predict(self, clauses: Sequence[Clause], vectors: Vectors) -> RolePredictions:
        """Return the role of each argument of `clauses`, with probability 1. `vectors` is unused."""
        index_by_key = {key: role for role, key in enumerate(self.role_keys_)}
        ids = np.array(
            [index_by_key.get(key, len(index_by_key)) for key in self._extract_keys(clauses)], dtype=np.int64
        )
        return RolePredictions(ids, np.ones(len(ids)))


class SyntfRoles(_RuleBasedRoles):
    """The standard baseline: an argument's role is its dependency relation.

    Attributes:
        count: The maximum number of roles. The least frequent relations share the last role.
        role_keys_: The relations that have a dedicated role, by descending frequency.
    """

    name = "syntf"
    count: PositiveInt = 21

    def _extract_keys(self, clauses: Sequence[Clause]) -> list[str]:
        return [
            clause.sentence.get_word(argument.id).relation
            for clause in clauses
            for argument in clause.arguments
        ]


class DeepRoles(_RuleBasedRoles):
    """An argument's role is its deep function, which normalizes passives, control and gaps.

    Attributes:
        count: The maximum number of roles. The least frequent functions share the last role.
        role_keys_: The functions that have a dedicated role, by descending frequency.
    """

    name = "deep"
    needs_scheme = True
    count: PositiveInt = 64

    def _extract_keys(self, clauses: Sequence[Clause]) -> list[str]:
        return [get_function_class(argument) for clause in clauses for argument in clause.arguments]
