"""The JSON data of the report, which `templates/report_data.js` deserializes.

Corpus words are never object keys: JavaScript reorders "1" and treats "__proto__" specially.
"""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, zip_longest
from typing import Any

from recon_srl.corpus.labels import Argument, Label
from recon_srl.lexicon.entries import Frame, Slot, count_slot_uses, take_first
from recon_srl.lexicon.examples import format_source, get_text_spans, group_labels_by_predicate, rank_examples
from recon_srl.lexicon.inventory import Lexicon
from recon_srl.lexicon.statistics import CorpusStatistics

MAX_PAGE_BYTES = 16_000_000
MIN_EXAMPLE_BYTES = 4_000_000  # reserved for examples, even if the page then exceeds MAX_PAGE_BYTES
BYTES_PER_SPAN = 36  # approximate size of one serialized span
MAX_PATTERNS_PER_FRAME = 6
MAX_FILLERS_PER_SENSE_SLOT = 6
MAX_FUNCTIONS_PER_SENSE_SLOT = 3
VERB_SLOT_INDEX = -1  # sentinel slot index that marks the verb


class ReportDataBuilder:
    """A serializer of `lexicon` and its named training `labels`, and of any corrected version of them.

    Raises:
        ModelError: If `labels` do not match `lexicon`.
    """

    def __init__(self, lexicon: Lexicon, labels: Sequence[Label]) -> None:
        lexicon.check_labels(labels)
        self._statistics = CorpusStatistics(labels)  # corrections do not change these counts
        self._examples_per_sense: int | None = None

    def build_page_data(
        self, lexicon: Lexicon, labels: Sequence[Label], evaluation: Mapping[str, Any] | None = None
    ) -> dict[str, Any]:
        """Return the data of a page that shows `lexicon`, its `labels` and the scores in `evaluation`.

        This also sets the number of examples per sense in later updates.
        """
        serializers = self._create_serializers(lexicon, dict(enumerate(labels)))
        data = {
            **_serialize_lexicon(lexicon, serializers),
            "predicates": len(labels),
            "arguments": sum(len(label.arguments) for label in labels),
            "evaluation": evaluation,
        }
        byte_budget = max(MAX_PAGE_BYTES - _count_bytes(serialize_script_json(data)), MIN_EXAMPLE_BYTES)
        senses = [examples for serializer in serializers for examples in serializer.ranked_examples]
        self._examples_per_sense = _compute_example_limit(senses, byte_budget)
        return self._add_examples(data, serializers)

    def build_update(self, lexicon: Lexicon, labels_by_index: Mapping[int, Label]) -> dict[str, Any]:
        """Return the argument of the page's `applyUpdate`, which makes it show the corrected `lexicon`.

        Args:
            lexicon: The corrected lexicon. The update has all of its names, neighbours and positions.
            labels_by_index: By corpus index, all named labels of each frame that is new, or whose labels
                changed frame or slot.
        """
        serializers = self._create_serializers(lexicon, labels_by_index)
        return self._add_examples(_serialize_lexicon(lexicon, serializers), serializers)

    def _create_serializers(
        self, lexicon: Lexicon, labels_by_index: Mapping[int, Label]
    ) -> list[_FrameSerializer]:
        labels = [labels_by_index[index] for index in sorted(labels_by_index)]  # order breaks ranking ties
        label_indices = {id(label): index for index, label in labels_by_index.items()}
        frame_ids = {label.frame for label in labels}
        role_names = {role.id: role.name for role in lexicon.roles}
        groups = group_labels_by_predicate([frame for frame in lexicon if frame.id in frame_ids], labels)
        return [_FrameSerializer(*group, label_indices, role_names, self._statistics) for group in groups]

    def _add_examples(self, data: dict[str, Any], serializers: Sequence[_FrameSerializer]) -> dict[str, Any]:
        for serializer, frame in zip(serializers, data["frames"], strict=True):
            for sense, examples in zip(frame["senses"], serializer.ranked_examples, strict=True):
                sense["examples"] = [
                    serializer.serialize_example(label) for label in examples[: self._examples_per_sense]
                ]
        return data


def serialize_script_json(value: object) -> str:
    """Return `value` as JSON with "<" escaped, so that corpus text cannot close a script element."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")


class _FrameSerializer:
    """A serializer of `frame`, whose labels are `labels_by_predicate`.

    `label_indices` has each label's index in the corpus by `id(label)`; `role_names` is keyed by role id.
    """

    def __init__(
        self,
        frame: Frame,
        labels_by_predicate: Mapping[str, Sequence[Label]],
        label_indices: Mapping[int, int],
        role_names: Mapping[str, str],
        statistics: CorpusStatistics,
    ) -> None:
        self._frame, self._labels_by_predicate = frame, labels_by_predicate
        self._label_indices, self._role_names, self._statistics = label_indices, role_names, statistics
        self._slot_indices = {slot.id: index for index, slot in enumerate(frame.slots)}
        self.ranked_examples = [rank_examples(labels) for labels in labels_by_predicate.values()]

    def serialize_frame(self) -> dict[str, Any]:
        """Return the parts of the frame that depend on its labels, except the examples."""
        labels = list(chain(*self._labels_by_predicate.values()))
        arguments = [argument for label in labels for argument in label.arguments]
        filler_counts = Counter([(argument.lemma, argument.slot) for argument in arguments if argument.lemma])
        role_name_counts = Counter([(argument.role, argument.role_name) for argument in arguments])
        return {
            "id": self._frame.id,
            "count": self._frame.count,
            "senses": [self._serialize_sense(*sense) for sense in self._labels_by_predicate.items()],
            "slots": [_serialize_slot(slot) for slot in self._frame.slots],
            "patterns": self._count_patterns(labels),
            "fillers": [
                (filler, self._slot_indices[slot_id], count)
                for (filler, slot_id), count in filler_counts.items()
            ],
            # Fine-tuning can name an argument differently from its induced role.
            "otherRoleNames": [
                (role_id, name, count)
                for (role_id, name), count in role_name_counts.items()
                if name not in ("", self._role_names.get(role_id))
            ],
        }

    def serialize_example(self, label: Label) -> tuple[object, ...]:
        """Return the index, text, source and spans of `label`."""
        spans = [
            (start, end, *self._serialize_argument(phrase))
            if isinstance(phrase, Argument)
            else (start, end, VERB_SLOT_INDEX)
            for start, end, phrase in get_text_spans(label)
        ]
        return (self._label_indices[id(label)], label.text, format_source(label), spans)

    def _serialize_argument(self, argument: Argument) -> tuple[object, ...]:
        slot_index = self._slot_indices[argument.slot]
        values = (slot_index, argument.function, argument.lemma, argument.role)
        # Names that equal the lexicon's are omitted, so that a rename needs no new examples.
        slot_name = "" if argument.slot_name == self._frame.slots[slot_index].name else argument.slot_name
        role_name = "" if argument.role_name == self._role_names.get(argument.role) else argument.role_name
        return (*values, slot_name, role_name) if slot_name or role_name else values

    def _serialize_sense(self, verb: str, labels: Sequence[Label]) -> dict[str, Any]:
        is_only_sense = len(self._labels_by_predicate) == 1
        use_counts = count_slot_uses(labels)
        return {
            "verb": verb,
            **({"isNoun": True} if verb in self._frame.nouns else {}),
            "count": len(labels),
            "forms": sorted({label.predicate.text.lower() for label in labels} - {verb, ""}),
            "slots": [
                (
                    self._slot_indices[slot.id],
                    slot.count,
                    use_counts[slot.id],
                    list(slot.functions.items())[:MAX_FUNCTIONS_PER_SENSE_SLOT],
                    take_first(slot.fillers, MAX_FILLERS_PER_SENSE_SLOT),
                )
                for slot in (self._frame.slots if is_only_sense else self._statistics.build_slots(labels))
            ],
        }

    def _count_patterns(self, labels: Iterable[Label]) -> list[tuple[object, int]]:
        """Return the most frequent (slot index, function) sequences in `labels`, with their counts."""
        patterns: Counter[tuple[tuple[int, str], ...]] = Counter()
        for label in labels:
            parts = [
                (argument.id, self._slot_indices[argument.slot], argument.function)
                for argument in label.arguments
            ]
            parts.append((label.predicate.id, VERB_SLOT_INDEX, ""))
            patterns[tuple([part[1:] for part in sorted(parts)])] += 1
        return list(patterns.most_common(MAX_PATTERNS_PER_FRAME))


def _serialize_lexicon(lexicon: Lexicon, serializers: Iterable[_FrameSerializer]) -> dict[str, Any]:
    """Return the roles and an outline of all frames of `lexicon`, with the frames of `serializers`."""
    return {
        "outline": [
            (
                frame.id,
                frame.name,
                [slot.name for slot in frame.slots],
                list(frame.nearest.items()),
                frame.position,
            )
            for frame in lexicon
        ],
        "frames": [serializer.serialize_frame() for serializer in serializers],
        "roles": [(role.name, _serialize_slot(role)) for role in lexicon.roles],
    }


def _serialize_slot(slot: Slot) -> tuple[object, ...]:
    counts = (list(counts.items()) for counts in (slot.roles, slot.functions, slot.fillers))
    return (slot.id, slot.count, *counts)


def _compute_example_limit(senses: Sequence[Sequence[Label]], byte_budget: int) -> int | None:
    """Return the largest common length (at least 1) of `senses` that fits `byte_budget`; None if all fit."""
    for rank, same_rank_labels in enumerate(zip_longest(*senses)):
        for label in filter(None, same_rank_labels):
            span_count = 1 + len(label.arguments)
            byte_budget -= _count_bytes(label.text + format_source(label)) + BYTES_PER_SPAN * span_count
        if rank and byte_budget < 0:
            return rank
    return None


def _count_bytes(text: str) -> int:
    return len(text.encode(errors="replace"))
