"""The entries of a lexicon: frames and slots."""

import heapq
import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import islice

from recon_srl.corpus.labels import Label
from recon_srl.lexicon.references import (
    MAX_SUGGESTIONS,
    SEPARATOR,
    NameLookupError,
    fold_case,
    split_reference,
)

Sense = tuple[str, str]  # an uncorrected frame id and a predicate key: "buy" or "purchase.n"

TIME_NAME = "time"  # of the time role and its slots

# The minimum fraction of a frame's uses that have a core slot, by the slot's most frequent function.
MIN_CORE_FRACTIONS = {
    **dict.fromkeys(["subject", "object", "recipient", "complement", "predicative"], 0.05),
    **dict.fromkeys(["oblique", "clause"], 0.25),
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Slot:
    """A participant of one frame. The same class describes a role, which all frames share.

    Attributes:
        id: The id, such as "f7.r1" for a slot or "r1" for a role.
        name: The generated or user-defined name.
        count: The number of arguments.
        roles: Counts by role, in descending order.
        functions: Counts by syntactic function, in descending order.
        fillers: Counts of the most typical argument lemmas only, most typical first.
    """

    id: str
    name: str = ""
    count: int
    roles: Mapping[str, int] = field(repr=False)
    functions: Mapping[str, int] = field(repr=False)
    fillers: Mapping[str, int] = field(repr=False)

    @property
    def function(self) -> str:
        """The most frequent function, or "" if the labels have none."""
        return next(iter(self.functions), "")

    @property
    def description(self) -> str:
        """Typical functions and fillers, as in "object (90%), subject (10%): car, house, ticket"."""
        fractions = {function: count / self.count for function, count in self.functions.items()}
        syntax = ", ".join(f"{function} ({fractions[function]:.0%})" for function in take_first(fractions, 2))
        return ": ".join(filter(None, [syntax, ", ".join(take_first(self.fillers, 5))]))

    def count_function(self, word: str) -> int:
        """Count the arguments whose function is the case-folded `word`, with or without its "+case"."""
        return sum(count for function, count in self.functions.items() if matches_function(function, word))

    def count_filler(self, word: str) -> int:
        """Return the count of the case-folded `word` in `fillers`."""
        return sum(count for filler, count in self.fillers.items() if fold_case(filler) == word)


@dataclass(frozen=True, slots=True, kw_only=True)
class Frame:
    """Senses of verbs and nouns that describe the same kind of event, with the slots that they share.

    Attributes:
        id: The id, such as "f7".
        name: The generated or user-defined name.
        count: The number of predicates.
        verbs: Counts by verb lemma, most typical first.
        nouns: Counts by noun, such as "purchase.n", most typical first. Empty without `syntax.nouns`.
        slots: The slots, by descending count.
        nearest: The cosines of the most similar frames, by frame id, in descending order.
        position: The map coordinates, each from 0 to 1, or None if the frame is not on the map.
    """

    id: str
    name: str = ""
    count: int
    verbs: Mapping[str, int] = field(repr=False)
    nouns: Mapping[str, int] = field(default_factory=dict, repr=False)
    slots: tuple[Slot, ...] = field(repr=False)
    nearest: Mapping[str, float] = field(default_factory=dict, repr=False)
    position: tuple[float, float] | None = field(default=None, repr=False)

    @property
    def predicates(self) -> Mapping[str, int]:
        """The items of `verbs` and `nouns`, each in its own order, interleaved by descending count."""
        if not self.nouns:
            return self.verbs
        return dict(heapq.merge(self.verbs.items(), self.nouns.items(), key=lambda item: -item[1]))

    def slot(self, reference: str) -> Slot:
        """Return the slot that `reference` identifies.

        Args:
            reference: A slot's name or id, or a function, a filler or "function/filler". The last three
                match the slot that has more than half of their occurrences.

        Raises:
            NameLookupError: `reference` matches no slot, or is ambiguous.
        """
        return _find_entry(self.slots, reference, self.id, self.name, "slot")

    def has_given_name(self, given_names: Mapping[str, str]) -> bool:
        """Return True if `given_names` has the id of this frame or of one of its slots."""
        return self.id in given_names or any(slot.id in given_names for slot in self.slots)

    def get_core_slots(self, labels: Iterable[Label]) -> list[Slot]:
        """Return the slots that enough of this frame's `labels` have, according to `MIN_CORE_FRACTIONS`."""
        use_counts = count_slot_uses(labels)
        return [
            slot
            for slot in self.slots
            if use_counts[slot.id]
            >= self.count * MIN_CORE_FRACTIONS.get(slot.function.partition(":")[0], math.inf)
        ]

    def _repr_html_(self) -> str:
        from recon_srl.lexicon.report.rendering import render_template  # loads Jinja

        return render_template("notebook_frame.html", frame=self)


def count_slot_uses(labels: Iterable[Label]) -> Counter[str]:
    """Return the number of `labels` that have each slot, by id. `Slot.count` counts arguments instead."""
    return Counter(slot_id for label in labels for slot_id in {argument.slot for argument in label.arguments})


def take_first(items: Iterable[str], count: int) -> list[str]:
    """Return the first `count` of `items`, or all of them if there are fewer."""
    return list(islice(items, count))


def matches_function(function: str, word: str) -> bool:
    """Return True if `function` is the case-folded `word`, with or without its "+case"."""
    return word in (fold_case(function), fold_case(function).partition("+")[0])


def get_slot_key(frame_id: str, slot_id: str) -> str:
    """Return `slot_id` without the prefix `frame_id`: "r1" for "f7.r1"."""
    return slot_id.removeprefix(f"{frame_id}.")


def find_role(roles: Sequence[Slot], reference: str) -> Slot:
    """Return the one of `roles` that `reference` identifies, by the rules of `Frame.slot`."""
    return _find_entry(roles, reference, "", "the lexicon", "role")


def _find_entry(
    slots: Sequence[Slot], reference: str, owner_id: str, owner_name: str, entry_type: str
) -> Slot:
    for slot in slots:
        if fold_case(reference) == fold_case(slot.name):
            return slot
    for slot in slots:
        if slot.id in (reference, f"{owner_id}.{reference}"):
            return slot
    # A time slot also matches the function after which it would otherwise be named.
    same_function_slots = [slot for slot in slots if fold_case(slot.function) == fold_case(reference)]
    top_slot = max(same_function_slots, key=lambda slot: slot.functions.get(slot.function, 0), default=None)
    if top_slot and top_slot.name.partition(SEPARATOR)[0] == TIME_NAME:
        return top_slot
    counts = _count_matches(slots, [fold_case(reference)])
    if not any(counts):
        counts = _count_matches(slots, split_reference(reference))
    if 2 * max(counts, default=0) > sum(counts):
        return slots[counts.index(max(counts))]
    if matches := [slot for slot, count in zip(slots, counts, strict=True) if count]:
        raise NameLookupError(
            f"{reference!r} matches {len(matches)} {entry_type}s of {owner_name}: {_format_slots(matches)}"
        )
    slots_by_name = {slot.name: slot for slot in slots}
    similar_names = get_close_matches(reference, slots_by_name, n=MAX_SUGGESTIONS, cutoff=0)
    suggestions = _format_slots(slots_by_name[name] for name in similar_names)
    raise NameLookupError(f"{owner_name} has no {entry_type} {reference!r}. The nearest are: {suggestions}")


def _count_matches(slots: Sequence[Slot], words: Sequence[str]) -> list[int]:
    """Return each slot's count of the last of `words` as function or filler; 0 if it lacks another word."""
    match_counts = [1] * len(slots)
    for word in words:
        counts = [slot.count_function(word) for slot in slots]
        if not any(counts):
            counts = [slot.count_filler(word) for slot in slots]
        match_counts = [
            count if previous else 0 for count, previous in zip(counts, match_counts, strict=True)
        ]
    return match_counts


def _format_slots(slots: Iterable[Slot]) -> str:
    return "; ".join(f"{slot.name} ({', '.join(take_first(slot.fillers, 3))})" for slot in slots) or "none"
