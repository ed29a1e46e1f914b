"""Render a lexicon as a terminal table."""

from collections.abc import Sequence

from rich import box
from rich.table import Table
from rich.text import Text

from recon_srl.common.escaping import replace_control_characters
from recon_srl.lexicon.entries import Frame, take_first

MAX_PREDICATES = 8
MAX_SLOTS = 4
MAX_FILLERS = 4


def build_summary_table(frames: Sequence[Frame], limit: int | None) -> Table:
    """Return a table of the first `limit` of `frames` (all if None), with their verbs and slots."""
    displayed_frames = frames[:limit]
    caption = (
        f"The {len(displayed_frames):,} most frequent of {len(frames):,} frames"
        if len(displayed_frames) < len(frames)
        else None
    )
    table = Table(
        box=box.HORIZONTALS,
        show_lines=True,
        show_edge=False,
        pad_edge=False,
        caption=caption,
        caption_justify="left",
    )
    members = "predicates" if any(frame.nouns for frame in frames) else "verbs"
    table.add_column(f"Frame (uses) and {members}", overflow="fold", max_width=26)
    table.add_column("Slots and typical fillers")
    for frame in displayed_frames:
        table.add_row(_format_heading(frame), _format_slots(frame))
    return table


def _format_heading(frame: Frame) -> Text:
    verbs = ", ".join(take_first(frame.predicates, MAX_PREDICATES))
    suffix = (
        f" and {len(frame.predicates) - MAX_PREDICATES:,} more"
        if len(frame.predicates) > MAX_PREDICATES
        else ""
    )
    name = Text.assemble(_escape_text(frame.name, "bold"), f" ({frame.count:,})")
    return name if verbs == frame.name else Text.assemble(name, "\n", _escape_text(verbs + suffix, "dim"))


def _format_slots(frame: Frame) -> Text:
    lines = [
        Text.assemble(
            _escape_text(slot.name, "cyan"),
            "  ",
            _escape_text(", ".join(take_first(slot.fillers, MAX_FILLERS))),
        )
        for slot in frame.slots[:MAX_SLOTS]
    ]
    if len(frame.slots) > MAX_SLOTS:
        lines.append(Text(f"and {len(frame.slots) - MAX_SLOTS} more", "dim"))
    return Text("\n", no_wrap=True, overflow="ellipsis").join(lines)


def _escape_text(text: str, style: str = "") -> Text:
    return Text(replace_control_characters(text), style)
