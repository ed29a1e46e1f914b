"""Show how the slots of frames would pair up in a merge."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from recon_srl.lexicon.corrections.draft import Draft
from recon_srl.lexicon.corrections.state import CorrectionState
from recon_srl.lexicon.entries import Slot
from recon_srl.lexicon.statistics import group_by, sort_by_count


class SlotPart(NamedTuple):
    """The arguments of `verb` in a `slot` of the frame `frame_id`, and their `reference` under `slots`."""

    frame_id: str
    verb: str
    slot: Slot
    reference: str


class MergedSlot(NamedTuple):
    """A `slot` after a merge, the slots that it joins as `sources`, and their `parts` by verb."""

    slot: Slot
    sources: tuple[Slot, ...]
    parts: tuple[SlotPart, ...]


def preview_merge(state: CorrectionState, frame_references: Sequence[str]) -> list[MergedSlot]:
    """Return the slots that merging the frames `frame_references` of `state` would give, largest first.

    Raises:
        NameLookupError: A reference matches no frame, or several.
    """
    frames = sort_by_count(
        {frame.id: frame for frame in map(state.lexicon.index.find_frame, frame_references)}.values()
    )
    draft = Draft(state, {})
    draft.merge_frames(frames[0].id, [frame.id for frame in frames[1:]])
    parts = []
    for frame in frames:
        names = {slot.id: slot.name for slot in frame.slots}
        labels_by_verb = group_by(state.labels_by_frame[frame.id].values(), lambda label: label.predicate.key)
        parts += [
            SlotPart(frame.id, verb, replace(slot, name=names[slot.id]), f"{slot.id} of {verb}")
            for verb in frame.predicates
            for slot in state.statistics.build_slots(labels_by_verb[verb])
        ]
    merged_frame, merged_slots = draft.frames[frames[0].id], []
    for slot in merged_frame.slots:
        sources = {origin.slot.id: origin.slot for origin in draft.get_origins(merged_frame, slot)}
        slot_parts = tuple(part for part in parts if part.slot.id in sources)
        merged_slots.append(MergedSlot(slot, tuple(sources.values()), slot_parts))
    return merged_slots
