"""PropBank frame files, laid out as in version 3.4: a file for each lemma, a roleset for each sense."""

import re
from collections.abc import Mapping, Sequence
from itertools import chain, count, pairwise
from operator import attrgetter
from pathlib import Path

from recon_srl.corpus.labels import Argument, Label
from recon_srl.lexicon.entries import Frame, Slot
from recon_srl.lexicon.examples import format_source, get_text_spans, group_labels_by_predicate, rank_examples
from recon_srl.lexicon.export.xml_files import Element, add_element, make_unique_identifiers, write_xml
from recon_srl.lexicon.inventory import Lexicon
from recon_srl.lexicon.statistics import group_by

MAX_EXAMPLES_PER_ROLESET = 5
PROTO_ROLE_NUMBERS = {"subject": 0, "object": 1}
FUNCTION_TAGS = {0: "PAG", 1: "PPT"}
OTHER_ARGUMENT_NUMBERS = range(2, 8)
MODIFIER_TYPES = {"modal": "ARGM-MOD", "negation": "ARGM-NEG", "discourse": "ARGM-DIS"}
# The roles of a model that is fine-tuned on PropBank labels: "ARG0" or "A0", "ARGM-TMP" or "AM-TMP".
GOLD_ROLE_PATTERN = re.compile(r"A(?:RG)?(?:(?P<number>\d)|M-(?P<tag>[A-Z]+))")


def write_propbank(lexicon: Lexicon, labels: Sequence[Label], output_directory: Path) -> None:
    """Write `lexicon` to `output_directory` as PropBank frame files, with examples from `labels`."""
    senses_by_lemma: dict[str, list[tuple[Frame, list[Label]]]] = {}
    numbers_by_frame = {}
    for frame, labels_by_predicate in group_labels_by_predicate(lexicon, labels):
        frame_labels = list(chain.from_iterable(labels_by_predicate.values()))
        numbers_by_frame[frame.id] = assign_argument_numbers(frame.get_core_slots(frame_labels))
        if matches := {slot.id: match for slot in frame.slots if (match := _match_gold_role(slot))}:
            numbers_by_frame[frame.id] = {
                slot_id: int(match["number"]) for slot_id, match in matches.items() if match["number"]
            }
        # A verb and a noun with the same lemma and frame are aliases of one roleset.
        for lemma, lemma_labels in group_by(frame_labels, attrgetter("predicate.lemma")).items():
            senses_by_lemma.setdefault(lemma, []).append((frame, lemma_labels))
    file_stems = make_unique_identifiers(sorted(senses_by_lemma))
    for lemma, stem in file_stems.items():
        frameset = add_element(None, "frameset")
        predicate = add_element(frameset, "predicate", lemma=lemma)
        senses_by_frequency = sorted(senses_by_lemma[lemma], key=lambda sense: -len(sense[1]))
        roleset_ids = _assign_roleset_ids(stem, [frame.id for frame, _ in senses_by_frequency])
        for roleset_id, (frame, sense_labels) in zip(roleset_ids, senses_by_frequency, strict=True):
            roleset = add_element(predicate, "roleset", id=roleset_id, name=frame.name)
            _populate_roleset(roleset, lemma, frame, sense_labels, numbers_by_frame[frame.id], lexicon)
        write_xml(frameset, output_directory / "frames" / f"{stem}.xml")
    output_directory.mkdir(exist_ok=True)
    verbs = {verb for frame in lexicon for verb in frame.verbs}
    (output_directory / "verbs.txt").write_text(
        "".join(f"{stem}\n" for lemma, stem in file_stems.items() if lemma in verbs), encoding="utf-8"
    )


def assign_argument_numbers(core_slots: Sequence[Slot]) -> dict[str, int]:
    """Return the ARG number of each of a frame's `core_slots`, by slot id; all its verbs share them."""
    argument_numbers = {}
    unused_proto_roles, unused_numbers = dict(PROTO_ROLE_NUMBERS), list(OTHER_ARGUMENT_NUMBERS)
    for slot in core_slots:
        if slot.function in unused_proto_roles:
            argument_numbers[slot.id] = unused_proto_roles.pop(slot.function)
        elif unused_numbers:
            argument_numbers[slot.id] = unused_numbers.pop(0)
    return argument_numbers


def _match_gold_role(slot: Slot) -> re.Match[str] | None:
    return GOLD_ROLE_PATTERN.fullmatch(next(iter(slot.roles)))


def _assign_roleset_ids(stem: str, frame_ids: Sequence[str]) -> list[str]:
    """Return each of `frame_ids` that is a gold roleset of `stem`, and the next unused id for any other."""
    pattern = re.compile(rf"{re.escape(stem)}(_\w+)?\.\d+")
    numbered_ids = (f"{stem}.{number:02}" for number in count(1))
    unused_ids = (roleset_id for roleset_id in numbered_ids if roleset_id not in frame_ids)
    return [frame_id if pattern.fullmatch(frame_id) else next(unused_ids) for frame_id in frame_ids]


def _populate_roleset(
    roleset: Element,
    lemma: str,
    frame: Frame,
    labels: Sequence[Label],
    argument_numbers: Mapping[str, int],
    lexicon: Lexicon,
) -> None:
    attested_slot_ids = {argument.slot for label in labels for argument in label.arguments}
    aliases = add_element(roleset, "aliases")
    for pos in sorted({"n" if label.predicate.pos == "NOUN" else "v" for label in labels}, reverse=True):
        add_element(aliases, "alias", lemma, pos=pos)
    add_element(roleset, "note", f"Induced by recon-srl. Uses in the corpus: {len(labels)}.")
    roles = add_element(roleset, "roles")
    for slot in sorted(
        frame.slots, key=lambda slot: argument_numbers.get(slot.id, OTHER_ARGUMENT_NUMBERS.stop)
    ):
        if slot.id in argument_numbers or slot.id in attested_slot_ids:
            tag = (
                FUNCTION_TAGS.get(argument_numbers[slot.id], "VSP") if slot.id in argument_numbers else "ADV"
            )
            if match := _match_gold_role(slot):
                tag = match["tag"] or tag
            description = f"{slot.name}; {lexicon.describe_slot(slot)}"
            role = add_element(roles, "role", n=argument_numbers.get(slot.id, "m"), f=tag, descr=description)
            link_attributes = {"class": frame.name, "resource": "recon-srl", "version": "induced"}
            add_element(add_element(role, "rolelinks"), "rolelink", slot.name, **link_attributes)
    for label in rank_examples(labels)[:MAX_EXAMPLES_PER_ROLESET]:
        _populate_example(add_element(roleset, "example", src=format_source(label)), label, argument_numbers)


def _populate_example(example: Element, label: Label, argument_numbers: Mapping[str, int]) -> None:
    """Add the text and spans of `label` to `example`.

    PropBank indexes whitespace-separated tokens, so the text is also split at span boundaries.
    """
    spans = get_text_spans(label)
    boundaries = sorted(
        {0, len(label.text), *(offset for span in spans for offset in (span.start, span.end))}
    )
    tokens = [
        (start + token.start(), token.group())
        for start, end in pairwise(boundaries)
        for token in re.finditer(r"\S+", label.text[start:end])
    ]
    add_element(example, "text", " ".join(token for _, token in tokens))
    annotation = add_element(example, "propbank")
    written_arguments = set()
    for start, end, phrase in spans:
        token_indices = [index for index, (offset, _) in enumerate(tokens) if start <= offset < end]
        text = " ".join(tokens[index][1] for index in token_indices)
        if not token_indices:
            continue
        if not isinstance(phrase, Argument):
            add_element(annotation, "rel", text, relloc=" ".join(map(str, token_indices)))
            continue
        argument_type = f"ARG{argument_numbers[phrase.slot]}" if phrase.slot in argument_numbers else None
        argument_type = argument_type or MODIFIER_TYPES.get(phrase.function, "ARGM-ADV")
        if match := GOLD_ROLE_PATTERN.fullmatch(phrase.role):
            argument_type = f"ARG{match['number']}" if match["number"] else f"ARGM-{match['tag']}"
        add_element(
            annotation,
            "arg",
            text,
            type=f"C-{argument_type}" if phrase in written_arguments else argument_type,
            start=token_indices[0],
            end=token_indices[-1],
        )
        written_arguments.add(phrase)
