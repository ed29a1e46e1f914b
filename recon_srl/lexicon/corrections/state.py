"""A lexicon with its labels, to which rounds of corrections apply incrementally."""

import logging
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from recon_srl.common.errors import InputError
from recon_srl.corpus.labels import Label
from recon_srl.lexicon.building import FrameBuilder
from recon_srl.lexicon.corrections.documents import Corrections
from recon_srl.lexicon.corrections.draft import Draft
from recon_srl.lexicon.corrections.editor import Editor
from recon_srl.lexicon.corrections.example_references import ExampleIndex
from recon_srl.lexicon.corrections.parser import Token
from recon_srl.lexicon.corrections.resolution import TokenError
from recon_srl.lexicon.corrections.slot_editor import PairingError
from recon_srl.lexicon.entries import Frame, Sense
from recon_srl.lexicon.naming import FRAME_ID_PATTERN, ROLE_ID_PATTERN, name_frames
from recon_srl.lexicon.statistics import CorpusStatistics, sort_by_count

if TYPE_CHECKING:
    from recon_srl.lexicon.geometry import FrameVector
    from recon_srl.lexicon.inventory import Lexicon

logger = logging.getLogger(__name__)

_ID_PATTERN = re.compile(rf"\b({FRAME_ID_PATTERN.pattern}|{ROLE_ID_PATTERN.pattern})\b")


@dataclass(frozen=True, kw_only=True, eq=False)
class CorrectionState:
    """An immutable lexicon with its training labels. Successive states share what a round does not change.

    Attributes:
        lexicon: The lexicon.
        changed_frame_ids: The frames that the last `apply` created, or whose labels, name or slots it
            changed. Of other frames, only `nearest` can change.
        removed_frame_ids: The frames that the last `apply` merged into others.
        warnings: The messages of the last `apply`, about references that it skipped or found ambiguous.
        labels_by_frame: The labels by frame id and corpus index. Their names may be outdated.
        vectors: The vector of each frame, by id.
        builder: The builder of frames.
        example_index: The index of the labels by example reference.
    """

    lexicon: Lexicon
    changed_frame_ids: frozenset[str] = frozenset()
    removed_frame_ids: frozenset[str] = frozenset()
    warnings: tuple[str, ...] = ()
    labels_by_frame: Mapping[str, Mapping[int, Label]] = field(repr=False)
    vectors: Mapping[str, FrameVector] = field(repr=False)
    builder: FrameBuilder = field(repr=False)
    example_index: ExampleIndex = field(repr=False)

    @classmethod
    def create(
        cls, lexicon: Lexicon, labels: Sequence[Label], verb_vectors: Mapping[Sense, np.ndarray] = {}
    ) -> CorrectionState:
        """Return the state of `lexicon`. The other parameters are those of `Lexicon.corrected`."""
        lexicon.check_labels(labels)
        labels = tuple(labels)
        labels_by_frame: dict[str, dict[int, Label]] = {frame.id: {} for frame in lexicon}
        for index, label in enumerate(labels):
            if label.known:
                labels_by_frame[label.frame][index] = label
        builder = FrameBuilder(labels, verb_vectors, lexicon.time_role)
        embeddings = builder.embed_frames(
            {frame_id: each.values() for frame_id, each in labels_by_frame.items()}, lexicon.moves
        )
        return cls(
            lexicon=lexicon,
            labels_by_frame=labels_by_frame,
            vectors={frame_id: vector for frame_id, vector, _ in embeddings},
            builder=builder,
            example_index=ExampleIndex(labels),
        )

    @property
    def statistics(self) -> CorpusStatistics:
        """The background counts of the corpus, which corrections do not change."""
        return self.builder.statistics

    def get_labels(self, frame_id: str) -> list[Label]:
        """Return the named labels of the frame `frame_id`, in corpus order."""
        return list(map(self.lexicon.add_names, self.labels_by_frame[frame_id].values()))

    def get_all_labels(self) -> list[Label]:
        """Return all named labels, in corpus order."""
        labels = dict(enumerate(self.builder.labels))
        for frame_labels in self.labels_by_frame.values():
            labels.update(frame_labels)
        return list(map(self.lexicon.add_names, labels.values()))

    def get_pending_rounds(self, corrections: Corrections) -> list[Corrections]:
        """Return the rounds of `corrections`, without the lexicon's own if it begins with all of them."""
        rounds, applied_rounds = corrections.get_rounds(), list(self.lexicon.get_correction_rounds())
        if len(rounds) >= len(applied_rounds) and all(
            document.to_json() == applied for document, applied in zip(rounds, applied_rounds, strict=False)
        ):
            return rounds[len(applied_rounds) :]
        return rounds

    def apply(self, corrections: Corrections) -> CorrectionState:
        """Return the state after the pending rounds of `corrections`.

        Raises:
            InputError: A reference is unknown or ambiguous, or two entries conflict, and
                `corrections.skip_unresolved` is False.
        """
        state = replace(self, changed_frame_ids=frozenset(), warnings=())
        for document in self.get_pending_rounds(corrections):
            state = state._apply_round(document)
        return replace(
            state,
            changed_frame_ids=state.changed_frame_ids.intersection(state.labels_by_frame),
            removed_frame_ids=frozenset(self.labels_by_frame.keys() - state.labels_by_frame.keys()),
        )

    def log_warnings(self) -> None:
        """Log each of `warnings`."""
        for message in self.warnings:
            logger.warning("%s", message)

    def _apply_round(self, corrections: Corrections) -> CorrectionState:
        editor, warnings = self._edit_draft(corrections)
        draft = editor.draft
        frames, vectors, changed_ids = self._update_frames(draft)

        def get_saved_reference(token: Token) -> str:
            # A saved file stays as it is, skipped references included: they may apply to the next model.
            is_portable = corrections.skip_unresolved and not _ID_PATTERN.search(token.text)
            return token.text if is_portable else editor.saved_references.get(token, token.text)

        lexicon = replace(
            self.lexicon,
            frames=frames,
            roles=editor.roles,
            moves=tuple(draft.moves),
            given_names=draft.given_names,
            distinct_ids=editor.distinct_ids,
            correction_rounds=(
                *self.lexicon.get_correction_rounds(),
                corrections.to_json(get_saved_reference),
            ),
        )
        messages = [str(InputError(corrections.path, each.token.line, each.message)) for each in warnings]
        return replace(
            self,
            lexicon=lexicon,
            changed_frame_ids=self.changed_frame_ids | changed_ids,
            warnings=(*self.warnings, *messages),
            labels_by_frame=draft.labels_by_frame,
            vectors=vectors,
        )

    def _edit_draft(self, corrections: Corrections) -> tuple[Editor, list[TokenError]]:
        """Return an editor that has applied `corrections`, and the warnings.

        After an error that can be avoided, the round starts again with a new draft.
        """
        pairing_names: dict[str, str] = {}
        warnings = []
        while True:
            editor = Editor(Draft(self, pairing_names), corrections)
            try:
                editor.apply_round()
            except TokenError as error:
                if isinstance(error, PairingError) and error.names_by_slot_id.keys() - pairing_names.keys():
                    pairing_names |= error.names_by_slot_id
                elif corrections.skip_unresolved:
                    warnings.append(TokenError(error.token, f"skipped {error.token.text!r}: {error.message}"))
                    corrections = corrections.remove_token(error.token)
                else:
                    raise InputError(corrections.path, error.token.line, error.message) from None
            else:
                return editor, warnings + editor.warnings

    def _update_frames(self, draft: Draft) -> tuple[tuple[Frame, ...], dict[str, FrameVector], set[str]]:
        """Return the frames and vectors after `draft`, and the ids of the frames that changed."""
        from recon_srl.lexicon import geometry

        old_frames = self.lexicon.index.frames_by_id
        frames = {frame_id: old_frames.get(frame_id) or frame for frame_id, frame in draft.frames.items()}
        vectors = {frame_id: vector for frame_id, vector in self.vectors.items() if frame_id in frames}
        changed_labels = {key: draft.get_labels(key) for key in sorted(draft.changed_ids & frames.keys())}
        for frame_id, vector, centralities in self.builder.embed_frames(changed_labels, draft.moves):
            frame = self.builder.build_frame(
                frame_id, changed_labels[frame_id], draft.given_names, centralities
            )
            if old_frame := old_frames.get(frame_id):
                name = old_frame.name if old_frame.predicates == frame.predicates else ""
                frame = replace(frame, name=name, nearest=old_frame.nearest, position=old_frame.position)
            else:
                parent = old_frames[draft.parent_ids[frame_id]]
                frame = replace(frame, position=geometry.offset_position(parent.position, frame_id))
            frames[frame_id], vectors[frame_id] = frame, vector
        named_frames = name_frames(sort_by_count(frames.values()), draft.given_names)
        renamed_ids = {frame.id for frame in named_frames if frame is not frames[frame.id]}
        new_moves = draft.moves[len(self.lexicon.moves) :]
        moved_ids = {
            key for move in new_moves if move.source != move.target for key in (move.source, move.target)
        }
        if moved_ids:
            named_frames = geometry.update_neighbours(named_frames, vectors, self.lexicon.frames, moved_ids)
        return tuple(named_frames), vectors, renamed_ids | changed_labels.keys()
