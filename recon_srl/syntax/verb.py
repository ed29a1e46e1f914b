"""A predicate in its tree: its clause, its voice, and the dependents that it shares with other verbs."""

from functools import cached_property

from recon_srl.syntax.schemes import PAST_PARTICIPLE_TAGS
from recon_srl.syntax.schemes import CanonicalRelation as Relation
from recon_srl.syntax.tree import Tree

SUBJECTS = (Relation.SUBJECT, Relation.PASSIVE_SUBJECT)
AUXILIARIES = (Relation.AUXILIARY, Relation.PASSIVE_AUXILIARY)
OBLIQUES = (Relation.OBLIQUE, Relation.BARE_OBLIQUE)
MODIFIERS = (*OBLIQUES, Relation.ADVERB, Relation.CLAUSE)
ADNOMINALS = (Relation.RELATIVE, Relation.ADNOMINAL, Relation.ADJECTIVAL)
CLAUSAL_COMPLEMENTS = (Relation.COMPLEMENT, Relation.CONTROLLED)
_SHAREABLE_RELATIONS = (
    Relation.DISCOURSE,
    Relation.OBJECT,
    Relation.RECIPIENT,
    Relation.AGENT,
    *CLAUSAL_COMPLEMENTS,
    *MODIFIERS,
)


class Verb:
    """The predicate `word` of `tree`, with the syntactic properties of its clause.

    Attributes:
        head: The head of the clause: `word`, or the predicative of a copula, or the noun of a light verb.
        dependents: The relation of each dependent of the clause, in sentence order.
    """

    def __init__(self, tree: Tree, word: int) -> None:
        self.tree, self.word = tree, word
        self.is_copula = tree.relations[word] == Relation.COPULA
        self.head = tree.heads[word] if self.is_copula or is_dependent_light_verb(tree, word) else word
        self.dependents = self._collect_dependents()

    def get_dependents(self, *relations: Relation) -> list[int]:
        """Return the dependents of the clause that have one of `relations`."""
        return [word for word, relation in self.dependents.items() if relation in relations]

    def has_dependent(self, *relations: Relation) -> bool:
        """Return True if the clause has a dependent with one of `relations`."""
        return any(relation in relations for relation in self.dependents.values())

    @cached_property
    def conjuncts(self) -> list[int]:
        """This clause's head, then the heads that it is coordinated with, up to the first."""
        chain = [self.head]
        while self.tree.relations[chain[-1]] == Relation.CONJUNCT and self.tree.heads[chain[-1]]:
            chain.append(self.tree.heads[chain[-1]])
        return chain

    @cached_property
    def auxiliary_host(self) -> int:
        """The conjunct whose auxiliaries apply to this verb: its own head, unless it shares another's."""
        tree = self.tree
        if tree.get_feature(self.word, "VerbForm") != "Fin":
            for head in self.conjuncts:
                if tree.get_dependents(head, *AUXILIARIES, *SUBJECTS):
                    return head
        return self.head

    @cached_property
    def passive(self) -> bool:
        """Whether the clause is in the passive voice."""
        tree, voice = self.tree, self.tree.get_feature(self.word, "Voice")
        if "Pass" in voice:  # also in compound values, such as CauPass
            return True
        if voice == "Act":  # a reflexive passive has an active verb form
            return self.has_dependent(Relation.PASSIVE_SUBJECT) and any(
                tree.words[word].pos == "PRON" for word in self.get_dependents(Relation.PASSIVE_AUXILIARY)
            )
        if self.has_dependent(Relation.PASSIVE_AUXILIARY, Relation.PASSIVE_SUBJECT, Relation.AGENT):
            return True
        if voice or self.has_dependent(Relation.OBJECT, Relation.SUBJECT) or not self._is_past_participle():
            return False
        if auxiliaries := tree.get_dependents(self.auxiliary_host, *AUXILIARIES):
            return any(tree.relations[word] == Relation.PASSIVE_AUXILIARY for word in auxiliaries)
        # In many languages a participle alone is an active main verb.
        is_main_verb = not tree.heads[self.conjuncts[-1]]
        if is_main_verb and tree.words[self.word].tag not in PAST_PARTICIPLE_TAGS:
            return False
        return not tree.get_dependents(self.conjuncts[-1], Relation.SUBJECT)

    @cached_property
    def is_infinitive(self) -> bool:
        """Whether the verb is an infinitive with a marker and no subject, as in "a book to read"."""
        tree, host = self.tree, self.conjuncts[-1]
        is_marked = tree.get_dependents(host, Relation.MARKER, Relation.AUXILIARY)
        return (
            tree.get_feature(self.word, "VerbForm") == "Inf"
            and bool(is_marked)
            and not tree.get_dependents(host, *SUBJECTS)
        )

    @cached_property
    def antecedent(self) -> int:
        """The noun that this clause modifies, or 0. A relative clause shares it with its infinitives."""
        tree, top = self.tree, self.conjuncts[-1]
        if tree.relations[top] in ADNOMINALS:
            return tree.heads[top]
        while tree.relations[top] == Relation.CONTROLLED and tree.heads[top]:
            top = tree.heads[top]
        subjects = tree.get_dependents(top, *SUBJECTS)
        has_own_subject = subjects and not tree.is_relative_pronoun(subjects[0])
        return tree.heads[top] if tree.relations[top] == Relation.RELATIVE and has_own_subject else 0

    @cached_property
    def relative_pronoun(self) -> int:
        """The dependent that stands for the antecedent, or 0. One for a clause stays an argument."""
        tree = self.tree
        for head in self.conjuncts if self.antecedent and tree.words[self.antecedent].pos != "VERB" else ():
            for child in tree.children[head]:
                if tree.is_relative_pronoun(child):
                    return child
        return 0

    @cached_property
    def stranded_adposition(self) -> int:
        """An adposition whose noun phrase is elsewhere, as in "keys were searched for", or 0."""
        tree = self.tree
        for word in self.get_dependents(Relation.OBLIQUE, Relation.AGENT):
            if tree.words[word].pos == "ADP" and not tree.children[word]:
                return word
        return 0

    @cached_property
    def shared_dependents(self) -> dict[int, Relation]:
        """The dependents of other verbs that belong to this one too, by enhanced edges or coordination."""
        tree = self.tree
        if shared := tree.enhanced_dependents.get(self.head):
            # The antecedent has its own rules, which do not depend on the annotation.
            return {word: relation for word, relation in shared.items() if word != self.antecedent}
        shared = self._find_dependents_of_earlier_conjunct() | self._find_dependents_of_later_conjunct()
        taken = set(self.dependents.values()) - set(MODIFIERS)
        return {word: relation for word, relation in shared.items() if relation not in taken}

    def _collect_dependents(self) -> dict[int, Relation]:
        tree = self.tree
        words = tree.children[self.head]
        if self.head != self.word:
            words = sorted({*words, *tree.children[self.word]} - {self.word})
        nouns = tree.get_dependents(self.word, Relation.LIGHT_VERB, Relation.COMPOUND)
        if arguments_of_nouns := [
            word for noun in nouns for word in tree.get_dependents(noun, Relation.OBLIQUE)
        ]:
            words = sorted([*words, *arguments_of_nouns])
        dependents = {word: tree.relations[word] for word in words}
        # In "the plan would be to leave", one head has the dependents of two clauses.
        has_outer_clause = (
            tree.words[self.head].pos == "VERB" or Relation.OUTER_SUBJECT in dependents.values()
        )
        copulas = tree.get_dependents(self.head, Relation.COPULA) if has_outer_clause else []
        boundary = copulas[0] if copulas and copulas[0] < self.head else 0
        if self.word == boundary:
            return {
                word: Relation.SUBJECT if relation == Relation.OUTER_SUBJECT else relation
                for word, relation in dependents.items()
                if word < boundary
            }
        return {word: relation for word, relation in dependents.items() if word > boundary}

    def _is_past_participle(self) -> bool:
        tree, word = self.tree, self.word
        if tree.words[word].tag in PAST_PARTICIPLE_TAGS:
            return True
        # One that agrees in person is active. One without tense must agree in gender, as in Romance.
        if tree.get_feature(word, "VerbForm") != "Part" or "Person" in tree.words[word].features:
            return False
        if tense := tree.get_feature(word, "Tense"):
            return tense == "Past"
        return bool(tree.get_feature(word, "Gender")) and not tree.get_feature(word, "Aspect")

    def _find_dependents_of_earlier_conjunct(self) -> dict[int, Relation]:
        """UD attaches to the first conjunct what all of them share: "sliced and wrapped bread"."""
        tree, shared = self.tree, {}
        for head in () if self.has_dependent(*SUBJECTS) else self.conjuncts[1:]:
            first_subject = min(tree.get_dependents(head, *SUBJECTS), default=0)
            for word in tree.get_dependents(head, *_SHAREABLE_RELATIONS):
                is_fronted = word < min(first_subject or head, head) and tree.relations[word] in (
                    *MODIFIERS,
                    Relation.DISCOURSE,
                )
                is_outside = word > self.head or (word < head and self._follows_directly(head))
                if (
                    (is_fronted or is_outside)
                    and word != self.relative_pronoun
                    and not tree.is_negative(word)
                ):
                    shared[word] = tree.relations[word]
        return shared

    def _find_dependents_of_later_conjunct(self) -> dict[int, Relation]:
        """The other schemes attach a shared object or agent to the last conjunct."""
        tree = self.tree
        conjuncts = [
            word for word in self.get_dependents(Relation.CONJUNCT) if tree.words[word].pos == "VERB"
        ]
        if not conjuncts or any(word > self.head for word in self.get_dependents(*_SHAREABLE_RELATIONS)):
            return {}
        later = Verb(tree, conjuncts[0])
        if not (later._follows_directly(self.head) and later.passive == self.passive):
            return {}
        # UD 2, whose coordinator depends on the later conjunct, would attach a shared object to the first.
        shares_object = self.has_dependent(Relation.COORDINATOR) and not later.has_dependent(
            Relation.COORDINATOR
        )
        shares_object &= tree.words[self.word].tag == tree.words[later.word].tag
        words = later.get_dependents(Relation.AGENT, *([Relation.OBJECT] if shares_object else []))
        return {word: tree.relations[word] for word in words if word > later.head}

    def _follows_directly(self, head: int) -> bool:
        """Return True if only coordinators and punctuation separate the conjunct `head` from this one."""
        between = self.tree.relations[head + 1 : self.head]
        return bool(between) and all(
            relation in (Relation.COORDINATOR, Relation.PUNCTUATION) for relation in between
        )


def is_dependent_light_verb(tree: Tree, word: int) -> bool:
    """Return True if `word` is a light verb that is attached to its noun, as in Turkish "fark etti"."""
    relation, head = tree.relations[word], tree.heads[word]
    if tree.words[word].pos != "VERB" or not head or tree.words[head].pos == "VERB":
        return False
    # Without the subtype, the verb's inflection tells it from the stem in a compound noun.
    is_inflected = word > head and bool(tree.get_feature(word, "Tense"))
    return relation == Relation.LIGHT_VERB or (relation == Relation.COMPOUND and is_inflected)
