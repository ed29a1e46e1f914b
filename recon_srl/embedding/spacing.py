"""Tokenization of words that follow the previous word without a space.

SentencePiece and byte-level BPE mark the space before a word in its first piece. A false mark, before
punctuation, a clitic or each word of Chinese, gives the encoder input unlike its training text.
"""

from copy import deepcopy
from typing import Any

from tokenizers import Tokenizer, pre_tokenizers


def build_attached_tokenizer(tokenizer: Any) -> Tokenizer | None:
    """Return a variant of the transformers `tokenizer` that adds no space mark, or None if it adds none."""
    if (backend := getattr(tokenizer, "backend_tokenizer", None)) is None:
        return None
    variant = Tokenizer(backend.model)  # shares the vocabulary
    variant.normalizer, variant.pre_tokenizer = backend.normalizer, deepcopy(backend.pre_tokenizer)
    return variant if _disable_space_mark(variant.pre_tokenizer) else None


def _disable_space_mark(step: Any) -> bool:
    """Stop the pre-tokenizer `step` from prepending a space mark. Return False if it has no such mark."""
    match step:
        case pre_tokenizers.Metaspace():
            step.prepend_scheme = "never"
        case pre_tokenizers.ByteLevel():
            step.add_prefix_space = False
        case pre_tokenizers.Sequence():
            return sum(map(_disable_space_mark, step)) > 0  # type: ignore[call-overload]
        case _:
            return False
    return True
