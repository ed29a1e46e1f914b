"""Dependency trees: word construction, validation, and the head of a span."""

from collections.abc import Iterable, Sequence
from sys import intern

from recon_srl.corpus.limits import MAX_DEPTH, MAX_WORDS
from recon_srl.corpus.sentence import Word
from recon_srl.corpus.tags import get_universal_pos

# Relations, not parts of speech: a preposition that heads its phrase must remain the head of the span.
_FUNCTION_WORD_RELATIONS = {"aux", "auxpass", "case", "cc", "cop", "det", "mark", "punct"}


class TreeError(ValueError):
    """An invalid tree at word `word_id`. Each format converts it to an `InputError` with the line number."""

    def __init__(self, word_id: int, message: str) -> None:
        super().__init__(message)
        self.word_id = word_id


def make_word(form: str, lemma: str, pos: str, tag: str, features: str, head: int, relation: str) -> Word:
    """Return a `Word` with the given fields, using defaults for the missing ones.

    Strings are interned, because a corpus repeats nearly all of them.
    """
    return Word(
        intern(form),
        intern(form if lemma in ("_", "") else lemma),
        get_universal_pos(pos, tag),
        intern(tag or "_"),
        intern(features or "_"),
        head,
        intern(relation.lower() or "_"),
    )


def check_length(word_count: int) -> None:
    """Raise `TreeError` if `word_count` exceeds `MAX_WORDS`."""
    if word_count > MAX_WORDS:
        raise TreeError(1, f"the sentence has {word_count:,} words, and the limit is {MAX_WORDS:,}")


def compute_depths(words: Sequence[Word]) -> list[int]:
    """Return the distance of each of `words` from the root, indexed by word id.

    Raises:
        TreeError: The heads do not form a forest, or the sentence exceeds a size limit.
    """
    check_length(len(words))
    heads = [0, *(word.head for word in words)]
    if max(heads) > len(words):
        message = f"head {max(heads)} is out of range: the sentence has {len(words)} words"
        raise TreeError(heads.index(max(heads)), message)
    unvisited, on_path = -1, -2
    depths = [0] + [unvisited] * len(words)
    for word_id in range(1, len(heads)):
        path = []
        while depths[word_id] == unvisited:
            depths[word_id] = on_path
            path.append(word_id)
            word_id = heads[word_id]
        if depths[word_id] == on_path:
            cycle = [*path[path.index(word_id) :], word_id]
            raise TreeError(word_id, f"the heads form a cycle: {' -> '.join(map(str, cycle[:12]))}")
        while path:
            word_id = path.pop()
            depths[word_id] = depths[heads[word_id]] + 1
    if max(depths) > MAX_DEPTH:
        message = f"the tree is nested {max(depths):,} deep, and the limit is {MAX_DEPTH}"
        raise TreeError(depths.index(max(depths)), message)
    return depths


def find_span_head(span: Iterable[int], words: Sequence[Word], depths: Sequence[int]) -> int:
    """Return the id of the shallowest content word in `span`, or function word if it has no content word.

    `depths` is `compute_depths(words)`. Ties go to the lowest id.
    """
    return min(
        span,
        key=lambda i: (words[i - 1].relation.partition(":")[0] in _FUNCTION_WORD_RELATIONS, depths[i], i),
    )
