"""CoNLL-2009: ID FORM LEMMA PLEMMA POS PPOS FEAT PFEAT HEAD PHEAD DEPREL PDEPREL FILLPRED PRED APRED..."""

from collections.abc import Iterator, Sequence
from operator import itemgetter

from recon_srl.common.errors import InputError
from recon_srl.corpus.formats.base import Detector, Format, make_text_writer
from recon_srl.corpus.formats.conll_table import (
    BLANK_CELLS,
    build_annotation,
    collapse_whitespace,
    format_block,
    has_predicates,
    iterate_sentences,
    parse_word_table,
)
from recon_srl.corpus.formats.conllu import get_source_relations
from recon_srl.corpus.labels import Label
from recon_srl.corpus.sentence import AnnotatedSentence, Sentence
from recon_srl.corpus.source import Block, Source
from recon_srl.corpus.tags import get_universal_pos

_POS_INDEX, _HEAD_INDEX, _PHEAD_INDEX, _FILLPRED_INDEX, _PRED_INDEX = 4, 8, 9, 12, 13
_DEPREL_INDEX, _PDEPREL_INDEX = 10, 11
_get_gold_cells = itemgetter(1, 2, 4, 4, 6, _HEAD_INDEX, _DEPREL_INDEX)
_get_predicted_cells = itemgetter(1, 3, 5, 5, 7, _PHEAD_INDEX, _PDEPREL_INDEX)


def read_conll2009(source: Source, *, predicted: bool) -> Iterator[AnnotatedSentence | InputError]:
    """Yield each sentence of `source`, or its error, with the predicted tree if `predicted` is True."""
    is_annotated = has_predicates(source, _PRED_INDEX)

    def build_sentence(block: Block) -> AnnotatedSentence:
        table = parse_word_table(block, _PRED_INDEX + 1 if is_annotated else _FILLPRED_INDEX)
        if table.rows[0][_PHEAD_INDEX if predicted else _HEAD_INDEX] in BLANK_CELLS:
            requested, alternative = ("predicted", "gold") if predicted else ("gold", "predicted")
            raise table.make_error(
                1, f"the sentence has no {requested} tree: try reader.syntax={alternative}"
            )
        words = table.build_words(_get_predicted_cells if predicted else _get_gold_cells)
        # Gold tags select the predicates, so that both kinds of syntax are scored on the same predicates.
        pos_tags = [get_universal_pos(*row[_POS_INDEX : _POS_INDEX + 2]) for row in table.rows]
        labelled = table.read_role_columns(_PRED_INDEX)
        return table.build_annotated_sentence(
            words,
            build_annotation(words, labelled, pos_tags) if is_annotated else (None, {}),
            _PDEPREL_INDEX if predicted else _DEPREL_INDEX,
        )

    return iterate_sentences(source.read_blocks(), build_sentence)


def format_conll2009(sentence: Sentence, labels: Sequence[Label]) -> str:
    """Return the block for `sentence`, with the frames of `labels` in PRED and their roles in APRED.

    The sentence's tree fills both the gold and the predicted columns.
    """
    frames = {label.predicate.id: label.frame for label in labels}
    predicate_pos = {label.predicate.id: label.predicate.pos or "VERB" for label in labels}
    sorted_labels = sorted(labels, key=lambda label: label.predicate.id)
    columns = [{argument.id: argument.role for argument in label.arguments} for label in sorted_labels]
    rows = []
    for i, (word, relation) in enumerate(zip(sentence.words, get_source_relations(sentence), strict=True), 1):
        # Readers derive the part of speech from the tag, so the tag is replaced only if that would lose it.
        is_tag_insufficient = word.tag == "_" or (get_universal_pos(word.tag) == "X" and word.pos != "X")
        tag = word.pos if is_tag_insufficient else word.tag
        if i in frames and get_universal_pos(tag) != predicate_pos[i]:
            tag = predicate_pos[i]  # readers of this format select predicates by their tag
        syntax = (word.lemma, tag, word.features, word.head, relation)
        duplicated_cells = (cell for cell in syntax for _ in range(2))
        semantics = (
            "Y" if i in frames else "_",
            frames.get(i, "_"),
            *(roles.get(i, "_") for roles in columns),
        )
        rows.append(
            [collapse_whitespace(str(cell)) for cell in (i, word.form, *duplicated_cells, *semantics)]
        )
    return format_block((), rows)


def _matches_row(line: str, cells: list[str]) -> bool:
    """Return True if the HEAD and PHEAD of `cells` are numbers or "_", and at least one is a number."""
    if len(cells) < _FILLPRED_INDEX or not cells[0].isdigit():
        return False
    heads = cells[_HEAD_INDEX : _PHEAD_INDEX + 1]
    return heads != ["_", "_"] and all(head.isdigit() or head == "_" for head in heads)


CONLL2009 = Format(
    name="conll2009",
    suffixes=(".conll2009", ".conll09"),
    detector=Detector(matches_row=_matches_row, priority=2),
    read=lambda source, reader: read_conll2009(source, predicted=reader.syntax == "predicted"),
    write=make_text_writer(format_conll2009),
)
