"""The embedding request types and the encoder interface."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Annotated, Literal, NamedTuple

import numpy as np
from pydantic import Field

Layers = Annotated[tuple[int | Annotated[float, Field(gt=0, lt=1)], ...], Field(min_length=1)]


class EmbeddingSpec(NamedTuple):
    """Specifies one vector, a sum of `layers`, for each `target`: predicate, mask, argument or marker.

    Layer 0 is the input layer, -1 the last, and a fraction is relative to the encoder's depth.
    An argument's "marker" is its preposition or subordinator, or else the argument itself.
    """

    target: Literal["predicate", "mask", "argument", "marker"]
    layers: tuple[float, ...]


# float16 arrays with a row for each clause, or each argument, in corpus order.
Vectors = Mapping[EmbeddingSpec, np.ndarray]


class Probe(NamedTuple):
    """The 0-based word `positions` to embed in one sentence, and the `layers` to sum."""

    positions: tuple[int, ...]
    layers: tuple[int, ...]  # summed; none is negative
    masked: bool = False  # whether the word is replaced by the mask token


class Request(NamedTuple):
    """The word `forms` of one sentence, and the `probes` to compute for it."""

    forms: tuple[str, ...]
    probes: tuple[Probe, ...]
    attached_positions: tuple[int, ...] = ()  # of the words with no space before them


class Encoder(ABC):
    """A pretrained model that computes contextual word vectors. It loads its weights on first use."""

    depth: int  # the index of the last layer
    width: int
    precision: str  # the one in use, which can differ from the one requested
    revision: str | None = None  # the commit of a hub model
    fingerprint: str  # changes whenever the vectors would: weights, tokenizer or precision

    @property
    def uses_spacing(self) -> bool:
        """Whether the vectors depend on the `attached_positions` of a request."""
        return False

    @property
    @abstractmethod
    def digest(self) -> str:
        """The SHA-256 digest of the files that determine the vectors, wherever they are stored."""

    @abstractmethod
    def encode(self, requests: Sequence[Request]) -> list[list[np.ndarray]]:
        """Return a float16 array [position, width] for each probe of each of `requests`."""
