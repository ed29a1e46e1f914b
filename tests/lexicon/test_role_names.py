import csv
import json

import pytest
import yaml

from recon_srl.common.errors import InputError
from recon_srl.lexicon import Lexicon, export

CORPUS = """
f1 she|subject|r1 buy car|object|r2 may|oblique:in|r3
f1 he|subject|r1 buy car|object|r2 june|oblique:in|r3
f1 he|subject|r1 buy town|oblique:in|r4
f1 he|subject|r1 buy cash|oblique:in|r5
f2 he|subject|r1 leave week|oblique|r3
"""


@pytest.fixture
def named(parse_labels):
    raw_labels = parse_labels(CORPUS)
    lexicon = Lexicon.build(raw_labels, time_role="r3")
    return lexicon, [lexicon.name(label) for label in raw_labels]


def test_build_names_time_role_and_its_slots(named):
    lexicon, labels = named
    assert [role.name for role in lexicon.roles] == [
        *("subject", "time", "object", "oblique:in/town", "oblique:in/cash")
    ]
    assert [(argument.role_name, argument.slot_name) for argument in labels[-1].arguments] == [
        ("subject", "subject"),
        ("time", "time"),
    ]
    assert lexicon["buy"].slot("oblique:in") is lexicon["buy"].slot("time")


def test_time_slot_keeps_its_name_after_a_merge(named, parse_corrections):
    text = "frames: {Event: [buy, leave]}\nslots: {Event: {Who: subject}}"
    lexicon, _ = named[0].corrected(parse_corrections(text), named[1])
    assert lexicon["Event"].slot("time").roles == {"r3": 3}


def test_role_names_section_renames_saves_and_replays(named, parse_corrections, parse_labels):
    corrections = parse_corrections("role_names: {Agent: r1, When: r3}\nroles: {place: [town]}")
    lexicon, labels = named[0].corrected(corrections, named[1])
    assert corrections.seeds == {"place": ["town"]}
    assert [(a.role, a.role_name, a.slot_name) for a in labels[-1].arguments] == [
        ("r1", "Agent", "subject"),
        ("r3", "When", "time"),
    ]
    restored = Lexicon.from_json(lexicon.to_json())
    assert restored.name(parse_labels(CORPUS)[-1]) == labels[-1]
    (saved_round,) = restored.get_correction_rounds()
    assert saved_round["role_names"] == {"Agent": ["subject"], "When": ["time"]}
    retrained_labels = parse_labels(CORPUS.replace("r1", "r8").replace("r3", "r9"))
    retrained = Lexicon.build(retrained_labels, time_role="r9")
    replayed, _ = retrained.corrected(parse_corrections(yaml.safe_dump(saved_round)), retrained_labels)
    assert (replayed.get_role_name("r8"), replayed.get_role_name("r9")) == ("Agent", "When")


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ("A: [subject, object]", "cannot be merged"),
        ("Object: subject", "another role is named"),
        ("A: subjekt", "has no role 'subjekt'.*subject"),
        ("A: subject, B: r1", "which line 1 names 'A'"),
    ],
)
def test_role_names_section_rejects_invalid_entry(named, parse_corrections, entries, message):
    with pytest.raises(InputError, match=message):
        named[0].corrected(parse_corrections(f"role_names: {{{entries}}}"), named[1])


def test_exports_show_role_names(named, parse_corrections, tmp_path):
    lexicon, labels = named[0].corrected(parse_corrections("role_names: {Doer: subject}"), named[1])
    for format in ("json", "csv", "propbank", "framenet"):
        export(lexicon, labels, format, tmp_path / format)
    assert json.loads((tmp_path / "json").read_text())["frames"][0]["slots"][0]["role_names"] == ["Doer"]
    assert (
        next(csv.DictReader((tmp_path / "csv").read_text("utf-8-sig").splitlines()))["role_names"] == "Doer"
    )
    assert "role: Doer" in (tmp_path / "propbank/frames/buy.xml").read_text()
    assert "role: Doer" in (tmp_path / "framenet/frame/Buy.xml").read_text()
