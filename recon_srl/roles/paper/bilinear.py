"""The compiled forward and backward passes of `PaperObjective`. Autograd is slow at these sizes.

`grad_x` is the gradient of the loss with respect to `x`. Loops are explicit because Numba's array
expressions are slower.
"""

import numba
import numpy as np

_jit_compile = numba.njit(cache=True, fastmath=True, error_model="numpy")


@_jit_compile
def add_verb_projections(
    matrices: np.ndarray, mu: np.ndarray, projections: np.ndarray, pairs: np.ndarray
) -> None:
    """Add mu_is C_vs to `matrices` [argument, k * d] for each (i, s, row of `projections`) in `pairs`."""
    for pair in range(len(pairs)):
        i, role, row = pairs[pair]
        weight = mu[i, role]
        for j in range(matrices.shape[1]):
            matrices[i, j] += weight * projections[row, j]


@_jit_compile
def backpropagate_verb_projections(
    grad_matrices: np.ndarray,
    mu: np.ndarray,
    projections: np.ndarray,
    pairs: np.ndarray,
    gradient_rows: np.ndarray,
    grad_mu: np.ndarray,
) -> np.ndarray:
    """Reverse `add_verb_projections`: add to `grad_mu`, and return the gradient of the rows that it read.

    `gradient_rows` [pair] has each pair's row in the result, numbered in order of first occurrence.
    """
    grad_projections, row_count = np.empty((len(pairs), projections.shape[1]), projections.dtype), 0
    for pair in range(len(pairs)):
        i, role, row = pairs[pair]
        weight, total = mu[i, role], mu.dtype.type(0)
        grad_matrix, projection = grad_matrices[i], projections[row]
        grad_projection = grad_projections[gradient_rows[pair]]
        if gradient_rows[pair] == row_count:
            grad_projection[:] = 0
            row_count += 1
        for j in range(len(projection)):
            total += grad_matrix[j] * projection[j]
            grad_projection[j] += weight * grad_matrix[j]
        grad_mu[i, role] += total
    return grad_projections[:row_count]


@_jit_compile
def compute_bilinear_loss(
    weight: float,
    context_bias: float,
    matrices: np.ndarray,  # [argument, k, d]
    words: np.ndarray,  # [word, d + 1]
    candidates: np.ndarray,  # [argument, 1 + negative], rows of `words`: the true word first
    argument_counts: np.ndarray,  # [predicate], the number of arguments
) -> tuple[float, np.ndarray, np.ndarray]:
    """Return the reconstruction loss times `weight`, and its gradients for `matrices` and `words`.

    Both passes run per predicate, so that its matrices stay in the CPU cache.
    """
    grad_matrices, grad_words = np.empty_like(matrices), np.zeros_like(words)
    loss, end, (_, k, d) = 0.0, 0, matrices.shape
    for argument_count in argument_counts:
        span = slice(end, end := end + argument_count)
        true_word_indices = candidates[span, 0]
        u = words[true_word_indices, :d]
        contexts, queries = _compute_contexts_and_queries(matrices[span], u, context_bias)
        contrastive_loss, grad_queries = _compute_contrastive_loss(
            weight, queries, candidates[span], words, grad_words
        )
        loss += contrastive_loss

        # The linear part of the map from `u` to `queries` is symmetric, so it also computes its gradient.
        grad_projected, grad_u = _compute_contexts_and_queries(matrices[span], grad_queries, 0.0)
        grad_clause = grad_matrices[span]
        for i, word in enumerate(true_word_indices):
            for j in range(d):
                grad_words[word, j] += grad_u[i, j]
            for row in range(k):
                context, grad_projected_value = contexts[i, row], grad_projected[i, row]
                for j in range(d):
                    grad_clause[i, row, j] = context * grad_queries[i, j] + grad_projected_value * u[i, j]
    return loss, grad_matrices, grad_words


@_jit_compile
def _compute_contexts_and_queries(
    matrices: np.ndarray, u: np.ndarray, context_bias: float
) -> tuple[np.ndarray, np.ndarray]:
    """Return each argument's context c_i = `context_bias` + sum_{j != i} M_j u_j, and query M_i^T c_i."""
    n, k, d = matrices.shape
    contexts, totals, queries = np.empty((n, k), u.dtype), np.full(k, context_bias, u.dtype), np.zeros_like(u)
    for i in range(n):
        for row in range(k):
            projected = u.dtype.type(0)
            for j in range(d):
                projected += matrices[i, row, j] * u[i, j]
            contexts[i, row] = -projected
            totals[row] += projected
    for i in range(n):
        for row in range(k):
            contexts[i, row] = weight = contexts[i, row] + totals[row]
            for j in range(d):
                queries[i, j] += weight * matrices[i, row, j]
    return contexts, queries


@_jit_compile
def _compute_contrastive_loss(
    weight: float, queries: np.ndarray, candidates: np.ndarray, words: np.ndarray, grad_words: np.ndarray
) -> tuple[float, np.ndarray]:
    """Return `weight` times the negative-sampling loss, and its gradient for `queries`; add `grad_words`."""
    loss, grad_queries, d = 0.0, np.zeros_like(queries), queries.shape[1]
    for i in range(len(queries)):
        product = 1.0
        for candidate_index in range(candidates.shape[1]):
            word, sign = candidates[i, candidate_index], 1.0 if candidate_index else -1.0
            score = words[word, d]
            for j in range(d):
                score += queries[i, j] * words[word, j]
            # softplus(x) = max(x, 0) + log(1 + exp(-|x|)), which cannot overflow.
            signed_score, exp_term = sign * score, np.exp(-abs(score))
            loss, product = loss + max(signed_score, 0.0), product * (1 + exp_term)
            # Logarithms are slow, so take one per product instead of one per candidate.
            if product > 1e300 or candidate_index == candidates.shape[1] - 1:
                loss, product = loss + np.log(product), 1.0
            grad_score = words.dtype.type(
                weight * sign * (1.0 if signed_score > 0 else exp_term) / (1 + exp_term)
            )
            grad_words[word, d] += grad_score
            for j in range(d):
                grad_queries[i, j] += grad_score * words[word, j]
                grad_words[word, j] += grad_score * queries[i, j]
    return weight * loss, grad_queries
