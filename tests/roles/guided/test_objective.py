import numpy as np
import pytest
import torch

from recon_srl.roles.guided.objective import EncoderInputs, GuidedObjective, make_targets
from recon_srl.roles.guided.prior import ArgumentColumns, compute_prior, get_prior_constants
from recon_srl.roles.training import checkpoint


def test_loss_and_gradients_match_reference_equation(demo_clauses):
    clauses, rng = demo_clauses[:60], np.random.default_rng(0)
    columns = ArgumentColumns.from_clauses(clauses)
    argument_count = len(columns.arguments)
    priors = compute_prior(
        columns, rng.random(argument_count) < 0.5, {"time": [], "place": ["in"]}, get_prior_constants()
    )
    inputs = EncoderInputs(
        rng.integers(9, size=(argument_count, 2)),
        rng.normal(0, 0.3, (argument_count, 6)).astype(np.float32),
        rng.integers(2, size=priors.shape).astype(np.float32),
        priors,
    )
    targets = make_targets(columns, priors, 7.0)
    assert 0 < targets.updates_decoder_mask.sum() < argument_count
    argument_counts = np.bincount(columns.clause_indices, minlength=len(clauses))
    objective = GuidedObjective(
        inputs, targets, argument_counts, feature_count=9, learning_rate=0.1, embedding_scale=2.0
    )
    for parameter in objective.parameters.values():
        parameter.weights.copy_(torch.from_numpy(rng.normal(0, 0.3, parameter.weights.shape)))
    weights = {
        name: parameter.weights.double().requires_grad_() for name, parameter in objective.parameters.items()
    }

    expected = 0.1 * weights["feature_weights"].square().sum()
    for i in range(argument_count):
        u = torch.from_numpy(inputs.points[i]).double()
        options = np.flatnonzero(priors[i])
        scores = {
            s: float(priors[i, s])
            * torch.exp(
                sum(weights["feature_weights"][feature, s] for feature in inputs.features[i])
                + 2.0 * float(inputs.embedding_mask[i, s]) * weights["embedding_weights"][s] @ u
            )
            for s in options
        }
        for s in options:
            mu = scores[s] / sum(scores.values())
            row = targets.verb_offset_indices[i, s]
            c_vs = weights["verb_offsets"][row] if row else torch.zeros(6)
            error = (u - weights["centroids"][targets.centroid_indices[i, s]] - c_vs).square().sum()
            error = error if targets.updates_decoder_mask[i] else error.detach()
            l2_term = 3.0 * c_vs.square().sum() / max(1, (targets.verb_offset_indices == row).sum())
            expected = expected + float(targets.weights[i]) * (mu * error + l2_term)
            expected = expected + mu * torch.log(mu / float(priors[i, s]))
    expected.backward()

    objective.training_clause_indices = np.flatnonzero(argument_counts)
    (batch,) = objective.iterate_batches(len(clauses), rng)
    (loss := objective.compute_loss(batch, rng)).backward()
    assert loss.item() == pytest.approx(expected.item(), rel=1e-5)
    for name, parameter in objective.parameters.items():
        row_indices, rows = parameter.active_rows
        gradient = torch.zeros_like(parameter.weights)
        gradient[row_indices] = rows.grad
        np.testing.assert_allclose(gradient, weights[name].grad, rtol=1e-3, atol=1e-4, err_msg=name)


def test_checkpoint_path_depends_on_source_code(tmp_path, monkeypatch):
    compute_version, paths = checkpoint.compute_code_version.__wrapped__, []
    monkeypatch.setattr(checkpoint, "compute_code_version", lambda: compute_version(tmp_path))
    for source in "RATE = 1", "RATE = 1", "RATE = 2":
        (tmp_path / "training.py").write_text(source)
        paths.append(checkpoint.Checkpoint([], []).path)
    assert paths[0] == paths[1] != paths[2]
