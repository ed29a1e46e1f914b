"""Deep functions: what an argument is to its verb once passives, control and gaps are undone."""

from collections.abc import Sequence

from recon_srl.syntax.control import find_subject, lacks_object
from recon_srl.syntax.markers import find_marker_words, get_marker_name
from recon_srl.syntax.negation import is_negation_word
from recon_srl.syntax.predicates import find_predicative
from recon_srl.syntax.schemes import CanonicalRelation as Relation
from recon_srl.syntax.verb import AUXILIARIES, SUBJECTS, Verb

_RELATIONS_NAMING_FUNCTIONS = (
    Relation.TIME,
    Relation.PLACE,
    Relation.MANNER,
    Relation.NEGATION,
    Relation.DISCOURSE,
    Relation.PARTICLE,
)
_NON_CORE_RELATIONS = (*AUXILIARIES, Relation.NEGATION, Relation.ADVERB, Relation.DISCOURSE, Relation.TIME)
_NON_ARGUMENT_RELATIONS = (
    Relation.OTHER,
    Relation.OUTER_SUBJECT,
    Relation.COMPOUND,
    Relation.FIXED,
    Relation.DETERMINER,
    Relation.APPOSITION,
)


def assign_functions(verb: Verb, words: Sequence[int]) -> list[str]:
    """Return the deep function of each argument of `verb`, given the content `words` of all of them.

    Parsers often misattach a subject or object, so an unclassified word takes the one that is missing.
    """
    tree, functions = verb.tree, [_get_function(verb, word) for word in words]
    for index, word in enumerate(words):
        bare_pos = tree.words[word].pos if functions[index] == "oblique" else ""
        is_unclassified = functions[index] == "other" or bare_pos == "PRON"
        is_inverted = functions[index] == "object" and _follows_quotation(verb, word)
        # A bare name can be a misattached subject, but after the verb it tells the time: "left Monday".
        can_be_subject = is_inverted or (word < verb.word and (is_unclassified or bare_pos == "PROPN"))
        if can_be_subject and "subject" not in functions and not verb.passive:
            functions[index] = "subject"
        elif is_unclassified and not {"object", "complement"} & set(functions):
            functions[index] = "object"
    return functions


def _get_function(verb: Verb, word: int) -> str:
    tree = verb.tree
    if word == verb.head != verb.word or word == find_predicative(tree, verb.word):
        return "predicative"
    if relation := verb.dependents.get(word) or verb.shared_dependents.get(word):
        return _get_dependent_function(verb, word, relation)
    if word in tree.iterate_ancestors(verb.head):
        if word == verb.antecedent or not tree.is_clause(word) or tree.is_nominal(word):
            return _get_gap_function(verb, has_gap=True)
        return "complement"  # as in "It works, she said"
    relation = tree.relations[word]
    is_shared = tree.heads[word] in verb.conjuncts or verb.has_dependent(*SUBJECTS)
    if relation in _NON_CORE_RELATIONS or (
        is_shared and relation not in (*SUBJECTS, *_NON_ARGUMENT_RELATIONS)
    ):
        return _get_dependent_function(verb, word, relation)
    return _get_gap_function(verb, has_gap=bool(verb.antecedent) and word != find_subject(verb))


def _follows_quotation(verb: Verb, word: int) -> bool:
    clauses = verb.get_dependents(Relation.COMPLEMENT)
    return bool(clauses) and clauses[0] < verb.word < word and not verb.has_dependent(*SUBJECTS)


def _has_adjacent_complement(verb: Verb) -> bool:
    """Return True if a complement clause follows with no punctuation before it, as in "told her that"."""
    return any(
        clause > verb.word and all(word.pos != "PUNCT" for word in verb.tree.words[verb.word + 1 : clause])
        for clause in verb.get_dependents(Relation.COMPLEMENT)
    )


def _get_stranded_function(verb: Verb) -> str:
    adposition = verb.stranded_adposition
    return (
        "subject"
        if verb.dependents[adposition] == Relation.AGENT
        else f"oblique:{verb.tree.get_lemma(adposition)}"
    )


def _get_subject_function(verb: Verb) -> str:
    if not verb.passive:
        return "subject"
    subjects = verb.get_dependents(*SUBJECTS)
    has_other_gap = verb.antecedent and subjects and verb.relative_pronoun not in subjects
    if verb.stranded_adposition and not has_other_gap:
        return _get_stranded_function(verb)
    return "recipient" if verb.has_dependent(Relation.OBJECT) or _has_adjacent_complement(verb) else "object"


def _get_gap_function(verb: Verb, *, has_gap: bool) -> str:
    """Return the function of the antecedent if `has_gap`, and else that of a word borrowed from elsewhere."""
    if has_gap and (relation := verb.dependents.get(verb.relative_pronoun)):
        return _get_dependent_function(verb, verb.relative_pronoun, relation)
    if not verb.has_dependent(*SUBJECTS) and not (has_gap and verb.is_infinitive and lacks_object(verb)):
        return _get_subject_function(verb)
    if verb.stranded_adposition:
        return _get_stranded_function(verb)
    return "oblique" if verb.passive or verb.has_dependent(Relation.OBJECT) else "object"


def _get_dependent_function(verb: Verb, word: int, relation: Relation) -> str:
    tree = verb.tree
    if relation in SUBJECTS:
        return _get_subject_function(verb)
    if relation in _RELATIONS_NAMING_FUNCTIONS:
        return relation.value
    if is_negation_word(tree, word):
        return "negation"
    match relation:
        case Relation.AGENT:
            return "subject"
        case Relation.OBJECT if tree.is_clause(word):
            return "complement"
        case Relation.OBJECT:
            objects = [each for each in verb.get_dependents(Relation.OBJECT) if not tree.is_symbol(each)]
            is_first_of_two = len(objects) == 2 and word == objects[0]
            return "recipient" if is_first_of_two or _has_adjacent_complement(verb) else "object"
        case Relation.RECIPIENT if not find_marker_words(tree, word):
            return "recipient"
        case Relation.CONTROLLED if (
            not tree.is_clause(word) or verb.has_dependent(Relation.OBJECT) or verb.passive
        ):
            return "predicative"
        case Relation.COMPLEMENT | Relation.CONTROLLED | Relation.PARATAXIS | Relation.CONJUNCT:
            return "complement"
        case Relation.PREDICATIVE:
            return "predicative"
        case Relation.AUXILIARY | Relation.PASSIVE_AUXILIARY:
            return "modal"
        case Relation.COORDINATOR:
            return "discourse"
        case Relation.EXPLETIVE | Relation.REFLEXIVE:
            return "object"
        case (
            Relation.OBLIQUE | Relation.BARE_OBLIQUE | Relation.ADVERB | Relation.CLAUSE | Relation.RECIPIENT
        ):
            return _get_modifier_function(verb, word, relation)
    return "other"


def _get_modifier_function(verb: Verb, word: int, relation: Relation) -> str:
    tree = verb.tree
    marker = get_marker_name(tree, find_marker_words(tree, word))
    if relation == Relation.CLAUSE or tree.is_clause(word):
        return f"clause:{marker}" if marker else "clause"
    if tree.words[word].pos == "ADP" and not marker:
        marker = tree.get_lemma(word)
    elif not marker and (relation == Relation.ADVERB or not tree.is_nominal(word)):
        return "adverb"
    case = tree.get_feature(word, "Case").lower() if tree.words[word].pos != "PRON" or not marker else ""
    return "oblique" + (f":{marker}" if marker else "") + (f"+{case}" if case else "")
