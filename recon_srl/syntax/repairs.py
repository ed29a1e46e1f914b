"""Corrections of the attachments that spaCy's English parsers most often get wrong."""

from itertools import pairwise

from recon_srl.syntax.schemes import SPACY_ENGLISH
from recon_srl.syntax.schemes import CanonicalRelation as Relation
from recon_srl.syntax.tree import Tree
from recon_srl.syntax.verb import CLAUSAL_COMPLEMENTS


def repair_attachments(tree: Tree) -> None:
    """Reattach words of `tree` in place, if it is in the scheme of spaCy's English models."""
    if tree.scheme is not SPACY_ENGLISH:
        return
    for head in list(tree.iterate_descendants(0))[1:]:
        if len(tree.children[head]) > 1:
            _join_hyphenated_words(tree, head)
            _lower_final_modifiers(tree, head)


def _join_hyphenated_words(tree: Tree, head: int) -> None:
    """The parser gives each token of "e-mail" or "co-founder" the relation of the whole word."""
    for left, right in pairwise(tree.children[head].copy()):
        has_hyphen = "-" in (tree.words[left].form, tree.words[right].form)
        if (
            right == left + 1
            and has_hyphen
            and tree.words[left].relation == tree.words[right].relation != "punct"
        ):
            tree.reattach(left, right, Relation.COMPOUND)


def _lower_final_modifiers(tree: Tree, head: int) -> None:
    """A modifier after a complement clause nearly always belongs to it: "wants [to buy if it falls]"."""
    clause = 0
    for word in tree.children[head].copy():
        relation = tree.relations[word]
        if word > head and relation in CLAUSAL_COMPLEMENTS and tree.words[word].pos == "VERB":
            clause = word
        elif clause and relation in (Relation.CLAUSE, Relation.OBLIQUE):
            separators = [
                each for each in tree.get_dependents(head, Relation.PUNCTUATION) if clause < each < word
            ]
            for each in (*separators, word):
                tree.reattach(each, clause, tree.relations[each])
        elif relation != Relation.PUNCTUATION:
            clause = 0
