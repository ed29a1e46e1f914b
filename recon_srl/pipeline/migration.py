"""Conversion of a format-1 model to the current format.

The names and values here are literal copies of format 1's. Never import them from the methods, whose
constants may be retuned. When a method gains state or a setting, add the value that reproduces format 1.
"""

import os
from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from recon_srl.common.state import State
from recon_srl.corpus.labels import Argument, Label

_GRAPH_NAMES = {"points_": "training_embeddings_", "communities_": "community_indices_"}
_VOCABULARY_NAMES = {
    "features_": "feature_names_",
    "words_": "argument_lemmas_",
    "word_vectors_": "argument_embeddings_",
}
_RENAMED_STATE = {
    "roles=guided": _VOCABULARY_NAMES
    | {
        "offsets_": "category_means_",
        "axes_": "projection_axes_",
        "intransitives_": "intransitive_verbs_",
        "roles_": "role_names_",
        "by_key_": "role_index_by_key_",
        "first_class_": "first_modifier_role_index_",
        "centres_": "modifier_centroids_",
        "sparse_": "feature_weights_",
        "dense_": "embedding_weights_",
        "has_time_": "has_time_role_",
        "order_": "role_order_",
    },
    "roles=paper": _VOCABULARY_NAMES | {"weights_": "feature_weights_"},
    "roles=graph": _GRAPH_NAMES,
    "roles=deep": {"keys_": "role_keys_"},
    "roles=syntf": {"keys_": "role_keys_"},
    "frames=two_step": {
        "lemmas_": "sense_lemmas_",
        "centres_": "sense_centroids_",
        "verbs_": "sense_verb_embeddings_",
        "frames_": "frame_index_by_sense_",
        "scalings_": "embedding_scalings_",
        "inflections_": "inflection_tags_",
        "shifts_": "inflection_offsets_",
    },
    "frames=paper": _GRAPH_NAMES | {"lemmas_": "training_lemmas_"},
    "frames=lemma": {"lemmas_": "frame_lemmas_"},
    "slots": {"moved_": "slot_overrides_"},
}
_ADDED_STATE: dict[str, State] = {
    "roles=guided": {
        "embedding_scale_": 5.0,
        "marker_weight_": 0.8,
        "prior_constants_": {
            "undergoer_probability": 0.15,
            "intransitive_undergoer_probability": 0.8,
            "time_probability": 0.1,
            "anchored_time_probability": 0.8,
            "seeded_probability": 0.02,
            "seeded_marker_time_probability": 1e-6,
            "time_anchor_functions": ["oblique", "oblique+acc", "oblique+nom", "time"],
        },
    },
    "roles=paper": {"role_index_by_key_": {}},
    "slots": {"operator_functions_": []},
    "roles=graph": {"duplicate_tolerance_": 0.001},
    "frames=paper": {"duplicate_tolerance_": 0.001},
    "frames=two_step": {"context_subtraction_weight_": 0.3},
}
_NOUN_FINDER_STATE: State = {
    "lemma_scores_": {},
    "spelling_weights_": {},
    "verb_stems_": {},
    "modifier_threshold_": 1.5,
    "support_verbs_": [],
}
_ADDED_SETTINGS = {
    "roles=paper": {
        "link_rate": 0.1,  # absent from only some format-1 models
        "reconstruction": 1.0,
        "verb_rate_scale": 1.0,
        "verb_min_posterior": 0.0,
        "initial_accumulator": 0.0,
        "relation_bias": 0.0,
        "indirect_bias_scale": 1.0,
        "marker_roles": False,
        "warmup_epochs": 0,
        "link_features": False,
        "context_bias": 0.0,
        "pos_backoff": False,
        "sparsity": 0.0,
        "entropy": 0.0,
    }
}


def migrate_format_1(manifest: dict[str, Any]) -> None:
    """Convert `manifest`, whose "state" includes the arrays, in place."""
    settings, states = manifest["settings"], manifest["state"]
    settings["syntax"]["nouns"] = False
    settings["distillation"] = {"enabled": False, "sample_size": 18, "context_words": 4}
    width = _get_encoder_width(settings, states)
    manifest["encoder_identity"] = {"width": width, "uses_spacing": False} if width else None
    manifest["training_config"] = manifest.pop("origin")
    for method_key, state in states.items():
        method = method_key if method_key == "slots" else f"{method_key}={settings[method_key]['name']}"
        new_names = _RENAMED_STATE.get(method, {})
        states[method_key] = {new_names.get(name, name): value for name, value in state.items()}
        states[method_key] |= deepcopy(_ADDED_STATE.get(method, {}))
        if method in _ADDED_SETTINGS:
            settings[method_key] = _ADDED_SETTINGS[method] | settings[method_key]
    if settings["frames"]["name"] == "two_step":
        _add_two_step_arrays(states["frames"], settings["frames"]["threshold"])
    if settings["roles"]["name"] == "guided":
        _name_time_role(manifest["lexicon"], states["roles"])
    states["nouns"] = deepcopy(_NOUN_FINDER_STATE)


def migrate_format_1_labels(labels: list[Label], get_role_name: Callable[[str], str]) -> list[Label]:
    """Return `labels` with the keys that format 1 lacks, as far as its own keys determine them.

    Absolute file paths become relative to their deepest common directory. `get_role_name` takes a role id.
    """
    paths = [Path(file) for file in {label.file for label in labels} if Path(file).is_absolute()]
    root = os.path.commonpath([path.parent for path in paths]) if paths else ""
    relative_paths = {str(path): path.relative_to(root).as_posix() for path in paths}
    return [
        replace(
            label,
            file=relative_paths.get(label.file, label.file),
            document=relative_paths.get(label.file, label.file),
            predicate=replace(label.predicate, pos="VERB"),
            negated=any(argument.function == "negation" for argument in label.arguments),
            arguments=tuple(
                replace(argument, role_name=get_role_name(argument.role), content=_remove_marker(argument))
                for argument in label.arguments
            ),
        )
        for label in labels
    ]


def _remove_marker(argument: Argument) -> str:
    """Return the text of `argument` without the leading adposition that its function names."""
    kind, _, marker = argument.function.partition("+")[0].partition(":")
    prefix = f"{marker.replace('_', ' ')} "
    has_marker = kind == "oblique" and argument.text.lower().startswith(prefix)
    return argument.text[len(prefix) :] if has_marker else argument.text


def _name_time_role(lexicon: dict[str, Any], state: State) -> None:
    """Name the time role of the guided method's `state` "time" in `lexicon`, and keep all slot names."""
    role_id = f"r{state['role_order_'].tolist().index(state['role_names_'].index('time')) + 1}"
    if all(role["name"].casefold() != "time" for role in lexicon["roles"]):  # a seeded role has the name
        for role in lexicon["roles"]:
            if role["id"] == role_id:
                lexicon["unseen_slot_names"] = {role_id: role["name"]}
                role["name"] = "time"


def _add_two_step_arrays(state: State, threshold: float) -> None:
    """Add to `state` zero context offsets, zero centres, and one minimum cosine for all senses."""
    verb_offsets = state["inflection_offsets_"]
    state["inflection_offsets_"] = np.hstack([np.zeros_like(verb_offsets), verb_offsets])
    state["mean_verb_embedding_"] = np.zeros(verb_offsets.shape[1:], np.float32)
    state["mean_noun_embedding_"], state["noun_cosine_weight_"] = state["mean_verb_embedding_"], 1.0
    state["sense_min_cosines_"] = np.full(len(state["sense_lemmas_"]), 1 - threshold, np.float32)


def _get_encoder_width(settings: dict[str, Any], states: dict[str, State]) -> int | None:
    """Return the encoder width that the arrays imply, or None if no method uses an encoder."""
    for method_key, name in ("frames", "scalings_"), ("frames", "points_"), ("roles", "content_scaling_"):
        if name in states[method_key]:
            return states[method_key][name].shape[-1]
    if "points_" in states["roles"]:
        return states["roles"]["points_"].shape[-1] // (
            2 if settings["roles"]["verb"] == "concatenated" else 1
        )
    return None
