"""The choice of the training sentences to embed."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import groupby

import numpy as np

from recon_srl.distillation.features import ArgumentGrouper
from recon_srl.syntax.clause import Clause

_MIN_SAMPLE_SIZE = 10_000  # predicates; sampling a smaller corpus would save little
_KIND_QUOTA = 8
_MAX_DUPLICATE_COUNT = 3  # of sentences with one tree and the same predicates, as from a template
_RELATIVE_QUOTA = 1.25  # a predicate's quota, as a multiple of the mean instance count
_MAX_DERIVED_QUOTA = 100
_MAX_SAMPLE_FRACTION = 0.75  # of the words; above it, the time saved is not worth any change in the labels


def partition_corpus(
    clauses: Sequence[Clause], grouper: ArgumentGrouper, *, min_quota: int, seed: int
) -> tuple[list[Clause], list[Clause], list[Clause]]:
    """Return the clauses of three disjoint sets of whole sentences, each in corpus order.

    The first set covers the predicates. The second completes the coverage of argument kinds, and needs no
    mask vectors. The third is the rest. If sampling would save little, the first set is the whole corpus.

    Args:
        clauses: The training clauses.
        grouper: The source of the argument kinds.
        min_quota: The least instance count that covers a predicate. A corpus whose predicates are commoner
            on average gets a higher quota.
        seed: The random seed.
    """
    sentences = [list(group) for _, group in groupby(clauses, lambda clause: id(clause.sentence))]
    ranks = _count_earlier_duplicates(sentences, seed)
    keys = [[clause.key for clause in sentence] for sentence in sentences]
    counts = Counter(key for row, rank in zip(keys, ranks, strict=True) if rank == 0 for key in row)
    quota = min(_MAX_DERIVED_QUOTA, round(_RELATIVE_QUOTA * counts.total() / len(counts)))
    eligible = [index for index, rank in enumerate(ranks) if rank < _MAX_DUPLICATE_COUNT]
    first = select_covering_sample(
        keys, max(min_quota, quota), seed, eligible=eligible, min_size=_MIN_SAMPLE_SIZE
    )
    kinds = [
        [grouper.get_groups(clause, argument)[0] for clause in sentence for argument in clause.arguments]
        for sentence in sentences
    ]
    covering = select_covering_sample(kinds, _KIND_QUOTA, seed, selected=first)
    word_counts = [len(sentence[0].sentence.words) for sentence in sentences]
    if sum(word_counts[index] for index in covering) > _MAX_SAMPLE_FRACTION * sum(word_counts):
        return list(clauses), [], []
    parts: tuple[list[Clause], list[Clause], list[Clause]] = [], [], []
    for index, sentence in enumerate(sentences):
        parts[0 if index in first else 1 if index in covering else 2].extend(sentence)
    return parts


def select_covering_sample(
    items_by_sentence: Sequence[Sequence[Hashable]],
    quota: int,
    seed: int,
    *,
    eligible: Iterable[int] | None = None,
    selected: Iterable[int] = (),
    min_size: int = 0,
) -> set[int]:
    """Return the indices of a random set of sentences that covers every item.

    Args:
        items_by_sentence: The items, such as predicates, that occur in each sentence.
        quota: The number of occurrences of each item that the sample needs, if the corpus has that many.
        seed: The random seed.
        eligible: The indices of the sentences that can be chosen to fill a quota; None for all.
        selected: The indices of sentences that are already in the sample. The result includes them.
        min_size: The number of occurrences, of all items, up to which random sentences are added.
    """
    sample = set(selected)
    corpus_counts = Counter(item for items in items_by_sentence for item in items)
    sample_counts = Counter(item for index in sample for item in items_by_sentence[index])
    order = np.random.default_rng(seed).permutation(len(items_by_sentence)).tolist()
    # Rare items go first, because their sentences also fill the quotas of the common ones.
    lowest_counts = [min(map(corpus_counts.__getitem__, items), default=0) for items in items_by_sentence]
    candidates = order if eligible is None else filter(set(eligible).__contains__, order)
    for index in sorted(candidates, key=lowest_counts.__getitem__):
        if index not in sample and any(sample_counts[item] < quota for item in items_by_sentence[index]):
            sample_counts.update(items_by_sentence[index])
            sample.add(index)
    size = sample_counts.total()
    for index in order:
        if size < min_size and index not in sample:
            size += len(items_by_sentence[index])
            sample.add(index)
    return sample


def _count_earlier_duplicates(sentences: Sequence[Sequence[Clause]], seed: int) -> list[int]:
    """Return for each sentence how many precede it, in a random order, with the same tree and predicates."""
    counts, ranks = Counter[Hashable](), [0] * len(sentences)
    for index in np.random.default_rng(seed).permutation(len(sentences)).tolist():
        clauses = sentences[index]
        tree = tuple((word.head, word.relation) for word in clauses[0].sentence.words)
        template = tree, tuple((clause.key, clause.predicate) for clause in clauses)
        ranks[index] = counts[template]
        counts[template] += 1
    return ranks
