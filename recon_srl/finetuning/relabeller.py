"""The `Relabeller`, which replaces a model's induced frames, roles and slots with those of the gold."""

import logging
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import batched
from typing import Any, Self

import numpy as np

from recon_srl.common.method import Method
from recon_srl.common.state import State, declare_state
from recon_srl.corpus import Argument, Label
from recon_srl.evaluation.reference import SENSE_NUMBER_PATTERN
from recon_srl.finetuning.examples import Example
from recon_srl.finetuning.frame_names import ElementClassifier, FrameClassifier
from recon_srl.finetuning.shared_roles import Prediction, SharedRoleClassifier
from recon_srl.finetuning.vectors import WordVectors
from recon_srl.lexicon import Lexicon
from recon_srl.lexicon.entries import Sense, get_slot_key
from recon_srl.lexicon.references import fold_case

logger = logging.getLogger(__name__)

STATE_KEY = "finetuning"  # of a `Relabeller` in a saved model
_LABELS_PER_BLOCK = 8192
_MIN_FRAME_COUNT = 6  # with fewer gold frames, related ones can share their elements by chance
_MIN_SHARED_FRACTION = 0.4


class Relabeller(Method):
    """Gives labels the gold's frames, roles and slots, whose ids are the gold's names.

    Frames and slots that the user has named keep those names. Any other that the gold does not cover keeps
    its induced id.

    Attributes:
        sentence_count_: The number of gold sentences.
        corrected_lexicon_: The JSON of the lexicon before fine-tuning, if it had corrections.
        frame_ids_: The frames of the relabelled training corpus.
        source_frames_: The previous frame of each relabelled sense, by tab-separated frame and predicate.
    """

    sentence_count_: int = declare_state()
    corrected_lexicon_: dict[str, Any] | None = declare_state()
    frame_ids_: list[str] = declare_state()
    source_frames_: dict[str, str] = declare_state()

    def __post_init__(self) -> None:
        self._vectors, self._roles = WordVectors(), SharedRoleClassifier()
        self._frames, self._elements = FrameClassifier(), ElementClassifier()
        self._lexicon: Lexicon | None = None

    def get_methods(self) -> dict[str, Method]:
        """Return this object and its fitted parts, by their keys in a saved model."""
        return {
            STATE_KEY: self,
            f"{STATE_KEY}_vectors": self._vectors,
            f"{STATE_KEY}_roles": self._roles,
            f"{STATE_KEY}_frames": self._frames,
            f"{STATE_KEY}_elements": self._elements,
        }

    def restore_state(self, state: State) -> None:
        """Set the declared attributes from `state`, and parse the lexicon in it."""
        super().restore_state(state)
        self._lexicon = Lexicon.from_json(self.corrected_lexicon_) if self.corrected_lexicon_ else None

    def fit(
        self, examples: Sequence[Example], lexicon: Lexicon, vectors: WordVectors, *, sentence_count: int
    ) -> Self:
        """Learn the gold names, and return self. `relabel_training_corpus` completes the state.

        Args:
            examples: The gold predicates.
            lexicon: The lexicon before fine-tuning.
            vectors: The fitted word vectors.
            sentence_count: The number of gold sentences.
        """
        self.sentence_count_, self._vectors = sentence_count, vectors
        self._lexicon = lexicon if lexicon.get_correction_rounds() else None
        self.corrected_lexicon_ = None if self._lexicon is None else lexicon.to_json()
        self._frames.fit_frames(examples)
        shared_examples, frame_examples = (examples, ()) if has_shared_roles(examples) else ((), examples)
        self._roles.fit([each for example in shared_examples for each in example.arguments], vectors)
        self._elements.fit_elements(frame_examples)
        logger.info(
            "Learned %d frames, %d roles that all frames share, and the elements of %d frames",
            len(self._frames.names_),
            len(self._roles.roles_),
            len(self._elements.traits_by_frame_),
        )
        return self

    def relabel_training_corpus(self, labels: Sequence[Label]) -> list[Label]:
        """Return the training `labels`, as the previous lexicon names them, relabelled but not named."""
        new_labels = [
            label
            for block in batched(labels, _LABELS_PER_BLOCK, strict=False)
            for label in self._predict(block)
        ]
        self.frame_ids_ = sorted({label.frame for label in new_labels if label.known})
        self.source_frames_ = {
            f"{new.frame}\t{new.predicate.key}": old.frame
            for old, new in zip(labels, new_labels, strict=True)
            if new.known
        }
        return new_labels

    def relabel(self, raw_labels: Sequence[Label]) -> list[Label]:
        """Return the methods' `raw_labels` with the earlier corrections applied, relabelled but not named."""
        labels = raw_labels if self._lexicon is None else list(map(self._lexicon.name, raw_labels))
        frame_ids = set(self.frame_ids_)
        new_labels = []
        for old, new in zip(labels, self._predict(labels), strict=True):
            if new.frame in frame_ids:
                new_labels.append(new)
            elif new.frame == old.frame:  # gold frames have taken all the training uses of this induced frame
                new_labels.append(_move_label(new, f"new:{new.predicate.key}", known=False))
            else:
                new_labels.append(replace(new, known=False))
        return new_labels

    def map_verb_vectors(self, verb_vectors: Mapping[Sense, np.ndarray]) -> dict[Sense, np.ndarray]:
        """Return the frame method's `verb_vectors` by relabelled frame and predicate."""
        # A corrected frame's id is unknown to the frame method, so any sense of the predicate stands in.
        defaults = {key: vector for (_, key), vector in verb_vectors.items()}
        vectors = {}
        for sense, source_frame in self.source_frames_.items():
            frame, _, key = sense.rpartition("\t")
            if key in defaults:
                vectors[frame, key] = verb_vectors.get((source_frame, key), defaults[key])
        return vectors

    def format_caution(self) -> str:
        """Return the statement that accompanies the scores of a fine-tuned model."""
        return (
            f"This model was fine-tuned on {self.sentence_count_:,} gold sentences, so its scores are not "
            "label-free. They are inflated on any of those sentences."
        )

    def _predict(self, labels: Sequence[Label]) -> list[Label]:
        frames = self._frames.predict_frames(labels)
        predictions = (
            self._roles.predict(labels, self._vectors)
            if self._roles.roles_
            else self._elements.predict_elements(labels, frames)
        )
        given_names = {} if self._lexicon is None else self._lexicon.given_names
        ids_by_name = {fold_case(name): key for key, name in given_names.items() if "." not in key}
        new_labels = []
        for label, frame, roles in zip(labels, frames, predictions, strict=True):
            arguments = tuple(
                _relabel_argument(label.frame, argument, role, given_names.get(argument.slot))
                for argument, role in zip(label.arguments, roles, strict=True)
            )
            new_label = replace(label, arguments=arguments)
            if frame and label.frame not in given_names:
                new_label = _move_label(new_label, ids_by_name.get(fold_case(frame), frame), known=True)
            new_labels.append(new_label)
        return new_labels


def has_shared_roles(examples: Sequence[Example]) -> bool:
    """Return True if the gold roles of `examples` apply to every frame, as ARG0 does and Buyer does not.

    That holds if most have a roleset or no frame, or if roles follow from the functions in other frames.
    """
    rows = [
        (example.frame, argument.function, role)
        for example in examples
        for _, argument, role in example.arguments
        if role
    ]
    if 2 * sum(not frame or bool(SENSE_NUMBER_PATTERN.search(frame)) for frame, *_ in rows) > len(rows):
        return True
    if len({frame for frame, *_ in rows}) < _MIN_FRAME_COUNT:
        return False
    # Each frame votes once, so that a frequent frame's own elements do not look shared.
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for _, function, role in (distinct_rows := set(rows)):
        votes[function][role] += 1

    @cache
    def predict_role(frame: str | None, function: str) -> str | None:
        """Return the role that `function` has in the most frames other than `frame`."""
        counts = Counter(
            {
                role: count - ((frame, function, role) in distinct_rows)
                for role, count in votes[function].items()
            }
        )
        return max(sorted(+counts), key=counts.__getitem__, default=None)

    correct_count = sum(predict_role(frame, function) == role for frame, function, role in rows)
    return correct_count >= _MIN_SHARED_FRACTION * len(rows)


def _relabel_argument(frame: str, argument: Argument, role: Prediction, slot_name: str | None) -> Argument:
    """Return `argument` with the predicted `role`, in the slot `slot_name` or else in that of the role."""
    if slot_key := slot_name or (role and role[0]):
        name, probability = role or (argument.role, argument.probability)
        return replace(argument, role=name, probability=round(probability, 3), slot=f"{frame}.{slot_key}")
    return argument


def _move_label(label: Label, frame: str, *, known: bool) -> Label:
    arguments = tuple(
        replace(argument, slot=f"{frame}.{get_slot_key(label.frame, argument.slot)}")
        for argument in label.arguments
    )
    return replace(label, frame=frame, known=known, arguments=arguments)
