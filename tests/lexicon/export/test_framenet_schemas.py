"""Tests of the FrameNet export against the rules of FrameNet 1.7's XML schemas."""

import re
from dataclasses import replace
from pathlib import Path

import nltk
import pytest
from lxml import etree
from nltk.corpus.reader import FramenetCorpusReader

from recon_srl.lexicon import export

EXPECTED_NAMES = {  # by user-given name
    "buying": "Buying_2",
    "Buying ": "Buying_",
    "Buying!": "Buying__2",
    "BUYING": "BUYING",
    "écrire": "Frame_écrire",
    "買う": "Frame_買う",
    "खरीदना": "Frame_खरीदना",
    "12": "Frame_12",
    "con": "Frame_con",
    "-x\ny": "Frame_-x_y",
}
DATE_PATTERN = r"\d\d/\d\d/\d{4} \d\d:\d\d:\d\d [A-Z]{3} (Sun|Mon|Tue|Wed|Thu|Fri|Sat)"
CREATION_PATTERNS = {"cDate": DATE_PATTERN, "cBy": ".+", "ID": r"\d+"}
# By path from the root: a pattern for the children's tags, and one for each required attribute.
RULES = {
    "frame": ("definition( FE)+( frameRelation)+( lexUnit)*", {"name": "[A-Z].*", **CREATION_PATTERNS}),
    "frame/FE": ("definition", {"name": "[A-Z].*", "bgColor": "[0-9A-F]{6}", **CREATION_PATTERNS}),
    "frame/frameRelation": ("", {"type": ".+"}),
    "frame/lexUnit": ("definition sentenceCount lexeme", {"name": r".+\.[vn]", **CREATION_PATTERNS}),
    "lexUnit": (
        "header definition lexeme subCorpus",
        {"name": r".+\.[vn]", "frame": "[A-Z].*", "POS": "V|N"},
    ),
    "lexUnit/header/frame": ("FE( FE)*", {}),
    "luIndex": ("legend( lu)+", {}),
    "luIndex/legend/statusType": ("", {"name": ".+", "description": ".+"}),
    "frameRelations": ("", {"XMLCreated": DATE_PATTERN}),
}


@pytest.fixture(scope="module")
def release_directory(tmp_path_factory, build_lexicon, parse_labels, edge_case_words):
    """An export with unusual names and lemmas, nouns, and a last frame without slots."""
    slots = " ".join(f"x|subject|r{index}" for index in range(len(EXPECTED_NAMES)))
    lines = [f"f{index} buy {slots}" for index in range(len(EXPECTED_NAMES)) for _ in range(2)]
    lines += [f"f0 {word}" for word in [*edge_case_words, "buy.n", "a\x00", "a\x01", "a\rb", "\t"]]
    lexicon, labels = build_lexicon(parse_labels("\n".join([*lines, "f99 rain"])))

    def rename_entries(entries):
        renamed = (replace(entry, name=name) for entry, name in zip(entries, EXPECTED_NAMES, strict=False))
        return (*renamed, *entries[len(EXPECTED_NAMES) :])

    frames = rename_entries([replace(frame, slots=rename_entries(frame.slots)) for frame in lexicon])
    export(replace(lexicon, frames=frames), labels, "framenet", path := tmp_path_factory.mktemp("fn") / "out")
    return path


@pytest.fixture(scope="module")
def root_elements(release_directory):
    return [etree.parse(path).getroot() for path in release_directory.rglob("*.xml")]


@pytest.fixture
def schema_directory(request):
    """FrameNet's `schema` directory, from NLTK's data path or the shared data."""
    for directory in nltk.data.path:
        if (path := Path(directory, "corpora/framenet_v17/schema")).is_dir():
            return path
    path = next(request.getfixturevalue("shared").glob("data/**/lexUnit.xsd"), None)
    return path.parent if path else pytest.skip("needs the schemas of NLTK's framenet_v17")


def get_tag(element):
    return etree.QName(element).localname


def test_every_file_is_valid_against_official_schema(schema_directory, root_elements):
    schemas = {
        tag: etree.XMLSchema(file=schema_directory / f"{tag}.xsd") for tag in set(map(get_tag, root_elements))
    }
    assert len(schemas) == 7
    for root in root_elements:
        schemas[get_tag(root)].assertValid(root)


def test_elements_have_required_children_and_attributes(root_elements):
    checked_paths = set()
    for element in (element for root in root_elements for element in root.iter()):
        path = "/".join(map(get_tag, reversed([element, *element.iterancestors()])))
        if path in RULES:
            checked_paths.add(path)
            children_pattern, attribute_patterns = RULES[path]
            assert re.fullmatch(children_pattern, " ".join(map(get_tag, element))), path
            for name, pattern in attribute_patterns.items():
                assert re.fullmatch(pattern, element.get(name, "").replace("\r", "\n")), (path, name)
    assert checked_paths == set(RULES)


def test_nltk_reads_every_frame_and_unit_by_name(release_directory, monkeypatch):
    monkeypatch.setattr(nltk.data, "path", [str(release_directory)])
    reader = FramenetCorpusReader(str(release_directory), [])
    names = list(EXPECTED_NAMES.values())
    assert [frame.name for frame in reader.frames()] == [*names, "Rain"]
    assert all(reader.frame(name).lexUnit["buy.v"].exemplars for name in names)
    assert list(reader.frame("BUYING").FE) == [name.replace("Frame_", "Element_") for name in names]
    assert list(reader.frame("Rain").FE) == ["Unspecified"]
    assert sum(len(frame.lexUnit) for frame in reader.frames()) == len(reader.lus())
