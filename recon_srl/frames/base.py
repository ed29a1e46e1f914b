"""The interface of frame induction."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Self

import numpy as np

from recon_srl.common.method import Method
from recon_srl.embedding.base import Vectors
from recon_srl.frames.slots import SlotAligner
from recon_srl.syntax.clause import Clause


class FrameMethod(Method):
    """The base class of methods that cluster predicate instances into frames."""

    @abstractmethod
    def fit(self, clauses: Sequence[Clause], vectors: Vectors, *, seed: int = 0) -> Self:
        """Induce frames from `clauses` and their `vectors`, with the random `seed`, and return self."""

    @abstractmethod
    def predict(self, clauses: Sequence[Clause], vectors: Vectors) -> np.ndarray:
        """Return a 0-based frame index for each of `clauses`, given their `vectors`, or -1 if none matches.

        The training corpus is labelled by this method too, so `Inducer.label` always agrees with it.
        """

    def create_slot_aligner(self) -> SlotAligner:
        """Return the unfitted slot aligner for this method. By default it does not align."""
        return SlotAligner(align=False)

    def get_verb_vectors(self) -> dict[tuple[int, str], np.ndarray]:
        """Return a unit vector for each training (frame, `Clause.key`), or {} if the method has none."""
        return {}

    def get_context_width(self) -> int:
        """Return how many leading dimensions of those vectors describe the context instead of the verb."""
        return 0
