"""Integer indices for features, words and verbs. Index 0 is reserved for out-of-vocabulary tokens."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np


def build_vocabulary(tokens: Iterable[str], *, min_count: int = 2) -> list[str]:
    """Return the distinct `tokens` that occur at least `min_count` times, most frequent first."""
    return [token for token, count in Counter(tokens).most_common() if count >= min_count]


def encode_tokens(tokens: Iterable[str], vocabulary: Sequence[str]) -> np.ndarray:
    """Return the 1-based index in `vocabulary` of each of `tokens`, or 0 if it is absent."""
    index_by_token = {token: index for index, token in enumerate(vocabulary, 1)}
    return np.fromiter((index_by_token.get(token, 0) for token in tokens), np.int64)
