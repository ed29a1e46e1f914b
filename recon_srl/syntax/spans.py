"""The words that a predicate or an argument covers."""

import unicodedata
from collections.abc import Collection

from recon_srl.syntax.markers import find_marker_words
from recon_srl.syntax.schemes import CanonicalRelation as Relation
from recon_srl.syntax.tree import Tree
from recon_srl.syntax.verb import AUXILIARIES, SUBJECTS, Verb

Span = tuple[int, int]  # first and last word id

_TRIMMED_RELATIONS = (Relation.PUNCTUATION, Relation.COORDINATOR)
# Dependents of a noun that belong to the clause or phrase around it.
_OUTER_RELATIONS = (
    *SUBJECTS,
    *AUXILIARIES,
    Relation.OUTER_SUBJECT,
    Relation.COPULA,
    Relation.MARKER,
    Relation.CLAUSE,
    Relation.DISCOURSE,
    Relation.PARATAXIS,
)


def compute_contiguous_span(head: int, words: Collection[int]) -> Span:
    """Return the longest run of consecutive ids around `head` that are all in `words`."""
    first = last = head
    while first - 1 in words:
        first -= 1
    while last + 1 in words:
        last += 1
    return first, last


def compute_argument_span(verb: Verb, head: int, extra_head: int = 0) -> Span:
    """Return the span of the argument `head` of `verb`, with the phrase `extra_head` if it is adjacent."""
    tree = verb.tree
    verb_path = {verb.word, *tree.iterate_ancestors(verb.word)}
    children = [child for child in tree.children[head] if child not in verb_path]
    if verb.is_copula and head == verb.head:
        children = [child for child in children if not _belongs_to_copula(verb, child)]
    elif head in verb_path and not _is_reported_clause(verb, head):
        children = [child for child in children if tree.relations[child] not in _OUTER_RELATIONS]
    return compute_phrase_span(tree, head, [*children, extra_head] if extra_head else children)


def compute_phrase_span(tree: Tree, head: int, dependents: Collection[int]) -> Span:
    """Return the contiguous span of `head` and the subtrees of `dependents`, without outer punctuation."""
    first, last = compute_contiguous_span(
        head, {word for top in dependents for word in tree.iterate_descendants(top)}
    )
    while first < head and tree.relations[first] in _TRIMMED_RELATIONS:
        first += 1
    while last > head and tree.relations[last] in _TRIMMED_RELATIONS:
        last -= 1
    return _balance_brackets(tree, first, last)


def remove_adposition(tree: Tree, head: int, span: Span) -> Span | None:
    """Return `span` without the adposition of its head word `head`, or None if neither end has one."""
    if tree.is_clause(head):
        return None
    markers = {*find_marker_words(tree, head), *tree.get_dependents(head, Relation.MARKER)}
    first = max([span[0], *(word + 1 for word in markers if span[0] <= word < head)])
    last = min([span[1], *(word - 1 for word in markers if head < word <= span[1])])
    return (first, last) if (first, last) != span else None


def _is_reported_clause(verb: Verb, head: int) -> bool:
    return head != verb.antecedent and verb.tree.is_clause(head) and not verb.tree.is_nominal(head)


def _belongs_to_copula(verb: Verb, word: int) -> bool:
    relation = verb.dependents.get(word)
    if relation == Relation.MARKER:  # "because it is cold", unlike "is in the garden"
        return word < verb.word < verb.head or verb.tree.words[word].pos == "SCONJ"
    if relation == Relation.CONJUNCT:
        return verb.tree.is_clause(word)
    return relation in _OUTER_RELATIONS


def _balance_brackets(tree: Tree, first: int, last: int) -> Span:
    """Extend a span over the adjacent brackets and quotation marks whose partners are inside it."""
    depth = lowest = straight_quotes = 0
    for word in tree.words[first : last + 1]:
        if len(word.form) == 1:
            depth += _get_bracket_step(word.form)
            lowest = min(lowest, depth)
            straight_quotes += word.form == '"'
    unclosed, unopened = depth - lowest, -lowest
    for index in range(last + 1, len(tree.words)):
        form = tree.words[index].form
        if any(map(str.isalnum, form)) or not (unclosed or straight_quotes % 2):
            break
        if unclosed and _get_bracket_step(form) < 0:
            last, unclosed = index, unclosed - 1
        elif straight_quotes % 2 and form == '"':
            last, straight_quotes = index, 0
    while first > 1 and unopened and _get_bracket_step(tree.words[first - 1].form) > 0:
        first, unopened = first - 1, unopened - 1
    if straight_quotes % 2 and tree.words[first - 1].form == '"':
        first -= 1
    return first, last


def _get_bracket_step(form: str) -> int:
    """Return 1 for an opening bracket or quotation mark, -1 for a closing one, and otherwise 0."""
    category = unicodedata.category(form) if len(form) == 1 else ""
    return (category in ("Ps", "Pi") or form == "<") - (category in ("Pe", "Pf") or form == ">")
