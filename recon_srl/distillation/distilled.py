"""The predictor that embeds a sample in training, and only what it has never seen in labelling."""

import logging
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from recon_srl.common.method import Method
from recon_srl.distillation.classifier import LogLinearClassifier
from recon_srl.distillation.features import (
    ArgumentGrouper,
    build_argument_instances,
    build_predicate_instances,
)
from recon_srl.distillation.predictor import Embed, Predictions, Predictor, Sample
from recon_srl.distillation.sampling import partition_corpus
from recon_srl.embedding.base import EmbeddingSpec
from recon_srl.frames import FrameMethod, TwoStepFrames
from recon_srl.roles import GuidedRoles
from recon_srl.roles.base import Monitor, RoleMethod, RolePredictions
from recon_srl.syntax.clause import Clause

logger = logging.getLogger(__name__)


class DistilledPredictor(Predictor):
    """Fits `roles=guided` and `frames=two_step` on a sample, and log-linear classifiers on their labels.

    A method of another class must need no vectors, and is fitted on the whole corpus. `Distillation`
    documents `sample_size` and `context_words`.
    """

    def __init__(
        self, roles: RoleMethod, frames: FrameMethod, *, sample_size: int, context_words: int
    ) -> None:
        super().__init__(roles, frames)
        self.sample_size, self.context_words = sample_size, context_words
        self.role_classifier, self.sense_classifier = LogLinearClassifier(), LogLinearClassifier()

    def get_classifiers(self) -> dict[str, Method]:
        """Return the classifier of each distilled method, by its key in a saved model."""
        classifiers: dict[str, Method] = {}
        if isinstance(self.roles, GuidedRoles):
            classifiers["role_classifier"] = self.role_classifier
        if isinstance(self.frames, TwoStepFrames):
            classifiers["sense_classifier"] = self.sense_classifier
        return classifiers

    def embed_sample(
        self, clauses: Sequence[Clause], specs: Sequence[EmbeddingSpec], embed: Embed, *, seed: int
    ) -> Sample:
        """Embed sentences that cover the predicates, then, without masks, some that cover argument kinds."""
        masked, unmasked, others = partition_corpus(
            clauses, self._build_grouper(), min_quota=self.sample_size, seed=seed
        )
        if not others:
            return super().embed_sample(clauses, specs, embed, seed=seed)
        logger.info(
            "Embedding a sample of %s of the %s predicates",
            f"{len(masked) + len(unmasked):,}",
            f"{len(clauses):,}",
        )
        vectors = dict(embed(masked, specs))
        for spec, rows in embed(unmasked, _remove_mask_specs(specs)).items():
            vectors[spec] = np.vstack([vectors[spec], rows])
        return Sample(masked + unmasked, vectors, others)

    def fit(self, sample: Sample, *, seed: int, monitor: Monitor | None) -> Predictions:
        """Fit the methods and classifiers, and return the predictions for the clauses of `sample`."""
        corpus = [*sample.clauses, *sample.other_clauses]
        if isinstance(self.roles, GuidedRoles):
            self.roles.fit(sample.clauses, sample.vectors, seed=seed, monitor=monitor)
            instances = build_argument_instances(sample.clauses, self._build_grouper())
            self.role_classifier.fit(instances, *self.roles.predict(sample.clauses, sample.vectors))
        else:
            self.roles.fit(corpus, {}, seed=seed, monitor=monitor)
        if isinstance(self.frames, TwoStepFrames):
            self._fit_senses(self.frames, sample, corpus)
        else:
            self.frames.fit(corpus, {}, seed=seed)
        return self.predict(sample.clauses, lambda *_: {})  # nothing in the sample is unseen

    def predict(self, clauses: Sequence[Clause], embed: Embed) -> Predictions:
        """Return the predictions for `clauses`, calling `embed` only for unseen predicates and seed words."""
        return self._name_roles(self._predict_frames(clauses, embed), self._predict_roles(clauses, embed))

    def _build_grouper(self) -> ArgumentGrouper:
        if not isinstance(self.roles, GuidedRoles):
            return ArgumentGrouper()
        seed_words = {word.lower() for words in self.roles.seeds.values() for word in words}
        return ArgumentGrouper(seed_words, set(getattr(self.roles, "intransitive_verbs_", ())))

    def _fit_senses(self, frames: TwoStepFrames, sample: Sample, corpus: Sequence[Clause]) -> None:
        masked_count = len(sample.vectors[frames.get_embedding_specs()[0]])
        masked = corpus[:masked_count]

        def extend_senses(senses: np.ndarray) -> tuple[Sequence[Clause], np.ndarray]:
            self.sense_classifier.fit(build_predicate_instances(masked), senses)
            other_senses, _ = self.sense_classifier.predict(build_predicate_instances(corpus[masked_count:]))
            return corpus, np.concatenate([senses, other_senses])

        vectors = {spec: sample.vectors[spec][:masked_count] for spec in frames.get_embedding_specs()}
        frames.fit(masked, vectors, extend_senses=extend_senses)

    def _predict_frames(self, clauses: Sequence[Clause], embed: Embed) -> np.ndarray:
        if not isinstance(self.frames, TwoStepFrames):
            return self.frames.predict(clauses, {})
        senses, _ = self.sense_classifier.predict(build_predicate_instances(clauses))
        frames = self.frames.frame_index_by_sense_[senses]
        if unseen := [clauses[index] for index in np.flatnonzero(senses < 0).tolist()]:
            windows = [_crop_to_window(clause, self.context_words) for clause in unseen]
            vectors = embed(windows, _remove_mask_specs(self.frames.get_embedding_specs()))
            frames[senses < 0] = self.frames.predict(unseen, vectors)
        return frames

    def _predict_roles(self, clauses: Sequence[Clause], embed: Embed) -> RolePredictions:
        if not isinstance(self.roles, GuidedRoles):
            return self.roles.predict(clauses, {})
        ids, probabilities = self.role_classifier.predict(
            build_argument_instances(clauses, self._build_grouper())
        )
        clause_indices = np.repeat(np.arange(len(clauses)), [len(clause.arguments) for clause in clauses])
        if len(unseen_indices := np.unique(clause_indices[ids < 0])):
            unseen = [clauses[index] for index in unseen_indices]
            rows = np.isin(clause_indices, unseen_indices)
            ids[rows], probabilities[rows] = self.roles.predict(
                unseen, embed(unseen, self.roles.get_embedding_specs())
            )
        return RolePredictions(ids, probabilities)


def _remove_mask_specs(specs: Sequence[EmbeddingSpec]) -> list[EmbeddingSpec]:
    """Return `specs` without those of mask vectors, which alone need the encoder's upper layers."""
    return [spec for spec in specs if spec.target != "mask"]


def _crop_to_window(clause: Clause, radius: int) -> Clause:
    """Return `clause`, fit only for embedding its predicate, with `radius` words on each side of that."""
    sentence, start = clause.sentence, max(0, clause.predicate - 1 - radius)
    window = slice(start, clause.predicate + radius)
    cropped = replace(sentence, words=sentence.words[window], offsets=sentence.offsets[window])
    return replace(clause, sentence=cropped, predicate=clause.predicate - start, arguments=())
