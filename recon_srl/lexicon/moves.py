"""The stored form of corrections: moves that are applied, in order, to raw labels."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from recon_srl.corpus.labels import Argument, Label
from recon_srl.lexicon.entries import Sense, get_slot_key, matches_function
from recon_srl.lexicon.references import fold_case
from recon_srl.lexicon.sense_classifier import SenseClassifier


@dataclass(frozen=True, slots=True, kw_only=True)
class ArgumentSelector:
    """A slot of one frame, or a part of it. An empty attribute matches any argument.

    Attributes:
        key: The key of the slot.
        verb: The key of the predicate.
        function: The case-folded function, with or without its "+case".
        filler: The case-folded lemma.
    """

    key: str
    verb: str = ""
    function: str = ""
    filler: str = ""

    @property
    def specificity(self) -> tuple[bool, bool, bool]:
        """A sort key that is greater for narrower selectors, and all False for a whole slot."""
        return bool(self.filler), bool(self.function), bool(self.verb)

    def matches_argument(self, label: Label, argument: Argument) -> bool:
        """Return True if this selects `argument` of `label`."""
        return (
            argument.slot == f"{label.frame}.{self.key}"
            and self.verb in ("", label.predicate.key)
            and (not self.function or matches_function(argument.function, self.function))
            and self.filler in ("", fold_case(argument.lemma))
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class Move:
    """A reassignment of labels to another frame, or to other slots of the same frame.

    Attributes:
        source: The id of the frame whose labels are reassigned.
        target: The id of their new frame, which may equal `source`.
        verbs: The keys of the verbs and nouns to reassign. If empty, all, including those unseen in training.
        classifier: If set, it selects the uses of `verbs` to reassign.
        slots: New slot keys by old key. Other keys are unchanged.
        slot_parts: Parts of slots, each with its new key. The first match takes precedence over `slots`.
    """

    source: str
    target: str
    verbs: tuple[str, ...] = ()
    classifier: SenseClassifier | None = None
    slots: Mapping[str, str] = field(default_factory=dict)
    slot_parts: tuple[tuple[ArgumentSelector, str], ...] = ()

    def matches_verb(self, verb: str) -> bool:
        """Return True if this move applies to uses of `verb` in `source`."""
        return not self.verbs or verb in self.verbs

    def map_slot_id(self, slot_id: str) -> str:
        """Return the id in `target` of the slot `slot_id` of `source`, disregarding `slot_parts`."""
        key = get_slot_key(self.source, slot_id)
        return f"{self.target}.{self.slots.get(key, key)}"

    def map_label(self, label: Label) -> Label:
        """Return `label` with the frame and slot ids of `target`, or unchanged if this move excludes it."""
        if (
            label.frame != self.source
            or not self.matches_verb(label.predicate.key)
            or (self.classifier and not self.classifier.selects_label(label))
        ):
            return label
        arguments = tuple(
            replace(argument, slot=self._map_argument(label, argument)) for argument in label.arguments
        )
        return replace(label, frame=self.target, arguments=arguments)

    def _map_argument(self, label: Label, argument: Argument) -> str:
        for selector, key in self.slot_parts:
            if selector.matches_argument(label, argument):
                return f"{self.target}.{key}"
        return self.map_slot_id(argument.slot)


def apply_moves(moves: Iterable[Move], label: Label) -> Label:
    """Return `label` after each of `moves` that applies to it."""
    for move in moves:
        if move.source == label.frame:  # most moves are of other frames, and a call costs more than this
            label = move.map_label(label)
    return label


def group_senses_by_frame(senses: Iterable[Sense], moves: Sequence[Move]) -> dict[str, set[Sense]]:
    """Return the uncorrected `senses` by their frame id after `moves`. A divided sense has several."""
    senses_by_frame = defaultdict(set)
    for sense in senses:
        senses_by_frame[sense[0]].add(sense)
    for move in moves:
        moved_senses = {sense for sense in senses_by_frame[move.source] if move.matches_verb(sense[1])}
        if not move.classifier:
            senses_by_frame[move.source] -= moved_senses
        senses_by_frame[move.target] |= moved_senses
    return senses_by_frame
