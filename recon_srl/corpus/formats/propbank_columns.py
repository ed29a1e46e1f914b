"""One sentence in PropBank's columns, with bracketed spans, in either of two layouts.

PropBank's releases: DOCUMENT SENTENCE TOKEN WORD TAG PARSE LEMMA ROLESET ARG...
CoNLL-2012: DOCUMENT PART TOKEN WORD TAG PARSE LEMMA FRAMESET WORD_SENSE SPEAKER ENTITIES ARG... COREFERENCE
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from recon_srl.corpus.formats.conll_table import WordTable, is_argument, is_id
from recon_srl.corpus.formats.spans import Span, Target, annotate_spans
from recon_srl.corpus.sentence import AnnotatedSentence, Document, Sentence
from recon_srl.corpus.source import Block
from recon_srl.corpus.tags import get_universal_pos, is_predicate_pos

_WORD_INDEX, _TAG_INDEX, _LEMMA_INDEX, _SENSE_INDEX = 3, 4, 6, 7
_CONLL2012_ROLE_INDEX = 11
_MASKED_WORD = "[WORD]"
_BRACKETS_PATTERN = re.compile(r"((?:\([^()*]+)*)\*(\)*)")
_TOKEN_ESCAPES = {
    **{"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"},
    **{"-LAB-": "<", "-RAB-": ">", "-AMP-": "&", "\\/": "/", "\\*": "*"},
}
# Transcripts of speech end their sentences with "/.", "/?" or "/-".
_ESCAPE_PATTERN = re.compile("|".join([*map(re.escape, _TOKEN_ESCAPES), r"^/(?=[.?-]$)"]))


class PropBankSentence:
    """The words and annotation in `table`. Raises `InputError` if its columns or brackets are invalid."""

    def __init__(self, table: WordTable) -> None:
        self._table, rows = table, table.rows
        # After the sense, a release has a role column, whose cells all contain "*".
        is_conll2012 = len(rows[0]) > _CONLL2012_ROLE_INDEX and "*" not in rows[0][_SENSE_INDEX + 1]
        first_role_index = _CONLL2012_ROLE_INDEX if is_conll2012 else _SENSE_INDEX + 1
        predicate_rows = {
            word_id: row
            for word_id, row in enumerate(rows, 1)
            if len(row) > _SENSE_INDEX and row[_SENSE_INDEX] != "-"
        }
        self._table.check_columns(first_role_index + is_conll2012, len(predicate_rows))
        document_id, part = rows[0][:2]
        self._document = Document(document_id, {"part": int(part)} if is_conll2012 and is_id(part) else {})
        self._predicates = [
            (
                word_id,
                f"{row[_LEMMA_INDEX]}.{row[_SENSE_INDEX]}" if is_conll2012 else row[_SENSE_INDEX],
                [(role, span) for role, span in self._parse_spans(column) if is_argument(role)],
            )
            for column, (word_id, row) in enumerate(predicate_rows.items(), first_role_index)
        ]

    def get_tokens(self) -> list[str]:
        """Return the words, without the treebank's escapes: "(" for "-LRB-" and "." for "/."."""
        return [
            _ESCAPE_PATTERN.sub(lambda match: _TOKEN_ESCAPES.get(match[0], ""), row[_WORD_INDEX])
            for row in self._table.rows
        ]

    def get_pos_tags(self) -> list[str]:
        """Return the universal part of speech of each word's tag."""
        return [get_universal_pos(row[_TAG_INDEX]) for row in self._table.rows]

    def annotate_sentence(self, sentence: Sentence, pos_tags: Sequence[str]) -> AnnotatedSentence:
        """Return `sentence` with the predicates that are verbs or nouns by `pos_tags`, and their labels."""
        targets = [
            Target(word_id, sentence.get_word(word_id).lemma, pos, (word_id,), frame, elements)
            for word_id, frame, elements in self._predicates
            if is_predicate_pos(pos := pos_tags[word_id - 1])
        ]
        block = self._table.block
        return annotate_spans(
            replace(sentence, file=block.file, number=block.number, document=self._document), targets
        )

    def _parse_spans(self, column: int) -> Iterator[tuple[str, Span]]:
        """Yield the role and word ids of each span in `column`, without the words of spans nested in it."""
        open_spans: list[tuple[int, str, list[int]]] = []  # the first word id, role and word ids
        for word_id, row in enumerate(self._table.rows, 1):
            if match := _BRACKETS_PATTERN.fullmatch(row[column]):
                open_spans.extend((word_id, role, []) for role in match[1].split("(")[1:])
            if not match or len(match[2]) > len(open_spans):
                message = f"expected spans such as (ARG0* ... *), found {row[column]!r:.40}"
                raise self._table.make_error(word_id, message)
            if open_spans:
                open_spans[-1][2].append(word_id)
            for _ in match[2]:
                _, role, word_ids = open_spans.pop()
                yield role, tuple(word_ids)
        if open_spans:
            first_id, role, _ = open_spans[-1]
            raise self._table.make_error(first_id, f"the span of {role} is never closed")


def split_columns(block: Block) -> WordTable:
    """Return the rows of `block`, whose cells are separated by any whitespace."""
    lines_by_number = {
        line_number: text
        for line_number, text in enumerate(block.lines, block.first_line_number)
        if text[0] != "#"
    }
    return WordTable(block, [text.split() for text in lines_by_number.values()], list(lines_by_number))


def is_masked(block: Block) -> bool:
    """Return True if `block` is from a skeleton, which has a placeholder for each word."""
    return any(_MASKED_WORD in line.split()[_WORD_INDEX : _WORD_INDEX + 1] for line in block.lines)
