"""CoNLL-U Plus, and with it Universal Propositions 2.0, where a predicate's row lists its arguments."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from conllu.parser import DEFAULT_FIELDS

from recon_srl.common.errors import InputError
from recon_srl.corpus.formats.base import Detector, FileSample, Format
from recon_srl.corpus.formats.conll_table import (
    BLANK_CELLS,
    Annotation,
    Row,
    WordTable,
    build_annotation,
    is_argument,
    iterate_sentences,
)
from recon_srl.corpus.formats.conllu import COLUMNS_COMMENT, parse_conllu_sentence
from recon_srl.corpus.sentence import AnnotatedSentence, Gold, Word
from recon_srl.corpus.source import Source

_REQUIRED_COLUMNS = ("id", "form", "head", "deprel")


def read_declared_columns(source: Source) -> list[str]:
    """Return the `# global.columns` names of `source`, in lower case and without prefixes such as UP:."""
    for block in source.read_blocks():
        for line in block.lines:
            if not line.startswith("#"):
                return []
            if line.startswith(COLUMNS_COMMENT):
                return [name.rpartition(":")[2] for name in line.partition("=")[2].lower().split()]
    return []


def read_up2(source: Source) -> Iterator[AnnotatedSentence | InputError]:
    """Yield each sentence of `source`, or its error."""
    column_names = read_declared_columns(source)
    if missing_columns := [name.upper() for name in _REQUIRED_COLUMNS if name not in column_names]:
        message = f"expected a first line '{COLUMNS_COMMENT} = ...' that names {', '.join(missing_columns)}"
        hint = ": merge a stand-off file with its treebank first" if "argheads" in column_names else ""
        raise InputError(source.name, 1, message + hint)
    column_indices = [column_names.index(name) if name in column_names else None for name in DEFAULT_FIELDS]

    def get_standard_columns(row: Row) -> Row:
        return ["_" if index is None else row[index] for index in column_indices]

    build_sentence = partial(
        parse_conllu_sentence,
        read_annotation=partial(_read_annotation, column_names),
        width=len(column_names),
        get_standard_columns=get_standard_columns,
    )
    return iterate_sentences(source.read_blocks(), build_sentence)


def _read_annotation(column_names: list[str], table: WordTable, words: tuple[Word, ...]) -> Annotation:
    table.check_width(len(column_names), "as the first line declares")
    if "pred" not in column_names or "argheads" not in column_names:
        return None, {}
    labelled, spans = [], {}
    for predicate, row in enumerate(table.rows, 1):
        cells = dict(zip(column_names, row, strict=False))
        if cells["pred"] not in BLANK_CELLS:
            heads = _parse_arguments(table, predicate, cells["argheads"])
            roles = {table.parse_word_id(predicate, head): role for role, head in heads}
            labelled.append((predicate, Gold(cells["pred"], roles)))
            spans[predicate] = _parse_spans(table, predicate, roles, cells.get("argspans", "_"))
    propositions, gold = build_annotation(words, labelled)
    return tuple(replace(p, spans=spans[p.predicate]) for p in propositions or ()), gold


def _parse_arguments(table: WordTable, predicate: int, cell: str) -> Iterator[tuple[str, str]]:
    for entry in () if cell in BLANK_CELLS else cell.split("|"):
        role, _, position = entry.rpartition(":")
        if not role or not position:
            raise table.make_error(predicate, f"expected arguments such as A0:1|A1:3, found {cell!r:.60}")
        if is_argument(role):
            yield role, position


def _parse_spans(
    table: WordTable, predicate: int, roles: dict[int, str], cell: str
) -> dict[int, tuple[int, ...]]:
    spans = {}
    for role, position in _parse_arguments(table, predicate, cell):
        first_id, _, last_id = position.partition("-")
        span = range(
            table.parse_word_id(predicate, first_id), table.parse_word_id(predicate, last_id or first_id) + 1
        )
        spans.update({head: tuple(span) for head in roles if head in span and roles[head] == role})
    return spans


def _declares_custom_columns(sample: FileSample) -> bool:
    has_declaration = any(line.startswith(COLUMNS_COMMENT) for line in sample.lines)
    return has_declaration and read_declared_columns(sample.source) not in ([], list(DEFAULT_FIELDS))


UP2 = Format(
    name="up2",
    suffixes=(".conllup", ".cupt"),
    detector=Detector(matches_header=_declares_custom_columns),
    read=lambda source, _: read_up2(source),
)
