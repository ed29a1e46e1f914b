"""Count the predicates, roles, functions and fillers in labels, and rank them by typicality."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from operator import attrgetter

from recon_srl.corpus.labels import Argument, Label
from recon_srl.lexicon.entries import Frame, Slot

MAX_FILLERS = 15


def group_by[T, Key: Hashable](items: Iterable[T], key: Callable[[T], Key]) -> dict[Key, list[T]]:
    """Return `items` grouped by `key(item)`, in order of first occurrence."""
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def group_by_frame(labels: Iterable[Label]) -> dict[str, list[Label]]:
    """Return `labels` grouped by frame id, omitting those whose frame is not in the lexicon."""
    return group_by((label for label in labels if label.known), attrgetter("frame"))


def rank_counts(counts: Mapping[str, int], score: Callable[[str], float] | None = None) -> dict[str, int]:
    """Return `counts` ordered by descending `score(key)`, or by descending count if `score` is None.

    Ties are sorted by key, so the result does not depend on corpus order.
    """
    return {key: counts[key] for key in sorted(sorted(counts), key=score or counts.__getitem__, reverse=True)}


def sort_by_count[T](entries: Iterable[T]) -> list[T]:
    """Return `entries` (frames or slots) by descending count, then by id, with f9 before f10."""
    get_count, get_id = attrgetter("count"), attrgetter("id")
    return sorted(entries, key=lambda entry: (-get_count(entry), len(get_id(entry)), get_id(entry)))


class CorpusStatistics:
    """The background counts of a corpus's `labels`, for building unnamed entries from subsets of them."""

    def __init__(self, labels: Sequence[Label]) -> None:
        self._predicate_counts = Counter(label.predicate.key for label in labels)
        filler_counts = Counter(argument.lemma for label in labels for argument in label.arguments)
        argument_count = filler_counts.total()
        self._filler_idf = {
            filler: math.log(1 + argument_count / count) for filler, count in filler_counts.items()
        }

    def build_frame(
        self, frame_id: str, labels: Collection[Label], centralities: Mapping[str, float] = {}
    ) -> Frame:
        """Return the unnamed frame `frame_id` that summarizes `labels`.

        Predicates are ranked by count ** 2 / corpus count * `centralities[key]`, which defaults to 1.
        """
        counts = Counter(label.predicate.key for label in labels)
        ranked_counts = rank_counts(
            counts, lambda key: counts[key] ** 2 / self._predicate_counts[key] * centralities.get(key, 1)
        )
        nouns = {label.predicate.key for label in labels if label.predicate.pos == "NOUN"}
        return Frame(
            id=frame_id,
            count=len(labels),
            verbs={key: count for key, count in ranked_counts.items() if key not in nouns},
            nouns={key: count for key, count in ranked_counts.items() if key in nouns},
            slots=self.build_slots(labels),
        )

    def build_slots(self, labels: Iterable[Label], attribute: str = "slot") -> tuple[Slot, ...]:
        """Return unnamed slots, by descending count, for the arguments of `labels`.

        `attribute` is the `Argument` field to group by: "slot" or "role".
        """
        groups = group_by(
            (argument for label in labels for argument in label.arguments), attrgetter(attribute)
        )
        return tuple(sort_by_count(self._build_slot(*group) for group in groups.items()))

    def _build_slot(self, slot_id: str, arguments: Sequence[Argument]) -> Slot:
        filler_counts = Counter([argument.lemma for argument in arguments if argument.lemma])
        # The IDF weight penalizes pronouns, and the discount of 0.9 penalizes lemmas with a count of 1.
        ranked_fillers = rank_counts(
            filler_counts, lambda filler: math.sqrt(filler_counts[filler] - 0.9) * self._filler_idf[filler]
        )
        return Slot(
            id=slot_id,
            count=len(arguments),
            roles=rank_counts(Counter([argument.role for argument in arguments])),
            functions=rank_counts(
                Counter([argument.function for argument in arguments if argument.function])
            ),
            fillers=dict(list(ranked_fillers.items())[:MAX_FILLERS]),
        )
