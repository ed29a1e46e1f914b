"""Resolve references to slots and their parts during a round, and make them portable."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from recon_srl.lexicon.corrections.draft import Draft, SlotOrigin
from recon_srl.lexicon.corrections.replay import generate_references, select_reference
from recon_srl.lexicon.entries import TIME_NAME, Frame, Slot, get_slot_key
from recon_srl.lexicon.moves import ArgumentSelector
from recon_srl.lexicon.naming import ROLE_ID_PATTERN
from recon_srl.lexicon.references import NameLookupError, fold_case, split_at_keyword


class SlotMatch(NamedTuple):
    """The `selectors` of a reference, and the `origins` that it identifies among the earlier slots."""

    selectors: list[ArgumentSelector]
    origins: list[SlotOrigin]


class SlotResolver:
    """A resolver of references to the slots of the current `frame` of `draft`.

    A name means the slot that had it before the round, in whichever frames were merged into `frame`. If
    `frame_reference` identifies one of those frames, its names have precedence.
    """

    def __init__(self, draft: Draft, frame: Frame, frame_reference: str) -> None:
        self._draft, self._frame = draft, frame
        self._origins = [(origin, slot) for slot in frame.slots for origin in draft.get_origins(frame, slot)]
        self._initial_frames = {origin.frame.id: origin.frame for origin, _ in self._origins}
        is_given_name = fold_case(frame_reference) == fold_case(draft.given_names.get(frame.id, ""))
        self._preferred_frames = [] if is_given_name else self._match_initial_frames(frame_reference)

    def find_slots(self, reference: str) -> SlotMatch:
        """Return the arguments that `reference` selects, or raise NameLookupError if there are none."""
        head, qualifiers = self._split_reference(reference)
        function, filler = (fold_case(qualifiers.get(keyword, "")) for keyword in ("as", "with"))
        verbs, frames = (
            self._find_verbs(qualifiers["of"]) if "of" in qualifiers else ([""], self._preferred_frames)
        )
        labels = self._draft.get_labels(self._frame.id)

        def select_arguments(slots: Sequence[Slot], function: str = function) -> list[ArgumentSelector]:
            keys = dict.fromkeys(get_slot_key(self._frame.id, slot.id) for slot in slots)
            selectors = [
                ArgumentSelector(key=key, verb=verb, function=function, filler=filler)
                for key in keys
                for verb in verbs
            ]
            is_matched = any(
                selector.matches_argument(label, argument)
                for selector in selectors
                for label in labels
                for argument in label.arguments
            )
            return selectors if is_matched else []

        named_origins = self._match_names(head)
        preferred_origins = [(origin, slot) for origin, slot in named_origins if origin.frame in frames]
        for origins in preferred_origins, named_origins:
            if selectors := select_arguments([slot for _, slot in origins]):
                return SlotMatch(selectors, [origin for origin, _ in origins])
        slot = self._find_slot_by_content(head, verbs)
        # A function that is not the slot's name selects only that function's part of a verb's arguments.
        is_function = "of" in qualifiers and slot.count_function(fold_case(head))
        if selectors := select_arguments([slot], function or (fold_case(head) if is_function else "")):
            origins = self._match_content(head)
            return SlotMatch(selectors, [origin for origin, current in origins if current.id == slot.id])
        raise NameLookupError(f"{self._frame.name} has no arguments that match {reference!r}")

    def make_reference(self, reference: str, match: SlotMatch) -> str:
        """Return a portable form of `reference` that has the selectors of `match`.

        It has an id only if nothing else distinguishes two slots. It does not resolve in another frame.
        """
        return (
            select_reference(
                self._list_candidates(reference, match),
                lambda text: self.find_slots(text).selectors == match.selectors,
            )
            or reference
        )

    def _list_candidates(self, reference: str, match: SlotMatch) -> list[str]:
        head, qualifiers = self._split_reference(reference)
        if frame := self._initial_frames.get(qualifiers.get("of", "")):
            qualifiers["of"] = frame.name
        suffix = "".join(f" {keyword} {text}" for keyword, text in qualifiers.items())
        slots = [origin.slot for origin in match.origins]
        slots += [slot for slot in self._frame.slots if slot.id.endswith(f".{match.selectors[0].key}")]
        given_names = self._draft.state.lexicon.given_names
        heads = [origin.slot.name for origin in match.origins if origin.slot.id in given_names]
        if not ROLE_ID_PATTERN.fullmatch(head) and all(head != slot.id for slot in slots):
            heads.append(head)
        for slot in slots:
            if slot.name == TIME_NAME or (qualifiers and slot.name == slot.function):
                heads.append(slot.name)
        for slot in slots:
            heads += [*generate_references(slot, slot.functions), slot.name]
        return [f"{head}{suffix}" for head in (*heads, *(slot.id for slot in slots))]

    def _split_reference(self, reference: str) -> tuple[str, dict[str, str]]:
        """Return the slot of `reference`, "SLOT of VERB as FUNCTION with FILLER", and the rest by keyword."""
        head, rest = split_at_keyword(reference, "of|as|with", self._match_names)
        qualifiers = {}
        if rest.startswith("of "):
            qualifiers["of"], rest = split_at_keyword(
                rest.removeprefix("of "),
                "as|with",
                lambda text: self._match_verbs(text) or self._match_initial_frames(text),
            )
        if rest.startswith("as "):
            qualifiers["as"], rest = split_at_keyword(
                rest.removeprefix("as "),
                "with",
                lambda text: any(slot.count_function(fold_case(text)) for slot in self._frame.slots),
            )
        if rest:
            qualifiers["with"] = rest.removeprefix("with ").strip()
        if not all(qualifiers.values()):
            raise NameLookupError(f"{reference!r} is not of the form SLOT of VERB as FUNCTION with FILLER")
        return head, qualifiers

    def _match_names(self, head: str) -> list[tuple[SlotOrigin, Slot]]:
        """Return the earlier slots whose name or full id is `head`, each with its current slot."""
        return [
            (origin, slot)
            for origin, slot in self._origins
            if fold_case(head) == fold_case(origin.slot.name) or head == origin.slot.id
        ]

    def _match_content(self, head: str) -> list[tuple[SlotOrigin, Slot]]:
        """Return the slot that `head` finds in each earlier frame, if any, with its current slot."""
        slot_ids = set()
        for frame in self._initial_frames.values():
            with suppress(NameLookupError):
                slot_ids.add(frame.slot(head).id)
        return [(origin, slot) for origin, slot in self._origins if origin.slot.id in slot_ids]

    def _find_slot_by_content(self, head: str, verbs: Sequence[str]) -> Slot:
        frame = self._frame
        if any(verbs):
            labels = (label for label in self._draft.get_labels(frame.id) if label.predicate.key in verbs)
            names = {slot.id: slot.name for slot in frame.slots}
            slots = self._draft.state.statistics.build_slots(labels)
            frame = replace(
                frame,
                name=f"{', '.join(verbs)} in {frame.name}",
                slots=tuple(replace(slot, name=names[slot.id]) for slot in slots),
            )
        try:
            return frame.slot(head)
        except NameLookupError:
            # A filler that was typical of a slot need not be typical of the merged slot.
            slots_by_id = {slot.id: slot for _, slot in self._match_content(head)}
            if len(slots_by_id) != 1:
                raise
            return slots_by_id.popitem()[1]

    def _find_verbs(self, text: str) -> tuple[list[str], list[Frame]]:
        """Return the verb `text` with the earlier frames that have it, or the frame `text` with its verbs."""
        if verbs := self._match_verbs(text):
            return verbs, [frame for frame in self._initial_frames.values() if verbs[0] in frame.predicates]
        if frames := self._match_initial_frames(text):
            return sorted({verb for frame in frames for verb in frame.predicates}), frames
        raise NameLookupError(
            f"{self._frame.name} has no verb {text!r}. Its verbs are: {', '.join(self._frame.predicates)}"
        )

    def _match_verbs(self, text: str) -> list[str]:
        key = self._draft.index.extract_predicate(text) if "/" not in text else fold_case(text)
        return [verb for verb in self._frame.predicates if fold_case(verb) == key]

    def _match_initial_frames(self, reference: str) -> list[Frame]:
        frames = self._draft.initial_index.match_frames(reference)
        return [frame for frame in frames if frame.id in self._initial_frames]
