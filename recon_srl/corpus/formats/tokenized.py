"""Sentences that a format gives as tokens without a dependency tree."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from recon_srl.common.errors import InputError
from recon_srl.corpus.parsing.parser import Passage, UnparsedPassage
from recon_srl.corpus.parsing.spacy_docs import Parse, build_parsed_sentence
from recon_srl.corpus.sentence import AnnotatedSentence, Sentence
from recon_srl.corpus.source import capture_input_error
from recon_srl.corpus.tree import TreeError, check_length


def build_tokenized_passage(
    file: str,
    line_number: int | None,
    sentence_number: int,
    sent_id: str,
    tokens: Sequence[str],
    annotate_sentence: Callable[[Sentence], AnnotatedSentence],
) -> UnparsedPassage:
    """Return a passage that is parsed as one sentence and then annotated.

    Args:
        file: The file name, for errors.
        line_number: The sentence's first line, for errors.
        sentence_number: The sentence's position in the file, from 1.
        sent_id: The sentence's id, or an empty string.
        tokens: The word forms.
        annotate_sentence: Adds the propositions and gold labels to the parsed sentence.
    """
    if not tokens:
        raise InputError(file, line_number, "the sentence has no words")
    try:
        check_length(len(tokens))
    except TreeError as error:
        raise InputError(file, line_number, str(error)) from None

    def build_sentence(parses: list[Parse]) -> AnnotatedSentence:
        if len(parses) != 1 or len(parses[0][1]) != len(tokens):
            raise InputError(
                file, line_number, "the parser did not keep the sentence's tokens as one sentence"
            )
        return annotate_sentence(
            replace(
                build_parsed_sentence(parses[0], file, line_number, sentence_number).sentence,
                sent_id=sent_id or None,
            )
        )

    passage = Passage(" ".join(tokens), is_single_sentence=True, tokens=tuple(tokens))
    return UnparsedPassage(file, passage, lambda parses: [capture_input_error(build_sentence, parses)])
