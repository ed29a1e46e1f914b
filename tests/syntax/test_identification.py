from dataclasses import replace

import pytest


@pytest.mark.parametrize(
    ("text", "lemma", "expected"),
    [
        pytest.param(
            "Bo/PROPN/2/nsubj buys/VERB/0/root and/CCONJ/4/cc sells/VERB/2/conj oil/NOUN/2/obj",
            "sells",
            {"subject": "Bo", "object": "oil"},
            id="shared object",
        ),
        pytest.param(
            "Bo/PROPN/2/nsubj buys/VERB/0/root and/CCONJ/2/cc sells/VERB/2/conj oil/NOUN/4/dobj",
            "buys",
            {"subject": "Bo", "object": "oil"},
            id="shared object, spaCy",
        ),
        pytest.param(
            "oil/NOUN/2/obj buys/VERB/0/root and/CCONJ/4/cc sells/VERB/2/conj",
            "sells",
            {"object": "oil"},
            id="shared object, verb-final",
        ),
        pytest.param(
            "Bo/PROPN/2/nsubj came/VERB/0/root and/CCONJ/4/cc sold/VERB/2/conj oil/NOUN/4/obj",
            "came",
            {"subject": "Bo"},
            id="unshared object",
        ),
        pytest.param(
            "oil/NOUN/3/nsubjpass was/AUX/3/auxpass found/VERB/0/root/VBN and/CCONJ/3/cc"
            " sold/VERB/3/conj/VBN by/ADP/5/agent Bo/PROPN/6/pobj",
            "found",
            {"object": "oil", "subject": "by Bo", "passive": True},
            id="shared agent, spaCy",
        ),
        pytest.param(
            "then/ADV/3/advmod Bo/PROPN/3/nsubj ate/VERB/0/root it/PRON/3/obj and/CCONJ/6/cc"
            " left/VERB/3/conj",
            "left",
            {"adverb": "then", "subject": "Bo"},
            id="fronted modifier",
        ),
        pytest.param(
            "oil/NOUN/5/nsubj Bo/PROPN/3/nsubj says/VERB/5/parataxis is/AUX/5/aux rising/VERB/0/root",
            "says",
            {"subject": "Bo", "complement": "is rising"},
            id="split quotation",
        ),
        pytest.param(
            "oil/NOUN/2/nsubj rose/VERB/0/root Bo/PROPN/4/nsubj left/VERB/2/parataxis",
            "left",
            {"subject": "Bo"},
            id="juxtaposed clause",
        ),
        pytest.param(
            "oil/NOUN/2/nsubj rose/VERB/5/ccomp ;/PUNCT/5/punct Bo/PROPN/5/nsubj sold/VERB/0/root"
            " it/PRON/5/dobj",
            "sold",
            {"subject": "Bo", "object": "it"},
            id="juxtaposed clause, spaCy",
        ),
        pytest.param(
            "left/VERB/2/ccomp said/VERB/0/root/_/VerbForm=Inf",
            "said",
            {"complement": "left"},
            id="verb-final complement",
        ),
        pytest.param(
            "aim/NOUN/5/nsubj:outer may/AUX/5/aux/MD be/AUX/5/cop to/PART/5/mark win/VERB/0/root/VB",
            "win",
            {},
            id="outer subject",
        ),
        pytest.param(
            "aim/NOUN/2/nsubj is/AUX/0/root to/PART/4/aux win/VERB/2/xcomp/VB",
            "win",
            {},
            id="outer subject, spaCy",
        ),
        pytest.param(
            "firm/NOUN/0/root whose/DET/3/poss/WP$ shares/NOUN/4/nsubj fell/VERB/1/relcl",
            "fell",
            {"subject": "whose shares"},
            id="whose",
        ),
        pytest.param(
            "Bo/PROPN/3/nsubjpass was/AUX/3/auxpass waited/VERB/0/root/VBN for/ADP/3/prep",
            "waited",
            {"oblique:for": "Bo", "passive": True},
            id="stranded, passive",
        ),
        pytest.param(
            "inn/NOUN/0/root Bo/PROPN/3/nsubj stays/VERB/1/acl:relcl at/ADP/3/obl",
            "stays",
            {"oblique:at": "inn", "subject": "Bo"},
            id="stranded, relative",
        ),
        pytest.param(
            "oil/NOUN/0/root Bo/PROPN/3/nsubj plans/VERB/1/acl:relcl to/PART/5/mark buy/VERB/3/xcomp/VB",
            "buy",
            {"object": "oil", "subject": "Bo"},
            id="gap in a complement",
        ),
        pytest.param(
            "oil/NOUN/0/root Bo/PROPN/3/nsubj plans/VERB/1/acl:relcl to/PART/5/mark buy/VERB/3/xcomp/VB",
            "plans",
            {"subject": "Bo", "complement": "to buy"},
            id="no gap above it",
        ),
        pytest.param(
            "Bo/PROPN/2/nsubj rowed/VERB/0/root Friday/PROPN/2/npadvmod",
            "rowed",
            {"subject": "Bo", "oblique": "Friday"},
            id="time noun",
        ),
        pytest.param(
            "Bo/PROPN/2/nsubj kept/VERB/0/root Ann/PROPN/2/obj from/SCONJ/5/mark rowing/VERB/2/advcl",
            "rowing",
            {},
            id="gerund after an object",
        ),
        pytest.param(
            "Bo/PROPN/2/nsubj left/VERB/0/root after/SCONJ/4/mark rowing/VERB/2/advcl",
            "rowing",
            {"subject": "Bo"},
            id="gerund without an object",
        ),
        pytest.param(
            "Bo/PROPN/2/nsubj signed/VERB/0/root letter/NOUN/2/obj of/ADP/5/case intent/NOUN/3/nmod"
            " to/PART/7/mark buy/VERB/5/acl/VB oil/NOUN/7/obj",
            "buy",
            {"subject": "Bo", "object": "oil"},
            id="control through nouns",
        ),
        pytest.param(
            "Bo/PROPN/2/nsubj signed/VERB/0/root letter/NOUN/2/dobj of/ADP/3/prep intent/NOUN/4/pobj"
            " to/PART/7/aux buy/VERB/5/relcl/VB oil/NOUN/7/dobj",
            "buy",
            {"subject": "Bo", "object": "oil"},
            id="control through nouns, spaCy",
        ),
        pytest.param(
            "Bo/PROPN/2/nsubj refused/VERB/0/root Ann/PROPN/5/nmod:poss 's/PART/3/case offer/NOUN/2/obj"
            " to/PART/7/mark buy/VERB/5/acl/VB oil/NOUN/7/obj",
            "buy",
            {"subject": "Ann 's", "object": "oil"},
            id="control by a possessor",
        ),
        pytest.param(
            "first/ADJ/2/amod/_/NumType=Ord firm/NOUN/0/root to/PART/4/mark sell/VERB/2/acl/VB"
            " oil/NOUN/4/obj",
            "sell",
            {"subject": "first firm", "object": "oil"},
            id="ranked antecedent",
        ),
    ],
)
def test_clause_has_its_shared_and_understood_arguments(describe_clauses, text, lemma, expected):
    assert describe_clauses(text)[lemma] == expected


def test_enhanced_edges_add_arguments(describe_clauses, make_sentence):
    sentence = make_sentence(
        "Bo/PROPN/2/nsubj vowed/VERB/0/root Ann/PROPN/2/iobj to/PART/5/mark row/VERB/2/xcomp"
    )
    assert describe_clauses(sentence)["row"] == {"subject": "Ann"}
    assert describe_clauses(replace(sentence, enhanced_edges=((1, 5, "nsubj:xsubj"),)))["row"] == {
        "subject": "Bo"
    }
