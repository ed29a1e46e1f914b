"""Decides which line breaks of plain text end a sentence, and which come from hard wrapping."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice, pairwise
from typing import NamedTuple

from recon_srl.corpus.parsing.hyphenation import is_hyphenated
from recon_srl.corpus.parsing.normalization import INVISIBLE_PATTERN, SOFT_HYPHEN

# Chinese and Japanese characters and punctuation. Korean is written with spaces.
UNSPACED_CHARACTERS = (
    r"\u2e80-\u2fdf\u3001-\u312f\u31f0-\u9fff\uf900-\ufaff\uff01-\uff9f\U00020000-\U0003ffff"
)
# The end of a sentence in Latin, Arabic, Indic, Armenian, Ethiopic and East Asian punctuation.
UNSPACED_TERMINATORS = r"\u3002\uff01\uff1f\uff0e\uff61"
TERMINATORS = rf".!?\u2026\u061f\u06d4\u0964\u0965\u0589\u1362{UNSPACED_TERMINATORS}"
CLOSERS = r"\"')\]\u2018\u2019\u201c\u201d\xab\xbb\u300d\u300f\uff09_*"
BULLETS = "\u2022\u2023\u2043\u25aa\u25cf\u25e6\uf0b7"

_CONTEXT_LINE_COUNT = 8  # on each side of a line break
_MIN_WRAP_WIDTH, _MAX_WRAP_WIDTH = 15, 200
_MIN_USUAL_WRAP_WIDTH = 40
_FULL_LINE_FILL = 0.85  # below 1, for proportional fonts and balanced wrapping
_SHORT_LINE_FILL = 0.5
_MIN_FULL_LINE_FRACTION = 0.7
_MIN_CONTINUATION_COUNT = 3  # lower-case line starts that establish the wrap width of a document
_WRAP_WIDTH_LIFETIME = 50  # in line breaks
_WRAP_WIDTH_TOLERANCE = 0.7, 1.25
_MIN_UPPER_CASE_FRACTION = 0.8
_MAX_VOCABULARY_SIZE = 200_000

_UNSPACED_PATTERN = re.compile(f"[{UNSPACED_CHARACTERS}]")
_FIRST_WORD_PATTERN = re.compile(rf"[{UNSPACED_CHARACTERS}]|[^\s{UNSPACED_CHARACTERS}]+")
_TERMINATOR_PATTERN = re.compile(rf"[{TERMINATORS}][{CLOSERS}]*(?:\s|$)|[{UNSPACED_TERMINATORS}]")
_FINAL_TERMINATOR_PATTERN = re.compile(rf"[{TERMINATORS}][{CLOSERS}]*$")
_ABBREVIATION_PATTERN = re.compile(r"\b(?:[A-Z][a-z]{0,2}|\w\.\w)\.$")
_LIST_MARKER_PATTERN = re.compile(r"(?:([-*+\u2013])|\(?\d{1,2}[.)]|\(?[a-z]\))\s")
_WORD_PATTERN = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_INDENTATION_PATTERN = re.compile(r"[ \t\xa0\u3000]*")


class Line(NamedTuple):
    """One line of a document: its 1-based `number`, the index of its first character, and its `text`."""

    number: int | None
    start: int
    text: str


class _Features(NamedTuple):
    line: Line
    content: str  # stripped, without invisible characters
    indentation: int
    width: int  # in columns, with the indentation
    first_word_width: int
    initial: str  # the first letter or digit
    is_terminated: bool  # ends in sentence-final punctuation
    has_terminator: bool
    is_title_case: bool
    is_upper_case: bool
    list_marker: str  # "" if there is none; all enumerators are "1"


def mark_continuations(lines: Iterable[Line], vocabulary: set[str]) -> Iterator[tuple[Line, bool]]:
    """Yield each non-blank line of `lines`, and whether it continues the previous line.

    The words of each line are added to `vocabulary` as it is read, a few lines before it is yielded.
    """
    wrap_width, lines_since_wrap = 0, 0
    for context, index in _iterate_contexts(_extract_features(line, vocabulary) for line in lines):
        if index == 0:
            yield context[0].line, False
            continue
        width = _estimate_width(context)
        is_wrapped = _is_hard_wrapped(context, width)
        if is_wrapped and sum(item.initial.islower() for item in context) >= _MIN_CONTINUATION_COUNT:
            wrap_width, lines_since_wrap = width, 0
        elif (lines_since_wrap := lines_since_wrap + 1) <= _WRAP_WIDTH_LIFETIME:
            # A paragraph can be too short or irregular to show the wrapping that the preceding ones have.
            min_width, max_width = (factor * wrap_width for factor in _WRAP_WIDTH_TOLERANCE)
            is_wrapped |= min_width <= context[index - 1].width <= width <= max_width
        yield context[index].line, _is_continuation(context, index, width, is_wrapped, vocabulary)


def _iterate_contexts(lines: Iterable[_Features]) -> Iterator[tuple[list[_Features], int]]:
    """Yield, for each non-blank line, the nearby lines of its block, and its index among them."""
    for has_content, block in groupby(lines, lambda item: bool(item.content)):
        remaining = iter(block if has_content else ())
        context = list(islice(remaining, _CONTEXT_LINE_COUNT + 1))
        index = 0
        while index < len(context):
            yield context, index
            context = [*context[index == _CONTEXT_LINE_COUNT :], *islice(remaining, 1)]
            index = min(index + 1, _CONTEXT_LINE_COUNT)


def _extract_features(line: Line, vocabulary: set[str]) -> _Features:
    content = (line.text if line.text.isascii() else INVISIBLE_PATTERN.sub("", line.text)).strip()
    indentation = len(_INDENTATION_PATTERN.findall(line.text[:_MAX_WRAP_WIDTH])[0].expandtabs())
    words = _WORD_PATTERN.findall(content)
    if len(vocabulary) > _MAX_VOCABULARY_SIZE:
        vocabulary.clear()
    vocabulary.update(words[1:-1])  # the first and last can be halves of hyphenated words
    long_words = [word for word in words if len(word) > 3] or words
    first_word, marker = _FIRST_WORD_PATTERN.match(content), _LIST_MARKER_PATTERN.match(content)
    return _Features(
        line,
        content,
        indentation,
        width=indentation + _compute_width(content),
        first_word_width=_compute_width(first_word[0]) if first_word else 0,
        initial=next(filter(str.isalnum, content), ""),
        is_terminated=bool(_FINAL_TERMINATOR_PATTERN.search(content[-8:])),
        has_terminator=bool(_TERMINATOR_PATTERN.search(content, marker.end() if marker else 0)),
        is_title_case=bool(words) and all(word[0].isupper() for word in (words[0], words[-1], *long_words)),
        is_upper_case=sum(map(str.isupper, words)) > _MIN_UPPER_CASE_FRACTION * (len(words) - 1) > 0,
        list_marker=(marker[1] or "1") if marker else "",
    )


def _compute_width(text: str) -> int:
    return len(text) + (0 if text.isascii() else _UNSPACED_PATTERN.subn("", text)[1])


def _compute_fill(previous: _Features, current: _Features, width: int) -> float:
    """Return the fraction of `width` that `previous` would fill with the first word of `current` added."""
    return (previous.width + 1 + current.first_word_width) / width


def _estimate_width(context: Sequence[_Features]) -> int:
    """Return the width of the widest line of `context` that could have been wrapped, unlike a long URL."""
    widths = [item.width for item in context if item.indentation + item.first_word_width < item.width]
    return max(widths or [item.width for item in context])


def _is_headline(line: _Features, next_line: _Features) -> bool:
    """Return True if `line` is in capitals above the indented body of a news story."""
    return line.is_upper_case and not next_line.is_upper_case and line.indentation < next_line.indentation


def _is_continuation(
    context: Sequence[_Features], index: int, width: int, is_wrapped: bool, vocabulary: set[str]
) -> bool:
    """Return True if `context[index]` continues the line before it, where lines are up to `width` wide."""
    previous, current = context[index - 1], context[index]
    if current.content[0] in BULLETS or _is_headline(previous, current):
        return False
    if previous.line.text.rstrip()[-1] == SOFT_HYPHEN or is_hyphenated(previous.content, current.content):
        return True
    if current.list_marker and (
        previous.content[-1] == ":" or sum(item.list_marker == current.list_marker for item in context) > 1
    ):
        return False
    if index > 1 and _is_headline(context[index - 2], previous) and not previous.is_terminated:
        return previous.indentation >= current.indentation  # without its dateline, a first line is short
    fill = _compute_fill(previous, current, width)
    if is_wrapped:
        is_mid_sentence = index > 1 and not context[index - 2].is_terminated and not previous.is_terminated
        if is_mid_sentence and fill >= _FULL_LINE_FILL:  # so `previous` is no heading
            return True
        return _is_wrapped_line(previous, current, fill, vocabulary)
    if previous.is_terminated:
        # A paragraph of two or three lines can wrap at nothing but an abbreviation.
        is_abbreviation = current.initial.islower() or _ABBREVIATION_PATTERN.search(previous.content[-6:])
        is_plausible_width = _MIN_USUAL_WRAP_WIDTH <= width <= _MAX_WRAP_WIDTH
        return bool(is_abbreviation) and len(context) <= 3 and fill >= _FULL_LINE_FILL and is_plausible_width
    if current.initial.islower():
        return _has_regular_sentences(context)
    return not current.initial.isupper() and fill >= _FULL_LINE_FILL and _has_regular_sentences(context)


def _is_hard_wrapped(context: Sequence[_Features], width: int) -> bool:
    """Return True if the lines of `context` that end within a sentence mostly fill `width`."""
    if len(context) > 3 and _is_headline(context[0], context[1]):
        context = context[2:]
    open_breaks = [(first, second) for first, second in pairwise(context) if not first.is_terminated]
    if not open_breaks or not _MIN_WRAP_WIDTH <= width <= _MAX_WRAP_WIDTH:
        return False
    fills = [_compute_fill(first, second, width) for first, second in open_breaks]
    is_narrow = width < _MIN_USUAL_WRAP_WIDTH
    # Short lines have similar lengths by chance, so more of them must leave no room for the next word.
    is_exact = min(fills) > 1 and len(fills) >= (_CONTEXT_LINE_COUNT if is_narrow else 3)
    # So do lines from one template, which start with the same word.
    is_exact = is_exact and len({item.content.split(maxsplit=1)[0] for item in context}) > len(context) / 2
    has_inner_terminator = any(item.has_terminator and not item.is_terminated for item in context)
    if is_exact and has_inner_terminator:
        return True
    if is_narrow:
        is_prose = has_inner_terminator or (context[-1].is_terminated and not context[0].initial.islower())
    else:
        is_sentence = context[0].initial.isupper() and context[1].initial.islower() and min(fills) > 1
        is_prose = is_sentence or any(item.has_terminator for item in context)
    if not (is_prose or is_exact):
        return False
    full_breaks = [pair for pair, fill in zip(open_breaks, fills, strict=True) if fill >= _FULL_LINE_FILL]
    # A short line in title case is a heading or a signature, and no evidence against wrapping.
    short_count = sum(
        fill < _FULL_LINE_FILL and not first.is_title_case
        for (first, _), fill in zip(open_breaks, fills, strict=True)
    )
    full_count = len(full_breaks)
    if full_count < max(_MIN_FULL_LINE_FRACTION * (full_count + short_count), (len(context) - 1) / 3):
        return False
    # Lines that nearly all start with a capital are a list, unless there are too few to tell.
    lower_count = sum(first.is_upper_case or not second.initial.isupper() for first, second in full_breaks)
    return lower_count >= full_count / 4 or (len(context) <= 4 and (full_count == 1 or not is_narrow))


def _is_wrapped_line(previous: _Features, current: _Features, fill: float, vocabulary: set[str]) -> bool:
    """Return True if `current` continues `previous` in hard-wrapped text."""
    is_indented = current.indentation > previous.indentation
    is_list_item = bool(previous.list_marker) or previous.content[0] in BULLETS
    if previous.is_terminated:
        return current.initial.islower() or (fill >= _FULL_LINE_FILL and (is_list_item or not is_indented))
    if current.initial.islower():
        return True
    first_word = _WORD_PATTERN.search(current.content)
    # A capitalized word that also occurs in lower case is more likely a sentence's first than a name.
    starts_sentence = bool(
        first_word
        and current.initial.isupper()
        and first_word[0].istitle()
        and first_word[0].lower() in vocabulary
    )
    if fill < _FULL_LINE_FILL:
        if previous.content[-1] == "," and fill >= _SHORT_LINE_FILL:
            return True
        return fill >= _SHORT_LINE_FILL and not (
            is_indented or starts_sentence or previous.is_title_case or previous.content[-1] == ":"
        )
    is_heading = previous.is_title_case and not previous.has_terminator and previous.content[-1] != ","
    return not (
        is_heading and not is_list_item and (starts_sentence or (is_indented and not current.is_upper_case))
    )


def _has_regular_sentences(context: Sequence[_Features]) -> bool:
    """Return True if the sentences of `context` mostly start with a capital and end with punctuation.

    In such text, a line that starts in lower case after an unterminated line continues a sentence.
    """
    continuation_count = 0
    exception_count = context[0].initial.islower() + (not context[-1].is_terminated)
    for first, second in pairwise(context):
        if first.is_terminated:
            exception_count += second.initial.islower()
        elif second.initial.isupper():
            exception_count += not first.is_title_case
        else:
            continuation_count += 1
    terminator_count = sum(item.has_terminator for item in context)
    return 3 * exception_count <= min(continuation_count, 2 * terminator_count) and terminator_count > 0
