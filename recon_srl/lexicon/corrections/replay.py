"""Corrections in a form that can be applied again to a retrained model, in which the ids differ."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress

from recon_srl.lexicon.corrections.documents import CorrectionRound
from recon_srl.lexicon.entries import Frame, Slot, get_slot_key
from recon_srl.lexicon.examples import normalize_text
from recon_srl.lexicon.lookup import FrameIndex
from recon_srl.lexicon.moves import Move
from recon_srl.lexicon.references import SEPARATOR, NameLookupError


def generate_references(entry: Frame | Slot, heads: Iterable[str]) -> Iterator[str]:
    """Yield each of `heads`, verbs or functions of `entry`, alone and then with each possible qualifier."""
    qualifiers: list[str]
    if isinstance(entry, Frame):
        # Fillers come first, because a verb that a correction added shares no frame with `heads` before it.
        qualifiers = [*(filler for slot in entry.slots for filler in slot.fillers), *entry.predicates]
    else:
        qualifiers = list(entry.fillers)
    for head in heads:
        yield head
        yield from (f"{head}{SEPARATOR}{qualifier}" for qualifier in qualifiers)


def select_reference(candidates: Iterable[str], is_correct: Callable[[str], bool]) -> str | None:
    """Return the first of `candidates` that a file can hold and for which `is_correct` returns True."""
    for reference in candidates:
        with suppress(NameLookupError):
            if reference and reference == normalize_text(reference) and is_correct(reference):
                return reference
    return None


def reconstruct_round(
    frames: Sequence[Frame], moves: Sequence[Move], given_names: Mapping[str, str]
) -> CorrectionRound:
    """Return one round that approximates the corrections of a lexicon that did not record them.

    A format-1 lexicon has only its `frames`, `moves` and `given_names`. A frame that received verbs is
    listed by its verbs, and a slot that was merged with others by as many functions as it had parts.
    """
    index = FrameIndex(frames)
    regrouped_ids = {move.target for move in moves if move.source != move.target}
    merged_slot_ids = [
        f"{move.target}.{key}" for move in moves if move.source == move.target for key in move.slots.values()
    ]
    sections: CorrectionRound = {"split": {}, "frames": {}, "slots": {}}
    for frame in frames:
        if not frame.has_given_name(given_names):
            continue
        name = given_names.get(frame.id)
        reference = _find_reference(frame, frame.predicates, index.find_frame) or frame.id
        if name and frame.id in regrouped_ids:
            sections["split"][name] = [
                _find_reference(frame, [verb], index.find_sense) or verb for verb in frame.predicates
            ]
        elif name:
            sections["frames"][name] = [reference]
        if slots := {
            given_names[slot.id]: _list_slot_references(frame, slot, 1 + merged_slot_ids.count(slot.id))
            for slot in frame.slots
            if slot.id in given_names
        }:
            sections["slots"][name or reference] = slots
    return {section: entries for section, entries in sections.items() if entries}


def _list_slot_references(frame: Frame, slot: Slot, count: int) -> list[str]:
    """Return up to `count` references to `slot`, each by a different function."""
    references = (_find_reference(slot, [function], frame.slot) for function in slot.functions)
    return list(filter(None, references))[:count] or [get_slot_key(frame.id, slot.id)]


def _find_reference[T: (Frame, Slot)](
    entry: T, heads: Iterable[str], find_entry: Callable[[str], T]
) -> str | None:
    return select_reference(generate_references(entry, heads), lambda text: find_entry(text).id == entry.id)
