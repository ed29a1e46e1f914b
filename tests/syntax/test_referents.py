import pytest


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        pytest.param(
            "Acme/PROPN/2/nsubj said/VERB/0/root"
            " it/PRON/4/nsubj/_/Gender=Neut|Number=Sing|Person=3|PronType=Prs v/VERB/2/ccomp"
            " oil/NOUN/4/obj",
            "Acme",
            id="reported subject",
        ),
        pytest.param(
            "Acme/PROPN/2/nsubj said/VERB/0/root"
            " it/PRON/4/nsubj/_/Gender=Neut|Number=Sing|Person=3|PronType=Prs plans/VERB/2/ccomp"
            " v/VERB/4/xcomp",
            "Acme",
            id="through control",
        ),
        pytest.param(
            "banks/NOUN/2/nsubj/_/Number=Plur said/VERB/0/root"
            " it/PRON/4/nsubj/_/Gender=Neut|Number=Sing|Person=3|PronType=Prs v/VERB/2/ccomp"
            " oil/NOUN/4/obj",
            None,
            id="no agreement",
        ),
        pytest.param(
            "Acme/PROPN/2/nsubj told/VERB/0/root Birch/PROPN/2/iobj"
            " it/PRON/5/nsubj/_/Gender=Neut|Number=Sing|Person=3|PronType=Prs v/VERB/2/ccomp"
            " oil/NOUN/5/obj",
            None,
            id="two candidates",
        ),
        pytest.param(
            "Bo/PROPN/2/nsubj said/VERB/0/root"
            " it/PRON/4/nsubj/_/Gender=Neut|Number=Sing|Person=3|PronType=Prs v/VERB/2/ccomp",
            None,
            id="neuter non-agent",
        ),
        pytest.param(
            'Bo/PROPN/2/nsubj said/VERB/0/root "/PUNCT/5/punct'
            " it/PRON/5/nsubj/_/Gender=Neut|Number=Sing|Person=3|PronType=Prs v/VERB/2/ccomp"
            " oil/NOUN/5/obj",
            None,
            id="direct speech, third person",
        ),
        pytest.param(
            'I/PRON/2/nsubj/_/Number=Sing|Person=1|PronType=Prs v/VERB/5/ccomp "/PUNCT/2/punct'
            " Bo/PROPN/5/nsubj said/VERB/0/root",
            "Bo",
            id="direct speech, first person",
        ),
        pytest.param("Bo/PROPN/2/nsubj v/VERB/0/root himself/PRON/2/obj/_/Reflex=Yes", "Bo", id="reflexive"),
    ],
)
def test_referent_is_given_only_where_syntax_settles_it(describe_clauses, text, expected):
    assert describe_clauses(text)["v"].get("referent") == expected
