"""The arguments of noun predicates, and their deep functions."""

import pytest

from recon_srl.corpus import Proposition
from recon_srl.predicates.statistics import iterate_nouns
from recon_srl.syntax import Syntax

ITS = "PRP$/Number=Sing|Person=3|Poss=Yes"


@pytest.fixture
def describe_noun(make_sentence):
    """Returns a function from a sentence to {function: text} for its noun `lemma`."""

    def describe(text, lemma):
        def find_nouns(tree):
            for noun in iterate_nouns(tree):
                if tree.get_lemma(noun.word) == lemma:
                    has_support_verb = bool(noun.find_possible_support_verb())
                    arguments = noun.find_arguments(has_support_verb=has_support_verb)
                    yield Proposition(noun.word, lemma, arguments, pos="NOUN")

        def get_text(span):
            return " ".join(word.form for word in sentence.words[span[0] - 1 : span[1]])

        sentence = make_sentence(text)
        clauses = Syntax(nouns=True).analyse_sentence(sentence, find_nouns)
        (clause,) = (clause for clause in clauses if clause.pos == "NOUN")
        assert (clause.key, clause.lemma) == (f"{lemma}.n", lemma)
        description = {argument.function: get_text(argument.span) for argument in clause.arguments}
        for argument in clause.arguments:
            if argument.referent:
                description["referent"] = get_text(argument.referent.span)
        return description | ({"negated": True} if clause.negated else {})

    return describe


@pytest.mark.parametrize(
    "text",
    [
        "Acme/PROPN/3/nmod:poss 's/PART/1/case/POS sale/NOUN/0/root of/ADP/5/case Birch/PROPN/3/nmod",
        "Acme/PROPN/3/poss 's/PART/1/case/POS sale/NOUN/0/root of/ADP/3/prep Birch/PROPN/4/pobj",
        "Acme/PROPN/3/nmod 's/PART/1/suffix/POS sale/NOUN/0/root of/ADP/3/nmod Birch/PROPN/4/pmod",
    ],
    ids=["ud", "spacy", "conll"],
)
def test_possessor_is_subject_and_genitive_is_object(describe_noun, text):
    assert describe_noun(text, "sale") == {"subject": "Acme 's", "object": "of Birch"}


@pytest.mark.parametrize(
    ("text", "lemma", "expected"),
    [
        (
            f"its/PRON/2/nmod:poss/{ITS} sale/NOUN/0/root by/ADP/4/case Acme/PROPN/2/nmod",
            "sale",
            {"object": "its", "subject": "by Acme"},
        ),
        (
            "a/DET/4/det quick/ADJ/4/amod land/NOUN/4/compound sale/NOUN/0/root "
            "to/ADP/6/case Acme/PROPN/4/nmod",
            "sale",
            {"attribute": "quick", "object": "land", "oblique:to": "to Acme"},
        ),
        (
            "ten/NUM/2/nummod dollar/NOUN/3/compound bid/NOUN/0/root",
            "bid",
            {"attribute": "ten dollar"},
        ),
        (
            "no/DET/2/det/DT plan/NOUN/0/root to/PART/4/mark sell/VERB/2/acl/VB",
            "plan",
            {"negation": "no", "complement": "to sell", "negated": True},
        ),
        (
            "der/DET/2/nk Verkauf/NOUN/0/root der/DET/4/nk Firma/NOUN/2/ag durch/ADP/2/mnr Acme/PROPN/5/nk",
            "verkauf",
            {"object": "der Firma", "subject": "durch Acme"},
        ),
        (
            "продажа/NOUN/0/root завода/NOUN/1/nmod/_/Case=Gen",
            "продажа",
            {"object": "завода"},
        ),
        (
            "It/PRON/4/nsubj is/AUX/4/cop now/ADV/4/advmod sale/NOUN/0/root of/ADP/6/case land/NOUN/4/nmod",
            "sale",
            {"object": "of land"},
        ),
    ],
)
def test_dependents_get_the_functions_of_the_verb(describe_noun, text, lemma, expected):
    assert describe_noun(text, lemma) == expected


@pytest.mark.parametrize(
    ("determiner", "expected"),
    [("a/DET/4/det/DT/Definite=Ind", {"subject": "Acme"}), ("the/DET/4/det/DT/Definite=Def", {})],
)
def test_only_indefinite_object_takes_subject_of_support_verb(describe_noun, determiner, expected):
    text = f"Acme/PROPN/2/nsubj made/VERB/0/root {determiner} bid/NOUN/2/obj"
    assert describe_noun(text, "bid") == expected


@pytest.mark.parametrize(
    ("number", "expected"), [("Sing", {"subject": "its", "referent": "Acme"}), ("Plur", {"subject": "its"})]
)
def test_possessive_refers_to_agreeing_subject(describe_noun, number, expected):
    text = f"Acme/PROPN/2/nsubj/_/Number={number} ended/VERB/0/root its/PRON/4/nmod:poss/{ITS} bid/NOUN/2/obj"
    assert describe_noun(text, "bid") == expected


@pytest.mark.parametrize(
    ("subject", "expected"),
    [
        ("it/PRON/4/nsubj/PRP/Number=Sing|Person=3|PronType=Prs", {"subject": "its", "referent": "Acme"}),
        ("Birch/PROPN/4/nsubj", {"subject": "its"}),
    ],
)
def test_possessive_in_reported_speech_needs_a_single_candidate(describe_noun, subject, expected):
    text = (
        f"Acme/PROPN/2/nsubj said/VERB/0/root {subject} ended/VERB/2/ccomp "
        f"its/PRON/6/nmod:poss/{ITS} bid/NOUN/4/obj"
    )
    assert describe_noun(text, "bid") == expected
