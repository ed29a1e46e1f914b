import json

import pytest

from recon_srl import read
from recon_srl.corpus import Reader
from recon_srl.pipeline.model_reader import ModelReader

PARSER = "en_core_web_sm"
NAMED = {"text_column": "body", "id_column": "key"}
NUMBERED = {"text_column": 2, "id_column": 1}
LINES = {"format": "lines"}


def make_reader(training_settings, **settings):
    pytest.importorskip(PARSER)
    training_config = {"reader": {"parser": PARSER, **training_settings}}
    return ModelReader.from_training_config(Reader(**settings), training_config)


@pytest.mark.parametrize(
    ("training_settings", "settings", "name", "content", "expected"),
    [
        (NAMED, {}, "a.csv", "key,text,body\nk,No.,We left.\n", [("k", "We left.")]),
        (NAMED, {}, "a.csv", "id,text\n7,We left.\n", [("7", "We left.")]),
        (NAMED, {}, "a.csv", "id,body\n7,We left.\n", [("7", "We left.")]),
        (NAMED, {}, "a.jsonl", '{"key": "k", "body": "We left."}\n', [("k", "We left.")]),
        (NAMED, {}, "a.txt", "We left.\n", [("a.txt", "We left.")]),
        (NAMED, {"text_column": "note"}, "a.csv", "key,note,body\nk,Yes.,No.\n", [("k", "Yes.")]),
        (NUMBERED, {}, "a.tsv", "7\tWe left.\n8\tThey won.\n", [("7", "We left."), ("8", "They won.")]),
        (NUMBERED, {}, "a.csv", "text,user\nWe left.,anna\n", [("1", "We left.")]),
        (LINES, {}, "a.txt", "We left. They won.\n", [("a.txt", "We left. They won.")]),
        (LINES, {"format": "text"}, "a.txt", "We left. I won.", [("a.txt", "We left."), ("a.txt", "I won.")]),
        (LINES, {}, "a.csv", "id,text\n7,We left.\n", [("7", "We left.")]),
    ],
)
def test_training_settings_apply_where_input_allows(
    tmp_path, training_settings, settings, name, content, expected
):
    (tmp_path / name).write_text(content)
    sentences = make_reader(training_settings, **settings).sentences(tmp_path / name)
    assert [(s.document.id if s.document else s.file, s.text) for s in sentences] == expected


@pytest.mark.parametrize("training_settings", [NAMED, NUMBERED, LINES])
def test_training_settings_do_not_affect_conllu(demo_file, training_settings):
    assert list(make_reader(training_settings).sentences(demo_file)) == read(demo_file)


def test_label_command_reuses_training_columns(run_cli, tmp_path):
    pytest.importorskip(PARSER)
    (tmp_path / "a.csv").write_text("key,body\nk,Acme bought Birch.\n")
    settings = f"reader.parser={PARSER} reader.text_column=body reader.id_column=key roles=deep frames=lemma"
    run_cli("train", "a.csv", "--out", "model", *settings.split())
    run_cli("label", "model", "a.csv", "--out", "a.jsonl")
    assert json.loads((tmp_path / "a.jsonl").read_text())["document"] == "k"


@pytest.mark.parametrize(("training_settings", "settings"), [(LINES, {}), ({}, LINES)])
def test_lines_format_applies_to_strings(training_settings, settings):
    texts = ["We left. They won.\n\n  It rained\n", "Go."]
    sentences = list(make_reader(training_settings, **settings).read_texts(texts))
    assert [(item.number, item.document.id, item.text) for item in sentences] == [
        (1, "1", "We left. They won."),
        (2, "1", "It rained"),
        (3, "2", "Go."),
    ]
    assert texts[0][slice(*sentences[1].document_offsets[1])] == "rained"
    assert len(list(make_reader(LINES, format="text").read_texts(texts))) == 4
