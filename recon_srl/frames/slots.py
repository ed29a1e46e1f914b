"""Slot alignment: maps the roles of a frame's verbs to slots that those verbs share."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from copy import copy
from typing import NamedTuple, Self

import numpy as np

from recon_srl.common.method import Method
from recon_srl.common.state import declare_state
from recon_srl.common.vocabulary import build_vocabulary, encode_tokens
from recon_srl.corpus.labels import Label
from recon_srl.embedding.base import EmbeddingSpec, Vectors
from recon_srl.embedding.scaling import fit_scaling, standardize_rows
from recon_srl.frames.slot_clustering import MIN_GROUP_SIZE, FrameArguments, cluster_groups, match_slots
from recon_srl.graph import group_indices, relabel_by_size
from recon_srl.syntax.clause import Clause

_EMBEDDING_SPECS = EmbeddingSpec("argument", (0.33, 0.67)), EmbeddingSpec("marker", (0.67,))
_OPERATOR_FUNCTIONS = ("negation", "modal")
_CORE_FUNCTIONS = frozenset({"subject", "object", "recipient", "complement", "predicative"})


class _Group(NamedTuple):
    """The arguments of one `frame` that have the same `verb`, `role` and `function`."""

    frame: int
    verb: str  # empty for the pool of all verbs with which this role and function are rare or unseen
    role: str
    function: str

    def get_pool(self) -> _Group:
        """Return the group with this frame, role and function, and no verb."""
        return _Group(self.frame, "", self.role, self.function)


class SlotAligner(Method):
    """Clusters a frame's arguments, grouped by verb, role and function, into slots.

    Two groups are more likely to share a slot if their fillers and markers are similar and if their roles
    are equal, and less likely if they occur in the same clause.

    Attributes:
        align: Whether to cluster. If False, each role of a frame is one slot.
        operator_functions_: The functions that each have their own slot, whatever the argument's role.
        slot_overrides_: Slot keys by tab-separated frame, verb, role and function, where they differ from
            the default. That is the entry with an empty verb, or else the role. The entries of a format-1
            model have no function.
    """

    align: bool = True

    operator_functions_: list[str] = declare_state()
    slot_overrides_: dict[str, str] = declare_state()

    def get_embedding_specs(self) -> tuple[EmbeddingSpec, ...]:
        """Return the argument and marker specs, or no specs if `align` is False."""
        return _EMBEDDING_SPECS if self.align else ()

    def fit(
        self,
        clauses: Sequence[Clause],
        vectors: Vectors,
        frames: np.ndarray,
        roles: Sequence[str],
        *,
        fixed_roles: Collection[str] = (),
    ) -> Self:
        """Cluster the arguments of each frame into slots, and return self.

        Args:
            clauses: The training clauses.
            vectors: Their embeddings, for each spec of `get_embedding_specs`.
            frames: The frame index of each clause.
            roles: The role of each argument, in corpus order.
            fixed_roles: The roles that have a known meaning. Each is exactly one slot of a frame.
        """
        self.operator_functions_, self.slot_overrides_ = list(_OPERATOR_FUNCTIONS if self.align else ()), {}
        if not self.align:
            return self
        clause_indices = np.repeat(np.arange(len(clauses)), [len(clause.arguments) for clause in clauses])
        argument_groups = list(_iterate_groups(clauses, frames, roles))
        phrase_rows = np.flatnonzero([group.function not in _OPERATOR_FUNCTIONS for group in argument_groups])
        scalings = {spec: fit_scaling(vectors[spec]) for spec in _EMBEDDING_SPECS}
        for indices in group_indices(frames[clause_indices[phrase_rows]]):
            rows = phrase_rows[indices]
            groups, group_ids = _pool_rare_groups([argument_groups[row] for row in rows])
            contents, markers = (standardize_rows(vectors[spec][rows], scalings[spec]) for spec in scalings)
            group_roles = [group.role for group in groups]
            arguments = FrameArguments(
                contents,
                markers,
                clause_indices[rows],
                group_ids,
                role_ids=encode_tokens(group_roles, build_vocabulary(group_roles, min_count=1)),
                modifier_mask=np.array([group.function not in _CORE_FUNCTIONS for group in groups]),
                fixed_mask=np.array([role in fixed_roles for role in group_roles]),
            )
            slot_keys = _build_slot_keys(cluster_groups(arguments), group_roles, group_ids)
            self._add_overrides(dict(zip(groups, slot_keys, strict=True)))
        return self

    def predict(
        self, clauses: Sequence[Clause | Label], frames: np.ndarray, roles: Sequence[str]
    ) -> list[str]:
        """Return the slot key of each argument of `clauses`, given `frames` and `roles` as in `fit`."""
        return list(map(self._get_slot_key, _iterate_groups(clauses, frames, roles)))

    def regroup_frames(
        self,
        labels: Sequence[Label],
        old_frames: np.ndarray,
        frames: np.ndarray,
        *,
        fixed_roles: Collection[str] = (),
    ) -> Self:
        """Return a copy for re-clustered frames. It matches whole old slots, so it needs no vectors.

        Args:
            labels: All training labels of the re-clustered frames.
            old_frames: The frame index of each of `labels` in this aligner.
            frames: Its new frame index.
            fixed_roles: As in `fit`.
        """
        aligner = copy(self)
        if not self.align:
            return aligner
        moved_mask = old_frames != frames
        changed_frames = np.union1d(old_frames[moved_mask], frames[moved_mask])
        changed_prefixes = set(map(str, changed_frames))
        aligner.slot_overrides_ = {
            fields: key
            for fields, key in self.slot_overrides_.items()
            if fields.partition("\t")[0] not in changed_prefixes
        }
        for indices in group_indices(frames):
            if frames[indices[0]] in changed_frames:
                aligner._merge_slots([labels[index] for index in indices], frames[indices], fixed_roles)
        return aligner

    def _merge_slots(self, labels: Sequence[Label], frames: np.ndarray, fixed_roles: Collection[str]) -> None:
        """Record the slots of one new frame, by matching the old slots of its `labels`."""
        arguments = [(label.frame, argument) for label in labels for argument in label.arguments]
        argument_groups = _iterate_groups(labels, frames, [argument.role for _, argument in arguments])
        counts = Counter(
            (group, frame_id, argument.slot)
            for group, (frame_id, argument) in zip(argument_groups, arguments, strict=True)
            if group.function not in self.operator_functions_
        )
        if not counts:
            return
        keys, sizes = zip(*counts.most_common(), strict=True)
        groups, frame_ids, slot_ids = zip(*keys, strict=True)
        roles = [group.role for group in groups]
        clusters = match_slots(
            *(
                np.unique(values, return_inverse=True)[1]
                for values in (frame_ids, slot_ids, roles, [group.function for group in groups])
            ),
            counts=np.array(sizes),
            fixed_mask=np.array([role in fixed_roles for role in roles]),
        )
        slot_keys = _build_slot_keys(clusters, roles, np.repeat(np.arange(len(groups)), sizes))
        slot_key_by_group: dict[_Group, str] = {}
        for group, key in zip(groups, slot_keys, strict=True):
            slot_key_by_group.setdefault(group, key)  # two senses of a verb can disagree: the larger decides
        self._add_overrides(slot_key_by_group)

    def _add_overrides(self, slot_key_by_group: dict[_Group, str]) -> None:
        """Record the slots of one frame's groups, which are in descending order of size."""
        # With no pool in training, a new verb follows the largest group of its role and function.
        defaults = {group.get_pool(): key for group, key in reversed(slot_key_by_group.items())}
        for group, key in (defaults | slot_key_by_group).items():
            if key != self._get_slot_key(group):
                self.slot_overrides_[_join_fields(group)] = key

    def _get_slot_key(self, group: _Group) -> str:
        if group.function in self.operator_functions_:
            return group.function
        for fields in group, group.get_pool(), group[:3]:
            if key := self.slot_overrides_.get(_join_fields(fields)):
                return key
        # A seeded role can have the name of an operator function.
        return f"{group.role}-2" if group.role in self.operator_functions_ else group.role


def _iterate_groups(
    clauses: Sequence[Clause | Label], frames: np.ndarray, roles: Sequence[str]
) -> Iterator[_Group]:
    arguments = (
        (frame, (clause.predicate if isinstance(clause, Label) else clause).key, argument.function)
        for clause, frame in zip(clauses, frames.tolist(), strict=True)
        for argument in clause.arguments
    )
    for (frame, verb, function), role in zip(arguments, roles, strict=True):
        yield _Group(frame, verb, role, function)


def _join_fields(fields: Sequence[object]) -> str:
    return "\t".join(map(str, fields))


def _pool_rare_groups(argument_groups: Sequence[_Group]) -> tuple[list[_Group], np.ndarray]:
    """Return the distinct groups by descending size, with rare ones pooled, and each argument's index."""
    counts = Counter(argument_groups)
    pooled = [group if counts[group] >= MIN_GROUP_SIZE else group.get_pool() for group in argument_groups]
    index_by_group = {group: index for index, (group, _) in enumerate(Counter(pooled).most_common())}
    return list(index_by_group), np.array([index_by_group[group] for group in pooled])


def _build_slot_keys(clusters: np.ndarray, roles: Sequence[str], group_ids: np.ndarray) -> list[str]:
    """Return each group's slot key: its cluster's top role, "r1", or "r1-2" if a larger cluster has that."""
    slots = np.empty_like(clusters)
    slots[group_ids] = relabel_by_size(clusters[group_ids])
    counts, keys, slot_count_by_role = np.bincount(group_ids), [], Counter(_OPERATOR_FUNCTIONS)
    for groups in group_indices(slots):
        role_counts = Counter[str]()
        for group in groups:
            role_counts[roles[group]] += int(counts[group])
        slot_count_by_role[role := role_counts.most_common(1)[0][0]] += 1
        keys.append(role if slot_count_by_role[role] == 1 else f"{role}-{slot_count_by_role[role]}")
    return [keys[slot] for slot in slots]
