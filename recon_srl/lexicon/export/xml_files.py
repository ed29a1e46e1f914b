"""Helpers shared by the XML exports."""

from collections.abc import Callable, Iterable
from pathlib import Path

from lxml import etree

from recon_srl.lexicon.escaping import escape_xml_text, make_identifier
from recon_srl.lexicon.naming import UniqueNames

type Element = etree._Element


def add_element(
    parent: Element | None, tag: str, text: str | None = None, /, **attributes: object
) -> Element:
    """Return a new `tag` element with `text` and `attributes`, appended to `parent` unless it is None."""
    escaped_attributes = {name: escape_xml_text(str(value)) for name, value in attributes.items()}
    element = (
        etree.Element(tag, escaped_attributes)
        if parent is None
        else etree.SubElement(parent, tag, escaped_attributes)
    )
    if text is not None:
        element.text = escape_xml_text(text)
    return element


def write_xml(root: Element, path: Path) -> None:
    """Write the tree `root` to `path` as indented UTF-8 XML, creating parent directories."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True))


def make_unique_identifiers(
    names: Iterable[str], convert_name: Callable[[str], str] = make_identifier
) -> dict[str, str]:
    """Map each of `names` to a unique identifier from `convert_name`; unchanged names have priority."""
    unique_names = UniqueNames()
    ordered_names = sorted(names, key=lambda name: convert_name(name) != name)
    return {name: unique_names.reserve_name(convert_name(name), separator="_") for name in ordered_names}
