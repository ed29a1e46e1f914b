from dataclasses import replace

import numpy as np
import pytest

from recon_srl import Inducer, Syntax, evaluate, read_gold
from recon_srl.evaluation import compute_purity
from recon_srl.frames import LemmaFrames
from recon_srl.roles import PaperRoles
from recon_srl.roles.base import Monitor
from recon_srl.syntax.features import extract_paper_features


def test_extract_paper_features_includes_neighbours_and_dependency_path(make_sentence):
    text = "The/DET/2/det king/NOUN/3/nsubj tried/VERB/0/root to/PART/5/mark go/VERB/3/xcomp"
    (features,) = extract_paper_features(Syntax().analyse_sentence(make_sentence(text))[1:])
    assert len(features) == 19
    expected = {"lemma=go", "path=^xcomp/nsubj", "before=True", "leftmost_word=the", "right_sibling_pos=VERB"}
    assert expected <= set(features)


def test_uniqueness_penalty_reduces_duplicate_roles(demo_clauses):
    def count_duplicate_roles(uniqueness, seed):
        model = PaperRoles(uniqueness=uniqueness, epochs=20).fit(demo_clauses, {}, seed=seed)
        ends = np.cumsum([len(clause.arguments) for clause in demo_clauses])
        return sum(
            len(role_ids) - len(set(role_ids))
            for role_ids in np.split(model.predict(demo_clauses, {}).ids, ends)
        )

    # Without the penalty, the count has high variance across seeds.
    assert (
        sum(count_duplicate_roles(2, seed) for seed in range(3))
        < sum(count_duplicate_roles(0, seed) for seed in range(3)) / 2
    )


def test_fit_restores_best_epoch_if_monitor_selects(demo_clauses):
    scores = iter([1, 3, 2, 2, 0])
    selected_model = PaperRoles().fit(
        demo_clauses, {}, monitor=Monitor(demo_clauses, {}, lambda _: next(scores), True)
    )
    assert np.array_equal(
        selected_model.feature_weights_, PaperRoles(epochs=2).fit(demo_clauses, {}).feature_weights_
    )


def test_fit_undoes_passives_only_with_reconstruction(make_sentence):
    rng = np.random.default_rng(0)
    agents, patients = ["ann", "bob", "eve"], ["door", "vase", "rope"]
    active = "{}/NOUN/2/nsubj break/VERB/0/root {}/NOUN/2/obj"
    passive = "{1}/NOUN/3/nsubj:pass was/AUX/3/aux:pass break/VERB/0/root by/ADP/5/case {0}/NOUN/3/obl:agent"
    clauses = Syntax().analyse(
        make_sentence(template.format(rng.choice(agents), rng.choice(patients)))
        for template in [active, active, active, passive] * 250
    )
    is_agent = [argument.lemma in agents for clause in clauses for argument in clause.arguments]

    def compute_f1(**settings):
        return compute_purity(is_agent, PaperRoles(**settings).fit(clauses, {}).predict(clauses, {}).ids).f1

    assert compute_f1() == 100
    assert compute_f1(reconstruction=0) < 90


def test_fit_ignores_deep_functions(demo_clauses):
    blinded_clauses = [
        replace(clause, arguments=tuple(argument._replace(function="") for argument in clause.arguments))
        for clause in demo_clauses
    ]
    np.testing.assert_equal(
        PaperRoles().fit(blinded_clauses, {}).get_state(), PaperRoles().fit(demo_clauses, {}).get_state()
    )


@pytest.mark.parametrize("count", [1, 3])
@pytest.mark.parametrize("argument_count", [0, 1])
def test_fit_accepts_few_roles_and_arguments(demo_clauses, count, argument_count):
    clauses = [replace(clause, arguments=clause.arguments[:argument_count]) for clause in demo_clauses[:9]]
    method = PaperRoles(count=count, epochs=1).fit(clauses, {})
    assert set(method.predict(demo_clauses, {}).ids) <= set(range(count))


def test_default_settings_exceed_syntactic_baseline_on_demo(demo_gold):
    scores = Inducer(roles="paper", frames="lemma").fit(demo_gold).evaluation_
    assert scores.system["roles_per_verb"].f1 >= scores.baseline["roles_per_verb"].f1 + 2


def test_default_settings_exceed_syntactic_baseline(shared):
    gold = read_gold(shared / "data/ewt/train.conllu.gz")
    model = Inducer(roles=PaperRoles(), frames=LemmaFrames()).fit(item.sentence for item in gold)
    result = evaluate(gold, model.labels_)
    assert result.system["roles_per_verb"].f1 >= result.baseline["roles_per_verb"].f1 + 2
