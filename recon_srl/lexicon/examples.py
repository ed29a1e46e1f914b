"""Rank example sentences, and locate their predicates and arguments in the text."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from operator import itemgetter
from typing import NamedTuple

from recon_srl.common.escaping import replace_control_characters
from recon_srl.corpus.labels import Label, Phrase
from recon_srl.lexicon.entries import Frame
from recon_srl.lexicon.statistics import group_by, group_by_frame

TARGET_EXAMPLE_LENGTH = 70  # characters


class TextSpan(NamedTuple):
    """The characters `start:end` of a sentence, which belong to `phrase`: an `Argument` or the predicate."""

    start: int
    end: int
    phrase: Phrase


def group_labels_by_predicate(
    frames: Iterable[Frame], labels: Iterable[Label]
) -> Iterator[tuple[Frame, dict[str, list[Label]]]]:
    """Yield each of `frames` with its `labels` by predicate key, in the order of `Frame.predicates`."""
    labels_by_frame = group_by_frame(labels)
    for frame in frames:
        labels_by_predicate = group_by(labels_by_frame[frame.id], lambda label: label.predicate.key)
        yield frame, {key: labels_by_predicate[key] for key in frame.predicates}


def rank_examples(labels: Iterable[Label]) -> list[Label]:
    """Return `labels` without duplicates, best example first.

    The ranking prefers short sentences with many arguments, and penalizes repeated slot sequences.
    """
    unique_labels = {(label.text, label.predicate.offsets): label for label in labels if label.text}
    pattern_counts: Counter[tuple[str, ...]] = Counter()
    scored_labels = []
    for cost, label in sorted(
        ((_compute_example_cost(label), label) for label in unique_labels.values()), key=itemgetter(0)
    ):
        pattern = tuple([argument.slot for argument in label.arguments])
        scored_labels.append((cost + pattern_counts[pattern], label))
        pattern_counts[pattern] += 1
    return [label for _, label in sorted(scored_labels, key=itemgetter(0))]


def _compute_example_cost(label: Label) -> float:
    slot_count = len({argument.slot for argument in label.arguments})
    verb_start = label.predicate.offsets[0]
    has_enclosing_argument = any(
        argument.offsets[0] <= verb_start < argument.offsets[1] for argument in label.arguments
    )
    is_ambiguous = has_enclosing_argument or slot_count < len(label.arguments)
    return abs(len(label.text) - TARGET_EXAMPLE_LENGTH) / 25 - 1.5 * min(slot_count, 3) + 4 * is_ambiguous


def get_text_spans(label: Label) -> list[TextSpan]:
    """Return the predicate and arguments of `label` as non-overlapping spans, in text order.

    Where phrases overlap, the shorter takes precedence: a relative clause over its noun phrase, "it" over
    "buy it back".
    """
    phrases = (label.predicate, *label.arguments)
    spans = [
        TextSpan(*phrase.offsets, phrase)
        for phrase in phrases
        if 0 <= phrase.offsets[0] < phrase.offsets[1] <= len(label.text)
    ]
    spans.sort(key=lambda span: span.start)
    if all(left.end <= right.start for left, right in pairwise(spans)):
        return spans
    return list(_resolve_overlaps(spans, label.text))


def _resolve_overlaps(spans: Sequence[TextSpan], text: str) -> Iterator[TextSpan]:
    spans_by_length = sorted(spans, key=lambda span: span.end - span.start)

    def find_shortest_span(segment: tuple[int, int]) -> TextSpan | None:
        return next((span for span in spans_by_length if span.start <= segment[0] < span.end), None)

    boundaries = sorted({offset for span in spans for offset in (span.start, span.end)})
    for span, group in groupby(pairwise(boundaries), find_shortest_span):
        segments = list(group)
        substring = text[segments[0][0] : segments[-1][1]]
        if span and substring.strip():
            start = segments[0][0] + len(substring) - len(substring.lstrip())
            yield TextSpan(start, start + len(substring.strip()), span.phrase)


def format_example(label: Label) -> str:
    """Return the reference to `label` that survives retraining: its sentence, as "She [runs] a hotel."."""
    start, end = label.predicate.offsets
    return normalize_text(f"{label.text[:start]}[{label.text[start:end]}]{label.text[end:]}")


def normalize_text(text: str) -> str:
    """Return `text` on one line, with single spaces and without control characters."""
    return replace_control_characters(" ".join(text.split()))


def format_source(label: Label) -> str:
    """Return the sentence id of `label`, or else its file name and sentence number."""
    return label.sent_id or f"{label.file}:{label.sentence}".lstrip(":")
