from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recon_srl.corpus import Proposition, Sentence, Word
from recon_srl.syntax import Syntax
from recon_srl.syntax.schemes import SCHEMES


def get_functions(sentence, **settings):
    return {
        clause.lemma: {each.lemma: each.function for each in clause.arguments}
        for clause in Syntax(**settings).analyse_sentence(sentence)
    }


@pytest.mark.parametrize(
    "text",
    [
        "Ann/PROPN/2/nsubj sold/VERB/0/root books/NOUN/2/obj to/ADP/5/case Bob/PROPN/2/obl",
        "Ann/PROPN/2/nsubj sold/VERB/0/root books/NOUN/2/dobj to/ADP/5/case Bob/PROPN/2/nmod",
        "Ann/PROPN/2/nsubj sold/VERB/0/root books/NOUN/2/dobj to/ADP/2/prep Bob/PROPN/4/pobj",
        "Ann/PROPN/2/sbj sold/VERB/0/root books/NOUN/2/obj to/ADP/2/adv Bob/PROPN/4/pmod",
        "Ann/PROPN/2/sb sold/VERB/0/root books/NOUN/2/oa to/ADP/2/mo Bob/PROPN/4/nk",
        "books/NOUN/3/nsubj:pass were/AUX/3/aux:pass sold/VERB/0/root to/ADP/5/case Bob/PROPN/3/obl"
        " by/ADP/7/case Ann/PROPN/3/obl:agent",
        "books/NOUN/3/nsubjpass were/AUX/3/auxpass sold/VERB/0/root to/ADP/3/prep Bob/PROPN/4/pobj"
        " by/ADP/3/agent Ann/PROPN/6/pobj",
        "books/NOUN/2/sbj were/VERB/0/root/VBD/_/be sold/VERB/2/vc/VBN to/ADP/3/adv Bob/PROPN/4/pmod"
        " by/ADP/3/lgs Ann/PROPN/6/pmod",
        "books/NOUN/2/sb wurden/VERB/0/root/VAFIN/_/werden to/ADP/7/mo Bob/PROPN/3/nk"
        " von/ADP/7/sbp Ann/PROPN/5/nk sold/VERB/2/oc/VVPP",
    ],
    ids=[
        *(f"active {scheme}" for scheme in ("ud2", "ud1", "spacy", "conll", "tiger")),
        *(f"passive {scheme}" for scheme in ("ud2", "spacy", "conll", "tiger")),
    ],
)
def test_functions_are_independent_of_scheme_and_voice(make_sentence, text):
    assert get_functions(make_sentence(text)) == {
        "sold": {"ann": "subject", "books": "object", "bob": "oblique:to"}
    }


@pytest.mark.parametrize(
    ("text", "verb", "expected"),
    [
        ("Ann/PROPN/2/nsubj came/VERB/0/root and/CCONJ/4/cc left/VERB/2/conj", "left", {"ann": "subject"}),
        ("Ann/PROPN/2/nsubj tried/VERB/0/root to/PART/4/mark go/VERB/2/xcomp", "go", {"ann": "subject"}),
        (
            "Ann/PROPN/2/nsubj asked/VERB/0/root Bob/PROPN/2/obj to/PART/5/mark go/VERB/2/xcomp",
            "go",
            {"bob": "subject"},
        ),
        (
            "books/NOUN/0/root that/PRON/4/obj/WDT Ann/PROPN/4/nsubj sold/VERB/1/acl:relcl",
            "sold",
            {"books": "object", "ann": "subject"},
        ),
        ("books/NOUN/0/root stolen/VERB/1/acl/VBN", "stolen", {"books": "object"}),
        (
            "fact/NOUN/0/root that/SCONJ/4/mark Ann/PROPN/4/nsubj left/VERB/1/acl",
            "left",
            {"ann": "subject"},
        ),
        ("Ann/PROPN/2/nsubj gave/VERB/0/root up/ADP/2/compound:prt", "gave_up", {"ann": "subject"}),
        ("meni/VERB/0/root kotiin/NOUN/1/obl/_/Case=Ill", "meni", {"kotiin": "oblique+ill"}),
    ],
    ids=["shared", "subject control", "object control", "gap", "participle", "no gap", "particle", "case"],
)
def test_analyse_finds_arguments_beyond_direct_dependents(make_sentence, text, verb, expected):
    assert get_functions(make_sentence(text))[verb] == expected


def test_copulas_setting_adds_copula_predicates(make_sentence):
    sentence = make_sentence("Ann/PROPN/3/nsubj is/AUX/3/cop tall/ADJ/0/root")
    assert get_functions(sentence) == {}
    assert get_functions(sentence, copulas=True) == {"is": {"ann": "subject", "tall": "predicative"}}


def test_find_setting_replaces_marked_arguments(make_sentence):
    sentence = make_sentence("Ann/PROPN/2/nsubj sold/VERB/0/root books/NOUN/2/obj")
    marked = replace(sentence, propositions=(Proposition(2, "sell", (3,)),))
    assert get_functions(marked) == {"sell": {"books": "object"}}
    assert get_functions(marked, find=True) == get_functions(sentence)


def test_antecedent_span_excludes_relative_clause(make_sentence):
    text = "the/DET/2/det books/NOUN/0/root Ann/PROPN/4/nsubj sold/VERB/2/acl:relcl ./PUNCT/2/punct"
    (clause,) = Syntax().analyse_sentence(make_sentence(text))
    assert [each.span for each in clause.arguments] == [(1, 2), (3, 3)]


def test_unknown_scheme_uses_relations_as_functions(make_sentence):
    sentence = make_sentence("Ann/PROPN/2/k1 sold/VERB/0/main books/NOUN/2/k2")
    assert get_functions(sentence) == {"sold": {"ann": "k1", "books": "k2"}}
    assert not Syntax().analyse_sentence(sentence)[0].known_scheme


@st.composite
def generate_trees(draw):
    scheme = draw(st.sampled_from(SCHEMES))
    order = draw(st.permutations(range(1, draw(st.integers(2, 12)))))
    heads = {word: draw(st.sampled_from([0, *order[:index]])) for index, word in enumerate(order)}
    tags = st.sampled_from(["VERB", "VERB", "AUX", "NOUN", "ADP", "ADV", "CCONJ"])
    relations = st.sampled_from(sorted(scheme.relations))
    return Sentence(
        tuple(Word("w", "werden", draw(tags), "_", "_", heads[i], draw(relations)) for i in sorted(heads))
    )


@given(st.lists(generate_trees(), min_size=5, max_size=5), st.booleans())
def test_argument_spans_are_in_bounds_for_random_trees(sentences, copulas):
    for clause in Syntax(copulas=copulas).analyse(sentences):
        ids = [each.id for each in clause.arguments]
        assert ids == sorted(set(ids) - {clause.predicate})
        for each in clause.arguments:
            assert 1 <= each.span[0] <= each.content <= each.span[1] <= len(clause.sentence.words)


@pytest.mark.parametrize(
    ("text", "lemma"),
    [
        ("kauft/VERB/0/root/VVFIN/_/kaufen ein/ADP/1/svp/PTKVZ", "einkaufen"),
        ("kauft/VERB/0/root/VVFIN/_/einkaufen ein/ADP/1/compound:prt/PTKVZ", "einkaufen"),
        ("belt/VERB/0/root/_/_/op_bellen op/ADP/1/compound:prt", "op_bellen"),
        ("Ich/PRON/2/sb habe/AUX/0/root/VAFIN/_/haben Zeit/NOUN/2/oa", "haben"),
        (
            "Ich/PRON/2/sb habe/AUX/0/root/VAFIN/_/haben es/PRON/4/oa gekauft/VERB/2/oc/VVPP/_/kaufen",
            "kaufen",
        ),
    ],
)
def test_predicate_lemma_is_independent_of_annotation(make_sentence, text, lemma):
    assert list(get_functions(make_sentence(text))) == [lemma]
