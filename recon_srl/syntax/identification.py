"""Rule-based identification of predicates and arguments, in trees that mark neither."""

from recon_srl.corpus.sentence import Proposition
from recon_srl.syntax.control import fills_gap, find_subject
from recon_srl.syntax.markers import find_marker_words
from recon_srl.syntax.negation import find_negation_words
from recon_srl.syntax.predicates import build_lemma, is_predicate
from recon_srl.syntax.schemes import UNKNOWN
from recon_srl.syntax.schemes import CanonicalRelation as Relation
from recon_srl.syntax.tree import Tree
from recon_srl.syntax.verb import CLAUSAL_COMPLEMENTS, MODIFIERS, SUBJECTS, Verb

_ARGUMENT_RELATIONS = frozenset(
    {
        *SUBJECTS,
        *MODIFIERS,
        *CLAUSAL_COMPLEMENTS,
        Relation.AGENT,
        Relation.OBJECT,
        Relation.RECIPIENT,
        Relation.PREDICATIVE,
        Relation.TIME,
        Relation.PLACE,
        Relation.MANNER,
        Relation.NEGATION,
        Relation.DISCOURSE,
    }
)
_SEPARATORS = frozenset({",", ";", ":", "-", "--", "...", "."})


def find_propositions(tree: Tree, *, copulas: bool = False) -> tuple[Proposition, ...]:
    """Return a proposition for each predicate of `tree`. With `copulas`, copulas are predicates too."""
    words = (word for word in range(1, len(tree.words)) if is_predicate(tree, word, copulas=copulas))
    return tuple(_build_proposition(Verb(tree, word)) for word in words)


def find_small_clause(verb: Verb, subject: int) -> int:
    """Return the predicate that forms one complement with the object `subject`: "let [me know]"; or 0."""
    tree = verb.tree
    if verb.dependents.get(subject) not in (Relation.OBJECT, Relation.RECIPIENT) or subject < verb.word:
        return 0
    for word in verb.get_dependents(Relation.CONTROLLED):
        is_bare = not tree.get_dependents(word, Relation.MARKER, Relation.AUXILIARY)
        if word > subject and is_bare and not tree.is_nominal(word):
            return word
    return 0


def _build_proposition(verb: Verb) -> Proposition:
    tree = verb.tree
    lemma, words = build_lemma(verb)
    if tree.scheme is UNKNOWN:
        arguments = {word for word in tree.children[verb.word] if tree.words[word].pos != "PUNCT"}
    else:
        arguments = (_find_arguments(verb) | _find_modals(verb)) - {0, *words}
    spans = {verb.word: tuple(words)} if len(words) > 1 else {}
    return Proposition(verb.word, lemma, tuple(sorted(arguments)), spans)


def _find_arguments(verb: Verb) -> set[int]:
    tree = verb.tree
    dependents = verb.dependents | verb.shared_dependents
    phrases = {word for word, relation in dependents.items() if relation in _ARGUMENT_RELATIONS}
    phrases -= {verb.relative_pronoun, *(find_small_clause(verb, word) for word in phrases)}
    phrases = {word for word in phrases if not _is_spurious(verb, word)}
    if verb.is_copula:
        phrases = {word for word in phrases if not _modifies_predicative(verb, word)} | {verb.head}
    borrowed = {find_subject(verb), verb.antecedent if fills_gap(verb) else 0, _find_reported_clause(verb)}
    borrowed |= set(find_negation_words(verb))
    if verb.dependents.get(1) == Relation.COORDINATOR and not verb.has_dependent(Relation.CONJUNCT):
        borrowed.add(1)  # a connective: "But she left"
    # A borrowed noun comes without the preposition that heads it in some schemes.
    return {tree.phrase_head[word] for word in phrases} | (borrowed - phrases - {tree.phrase_head[verb.word]})


def _modifies_predicative(verb: Verb, word: int) -> bool:
    """Return True for "very" and "of Ida" in "is very proud of Ida", which are part of the predicative."""
    if verb.dependents.get(word) not in (Relation.OBLIQUE, Relation.ADVERB, *CLAUSAL_COMPLEMENTS):
        return False
    is_on_its_side = (word > verb.word) == (verb.head > verb.word)
    return is_on_its_side and not verb.tree.is_negative(word)


def _is_spurious(verb: Verb, word: int) -> bool:
    """Return True if the dependent `word` is no argument, or is one only by a typical error of parsers."""
    tree, relation = verb.tree, verb.dependents.get(word)
    if word == verb.stranded_adposition or tree.is_symbol(word):
        return True
    complements = verb.get_dependents(Relation.OBJECT, Relation.PREDICATIVE, *CLAUSAL_COMPLEMENTS)
    following = [other for other in complements if other > verb.word]
    if word < verb.word:
        # Parsers make the first of two juxtaposed clauses a complement of the second.
        cannot_report = following or verb.passive or tree.get_feature(verb.word, "VerbForm") == "Inf"
        is_verb_final = not following and not any(map(tree.is_punctuation, range(word, verb.word)))
        return (
            relation == Relation.COMPLEMENT
            and bool(cannot_report)
            and not is_verb_final
            and not find_marker_words(tree, word)
            and not _follows_as_subject(verb, following)
        )
    if word in following[1:]:
        earlier = following[following.index(word) - 1]
        is_second_clause = verb.dependents[earlier] == Relation.COMPLEMENT
        return is_second_clause or _is_after_separator(tree, word)
    return relation == Relation.BARE_OBLIQUE and _is_after_separator(tree, word)


def _follows_as_subject(verb: Verb, following: list[int]) -> bool:
    """Return True for "said Ida" after a quotation, where parsers take the subject for an object."""
    return (
        len(following) == 1
        and verb.tree.is_nominal(following[0])
        and not verb.has_dependent(*SUBJECTS)
        and verb.tree.get_feature(verb.word, "VerbForm") != "Inf"
    )


def _is_after_separator(tree: Tree, head: int) -> bool:
    first = min(
        word for word in tree.iterate_descendants(head) if word == head or not tree.is_punctuation(word)
    )
    return tree.words[first - 1].form in _SEPARATORS


def _find_reported_clause(verb: Verb) -> int:
    """Return the clause that a parenthetical verb interrupts, as in "Prices, Ida said, will fall", or 0."""
    tree, governor = verb.tree, verb.tree.heads[verb.head]
    if tree.relations[verb.head] != Relation.PARATAXIS or verb.is_copula or not verb.has_dependent(*SUBJECTS):
        return 0
    if verb.passive or verb.has_dependent(Relation.OBJECT, Relation.PREDICATIVE, *CLAUSAL_COMPLEMENTS):
        return 0
    return governor if verb.head < governor and tree.is_clause(governor) else 0


def _find_modals(verb: Verb) -> set[int]:
    tree, host = verb.tree, verb.auxiliary_host
    auxiliaries = (
        verb.get_dependents(Relation.AUXILIARY)
        if host == verb.head
        else tree.get_dependents(host, Relation.AUXILIARY)
    )
    return {word for word in auxiliaries if tree.get_feature(word, "VerbType") == "Mod"}
