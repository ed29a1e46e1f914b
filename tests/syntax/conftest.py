import pytest

from recon_srl.syntax import Syntax


@pytest.fixture(scope="session")
def describe_clauses(make_sentence):
    """Returns a function from a sentence to {lemma: {function: text}}, with the flags that are set."""

    def get_text(sentence, span):
        return " ".join(word.form for word in sentence.words[span[0] - 1 : span[1]])

    def describe_clause(clause):
        description = {}
        for argument in clause.arguments:
            assert argument.function not in description
            description[argument.function] = get_text(clause.sentence, argument.span)
            if argument.referent:
                description["referent"] = get_text(clause.sentence, argument.referent.span)
        return description | {flag: True for flag in ("negated", "passive") if getattr(clause, flag)}

    def describe(sentence, **settings):
        sentence = make_sentence(sentence) if isinstance(sentence, str) else sentence
        return {
            clause.lemma: describe_clause(clause) for clause in Syntax(**settings).analyse_sentence(sentence)
        }

    return describe
