import pytest

from recon_srl.syntax import Syntax


@pytest.mark.parametrize(
    ("text", "lemma", "expected"),
    [
        pytest.param(
            "go/VERB/0/root to/ADP/4/case the/DET/4/det inn/NOUN/1/obl that/PRON/6/nsubj/WDT"
            " shut/VERB/4/acl:relcl",
            "shut",
            {"subject": "the inn"},
            id="outer preposition",
        ),
        pytest.param(
            "go/VERB/0/root to/ADP/1/prep the/DET/4/det inn/NOUN/2/pobj that/PRON/6/nsubj/WDT"
            " shut/VERB/4/relcl",
            "shut",
            {"subject": "the inn"},
            id="outer preposition, spaCy",
        ),
        pytest.param(
            "shut/VERB/2/acl inn/NOUN/4/obl ni/ADP/2/case go/VERB/0/root",
            "shut",
            {"subject": "inn"},
            id="outer postposition",
        ),
        pytest.param(
            "Bo/PROPN/4/nsubj is/AUX/4/cop a/DET/4/det cook/NOUN/0/root who/PRON/6/nsubj/WP"
            " rows/VERB/4/acl:relcl",
            "rows",
            {"subject": "a cook"},
            id="outer copula",
        ),
        pytest.param(
            "sell/VERB/0/root oil/NOUN/1/obj [/PUNCT/4/punct crude/NOUN/2/appos ]/PUNCT/1/punct"
            " ./PUNCT/1/punct",
            "sell",
            {"object": "oil [ crude ]"},
            id="brackets",
        ),
        pytest.param(
            'read/VERB/0/root "/PUNCT/3/punct Emma/PROPN/1/obj "/PUNCT/3/punct of/ADP/6/case 1815/NUM/3/nmod',
            "read",
            {"object": '" Emma " of 1815'},
            id="quotation marks",
        ),
        pytest.param(
            "buy/VERB/0/root Birch/PROPN/1/dobj </X/4/nmod BIR/PROPN/2/appos >/X/1/dobj",
            "buy",
            {"object": "Birch < BIR >"},
            id="angle brackets",
        ),
        pytest.param(
            "bid/NOUN/0/root by/ADP/1/prep Bo/PROPN/2/pobj to/PART/5/aux buy/VERB/1/relcl/VB oil/NOUN/5/dobj",
            "buy",
            {"subject": "by Bo", "object": "oil"},
            id="agent of a noun",
        ),
        pytest.param(
            "let/VERB/0/root Bo/PROPN/1/obj row/VERB/1/xcomp",
            "let",
            {"complement": "Bo row"},
            id="small clause",
        ),
        pytest.param(
            "send/VERB/0/root e/NOUN/1/dobj -/NOUN/1/dobj mail/NOUN/1/dobj to/ADP/1/prep Bo/PROPN/5/pobj",
            "send",
            {"object": "e - mail", "oblique:to": "to Bo"},
            id="hyphen, spaCy",
        ),
        pytest.param(
            "try/VERB/0/root to/PART/3/aux row/VERB/1/xcomp in/ADP/1/prep May/PROPN/4/pobj",
            "row",
            {"oblique:in": "in May"},
            id="final modifier, spaCy",
        ),
        pytest.param(
            "Bo/PROPN/4/obl ke/ADP/1/case lie/ADP/1/case row/VERB/0/root",
            "row",
            {"oblique:ke_lie": "Bo ke lie"},
            id="compound postposition",
        ),
        pytest.param(
            "row/VERB/0/root out/ADP/1/prep of/ADP/2/prep port/NOUN/3/pobj",
            "row",
            {"oblique:out_of": "out of port"},
            id="compound preposition, spaCy",
        ),
    ],
)
def test_argument_span_covers_exactly_its_phrase(describe_clauses, text, lemma, expected):
    assert describe_clauses(text)[lemma] == expected


def test_separable_verb_span_excludes_its_arguments(make_sentence):
    (clause,) = Syntax().analyse_sentence(
        make_sentence("kauft/VERB/0/root Brot/NOUN/1/oa ein/ADP/1/svp/PTKVZ")
    )
    assert (clause.lemma, clause.span) == ("einkauft", (1, 1))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("row/VERB/0/root to/ADP/4/case the/DET/4/det port/NOUN/1/obl", (3, 4)),
        ("row/VERB/0/root out/ADP/1/prep of/ADP/2/prep port/NOUN/3/pobj", (4, 4)),
        ("port/NOUN/3/obl ni/ADP/1/case row/VERB/0/root", (1, 1)),
        ("row/VERB/0/root boats/NOUN/1/obj", None),
    ],
)
def test_content_span_excludes_the_adposition(make_sentence, text, expected):
    (clause,) = Syntax().analyse_sentence(make_sentence(text))
    assert clause.arguments[0].content_span == expected
