import io
import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from lxml import html
from rich.console import Console

from recon_srl.common.errors import ModelError, ReconError
from recon_srl.lexicon import Lexicon, geometry


def test_build_names_frames_by_verbs(sample_lexicon_and_labels):
    lexicon, _ = sample_lexicon_and_labels
    expected = ["buy/lease/purchase", "manage/run", "walk/run", "acquire", "run/engine", "rain"]
    assert [frame.name for frame in lexicon] == expected
    assert len(lexicon) == 6 and lexicon[0].count == 6


def test_build_names_and_describes_slots(sample_lexicon_and_labels):
    frame = sample_lexicon_and_labels[0]["buy"]
    assert [slot.name for slot in frame.slots[:3]] == ["subject", "object", "oblique:from"]
    assert frame.slot("object").description.startswith("object (100%): car, ")


def test_build_disambiguates_slot_names_by_filler(parse_labels):
    lines = "f1 he|subject|r1 open\nf1 she|subject|r1 open\nf1 door|subject|r2 open today|adverb|time"
    assert [slot.name for slot in Lexicon.build(parse_labels(lines))[0].slots] == [
        "subject",
        "subject/door",
        "time",
    ]


@pytest.mark.parametrize(
    ("reference", "frame_id"),
    [("f3", "f3"), ("Rent", "f1"), ("run/manage", "f2"), ("run / company", "f2"), ("run/walk", "f3")],
)
def test_getitem_resolves_frame_reference(sample_lexicon_and_labels, reference, frame_id):
    assert (
        reference in sample_lexicon_and_labels[0] and sample_lexicon_and_labels[0][reference].id == frame_id
    )


@pytest.mark.parametrize(
    "reference", ["r5", "f1.r5", "oblique:in", "oblique:in+dat", "town", "oblique:in/town"]
)
def test_slot_resolves_reference(sample_lexicon_and_labels, reference):
    assert sample_lexicon_and_labels[0]["buy"].slot(reference).id == "f1.r5"


def test_getitem_error_lists_suggestions(sample_lexicon_and_labels):
    lexicon, _ = sample_lexicon_and_labels
    assert "purchse" not in lexicon
    with pytest.raises(ReconError, match="nearest names are: purchase"):
        lexicon["purchse"]
    with pytest.raises(ReconError, match=r"matches 3 frames.*run/manage.*run/walk.*run/engine"):
        lexicon["run"]
    assert [frame.id for frame in lexicon.senses("run")] == ["f2", "f3", "f5"]


def test_slot_raises_for_ambiguous_filler(parse_labels):
    frame = Lexicon.build(parse_labels("f1 dog|subject|r1 bite dog|object|r2"))[0]
    with pytest.raises(ReconError, match="matches 2 slots"):
        frame.slot("dog")


def test_name_handles_unseen_slots_and_frames(sample_lexicon_and_labels, parse_labels):
    lines = "f6 it|subject|r1 rain x|other|r99\nf5 it|subject|r1 run\nnew:zap it|subject|r1 zap"
    rain, run, zap = map(sample_lexicon_and_labels[0].name, parse_labels(lines))
    assert [argument.slot_name for argument in rain.arguments] == ["subject", "r99"]
    assert run.arguments[0].slot_name == "subject.r1"
    assert (zap.frame_name, zap.known, zap.arguments[0].slot_name) == ("new:zap", False, "subject")


def test_nearest_uses_verb_vectors(unnamed_labels):
    vectors_by_frame = {
        "f1": (1, 0),
        "f2": (0, 1),
        "f3": (0.6, 0.8),
        "f4": (0.96, 0.28),
        "f5": (0, 1),
        "f6": (-1, 0),
    }
    vectors = {
        (label.frame, label.predicate.lemma): np.array(vectors_by_frame[label.frame])
        for label in unnamed_labels
        if label.known
    }
    assert Lexicon.build(unnamed_labels, vectors)["buy"].nearest == {"f4": 0.96, "f3": 0.6}


def test_nearest_uses_fillers_without_vectors(sample_lexicon_and_labels):
    assert next(iter(sample_lexicon_and_labels[0]["buy"].nearest)) == "f2"


def test_positions_cluster_similar_frames_in_any_label_order(parse_labels, monkeypatch):
    monkeypatch.setattr(geometry, "MAX_MAP_FRAMES", 16)
    monkeypatch.setattr(geometry, "SPARSE_SEARCH_MEMORY_MIB", 5 * 18 * 8 / 2**20)  # 5 rows per block
    labels = parse_labels(
        "\n".join(f"f{index} verb{index} thing{index % 2}|oblique:{index % 2}|r1" for index in range(18))
    )
    lexicon = Lexicon.build(labels)
    assert lexicon.to_json() == Lexicon.build(labels[::-1]).to_json()
    assert all(
        int(frame_id[1:]) % 2 == index % 2
        for index, frame in enumerate(lexicon)
        for frame_id in frame.nearest
    )
    assert lexicon[16].position is None
    positions = np.array([frame.position for frame in lexicon.frames[:16]])
    distances = np.linalg.norm(positions[:, None] - positions, axis=2) + 9 * np.eye(16)
    assert (
        distances.argmin(1) % 2 == np.arange(16) % 2
    ).all() and 0 <= positions.min() <= positions.max() <= 1


@pytest.mark.parametrize("frame_count", [1, 2, 3, 5, 13])
@pytest.mark.parametrize("direction_count", [1, 2])
def test_build_positions_frames_with_collinear_vectors(parse_labels, frame_count, direction_count):
    labels = parse_labels("\n".join(f"f{index} verb{index}" for index in range(frame_count)))
    directions = np.random.default_rng(0).normal(size=(direction_count, 8))
    vectors = {
        (f"f{index}", f"verb{index}"): directions[index % direction_count] for index in range(frame_count)
    }
    positions = [frame.position for frame in Lexicon.build(labels, vectors)]
    assert all(0 <= coordinate <= 1 for position in positions for coordinate in position)
    assert len(set(positions)) == frame_count


def test_from_json_restores_lexicon_and_rejects_invalid_data(sample_lexicon_and_labels):
    serialized = json.dumps(sample_lexicon_and_labels[0].to_json())
    assert json.dumps(Lexicon.from_json(json.loads(serialized)).to_json()) == serialized
    with pytest.raises(ModelError, match=r"damaged at frames\.0\.count"):
        Lexicon.from_json({"frames": [{"id": "f1"}], "roles": []})


def test_check_labels_rejects_mismatched_labels(sample_lexicon_and_labels):
    lexicon, labels = sample_lexicon_and_labels
    for mismatched_labels in labels[1:], [replace(label, arguments=()) for label in labels]:
        with pytest.raises(ModelError, match="do not match"):
            lexicon.check_labels(mismatched_labels)


def test_summary_escapes_corpus_text(edge_case_lexicon_and_labels):
    console = Console(file=io.StringIO(), width=2000)
    console.print(
        edge_case_lexicon_and_labels[0].summary(limit=None), edge_case_lexicon_and_labels[0].summary(limit=2)
    )
    output = console.file.getvalue()
    assert "[bold]x[/red]" in output and "2 most frequent of 8" in output
    assert "\x1b" not in output and "\x00" not in output


def test_repr_html_escapes_corpus_text(edge_case_lexicon_and_labels, edge_case_words):
    lexicon, _ = edge_case_lexicon_and_labels
    for entry in lexicon, lexicon[edge_case_words[0]]:
        page = html.fromstring(entry._repr_html_())
        assert edge_case_words[0] in page.text_content() and not page.xpath("//script | //img")


def test_import_does_not_load_heavy_modules():
    heavy_modules = {"torch", "sklearn", "scipy", "jinja2"}
    script = f"import sys, recon_srl.lexicon; print({heavy_modules} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
