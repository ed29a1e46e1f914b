"""How an argument is linked to its predicate in the surface tree: our added features and default roles."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from recon_srl.syntax.clause import Clause, ClauseArgument
from recon_srl.syntax.features import format_dependency_path

NO_ROLE = -1
# The prefixes of the features that have `link_rate`, and of those that have it times `verb_rate_scale`.
LINK_PREFIXES = ("lemma=", "path=", "relation=", "link:")
VERB_LINK_PREFIX = "verb_link:"

_MIN_MARKER_FRACTION, _MIN_MARKER_COUNT = 0.004, 3  # of all arguments, for a marker to have a role
_PASSIVE_KEY_FRACTION = 0.8  # the fraction of passive clauses from which a key has no role


class Link(NamedTuple):
    """The surface syntax of one argument.

    Attributes:
        path: The dependency path from the predicate.
        relation: The argument's relation or, if it is an ancestor of the predicate, the last step of `path`.
        marker: The argument's adposition or subordinator, or "".
        is_dependent: Whether the argument's head is the predicate.
        passive: Whether the clause is passive.
    """

    path: str
    relation: str
    marker: str
    is_dependent: bool
    passive: bool

    @property
    def marker_key(self) -> str:
        """The relation and the marker, or only the relation if there is no marker."""
        return f"{self.relation}\t{self.marker}" if self.marker else self.relation

    def get_default_role(self, role_index_by_key: Mapping[str, int], other_role: int) -> int:
        """Return the role of `marker_key` in `role_index_by_key`, else of `relation`, else `other_role`."""
        return role_index_by_key.get(self.marker_key, role_index_by_key.get(self.relation, other_role))


def extract_links(clause: Clause) -> list[Link]:
    """Return the link of each argument of `clause`."""
    return [_extract_link(clause, argument) for argument in clause.arguments]


def extract_link_features(clause: Clause, links: Sequence[Link]) -> Iterator[list[str]]:
    """Yield the link features of each argument of `clause`, whose links are `links`."""
    relations = " ".join(sorted({link.relation for link in links}))
    for argument, link in zip(clause.arguments, links, strict=True):
        word = clause.sentence.get_word(argument.content)
        case = next((feature for feature in word.features.split("|") if feature.startswith("Case=")), "")
        function_word = link.marker or (argument.lemma if word.pos in ("ADV", "AUX", "PART") else "")
        position = f"{link.path}\t{link.passive}\t{argument.id < clause.predicate}"
        yield [
            f"link:position={position}",
            f"link:voice={link.relation}\t{link.passive}",
            f"link:marker={link.marker}",
            f"link:function_word={link.relation}\t{function_word}",
            f"link:case={link.relation}\t{case}",
            # The role of an argument outside the clause depends on which roles the others have left free.
            f"link:relations={link.relation}\t{'' if link.is_dependent else relations}",
            f"{VERB_LINK_PREFIX}position={clause.lemma}\t{position}",
            f"{VERB_LINK_PREFIX}marker={clause.lemma}\t{link.marker_key}",
        ]


def assign_default_roles(links: Sequence[Link], role_count: int, *, use_markers: bool) -> dict[str, int]:
    """Return a role index below `role_count` for each of the most frequent keys of `links`.

    A key is a relation or, if `use_markers` is True, a relation with a frequent marker. A key that occurs
    mostly in passive clauses has `NO_ROLE`, so that training chooses one of the active clauses' roles for it.
    """
    marker_counts = Counter(link.marker_key for link in links if use_markers)
    min_count = max(_MIN_MARKER_COUNT, _MIN_MARKER_FRACTION * len(links))
    keys = [
        link.marker_key if marker_counts[link.marker_key] >= min_count else link.relation for link in links
    ]
    counts = Counter(keys)
    passive_counts = Counter(key for key, link in zip(keys, links, strict=True) if link.passive)
    passive_keys = {
        key: NO_ROLE for key, count in passive_counts.items() if count >= _PASSIVE_KEY_FRACTION * counts[key]
    }
    active_keys = [key for key, _ in counts.most_common() if key not in passive_keys]
    return {key: role for role, key in enumerate(active_keys[:role_count])} | passive_keys


def _extract_link(clause: Clause, argument: ClauseArgument) -> Link:
    get_word = clause.sentence.get_word
    path = format_dependency_path(clause.sentence, clause.predicate, argument.id)
    if "/" not in path:  # an ancestor's own relation and marker belong to another clause
        return Link(path, "^" + path.rpartition("^")[2], "", is_dependent=False, passive=clause.passive)
    word = get_word(argument.id)
    marker = get_word(argument.marker).form.lower() if argument.marker else ""
    return Link(path, word.relation, marker, word.head == clause.predicate, clause.passive)
