"""Names and corpus words that resemble YAML or reference syntax apply as meant, or are refused."""

import random
from dataclasses import replace

import pytest

from recon_srl.common.errors import InputError
from recon_srl.lexicon import Corrections
from recon_srl.lexicon.corrections.state import CorrectionState
from recon_srl.lexicon.corrections.writer import format_rounds

NAMES = [
    *["no", "1", "a: b", "#x", "!x", "*x", "- x", "---", "[x]", "'\"", "😀", "<b>x</b>", " ", "x" * 5000],
    *["f3", "F3", "r2", "R2", "f1.r2", "f2.r1", "Goods of sale", "Seen as", "a/b", "a, b", "of"],
    *["buy", "Buy", "Run", "Sell", "sell", "run/company", "sell of f3", "[sell] car .", "buy of Buy"],
    *["subject", "Object", "object", "object of buy", "subject as subject", "object with car", "car", "time"],
]
# "_" stands for a space.
CORPUS = """
f1 she|subject|r1 buy car|object|r2 top|oblique:on_top_of|r3 x|oblique:as|r3
f1 he|subject|r1 get_rid_of cup_of_tea|object|r2 y|oblique:as_well_as|r3
f1 he|subject|r1 get car|object|r2 z|oblique:out_of_date|r3
f1 he|subject|r1 get_rid_of_it with_x|object|r2
f1 he|subject|r1 serve_as_host tea_with_milk|object|r2 y|oblique:along_with_it|r3
f2 she|subject|r1 run company|object|r2
f2 he|subject|r1 buy/sell and/or|object|r2
f2 he|subject|r1 [x] [y]|object|r2
f3 sell car|object|r2
f3 dog|subject|r1 run f1|object|r2
f4 we|subject|r1 f1 r2|object|r2
f4 we|subject|r1 get_rid_of_it it|object|r2
f5 it|subject|r1 vend Car|object|r2 car|adverb|r2
"""


@pytest.fixture(scope="module")
def initial_state(parse_labels, build_lexicon):
    def restore_spaces(phrase, *fields):
        return replace(phrase, **{field: getattr(phrase, field).replace("_", " ") for field in fields})

    labels = [
        replace(
            restore_spaces(label, "text"),
            predicate=restore_spaces(label.predicate, "lemma"),
            arguments=tuple(restore_spaces(argument, "lemma", "function") for argument in label.arguments),
        )
        for label in parse_labels(CORPUS)
    ]
    return CorrectionState.create(*build_lexicon(labels))


def describe_labels(state):
    """Return a row for each argument of `state`."""
    return [
        {
            "frame": label.frame,
            "frame_name": label.frame_name,
            "of": label.predicate.key,
            "as": argument.function,
            "with": argument.lemma,
            "slot": argument.slot,
            "slot_name": argument.slot_name,
            "role": argument.role,
            "role_name": argument.role_name,
        }
        for label in state.get_all_labels()
        for argument in label.arguments
    ]


def draw_edit(rng, rows, name):
    """Return a round as the page sends it, the column that gets `name`, and a test of the rows that do."""
    row, other = rng.choices(rows, k=2)
    frame_id, keyword = row["frame"], rng.choice(["of", "as", "with"])
    frame_ids = sorted({frame_id, other["frame"]})
    slot_ids = sorted({row["slot"], rng.choice([each for each in rows if each["frame"] == frame_id])["slot"]})
    return rng.choice(
        [
            ({"frames": {name: frame_ids}}, "frame_name", lambda each: each["frame"] in frame_ids),
            ({"frames": {name: [frame_id]}}, "frame_name", lambda each: each["frame"] == frame_id),
            (
                {"split": {name: [f"{row['of']} of {frame_id}"]}},
                "frame_name",
                lambda each: (each["frame"], each["of"]) == (frame_id, row["of"]),
            ),
            ({"slots": {frame_id: {name: slot_ids}}}, "slot_name", lambda each: each["slot"] in slot_ids),
            (
                {"slots": {frame_id: {name: [f"{row['slot']} {keyword} {row[keyword]}"]}}},
                "slot_name",
                lambda each: (each["slot"], each[keyword].lower()) == (row["slot"], row[keyword].lower()),
            ),
            ({"role_names": {name: [row["role"]]}}, "role_name", lambda each: each["role"] == row["role"]),
        ]
    )


@pytest.fixture
def check_replay(initial_state, parse_corrections):
    """Return a function that asserts that the saved corrections of a state reproduce it."""

    def check_replay(state):
        replayed_state = initial_state.apply(
            parse_corrections(format_rounds(state.lexicon.correction_rounds))
        )
        assert (replayed_state.lexicon, replayed_state.warnings) == (state.lexicon, ())

    return check_replay


@pytest.mark.parametrize("seed", range(25))
def test_edit_names_exactly_its_selection(initial_state, check_replay, seed):
    rng, state = random.Random(seed), initial_state
    for name in rng.choices(rng.sample(NAMES, 6), k=8):
        rows = describe_labels(state)
        sections, column, is_selected = draw_edit(rng, rows, name)
        try:
            state = state.apply(Corrections.from_json(sections))
        except InputError as error:
            if not any(
                reason in error.message for reason in ("is an id", "choose another name", "empty value")
            ):
                raise
            continue
        for old_row, new_row in zip(rows, describe_labels(state), strict=True):
            if is_selected(old_row):
                assert new_row[column] == name
            elif old_row[column].lower() != name.lower():
                assert new_row[column] != name
    check_replay(state)


@pytest.mark.parametrize(
    "sections",
    [
        {"frames": {"Trade": ["f2", "f3"]}},
        {"move": {"f2": ["buy of f1"], "f3": ["vend of f5"]}},
        {"slots": {"f2": {"A": ["f2.r2"]}, "f3": {"B": ["f3.r2"]}}},
    ],
)
def test_saved_round_keeps_name_and_verb_that_differ_in_case(initial_state, check_replay, sections):
    state = initial_state.apply(Corrections.from_json({"frames": {"Sell": "f2"}}))
    check_replay(state.apply(Corrections.from_json(sections)))


@pytest.mark.parametrize(
    ("reference", "fillers"),
    [
        ("Seen as of get rid of", {"cup of tea"}),
        ("Seen as of serve as host as object with tea with milk", {"tea with milk"}),
        ("Seen as with with x", {"with x"}),
        ("f1.r3 as oblique:along with it", {"y"}),
    ],
)
def test_slot_part_can_contain_keywords(initial_state, reference, fillers):
    state = initial_state.apply(Corrections.from_json({"slots": {"f1": {"Seen as": "object"}}}))
    state = state.apply(Corrections.from_json({"slots": {"f1": {"Part": reference}}}))
    assert state.lexicon["f1"].slot("Part").fillers.keys() == fillers


@pytest.mark.parametrize("reference", ["get rid of of f1", "get rid of it of f4", "buy/sell of f2"])
def test_split_verb_can_contain_keywords(initial_state, check_replay, reference):
    state = initial_state.apply(Corrections.from_json({"split": {"Part": reference}}))
    assert state.lexicon["Part"].verbs == {reference.rpartition(" of ")[0]: 1}
    check_replay(state)


@pytest.mark.parametrize("name", ["f1.r2", "f1.time", "R2"])
def test_name_that_would_hide_an_id_is_refused(name):
    with pytest.raises(InputError, match="is an id"):
        Corrections.from_json({"slots": {"f1": {name: "subject"}}})
