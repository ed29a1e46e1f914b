"""Resolve references to frames."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping

from recon_srl.corpus.labels import NOUN_SUFFIX
from recon_srl.lexicon.entries import Frame
from recon_srl.lexicon.references import (
    MAX_SUGGESTIONS,
    SEPARATOR,
    NameLookupError,
    find_similar_names,
    fold_case,
    split_reference,
)


class FrameIndex:
    """An index of `frames` by id, by name and by predicate, in that order of precedence.

    `aliases` maps additional names, such as those from before a merge, to frame ids.
    """

    def __init__(self, frames: Iterable[Frame], aliases: Mapping[str, str] = {}) -> None:
        self.frames_by_id = {frame.id: frame for frame in frames}
        ids_by_name = {**aliases, **{frame.name: frame.id for frame in self.frames_by_id.values()}}
        self._frames_by_name = {name: self.frames_by_id[frame_id] for name, frame_id in ids_by_name.items()}
        self._frames_by_folded_name = {fold_case(name): frame for name, frame in self._frames_by_name.items()}
        self._frame_counts_by_predicate: dict[str, dict[str, int]] = defaultdict(dict)
        for frame in self.frames_by_id.values():
            for verb, count in frame.predicates.items():
                self._frame_counts_by_predicate[fold_case(verb)][frame.id] = count

    def get_senses(self, verb: str) -> list[Frame]:
        """Return the frames that contain `verb`, which can be a noun, by its descending count."""
        counts = self._frame_counts_by_predicate.get(self._resolve_predicate(verb), {})
        return [self.frames_by_id[frame_id] for frame_id in sorted(counts, key=lambda key: -counts[key])]

    def extract_predicate(self, reference: str) -> str:
        """Return the case-folded key of the predicate that `reference` starts with."""
        return self._split_sense_reference(reference)[0]

    def match_frames(self, reference: str) -> list[Frame]:
        """Return the frames that match `reference` by id or exact name, else by verb, else by folded name."""
        if exact_match := self.frames_by_id.get(reference) or self._frames_by_name.get(reference):
            return [exact_match]
        folded_match = self._frames_by_folded_name.get(fold_case(reference))
        return self.match_senses(reference) or ([folded_match] if folded_match else [])

    def match_senses(self, reference: str) -> list[Frame]:
        """Return the frames of `reference`'s predicate that have each further word as predicate or filler."""
        predicate, qualifiers = self._split_sense_reference(reference)
        frames = self.get_senses(predicate)
        for word in qualifiers:
            frame_ids = self._frame_counts_by_predicate.get(self._resolve_predicate(word), ())
            frames = [frame for frame in frames if frame.id in frame_ids] or [
                frame for frame in frames if any(slot.count_filler(word) for slot in frame.slots)
            ]
        return frames

    def find_frame(self, reference: str) -> Frame:
        """Return the single result of `match_frames(reference)`, or raise NameLookupError."""
        return self._require_single_match(reference, self.match_frames(reference))

    def find_sense(self, reference: str, frame_ids: Container[str] | None = None) -> Frame:
        """Return the single result of `match_senses(reference)` in `frame_ids`, or raise NameLookupError."""
        frames = [
            frame for frame in self.match_senses(reference) if frame_ids is None or frame.id in frame_ids
        ]
        return self._require_single_match(reference, frames)

    def _resolve_predicate(self, word: str) -> str:
        """Return the case-folded `word`, with `NOUN_SUFFIX` if only a noun has that lemma."""
        key, keys = fold_case(word), self._frame_counts_by_predicate
        return key + NOUN_SUFFIX if key not in keys and key + NOUN_SUFFIX in keys else key

    def _split_sense_reference(self, reference: str) -> tuple[str, list[str]]:
        """Return the predicate key and the other words of `reference`. A lemma may contain `SEPARATOR`."""
        if (key := self._resolve_predicate(reference)) in self._frame_counts_by_predicate:
            return key, []
        word, *qualifiers = split_reference(reference)
        return self._resolve_predicate(word), qualifiers

    def _require_single_match(self, reference: str, frames: list[Frame]) -> Frame:
        if len(frames) == 1:
            return frames[0]
        verb = self.extract_predicate(reference)
        if senses := frames or self.get_senses(verb):
            reason = f"matches {len(frames)} frames" if frames else "matches no frame"
            suggestions = "; ".join(self._format_sense(verb, frame) for frame in senses[:MAX_SUGGESTIONS])
            raise NameLookupError(f"{reference!r} {reason}. The senses of {verb!r} are: {suggestions}")
        names = [*self._frame_counts_by_predicate, *self._frames_by_name]
        suggestions = ", ".join(find_similar_names(reference, names)) or "none"
        raise NameLookupError(
            f"no frame or verb is named {reference!r}. The nearest names are: {suggestions}"
        )

    def _format_sense(self, verb: str, frame: Frame) -> str:
        """Return an unambiguous reference to the sense of `verb` in `frame`, with its count and name."""
        words = [*frame.predicates, *(filler for slot in frame.slots for filler in slot.fillers)]
        candidates = (f"{verb}{SEPARATOR}{word}" for word in words if fold_case(word) != verb)
        reference = next((text for text in candidates if self.match_senses(text) == [frame]), frame.id)
        return f"{reference} (uses: {self._frame_counts_by_predicate[verb][frame.id]}, frame: {frame.name})"
