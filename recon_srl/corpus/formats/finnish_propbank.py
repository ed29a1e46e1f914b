"""Finnish PropBank: CoNLL-U with `PBSENSE=ostaa.1` in MISC, and `2:PBArg_0` or `2:PBArgM_tmp` in DEPS."""

import re
from collections.abc import Iterator
from functools import partial

from recon_srl.common.errors import InputError
from recon_srl.corpus.formats.base import Detector, Format
from recon_srl.corpus.formats.conll_table import (
    Annotation,
    Row,
    WordTable,
    build_annotation,
    iterate_sentences,
)
from recon_srl.corpus.formats.conllu import (
    COLUMN_COUNT,
    DEPS_INDEX,
    MISC_INDEX,
    ROLE_RELATION_PREFIX,
    parse_conllu_sentence,
)
from recon_srl.corpus.sentence import AnnotatedSentence, Gold, Word
from recon_srl.corpus.source import Block, Source

_SENSE_PREFIX = "PBSENSE="
_SENSE_PATTERN = re.compile(rf"(?:^|\|){_SENSE_PREFIX}([^|]+)")
_ROLE_PATTERN = re.compile(rf"([^|:]*):{ROLE_RELATION_PREFIX}_?([^|]*)")


def read_finnish_propbank(source: Source) -> Iterator[AnnotatedSentence | InputError]:
    """Yield each sentence of `source`, or its error. Roles are named as in English: ARG0, ARGM-TMP."""
    build_sentence = partial(
        parse_conllu_sentence, read_annotation=_read_annotation, get_standard_columns=_remove_labels
    )
    return iterate_sentences(source.read_blocks(), build_sentence)


def _read_annotation(table: WordTable, words: tuple[Word, ...]) -> Annotation:
    table.check_width(COLUMN_COUNT, "CoNLL-U")
    senses = {
        i: match[1]
        for i, row in enumerate(table.rows, 1)
        if (match := _SENSE_PATTERN.search(row[MISC_INDEX]))
    }
    roles: dict[int, dict[int, str]] = {predicate: {} for predicate in senses}
    for word_id, row in enumerate(table.rows, 1):
        for head, role in _ROLE_PATTERN.findall(row[DEPS_INDEX]):
            if (predicate := table.parse_word_id(word_id, head)) not in senses:
                raise table.make_error(word_id, f"a role points at word {predicate}, which has no PBSENSE")
            roles[predicate].setdefault(word_id, f"ARG{role.upper().replace('_', '-')}")
    return build_annotation(words, ((i, Gold(sense, roles[i])) for i, sense in senses.items()))


def _remove_labels(row: Row) -> Row:
    """Return the ten columns of `row` without roles and senses, which methods must not receive."""
    edges = (edge for edge in row[DEPS_INDEX].split("|") if not _ROLE_PATTERN.match(edge))
    entries = (entry for entry in row[MISC_INDEX].split("|") if not entry.startswith(_SENSE_PREFIX))
    return [*row[:DEPS_INDEX], "|".join(edges) or "_", "|".join(entries) or "_"]


def _has_senses(block: Block) -> bool:
    return any(_SENSE_PREFIX in line and not line.startswith("#") for line in block.lines)


FINNISH_PROPBANK = Format(
    name="finnish_propbank",
    detector=Detector(dialect_of="conllu", matches_block=_has_senses, priority=-1),
    read=lambda source, _: read_finnish_propbank(source),
)
