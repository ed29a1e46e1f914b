"""`roles=guided`: an encoder and a reconstruction model, with deep functions as their prior."""

from collections.abc import Iterator, Sequence
from dataclasses import field
from typing import TYPE_CHECKING, Annotated, Self

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from recon_srl.common.state import declare_state
from recon_srl.common.vocabulary import build_vocabulary, encode_tokens
from recon_srl.embedding.base import EmbeddingSpec, Layers, Vectors
from recon_srl.graph import compute_group_means, find_nearest_neighbours
from recon_srl.roles.base import History, Monitor, RoleMethod, RolePredictions
from recon_srl.roles.guided.modifiers import get_syntactic_key, is_mergeable, merge_keys
from recon_srl.roles.guided.prior import (
    KEEP_OPTION,
    OBJECT_OPTION,
    TIME_OPTION,
    ArgumentColumns,
    PriorConstants,
    compute_prior,
    get_prior_constants,
)
from recon_srl.roles.guided.projection import Projection
from recon_srl.roles.paper.method import PaperRoles
from recon_srl.syntax.clause import Clause

# Loading and saving a model must not import torch, so the methods that compute import it.
if TYPE_CHECKING:
    from torch import Tensor

    from recon_srl.roles.guided.objective import EncoderInputs

# The time role's rate among time anchors, divided by its rate among all modifiers.
_MIN_TIME_ANCHOR_LIFT = 2.25
_EMBEDDING_SCALE = 5.0  # the weight of the unit vectors, relative to the indicator features
_FALLBACK_ROLE_NAME = "other"


class GuidedRoles(RoleMethod):
    """Assigns each argument the role that syntax suggests, unless another role reconstructs it better.

    A modifier can be reassigned to the time role or a seeded role, and an intransitive subject to the
    object role. The remaining modifiers are clustered by their markers.

    Attributes:
        count: The maximum number of roles, excluding seeded roles.
        epochs: The number of training epochs.
        batch_size: The number of predicates in a minibatch.
        dimension: The dimension of the projected argument vectors.
        reconstruction: The weight of the reconstruction error, relative to the prior.
        merge: The cosine distance within which markers and adverbs share a role; lower gives finer roles.
        rate: The encoder's AdaGrad learning rate.
        layers: The pretrained encoder's layers for argument embeddings.
        marker_layers: The pretrained encoder's layers for marker embeddings.
        verb_layers: The pretrained encoder's layers for verb embeddings.
        seeds: Example words by role name. Each entry creates a role with that name.
        prior_constants_: The parameters of the prior at training time.
        embedding_scale_: The weight of the argument vector, relative to the indicator features.
        content_scaling_: The standardization parameters of the argument embeddings.
        marker_scaling_: The standardization parameters of the marker embeddings.
        category_means_: The mean vector of each `ArgumentCategory`.
        projection_axes_: The basis onto which argument vectors are projected.
        marker_weight_: The weight of the marker embedding, relative to the argument embedding.
        role_names_: The internal name of each role.
        role_order_: The indices into `role_names_` by descending frequency. Output role ids index it.
        role_index_by_key_: The index into `role_names_` of each syntactic key.
        first_modifier_role_index_: The index into `role_names_` of the first modifier class.
        modifier_centroids_: The mean vector of each modifier class, for assigning unseen keys.
        has_time_role_: Whether modifiers can be reassigned to the time role.
        intransitive_verbs_: The verb lemmas that seldom take an object.
        feature_names_: The vocabulary of indicator features.
        feature_weights_: The encoder's weights of the indicator features; row 0 is for rare features.
        embedding_weights_: The encoder's weights of the argument vector.
        argument_lemmas_: The vocabulary of argument lemmas.
        argument_embeddings_: The mean vector of each lemma in `argument_lemmas_`.
        history_: The loss and metrics of each epoch.
    """

    name = "guided"
    needs_scheme = True
    count: Annotated[int, Field(ge=5)] = 64
    epochs: PositiveInt = 6
    batch_size: PositiveInt = 128
    dimension: PositiveInt = 64
    reconstruction: NonNegativeFloat = 150.0
    merge: Annotated[float, Field(ge=0, le=1)] = 0.7
    rate: PositiveFloat = 0.1
    layers: Layers = (0.33, 0.67)
    marker_layers: Layers = (0.67,)
    verb_layers: Layers = (0.5, 0.67)
    seeds: dict[str, list[str]] = field(default_factory=dict)

    prior_constants_: PriorConstants = declare_state()
    embedding_scale_: float = declare_state()
    # The fields of `Projection`.
    content_scaling_: np.ndarray = declare_state("float32", 2, "width")
    marker_scaling_: np.ndarray = declare_state("float32", 2, "width")
    category_means_: np.ndarray = declare_state("float32", 5, "width")
    projection_axes_: np.ndarray = declare_state("float32", "width", "axis_count")
    marker_weight_: float = declare_state()
    # The role inventory.
    role_names_: list[str] = declare_state()
    role_order_: np.ndarray = declare_state("int64", "role_names_")  # by descending frequency
    role_index_by_key_: dict[str, int] = declare_state()
    first_modifier_role_index_: int = declare_state()
    modifier_centroids_: np.ndarray = declare_state("float32", "modifier_role_count", "axis_count")
    has_time_role_: bool = declare_state()
    intransitive_verbs_: list[str] = declare_state()
    # The log-linear encoder.
    feature_names_: list[str] = declare_state()
    feature_weights_: np.ndarray = declare_state("float32", "feature_names_+1", "option_count")
    embedding_weights_: np.ndarray = declare_state("float32", "option_count", "axis_count")
    # For TensorBoard.
    argument_lemmas_: list[str] = declare_state()
    argument_embeddings_: np.ndarray = declare_state("float32", "argument_lemmas_", "axis_count")
    history_: History = declare_state()

    def get_embedding_specs(self) -> tuple[EmbeddingSpec, ...]:
        """Return the specs of the argument, marker and predicate embeddings, in that order."""
        return (
            EmbeddingSpec("argument", self.layers),
            EmbeddingSpec("marker", self.marker_layers),
            EmbeddingSpec("predicate", self.verb_layers),
        )

    def fit(
        self, clauses: Sequence[Clause], vectors: Vectors, *, seed: int = 0, monitor: Monitor | None = None
    ) -> Self:
        """Build the role inventory, train on `clauses`, and return self. See `RoleMethod.fit`."""
        from recon_srl.roles.guided.objective import GuidedObjective, make_targets
        from recon_srl.roles.training.loop import compute_role_statistics, train_objective

        self.prior_constants_, self.embedding_scale_ = get_prior_constants(), _EMBEDDING_SCALE
        columns = ArgumentColumns.from_clauses(clauses)
        content_vectors, marker_vectors, verb_vectors = (vectors[spec] for spec in self.get_embedding_specs())
        projection = Projection.fit(content_vectors, marker_vectors, columns.categories, self.dimension)
        (
            self.content_scaling_,
            self.marker_scaling_,
            self.category_means_,
            self.projection_axes_,
            self.marker_weight_,
        ) = projection
        self.intransitive_verbs_ = columns.find_intransitive_verbs()
        self.feature_names_ = build_vocabulary(_extract_features(columns))
        inputs = self._make_inputs(columns, vectors)
        self._fit_inventory(columns, marker_vectors, verb_vectors, inputs.points)

        targets = make_targets(columns, inputs.prior, self.reconstruction)
        argument_counts = np.bincount(columns.clause_indices, minlength=len(clauses))
        objective = GuidedObjective(
            inputs,
            targets,
            argument_counts,
            feature_count=len(self.feature_names_) + 1,
            learning_rate=self.rate,
            embedding_scale=self.embedding_scale_,
        )
        self.feature_weights_, self.embedding_weights_ = (
            objective.parameters[name].weights.numpy() for name in ("feature_weights", "embedding_weights")
        )
        option_roles = self._compute_option_roles(columns, inputs.points)
        development_inputs = self._prepare_inputs(monitor.clauses, monitor.vectors) if monitor else ()

        def compute_posteriors() -> Tensor:
            self.has_time_role_ = self._has_time_role(
                columns, objective.get_nearer_centroid_mask(TIME_OPTION, KEEP_OPTION)
            )
            return self._compute_posteriors(inputs, option_roles)

        self.history_ = train_objective(
            objective,
            self.get_settings(),
            [*inputs, *targets, argument_counts, *(development_inputs[0] if development_inputs else ())],
            seed=seed,
            monitor=monitor,
            compute_posteriors=compute_posteriors,
            compute_development_posteriors=lambda: self._compute_posteriors(*development_inputs),
        )
        role_usage = compute_role_statistics(compute_posteriors())["role_usage"]
        self.role_order_ = np.argsort(-np.array(role_usage), kind="stable")
        for metrics in self.history_:
            metrics["role_usage"] = np.array(metrics["role_usage"])[self.role_order_].tolist()
        lemmas = [argument.lemma for argument in columns.arguments]
        self.argument_lemmas_ = build_vocabulary(lemmas)
        lemma_means = compute_group_means(
            inputs.points, encode_tokens(lemmas, self.argument_lemmas_), len(self.argument_lemmas_) + 1
        )
        self.argument_embeddings_ = lemma_means[1:]
        return self

    def predict(self, clauses: Sequence[Clause], vectors: Vectors) -> RolePredictions:
        """Return the most probable role of each argument of `clauses`, given their embeddings `vectors`."""
        posteriors = self._compute_posteriors(*self._prepare_inputs(clauses, vectors))
        probabilities, ids = posteriors[:, self.role_order_].max(1)
        return RolePredictions(ids.numpy(), probabilities.numpy())

    def get_fallback_method(self) -> RoleMethod:
        """Return a default `PaperRoles`, which does not use deep functions."""
        return PaperRoles()

    def get_time_role(self) -> str:
        """Return the output name of the time role, such as "r4"."""
        return self.get_role_name(self.role_order_.tolist().index(self.role_names_.index("time")))

    def get_named_roles(self) -> set[str]:
        """Return the output names of the time role and of the seeded roles."""
        return {self.get_time_role(), *self.seeds}

    def get_role_name(self, role: int) -> str:
        """Return the key in `seeds` of role id `role` if it is seeded, and otherwise a name such as "r1"."""
        name = self.role_names_[self.role_order_[role]]
        return name if name in self.seeds else super().get_role_name(role)

    def _fit_inventory(
        self,
        columns: ArgumentColumns,
        marker_vectors: np.ndarray,
        verb_vectors: np.ndarray,
        points: np.ndarray,
    ) -> None:
        keys = [get_syntactic_key(argument) for argument in columns.arguments]
        unmergeable_keys = [key for key in build_vocabulary(keys, min_count=1) if not is_mergeable(key)]
        role_names = dict.fromkeys([_FALLBACK_ROLE_NAME, "object", "time", *unmergeable_keys])
        self.role_names_ = list(role_names)[: self.count - 1]
        self.role_index_by_key_ = {key: role for role, key in enumerate(self.role_names_)}
        modifier_indices = np.flatnonzero([is_mergeable(key) for key in keys])
        class_by_key = merge_keys(
            [keys[index] for index in modifier_indices],
            marker_vectors[modifier_indices],
            verb_vectors[columns.clause_indices[modifier_indices]],
            max_distance=self.merge,
            max_class_count=self.count - len(self.role_names_),
        )
        self.first_modifier_role_index_ = len(self.role_names_)
        class_count = max(class_by_key.values(), default=0) + 1
        self.role_index_by_key_ |= {
            key: self.first_modifier_role_index_ + index for key, index in class_by_key.items()
        }
        self.modifier_centroids_ = compute_group_means(
            points[modifier_indices],
            np.array([class_by_key[keys[index]] for index in modifier_indices], np.int64),
            class_count,
        )
        self.role_names_ += [f"modifiers {index}" for index in range(class_count)]
        self.role_names_ += [name for name in self.seeds if name not in self.role_names_]

    def _prepare_inputs(self, clauses: Sequence[Clause], vectors: Vectors) -> tuple[EncoderInputs, Tensor]:
        columns = ArgumentColumns.from_clauses(clauses)
        inputs = self._make_inputs(columns, vectors)
        return inputs, self._compute_option_roles(columns, inputs.points)

    def _make_inputs(self, columns: ArgumentColumns, vectors: Vectors) -> EncoderInputs:
        from recon_srl.roles.guided.objective import EncoderInputs

        content_vectors, marker_vectors, _ = (vectors[spec] for spec in self.get_embedding_specs())
        projection = Projection(
            self.content_scaling_,
            self.marker_scaling_,
            self.category_means_,
            self.projection_axes_,
            self.marker_weight_,
        )
        alternating_mask = encode_tokens(columns.verb_lemmas, self.intransitive_verbs_) == 0
        prior = compute_prior(columns, alternating_mask, {"time": []} | self.seeds, self.prior_constants_)
        embedding_mask = np.ones_like(prior)
        embedding_mask[:, KEEP_OPTION], embedding_mask[:, OBJECT_OPTION] = 0, alternating_mask
        features = encode_tokens(_extract_features(columns), self.feature_names_).reshape(-1, 2)
        return EncoderInputs(
            features,
            projection.compute_points(content_vectors, marker_vectors, columns.categories),
            embedding_mask,
            prior,
        )

    def _compute_option_roles(self, columns: ArgumentColumns, points: np.ndarray) -> Tensor:
        """Return role indices [argument, option]. An unseen marker or adverb gets the nearest class."""
        import torch

        keys = [get_syntactic_key(argument) for argument in columns.arguments]
        target_roles = [self.role_names_.index(name) for name in ("object", "time")]
        target_roles += [self.role_names_.index(name) for name in self.seeds if name != "time"]
        roles = np.tile([0, *target_roles], (len(keys), 1))
        roles[:, KEEP_OPTION] = [
            self.role_index_by_key_.get(key, -1 if is_mergeable(key) else 0) for key in keys
        ]
        if len(unseen_indices := np.flatnonzero(roles[:, KEEP_OPTION] < 0)):
            roles[unseen_indices, KEEP_OPTION] = (
                self.first_modifier_role_index_
                + find_nearest_neighbours(points[unseen_indices], self.modifier_centroids_)[0][:, 0]
            )
        return torch.from_numpy(roles)

    def _compute_posteriors(self, inputs: EncoderInputs, option_roles: Tensor) -> Tensor:
        """Return the probabilities [argument, role], summed over the options that map to each role."""
        import torch

        from recon_srl.roles.guided.objective import compute_log_posteriors

        if not self.has_time_role_:
            option_roles = option_roles.clone()
            option_roles[:, TIME_OPTION] = option_roles[:, KEEP_OPTION]
        feature_weights, embedding_weights = (
            torch.from_numpy(self.feature_weights_[inputs.features]),
            torch.from_numpy(self.embedding_weights_),
        )
        mu = compute_log_posteriors(feature_weights, embedding_weights, inputs, self.embedding_scale_).exp()
        return torch.zeros(len(option_roles), len(self.role_names_)).scatter_add_(1, option_roles, mu)

    def _has_time_role(self, columns: ArgumentColumns, time_mask: np.ndarray) -> bool:
        """Return True if the time role has seed words, or if the time anchors support it.

        The mean of `time_mask` over the anchors must be at least `_MIN_TIME_ANCHOR_LIFT` times its mean over
        all modifiers: in a corpus without temporal arguments, the time centroid diverges from the anchors.
        """
        anchor_mask = columns.get_time_anchor_mask(self.prior_constants_)
        if self.seeds.get("time") or not anchor_mask.any():
            return bool(self.seeds.get("time"))
        return bool(
            time_mask[anchor_mask].mean() >= _MIN_TIME_ANCHOR_LIFT * time_mask[columns.modifier_mask].mean()
        )


def _extract_features(columns: ArgumentColumns) -> Iterator[str]:
    """Yield each argument's function, then its verb (for an intransitive subject) or else its lemma."""
    for argument, verb, is_intransitive in zip(
        columns.arguments, columns.verb_lemmas, columns.intransitive_mask, strict=True
    ):
        yield f"function={argument.function}"
        yield f"verb={verb}" if is_intransitive else f"lemma={argument.lemma}"
