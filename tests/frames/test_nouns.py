from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recon_srl import Inducer, Syntax, read, to_dataframe
from recon_srl.corpus.sentence import Proposition
from recon_srl.frames import FRAME_METHODS, TwoStepFrames

WIDTH = 768  # as in BERT; in fewer dimensions, random centroids are similar by chance
VERBS = {"buy": "buying", "purchase": "buying", "fire": "dismissal"} | {
    f"verb{index}": f"other {index}" for index in range(12)
}
NOUNS = {"purchase.n": "buying", "acquisition.n": "buying", "fire.n": "burning", "blaze.n": "burning"} | {
    f"noun{index}.n": f"other {index}" for index in range(12)
}
UNSEEN = {"takeover.n": "buying", "inferno.n": "burning", "idea.n": "thought"}
MEANINGS = VERBS | NOUNS | UNSEEN


@pytest.fixture(scope="module")
def make_corpus(make_sentence):
    """Return a function from predicate keys to clauses and vectors, in which all nouns share an offset."""
    (template,) = Syntax().analyse([make_sentence("Ann/PROPN/2/nsubj act/VERB/0/root")])

    def make_corpus(keys, seed=0):
        keys, rng = list(keys), np.random.default_rng(seed)
        clauses = [
            replace(template, lemma=key.removesuffix(".n"), pos="NOUN" if key.endswith(".n") else "VERB")
            for key in keys
        ]
        centroids = {meaning: rng.normal(size=WIDTH) for meaning in ["noun", *MEANINGS.values()]}
        rows = np.stack([centroids[MEANINGS[key]] + key.endswith(".n") * centroids["noun"] for key in keys])
        rows = (rows + rng.normal(0, 0.7, rows.shape)).astype(np.float16)
        return clauses, dict.fromkeys(TwoStepFrames().get_embedding_specs(), rows)

    return make_corpus


def predict_frames(method, make_corpus, training_keys, seed=0):
    """Fit `method` on 10 instances of each of `training_keys`, and return the frame of every key."""
    method.fit(*make_corpus(list(training_keys) * 10, seed))
    return dict(zip(MEANINGS, method.predict(*make_corpus(MEANINGS, seed)).tolist(), strict=True))


@pytest.mark.parametrize("seed", range(3))
def test_noun_joins_frame_of_synonymous_verb(make_corpus, seed):
    frames = predict_frames(TwoStepFrames(), make_corpus, VERBS | NOUNS, seed)
    assert frames["buy"] == frames["purchase.n"] == frames["acquisition.n"] == frames["takeover.n"]
    assert all(frames[f"noun{index}.n"] == frames[f"verb{index}"] for index in range(12))
    assert frames["fire.n"] == frames["blaze.n"] == frames["inferno.n"]
    assert frames["fire.n"] not in {frames[verb] for verb in VERBS}
    assert frames["idea.n"] == -1


def test_single_noun_joins_frame_of_its_verb(make_corpus):
    frames = predict_frames(TwoStepFrames(), make_corpus, [*VERBS, "acquisition.n"])
    assert frames["acquisition.n"] == frames["buy"]


def test_corpus_without_verbs_clusters_nouns(make_corpus):
    frames = predict_frames(TwoStepFrames(), make_corpus, NOUNS)
    assert frames["purchase.n"] == frames["acquisition.n"] != frames["fire.n"] == frames["blaze.n"]


def test_lemma_method_separates_noun_from_verb(make_corpus):
    frames = predict_frames(FRAME_METHODS["lemma"](), make_corpus, VERBS | NOUNS)
    assert frames["purchase"] != frames["purchase.n"]


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(list(NOUNS)), max_size=40), st.integers(0, 100))
def test_nouns_do_not_change_frames_of_verbs(make_corpus, nouns, seed):
    verbs = list(VERBS) * 3
    partitions = []
    for keys in verbs, verbs + nouns:
        corpus = make_corpus(keys, seed)
        frames = TwoStepFrames().fit(*corpus).predict(*corpus)[: len(verbs)]
        partitions.append(frames[:, None] == frames)
    np.testing.assert_array_equal(*partitions)


def test_saved_model_labels_noun_with_its_frame(make_sentence, demo_sentences, encoder, tmp_path):
    noun = make_sentence("its/PRON/2/nmod:poss buy/NOUN/0/root of/ADP/4/case land/NOUN/2/nmod")
    noun = replace(noun, propositions=(), noun_propositions=(Proposition(2, "buy", (1, 4), pos="NOUN"),))
    model = Inducer(roles="deep", embedder=encoder, syntax=Syntax(nouns=True))
    model.fit([*demo_sentences, noun]).save(tmp_path / "model")
    events = to_dataframe(Inducer.load(tmp_path / "model").label([noun]), frame="buy.n")
    assert model.lexicon["buy.n"].nouns == {"buy.n": 1}
    assert events["predicate_pos"].tolist() == ["NOUN"]
    assert {"its", "land"} <= set(events.iloc[0])


def test_default_model_puts_nouns_and_verbs_of_example_news_in_same_columns(repository_root):
    pytest.importorskip("en_core_web_sm")
    model = Inducer(syntax=Syntax(nouns=True))
    model.fit(read(repository_root / "examples/news.csv", parser="en_core_web_sm"))
    lexicon = model.lexicon
    assert lexicon["acquisition"] == lexicon["purchase.n"] == lexicon["acquire"] == lexicon["buy"]
    assert lexicon["sale.n"] == lexicon["sell"]
    assert lexicon["takeover.n"] != lexicon["resign"]  # its nearest verb, by chance
    labels = model.label(["Acme acquired Birch.", "Regulators approved Acme's acquisition of Birch."])
    events = to_dataframe(labels, frame="acquire")
    assert events[["subject", "object"]].to_numpy().tolist() == [["Acme", "Birch"]] * 2
