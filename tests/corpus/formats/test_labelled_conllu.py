import subprocess
import sys
from dataclasses import replace

import conllu
import pytest

from recon_srl.corpus import Argument, Gold, Label, Phrase, read, read_gold, write_labels
from recon_srl.corpus.sentence import Document

UD_TEXT = """\
# sent_id = a
# text = We don't.
1 We we PRON _ _ 2 nsubj _ _
2-3 don't _ _ _ _ _ _ _ SpaceAfter=No
2 do do VERB _ _ 0 root _ _
3 n't not PART _ _ 2 advmod _ _
4 . . PUNCT _ _ 2 punct _ SpaceAfter=No

"""
UD_TEXT = "".join(line if line[0] == "#" else line.replace(" ", "\t") for line in UD_TEXT.splitlines(True))
ARGUMENT = Argument(id=1, role="r1", role_name="oblique:in", slot="f1.r1", slot_name="a|b, c=d")
LABEL = Label(
    sentence=1, predicate=Phrase(id=2), frame="f1", frame_name="Cafe\u0301 x", arguments=(ARGUMENT,)
)


def write_sentences(path, sentences):
    write_labels(path, ((sentence, [LABEL]) for sentence in sentences))
    return conllu.parse(path.read_text("utf-8"))


def assert_valid(path, level):
    pytest.importorskip("udtools")
    arguments = ["-m", "udtools.cli", "--lang", "ud", "--level", str(level), str(path)]
    process = subprocess.run([sys.executable, *arguments], capture_output=True, text=True)
    assert "PASSED" in process.stdout + process.stderr, process.stderr


def test_output_has_names_and_reads_back_ids(tmp_path):
    (tmp_path / "in.conllu").write_text(UD_TEXT)
    (block,) = write_sentences(tmp_path / "out.conllu", read(tmp_path / "in.conllu"))
    assert block[0]["misc"]["RoleName"] == "2:oblique:in"
    assert block[0]["misc"]["SlotName"] == "2:a%7Cb%2C%20c%3Dd"
    assert block[2]["misc"]["FrameName"] == "Caf\u00e9%20x"
    ((sentence, gold),) = read_gold(tmp_path / "out.conllu")
    assert gold == {2: Gold("f1", {1: "r1"})}
    write_labels(tmp_path / "again.conllu", [(sentence, [])])
    assert "Name=" not in (tmp_path / "again.conllu").read_text("utf-8")


def test_concatenated_ud_files_pass_level_2(tmp_path):
    no_comments = UD_TEXT[UD_TEXT.index("1\t") :]
    contents = [UD_TEXT, UD_TEXT.replace("= a", "= a-2"), UD_TEXT, no_comments]
    paths = [tmp_path / f"file {index}.conllu" for index in range(len(contents))]
    for path, content in zip(paths, contents, strict=True):
        path.write_text(content)
    blocks = write_sentences(tmp_path / "out.conllu", read(*paths))
    assert [block.metadata["sent_id"] for block in blocks] == ["a", "a-2", "a-2-2", "file_3.conllu-1"]
    assert [block.metadata["newdoc id"] for block in blocks] == [path.name for path in paths]
    assert {tuple(block.metadata) for block in blocks} == {("newdoc id", "sent_id", "text")}
    assert {block.metadata["text"] for block in blocks} == {"We don't."}
    assert_valid(tmp_path / "out.conllu", 2)


def test_sentences_with_several_roots_pass_level_1(tmp_path, make_sentence):
    sentence = make_sentence("Go/VERB/0/root stop/VERB/0/root")
    sentences = [
        replace(sentence, number=i, document=Document(name)) for i, name in enumerate(["a\nb", "c", "c"])
    ]
    blocks = write_sentences(tmp_path / "out.conllu", sentences)
    assert [block.metadata.get("newdoc id") for block in blocks] == ["a b", "c", None]
    assert_valid(tmp_path / "out.conllu", 1)


def test_spacy_parses_pass_level_1(tmp_path):
    nlp = pytest.importorskip("en_core_web_sm").load()
    sentences = read(nlp("We don't\nsell  cafe\u0301s\u00a0here.\tThey left # 3\u2028today."))
    blocks = write_sentences(tmp_path / "out.conllu", [s for s in sentences if len(s.words) > 1])
    assert blocks[0].metadata["text"].startswith("We don't sell caf\u00e9s")
    assert_valid(tmp_path / "out.conllu", 1)
