"""The groups and features of the log-linear models.

A saved model holds hashes of these strings, so changing one needs a new format version.
"""

from collections.abc import Iterable, Sequence, Set
from functools import lru_cache
from hashlib import blake2b
from itertools import groupby
from typing import NamedTuple

import numpy as np

from recon_srl.distillation.classifier import Instances
from recon_srl.syntax.clause import Clause, ClauseArgument
from recon_srl.syntax.features import extract_argument_features, extract_predicate_features, list_children


class ArgumentGrouper(NamedTuple):
    """Groups arguments by what restricts their role: the function, `seed_words` and `intransitive_verbs`."""

    seed_words: Set[str] = frozenset()
    intransitive_verbs: Set[str] = frozenset()

    def get_groups(self, clause: Clause, argument: ClauseArgument) -> tuple[str, ...]:
        """Return the kind of `argument` in `clause`, such as "oblique:to", and then its backoff groups.

        An argument whose lemma or marker is a seed word has a kind for that word, and no backoff.
        """
        function = argument.function
        if function == "subject":
            if _is_transitive(clause):
                return "subject", "*"
            groups = "subject\tintransitive", "*"
            return (
                (f"subject\tverb={clause.key}", *groups) if clause.key in self.intransitive_verbs else groups
            )
        if self.seed_words:
            words = argument.lemma, _get_marker(clause, argument)
            if seeds := [word for word in words if word in self.seed_words]:
                return ("\t".join([function, *seeds]),)
        kind = f"{function}:{argument.lemma}" if function in ("adverb", "particle") else function
        return kind, function.partition(":")[0].partition("+")[0] + ":*", "*"


def build_argument_instances(clauses: Sequence[Clause], grouper: ArgumentGrouper) -> Instances:
    """Return an instance for each argument of `clauses`, in corpus order, grouped by `grouper`."""
    pairs = [(index, argument) for index, clause in enumerate(clauses) for argument in clause.arguments]
    clause_keys = _hash_clauses(clauses)

    @lru_cache(maxsize=1)
    def analyse_clause(index: int) -> tuple[list[list[int]], list[str]]:
        children = list_children(clauses[index].sentence)
        return children, extract_predicate_features(clauses[index], children)

    def extract_features(index: int) -> list[str]:
        clause_index, argument = pairs[index]
        children, predicate_features = analyse_clause(clause_index)
        return predicate_features + _extract_role_features(clauses[clause_index], argument, children)

    return Instances(
        [grouper.get_groups(clauses[index], argument) for index, argument in pairs],
        clause_keys[[index for index, _ in pairs]] + np.array([each.id for _, each in pairs], np.uint64),
        extract_features,
    )


def build_predicate_instances(clauses: Sequence[Clause]) -> Instances:
    """Return an instance for each of `clauses`, whose group is its predicate."""
    return Instances(
        [(clause.key,) for clause in clauses],
        _hash_clauses(clauses),
        lambda index: _extract_sense_features(clauses[index]),
    )


def _extract_role_features(clause: Clause, argument: ClauseArgument, children: list[list[int]]) -> list[str]:
    """Return the argument's own patterns, and conjunctions with its deep function."""
    function, word = argument.function, clause.sentence.get_word(argument.content)
    dependents = [clause.sentence.get_word(word_id) for word_id in children[argument.content][:8]]
    shape = "".join(
        "0" if letter.isdigit() else "a" if letter.isalpha() else letter for letter in word.form[:8]
    )
    return [
        *extract_argument_features(clause, argument.id, children),
        f"function={function}",
        f"content={argument.lemma}",
        f"content_suffix={argument.lemma[-3:]}",
        f"content_shape={word.pos} {shape}",
        f"function_verb={function} {clause.key}",
        f"function_content={function} {argument.lemma}",
        f"function_pos={function} {word.pos} {word.tag}",
        f"verb_content={clause.key} {argument.lemma}",
        f"verb_valence={clause.key} {_format_valence(clause)}",
        f"function_valence={function} {_format_valence(clause)}",
        *(f"dependent={dependent.lemma.lower()}" for dependent in dependents),
    ]


def _extract_sense_features(clause: Clause) -> list[str]:
    """Return the predicate's patterns, its arguments and its context, each conjoined with the predicate."""
    sentence, position = clause.sentence, clause.predicate - 1
    word, words = sentence.words[position], sentence.words
    features = extract_predicate_features(clause, list_children(sentence))
    features += [f"form={word.form.lower()}", f"valence={_format_valence(clause)}"]
    features.append(f"parent={sentence.get_word(word.head).lemma.lower() if word.head else ''}")
    for argument in clause.arguments:
        function = argument.function
        features += function, f"{function}={argument.lemma}", f"{function}/{words[argument.content - 1].pos}"
    for offset in -2, -1, 1, 2:
        if 0 <= position + offset < len(words):
            neighbour = words[position + offset]
            features += f"{offset}={neighbour.form.lower()}", f"{offset}/{neighbour.pos} {neighbour.tag}"
    context = words[max(0, position - 8) : position + 9]
    features += dict.fromkeys(f"context={neighbour.lemma.lower()}" for neighbour in context)
    key = clause.key
    return [f"{key}\t{feature}" for feature in features]


def _format_valence(clause: Clause) -> str:
    return " ".join(sorted({argument.function for argument in clause.arguments}))


def _is_transitive(clause: Clause) -> bool:
    return clause.passive or any(
        argument.function in ("object", "complement") for argument in clause.arguments
    )


def _get_marker(clause: Clause, argument: ClauseArgument) -> str:
    return clause.sentence.get_word(argument.marker).lemma.lower() if argument.marker else ""


def _hash_clauses(clauses: Iterable[Clause]) -> np.ndarray:
    """Return a 64-bit hash of each clause's word forms, predicate and deep functions."""
    digests = bytearray()
    for _, group in groupby(clauses, lambda clause: id(clause.sentence)):
        sentence_clauses = list(group)
        text = "\t".join([word.form for word in sentence_clauses[0].sentence.words])
        sentence_hash = blake2b(text.encode(errors="surrogatepass"), digest_size=8)
        for clause in sentence_clauses:
            clause_hash = sentence_hash.copy()
            description = f"\n{clause.predicate} {clause.key} {_format_valence(clause)}"
            clause_hash.update(description.encode(errors="surrogatepass"))
            digests += clause_hash.digest()
    return np.frombuffer(digests, "<u8")
