"""Tests of documents that share an id."""

import pytest

from recon_srl.corpus import read, write_labels
from recon_srl.corpus.texts import iterate_text_items


@pytest.mark.parametrize(
    ("filename", "content"),
    [
        ("a.csv", "id,text\n7,Go\n7,Go\n8,Run\n7,Stop\n"),
        (
            "a.jsonl",
            '{"id":7,"text":"Go"}\n{"id":"7","text":"Go"}\n{"id":8,"text":"Run"}\n{"id":7.0,"text":"Stop"}',
        ),
    ],
)
def test_rows_with_same_id_stay_separate_documents(
    tmp_path, read_with_stub_parser, caplog, filename, content
):
    (tmp_path / filename).write_text(content)
    sentences = [item.sentence for item in read_with_stub_parser(tmp_path / filename)]
    expected = [("7", "Go"), ("7", "Go"), ("8", "Run"), ("7", "Stop")]
    assert [(sentence.document.id, sentence.text) for sentence in sentences] == expected
    assert "repeat an earlier id: 2, such as '7'" in caplog.text
    write_labels(tmp_path / "out.conllu", [(sentence, []) for sentence in sentences])
    assert (tmp_path / "out.conllu").read_text().count("# newdoc id") == 4
    assert [sentence.document_offsets[0][0] for sentence in read(tmp_path / "out.conllu")] == [0] * 4


@pytest.mark.parametrize(("ids", "expects_warning"), [(["a", "a"], True), (["a", "b"], False), (None, False)])
def test_texts_warn_only_on_duplicate_ids(caplog, ids, expects_warning):
    assert len(list(iterate_text_items(["Go.", "Run."], ids, None))) == 2
    assert ("repeat an earlier id" in caplog.text) is expects_warning
