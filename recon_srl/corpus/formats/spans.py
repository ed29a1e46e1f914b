"""Conversion of span annotation to propositions over head words."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from recon_srl.corpus.sentence import AnnotatedSentence, Gold, Proposition, Sentence, split_propositions
from recon_srl.corpus.tree import compute_depths, find_span_head

Span = tuple[int, ...]  # word ids in order, possibly discontinuous


class Target(NamedTuple):
    """An annotated predicate: its word id, lemma, part of speech, span, frame and arguments."""

    predicate: int
    lemma: str
    pos: str  # universal part of speech
    span: Span
    frame: str
    elements: Sequence[tuple[str, Span]]  # each argument's role and words


def annotate_spans(sentence: Sentence, targets: Iterable[Target]) -> AnnotatedSentence:
    """Return `sentence` with a proposition and gold labels for each of `targets`.

    Of two targets on one word, or two arguments with one head, the first is kept, but a verb before a noun.
    A verb's lemma and part of speech override the parser's. A noun's do not, so that nouns have no effect
    on the verbs' arguments.
    """
    words, depths = list(sentence.words), compute_depths(sentence.words)
    propositions, gold = [], {}
    sorted_targets = sorted(targets, key=lambda target: (target.pos == "NOUN", target.predicate))
    for predicate, lemma, pos, target_span, frame, elements in sorted_targets:
        if predicate in gold:
            continue
        roles: dict[int, str] = {}
        spans = {predicate: target_span}
        for role, span in elements:
            if span and (head := find_span_head(span, sentence.words, depths)) not in spans:
                roles[head], spans[head] = role, span
        word = words[predicate - 1]
        if pos == "VERB" and (word.pos != pos or word.lemma.lower() != lemma.lower()):
            words[predicate - 1] = word._replace(lemma=lemma, pos=pos)
        propositions.append(Proposition(predicate, lemma.lower(), tuple(sorted(roles)), spans, pos))
        gold[predicate] = Gold(frame, roles)
    return AnnotatedSentence(replace(sentence, words=tuple(words), **split_propositions(propositions)), gold)
