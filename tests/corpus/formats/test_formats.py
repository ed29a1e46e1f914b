"""Reading the sample of each format, with automatic format detection."""

import logging
import shutil

import pytest

from recon_srl.common.errors import InputError
from recon_srl.corpus import Gold, Proposition, Word, read, read_gold
from recon_srl.corpus.tree import compute_depths, find_span_head


def get_word_texts(sentence):
    return [sentence.text[start:end] for start, end in sentence.offsets]


def test_conllu_reads_words_and_metadata(samples_directory):
    (first, gold), (second, _) = read_gold(samples_directory / "plain.conllu")
    assert (first.propositions, gold, second.propositions) == (None, {}, None)
    assert (first.file, second.number, second.sent_id) == ("plain.conllu", 2, "s2")
    assert first.get_word(1) == Word("Zoë", "Zoë", "PROPN", "NNP", "Number=Sing", 4, "nsubj")
    assert get_word_texts(first) == ["Zoë", "did", "n't", "sell", "the", "café", "."]


@pytest.mark.parametrize("comment", ["# note", "# text = Something else"])
def test_conllu_builds_text_from_tokens_when_comment_is_missing_or_differs(
    samples_directory, tmp_path, comment
):
    original = (samples_directory / "plain.conllu").read_text("utf-8")
    (tmp_path / "a").write_text(original.replace("# text = Zoë didn't sell the café.", comment), "utf-8")
    assert read(tmp_path / "a")[0].text == "Zoë didn't sell the café."


def test_up1_separates_nouns_and_omits_references_and_continuations(samples_directory):
    (first, _), (second, gold) = read_gold(samples_directory / "up1-english.conllu")
    assert first.propositions == ()
    assert second.propositions == (Proposition(4, "make", (1, 6)), Proposition(8, "win", (1,)))
    assert second.noun_propositions == (Proposition(6, "bid", (1,), pos="NOUN"),)
    assert gold.nouns[6] == Gold("bid.01", {1: "ARG0"})
    assert gold == {4: Gold("make.LV", {1: "ARG0", 6: "ARG1"}), 8: Gold("win.01", {1: "ARG0"})}
    assert "ARG0" not in second.source


def test_up1_reads_non_english_layout(samples_directory):
    (first, _), (second, gold) = read_gold(samples_directory / "up1-german.conllu")
    assert (first.propositions, first.sent_id) == ((), "d1")
    assert second.propositions == (Proposition(2, "gehen", (1, 5)),)
    assert gold == {2: Gold("go.01", {1: "A0", 5: "A4"})}
    assert get_word_texts(second) == ["Jörg", "geht", "zum", "zum", "Fluss"]
    assert "go.01" not in second.source


def test_up2_reads_heads_and_spans(samples_directory):
    (first, gold), (second, _) = read_gold(samples_directory / "up2.conllup")
    assert first.propositions == (Proposition(2, "đọc", (1, 3), {1: (1,), 3: (3, 4)}),)
    assert (gold, second.propositions) == ({2: Gold("read.01", {1: "A0", 3: "A1"})}, ())
    assert get_word_texts(first)[0] == "Học sinh"


def test_up2_reads_file_without_role_columns_as_unannotated(tmp_path):
    (tmp_path / "a").write_text("# global.columns = ID HEAD DEPREL FORM NE:TAG\n1\t0\troot\tGo\tO\n")
    (sentence,) = read(tmp_path / "a")
    assert (sentence.words, sentence.propositions) == ((Word("Go", "Go", "X", "_", "_", 0, "root"),), None)


def test_conll2008_reads_split_tokens_and_omits_support_verbs(samples_directory):
    (first, gold), (second, _) = read_gold(samples_directory / "conll2008.txt")
    assert first.text == "Mills took steps , re - hiring weavers"
    assert first.get_word(1) == Word("Mills", "mill", "NOUN", "NNS", "_", 2, "sbj")
    assert first.propositions == (Proposition(7, "hire", (8,)),)
    assert first.noun_propositions == (Proposition(3, "step", (1,), pos="NOUN"),)
    assert gold.nouns[3] == Gold("step.01", {1: "A0"})
    assert (gold, second.propositions) == ({7: Gold("hire.01", {8: "A1"})}, ())


def test_conll2009_propositions_are_independent_of_syntax(samples_directory):
    _, (gold_syntax, gold) = read_gold(samples_directory / "conll2009.txt")
    _, predicted = read(samples_directory / "conll2009.txt", syntax="predicted")
    assert gold_syntax.propositions == predicted.propositions == (Proposition(4, "kaufen", (1, 3)),)
    assert gold == {4: Gold("kaufen.1", {1: "A0", 3: "A1"})}
    assert [word.pos for word in gold_syntax.words] == ["PROPN", "VERB", "NOUN", "VERB", "PUNCT"]
    assert gold_syntax.get_word(3) == Word("Äpfel", "Apfel", "NOUN", "NN", "Acc|Pl", 4, "oa")
    assert predicted.get_word(3) == Word("Äpfel", "Äpfel", "NOUN", "NN", "Nom|Pl", 2, "sb")


def test_conll2009_without_gold_tree_requires_predicted_syntax(tmp_path):
    (tmp_path / "a").write_text("1\tGo\t_\tgo\t_\tVB\t_\t_\t_\t0\t_\tROOT\t_\t_\n")
    assert read(tmp_path / "a", syntax="predicted")[0].propositions is None
    with pytest.raises(InputError, match=r"reader\.syntax=predicted"):
        read(tmp_path / "a")


def test_propbank_finds_trees_in_sibling_file_or_directory(samples_directory, tmp_path):
    skeleton = shutil.copy(samples_directory / "story.gold_skel", tmp_path)
    expected = [{3: Gold("buy.05", {2: "ARG0", 5: "ARG1"})}, {}, {2: Gold("rise.01", {1: "ARG1"})}]
    assert [gold for _, gold in read_gold(samples_directory / "story.gold_skel")] == expected
    assert [gold for _, gold in read_gold(skeleton, trees=str(samples_directory.parent))] == expected
    with pytest.raises(InputError, match=r"no story\.conllu: set reader\.trees"):
        read(skeleton)
    with pytest.raises(InputError, match=r"has 3 sentences, but .*plain\.conllu has 2"):
        read(skeleton, trees=str(samples_directory / "plain.conllu"))


def test_semeval_yields_only_sentences_with_records(samples_directory):
    (first, gold), (second, _) = read_gold(
        samples_directory / "semeval.txt", trees=str(samples_directory / "story.conllu")
    )
    assert first.propositions == (Proposition(3, "buy_back", (2, 5), {3: (3, 6), 2: (2,), 5: (4, 5)}),)
    assert gold == {3: Gold("Commerce_buy", {2: "Buyer", 5: "Goods"})}
    assert (second.number, second.sent_id, second.file) == (3, "20001003", "semeval.txt")


def test_semeval_placeholder_labels_yield_no_gold(samples_directory, tmp_path):
    (tmp_path / "a").write_text("#20001003 2 rise.unkn prices-:-1-:-unkn\n")
    ((sentence, gold),) = read_gold(tmp_path / "a", trees=str(samples_directory / "story.conllu"))
    assert (sentence.propositions[0].arguments, gold) == ((1,), {})
    with pytest.raises(InputError, match=r"reader\.trees"):
        read(tmp_path / "a")


def test_salsa_reads_discontinuous_target_and_roles(samples_directory, german_parser):
    ((sentence, gold),) = read_gold(samples_directory / "salsa.xml", parser=german_parser)
    assert sentence.propositions == (Proposition(2, "aufmachen", (1, 4), {2: (2, 5), 1: (1,), 4: (3, 4)}),)
    assert [(noun.predicate, noun.pos) for noun in sentence.noun_propositions] == [(4, "NOUN")]
    assert gold.nouns[4] == Gold("Buildings", {})
    assert gold == {2: Gold("Opening", {1: "Agent", 4: "Portal"})}
    assert (sentence.sent_id, sentence.get_word(1).relation) == ("s1", "sb")


def test_xml_uses_declared_encoding(samples_directory, tmp_path, read_with_stub_parser):
    text = (samples_directory / "salsa.xml").read_text("utf-8").replace("UTF-8", "ISO-8859-1")
    (tmp_path / "a").write_text(text, "latin-1")
    assert read_with_stub_parser(tmp_path / "a")[0].sentence.get_word(1).form == "Jörg"


def test_framenet_yields_predicates_with_core_elements(samples_directory, english_parser):
    (_, full_text_gold), (exemplar, gold) = read_gold(samples_directory / "framenet", parser=english_parser)
    assert full_text_gold.nouns[2] == Gold("People", {})
    assert full_text_gold == {3: Gold("Resting", {2: "Sleeper"})}
    assert gold == {2: Gold("Handing", {1: "Giver", 5: "Gift"})}
    assert exemplar.propositions == (Proposition(2, "hand", (1, 5), {2: (2, 3), 1: (1,), 5: (4, 5)}),)
    assert (exemplar.number, exemplar.text) == (2, "She handed in the keys today .")


def test_framenet_without_definitions_keeps_all_elements_and_warns(
    samples_directory, tmp_path, read_with_stub_parser, caplog
):
    with caplog.at_level(logging.WARNING):
        ((_, gold),) = read_with_stub_parser(
            shutil.copy(samples_directory / "framenet/fulltext/Diary.xml", tmp_path)
        )
    assert sorted(gold[3].roles.values()) == ["Sleeper", "Time"]
    assert "core or not" in caplog.text


@pytest.mark.parametrize(
    ("span", "head"), [((2, 3, 4), 2), ((3, 4), 4), ((4, 5), 4), ((3, 5), 5), ((2, 6), 2), ((5, 6), 6)]
)
def test_find_span_head_returns_shallowest_content_word(span, head):
    tree = [(0, "root"), (1, "prep"), (4, "det"), (2, "pobj"), (1, "punct"), (1, "advmod")]
    words = [Word("w", "w", "X", "_", "_", head, relation) for head, relation in tree]
    assert find_span_head(span, words, compute_depths(words)) == head
