"""Slot alignment on synthetic vectors."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recon_srl import Inducer, Syntax
from recon_srl.corpus import Proposition, Sentence, Word
from recon_srl.frames.slot_clustering import _MAX_COOCCURRENCE_RATE, _MIN_PROBABILITY, merge_clusters
from recon_srl.frames.slots import SlotAligner
from recon_srl.roles.guided.method import GuidedRoles
from recon_srl.syntax.clause import Clause, ClauseArgument

WIDTH = 200


def make_corpus(*descriptions):
    """Return clauses, roles and fillers for `descriptions` of the form "VERB FUNCTION/ROLE/FILLER ..."."""
    clauses, roles, fillers = [], [], []
    for verb, *items in map(str.split, descriptions):
        functions, clause_roles, clause_fillers = zip(*(item.split("/") for item in items), strict=True)
        sentence = Sentence((Word(verb, verb, "VERB", "_", "_", 0, "root"),), (Proposition(1, verb, ()),))
        arguments = tuple(ClauseArgument(1, 1, "word", function, (1, 1)) for function in functions)
        clauses.append(Clause(sentence, 1, verb, (1, 1), arguments))
        roles += clause_roles
        fillers += clause_fillers
    return clauses, roles, fillers


def fit_aligner(clauses, roles, fillers, *, align=True, **options):
    """Return an aligner fitted on one frame, with a noisy centroid vector for each distinct filler."""
    aligner, rng = SlotAligner(align=align), np.random.default_rng(0)
    vectors = {}
    for spec in aligner.get_embedding_specs():
        centroids = {filler: rng.normal(size=WIDTH) for filler in sorted(set(fillers))}
        vectors[spec] = np.float16([centroids[filler] + rng.normal(0, 0.7, WIDTH) for filler in fillers])
    return aligner.fit(clauses, vectors, np.zeros(len(clauses), np.int64), roles, **options)


def predict_slots(aligner, clauses, roles, _fillers):
    return aligner.predict(clauses, np.zeros(len(clauses), np.int64), roles)


def align_corpus(corpus, **options):
    return predict_slots(fit_aligner(*corpus, **options), *corpus)


def build_partition(labels):
    return sorted([index for index, value in enumerate(labels) if value == label] for label in set(labels))


@pytest.fixture
def commerce_corpus(make_sentence):
    """Clauses of "buy" and "sell", with each argument's role and expected slot."""
    buy = make_sentence("Ann/PROPN/2/nsubj buy/VERB/0/root it/PRON/2/obj from/ADP/5/case Bo/PROPN/2/obl")
    sell = make_sentence("Bo/PROPN/2/nsubj sell/VERB/0/root it/PRON/2/obj to/ADP/5/case Ann/PROPN/2/obl")
    roles = ["r1", "r2", "r3", "r1", "r2", "r4"]
    expected_slots = ["buyer", "goods", "seller", "seller", "goods", "buyer"]
    return Syntax().analyse([buy, sell] * 20), roles * 20, expected_slots * 20


def test_aligner_merges_different_roles_with_same_fillers(commerce_corpus):
    assert build_partition(align_corpus(commerce_corpus)) == build_partition(commerce_corpus[2])


def test_disabled_aligner_returns_roles(commerce_corpus):
    assert align_corpus(commerce_corpus, align=False) == commerce_corpus[1]


def test_aligner_separates_cooccurring_arguments_with_similar_fillers(commerce_corpus):
    clauses, roles, _ = commerce_corpus
    assert len(set(align_corpus((clauses, roles, ["person"] * len(roles)))[:3])) == 3


def test_aligner_separates_dissimilar_functions_of_one_role():
    corpus = make_corpus(*["buy subject/r1/firm oblique:from/r3/seller oblique:with/r3/assets"] * 10)
    assert align_corpus(corpus)[:3] == ["r1", "r3", "r3-2"]


@pytest.mark.parametrize("role", ["r2", "negation", "modal"])
def test_operators_never_share_slot_with_phrases(role):
    training = [f"go subject/r1/firm {function}/{role}/same" for function in ("negation", "oblique:as")] * 10
    aligner = fit_aligner(*make_corpus(*training))
    functions = "negation", "modal", "oblique:as", "adverb"
    for verb in "go", "unseen":
        new_text = make_corpus(" ".join([verb, *(f"{function}/{role}/same" for function in functions)]))
        negation, modal, *phrases = predict_slots(aligner, *new_text)
        assert (negation, modal) == ("negation", "modal")
        assert not {negation, modal} & set(phrases)


def test_fixed_role_is_exactly_one_slot():
    endings = "oblique:in/r2/in", "oblique:in/r3/in", "clause:when/r3/when adverb/r3/soon"
    corpus = make_corpus(*[f"go subject/r1/firm {ending}" for ending in endings] * 10)
    assert align_corpus(corpus) != corpus[1]
    assert align_corpus(corpus, fixed_roles={"r3"}) == corpus[1]


def test_rare_verb_and_unseen_verb_follow_their_role_and_function():
    corpus = make_corpus(
        *["give subject/r1/firm oblique:to/r3/person", "hand subject/r1/firm recipient/r4/person"] * 20,
        "hand subject/r1/firm recipient/r4/person",
        *[f"verb{index} subject/r1/firm oblique:to/r3/person" for index in range(6)],
        "donate oblique:to/r3/firm",
    )
    aligner = fit_aligner(*corpus)
    new_text = make_corpus(*(f"{verb} oblique:to/r3/any" for verb in ("give", "donate", "unseen")))
    assert set(predict_slots(aligner, *new_text)) == {"r3"}
    assert predict_slots(aligner, *make_corpus("unseen recipient/r4/any")) == ["r3"]


def test_format_1_override_applies_to_every_function():
    aligner = SlotAligner()
    aligner.restore_state({"operator_functions_": [], "slot_overrides_": {"0\tgo\tr2": "r1_2"}})
    corpus = make_corpus("go negation/r2/any adverb/r2/any modal/r3/any", "run adverb/r2/any")
    assert predict_slots(aligner, *corpus) == ["r1_2", "r1_2", "r3", "r2"]


@given(st.integers(0, 10_000), st.integers(1, 12))
def test_merge_clusters_matches_exhaustive_greedy_search(seed, group_count):
    rng = np.random.default_rng(seed)
    probabilities, cooccurrences = rng.random((2, group_count, group_count))
    probabilities, cooccurrences = probabilities * probabilities.T, cooccurrences * cooccurrences.T * 4
    counts = rng.integers(1, 9, group_count).astype(float)
    expected = [[index] for index in range(group_count)]
    while candidates := [
        (
            np.average(probabilities[np.ix_(first, second)], weights=np.outer(counts[first], counts[second])),
            i,
            j,
        )
        for i, first in enumerate(expected)
        for j, second in enumerate(expected[:i])
        if cooccurrences[np.ix_(first, second)].sum()
        <= _MAX_COOCCURRENCE_RATE * min(counts[first].sum(), counts[second].sum())
    ]:
        probability, first_index, second_index = max(candidates)
        if probability < _MIN_PROBABILITY:
            break
        expected[second_index] += expected.pop(first_index)
    actual = merge_clusters(probabilities, counts, cooccurrences)
    assert build_partition(actual.tolist()) == sorted(map(sorted, expected))


def test_inducer_keeps_seeded_role_in_one_slot(demo_sentences, encoder):
    roles = GuidedRoles(epochs=1, seeds={"goal": ["to", "into"]})
    labels = Inducer(roles=roles, embedder=encoder).fit(demo_sentences[:150]).labels_
    matches = {
        (argument.role == "goal", argument.slot.startswith(f"{label.frame}.goal"))
        for label in labels
        for argument in label.arguments
    }
    assert matches == {(True, True), (False, False)}
