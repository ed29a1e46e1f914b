"""The baseline: a frame for each verb lemma."""

from collections import Counter
from collections.abc import Sequence
from typing import Self

import numpy as np

from recon_srl.common.state import declare_state
from recon_srl.embedding.base import Vectors
from recon_srl.frames.base import FrameMethod
from recon_srl.syntax.clause import Clause


class LemmaFrames(FrameMethod):
    """Assigns one frame to each lemma. It has no settings.

    Attributes:
        frame_lemmas_: The lemma of each frame, in descending order of frequency.
    """

    name = "lemma"

    frame_lemmas_: list[str] = declare_state()

    def fit(self, clauses: Sequence[Clause], vectors: Vectors, *, seed: int = 0) -> Self:
        """Record the lemmas of `clauses` and return self. `vectors` and `seed` are unused."""
        self.frame_lemmas_ = [lemma for lemma, _ in Counter(clause.key for clause in clauses).most_common()]
        return self

    def predict(self, clauses: Sequence[Clause], vectors: Vectors) -> np.ndarray:
        """Return the frame index of each of `clauses`, or -1 for an unseen lemma. `vectors` is unused."""
        frame_index_by_lemma = {lemma: index for index, lemma in enumerate(self.frame_lemmas_)}
        return np.array([frame_index_by_lemma.get(clause.key, -1) for clause in clauses], dtype=np.int64)
