"""`# newdoc` comments and document offsets in CoNLL-U."""

import pytest

from recon_srl.corpus import read


def make_block(comments, *forms, misc="_", head=0):
    rows = [f"{i}\t{form}\t_\tVERB\t_\t_\t{head}\troot\t_\t{misc}\n" for i, form in enumerate(forms, 1)]
    return comments + "".join(rows) + "\n"


def test_newdoc_sets_document_of_following_sentences(tmp_path):
    comments = ["", "# newdoc id = memo 7\n", "# newdocument = x\n", "# newdoc\n", "# newdoc id=b\n\n"]
    (tmp_path / "a").write_text("".join(make_block(comment, "Go") for comment in comments))
    sentences = read(tmp_path / "a")
    assert [s.document and s.document.id for s in sentences] == [None, "memo 7", "memo 7", "2", "b"]
    assert not any(sentence.document_offsets for sentence in sentences)


@pytest.mark.parametrize("name", ["up1-english.conllu", "up1-german.conllu", "up2.conllup"])
def test_newdoc_applies_to_dialects(samples_directory, tmp_path, name):
    text = (samples_directory / name).read_text("utf-8")
    (tmp_path / "a").write_text(text.replace("\n1\t", "\n# newdoc id = d\n1\t", 1), "utf-8")
    assert read(tmp_path / "a")[0].document.id == "d"


def test_document_offsets_slice_joined_sentence_texts(tmp_path):
    multiword_row = "1-2\tzum\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No\n"
    blocks = [
        make_block("# text = Go  now\n", "Go", "now"),
        make_block("# text = Bad\n", "Bad", head=5),
        make_block("# text = Run\n", "Run", misc="SpaceAfter=No"),
        make_block(f"# text = zum\n{multiword_row}", "zu", "dem"),
        make_block("# text = Sit\n", "Sit"),
        make_block("# newdoc\n# text = Eat\n", "Eat"),
    ]
    (tmp_path / "a").write_text("".join(blocks))
    *sentences, last_sentence = read(tmp_path / "a", skip_bad=True)
    words = ["Go  now Bad RunzumSit"[start:end] for s in sentences for start, end in s.document_offsets]
    assert words == ["Go", "now", "Run", "zum", "zum", "Sit"]
    assert last_sentence.document_offsets == ((0, 3),)
