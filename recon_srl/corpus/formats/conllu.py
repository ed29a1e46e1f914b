"""CoNLL-U: the ten standard columns, on which the Universal Propositions layouts also build.

Word rows are split here: the `conllu` package's parser does not report line numbers, and is slower
than this module with its validation. The package parses comments and ranges of ids.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from operator import itemgetter
from typing import cast

from conllu.exceptions import ParseException
from conllu.parser import parse_comment_line, parse_id_value

from recon_srl.common.errors import InputError
from recon_srl.corpus.formats.base import Detector, Format
from recon_srl.corpus.formats.conll_table import (
    Annotation,
    Row,
    WordTable,
    collapse_whitespace,
    is_id,
    iterate_sentences,
)
from recon_srl.corpus.sentence import AnnotatedSentence, Sentence, Word, split_propositions
from recon_srl.corpus.source import Block, Source
from recon_srl.corpus.surface import Offsets, join_tokens, locate_tokens

COLUMN_COUNT = 10
DEPREL_INDEX, DEPS_INDEX, MISC_INDEX = 7, 8, 9
COLUMNS_COMMENT = "# global.columns"
ROLE_RELATION_PREFIX = "PBArg"  # Finnish PropBank has its gold roles among the enhanced dependencies

Annotator = Callable[[WordTable, tuple[Word, ...]], Annotation]
Multiwords = dict[int, tuple[int, Row]]  # a token's last word id and row, by its first word id


def read_empty_annotation(table: WordTable, words: tuple[Word, ...]) -> Annotation:
    """Check that `table` has ten columns, and return no propositions or labels for `words`."""
    table.check_width(COLUMN_COUNT, "CoNLL-U")
    return None, {}


def read_conllu(source: Source) -> Iterator[AnnotatedSentence | InputError]:
    """Yield each sentence of `source`, or its error."""
    return iterate_sentences(source.read_blocks(), parse_conllu_sentence)


def parse_conllu_sentence(
    block: Block,
    read_annotation: Annotator = read_empty_annotation,
    *,
    width: int = COLUMN_COUNT,
    get_standard_columns: Callable[[Row], Row] = itemgetter(slice(COLUMN_COUNT)),
) -> AnnotatedSentence:
    """Return the sentence in `block`.

    Args:
        block: The lines of one sentence.
        read_annotation: Returns the propositions and gold labels, from the full rows and the words.
        width: The minimum number of cells in a row.
        get_standard_columns: Returns the ten standard columns of a row.
    """
    table, full_rows = WordTable(block), []
    comments, standard_lines = [], []
    multiwords: Multiwords = {}
    for line_number, text in enumerate(block.lines, block.first_line_number):
        if text.startswith("#"):
            if not text.startswith(COLUMNS_COMMENT):
                comments.append(text.rstrip("\t"))
            continue
        row = table.parse_row(line_number, text, width)
        columns = get_standard_columns(row)
        standard_lines.append("\t".join(columns))
        if columns[0].isdigit():
            table.add_row(line_number, columns)
            full_rows.append(row)
        elif last_id := _parse_range_end(table, line_number, columns):
            multiwords[len(table.rows) + 1] = last_id, columns
    words = table.build_words(itemgetter(1, 2, 3, 4, 5, 6, 7))
    propositions, gold = read_annotation(WordTable(block, full_rows, table.line_numbers), words)
    comment_values = parse_metadata(comments)
    text, offsets = _build_surface_text(table, multiwords, comment_values.get("text", ""))
    sentence = Sentence(
        words,
        **split_propositions(propositions),
        file=block.file,
        number=block.number,
        sent_id=comment_values.get("sent_id"),
        text=text,
        offsets=offsets,
        source="\n".join(comments + standard_lines),
        enhanced_edges=tuple(_parse_enhanced_edges(table.rows)),
    )
    return AnnotatedSentence(sentence, gold)


def get_conllu_lines(sentence: Sentence) -> tuple[list[str], list[Row]]:
    """Return the comments and ten-column rows of `sentence`: as read, or else built from its words."""
    if sentence.source:
        lines = sentence.source.split("\n")
        rows = [[cell or "_" for cell in line.split("\t")] for line in lines if not line.startswith("#")]
        return [line for line in lines if line.startswith("#")], rows
    comment_values = {"sent_id": sentence.sent_id, "text": sentence.text}
    comments = [f"# {key} = {collapse_whitespace(value)}" for key, value in comment_values.items() if value]
    no_space_ids = {i for i, (left, right) in enumerate(pairwise(sentence.offsets), 1) if left[1] == right[0]}
    rows = [
        [
            str(i),
            *(collapse_whitespace(str(cell)) for cell in word._replace(relation=relation)),
            "_",
            "SpaceAfter=No" if i in no_space_ids else "_",
        ]
        for i, (word, relation) in enumerate(
            zip(sentence.words, get_source_relations(sentence), strict=True), 1
        )
    ]
    return comments, rows


def get_source_relations(sentence: Sentence) -> Sequence[str]:
    """Return the relation of each word of `sentence`, in the letter case of its file."""
    if sentence.source:
        return [row[DEPREL_INDEX] for row in get_conllu_lines(sentence)[1] if row[0].isdigit()]
    return sentence.source_relations or [word.relation for word in sentence.words]


def _parse_enhanced_edges(rows: list[Row]) -> Iterator[tuple[int, int, str]]:
    """Yield the edges in the DEPS column that join two words which the basic tree does not join."""
    for word_id, row in enumerate(rows, 1):
        if "|" in row[DEPS_INDEX]:
            for head, _, relation in (edge.partition(":") for edge in row[DEPS_INDEX].split("|")):
                is_word = is_id(head) and 0 < int(head) <= len(rows)
                if head != row[6] and is_word and not relation.startswith(ROLE_RELATION_PREFIX):
                    yield word_id, int(head), relation.lower()


def _parse_range_end(table: WordTable, line_number: int, row: Row) -> int | None:
    """Return the last word id of the multiword token in `row`, or None for an empty node."""
    expected_id = len(table.rows) + 1
    try:
        first_id, separator, last_id = cast(tuple[int, str, int], parse_id_value(row[0]))
    except ParseException, TypeError, ValueError:
        raise InputError(
            table.block.file, line_number, f"expected word id {expected_id}, found {row[0]!r:.40}"
        ) from None
    if separator == ".":
        return None
    if first_id != expected_id or not row[1]:
        message = (
            f"expected a multiword token that has a form and starts at word {expected_id}, found {row[0]}"
        )
        raise InputError(table.block.file, line_number, message)
    return last_id


def parse_metadata(comments: Iterable[str]) -> dict[str, str]:
    """Return the values in `comments`, such as sent_id and text, by key."""
    comment_values = {}
    for comment in comments:
        if "=" in comment:
            comment_values.update({key: value for key, value in parse_comment_line(comment) if value})
        elif comment.startswith("# sent_id "):  # the UD 1 convention
            comment_values["sent_id"] = comment.removeprefix("# sent_id ").strip()
        elif comment[1:].strip().isdigit():  # the SemEval convention
            comment_values["sent_id"] = comment[1:].strip()
    return comment_values


def _build_surface_text(table: WordTable, multiwords: Multiwords, text: str) -> tuple[str, Offsets]:
    """Return `text`, or the joined tokens if it does not match them, and each word's offsets."""
    tokens, token_word_forms = table.rows, []
    if multiwords:
        tokens, first_id = [], 1
        while first_id <= len(table.rows):
            last_id, row = multiwords.get(first_id, (first_id, table.rows[first_id - 1]))
            if last_id > len(table.rows):
                raise table.make_error(
                    first_id, f"the multiword token {row[0]} extends beyond the sentence's last word"
                )
            tokens.append(row)
            token_word_forms.append([word[1] for word in table.rows[first_id - 1 : last_id]])
            first_id = last_id + 1
    forms = [row[1] for row in tokens]
    if not (offsets := locate_tokens(forms, text)):
        text = join_tokens(forms, ("SpaceAfter=No" not in row[MISC_INDEX] for row in tokens))
        offsets = locate_tokens(forms, text)
    if not multiwords:
        return text, offsets
    # "do" and "n't" each have their part of "don't"; "zu" and "dem" both have the whole of "zum".
    return text, tuple(
        (start + left, start + right)
        for words, (start, end) in zip(token_word_forms, offsets, strict=True)
        for left, right in locate_tokens(words, text[start:end]) or [(0, end - start)] * len(words)
    )


def _matches_row(line: str, cells: list[str]) -> bool:
    """Return True if `cells` has a head in column 7, or `line` has ten non-empty tab-separated cells."""
    if len(cells) >= 8 and cells[0].isdigit() and (cells[6].isdigit() or cells[6] == "_"):
        return True
    # Such a line is a corrupted row (for example, quoted by a spreadsheet), and not raw text.
    return not line.startswith("#") and sum(map(bool, line.split("\t"))) >= COLUMN_COUNT


CONLLU = Format(
    name="conllu",
    suffixes=(".conll*",),
    detector=Detector(
        matches_row=_matches_row,
        # A malformed table must raise a table's error, and not be parsed as raw text.
        matches_fallback=lambda sample: sample.suffix in (".conll", ".conllu", ".conllup"),
    ),
    read=lambda source, _: read_conllu(source),
)
