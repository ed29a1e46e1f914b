"""What a pronoun stands for, where the syntax of its own sentence settles it."""

import unicodedata

from recon_srl.syntax.clause import Referent
from recon_srl.syntax.control import find_subject
from recon_srl.syntax.schemes import POSSESSIVE_TAGS
from recon_srl.syntax.schemes import CanonicalRelation as Relation
from recon_srl.syntax.spans import compute_phrase_span, remove_adposition
from recon_srl.syntax.tree import Tree
from recon_srl.syntax.verb import CLAUSAL_COMPLEMENTS, SUBJECTS, Verb

_NON_RESTRICTIVE_RELATIONS = (Relation.APPOSITION, Relation.RELATIVE, Relation.PARATAXIS)


def find_referent(tree: Tree, pronoun: int) -> Referent | None:
    """Return the noun phrase that the word `pronoun` stands for, or None if syntax does not settle it.

    A reflexive refers to its clause's subject. The subject of reported speech refers to the speaker if the
    two agree and the reporting clause has no other candidate.
    """
    word, visited = pronoun, set()
    while word and tree.words[word].pos == "PRON" and word not in visited:
        visited.add(word)
        word = _find_antecedent(tree, word)
    return None if word == pronoun else _make_referent(tree, pronoun, word)


def is_possessive_pronoun(tree: Tree, word: int) -> bool:
    """Return True if `word` is a possessive pronoun or determiner, such as "its"."""
    own = tree.words[word]
    return own.pos in ("PRON", "DET") and bool(tree.get_feature(word, "Poss") or own.tag in POSSESSIVE_TAGS)


def find_possessive_referent(tree: Tree, pronoun: int) -> Referent | None:
    """Return the subject that the possessive `pronoun` stands for: "Acme completed its purchase"; or None.

    The two must agree, and a higher clause must have no other subject that agrees too.
    """
    if tree.get_feature(pronoun, "Person") in ("1", "2") or tree.is_wh_word(pronoun):
        return None
    ancestors = list(tree.iterate_ancestors(pronoun))
    subjects = [find_subject(Verb(tree, word)) for word in ancestors[1:] if tree.is_clause(word)]
    subjects = [word for word in subjects if 0 < word < pronoun and word not in ancestors[:1]]
    if not subjects or not _agree(tree, pronoun, subjects[0]):
        return None
    referents = {
        find_referent(tree, word) if tree.words[word].pos == "PRON" else _make_referent(tree, pronoun, word)
        for word in subjects
        if _agree(tree, pronoun, word)
    }
    is_unique = len({referent and referent.id for referent in referents}) == 1
    return min(referents, key=lambda referent: referent.span if referent else ()) if is_unique else None


def _make_referent(tree: Tree, pronoun: int, word: int) -> Referent | None:
    if tree.words[word].pos not in ("NOUN", "PROPN"):
        return None
    ancestors = set(tree.iterate_ancestors(pronoun))
    dependents = [
        child
        for child in tree.children[word]
        if child not in ancestors and tree.relations[child] not in _NON_RESTRICTIVE_RELATIONS
    ]
    span = compute_phrase_span(tree, word, dependents)
    return Referent(word, tree.get_lemma(word), remove_adposition(tree, word, span) or span)


def _find_antecedent(tree: Tree, pronoun: int) -> int:
    if not tree.heads[pronoun] or tree.get_feature(pronoun, "Poss"):
        return 0
    clause = Verb(tree, tree.heads[pronoun])
    if tree.relations[pronoun] not in SUBJECTS:
        is_reflexive = tree.get_feature(pronoun, "Reflex") == "Yes"
        return find_subject(clause) if is_reflexive else 0
    top = clause.conjuncts[-1]
    if tree.relations[top] not in CLAUSAL_COMPLEMENTS or tree.get_feature(pronoun, "PronType") != "Prs":
        return 0
    reporting = Verb(tree, tree.heads[top])
    speaker = 0 if reporting.passive else find_subject(reporting)
    if not speaker or not _agree(tree, pronoun, speaker):
        return 0
    person = tree.get_feature(pronoun, "Person")
    if _is_quoted(tree, pronoun, reporting.word):
        return speaker if person == "1" and tree.get_feature(pronoun, "Number") == "Sing" else 0
    addressees = reporting.get_dependents(Relation.OBJECT, Relation.RECIPIENT)
    if person != "3" or speaker > pronoun or any(_agree(tree, pronoun, word) for word in addressees):
        return 0
    # In "Kim said it works", the neuter pronoun is not the speaker, who would be doing something.
    is_agent = not clause.passive and clause.has_dependent(
        Relation.OBJECT, Relation.OBLIQUE, *CLAUSAL_COMPLEMENTS
    )
    is_agent = is_agent and tree.words[clause.head].pos == "VERB"
    return speaker if is_agent or tree.get_feature(pronoun, "Gender") != "Neut" else 0


def _agree(tree: Tree, pronoun: int, noun: int) -> bool:
    """Return True unless the two words differ in a feature that both have."""
    is_coordinated = bool(tree.get_dependents(noun, Relation.CONJUNCT))
    features = {
        "Number": "Plur" if is_coordinated else tree.get_feature(noun, "Number"),
        "Gender": tree.get_feature(noun, "Gender"),
        "Person": tree.get_feature(noun, "Person") if tree.words[noun].pos == "PRON" else "",
    }
    if tree.words[noun].pos == "PROPN" and tree.get_feature(pronoun, "Gender") == "Neut":
        del features["Number"]  # the name of one firm can be plural in form: "Acme Airlines"
    return all(tree.get_feature(pronoun, name) in ("", value) for name, value in features.items() if value)


def _is_quoted(tree: Tree, word: int, verb: int) -> bool:
    """Return True if an odd number of quotation marks separates `word` from the reporting `verb`."""
    forms = (each.form for each in tree.words[min(word, verb) : max(word, verb)])
    return (
        sum(
            form in ('"', "``", "''") or (len(form) == 1 and "QUOTATION" in unicodedata.name(form, ""))
            for form in forms
        )
        % 2
        == 1
    )
