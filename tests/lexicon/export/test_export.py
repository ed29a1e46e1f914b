import csv
import json
from dataclasses import replace

import nltk
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from nltk.corpus.reader import FramenetCorpusReader, PropbankCorpusReader
from nltk.data import FileSystemPathPointer

from recon_srl.common.errors import ReconError
from recon_srl.corpus.labels import Argument, Label, Phrase
from recon_srl.lexicon import FORMATS, export
from recon_srl.lexicon.escaping import escape_xml_text
from recon_srl.lexicon.examples import get_text_spans
from recon_srl.lexicon.export.xml_files import make_unique_identifiers


@pytest.fixture
def run_export(tmp_path, monkeypatch):
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])  # NLTK reads only inside its data directories

    def export_model(model, format):
        export(*model, format, tmp_path / format)
        return tmp_path / format

    return export_model


def read_csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def read_file_contents(path):
    files = sorted(path.rglob("*.*")) if path.is_dir() else [path]
    return [file.read_bytes() for file in files]


def test_export_json_contains_verbs_slots_and_examples(run_export, sample_lexicon_and_labels):
    frame = json.loads(run_export(sample_lexicon_and_labels, "json").read_text(encoding="utf-8"))["frames"][0]
    assert (frame["name"], frame["verbs"][0]["lemma"], frame["verbs"][0]["count"]) == (
        sample_lexicon_and_labels[0][0].name,
        "buy",
        3,
    )
    assert frame["slots"][1]["fillers"]["car"] == 2
    assert frame["verbs"][0]["examples"][0]["arguments"][0]["slot_name"] == "subject"


def test_export_csv_has_one_row_per_sense_slot(run_export, sample_lexicon_and_labels):
    path = run_export(sample_lexicon_and_labels, "csv")
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    rows = {(row["frame_id"], row["verb"], row["slot"]): row for row in read_csv_rows(path)}
    assert rows["f1", "buy", "object"]["fillers"] == "car, bread"
    assert rows["f1", "buy", "oblique:from"]["example_argument"] == "dealer"
    assert rows["f6", "rain", ""]["example"] == "rain ."
    arguments = sum(len(label.arguments) for label in sample_lexicon_and_labels[1] if label.known)
    assert sum(int(row["slot_uses"] or 0) for row in rows.values()) == arguments


def test_exports_count_uses_rather_than_arguments(run_export, build_lexicon, parse_labels):
    model = build_lexicon(parse_labels("f1 go a|oblique:to|r1 b|oblique:to|r1" + "\nf1 go" * 4))
    assert [row["slot_uses"] for row in read_csv_rows(run_export(model, "csv"))] == ["1"]
    assert etree.parse(run_export(model, "propbank") / "frames/go.xml").find(".//role").get("n") == "m"
    frame = etree.parse(run_export(model, "framenet") / "frame/Go.xml")
    assert frame.find("{*}FE").get("coreType") == "Peripheral"


def test_export_csv_escapes_formulas(run_export, edge_case_lexicon_and_labels):
    cells = {
        cell
        for row in read_csv_rows(run_export(edge_case_lexicon_and_labels, "csv"))
        for cell in row.values()
    }
    assert {"'=1+1", "'@SUM(A1)", "كتب"} <= cells
    assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))]


def test_export_propbank_is_readable_by_nltk(run_export, sample_lexicon_and_labels):
    reader = PropbankCorpusReader(
        FileSystemPathPointer(str(run_export(sample_lexicon_and_labels, "propbank"))),
        "prop.txt",
        r"frames/.*\.xml",
        "verbs.txt",
    )
    assert [roleset.get("name") for roleset in reader.rolesets("run")] == [
        "manage/run",
        "walk/run",
        "run/engine",
    ]
    roleset = reader.roleset("acquire.01")
    assert [(role.get("n"), role.get("f")) for role in roleset.iter("role")] == [
        ("0", "PAG"),
        ("1", "PPT"),
        ("2", "VSP"),
    ]
    assert [(arg.get("type"), arg.text, arg.get("start")) for arg in roleset.iter("arg")] == [
        ("ARG0", "museum", "0"),
        ("ARG1", "painting", "2"),
        ("ARG2", "cash", "3"),
    ]
    assert "lease" in list(reader.verbs())


def test_export_framenet_is_readable_by_nltk(run_export, sample_lexicon_and_labels):
    reader = FramenetCorpusReader(str(run_export(sample_lexicon_and_labels, "framenet")), [])
    assert (len(reader.frames()), len(reader.lus()), len(list(reader.exemplars()))) == (6, 11, 14)
    frame = reader.frame("Buy_lease_purchase")
    assert (frame.FE["Object"].coreType, frame.FE["Adverb"].coreType) == ("Core", "Peripheral")
    example = frame.lexUnit["rent.v"].exemplars[0]
    assert [(example.text[start:end], name) for start, end, name in example.FE[0]] == [
        ("she", "Subject"),
        ("flat", "Object"),
    ]
    assert example.text[slice(*example.Target[0])] == "rent"
    assert all("rent" in str(entry) for entry in (frame, frame.lexUnit["rent.v"], example))
    assert (len(reader.semtypes()), len(reader.docs()), len(reader.frame_relations())) == (1, 0, 0)


def test_export_framenet_preserves_edge_case_words(run_export, edge_case_lexicon_and_labels, edge_case_words):
    examples = FramenetCorpusReader(str(run_export(edge_case_lexicon_and_labels, "framenet")), []).exemplars()
    assert {example.text[slice(*example.Target[0])] for example in examples} == set(
        map(escape_xml_text, edge_case_words)
    )


def test_export_propbank_writes_edge_case_words_inside_output_directory(
    run_export, edge_case_lexicon_and_labels, edge_case_words, tmp_path
):
    output_directory = run_export(edge_case_lexicon_and_labels, "propbank")
    assert {file.parent for file in tmp_path.rglob("*.xml")} == {output_directory / "frames"}
    lemmas = {etree.parse(file).find("predicate").get("lemma") for file in output_directory.rglob("*.xml")}
    assert lemmas == set(map(escape_xml_text, edge_case_words))


@pytest.mark.parametrize("format", FORMATS)
def test_export_is_deterministic_and_requires_overwrite(
    run_export, sample_lexicon_and_labels, build_lexicon, format
):
    path = run_export(sample_lexicon_and_labels, format)
    expected_contents = read_file_contents(path)
    with pytest.raises(ReconError, match="already exists"):
        export(*build_lexicon([]), format, path)
    export(*sample_lexicon_and_labels, format, path, overwrite=True)
    assert read_file_contents(path) == expected_contents
    export(*build_lexicon([]), format, path.with_name("empty"))
    assert read_file_contents(path.with_name("empty"))


def test_export_rejects_unknown_format(sample_lexicon_and_labels, tmp_path):
    with pytest.raises(ReconError, match="json, csv, propbank, framenet"):
        export(*sample_lexicon_and_labels, "xlsx", tmp_path / "out")


@given(st.sets(st.text(max_size=80) | st.sampled_from(["a/b", "a_b", "A_B", "nul", "..", "é", "e\u0301"])))
def test_make_unique_identifiers_returns_distinct_valid_filenames(names):
    stems = list(make_unique_identifiers(sorted(names)).values())
    assert len({stem.casefold() for stem in stems}) == len(names)
    assert all(
        0 < len(f"{stem}.xml".encode()) <= 255 and not set(stem) & set('./\\:*?"<>| \0') for stem in stems
    )


@given(st.lists(st.tuples(st.integers(0, 11), st.integers(1, 12)), min_size=1, max_size=5))
def test_get_text_spans_covers_phrases_without_overlap(starts_and_lengths):
    offsets = [(start, min(12, start + length)) for start, length in starts_and_lengths]
    argument = Argument(id=0, role="r1", slot="f1.r1")
    arguments = tuple(replace(argument, id=index, offsets=pair) for index, pair in enumerate(offsets[1:]))
    predicate = Phrase(id=9, offsets=offsets[0])
    spans = get_text_spans(
        Label(sentence=1, text="x" * 12, predicate=predicate, frame="f1", arguments=arguments)
    )
    covered_offsets = [offset for span in spans for offset in range(span.start, span.end)]
    assert covered_offsets == sorted({offset for pair in offsets for offset in range(*pair)})
    assert min(offsets, key=lambda pair: (pair[1] - pair[0], pair[0])) in [span[:2] for span in spans]
    assert all(span.phrase.offsets[0] <= span.start < span.end <= span.phrase.offsets[1] for span in spans)
