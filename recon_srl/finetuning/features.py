"""The features of fine-tuning. They read only a `Label`, so a model's saved labels can be relabelled.

A saved model holds these strings, so changing one needs a new format version.
"""

import re
from functools import lru_cache

from recon_srl.corpus import Argument, Label
from recon_srl.lexicon.entries import get_slot_key

_CORE_KINDS = frozenset({"subject", "object", "recipient", "complement", "predicative"})
_MARKED_KINDS = frozenset({"oblique", "clause"})
_TOKEN_PATTERN = re.compile(r"\w+|\S")
_MAX_EDGE_CHARACTERS = 60  # of an argument's text, at each end
_CONTEXT_CHARACTERS = 40  # on each side of a predicate


@lru_cache(maxsize=4096)
def get_kind(function: str) -> str:
    """Return the deep `function` without its marker and case: "oblique" for "oblique:in+dat"."""
    return re.split("[:+]", function)[0]


def format_valence(label: Label) -> str:
    """Return the distinct core functions of the arguments of `label`, sorted and joined by spaces."""
    return " ".join(sorted(_CORE_KINDS.intersection(argument.function for argument in label.arguments)))


def extract_argument_features(label: Label, argument: Argument) -> dict[str, float]:
    """Return the features of `argument` in `label`, with their values. A larger one is regularised less."""
    function, role, lemma, predicate = argument.function, argument.role, argument.lemma, label.predicate
    kind, key, valence = get_kind(function), predicate.key, format_valence(label)
    is_core, is_before = kind in _CORE_KINDS, argument.id < predicate.id
    first_words = _TOKEN_PATTERN.findall(argument.text[:_MAX_EDGE_CHARACTERS].lower())
    last_words = _TOKEN_PATTERN.findall(argument.text[-_MAX_EDGE_CHARACTERS:].lower())
    distance = predicate.span[0] - argument.span[1] if is_before else argument.span[0] - predicate.span[1]
    others = [other for other in label.arguments if other.id != argument.id]
    other_roles = sorted({other.role for other in others if other.function in _CORE_KINDS})
    repeat_sides = sorted({other.id < argument.id for other in others if other.function == function})
    # The verb matters most to the role of a core argument, and the word itself to that of an adverb.
    verb_value, word_value = (0.8, 0.4) if is_core else (0.6, 0.4) if kind in _MARKED_KINDS else (0.2, 0.8)
    shared_templates = [  # each is conjoined with the kind, and with the function
        (1.0, ["", f"role={role}"]),
        (0.5, [f"pos={argument.pos}", f"before={is_before}"]),
        (verb_value, [f"verb={key}"]),
        (0.6 * verb_value, [f"frame={label.frame}"]),
    ]
    templates = [
        (1.5, [f"role={role}"]),
        (1.0, ["bias", f"core={is_core}"]),
        (0.6, [f"{kind} slot={get_slot_key(label.frame, argument.slot)}", f"{kind} {role} {other_roles}"]),
        (
            0.6,
            [f"{kind} distance={is_before} {min(distance, 3)}", f"{kind} length={min(len(first_words), 4)}"],
        ),
        (0.5, [f"pos={argument.pos}", f"start={first_words[:2]}"]),
        (0.5, [f"{kind} first={first_words[:1]}", f"{kind} last={last_words[-1:]}"]),
        (word_value, [f"lemma={lemma}", f"{function} lemma={lemma}", f"{kind} suffix={lemma[-2:]}"]),
        (verb_value, [f"verb={key} role={role}", f"{function} verb={key} valence={valence}"]),
        (0.6 * verb_value, [f"slot={argument.slot}", f"{kind} valence={valence}"]),
        (0.6 * verb_value, [f"{kind} passive={label.passive}", f"{kind} repeated={repeat_sides}"]),
    ]
    return {feature: value for value, features in templates for feature in features} | {
        f"{prefix} {feature}": value
        for prefix in (f"kind={kind}", f"function={function}")
        for value, features in shared_templates
        for feature in features
    }


def extract_predicate_features(label: Label) -> list[str]:
    """Return the features of the predicate of `label`: its form, its arguments and its neighbours."""
    start, end = label.predicate.offsets
    previous_words = _TOKEN_PATTERN.findall(label.text[max(0, start - _CONTEXT_CHARACTERS) : start].lower())
    next_words = _TOKEN_PATTERN.findall(label.text[end : end + _CONTEXT_CHARACTERS].lower())
    features = [
        f"frame={label.frame}",
        f"form={label.predicate.text.lower()}",
        f"valence={format_valence(label)}",
        f"previous={previous_words[-1:]}",
        f"next={next_words[:1]}",
    ]
    for argument in label.arguments:
        function = argument.function
        features += function, f"{function}={argument.lemma}", f"{function}/{argument.pos}"
    return [f"{label.predicate.key}\t{feature}" for feature in features]
