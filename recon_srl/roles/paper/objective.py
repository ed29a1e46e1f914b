"""The loss of `roles=paper`."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import torch

from recon_srl.roles.paper.bilinear import (
    add_verb_projections,
    backpropagate_verb_projections,
    compute_bilinear_loss,
)
from recon_srl.roles.training.adagrad import (
    AdagradParameter,
    backpropagate_row_sums,
    compute_row_sums,
)
from recon_srl.roles.training.loop import Batch, Objective, sample_uniform

if TYPE_CHECKING:
    from recon_srl.roles.paper.method import EncoderInputs, PaperRoles

_INITIALIZATION_BOUND = 0.1
# Multiplies the relation bias during warm-up, so that each role's matrix is trained on its own arguments.
_WARMUP_BIAS_SCALE = 3.0


type Gradients = dict[str, tuple[np.ndarray, np.ndarray]]  # the row indices and gradients of each parameter


class _LossTerm(NamedTuple):
    loss: float
    grad_mu: np.ndarray
    gradients: Gradients


class PaperObjective(Objective):
    """Trains the encoder to select roles from which each argument is reconstructed, given the others.

    With mu_i = softmax(w . g(x, i) + bias_i) and M_i = sum_s mu_is (C_vs + C_s), a k x d matrix:

    phi_i(a) = (M_i u_a) . (context_bias + sum_{j != i} M_j u_{a_j}) + b_a
    loss = -reconstruction sum_i [log sigma(phi_i(a_i)) + sum_{a'} log sigma(-phi_i(a'))]
           + sum_i mu_i . [uniqueness sum_{j != i} mu_j - sparsity log p(. | v) + entropy log mu_i]

    where p(s | v) = softmax(t_v + t)_s is learned, and C_vs counts only if mu_is >= verb_min_posterior.

    Args:
        settings: The method whose settings give the sizes, the weights and the learning rates.
        inputs: The encoder's inputs.
        word_ids: [argument], the id of its lemma.
        verb_ids: [clause], the id of its verb.
        argument_counts: [clause], the number of arguments.
        encoder_learning_rates: The AdaGrad learning rate and initialization bound of each row of w.
        seed: The random seed of the initial parameters.
    """

    def __init__(
        self,
        settings: PaperRoles,
        inputs: EncoderInputs,
        *,
        word_ids: np.ndarray,
        verb_ids: np.ndarray,
        argument_counts: np.ndarray,
        encoder_learning_rates: np.ndarray,
        seed: int,
    ) -> None:
        self.settings, self.inputs, self.is_warming_up = settings, inputs, False
        self.word_ids, self.verb_ids, self.argument_counts = word_ids, verb_ids, argument_counts
        # Without a context bias, an argument is reconstructed only from the others, so two are needed.
        self.training_clause_indices = np.flatnonzero(argument_counts > (0 if settings.context_bias else 1))
        role_count, matrix_size = settings.count, settings.projection * settings.dimension
        word_count, verb_count = (int(ids.max(initial=0)) + 1 for ids in (word_ids, verb_ids))
        rng = np.random.default_rng(seed)

        def make_parameter(*shape: int, scale: float = 1.0) -> AdagradParameter:
            return AdagradParameter(
                sample_uniform(rng, scale * _INITIALIZATION_BOUND, *shape),
                scale * settings.rate,
                initial_accumulator_value=settings.initial_accumulator,
            )

        encoder_weights = sample_uniform(rng, 1, len(encoder_learning_rates), role_count)
        encoder_weights *= torch.from_numpy(encoder_learning_rates)[:, None]
        self.parameters = {
            "encoder": AdagradParameter(encoder_weights, encoder_learning_rates),
            "words": make_parameter(word_count, settings.dimension + 1),  # u_a, then b_a
            "verb_projections": make_parameter(
                verb_count * role_count, matrix_size, scale=settings.verb_rate_scale
            ),
            "shared_projections": make_parameter(role_count, matrix_size),
            "role_logits": AdagradParameter(torch.zeros(verb_count + 1, role_count), settings.rate),  # t_v, t
        }

    def run_warmup(self, batch_size: int, rng: np.random.Generator) -> None:
        """Train all but the encoder for `warmup_epochs`, with the parameters of `run_epoch`."""
        self.is_warming_up = True
        for _ in range(self.settings.warmup_epochs):
            self.run_epoch(batch_size, rng)
        self.is_warming_up = False

    def train_batch(self, batch: Batch, rng: np.random.Generator) -> np.float32:
        """Update the parameters once, and return the loss summed over `batch`. `rng` draws the negatives."""
        negative_ids = rng.choice(self.word_ids, (len(batch.arguments), self.settings.negatives))
        loss, gradients = self.compute_gradients(batch, negative_ids)
        for name, (row_indices, gradient) in gradients.items():
            self.parameters[name].update_rows(row_indices, gradient)
        return np.float32(loss)

    def compute_gradients(self, batch: Batch, negative_ids: np.ndarray) -> tuple[float, Gradients]:
        """Return the loss summed over `batch`, and its gradients, for `negative_ids` [argument, negative]."""
        encoder, feature_ids = self.parameters["encoder"], self.inputs.feature_ids[batch.arguments]
        logits = self.inputs.compute_biases(self.settings.count, batch.arguments)
        if self.is_warming_up:
            logits *= _WARMUP_BIAS_SCALE
        else:
            logits += compute_row_sums(encoder.weights.numpy(), feature_ids)
        log_mu = _compute_log_softmax(logits)  # [argument, role]
        mu, verb_ids = np.exp(log_mu), self.verb_ids[batch.clauses][batch.clause_indices]

        loss, grad_mu, gradients = self._compute_penalties(batch, mu, log_mu, verb_ids)
        if self.settings.reconstruction:
            terms = self._compute_reconstruction(batch, mu, verb_ids, negative_ids)
            loss, grad_mu, gradients = loss + terms.loss, grad_mu + terms.grad_mu, gradients | terms.gradients
        if not self.is_warming_up:
            grad_logits = mu * (grad_mu - (mu * grad_mu).sum(1, keepdims=True))
            gradients["encoder"] = _backpropagate_sums(encoder, feature_ids, grad_logits)
        return loss, gradients

    def _compute_penalties(
        self, batch: Batch, mu: np.ndarray, log_mu: np.ndarray, verb_ids: np.ndarray
    ) -> _LossTerm:
        settings, role_logits = self.settings, self.parameters["role_logits"]
        shared_row = np.full_like(verb_ids, len(role_logits.weights) - 1)
        verb_rows = np.column_stack([verb_ids, shared_row])
        log_priors = _compute_log_softmax(compute_row_sums(role_logits.weights.numpy(), verb_rows))
        argument_counts = self.argument_counts[batch.clauses]
        clause_sums = np.add.reduceat(mu, argument_counts.cumsum() - argument_counts)
        overlaps = settings.uniqueness * (clause_sums[batch.clause_indices] - mu)
        costs = overlaps - settings.sparsity * log_priors + settings.entropy * log_mu
        grad_role_logits = settings.sparsity * (np.exp(log_priors) - mu)
        return _LossTerm(
            float((mu * costs).sum()),
            costs + overlaps,  # the entropy adds a constant, which the softmax cancels
            {"role_logits": _backpropagate_sums(role_logits, verb_rows, grad_role_logits)},
        )

    def _compute_reconstruction(
        self, batch: Batch, mu: np.ndarray, verb_ids: np.ndarray, negative_ids: np.ndarray
    ) -> _LossTerm:
        settings, parameters = self.settings, self.parameters
        words = parameters["words"].select_rows(
            np.column_stack([self.word_ids[batch.arguments], negative_ids])
        )
        argument_indices, roles = np.nonzero(mu >= settings.verb_min_posterior)
        verb_rows = verb_ids[argument_indices] * settings.count + roles
        distinct_verb_rows, gradient_rows = parameters["verb_projections"].find_rows(verb_rows)
        verb_projections = parameters["verb_projections"].weights.numpy()
        pairs = np.column_stack([argument_indices, roles, verb_rows])
        # Matrix products use torch, because `run_epoch` limits its threads and not NumPy's.
        mu_tensor, shared_projections = torch.from_numpy(mu), parameters["shared_projections"].weights
        matrices = (mu_tensor @ shared_projections).numpy()
        add_verb_projections(matrices, mu, verb_projections, pairs)
        loss, grad_matrices, grad_words = compute_bilinear_loss(
            settings.reconstruction,
            settings.context_bias,
            matrices.reshape(len(mu), settings.projection, -1),
            words.rows,
            words.inverse_indices,
            self.argument_counts[batch.clauses],
        )
        grad_tensor = torch.from_numpy(grad_matrices).flatten(1)
        grad_mu = (grad_tensor @ shared_projections.T).numpy()
        grad_verbs = backpropagate_verb_projections(
            grad_tensor.numpy(), mu, verb_projections, pairs, gradient_rows, grad_mu
        )
        gradients = {
            "words": (words.row_indices, grad_words),
            "verb_projections": (distinct_verb_rows, grad_verbs),
            "shared_projections": (np.arange(settings.count), (mu_tensor.T @ grad_tensor).numpy()),
        }
        return _LossTerm(loss, grad_mu, gradients)


def _compute_log_softmax(logits: np.ndarray) -> np.ndarray:
    return torch.from_numpy(logits).log_softmax(1).numpy()


def _backpropagate_sums(
    parameter: AdagradParameter, indices: np.ndarray, grad_sums: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the distinct rows of `parameter` at `indices`, and their gradients given `grad_sums`."""
    row_indices, inverse_indices = parameter.find_rows(indices)
    return row_indices, backpropagate_row_sums(grad_sums, inverse_indices, len(row_indices))
