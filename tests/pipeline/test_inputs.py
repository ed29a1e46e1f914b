from copy import copy
from pathlib import Path

import pytest

from recon_srl import Inducer, ReconError, read_texts

TEXTS = ["Acme bought Birch.", None, "She sold it."]
PARSER = "en_core_web_sm"


@pytest.fixture(scope="module")
def text_model():
    pytest.importorskip(PARSER)
    return Inducer(roles="deep", frames="lemma").fit(read_texts(TEXTS, parser=PARSER))


def get_events(labels):
    return [(label.document, label.predicate.lemma) for label in labels]


@pytest.mark.parametrize("library", [None, "pandas", "polars"])
def test_label_parses_strings_with_training_parser(text_model, library):
    texts = pytest.importorskip(library).Series(TEXTS) if library else iter(TEXTS)
    assert text_model.label(texts) == text_model.labels_
    assert get_events(text_model.labels_) == [("1", "buy"), ("3", "sell")]


def test_label_and_fit_accept_single_string_and_spacy_document(text_model):
    doc = pytest.importorskip(PARSER).load()(TEXTS[0])
    assert text_model.label(TEXTS[0]) == text_model.label(doc) == text_model.labels_[:1]
    assert get_events(Inducer(roles="deep", frames="lemma").fit([doc]).labels_) == [("1", "buy")]
    assert copy(text_model).fit(TEXTS).labels_ == text_model.labels_
    assert text_model.label("") == text_model.label([]) == []


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_label_reads_dataframe_with_training_columns(text_model, library):
    table = pytest.importorskip(library).DataFrame({"Body": TEXTS[:1], "key": ["k"], "year": [1987]})
    with pytest.raises(ReconError, match=r"no column named 'text'.*Body"):
        text_model.label(table)
    model = copy(text_model)
    model.training_config_ = {"reader": {"parser": PARSER, "text_column": "body", "id_column": "key"}}
    assert [(label.document, label.metadata) for label in model.label(table)] == [("k", {"year": 1987})]


@pytest.mark.parametrize("path", ["my notes", "missing.txt", Path("x"), ["a.txt"], [Path("a.txt")]])
def test_label_and_fit_reject_path(text_model, tmp_path, monkeypatch, path):
    monkeypatch.chdir(tmp_path)
    for name in ("my notes", "a.txt"):
        Path(name).write_text("Acme bought Birch.")
    for method in (text_model.label, Inducer().fit):
        with pytest.raises(ReconError, match=r"expected what recon_srl\.read returns"):
            method(path)
