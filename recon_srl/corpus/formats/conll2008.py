"""CoNLL-2008: ID FORM LEMMA GPOS PPOS SPLIT_FORM SPLIT_LEMMA PPOSS HEAD DEPREL PRED ARG..."""

from collections.abc import Iterator

from recon_srl.common.errors import InputError
from recon_srl.corpus.formats.base import Detector, Format
from recon_srl.corpus.formats.conll_table import (
    BLANK_CELLS,
    Row,
    build_annotation,
    has_predicates,
    iterate_sentences,
    parse_word_table,
)
from recon_srl.corpus.sentence import AnnotatedSentence, Gold
from recon_srl.corpus.source import Block, Source

_DEPREL_INDEX, _PRED_INDEX = 9, 10


def _get_word_cells(row: Row) -> tuple[str, ...]:
    _, form, _, gold_tag, _, split_form, lemma, predicted_tag, head, relation = row[:_PRED_INDEX]
    # A gold tag describes the whole token: "entry-level", not "entry".
    tag = gold_tag if form == split_form and gold_tag not in BLANK_CELLS else predicted_tag
    return split_form, lemma, tag, tag, "_", head, relation


def read_conll2008(source: Source) -> Iterator[AnnotatedSentence | InputError]:
    """Yield each sentence of `source`, or its error."""
    is_annotated = has_predicates(source, _PRED_INDEX)

    def build_sentence(block: Block) -> AnnotatedSentence:
        table = parse_word_table(block, _PRED_INDEX + is_annotated)
        words = table.build_words(_get_word_cells)
        # SU marks a support verb, which has a role column but is neither a predicate nor an argument.
        labelled = (
            (predicate, Gold(frame, {i: role for i, role in roles.items() if role != "SU"}))
            for predicate, (frame, roles) in table.read_role_columns(_PRED_INDEX)
            if not frame.endswith(".SU")
        )
        return table.build_annotated_sentence(
            words, build_annotation(words, labelled) if is_annotated else (None, {}), _DEPREL_INDEX
        )

    return iterate_sentences(source.read_blocks(), build_sentence)


def _matches_row(line: str, cells: list[str]) -> bool:
    """Return True if `cells` has a head in column 9, unless it is a CoNLL-U row with a number in DEPS."""
    if len(cells) < 10 or not cells[0].isdigit():
        return False
    return cells[8].isdigit() and not (len(cells) == 10 and cells[6].isdigit())


CONLL2008 = Format(
    name="conll2008",
    suffixes=(".closed", ".gold"),
    detector=Detector(matches_row=_matches_row, priority=1),
    read=lambda source, _: read_conll2008(source),
)
