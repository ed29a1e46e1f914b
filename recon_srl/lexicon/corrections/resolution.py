"""What the sections of a round share: errors that name a token, and names that other entries use."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from recon_srl.lexicon.corrections.parser import Entry, Token
from recon_srl.lexicon.references import NameLookupError, fold_case


class TokenError(Exception):
    """The reference or name `token` cannot be applied, for the reason `message`."""

    def __init__(self, token: Token, message: str) -> None:
        super().__init__(message)
        self.token, self.message = token, message


def resolve_token[T](find_match: Callable[[str], T], token: Token) -> T:
    """Return `find_match(token.text)`, and convert its NameLookupError to a TokenError."""
    try:
        return find_match(token.text)
    except NameLookupError as error:
        hint = ""
        if ", " in token.text and "[" not in token.text:
            hint = f". A list needs brackets: [{token.text}]"
        elif token.text[0].isupper() and " " not in token.text:
            hint = ". A new name goes before the colon"
        raise TokenError(token, f"{error}{hint}") from None


def expand_new_names(
    entries: Sequence[Entry], existing_names: Iterable[str], find_match: Callable[[str], object]
) -> list[tuple[Entry, list[Token]]]:
    """Replace each member of `entries` that is the name of another entry by that entry's members.

    Args:
        entries: The entries of one section.
        existing_names: The names before the section. They keep their meaning, so entries can swap names.
        find_match: The lookup of other references. Those in lower case, such as verbs, keep their meaning.

    Returns:
        The entries that no other includes, each with the names of those that it includes.
    """
    entries_by_name = {fold_case(entry.name.text): entry for entry in entries}
    existing_names = set(existing_names)

    def is_resolvable(text: str) -> bool:
        try:
            find_match(text)
        except NameLookupError:
            return False
        return True

    included_entries: dict[Token, Entry] = {}
    for name, members in entries:
        for token in members:
            entry = entries_by_name.get(fold_case(token.text))
            if not entry or entry.name is name or token.text in existing_names:
                continue
            if (token.text == entry.name.text and not token.text.islower()) or not is_resolvable(token.text):
                included_entries[token] = entry

    expanded_entries = []
    visited_names: set[Token] = set()
    included_names = {entry.name for entry in included_entries.values()}
    for name, members in entries:
        if name in included_names:
            continue
        tokens, references, names = list(members), [], []
        for token in tokens:  # it grows in the loop
            if not (entry := included_entries.get(token)):
                references.append(token)
            elif entry.name in visited_names:
                raise TokenError(token, f"{token.text!r} is already in the list of another name")
            else:
                visited_names.add(entry.name)
                names.append(entry.name)
                tokens += entry.members
        expanded_entries.append((Entry(name, tuple(references)), names))
    for token, entry in included_entries.items():
        if entry.name not in visited_names:
            raise TokenError(token, f"{token.text!r} is defined in terms of itself")
    return expanded_entries


def claim_match[Key](
    names_by_key: dict[Key, Token], key: Key, name: Token, token: Token, description: str, hint: str = ""
) -> None:
    """Record in `names_by_key` that `token` gives `key` the `name`; raise TokenError if it has another."""
    first_name = names_by_key.setdefault(key, name)
    if first_name is not name:
        conflict = f"which line {first_name.line} names {first_name.text!r}"
        raise TokenError(token, f"{token.text!r} is {description}, {conflict}{hint}")


def check_saved_reference(token: Token, given_name: str | None, new_name: str = "") -> None:
    """Raise TokenError if the saved `token` found something whose `given_name` is not it, nor `new_name`.

    A saved round refers to a named frame or slot by that name. Any other reference that finds one meant
    something that retraining has merged into it.
    """
    if given_name and fold_case(given_name) not in (fold_case(token.text), fold_case(new_name)):
        raise TokenError(token, f"{token.text!r} is now part of {given_name!r}. To edit that, use its name")


def check_unique_names(
    names: Iterable[Token], ids: Iterable[str], given_names: Mapping[str, str], entry_type: str
) -> None:
    """Raise TokenError if several of `ids` have one of `names` in `given_names`."""
    used_names = [fold_case(given_names[key]) for key in ids if key in given_names]
    for name in names:
        if used_names.count(fold_case(name.text)) > 1:
            raise TokenError(
                name, f"another {entry_type} is named {name.text!r}: choose another name, or merge the two"
            )
