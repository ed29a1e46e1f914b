import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from recon_srl.common.errors import InputError
from recon_srl.lexicon import Corrections, Lexicon, geometry
from recon_srl.lexicon.building import FrameBuilder
from recon_srl.lexicon.corrections.preview import preview_merge
from recon_srl.lexicon.corrections.writer import format_rounds
from recon_srl.lexicon.examples import format_example

ARGUMENTS = st.tuples(*map(st.sampled_from, ["xyz", ["subject", "object", "adverb"], ["r1", "r2", "r3"]]))
PROPOSITIONS = st.tuples(
    st.integers(1, 9), st.sampled_from("abcd"), st.lists(ARGUMENTS.map("|".join), max_size=3)
)


def draw_round(data, state, name):
    """Return a random valid round that uses ids."""
    frame, other = (data.draw(st.sampled_from(state.lexicon.frames)) for _ in range(2))
    label = data.draw(st.sampled_from(state.get_labels(frame.id)))
    pair, sense = sorted({frame.id, other.id}), f"{label.predicate.key} of {frame.id}"
    rounds = [
        {"frames": {name: pair}},
        {"split": {name: sense}},
        {"move": {other.id: sense}},
        {"divide": {name: {"examples": format_example(label)}}},
        *({section: [pair]} for section in ("same", "distinct") if len(pair) == 2),
    ]
    if parts := [part for slot in preview_merge(state, pair) for part in slot.parts]:
        part = data.draw(st.sampled_from(parts))
        for reference in part.reference, part.slot.id, f"{part.slot.id} as {part.slot.function}":
            rounds.append({"frames": {name: pair}, "slots": {other.id: {name: reference}}})
    return data.draw(st.sampled_from(rounds))


def describe_frame(frame):
    """Return what does not depend on earlier rounds, or on ties between neighbours."""
    cosines = pytest.approx(list(frame.nearest.values()), abs=0.011)
    return replace(frame, name="", position=None, nearest={}), list(frame.verbs), cosines


@settings(max_examples=25, phases=[Phase.generate])  # shrinking takes minutes
@given(st.lists(PROPOSITIONS, min_size=8, max_size=24), st.booleans(), st.data())
def test_apply_equals_description_from_scratch_and_replay(
    create_state, parse_labels, parse_corrections, propositions, has_vectors, data
):
    lines = "\n".join(
        " ".join([f"f{frame}", verb, *arguments, f"{index}|other|r4"])
        for index, (frame, verb, arguments) in enumerate(propositions)
    )
    rng = np.random.default_rng(0)
    vectors = {(f"f{frame}", verb): rng.random(4) for frame, verb, _ in propositions if has_vectors}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(geometry, "NEIGHBOUR_COUNT", 2)
        patch.setattr(geometry, "MAX_NEIGHBOUR_CANDIDATES", 5)
        patch.setattr(geometry, "MIN_TSNE_FRAMES", 100)
        state = initial_state = create_state(lines, vectors)
        initial_labels = state.get_all_labels()
        for step in range(5):
            previous = state.lexicon
            state = state.apply(Corrections.from_json(draw_round(data, state, f"N{step}")))
            for frame in state.lexicon:
                if frame.id not in state.changed_frame_ids:
                    assert replace(frame, nearest={}) == replace(previous[frame.id], nearest={})
        lexicon, labels = Lexicon.from_json(state.lexicon.to_json()), state.get_all_labels()
        assert labels == list(map(lexicon.name, parse_labels(lines)))
        assert initial_state.get_all_labels() == initial_labels
        expected_frames = FrameBuilder(labels, vectors, None).build_frames(lexicon.moves, lexicon.given_names)
        for frame, expected in zip(lexicon, expected_frames, strict=True):
            assert (*describe_frame(frame)[:2], list(frame.nearest.values())) == describe_frame(expected)
        assert all(
            frame_id in lexicon.index.frames_by_id for pair in lexicon.distinct_pairs for frame_id in pair
        )

        text = format_rounds(lexicon.correction_rounds)
        assert not re.search(r"\bf\d+(?![\d.-])", text)
        assert initial_state.apply(parse_corrections(text)).lexicon == state.lexicon


CORPUS = """
f1 she|subject|r1 buy car|object|r2
f2 he|subject|r1 acquire land|object|r2
f3 we|subject|r1 sell hat|object|r2
f4 they|subject|r1 vend
f5 it|subject|r1 rain
"""
ROUNDS = [
    {"frames": {"Buying": ["f1", "f2"]}},
    {"frames": {"Selling": ["f3", "f4"]}, "slots": {"f3": {"Seller": "f3.r1"}}},
    {"frames": {"Weather": "f5"}},
]


@pytest.fixture(scope="module")
def saved_text(create_state):
    state = create_state(CORPUS)
    for sections in ROUNDS:
        state = state.apply(Corrections.from_json(sections))
    return format_rounds(state.lexicon.correction_rounds)


def test_replay_accepts_satisfied_merge(create_state, parse_corrections, saved_text):
    state = create_state(CORPUS.replace("f2", "f9").replace("f1", "f9")).apply(parse_corrections(saved_text))
    assert ([frame.name for frame in state.lexicon], state.warnings) == (["Selling", "Buying", "Weather"], ())


def test_replay_skips_and_keeps_unresolved_reference(create_state, parse_corrections, saved_text):
    retrained = create_state(CORPUS.replace("acquire", "obtain"))
    state = retrained.apply(parse_corrections(saved_text))
    assert {frame.name for frame in state.lexicon} == {"Buying", "obtain", "Selling", "Weather"}
    (warning,) = state.warnings
    assert "fix.yaml:6: skipped 'acquire'" in warning
    assert format_rounds(state.lexicon.correction_rounds) == saved_text
    with pytest.raises(InputError, match="'acquire'"):
        retrained.apply(parse_corrections(saved_text.replace("true", "false")))


def test_replay_does_not_rename_frame_that_absorbed_another(create_state, parse_corrections, saved_text):
    state = create_state(CORPUS.replace("f3", "f1")).apply(parse_corrections(saved_text))
    assert (state.lexicon["buy"].name, state.lexicon["vend"].name) == ("Buying", "Selling")
    assert "'sell' is now part of 'Buying'" in state.warnings[0]


def test_replay_does_not_name_slots_of_frame_that_absorbed_another(create_state, parse_corrections):
    text = format_rounds([{"frames": {"Buying": ["buy"]}}, {"slots": {"sell": {"Seller": ["subject"]}}}])
    state = create_state(CORPUS.replace("f3", "f1")).apply(parse_corrections(text))
    assert (state.lexicon["buy"].slots[0].name, len(state.warnings)) == ("subject", 1)


def test_frame_without_unique_verb_or_filler_is_saved_as_example(create_state):
    state = create_state("f1 he|subject|r1 run\nf2 run he|subject|r1")
    state = state.apply(Corrections.from_json({"frames": {"Running": "f2"}}))
    assert state.lexicon.correction_rounds == ({"frames": {"Running": ["[run] he ."]}},)
