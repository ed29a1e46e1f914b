import json
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recon_srl.common.errors import InputError
from recon_srl.lexicon import Corrections, Lexicon


@pytest.fixture
def apply_corrections(sample_lexicon_and_labels, parse_corrections):
    def apply_corrections(*texts, model=sample_lexicon_and_labels):
        for text in texts:
            model = model[0].corrected(parse_corrections(text), model[1])
        return model

    return apply_corrections


def get_slot_names_by_filler(label):
    return {argument.lemma: argument.slot_name for argument in label.arguments}


def test_read_keeps_scalars_as_strings(parse_corrections):
    parsed = parse_corrections("\ufeffroles:\n  no: [No, on, 1, null, 1.50]\n  time: today\nframes:\n")
    assert parsed.seeds == {"no": ["no", "on", "1", "null", "1.50"], "time": ["today"]}
    assert not parsed.changes_lexicon


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("frames:\n  A: buy\n  a: run", ":3: 'a' is already on line 2"),
        ("roles:\n  time: [now]\n  place: [here, now]", ":3: 'now' is already on line 2"),
        ("\nfarmes:\n  A: buy", ":2: 'farmes' is not a section.*nearest is frames"),
        ("merge:\n  - [buy, sell]", ":1: .*To merge frames"),
        ("frames:\n  - buy", ":2: expected lines such as"),
        ("frames:\n  A:", ":2: 'A' has no value"),
        ("frames:\n  A: [buy, [sell]]", ":2: expected a word, found a list"),
        ("frames:\n  A: [buy\n  B: x", ":3: not valid YAML"),
        ("frames:\n  f1: Buying", ":2: 'f1' is an id"),
        ("frames:\n  A: !!python/name:os.getcwd x", ":2: YAML tags"),
        ('frames:\n  "A\\tB": buy', ":2: .*control character"),
        ("frames: &loop\n  A: *loop", ":1: expected a word"),
        ("frames: \x00", ": not valid YAML"),
        ("roles:\n  a.b: x", ":2: a role's name"),
        ("roles:\n  time: now, today", r":2: a list needs brackets: \[now, today\]"),
    ],
)
def test_read_reports_line_of_invalid_content(parse_corrections, text, message):
    with pytest.raises(InputError, match=rf"fix\.yaml{message}"):
        parse_corrections(text)


def test_read_raises_for_missing_or_non_utf8_file(tmp_path):
    with pytest.raises(InputError, match="cannot be read"):
        Corrections.read(tmp_path / "fix.yaml")
    (tmp_path / "fix.yaml").write_text("frames:\n  Café: buy", encoding="latin-1")
    with pytest.raises(InputError, match="not UTF-8"):
        Corrections.read(tmp_path / "fix.yaml")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("frames:\n  A: buy\n  B: purchse", ":3: .*nearest names are: purchase"),
        ("frames:\n  A: run", ":2: 'run' matches 3 frames"),
        ("frames:\n  buy: Buying", ":2: .*new name goes before the colon"),
        ("frames:\n  A: buy, acquire", ":2: .*needs brackets"),
        ("frames:\n  A: buy\n  B: rent", ":3: .*line 2 names 'A'.*split"),
        ("split:\n  A: [run]", ":2: 'run' matches 3 frames"),
        ("split:\n  A: [rent]\nframes:\n  A: rain", ":4: another frame is named 'A'"),
        ("slots:\n  buy:\n    A: subjct", ":3: .*no slot 'subjct'. The nearest are: subject"),
        ("slots:\n  buy:\n    A: object\n  rent:\n    B: car", ":5: .*line 3 names 'A'"),
    ],
)
def test_corrected_raises_for_invalid_reference_without_mutation(
    sample_lexicon_and_labels, apply_corrections, text, message
):
    expected = json.dumps(sample_lexicon_and_labels[0].to_json()), list(sample_lexicon_and_labels[1])
    with pytest.raises(InputError, match=message):
        apply_corrections(text)
    assert (json.dumps(sample_lexicon_and_labels[0].to_json()), sample_lexicon_and_labels[1]) == expected


def test_corrected_applies_documentation_example(apply_corrections, unnamed_labels):
    manual = (Path(__file__).parents[3] / "docs" / "corrections.md").read_text(encoding="utf-8")
    lexicon, labels = apply_corrections(re.search(r"```yaml\n(.*?)```", manual, re.DOTALL)[1])
    assert set(lexicon["Buying"].verbs) == {"buy", "purchase", "acquire"}
    assert set(lexicon["Renting"].verbs) == {"rent", "lease"}
    assert lexicon["Managing"].id == "f2"
    assert get_slot_names_by_filler(labels[0]) == {"she": "Buyer", "car": "Goods", "dealer": "Seller"}
    assert set(lexicon["Buying"].slot("Place").fillers) == {"town", "auction"}
    assert labels == [lexicon.name(label) for label in unnamed_labels]


def test_merge_pairs_slots_by_content_not_key(apply_corrections):
    lexicon, _ = apply_corrections("frames:\n  Buying: [buy, acquire]")
    frame = lexicon["Buying"]
    assert (frame.slot("museum").id, frame.slot("painting").id) == ("f1.r1", "f1.r2")
    assert (frame.slot("dealer").id, frame.slot("cash").id) == ("f1.r3", "f1.r3-2")


def test_merge_pairs_slots_by_given_name(apply_corrections):
    slot_corrections = "slots:\n  buy: {Who: subject, What: object}\n  acquire: {Who: cash, Art: object}"
    frame = apply_corrections(slot_corrections, "frames:\n  Buying: [buy, acquire]")[0]["Buying"]
    assert {"she", "cash"} <= set(frame.slot("Who").fillers)
    assert list(frame.slot("Art").fillers) == ["painting"]


def test_split_moves_one_sense_and_excludes_unseen_verbs(apply_corrections, parse_labels):
    lexicon, _ = apply_corrections("slots:\n  walk: {Mover: subject}", "split:\n  Running: run/walk")
    assert [frame.id for frame in lexicon.senses("run")] == ["f2", "f5", "f3-2"]
    run, stroll = map(lexicon.name, parse_labels("f3 he|subject|r1 run\nf3 he|subject|r1 stroll"))
    assert (run.frame_name, run.arguments[0].slot, run.arguments[0].slot_name) == (
        "Running",
        "f3-2.r1",
        "Mover",
    )
    assert stroll.frame_name == "walk"


def test_split_combines_verbs_from_multiple_frames(apply_corrections):
    lexicon, _ = apply_corrections("split:\n  Getting: [acquire, purchase]\n  Managing: [run, manage]")
    assert set(lexicon["Getting"].verbs) == {"acquire", "purchase"}
    assert lexicon["Managing"].id == "f2" and "purchase" not in lexicon["buy"].verbs


def test_corrected_resolves_names_from_before_split(apply_corrections):
    lexicon, _ = apply_corrections(
        "split:\n  Leasing: lease\nframes:\n  Buying: [buy/lease/purchase, f4]\nslots:\n  f4: {B: r1}"
    )
    assert set(lexicon["Buying"].verbs) == {"buy", "purchase", "rent", "acquire"}
    assert lexicon["Buying"].slots[0].name == "B"


def test_corrected_allows_swapped_names_and_rejects_duplicates(apply_corrections):
    first_round = "frames:\n  A: buy\n  B: rain"
    assert apply_corrections(first_round, "frames:\n  B: A\n  A: B")[0]["A"].id == "f6"
    with pytest.raises(InputError, match="another frame is named 'A'"):
        apply_corrections(first_round, "frames:\n  A: walk")


def test_corrected_applies_same_file_after_retraining(apply_corrections, build_lexicon, parse_labels):
    text = "frames:\n  Buying: [buy, acquire]\nslots:\n  Buying: {Buyer: subject, Goods: car}"
    retrained = build_lexicon(parse_labels("f8 we|subject|r9 acquire\nf9 he|subject|r9 buy car|object|r1"))
    for labels in apply_corrections(text)[1], apply_corrections(text, model=retrained)[1]:
        buy_label = next(label for label in labels if label.predicate.lemma == "buy")
        assert buy_label.frame_name == "Buying"
        assert [argument.slot_name for argument in buy_label.arguments[:2]] == ["Buyer", "Goods"]


def test_split_reassigns_verb_vectors(unnamed_labels, parse_corrections):
    axis_by_verb = {"rent": 1, "lease": 1, "rain": 1}
    senses = {(label.frame, label.predicate.lemma) for label in unnamed_labels if label.known}
    vectors = {sense: np.eye(2)[axis_by_verb.get(sense[1], 0)] for sense in senses}
    lexicon = Lexicon.build(unnamed_labels, vectors)
    split = parse_corrections("split:\n  Renting: [rent, lease]")
    assert lexicon.corrected(split, list(map(lexicon.name, unnamed_labels)), vectors)[0][
        "Renting"
    ].nearest == {"f6": 1}


ARGUMENT_STRATEGY = st.tuples(
    *map(st.sampled_from, ["xyz", ["subject", "object", "adverb"], *[["r1", "r2", "r3"]] * 2])
)
PROPOSITION_STRATEGY = st.tuples(
    st.integers(1, 4), st.sampled_from("abcd"), st.lists(ARGUMENT_STRATEGY.map("|".join), max_size=3)
)


@given(st.lists(PROPOSITION_STRATEGY, min_size=3, max_size=14), st.data())
def test_corrected_keeps_lexicon_and_labels_consistent(
    parse_labels, build_lexicon, parse_corrections, propositions, data
):
    raw = parse_labels(
        "\n".join(" ".join([f"f{frame}", verb, *arguments]) for frame, verb, arguments in propositions)
    )
    lexicon, labels = build_lexicon(raw)
    for step in range(4):
        frame = data.draw(st.sampled_from(lexicon.frames))
        verbs = [verb for verb in frame.verbs if len(lexicon.senses(verb)) == 1]
        slots = [slot.name for slot in frame.slots]
        section = data.draw(st.sampled_from(["frames", *["split"] * bool(verbs), *["slots"] * bool(slots)]))
        choices = {"frames": [other.name for other in lexicon], "split": verbs, "slots": slots}[section]
        mapping = {f"N{step}": data.draw(st.lists(st.sampled_from(choices), min_size=1, unique=True))}
        text = json.dumps({section: {frame.name: mapping} if section == "slots" else mapping})
        previous_labels = labels
        lexicon, labels = lexicon.corrected(parse_corrections(text), labels)
        lexicon = Lexicon.from_json(json.loads(json.dumps(lexicon.to_json())))

        assert labels == [lexicon.name(label) for label in raw]
        lexicon.check_labels(labels)
        assert lexicon[frame.id].slot(f"N{step}") if section == "slots" else lexicon[f"N{step}"]
        assert all(lexicon[entry.name] is entry for entry in lexicon)
        assert all(entry.slot(slot.name) is slot for entry in lexicon for slot in entry.slots)
        if section != "slots":  # only a `slots` entry may merge two slots of one frame
            slot_counts = [
                [len({argument.slot for argument in label.arguments}) for label in version]
                for version in (previous_labels, labels)
            ]
            assert slot_counts[0] == slot_counts[1]


def test_distinct_pairs_follow_merges_until_merged_explicitly(apply_corrections):
    rounds = ["distinct: [[f4, rain], [f4, walk]]", "frames: {Buying: [buy, acquire]}"]
    lexicon, _ = apply_corrections(*rounds)
    assert Lexicon.from_json(lexicon.to_json()).distinct_pairs == {
        frozenset(["f1", "f6"]),
        frozenset(["f1", "f3"]),
    }
    assert lexicon.get_correction_rounds()[0] == {"distinct": [["acquire", "rain"], ["acquire", "walk"]]}
    lexicon, _ = apply_corrections(*rounds, "frames: {Event: [buy, rain]}")
    assert lexicon.distinct_pairs == {frozenset(["f1", "f3"])}
