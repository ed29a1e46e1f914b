"""Agreement with the independent reference tools, on published corpora."""

import runpy
import shutil
import subprocess
import sys

import pytest

from recon_srl.corpus import Dataset, Reader, read, read_gold

CORPORA = [
    "ewt/dev.conllu.gz",
    "framenet/fulltext-dev.conllu.gz",
    "up/de-up-dev.conllu",
    "up/en_ewt-up-dev.conllu",
]


@pytest.mark.parametrize("name", CORPORA)
def test_propositions_match_reference_scorer(shared, name):
    actual = {}
    for sentence, gold in read_gold(shared / "data" / name):
        for proposition in sentence.propositions:
            frame, roles = gold[proposition.predicate]
            arguments = {i: (roles[i], sentence.get_word(i).relation) for i in proposition.arguments}
            actual[sentence.number, proposition.predicate] = (proposition.lemma, frame, arguments)
    assert actual == runpy.run_path(shared / "tools/propositions.py")["read"](shared / "data" / name)


@pytest.mark.parametrize("name", CORPORA[2:])
def test_sentences_are_independent_of_gold_labels(shared, tmp_path, name):
    gold = shared / "data" / name
    command = [sys.executable, "-B", "-X", "utf8", shared / "tools/blind.py", gold]
    (tmp_path / "blind").write_bytes(subprocess.check_output(command))
    method_inputs = [
        [(s.words, s.propositions, s.text, s.offsets) for s in read(path)]
        for path in (gold, tmp_path / "blind")
    ]
    assert method_inputs[0] == method_inputs[1]


def test_skip_bad_counts_invalid_vietnamese_sentences(shared):
    reader = Reader(skip_bad=True)
    sentences = list(reader.sentences(shared / "data/up/vi_tatoeba-gold.conllup"))
    assert (len(sentences), reader.skipped_) == (321, 57)


@pytest.mark.parametrize(
    ("name", "predicate_count"),
    [
        ("conll2008.conll", 7),
        ("conll2009.conll", 1),
        ("salsa-english.xml", 2),
        ("salsa-german-complexframe.xml", 2),
        ("salsa-german-noncontiguousframe.xml", 3),
        ("framenet", 56),
    ],
)
def test_published_samples_have_expected_predicate_count(
    shared, read_with_stub_parser, name, predicate_count
):
    assert (
        sum(len(gold) for _, gold in read_with_stub_parser(shared / "data/formats" / name)) == predicate_count
    )


def test_ewt_built_from_sources_matches_published_corpus(shared, tmp_path):
    shutil.copy(shared / "data/ewt/sources.tar.xz", tmp_path)
    data = Dataset(name="ewt", root=str(tmp_path))
    assert (
        sum(len(p.arguments) for s in Reader().sentences(*data.files("train")) for p in s.propositions)
        == 53_168
    )
    built, published = read_gold(*data.files("dev")), read_gold(shared / "data/ewt/dev.conllu.gz")
    assert [(s.words, gold) for s, gold in built] == [(s.words, gold) for s, gold in published]
