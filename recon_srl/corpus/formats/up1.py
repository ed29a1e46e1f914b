"""Universal Propositions 1.0: CoNLL-U with the frame and a column of roles for each predicate."""

import gzip
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from recon_srl.common.errors import InputError
from recon_srl.corpus.formats.base import Detector, Format
from recon_srl.corpus.formats.conll_table import (
    BLANK_CELLS,
    Annotation,
    Row,
    WordTable,
    build_annotation,
    format_block,
    iterate_sentences,
    split_row,
)
from recon_srl.corpus.formats.conllu import COLUMN_COUNT, get_conllu_lines, parse_conllu_sentence
from recon_srl.corpus.sentence import AnnotatedSentence, Word
from recon_srl.corpus.source import Block, Source

_FLAG_INDEX = 8  # outside English, Y and the frame replace CoNLL-U's last two columns


def is_up1(block: Block) -> bool:
    """Return True if most rows of `block` have over ten columns. A single extra cell is an input error."""
    wide_row_count = sum(line.rstrip("\t").count("\t") >= COLUMN_COUNT for line in block.lines)
    return bool(wide_row_count) and 2 * wide_row_count > sum(
        split_row(line)[0].isdigit() for line in block.lines
    )


def _has_flag_column(source: Source) -> bool:
    """Return True if the first predicate of `source` is marked by Y in the flag column."""
    for block in source.read_blocks():
        rows = [split_row(line) for line in block.lines if not line.startswith("#")]
        if any(row[_FLAG_INDEX : _FLAG_INDEX + 1] == ["Y"] for row in rows):
            return True
        if any(cell not in BLANK_CELLS for row in rows for cell in row[COLUMN_COUNT:]):
            break
    return False


def _remove_flag_columns(row: Row) -> Row:
    return [*row[:_FLAG_INDEX], "_", "_"]


def read_up1(source: Source) -> Iterator[AnnotatedSentence | InputError]:
    """Yield each sentence of `source`, or its error."""
    has_flag_column = _has_flag_column(source)

    def read_annotation(table: WordTable, words: tuple[Word, ...]) -> Annotation:
        return build_annotation(
            words, table.read_role_columns(_FLAG_INDEX + 1 if has_flag_column else COLUMN_COUNT)
        )

    build_sentence = partial(parse_conllu_sentence, read_annotation=read_annotation)
    return iterate_sentences(
        source.read_blocks(),
        partial(build_sentence, get_standard_columns=_remove_flag_columns)
        if has_flag_column
        else build_sentence,
    )


def write_up1(path: Path, corpus: Iterable[AnnotatedSentence]) -> None:
    """Write `corpus` with its gold labels to `path`, gzipped, in the English layout."""
    with gzip.open(path, "wt", compresslevel=3, encoding="utf-8", newline="\n") as file:
        for item in corpus:
            sentence, gold = item.sentence, item.get_all_gold()
            comments, rows = get_conllu_lines(sentence)
            nouns = {proposition.predicate: proposition.lemma for proposition in sentence.noun_propositions}
            columns = [{predicate: "V", **gold[predicate].roles} for predicate in sorted(gold)]
            for row in rows:
                word_id = int(row[0]) if row[0].isdigit() else 0
                if word_id in nouns and (row[2].lower(), row[3]) != (nouns[word_id], "NOUN"):
                    row[2:4] = nouns[word_id], "NOUN"  # this format takes both from the word
                row.append(gold[word_id].frame if word_id in gold else "_")
                row.extend(column.get(word_id, "_") for column in columns)
            file.write(format_block(comments, rows))


UP1 = Format(
    name="up1",
    detector=Detector(dialect_of="conllu", matches_block=is_up1, priority=1),
    read=lambda source, _: read_up1(source),
)
