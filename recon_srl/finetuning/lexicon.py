"""The lexicon of a fine-tuned model."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from recon_srl.corpus import Label
from recon_srl.lexicon import Lexicon
from recon_srl.lexicon.entries import Sense, get_slot_key
from recon_srl.lexicon.naming import FRAME_ID_PATTERN, name_frames


def build_finetuned_lexicon(
    previous: Lexicon, labels: Sequence[Label], verb_vectors: Mapping[Sense, np.ndarray]
) -> Lexicon:
    """Return the lexicon of the relabelled training `labels`, with the names and corrections of `previous`.

    `verb_vectors` are as in `Lexicon.build`.
    """
    lexicon = Lexicon.build(labels, verb_vectors, time_role=previous.time_role)
    user_slot_names = {name for key, name in previous.given_names.items() if "." in key}
    given_names = {}
    for frame in lexicon:
        if name := previous.given_names.get(frame.id):
            given_names[frame.id] = name
        elif not FRAME_ID_PATTERN.fullmatch(frame.id):
            given_names[frame.id] = frame.id
        for slot in frame.slots:
            if (key := get_slot_key(frame.id, slot.id)) in user_slot_names:
                given_names[slot.id] = key
    previous_names = {role.id: role.name for role in previous.roles}
    gold_roles = {role.id for role in lexicon.roles} - previous_names.keys()
    role_names = {
        role_id: f"{name}.{role_id}" if name in gold_roles else name
        for role_id, name in previous_names.items()
    }
    roles = tuple(replace(role, name=role_names.pop(role.id, role.id)) for role in lexicon.roles)
    frame_ids = {frame.id for frame in lexicon}
    return replace(
        lexicon,
        frames=tuple(name_frames(lexicon.frames, given_names)),
        roles=roles,
        given_names=given_names,
        correction_rounds=previous.get_correction_rounds(),
        distinct_ids=tuple(pair for pair in previous.distinct_ids if frame_ids.issuperset(pair)),
        unseen_slot_names=previous.unseen_slot_names,
        unseen_role_names=role_names,
        finetuned=True,
    )
