"""`roles=paper`: Titov and Khoddam (2015), with additions that settings turn off."""

from collections.abc import Sequence
from itertools import chain
from typing import TYPE_CHECKING, Annotated, NamedTuple, Self

import numpy as np
from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from recon_srl.common.state import declare_state
from recon_srl.common.vocabulary import build_vocabulary, encode_tokens
from recon_srl.embedding.base import Vectors
from recon_srl.roles.base import History, Monitor, RoleMethod, RolePredictions
from recon_srl.roles.paper.links import (
    LINK_PREFIXES,
    VERB_LINK_PREFIX,
    Link,
    assign_default_roles,
    extract_link_features,
    extract_links,
)
from recon_srl.syntax.clause import Clause
from recon_srl.syntax.features import extract_paper_features

# Loading and saving a model must not import torch, so the methods that compute import it.
if TYPE_CHECKING:
    from torch import Tensor

    from recon_srl.roles.paper.objective import PaperObjective

_MIN_LEMMA_COUNT_WITH_BACKOFF = 5


class EncoderInputs(NamedTuple):
    """The encoder's inputs for each argument."""

    feature_ids: np.ndarray  # [argument, feature], rows of the weights
    default_roles: np.ndarray  # [argument], the role that has a bias
    default_role_biases: np.ndarray  # [argument], 0 if the default role is negative

    def compute_biases(self, role_count: int, indices: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Return the fixed logits [argument, `role_count`] of the arguments at `indices`."""
        roles = self.default_roles[indices]
        biases = np.zeros((len(roles), role_count), np.float32)
        biases[np.arange(len(roles)), roles] = self.default_role_biases[indices]
        return biases


class PaperRoles(RoleMethod):
    """A log-linear encoder, trained through a bilinear model that reconstructs each argument.

    The settings from `link_rate` on are not the paper's; `experiment=titov2015_literal` turns them off.

    Attributes:
        count: The maximum number of roles.
        epochs: The number of training epochs.
        batch_size: The number of predicates in a minibatch.
        dimension: The dimension d of the argument embeddings.
        projection: The dimension k to which each role's matrix projects an argument embedding.
        negatives: The number of negative samples per argument.
        reconstruction: The weight of the reconstruction loss.
        rate: The reconstruction model's AdaGrad learning rate.
        encoder_rate: The encoder's AdaGrad learning rate, except for the features of `link_rate`.
        link_rate: The encoder's AdaGrad learning rate for the lemma, path and relation features.
        verb_rate_scale: The factor of the learning rate and initial values of verb-specific projections,
            and of link features that include the verb.
        verb_min_posterior: The probability below which a role's verb-specific projection is skipped.
        initial_accumulator: The reconstruction model's initial sum of squared gradients in AdaGrad.
        relation_bias: The encoder's fixed logit for an argument's default role, that of its relation.
        indirect_bias_scale: The factor of `relation_bias` if the argument's head is not the predicate.
        marker_roles: Whether a relation has a separate default role with each of its frequent markers.
        warmup_epochs: The epochs before `epochs` that train the reconstruction model on the default roles.
        link_features: Whether the encoder also has conjunctions of path, relation, voice, marker and verb.
        context_bias: The constant added to the context, through which verb and role alone predict a lemma.
        pos_backoff: Whether rare lemmas are reconstructed as their part of speech, not as one unknown word.
        uniqueness: The weight of the penalty on arguments of one predicate that share a role.
        sparsity: The weight of the penalty on roles that are rare for their verb.
        entropy: The weight of the reward for the entropy of the encoder's distribution.
        role_index_by_key_: The default role of each frequent relation, or relation and marker.
        feature_names_: The vocabulary of indicator features.
        feature_weights_: The encoder's weights [feature, role]; row 0 is for rare features.
        argument_lemmas_: The vocabulary of argument lemmas.
        argument_embeddings_: The learned embedding of each lemma in `argument_lemmas_`.
        history_: The loss and metrics of each epoch.
    """

    name = "paper"
    count: PositiveInt = 32
    epochs: PositiveInt = 5
    batch_size: PositiveInt = 100
    dimension: PositiveInt = 30
    projection: PositiveInt = 15
    negatives: PositiveInt = 20
    reconstruction: NonNegativeFloat = 1.0
    rate: PositiveFloat = 0.1
    encoder_rate: PositiveFloat = 0.003
    link_rate: PositiveFloat = 0.1
    verb_rate_scale: PositiveFloat = 0.2
    verb_min_posterior: Annotated[float, Field(ge=0, le=1)] = 0.05
    initial_accumulator: NonNegativeFloat = 1.0
    relation_bias: NonNegativeFloat = 3.0
    indirect_bias_scale: NonNegativeFloat = 0.5
    marker_roles: bool = True
    warmup_epochs: NonNegativeInt = 4
    link_features: bool = True
    context_bias: NonNegativeFloat = 2.0
    pos_backoff: bool = True
    uniqueness: NonNegativeFloat = 1.0
    sparsity: NonNegativeFloat = 0.45
    entropy: NonNegativeFloat = 0.1

    role_index_by_key_: dict[str, int] = declare_state()
    feature_names_: list[str] = declare_state()
    feature_weights_: np.ndarray = declare_state("float32", "feature_names_+1", "count")
    argument_lemmas_: list[str] = declare_state()
    argument_embeddings_: np.ndarray = declare_state("float32", "argument_lemmas_", "dimension")
    history_: History = declare_state()

    def fit(
        self, clauses: Sequence[Clause], vectors: Vectors, *, seed: int = 0, monitor: Monitor | None = None
    ) -> Self:
        """Train on `clauses` and return self. `vectors` is unused. See `RoleMethod.fit`."""
        from recon_srl.roles.training.loop import train_objective

        objective = self.make_objective(clauses, seed)
        self.feature_weights_ = objective.parameters["encoder"].weights.numpy()  # trained in place
        development_inputs = self._make_inputs(monitor.clauses if monitor else ())
        targets = objective.word_ids, objective.verb_ids, objective.argument_counts
        self.history_ = train_objective(
            objective,
            self.get_settings(),
            [*objective.inputs, *targets, *development_inputs],
            seed=seed,
            monitor=monitor,
            compute_posteriors=lambda: self._compute_posteriors(objective.inputs),
            compute_development_posteriors=lambda: self._compute_posteriors(development_inputs),
        )
        word_rows = objective.parameters["words"].weights
        self.argument_embeddings_ = word_rows[1 : len(self.argument_lemmas_) + 1, :-1].numpy()
        return self

    def predict(self, clauses: Sequence[Clause], vectors: Vectors) -> RolePredictions:
        """Return the most probable role of each argument of `clauses`. `vectors` is unused."""
        probabilities, ids = self._compute_posteriors(self._make_inputs(clauses)).max(1)
        return RolePredictions(ids.numpy(), probabilities.numpy())

    def make_objective(self, clauses: Sequence[Clause], seed: int) -> PaperObjective:
        """Build the vocabularies from `clauses`, and return an untrained objective initialized by `seed`."""
        from recon_srl.roles.paper.objective import PaperObjective

        features, links = self._extract_features(clauses)
        self.feature_names_ = build_vocabulary(chain.from_iterable(features))
        self.role_index_by_key_ = assign_default_roles(links, self.count - 1, use_markers=self.marker_roles)
        verbs = [clause.lemma for clause in clauses]
        # Row 0 is shared by all rare features.
        learning_rates = [self.encoder_rate, *map(self._get_learning_rate, self.feature_names_)]
        return PaperObjective(
            self,
            self._encode_features(features, links),
            word_ids=self._fit_word_ids(clauses),
            verb_ids=encode_tokens(verbs, build_vocabulary(verbs, min_count=1)) - 1,
            argument_counts=np.array([len(clause.arguments) for clause in clauses]),
            encoder_learning_rates=np.array(learning_rates, np.float32),
            seed=seed,
        )

    def _get_learning_rate(self, feature: str) -> float:
        # With a single learning rate, the encoder minimizes the loss by splitting roles on neighbour words.
        if feature.startswith(VERB_LINK_PREFIX):
            return self.link_rate * self.verb_rate_scale
        return self.link_rate if feature.startswith(LINK_PREFIXES) else self.encoder_rate

    def _fit_word_ids(self, clauses: Sequence[Clause]) -> np.ndarray:
        """Set `argument_lemmas_`, and return each argument's id: that of its lemma, or of its rare class."""
        lemmas = [argument.lemma for clause in clauses for argument in clause.arguments]
        min_count = _MIN_LEMMA_COUNT_WITH_BACKOFF if self.pos_backoff else 2
        self.argument_lemmas_ = build_vocabulary(lemmas, min_count=min_count)
        word_ids = encode_tokens(lemmas, self.argument_lemmas_)
        if not self.pos_backoff:
            return word_ids
        tags = [clause.sentence.get_word(each.content).pos for clause in clauses for each in clause.arguments]
        tag_ids = encode_tokens(tags, build_vocabulary(tags, min_count=1))
        return np.where(word_ids, word_ids, len(self.argument_lemmas_) + tag_ids)

    def _extract_features(self, clauses: Sequence[Clause]) -> tuple[list[list[str]], list[Link]]:
        """Return the features and the link of each argument of `clauses`."""
        features, links_by_clause = list(extract_paper_features(clauses)), list(map(extract_links, clauses))
        if self.link_features:
            added_rows = chain.from_iterable(
                map(extract_link_features, clauses, links_by_clause, strict=True)
            )
            for row, added_row in zip(features, added_rows, strict=True):
                row += added_row
        return features, list(chain.from_iterable(links_by_clause))

    def _encode_features(self, features: list[list[str]], links: list[Link]) -> EncoderInputs:
        feature_ids = encode_tokens(chain.from_iterable(features), self.feature_names_)
        roles = np.array(
            [link.get_default_role(self.role_index_by_key_, self.count - 1) for link in links], int
        )
        scales = np.where([link.is_dependent for link in links], 1.0, self.indirect_bias_scale)
        return EncoderInputs(
            feature_ids.reshape(-1, len(features[0]) if features else 1),
            roles,
            np.where(roles < 0, 0.0, self.relation_bias * scales),
        )

    def _make_inputs(self, clauses: Sequence[Clause]) -> EncoderInputs:
        return self._encode_features(*self._extract_features(clauses))

    def _compute_posteriors(self, inputs: EncoderInputs) -> Tensor:
        import torch
        from torch.nn.functional import embedding_bag

        feature_ids, weights = torch.from_numpy(inputs.feature_ids), torch.from_numpy(self.feature_weights_)
        biases = torch.from_numpy(inputs.compute_biases(self.count))
        return (embedding_bag(feature_ids, weights, mode="sum") + biases).softmax(1)
