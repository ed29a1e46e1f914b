"""The second step: cluster verb senses into frames, then attach noun senses to those frames."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from recon_srl.corpus.labels import Label
from recon_srl.frames.sense_similarity import SenseSimilarity
from recon_srl.graph import group_indices, normalize_rows
from recon_srl.graph.similarity import iterate_row_blocks
from recon_srl.syntax.clause import Clause

_MAX_NOUN_WEIGHT = 1.35  # the factor of a noun's cosines, which are lower than those of synonymous verbs
_CHANCE_COSINE = 0.25  # the weight never lowers a minimum cosine below this, as it would in a small corpus
_MIN_VERB_FRACTION = 0.1
_OFFSET_PSEUDOCOUNT = 10  # the mean of few nouns is their meaning, not their part of speech


class Senses(NamedTuple):
    """The senses of a corpus. The fields are the parameters of `SenseSimilarity.from_senses`."""

    clauses: Sequence[Clause | Label]
    indices: np.ndarray  # [clause]
    means: np.ndarray  # [sense, 2 * width]
    embedded_counts: np.ndarray  # [sense]

    def select_subset(self, sense_mask: np.ndarray) -> Senses:
        """Return the senses where `sense_mask` is True, renumbered from 0, with their clauses."""
        clause_mask = sense_mask[self.indices]
        return Senses(
            list(compress(self.clauses, clause_mask)),
            (sense_mask.cumsum() - 1)[self.indices[clause_mask]],
            self.means[sense_mask],
            self.embedded_counts[sense_mask],
        )


class SenseClusters(NamedTuple):
    """The cluster of each sense, and the arrays that match an unseen lemma with a sense."""

    clusters: np.ndarray  # [sense]
    embeddings: np.ndarray  # [sense, width], centred unit predicate vectors
    min_cosines: np.ndarray  # [sense]
    verb_centre: np.ndarray  # [width]
    noun_centre: np.ndarray  # [width]
    noun_weight: float = 1.0  # the factor of a noun's cosines


def get_noun_mask(clauses: Sequence[Clause]) -> np.ndarray:
    """Return which of `clauses` are nouns; none if the verbs are too few to define the frames."""
    mask = np.array([clause.pos == "NOUN" for clause in clauses])
    return mask & (1 - mask.mean() >= _MIN_VERB_FRACTION)


def cluster_senses(senses: Senses, noun_mask: np.ndarray, min_similarity: float) -> SenseClusters:
    """Cluster `senses` down to `min_similarity`, so that those in `noun_mask` do not affect the others.

    A noun joins the cluster of its nearest verb. One that is near no verb follows the best-matched of the
    nouns that it clusters with; if none has a verb, they form a new cluster. The nouns' rows of
    `senses.means` are overwritten.
    """
    if not noun_mask.any():
        return _cluster_verbs(senses, min_similarity)
    verbs = _cluster_verbs(senses.select_subset(~noun_mask), min_similarity)
    differences = senses.means[noun_mask] - senses.means[~noun_mask].mean(0)
    offset = differences.sum(0) / (len(differences) + _OFFSET_PSEUDOCOUNT)
    senses.means[noun_mask] -= offset
    noun_embeddings = normalize_rows(np.hsplit(differences - offset, 2)[1])
    weight = float(np.clip(verbs.min_cosines.min() / _CHANCE_COSINE, 1, _MAX_NOUN_WEIGHT))
    similarity = SenseSimilarity.from_senses(*senses).adapt_to_threshold(1 - min_similarity)
    whitened = similarity.whiten_within_frames()
    nouns = whitened.select_subset(np.flatnonzero(noun_mask))
    matches, margins = match_senses(weight * nouns.verbs, whitened.verbs[~noun_mask], verbs.min_cosines)
    groups = nouns._replace(verb_weight=weight * nouns.verb_weight).cluster_senses(min_similarity)
    noun_clusters = verbs.clusters[matches]
    for new_cluster, members in enumerate(group_indices(groups), verbs.clusters.max() + 1):
        best = members[margins[members].argmax()]
        noun_clusters[members[margins[members] < 0]] = (
            noun_clusters[best] if margins[best] >= 0 else new_cluster
        )

    def interleave_rows(verb_rows: np.ndarray, noun_rows: np.ndarray) -> np.ndarray:
        rows = np.empty((len(noun_mask), *verb_rows.shape[1:]), verb_rows.dtype)
        rows[~noun_mask], rows[noun_mask] = verb_rows, noun_rows
        return rows

    # This cancels an unseen noun's weight, because one instance is too noisy for a looser match with nouns.
    noun_min_cosines = weight * similarity.compute_min_cosines(min_similarity)[noun_mask]
    return SenseClusters(
        interleave_rows(verbs.clusters, noun_clusters),
        interleave_rows(verbs.embeddings, noun_embeddings),
        interleave_rows(verbs.min_cosines, noun_min_cosines),
        verbs.verb_centre,
        verbs.verb_centre + np.hsplit(offset, 2)[1],
        weight,
    )


def match_senses(
    queries: np.ndarray, embeddings: np.ndarray, min_cosines: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return for each of `queries` the best row of `embeddings`, and its margin over `min_cosines`."""
    matches, best_margins = np.empty(len(queries), np.int64), np.empty(len(queries))
    for rows in iterate_row_blocks(len(queries), len(embeddings), "Matching senses"):
        margins = np.subtract(queries[rows] @ embeddings.T, min_cosines, dtype=float)
        matches[rows], best_margins[rows] = margins.argmax(1), margins.max(1)
    return matches, best_margins


def _cluster_verbs(senses: Senses, min_similarity: float) -> SenseClusters:
    similarity = SenseSimilarity.from_senses(*senses).adapt_to_threshold(1 - min_similarity)
    centre = np.hsplit(senses.means, 2)[1].mean(0)
    return SenseClusters(
        similarity.whiten_within_frames().cluster_senses(min_similarity),
        similarity.verbs,
        similarity.compute_min_cosines(min_similarity),
        centre,
        centre,
    )
