"""The classifier of roles that all frames share, such as PropBank's."""

import warnings
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import Self

import numpy as np
from scipy import sparse
from scipy.special import softmax

from recon_srl.common.method import Method
from recon_srl.common.state import declare_state
from recon_srl.common.vocabulary import encode_tokens
from recon_srl.corpus import Argument, Label
from recon_srl.finetuning.examples import ArgumentExample
from recon_srl.finetuning.features import extract_argument_features, get_kind
from recon_srl.finetuning.vectors import WordVectors

# The scales of the predicate's and the argument's vector, for each kind that has weights for them.
_VECTOR_SCALES = {
    "subject": (1.5, 1.0),
    "object": (1.5, 1.0),
    "oblique": (1.5, 1.0),
    "adverb": (0.0, 2.5),
}
_L2_WEIGHT = 0.33
_MAX_ITERATIONS = 100
_MAX_FEATURE_COUNT = 40_000
_MIN_LABELLED_FRACTION = 1 / 3  # of the arguments of a kind or induced role that the gold covers
_REPEAT_RATE_FACTOR = 5  # a role that is repeated in a fifth of its uses has no penalty

type Prediction = tuple[str, float] | None  # a gold role and its probability; None if the gold has none


class SharedRoleClassifier(Method):
    """Multinomial logistic regression on an argument's features, induced role and word vectors.

    Attributes:
        roles_: The gold roles. It is empty if the gold has none that frames share.
        coverage_: Whether the gold labels or omits each kind of argument and each induced role.
        vector_scales_: The scales of the predicate's and the argument's vector, by kind.
        features_: The names of the sparse features.
        weights_: A row of zeros for unseen features, a row for each of `features_`, then those of vectors.
        repeat_factors_: The factor of each role's probability once another argument has that role.
    """

    roles_: list[str] = declare_state()
    coverage_: dict[str, bool] = declare_state()
    vector_scales_: dict[str, list[float]] = declare_state()
    features_: list[str] = declare_state()
    weights_: np.ndarray = declare_state("float32", "column_count", "roles_")
    repeat_factors_: np.ndarray = declare_state("float32", "roles_")

    def fit(self, examples: Sequence[ArgumentExample], vectors: WordVectors) -> Self:
        """Learn the gold roles of `examples`, given the word `vectors`, and return self."""
        labelled = [example for example in examples if example.role]
        roles = [example.role or "" for example in labelled]
        self.roles_ = sorted(set(roles))
        self.coverage_ = _compute_coverage(examples)
        self._fit_repeat_factors(labelled)
        self.vector_scales_ = {kind: list(scales) for kind, scales in _VECTOR_SCALES.items()}
        pairs = [(example.label, example.argument) for example in labelled]
        counts = Counter(chain.from_iterable(extract_argument_features(*pair) for pair in pairs))
        self.features_ = [feature for feature, _ in counts.most_common(_MAX_FEATURE_COUNT)]
        self.weights_ = _fit_weights(self._build_matrix(pairs, vectors), roles)
        return self

    def predict(self, labels: Sequence[Label], vectors: WordVectors) -> list[list[Prediction]]:
        """Return a prediction for each argument of each of `labels`, given the `vectors` of `fit`."""
        predictions: list[list[Prediction]] = [[None] * len(label.arguments) for label in labels]
        indices_by_label = [
            [index for index, argument in enumerate(label.arguments) if self._is_covered(argument)]
            for label in labels
        ]
        pairs = [
            (label, label.arguments[index])
            for label, indices in zip(labels, indices_by_label, strict=True)
            for index in indices
        ]
        if not pairs:
            return predictions
        probabilities = softmax((self._build_matrix(pairs, vectors) @ self.weights_).astype(float), axis=1)
        start = 0
        for label_predictions, indices in zip(predictions, indices_by_label, strict=True):
            rows = probabilities[start : start + len(indices)]
            start += len(indices)
            for index, row, role in zip(indices, rows, self._decode_roles(rows), strict=True):
                label_predictions[index] = self.roles_[role], float(row[role])
        return predictions

    def _is_covered(self, argument: Argument) -> bool:
        """Return True if the gold labels the kind or the induced role of `argument`, and omits neither."""
        return {self.coverage_.get(group) for group in _list_groups(argument)} - {None} == {True}

    def _fit_repeat_factors(self, examples: Sequence[ArgumentExample]) -> None:
        counts = Counter(example.role for example in examples)
        predicate_counts = Counter(role for _, role in {(id(each.label), each.role) for each in examples})
        rates = [(counts[role] - predicate_counts[role] + 1) / (counts[role] + 10) for role in self.roles_]
        self.repeat_factors_ = np.minimum(1, _REPEAT_RATE_FACTOR * np.array(rates, np.float32))

    def _decode_roles(self, probabilities: np.ndarray) -> list[int]:
        """Return a role index for each row of one predicate, most confident first, penalising repeats."""
        roles = probabilities.argmax(1).tolist()
        if len(set(roles)) < len(roles):
            scores = probabilities.copy()
            for _ in range(len(roles)):
                row, role = divmod(int(scores.argmax()), len(self.roles_))
                roles[row], scores[row] = role, 0
                scores[:, role] *= self.repeat_factors_[role]
                scores /= np.maximum(scores.sum(1, keepdims=True), np.finfo(float).tiny)
        return roles

    def _build_matrix(
        self, pairs: Sequence[tuple[Label, Argument]], vectors: WordVectors
    ) -> sparse.csr_array:
        """Return a row for each of `pairs`: its features, then a block of vectors for each kind."""
        rows = [extract_argument_features(*pair) for pair in pairs]
        columns = encode_tokens(chain.from_iterable(rows), self.features_)
        values = np.fromiter(chain.from_iterable(row.values() for row in rows), np.float32) * (columns > 0)
        offsets = np.cumsum([0, *map(len, rows)])
        blocks = [sparse.csr_array((values, columns, offsets), (len(rows), len(self.features_) + 1))]
        kinds = np.array([get_kind(argument.function) for _, argument in pairs], str)
        tables = (
            sparse.csr_array(vectors.get_predicate_vectors(label.predicate.key for label, _ in pairs)),
            sparse.csr_array(vectors.get_lemma_vectors(argument.lemma for _, argument in pairs)),
        )
        for kind, scales in self.vector_scales_.items():
            selector = sparse.diags_array((kinds == kind).astype(np.float32), format="csr")
            blocks += [scale * selector @ table for scale, table in zip(scales, tables, strict=True) if scale]
        return sparse.hstack(blocks, format="csr", dtype=np.float32)


def _list_groups(argument: Argument) -> tuple[str, str]:
    return f"kind={get_kind(argument.function)}", f"role={argument.role}"


def _compute_coverage(examples: Sequence[ArgumentExample]) -> dict[str, bool]:
    """Return whether the gold labels each group of arguments, for those with evidence in `examples`."""
    counts = Counter(group for example in examples for group in _list_groups(example.argument))
    labelled = Counter(
        group for example in examples if example.role for group in _list_groups(example.argument)
    )
    # The pseudocount keeps one or two arguments that were found by mistake from deciding.
    omitted = [
        group for group in counts if labelled[group] + 1 < _MIN_LABELLED_FRACTION * (counts[group] + 1)
    ]
    return dict.fromkeys(labelled, True) | dict.fromkeys(omitted, False)


def _fit_weights(matrix: sparse.csr_array, roles: Sequence[str]) -> np.ndarray:
    """Return the weights [column, role] that predict `roles` from `matrix`, with the roles sorted."""
    from sklearn.exceptions import ConvergenceWarning  # labelling needs none of these
    from sklearn.linear_model import LogisticRegression
    from threadpoolctl import threadpool_limits

    weights = np.zeros((matrix.shape[1], len(set(roles))), np.float32)
    if weights.shape[1] > 1:
        regression = LogisticRegression(alpha=_L2_WEIGHT, fit_intercept=False, max_iter=_MAX_ITERATIONS)
        # The rounding of a dot product depends on the thread count.
        with threadpool_limits(1), warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            warnings.filterwarnings("ignore", "The number of unique classes")
            coefficients = regression.fit(matrix, roles).coef_
        weights[:, -len(coefficients) :] = coefficients.T  # two roles have one row, for the second
    return weights
