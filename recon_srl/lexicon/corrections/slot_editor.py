"""Apply the `slots` section to one frame: rename, merge and split its slots."""

from collections.abc import Sequence

from recon_srl.lexicon.corrections.draft import Draft
from recon_srl.lexicon.corrections.parser import Entry, Token
from recon_srl.lexicon.corrections.resolution import (
    TokenError,
    check_saved_reference,
    check_unique_names,
    claim_match,
    expand_new_names,
    resolve_token,
)
from recon_srl.lexicon.corrections.slot_references import SlotMatch, SlotResolver
from recon_srl.lexicon.entries import Frame, get_slot_key
from recon_srl.lexicon.moves import ArgumentSelector, Move
from recon_srl.lexicon.naming import UniqueNames
from recon_srl.lexicon.references import fold_case


class PairingError(TokenError):
    """A merge paired two slots to which the round gives different names: `names_by_slot_id`."""

    def __init__(self, error: TokenError, names_by_slot_id: dict[str, str]) -> None:
        super().__init__(error.token, error.message)
        self.names_by_slot_id = names_by_slot_id


class SlotEditor:
    """The editor of the slots of the current `frame` of `draft`.

    If `is_replay`, a slot with a given name is renamed only by a reference to that name.

    Attributes:
        saved_references: The portable form of each reference.
        warnings: Messages about references that apply, but perhaps not as intended.
    """

    def __init__(self, draft: Draft, frame: Frame, *, is_replay: bool) -> None:
        self._draft, self._frame, self._is_replay = draft, frame, is_replay
        self._slots_by_key = {get_slot_key(frame.id, slot.id): slot for slot in frame.slots}
        self._entries: list[Entry] = []
        self._matches: dict[Token, SlotMatch] = {}
        self.saved_references: dict[Token, str] = {}
        self.warnings: list[TokenError] = []

    def add_entries(self, entries: Sequence[Entry], frame_reference: str, saved_frame_reference: str) -> None:
        """Resolve `entries`, which are listed under `frame_reference`, saved as `saved_frame_reference`."""
        resolver, saved_resolver = (
            SlotResolver(self._draft, self._frame, text) for text in (frame_reference, saved_frame_reference)
        )
        names = (
            origin.slot.name
            for slot in self._frame.slots
            for origin in self._draft.get_origins(self._frame, slot)
        )
        for entry, _ in expand_new_names(entries, names, resolver.find_slots):
            self._entries.append(entry)
            for token in entry.members:
                match = self._matches[token] = resolve_token(resolver.find_slots, token)
                self.saved_references[token] = saved_resolver.make_reference(token.text, match)
                if self._is_replay and not any(match.selectors[0].specificity):
                    for origin in match.origins:
                        given_name = self._draft.state.lexicon.given_names.get(origin.slot.id)
                        check_saved_reference(token, given_name, entry.name.text)

    def apply_entries(self) -> None:
        """Apply the entries all at once, so that they can swap names and arguments."""
        draft, frame_id = self._draft, self._frame.id
        names_by_selector = self._assign_names()
        keys_by_name = self._choose_keys(names_by_selector)
        key_mapping, parts = {}, []
        for selector, name in names_by_selector.items():
            if any(selector.specificity):
                parts.append((selector, keys_by_name[name]))
            elif selector.key != keys_by_name[name]:
                key_mapping[selector.key] = keys_by_name[name]
        parts.sort(key=lambda part: part[0].specificity, reverse=True)
        draft.given_names |= {f"{frame_id}.{key}": name.text for name, key in keys_by_name.items()}
        draft.changed_ids.add(frame_id)
        if key_mapping or parts:
            draft.apply_move(
                Move(source=frame_id, target=frame_id, slots=key_mapping, slot_parts=tuple(parts))
            )
        slot_ids = [slot.id for slot in draft.frames[frame_id].slots]
        for name, key in keys_by_name.items():
            if f"{frame_id}.{key}" not in slot_ids:
                raise TokenError(name, f"{name.text!r} has no arguments: other names in the list take them")
        check_unique_names(keys_by_name, slot_ids, draft.given_names, f"slot of {self._frame.name}")

    def _assign_names(self) -> dict[ArgumentSelector, Token]:
        """Return the name for each selector. A name of several slots yields to a reference to one of them."""
        names_by_selector: dict[ArgumentSelector, Token] = {}
        tokens_by_selector: dict[ArgumentSelector, Token] = {}
        members = [(name, token) for name, tokens in self._entries for token in tokens]
        for name, token in sorted(members, key=lambda member: self._count_slots(member[1])):
            selectors = self._matches[token].selectors
            if self._count_slots(token) > 1:
                selectors = [each for each in selectors if each not in names_by_selector] or selectors
            if len({selector.key for selector in selectors}) > 1:
                frames = [origin.frame.name for origin in self._matches[token].origins]
                message = (
                    f"{token.text!r} is a different slot in each of {', '.join(frames)}, so {name.text!r} "
                    f"joins them. To select one, write `{token.text} of {frames[0]}`"
                )
                self.warnings.append(TokenError(token, message))
            for selector in selectors:
                first_token = tokens_by_selector.setdefault(selector, token)
                try:
                    claim_match(
                        names_by_selector, selector, name, token, self._slots_by_key[selector.key].name
                    )
                except TokenError as error:
                    names = {first_token: names_by_selector[selector], token: name}
                    raise self._explain_conflict(error, names) from None
        return names_by_selector

    def _count_slots(self, token: Token) -> int:
        return len({selector.key for selector in self._matches[token].selectors})

    def _explain_conflict(self, error: TokenError, names_by_token: dict[Token, Token]) -> TokenError:
        """Return `error`, as a PairingError if the two tokens meant different slots before the round."""
        first, second = (
            {origin.slot.id: name.text for origin in self._matches[token].origins}
            for token, name in names_by_token.items()
        )
        return PairingError(error, first | second) if first.keys().isdisjoint(second) else error

    def _choose_keys(self, names_by_selector: dict[ArgumentSelector, Token]) -> dict[Token, str]:
        """Return each name's key: of its largest whole slot, else of the slot so named, else a new one."""
        whole_names = {
            each.key: name for each, name in names_by_selector.items() if not any(each.specificity)
        }
        keys_by_name: dict[Token, str] = {}
        for key in self._slots_by_key:  # by descending count
            if key in whole_names:
                keys_by_name.setdefault(whole_names[key], key)
        keys_by_given_name = {
            fold_case(self._draft.given_names[slot.id]): key
            for key, slot in self._slots_by_key.items()
            if slot.id in self._draft.given_names and key not in whole_names
        }
        # New text can still have a key that earlier moves have emptied in the training corpus.
        earlier_keys = [
            key
            for move in self._draft.moves
            if move.target == self._frame.id
            for key in (*move.slots.values(), *(key for _, key in move.slot_parts))
        ]
        unique_keys = UniqueNames([*self._slots_by_key, *earlier_keys])
        for selector, name in names_by_selector.items():
            if name not in keys_by_name:
                keys_by_name[name] = keys_by_given_name.get(fold_case(name.text)) or unique_keys.reserve_name(
                    selector.key, separator="-"
                )
        return keys_by_name
