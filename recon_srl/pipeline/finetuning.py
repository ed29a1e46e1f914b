"""Fine-tuning a fitted `Inducer` on gold sentences."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from itertools import batched
from typing import TYPE_CHECKING

import numpy as np

from recon_srl.common.errors import ModelError, ReconError
from recon_srl.common.parallel import Mapper
from recon_srl.corpus import AnnotatedSentence, Label
from recon_srl.corpus.progress import track_input
from recon_srl.evaluation import has_gold_labels
from recon_srl.finetuning.examples import Example, build_examples, prefix_foreign_ids
from recon_srl.finetuning.lexicon import build_finetuned_lexicon
from recon_srl.finetuning.relabeller import Relabeller
from recon_srl.finetuning.vectors import WordVectors
from recon_srl.lexicon.dataframes import LabelList
from recon_srl.pipeline.inputs import check_item_types
from recon_srl.pipeline.reclustering import recluster_frames
from recon_srl.pipeline.streaming import SENTENCES_PER_SHARD
from recon_srl.roles import GuidedRoles
from recon_srl.syntax import Clause

if TYPE_CHECKING:
    from recon_srl.pipeline.inducer import Inducer


def finetune_model[M: Inducer](model: M, gold: Iterable[AnnotatedSentence], mapper: Mapper) -> M:
    """Return a copy of `model` that labels with the names in `gold`. See `Inducer.finetune`."""
    if model.relabeller_:
        raise ModelError(
            "this model is already fine-tuned: fine-tune the original model on all the gold at once"
        )
    corpus = [
        item for item in check_item_types(AnnotatedSentence, gold, "read_gold") if has_gold_labels([item])
    ]
    if not corpus:
        raise ReconError("the corpus has no gold frames or roles to fine-tune on")
    model = recluster_frames(model, corpus, mapper=mapper)
    examples = prefix_foreign_ids(list(_collect_examples(model, corpus, mapper)))
    if not examples:
        raise ReconError(
            "the gold has no labelled verbs. For noun predicates, train the model with syntax.nouns=true"
        )
    verb_vectors = model._get_verb_vectors()
    vectors = WordVectors().fit(model.labels_, verb_vectors, _get_lemma_vectors(model))
    relabeller = Relabeller().fit(examples, model.lexicon, vectors, sentence_count=len(corpus))
    labels = relabeller.relabel_training_corpus(model.labels_)

    finetuned = copy(model)
    finetuned.relabeller_ = relabeller
    finetuned.lexicon_ = build_finetuned_lexicon(model.lexicon, labels, finetuned._get_verb_vectors())
    finetuned.labels_ = LabelList(map(finetuned.lexicon_.name, labels), finetuned.lexicon_)
    finetuned.scores_ = finetuned.evaluation_ = None  # they are those of the label-free model
    origins = (item.sentence.origin for item in corpus)
    corpus_names = list(dict.fromkeys(origin.corpus for origin in origins if origin))
    finetuned.training_config_ = model.training_config_ | {"finetuned_on": corpus_names}
    return finetuned


def _collect_examples(
    model: Inducer, corpus: Sequence[AnnotatedSentence], mapper: Mapper
) -> Iterator[Example]:
    labeller = copy(model)
    labeller.syntax = replace(model.syntax, find=False)
    labelled = labeller.stream([item.sentence for item in corpus], mapper=mapper)
    given_labels = [labels for _, labels in track_input(labelled, "Labelling the gold", len(corpus))]
    for item in zip(corpus, given_labels, _label_found_arguments(model, corpus, mapper), strict=True):
        yield from build_examples(*item)


def _label_found_arguments(
    model: Inducer, corpus: Sequence[AnnotatedSentence], mapper: Mapper
) -> Iterator[list[Label]]:
    """Yield each sentence's labels with the arguments that are found by rule, for predicates with gold roles.

    Other predicates are skipped, because each unseen one would need a run of the encoder.
    """
    syntax = replace(model.syntax, find=True)
    embed = partial(model.embedder_.bound_cache().embed, mapper=mapper)

    def find_clauses(item: AnnotatedSentence) -> list[Clause]:
        predicate_ids = {key for key, gold in item.get_all_gold().items() if gold.roles}
        clauses = syntax.analyse_sentence(item.sentence, model.nouns_.find_propositions)
        return [clause for clause in clauses if clause.predicate in predicate_ids]

    for shard in batched(map(find_clauses, corpus), SENTENCES_PER_SHARD, strict=False):
        yield from model._label_clauses(shard, embed)


def _get_lemma_vectors(model: Inducer) -> dict[str, np.ndarray]:
    roles = model.roles_
    if not isinstance(roles, GuidedRoles):
        return {}
    return dict(zip(roles.argument_lemmas_, roles.argument_embeddings_, strict=True))
