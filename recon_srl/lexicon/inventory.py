"""The `Lexicon` class: a model's named frames and roles, with its corrections."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from recon_srl.common.errors import ModelError
from recon_srl.corpus.labels import Argument, Label
from recon_srl.lexicon.building import FrameBuilder
from recon_srl.lexicon.corrections.documents import CorrectionRound, Corrections
from recon_srl.lexicon.corrections.replay import reconstruct_round
from recon_srl.lexicon.corrections.state import CorrectionState
from recon_srl.lexicon.entries import Frame, Sense, Slot, get_slot_key
from recon_srl.lexicon.lookup import FrameIndex
from recon_srl.lexicon.moves import Move, apply_moves
from recon_srl.lexicon.naming import name_slots, name_time_slots
from recon_srl.lexicon.references import fold_case

if TYPE_CHECKING:
    from pydantic import TypeAdapter
    from rich.console import RenderableType


@dataclass(frozen=True, kw_only=True, repr=False)
class Lexicon:
    """An immutable sequence of named frames, by descending count.

    `lexicon["buy"]` finds a frame by its id, its name or one of its verbs; `lexicon["run/company"]`
    selects a sense by another verb or a typical filler. `lexicon[0]` is the most frequent frame. A noun is
    `lexicon["purchase.n"]`; the suffix is optional if no verb has the same lemma.

    Attributes:
        frames: The frames, by descending count.
        roles: The roles, which all frames share, by descending count.
        moves: The reassignments that corrections make to raw labels, in order.
        given_names: User-defined names, by frame or slot id.
        correction_rounds: The corrections from which `moves` and `given_names` were derived.
        distinct_ids: The sorted form of `distinct_pairs`, which is saved.
        time_role: The id of the role whose slots are named "time", or None.
        unseen_slot_names: By role id, the name of a slot unseen in training, where it is not the role's.
        unseen_role_names: By role id, the name of an induced role that fine-tuning left without arguments.
        finetuned: Whether a gold corpus has named the frames, slots and roles.
    """

    frames: tuple[Frame, ...]
    roles: tuple[Slot, ...]
    moves: tuple[Move, ...] = ()
    given_names: Mapping[str, str] = field(default_factory=dict)
    correction_rounds: tuple[CorrectionRound, ...] = ()
    distinct_ids: tuple[tuple[str, str], ...] = ()
    time_role: str | None = None
    unseen_slot_names: Mapping[str, str] = field(default_factory=dict)
    unseen_role_names: Mapping[str, str] = field(default_factory=dict)
    finetuned: bool = False

    @classmethod
    def build(
        cls,
        labels: Sequence[Label],
        verb_vectors: Mapping[Sense, np.ndarray] = {},
        *,
        time_role: str | None = None,
    ) -> Lexicon:
        """Return the lexicon of a training corpus.

        Args:
            labels: The raw labels of the corpus.
            verb_vectors: Optional vectors by (frame id, predicate key), to rank verbs and compare frames.
            time_role: The id of the role that holds temporal arguments. It and its slots are named "time".
        """
        builder = FrameBuilder(labels, verb_vectors, time_role)
        roles = name_slots("", builder.statistics.build_slots(labels, attribute="role"), {})
        return cls(
            frames=builder.build_frames(),
            roles=name_time_slots(roles, {}, time_role),
            time_role=time_role,
        )

    @cached_property
    def distinct_pairs(self) -> frozenset[frozenset[str]]:
        """The pairs of ids of frames that corrections declare to be different."""
        return frozenset(map(frozenset, self.distinct_ids))

    def name(self, raw_label: Label) -> Label:
        """Return `raw_label` with all corrections applied, and with its frame, slot and role names set."""
        return self.add_names(apply_moves(self.moves, raw_label))

    def get_role_name(self, role_id: str) -> str:
        """Return the name of the role `role_id`, or the id itself for a role that induction never saw."""
        return self._role_names.get(role_id) or self.unseen_role_names.get(role_id, role_id)

    def describe_slot(self, slot: Slot) -> str:
        """Return the description of `slot`, followed by the name of its most frequent role."""
        role_name = self.get_role_name(next(iter(slot.roles)))
        return "; ".join(filter(None, [slot.description, f"role: {role_name}"]))

    def corrected(
        self,
        corrections: Corrections,
        labels: Sequence[Label],
        verb_vectors: Mapping[Sense, np.ndarray] = {},
    ) -> tuple[Lexicon, list[Label]]:
        """Apply `corrections`, without modifying this lexicon or `labels`.

        Args:
            corrections: The parsed corrections file.
            labels: The training labels, as this lexicon names them.
            verb_vectors: The vectors that were passed to `build`.

        Returns:
            The corrected lexicon and the corrected labels.

        Raises:
            InputError: A reference is unknown or ambiguous, or two entries conflict.
            ModelError: `labels` do not match this lexicon.
        """
        state = CorrectionState.create(self, labels, verb_vectors).apply(corrections)
        state.log_warnings()
        return state.lexicon, state.get_all_labels()

    def get_correction_rounds(self) -> tuple[CorrectionRound, ...]:
        """Return the corrections so far, as the documents of a file that can be applied after retraining."""
        # Format 1 did not record them. The given names of a fine-tuned model can all be the gold's.
        if self.given_names and not self.correction_rounds and not self.finetuned:
            return (reconstruct_round(self.frames, self.moves, self.given_names),)
        return self.correction_rounds

    def check_labels(self, labels: Sequence[Label]) -> None:
        """Raise ModelError unless `labels` have the verb counts and slot ids of this lexicon's frames."""
        known_labels = [label for label in labels if label.known]
        verb_counts = Counter([(label.frame, label.predicate.key) for label in known_labels])
        slot_ids = {(label.frame, argument.slot) for label in known_labels for argument in label.arguments}
        expected_verb_counts = {
            (frame.id, verb): count for frame in self for verb, count in frame.predicates.items()
        }
        expected_slot_ids = {(frame.id, slot.id) for frame in self for slot in frame.slots}
        if verb_counts != expected_verb_counts or slot_ids != expected_slot_ids:
            raise ModelError("the labels do not match the lexicon: they must be those of its training corpus")

    def senses(self, verb: str) -> list[Frame]:
        """Return the frames that contain `verb`, which can be a noun, by its descending count."""
        return self.index.get_senses(verb)

    def summary(self, limit: int | None = 10) -> RenderableType:
        """Return a Rich table of the `limit` most frequent frames, or of all if `limit` is None."""
        from recon_srl.lexicon.summary import build_summary_table

        return build_summary_table(self.frames, limit)

    def to_json(self) -> dict[str, Any]:
        """Return the lexicon as JSON values. Key order encodes the rankings, so do not sort the keys."""
        return _get_type_adapter().dump_python(self, mode="json", exclude_defaults=True)

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Lexicon:
        """Return the lexicon that `to_json` serialized as `data`, or raise ModelError if it is invalid."""
        from pydantic import ValidationError

        try:
            return _get_type_adapter().validate_python(data)
        except ValidationError as error:
            first_error = error.errors()[0]
            location = ".".join(map(str, first_error["loc"])) or "the root"
            raise ModelError(f"the lexicon is damaged at {location}: {first_error['msg'].lower()}") from None

    def __getitem__(self, reference: str | int) -> Frame:
        return self.index.find_frame(reference) if isinstance(reference, str) else self.frames[reference]

    def __contains__(self, reference: object) -> bool:
        return (
            bool(self.index.match_frames(reference))
            if isinstance(reference, str)
            else reference in self.frames
        )

    def __iter__(self) -> Iterator[Frame]:
        return iter(self.frames)

    def __len__(self) -> int:
        return len(self.frames)

    def __repr__(self) -> str:
        slot_count = sum(len(frame.slots) for frame in self.frames)
        return f"<Lexicon: {len(self):,} frames, {slot_count:,} slots, {len(self.roles):,} roles>"

    def _repr_html_(self) -> str:
        from recon_srl.lexicon.report.rendering import render_template

        return render_template("notebook_lexicon.html", lexicon=self)

    @cached_property
    def index(self) -> FrameIndex:
        """The index that resolves references to `frames`."""
        return FrameIndex(self.frames)

    @cached_property
    def _slot_names(self) -> dict[str, str]:
        return {slot.id: slot.name for frame in self.frames for slot in frame.slots}

    @cached_property
    def _role_names(self) -> dict[str, str]:
        return {role.id: role.name for role in self.roles}

    def add_names(self, label: Label) -> Label:
        """Return `label`, to which `moves` are already applied, with its frame, slot and role names set."""
        frame = self.index.frames_by_id.get(label.frame)
        frame_name = frame.name if frame else label.frame
        arguments = tuple([self._add_argument_names(label.frame, argument) for argument in label.arguments])
        if (frame_name, arguments) == (label.frame_name, label.arguments):
            return label  # a correction renames few labels, and copying all of them takes seconds
        return replace(label, frame_name=frame_name, arguments=arguments)

    def _add_argument_names(self, frame_id: str, argument: Argument) -> Argument:
        role_name, slot_name = self.get_role_name(argument.role), self._get_slot_name(frame_id, argument.slot)
        if (role_name, slot_name) == (argument.role_name, argument.slot_name):
            return argument
        return replace(argument, role_name=role_name, slot_name=slot_name)

    def _get_slot_name(self, frame_id: str, slot_id: str) -> str:
        if slot_id in self._slot_names:
            return self._slot_names[slot_id]
        # A slot unseen in training falls back to the name of its role.
        key = get_slot_key(frame_id, slot_id)
        name = self.unseen_slot_names.get(key) or self.get_role_name(key)
        frame = self.index.frames_by_id.get(frame_id)
        is_name_used = frame and any(fold_case(slot.name) == fold_case(name) for slot in frame.slots)
        return f"{name}.{key}" if is_name_used else name


@cache
def _get_type_adapter() -> TypeAdapter[Lexicon]:
    from pydantic import TypeAdapter

    return TypeAdapter(Lexicon)
