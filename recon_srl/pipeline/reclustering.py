"""Rebuilding a fitted model, with frames that are re-clustered on the evidence of gold frames."""

import logging
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np

from recon_srl.common.parallel import Mapper
from recon_srl.corpus import AnnotatedSentence, Label
from recon_srl.distillation.sampling import select_covering_sample
from recon_srl.evaluation.reference import PLACEHOLDER_LABELS, Reference, has_sense_frames
from recon_srl.frames import TwoStepFrames
from recon_srl.frames.reclustering import GoldSample, recluster_senses
from recon_srl.lexicon import Lexicon
from recon_srl.lexicon.building import FrameBuilder
from recon_srl.lexicon.dataframes import LabelList
from recon_srl.pipeline.labelling import format_frame_id

if TYPE_CHECKING:
    from recon_srl.pipeline.inducer import Inducer

logger = logging.getLogger(__name__)

type _GoldSense = tuple[str, str]  # a lemma and a gold frame

_INSTANCES_PER_SENSE = 20
_MAX_GOLD_SENSE_COUNT = 6000  # rarer senses are ignored, because the projection's time is cubic in this count


def recluster_frames[M: Inducer](model: M, gold: Sequence[AnnotatedSentence], *, mapper: Mapper = map) -> M:
    """Return a copy of `model` whose frames and slots are re-clustered with the evidence of gold frames.

    Frames that have corrections or given names are unchanged.

    Args:
        model: A fitted model. It is returned itself if its frames are not `two_step`, or if the frames of
            `gold` do not span verbs.
        gold: The result of `read_gold`.
        mapper: A `map` function that runs the encoder over shards.
    """
    method = model.frames_
    if type(method) is not TwoStepFrames:  # re-clustering would bypass a subclass's `fit` and `predict`
        logger.info("The frames are not re-clustered, because frames=%s is not two_step", method.name)
        return model
    sense_counts = Counter(sense for item in gold for sense in _get_gold_senses(item).values())
    if has_sense_frames([Reference(*sense, {}, {}) for sense in sense_counts]):
        logger.info("The frames are not re-clustered, because the gold frames do not span verbs")
        return model
    model.lexicon.check_labels(model.labels_)
    sample = _embed_gold_sample(model, gold, dict(sense_counts.most_common(_MAX_GOLD_SENSE_COUNT)), mapper)
    index_by_id = {format_frame_id(index): index for index in method.frame_index_by_sense_.tolist()}
    free_ids = index_by_id.keys() - _get_corrected_frame_ids(model.lexicon)
    free_mask = [label.frame in free_ids for label in model.labels_]
    labels = list(compress(model.labels_, free_mask))
    old_frames = np.array([index_by_id[label.frame] for label in labels], np.int64)

    result = copy(model)
    result.frames_, frames = recluster_senses(method, labels, old_frames, sample)
    result.predictor_ = copy(model.predictor_)
    result.predictor_.frames = result.frames_
    result.slots_ = model.slots_.regroup_frames(
        labels, old_frames, frames, fixed_roles=model.roles_.get_named_roles()
    )
    roles = [argument.role for label in labels for argument in label.arguments]
    moved_labels = _relabel_frames(labels, frames, iter(result.slots_.predict(labels, frames, roles)))
    _rebuild_lexicon(
        result,
        [
            next(moved_labels) if is_free else label
            for label, is_free in zip(model.labels_, free_mask, strict=True)
        ],
    )
    logger.info(
        "Re-clustered %s frames into %s, which moved %s of %s predicates",
        *(
            f"{count:,}"
            for count in (len(model.lexicon), len(result.lexicon), sum(frames != old_frames), len(free_mask))
        ),
    )
    return result


def _get_gold_senses(item: AnnotatedSentence) -> dict[int, _GoldSense]:
    """Return the sense of each verb of `item` that has a gold frame, by predicate id."""
    return {
        verb.predicate: (verb.lemma, item.gold[verb.predicate].frame)
        for verb in item.sentence.propositions or ()
        if verb.predicate in item.gold and item.gold[verb.predicate].frame not in PLACEHOLDER_LABELS
    }


def _get_corrected_frame_ids(lexicon: Lexicon) -> set[str]:
    """Return the ids of the frames that the moves, given names and distinct pairs of `lexicon` refer to."""
    named_ids = {frame.id for frame in lexicon if frame.has_given_name(lexicon.given_names)}
    return named_ids.union(*((move.source, move.target) for move in lexicon.moves), *lexicon.distinct_pairs)


def _embed_gold_sample(
    model: Inducer, gold: Sequence[AnnotatedSentence], sense_counts: Mapping[_GoldSense, int], mapper: Mapper
) -> GoldSample:
    """Embed sentences of `gold` that cover each sense in `sense_counts`."""
    syntax = replace(model.syntax, find=False)
    senses_by_sentence = [
        {predicate: sense for predicate, sense in _get_gold_senses(item).items() if sense in sense_counts}
        for item in gold
    ]
    items = [list(senses.values()) for senses in senses_by_sentence]
    clauses, senses = [], []
    for index in sorted(select_covering_sample(items, _INSTANCES_PER_SENSE, model.seed)):
        for clause in syntax.analyse_sentence(gold[index].sentence):
            if sense := senses_by_sentence[index].get(clause.predicate):
                clauses.append(clause)
                senses.append(sense)
    sample_counts = Counter(senses)
    return GoldSample(
        clauses,
        model.embedder_.embed(clauses, model.frames_.get_embedding_specs(), mapper=mapper),
        [frame for _, frame in senses],
        np.array([sense_counts[sense] / sample_counts[sense] for sense in senses]),
    )


def _relabel_frames(labels: Sequence[Label], frames: np.ndarray, slot_keys: Iterator[str]) -> Iterator[Label]:
    """Yield `labels` with the frame indices `frames`, and with one of `slot_keys` for each argument."""
    for label, frame_id in zip(labels, map(format_frame_id, frames.tolist()), strict=True):
        arguments = tuple(
            replace(argument, slot=f"{frame_id}.{next(slot_keys)}") for argument in label.arguments
        )
        yield replace(label, frame=frame_id, arguments=arguments)


def _rebuild_lexicon(model: Inducer, labels: Sequence[Label]) -> None:
    """Set the lexicon and the labels of `model` from `labels`, to which its moves are already applied."""
    lexicon = model.lexicon
    builder = FrameBuilder(labels, model._get_verb_vectors(), lexicon.time_role)
    model.lexicon_ = replace(lexicon, frames=builder.build_frames(lexicon.moves, lexicon.given_names))
    model.labels_ = LabelList(map(model.lexicon_.add_names, labels), model.lexicon_)
    model.scores_ = model.evaluation_ = None  # the scores apply only to the previous labels
