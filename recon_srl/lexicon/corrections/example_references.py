"""Find the labels that example references, such as "She [runs] a hotel.", identify."""

import re
from collections.abc import Sequence
from functools import cached_property

from recon_srl.corpus.labels import Label
from recon_srl.lexicon.examples import format_example, normalize_text
from recon_srl.lexicon.statistics import group_by

_BRACKETED_TEXT_PATTERN = re.compile(r"\[([^\[\]]+)\]")


class ExampleIndex:
    """An index of the training `labels` by example reference."""

    def __init__(self, labels: Sequence[Label]) -> None:
        self._labels = labels

    def find_indices(self, reference: str) -> list[int]:
        """Return the indices of the labels for which `format_example` gives `reference`, spacing aside."""
        reference = normalize_text(reference)
        return [
            index
            for text in dict.fromkeys(_BRACKETED_TEXT_PATTERN.findall(reference))
            for index in self._indices_by_predicate_text.get(text, ())
            if format_example(self._labels[index]) == reference
        ]

    @cached_property
    def _indices_by_predicate_text(self) -> dict[str, list[int]]:
        texts = [label.text[slice(*label.predicate.offsets)] for label in self._labels]
        normalized_texts = {text: normalize_text(text) for text in set(texts)}
        return group_by(range(len(texts)), lambda index: normalized_texts[texts[index]])
