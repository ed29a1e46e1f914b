"""Resolve references to frames and verb senses during a round, and make them portable."""

from collections.abc import Container, Iterable, Iterator
from itertools import chain

from recon_srl.corpus.labels import Label
from recon_srl.lexicon.corrections.draft import Draft
from recon_srl.lexicon.corrections.replay import generate_references, select_reference
from recon_srl.lexicon.entries import Frame
from recon_srl.lexicon.examples import format_example, rank_examples
from recon_srl.lexicon.references import NameLookupError, fold_case, split_at_keyword


class FrameResolver:
    """A resolver of references to the current frames of `draft`."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft

    def find_frame(self, reference: str) -> Frame:
        """Return the frame that `reference`, which can be an example, identifies."""
        draft = self._draft
        if not draft.index.match_frames(reference):
            if labels := self.match_examples(reference):
                return draft.frames[labels[0].frame]
            # A merge or split can remove a typical filler, or the verb that qualifies another.
            if len(frames := draft.initial_index.match_frames(reference)) == 1:
                return draft.frames[draft.get_current_id(frames[0].id)]
        return draft.index.find_frame(reference)

    def find_sense(self, reference: str, frame_ids: Container[str] | None = None) -> tuple[str, str]:
        """Return the frame id and case-folded verb of `reference`: a verb, "VERB of FRAME" or an example.

        `frame_ids` restricts the frames of a verb.
        """
        index = self._draft.index
        if not index.match_senses(reference):
            if labels := self.match_examples(reference):
                return labels[0].frame, fold_case(labels[0].predicate.key)
            verb, frame_reference = self._split_sense_reference(reference)
            if frame_reference:
                frame_ids, reference = [self.find_frame(frame_reference).id], verb
            elif len(frames := self._draft.initial_index.match_senses(reference)) == 1:
                frame_ids = [self._draft.get_current_id(frames[0].id)]
                reference = index.extract_predicate(reference)
        return index.find_sense(reference, frame_ids).id, index.extract_predicate(reference)

    def find_examples(self, reference: str) -> list[Label]:
        """Return the result of `match_examples(reference)`, or raise NameLookupError if it is empty."""
        if labels := self.match_examples(reference):
            return labels
        raise NameLookupError(
            f"the lexicon has no example {reference!r}: copy a whole sentence of the training corpus, and "
            "put its verb in square brackets"
        )

    def match_examples(self, reference: str) -> list[Label]:
        """Return the current labels that the example `reference` identifies."""
        return [
            labels[index]
            for index in self._draft.state.example_index.find_indices(reference)
            for labels in self._draft.labels_by_frame.values()
            if index in labels
        ]

    def make_frame_reference(self, reference: str, frame: Frame) -> str:
        """Return the form of `reference` to `frame` that is saved: its given name, or any but its id."""
        if frame.id in self._draft.given_names:
            return self._draft.given_names[frame.id]
        if not self._is_id(reference):
            return reference
        candidates = chain(
            generate_references(frame, frame.predicates), self._generate_examples(frame, frame.predicates)
        )
        return select_reference(candidates, lambda text: self.find_frame(text).id == frame.id) or reference

    def make_sense_reference(self, reference: str, sense: tuple[str, str]) -> str:
        """Return `reference` to `sense`, a result of `find_sense`, without a frame id."""
        if not self._is_id(self._split_sense_reference(reference)[1]):
            return reference
        frame = self._draft.frames[sense[0]]
        verbs = [verb for verb in frame.predicates if fold_case(verb) == sense[1]]
        candidates = chain(
            [f"{verbs[0]} of {frame.name}"] if frame.id in self._draft.given_names else [],
            generate_references(frame, verbs),
            self._generate_examples(frame, verbs),
        )
        return select_reference(candidates, lambda text: self.find_sense(text) == sense) or reference

    def _split_sense_reference(self, reference: str) -> tuple[str, str]:
        """Return the parts of the `reference` "VERB of FRAME". The second can be ""."""
        verb, rest = split_at_keyword(reference, "of", self._draft.index.match_senses)
        return verb, rest.removeprefix("of ").strip()

    def _is_id(self, reference: str) -> bool:
        return reference in self._draft.frames or reference in self._draft.initial_index.frames_by_id

    def _generate_examples(self, frame: Frame, verbs: Iterable[str]) -> Iterator[str]:
        for verb in verbs:
            labels = (label for label in self._draft.get_labels(frame.id) if label.predicate.key == verb)
            yield from map(format_example, rank_examples(labels))
