"""The analysis of sentences into clauses."""

import sys
from collections.abc import Callable, Iterable, Sequence

from recon_srl.common.settings import Settings
from recon_srl.corpus.sentence import Proposition, Sentence
from recon_srl.syntax.clause import Clause, ClauseArgument
from recon_srl.syntax.functions import assign_functions
from recon_srl.syntax.identification import find_propositions, find_small_clause
from recon_srl.syntax.markers import find_marker_words
from recon_srl.syntax.negation import is_negated
from recon_srl.syntax.nouns import Noun
from recon_srl.syntax.referents import find_possessive_referent, find_referent, is_possessive_pronoun
from recon_srl.syntax.repairs import repair_attachments
from recon_srl.syntax.schemes import UNKNOWN, detect_scheme
from recon_srl.syntax.spans import Span, compute_argument_span, compute_contiguous_span, remove_adposition
from recon_srl.syntax.tree import Tree
from recon_srl.syntax.verb import SUBJECTS, Verb

type NounIdentifier = Callable[[Tree], Iterable[Proposition]]


class Syntax(Settings):
    """Analyses the propositions of a sentence, and identifies them first if the corpus marks none.

    Attributes:
        find: Identify predicates and arguments by rule even where the corpus marks them.
        copulas: When identifying predicates, include copulas.
        nouns: Nouns are predicates too: those that the corpus marks, or else those that a model identifies.
    """

    find: bool = False
    copulas: bool = False
    nouns: bool = False

    def analyse(
        self, sentences: Iterable[Sentence], find_nouns: NounIdentifier | None = None
    ) -> list[Clause]:
        """Return the clauses of all `sentences`, in corpus order. `analyse_sentence` gets `find_nouns`."""
        return [clause for sentence in sentences for clause in self.analyse_sentence(sentence, find_nouns)]

    def analyse_sentence(self, sentence: Sentence, find_nouns: NounIdentifier | None = None) -> list[Clause]:
        """Return one clause for each proposition of `sentence`.

        Where predicates are identified and `nouns` is set, `find_nouns` returns the nouns' propositions.
        """
        nouns = sentence.noun_propositions if self.nouns else ()
        if sentence.propositions == () and not nouns and not self.find:
            return []
        tree = Tree(sentence)
        propositions = sentence.propositions
        if propositions is None or self.find:
            tree.add_enhanced_edges(sentence.enhanced_edges)
            repair_attachments(tree)
            propositions = find_propositions(tree, copulas=self.copulas)
            nouns = tuple(find_nouns(tree)) if self.nouns and find_nouns else ()
        clauses = [_build_clause(sentence, Verb(tree, each.predicate), each) for each in propositions]
        if not nouns:
            return clauses
        clauses += [_build_noun_clause(sentence, Noun(tree, each.predicate), each) for each in nouns]
        return sorted(clauses, key=lambda clause: clause.predicate)


def has_known_scheme(sentences: Sequence[Sentence]) -> bool:
    """Return True if at least half of `sentences` match a known dependency scheme."""
    return 2 * sum(detect_scheme(sentence.words) is not UNKNOWN for sentence in sentences) >= len(sentences)


def _build_clause(sentence: Sentence, verb: Verb, proposition: Proposition) -> Clause:
    tree, words = verb.tree, proposition.arguments
    contents = [_get_content_word(verb, word) for word in words]
    known_scheme = tree.scheme is not UNKNOWN
    functions = (
        assign_functions(verb, contents) if known_scheme else [tree.words[word].relation for word in words]
    )
    return Clause(
        sentence,
        verb.word,
        proposition.lemma,
        # Only the adjacent words, so that the text of a separable verb does not cover its arguments.
        compute_contiguous_span(verb.word, proposition.spans.get(verb.word, ())),
        tuple(
            _build_argument(verb, proposition, *each) for each in zip(words, contents, functions, strict=True)
        ),
        passive=verb.passive,
        has_subject=verb.has_dependent(*SUBJECTS),
        known_scheme=known_scheme,
        negated=is_negated(verb),
    )


def _build_argument(
    verb: Verb, proposition: Proposition, word: int, content: int, function: str
) -> ClauseArgument:
    tree = verb.tree
    small_clause = find_small_clause(verb, content)
    if small_clause and tree.phrase_head[small_clause] not in proposition.arguments:
        function = "complement"
    else:
        small_clause = 0
    span = _get_given_span(proposition, word) or compute_argument_span(verb, content, small_clause)
    return _make_argument(tree, word, content, function, span)


def _build_noun_clause(sentence: Sentence, noun: Noun, proposition: Proposition) -> Clause:
    tree, words = noun.tree, proposition.arguments
    contents = [word if tree.content[word] == noun.word else tree.content[word] for word in words]
    known_scheme = tree.scheme is not UNKNOWN
    functions = (
        noun.assign_functions(contents) if known_scheme else [tree.words[word].relation for word in words]
    )
    arguments = []
    for word, content, function in zip(words, contents, functions, strict=True):
        span = _get_given_span(proposition, word) or noun.compute_argument_span(content)
        argument = _make_argument(tree, word, content, function, span)
        if is_possessive_pronoun(tree, content):
            argument = argument._replace(referent=find_possessive_referent(tree, content))
        arguments.append(argument)
    return Clause(
        sentence,
        noun.word,
        proposition.lemma,
        compute_contiguous_span(noun.word, proposition.spans.get(noun.word, ())),
        tuple(arguments),
        has_subject="subject" in functions,
        known_scheme=known_scheme,
        negated=noun.is_negated,
        pos="NOUN",
    )


def _get_given_span(proposition: Proposition, word: int) -> Span | None:
    given = proposition.spans.get(word)
    return (min(given), max(given)) if given else None


def _make_argument(tree: Tree, word: int, content: int, function: str, span: Span) -> ClauseArgument:
    markers = find_marker_words(tree, content)
    return ClauseArgument(
        word,
        content,
        sys.intern(tree.get_lemma(content)),
        sys.intern(function),
        span,
        marker=max(markers, key=lambda marker: len(tree.words[marker].form), default=0),
        content_span=remove_adposition(tree, content, span) if markers else None,
        referent=find_referent(tree, content) if tree.words[content].pos == "PRON" else None,
    )


def _get_content_word(verb: Verb, word: int) -> int:
    """Return the content word of the phrase `word`, or `word` itself if it is an auxiliary of `verb`."""
    content = verb.tree.content[word]
    return word if content in verb.conjuncts else content
