"""The text of a sentence and the character offsets of its tokens."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

Offsets = tuple[tuple[int, int], ...]


@lru_cache(maxsize=1 << 14)
def _intern_offsets(start: int, end: int) -> tuple[int, int]:
    """Return a cached `(start, end)` tuple, to avoid allocating one per word of the corpus."""
    return start, end


def join_tokens(tokens: Iterable[str], spaces: Iterable[bool]) -> str:
    """Concatenate `tokens`, with a space after each non-final token whose flag in `spaces` is True."""
    return "".join(token + " " * space for token, space in zip(tokens, spaces, strict=True)).rstrip(" ")


def locate_tokens(tokens: Sequence[str], text: str) -> Offsets:
    """Return the start and end of each of `tokens` in `text`.

    The result is empty if a token is missing, or if anything but whitespace is skipped to reach it.
    """
    offsets, end = [], 0
    for token in tokens:
        start = text.find(token, end)
        if start != end and (start < 0 or not text[end:start].isspace()):
            return ()
        end = start + len(token)
        offsets.append(_intern_offsets(start, end))
    return tuple(offsets)


def join_with_offsets(tokens: Sequence[str]) -> tuple[str, Offsets]:
    """Return `tokens` joined by spaces, and the offsets of each token in that text."""
    text = " ".join(tokens)
    return text, locate_tokens(tokens, text)
