"""Build the frames of a lexicon from labels: counts, slot names and vectors."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from recon_srl.corpus.labels import Label
from recon_srl.lexicon.entries import Frame, Sense
from recon_srl.lexicon.moves import Move, group_senses_by_frame
from recon_srl.lexicon.naming import name_frames, name_slots, name_time_slots
from recon_srl.lexicon.statistics import CorpusStatistics, group_by_frame, sort_by_count

if TYPE_CHECKING:
    from recon_srl.lexicon.geometry import FrameVector


class FrameBuilder:
    """A builder of frames from subsets of a corpus. It holds only what corrections cannot change.

    Args:
        labels: The training labels, with or without corrections.
        verb_vectors: A vector for each uncorrected sense. If empty, frames are compared by TF-IDF.
        time_role: The id of the role whose slots are named "time".
    """

    def __init__(
        self, labels: Sequence[Label], verb_vectors: Mapping[Sense, np.ndarray], time_role: str | None
    ) -> None:
        from recon_srl.lexicon import geometry  # loads scikit-learn, which reading a lexicon does not need

        self.labels, self.statistics = labels, CorpusStatistics(labels)
        self._senses, self._time_role = list(verb_vectors), time_role
        self._space = geometry.VerbSpace(verb_vectors) if verb_vectors else geometry.TfidfSpace(labels)

    def build_frame(
        self,
        frame_id: str,
        labels: Collection[Label],
        given_names: Mapping[str, str],
        centralities: Mapping[str, float] = {},
    ) -> Frame:
        """Return `CorpusStatistics.build_frame`'s result, with slot names that respect `given_names`."""
        frame = self.statistics.build_frame(frame_id, labels, centralities)
        slots = name_slots(frame_id, frame.slots, given_names)
        return replace(frame, slots=name_time_slots(slots, given_names, self._time_role))

    def embed_frames(
        self, labels_by_frame: Mapping[str, Collection[Label]], moves: Sequence[Move]
    ) -> Iterator[tuple[str, FrameVector, Mapping[str, float]]]:
        """Yield the id, vector and verb centralities of each frame of `labels_by_frame` after `moves`."""
        senses_by_frame = group_senses_by_frame(self._senses, moves)
        for frame_id, labels in labels_by_frame.items():
            yield frame_id, *self._space.embed_frame(labels, senses_by_frame[frame_id])

    def build_frames(
        self, moves: Sequence[Move] = (), given_names: Mapping[str, str] = {}
    ) -> tuple[Frame, ...]:
        """Return all frames of `labels`, named and positioned, by descending count.

        `moves` must already be applied to `labels`. `given_names` has user-defined names by id.
        """
        from recon_srl.lexicon import geometry

        labels_by_frame = group_by_frame(self.labels)
        frames, vectors = [], {}
        for frame_id, vector, centralities in self.embed_frames(labels_by_frame, moves):
            frames.append(self.build_frame(frame_id, labels_by_frame[frame_id], given_names, centralities))
            vectors[frame_id] = vector
        if not frames:
            return ()
        return geometry.add_neighbours_and_positions(name_frames(sort_by_count(frames), given_names), vectors)
