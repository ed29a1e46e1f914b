"""Tests of OntoNotes, Finnish PropBank and PARSEME files."""

import re

import pytest

from recon_srl.common.errors import InputError
from recon_srl.corpus import Gold, read, read_gold, write_labels
from recon_srl.corpus.sentence import Document


@pytest.fixture
def ontonotes_text(samples_directory):
    return (samples_directory / "talk.v4_gold_conll").read_text()


def mask_words(text):
    return re.sub(r"(?m)^(\w\S+ +\d+ +\d+ +)\S+", r"\1[WORD]", text)


def test_ontonotes_is_read_on_parser_trees(samples_directory, english_parser):
    corpus = read_gold(samples_directory / "talk.v4_gold_conll", parser=english_parser)
    assert [item.get_all_gold() for item in corpus] == [
        {5: Gold("sell.01", {2: "ARG1", 4: "ARG0"}), 6: Gold("sink.01", {2: "ARG1"})},
        {4: Gold("say.01", {1: "ARG1", 3: "ARG0"}), 6: Gold("rise.01", {1: "ARG1", 7: "ARG2"})},
        {2: Gold("decide.01", {1: "ARG0"})},
    ]
    first, second, third = (item.sentence for item in corpus)
    assert (first.text, second.text) == ("The boats that Ida sold sank .", "Prices ( he said ) rose 1/2 ?")
    assert first.propositions[0].spans == {5: (5,), 2: (1, 2), 4: (4,)}
    assert (third.propositions, third.noun_propositions[0].lemma) == ((), "decision")
    assert [(sentence.number, sentence.document) for sentence in (first, second, third)] == [
        (1, Document("bc/talk", {"part": 0})),
        (2, Document("bc/talk", {"part": 1})),
        (3, Document("nw/memo", {"part": 0})),
    ]


def test_propbank_release_with_words_is_parsed(samples_directory, tmp_path, read_with_stub_parser):
    (tmp_path / "a").write_text((samples_directory / "story.gold_skel").read_text().replace("[WORD]", "w"))
    assert read_with_stub_parser(tmp_path / "a")[2].gold == {2: Gold("rise.01", {1: "ARG1"})}


def test_ontonotes_directory_yields_each_sentence_once(ontonotes_text, tmp_path, read_with_stub_parser):
    (tmp_path / "talk.v4_gold_skel").write_text(mask_words(ontonotes_text))
    with pytest.raises(InputError, match="a skeleton needs trees"):
        read_with_stub_parser(tmp_path)
    for suffix in "v4_gold_conll", "v4_auto_conll", "onf", "parse", "prop", "coref", "name":
        (tmp_path / f"talk.{suffix}").write_text(ontonotes_text)
    files = [item.sentence.file for item in read_with_stub_parser(tmp_path)]
    assert files == [f"{tmp_path.name}/talk.v4_gold_conll"] * 3


def test_ontonotes_skeleton_is_joined_with_trees(ontonotes_text, tmp_path, english_parser):
    (tmp_path / "a.gold_conll").write_text(ontonotes_text)
    (tmp_path / "b.gold_skel").write_text(mask_words(ontonotes_text))
    corpus = read_gold(tmp_path / "a.gold_conll", parser=english_parser)
    write_labels(tmp_path / "b.conllu", [(item.sentence, []) for item in corpus])
    assert [gold for _, gold in read_gold(tmp_path / "b.gold_skel")] == [gold for _, gold in corpus]
    with pytest.raises(InputError, match=r"has no a\.conllu"):
        read(tmp_path / "a.gold_conll", trees=str(tmp_path))


def test_finnish_propbank_is_read_as_gold(samples_directory):
    (first, _), (second, gold) = read_gold(samples_directory / "finnish.conllu")
    assert gold == {2: Gold("ostaa.1", {1: "ARG0", 3: "ARGM-TMP"}), 5: Gold("myydä.2", {1: "ARG0"})}
    assert (first.propositions, second.text, second.document.id) == ((), "Aino osti eilen ja myi.", "b1.xml")
    assert "PB" not in repr(second).upper()


def test_finnish_roles_are_not_enhanced_edges_in_plain_conllu(samples_directory):
    assert read(samples_directory / "finnish.conllu", format="conllu")[1].enhanced_edges == ((1, 5, "nsubj"),)


@pytest.mark.parametrize(("edge", "message"), [("4:PBArg_1", "no PBSENSE"), ("9:PBArg_1", "from 1 to 6")])
def test_finnish_propbank_rejects_role_without_predicate(samples_directory, tmp_path, edge, message):
    text = (samples_directory / "finnish.conllu").read_text("utf-8")
    (tmp_path / "a").write_text(text.replace("2:PBArgM_tmp", edge), "utf-8")
    with pytest.raises(InputError, match=f"a:6: .*{message}"):
        read(tmp_path / "a")


def test_directory_includes_cupt_files(tmp_path):
    (tmp_path / "train.cupt").write_text(
        "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE\n"
        "1\tGive\tgive\tVERB\t_\t_\t0\troot\t_\t_\t1:VPC.full\n2\tup\tup\tADP\t_\t_\t1\tcompound:prt\t_\t_\t1\n"
    )
    assert [(sentence.text, sentence.propositions) for sentence in read(tmp_path)] == [("Give up", None)]
