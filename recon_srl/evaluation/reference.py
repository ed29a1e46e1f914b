"""The gold references of an evaluation, and the baseline predictions."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from recon_srl.common.errors import ReconError
from recon_srl.corpus.sentence import AnnotatedSentence

# The values that replace labels in blinded corpora. SemEval's role task has "na" for every frame.
PLACEHOLDER_LABELS = frozenset({"", "_", "A", "na", "unkn", "unknown.01"})
BASELINE_RELATION_COUNT = 20
SENSE_NUMBER_PATTERN = re.compile(r"\.\d+$")


class PredicateKey(NamedTuple):
    """Identifies a predicate by its file name, sentence number and word id."""

    file: str
    sentence: int
    predicate: int


class Reference(NamedTuple):
    """The gold labels of one predicate, with its lemma and its arguments' dependency relations."""

    lemma: str
    frame: str
    roles: Mapping[int, str]  # by argument id
    relations: Mapping[int, str]


class Prediction(NamedTuple):
    """A system's labels for one predicate."""

    frame: str
    roles: Mapping[int, str]  # by argument id
    slots: Mapping[int, str]
    pos: str = ""  # empty if the system does not say


def has_gold_labels(gold: Iterable[AnnotatedSentence]) -> bool:
    """Return True if `gold` has a frame or role to score against; False if it is unannotated or blinded."""
    return any(
        has_known_label([labels.frame, *labels.roles.values()])
        for item in gold
        for labels in item.get_all_gold().values()
    )


def has_known_label(labels: Iterable[str]) -> bool:
    """Return True if any of `labels` is not in `PLACEHOLDER_LABELS`."""
    return not PLACEHOLDER_LABELS.issuperset(labels)


def select_labelled_files(gold: Iterable[AnnotatedSentence]) -> list[AnnotatedSentence]:
    """Return all sentences of the files in `gold` that have at least one gold label."""
    corpus = list(gold)
    files = {item.sentence.file for item in corpus if has_gold_labels([item])}
    return [item for item in corpus if item.sentence.file in files]


def collect_references(gold: Iterable[AnnotatedSentence], pos: str = "VERB") -> dict[PredicateKey, Reference]:
    """Return the reference of each `pos` predicate in `gold`; raise `ReconError` if two conflict."""
    references: dict[PredicateKey, Reference] = {}
    for item in gold:
        sentence, labels = item.sentence, item.get_all_gold()
        for proposition in sentence.get_all_propositions():
            if proposition.pos == pos and proposition.predicate in labels:
                frame, roles = labels[proposition.predicate]
                relations = {word_id: sentence.get_word(word_id).relation for word_id in sorted(roles)}
                key = PredicateKey(sentence.file, sentence.number, proposition.predicate)
                reference = Reference(proposition.lemma, frame, roles, relations)
                if references.setdefault(key, reference) != reference:
                    raise ReconError(
                        f"two different gold files are named {sentence.file!r}: "
                        "pass both to one read_gold call, which gives them distinct names"
                    )
    return references


def predict_baseline(references: Mapping[PredicateKey, Reference]) -> dict[PredicateKey, Prediction]:
    """Return baselines for `references`: a frame per lemma, a slot per lemma and relation, SyntF roles.

    SyntF (Lang and Lapata) has a role for each of the 20 most frequent relations, and one for the rest.
    """
    relation_counts = Counter(
        relation for reference in references.values() for relation in reference.relations.values()
    )
    frequent_relations = {relation for relation, _ in relation_counts.most_common(BASELINE_RELATION_COUNT)}
    return {
        key: Prediction(
            lemma,
            {
                word_id: relation if relation in frequent_relations else ""
                for word_id, relation in relations.items()
            },
            {word_id: f"{lemma}\t{relation}" for word_id, relation in relations.items()},
        )
        for key, (lemma, _, _, relations) in references.items()
    }


def has_sense_frames(references: Sequence[Reference]) -> bool:
    """Return True if the frames of `references` are per-verb senses, such as PropBank's `buy.01`."""
    lemmas_by_frame = defaultdict(set)
    for reference in references:
        lemmas_by_frame[reference.frame].add(reference.lemma)
    numbered_frame_count = sum(bool(SENSE_NUMBER_PATTERN.search(frame)) for frame in lemmas_by_frame)
    return 2 * numbered_frame_count > len(lemmas_by_frame) or all(
        len(lemmas) == 1 for lemmas in lemmas_by_frame.values()
    )
