import csv
import gzip
import tracemalloc
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recon_srl import ReconError, to_dataframe
from recon_srl.corpus import Argument, Label, Phrase, Sentence, read_labels, write_labels
from recon_srl.corpus.sentence import Document
from recon_srl.lexicon import Lexicon

pd = pytest.importorskip("pandas")
parquet = pytest.importorskip("pyarrow.parquet")


def make_argument(word_id, role, function, content, **fields):
    names = {"role": role, "slot": f"f1.{role}", "function": function}
    return Argument(id=word_id, lemma=content, content=content, **{"text": content} | names | fields)


ACME = make_argument(1, "r1", "subject", "Acme", text="by Acme", offsets=(0, 7), document_offsets=(10, 17))
PRONOUN = make_argument(3, "r2", "object", "it", referent=Phrase(id=9, text="Birch"))
ELM = make_argument(5, "r2", "object", "Elm")
BUY = Label(
    document="a",
    sentence=1,
    text="One.",
    predicate=Phrase(id=2, lemma="buy", text="bought"),
    frame="f1",
    passive=True,
    arguments=(ACME, PRONOUN, ELM),
)
RAIN = Label(document="b", sentence=2, predicate=Phrase(id=1, lemma="rain"), frame="f2", arguments=())
ACQUIRE = replace(BUY, predicate=Phrase(id=2, lemma="acquire"), arguments=(ACME,))
LEXICON = Lexicon.build([BUY, RAIN, ACQUIRE])
FRAME = LEXICON["buy"]


def write_table(path, labels, frame=None):
    """Write the named `labels` to `path`, and return the rows that the file has."""
    labelled = (
        (Sentence((), document=Document(label.document, label.metadata)), [LEXICON.name(label)])
        for label in labels
    )
    write_labels(path, labelled, frame=frame, overwrite=True)
    if path.suffix == ".parquet":
        return parquet.read_table(path).to_pylist()
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def select_cells(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


def test_argument_table_keeps_predicate_without_arguments(tmp_path):
    rows = write_table(tmp_path / "a.parquet", [BUY, RAIN])
    assert select_cells(rows, "event", "document", "passive", "role_name", "content", "referent") == [
        (1, "a", True, "subject", "Acme", None),
        (1, "a", True, "object", "it", "Birch"),
        (1, "a", True, "object", "Elm", None),
        (2, "b", False, None, None, None),
    ]
    assert select_cells(rows[:1], "argument", "start", "end", "document_start") == [("by Acme", 0, 7, 10)]


def test_event_table_keeps_repeated_and_unseen_slots_and_referents(tmp_path):
    unseen = replace(BUY, arguments=(make_argument(4, "r9", "adverb", "today"),))
    rows = write_table(tmp_path / "a.parquet", [RAIN, BUY, unseen], FRAME)
    names = "event", "subject", "object", "subject_referent", "object_referent", "other_arguments"
    assert select_cells(rows, *names) == [
        (2, "Acme", "it | Elm", None, "Birch | Elm", None),
        (3, None, None, None, None, "r9: today"),
    ]


@pytest.mark.parametrize("frame", [None, FRAME])
def test_columns_do_not_depend_on_events(tmp_path, frame):
    expected = list(write_table(tmp_path / "a.csv.gz", [replace(BUY, metadata={"year": 1})], frame)[0])
    labelled = [(Sentence((), document=Document("a", {"year": 1})), [])]
    write_labels(tmp_path / "b.csv", labelled, frame=frame)
    write_labels(tmp_path / "b.parquet", labelled, frame=frame)
    assert list(pd.read_csv(tmp_path / "b.csv")) == list(pd.read_parquet(tmp_path / "b.parquet")) == expected


def test_clashing_column_names_get_prefixes(tmp_path):
    frame = replace(FRAME, slots=(FRAME.slot("subject"), replace(FRAME.slot("object"), name="Text")))
    metadata = {"subject": "mail", "Frame": "x", "metadata_Frame": "y", "": "z"}
    rows = write_table(tmp_path / "a.csv", [replace(BUY, metadata=metadata)], frame)
    expected = {"subject": "Acme", "metadata_subject": "mail", "text": "One.", "slot_Text": "it | Elm"}
    expected |= {"frame": "f1", "metadata_Frame": "y", "metadata_metadata_Frame": "x", "metadata_": "z"}
    assert {name: rows[0][name] for name in expected} == expected


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([1, None, 2**62], [1, None, 2**62]),
        ([1, 0.5], [1.0, 0.5]),
        ([None, True], [None, True]),
        ([[], ["a", None]], [[], ["a", None]]),
        ([1, "a", True], ["1", "a", "true"]),
        ([2**53 + 1, 0.5], ["9007199254740993", "0.5"]),
        ([2**70], [str(2**70)]),
        ([{"a": 1}, [1]], ['{"a": 1}', "[1]"]),
    ],
)
def test_parquet_keeps_metadata_types(tmp_path, values, expected):
    labels = [RAIN, *(replace(RAIN, metadata={"key": value}) for value in values)]
    assert repr([row["key"] for row in write_table(tmp_path / "a.parquet", labels)]) == repr(
        [None, *expected]
    )


JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=4),
    lambda values: st.lists(values, max_size=2) | st.dictionaries(st.text(max_size=2), values, max_size=2),
    max_leaves=3,
)


@given(st.lists(st.dictionaries(st.sampled_from(["a", "A", "text", "=1"]), JSON_VALUES), max_size=4))
def test_any_metadata_gives_equal_dataframe_and_parquet(tmp_path_factory, records):
    labels = [LEXICON.name(replace(RAIN, metadata=metadata)) for metadata in records]
    directory = tmp_path_factory.mktemp("tables")
    assert len(write_table(directory / "a.csv", labels)) == len(records)
    write_table(directory / "a.parquet", labels)
    actual = pytest.importorskip("pyarrow").Table.from_pandas(to_dataframe(labels)).to_pylist()
    assert actual == parquet.read_table(directory / "a.parquet").to_pylist()


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", "\uff1d1", "\r\n=1"])
def test_formula_is_escaped_in_csv_only(tmp_path, text):
    arguments = (replace(ACME, content=text),)
    label = replace(BUY, document=text, text=text, metadata={text: text, "loss": "-1.5"}, arguments=arguments)
    frame = replace(FRAME, slots=(replace(FRAME.slot("subject"), name=f"{text}x"),))
    (row,) = write_table(tmp_path / "a.csv", [label], frame)
    assert row.pop("loss") == "-1.5"
    assert sum(cell.startswith("'") for cell in row) == 3
    assert sum(cell.startswith("'") for cell in row.values()) == 4
    (row,) = write_table(tmp_path / "a.parquet", [label], frame)
    assert row["document"] == row["text"] == row[text] == row[f"{text}x"] == text


def test_table_memory_does_not_grow_with_row_count(tmp_path, monkeypatch):
    monkeypatch.setattr("recon_srl.corpus.label_table._ROWS_PER_BATCH", 20)

    def measure_peak(row_count):
        tracemalloc.start()
        labelled = ((Sentence(()), [replace(RAIN, text=f"{i:>500}")]) for i in range(row_count))
        write_labels(tmp_path / "a.csv", labelled, overwrite=True)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak

    assert measure_peak(200) * 2 > measure_peak(2000)


def test_frame_filters_other_formats(tmp_path):
    write_labels(tmp_path / "a.jsonl", [(Sentence(()), [RAIN, BUY])], frame=FRAME)
    assert list(read_labels(tmp_path / "a.jsonl")) == [BUY]


@pytest.mark.parametrize("reference", ["f1", "acquire", "buy", "acquire/buy"])
def test_to_dataframe_resolves_reference_from_plain_labels(reference):
    table = to_dataframe(iter([LEXICON.name(RAIN), LEXICON.name(ACQUIRE)]), frame=reference)
    assert table[["event", "subject"]].values.tolist() == [[2, "Acme"]]


@pytest.mark.parametrize(
    ("labels", "frame", "message"),
    [
        ([BUY], "bye", "nearest names are: buy"),
        ([BUY, replace(BUY, frame="f3", arguments=())], "buy", "matches 2 frames"),
        (["text"], None, "found a str"),
        ([BUY], 7, "frame must be"),
    ],
)
def test_to_dataframe_rejects_invalid_arguments(labels, frame, message):
    with pytest.raises(ReconError, match=message):
        to_dataframe(labels, frame)
