"""SALSA XML: frames whose targets and elements point at the nodes of TIGER constituency graphs."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from recon_srl.common.errors import InputError
from recon_srl.corpus.formats.base import Detector, Format
from recon_srl.corpus.formats.spans import Span, Target, annotate_spans
from recon_srl.corpus.formats.tokenized import build_tokenized_passage
from recon_srl.corpus.formats.xml_stream import (
    Element,
    detect_root_name,
    get_attribute,
    get_required_attribute,
    iterate_elements,
)
from recon_srl.corpus.parsing.parser import UnparsedPassage
from recon_srl.corpus.sentence import AnnotatedSentence, Sentence
from recon_srl.corpus.source import Source, capture_input_error
from recon_srl.corpus.tags import get_universal_pos, is_predicate_pos
from recon_srl.corpus.tree import compute_depths, find_span_head


class _Frame(NamedTuple):
    name: str
    lemma: str  # can be empty
    span: Span
    elements: list[tuple[str, Span]]


class _Graph:
    """The words under each node. Secondary edges share a word with another phrase, and are not followed."""

    def __init__(self, file: str, sentence: Element) -> None:
        self.file = file
        self.terminals = sentence.findall("{*}graph/{*}terminals/{*}t")
        self.word_ids = {terminal.get("id"): i for i, terminal in enumerate(self.terminals, 1)}
        self.children = {
            phrase.get("id"): [edge.get("idref") for edge in phrase.iterfind("{*}edge")]
            for phrase in sentence.iterfind("{*}graph/{*}nonterminals/{*}nt")
        }
        # A part of a split compound stands for the whole word.
        for word in sentence.iterfind(".//{*}splitword"):
            self.children.update({part.get("id"): [word.get("idref")] for part in word.iterfind("{*}part")})

    def get_span(self, element: Element) -> Span:
        """Return the word ids under the nodes of `element`, omitting nodes of other sentences."""
        pending_nodes = [
            get_required_attribute(self.file, node, "idref") for node in element.iterfind("{*}fenode")
        ]
        visited_nodes = set()
        while pending_nodes:
            if (node := pending_nodes.pop()) not in visited_nodes:
                visited_nodes.add(node)
                pending_nodes.extend(self.children.get(node, ()))
        return tuple(sorted(self.word_ids[node] for node in visited_nodes if node in self.word_ids))


def read_salsa(source: Source) -> Iterator[UnparsedPassage | InputError]:
    """Yield each sentence of `source` as a tokenized passage to be parsed, or its error."""
    for sentence_number, element in enumerate(iterate_elements(source, "s"), 1):
        yield capture_input_error(_build_passage, source.name, element, sentence_number)


def _build_passage(file: str, element: Element, sentence_number: int) -> UnparsedPassage:
    graph = _Graph(file, element)
    forms = [get_required_attribute(file, terminal, "word") for terminal in graph.terminals]
    lemmas = [get_attribute(terminal, "lemma") for terminal in graph.terminals]
    tags = [get_attribute(terminal, "pos") for terminal in graph.terminals]
    frames = [
        _Frame(
            get_required_attribute(file, frame, "name"),
            get_attribute(target, "lemma"),
            graph.get_span(target),
            [
                (get_required_attribute(file, role, "name"), graph.get_span(role))
                for role in frame.iterfind("{*}fe")
            ],
        )
        for frame in element.iterfind("{*}sem/{*}frames/{*}frame")
        for target in frame.findall("{*}target")[:1]
    ]

    def annotate_sentence(sentence: Sentence) -> AnnotatedSentence:
        words = tuple(
            word._replace(lemma=lemma) if lemma not in ("", "--", "<unknown>") else word
            for word, lemma in zip(sentence.words, lemmas, strict=True)
        )
        depths, targets = compute_depths(words), []
        for frame in frames:
            pos_by_id = {i: get_universal_pos(tags[i - 1], words[i - 1].pos) for i in frame.span}
            if candidate_ids := [i for i, pos in pos_by_id.items() if is_predicate_pos(pos)]:
                verb_ids = [i for i in candidate_ids if pos_by_id[i] == "VERB"]
                predicate = find_span_head(verb_ids or candidate_ids, words, depths)
                particles = [words[i - 1].form for i in frame.span if tags[i - 1] in ("PTKVZ", "RP")]
                lemma = "_".join(frame.lemma.split() or [words[predicate - 1].lemma, *particles])
                targets.append(
                    Target(predicate, lemma, pos_by_id[predicate], frame.span, frame.name, frame.elements)
                )
        return annotate_spans(replace(sentence, words=words), targets)

    return build_tokenized_passage(
        file, element.sourceline, sentence_number, get_attribute(element, "id"), forms, annotate_sentence
    )


SALSA = Format(
    name="salsa",
    suffixes=(".xml",),
    detector=Detector(matches_signature=lambda sample: detect_root_name(sample) == "corpus"),
    read=lambda source, _: read_salsa(source),
)
