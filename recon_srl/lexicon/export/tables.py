"""The lexicon as JSON and as CSV."""

import csv
import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from recon_srl.common.escaping import escape_spreadsheet_cell
from recon_srl.corpus.labels import Label
from recon_srl.lexicon.entries import Frame, Slot, count_slot_uses, take_first
from recon_srl.lexicon.examples import group_labels_by_predicate, rank_examples
from recon_srl.lexicon.inventory import Lexicon
from recon_srl.lexicon.statistics import CorpusStatistics

MAX_EXAMPLES_PER_SENSE = 3
CSV_COLUMNS = [
    *("frame", "frame_id", "frame_uses", "verb", "verb_uses"),
    *("slot", "slot_id", "slot_uses", "roles", "functions", "fillers", "example", "example_argument"),
    "role_names",
]


def write_json(lexicon: Lexicon, labels: Sequence[Label], path: Path) -> None:
    """Write the frames and roles of `lexicon` to `path` as JSON, with examples from `labels`."""
    groups = ["verbs", "nouns"] if any(frame.nouns for frame in lexicon) else ["verbs"]
    frames = [
        {
            "id": frame.id,
            "name": frame.name,
            "count": frame.count,
            **{
                group: [_serialize_predicate(key, labels_by_predicate[key]) for key in getattr(frame, group)]
                for group in groups
            },
            "slots": [_serialize_slot(slot, lexicon) for slot in frame.slots],
            "nearest": [
                {"id": neighbour_id, "name": lexicon[neighbour_id].name, "similarity": cosine}
                for neighbour_id, cosine in frame.nearest.items()
            ],
        }
        for frame, labels_by_predicate in group_labels_by_predicate(lexicon, labels)
    ]
    document = {"frames": frames, "roles": [_serialize_slot(role, lexicon) for role in lexicon.roles]}
    path.write_text(json.dumps(document, ensure_ascii=False, indent=1) + "\n", "utf-8", errors="replace")


def _serialize_predicate(key: str, labels: Sequence[Label]) -> dict[str, Any]:
    return {
        "lemma": key,
        "count": len(labels),
        "examples": [_serialize_example(label) for label in rank_examples(labels)[:MAX_EXAMPLES_PER_SENSE]],
    }


def _serialize_example(label: Label) -> dict[str, Any]:
    # Exports are shared, and `metadata` can hold private columns, such as e-mail addresses.
    return {key: value for key, value in asdict(label).items() if key != "metadata"}


def _serialize_slot(slot: Slot, lexicon: Lexicon) -> dict[str, Any]:
    return {
        **asdict(slot),
        "description": slot.description,
        "role_names": list(map(lexicon.get_role_name, slot.roles)),
    }


def write_csv(lexicon: Lexicon, labels: Sequence[Label], path: Path) -> None:
    """Write one CSV row per slot of each sense in `lexicon` to `path`, with examples from `labels`."""
    statistics = CorpusStatistics(labels)
    # Without the byte order mark, Excel decodes the file with a legacy encoding.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, CSV_COLUMNS, quoting=csv.QUOTE_NONNUMERIC)
        writer.writeheader()
        for frame, labels_by_predicate in group_labels_by_predicate(lexicon, labels):
            for verb in labels_by_predicate:
                for row in _generate_rows(frame, verb, labels_by_predicate[verb], statistics, lexicon):
                    writer.writerow(
                        {
                            column: escape_spreadsheet_cell(value) if isinstance(value, str) else value
                            for column, value in row.items()
                        }
                    )


def _generate_rows(
    frame: Frame, verb: str, labels: Sequence[Label], statistics: CorpusStatistics, lexicon: Lexicon
) -> Iterator[dict[str, str | int]]:
    """Yield one row per slot that `verb` has in `frame`, or a single row if it has no slots."""
    sense_fields: dict[str, str | int] = {
        "frame": frame.name,
        "frame_id": frame.id,
        "frame_uses": frame.count,
        "verb": verb,
        "verb_uses": len(labels),
    }
    slot_names = {slot.id: slot.name for slot in frame.slots}
    examples = rank_examples(labels)
    slots, use_counts = statistics.build_slots(labels), count_slot_uses(labels)
    if not slots:
        yield {**sense_fields, "example": examples[0].text if examples else ""}
    for slot in slots:
        candidates = (
            (label.text, argument.text)
            for label in examples
            for argument in label.arguments
            if argument.slot == slot.id
        )
        example_text, argument_text = next(candidates, ("", ""))
        yield {
            **sense_fields,
            "slot": slot_names[slot.id],
            "slot_id": slot.id,
            "slot_uses": use_counts[slot.id],
            "roles": ", ".join(slot.roles),
            "functions": ", ".join(f"{function} ({count})" for function, count in slot.functions.items()),
            "fillers": ", ".join(take_first(slot.fillers, 10)),
            "example": example_text,
            "example_argument": argument_text,
            "role_names": ", ".join(map(lexicon.get_role_name, slot.roles)),
        }
