import pytest


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        pytest.param("ev/NOUN/2/nsubj v/VERB/0/root/_/Voice=CauPass", True, id="compound value"),
        pytest.param(
            "Bo/PROPN/2/nsubj v/VERB/0/root/_/Voice=Act hai/AUX/2/aux:pass", False, id="active with aux:pass"
        ),
        pytest.param(
            "se/PRON/2/expl:pass v/VERB/0/root/_/Voice=Act casa/NOUN/2/nsubj:pass",
            True,
            id="reflexive passive",
        ),
        pytest.param("v/VERB/0/root/_/Tense=Past|VerbForm=Part", False, id="participle as main verb"),
        pytest.param(
            "v/VERB/2/advcl/_/Aspect=Perf|VerbForm=Part joan/VERB/0/root",
            False,
            id="participle with aspect only",
        ),
        pytest.param(
            "v/VERB/2/acl/_/Person[psor]=1|Tense=Past|VerbForm=Part kitap/NOUN/0/root",
            False,
            id="participle with person",
        ),
        pytest.param(
            "casa/NOUN/0/root v/VERB/1/acl/_/Gender=Fem|VerbForm=Part", True, id="participle with gender"
        ),
    ],
)
def test_passive_follows_voice_before_relations(describe_clauses, text, expected):
    assert ("passive" in describe_clauses(text)["v"]) == expected
