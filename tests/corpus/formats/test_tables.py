"""Tables of documents: CSV, TSV, JSON Lines and Parquet."""

import csv
import datetime
import gzip
import io
import json
import sys
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recon_srl.common.errors import InputError, SettingError
from recon_srl.corpus import Reader
from recon_srl.corpus.formats.detection import detect_format
from recon_srl.corpus.source import Source

CSV_TEXT = 'id,user,text\n7,anna,Anna sold it.\n08,ben,"Ben ate, then left."\n'
EXPECTED_ROWS = [("7", {"user": "anna"}, "Anna sold it."), ("08", {"user": "ben"}, "Ben ate, then left.")]
SEMICOLON_TEXT = "id;user;text\n7;anna;Anna sold it.\n08;ben;Ben ate, then left.\n"
CSV_VARIANTS = {
    "plain": CSV_TEXT,
    "byte-order mark and CRLF": "\ufeff" + CSV_TEXT.replace("\n", "\r\n"),
    "CR": CSV_TEXT.replace("\n", "\r"),
    "semicolons": SEMICOLON_TEXT,
    "tabs": SEMICOLON_TEXT.replace(";", "\t"),
    "separator line": "sep=^\n" + SEMICOLON_TEXT.replace(";", "^"),
    "title rows": "Reviews, March\n\n" + CSV_TEXT,
    "padded title rows": "Text,,\nExported,today,\n,,\n" + CSV_TEXT,
    "empty rows": CSV_TEXT.replace("\n", "\n,,\n\n"),
    "padded header": CSV_TEXT.replace("id,user,text", " ID , user , Text "),
    "empty columns": "".join(f",{line},,\n" for line in CSV_TEXT.splitlines()),
    "repeated header": CSV_TEXT.replace("\n08", "\nid,user,text\n08"),
    "empty text": CSV_TEXT + "9,cy,\n10,di, \n",
}


@pytest.fixture
def read_rows(tmp_path, read_with_stub_parser):
    def write_and_read(name, content, **reader_settings):
        if content is not None:
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        items = read_with_stub_parser(name if name == "-" else tmp_path / name, **reader_settings)
        return [(sentence.document.id, sentence.document.metadata, sentence.text) for sentence, _ in items]

    return write_and_read


@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
@pytest.mark.parametrize("variant", CSV_VARIANTS)
def test_read_csv_accepts_spreadsheet_variants(read_rows, name, variant):
    assert read_rows(name, CSV_VARIANTS[variant]) == EXPECTED_ROWS


@pytest.mark.parametrize("encode", [bytes, gzip.compress])
def test_read_csv_from_standard_input(read_rows, monkeypatch, encode):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(encode(CSV_TEXT.encode()))))
    assert read_rows("-", None) == EXPECTED_ROWS


def test_read_csv_accepts_gzip_and_long_cell(read_rows):
    content = gzip.compress(f"text,notes\nGo.,{'x' * 300_000}\n".encode())
    assert read_rows("a.csv.gz", content) == [("1", {"notes": "x" * 300_000}, "Go.")]


@pytest.mark.parametrize(
    ("content", "reader_settings", "expected"),
    [
        ("text,a,a,a_2\n,1,2,3\nGo.,1,2,3\n", {}, [("2", {"a": "1", "a_3": "2", "a_2": "3"}, "Go.")]),
        ("id,text\n1.0,Go.\n", {}, [("1", {}, "Go.")]),
        ("id,text\n1.0,Go.\n1.1,Run.\n", {}, [("1.0", {}, "Go."), ("1.1", {}, "Run.")]),
        ("id, user, text\n1, anna, Go.\n", {}, [("1", {"user": "anna"}, "Go.")]),
        ("id,text\n,Go.\n", {}, [("row-1", {}, "Go.")]),
        ('text\nGo, now.\n""\n"Run, too."\n', {}, [("1", {}, "Go, now."), ("3", {}, "Run, too.")]),
        ('id, text\n1, "Go, now."\n', {}, [("1", {}, "Go, now.")]),
        ("Key,Body,id\nk,Go.,5\n", {"text_column": "body", "id_column": "KEY"}, [("k", {"id": "5"}, "Go.")]),
        ("text,text\nGo.,Run.\n", {"text_column": "text_2"}, [("1", {"text": "Go."}, "Run.")]),
        ("k\tann\tGo, now.\n", {"text_column": 3, "id_column": 1}, [("k", {"2": "ann"}, "Go, now.")]),
        (
            "Go, now.\nRun.\nSit.\n",
            {"text_column": 1},
            [("1", {}, "Go, now."), ("2", {}, "Run."), ("3", {}, "Sit.")],
        ),
        ('id\ttext\n1\t"Go," I said\n2\t"Run\n', {}, [("1", {}, '"Go," I said'), ("2", {}, '"Run')]),
        ('id\ttext\n1\t"Go\n2\tnow"\n', {}, [("1", {}, '"Go'), ("2", {}, 'now"')]),
        ('id\ttext\n1\t"Say ""go"""\n', {}, [("1", {}, 'Say "go"')]),
    ],
)
def test_read_csv_selects_columns(read_rows, content, reader_settings, expected):
    assert read_rows("a.csv", content, **reader_settings) == expected


@pytest.mark.parametrize(
    ("name", "content", "reader_settings", "message"),
    [
        ("a.csv", "id,body\n1,Go.\n", {}, "reader.text_column to one of 'id', 'body'"),
        ("a.csv", "Title\nid,type,body\n1,text,Go.\n", {}, "one of 'id', 'type', 'body'"),
        ("a.csv", "Just prose.\n", {}, "reader.text_column"),
        ("a.tsv", "1\tanna\tGo.\n2\tben\tRun.\n", {}, "number .* if the file has no header"),
        ("a.tsv", "\t".join("1abcdefghijk") + "\n", {}, "reader.text_column"),
        ("a", "1,anna,Go home.\n2,ben,Run away.\n", {}, "reader.text_column.*reader.format=text"),
        ("a", "user,review body\nanna,Go.\nben,Run.\n", {}, "one of 'user', 'review body'"),
        ("a", "id,body\n1,Go home.\n", {}, "one of 'id', 'body'"),
        ("a.csv", "text,Text\nGo.,Run.\n", {}, "ambiguous"),
        ("a.csv", CSV_TEXT, {"id_column": "key"}, "reader.id_column to one of 'id', 'user', 'text'"),
        ("a.csv", CSV_TEXT, {"text_column": 4}, "only 3 columns"),
        ("a.csv", 'id,text\n1,"Go\nnow"\n2,Run, now.\n', {}, "a.csv:4: expected 2 columns, found 3"),
        ("a.csv", 'id,text\n1,Go.\n2,"Run.\n3,Sit.\n', {}, "a.csv:3: .*unmatched quote"),
        ("a.csv", "id,text\n1,Jos\xe9\n".encode("cp1252"), {}, "a.csv:2: this is not UTF-8"),
        ("a.csv", "", {}, "no sentences"),
        ("a.csv", "id,text\n", {}, "no sentences"),
        ("a.jsonl", '{"id": 1, "body": "Go."}\n', {}, "one of 'id', 'body'"),
        ("a.jsonl", '{"text": "Go."}\n[1]\n', {}, "a.jsonl:2: expected a JSON object"),
        ("a.jsonl", "prose\n", {}, "a.jsonl:1: expected a JSON object"),
        ("a.jsonl", '{"text": ["Go."]}\n', {}, "a.jsonl:1: expected a string in the column 'text'"),
        ("a.jsonl", '{"text": "Go.", "a": ' + "[" * 500 + "]" * 500 + "}", {}, "nested more than"),
    ],
)
def test_read_table_reports_cause(read_rows, name, content, reader_settings, message):
    with pytest.raises(InputError, match=message):
        read_rows(name, content, **reader_settings)


@pytest.mark.parametrize("value", [0, -1, "", True, 1.5])
def test_reader_rejects_invalid_column(value):
    with pytest.raises(SettingError, match="text_column"):
        Reader(text_column=value)


def test_read_csv_keeps_row_numbers_after_skipped_rows(read_rows, caplog):
    rows = read_rows("a.csv", "user,text\na,Go, now.\nshort\nb,Run.\n", skip_bad=True)
    assert rows == [("3", {"user": "b"}, "Run.")]
    assert "lack the text column: 1" in caplog.text


@pytest.mark.parametrize(
    "content",
    [
        "Images, text, and video\nare cheap, fast, and good\n",
        "Anna came, Ben left.\nBen came, Anna left.\nCy sang, Di ran.\n",
        "Well,I went home.\nYes,he did too.\nNo,she did not.\n",
        "1,000 people came.\n2,000 people left.\n3,000 stayed.\n",
        "It cost 1,000\nIt sold for 2,000\nIt fell to 1,500\n",
        "1999, he left.\n2001, he returned.\n2002, he died.\n",
        "\tAnna came.\n\tBen left.\n\tCy sang.\n",
        "1.\tAnna came.\n2.\tBen left.\n3.\tCy sang.\n",
        "ANNA\tHello there.\nBEN\tGood day.\nANNA\tGoodbye.\n",
        "Sales by month\n1986 12 14 15 11 12 13 19 20 21 22\n1987 13 15 16 12 13 14 20 21 22 23\n",
        "STOCKS AT 2,253,143,000 BU\n\n  Stocks at 2,253,143,000 bu\n",
        "1,000,000 people came.\n2,000,000 people left.\n",
        "Text\n\nAnna came.\nBen left.\n",
        "We sell books,text\nand more to all of you.\nCome in.\n",
        "He came; she left.\nShe came; he left.\nIt rained; we ran.\n",
        '"Hello," she said.\n"Go," he said.\n"No," she said.\n',
    ],
)
def test_detect_format_keeps_prose_with_delimiters(tmp_path, content):
    (tmp_path / "a.txt").write_text(content)
    assert detect_format(Source.from_path(tmp_path / "a.txt")).name == "text"


@pytest.mark.parametrize("text_column", [None, 2])
@pytest.mark.parametrize("suffix", [".tsv", ".txt"])
@pytest.mark.parametrize(
    "name",
    ["plain.conllu", "up2.conllup", "conll2008.txt", "conll2009.txt", "story.gold_skel", "semeval.txt"],
)
def test_detect_format_keeps_conll_under_table_suffix(samples_directory, tmp_path, name, suffix, text_column):
    (copy := tmp_path / f"a{suffix}").write_bytes((samples_directory / name).read_bytes())
    expected = detect_format(Source.from_path(samples_directory / name))
    assert detect_format(Source.from_path(copy), text_column) is expected


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    texts=st.lists(st.text('ab ,;\t"\r\n\xe9', max_size=15).map("x{}".format), min_size=1, max_size=5),
    delimiter=st.sampled_from(",;\t"),
)
def test_csv_document_offsets_slice_original_cell(tmp_path_factory, read_with_stub_parser, texts, delimiter):
    path = tmp_path_factory.getbasetemp() / "property.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([("id", "text"), *enumerate(texts)])
    words = [[] for _ in texts]
    for sentence, _ in read_with_stub_parser(path):
        index = int(sentence.document.id)
        words[index] += [texts[index][start:end] for start, end in sentence.document_offsets]
    assert words == [text.split() for text in texts]


def test_csv_reader_memory_does_not_grow_with_rows(tmp_path):
    def measure_peak_bytes(row_count):
        path = tmp_path / "a.csv"
        path.write_text("id,text\n" + "".join(f"{i},Anna sold car {i}.\n" for i in range(row_count)))
        source = Source.from_path(path)
        tracemalloc.start()
        try:
            assert sum(1 for _ in detect_format(source).read(source, Reader())) == row_count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert measure_peak_bytes(8000) < measure_peak_bytes(2000) + 100_000


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a"])
def test_read_jsonl_converts_ids_and_metadata(read_rows, name):
    records = [
        {"ID": 0},
        {"ID": 1.0, "Text": "Go.", "tags": {"a": [1, float("nan")]}},
        {"ID": 2, "Text": None},
        {"ID": 2**60 + 1, "Text": "Run \ud83d"},
    ]
    assert read_rows(name, "\ufeff" + "\r\n\n".join(map(json.dumps, records))) == [
        ("1", {"tags": {"a": [1, None]}}, "Go."),
        (str(2**60 + 1), {}, "Run \ufffd"),
    ]


def test_read_parquet_converts_ids_and_metadata(read_rows, tmp_path):
    pandas = pytest.importorskip("pandas")
    pytest.importorskip("pyarrow")
    columns = {
        "id": [1, 2, None],
        "text": ["Go.", None, "Run."],
        "day": [datetime.date(2024, 3, 1), None, None],
    }
    pandas.DataFrame(columns, index=[9, 4, 7]).to_parquet(tmp_path / "a.parquet")
    content = (tmp_path / "a.parquet").read_bytes()
    expected = [("1", {"day": "2024-03-01"}, "Go."), ("row-3", {"day": None}, "Run.")]
    assert read_rows("a", content) == read_rows("a.parquet.gz", gzip.compress(content)) == expected
    with pytest.raises(InputError, match="Parquet file cannot be read"):
        read_rows("a.parquet", content[:-20])
    pandas.DataFrame({"document": ["1"], "text": ["Go."], "frame": ["f1"], "predicate": ["Go"]}).to_parquet(
        tmp_path / "b.parquet"
    )
    with pytest.raises(InputError, match="recon-srl's labels"):
        read_rows("b.parquet", None)
