import json

import pytest

from recon_srl.common.errors import InputError
from recon_srl.lexicon import Corrections, Lexicon
from recon_srl.lexicon.corrections.state import CorrectionState

RUN_CORPUS = """
f1 she|subject|r1 run hotel|object|r2
f1 he|subject|r1 run firm|object|r2
f1 we|subject|r1 run shop|object|r2
f1 he|subject|r1 run race|object|r2
f1 dog|subject|r1 run park|oblique:to|r3
f1 cat|subject|r1 run home|oblique:to|r3
f1 he|subject|r1 walk dog|object|r2
"""
DIVISION = {
    "examples": ["she [run] hotel .", "he  [run] firm ."],
    "keep": ["dog [run] park .", "he [run] race ."],
}


@pytest.fixture(scope="module")
def sample_state(sample_lexicon_and_labels):
    return CorrectionState.create(*sample_lexicon_and_labels)


def divide_sense(state, lists):
    return state.apply(Corrections.from_json({"divide": {"Managing": lists}}))


def get_last_fillers(state, name):
    return {label.arguments[-1].lemma for label in state.get_labels(state.lexicon[name].id)}


def test_divide_classifies_other_uses_and_honours_marks(create_state, parse_labels):
    state = divide_sense(create_state(RUN_CORPUS), DIVISION)
    assert get_last_fillers(state, "Managing") == {"hotel", "firm", "shop"}
    lexicon = Lexicon.from_json(json.loads(json.dumps(state.lexicon.to_json())))
    raw_labels = parse_labels(
        "f1 she|subject|r1 run bank|object|r2\nf1 fox|subject|r1 run den|oblique:to|r3\n"
        "f1 she|subject|r1 walk hotel|object|r2"
    )
    assert [lexicon.name(label).frame for label in raw_labels] == ["f1-2", "f1", "f1"]


def test_divide_needs_no_kept_examples(create_state):
    state = divide_sense(create_state(RUN_CORPUS), {"examples": ["dog [run] park ."]})
    assert get_last_fillers(state, "Managing") == {"park", "home"}


def test_divide_moves_whole_sense_that_is_already_separate(create_state):
    corpus = RUN_CORPUS.replace("f1 dog", "f2 dog").replace("f1 cat", "f2 cat")
    state = divide_sense(create_state(corpus), {"examples": "dog [run] park .", "keep": "he [run] race ."})
    assert (state.lexicon["Managing"].id, len(state.lexicon)) == ("f2", 2)


@pytest.mark.parametrize(
    ("lists", "message"),
    [
        ({"examples": ["she run hotel ."]}, "no example.*square brackets"),
        ({"examples": ["she [run] hotel .", "he [walk] dog ."]}, "not an example of 'run'"),
        ({"examples": ["she [run] hotel ."], "keep": ["she [run] hotel ."]}, "under both"),
        ({"keep": ["she [run] hotel ."]}, "expected `examples`"),
    ],
)
def test_divide_rejects_invalid_examples(create_state, lists, message):
    with pytest.raises(InputError, match=message):
        divide_sense(create_state(RUN_CORPUS), lists)


def test_move_keeps_id_and_name_of_target(sample_state, parse_corrections):
    text = "frames: {Getting: acquire}\n---\nmove: {f4: [buy, purchase, run of f5]}"
    state = sample_state.apply(parse_corrections(text))
    assert (state.lexicon["f4"].name, set(state.lexicon["f4"].verbs)) == (
        "Getting",
        {"acquire", "buy", "purchase", "run"},
    )
    assert (state.changed_frame_ids, state.removed_frame_ids) == ({"f1", "f4"}, {"f5"})
    assert state.lexicon.correction_rounds[1] == {"move": {"Getting": ["buy", "purchase", "run/engine"]}}


def test_same_keeps_given_name_or_generates_one(sample_state, parse_corrections):
    text = "frames: {Getting: acquire}\nsame: [[buy, Getting], [walk, rain]]"
    lexicon = sample_state.apply(parse_corrections(text)).lexicon
    assert (lexicon["f1"].name, lexicon["f3"].name) == ("Getting", "rain/walk/run")


@pytest.mark.parametrize(
    "frames", ["{Buy: buy, Trade: [Buy, acquire]}", "{Trade: [B, acquire], B: A, A: rent}"]
)
def test_frame_is_merged_under_new_name_from_same_round(sample_state, parse_corrections, frames):
    lexicon = sample_state.apply(parse_corrections(f"frames: {frames}")).lexicon
    assert (lexicon["Trade"].count, len(lexicon)) == (7, 5)


def test_slot_and_role_are_found_under_new_name_from_same_round(sample_state, parse_corrections):
    text = "slots: {buy: {Town: town, Place: [Town, auction]}}\nrole_names: {Doer: subject, Agent: Doer}"
    lexicon = sample_state.apply(parse_corrections(text)).lexicon
    assert (lexicon["buy"].slot("Place").count, lexicon.get_role_name("r1")) == (2, "Agent")


@pytest.mark.parametrize(
    ("frames", "message"), [("{A: B, B: A}", "in terms of itself"), ("{A: buy, B: A, C: A}", "already in")]
)
def test_new_names_reject_cycle_and_reuse(sample_state, parse_corrections, frames, message):
    with pytest.raises(InputError, match=message):
        sample_state.apply(parse_corrections(f"frames: {frames}"))


def test_references_from_before_split_still_resolve(sample_state, parse_corrections):
    text = "split: {Renting: rent, Leasing: lease/rent}\nframes: {Buying: buy/lease}"
    lexicon = sample_state.apply(parse_corrections(text)).lexicon
    assert [set(lexicon[name].verbs) for name in ("Leasing", "Buying")] == [{"lease"}, {"buy", "purchase"}]


def test_given_name_displaces_generated_name(sample_state, parse_corrections):
    state = sample_state.apply(parse_corrections("frames: {rain: buy}"))
    assert (state.lexicon["rain"].id, state.changed_frame_ids) == ("f1", {"f1", "f6"})
