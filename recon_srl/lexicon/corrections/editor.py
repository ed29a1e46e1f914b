"""Translate one round of corrections into moves and user-defined names."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations

from recon_srl.lexicon.corrections.documents import Corrections
from recon_srl.lexicon.corrections.draft import Draft
from recon_srl.lexicon.corrections.frame_references import FrameResolver
from recon_srl.lexicon.corrections.parser import Entry, Token
from recon_srl.lexicon.corrections.replay import generate_references, select_reference
from recon_srl.lexicon.corrections.resolution import (
    TokenError,
    check_saved_reference,
    check_unique_names,
    claim_match,
    expand_new_names,
    resolve_token,
)
from recon_srl.lexicon.corrections.slot_editor import SlotEditor
from recon_srl.lexicon.entries import TIME_NAME, Frame, Slot, find_role
from recon_srl.lexicon.examples import format_example
from recon_srl.lexicon.naming import ROLE_ID_PATTERN
from recon_srl.lexicon.references import fold_case
from recon_srl.lexicon.sense_classifier import SenseClassifier
from recon_srl.lexicon.statistics import group_by_frame, sort_by_count


class Editor:
    """The application of the round `corrections` to `draft`, which `apply_round` modifies.

    Attributes:
        roles: The roles, with their current names.
        distinct_ids: The sorted pairs of ids of distinct frames.
        saved_references: The portable form of each reference that is not saved as written.
        warnings: Messages about references that apply, but perhaps not as intended.
    """

    def __init__(self, draft: Draft, corrections: Corrections) -> None:
        self.draft, self._corrections, self._resolver = draft, corrections, FrameResolver(draft)
        self.roles, self.distinct_ids = draft.state.lexicon.roles, draft.state.lexicon.distinct_ids
        self.saved_references: dict[Token, str] = {}
        self.warnings: list[TokenError] = []

    def apply_round(self) -> None:
        """Apply the sections in order, or raise TokenError for the first token that cannot be applied."""
        draft, corrections = self.draft, self._corrections
        for name, lists in corrections.divide:
            self._divide_sense(name, {key.text: members for key, members in lists})
        for name, members in corrections.split:
            draft.name_frame(self._merge_frames(self._extract_senses(self._find_senses(members))), name.text)
        for reference, members in corrections.move:
            target_id, verbs_by_frame_id = self._find_frame(reference).id, self._find_senses(members)
            verbs_by_frame_id.pop(target_id, None)
            draft.merge_frames(target_id, self._extract_senses(verbs_by_frame_id))
        self._name_frames(corrections.frames)
        for group in corrections.same:
            self._merge_unnamed_frames([self._find_frame(token).id for token in group])
        names = [name for name, _ in (*corrections.frames, *corrections.split, *corrections.divide)]
        check_unique_names(names, draft.frames, draft.given_names, "frame")
        self._update_distinct_ids(corrections.distinct)
        self._edit_slots(corrections.slots)
        self._name_roles(corrections.role_names)

    def _find_frame(self, token: Token) -> Frame:
        frame = resolve_token(self._resolver.find_frame, token)
        self.saved_references[token] = self._resolver.make_frame_reference(token.text, frame)
        return frame

    def _find_senses(self, tokens: Sequence[Token]) -> dict[str, set[str]]:
        """Return the verbs of the senses that `tokens` identify, by frame id."""
        index = self.draft.index
        # If exactly one frame contains all the verbs, it disambiguates their senses.
        candidate_ids = ({frame.id for frame in index.match_senses(token.text)} for token in tokens)
        shared_ids = set.intersection(*candidate_ids)
        find_sense = partial(
            self._resolver.find_sense, frame_ids=shared_ids if len(shared_ids) == 1 else None
        )
        verbs_by_frame_id: defaultdict[str, set[str]] = defaultdict(set)
        for token in tokens:
            frame_id, folded_verb = sense = resolve_token(find_sense, token)
            self.saved_references[token] = self._resolver.make_sense_reference(token.text, sense)
            predicates = self.draft.frames[frame_id].predicates
            verbs_by_frame_id[frame_id] |= {verb for verb in predicates if fold_case(verb) == folded_verb}
        return verbs_by_frame_id

    def _extract_senses(self, verbs_by_frame_id: Mapping[str, Collection[str]]) -> list[str]:
        return [self.draft.extract_verbs(frame_id, verbs) for frame_id, verbs in verbs_by_frame_id.items()]

    def _divide_sense(self, name: Token, tokens_by_key: Mapping[str, Sequence[Token]]) -> None:
        """Create the frame `name` from the uses that resemble the "examples" more than those to "keep"."""
        draft, marked_labels = self.draft, []
        marks: dict[str, bool] = {}
        for key, tokens in tokens_by_key.items():
            for token in tokens:
                labels = resolve_token(self._resolver.find_examples, token)
                marked_labels += labels
                if (verb := marked_labels[0].predicate.key) != labels[0].predicate.key:
                    raise TokenError(token, f"{token.text!r} is not an example of {verb!r}, as the first is")
                if marks.setdefault(format_example(labels[0]), key == "examples") != (key == "examples"):
                    raise TokenError(token, f"{token.text!r} is under both examples and keep")
        source_ids = list(group_by_frame(label for label in marked_labels if marks[format_example(label)]))
        if not source_ids:
            raise TokenError(name, f"{name.text!r} has no examples")
        uses = [label for key in source_ids for label in draft.get_labels(key) if label.predicate.key == verb]
        kept_labels = [label for label in marked_labels if not marks[format_example(label)]]
        # After retraining, the model may already separate the examples as the marks do.
        is_divided = (
            len(source_ids) == 1
            and kept_labels
            and all(label.frame not in source_ids for label in kept_labels)
        )
        classifier = None if is_divided else SenseClassifier.train([*uses, *marked_labels], marks)
        part_ids = []
        for frame_id, labels in group_by_frame(uses).items():
            is_partial = classifier and not all(map(classifier.selects_label, labels))
            part_ids.append(draft.extract_verbs(frame_id, [verb], classifier if is_partial else None))
        draft.name_frame(self._merge_frames(part_ids), name.text)

    def _merge_frames(self, frame_ids: Iterable[str]) -> str:
        """Merge the frames `frame_ids` into the most frequent of them, and return its id."""
        target, *sources = sort_by_count(self.draft.frames[key] for key in set(frame_ids))
        self.draft.merge_frames(target.id, [source.id for source in sources])
        return target.id

    def _merge_unnamed_frames(self, frame_ids: Collection[str]) -> None:
        frames = sort_by_count(self.draft.frames[key] for key in frame_ids)
        given_names = [frame.name for frame in frames if frame.id in self.draft.given_names]
        target_id = self._merge_frames(frame_ids)
        if given_names:
            self.draft.name_frame(target_id, given_names[0])

    def _name_frames(self, entries: Sequence[Entry]) -> None:
        """Resolve all `entries` before any change, so that two of them can swap names."""
        draft, hint = self.draft, ". To separate verbs that share a frame, list them under split"
        existing_names = (frame.name for frame in (*draft.frames.values(), *draft.state.lexicon))
        expanded_entries = expand_new_names(entries, existing_names, self._resolver.find_frame)
        names_by_id: dict[str, Token] = {}
        for (name, members), _ in expanded_entries:
            for token in members:
                frame = self._find_frame(token)
                claim_match(names_by_id, frame.id, name, token, frame.name, hint)
                if self._corrections.skip_unresolved:
                    check_saved_reference(token, draft.given_names.get(frame.id), name.text)
        for (name, _), included_names in expanded_entries:
            frame_id = self._merge_frames(key for key, each in names_by_id.items() if each is name)
            for each in (*included_names, name):  # later sections can use all of them
                draft.name_frame(frame_id, each.text)

    def _update_distinct_ids(self, groups: Iterable[Sequence[Token]]) -> None:
        pairs = [list(map(self.draft.get_current_id, pair)) for pair in self.distinct_ids]
        for group in groups:
            frame_ids = {token: self._find_frame(token).id for token in group}
            for first, second in combinations(group, 2):
                pairs.append([frame_ids[first], frame_ids[second]])
                if frame_ids[first] == frame_ids[second]:
                    message = (
                        f"{first.text!r} and {second.text!r} are in one frame: to separate them, use split"
                    )
                    self.warnings.append(TokenError(second, message))
        self.distinct_ids = tuple(sorted({(min(pair), max(pair)) for pair in pairs if pair[0] != pair[1]}))

    def _edit_slots(self, sections: Iterable[tuple[Token, Sequence[Entry]]]) -> None:
        editors: dict[str, SlotEditor] = {}
        for reference, entries in sections:
            frame = self._find_frame(reference)
            if self._corrections.skip_unresolved:
                check_saved_reference(reference, self.draft.given_names.get(frame.id))
            editor = SlotEditor(self.draft, frame, is_replay=self._corrections.skip_unresolved)
            editors.setdefault(frame.id, editor).add_entries(
                entries, reference.text, self.saved_references[reference]
            )
        for editor in editors.values():
            editor.apply_entries()
            self.saved_references |= editor.saved_references
            self.warnings += editor.warnings

    def _name_roles(self, entries: Sequence[Entry]) -> None:
        find_match = partial(find_role, self.roles)
        names_by_id: dict[str, Token] = {}
        for (name, (token,)), _ in expand_new_names(entries, (role.name for role in self.roles), find_match):
            role = resolve_token(find_match, token)
            claim_match(names_by_id, role.id, name, token, role.name)
            if token.text == role.id or ROLE_ID_PATTERN.fullmatch(token.text):
                self.saved_references[token] = self._make_role_reference(role)
        retained_names = {fold_case(role.name) for role in self.roles if role.id not in names_by_id}
        for name in names_by_id.values():
            if fold_case(name.text) in retained_names:
                raise TokenError(
                    name, f"another role is named {name.text!r}: choose another name, or rename that role"
                )
        self.roles = tuple(
            replace(role, name=names_by_id[role.id].text) if role.id in names_by_id else role
            for role in self.roles
        )

    def _make_role_reference(self, role: Slot) -> str:
        candidates = () if role.name == TIME_NAME else generate_references(role, role.functions)
        return select_reference(candidates, lambda text: find_role(self.roles, text) is role) or role.name
