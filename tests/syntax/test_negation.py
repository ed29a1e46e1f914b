import pytest


@pytest.mark.parametrize(
    ("text", "lemma", "expected"),
    [
        pytest.param("gelmedi/VERB/0/root/_/Polarity=Neg", "gelmedi", True, id="feature on the verb"),
        pytest.param("ei/AUX/2/aux/_/Polarity=Neg tule/VERB/0/root", "tule", True, id="auxiliary"),
        pytest.param("never/ADV/2/neg rows/VERB/0/root", "rows", True, id="relation"),
        pytest.param("Bo/PROPN/2/sbj rows/VERB/0/root not/ADV/2/adv/RB", "rows", True, id="tag and lemma"),
        pytest.param("sold/VERB/0/root no/DET/3/det/DT oil/NOUN/1/obj", "sold", True, id="negative object"),
        pytest.param(
            "will/AUX/3/aux not/PART/3/advmod/_/Polarity=Neg eat/VERB/0/root/VB and/CCONJ/5/cc"
            " row/VERB/3/conj/VB",
            "row",
            True,
            id="shared auxiliary",
        ),
        pytest.param(
            "never/ADV/2/neg ate/VERB/0/root/VBD or/CCONJ/2/cc/CC rowed/VERB/2/conj/VBD",
            "rowed",
            True,
            id="disjunction",
        ),
        pytest.param(
            "never/ADV/2/neg ate/VERB/0/root/VBD and/CCONJ/2/cc/CC rowed/VERB/2/conj/VBD",
            "rowed",
            False,
            id="finite conjunct",
        ),
        pytest.param(
            "will/AUX/3/aux not/PART/3/advmod/_/Polarity=Neg eat/VERB/0/root/VB but/CCONJ/3/cc/CC"
            " row/VERB/3/conj/VB",
            "row",
            False,
            id="adversative",
        ),
        pytest.param(
            "neither/CCONJ/2/preconj/CC ate/VERB/0/root nor/CCONJ/2/cc/CC rowed/VERB/2/conj",
            "rowed",
            True,
            id="nor, spaCy",
        ),
        pytest.param(
            "ate/VERB/0/root nor/CCONJ/1/cc/CC rowed/VERB/1/conj", "ate", False, id="nor of a later conjunct"
        ),
        pytest.param(
            "yemeden/VERB/2/advcl/_/Polarity=Neg geldi/VERB/0/root",
            "geldi",
            False,
            id="negated subordinate clause",
        ),
    ],
)
def test_negation_is_found_in_relations_and_features(describe_clauses, text, lemma, expected):
    assert ("negated" in describe_clauses(text)[lemma]) == expected
