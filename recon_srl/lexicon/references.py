"""The syntax of references: the strings by which users identify frames and slots."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from functools import lru_cache

from recon_srl.common.errors import ReconError
from recon_srl.common.escaping import replace_control_characters

SEPARATOR = "/"  # "run/manage" is the frame with both verbs; "subject/price" the subject with that filler
MAX_SUGGESTIONS = 8  # in the message of a NameLookupError


class NameLookupError(ReconError, LookupError):
    """A reference matches no frame or slot, or more than one. `message` lists the alternatives."""

    def __init__(self, message: str) -> None:
        super().__init__(replace_control_characters(message))


@lru_cache(maxsize=2**16)  # each round of corrections indexes all names and verbs again
def fold_case(text: str) -> str:
    """Return `text` normalized to NFC, case-folded and stripped, for comparison."""
    return unicodedata.normalize("NFC", text).casefold().strip()


def split_reference(reference: str) -> list[str]:
    """Return the case-folded parts of `reference`, split at `SEPARATOR`."""
    return [fold_case(word) for word in reference.split(SEPARATOR)]


def split_at_keyword(text: str, keywords: str, is_known: Callable[[str], object]) -> tuple[str, str]:
    """Split `text` before one of `keywords`, such as "of|as", which a name or a verb can contain too.

    Returns:
        The longest prefix for which `is_known` is true, or else the shortest; and the rest, which can be "".
    """
    ends = [*(match.start() for match in re.finditer(rf" (?:{keywords})(?= )", text)), len(text)]
    end = next((end for end in reversed(ends) if is_known(text[:end].strip())), ends[0])
    return text[:end].strip(), text[end:].strip()


def find_similar_names(query: str, names: Iterable[str]) -> list[str]:
    """Return up to five close matches for `query` in `names`, or else the three most similar names."""
    names_by_folded_name = {fold_case(name): name for name in names}
    matches = get_close_matches(fold_case(query), names_by_folded_name, n=5) or get_close_matches(
        fold_case(query), names_by_folded_name, n=3, cutoff=0
    )
    return [names_by_folded_name[name] for name in matches]
