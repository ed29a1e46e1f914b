"""Converts spaCy documents to sentences."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any
from unicodedata import normalize

from recon_srl.common.errors import InputError
from recon_srl.corpus.sentence import AnnotatedSentence, Sentence
from recon_srl.corpus.source import capture_input_error
from recon_srl.corpus.surface import join_with_offsets, locate_tokens
from recon_srl.corpus.tree import TreeError, compute_depths, make_word

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

DOC_FILE = "<spacy>"

Parse = tuple[str, list[list[Any]]]  # a sentence's text and its words' fields, JSON-serializable


def read_doc(doc: Doc, sentence_numbers: Iterator[int]) -> Iterator[AnnotatedSentence | InputError]:
    """Return an iterator over the sentences of the parsed `doc`, numbered from `sentence_numbers`."""
    if not doc.has_annotation("DEP"):
        raise InputError(DOC_FILE, None, "the document has no dependency trees: use a pipeline with a parser")
    return (
        capture_input_error(build_parsed_sentence, parse, DOC_FILE, None, next(sentence_numbers))
        for parse in extract_parses(doc)
    )


def extract_parses(doc: Doc) -> Iterator[Parse]:
    """Yield each sentence of `doc` without whitespace tokens, whose dependents attach to an ancestor."""
    for sentence in doc.sents:
        tokens = [token for token in sentence if not token.is_space]
        word_ids = {token.i: word_id for word_id, token in enumerate(tokens, 1)}
        if tokens:
            yield (
                normalize("NFC", sentence.text.strip()),
                [_get_word_fields(token, word_ids) for token in tokens],
            )


def _get_word_fields(token: Token, word_ids: dict[int, int]) -> list[Any]:
    head = next((word_ids[ancestor.i] for ancestor in token.ancestors if ancestor.i in word_ids), 0)
    form, lemma = normalize("NFC", token.text), normalize("NFC", token.lemma_)
    return [form, lemma, token.pos_, token.tag_, str(token.morph), head, token.dep_ if head else "root"]


def build_parsed_sentence(
    parse: Parse, file: str, line: int | None, sentence_number: int
) -> AnnotatedSentence:
    """Return `parse` as sentence `sentence_number` of `file`, without gold labels.

    Raises:
        InputError: The tree is invalid or exceeds a limit. The error is located at `line`.
    """
    text, rows = parse
    words = tuple(make_word(*row) for row in rows)
    try:
        compute_depths(words)
    except TreeError as error:
        raise InputError(file, line, str(error)) from None
    forms = [word.form for word in words]
    if not (offsets := locate_tokens(forms, text)):
        text, offsets = join_with_offsets(forms)
    return AnnotatedSentence(
        Sentence(words, file=file, number=sentence_number, text=text, offsets=offsets), {}
    )
