"""SemEval-2019 Task 2: a record for each verb, pointing into a file of trees.

#20001001 4_5 buy_back.Commerce_buy firm-:-3-:-Buyer old_stock-:-7_8-:-Goods
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Literal

from recon_srl.common.errors import InputError
from recon_srl.corpus.formats.base import Detector, Format, make_text_writer
from recon_srl.corpus.formats.conllu import parse_conllu_sentence, parse_metadata
from recon_srl.corpus.formats.spans import Span, Target, annotate_spans
from recon_srl.corpus.labels import Label
from recon_srl.corpus.sentence import AnnotatedSentence, Sentence
from recon_srl.corpus.source import Block, Source, capture_input_error

Task = Literal["1", "2.1", "2.2"]  # frames, slots, roles

_POSITIONS_PATTERN = r"[0-9]{1,9}(?:_[0-9]{1,9})*"
_RECORD_PATTERN = re.compile(rf"#(\S+)\s+({_POSITIONS_PATTERN})\s+(\S+?)\.(\S+)(?=\s|$)")
_ARGUMENT_PATTERN = re.compile(rf"\S*-:-({_POSITIONS_PATTERN})-:-(\S+)")
_PLACEHOLDER_LABELS = ("unkn", "na")


def read_semeval(source: Source, trees: str | None) -> Iterator[AnnotatedSentence | InputError]:
    """Yield the sentences of the CoNLL-U file `trees` that have records in `source`, or their errors.

    The sentences keep the order and numbers that they have in `trees`.
    """
    if trees is None:
        raise InputError(source.name, None, "SemEval records need their sentences: set reader.trees=FILE")
    records: dict[str, dict[int, Target]] = defaultdict(dict)  # by sentence id, then line
    for line_number, text in source.read_lines():
        if text.strip():
            record = capture_input_error(_parse_record, source.name, line_number, text)
            if isinstance(record, InputError):
                yield record
            else:
                records[record[0]][line_number] = record[1]
    for block in Source.from_path(trees).read_blocks():
        sent_id = parse_metadata(text for text in block.lines if text.startswith("#")).get("sent_id", "")
        if targets := records.pop(sent_id.removeprefix("#"), None):
            yield capture_input_error(_join_with_tree, source.name, block, targets)
    for missing_id, targets in records.items():
        yield InputError(source.name, min(targets), f"{trees} has no sentence #{missing_id}")


def _parse_span(positions: str) -> Span:
    return tuple(sorted(set(map(int, positions.split("_")))))


def _parse_record(file: str, line_number: int, text: str) -> tuple[str, Target]:
    if not (record := _RECORD_PATTERN.match(text)):
        raise InputError(
            file, line_number, f"expected a record such as '#20001001 4 buy.unkn', found {text!r:.60}"
        )
    elements = []
    for cell in text[record.end() :].split():
        if not (argument := _ARGUMENT_PATTERN.fullmatch(cell)):
            raise InputError(
                file, line_number, f"expected an argument such as firm-:-3-:-Buyer, found {cell!r:.60}"
            )
        elements.append((argument[2], _parse_span(argument[1])))
    sent_id, positions, lemma, frame = record.groups()
    return sent_id, Target(
        int(positions.split("_")[0]), lemma, "VERB", _parse_span(positions), frame, elements
    )


def _join_with_tree(file: str, block: Block, targets: dict[int, Target]) -> AnnotatedSentence:
    sentence = parse_conllu_sentence(block).sentence
    for line_number, target in targets.items():
        for span in (target.span, *(span for _, span in target.elements)):
            if span[0] < 1 or span[-1] > len(sentence.words):
                message = f"a position is out of range: the sentence has {len(sentence.words)} words"
                raise InputError(file, line_number, message)
    sentence, gold = annotate_spans(replace(sentence, file=file), targets.values())
    labelled_gold = {
        i: labels
        for i, labels in gold.items()
        if any(name not in _PLACEHOLDER_LABELS for name in (labels.frame, *labels.roles.values()))
    }
    return AnnotatedSentence(sentence, labelled_gold)


def format_submission(task: Task, sentence: Sentence, labels: Sequence[Label]) -> str:
    """Return the records of `sentence` and `labels` in the submission format of `task`."""
    spans = {proposition.predicate: proposition.spans for proposition in sentence.get_all_propositions()}
    sent_id = _format_field((sentence.sent_id or str(sentence.number)).removeprefix("#"))
    records = []
    for label in labels:
        predicate_spans = spans.get(label.predicate.id, {})
        lemma = label.predicate.lemma or sentence.get_word(label.predicate.id).lemma
        frame = "na" if task == "2.2" else _format_field(label.frame)
        verb = f"{_format_field(lemma).replace('.', '_')}.{frame}"
        cells = [
            f"#{sent_id}",
            _format_span(predicate_spans.get(label.predicate.id, (label.predicate.id,))),
            verb,
        ]
        for argument in label.arguments if task != "1" else ():
            span = predicate_spans.get(argument.id, (argument.id,))
            text = _format_field(" ".join(sentence.get_word(i).form for i in span))
            name = _format_field(argument.slot if task == "2.1" else argument.role)
            cells.append(f"{text}-:-{_format_span(span)}-:-{name}")
        records.append(" ".join(cells) + "\n")
    return "".join(records)


def _format_span(span: Span) -> str:
    return "_".join(map(str, span))


def _format_field(text: str) -> str:
    return "_".join(text.split()) or "_"


def _matches_row(line: str, cells: list[str]) -> bool:
    return line.startswith("#") and line[1:2].isdigit() and bool(_RECORD_PATTERN.match(line))


def _make_submission_format(task: Task) -> Format:
    write = make_text_writer(partial(format_submission, task))
    return Format(name=f"semeval-{task}", suffixes=(f"task-{task}.txt",), write=write)


SEMEVAL = Format(
    name="semeval",
    suffixes=(".txt",),
    detector=Detector(matches_row=_matches_row),
    read=lambda source, reader: read_semeval(source, reader.trees),
)
FRAME_SUBMISSION = _make_submission_format("1")
SLOT_SUBMISSION = _make_submission_format("2.1")
ROLE_SUBMISSION = _make_submission_format("2.2")
