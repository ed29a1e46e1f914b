"""Parse the YAML file in which a user corrects a lexicon and seeds roles."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import yaml

from recon_srl.common.errors import InputError
from recon_srl.common.escaping import CONTROL_CHARACTER_PATTERN
from recon_srl.lexicon.naming import FRAME_ID_PATTERN, ROLE_ID_PATTERN
from recon_srl.lexicon.references import find_similar_names, fold_case

SKIP_UNRESOLVED_KEY = "skip_unresolved"
SECTION_EXAMPLES = {
    "divide": 'Managing: {examples: ["She [runs] a hotel."], keep: ["He [ran] home."]}',
    "split": "Renting: [rent, lease]",
    "move": "Buying: [acquire]",
    "frames": "Buying: [buy, purchase]",
    "same": "- [buy, purchase]",
    "distinct": "- [buy, sell]",
    "slots": "Buying: {Buyer: subject}",
    "role_names": "Agent: subject",
    "roles": "time: [today, year, now]",
}
INVALID_SECTION_HINTS = {
    "rename": "To rename a frame, write `NEW_NAME: VERB` under frames",
    "merge": "To merge frames, write `NEW_NAME: [VERB, VERB]` under frames",
}
# The names of slots and roles match in any case, and would hide the id.
_ID_PATTERN = re.compile(rf"{FRAME_ID_PATTERN.pattern}(\.\S+)?|(?i:{ROLE_ID_PATTERN.pattern})")


@dataclass(frozen=True, slots=True, eq=False)
class Token:
    """The `text` of a YAML scalar, and its 1-based `line` number. Each occurrence is a distinct token."""

    text: str
    line: int


class Entry(NamedTuple):
    """A user-defined `name`, and its `members`: the references or seed words listed for it."""

    name: Token
    members: tuple[Token, ...]


Entries = tuple[Entry, ...]
Groups = tuple[tuple[Token, ...], ...]


@dataclass
class Parser:
    """A parser of the file `path`, which constructs no objects, keeps `no` a string and has line numbers."""

    path: str

    def parse_documents(self, text: str) -> list[dict[str, Any]]:
        """Return the sections of each document of `text`, as fields of `Corrections`, or raise InputError."""
        return list(map(self._parse_document, self._compose_documents(text)))

    def _parse_document(self, document: yaml.Node) -> dict[str, Any]:
        sections = {}
        for key, node in self._iterate_pairs(document, "sections, such as `frames:`"):
            if key.text not in (*SECTION_EXAMPLES, SKIP_UNRESOLVED_KEY):
                hint = (
                    INVALID_SECTION_HINTS.get(key.text)
                    or f"The nearest is {find_similar_names(key.text, SECTION_EXAMPLES)[0]}"
                )
                valid_sections = ", ".join(SECTION_EXAMPLES)
                raise self._make_error(key.line, f"{key.text!r} is not a section ({valid_sections}). {hint}")
            sections[key.text] = node

        def iterate_section(name: str) -> Iterator[tuple[Token, yaml.Node]]:
            return self._iterate_pairs(
                sections.get(name), f"lines such as `{SECTION_EXAMPLES[name]}`", has_names=name != "slots"
            )

        def parse_section(name: str) -> Entries:
            return self._parse_entries(sections.get(name), SECTION_EXAMPLES[name], has_names=name != "move")

        fields: dict[str, Any] = {
            SKIP_UNRESOLVED_KEY: self._parse_flag(sections.get(SKIP_UNRESOLVED_KEY)),
            "divide": tuple(
                (name, self._parse_marks(name, node)) for name, node in iterate_section("divide")
            ),
            **{name: parse_section(name) for name in ("split", "move", "frames", "role_names", "roles")},
            **{
                name: self._parse_groups(sections.get(name), SECTION_EXAMPLES[name])
                for name in ("same", "distinct")
            },
            "slots": tuple(
                (frame, self._parse_entries(node, "Buyer: subject"))
                for frame, node in iterate_section("slots")
            ),
        }
        for name, references in fields["role_names"]:
            if len(references) > 1:
                raise self._make_error(name.line, f"{name.text!r} must name one role: roles cannot be merged")
        self._check_roles(fields["roles"])
        return fields

    def _compose_documents(self, text: str) -> list[yaml.Node]:
        try:
            return list(yaml.compose_all(text, Loader=yaml.BaseLoader))
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else None
            message = ", ".join(filter(None, [error.context, error.problem]))
            raise self._make_error(line, f"not valid YAML: {message}") from None
        except yaml.YAMLError as error:
            raise self._make_error(None, f"not valid YAML: {str(error).splitlines()[0]}") from None
        except RecursionError:
            raise self._make_error(None, "is nested too deeply") from None

    def _iterate_pairs(
        self, node: yaml.Node | None, expected: str, *, has_names: bool = True
    ) -> Iterator[tuple[Token, yaml.Node]]:
        if node is None or node.value == "":
            return
        if not isinstance(node, yaml.MappingNode):
            raise self._make_error(
                _get_line_number(node), f"expected {expected}, found {_describe_node(node)}"
            )
        seen_tokens: dict[str, Token] = {}
        for key, value in node.value:
            yield (
                self._register_unique_token(self._parse_token(key), seen_tokens, ignore_case=has_names),
                value,
            )

    def _parse_entries(self, node: yaml.Node | None, example: str, *, has_names: bool = True) -> Entries:
        entries = []
        for name, value in self._iterate_pairs(node, f"lines such as `{example}`", has_names=has_names):
            if has_names:
                self._check_name(name, example)
            if not value.value:
                raise self._make_error(
                    name.line, f"{name.text!r} has no value: expected a line such as `{example}`"
                )
            seen_tokens: dict[str, Token] = {}
            items = value.value if isinstance(value, yaml.SequenceNode) else [value]
            tokens = (
                self._register_unique_token(self._parse_token(item), seen_tokens, ignore_case=False)
                for item in items
            )
            entries.append(Entry(name, tuple(tokens)))
        return tuple(entries)

    def _parse_groups(self, node: yaml.Node | None, example: str) -> Groups:
        if node is None or not node.value:
            return ()
        groups = node.value if isinstance(node, yaml.SequenceNode) else [node]
        for group in groups:
            if not isinstance(group, yaml.SequenceNode) or len(group.value) < 2:
                raise self._make_error(_get_line_number(group), f"expected lines such as `{example}`")
        return tuple(tuple(map(self._parse_token, group.value)) for group in groups)

    def _parse_marks(self, name: Token, node: yaml.Node) -> Entries:
        example = SECTION_EXAMPLES["divide"]
        self._check_name(name, example)
        entries = self._parse_entries(node, example)
        if {entry.name.text for entry in entries} - {"keep"} != {"examples"}:
            raise self._make_error(name.line, f"expected `examples` and optionally `keep`, as in `{example}`")
        return entries

    def _parse_flag(self, node: yaml.Node | None) -> bool:
        if node and node.value not in ("true", "false"):
            raise self._make_error(
                _get_line_number(node), f"expected true or false, found {_describe_node(node)}"
            )
        return node is not None and node.value == "true"

    def _check_name(self, name: Token, example: str) -> None:
        if _ID_PATTERN.fullmatch(name.text):
            message = f"{name.text!r} is an id, not a name. In a file, the name goes first, as in `{example}`"
            raise self._make_error(name.line, message)

    def _parse_token(self, node: yaml.Node) -> Token:
        if not isinstance(node, yaml.ScalarNode) or not node.value.strip():
            raise self._make_error(_get_line_number(node), f"expected a word, found {_describe_node(node)}")
        if node.tag != yaml.BaseLoader.DEFAULT_SCALAR_TAG:
            raise self._make_error(
                _get_line_number(node), "YAML tags are not supported: quote a word that starts with !"
            )
        if CONTROL_CHARACTER_PATTERN.search(node.value):
            raise self._make_error(
                _get_line_number(node), f"{node.value!r} contains a line break or control character"
            )
        return Token(node.value.strip(), _get_line_number(node))

    def _register_unique_token(
        self, token: Token, seen_tokens: dict[str, Token], *, ignore_case: bool
    ) -> Token:
        """Add `token` to `seen_tokens` and return it, or raise InputError if it is a duplicate."""
        first_token = seen_tokens.setdefault(fold_case(token.text) if ignore_case else token.text, token)
        if first_token is not token:
            raise self._make_error(token.line, f"{token.text!r} is already on line {first_token.line}")
        return token

    def _check_roles(self, roles: Entries) -> None:
        seen_tokens: dict[str, Token] = {}
        for name, tokens in roles:
            # The name becomes part of ids such as "f7.time".
            if not f"_{name.text}".replace("-", "_").isidentifier():
                raise self._make_error(
                    name.line, f"a role's name must contain only letters, digits, _ and -, got {name.text!r}"
                )
            for token in tokens:
                if ", " in token.text:
                    raise self._make_error(token.line, f"a list needs brackets: [{token.text}]")
                self._register_unique_token(token, seen_tokens, ignore_case=True)

    def _make_error(self, line: int | None, message: str) -> InputError:
        return InputError(self.path, line, message)


def _get_line_number(node: yaml.Node) -> int:
    return node.start_mark.line + 1


def _describe_node(node: yaml.Node) -> str:
    if isinstance(node, yaml.ScalarNode):
        return repr(node.value[:40]) if node.value.strip() else "an empty value"
    return "a list" if isinstance(node, yaml.SequenceNode) else "`key: value` pairs"
