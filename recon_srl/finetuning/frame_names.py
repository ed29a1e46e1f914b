"""The classifiers of gold frames, and of roles that belong to one frame, such as FrameNet's elements."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import Self

import numpy as np

from recon_srl.common.state import declare_state
from recon_srl.corpus import Argument, Label
from recon_srl.distillation.classifier import Instances, LogLinearClassifier
from recon_srl.finetuning.examples import Example
from recon_srl.finetuning.features import extract_argument_features, extract_predicate_features
from recon_srl.finetuning.shared_roles import Prediction

_UNLABELLED = ""  # the class of an argument that the gold leaves without a role
_MIN_ELEMENT_PROBABILITY = 0.7  # below it, an argument takes the majority element of its induced slot


class _NameClassifier(LogLinearClassifier):
    """A `LogLinearClassifier` of names, without exceptions.

    Attributes:
        names_: The name of each label.
    """

    names_: list[str] = declare_state()

    def _fit_names(
        self, groups: Sequence[str], extract_features: Callable[[int], list[str]], names: Sequence[str]
    ) -> None:
        unique_names, labels = np.unique(np.array(names, object), return_inverse=True)
        self.names_ = unique_names.tolist()
        self.fit(_make_instances(groups, extract_features, key=0), labels)

    def _predict_names(
        self, groups: Sequence[str], extract_features: Callable[[int], list[str]]
    ) -> list[Prediction]:
        labels, probabilities = self.predict(_make_instances(groups, extract_features, key=1))
        return [
            (self.names_[label], probability) if label >= 0 else None
            for label, probability in zip(labels.tolist(), probabilities.tolist(), strict=True)
        ]


class FrameClassifier(_NameClassifier):
    """Chooses among the gold frames of a sense, or else takes the gold frame of its induced frame.

    Attributes:
        names_by_induced_frame_: The gold frame of most of an induced frame's senses in the gold. Rolesets
            such as "buy.01" are absent, because each belongs to its own predicate.
    """

    names_by_induced_frame_: dict[str, str] = declare_state()

    def fit_frames(self, examples: Sequence[Example]) -> Self:
        """Learn the gold frames of `examples`, and return self."""
        labels = [example.label for example in examples if example.frame]
        names = [example.frame for example in examples if example.frame]
        senses = list(map(_format_sense, labels))
        self._fit_names(senses, lambda index: extract_predicate_features(labels[index]), names)
        rolesets = {name for label, name in zip(labels, names, strict=True) if _is_roleset(name, label)}
        sense_counts = Counter(senses)
        votes: dict[str, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
        for label, sense, name in zip(labels, senses, names, strict=True):
            # The square root keeps a frequent sense from outvoting all the others.
            votes[label.frame][name] += sense_counts[sense] ** -0.5
        self.names_by_induced_frame_ = {
            frame: name
            for frame, weights in votes.items()
            for name, weight in weights.items()
            if 2 * weight > sum(weights.values()) and name not in rolesets
        }
        return self

    def predict_frames(self, labels: Sequence[Label]) -> list[str | None]:
        """Return the gold frame of each of `labels`, or None if the gold has no evidence for one."""
        predictions = self._predict_names(
            list(map(_format_sense, labels)), lambda index: extract_predicate_features(labels[index])
        )
        return [
            prediction[0] if prediction else self.names_by_induced_frame_.get(label.frame)
            for label, prediction in zip(labels, predictions, strict=True)
        ]


class ElementClassifier(_NameClassifier):
    """Chooses among the elements of a gold frame, for the arguments that resemble its labelled ones.

    Attributes:
        traits_by_frame_: The deep functions, induced roles and induced slots of each gold frame's labelled
            arguments.
        majorities_by_slot_: The element of most of an induced slot's gold arguments, mapped to its
            probability, by tab-separated gold frame and slot.
        min_probability_: The probability that a prediction needs to override its slot's majority element.
    """

    traits_by_frame_: dict[str, list[str]] = declare_state()
    majorities_by_slot_: dict[str, dict[str, float]] = declare_state()
    min_probability_: float = declare_state()

    def fit_elements(self, examples: Sequence[Example]) -> Self:
        """Learn the gold roles of those `examples` that have a gold frame, and return self."""
        rows = [(example.frame, *each) for example in examples if example.frame for each in example.arguments]
        traits: defaultdict[str, set[str]] = defaultdict(set)
        for frame, _, argument, role in rows:
            if role:
                traits[frame] |= _get_traits(argument)
        self.traits_by_frame_ = {frame: sorted(values) for frame, values in traits.items()}
        rows = [row for row in rows if self._is_covered(row[0], row[2])]
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for frame, _, argument, role in rows:
            counts[_format_slot(frame, argument)][role or _UNLABELLED] += 1
        # In a slot that is mostly labelled, an omission is noise, which would leave part of it unnamed.
        labelled_slots = {key for key, each in counts.items() if 2 * each[_UNLABELLED] <= each.total()}
        rows = [row for row in rows if row[3] or _format_slot(row[0], row[2]) not in labelled_slots]
        self.majorities_by_slot_ = {
            key: {name: count / (each.total() + 1)}
            for key, each in counts.items()
            for name, count in each.items()
            if 2 * count > each.total()
        }
        self.min_probability_ = _MIN_ELEMENT_PROBABILITY
        self._fit_names(
            [frame for frame, *_ in rows],
            lambda index: _extract_element_features(*rows[index][:3]),
            [role or _UNLABELLED for *_, role in rows],
        )
        return self

    def predict_elements(
        self, labels: Sequence[Label], frames: Sequence[str | None]
    ) -> list[list[Prediction]]:
        """Return a prediction for each argument of each of `labels`, whose gold frames are `frames`."""
        rows = [
            (frame or "", label, argument)
            for label, frame in zip(labels, frames, strict=True)
            for argument in label.arguments
        ]
        groups = [frame if self._is_covered(frame, argument) else "" for frame, _, argument in rows]
        predictions = self._predict_names(groups, lambda index: _extract_element_features(*rows[index]))
        elements = (
            self._select_element(frame, argument, prediction)
            for (frame, _, argument), prediction in zip(rows, predictions, strict=True)
        )
        return [[next(elements) for _ in label.arguments] for label in labels]

    def _select_element(self, frame: str, argument: Argument, prediction: Prediction) -> Prediction:
        """Return a confident `prediction`, or else the majority element of the slot of `argument`, if any.

        Otherwise uncertain predictions would divide an induced slot that the gold names consistently.
        """
        if prediction and prediction[1] < self.min_probability_:
            majority = self.majorities_by_slot_.get(_format_slot(frame, argument), {})
            if prediction[0] not in majority:
                prediction = next(iter(majority.items()), prediction)
        return None if prediction and prediction[0] == _UNLABELLED else prediction

    def _is_covered(self, frame: str, argument: Argument) -> bool:
        return not _get_traits(argument).isdisjoint(self.traits_by_frame_.get(frame, ()))


def _get_traits(argument: Argument) -> set[str]:
    return {argument.function, argument.role, argument.slot}


def _is_roleset(name: str, label: Label) -> bool:
    """Return True if the frame `name` belongs to one predicate, as "buy.01", "make.LV" and "buy" do."""
    return "." in name or name.rstrip("0123456789_-") == label.predicate.lemma


def _format_sense(label: Label) -> str:
    return f"{label.frame}\t{label.predicate.key}"


def _format_slot(frame: str, argument: Argument) -> str:
    return f"{frame}\t{argument.slot}"


def _extract_element_features(frame: str, label: Label, argument: Argument) -> list[str]:
    features = list(extract_argument_features(label, argument))
    return [*features, f"{frame}\t{argument.function}", f"{frame}\t{argument.role}"]


def _make_instances(
    groups: Sequence[str], extract_features: Callable[[int], list[str]], key: int
) -> Instances:
    """Return instances that all have `key`. It differs in training and prediction, so no exception fits."""
    return Instances([(group,) for group in groups], np.full(len(groups), key, np.uint64), extract_features)
