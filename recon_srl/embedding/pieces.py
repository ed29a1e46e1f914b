"""Converts requests to rows of word pieces for a transformer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from recon_srl.embedding.base import Request


class OutputSpan(NamedTuple):
    """One requested vector: the mean over a row's tokens from `start` up to `stop`."""

    request_index: int
    probe_index: int
    position_index: int
    start: int
    stop: int


@dataclass(slots=True)
class InputRow:
    """One input sequence of a batch, and the `outputs` to read from its hidden states."""

    pieces: list[int]
    # For each auxiliary mask token appended after `pieces`, the range of pieces that it masks.
    auxiliary_mask_spans: list[tuple[int, int]] = field(default_factory=list)
    outputs: list[OutputSpan] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.pieces) + len(self.auxiliary_mask_spans)


@dataclass(frozen=True)
class InputLayout:
    """An encoder's special token IDs and window size, which determine the rows for a request."""

    prefix_ids: list[int]  # the special tokens before a sentence
    suffix_ids: list[int]  # the special tokens after it
    mask_id: int
    window_size: int  # pieces in a row, without the special ones
    use_auxiliary_masks: bool  # if False, each mask needs a separate row

    def build_rows(
        self, request_index: int, request: Request, word_pieces: Sequence[Sequence[int]]
    ) -> Iterator[InputRow]:
        """Yield the rows for `request`, whose index is `request_index`, given each word's token IDs."""
        word_pieces = [pieces[: self.window_size // 4] for pieces in word_pieces]
        word_offsets = [0, *accumulate(map(len, word_pieces))]
        sentence_pieces = [piece for word in word_pieces for piece in word]
        rows: dict[tuple[int, int | None], InputRow] = {}
        for probe_index, probe in enumerate(request.probes):
            for position_index, position in enumerate(probe.positions):
                window_start = self._find_window_start(word_offsets[position], len(sentence_pieces))
                needs_separate_row = probe.masked and not self.use_auxiliary_masks
                start, stop = (
                    offset - window_start + len(self.prefix_ids)
                    for offset in word_offsets[position : position + 2]
                )
                if (key := (window_start, position if needs_separate_row else None)) not in rows:
                    window = sentence_pieces[window_start : window_start + self.window_size]
                    rows[key] = InputRow([*self.prefix_ids, *window, *self.suffix_ids])
                    if needs_separate_row:
                        rows[key].pieces[start:stop] = [self.mask_id]
                row = rows[key]
                if probe.masked and self.use_auxiliary_masks:
                    if (start, stop) not in row.auxiliary_mask_spans:
                        row.auxiliary_mask_spans.append((start, stop))
                    start = len(row.pieces) + row.auxiliary_mask_spans.index((start, stop))
                row.outputs.append(
                    OutputSpan(
                        request_index, probe_index, position_index, start, start + 1 if probe.masked else stop
                    )
                )
        yield from rows.values()

    def _find_window_start(self, piece_index: int, piece_count: int) -> int:
        """Return the start of the half-overlapping window in which `piece_index` is nearest the centre."""
        stride = self.window_size // 2
        return max(0, min((piece_index - stride // 2) // stride * stride, piece_count - self.window_size))
