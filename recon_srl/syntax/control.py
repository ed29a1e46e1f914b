"""Understood arguments: the gap of a relative clause, and subjects through coordination and control."""

from recon_srl.syntax.schemes import CanonicalRelation as Relation
from recon_srl.syntax.verb import ADNOMINALS, CLAUSAL_COMPLEMENTS, SUBJECTS, Verb


def fills_gap(verb: Verb) -> bool:
    """Return True if the noun that `verb` modifies is its argument, unlike in "the fact that she left"."""
    tree, first = verb.tree, verb.conjuncts[-1]
    if not verb.antecedent or (tree.words[verb.antecedent].pos == "VERB" and verb.has_dependent(*SUBJECTS)):
        return False
    if tree.relations[first] == Relation.CONTROLLED:  # "the shares that Acme plans to buy"
        return not _passes_gap_down(verb) and _has_own_gap(verb)
    if _passes_gap_down(verb):
        return False
    if verb.relative_pronoun in verb.dependents:
        return True
    has_subject = verb.has_dependent(*SUBJECTS)
    if _has_embedded_pronoun(verb) or (has_subject and first != verb.head):
        return False
    is_complement_of_noun = tree.relations[verb.antecedent] == Relation.OBLIQUE and tree.is_nominal(
        tree.heads[verb.antecedent]
    )
    is_saturated_infinitive = verb.is_infinitive and not lacks_object(verb) and not verb.passive
    if is_saturated_infinitive and (is_complement_of_noun or _find_agents(verb, verb.antecedent)):
        return _has_ranked_antecedent(verb)  # whatever the parser calls "a letter of intent to buy it"
    if verb.relative_pronoun or verb.stranded_adposition or tree.relations[first] == Relation.RELATIVE:
        return True
    if verb.is_infinitive:
        # spaCy's scheme, whose "to" is an auxiliary, calls every infinitive with a gap a relative clause.
        return bool(tree.get_dependents(first, Relation.MARKER)) and (
            lacks_object(verb) or _has_ranked_antecedent(verb)
        )
    return not has_subject and (not tree.get_dependents(first, Relation.MARKER) or lacks_object(verb))


def lacks_object(verb: Verb) -> bool:
    """Return True if `verb` is active and has room for an object, or has a stranded adposition."""
    has_object = verb.has_dependent(Relation.OBJECT, *CLAUSAL_COMPLEMENTS)
    return not verb.passive and (not has_object or bool(verb.stranded_adposition))


def find_subject(verb: Verb) -> int:
    """Return the overt or understood subject of `verb`, or 0 if the sentence does not settle it."""
    tree, start = verb.tree, verb
    while True:
        enhanced = [
            word
            for word, relation in tree.enhanced_dependents.get(verb.head, {}).items()
            if relation in SUBJECTS
        ]
        if subjects := verb.get_dependents(*SUBJECTS) or enhanced:
            # Only a bare participle clause looks ahead for its subject: "Leaving early, Ida missed it".
            if (
                verb is not start
                and not enhanced
                and subjects[0] > start.word
                and not _is_bare_adverbial_clause(start)
            ):
                return 0
            return verb.antecedent if subjects[0] == verb.relative_pronoun else subjects[0]
        relation, governor = tree.relations[verb.head], tree.heads[verb.head]
        is_predicative = tree.words[verb.head].pos == "VERB" and tree.get_dependents(
            verb.head, Relation.COPULA
        )
        if not governor or (is_predicative and min(is_predicative) < verb.head):  # "the plan is to leave"
            return 0
        if relation in ADNOMINALS:
            if fills_gap(verb):
                return 0 if verb.is_infinitive and lacks_object(verb) else governor
            controller, governing_verb = _find_nominal_controller(verb) if verb.is_infinitive else (0, None)
            if governing_verb is None:
                return controller
            verb = governing_verb
            continue
        governing_verb = Verb(tree, governor)
        objects = governing_verb.get_dependents(Relation.OBJECT, Relation.RECIPIENT)
        if relation in (Relation.CONTROLLED, Relation.PREDICATIVE) and objects:
            return objects[0]
        if not _shares_subject(verb, governing_verb):
            return 0
        verb = governing_verb


def _find_nominal_controller(verb: Verb) -> tuple[int, Verb | None]:
    """Return the subject of an infinitive that complements a noun, or else the verb whose subject it is.

    It is Acme in "Acme's offer to buy", "an offer by Acme to buy", "gave Acme the right to buy" and
    "Acme signed a letter of intent to buy".
    """
    tree, noun = verb.tree, verb.antecedent
    while tree.is_nominal(noun):
        if controllers := _find_agents(verb, noun):
            return controllers[0], None
        if tree.relations[noun] not in (Relation.OBJECT, Relation.OBLIQUE):
            break
        noun = tree.heads[noun]
    if tree.words[noun].pos != "VERB" or noun == verb.antecedent:
        return 0, None
    governing_verb = Verb(tree, noun)
    if recipients := governing_verb.get_dependents(Relation.RECIPIENT):
        return recipients[0], None
    return 0, None if governing_verb.passive else governing_verb


def _find_agents(verb: Verb, noun: int) -> list[int]:
    """Return the possessors of `noun`, or else the names in its phrases before the infinitive `verb`."""
    tree = verb.tree
    phrases = (word for word in tree.get_dependents(noun, Relation.OBLIQUE) if word < verb.word)
    return tree.get_dependents(noun, Relation.POSSESSOR) or [
        word for word in phrases if tree.words[word].pos == "PROPN"
    ]


def _passes_gap_down(verb: Verb) -> bool:
    """Return True if the gap is in a complement of `verb`, and not in its own clause."""
    tree = verb.tree
    if (
        verb.dependents.get(verb.relative_pronoun, Relation.OBJECT) != Relation.OBJECT
        or verb.stranded_adposition
    ):
        return False
    word = verb.head
    while complements := [
        each for each in tree.get_dependents(word, Relation.CONTROLLED) if tree.words[each].pos == "VERB"
    ]:
        word = complements[0]
    return word != verb.head and _has_own_gap(Verb(tree, word))


def _has_own_gap(complement: Verb) -> bool:
    return bool(complement.antecedent) and (
        complement.relative_pronoun in complement.dependents or lacks_object(complement)
    )


def _shares_subject(verb: Verb, governing_verb: Verb) -> bool:
    tree = verb.tree
    governor_pos = tree.words[governing_verb.word].pos
    if governing_verb.has_dependent(Relation.EXPLETIVE):
        return False
    match tree.relations[verb.head]:
        case Relation.CONJUNCT:
            return tree.get_feature(verb.word, "Mood") != "Imp"
        case Relation.PREDICATIVE:
            return True
        case Relation.CONTROLLED:
            return governor_pos != "AUX"  # "the goal is to leave", where a copula is a head
        case Relation.CLAUSE | Relation.OBLIQUE:
            if (
                governor_pos != "VERB"
                or governing_verb.passive
                or tree.get_feature(verb.word, "VerbForm") == "Fin"
            ):
                return False
            # Only the words tell "stopped Ida from sailing" from "met Ida after sailing".
            is_marked_gerund = verb.has_dependent(Relation.MARKER) and not verb.is_infinitive
            return not (
                is_marked_gerund and governing_verb.has_dependent(Relation.OBJECT, Relation.RECIPIENT)
            )
    return False


def _is_bare_adverbial_clause(verb: Verb) -> bool:
    is_marked = verb.is_infinitive or verb.has_dependent(Relation.MARKER)
    return verb.tree.relations[verb.head] == Relation.CLAUSE and not is_marked


def _has_ranked_antecedent(verb: Verb) -> bool:
    """Return True if an ordinal or superlative modifies the antecedent: "the first firm to sign it"."""
    tree = verb.tree
    words = [verb.antecedent, *tree.get_dependents(verb.antecedent, Relation.ADJECTIVAL)]
    return any(
        tree.get_feature(word, "NumType") == "Ord" or tree.get_feature(word, "Degree") == "Sup"
        for word in words
    )


def _has_embedded_pronoun(verb: Verb) -> bool:
    """Return True if the relative pronoun is inside a phrase, as in "whose dog" or "some of which"."""
    tree = verb.tree
    phrases = [
        word for word in tree.children[verb.conjuncts[-1]] if word < verb.word and not tree.is_clause(word)
    ]
    return any(tree.is_relative_pronoun(child) for phrase in phrases for child in tree.children[phrase])
