"""Conversion of the methods' predictions to `Label` records."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from recon_srl.corpus import Argument, Label, Phrase, Sentence
from recon_srl.syntax.clause import Clause, Referent


def format_frame_id(frame_index: int) -> str:
    """Return the id of the frame at `frame_index`: "f1" for 0."""
    return f"f{frame_index + 1}"


def make_labels(
    clauses: Sequence[Clause], frame_indices: np.ndarray, arguments: Iterable[tuple[str, str, float]]
) -> Iterator[Label]:
    """Yield a label, without frame and slot names, for each clause.

    Args:
        clauses: The clauses that the predictions are for.
        frame_indices: Each clause's frame index; negative if no known frame matches.
        arguments: For each argument of all clauses, in order: its role, the role that names its slot, and
            the role's probability.
    """
    argument_predictions = iter(arguments)
    for clause, frame_index in zip(clauses, frame_indices.tolist(), strict=True):
        sentence = clause.sentence
        frame = format_frame_id(frame_index) if frame_index >= 0 else f"new:{clause.key}"
        yield Label(
            file=sentence.file,
            document=sentence.document.id if sentence.document else sentence.file,
            metadata=sentence.document.metadata if sentence.document else {},
            sentence=sentence.number,
            sent_id=sentence.sent_id,
            text=sentence.text,
            predicate=Phrase(
                id=clause.predicate,
                lemma=clause.lemma,
                pos=clause.pos,
                **_get_span_fields(sentence, clause.span),
            ),
            frame=frame,
            known=frame_index >= 0,
            negated=clause.negated,
            passive=clause.passive,
            arguments=tuple(
                Argument(
                    id=argument.id,
                    lemma=argument.lemma,
                    pos=sentence.get_word(argument.content).pos,
                    content=_get_text(sentence, argument.content_span or argument.span),
                    referent=_make_referent(sentence, argument.referent),
                    role=role,
                    slot=f"{frame}.{slot}",
                    function=argument.function,
                    probability=round(probability, 3),
                    **_get_span_fields(sentence, argument.span),
                )
                for argument, (role, slot, probability) in zip(
                    clause.arguments, argument_predictions, strict=False
                )
            ),
        )


def _make_referent(sentence: Sentence, referent: Referent | None) -> Phrase | None:
    if referent is None:
        return None
    pos = sentence.get_word(referent.id).pos
    return Phrase(id=referent.id, lemma=referent.lemma, pos=pos, **_get_span_fields(sentence, referent.span))


def _get_span_fields(sentence: Sentence, span: tuple[int, int]) -> dict[str, Any]:
    start, end = _get_offsets(sentence.offsets, span)
    return {
        "span": span,
        "offsets": (start, end),
        "document_offsets": _get_offsets(sentence.document_offsets, span)
        if sentence.document_offsets
        else None,
        "text": sentence.text[start:end],
    }


def _get_text(sentence: Sentence, span: tuple[int, int]) -> str:
    return sentence.text[slice(*_get_offsets(sentence.offsets, span))]


def _get_offsets(word_offsets: Sequence[tuple[int, int]], span: tuple[int, int]) -> tuple[int, int]:
    return word_offsets[span[0] - 1][0], word_offsets[span[1] - 1][1]
