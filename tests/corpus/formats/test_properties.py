"""Round trips of generated corpora, and fuzzing: a corrupted file may raise only InputError."""

import os
import random
from collections import Counter
from unicodedata import normalize

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recon_srl.common.errors import InputError
from recon_srl.corpus import (
    AnnotatedSentence,
    Argument,
    Gold,
    Label,
    Phrase,
    Proposition,
    Sentence,
    Word,
    read_gold,
    read_labels,
    write_jsonl,
    write_labels,
)
from recon_srl.corpus.formats.up1 import write_up1
from recon_srl.corpus.surface import join_with_offsets

FUZZ_ROUNDS = int(os.environ.get("RECON_SRL_FUZZ_ROUNDS", "60"))

# Letters, with every character that is special in some format.
ALPHABET = "aYé漢5#|=,:%+_-.*()\xad "
forms = st.text(ALPHABET, min_size=1, max_size=4).map(lambda text: " ".join(text.split()) or "w")
names = forms.map("n{}".format)


@st.composite
def generate_annotated_sentence(draw):
    ids = range(1, draw(st.integers(1, 6)) + 1)
    order = [0, *draw(st.permutations(ids))]
    heads = {word_id: draw(st.sampled_from(order[:index])) for index, word_id in enumerate(order) if word_id}
    predicates = sorted(draw(st.sets(st.sampled_from(ids), min_size=1)))
    tags = {i: ("VERB", "VB") if i in predicates else ("NOUN", "NN") for i in ids}
    words = tuple(Word(draw(forms), draw(names), *tags[i], "_", heads[i], "dep") for i in ids)
    gold = {i: Gold(draw(names), draw(st.dictionaries(st.sampled_from(ids), names))) for i in predicates}
    propositions = tuple(
        Proposition(i, words[i - 1].lemma.lower(), tuple(sorted(gold[i].roles))) for i in gold
    )
    text, offsets = join_with_offsets([word.form for word in words])
    return AnnotatedSentence(Sentence(words, propositions, text=text, offsets=offsets), gold)


def get_comparable_fields(corpus):
    return [(s.words, s.propositions, s.text, s.offsets, gold) for s, gold in corpus]


@pytest.fixture(scope="module")
def output_directory(tmp_path_factory):
    return tmp_path_factory.mktemp("round-trips")


@given(st.lists(generate_annotated_sentence(), min_size=1, max_size=3))
def test_table_formats_round_trip(output_directory, convert_gold_to_labels, corpus):
    write_up1(output_directory / "up1.gz", corpus)
    write_labels(output_directory / "conllu", convert_gold_to_labels(corpus), format="conllu", overwrite=True)
    write_labels(
        output_directory / "conll2009", convert_gold_to_labels(corpus), format="conll2009", overwrite=True
    )
    for name in ("up1.gz", "conllu", "conll2009"):
        assert get_comparable_fields(read_gold(output_directory / name)) == get_comparable_fields(corpus)


texts = st.text(max_size=8) | st.sampled_from(["\n\u0303", "\x85\u2029", normalize("NFD", "é"), "\udce9"])
phrase_fields = {
    "id": st.integers(1, 99),
    "text": texts,
    "span": st.tuples(st.integers(0, 9), st.integers(0, 9)),
}
arguments = st.builds(Argument, **phrase_fields, role=texts, slot=texts, probability=st.floats(0, 1))
labels = st.builds(
    Label,
    file=texts,
    sent_id=st.none() | texts,
    predicate=st.builds(Phrase, **phrase_fields),
    frame=texts,
    known=st.booleans(),
    arguments=st.lists(arguments, max_size=2).map(tuple),
)


@given(st.lists(labels, max_size=3))
def test_jsonl_round_trips(output_directory, expected_labels):
    write_jsonl(output_directory / "labels", expected_labels)
    assert list(read_labels(output_directory / "labels")) == expected_labels


CORRUPTION_BYTES = [
    *(bytes([byte]) for byte in b'\t\n\r _-.:|#*()<>"=,+01Y\xff\0'),
    b"",
    b"\n\n",
    b"9" * 5000,
    "²".encode(),
]


def corrupt_bytes(data, rng):
    for _ in range(rng.randint(1, 3)):
        start, copy_start = rng.randrange(len(data) + 1), rng.randrange(len(data) + 1)
        replacement = (
            rng.choice(CORRUPTION_BYTES)
            if rng.random() < 0.8
            else data[copy_start : copy_start + rng.randint(1, 60)]
        )
        data = data[:start] + replacement + data[start + rng.choice([0, 1, 1, 1, 2, 30]) :]
    return data


@pytest.mark.parametrize(
    ("name", "format"),
    [
        ("plain.conllu", "conllu"),
        ("plain.conllu", "text"),
        ("plain.conllu", "lines"),
        ("semeval.txt", "labelled"),
        ("up1-english.conllu", "up1"),
        ("up1-german.conllu", "up1"),
        ("up2.conllup", "up2"),
        ("conll2008.txt", "conll2008"),
        ("conll2009.txt", "conll2009"),
        ("story.gold_skel", "propbank"),
        ("talk.v4_gold_conll", "propbank"),
        ("finnish.conllu", "finnish_propbank"),
        ("semeval.txt", "semeval"),
        ("salsa.xml", "salsa"),
        ("framenet/lu/lu7.xml", "framenet"),
        ("framenet/fulltext/Diary.xml", "framenet"),
    ],
)
def test_read_corrupted_corpus_yields_valid_sentences_or_input_error(
    samples_directory, tmp_path, read_with_stub_parser, convert_gold_to_labels, name, format
):
    trees, path = str(samples_directory / "story.conllu"), tmp_path / "a"
    data = (samples_directory / name).read_bytes()
    if format == "labelled":
        write_labels(
            path,
            convert_gold_to_labels(read_with_stub_parser(samples_directory / name, trees=trees)),
            format="conllu",
        )
        data = path.read_bytes()
    rng, outcomes = random.Random(0), Counter()
    for _ in range(FUZZ_ROUNDS):
        path.write_bytes(corrupt_bytes(data, rng))
        try:
            corpus = read_with_stub_parser(
                path, format=rng.choice(["auto", format]), trees=trees, skip_bad=rng.random() < 0.5
            )
        except InputError:
            outcomes["refused"] += 1
            continue
        outcomes["read"] += 1
        for sentence, _ in corpus:
            ids = range(1, len(sentence.words) + 1)
            assert len(sentence.offsets) == len(ids) > 0
            assert all(i in ids for p in sentence.propositions or () for i in (p.predicate, *p.arguments))
    assert outcomes["read"] and outcomes["refused"]


def test_read_labels_of_corrupted_file_yields_labels_or_input_error(
    samples_directory, tmp_path, convert_gold_to_labels
):
    path, rng, error_count = tmp_path / "a.jsonl", random.Random(0), 0
    write_labels(path, convert_gold_to_labels(read_gold(samples_directory / "up1-german.conllu")))
    data = path.read_bytes()
    for _ in range(FUZZ_ROUNDS):
        path.write_bytes(corrupt_bytes(data, rng))
        try:
            assert all(isinstance(label.predicate.id, int) for label in read_labels(path))
        except InputError:
            error_count += 1
    assert 0 < error_count < FUZZ_ROUNDS
