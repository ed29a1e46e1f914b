"""Decides whether a hyphen at the end of a line belongs to the word, as in "well-known", or is removed."""

import re
from collections.abc import Container

from recon_srl.corpus.parsing.normalization import SOFT_HYPHEN

# Normalization removes every soft hyphen, so in a passage one marks a hyphen that the parser decides on.
UNDECIDED_HYPHEN = SOFT_HYPHEN

_MAX_WORD_LENGTH = 60
_MIN_COMPOUND_PART_LENGTH = 3
_LAST_WORD_PATTERN = re.compile(r"[\w-]*$")
_FIRST_WORD_PATTERN = re.compile(r"[\w-]*")
_UNDECIDED_PATTERN = re.compile(rf"\b(\w+){UNDECIDED_HYPHEN}(?=(\w*))")


def is_hyphenated(line: str, next_line: str) -> bool:
    """Return True if a hyphen at the end of `line` joins two parts of a word that ends in `next_line`."""
    return line.endswith(("-", "\u2010")) and line[-2:-1].isalnum() and next_line[:1].isalnum()


def choose_hyphen(before: str, after: str, vocabulary: Container[str]) -> str:
    """Return "-", "" or `UNDECIDED_HYPHEN` for a line-final hyphen between the texts `before` and `after`.

    `vocabulary` holds words that occur elsewhere in the document.
    """
    left = _LAST_WORD_PATTERN.findall(before[-_MAX_WORD_LENGTH:])[0]
    right = _FIRST_WORD_PATTERN.findall(after[:_MAX_WORD_LENGTH])[0].rstrip("-")
    for hyphen in "", "-":
        if (word := f"{left}{hyphen}{right}") in vocabulary or word.lower() in vocabulary:
            return hyphen
    # Typesetters break a hyphenated compound only at its hyphens, and a word only between letters.
    if not (left + right).isalpha() or (right[:1].isupper() and not (left + right).isupper()):
        return "-"
    # They leave no single letter ("e-mail"), and an acronym ("EU-wide") is no syllable.
    return "-" if len(left) == 1 or (left.isupper() and right.islower()) else UNDECIDED_HYPHEN


def resolve_hyphens(text: str, known_words: Container[str], *, splits_compounds: bool) -> str:
    """Return `text` with each `UNDECIDED_HYPHEN` removed, or replaced by "-" if it is in a compound.

    Args:
        text: The text of a passage.
        known_words: The strings of the parser's training data.
        splits_compounds: Whether the tokenizer splits at hyphens, so that only a compound's parts are known.
    """

    def is_known(word: str) -> bool:
        return word in known_words or word.lower() in known_words

    def resolve_match(match: re.Match[str]) -> str:
        left, right = match.groups()
        is_compound = not is_known(left + right) and (
            all(len(part) >= _MIN_COMPOUND_PART_LENGTH and is_known(part) for part in (left, right))
            if splits_compounds
            else is_known(f"{left}-{right}")
        )
        return f"{left}-" if is_compound else left

    return _UNDECIDED_PATTERN.sub(resolve_match, text).replace(UNDECIDED_HYPHEN, "")
