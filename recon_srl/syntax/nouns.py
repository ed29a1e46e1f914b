"""A noun as a predicate: its arguments, and the deep functions that they would have with a verb."""

from collections.abc import Sequence
from functools import cached_property

from recon_srl.syntax.control import find_subject
from recon_srl.syntax.functions import assign_functions
from recon_srl.syntax.markers import find_marker_words, get_marker_name
from recon_srl.syntax.schemes import AGENT_MARKERS, GENITIVE_MARKERS, POSSESSIVE_TAGS, SOURCE_MARKERS, UNKNOWN
from recon_srl.syntax.schemes import CanonicalRelation as Relation
from recon_srl.syntax.spans import Span, compute_argument_span, compute_phrase_span
from recon_srl.syntax.tree import Tree
from recon_srl.syntax.verb import ADNOMINALS, CLAUSAL_COMPLEMENTS, MODIFIERS, Verb, is_dependent_light_verb

# Forms of dependents whose deep function depends on the noun's other arguments.
POSSESSOR, GENITIVE, AGENT, NAME, COMPOUND = "possessor", "genitive", "agent", "name", "compound"
# The functions that each form can have, by preference. Earlier forms choose first.
_FUNCTIONS_BY_FORM = {
    AGENT: ("subject",),
    GENITIVE: ("object", "subject"),
    POSSESSOR: ("subject", "object"),
    COMPOUND: ("object",),
    NAME: ("subject", "object"),
}
_NON_PREDICATE_RELATIONS = (Relation.LIGHT_VERB, Relation.FIXED, Relation.MARKER, Relation.PARTICLE)
_ARGUMENT_RELATIONS = frozenset(
    {
        *ADNOMINALS,
        *MODIFIERS,
        *CLAUSAL_COMPLEMENTS,
        Relation.POSSESSOR,
        Relation.COMPOUND,
        Relation.AGENT,
        Relation.TIME,
        Relation.PLACE,
        Relation.MANNER,
    }
)


def can_be_noun_predicate(tree: Tree, word: int) -> bool:
    """Return True if `word` is a common noun that is not part of a verb or of a fixed expression."""
    own, relation = tree.words[word], tree.relations[word]
    if own.pos != "NOUN" or not any(map(str.isalpha, own.lemma)):
        return False
    is_part_of_verb = relation == Relation.COMPOUND and tree.words[tree.heads[word]].pos == "VERB"
    has_light_verb = any(is_dependent_light_verb(tree, child) for child in tree.children[word])
    return not (is_part_of_verb or has_light_verb or relation in _NON_PREDICATE_RELATIONS)


class Noun:
    """The noun predicate `word` of `tree`."""

    def __init__(self, tree: Tree, word: int) -> None:
        self.tree, self.word = tree, word

    @cached_property
    def governing_verb(self) -> Verb | None:
        """The active verb whose direct object the noun is, and which may be its support verb."""
        tree, head = self.tree, self.tree.heads[self.word]
        is_object = tree.relations[self.word] == Relation.OBJECT and tree.words[head].pos in ("VERB", "AUX")
        return Verb(tree, head) if is_object else None

    @cached_property
    def dependent_forms(self) -> dict[int, str]:
        """The result of `get_form` for each dependent that is an argument, in sentence order."""
        tree = self.tree
        copulas = tree.get_dependents(self.word, Relation.COPULA)
        forms = {
            word: self.get_form(word)
            for word in tree.children[self.word]
            if (tree.relations[word] in _ARGUMENT_RELATIONS or tree.is_negative(word))
            and tree.relations[word] != Relation.COORDINATOR
            and not (copulas and self._belongs_to_copula(word, copulas[0]))
        }
        return {word: form for word, form in forms.items() if form != "other"}

    @property
    def is_negated(self) -> bool:
        """Whether the noun has a negative determiner, as in "no decision"."""
        return "negation" in self.dependent_forms.values()

    @property
    def has_complement(self) -> bool:
        """Whether the noun has a clause or an oblique as its argument, which few names of things do."""
        forms = self.dependent_forms.values()
        return any(form.startswith(("oblique", "complement", "clause")) for form in forms)

    @property
    def has_source(self) -> bool:
        """Whether the noun or its governing verb has a source phrase: "got an offer from Acme"."""
        tree = self.tree
        words = [*tree.children[self.word], *(self.governing_verb.dependents if self.governing_verb else ())]
        return any(get_marker_name(tree, find_marker_words(tree, word)) in SOURCE_MARKERS for word in words)

    @property
    def is_modifier(self) -> bool:
        """Whether the noun acts as an adverb, or is the first part of a compound: "purchase price"."""
        tree, head = self.tree, self.tree.heads[self.word]
        if tree.relations[self.word] in (Relation.COMPOUND, Relation.BARE_OBLIQUE, Relation.TIME):
            return True
        is_premodifier = self.word < head and tree.relations[self.word] == Relation.ADNOMINAL
        return is_premodifier and Noun(tree, head).get_form(self.word) == COMPOUND

    def find_possible_support_verb(self) -> Verb | None:
        """Return `governing_verb` if the noun is indefinite and has no subject of its own: "made a bid"."""
        tree = self.tree
        is_definite = any(
            tree.get_feature(word, "Definite") == "Def" or tree.get_feature(word, "PronType") == "Dem"
            for word in (self.word, *tree.children[self.word])
            if word == self.word or tree.words[word].pos == "DET"
        )
        has_subject = not {POSSESSOR, AGENT}.isdisjoint(self.dependent_forms.values())
        return None if is_definite or has_subject else self.governing_verb

    def find_arguments(self, *, has_support_verb: bool) -> tuple[int, ...]:
        """Return the noun's arguments, with the subject of `governing_verb` if `has_support_verb`."""
        tree = self.tree
        if tree.scheme is UNKNOWN:
            return tuple(word for word in tree.children[self.word] if tree.is_nominal(word))
        arguments = {tree.phrase_head[word] for word in self.dependent_forms}
        if has_support_verb and (verb := self.governing_verb):
            arguments.add(find_subject(verb))
        return tuple(sorted(arguments - {0, self.word, tree.phrase_head[self.word]}))

    def assign_functions(self, words: Sequence[int]) -> list[str]:
        """Return the deep function of each argument, given the content `words` of all of them."""
        forms = [self.get_form(word) for word in words]
        functions = list(forms)
        for form, candidates in _FUNCTIONS_BY_FORM.items():
            indices = [index for index in range(len(words)) if forms[index] == form]
            for index in sorted(indices, key=lambda index: abs(words[index] - self.word)):
                taken = {"object" if function == "complement" else function for function in functions}
                free = (function for function in candidates if function not in taken)
                functions[index] = next(free, "attribute" if form in (COMPOUND, NAME) else candidates[0])
        return functions

    def get_form(self, word: int) -> str:
        """Return a key of `_FUNCTIONS_BY_FORM` for the argument `word`, or else its deep function."""
        tree, pos, relation = self.tree, self.tree.words[word].pos, self.tree.relations[word]
        if not self._is_in_noun_phrase(word):
            return self._get_clause_function(word)
        if tree.is_negative(word) and not tree.is_nominal(word):
            return "negation"
        if relation in (Relation.TIME, Relation.PLACE, Relation.MANNER, Relation.DISCOURSE):
            return relation.value
        if self._is_possessive(word):
            return POSSESSOR
        markers = find_marker_words(tree, word)
        marker = get_marker_name(tree, markers)
        if tree.is_clause(word):
            return self._get_clause_form(word, markers, marker)
        if relation == Relation.AGENT or marker in AGENT_MARKERS:
            return AGENT
        case = tree.get_feature(word, "Case").lower() if pos != "PRON" or not marker else ""
        if marker in GENITIVE_MARKERS or (not marker and (case == "gen" or relation == Relation.POSSESSOR)):
            return GENITIVE
        if marker:
            return f"oblique:{marker}" + (f"+{case}" if case else "")
        if word < self.word and any(tree.words[each].pos == "NUM" for each in (word, *tree.children[word])):
            return "attribute"  # a measure: "a 265 million dollar bid"
        if pos in ("NOUN", "PROPN") and (word < self.word or relation == Relation.COMPOUND):
            return NAME if pos == "PROPN" else COMPOUND
        if relation in MODIFIERS and tree.is_nominal(word):
            return "oblique" + (f"+{case}" if case else "")
        if pos == "ADV":
            return "adverb"
        return (
            "attribute" if pos == "ADJ" or relation in (Relation.ADJECTIVAL, Relation.COMPOUND) else "other"
        )

    def compute_argument_span(self, head: int) -> Span:
        """Return the span of the argument whose content word is `head`."""
        tree = self.tree
        if head == tree.heads[self.word] and tree.words[head].pos in ("VERB", "AUX"):
            return head, head
        if tree.heads[head] == self.word:
            return compute_phrase_span(tree, head, tree.children[head])
        return compute_argument_span(self.governing_verb or Verb(tree, self.word), head)

    def _is_in_noun_phrase(self, word: int) -> bool:
        tree, head = self.tree, self.tree.heads[word]
        if head == self.word:
            return tree.relations[word] != Relation.SUBJECT
        return word != tree.heads[self.word] and tree.is_nominal(head) and not tree.is_clause(head)

    def _is_possessive(self, word: int) -> bool:
        tree = self.tree
        if tree.get_feature(word, "Poss") or tree.words[word].tag in POSSESSIVE_TAGS:
            return True
        if any(tree.words[child].tag in POSSESSIVE_TAGS and child > word for child in tree.children[word]):
            return True
        return tree.relations[word] == Relation.POSSESSOR and word < self.word

    def _get_clause_form(self, word: int, markers: list[int], marker: str) -> str:
        tree = self.tree
        if marker in GENITIVE_MARKERS:
            return "complement"
        if Verb(tree, word).is_infinitive or tree.relations[word] in CLAUSAL_COMPLEMENTS:
            return "complement"
        if not markers or tree.relations[word] == Relation.RELATIVE:
            return "attribute"
        return "complement" if tree.get_feature(word, "VerbForm") == "Fin" else f"clause:{marker}"

    def _get_clause_function(self, word: int) -> str:
        """Return the function of `word`, which is a support verb or belongs to the clause of one."""
        tree, head = self.tree, self.tree.heads[word]
        if tree.words[word].pos == "VERB" and word in tree.iterate_ancestors(self.word):
            return "support"
        if tree.relations[word] in (Relation.SUBJECT, Relation.PASSIVE_SUBJECT) or not head:
            return "subject"
        if word in tree.iterate_ancestors(self.word):  # "the firm that made a bid"
            return "subject"
        (function,) = assign_functions(Verb(tree, head), [word])
        return "subject" if function == "object" and word < self.word else function

    def _belongs_to_copula(self, word: int, copula: int) -> bool:
        is_beyond_copula = word < copula < self.word or self.word < copula < word
        return is_beyond_copula or self.tree.relations[word] in (Relation.ADVERB, Relation.CLAUSE)
