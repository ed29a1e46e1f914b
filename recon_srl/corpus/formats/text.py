"""Raw text, as prose whose layout is detected or as a sentence on each line."""

from collections.abc import Iterator
from itertools import count

from recon_srl.common.errors import InputError
from recon_srl.corpus.formats.base import Detector, Format
from recon_srl.corpus.parsing.layout import Line
from recon_srl.corpus.parsing.parser import UnparsedPassage
from recon_srl.corpus.parsing.passages import iterate_line_passages, iterate_sentence_lines
from recon_srl.corpus.sentence import Document
from recon_srl.corpus.source import Source


def read_text(source: Source) -> Iterator[UnparsedPassage]:
    """Yield the passages of `source`, which is one document."""
    return iterate_line_passages(source.name, Document(source.name), _iterate_lines(source), count(1))


def read_lines(source: Source) -> Iterator[UnparsedPassage | InputError]:
    """Yield each non-blank line of `source` as a one-sentence passage. See `iterate_sentence_lines`."""
    return iterate_sentence_lines(source.name, Document(source.name), _iterate_lines(source), count(1))


def _iterate_lines(source: Source) -> Iterator[Line]:
    start = 0
    for line_number, text in source.read_original_lines():
        yield Line(line_number, start, text)
        start += len(text)


TEXT = Format(
    name="text",
    suffixes=(".txt",),
    detector=Detector(matches_fallback=lambda _: True, priority=-1),
    read=lambda source, _: read_text(source),
)
LINES = Format(name="lines", read=lambda source, _: read_lines(source))
