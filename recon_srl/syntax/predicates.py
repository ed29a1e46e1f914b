"""Which words are predicates, and which other words belong to their lemmas."""

from recon_srl.syntax.schemes import SEPARABLE_PREFIX_TAG
from recon_srl.syntax.schemes import CanonicalRelation as Relation
from recon_srl.syntax.tree import Tree
from recon_srl.syntax.verb import (
    AUXILIARIES,
    CLAUSAL_COMPLEMENTS,
    SUBJECTS,
    Verb,
    is_dependent_light_verb,
)

_REFLEXIVE_SUFFIX = "refl"  # one form for all persons
_NON_PREDICATE_RELATIONS = (
    *AUXILIARIES,
    Relation.MARKER,
    Relation.NEGATION,
    Relation.FIXED,
    Relation.PARTICLE,
)
_INFLECTION_FEATURES = ("Tense", "Aspect", "Mood", "Polarity")


def is_predicate(tree: Tree, word: int, *, copulas: bool) -> bool:
    """Return True if `word` is a verbal predicate of `tree`. With `copulas`, a copula is one too."""
    pos, relation = tree.words[word].pos, tree.relations[word]
    if relation == Relation.COPULA:
        return copulas and tree.heads[word] > 0
    if pos not in ("VERB", "AUX") or relation in _NON_PREDICATE_RELATIONS:
        return False
    if relation in (Relation.COMPOUND, Relation.LIGHT_VERB):
        return is_dependent_light_verb(tree, word)
    if pos != "AUX":
        return not _is_grammaticalized(tree, word)
    # Some taggers call "haben" an auxiliary even where it has an object, and so "be" in "there is".
    if tree.get_dependents(word, Relation.OBJECT, Relation.EXPLETIVE):
        return True
    return copulas and bool(find_predicative(tree, word))


def find_predicative(tree: Tree, word: int) -> int:
    """Return the predicative of the copula `word` in a scheme whose copulas are heads, or 0."""
    if tree.words[word].pos != "AUX":
        return 0
    candidates = tree.get_dependents(word, Relation.PREDICATIVE)
    if not candidates and tree.get_dependents(word, *SUBJECTS):  # "is in the garden", "are here"
        phrases = tree.get_dependents(word, Relation.OBLIQUE) or tree.get_dependents(word, Relation.ADVERB)
        candidates = [phrase for phrase in phrases if phrase > word] or phrases
    return candidates[0] if candidates else 0


def build_lemma(verb: Verb) -> tuple[str, list[int]]:
    """Return the lemma of `verb` with its lexical parts, and the ids of all those words.

    English "gave up" is give_up, German "kauft ein" einkaufen, Spanish "me quejo" quejar_refl, and Turkish
    "fark etti" fark_et.
    """
    tree = verb.tree
    lemma, words = tree.get_lemma(verb.word), [verb.word]
    for word in reversed(_find_compound_parts(verb)):
        lemma = f"{tree.get_lemma(word)}_{lemma}"
        words.append(word)
    reflexives = verb.get_dependents(Relation.REFLEXIVE)
    for word in verb.get_dependents(Relation.PARTICLE):
        particle = tree.get_lemma(word)
        if tree.words[word].pos == "PRON":
            reflexives.append(word)
        elif not _is_inflectional_particle(verb, word):
            words.append(word)
            if not _includes_particle(lemma, particle, tree.words[verb.word].form.lower()):
                lemma = (
                    particle + lemma
                    if tree.words[word].tag == SEPARABLE_PREFIX_TAG
                    else f"{lemma}_{particle}"
                )
    return f"{lemma}_{_REFLEXIVE_SUFFIX}" if reflexives else lemma, sorted(words + reflexives)


def _is_grammaticalized(tree: Tree, word: int) -> bool:
    """Return True if the verb `word` acts as an adjective ("working group"), adposition or negation."""
    relation = tree.relations[word]
    if relation in (Relation.ADJECTIVAL, Relation.PREDICATIVE):
        return not tree.get_dependents(
            word,
            *SUBJECTS,
            Relation.OBLIQUE,
            *CLAUSAL_COMPLEMENTS,
            Relation.OBJECT,
            Relation.AGENT,
            Relation.MARKER,
        )
    if relation == Relation.OBLIQUE and tree.words[word].relation == "prep":  # "concerning" before a clause
        return not tree.get_dependents(word, Relation.MARKER)
    return relation == Relation.ADVERB and tree.is_negative(word) and not tree.children[word]


def _includes_particle(lemma: str, particle: str, form: str) -> bool:
    """Some treebanks' lemmas have the particle already, though the verb's form does not."""
    return lemma.startswith(particle) and not form.startswith(particle)


def _find_compound_parts(verb: Verb) -> list[int]:
    tree = verb.tree
    if verb.head != verb.word:
        return [] if verb.is_copula else [verb.head]
    parts = verb.get_dependents(Relation.LIGHT_VERB)
    if tree.relations[verb.word] != Relation.ADJECTIVAL:  # "French-trained" is a use of "train"
        compounds = verb.get_dependents(Relation.COMPOUND)
        parts += [word for word in compounds if tree.words[word].pos in ("NOUN", "ADJ", "VERB")]
    return sorted(parts)


def _is_inflectional_particle(verb: Verb, word: int) -> bool:
    tree, own = verb.tree, verb.tree.words[word]
    if own.pos == "AUX" or any(tree.get_feature(word, name) for name in _INFLECTION_FEATURES):
        return True
    return own.pos == "PART" and word < verb.word and own.tag != SEPARABLE_PREFIX_TAG
