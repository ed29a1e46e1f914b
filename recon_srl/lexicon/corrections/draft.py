"""The mutable copy of a lexicon's frames that one round of corrections edits."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from recon_srl.corpus.labels import Label
from recon_srl.lexicon.corrections.slot_pairing import map_slot_keys
from recon_srl.lexicon.entries import Frame, Slot
from recon_srl.lexicon.lookup import FrameIndex
from recon_srl.lexicon.moves import Move
from recon_srl.lexicon.naming import UniqueNames
from recon_srl.lexicon.sense_classifier import SenseClassifier

if TYPE_CHECKING:
    from recon_srl.lexicon.corrections.state import CorrectionState


class SlotOrigin(NamedTuple):
    """A `slot` of `frame`, both as they were before the round."""

    frame: Frame
    slot: Slot


class Draft:
    """The frames of `state` during a round. They keep their previous names until they are given one.

    Args:
        state: The state before the round.
        pairing_names: Names by slot id before the round, which merges treat as given names.

    Attributes:
        frames: The current frames, by id. Their predicates are ranked without vectors.
        labels_by_frame: The current labels, by frame id and corpus index.
        moves: The moves of all rounds.
        given_names: The user-defined names, by frame or slot id.
        changed_ids: The ids of the frames that the round has changed, created or removed.
        parent_ids: For each frame that the round has created, the id of the frame that it was part of.
    """

    def __init__(self, state: CorrectionState, pairing_names: Mapping[str, str]) -> None:
        self.state, self._pairing_names = state, pairing_names
        self.initial_index = state.lexicon.index
        self.frames = dict(self.initial_index.frames_by_id)
        self.labels_by_frame = dict(state.labels_by_frame)
        self.moves, self.given_names = list(state.lexicon.moves), dict(state.lexicon.given_names)
        self.changed_ids: set[str] = set()
        self.parent_ids: dict[str, str] = {}
        self._index: FrameIndex | None = self.initial_index
        self._aliases: dict[str, str] = {}  # current frame ids, by previous id or name
        self._origins_by_slot_id: dict[str, list[SlotOrigin]] = {}  # for changed frames only

    @property
    def index(self) -> FrameIndex:
        """The index of `frames`, which also has the ids and names that they had earlier in the round."""
        self._index = self._index or FrameIndex(self.frames.values(), self._aliases)
        return self._index

    def get_labels(self, frame_id: str) -> Collection[Label]:
        """Return the current labels of the frame `frame_id`."""
        return self.labels_by_frame[frame_id].values()

    def get_current_id(self, frame_id: str) -> str:
        """Return the id of the frame into which the round has merged `frame_id`, or else `frame_id`."""
        return frame_id if frame_id in self.frames else self._aliases[frame_id]

    def get_origins(self, frame: Frame, slot: Slot) -> list[SlotOrigin]:
        """Return the slots from before the round that `slot` of the current `frame` has arguments from."""
        if slot.id in self._origins_by_slot_id:
            return self._origins_by_slot_id[slot.id]
        return [SlotOrigin(self.initial_index.frames_by_id[frame.id], slot)]

    def extract_verbs(
        self, frame_id: str, verbs: Collection[str], classifier: SenseClassifier | None = None
    ) -> str:
        """Move the uses of `verbs` that `classifier` selects, by default all, to a new frame.

        Returns:
            The id of the new frame, or `frame_id` if nothing would remain in that frame.
        """
        if not classifier and len(verbs) == len(self.frames[frame_id].predicates):
            return frame_id
        unique_ids = UniqueNames([*self.frames, *(move.source for move in self.moves)])
        new_id = unique_ids.reserve_name(frame_id, separator="-")
        self.parent_ids[new_id] = self.parent_ids.get(frame_id, frame_id)
        self.apply_move(
            Move(source=frame_id, target=new_id, verbs=tuple(sorted(verbs)), classifier=classifier)
        )
        return new_id

    def merge_frames(self, target_id: str, source_ids: Sequence[str]) -> None:
        """Merge the frames `source_ids`, in order, into the frame `target_id`."""
        for source_id in source_ids:
            source, target = self.frames[source_id], self.frames[target_id]
            names = self.given_names | {
                slot.id: self._pairing_names[origin.slot.id]
                for frame in (source, target)
                for slot in frame.slots
                for origin in self.get_origins(frame, slot)
                if origin.slot.id in self._pairing_names
            }
            self.apply_move(
                Move(source=source_id, target=target_id, slots=map_slot_keys(source, target, names))
            )
            aliases = [alias for alias, frame_id in self._aliases.items() if frame_id == source_id]
            self._aliases |= dict.fromkeys([*aliases, source_id, source.name], target_id)

    def name_frame(self, frame_id: str, name: str) -> None:
        """Give the frame `frame_id` the `name`."""
        self._aliases[self.frames[frame_id].name] = frame_id
        self.given_names[frame_id] = name
        self.frames[frame_id] = replace(self.frames[frame_id], name=name)
        self.changed_ids.add(frame_id)
        self._index = None

    def apply_move(self, move: Move) -> None:
        """Append `move` to `moves`, and update the labels, slot names and counts of its two frames."""
        self.moves.append(move)
        source = self.frames[move.source]
        self._move_origins(move)
        source_labels = self.labels_by_frame.pop(move.source)
        target_labels = self.labels_by_frame.get(move.target, {})
        labels_by_frame = {move.source: {}, move.target: dict(target_labels)}  # earlier states share the old
        for index, label in source_labels.items():
            new_label = move.map_label(label)
            labels_by_frame[new_label.frame][index] = new_label
        inherited_names = {
            move.map_slot_id(slot.id): self.given_names[slot.id]
            for slot in source.slots
            if slot.id in self.given_names
        }
        self.given_names = inherited_names | self.given_names
        removed_ids = {*_list_ids(source), *inherited_names}
        for frame_id, labels in labels_by_frame.items():
            previous_frame = self.frames.pop(frame_id, None)
            if labels:
                self.labels_by_frame[frame_id] = dict(sorted(labels.items()))
                frame = self.state.builder.build_frame(frame_id, labels.values(), self.given_names)
                name = previous_frame.name if previous_frame else frame_id
                self.frames[frame_id] = replace(frame, name=name)
                removed_ids -= set(_list_ids(frame))
        for removed_id in removed_ids:
            self.given_names.pop(removed_id, None)
        self.changed_ids.update(labels_by_frame)
        self._index = None

    def _move_origins(self, move: Move) -> None:
        """Record that each slot of `move.target` also has the origins of the slots that `move` adds to it."""
        source = self.frames[move.source]
        for frame in filter(None, [source, self.frames.get(move.target)]):
            self._origins_by_slot_id |= {slot.id: self.get_origins(frame, slot) for slot in frame.slots}
        for slot in source.slots:
            slot_id = move.map_slot_id(slot.id)
            origins = [*self._origins_by_slot_id.get(slot_id, ()), *self._origins_by_slot_id[slot.id]]
            self._origins_by_slot_id[slot_id] = list({each.slot.id: each for each in origins}.values())


def _list_ids(frame: Frame) -> list[str]:
    return [frame.id, *(slot.id for slot in frame.slots)]
