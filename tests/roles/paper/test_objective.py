import numpy as np
import pytest
import torch
from torch.nn.functional import logsigmoid

from recon_srl.cli.config import TrainConfig
from recon_srl.cli.hydra_config import compose_config
from recon_srl.cli.jobs import build_inducer
from recon_srl.roles import PaperRoles
from recon_srl.syntax.features import extract_paper_features

SIZES = {"count": 4, "dimension": 5, "projection": 3}
# The settings that are not additions to the paper's model.
PAPER_SETTINGS = {*SIZES, "epochs", "batch_size", "negatives", "reconstruction", "rate"}


@pytest.fixture(scope="module")
def literal_settings():
    return build_inducer(
        compose_config(TrainConfig, ["experiment=titov2015_literal"], out="")
    ).roles.get_settings()


def compute_reference_loss(method, objective, weights, batch, negatives):
    """Evaluate the equations of `PaperObjective` directly, one predicate and one argument at a time."""
    loss, inputs = 0, objective.inputs
    shape = method.count, method.projection, method.dimension
    u, b = weights["words"][:, :-1], weights["words"][:, -1]
    for clause_index, clause in enumerate(batch.clauses):
        rows, verb = np.flatnonzero(batch.clause_indices == clause_index), objective.verb_ids[clause]
        c_verb, c = (
            weights["verb_projections"].view(-1, *shape)[verb],
            weights["shared_projections"].view(shape),
        )
        log_prior = (weights["role_logits"][verb] + weights["role_logits"][-1]).log_softmax(0)
        mu, m, a = {}, {}, {}
        for i, argument in zip(rows, batch.arguments[rows], strict=True):
            bias = (
                torch.eye(method.count)[inputs.default_roles[argument]] * inputs.default_role_biases[argument]
            )
            mu[i] = (weights["encoder"][inputs.feature_ids[argument]].sum(0) + bias).softmax(0)
            m[i] = sum(p * (c[s] + c_verb[s] * (p >= method.verb_min_posterior)) for s, p in enumerate(mu[i]))
            a[i] = objective.word_ids[argument]
        for i in rows:
            context = sum(
                (m[j] @ u[a[j]] for j in rows if j != i), u.new_full(shape[1:2], method.context_bias)
            )
            phi = [(m[i] @ u[word]) @ context + b[word] for word in (a[i], *negatives[i])]
            loss -= method.reconstruction * (
                logsigmoid(phi[0]) + sum(logsigmoid(-score) for score in phi[1:])
            )
            loss += method.uniqueness * sum(mu[i] @ mu[j] for j in rows if j != i)
            loss += mu[i] @ (method.entropy * mu[i].log() - method.sparsity * log_prior)
    return loss


@pytest.mark.parametrize("variant", ["literal", "default", "reweighted"])
def test_loss_and_gradients_match_autograd(demo_clauses, literal_settings, variant):
    settings = {
        "literal": literal_settings,
        "default": {},
        "reweighted": {"reconstruction": 0.3, "uniqueness": 3},
    }
    method = PaperRoles(**settings[variant] | SIZES)
    objective, rng = method.make_objective(demo_clauses, 0), np.random.default_rng(1)
    for parameter in objective.parameters.values():
        parameter.weights.copy_(torch.from_numpy(rng.uniform(-0.6, 0.6, parameter.weights.shape)))
    batch = next(objective.iterate_batches(12, rng))
    negatives = rng.choice(objective.word_ids, (len(batch.arguments), 3))
    weights = {
        name: parameter.weights.double().requires_grad_() for name, parameter in objective.parameters.items()
    }

    (expected := compute_reference_loss(method, objective, weights, batch, negatives)).backward()
    loss, gradients = objective.compute_gradients(batch, negatives)

    assert loss == pytest.approx(expected.item(), rel=1e-5)
    assert gradients.keys() == weights.keys()
    for name, (row_indices, rows) in gradients.items():
        gradient = np.zeros(weights[name].shape)
        gradient[row_indices] = rows
        assert np.abs(gradient).max() > 0.01 or (variant, name) == ("literal", "role_logits")
        np.testing.assert_allclose(gradient, weights[name].grad, atol=1e-3, err_msg=name)


def test_literal_experiment_has_no_additions(demo_clauses, literal_settings):
    additions = {name: value for name, value in literal_settings.items() if name not in PAPER_SETTINGS}
    for name, value in additions.items():
        assert value == (literal_settings["rate"] if name.endswith("_rate") else name.endswith("_scale")), (
            name
        )

    method = PaperRoles(**literal_settings)
    objective = method.make_objective(demo_clauses, 0)
    assert set(method.feature_names_) <= set().union(*extract_paper_features(demo_clauses))
    assert not objective.inputs.compute_biases(method.count).any()
    assert objective.word_ids.max() == len(method.argument_lemmas_)
    for parameter in objective.parameters.values():
        assert parameter.learning_rates == pytest.approx(method.rate)
        assert not parameter.accumulators.any()


def test_run_warmup_trains_all_parameters_but_encoder(demo_clauses):
    objective = PaperRoles(**SIZES).make_objective(demo_clauses, 0)
    initial_weights = {name: parameter.weights.clone() for name, parameter in objective.parameters.items()}
    objective.run_warmup(100, np.random.default_rng(0))
    for name, parameter in objective.parameters.items():
        assert parameter.weights.equal(initial_weights[name]) == (name == "encoder")


def test_loss_does_not_overflow_with_many_negatives(demo_clauses, literal_settings):
    objective = PaperRoles(**literal_settings | {"negatives": 3000}).make_objective(demo_clauses, 0)
    for parameter in objective.parameters.values():
        parameter.weights.zero_()
    batch = next(objective.iterate_batches(5, rng := np.random.default_rng(0)))
    assert objective.train_batch(batch, rng) == pytest.approx(len(batch.arguments) * 3001 * np.log(2))
