"""The relation between a noun and the verbs that it may derive from, by spelling alone."""

from collections.abc import Iterator

_MIN_STEM_LENGTH = 4
_MIN_PREFIX_LENGTH = 3  # a shorter verb is related only to a noun with the same spelling
_MAX_PREFIX_LENGTH = 40


def get_verb_stem(lemma: str) -> str:
    """Return the verb `lemma` without its last third: "acqui" for "acquire", "takeov" for "take_over"."""
    word = lemma.replace("_", "")
    return word[: min(_MAX_PREFIX_LENGTH, max(_MIN_STEM_LENGTH, len(word) - len(word) // 3))]


def iterate_possible_stems(noun: str) -> Iterator[str]:
    """Yield each result of `get_verb_stem` that makes a verb related to the lemma `noun`."""
    word = noun.replace("-", "")[:_MAX_PREFIX_LENGTH]
    for length in range(min(_MIN_PREFIX_LENGTH, len(word)), len(word) + 1):
        yield word[:length]
