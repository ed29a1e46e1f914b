import logging
from pathlib import Path

import pytest

from recon_srl import Distillation, Embedder, Inducer, read_gold
from recon_srl.corpus.sentence import AnnotatedSentence, Gold
from recon_srl.evaluation import evaluate
from recon_srl.frames import TwoStepFrames
from recon_srl.lexicon import Corrections
from recon_srl.pipeline import reclustering
from recon_srl.pipeline.reclustering import recluster_frames


def replace_frames(gold, get_frame):
    """Return `gold` with the frame `get_frame(lemma)` for each verb."""
    return [
        AnnotatedSentence(
            sentence, {verb.predicate: Gold(get_frame(verb.lemma), {}) for verb in sentence.propositions}
        )
        for sentence, _ in gold
    ]


def assert_consistent(model, sentences):
    assert model.label(sentences) == model.labels_
    model.lexicon.check_labels(model.labels_)


@pytest.fixture(scope="module")
def reclustered(model, demo_gold):
    return recluster_frames(model, demo_gold[::3])


def test_gold_improves_frames_and_slots(model, reclustered, demo_gold):
    before, after = (evaluate(demo_gold, each.labels_).to_json()["system"] for each in (model, reclustered))
    assert after["frames_bcubed"][2] > before["frames_bcubed"][2] + 10
    assert after["slots_bcubed"][2] > before["slots_bcubed"][2] + 5
    assert after["roles_bcubed"] == before["roles_bcubed"]


def test_saved_and_original_models_reproduce_their_labels(model, reclustered, demo_sentences, tmp_path):
    reclustered.save(tmp_path / "model")
    assert_consistent(Inducer.load(tmp_path / "model"), demo_sentences)
    assert_consistent(model, demo_sentences)


def test_slots_of_one_old_frame_are_neither_merged_nor_divided(model, reclustered):
    for old, new in zip(model.labels_, reclustered.labels_, strict=True):
        if len(model.lexicon.senses(old.predicate.key)) == 1:
            old_slots, new_slots = ([argument.slot for argument in label.arguments] for label in (old, new))
            assert list(map(old_slots.index, old_slots)) == list(map(new_slots.index, new_slots))


def test_corrected_frames_are_unchanged(model, demo_gold, demo_sentences):
    first, second, third, fourth, fifth = (frame.id for frame in model.lexicon.frames[:5])
    corrections = {
        "frames": {"Merged": [first, second]},
        "slots": {third: {"Named": [model.lexicon[third].slots[0].id]}},
        "distinct": [[fourth, fifth]],
    }
    corrected = model.correct(Corrections.from_json(corrections))
    result = recluster_frames(corrected, demo_gold[::3])
    assert len(result.lexicon) != len(corrected.lexicon)
    for frame_id in first, third, fourth, fifth:
        assert result.lexicon[frame_id].verbs == corrected.lexicon[frame_id].verbs
        assert result.lexicon[frame_id].slots == corrected.lexicon[frame_id].slots
    assert result.lexicon[first].name == "Merged"
    assert result.lexicon.get_correction_rounds() == corrected.lexicon.get_correction_rounds()
    assert_consistent(result, demo_sentences)


def test_model_without_distillation_or_slot_alignment_is_reclustered(encoder, demo_gold, demo_sentences):
    model = Inducer(
        roles="deep",
        frames=TwoStepFrames(align_slots=False),
        embedder=Embedder(name=encoder),
        distillation=Distillation(enabled=False),
    ).fit(demo_sentences[:150])
    result = recluster_frames(model, demo_gold[:150])
    assert result.labels_ != model.labels_
    assert all(
        argument.slot == f"{label.frame}.{argument.role}"
        for label in result.labels_
        for argument in label.arguments
    )
    assert_consistent(result, demo_sentences[:150])


def test_format_1_model_is_reclustered(monkeypatch):
    monkeypatch.chdir(Path(__file__).parent / "format-1")  # the encoder path is relative
    model, gold = Inducer.load("guided-two_step"), read_gold("corpus.conllu")
    result = recluster_frames(model, replace_frames(gold, lambda _: "Event"))
    assert len(result.lexicon) < len(model.lexicon)
    labels = result.label([item.sentence for item in gold])
    assert [[argument.slot for argument in label.arguments] for label in labels] == [
        [argument.slot for argument in label.arguments] for label in result.labels_
    ]


@pytest.mark.parametrize("get_frame", ["{}.01".format, str.upper, lambda _: "na"])
def test_gold_frames_that_do_not_span_verbs_are_ignored(model, demo_gold, get_frame, caplog):
    with caplog.at_level(logging.INFO, "recon_srl"):
        assert recluster_frames(model, replace_frames(demo_gold, get_frame)) is model
    assert "do not span verbs" in caplog.text


def test_other_frame_methods_are_not_reclustered(demo_gold, demo_sentences, caplog):
    model = Inducer(roles="deep", frames="lemma").fit(demo_sentences[:50])
    with caplog.at_level(logging.INFO, "recon_srl"):
        assert recluster_frames(model, demo_gold) is model
    assert "frames=lemma" in caplog.text


def test_gold_sample_is_bounded_per_sense_and_weighted(model, demo_gold):
    ((sense,),) = {tuple(reclustering._get_gold_senses(item).values()) for item in demo_gold[:1]}
    sample = reclustering._embed_gold_sample(model, [demo_gold[0]] * 100, {sense: 100}, map)
    assert sample.weights.tolist() == [5] * 20


def test_subclass_of_two_step_is_not_reclustered(encoder, demo_gold, demo_sentences):
    class SingleFrame(TwoStepFrames):
        def predict(self, clauses, vectors):
            return 0 * super().predict(clauses, vectors)

    model = Inducer(roles="deep", frames=SingleFrame(), embedder=Embedder(name=encoder))
    assert recluster_frames(model.fit(demo_sentences[:50]), demo_gold) is model
