"""Scores a system's labels, and the baselines, against a gold corpus."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from recon_srl.common.errors import ReconError
from recon_srl.corpus.labels import Label
from recon_srl.corpus.sentence import AnnotatedSentence
from recon_srl.evaluation.matching import describe_predicate, disambiguate_files, match_labels
from recon_srl.evaluation.metrics import ContingencyTable, Score, compute_overlap
from recon_srl.evaluation.reference import (
    PredicateKey,
    Prediction,
    Reference,
    collect_references,
    has_known_label,
    has_sense_frames,
    predict_baseline,
    select_labelled_files,
)
from recon_srl.evaluation.result import Evaluation

MAX_GOLD_ROLES_PER_CLUSTER = 10
NO_GOLD_MESSAGE = "the corpus has no gold frames or roles to score against"
SENSES_CAUTION = (
    "The gold frames are PropBank-like senses, which seldom span two verbs, so the frame and slot scores "
    "favour a frame per lemma and cannot judge frame induction. Use a FrameNet-like corpus for that."
)
INDUCED_CAUTION = "Some gold frames have ids such as f7, so they look like a model's output rather than gold."
IDENTIFIED_CAUTION = (
    "The system is scored on the gold predicates and arguments that it found, the baseline on all of them."
)


class Partitions(NamedTuple):
    """The gold class, the induced cluster and the predicate of each item."""

    gold: Sequence[Hashable]
    induced: Sequence[Hashable]
    keys: Sequence[PredicateKey]


class Alignment(NamedTuple):
    """The gold predicates that are scored, and a system's predictions."""

    references: Mapping[PredicateKey, Reference]
    predictions: Mapping[PredicateKey, Prediction]


def evaluate(
    gold: Iterable[AnnotatedSentence], labels: Iterable[Label], *, identified: bool = False
) -> Evaluation:
    """Score a system's labels and the baselines against a gold corpus.

    Args:
        gold: The result of `read_gold`. Files without gold labels are excluded, as are their `labels`.
        labels: The system's labels.
        identified: Whether the system identified predicates and arguments itself. If True, identification is
            scored too, and labels are scored only on words that both sides have. If False, every gold
            predicate and argument must have a label.

    Returns:
        The scores of each task that `gold` annotates. They cover verbs and nouns together, and `by_pos` has
        them apart, if both `gold` and `labels` have nouns. Otherwise they cover the verbs.

    Raises:
        ReconError: `gold` has no labels, or `labels` is incomplete or does not match `gold`.
    """
    together, by_pos = align_labels(gold, labels)
    return replace(
        evaluate_alignment(together, identified=identified),
        by_pos={pos: evaluate_alignment(each, identified=identified) for pos, each in by_pos.items()},
    )


def align_labels(
    gold: Iterable[AnnotatedSentence], labels: Iterable[Label]
) -> tuple[Alignment, dict[str, Alignment]]:
    """Return the alignment of `labels` with `gold`, and one for each tag if both have nouns."""
    gold, labels = disambiguate_files(gold, labels)
    corpus = select_labelled_files(gold)
    verbs, nouns = collect_references(corpus), collect_references(corpus, "NOUN")
    if not verbs and not nouns:
        raise ReconError(NO_GOLD_MESSAGE)
    predictions = match_labels([item.sentence for item in corpus], labels)
    if not (nouns and any(each.pos == "NOUN" for each in predictions.values())):
        if not verbs:
            raise ReconError(
                "the gold predicates are all nouns, but the labels' are not: set syntax.nouns=true"
            )
        verb_predictions = {key: each for key, each in predictions.items() if each.pos != "NOUN"}
        return Alignment(verbs, verb_predictions), {}

    # A predicate of another part of speech is neither right nor wrong.
    gold_pos = (
        _get_gold_pos(corpus, predictions) | dict.fromkeys(verbs, "VERB") | dict.fromkeys(nouns, "NOUN")
    )

    def align_pos(references: Mapping[PredicateKey, Reference], *pos_tags: str) -> Alignment:
        return Alignment(
            references, {key: each for key, each in predictions.items() if gold_pos[key] in pos_tags}
        )

    # In corpus order, which breaks ties between the baseline's relations.
    return align_pos(dict(sorted((verbs | nouns).items())), "VERB", "NOUN"), {
        pos: align_pos(references, pos)
        for pos, references in (("VERB", verbs), ("NOUN", nouns))
        if not references.keys().isdisjoint(predictions)
    }


def _get_gold_pos(
    corpus: Sequence[AnnotatedSentence], predictions: Mapping[PredicateKey, Prediction]
) -> dict[PredicateKey, str]:
    """Return the tag in `corpus` of each predicted word, or its predicted one if there is no such word."""
    words = {(sentence.file, sentence.number): sentence.words for sentence, _ in corpus}
    return {
        key: words[key[:2]][key.predicate - 1].pos
        if 0 < key.predicate <= len(words.get(key[:2], ()))
        else prediction.pos or "VERB"
        for key, prediction in predictions.items()
    }


def evaluate_alignment(alignment: Alignment, *, identified: bool) -> Evaluation:
    """Return the scores of `alignment` and of the baselines. `evaluate` documents `identified`."""
    references, predictions = alignment
    if not identified:
        _check_complete(references, predictions)
    elif references.keys().isdisjoint(predictions):
        raise ReconError("no labelled predicate is in the gold corpus")

    tasks = get_scorable_tasks(list(references.values()))
    baseline_partitions = build_partitions(references, predict_baseline(references))
    system_partitions = build_partitions(references, predictions)
    arguments = collect_argument_keys(references)
    cautions = []
    if "frames" in tasks and has_sense_frames(list(references.values())):
        cautions.append(SENSES_CAUTION)
    if any(re.fullmatch(r"f\d+", str(frame)) for frame in set(baseline_partitions["frames"].gold)):
        cautions.append(INDUCED_CAUTION)
    if identified:
        cautions.append(IDENTIFIED_CAUTION)
    return Evaluation(
        predicates=len(references),
        arguments=len(arguments),
        baseline=compute_scores(build_tables(baseline_partitions), tasks),
        system=compute_scores(build_tables(system_partitions), tasks),
        clusters={
            "gold": {task: len(set(baseline_partitions[task].gold)) for task in tasks},
            "baseline": {task: len(set(baseline_partitions[task].induced)) for task in tasks},
            "system": {task: len(set(system_partitions[task].induced)) for task in tasks},
        },
        role_contents=_count_gold_roles(system_partitions["roles"]) if "roles" in tasks else {},
        cautions=tuple(cautions),
        predicate_identification=compute_overlap(references.keys(), predictions.keys())
        if identified
        else None,
        identification=compute_overlap(arguments, collect_argument_keys(predictions))
        if identified and arguments
        else None,
    )


def collect_argument_keys(
    predicates: Mapping[PredicateKey, Reference | Prediction],
) -> set[tuple[PredicateKey, int]]:
    """Return the predicate and the word id of each argument in `predicates`."""
    return {(key, word_id) for key, predicate in predicates.items() for word_id in predicate.roles}


def _check_complete(
    references: Mapping[PredicateKey, Reference], predictions: Mapping[PredicateKey, Prediction]
) -> None:
    missing_predicates = references.keys() - predictions.keys()
    missing_arguments = collect_argument_keys(references) - collect_argument_keys(predictions)
    if missing_predicates or missing_arguments:
        example = (
            describe_predicate(min(missing_predicates))
            if missing_predicates
            else f"an argument of {describe_predicate(min(missing_arguments)[0])}"
        )
        raise ReconError(
            f"{len(missing_predicates):,} gold predicates and {len(missing_arguments):,} gold arguments "
            f"have no label, such as {example}. "
            "If the system found predicates and arguments itself, score it with --identified"
        )


def get_scorable_tasks(references: Sequence[Reference]) -> list[str]:
    """Return the tasks that `references` annotate: some corpora have only frames, or only roles."""
    has_frames = has_known_label(reference.frame for reference in references)
    has_roles = has_known_label(role for reference in references for role in reference.roles.values())
    return ["roles"] * has_roles + ["frames"] * has_frames + ["slots"] * (has_roles and has_frames)


def build_partitions(
    references: Mapping[PredicateKey, Reference], predictions: Mapping[PredicateKey, Prediction]
) -> dict[str, Partitions]:
    """Return the items that both `references` and `predictions` have, by the name of their partition."""
    keys = [key for key in references if key in predictions]
    predicates = [(references[key], predictions[key]) for key in keys]
    arguments, argument_keys = [], []
    for key, (reference, prediction) in zip(keys, predicates, strict=True):
        for word_id in reference.roles:
            if word_id in prediction.roles:
                arguments.append((reference, prediction, word_id))
                argument_keys.append(key)
    return {
        "frames": Partitions(
            [reference.frame for reference, _ in predicates],
            [prediction.frame for _, prediction in predicates],
            keys,
        ),
        "roles": Partitions(
            [reference.roles[word_id] for reference, _, word_id in arguments],
            [prediction.roles[word_id] for _, prediction, word_id in arguments],
            argument_keys,
        ),
        # Pooling (lemma, role) pairs is the mean of each verb's scores, weighted by its argument count.
        "verb roles": Partitions(
            [(reference.lemma, reference.roles[word_id]) for reference, _, word_id in arguments],
            [(reference.lemma, prediction.roles[word_id]) for reference, prediction, word_id in arguments],
            argument_keys,
        ),
        "slots": Partitions(
            [(reference.frame, reference.roles[word_id]) for reference, _, word_id in arguments],
            [prediction.slots[word_id] for _, prediction, word_id in arguments],
            argument_keys,
        ),
    }


def build_tables(partitions: Mapping[str, Partitions]) -> dict[str, ContingencyTable]:
    """Return the contingency table of each of `partitions`."""
    return {
        name: ContingencyTable.from_labels(gold, induced) for name, (gold, induced, _) in partitions.items()
    }


def compute_scores(tables: Mapping[str, ContingencyTable], tasks: Sequence[str]) -> dict[str, Score]:
    """Return each metric of `tasks` by its name, from the result of `build_tables`."""
    scores = {"roles_per_verb": tables["verb roles"].compute_purity()} if "roles" in tasks else {}
    for task in tasks:
        scores[f"{task}_purity"] = tables[task].compute_purity()
        scores[f"{task}_bcubed"] = tables[task].compute_bcubed()
    return scores


def _count_gold_roles(roles: Partitions) -> dict[str, dict[str, int]]:
    """Return the most frequent gold roles of each induced role, both in descending order of count."""
    counts: defaultdict[Hashable, Counter[Hashable]] = defaultdict(Counter)
    for gold, induced in zip(roles.gold, roles.induced, strict=True):
        counts[induced][gold] += 1
    return {
        str(induced): {
            str(gold): count for gold, count in counts[induced].most_common(MAX_GOLD_ROLES_PER_CLUSTER)
        }
        for induced in sorted(counts, key=lambda role: -counts[role].total())
    }
