"""The loss of `roles=guided`."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from recon_srl.common.vocabulary import build_vocabulary, encode_tokens
from recon_srl.graph import compute_group_means
from recon_srl.roles.guided.prior import KEEP_OPTION, OBJECT_OPTION, ArgumentColumns
from recon_srl.roles.training.adagrad import AdagradParameter
from recon_srl.roles.training.loop import Batch, Objective

_MIN_EPOCH_SIZE = 4000  # predicates; a smaller corpus is repeated, to give AdaGrad enough steps
_CORE_ARGUMENT_WEIGHT = 0.1  # a subject's or object's vector predicts its role less than a modifier's
_ENCODER_L2_WEIGHT, _VERB_L2_WEIGHT = 0.1, 3.0
_CENTROID_LEARNING_RATE, _VERB_LEARNING_RATE = 0.01, 0.1


class EncoderInputs(NamedTuple):
    """The encoder's inputs, with one row per argument. Option 0 is the role that syntax suggests."""

    features: np.ndarray  # [argument, pattern]
    points: np.ndarray  # [argument, d], from the pretrained vectors
    embedding_mask: np.ndarray  # [argument, option], 1 where the option's score depends on the point
    prior: np.ndarray  # [argument, option], 0 where the option is unavailable


class ReconstructionTargets(NamedTuple):
    """The parameter indices and loss weights of the reconstruction model, with one row per argument."""

    centroid_indices: np.ndarray  # [argument, option], the row of c_s
    verb_offset_indices: np.ndarray  # [argument, option], the row of c_vs; 0 for no verb offset
    weights: np.ndarray  # [argument], the factor of its reconstruction error
    updates_decoder_mask: np.ndarray  # [argument], whether its error updates c_s and c_vs


def make_targets(
    columns: ArgumentColumns, prior: np.ndarray, reconstruction_weight: float
) -> ReconstructionTargets:
    """Assign a centroid c_s and a verb offset c_vs to each option of each argument.

    Centroids have the indices of the options, where 0 is for modifiers that keep their role. The next
    two indices are for subjects and for all other arguments.

    Args:
        columns: The arguments.
        prior: [argument, option], the result of `compute_prior`.
        reconstruction_weight: The loss weight of a modifier's reconstruction error.

    Returns:
        The indices and loss weights.
    """
    option_count = prior.shape[1]
    subject_mask, object_mask = columns.get_function_mask("subject"), columns.get_function_mask("object")
    centroid_indices = np.tile(np.arange(option_count), (len(prior), 1))
    centroid_indices[:, KEEP_OPTION] = np.select(
        [columns.modifier_mask, object_mask, subject_mask], [0, OBJECT_OPTION, option_count], option_count + 1
    )
    verb_ids = encode_tokens(columns.verb_lemmas, build_vocabulary(columns.verb_lemmas, min_count=1))[:, None]
    verb_offset_indices = np.select(
        [centroid_indices == OBJECT_OPTION, centroid_indices == option_count],
        [2 * verb_ids - 1, 2 * verb_ids],
    ) * (prior > 0)
    # Stop the decoder gradient for intransitive subjects: each would move its assigned centroid towards
    # its embedding.
    return ReconstructionTargets(
        centroid_indices,
        verb_offset_indices,
        np.where(
            subject_mask | object_mask, _CORE_ARGUMENT_WEIGHT * reconstruction_weight, reconstruction_weight
        ).astype(np.float32),
        ~columns.intransitive_mask,
    )


def compute_log_posteriors(
    feature_weights: Tensor, embedding_weights: Tensor, inputs: EncoderInputs, embedding_scale: float
) -> Tensor:
    """Return log mu_is [argument, option] for the arguments of `inputs`.

    mu_is is proportional to prior_is exp(w_s . g(x, i) + `embedding_scale` W_s . u_i).
    `feature_weights` (w) is [argument, pattern, option], and `embedding_weights` (W) is [option, d].
    """
    points, embedding_mask, prior = map(torch.from_numpy, inputs[1:])
    scores = (
        feature_weights.sum(1)
        + embedding_scale * embedding_mask * (points @ embedding_weights.T)
        + prior.clamp(min=1e-9).log()
    )
    return scores.masked_fill(prior == 0, -1e4).log_softmax(1)


class GuidedObjective(Objective):
    """Trains the encoder to select the role that best reconstructs the argument's pretrained vector u_i.

    loss = sum_i [ weight_i sum_s mu_is |u_i - c_s - c_vs|^2 + KL(mu_i || prior_i) ] + L2 terms

    Args:
        inputs: The encoder's inputs.
        targets: The result of `make_targets`.
        argument_counts: [clause], the number of arguments.
        feature_count: The number of feature ids, including id 0 for rare features.
        learning_rate: The encoder's AdaGrad learning rate.
        embedding_scale: The factor of the embedding term in the encoder's scores.
    """

    def __init__(
        self,
        inputs: EncoderInputs,
        targets: ReconstructionTargets,
        argument_counts: np.ndarray,
        *,
        feature_count: int,
        learning_rate: float,
        embedding_scale: float,
    ) -> None:
        self.inputs, self.targets, self.argument_counts = inputs, targets, argument_counts
        self.embedding_scale = embedding_scale
        nonempty_clause_indices = np.flatnonzero(argument_counts)
        self.training_clause_indices = np.tile(
            nonempty_clause_indices, max(1, _MIN_EPOCH_SIZE // max(1, len(nonempty_clause_indices)))
        )
        # Divide each row's L2 term by the row's frequency, so that it counts once per pass over the corpus.
        self.feature_frequencies = torch.from_numpy(np.bincount(inputs.features.ravel())).clamp(min=1)
        self.verb_offset_frequencies = torch.from_numpy(
            np.bincount(targets.verb_offset_indices.ravel(), minlength=1)
        ).clamp(min=1)
        option_count, dimension = inputs.prior.shape[1], inputs.points.shape[1]
        self.parameters = {
            "feature_weights": AdagradParameter(
                torch.zeros(feature_count, option_count), learning_rate, initial_accumulator_value=1.0
            ),
            "embedding_weights": AdagradParameter(
                torch.zeros(option_count, dimension), learning_rate, initial_accumulator_value=1.0
            ),
            "centroids": AdagradParameter(
                self._compute_initial_centroids(), _CENTROID_LEARNING_RATE, initial_accumulator_value=1.0
            ),
            "verb_offsets": AdagradParameter(
                torch.zeros(len(self.verb_offset_frequencies), dimension),
                _VERB_LEARNING_RATE,
                initial_accumulator_value=100.0,
            ),
        }

    def train_batch(self, batch: Batch, rng: np.random.Generator) -> np.float32:
        """Apply the gradients of `compute_loss` on `batch` and `rng`, and return the loss."""
        (loss := self.compute_loss(batch, rng)).backward()
        for parameter in self.parameters.values():
            parameter.apply_gradients()
        return np.float32(loss.item())

    def compute_loss(self, batch: Batch, rng: np.random.Generator) -> Tensor:
        """Return the loss summed over `batch`. `rng` is unused."""
        inputs = EncoderInputs(*(column[batch.arguments] for column in self.inputs))
        centroid_indices, verb_offset_indices, weights, updates_decoder_mask = (
            torch.from_numpy(column[batch.arguments]) for column in self.targets
        )
        points, prior = torch.from_numpy(inputs.points), torch.from_numpy(inputs.prior)

        rows, inverse_indices = self.parameters["feature_weights"].gather_rows(inputs.features)
        feature_weights = rows[inverse_indices]  # [argument, pattern, option]
        log_mu = compute_log_posteriors(
            feature_weights,
            self.parameters["embedding_weights"].gather_all_rows(),
            inputs,
            self.embedding_scale,
        )  # [argument, option]
        mu = log_mu.exp()
        kl_divergence = (mu * (log_mu - prior.clamp(min=1e-9).log())).sum()
        encoder_penalty = (feature_weights.square().sum(2) / self.feature_frequencies[inputs.features]).sum()

        rows, inverse_indices = self.parameters["verb_offsets"].gather_rows(verb_offset_indices.numpy())
        verb_offsets = rows[inverse_indices] * (verb_offset_indices > 0)[:, :, None]  # [argument, option, d]
        centroids = self.parameters["centroids"].gather_all_rows()[centroid_indices]
        squared_errors = (centroids + verb_offsets - points[:, None]).square().sum(2)
        squared_errors = torch.where(updates_decoder_mask[:, None], squared_errors, squared_errors.detach())
        verb_penalty = verb_offsets.square().sum(2) / self.verb_offset_frequencies[verb_offset_indices]
        return (
            weights @ (mu * squared_errors + _VERB_L2_WEIGHT * verb_penalty).sum(1)
            + kl_divergence
            + _ENCODER_L2_WEIGHT * encoder_penalty
        )

    def get_nearer_centroid_mask(self, centroid_index: int, other_index: int) -> np.ndarray:
        """Return a mask of the points nearer to centroid `centroid_index` than to centroid `other_index`."""
        first, second = self.parameters["centroids"].weights[[centroid_index, other_index]].numpy()
        return (self.inputs.points - (first + second) / 2) @ (first - second) > 0

    def _compute_initial_centroids(self) -> Tensor:
        """Return, for each centroid, the mean of the points whose most probable prior option maps to it."""
        points, centroid_indices = self.inputs.points, self.targets.centroid_indices
        prior_centroid_indices = np.take_along_axis(
            centroid_indices, self.inputs.prior.argmax(1)[:, None], 1
        )[:, 0]
        mask = self.targets.updates_decoder_mask
        return torch.from_numpy(
            compute_group_means(points[mask], prior_centroid_indices[mask], centroid_indices.shape[1] + 2)
        )
