"""The log-linear models' 14 feature patterns, after Johansson and Nugues (2008)."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from recon_srl.corpus.sentence import Sentence
from recon_srl.syntax.clause import Clause


def extract_paper_features(clauses: Sequence[Clause]) -> Iterator[list[str]]:
    """Yield the 19 features of each argument of `clauses`.

    Five of the 14 patterns produce two features: a word form and a part of speech.
    """
    for _, group in groupby(clauses, lambda clause: id(clause.sentence)):
        sentence_clauses = list(group)
        children = list_children(sentence_clauses[0].sentence)
        for clause in sentence_clauses:
            predicate_features = extract_predicate_features(clause, children)
            for argument in clause.arguments:
                yield predicate_features + extract_argument_features(clause, argument.id, children)


def list_children(sentence: Sentence) -> list[list[int]]:
    """Return the ids of the dependents of each word id of `sentence`, and of the root, 0."""
    children: list[list[int]] = [[] for _ in range(len(sentence.words) + 1)]
    for child_id, word in enumerate(sentence.words, 1):
        children[word.head].append(child_id)
    return children


def extract_predicate_features(clause: Clause, children: list[list[int]]) -> list[str]:
    """Return the features of the predicate of `clause`. `children` is the result of `list_children`."""
    get_word = clause.sentence.get_word
    return [
        f"lemma={clause.lemma}",
        f"predicate_pos={_get_tag(clause.sentence, clause.predicate)}",
        f"passive={clause.passive}",
        f"predicate_relation={get_word(clause.predicate).relation}",
        "dependents="
        + " ".join(sorted({get_word(child_id).relation for child_id in children[clause.predicate]})),
        f"has_subject={clause.has_subject}",
    ]


def extract_argument_features(clause: Clause, argument_id: int, children: list[list[int]]) -> list[str]:
    """Return the features of the word `argument_id` in `clause`, given its sentence's `children`."""
    sentence = clause.sentence
    dependents, siblings = children[argument_id], children[sentence.get_word(argument_id).head]
    sibling_index = siblings.index(argument_id)
    neighbours = {
        "argument": [argument_id],
        "leftmost": dependents[:1],
        "rightmost": dependents[-1:],
        "left_sibling": siblings[max(0, sibling_index - 1) : sibling_index],
        "right_sibling": siblings[sibling_index + 1 : sibling_index + 2],
    }
    features = [
        f"before={argument_id < clause.predicate}",
        f"path={format_dependency_path(sentence, clause.predicate, argument_id)}",
        f"relation={sentence.get_word(argument_id).relation}",
    ]
    for name, word_ids in neighbours.items():
        features.append(f"{name}_word={sentence.get_word(word_ids[0]).form.lower() if word_ids else ''}")
        features.append(f"{name}_pos={_get_tag(sentence, word_ids[0]) if word_ids else ''}")
    return features


def _get_tag(sentence: Sentence, word_id: int) -> str:
    word = sentence.get_word(word_id)
    return word.pos if word.tag == "_" else word.tag


def format_dependency_path(sentence: Sentence, start_id: int, end_id: int) -> str:
    """Return the relations from `start_id` to `end_id` in `sentence`, with "^" upwards and "/" downwards."""
    start_path, end_path = _get_path_to_root(sentence, start_id), _get_path_to_root(sentence, end_id)
    steps = [f"^{sentence.get_word(word_id).relation}" for word_id in start_path if word_id not in end_path]
    return "".join(
        steps
        + [
            f"/{sentence.get_word(word_id).relation}"
            for word_id in reversed(end_path)
            if word_id not in start_path
        ]
    )


def _get_path_to_root(sentence: Sentence, word_id: int) -> dict[int, None]:
    """Return the word ids from `word_id` up to the root, as an ordered set."""
    path: dict[int, None] = {}
    while word_id:
        path[word_id] = None
        word_id = sentence.get_word(word_id).head
    return path
