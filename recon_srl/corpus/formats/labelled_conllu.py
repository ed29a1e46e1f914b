"""Labels in the MISC column of ten-column CoNLL-U.

A predicate has `Frame=f7`, and an argument `Role=4:r1,9:r2` and `Slot=4:f7.r1,9:f2.r2`, by predicate id.
`FrameName`, `RoleName` and `SlotName` have the names of those ids.
`PredLemma`, `PredPos` and `Span` store the rest of a proposition, so that a round trip preserves it.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import chain, pairwise
from typing import IO
from unicodedata import normalize
from urllib.parse import quote, unquote

from conllu.parser import parse_dict_value

from recon_srl.common.errors import InputError
from recon_srl.corpus.formats.base import Detector, Format, LabelledSentences
from recon_srl.corpus.formats.conll_table import Annotation, Row, WordTable, format_block, iterate_sentences
from recon_srl.corpus.formats.conllu import (
    MISC_INDEX,
    get_conllu_lines,
    parse_conllu_sentence,
    read_empty_annotation,
)
from recon_srl.corpus.formats.conllu_comments import CommentCompleter
from recon_srl.corpus.labels import Label
from recon_srl.corpus.sentence import AnnotatedSentence, Gold, Proposition, Sentence, Word
from recon_srl.corpus.source import Block, Source
from recon_srl.corpus.tags import is_predicate_pos

_LABEL_KEYS = ("Frame", "PredLemma", "PredPos", "Role", "Slot", "Span", "FrameName", "RoleName", "SlotName")
_BOUNDARY_PATTERN = re.compile(r"#\s*new(doc|par)\b")
_FRAME_PATTERN = re.compile(r"\d+\t(?:[^\t]*\t){8}(?:[^\t]*\|)?Frame=")
_RESERVED_PATTERN = re.compile(r"[%|=,\s\x00]|^_$")


def has_labels(block: Block) -> bool:
    """Return True if a row of `block` has a Frame in its MISC column."""
    return any("Frame=" in line and _FRAME_PATTERN.match(line) for line in block.lines)


def read_labelled(source: Source) -> Iterator[AnnotatedSentence | InputError]:
    """Yield each sentence of `source`, or its error, with the labels in MISC as its gold labels."""
    return iterate_sentences(
        source.read_blocks(), partial(parse_conllu_sentence, read_annotation=_read_annotation)
    )


def _read_annotation(table: WordTable, words: tuple[Word, ...]) -> Annotation:
    read_empty_annotation(table, words)
    misc_by_id = {i: parse_dict_value(row[MISC_INDEX]) or {} for i, row in enumerate(table.rows, 1)}
    roles: dict[int, dict[int, str]] = {i: {} for i, misc in misc_by_id.items() if misc.get("Frame")}
    spans: dict[int, dict[int, tuple[int, ...]]] = {i: {} for i in roles}

    def iterate_entries(word_id: int, key: str) -> Iterator[tuple[int, str]]:
        for entry in filter(None, (misc_by_id[word_id].get(key) or "").split(",")):
            predicate_text, _, value = entry.partition(":")
            if (predicate := table.parse_word_id(word_id, predicate_text)) not in roles:
                raise table.make_error(word_id, f"{key} points at word {predicate}, which has no Frame")
            yield predicate, value

    for word_id in misc_by_id:
        for predicate, role in iterate_entries(word_id, "Role"):
            roles[predicate][word_id] = unquote(role)
        for predicate, span in iterate_entries(word_id, "Span"):
            spans[predicate][word_id] = tuple(table.parse_word_id(word_id, i) for i in span.split("+"))
    lemmas = {i: unquote(misc_by_id[i].get("PredLemma") or "") or words[i - 1].lemma.lower() for i in roles}
    pos_tags = {i: _get_predicate_pos(misc_by_id[i].get("PredPos") or words[i - 1].pos) for i in roles}
    propositions = tuple(Proposition(i, lemmas[i], tuple(roles[i]), spans[i], pos_tags[i]) for i in roles)
    return propositions, {i: Gold(unquote(misc_by_id[i]["Frame"] or ""), roles[i]) for i in roles}


def _get_predicate_pos(pos: str) -> str:
    """Return `pos`, or VERB for any other word that has a frame, such as a copula."""
    return pos if is_predicate_pos(pos) else "VERB"


def _escape_value(value: str) -> str:
    return _RESERVED_PATTERN.sub(lambda match: quote(match[0]).replace("_", "%5F"), value)


def write_labelled_conllu(stream: IO[bytes], labelled: LabelledSentences) -> None:
    """Write each sentence of `labelled` to `stream`, with its labels in MISC and UD's required comments."""
    with closing(CommentCompleter()) as completer:
        blocks = (_build_block(sentence, labels, completer) for sentence, labels in labelled)
        for (comments, rows), (next_comments, _) in pairwise(chain(blocks, [([], [])])):
            if any(map(_BOUNDARY_PATTERN.match, next_comments)):
                _remove_final_space_after(rows)
            stream.write(normalize("NFC", format_block(comments, rows)).encode("utf-8", "backslashreplace"))


def _remove_final_space_after(rows: list[Row]) -> None:
    """Remove SpaceAfter=No from the last token: UD forbids it before a new document or paragraph."""
    last_id = next(row[0] for row in reversed(rows) if row[0].isdigit())
    for row in rows:
        if row[0].rpartition("-")[2] == last_id:
            entries = [entry for entry in row[MISC_INDEX].split("|") if entry != "SpaceAfter=No"]
            row[MISC_INDEX] = "|".join(entries) or "_"


def _build_block(
    sentence: Sentence, labels: Sequence[Label], completer: CommentCompleter
) -> tuple[list[str], list[Row]]:
    """Return the comments and rows of `sentence`, with `labels` replacing any labels in its MISC column."""
    misc_by_id: dict[str, dict[str, list[str]]] = defaultdict(
        lambda: defaultdict(list)
    )  # by word id, then key
    spans = {proposition.predicate: proposition.spans for proposition in sentence.get_all_propositions()}
    comments, rows = get_conllu_lines(sentence)
    lemmas = {row[0]: row[1] if row[2] == "_" else row[2] for row in rows}
    for label in labels:
        predicate = label.predicate.id
        misc_by_id[str(predicate)]["Frame"].append(_escape_value(label.frame))
        if label.frame_name:
            misc_by_id[str(predicate)]["FrameName"].append(_escape_value(label.frame_name))
        if label.predicate.lemma not in ("", lemmas[str(predicate)].lower()):
            misc_by_id[str(predicate)]["PredLemma"].append(_escape_value(label.predicate.lemma))
        if label.predicate.pos not in ("", _get_predicate_pos(sentence.get_word(predicate).pos)):
            misc_by_id[str(predicate)]["PredPos"].append(_escape_value(label.predicate.pos))
        for argument in label.arguments:
            values = {"Role": argument.role, "Slot": argument.slot}
            names = {"RoleName": argument.role_name, "SlotName": argument.slot_name}
            for key, value in (values | {key: name for key, name in names.items() if name}).items():
                misc_by_id[str(argument.id)][key].append(f"{predicate}:{_escape_value(value)}")
        for head, span in spans.get(predicate, {}).items():
            misc_by_id[str(head)]["Span"].append(f"{predicate}:{'+'.join(map(str, span))}")
    for row in rows:
        retained_entries = [
            misc for misc in row[MISC_INDEX].split("|") if misc.partition("=")[0] not in ("_", *_LABEL_KEYS)
        ]
        label_entries = [
            f"{key}={','.join(values)}" for key, values in sorted(misc_by_id.get(row[0], {}).items())
        ]
        row[MISC_INDEX] = "|".join(retained_entries + label_entries) or "_"
    return completer.complete_comments(sentence, comments), rows


LABELLED = Format(
    name="labelled",
    detector=Detector(dialect_of="conllu", matches_block=has_labels),
    read=lambda source, _: read_labelled(source),
)
CONLLU_OUTPUT = Format(name="conllu", suffixes=(".conllu",), write=write_labelled_conllu)
