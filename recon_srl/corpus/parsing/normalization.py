"""Text normalization that records where each resulting character came from."""

import re
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field
from unicodedata import combining, is_normalized, normalize

SOFT_HYPHEN = "\xad"
# Soft hyphens, zero-width spaces and directional marks. Joiners are part of the spelling in Persian, Indic
# scripts and emoji, so they count only at the start of a word or after a Latin character.
INVISIBLE_PATTERN = re.compile(
    r"[\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]|(?<![^\s\x00-\u024f])[\u200c\u200d]+"
)
_REPLACEMENTS = {
    **{code: normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},  # Latin ligatures
    **dict.fromkeys(range(0xD800, 0xE000), "\ufffd"),  # lone surrogates, which UTF-8 cannot encode
}
_MAX_CLUSTER_LENGTH = 32  # stream-safe Unicode has at most 30 combining marks in a row
_WORD_RUN_PATTERN = re.compile(r"\S+(?: \S+)*")
_WORD_PATTERN = re.compile(r"\S+")


@dataclass(slots=True)
class MappedText:
    """Normalized `text`, whose character i came from `starts[i]` to `ends[i]` of the original text."""

    text: str = ""
    starts: array[int] = field(default_factory=lambda: array("q"))
    ends: array[int] = field(default_factory=lambda: array("q"))

    def __getitem__(self, indices: slice) -> MappedText:
        return MappedText(self.text[indices], self.starts[indices], self.ends[indices])

    def extend(self, other: MappedText, separator: str = "") -> None:
        """Append `separator`, which maps to an empty range of the original text, and then `other`."""
        self.text += separator + other.text
        self.starts += other.starts[:1] * len(separator) + other.starts
        self.ends += other.starts[:1] * len(separator) + other.ends


def normalize_text(text: str, offset: int = 0) -> MappedText:
    """Return `text` in NFC, stripped, with single spaces, and without ligatures or invisible characters.

    `offset` is the index of `text` in the original text.
    """
    result, pieces = MappedText(), list[str]()
    for run in _WORD_RUN_PATTERN.finditer(text):
        is_unchanged = _is_normalized(run[0])
        for match in [run] if is_unchanged else _WORD_PATTERN.finditer(text, *run.span()):
            start, end = offset + match.start(), offset + match.end()
            if is_unchanged or _is_normalized(match[0]):
                piece, starts, ends = match[0], range(start, end), range(start + 1, end + 1)
                word = MappedText(piece, array("q", starts), array("q", ends))
            else:
                word = _normalize_word(match[0], start)
            if word.text:
                if pieces:
                    result.starts.append(start)
                    result.ends.append(start)
                pieces.append(word.text)
                result.starts += word.starts
                result.ends += word.ends
    result.text = " ".join(pieces)
    return result


def _is_normalized(text: str) -> bool:
    return text.isascii() or (
        not INVISIBLE_PATTERN.search(text)
        and is_normalized("NFC", text)
        and text.translate(_REPLACEMENTS) == text
    )


def _normalize_word(word: str, offset: int) -> MappedText:
    result, pieces = MappedText(), []
    for cluster, start, end in _iterate_clusters(word):
        pieces.append(piece := normalize("NFC", cluster))
        result.starts.extend([offset + start] * len(piece))
        result.ends.extend([offset + end] * len(piece))
    result.text = "".join(pieces)
    return result


def _can_merge(cluster: str, character: str) -> bool:
    """Return True if NFC can reorder `character` into `cluster` or compose it with `cluster`."""
    if combining(normalize("NFD", character)[0]):
        return True
    # Hangul letters and some Indic vowel signs compose although their combining class is 0.
    return normalize("NFC", cluster + character) != normalize("NFC", cluster) + normalize("NFC", character)


def _iterate_clusters(word: str) -> Iterator[tuple[str, int, int]]:
    """Yield each run of visible characters of `word` that NFC can merge, with its start and end."""
    invisible_indices = {
        index for match in INVISIBLE_PATTERN.finditer(word) for index in range(*match.span())
    }
    cluster, start, end = "", 0, 0
    for index, character in enumerate(word):
        if index in invisible_indices:
            continue
        replacement = character.translate(_REPLACEMENTS)
        if cluster and (len(cluster) >= _MAX_CLUSTER_LENGTH or not _can_merge(cluster, replacement)):
            yield cluster, start, end
            cluster = ""
        if not cluster:
            start = index
        cluster, end = cluster + replacement, index + 1
    if cluster:
        yield cluster, start, end
