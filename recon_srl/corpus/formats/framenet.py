"""FrameNet XML: the sentences of a lexical unit or of a full text, annotated by character offsets."""

import logging
import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from pathlib import Path
from unicodedata import normalize

from recon_srl.common.errors import InputError
from recon_srl.corpus.formats.base import Detector, Format
from recon_srl.corpus.formats.conll_table import is_id
from recon_srl.corpus.formats.spans import Span, Target, annotate_spans
from recon_srl.corpus.formats.tokenized import build_tokenized_passage
from recon_srl.corpus.formats.xml_stream import (
    Element,
    detect_root_name,
    get_attribute,
    get_local_name,
    get_required_attribute,
    iterate_elements,
    read_root_element,
)
from recon_srl.corpus.parsing.parser import UnparsedPassage
from recon_srl.corpus.source import Source, capture_input_error
from recon_srl.corpus.tags import is_predicate_pos

logger = logging.getLogger(__name__)

_CORE_TYPES = ("Core", "Core-Unexpressed")
_ROOT_NAMES = ("lexUnit", "fullTextAnnotation")
_UNIVERSAL_POS = {"v": "VERB", "n": "NOUN", "a": "ADJ", "adv": "ADV", "prep": "ADP"}


def find_definitions(source: Source) -> Path:
    """Return the directory of frame definitions in the release that `source` belongs to."""
    return source.path.resolve().parent.parent / "frame"


def read_framenet(
    source: Source, is_included: Callable[[Target], bool] | None = None
) -> Iterator[UnparsedPassage | InputError]:
    """Yield a passage, or an error, for each sentence of `source` that has an annotated predicate.

    Only core frame elements are kept as arguments, and only the targets that `is_included` accepts.
    """
    document = _Document(source, is_included)
    sentence_number = 0
    for element in iterate_elements(source, "header", "sentence"):
        if get_local_name(element) == "header":
            document.read_header(element)
        else:
            sentence_number += 1
            if item := capture_input_error(document.build_passage, element, sentence_number):
                yield item
    if undefined_frames := [
        frame for frame, core_roles in document.core_roles_by_frame.items() if core_roles is None
    ]:
        message = "%s: %d frames are not defined in ../frame, so all their elements are kept, core or not"
        logger.warning(message, source.name, len(undefined_frames))


def _strip_unit_hints(unit: str) -> str:
    """Return `unit` without bracketed hints: "abide" for "abide (by)", "brush" for "brush [hair]"."""
    return " ".join(re.sub(r"\([^()]*\)|\[[^][]*\]", " ", unit).split())


@lru_cache(maxsize=2048)
def _read_core_elements(definition: Path) -> frozenset[str]:
    elements = iterate_elements(Source.from_path(definition), "FE")
    return frozenset(get_attribute(role, "name") for role in elements if role.get("coreType") in _CORE_TYPES)


class _Document:
    def __init__(self, source: Source, is_included: Callable[[Target], bool] | None) -> None:
        self.is_included = is_included
        self.file = source.name
        self.definitions = find_definitions(source)
        # A lexical unit's file names its unit and frame once; a full text does so in each annotation set.
        root = read_root_element(source)
        self.unit, self.frame = get_attribute(root, "name"), get_attribute(root, "frame")
        self.core_roles_by_frame: dict[str, frozenset[str] | None] = {}

    def read_header(self, header: Element) -> None:
        if roles := header.findall("{*}frame/{*}FE"):
            self.core_roles_by_frame[self.frame] = frozenset(
                get_attribute(role, "name") for role in roles if role.get("type") in _CORE_TYPES
            )

    def is_core(self, frame: str, role: str) -> bool:
        if frame not in self.core_roles_by_frame:
            definition = self.definitions / f"{frame}.xml"
            is_defined = re.fullmatch(r"[\w.-]{1,100}", frame, re.ASCII) and definition.is_file()
            self.core_roles_by_frame[frame] = _read_core_elements(definition) if is_defined else None
        core_roles = self.core_roles_by_frame[frame]
        return core_roles is None or role in core_roles

    def build_passage(self, element: Element, sentence_number: int) -> UnparsedPassage | None:
        tokens = list(re.finditer(r"\S+", element.findtext("{*}text") or ""))
        targets = [
            t
            for annotation in element.iterfind("{*}annotationSet")
            if (t := self.parse_target(annotation, tokens)) and (not self.is_included or self.is_included(t))
        ]
        if not targets:
            return None
        if self.unit:  # an exemplar illustrates one use of its lexical unit
            del targets[1:]
        forms = [normalize("NFC", token[0]) for token in tokens]
        annotate_sentence = partial(annotate_spans, targets=targets)
        return build_tokenized_passage(
            self.file,
            element.sourceline,
            sentence_number,
            get_attribute(element, "ID"),
            forms,
            annotate_sentence,
        )

    def parse_target(self, annotation: Element, tokens: Sequence[re.Match[str]]) -> Target | None:
        name, _, unit_pos = (get_attribute(annotation, "luName") or self.unit).rpartition(".")
        pos = _UNIVERSAL_POS.get(unit_pos, "X")
        if not is_predicate_pos(pos) or annotation.get("status") == "UNANN":
            return None
        frame = self.frame or get_required_attribute(self.file, annotation, "frameName")
        span = tuple(
            sorted({i for _, words in self.iterate_labels(annotation, "Target", tokens) for i in words})
        )
        lemma = _strip_unit_hints(name).replace(" ", "_")
        if not span or not lemma:
            return None
        roles = [
            (role, words)
            for role, words in self.iterate_labels(annotation, "FE", tokens)
            if self.is_core(frame, role)
        ]
        # The head of an English compound noun is its last word.
        return Target(span[-1 if pos == "NOUN" else 0], lemma, pos, span, frame, roles)

    def iterate_labels(
        self, annotation: Element, layer: str, tokens: Sequence[re.Match[str]]
    ) -> Iterator[tuple[str, Span]]:
        """Yield the name and span of each label in `layer`, except null instantiations (no offsets)."""
        for label in annotation.iterfind(f"{{*}}layer[@name='{layer}'][@rank='1']/{{*}}label[@start]"):
            start, end = label.get("start"), label.get("end", "")
            if not (is_id(start) and is_id(end)):
                message = f"expected character offsets as start and end, found {start!r:.20} and {end!r:.20}"
                raise InputError(self.file, label.sourceline, message)
            start_offset, end_offset = int(start), int(end)
            words = tuple(
                i
                for i, token in enumerate(tokens, 1)
                if token.start() <= end_offset and token.end() > start_offset
            )
            yield get_required_attribute(self.file, label, "name"), words


def _list_definition_files(sources: Sequence[Source]) -> Iterator[Path]:
    xml_sources = (source for source in sources if source.uncompressed_name.suffix.lower() == ".xml")
    for directory in set(map(find_definitions, xml_sources)):
        yield from directory.glob("*.xml")


FRAMENET = Format(
    name="framenet",
    suffixes=(".xml",),
    detector=Detector(matches_signature=lambda sample: detect_root_name(sample) in _ROOT_NAMES),
    read=lambda source, _: read_framenet(source),
    list_auxiliary_files=lambda sources, _: _list_definition_files(sources),
)
