"""Splits a document's text into parser inputs, and maps the parsed words back to that text."""

import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import count

from recon_srl.common.errors import InputError
from recon_srl.corpus.limits import MAX_PASSAGE_BYTES, MAX_PASSAGE_CHARACTERS
from recon_srl.corpus.parsing.hyphenation import UNDECIDED_HYPHEN, choose_hyphen, is_hyphenated
from recon_srl.corpus.parsing.layout import (
    BULLETS,
    CLOSERS,
    TERMINATORS,
    UNSPACED_CHARACTERS,
    UNSPACED_TERMINATORS,
    Line,
    mark_continuations,
)
from recon_srl.corpus.parsing.normalization import SOFT_HYPHEN, MappedText, normalize_text
from recon_srl.corpus.parsing.parser import Passage, UnparsedPassage
from recon_srl.corpus.parsing.spacy_docs import Parse, build_parsed_sentence
from recon_srl.corpus.sentence import AnnotatedSentence, Document
from recon_srl.corpus.source import capture_input_error

_MAX_UNPUNCTUATED_SENTENCE_BYTES = 400  # in a longer passage, the parser finds boundaries

_LINE_PATTERN = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_UNSPACED_PATTERN = re.compile(f"[{UNSPACED_CHARACTERS}]")
_INNER_TERMINATOR_PATTERN = re.compile(
    rf"[{TERMINATORS}][{CLOSERS}]* |[{UNSPACED_TERMINATORS}].|\w\w[.!?][A-Z][a-z]"
)
# The longest prefix that ends at a sentence boundary, or else at a word or clause boundary.
_SPLIT_PATTERN = re.compile(
    rf".*(?:[{TERMINATORS}][{CLOSERS}]? (?![a-z])|[{UNSPACED_TERMINATORS}][{CLOSERS}]?)|.*[ \u3001\uff0c]|.*"
)


def iterate_document_passages(
    file: str,
    document: Document,
    text: str,
    sentence_numbers: Iterator[int],
    *,
    line_number: int | None = None,
    source_offsets: Sequence[tuple[int, int]] | None = None,
) -> Iterator[UnparsedPassage | InputError]:
    """Yield the passages of one document, whose sentences get `document` and `document_offsets`.

    Args:
        file: The file name for sentences and error messages.
        document: The document that `text` belongs to.
        text: The document's text, before any normalization. A blank line always ends a sentence.
        sentence_numbers: The source of each sentence's `number`.
        line_number: The line of `file` that errors are reported at.
        source_offsets: For text extracted from markup, each character's start and end in the file.
    """
    lines = split_lines(text, line_number)
    return iterate_line_passages(file, document, lines, sentence_numbers, source_offsets=source_offsets)


def iterate_line_passages(
    file: str,
    document: Document,
    lines: Iterable[Line],
    sentence_numbers: Iterator[int],
    *,
    source_offsets: Sequence[tuple[int, int]] | None = None,
) -> Iterator[UnparsedPassage]:
    """Yield the passages of a document that is streamed as `lines`. See `iterate_document_passages`."""
    for line_number, mapped in _join_lines(lines):
        if source_offsets is not None:
            mapped = MappedText(
                mapped.text,
                array("q", (source_offsets[start][0] for start in mapped.starts)),
                array("q", (source_offsets[end - 1][1] for end in mapped.ends)),
            )
        # The parser often splits a sentence where it has no punctuation.
        is_single_sentence = len(
            mapped.text.encode()
        ) <= _MAX_UNPUNCTUATED_SENTENCE_BYTES and not _INNER_TERMINATOR_PATTERN.search(mapped.text, 3)
        yield make_passage(file, document, mapped, sentence_numbers, line_number, is_single_sentence)


def split_lines(text: str, line_number: int | None) -> Iterator[Line]:
    """Yield the lines of `text`, all of which errors report at `line_number`."""
    return (Line(line_number, match.start(), match[0]) for match in _LINE_PATTERN.finditer(text))


def iterate_sentence_lines(
    file: str, document: Document, lines: Iterable[Line], sentence_numbers: Iterator[int]
) -> Iterator[UnparsedPassage | InputError]:
    """Yield each non-blank line of `lines` as a one-sentence passage, or an error if it is too long.

    The other parameters are those of `iterate_document_passages`.
    """
    for line in lines:
        if not (mapped := normalize_text(line.text, line.start)).text:
            continue
        sentence_number = next(sentence_numbers)
        for size, unit, limit in (
            (len(mapped.text), "characters", MAX_PASSAGE_CHARACTERS),
            (len(mapped.text.encode()), "bytes", MAX_PASSAGE_BYTES),
        ):
            if size > limit:
                message = f"the sentence has {size:,} {unit}, and the limit is {limit:,}"
                yield InputError(file, line.number, message)
                break
        else:
            yield make_passage(
                file, document, mapped, count(sentence_number), line.number, is_single_sentence=True
            )


def make_passage(
    file: str,
    document: Document,
    mapped: MappedText,
    sentence_numbers: Iterator[int],
    line_number: int | None,
    is_single_sentence: bool,
) -> UnparsedPassage:
    """Return the passage for `mapped`, a part of `document` that starts at `line_number` of `file`."""
    build_sentences = partial(_build_sentences, file, document, mapped, sentence_numbers, line_number)
    return UnparsedPassage(file, Passage(mapped.text, is_single_sentence), build_sentences)


def _join_lines(lines: Iterable[Line]) -> Iterator[tuple[int | None, MappedText]]:
    """Yield each run of `lines` that continue each other, normalized, in parts within the passage limits."""
    vocabulary: set[str] = set()
    passage, first_line_number, has_soft_hyphen = MappedText(), None, False
    for line, is_continuation in mark_continuations(lines, vocabulary):
        mapped = normalize_text(line.text, line.start)
        if passage.text and is_continuation:
            _append_line(passage, mapped, has_soft_hyphen, vocabulary)
        else:
            if passage.text:
                yield first_line_number, passage
            bullet_length = len(mapped.text) - len(mapped.text.lstrip(f"{BULLETS} "))
            passage, first_line_number = mapped[bullet_length:] if bullet_length else mapped, line.number
        has_soft_hyphen = line.text.rstrip().endswith(SOFT_HYPHEN)
        start = 0
        while (end := _find_limit(passage.text, start)) < len(passage.text):
            part = _SPLIT_PATTERN.findall(passage.text, start, end)[0]
            yield first_line_number, passage[start : start + len(part.rstrip())]
            first_line_number, start = line.number, start + len(part)
            start += passage.text[start] == " "
        if start:
            passage = passage[start:]
    if passage.text:
        yield first_line_number, passage


def _append_line(passage: MappedText, line: MappedText, has_soft_hyphen: bool, vocabulary: set[str]) -> None:
    """Extend `passage` by its continuation `line`, with a space unless the break is inside a word."""
    text = passage.text
    if is_hyphenated(text, line.text):
        if hyphen := choose_hyphen(text[:-1], line.text, vocabulary):
            passage.text = text[:-1] + hyphen
        else:
            passage.text = text[:-1]
            del passage.starts[-1], passage.ends[-1]
        passage.extend(line)
    else:
        is_unspaced = _UNSPACED_PATTERN.search(text[-1] + line.text[:1])
        passage.extend(line, "" if has_soft_hyphen or is_unspaced or not line.text else " ")


def _find_limit(text: str, start: int) -> int:
    """Return the largest end for which `text[start:end]` is within both passage limits."""
    if len(text) - start <= MAX_PASSAGE_BYTES // 4:
        return len(text)
    encoded_text = text[start : start + MAX_PASSAGE_CHARACTERS].encode()
    return start + len(encoded_text[:MAX_PASSAGE_BYTES].decode(errors="ignore"))


def _build_sentences(
    file: str,
    document: Document,
    mapped: MappedText,
    sentence_numbers: Iterator[int],
    line_number: int | None,
    parses: list[Parse],
) -> Iterator[AnnotatedSentence | InputError]:
    spans = _locate_words((row[0] for _, rows in parses for row in rows), mapped)
    for parse in parses:
        offsets = tuple(span for _, span in zip(parse[1], spans, strict=False))
        item = capture_input_error(build_parsed_sentence, parse, file, line_number, next(sentence_numbers))
        if isinstance(item, AnnotatedSentence):
            offsets = offsets if len(offsets) == len(parse[1]) else ()
            item = item._replace(sentence=replace(item.sentence, document=document, document_offsets=offsets))
        yield item


def _locate_words(forms: Iterable[str], mapped: MappedText) -> Iterator[tuple[int, int]]:
    """Yield the original start and end of each of `forms`. Stop if a tokenizer has changed the text."""
    text, index = mapped.text, 0
    for form in forms:
        index += text.startswith(" ", index)
        start = index
        if text.startswith(form, index):
            index += len(form)
        else:
            for position, character in enumerate(form):
                if text.startswith(UNDECIDED_HYPHEN, index) and character != "-":  # the parser removed it
                    index += 1
                    start += position == 0
                if text[index : index + 1] not in (character, UNDECIDED_HYPHEN):
                    return
                index += 1
        yield mapped.starts[start], mapped.ends[index - 1]
