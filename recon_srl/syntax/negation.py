"""Whether a clause is negated, from relations and features."""

from recon_srl.syntax.schemes import CanonicalRelation as Relation
from recon_srl.syntax.tree import Tree
from recon_srl.syntax.verb import AUXILIARIES, MODIFIERS, SUBJECTS, Verb

_CORE_RELATIONS = (*SUBJECTS, Relation.OBJECT, Relation.RECIPIENT, Relation.AGENT)


def is_negated(verb: Verb) -> bool:
    """Return True if `verb` is negated by its form, a negation word, or a negative core argument."""
    tree = verb.tree
    if tree.get_feature(verb.word, "Polarity") == "Neg" or find_negation_words(verb):
        return True
    if any(tree.is_negative(word) for word in _find_coordinators(verb)):  # "neither paid nor left"
        return True
    subjects = tree.get_dependents(verb.auxiliary_host, *SUBJECTS)
    return any(
        _is_negative_phrase(tree, word) for word in (*subjects, *verb.get_dependents(*_CORE_RELATIONS))
    )


def find_negation_words(verb: Verb) -> list[int]:
    """Return the words that negate `verb`: its own, or those that it shares with an earlier conjunct."""
    tree = verb.tree
    if own := [word for word in (*verb.dependents, *verb.shared_dependents) if is_negation_word(tree, word)]:
        return own
    if len(verb.conjuncts) == 1 or verb.has_dependent(*SUBJECTS, *AUXILIARIES):
        return []
    kinds = {tree.get_feature(word, "ConjType") for word in _find_coordinators(verb)}
    if "Adversative" in kinds:
        return []
    # "Will not sing and dance" shares the auxiliary and its negation. "Or" always shares it.
    host = verb.conjuncts[-1] if "Disjunctive" in kinds else verb.auxiliary_host
    if "Disjunctive" not in kinds and not tree.get_dependents(host, *AUXILIARIES):
        return []
    return [word for word in tree.children[host] if word < host and is_negation_word(tree, word)]


def is_negation_word(tree: Tree, word: int) -> bool:
    """Return True if `word` is a particle, adverb or auxiliary that negates its head."""
    relation = tree.relations[word]
    if relation in AUXILIARIES or relation == Relation.NEGATION:
        return relation == Relation.NEGATION or tree.is_negative(word)
    if relation not in MODIFIERS or tree.is_nominal(word) or tree.words[word].pos == "ADJ":
        return False
    is_negated_clause = tree.words[word].pos == "VERB" and (
        relation != Relation.ADVERB or bool(tree.children[word])
    )
    return tree.is_negative(word) and not is_negated_clause


def _find_coordinators(verb: Verb) -> list[int]:
    """UD 2 attaches a coordinator to the conjunct after it, and the other schemes to the one before."""
    tree = verb.tree
    own = [word for word in verb.get_dependents(Relation.COORDINATOR) if word < verb.head]
    if own or len(verb.conjuncts) == 1:
        return own
    earlier = verb.conjuncts[1]
    return [
        word for word in tree.get_dependents(earlier, Relation.COORDINATOR) if earlier < word < verb.head
    ][-1:]


def _is_negative_phrase(tree: Tree, head: int) -> bool:
    """Return True for "nobody" and "no boats", but not for a clause with its own negation."""
    if tree.is_clause(head):
        return False
    determiners = tree.get_dependents(head, Relation.DETERMINER, Relation.ADNOMINAL, Relation.COORDINATOR)
    return tree.get_feature(head, "PronType") == "Neg" or any(
        tree.is_negative(word) and not tree.is_clause(word) for word in determiners
    )
