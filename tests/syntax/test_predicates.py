import pytest


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        pytest.param("ne/VERB/0/root te/SCONJ/1/mark iru/VERB/2/fixed", ["ne"], id="fixed"),
        pytest.param(
            "see/VERB/0/root study/VERB/3/compound hall/NOUN/1/obj", ["see"], id="part of a compound"
        ),
        pytest.param("ei/VERB/2/neg tule/VERB/0/root", ["tule"], id="negation verb"),
        pytest.param("working/VERB/2/amod/VBG group/NOUN/0/root", [], id="attributive participle"),
        pytest.param(
            "von/ADP/2/case Bo/PROPN/3/obl gebautes/VERB/4/amod Haus/NOUN/0/root",
            ["gebautes"],
            id="participle with an argument",
        ),
        pytest.param("kaam/NOUN/2/compound karna/VERB/0/root", ["kaam_karna"], id="light verb as head"),
        pytest.param("fark/NOUN/0/root et/VERB/1/compound:lvc", ["fark_et"], id="light verb as dependent"),
        pytest.param("me/PRON/2/expl:pv quejar/VERB/0/root", ["quejar_refl"], id="reflexive, first person"),
        pytest.param(
            "se/PRON/2/compound:prt quejar/VERB/0/root", ["quejar_refl"], id="reflexive, third person"
        ),
        pytest.param(
            "sawfa/PART/2/compound:prt/_/Tense=Fut katab/VERB/0/root", ["katab"], id="tense particle"
        ),
        pytest.param(
            "backed/VERB/0/root/_/_/back back/ADP/1/compound:prt",
            ["back_back"],
            id="particle that begins the verb",
        ),
    ],
)
def test_predicates_and_their_lemmas(describe_clauses, text, expected):
    assert list(describe_clauses(text)) == expected


@pytest.mark.parametrize(
    "text",
    [
        pytest.param("Bo/PROPN/4/nsubj is/AUX/4/cop in/ADP/4/case port/NOUN/0/root", id="UD"),
        pytest.param("Bo/PROPN/2/nsubj is/AUX/0/root in/ADP/2/prep port/NOUN/3/pobj", id="spaCy"),
    ],
)
def test_copula_finds_its_predicative_in_every_scheme(describe_clauses, text):
    assert describe_clauses(text, copulas=True) == {"is": {"subject": "Bo", "predicative": "in port"}}
