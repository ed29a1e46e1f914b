"""Training examples: a model's labels of gold sentences, paired with the gold names."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from re import Pattern
from typing import NamedTuple

from recon_srl.corpus import AnnotatedSentence, Argument, Label
from recon_srl.evaluation.reference import PLACEHOLDER_LABELS
from recon_srl.lexicon.naming import FRAME_ID_PATTERN, ROLE_ID_PATTERN

logger = logging.getLogger(__name__)


class ArgumentExample(NamedTuple):
    """One `argument` of `label`, and its gold `role`, which is None if the gold leaves it unlabelled."""

    label: Label
    argument: Argument
    role: str | None


class Example(NamedTuple):
    """The model's `label` of a gold predicate, its gold `frame` or None, and its `arguments`."""

    label: Label
    frame: str | None
    arguments: list[ArgumentExample]


def build_examples(
    gold: AnnotatedSentence, given_labels: Sequence[Label], found_labels: Sequence[Label]
) -> Iterator[Example]:
    """Yield an example for each predicate of the sentence `gold` that has a gold frame or role.

    Args:
        gold: The sentence and its gold labels.
        given_labels: The model's labels of the gold's own predicates and arguments.
        found_labels: Its labels of those that it finds by rule. They show what the gold leaves unlabelled.
    """
    gold_by_id = gold.get_all_gold()
    found_by_id = {label.predicate.id: label for label in found_labels}
    for label in given_labels:
        if (reference := gold_by_id.get(label.predicate.id)) is None:
            continue
        frame = None if reference.frame in PLACEHOLDER_LABELS else reference.frame
        arguments = _pair_arguments(label, reference.roles, found_by_id.get(label.predicate.id))
        if frame or arguments:
            yield Example(label, frame, arguments)


def prefix_foreign_ids(examples: Sequence[Example]) -> list[Example]:
    """Return `examples` with "gold:" before each gold name, such as "f2", that is another model's id.

    Without the prefix, it would join an unrelated frame or role. A name that agrees with this model's id in
    at least half of its uses is unchanged, so that the gold can be this model's edited output.
    """
    frames = _map_foreign_ids(((each.frame, each.label.frame) for each in examples), FRAME_ID_PATTERN)
    roles = _map_foreign_ids(
        ((role, argument.role) for each in examples for _, argument, role in each.arguments), ROLE_ID_PATTERN
    )
    if new_names := [*frames.values(), *roles.values()]:
        logger.warning(
            "Gold names that look like ids, but do not match this model's, get a prefix: %d, such as %s",
            len(new_names),
            ", ".join(new_names[:5]),
        )
    return [
        Example(
            label,
            frames.get(frame, frame),
            [each._replace(role=roles.get(each.role, each.role)) for each in arguments],
        )
        for label, frame, arguments in examples
    ]


def _map_foreign_ids(pairs: Iterable[tuple[str | None, str]], pattern: Pattern[str]) -> dict[str | None, str]:
    """Map each gold name that matches `pattern`, but usually not its induced id in `pairs`, to a new one."""
    margins = Counter[str]()
    for name, induced_id in pairs:
        if name and pattern.fullmatch(name):
            margins[name] += 1 if name == induced_id else -1
    return {name: f"gold:{name}" for name, margin in margins.items() if margin < 0}


def _pair_arguments(
    label: Label, roles: Mapping[int, str], found_label: Label | None
) -> list[ArgumentExample]:
    examples = [
        ArgumentExample(label, argument, role)
        for argument in label.arguments
        if (role := roles.get(argument.id, "")) not in PLACEHOLDER_LABELS
    ]
    # A predicate without any gold role may simply not be annotated for roles.
    if examples and found_label:
        examples += [
            ArgumentExample(found_label, found, None)
            for found in found_label.arguments
            if not any(_is_same_phrase(found, given) for given in label.arguments)
        ]
    return examples


def _is_same_phrase(first: Argument, second: Argument) -> bool:
    """Return True if either span contains the other's head word."""
    return first.span[0] <= second.id <= first.span[1] or second.span[0] <= first.id <= second.span[1]
