from dataclasses import replace

import pytest

from recon_srl import Distillation, Embedder, Inducer
from recon_srl.distillation import sampling
from recon_srl.frames import TwoStepFrames, sense_similarity
from recon_srl.roles import GuidedRoles

UNSEEN_VERB = "Ann/PROPN/2/nsubj zorbs/VERB/0/root a/DET/5/det red/ADJ/5/amod car/NOUN/2/obj"


@pytest.fixture
def embed_calls(monkeypatch):
    """The clauses and the spec targets of each call that embeds something."""
    calls, embed = [], Embedder.embed

    def record_call(self, clauses, specs, **options):
        if clauses and specs:
            calls.append((clauses, {spec.target for spec in specs}))
        return embed(self, clauses, specs, **options)

    monkeypatch.setattr(Embedder, "embed", record_call)
    return calls


@pytest.fixture
def large_corpus(demo_sentences, monkeypatch):
    monkeypatch.setattr(sampling, "_MIN_SAMPLE_SIZE", 0)
    return [replace(sentence, number=number) for number, sentence in enumerate(demo_sentences * 10, 1)]


def get_assignments(labels):
    return [(label.frame, [(each.role, each.slot) for each in label.arguments]) for label in labels]


def test_embedded_sentences_keep_labels_of_undistilled_model(model, demo_sentences, encoder, embed_calls):
    undistilled = Inducer(embedder=encoder, distillation=Distillation(enabled=False)).fit(demo_sentences)
    assert get_assignments(undistilled.labels_) == get_assignments(model.labels_)
    embed_calls.clear()
    assert undistilled.label(demo_sentences) == undistilled.labels_
    assert [len(clauses) for clauses, _ in embed_calls] == [len(model.labels_)]


@pytest.mark.parametrize(
    ("roles", "frames"), [("guided", "two_step"), ("deep", "two_step"), ("guided", "lemma")]
)
def test_sampled_model_reproduces_training_labels_without_encoder(
    large_corpus, encoder, embed_calls, tmp_path, roles, frames
):
    model = Inducer(roles=roles, frames=frames, embedder=encoder).fit(large_corpus)
    assert sum(len(clauses) for clauses, _ in embed_calls) < 0.6 * len(model.labels_)
    assert not any("mask" in targets for _, targets in embed_calls[1:])
    assert all(label.known for label in model.labels_)
    model.save(tmp_path / "model")
    embed_calls.clear()
    loaded = Inducer.load(tmp_path / "model")
    assert loaded.label(large_corpus) == loaded.labels_ == model.labels_
    assert embed_calls == []


def test_sampled_fit_is_deterministic_for_seed(large_corpus, encoder):
    first, repeated, other = (Inducer(embedder=encoder, seed=seed).fit(large_corpus) for seed in (1, 1, 2))
    assert first.labels_ == repeated.labels_ != other.labels_


def test_frame_clustering_sees_every_clause(large_corpus, encoder, monkeypatch):
    counts, compute_valence = [], sense_similarity._compute_valence

    def record_counts(clauses, senses):
        counts.append((len(clauses), len(senses)))
        return compute_valence(clauses, senses)

    monkeypatch.setattr(sense_similarity, "_compute_valence", record_counts)
    label_count = len(Inducer(roles="deep", embedder=encoder).fit(large_corpus).labels_)
    assert counts == [(label_count, label_count)]


def test_paper_method_embeds_every_clause(large_corpus, make_encoder, embed_calls):
    model = Inducer(frames="paper", embedder=make_encoder(layers=8)).fit(large_corpus)
    assert [len(clauses) for clauses, _ in embed_calls] == [len(model.labels_)]


def test_label_embeds_only_window_of_unseen_verb(demo_sentences, encoder, make_sentence, embed_calls):
    model = Inducer(
        frames=TwoStepFrames(threshold=1), embedder=encoder, distillation=Distillation(context_words=2)
    ).fit(demo_sentences)
    embed_calls.clear()
    labels = model.label([*demo_sentences, make_sentence(UNSEEN_VERB)])
    [([clause], targets)] = embed_calls
    assert [word.form for word in clause.sentence.words] == ["Ann", "zorbs", "a", "red"]
    assert (clause.sentence.get_word(clause.predicate).form, targets) == ("zorbs", {"predicate"})
    assert labels[-1].known
    assert [argument.role_name for argument in labels[-1].arguments] == ["subject", "object"]


def test_label_of_new_sentence_is_independent_of_other_sentences(demo_sentences, encoder):
    model = Inducer(embedder=encoder).fit(demo_sentences[::4])
    sentences = demo_sentences[1::8]
    assert model.label(sentences) == [label for sentence in sentences for label in model.label([sentence])]


def test_seed_word_that_training_never_saw_gets_its_role(demo_sentences, encoder, make_sentence):
    model = Inducer(roles=GuidedRoles(seeds={"manner": ["zorbily"]}), embedder=encoder).fit(demo_sentences)
    (label,) = model.label([make_sentence("Ann/PROPN/2/nsubj sell/VERB/0/root zorbily/ADV/2/advmod")])
    assert label.arguments[1].role == "manner"
