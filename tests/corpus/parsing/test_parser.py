"""Tests of parsing raw text and reading spaCy documents."""

import pickle

import pytest

from recon_srl.common.errors import InputError, MissingExtraError, ModelError
from recon_srl.corpus import Reader, read
from recon_srl.corpus.limits import MAX_PASSAGE_CHARACTERS
from recon_srl.corpus.parsing import parser as parsing
from recon_srl.corpus.parsing import selection


@pytest.fixture
def story_file(tmp_path):
    path = tmp_path / "story.txt"
    path.write_text(
        "The baker sold\n  a cake.  Her neighbour ate it.\n\n\nIt rained in the cafe\u0301.\n", "utf-8"
    )
    return path


def test_read_splits_paragraphs_into_numbered_sentences(story_file, english_parser):
    sentences = read(story_file, parser=english_parser)
    assert [(sentence.number, sentence.text, sentence.propositions) for sentence in sentences] == [
        (1, "The baker sold a cake.", None),
        (2, "Her neighbour ate it.", None),
        (3, "It rained in the café.", None),
    ]
    first_sentence = sentences[0]
    assert [first_sentence.text[start:end] for start, end in first_sentence.offsets] == [
        word.form for word in first_sentence.words
    ]
    assert [(word.lemma, word.pos, word.relation) for word in first_sentence.words if not word.head] == [
        ("sell", "VERB", "root")
    ]


def test_read_lines_format_yields_one_sentence_per_line(story_file, english_parser):
    texts = [sentence.text for sentence in read(story_file, parser=english_parser, format="lines")]
    assert texts == ["The baker sold", "a cake. Her neighbour ate it.", "It rained in the café."]


def test_parse_shard_is_picklable_and_cached(story_file, english_parser, tmp_path, monkeypatch):
    monkeypatch.setenv("RECON_SRL_CACHE", str(tmp_path / "cache"))

    def map_through_pickle(function, shards):
        for shard in shards:
            restored_function, argument = pickle.loads(pickle.dumps((function, shard)))
            yield restored_function(argument)

    parsed = list(Reader(parser=english_parser).sentences(story_file, mapper=map_through_pickle))
    (cache_file,) = (tmp_path / "cache" / "parses").iterdir()
    cache_file.write_bytes(b"damaged")
    assert read(story_file, parser=english_parser) == parsed
    monkeypatch.delattr(parsing, "_load_pipeline")
    assert read(story_file, parser=english_parser) == parsed


def test_corpus_edit_preserves_most_shards(tmp_path, read_with_stub_parser, monkeypatch):
    monkeypatch.setattr(parsing, "SHARD_CHARACTERS", 300)
    paragraphs = [f"This is paragraph number {i}.\n\n" for i in range(300)]
    original_shards, edited_shards = [], []
    (tmp_path / "a").write_text("".join(paragraphs))
    read_with_stub_parser(tmp_path / "a", recorded_shards=original_shards)
    (tmp_path / "a").write_text("".join(["A new beginning.\n\n", *paragraphs]))
    assert len(read_with_stub_parser(tmp_path / "a", recorded_shards=edited_shards)) == 301
    assert len(set(edited_shards) - set(original_shards)) <= 2 < len(edited_shards) / 5


def test_small_files_share_shard_and_preserve_order(samples_directory, story_file, read_with_stub_parser):
    shards = []
    corpus = read_with_stub_parser(
        story_file, story_file, samples_directory / "plain.conllu", story_file, recorded_shards=shards
    )
    assert [sentence.number for sentence, _ in corpus] == [1, 2] * 4
    assert [len(shard.passages) for shard in shards] == [4, 2]


@pytest.mark.parametrize("separator", [" ", "\n"])
def test_read_splits_long_paragraph_at_sentence_boundaries(tmp_path, read_with_stub_parser, separator):
    sentences = ["Extraordinarily long-winded correspondents wrote again."] * 1000
    (tmp_path / "a").write_text(separator.join(sentences))
    passages = [sentence.text for sentence, _ in read_with_stub_parser(tmp_path / "a")]
    assert " ".join(passages) == " ".join(sentences)
    assert all(len(text) <= MAX_PASSAGE_CHARACTERS and text.endswith(".") for text in passages)


@pytest.mark.parametrize("name", ["salsa.xml", "framenet/lu/lu7.xml", None])
def test_read_requires_parser_for_unparsed_formats(samples_directory, story_file, name, monkeypatch):
    pytest.importorskip("spacy")
    monkeypatch.setattr(selection, "_list_installed_parsers", list)
    with pytest.raises(InputError, match=r"reader\.parser=en_core_web_sm"):
        read(samples_directory / name if name else story_file)


def test_missing_spacy_error_includes_install_command(story_file, monkeypatch):
    monkeypatch.setattr(parsing, "find_spec", lambda _: None)
    with pytest.raises(MissingExtraError, match=r"pip install 'spacy"):
        read(story_file, parser="en_core_web_sm")


def test_read_rejects_unusable_parser(story_file, tmp_path):
    pytest.importorskip("spacy").blank("en").to_disk(tmp_path / "blank")
    for parser, message in [
        ("xx_missing_sm", "python -m spacy download xx_missing_sm"),
        (str(tmp_path / "nowhere"), "nor a model directory"),
        (str(tmp_path / "blank"), "no dependency parser"),
        ("pytest", "cannot be loaded"),
    ]:
        with pytest.raises(ModelError, match=message):
            read(story_file, parser=parser)


def test_read_doc_removes_whitespace_tokens():
    spacy = pytest.importorskip("spacy")
    blank_pipeline = spacy.blank("en")
    doc = spacy.tokens.Doc(
        blank_pipeline.vocab,
        words=["Dogs", "\n", "Bark", "Hush"],
        spaces=[False, False, True, False],
        heads=[1, 2, 2, 3],
        deps=["NSUBJ", "dep", "ROOT", "ROOT"],
        tags=["NNS", "_SP", "VBP", "VB"],
    )
    sentences = read(doc, (item for item in [doc]))
    assert [sentence.number for sentence in sentences] == [1, 2, 3, 4]
    assert [(word.lemma, word.pos, word.head, word.relation) for word in sentences[0].words] == [
        ("Dogs", "NOUN", 2, "nsubj"),
        ("Bark", "VERB", 0, "root"),
    ]
    assert (sentences[0].text, sentences[0].offsets) == ("Dogs\nBark", ((0, 4), (5, 9)))
    with pytest.raises(InputError, match="no dependency trees"):
        read(blank_pipeline("Not parsed."))


def test_worker_writes_parses_to_worker_cache(story_file, english_parser, empty_cache, tmp_path, monkeypatch):
    def map_on_worker(function, shards):
        payload = pickle.dumps((function, list(shards)))
        assert str(empty_cache).encode() not in payload
        monkeypatch.setenv("RECON_SRL_CACHE", str(tmp_path / "worker"))
        return map(*pickle.loads(payload), strict=True)

    assert len(list(Reader(parser=english_parser).sentences(story_file, mapper=map_on_worker))) == 3
    assert len(list((tmp_path / "worker" / "parses").glob("*.json.gz"))) == 1
    assert not (empty_cache / "parses").exists()


def test_shard_names_parser_directory_by_absolute_path(story_file, tmp_path, monkeypatch):
    pytest.importorskip("spacy")
    (tmp_path / "my-parser").mkdir()
    (tmp_path / "my-parser" / "meta.json").write_text("{}")
    monkeypatch.chdir(tmp_path)
    sent_shards = []
    list(
        Reader(parser="my-parser").sentences(
            story_file, mapper=lambda _, shards: sent_shards.extend(shards) or []
        )
    )
    assert {shard.parser for shard in sent_shards} == {str(tmp_path.resolve() / "my-parser")}
