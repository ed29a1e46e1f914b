"""Assign the uses of a verb to one of two senses, by the nearer centroid of a few marked examples."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from recon_srl.corpus.labels import Label
from recon_srl.lexicon.examples import format_example

# Where the threshold lies between the mean scores of the remaining sense (0) and the new sense (1). If no
# use is marked to stay, all unmarked uses stand in for that sense. The new sense's own examples then score
# far higher than its other uses, because they share all their words with its centroid.
THRESHOLD_FRACTION = 0.5
THRESHOLD_FRACTION_WITHOUT_KEPT_USES = 0.15

_WORD_PATTERN = re.compile(r"\w+")


@dataclass(frozen=True, slots=True, kw_only=True)
class SenseClassifier:
    """A linear classifier of a verb's uses. Saved models depend on the features of `extract_features`.

    Attributes:
        marks: Whether each marked use has the new sense, by example reference. They override the score.
        weights: The weight of each feature.
        threshold: The score that a use of the new sense exceeds.
    """

    marks: Mapping[str, bool]
    weights: Mapping[str, float]
    threshold: float

    @classmethod
    def train(cls, labels: Iterable[Label], marks: Mapping[str, bool]) -> SenseClassifier:
        """Return the classifier for the uses `labels`, which include all of `marks`."""
        labels_by_example = {format_example(label): label for label in labels}
        has_kept_uses = not all(marks.values())
        new_centroid = _compute_centroid([labels_by_example[text] for text in marks if marks[text]])
        old_centroid = _compute_centroid(
            [label for text, label in labels_by_example.items() if not marks.get(text, has_kept_uses)]
        )
        weights = {
            feature: round(new_centroid.get(feature, 0) - old_centroid.get(feature, 0), 6)
            for feature in new_centroid | old_centroid
        }
        fraction = THRESHOLD_FRACTION if has_kept_uses else THRESHOLD_FRACTION_WITHOUT_KEPT_USES
        new_score, old_score = (_compute_score(weights, each) for each in (new_centroid, old_centroid))
        # The margin makes a tie stay, whatever the rounding error.
        threshold = fraction * new_score + (1 - fraction) * old_score + 1e-5
        return cls(marks=marks, weights=weights, threshold=threshold)

    def selects_label(self, label: Label) -> bool:
        """Return True if `label` has the new sense."""
        if (mark := self.marks.get(format_example(label))) is not None:
            return mark
        return _compute_score(self.weights, extract_features(label)) > self.threshold


def extract_features(label: Label) -> dict[str, float]:
    """Return the sparse vector of `label`, without roles or slots, so that retraining does not change it."""
    start, end = label.predicate.offsets
    before, after = (_WORD_PATTERN.findall(text.lower()) for text in (label.text[:start], label.text[end:]))
    functions = [argument.function for argument in label.arguments]
    core_functions = {"subject", "object", "recipient", "complement", "predicative"}.intersection(functions)
    groups = {  # each with its squared length
        "function": (functions, 2),
        "valency": ([",".join(sorted(core_functions))], 1),
        "filler": ([argument.lemma for argument in label.arguments], 2),
        "word": (before + after, 2),
        "neighbour": (before[-3:] + after[:3], 1),
    }
    features: dict[str, float] = {}
    for name, (values, squared_length) in groups.items():
        keys = [f"{name}={value}" for value in dict.fromkeys(values or [""])]
        features |= dict.fromkeys(keys, math.sqrt(squared_length / len(keys)))
    return features


def _compute_centroid(labels: Collection[Label]) -> dict[str, float]:
    centroid: dict[str, float] = defaultdict(float)
    for label in labels:
        for feature, value in extract_features(label).items():
            centroid[feature] += value / len(labels)
    return centroid


def _compute_score(weights: Mapping[str, float], features: Mapping[str, float]) -> float:
    return sum(weights.get(feature, 0) * value for feature, value in features.items())
