"""A slot's generated name describes at least half of its arguments."""

import pytest
import yaml

from recon_srl.lexicon.entries import Frame, Slot
from recon_srl.lexicon.naming import name_slots


def make_slot(key, functions):
    count = sum(functions.values())
    return Slot(id=f"f1.{key}", count=count, roles={"r1": count}, functions=functions, fillers={"door": 1})


@pytest.mark.parametrize(
    ("functions", "expected"),
    [
        ({"subject": 5, "object": 5}, "subject"),
        ({"oblique:in+dat": 6, "oblique:in+acc": 4}, "oblique:in+dat"),
        ({"oblique:in+dat": 4, "adverb": 3, "oblique:in+acc": 3}, "oblique:in"),
        ({"oblique:to": 4, "oblique:into": 3, "adverb": 3}, "oblique:to-or-into"),
        ({"oblique+loc": 4, "oblique+dat": 3, "adverb": 3}, "oblique+loc-or-oblique+dat"),
        ({"oblique:to": 4, "recipient": 3, "adverb": 3}, "oblique:to-or-recipient"),
        ({f"oblique:{marker}": 1 for marker in "abcdefg"}, "mixed"),
    ],
)
def test_name_covers_half_of_slot_and_is_reference(functions, expected):
    slots = name_slots("f1", [make_slot("r1-2", functions)], {})
    assert slots[0].name == expected
    reference = yaml.safe_load(f"Goal: [{expected}]")["Goal"][0]
    assert Frame(id="f1", count=10, verbs={"go": 10}, slots=slots).slot(reference) == slots[0]
