"""Tests of `GuidedRoles` on a synthetic corpus whose embeddings encode the expected roles."""

import numpy as np
import pytest

from recon_srl import Syntax
from recon_srl.roles import DeepRoles, GuidedRoles

WORDS_BY_MEANING = {
    "person": ["ann", "bob", "eve"],
    "thing": ["door", "vase", "rope"],
    "time": ["monday", "may", "night"],
    "place": ["town", "park", "hall"],
}
SENTENCE_TEMPLATES = [
    "{person}/NOUN/2/nsubj break/VERB/0/root {thing}/NOUN/2/obj {time}/NOUN/2/obl",
    "{person}/NOUN/2/nsubj break/VERB/0/root {thing}/NOUN/2/obj in/ADP/5/case {place}/NOUN/2/obl",
    "{person}/NOUN/2/nsubj eat/VERB/0/root {thing}/NOUN/2/obj in/ADP/5/case {place}/NOUN/2/obl",
    "{person}/NOUN/2/nsubj eat/VERB/0/root {thing}/NOUN/2/obj in/ADP/5/case {place}/NOUN/2/obl",
    "{thing}/NOUN/2/nsubj break/VERB/0/root in/ADP/4/case {time}/NOUN/2/obl",
    "{person}/NOUN/2/nsubj eat/VERB/0/root in/ADP/4/case {place}/NOUN/2/obl",
]
MEANING_BY_WORD = {word: meaning for meaning, words in WORDS_BY_MEANING.items() for word in words}


@pytest.fixture(scope="module")
def make_corpus(make_sentence):
    def generate_corpus(seed):
        rng = np.random.default_rng(seed)
        clauses = Syntax().analyse(
            make_sentence(
                template.format(**{name: rng.choice(words) for name, words in WORDS_BY_MEANING.items()})
            )
            for template in SENTENCE_TEMPLATES * 40
        )
        meanings = [MEANING_BY_WORD[argument.lemma] for clause in clauses for argument in clause.arguments]
        content_vectors = np.eye(4)[[list(WORDS_BY_MEANING).index(meaning) for meaning in meanings]].repeat(
            8, 1
        )
        arrays = (
            content_vectors + rng.normal(0, 0.2, content_vectors.shape),
            content_vectors + rng.normal(0, 0.2, content_vectors.shape),
            rng.normal(size=(len(clauses), 32)),
        )
        specs = GuidedRoles().get_embedding_specs()
        return clauses, {spec: array.astype(np.float16) for spec, array in zip(specs, arrays, strict=True)}

    return generate_corpus


def group_roles_by_meaning(method, clauses, vectors):
    role_names_by_meaning = {}
    lemmas = (argument.lemma for clause in clauses for argument in clause.arguments)
    for lemma, role in zip(lemmas, method.predict(clauses, vectors).ids, strict=True):
        role_names_by_meaning.setdefault(MEANING_BY_WORD[lemma], set()).add(method.get_role_name(role))
    return role_names_by_meaning


def is_one_to_one(role_names_by_meaning):
    return (
        all(len(roles) == 1 for roles in role_names_by_meaning.values())
        and len(set.union(*role_names_by_meaning.values())) == 4
    )


def test_predict_recovers_syntactically_ambiguous_roles_in_unseen_text(make_corpus):
    assert is_one_to_one(group_roles_by_meaning(GuidedRoles().fit(*make_corpus(0)), *make_corpus(1)))
    assert not is_one_to_one(
        group_roles_by_meaning(GuidedRoles(reconstruction=0).fit(*make_corpus(0)), *make_corpus(1))
    )
    assert not is_one_to_one(group_roles_by_meaning(DeepRoles().fit(*make_corpus(0)), *make_corpus(1)))


def test_seeds_name_roles_and_generalize_to_similar_words(make_corpus):
    role_names_by_meaning = group_roles_by_meaning(
        GuidedRoles(seeds={"time": ["may"], "place": ["town", "park"]}).fit(*make_corpus(0)), *make_corpus(1)
    )
    assert (role_names_by_meaning["time"], role_names_by_meaning["place"]) == ({"time"}, {"place"})


def test_predict_bounds_probabilities_and_role_count(demo_clauses):
    method, rng = GuidedRoles(count=6, epochs=1), np.random.default_rng(0)
    argument_count = sum(len(clause.arguments) for clause in demo_clauses)
    row_counts = argument_count, argument_count, len(demo_clauses)
    vectors = {
        spec: rng.normal(size=(row_count, 16))
        for spec, row_count in zip(method.get_embedding_specs(), row_counts, strict=True)
    }
    ids, probabilities = method.fit(demo_clauses, vectors).predict(demo_clauses, vectors)
    assert 3 <= len(set(ids)) <= 6
    assert 1 / 3 <= probabilities.min() < probabilities.max() <= 1.0001


def test_fit_drops_time_role_if_anchors_resemble_other_modifiers(make_corpus):
    clauses, vectors = make_corpus(0)
    assert GuidedRoles().fit(clauses, vectors).has_time_role_
    rng = np.random.default_rng(0)
    shuffled_vectors = {spec: rng.permutation(rows) for spec, rows in vectors.items()}
    method = GuidedRoles().fit(clauses, shuffled_vectors)
    assert not method.has_time_role_
    assert (
        "time"
        not in np.array(method.role_names_)[method.role_order_][method.predict(clauses, shuffled_vectors).ids]
    )
    assert GuidedRoles(seeds={"time": ["may"]}).fit(clauses, shuffled_vectors).has_time_role_
