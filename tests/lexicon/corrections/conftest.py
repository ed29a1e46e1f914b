from types import MappingProxyType

import pytest

from recon_srl.lexicon import Lexicon
from recon_srl.lexicon.corrections.state import CorrectionState


@pytest.fixture(scope="session")
def create_state(parse_labels):
    """Return a function that creates a `CorrectionState` from lines in the format of `SAMPLE_CORPUS`."""

    def create_state(lines, verb_vectors=MappingProxyType({})):
        raw_labels = parse_labels(lines)
        lexicon = Lexicon.build(raw_labels, verb_vectors)
        return CorrectionState.create(lexicon, list(map(lexicon.name, raw_labels)), verb_vectors)

    return create_state


@pytest.fixture(scope="session")
def get_slot_names():
    """Return a function that gives the slot names of a state's arguments, by filler."""
    return lambda state: {
        argument.lemma: argument.slot_name for label in state.get_all_labels() for argument in label.arguments
    }
