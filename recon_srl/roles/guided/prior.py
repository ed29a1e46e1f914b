"""The prior distribution over each argument's role options, from syntax and the seed words."""

from collections import Counter
from collections.abc import Mapping, Sequence
from copy import deepcopy
from enum import IntEnum
from typing import NamedTuple, Self, TypedDict

import numpy as np

from recon_srl.syntax.clause import Clause, ClauseArgument

# The encoder keeps the role that syntax suggests, or reassigns the argument to the object role or the
# time role. One option for every other seeded role follows these.
KEEP_OPTION, OBJECT_OPTION, TIME_OPTION = range(3)


class PriorConstants(TypedDict):
    """The parameters of `compute_prior`. A model saves the values that it was trained with."""

    undergoer_probability: float  # that an intransitive subject has the object role
    intransitive_undergoer_probability: float  # the same, for a verb that seldom takes an object
    time_probability: float  # that a modifier has the time role
    anchored_time_probability: float  # the same, for a function in `time_anchor_functions`
    seeded_probability: float  # that a modifier has a seeded role, divided by the number of such roles
    seeded_marker_time_probability: float  # that a modifier whose marker is a seed word has the time role
    time_anchor_functions: list[str]


_PRIOR_CONSTANTS = PriorConstants(
    undergoer_probability=0.15,
    intransitive_undergoer_probability=0.8,
    time_probability=0.1,
    anchored_time_probability=0.8,
    seeded_probability=0.02,
    seeded_marker_time_probability=1e-6,
    # Bare nouns that modify a verb are temporal in many languages: "left last week", "kam jeden Tag".
    time_anchor_functions=["oblique", "oblique+acc", "oblique+nom", "time"],
)


def get_prior_constants() -> PriorConstants:
    """Return a copy of the constants for training a new model."""
    return deepcopy(_PRIOR_CONSTANTS)


class ArgumentCategory(IntEnum):
    """An argument's syntactic category, which dominates its embedding but is a weak predictor of its role."""

    CORE = 0
    OBLIQUE = 1
    ADVERB = 2
    CLAUSE = 3
    OTHER = 4


_CATEGORY_BY_FUNCTION = {
    **dict.fromkeys(("subject", "object", "recipient"), ArgumentCategory.CORE),
    **dict.fromkeys(("oblique", "time"), ArgumentCategory.OBLIQUE),
    "adverb": ArgumentCategory.ADVERB,
    "clause": ArgumentCategory.CLAUSE,
}


class ArgumentColumns(NamedTuple):
    """The arguments of a corpus in columnar form: each field has one element per argument."""

    arguments: list[ClauseArgument]
    clause_indices: np.ndarray  # indices into the clauses of the corpus
    verb_lemmas: list[str]  # values of `Clause.key`
    marker_lemmas: list[str]  # empty for an argument without a marker
    categories: np.ndarray  # values of `ArgumentCategory`
    intransitive_mask: np.ndarray  # True for the subject of a clause with no object: agent or undergoer

    @classmethod
    def from_clauses(cls, clauses: Sequence[Clause]) -> Self:
        """Return the columns of the arguments of `clauses`, in corpus order."""
        pairs = [(clause, argument) for clause in clauses for argument in clause.arguments]
        clause_indices = np.repeat(np.arange(len(clauses)), [len(clause.arguments) for clause in clauses])
        transitive_mask = np.array(
            [
                clause.passive
                or any(argument.function in ("object", "complement") for argument in clause.arguments)
                for clause in clauses
            ],
            bool,
        )
        categories = [
            _CATEGORY_BY_FUNCTION.get(
                argument.function.partition(":")[0].partition("+")[0], ArgumentCategory.OTHER
            )
            if clause.known_scheme
            else ArgumentCategory.OTHER
            for clause, argument in pairs
        ]
        subject_mask = np.array(
            [clause.known_scheme and argument.function == "subject" for clause, argument in pairs], bool
        )
        return cls(
            [argument for _, argument in pairs],
            clause_indices,
            [clause.key for clause, _ in pairs],
            [
                clause.sentence.get_word(argument.marker).lemma.lower() if argument.marker else ""
                for clause, argument in pairs
            ],
            np.array(categories, np.int64),
            subject_mask & ~transitive_mask[clause_indices],
        )

    def get_function_mask(self, *functions: str) -> np.ndarray:
        """Return a boolean mask of the arguments whose deep function is in `functions`."""
        return np.array([argument.function in functions for argument in self.arguments], bool)

    @property
    def modifier_mask(self) -> np.ndarray:
        """A boolean mask of the obliques, adverbs and adverbial clauses."""
        return np.isin(
            self.categories, (ArgumentCategory.OBLIQUE, ArgumentCategory.ADVERB, ArgumentCategory.CLAUSE)
        )

    def get_time_anchor_mask(self, constants: PriorConstants) -> np.ndarray:
        """Return a boolean mask of the modifiers with a time anchor function of `constants`."""
        return self.get_function_mask(*constants["time_anchor_functions"]) & self.modifier_mask

    def find_intransitive_verbs(self) -> list[str]:
        """Return the verb lemmas that seldom take an object. All subjects of such a verb share one role."""
        verbs = np.array(self.verb_lemmas, object)
        object_counts = Counter(verbs[self.get_function_mask("object", "complement")])
        intransitive_counts = Counter(verbs[self.intransitive_mask])
        return [
            verb
            for verb, count in intransitive_counts.items()
            if count >= 3 and object_counts[verb] <= 0.3 * count
        ]


def compute_prior(
    columns: ArgumentColumns,
    alternating_mask: np.ndarray,
    seeds: Mapping[str, Sequence[str]],
    constants: PriorConstants,
) -> np.ndarray:
    """Compute the prior probability of each role option of each argument.

    Args:
        columns: The arguments.
        alternating_mask: [argument], False if the argument's verb seldom takes an object.
        seeds: The seed words of each option from `TIME_OPTION` on. Its first key is "time".
        constants: The probabilities and the time anchor functions.

    Returns:
        [argument, option], with 0 for an unavailable option.
    """
    probabilities = np.zeros((len(columns.categories), TIME_OPTION + len(seeds)), np.float32)
    probabilities[:, OBJECT_OPTION] = columns.intransitive_mask * np.where(
        alternating_mask, constants["undergoer_probability"], constants["intransitive_undergoer_probability"]
    )
    modifier_mask = columns.modifier_mask
    probabilities[modifier_mask, TIME_OPTION:] = constants["seeded_probability"] / len(seeds)
    probabilities[modifier_mask, TIME_OPTION] = np.where(
        columns.get_time_anchor_mask(constants),
        constants["anchored_time_probability"],
        constants["time_probability"],
    )[modifier_mask]
    probabilities[:, KEEP_OPTION] = 1 - probabilities.sum(1)
    option_by_seed_word = {
        word.lower(): option for option, words in enumerate(seeds.values(), TIME_OPTION) for word in words
    }
    seedable_mask = modifier_mask | columns.get_function_mask("discourse", "particle")
    for index in np.flatnonzero(seedable_mask) if option_by_seed_word else ():
        if option := option_by_seed_word.get(columns.arguments[index].lemma):
            probabilities[index] = np.arange(probabilities.shape[1]) == option
        elif option := option_by_seed_word.get(columns.marker_lemmas[index]):
            # Keep the time option available: "in" can seed a location role, but "in May" is temporal.
            probabilities[index] = np.arange(probabilities.shape[1]) == option
            probabilities[index, TIME_OPTION] += constants["seeded_marker_time_probability"]
    return probabilities
