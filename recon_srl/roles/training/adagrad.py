"""AdaGrad (Duchi et al. 2011) that updates only the rows that a minibatch uses.

It equals `torch.optim.Adagrad` on sparse gradients, without the cost of building and coalescing them.
"""

from typing import Any, NamedTuple

import numba
import numpy as np
import torch
from torch import Tensor


class RowSelection(NamedTuple):
    """The distinct rows of a parameter that an array of indices selects."""

    row_indices: np.ndarray  # [row], indices into the parameter
    rows: np.ndarray  # [row, column]
    inverse_indices: np.ndarray  # the array of indices, as indices into `rows`


class AdagradParameter:
    """A parameter matrix with its AdaGrad state.

    Args:
        weights: [row, column], with a row for each feature, word or verb. It is updated in place.
        learning_rate: One learning rate for all rows, or an array with one for each row.
        initial_accumulator_value: The initial sum of squared gradients.

    Attributes:
        active_rows: The indices and the tensor of the gathered rows, or None after `apply_gradients`.
    """

    def __init__(
        self, weights: Tensor, learning_rate: float | np.ndarray, *, initial_accumulator_value: float = 0.0
    ) -> None:
        self.weights, self.learning_rates = weights, np.full(len(weights), learning_rate, np.float32)
        self.accumulators = torch.full_like(weights, initial_accumulator_value)
        self.active_rows: tuple[np.ndarray, Tensor] | None = None

    def select_rows(self, indices: np.ndarray) -> RowSelection:
        """Return a copy of the distinct rows at `indices`, for gradients that autograd does not compute."""
        row_indices, inverse_indices = self.find_rows(indices)
        return RowSelection(row_indices, self.weights.numpy().take(row_indices, 0), inverse_indices)

    def find_rows(self, indices: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the `row_indices` and `inverse_indices` of `select_rows`, without copying the rows."""
        row_indices, inverse_indices = _find_unique_indices(indices.ravel(), len(self.learning_rates))
        return row_indices, inverse_indices.reshape(indices.shape)

    def gather_rows(self, indices: np.ndarray) -> tuple[Tensor, Tensor]:
        """Return the unique rows at `indices`, and the index of each element of `indices` into them.

        The returned rows accumulate gradients until `apply_gradients`.
        """
        selection = self.select_rows(indices)
        self.active_rows = selection.row_indices, torch.from_numpy(selection.rows).requires_grad_()
        return self.active_rows[1], torch.from_numpy(selection.inverse_indices)

    def sum_rows(self, indices: np.ndarray) -> Tensor:
        """Return `weights[indices].sum(1)`, which accumulates gradients as `gather_rows` does."""
        return _RowSum.apply(*self.gather_rows(indices))

    def gather_all_rows(self) -> Tensor:
        """Return all rows, which accumulate gradients until `apply_gradients`."""
        self.active_rows = np.arange(len(self.weights)), self.weights.detach().requires_grad_()
        return self.active_rows[1]

    def apply_gradients(self) -> None:
        """Apply one AdaGrad update to `active_rows`, and reset it to None."""
        active_rows, self.active_rows = self.active_rows, None
        if active_rows is not None and (gradient := active_rows[1].grad) is not None:
            self.update_rows(active_rows[0], gradient.contiguous().numpy())

    def update_rows(self, row_indices: np.ndarray, gradients: np.ndarray) -> None:
        """Apply one AdaGrad update with `gradients` [row, column] to the distinct rows `row_indices`."""
        _apply_adagrad_update(
            self.weights.numpy(), self.accumulators.numpy(), row_indices, gradients, self.learning_rates
        )


class _RowSum(torch.autograd.Function):
    """Computes `rows[inverse_indices].sum(1)`. The built-in operations are slow on short rows."""

    @staticmethod
    def forward(ctx: Any, *inputs: Tensor) -> Tensor:
        rows, ctx.indices = (tensor.detach().numpy() for tensor in inputs)
        ctx.row_count = len(rows)
        return torch.from_numpy(compute_row_sums(rows, ctx.indices))

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        grad_sums = gradients[0].contiguous().numpy()
        return torch.from_numpy(backpropagate_row_sums(grad_sums, ctx.indices, ctx.row_count)), None


@numba.njit(cache=True)
def compute_row_sums(rows: np.ndarray, indices: np.ndarray) -> np.ndarray:
    """Return `rows[indices].sum(1)` for two-dimensional `indices`."""
    sums = np.zeros((len(indices), rows.shape[1]), rows.dtype)
    for i in range(len(indices)):
        for row in indices[i]:
            for j in range(rows.shape[1]):
                sums[i, j] += rows[row, j]
    return sums


@numba.njit(cache=True)
def backpropagate_row_sums(grad_sums: np.ndarray, indices: np.ndarray, row_count: int) -> np.ndarray:
    """Return the gradient of the `row_count` rows that `compute_row_sums` read at `indices`."""
    grad_rows = np.zeros((row_count, grad_sums.shape[1]), grad_sums.dtype)
    for i in range(len(indices)):
        for row in indices[i]:
            for j in range(grad_sums.shape[1]):
                grad_rows[row, j] += grad_sums[i, j]
    return grad_rows


@numba.njit(cache=True)
def _find_unique_indices(indices: np.ndarray, row_count: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the result of `np.unique(indices, return_inverse=True)`, in order of first occurrence."""
    one_based_indices = np.zeros(row_count, np.int32)  # into `unique_indices`; 0 for an unseen row
    unique_indices, inverse_indices, unique_count = np.empty_like(indices), np.empty_like(indices), 0
    for index, row in enumerate(indices):
        if not one_based_indices[row]:
            unique_indices[unique_count] = row
            unique_count += 1
            one_based_indices[row] = unique_count
        inverse_indices[index] = one_based_indices[row] - 1
    return unique_indices[:unique_count], inverse_indices


@numba.njit(cache=True, error_model="numpy")
def _apply_adagrad_update(
    weights: np.ndarray,
    accumulators: np.ndarray,
    row_indices: np.ndarray,
    gradients: np.ndarray,
    learning_rates: np.ndarray,
) -> None:
    for index, row in enumerate(row_indices):
        weight, accumulator = weights[row], accumulators[row]
        gradient, learning_rate = gradients[index], learning_rates[row]
        for i in range(len(gradient)):
            accumulator[i] += gradient[i] * gradient[i]
            weight[i] -= learning_rate * gradient[i] / (np.sqrt(accumulator[i]) + np.float32(1e-10))
