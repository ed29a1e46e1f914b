import pytest
from rich.console import Console

from recon_srl.corpus import AnnotatedSentence, Gold, Proposition, Sentence, Word


@pytest.fixture(scope="session")
def make_gold_corpus():
    """Return a function that builds "subject verb object" sentences from (verb, frame, *roles) rows."""

    def build_corpus(rows, file="gold.conllu"):
        corpus = []
        for sentence_number, (verb, frame, *roles) in enumerate(rows, 1):
            words = (
                Word("we", "we", "PRON", "_", "_", 2, "nsubj"),
                Word(verb, verb, "VERB", "_", "_", 0, "root"),
                Word("it", "it", "PRON", "_", "_", 2, "obj"),
            )
            roles_by_word_id = dict(zip((1, 3), roles, strict=False))
            propositions = (Proposition(2, verb, tuple(roles_by_word_id)),)
            sentence = Sentence(words, propositions, file, sentence_number, text=f"we {verb} it")
            corpus.append(AnnotatedSentence(sentence, {2: Gold(frame, roles_by_word_id)}))
        return corpus

    return build_corpus


@pytest.fixture(scope="session")
def render_text():
    def render_to_text(renderable):
        console = Console(width=80, color_system=None)
        with console.capture() as capture:
            console.print(renderable)
        return " ".join(capture.get().split())

    return render_to_text
