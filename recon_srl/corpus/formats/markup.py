"""Shared code for HTML and Markdown: text that remembers the position of each character in its source."""

from array import array
from collections.abc import Callable, Iterator, Sequence
from itertools import count, repeat
from typing import Any

from recon_srl.common.errors import InputError
from recon_srl.corpus.formats.base import ReaderItem
from recon_srl.corpus.limits import MAX_MARKUP_CHARACTERS
from recon_srl.corpus.parsing.passages import iterate_document_passages
from recon_srl.corpus.sentence import Document
from recon_srl.corpus.source import Source


class ExtractedText(Sequence[tuple[int, int]]):
    """A string under construction. As a sequence, it holds each character's start and end in a source."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._starts, self._ends = array("i"), array("i")

    def __len__(self) -> int:
        return len(self._starts)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return list(zip(self._starts[index], self._ends[index], strict=True))
        return self._starts[index], self._ends[index]

    def get_text(self) -> str:
        """Return the string."""
        return "".join(self._parts)

    def append_copy(self, text: str, start: int) -> None:
        """Append `text`, which corresponds character by character to the source from `start`."""
        self._parts.append(text)
        self._starts.extend(range(start, start + len(text)))
        self._ends.extend(range(start + 1, start + len(text) + 1))

    def append_replacement(self, text: str, start: int, end: int) -> None:
        """Append `text`, each character of which stands for the source from `start` to `end`."""
        self._parts.append(text)
        self._starts.extend(repeat(start, len(text)))
        self._ends.extend(repeat(end, len(text)))

    def append_separator(self, text: str) -> None:
        """Append `text`, which has no counterpart in the source."""
        end = self._ends[-1] if self._ends else 0
        self.append_replacement(text, end, end)

    def extend(self, other: ExtractedText) -> None:
        """Append `other`, which refers to the same source."""
        self._parts += other._parts
        self._starts += other._starts
        self._ends += other._ends

    def remap(self, source: ExtractedText) -> ExtractedText:
        """Replace the offsets, which refer to the text of `source`, with its offsets; return the result."""
        if not source:
            return ExtractedText()
        self._starts = array("i", (source._starts[min(start, len(source) - 1)] for start in self._starts))
        self._ends = array("i", (source._ends[max(end - 1, 0)] for end in self._ends))
        return self


def read_markup(source: Source, extract_text: Callable[[str], ExtractedText]) -> Iterator[ReaderItem]:
    """Yield the passages of the prose that `extract_text` finds in `source`, which is one document."""
    lines, character_count = [], 0
    for line_number, line in source.read_original_lines():
        if (character_count := character_count + len(line)) > MAX_MARKUP_CHARACTERS:
            message = f"the file exceeds the limit of {MAX_MARKUP_CHARACTERS:,} characters: split it"
            raise InputError(source.name, line_number, message)
        lines.append(line)
    prose = extract_text("".join(lines))
    yield from iterate_document_passages(
        source.name, Document(source.name), prose.get_text(), count(1), source_offsets=prose
    )
