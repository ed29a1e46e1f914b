"""Generate frame and slot names. Where possible, a name is also a reference that survives retraining."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, count

from recon_srl.lexicon.entries import TIME_NAME, Frame, Slot, get_slot_key, take_first
from recon_srl.lexicon.references import SEPARATOR, fold_case

MAX_PREDICATES_IN_NAME = 3
MAX_FUNCTIONS_IN_NAME = 3
FRAME_ID_PATTERN = re.compile(r"f\d+(-\d+)*")
ROLE_ID_PATTERN = re.compile(r"r\d+(-\d+)*")


class UniqueNames:
    """An allocator of names that differ, ignoring case, from each other and from `reserved_names`."""

    def __init__(self, reserved_names: Iterable[str] = ()) -> None:
        self._used_names = {fold_case(name) for name in reserved_names}

    def reserve_name(self, stem: str, alternatives: Iterable[str] = (), separator: str = ".") -> str:
        """Reserve and return the first unused of: `stem`, `alternatives`, `stem` + `separator` + 2, 3, ..."""
        candidates = chain([stem], alternatives, (f"{stem}{separator}{suffix}" for suffix in count(2)))
        name = next(candidate for candidate in candidates if fold_case(candidate) not in self._used_names)
        self._used_names.add(fold_case(name))
        return name


def name_frames(frames: Sequence[Frame], given_names: Mapping[str, str]) -> list[Frame]:
    """Return `frames` with unique names; earlier frames have priority.

    A frame has its name in `given_names`, by id. Otherwise it keeps the name that it has, unless that is
    empty or given to another frame. A frame whose name does not change is returned as it is.
    """
    folded_names = {fold_case(given_names[frame.id]) for frame in frames if frame.id in given_names}
    fixed_names = {frame.id: frame.name for frame in frames if fold_case(frame.name) not in folded_names}
    fixed_names |= {frame.id: given_names[frame.id] for frame in frames if frame.id in given_names}
    sense_counts = Counter(verb for frame in frames for verb in frame.predicates)
    # Reserve verbs that occur in several frames: as a name, such a verb would hide the ambiguity.
    ambiguous_verbs = [verb for verb, frame_count in sense_counts.items() if frame_count > 1]
    names = UniqueNames([*ambiguous_verbs, *fixed_names.values(), *(frame.id for frame in frames)])

    def name_frame(frame: Frame) -> Frame:
        name = fixed_names.get(frame.id) or names.reserve_name(
            _format_name_stem(frame), _generate_qualified_names(frame)
        )
        return frame if name == frame.name else replace(frame, name=name)

    return list(map(name_frame, frames))


def _format_name_stem(frame: Frame) -> str:
    return SEPARATOR.join(take_first(frame.predicates, MAX_PREDICATES_IN_NAME)) or "frame"


def _generate_qualified_names(frame: Frame) -> Iterator[str]:
    # Objects distinguish senses better than subjects do.
    slots = sorted(frame.slots, key=lambda slot: slot.function != "object")
    fillers = (filler for slot in slots for filler in _filter_name_fillers(slot.fillers))
    for word in chain(list(frame.predicates)[MAX_PREDICATES_IN_NAME:], fillers):
        yield f"{_format_name_stem(frame)}{SEPARATOR}{word}"


def name_slots(frame_id: str, slots: Sequence[Slot], given_names: Mapping[str, str]) -> tuple[Slot, ...]:
    """Return the `slots` of the frame `frame_id` with unique names.

    A name is the slot's entry in `given_names`, else its seeded role, else the functions of most of its
    arguments. A role, for which `frame_id` is empty, is named after its most frequent function.
    """
    names_by_slot_id = {slot.id: given_names[slot.id] for slot in slots if slot.id in given_names}
    names = UniqueNames(names_by_slot_id.values())
    for slot in slots:
        key = get_slot_key(frame_id, slot.id)
        if slot.id not in names_by_slot_id and not ROLE_ID_PATTERN.fullmatch(key):
            names_by_slot_id[slot.id] = names.reserve_name(key)
    # The slot with the highest count of a function gets the unqualified function name.
    for slot in sorted(slots, key=lambda slot: -max(slot.functions.values(), default=0)):
        if slot.id not in names_by_slot_id:
            stem = (_describe_functions(slot) if frame_id else slot.function) or get_slot_key(
                frame_id, slot.id
            )
            names_by_slot_id[slot.id] = names.reserve_name(
                stem, (f"{stem}{SEPARATOR}{word}" for word in _filter_name_fillers(slot.fillers))
            )
    return tuple(replace(slot, name=names_by_slot_id[slot.id]) for slot in slots)


def _describe_functions(slot: Slot) -> str:
    """Return a name that covers at least half of `slot`: "subject", "oblique:to-or-into" or "mixed"."""
    total_count = sum(slot.functions.values())
    if 2 * slot.functions.get(slot.function, 0) >= total_count:
        return slot.function
    counts = Counter[str]()
    for function, function_count in slot.functions.items():
        # An adposition's cases count together. A bare case has no other marker.
        counts[function.partition("+")[0] if ":" in function else function] += function_count
    for function_count in range(1, MAX_FUNCTIONS_IN_NAME + 1):
        top_counts = dict(counts.most_common(function_count))
        if 2 * sum(top_counts.values()) >= total_count:
            first, *others = top_counts
            prefix = f"{first.partition(':')[0]}:"
            if ":" in first and all(function.startswith(prefix) for function in others):
                others = [function.removeprefix(prefix) for function in others]
            return "-or-".join([first, *others])
    return "mixed"


def name_time_slots(
    slots: Sequence[Slot], given_names: Mapping[str, str], time_role: str | None
) -> tuple[Slot, ...]:
    """Return the named `slots`, with "time" as the name of those that mostly have the role `time_role`.

    Slots in `given_names` keep their names. A replaced name is not reused, so it still refers to its slot.
    """
    time_ids = {
        slot.id
        for slot in slots
        if time_role and 2 * slot.roles.get(time_role, 0) > slot.count and slot.id not in given_names
    }
    names = UniqueNames(slot.name for slot in slots if slot.id not in time_ids)

    def rename_slot(slot: Slot) -> Slot:
        alternatives = (f"{TIME_NAME}{SEPARATOR}{word}" for word in _filter_name_fillers(slot.fillers))
        return replace(slot, name=names.reserve_name(TIME_NAME, alternatives))

    return tuple(rename_slot(slot) if slot.id in time_ids else slot for slot in slots)


def _filter_name_fillers(fillers: Iterable[str]) -> Iterator[str]:
    """Yield the `fillers` that are usable in a name: no numbers, addresses or punctuation."""
    return (filler for filler in fillers if filler[0].isalpha() and not re.search(r"[\s/:.,@|]", filler))
