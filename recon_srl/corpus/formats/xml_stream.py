"""Shared code for the XML formats: detection and safe streaming."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING
from unicodedata import normalize

from recon_srl.common.errors import InputError
from recon_srl.corpus.formats.base import Detector, FileSample, Format
from recon_srl.corpus.source import Source

if TYPE_CHECKING:
    from lxml.etree import _Element as Element
else:
    Element = object

_XML_START_PATTERN = re.compile(rb"<(\?xml|!DOCTYPE|corpus|lexUnit|fullTextAnnotation)\b")


def _iterate_events(source: Source, event: str, tags: Sequence[str]) -> Iterator[Element]:
    from lxml import etree

    with source.open() as stream:
        try:
            # No entity or DTD is fetched, and libxml2's limits on nesting and expansion stay on.
            for _, element in etree.iterparse(
                stream,
                (event,),
                tag=[f"{{*}}{tag}" for tag in tags],
                resolve_entities=False,
                load_dtd=False,
                no_network=True,
                huge_tree=False,
            ):
                yield element
        except etree.XMLSyntaxError as error:
            raise InputError(source.name, error.lineno, f"this is not well-formed XML: {error.msg}") from None


def read_root_element(source: Source) -> Element:
    """Return the root element of `source`. Only its name and attributes are reliable."""
    return next(_iterate_events(source, "start", ["*"]))


def iterate_elements(source: Source, *tags: str) -> Iterator[Element]:
    """Yield the elements of `source` named in `tags`, in any namespace. Each is cleared on resumption."""
    for element in _iterate_events(source, "end", tags):
        yield element
        element.clear()
        while element.getprevious() is not None and element.getparent() is not None:
            del element.getparent()[0]


def get_local_name(element: Element) -> str:
    """Return the tag of `element` without its namespace."""
    return element.tag.rpartition("}")[2]


def get_attribute(element: Element, name: str) -> str:
    """Return the attribute `name` of `element` in NFC with whitespace collapsed, or "" if it is absent."""
    return " ".join(normalize("NFC", element.get(name, "")).split())


def get_required_attribute(file: str, element: Element, name: str) -> str:
    """Return the attribute `name` of `element`. Raise an error that names `file` if it is blank."""
    if not (value := get_attribute(element, name)):
        raise InputError(file, element.sourceline, f"<{get_local_name(element)}> has no {name}")
    return value


@lru_cache(maxsize=1)  # each XML format's detector calls this with the same sample
def detect_root_name(sample: FileSample) -> str | None:
    """Return the local name of the root element of `sample`, or None if the file is not XML."""
    if sample.suffix == ".xml" or _XML_START_PATTERN.match(
        sample.first_bytes.removeprefix(BOM_UTF8).lstrip()
    ):
        return get_local_name(read_root_element(sample.source))
    return None


UNSUPPORTED_XML = Format(
    name="xml",
    detector=Detector(matches_signature=lambda sample: detect_root_name(sample) is not None, priority=-1),
    refusal="this XML is not SALSA, nor a FrameNet lexical unit or full text",
)
