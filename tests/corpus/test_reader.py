"""Tests of the reader: source types, encoding and whitespace variants, and malformed files."""

import gzip
import io
import logging
import os
import subprocess
import sys
import threading
from dataclasses import replace
from unicodedata import normalize

import pytest

from recon_srl.common.errors import InputError, ReconError, SettingError
from recon_srl.corpus import Reader, read, read_gold
from recon_srl.corpus.limits import MAX_BLOCK_LINES, MAX_DEPTH, MAX_LINE_CHARACTERS, MAX_WORDS

TABULAR_SAMPLES = [
    "plain.conllu",
    "up1-english.conllu",
    "up1-german.conllu",
    "up2.conllup",
    "conll2008.txt",
    "conll2009.txt",
    "story.gold_skel",
    "finnish.conllu",
    "semeval.txt",
]
TEXT_VARIANTS = {
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "no final line end": str.rstrip,
    "extra blank lines": lambda text: "\n" + text.replace("\n\n", "\n \n\t\n\n"),
    "trailing white space": lambda text: text.replace("\n", "\t \n"),
    "padded cells": lambda text: text.replace("\t", " \t "),
    "decomposed accents": lambda text: normalize("NFD", text),
    "upper-case relations": lambda text: text.replace("\tnsubj\t", "\tNSUBJ\t"),
}


def read_content(path, **settings):
    return [(replace(sentence, file="", source=""), gold) for sentence, gold in read_gold(path, **settings)]


def make_conllu_rows(*heads):
    return "".join(f"{i}\tw\t_\tVERB\t_\t_\t{head}\tdep\t_\t_\n" for i, head in enumerate(heads, 1))


@pytest.mark.parametrize("variant", TEXT_VARIANTS)
@pytest.mark.parametrize("name", TABULAR_SAMPLES)
def test_read_accepts_encoding_and_whitespace_variants(samples_directory, tmp_path, name, variant):
    trees = str(samples_directory / "story.conllu")
    (tmp_path / "corpus").write_bytes(
        TEXT_VARIANTS[variant]((samples_directory / name).read_text("utf-8")).encode()
    )
    assert read_content(tmp_path / "corpus", trees=trees) == read_content(
        samples_directory / name, trees=trees
    )


def test_read_accepts_multiple_roots_missing_lemmas_and_soft_hyphen(tmp_path):
    (tmp_path / "a").write_text(make_conllu_rows(0, 0, 2).replace("\tw\t", "\t\xad\t", 1), "utf-8")
    (sentence,) = read(tmp_path / "a")
    assert [(word.lemma, word.head) for word in sentence.words] == [("\xad", 0), ("w", 0), ("w", 2)]
    assert sentence.offsets == ((0, 1), (2, 3), (4, 5))


def test_read_accepts_gzip_stdin_and_named_pipe(samples_directory, tmp_path, monkeypatch):
    data = (samples_directory / "up1-german.conllu").read_bytes()
    (tmp_path / "mein Korpus (2).gz").write_bytes(gzip.compress(data))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    expected = read_content(samples_directory / "up1-german.conllu")
    assert read_content(tmp_path / "mein Korpus (2).gz") == read_content("-") == expected
    if hasattr(os, "mkfifo"):
        os.mkfifo(tmp_path / "pipe")
        threading.Thread(target=(tmp_path / "pipe").write_bytes, args=[data], daemon=True).start()
        assert read_content(tmp_path / "pipe") == expected


@pytest.mark.parametrize("name", ["Copying machines.txt", "license-agreement.txt", "readme.2020.conllu"])
def test_read_includes_file_with_ignored_name_prefix(tmp_path, name):
    (tmp_path / name).write_text(make_conllu_rows(0))
    assert len(read(tmp_path)) == 1


def test_read_directory_sorts_files_and_skips_non_corpora(tmp_path, caplog):
    (tmp_path / "b").mkdir()
    for name in ("c.conllu", "b/a.conll", "a.txt", "README.txt", ".hidden.conllu", "picture.png"):
        (tmp_path / name).write_text(make_conllu_rows(0))
    (tmp_path / "stats.xml").write_text("<treebank/>")
    (tmp_path / "empty.txt").touch()
    with caplog.at_level(logging.WARNING):
        assert [sentence.file for sentence in read(tmp_path)] == [
            f"{tmp_path.name}/{name}" for name in ("a.txt", "b/a.conll", "c.conllu")
        ]
    assert "Skipped non-corpus files: 2" in caplog.text


def test_read_mixes_annotated_and_unannotated_files(samples_directory):
    sentences = read(samples_directory / "plain.conllu", [samples_directory / "up1-german.conllu"])
    assert [(sentence.number, sentence.propositions is None) for sentence in sentences] == [
        (1, True),
        (2, True),
        (1, False),
        (2, False),
    ]


def test_reader_yields_sentences_before_later_error(tmp_path):
    (tmp_path / "a").write_text(make_conllu_rows(0) + "\n" + make_conllu_rows(1))
    sentences = Reader().sentences(tmp_path / "a")
    assert next(sentences).number == 1
    with pytest.raises(InputError):
        next(sentences)


def test_reader_skips_and_counts_invalid_sentences(tmp_path, caplog):
    (tmp_path / "a").write_text(
        "\n".join(
            [
                make_conllu_rows(2, 1),
                make_conllu_rows(0),
                "# only a comment\n",
                make_conllu_rows(9),
                make_conllu_rows(0),
            ]
        )
    )
    reader = Reader(skip_bad=True)
    with caplog.at_level(logging.WARNING):
        assert [sentence.number for sentence in reader.sentences(tmp_path / "a")] == [2, 5]
    assert reader.skipped_ == 2
    assert len(caplog.records) == 1


@pytest.mark.parametrize(
    ("name", "old_text", "new_text", "line", "expected_message"),
    [
        ("plain.conllu", "\t0\troot\t0:root\tGloss", "\t6\troot\t0:root\tGloss", 7, "cycle: 4 -> 6 -> 4"),
        ("plain.conllu", "\t6\tdet", "\t60\tdet", 9, "head 60 is out of range"),
        ("plain.conllu", "\t6\tdet", "\t_\tdet", 9, "as the head, found '_'"),
        ("plain.conllu", "\t", " ", 3, "spaces in place of tabs"),
        ("plain.conllu", "\t6:det\t_", "", 9, "expected 10 columns"),
        ("plain.conllu", "\t6:det\t_", "\t6:det\t_\tstray", 9, "expected 10 columns"),
        ("plain.conllu", "\n\n# sent_id = s2", "\n# sent_id = s2", 14, "is a blank line missing"),
        ("plain.conllu", "5\tthe\t", "five\tthe\t", 9, "expected word id 5"),
        ("plain.conllu", "5\tthe\t", "5\t\t", 9, "form is empty"),
        ("plain.conllu", "2-3", "2-30", 5, "extends beyond"),
        ("up1-english.conllu", "\tR-ARG0\t_\t_", "\tR-ARG0", 9, "3 more: an argument column"),
        ("up1-english.conllu", "bid.01", "_", 7, "2 more: an argument column"),
        ("up1-german.conllu", "\tA4", "\tA4\tA1", 10, "expected 11 columns"),
        ("up2.conllup", "A1:3\t", "A1:\t", 4, "such as A0:1|A1:3"),
        ("up2.conllup", "A1:3\t", "A1:5\t", 4, "word id from 1 to 4"),
        ("up2.conllup", "FORM LEMMA UPOS XPOS FEATS HEAD DEPREL ", "", 1, "stand-off"),
        ("conll2008.txt", "\t_\tA1", "\tA1", 8, "expected 14 columns"),
        ("conll2009.txt", "\t", " ", 1, "spaces in place of tabs"),
        ("conll2009.txt", "\t", '"\t"', 1, "expected word id 1"),
        ("story.gold_skel", "-       *)\nstory  0  5", "-       *\nstory  0  5", 4, "ARG1 is never closed"),
        ("story.gold_skel", "(C-V*)", "(C-V*))", 6, "expected spans"),
        ("story.gold_skel", "rise.01   (V*)", "rise.01   (V*", 11, "never closed"),
        ("story.gold_skel", "story  2  0", "#story  2  0", 11, "has 1 words"),
        ("semeval.txt", "#20001003", "#20001009", 1, "no sentence #20001009"),
        ("semeval.txt", "4_5", "4_7", 2, "out of range"),
        ("semeval.txt", "firm-:-2-:-Buyer", "firm:2", 2, "expected an argument"),
        ("salsa.xml", "</terminals>", "", 24, "not well-formed"),
        ("salsa.xml", 'word="die"', "", 12, "<t> has no word"),
        ("framenet/lu/lu7.xml", 'start="15"', 'start="x"', 20, "character offsets"),
    ],
)
def test_read_error_reports_file_line_and_reason(
    samples_directory, tmp_path, read_with_stub_parser, name, old_text, new_text, line, expected_message
):
    (tmp_path / "a").write_text(
        (samples_directory / name).read_text("utf-8").replace(old_text, new_text), "utf-8"
    )
    with pytest.raises(InputError) as error_info:
        read_with_stub_parser(tmp_path / "a", trees=str(samples_directory / "story.conllu"))
    assert expected_message in error_info.value.message
    assert str(error_info.value).startswith(f"{tmp_path / 'a'}:{line}: ")


@pytest.mark.parametrize(
    ("name", "make_bytes", "message"),
    [
        ("a", lambda text: text.encode("latin-1"), "a:2: this is not UTF-8"),
        ("a", lambda text: text.encode("utf-16"), "a:1: this is not UTF-8"),
        ("a", lambda text: text.encode("utf-16-le"), "a:1: this is not UTF-8"),
        (
            "a.gz",
            lambda text: gzip.compress((text * 500).encode())[:-30],
            r"a.gz:\d+: the gzip file is truncated",
        ),
        ("a.gz", str.encode, "gzip file is damaged"),
        ("a", lambda _: b"", "no sentences"),
        ("a.conllu", lambda _: b"# a comment\n\n", "no sentences"),
        ("a.conllu", lambda _: b"Just some prose.\n", "expected 10 columns"),
        ("a.xml", lambda _: b"<html/>", "not SALSA"),
        ("a", lambda _: make_conllu_rows(*[0] * (MAX_WORDS + 1)).encode(), "words, and the limit"),
        ("a", lambda _: make_conllu_rows(*range(MAX_DEPTH + 1)).encode(), "deep, and the limit"),
        ("a.conllu", lambda _: b"#\n" * (MAX_BLOCK_LINES + 1), "no blank line ends"),
        ("a", lambda _: b"a" * MAX_LINE_CHARACTERS, "line reaches the limit"),
        ("a.xml", lambda _: b"<corpus>" * 5000 + b"</corpus>" * 5000, "depth"),
    ],
)
def test_read_rejects_unreadable_file(samples_directory, tmp_path, name, make_bytes, message):
    (tmp_path / name).write_bytes(make_bytes((samples_directory / "plain.conllu").read_text("utf-8")))
    with pytest.raises(InputError, match=message):
        read(tmp_path / name)


def test_read_accepts_sentence_at_size_limits(tmp_path):
    (tmp_path / "a").write_text(make_conllu_rows(*range(MAX_DEPTH), *[1] * (MAX_WORDS - MAX_DEPTH)))
    assert len(read(tmp_path / "a")[0].words) == MAX_WORDS


@pytest.mark.parametrize("source", ["missing.conllu", "~draft.conllu", "prose, not a path " * 100, 7])
def test_read_rejects_invalid_source(source):
    with pytest.raises(ReconError, match=r"no such file|too long|expected a path"):
        read(source)


@pytest.mark.parametrize("settings", [{"format": "xml"}, {"syntax": "best"}, {"skip": True}])
def test_read_rejects_invalid_settings(samples_directory, settings):
    with pytest.raises(SettingError, match=next(iter(settings))):
        read(samples_directory / "plain.conllu", **settings)


def test_read_xml_ignores_external_entity(samples_directory, tmp_path, read_with_stub_parser):
    (tmp_path / "private.txt").write_text("private")
    doctype = f'<!DOCTYPE lexUnit [<!ENTITY word SYSTEM "{(tmp_path / "private.txt").as_uri()}">]>\n<lexUnit'
    text = (
        (samples_directory / "framenet/lu/lu7.xml")
        .read_text()
        .replace("<lexUnit", doctype)
        .replace("today .", "&word;")
    )
    (tmp_path / "a.xml").write_text(text)
    assert read_with_stub_parser(tmp_path / "a.xml")[0].sentence.text == "She handed in the keys"


def test_read_xml_rejects_exponential_entity_expansion(tmp_path):
    entities = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(10))
    (tmp_path / "a.xml").write_text(
        f'<!DOCTYPE corpus [<!ENTITY e0 "word">{entities}]><corpus name="&e10;"/>'
    )
    with pytest.raises(InputError, match="not well-formed"):
        read(tmp_path / "a.xml")


def test_read_treebank_imports_no_heavy_library(samples_directory):
    code = "import sys; from recon_srl.corpus import read; read(sys.argv[1]); print(*sys.modules)"
    loaded_modules = subprocess.check_output(
        [sys.executable, "-c", code, samples_directory / "plain.conllu"], text=True
    ).split()
    assert "recon_srl.corpus" in loaded_modules
    assert not {"torch", "spacy", "lxml", "pooch"} & set(loaded_modules)
