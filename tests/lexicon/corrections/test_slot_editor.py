import pytest

from recon_srl.common.errors import InputError
from recon_srl.lexicon import Corrections, Lexicon
from recon_srl.lexicon.corrections.preview import preview_merge
from recon_srl.lexicon.corrections.writer import format_rounds

TRADE_CORPUS = """
f1 ann|subject|r1 buy car|object|r2 dealer|oblique:from|r3
f1 bob|subject|r1 buy van|object|r2 town|oblique:in|r4
f1 cy|subject|r1 purchase land|object|r2 auction|oblique:at|r4
f2 shop|subject|r1 sell di|recipient|r5 hat|object|r2
f2 firm|subject|r1 sell ed|recipient|r5 city|oblique:in|r4
"""
# "oblique:in" is the time in f1, whose place is "oblique:at", and the place in f2.
REPAIR_CORPUS = """
f1 repair may|oblique:in|r3 home|oblique:at|r4
f1 repair yard|oblique:at|r4
f1 repair hall|oblique:in|r4
f1 repair dock|oblique:at|r4
f2 mend barn|oblique:in|r4
f2 mend shed|oblique:in|r4
f2 mend port|oblique:at|r4
f3 patch attic|oblique:in|r4
f3 patch cellar|oblique:on|r4
f3 patch roof|oblique:on|r4
"""
PAIRING = """{
    Buyer: [subject of buy/purchase, recipient of sell],
    Seller: [subject of sell, oblique:from of buy]
}"""


@pytest.fixture(scope="module")
def trade_state(create_state):
    return create_state(TRADE_CORPUS)


@pytest.fixture(scope="module")
def repair_state(create_state):
    return create_state(REPAIR_CORPUS)


@pytest.fixture
def select_fillers(get_slot_names):
    return lambda state, name: {filler for filler, each in get_slot_names(state).items() if each == name}


@pytest.mark.parametrize(
    "text",
    [
        f"frames: {{Trade: [buy, sell]}}\nslots: {{Trade: {PAIRING}}}",
        "frames: {Trade: [buy, sell]}\nslots: {Trade: {Buyer: subject}}\n---\n"
        "slots: {Trade: {Buyer: recipient of sell, Seller: [subject of sell, oblique:from of buy]}}",
    ],
)
def test_slots_pair_verb_by_verb_in_training_and_new_text(
    trade_state, parse_corrections, parse_labels, select_fillers, text
):
    state = trade_state.apply(parse_corrections(text))
    assert select_fillers(state, "Buyer") == {"ann", "bob", "cy", "di", "ed"}
    assert select_fillers(state, "Seller") == {"shop", "firm", "dealer"}
    (raw_label,) = parse_labels("f2 we|subject|r1 sell you|recipient|r5")
    label = Lexicon.from_json(state.lexicon.to_json()).name(raw_label)
    assert [argument.slot_name for argument in label.arguments] == ["Seller", "Buyer"]


@pytest.mark.parametrize(
    ("reference", "expected"),
    [
        ("oblique:in", {"town", "city", "auction"}),
        ("oblique:in of sell", {"city"}),
        ("oblique:in as oblique:in", {"town", "city"}),
        ("oblique:at of purchase", {"auction"}),
        ("object with Car", {"car"}),
        ("object of buy as object with van", {"van"}),
    ],
)
def test_slots_split_by_verb_function_and_filler(trade_state, select_fillers, reference, expected):
    state = trade_state.apply(Corrections.from_json({"same": [["f1", "f2"]]}))
    state = state.apply(Corrections.from_json({"slots": {"buy": {"Part": reference}}}))
    assert select_fillers(state, "Part") == expected


def test_slot_name_can_contain_keywords(trade_state, parse_corrections, select_fillers):
    text = "slots: {buy: {Thing of value: object}}\n---\nslots: {buy: {Land: Thing of value of purchase}}"
    state = trade_state.apply(parse_corrections(text))
    assert (select_fillers(state, "Land"), select_fillers(state, "Thing of value")) == (
        {"land"},
        {"car", "van"},
    )


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ("A: subject of rent", "has no verb 'rent'. Its verbs are: buy, purchase"),
        ("A: oblique:from of purchase", "no arguments that match 'oblique:from of purchase'"),
        ("A: object with hat", "no arguments that match"),
        ("A: subject of buy, B: ann of buy", "which line 1 names 'A'"),
        ("A: oblique:from, B: oblique:from of buy", "'A' has no arguments"),
    ],
)
def test_slots_reject_invalid_part(trade_state, parse_corrections, entries, message):
    with pytest.raises(InputError, match=message):
        trade_state.apply(parse_corrections(f"slots: {{buy: {{{entries}}}}}"))


@pytest.mark.parametrize(
    "merge",
    ["frames: {Fixing: [repair, patch]}", "split: {Fixing: [repair, patch]}", "move: {repair: patch}"],
)
def test_slot_name_keeps_its_meaning_after_merge(repair_state, parse_corrections, select_fillers, merge):
    key = "Fixing" if "Fixing" in merge else "patch"
    state = repair_state.apply(parse_corrections(f"{merge}\nslots: {{{key}: {{Mine: oblique:in}}}}"))
    assert select_fillers(state, "Mine") == {"may"}


@pytest.mark.parametrize(
    ("slots", "expected", "warning_count"),
    [
        ("repair: {Mine: oblique:in}", {"may"}, 0),
        ("Fixing: {Mine: oblique:in of repair}", {"may"}, 0),
        ("Fixing: {Mine: oblique:in, Place: oblique:at}", {"may"}, 0),
        ("mend: {Mine: oblique:in}", {"home", "yard", "hall", "dock", "barn", "shed", "port"}, 0),
        ("Fixing: {Mine: oblique:in}", {"may", "home", "yard", "hall", "dock", "barn", "shed", "port"}, 1),
    ],
)
def test_slot_name_shared_by_unpaired_slots(
    repair_state, parse_corrections, select_fillers, slots, expected, warning_count
):
    state = repair_state.apply(parse_corrections(f"frames: {{Fixing: [repair, mend]}}\nslots: {{{slots}}}"))
    assert (select_fillers(state, "Mine"), len(state.warnings)) == (expected, warning_count)
    saved_corrections = parse_corrections(format_rounds(state.lexicon.correction_rounds))
    assert repair_state.apply(saved_corrections).lexicon == state.lexicon


def test_merge_does_not_pair_slots_that_the_round_names_differently(
    repair_state, parse_corrections, select_fillers
):
    text = "frames: {Fixing: [repair, patch]}\nslots: {Fixing: {Site: oblique:at, Surface: oblique:on}}"
    assert select_fillers(repair_state.apply(parse_corrections(text)), "Surface") == {
        "attic",
        "cellar",
        "roof",
    }


def test_preview_merge_lists_pairing_and_usable_references(trade_state, select_fillers):
    subject, *other_slots = preview_merge(trade_state, ["f2", "f1"])
    assert [slot.id for slot in subject.sources] == ["f1.r1", "f2.r1"]
    assert [(part.verb, part.slot.count) for part in subject.parts] == [
        ("buy", 2),
        ("purchase", 1),
        ("sell", 2),
    ]
    merge = {"same": [["f1", "f2"]]}
    merged_slots = trade_state.apply(Corrections.from_json(merge)).lexicon["f1"].slots
    assert tuple(each.slot for each in (subject, *other_slots)) == merged_slots
    slots = {"slots": {"f2": {"Seller": [subject.parts[2].reference]}}}
    state = trade_state.apply(Corrections.from_json(merge | slots))
    assert select_fillers(state, "Seller") == {"shop", "firm"}
    assert state.lexicon.correction_rounds[0]["slots"] == {"buy": {"Seller": ["subject of sell"]}}
