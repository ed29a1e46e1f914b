import errno
import os

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from recon_srl.common.errors import ReconError
from recon_srl.lexicon import Corrections
from recon_srl.lexicon.review.journal import Journal
from recon_srl.lexicon.review.saving import ModelSaver
from recon_srl.lexicon.review.session import ReviewSession

RENAME, MERGE = {"frames": {"Buying": ["f1"]}}, {"same": [["f1", "f4"]]}


def get_descriptions(session):
    return [entry.description for entry in session.snapshot.journal.entries]


def draw_round(data, lexicon, name):
    """Return a random edit of `lexicon`, in the form that the page sends."""
    frame, other_frame = (data.draw(st.sampled_from(lexicon.frames)) for _ in range(2))
    verb = data.draw(st.sampled_from(list(frame.predicates)))
    rounds = [
        {"frames": {name: [frame.id]}},
        {"split": {name: [f"{verb} of {frame.id}"]}},
        {"role_names": {name: [data.draw(st.sampled_from(lexicon.roles)).id]}},
    ]
    if other_frame is not frame:
        rounds += [{section: [[frame.id, other_frame.id]]} for section in ("same", "distinct")]
        rounds.append({"move": {other_frame.id: [f"{verb} of {frame.id}"]}})
    if frame.slots:
        slots = data.draw(st.lists(st.sampled_from(frame.slots), min_size=1, max_size=2, unique_by=id))
        part = f"{slots[0].id} as {slots[0].function}"
        rounds += [
            {"slots": {frame.id: {name: members}}} for members in ([slot.id for slot in slots], [part])
        ]
    return data.draw(st.sampled_from(rounds))


@settings(max_examples=20)
@given(data=st.data())
def test_resumed_session_has_the_same_states(initial_state, tmp_path_factory, data):
    path = tmp_path_factory.mktemp("review") / "corrections.yaml"
    session, states = ReviewSession(initial_state, path), [initial_state]
    for index in range(data.draw(st.integers(1, 6))):
        if len(states) > 1 and data.draw(st.integers(0, 4)) == 4:
            session.undo_edit()
            states.pop()
        else:
            session.apply_edit(f"Edit {index}", draw_round(data, states[-1].lexicon, f"Name{index}"))
            states.append(session.snapshot.state)
    resumed_session = ReviewSession(initial_state, path)
    assert resumed_session.snapshot.journal == session.snapshot.journal
    assert resumed_session.warnings == []
    for state in reversed(states[1:]):
        assert resumed_session.snapshot.state.lexicon == state.lexicon
        assert resumed_session.snapshot.state.get_all_labels() == state.get_all_labels()
        resumed_session.undo_edit()
    assert Corrections.read(path).get_rounds() == []


@given(
    description=st.text() | st.just("a\n---\nframes: {X: f1}\uffff\x85b"), name=st.text("aü#: -'", min_size=1)
)
def test_journal_keeps_any_description_in_its_comment(description, name):
    correction_round = {"frames": {f"N{name}": ["buy"]}}
    journal = Journal("").append_entry(description, correction_round)
    assert list(yaml.load_all(journal.text, yaml.BaseLoader)) == [correction_round]
    assert Journal.parse(journal.text, 1) == journal


def test_session_never_changes_hand_written_text(initial_state, corrections_path):
    ReviewSession(initial_state, corrections_path).apply_edit("First", RENAME)
    text = corrections_path.read_bytes() + b"# checked\r\n---\r\nframes: {Raining: rain}  # weather"
    corrections_path.write_bytes(text)
    ReviewSession(initial_state, corrections_path).apply_edit("Second", MERGE)
    session = ReviewSession(initial_state, corrections_path)
    assert get_descriptions(session) == ["Second"]
    assert session.snapshot.state.lexicon["rain"].name == "Raining"
    session.undo_edit()
    with pytest.raises(ReconError, match="no edit to undo"):
        session.undo_edit()
    assert corrections_path.read_bytes().rstrip() == text


def test_seed_words_are_not_an_edit(initial_state, corrections_path):
    ReviewSession(initial_state, corrections_path).apply_edit("Rename", RENAME)
    corrections_path.write_text(corrections_path.read_text() + "--- # Seeds\nroles:\n  time: [today, now]\n")
    assert get_descriptions(ReviewSession(initial_state, corrections_path)) == []


def test_session_of_corrected_model_starts_file_with_its_rounds(initial_state, corrections_path):
    corrected_state = initial_state.apply(Corrections.from_json(MERGE))
    ReviewSession(corrected_state, corrections_path).apply_edit("Rename", RENAME)
    session = ReviewSession(corrected_state, corrections_path)
    assert get_descriptions(session) == ["Rename"]
    lexicon = initial_state.apply(Corrections.read(corrections_path)).lexicon
    assert lexicon == session.snapshot.state.lexicon
    assert lexicon["acquire"].name == "Buying"


def test_edit_is_refused_after_external_change(initial_state, corrections_path):
    session = ReviewSession(initial_state, corrections_path)
    corrections_path.write_text("frames: {Mine: rain}")
    with pytest.raises(ReconError, match="another program has changed"):
        session.apply_edit("Rename", RENAME)
    assert corrections_path.read_text() == "frames: {Mine: rain}"


def test_failed_write_changes_nothing(initial_state, corrections_path, monkeypatch):
    def raise_disk_full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    session = ReviewSession(initial_state, corrections_path)
    session.apply_edit("Rename", RENAME)
    snapshot, text = session.snapshot, corrections_path.read_text()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", raise_disk_full)
        for action in session.undo_edit, lambda: session.apply_edit("Merge", MERGE):
            with pytest.raises(ReconError, match="No space left on device"):
                action()
    assert (session.snapshot, session.revision, corrections_path.read_text()) == (snapshot, 1, text)
    session.undo_edit()
    assert session.snapshot.state is initial_state


def test_saver_writes_only_unsaved_snapshots(initial_state, corrections_path):
    session, snapshots = ReviewSession(initial_state, corrections_path), []
    saver = ModelSaver(session, snapshots.append, is_saved=True)
    saver.save_model()
    session.apply_edit("Rename", RENAME)
    assert (saver.get_state(), snapshots) == ("unsaved", [])
    saver.save_model()
    assert (saver.get_state(), snapshots) == ("saved", [session.snapshot])
    session.undo_edit()
    assert saver.get_state() == "unsaved"
