import csv
import json
from io import StringIO
from xml.etree import ElementTree

import pytest
from rich.console import Console

from recon_srl import to_dataframe
from recon_srl.lexicon import Lexicon, export
from recon_srl.lexicon.references import NameLookupError

CORPUS = """
f1 firm|subject|r1 purchase land|object|r2
f1 firm|subject|r1 purchase mill|object|r2
f1 its|subject|r1 purchase.n land|object|r2
f1 its|subject|r1 acquisition.n mill|object|r2
f1 its|subject|r1 acquisition.n bank|object|r2
f1 its|subject|r1 acquisition.n shop|object|r2
f2 she|subject|r1 run company|object|r2
f3 her|subject|r1 run.n park|oblique:in|r3
f4 earthquake.n town|oblique:in|r3
"""


@pytest.fixture(scope="module")
def raw_labels(parse_labels):
    return parse_labels(CORPUS)


@pytest.fixture(scope="module")
def labels(build_lexicon, raw_labels):
    return build_lexicon(raw_labels)[1]


@pytest.fixture(scope="module")
def lexicon(build_lexicon, raw_labels):
    return build_lexicon(raw_labels)[0]


def test_frame_lists_nouns_apart_from_verbs(lexicon):
    frame = lexicon["f1"]
    assert (frame.verbs, frame.nouns) == ({"purchase": 2}, {"acquisition.n": 3, "purchase.n": 1})
    assert frame.name == "/".join(frame.predicates) == "acquisition.n/purchase/purchase.n"
    assert (lexicon["f4"].name, lexicon["f4"].verbs) == ("earthquake.n", {})
    assert Lexicon.from_json(json.loads(json.dumps(lexicon.to_json()))) == lexicon


@pytest.mark.parametrize(
    ("reference", "frame_id"),
    [
        *[(reference, "f1") for reference in ("acquisition.n", "Acquisition", "acquisition/mill")],
        ("purchase/acquisition", "f1"),
        ("run", "f2"),
        ("run.n", "f3"),
        ("run.n/park", "f3"),
        ("earthquake", "f4"),
    ],
)
def test_reference_finds_noun_unless_verb_has_lemma(lexicon, labels, reference, frame_id):
    assert lexicon[reference].id == frame_id
    assert len(to_dataframe(labels, frame=reference)) == lexicon[frame_id].count


def test_unknown_noun_error_suggests_nouns(lexicon):
    with pytest.raises(NameLookupError, match=r"nearest names are: acquisition\.n"):
        lexicon["aquisition.n"]


@pytest.mark.parametrize(("member", "expected_count"), [("purchase", 2), ("purchase.n", 1)])
def test_split_moves_only_listed_part_of_speech(
    lexicon, labels, raw_labels, parse_corrections, member, expected_count
):
    corrected, new_labels = lexicon.corrected(parse_corrections(f"split:\n  Moved: {member}"), labels)
    assert corrected["Moved"].predicates == {member: expected_count}
    restored = Lexicon.from_json(corrected.to_json())
    assert [restored.name(label) for label in raw_labels] == new_labels


def test_saved_correction_refers_to_noun_by_key(lexicon, labels, parse_corrections):
    corrected, _ = lexicon.corrected(parse_corrections("frames:\n  Running: [f2, f3]"), labels)
    assert corrected.get_correction_rounds() == ({"frames": {"Running": ["run", "run.n"]}},)
    assert (corrected["Running"].verbs, corrected["Running"].nouns) == ({"run": 1}, {"run.n": 1})


def test_terminal_and_notebook_views_show_nouns(lexicon):
    console = Console(file=StringIO(), width=200)
    console.print(lexicon.summary())
    for text in console.file.getvalue(), lexicon._repr_html_():
        assert "earthquake.n" in text
        assert "predicates" in text.lower()
    assert lexicon["f4"]._repr_html_().count("earthquake.n") == 2


def test_json_and_csv_exports_mark_nouns(lexicon, labels, tmp_path):
    export(lexicon, labels, "json", tmp_path / "lexicon.json")
    frame = json.loads((tmp_path / "lexicon.json").read_text())["frames"][0]
    assert [(entry["lemma"], entry["count"]) for entry in frame["verbs"]] == [("purchase", 2)]
    assert {entry["lemma"]: entry["count"] for entry in frame["nouns"]} == lexicon["f1"].nouns
    export(lexicon, labels, "csv", tmp_path / "lexicon.csv")
    rows = csv.DictReader((tmp_path / "lexicon.csv").read_text("utf-8-sig").splitlines())
    counts = {row["verb"]: int(row["verb_uses"]) for row in rows if row["frame_id"] == "f1"}
    assert counts == lexicon["f1"].predicates


def test_framenet_export_has_noun_lexical_units(lexicon, labels, tmp_path):
    export(lexicon, labels, "framenet", tmp_path / "out")
    units = [ElementTree.parse(path).getroot() for path in (tmp_path / "out/lu").iterdir()]
    lexemes = {unit.get("name"): (unit.get("POS"), unit.find("{*}lexeme").attrib) for unit in units}
    for name, expected_pos in ("purchase.v", "V"), ("purchase.n", "N"):
        pos, lexeme = lexemes[name]
        assert (pos, lexeme["POS"], lexeme["name"]) == (expected_pos, expected_pos, "purchase")


def test_propbank_export_has_noun_aliases(lexicon, labels, tmp_path):
    export(lexicon, labels, "propbank", tmp_path / "out")
    aliases = {
        path.stem: [
            [(alias.text, alias.get("pos")) for alias in roleset.iter("alias")]
            for roleset in ElementTree.parse(path).iter("roleset")
        ]
        for path in (tmp_path / "out/frames").iterdir()
    }
    assert aliases["purchase"] == [[("purchase", "v"), ("purchase", "n")]]
    assert aliases["run"] == [[("run", "v")], [("run", "n")]]
    assert aliases["acquisition"] == [[("acquisition", "n")]]
    assert (tmp_path / "out/verbs.txt").read_text().split() == ["purchase", "run"]
