"""Reading strings, DataFrame columns and spaCy documents."""

import datetime
from itertools import count, islice
from pathlib import Path

import numpy as np
import pytest

from recon_srl import ReconError, read, read_texts
from recon_srl.corpus import Reader


@pytest.fixture
def read_documents(english_parser):
    def read_rows(texts, **arguments):
        sentences = read_texts(texts, parser=english_parser, **arguments)
        return [(sentence.document.id, sentence.document.metadata, sentence.text) for sentence in sentences]

    return read_rows


def test_read_texts_treats_one_string_as_one_document(read_documents):
    assert read_documents("Anna left.") == [("1", {}, "Anna left.")]
    assert read_documents("Anna left.", ids="memo", metadata={"a": 1}) == [("memo", {"a": 1}, "Anna left.")]


def test_read_texts_skips_missing_values_and_keeps_positions(read_documents):
    texts = iter([None, float("nan"), " ", np.str_("Anna left.")])
    metadata = [{"n": np.int64(i), "day": np.datetime64("2024-03-01")} for i in range(4)]
    assert read_documents(texts, metadata=metadata) == [("4", {"n": 3, "day": "2024-03-01"}, "Anna left.")]


@pytest.mark.parametrize("library_name", ["pandas", "polars", "pyarrow"])
def test_read_texts_accepts_dataframe_columns(read_documents, library_name):
    library = pytest.importorskip(library_name)
    make_table = library.table if library_name == "pyarrow" else library.DataFrame
    table = make_table({"id": [5, None, 7], "text": ["Anna left.", None, "Ben came."]})
    metadata = make_table({"day": [datetime.datetime(2024, 3, 1, 9), None, None], "n": [1, 2, 3]})
    assert read_documents(table["text"], ids=table["id"], metadata=metadata) == [
        ("5", {"day": "2024-03-01T09:00:00", "n": 1}, "Anna left."),
        ("7", {"day": None, "n": 3}, "Ben came."),
    ]
    with pytest.raises(ReconError, match="texts must have one item for each document"):
        read_documents(table)


def test_read_texts_uses_pandas_index_only_if_passed(read_documents):
    texts = pytest.importorskip("pandas").Series(["Anna left.", None], index=["x", "y"], dtype="string")
    assert read_documents(texts) == [("1", {}, "Anna left.")]
    assert read_documents(texts, ids=texts.index) == [("x", {}, "Anna left.")]


def test_read_texts_rejects_columns_in_different_order(read_documents):
    table = pytest.importorskip("pandas").DataFrame({"id": [1, 2], "text": ["Go.", "Eat."]})
    with pytest.raises(ReconError, match="same rows in a different order"):
        read_documents(table.text.sort_values(), ids=table.id)


@pytest.mark.parametrize(
    ("texts", "arguments", "message"),
    [
        (["a", "b"], {"ids": [1]}, "texts has 2 items, but ids has 1"),
        (["a"], {"metadata": [{}, {}]}, "texts has 1 items, but metadata has 2"),
        (["a", "b"], {"ids": iter([1])}, "ids has 1 items, but texts has more"),
        (["a", "b"], {"ids": "id"}, "ids must have one item for each document"),
        (["a"], {"metadata": ["x"]}, "sequence of mappings"),
        ({"a": "b"}, {}, "its type is dict"),
        ([Path("a.txt")], {}, "expected a string or a spaCy Doc"),
        (["a"], {"language": "en"}, "no setting language"),
    ],
)
def test_read_texts_rejects_invalid_arguments(read_documents, texts, arguments, message):
    with pytest.raises(ReconError, match=message):
        read_documents(texts, **arguments)


def test_spacy_documents_have_ids_and_offsets():
    spacy = pytest.importorskip("spacy")
    words, heads, relations = ["\n", "Go", "Run"], [1, 1, 2], ["dep", "ROOT", "ROOT"]
    doc = spacy.tokens.Doc(spacy.blank("en").vocab, words=words, heads=heads, deps=relations)
    for sentences in read([doc, doc]), read_texts([doc, doc]):
        assert [sentence.document.id for sentence in sentences] == ["1", "1", "2", "2"]
        assert [doc.text[slice(*sentence.document_offsets[0])] for sentence in sentences] == ["Go", "Run"] * 2
    assert read_texts(doc, ids=["a"])[0].document.id == "a"


def test_reader_read_texts_consumes_iterator_lazily(english_parser):
    def map_shards(_, shards):
        for shard in shards:
            yield [[(p.text, [[p.text, "_", "X", "_", "_", 0, "root"]])] for p in shard.passages]

    texts = (f"{'word' * 50}{number}" for number in count())
    sentences = Reader(parser=english_parser).read_texts(texts, mapper=map_shards)
    assert [sentence.document.id for sentence in islice(sentences, 2)] == ["1", "2"]
