"""A sparse log-linear classifier whose candidate labels depend on the instance's group."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple, Self
from zlib import crc32

import numpy as np
from scipy import sparse

from recon_srl.common.method import Method
from recon_srl.common.state import declare_state

_L2_WEIGHT = 1.0
_MAX_ITERATIONS = 60
_MAX_BACKOFF_GROUP_SIZE = 3  # instances of groups up to this size also train their backoff group
_INSTANCES_PER_BLOCK = 4096


class Instances(NamedTuple):
    """The arguments or predicates to classify. Each list has one element per instance.

    Attributes:
        groups: The instance's group, then the groups to back off to if that is unseen.
        keys: A 64-bit hash of the instance and its sentence.
        extract_features: Returns the features of the instance at an index. It is called only if the
            instance has several candidate labels.
    """

    groups: Sequence[tuple[str, ...]]
    keys: np.ndarray
    extract_features: Callable[[int], list[str]]


class LogLinearClassifier(Method):
    """Chooses among the labels that an instance's group had in training, by a softmax of feature weights.

    Attributes:
        labels_by_group_: The candidate labels of each group, most frequent first.
        weight_keys_: The sorted (feature, label) pairs seen in training: the feature's CRC-32 in the upper
            32 bits, and the label in the lower.
        weights_: The weight of each pair.
        exception_keys_: The sorted keys of the training instances that the weights misclassify.
        exception_labels_: The training label of each of those.
        exception_probabilities_: The training probability of each of those.
    """

    labels_by_group_: dict[str, list[int]] = declare_state()
    weight_keys_: np.ndarray = declare_state("uint64", "weight_count")
    weights_: np.ndarray = declare_state("float32", "weight_count")
    exception_keys_: np.ndarray = declare_state("uint64", "exception_count")
    exception_labels_: np.ndarray = declare_state("int64", "exception_count")
    exception_probabilities_: np.ndarray = declare_state("float32", "exception_count")

    def fit(self, instances: Instances, labels: np.ndarray, probabilities: np.ndarray | None = None) -> Self:
        """Learn to reproduce the non-negative `labels` of `instances`, and return self.

        `probabilities` are those of the labels, by default 1. The rest is spread over the other candidates.
        """
        probabilities = np.ones(len(labels)) if probabilities is None else probabilities
        group_sizes = Counter(groups[0] for groups in instances.groups)
        memberships = [
            (index, group)
            for index, groups in enumerate(instances.groups)
            for group in (groups if group_sizes[groups[0]] <= _MAX_BACKOFF_GROUP_SIZE else groups[:1])
        ]
        label_counts: dict[str, Counter[int]] = defaultdict(Counter)
        for index, group in memberships:
            label_counts[group][int(labels[index])] += 1
        self.labels_by_group_ = {
            group: [label for label, _ in counts.most_common()] for group, counts in label_counts.items()
        }
        ambiguous = [(index, group) for index, group in memberships if len(label_counts[group]) > 1]
        self.weight_keys_, self.weights_ = np.empty(0, np.uint64), np.empty(0, np.float32)
        if ambiguous:
            rows = self._build_rows(instances, ambiguous)
            self._fit_weights(rows, labels[rows.instance_indices], probabilities[rows.instance_indices])
        errors = np.flatnonzero(self._classify(instances)[0] != labels)
        self.exception_keys_, first_indices = np.unique(instances.keys[errors], return_index=True)
        self.exception_labels_ = labels[errors[first_indices]].astype(np.int64)
        self.exception_probabilities_ = probabilities[errors[first_indices]].astype(np.float32)
        return self

    def predict(self, instances: Instances) -> tuple[np.ndarray, np.ndarray]:
        """Return the label of each of `instances`, or -1 if its groups are unseen, and its probability."""
        labels, probabilities = self._classify(instances)
        indices, exception_mask = _search_keys(self.exception_keys_, instances.keys)
        labels[exception_mask] = self.exception_labels_[indices]
        probabilities[exception_mask] = self.exception_probabilities_[indices]
        return labels, probabilities

    def _classify(self, instances: Instances) -> tuple[np.ndarray, np.ndarray]:
        """Return the labels and probabilities that the weights give, without the exceptions."""
        labels, probabilities = np.full(len(instances.groups), -1), np.ones(len(instances.groups))
        ambiguous = []
        for index, groups in enumerate(instances.groups):
            for group in groups:
                if candidates := self.labels_by_group_.get(group):
                    labels[index] = candidates[0]
                    if len(candidates) > 1:
                        ambiguous.append((index, group))
                    break
        for start in range(0, len(ambiguous), _INSTANCES_PER_BLOCK):
            rows = self._build_rows(instances, ambiguous[start : start + _INSTANCES_PER_BLOCK])
            posteriors = np.exp(
                rows.compute_log_softmax(rows.build_matrix(self.weight_keys_) @ self.weights_)
            )
            best_rows = np.lexsort((-posteriors, np.repeat(rows.starts, rows.candidate_counts)))[rows.starts]
            labels[rows.instance_indices] = rows.labels[best_rows]
            probabilities[rows.instance_indices] = posteriors[best_rows]
        return labels, probabilities

    def _build_rows(self, instances: Instances, memberships: Sequence[tuple[int, str]]) -> _CandidateRows:
        """Return the rows of `memberships`: pairs of an index into `instances` and a group."""
        hashes, offsets = array("I"), [0]
        for index, group in memberships:
            features = group, *instances.extract_features(index)
            hashes.extend([crc32(feature.encode(errors="surrogatepass")) for feature in features])
            offsets.append(len(hashes))
        candidates = [self.labels_by_group_[group] for _, group in memberships]
        candidate_counts = np.array(list(map(len, candidates)))
        labels = np.fromiter(chain.from_iterable(candidates), np.int64)
        feature_counts = np.repeat(np.diff(offsets), candidate_counts)
        row_offsets = np.concatenate([[0], np.cumsum(feature_counts)])
        shifts = np.repeat(offsets[:-1], candidate_counts) - row_offsets[:-1]
        pair_keys = np.array(hashes, np.uint64)[
            np.arange(row_offsets[-1]) + np.repeat(shifts, feature_counts)
        ]
        pair_keys <<= 32
        pair_keys |= np.repeat(labels.astype(np.uint64), feature_counts)
        return _CandidateRows(
            np.array([index for index, _ in memberships]),
            candidate_counts,
            np.cumsum(candidate_counts) - candidate_counts,
            labels,
            row_offsets,
            pair_keys,
        )

    def _fit_weights(self, rows: _CandidateRows, labels: np.ndarray, probabilities: np.ndarray) -> None:
        """Minimise the L2-regularised cross-entropy with each instance's `labels` and `probabilities`."""
        from scipy.optimize import minimize  # labelling needs neither of these
        from threadpoolctl import threadpool_limits

        counts = rows.candidate_counts
        label_mask = rows.labels == np.repeat(labels, counts)
        targets = np.repeat((1 - probabilities) / (counts - 1), counts)
        targets[label_mask] = probabilities
        self.weight_keys_ = np.unique(rows.pair_keys[np.repeat(label_mask, np.diff(rows.row_offsets))])
        matrix = rows.build_matrix(self.weight_keys_)
        # A diagonal preconditioner: without it, the commonest features take most of the iterations.
        scales = (_L2_WEIGHT + 0.02 * matrix.sum(0)) ** -0.5

        def compute_loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
            weights = parameters * scales
            log_posteriors = rows.compute_log_softmax(matrix @ weights)
            gradient = matrix.T @ (np.exp(log_posteriors) - targets) + _L2_WEIGHT * weights
            return _L2_WEIGHT / 2 * weights @ weights - targets @ log_posteriors, gradient * scales

        with threadpool_limits(1):  # the rounding of a dot product depends on the thread count
            options = {"maxiter": _MAX_ITERATIONS, "maxcor": 5}
            result = minimize(
                compute_loss, np.zeros(len(scales)), jac=True, method="L-BFGS-B", options=options
            )
        self.weights_ = (result.x * scales).astype(np.float32)


class _CandidateRows(NamedTuple):
    """A row for each candidate label of each instance, with the row's (feature, label) pairs."""

    instance_indices: np.ndarray  # [instance]
    candidate_counts: np.ndarray  # [instance]
    starts: np.ndarray  # [instance], the index of its first row
    labels: np.ndarray  # [row]
    row_offsets: np.ndarray  # [row + 1], into `pair_keys`
    pair_keys: np.ndarray

    def build_matrix(self, weight_keys: np.ndarray) -> sparse.csr_array:
        """Return the indicator matrix [row, weight] of the pairs that are in the sorted `weight_keys`."""
        columns, found_mask = _search_keys(weight_keys, self.pair_keys)
        offsets = np.concatenate([[0], np.cumsum(found_mask)])[self.row_offsets]
        return sparse.csr_array(
            (np.ones(len(columns)), columns, offsets), (len(self.labels), len(weight_keys))
        )

    def compute_log_softmax(self, scores: np.ndarray) -> np.ndarray:
        """Return the log-probability of each row among its instance's rows, given the rows' `scores`."""
        scores = scores - np.repeat(np.maximum.reduceat(scores, self.starts), self.candidate_counts)
        return scores - np.repeat(np.log(np.add.reduceat(np.exp(scores), self.starts)), self.candidate_counts)


def _search_keys(sorted_keys: np.ndarray, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the indices into `sorted_keys` of the `keys` that it has, and a boolean mask of those keys."""
    indices = np.searchsorted(sorted_keys, keys)
    found_mask = indices < len(sorted_keys)
    found_mask[found_mask] = sorted_keys[indices[found_mask]] == keys[found_mask]
    return indices[found_mask], found_mask
