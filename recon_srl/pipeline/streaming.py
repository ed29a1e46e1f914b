"""Labelling a stream of sentences in shards, with a warning if they do not suit the model."""

import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import batched

from recon_srl.common.parallel import Mapper
from recon_srl.corpus import Label, Sentence
from recon_srl.embedding.embedder import Embedder
from recon_srl.roles import RoleMethod
from recon_srl.syntax.analysis import has_known_scheme

logger = logging.getLogger(__name__)

SENTENCES_PER_SHARD = 2048


def label_in_shards(
    sentences: Iterable[Sentence],
    label_shard: Callable[[Sequence[Sentence]], list[list[Label]]],
    warn_on_mismatch: Callable[[Sequence[Sentence]], bool],
    mapper: Mapper,
) -> Iterator[tuple[Sentence, list[Label]]]:
    """Yield each of `sentences` with its labels, in constant memory.

    Args:
        sentences: The input, which is read lazily.
        label_shard: Returns the labels of each sentence of a shard.
        warn_on_mismatch: Is called in this process on each shard, until it returns True.
        mapper: The `map` function that runs `label_shard`.
    """
    pending_shards: deque[Sequence[Sentence]] = deque()

    def generate_shards() -> Iterator[Sequence[Sentence]]:
        has_warned = False
        for shard in batched(sentences, SENTENCES_PER_SHARD, strict=False):
            has_warned = has_warned or warn_on_mismatch(shard)
            pending_shards.append(shard)
            yield shard

    for labels in mapper(label_shard, generate_shards()):
        yield from zip(pending_shards.popleft(), labels, strict=True)


def warn_on_input_mismatch(
    sentences: Sequence[Sentence], *, roles: RoleMethod, embedder: Embedder | None
) -> bool:
    """Warn and return True if `sentences` lack the scheme that `roles` needs, or `embedder`'s language."""
    if is_unknown_scheme := roles.needs_scheme and not has_known_scheme(sentences):
        logger.warning(
            "The dependency relations are of no known scheme, so this model's roles do not apply. "
            "Train on text that has the same dependency scheme as this input"
        )
    return (embedder is not None and embedder.warn_on_language_mismatch(sentences)) or is_unknown_scheme
