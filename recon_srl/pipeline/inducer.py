"""The `Inducer`, which learns roles, frames, slots and a lexicon from parsed sentences."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from recon_srl.common.errors import ModelError, ReconError, SettingError
from recon_srl.common.files import PathLike
from recon_srl.common.method import Method
from recon_srl.common.parallel import Mapper
from recon_srl.common.progress import track_progress
from recon_srl.common.run_log import Epoch, run_logger
from recon_srl.common.state import check_keys
from recon_srl.corpus import AnnotatedSentence, Label, Sentence
from recon_srl.corpus.progress import track_input
from recon_srl.corpus.texts import Texts, count_texts
from recon_srl.distillation import Distillation, Predictions
from recon_srl.distillation.predictor import Embed
from recon_srl.embedding.base import EmbeddingSpec
from recon_srl.embedding.embedder import Embedder
from recon_srl.evaluation import Evaluation, evaluate, has_gold_labels
from recon_srl.evaluation.reference import select_labelled_files
from recon_srl.finetuning.relabeller import STATE_KEY, Relabeller
from recon_srl.frames import FrameMethod
from recon_srl.lexicon import Corrections, Lexicon
from recon_srl.lexicon.corrections.state import CorrectionState
from recon_srl.lexicon.dataframes import LabelList
from recon_srl.pipeline.custom_methods import check_loadable, check_trainable, describe_custom_methods
from recon_srl.pipeline.finetuning import finetune_model
from recon_srl.pipeline.inputs import check_item_types, read_input
from recon_srl.pipeline.labelling import format_frame_id, make_labels
from recon_srl.pipeline.manifest import LABELS_FILENAME, read_manifest
from recon_srl.pipeline.monitoring import make_monitor, record_epochs
from recon_srl.pipeline.registry import FRAME_REGISTRY, ROLE_REGISTRY
from recon_srl.pipeline.serialization import ModelSnapshot, load_labels, save_model
from recon_srl.pipeline.streaming import label_in_shards, warn_on_input_mismatch
from recon_srl.pipeline.training_config import build_training_config, remove_absolute_paths
from recon_srl.predicates import NounFinder
from recon_srl.roles import RoleMethod
from recon_srl.syntax import Clause, Syntax
from recon_srl.syntax.analysis import has_known_scheme

if TYPE_CHECKING:
    from recon_srl.lexicon.suggestions import MergeSuggester, MergeSuggestion

logger = logging.getLogger(__name__)


class Inducer:
    """Discovers roles, frames and slots in parsed sentences, and labels new sentences with them.

    >>> model = Inducer(roles="paper", frames=TwoStepFrames(threshold=0.3)).fit(read("corpus.conllu"))
    >>> model.lexicon["buy"]
    >>> model.label(read("new.conllu"))

    Attributes:
        roles: The role induction method. The constructor also accepts its name.
        frames: The frame induction method. The constructor also accepts its name.
        embedder: The source of contextual embeddings. The constructor also accepts an encoder's name.
        syntax: The settings for finding predicates and arguments.
        distillation: The settings for training on a sample, and labelling without the encoder.
        seed: The non-negative random seed.
        roles_: The fitted role method.
        frames_: The fitted frame method.
        slots_: The fitted slot aligner.
        nouns_: The fitted identifier of event nouns, which is empty unless `syntax.nouns` is set.
        predictor_: The object that runs `roles_` and `frames_`, or the classifiers that imitate them.
        relabeller_: The classifiers of the gold's names, or None unless the model is fine-tuned.
        embedder_: `embedder`, with its encoder resolved and pinned.
        lexicon_: The induced lexicon.
        scores_: The scores on the training corpus, or None if `fit` received no gold labels.
        evaluation_: `scores_` as an `Evaluation`. It is not saved, so a loaded model has None.
        training_config_: The names of the training corpora, and the reader's settings.
    """

    lexicon_: Lexicon
    relabeller_: Relabeller | None
    scores_: dict[str, Any] | None
    evaluation_: Evaluation | None = None
    training_config_: dict[str, Any]
    _epochs: Sequence[Epoch] = ()  # not saved: their times differ between runs
    _saved_labels: tuple[Path, int]  # a loaded model's labels file and format version

    def __init__(
        self,
        *,
        roles: RoleMethod | str = "guided",
        frames: FrameMethod | str = "two_step",
        embedder: Embedder | str = "auto",
        syntax: Syntax | None = None,
        distillation: Distillation | None = None,
        seed: int = 0,
    ) -> None:
        if not isinstance(seed, int) or seed < 0:
            raise SettingError(f"the setting seed cannot be {seed!r}: it must be a non-negative integer")
        self.roles = ROLE_REGISTRY.create_method(roles) if isinstance(roles, str) else roles
        self.frames = FRAME_REGISTRY.create_method(frames) if isinstance(frames, str) else frames
        self.embedder = Embedder(name=embedder) if isinstance(embedder, str) else embedder
        self.syntax, self.seed = syntax or Syntax(), seed
        self.distillation = distillation or Distillation()

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> Self:
        """Return an unfitted model with `settings`, which has the structure that `get_settings` returns."""
        return cls(
            roles=ROLE_REGISTRY.create_method(**settings["roles"]),
            frames=FRAME_REGISTRY.create_method(**settings["frames"]),
            embedder=Embedder.from_settings(settings["embedder"]),
            syntax=Syntax.from_settings(settings["syntax"]),
            distillation=Distillation.from_settings(settings.get("distillation", {})),
            seed=settings["seed"],
        )

    def get_settings(self) -> dict[str, Any]:
        """Return the settings as plain values, with the structure of the Hydra configuration."""
        return {
            "roles": self.roles.get_config(),
            "frames": self.frames.get_config(),
            "embedder": self.embedder.get_settings(),
            "syntax": self.syntax.get_settings(),
            "distillation": self.distillation.get_settings(),
            "seed": self.seed,
        }

    def fit(
        self,
        sentences: Iterable[Sentence] | Iterable[AnnotatedSentence] | Texts,
        *,
        development: Sequence[AnnotatedSentence] = (),
        select_epoch: bool = False,
        log_directory: PathLike | None = None,
        mapper: Mapper = map,
    ) -> Self:
        """Learn roles, frames and slots, and return this model.

        Args:
            sentences: What `read` or `read_gold` returns, or texts as in `label`. Gold labels only set
                `scores_`.
            development: A gold corpus that is scored after each epoch of role training.
            select_epoch: Whether to keep the epoch with the best score on `development`, not the last.
            log_directory: A directory that receives each epoch's TensorBoard events as the epoch ends.
            mapper: A `map` function that runs the encoder over shards.

        Raises:
            ReconError: If `sentences` has no verbs, or has an item of another type.
        """
        check_trainable(roles=self.roles, frames=self.frames)
        items = read_input(
            sentences, (Sentence, AnnotatedSentence), getattr(self, "training_config_", {}), mapper
        )
        corpus = [
            item if isinstance(item, AnnotatedSentence) else AnnotatedSentence(item, {})
            for item in track_input(items, "Reading", count_texts(sentences))
        ]
        sentences = [item.sentence for item in corpus]
        if not any(map(self.syntax.analyse_sentence, sentences)):
            raise ReconError("the corpus has no verbs to learn from")
        roles = self.roles
        if not has_known_scheme(sentences):
            roles = roles.get_fallback_method()
            logger.warning(
                "The dependency relations are of no known scheme: using roles=%s, without deep functions",
                roles.name,
            )
        run_logger.info("Finding predicates and arguments in %d sentences", len(sentences))
        self._create_methods(roles)
        self.embedder_ = self.embedder
        if self._get_embedding_specs():
            resolved = self.embedder.resolve_for_text(sentences)
            self.embedder_ = resolved.pin_identity(resolved.get_identity())
        noun_embedder = self.embedder_ if self._get_embedding_specs() else None
        self.nouns_.fit(sentences if self.syntax.nouns else (), noun_embedder, mapper=mapper)
        clauses = self.syntax.analyse(track_progress(sentences, "Analysing"), self.nouns_.find_propositions)
        embed = partial(self.embedder_.embed, mapper=mapper)
        if self._get_embedding_specs():
            run_logger.info("Embedding %d predicates and their arguments", len(clauses))
        sample = self.predictor_.embed_sample(clauses, self._get_embedding_specs(), embed, seed=self.seed)
        embed_development = partial(embed, specs=roles.get_embedding_specs())
        monitor = make_monitor(development, self.syntax, embed_development, select_epoch=select_epoch)
        self.embedder_.unload_encoder()
        run_logger.info("Learning roles=%s and frames=%s", roles.name, self.frames.name)
        with record_epochs(log_directory, self.get_settings() | {"roles": roles.get_config()}) as epochs:
            predictions = self.predictor_.fit(sample, seed=self.seed, monitor=monitor)
        self._epochs = epochs
        run_logger.info("Aligning slots, and labelling %d predicates", len(clauses))
        self.slots_.fit(
            sample.clauses,
            sample.vectors,
            predictions.frames,
            predictions.roles,
            fixed_roles=self.roles_.get_named_roles(),
        )
        is_partial = bool(sample.other_clauses)
        del sample  # its vectors are most of the memory in use
        unnamed_labels = self._make_labels(
            clauses, self.predictor_.predict(clauses, embed) if is_partial else predictions
        )
        self.lexicon_ = Lexicon.build(
            unnamed_labels, self._get_verb_vectors(), time_role=self.roles_.get_time_role()
        )
        self.labels_ = LabelList(map(self.lexicon_.name, unnamed_labels), self.lexicon_)
        run_logger.info("The lexicon has %d frames", len(self.lexicon_))
        self.training_config_ = build_training_config(
            sentences, (item.sentence for item in development), select_epoch=select_epoch
        )
        self.scores_ = self.evaluation_ = None
        if has_gold_labels(corpus):
            self.evaluation_ = evaluate(corpus, self.labels_, identified=self.syntax.find)
            self.scores_ = self.evaluation_.to_json()
        return self

    @property
    def lexicon(self) -> Lexicon:
        """The induced frames and slots. Raises ModelError if the model is not fitted."""
        self._check_fitted()
        return self.lexicon_

    @cached_property
    def labels_(self) -> list[Label]:
        """The labels of the training corpus. A loaded model reads them when they are first needed."""
        self._check_fitted()
        return LabelList(load_labels(*self._saved_labels, self.lexicon_), self.lexicon_)

    def label(self, sentences: Iterable[Sentence] | Texts, *, mapper: Mapper = map) -> list[Label]:
        """Return a label for each predicate in `sentences`.

        Args:
            sentences: What `read` or `read_texts` returns; a string or spaCy document, or an iterable of
                them such as a DataFrame column; or a DataFrame with a text column. Strings are parsed with
                the parser of training.
            mapper: A `map` function that runs the parser and the encoder over shards.
        """
        labelled = track_input(self.stream(sentences, mapper=mapper), "Labelling", count_texts(sentences))
        return LabelList((label for _, labels in labelled for label in labels), self.lexicon)

    def stream(
        self, sentences: Iterable[Sentence] | Texts, *, mapper: Mapper = map
    ) -> Iterator[tuple[Sentence, list[Label]]]:
        """Yield each sentence with its labels, in constant memory. The parameters are those of `label`."""
        self._check_fitted()
        worker_model = copy(self)
        vars(worker_model).pop("labels_", None)  # too large to send with each shard
        worker_model.embedder_ = self.embedder_.bound_cache()
        warn_on_mismatch = partial(
            warn_on_input_mismatch,
            roles=self.roles_,
            embedder=self.embedder_ if self._get_embedding_specs() else None,
        )
        items = read_input(sentences, Sentence, self.training_config_, mapper)
        yield from label_in_shards(items, worker_model._label_shard, warn_on_mismatch, mapper)

    def evaluate(self, gold: Iterable[AnnotatedSentence], *, mapper: Mapper = map) -> Evaluation:
        """Label the corpus `gold` through `mapper`, and return its scores with those of the baselines."""
        gold = list(check_item_types(AnnotatedSentence, gold, "read_gold"))
        labels = self.label([item.sentence for item in select_labelled_files(gold)], mapper=mapper)
        result = evaluate(gold, labels, identified=self.syntax.find)
        return replace(result, cautions=(*result.cautions, *self.list_cautions()))

    def list_cautions(self) -> list[str]:
        """Return the statements that must accompany this model's scores."""
        return [self.relabeller_.format_caution()] if self.relabeller_ else []

    def finetune(self, gold: Iterable[AnnotatedSentence], *, mapper: Mapper = map) -> Self:
        """Return a copy of this model that labels with the roles, frames and slots of a gold corpus.

        Args:
            gold: What `read_gold` returns. What it does not cover keeps its induced name.
            mapper: A `map` function that runs the encoder over shards.

        Raises:
            ReconError: If `gold` has no labels, or this model is already fine-tuned.
        """
        self._check_fitted()
        return finetune_model(self, gold, mapper)

    def correct(self, corrections: PathLike | Corrections) -> Self:
        """Return a copy of this model, with frames and slots renamed, merged and split.

        Args:
            corrections: The path of a YAML corrections file, or its parsed content.
        """
        if not isinstance(corrections, Corrections):
            corrections = Corrections.read(corrections)
        if not corrections.changes_lexicon:
            logger.warning("The file has no corrections. Seed words take effect in training, with --seeds")
        state = self.create_correction_state().apply(corrections)
        state.log_warnings()
        return self.adopt_correction_state(state)

    def create_correction_state(self) -> CorrectionState:
        """Return this model's lexicon and labels as a state to which rounds of corrections apply quickly."""
        return CorrectionState.create(self.lexicon, self.labels_, self._get_verb_vectors())

    def adopt_correction_state(self, state: CorrectionState) -> Self:
        """Return a copy of this model with the lexicon and labels of `state`, a successor of its own."""
        model = copy(self)
        model.lexicon_, model.labels_ = state.lexicon, LabelList(state.get_all_labels(), state.lexicon)
        model.scores_ = model.evaluation_ = None  # the scores apply only to the uncorrected labels
        return model

    def suggest_merges(self, limit: int = 200) -> list[MergeSuggestion]:
        """Return up to `limit` pairs of frame ids that may be one frame, by descending expected gain."""
        return self.create_merge_suggester().suggest_merges(self.lexicon, limit)

    def create_merge_suggester(self) -> MergeSuggester:
        """Return the object behind `suggest_merges`, which also ranks corrected copies of the lexicon."""
        from recon_srl.lexicon.suggestions import MergeSuggester  # loads scikit-learn

        self._check_fitted()
        return MergeSuggester(self._get_verb_vectors(), self.frames_.get_context_width())

    def save(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Write the model to the directory `path` atomically; `overwrite` allows replacing a model there.

        A failure in the report or the TensorBoard events is a warning, because the model is saved first.
        """
        self._check_fitted()
        fitted_settings = {"roles": self.roles_.get_config(), "embedder": self.embedder_.get_settings()}
        custom_methods = describe_custom_methods(roles=self.roles_, frames=self.frames_)
        snapshot = ModelSnapshot(
            settings=self.get_settings() | fitted_settings,
            training_config=self.training_config_ | custom_methods,
            encoder_identity=self.embedder_.get_identity(),
            scores=self.scores_,
            lexicon=self.lexicon_,
            labels=self.labels_,
            state={name: method.get_state() for name, method in self._get_methods().items()},
            epochs=self._epochs,
        )
        save_model(snapshot, path, overwrite=overwrite)

    @classmethod
    def load(cls, path: PathLike, *, encoder: str | None = None) -> Self:
        """Return the model saved in the directory `path`. Raise ModelError if it is damaged.

        `encoder` is the new location of the encoder that the model was trained with, if that has moved.
        """
        model_directory = Path(path).expanduser()
        with read_manifest(model_directory) as manifest:
            check_loadable(manifest)
            model = cls.from_settings(manifest.settings)
            # A missing setting would take the current default, which may differ from the one in training.
            for group, values in model.get_settings().items():
                if isinstance(values, dict):
                    check_keys(manifest.settings[group], values)
            model._create_methods(model.roles)
            model.relabeller_ = Relabeller() if STATE_KEY in manifest.state else None
            check_keys(manifest.state, model._get_methods())
            for name, method in model._get_methods().items():
                method.restore_state(manifest.state[name])
            model.lexicon_ = Lexicon.from_json(manifest.lexicon)
        if encoder is not None:
            model.embedder = model.embedder.relocate(encoder)
        model.embedder_ = model.embedder.pin_identity(manifest.encoder_identity)
        if encoder is not None:  # check it now, because labelling may never need it
            model.embedder_.embed((), model._get_embedding_specs())
        model.training_config_ = remove_absolute_paths(manifest.training_config)
        model.scores_ = manifest.scores
        model._saved_labels = model_directory.resolve() / LABELS_FILENAME, manifest.format_version
        return model

    def _create_methods(self, roles: RoleMethod) -> None:
        """Set the fitted methods' attributes, as copies, so that `fit` does not mutate its settings."""
        self.nouns_, self.relabeller_ = NounFinder(), None
        self.roles_, self.frames_, self.slots_ = (
            copy(roles),
            copy(self.frames),
            self.frames.create_slot_aligner(),
        )
        self.predictor_ = self.distillation.create_predictor(self.roles_, self.frames_)

    def _label_shard(self, sentences: Sequence[Sentence]) -> list[list[Label]]:
        clauses_by_sentence = [
            self.syntax.analyse_sentence(sentence, self.nouns_.find_propositions) for sentence in sentences
        ]
        return self._label_clauses(clauses_by_sentence, self.embedder_.embed)

    def _label_clauses(
        self, clauses_by_sentence: Sequence[Sequence[Clause]], embed: Embed
    ) -> list[list[Label]]:
        clauses = list(chain.from_iterable(clauses_by_sentence))
        unnamed_labels = iter(
            self._make_labels(clauses, self.predictor_.predict(clauses, embed)) if clauses else ()
        )
        return [
            [self.lexicon_.name(next(unnamed_labels)) for _ in sentence_clauses]
            for sentence_clauses in clauses_by_sentence
        ]

    def _make_labels(self, clauses: Sequence[Clause], predictions: Predictions) -> list[Label]:
        frames, roles, probabilities = predictions
        slots = self.slots_.predict(clauses, frames, roles)
        labels = list(make_labels(clauses, frames, zip(roles, slots, probabilities.tolist(), strict=True)))
        return self.relabeller_.relabel(labels) if self.relabeller_ else labels

    def _get_embedding_specs(self) -> tuple[EmbeddingSpec, ...]:
        return tuple(spec for method in self._get_methods().values() for spec in method.get_embedding_specs())

    def _get_methods(self) -> dict[str, Method]:
        methods = {"roles": self.roles_, "frames": self.frames_, "slots": self.slots_, "nouns": self.nouns_}
        finetuning_methods = self.relabeller_.get_methods() if self.relabeller_ else {}
        return methods | self.predictor_.get_classifiers() | finetuning_methods

    def _get_verb_vectors(self) -> dict[tuple[str, str], np.ndarray]:
        vectors = {
            (format_frame_id(frame), lemma): vector
            for (frame, lemma), vector in self.frames_.get_verb_vectors().items()
        }
        return self.relabeller_.map_verb_vectors(vectors) if self.relabeller_ else vectors

    def _check_fitted(self) -> None:
        if not hasattr(self, "lexicon_"):
            raise ModelError("this Inducer is not fitted: call fit, or Inducer.load")
