"""Files that are refused by name, and the selection of a directory's files."""

import gzip

import pytest

from recon_srl.common.errors import InputError
from recon_srl.corpus import Label, Phrase, Sentence, write_labels

CONLLU_ROW = "1\tGo\tgo\tVERB\t_\t_\t0\troot\t_\t_\n"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", rb"{\rtf1\ansi Anna left.\par}", "RTF"),
        ("a", b"%PDF-1.7\n", "PDF"),
        ("a.csv", b"PK\x03\x04\x14\x00", "office file .* zip"),
        ("a.doc", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\x00", "OLE office file"),
        ("a.txt", gzip.compress(b"Go.", mtime=0), r"add \.gz"),
        ("a.json", b'[{"text": "Go."}]', "JSON array"),
        ("a.jsonl", b'{\n  "text": "Go."\n}', "JSON array or multi-line object"),
        ("a.csv", b"document,text,frame,predicate,role\n1,Go.,f1,Go,r1\n", "recon-srl's labels"),
        ("a.csv", b"\xef\xbb\xbfdocument,frame,predicate,buyer\n1,f1,Go,Anna\n", "recon-srl's labels"),
    ],
)
def test_read_refuses_file_and_skips_it_in_directory(
    tmp_path, read_with_stub_parser, caplog, name, content, message
):
    (tmp_path / name).write_bytes(content)
    (tmp_path / "b.txt").write_text("Run.")
    with pytest.raises(InputError, match=message):
        read_with_stub_parser(tmp_path / name)
    assert [sentence.text for sentence, _ in read_with_stub_parser(tmp_path)] == ["Run."]
    assert name in caplog.text


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv", "a.csv.gz"])
def test_read_refuses_own_labels(tmp_path, read_with_stub_parser, name):
    label = Label(sentence=1, text="Go. " * 1000, predicate=Phrase(id=1), frame="f1", arguments=())
    write_labels(tmp_path / name, [(Sentence(()), [label])])
    with pytest.raises(InputError, match="recon-srl's labels"):
        read_with_stub_parser(tmp_path / name)


def test_read_directory_includes_documents_and_suffixless_text(tmp_path, read_with_stub_parser, caplog):
    files = {"1001": b"One", "a.csv": b"text\nTwo", "b.html": b"<p>Three", "c.jsonl": b'{"text": "Four"}'}
    files |= {"d.md": b"*Five*", "binary": b"\x7fELF\x02\x00", "script": b"#!/bin/sh\n", "README.md": b"No"}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    sentences = [sentence for sentence, _ in read_with_stub_parser(tmp_path)]
    assert [sentence.text for sentence in sentences] == ["One", "Two", "Three", "Four", "Five"]
    assert sentences[2].document.id == f"{tmp_path.name}/b.html"
    assert "files: 2" in caplog.text


def test_read_directory_skips_metadata_table_unless_nothing_else_is_read(
    tmp_path, read_with_stub_parser, caplog
):
    (tmp_path / "a.csv").write_text("file,author\nb.conllu,anna\n")
    with pytest.raises(InputError, match="'file', 'author'"):
        read_with_stub_parser(tmp_path)
    (tmp_path / "b.conllu").write_text(CONLLU_ROW)
    assert len(read_with_stub_parser(tmp_path)) == 1
    assert "reader.text_column to one of 'file', 'author'" in caplog.text
    assert len(read_with_stub_parser(tmp_path, format="conllu")) == 1
