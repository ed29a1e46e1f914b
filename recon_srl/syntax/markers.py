"""The adposition or subordinator of a phrase."""

from recon_srl.syntax.schemes import CanonicalRelation as Relation
from recon_srl.syntax.tree import Tree


def find_marker_words(tree: Tree, head: int) -> list[int]:
    """Return the words of the marker of the phrase `head`: several for "because of", none if it is bare."""
    markers = tree.get_dependents(head, Relation.MARKER)
    if not markers:
        # "When" and "where" are adverbs in some treebanks.
        adverbs = tree.get_dependents(head, Relation.ADVERB) if tree.is_clause(head) else []
        return [word for word in adverbs if tree.is_wh_word(word)][:1]
    words = [markers[0]]
    while (word := words[-1] + 1) < len(tree.words) and _continues_marker(tree, words, word, markers):
        words.append(word)
    return words


def get_marker_name(tree: Tree, words: list[int]) -> str:
    """Return the lemma of a marker of one word, or the joined forms of the `words` of a compound one."""
    if len(words) == 1:
        return tree.get_lemma(words[0])
    return "_".join(tree.words[word].form.lower() for word in words)


def _continues_marker(tree: Tree, words: list[int], word: int, markers: list[int]) -> bool:
    is_adposition = tree.words[words[0]].pos == "ADP"
    if tree.relations[word] == Relation.FIXED and tree.heads[word] in words:
        return is_adposition or tree.words[word].pos not in ("VERB", "AUX")  # which would mark aspect
    return word in markers and tree.words[word].pos == "ADP"
