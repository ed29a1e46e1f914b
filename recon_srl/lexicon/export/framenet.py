"""The layout of a FrameNet 1.7 release: indexes, a file for each frame and one for each lexical unit."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain, count
from pathlib import Path

from recon_srl.corpus.labels import Argument, Label
from recon_srl.lexicon.entries import Frame, take_first
from recon_srl.lexicon.escaping import escape_xml_text, make_identifier
from recon_srl.lexicon.examples import get_text_spans, group_labels_by_predicate, rank_examples
from recon_srl.lexicon.export.xml_files import Element, add_element, make_unique_identifiers, write_xml
from recon_srl.lexicon.inventory import Lexicon

NAMESPACE = "http://framenet.icsi.berkeley.edu"
CREATION_DATE = "01/01/1970 00:00:00 UTC Thu"  # required by the schemas; fixed, for reproducible files
CREATION_ATTRIBUTES = {"cBy": "recon-srl", "cDate": CREATION_DATE}
PLACEHOLDER_ELEMENT_NAME = "Unspecified"
LEXICAL_UNIT_STATUS = "Created"
FRAME_ELEMENT_COLOURS = ["1D4ED8", "C2410C", "15803D", "A21CAF", "0E7490", "A16207", "BE123C", "6D28D9"]
GRAMMATICAL_FUNCTIONS = {"subject": "Ext", "object": "Obj"}  # every other function maps to "Dep"
README_TEXT = "A lexicon induced by recon-srl, in the layout of FrameNet 1.7. Its annotation is automatic.\n"


def write_framenet(lexicon: Lexicon, labels: Sequence[Label], output_directory: Path) -> None:
    """Write `lexicon` to `output_directory` in FrameNet 1.7 layout, with examples from `labels`."""
    writer = _ReleaseWriter(lexicon, output_directory)
    identifiers = make_unique_identifiers((frame.name for frame in lexicon), partial(_convert_name, "Frame"))
    for frame, labels_by_predicate in group_labels_by_predicate(lexicon, labels):
        writer.add_frame(frame, identifiers[frame.name], labels_by_predicate)
    writer.write_indexes()


class _ReleaseWriter:
    """Writes the files of a release of `lexicon` to `output_directory` and assigns sequential XML ids."""

    def __init__(self, lexicon: Lexicon, output_directory: Path) -> None:
        self._lexicon = lexicon
        self._output_directory = output_directory
        self._frame_index, self._lexical_unit_index = _create_root("frameIndex"), _create_root("luIndex")
        legend = add_element(self._lexical_unit_index, "legend")
        add_element(legend, "statusType", name=LEXICAL_UNIT_STATUS, description="Induced automatically.")
        self._frame_ids, self._element_ids, self._lexical_unit_ids = count(1), count(1), count(1)
        self._sentence_ids, self._annotation_ids = count(1), count(1)

    def add_frame(self, frame: Frame, name: str, labels_by_predicate: Mapping[str, Sequence[Label]]) -> None:
        """Write `frame` under `name`, and one lexical unit file for each of `labels_by_predicate`."""
        frame_id = next(self._frame_ids)
        add_element(self._frame_index, "frame", name=name, ID=frame_id)
        root = _create_root("frame", **CREATION_ATTRIBUTES, name=name, ID=frame_id)
        _add_definition(
            root, f"The induced frame {frame.id}, typically of: {', '.join(take_first(frame.predicates, 8))}."
        )
        frame_elements = self._add_frame_elements(root, frame, labels_by_predicate)
        add_element(root, "frameRelation", type="Inherits from")  # the schema requires one, even if empty
        unit_names: set[str] = set()
        for labels in labels_by_predicate.values():
            lemma, pos = labels[0].predicate.lemma, "N" if labels[0].predicate.pos == "NOUN" else "V"
            unit_attributes = {
                "status": LEXICAL_UNIT_STATUS,
                "name": _reserve_unit_name(lemma, pos, unit_names),
                "ID": next(self._lexical_unit_ids),
            }
            examples = rank_examples(labels)
            entry = add_element(
                root,
                "lexUnit",
                **unit_attributes,
                POS=pos,
                lemmaID=unit_attributes["ID"],
                **CREATION_ATTRIBUTES,
            )
            _add_definition(entry, f"The sense of {lemma} in {name}.")
            add_element(entry, "sentenceCount", annotated=len(examples), total=len(labels))
            _add_lexeme(entry, lemma, pos)
            index_attributes = {"frameName": name, "frameID": frame_id, "numAnnotInstances": len(examples)}
            add_element(
                self._lexical_unit_index,
                "lu",
                **unit_attributes,
                **index_attributes,
                hasAnnotation="true" if examples else "false",
            )
            unit_root = _create_root(
                "lexUnit",
                **unit_attributes,
                POS=pos,
                frame=name,
                frameID=frame_id,
                totalAnnotated=len(examples),
            )
            self._populate_lexical_unit(unit_root, lemma, examples, frame_elements)
            write_xml(unit_root, self._output_directory / "lu" / f"lu{unit_attributes['ID']}.xml")
        write_xml(root, self._output_directory / "frame" / f"{name}.xml")

    def write_indexes(self) -> None:
        """Write the frame and lexical unit indexes and the remaining top-level files."""
        write_xml(self._frame_index, self._output_directory / "frameIndex.xml")
        write_xml(self._lexical_unit_index, self._output_directory / "luIndex.xml")
        # FrameNet readers require these files, even if they have no entries.
        write_xml(
            _create_root("frameRelations", XMLCreated=CREATION_DATE),
            self._output_directory / "frRelation.xml",
        )
        write_xml(_create_root("fulltextIndex"), self._output_directory / "fulltextIndex.xml")
        semantic_types = _create_root("semTypes")
        _add_definition(
            add_element(semantic_types, "semType", abbrev="Induced", name="Induced", ID=1),
            "Found automatically.",
        )
        write_xml(semantic_types, self._output_directory / "semTypes.xml")
        (self._output_directory / "README.txt").write_text(README_TEXT, encoding="utf-8")

    def _add_frame_elements(
        self, root: Element, frame: Frame, labels_by_predicate: Mapping[str, Sequence[Label]]
    ) -> dict[str, Element]:
        """Add an FE to `root` for each slot of `frame`, and return them by slot id."""
        if not frame.slots:
            definition = "A placeholder: the frame has no slots, and the schema requires an element."
            return {
                "": self._add_frame_element(root, PLACEHOLDER_ELEMENT_NAME, "Extra-Thematic", definition, 0)
            }
        names = make_unique_identifiers(
            (slot.name for slot in frame.slots), partial(_convert_name, "Element")
        )
        core_slot_ids = {slot.id for slot in frame.get_core_slots(chain(*labels_by_predicate.values()))}
        return {
            slot.id: self._add_frame_element(
                root,
                names[slot.name],
                "Core" if slot.id in core_slot_ids else "Peripheral",
                self._lexicon.describe_slot(slot),
                slot_index,
            )
            for slot_index, slot in enumerate(frame.slots)
        }

    def _add_frame_element(
        self, root: Element, name: str, core_type: str, definition: str, colour_index: int
    ) -> Element:
        element = add_element(
            root,
            "FE",
            bgColor=FRAME_ELEMENT_COLOURS[colour_index % len(FRAME_ELEMENT_COLOURS)],
            fgColor="FFFFFF",
            coreType=core_type,
            **CREATION_ATTRIBUTES,
            abbrev=name,
            name=name,
            ID=next(self._element_ids),
        )
        _add_definition(element, definition)
        return element

    def _populate_lexical_unit(
        self, unit_root: Element, lemma: str, examples: Sequence[Label], frame_elements: Mapping[str, Element]
    ) -> None:
        legend = add_element(add_element(unit_root, "header"), "frame")
        for element in frame_elements.values():
            display_attributes = {key: element.get(key) for key in ("fgColor", "bgColor", "abbrev", "name")}
            add_element(legend, "FE", **display_attributes, type=element.get("coreType"))
        _add_definition(unit_root, f"The sense of {lemma} in {unit_root.get('frame')}.")
        _add_lexeme(unit_root, lemma, unit_root.attrib["POS"])
        subcorpus = add_element(unit_root, "subCorpus", name="induced")
        for label in examples:
            sentence = add_element(
                subcorpus, "sentence", sentNo=label.sentence, aPos=0, ID=next(self._sentence_ids)
            )
            add_element(sentence, "text", label.text)
            # The first annotation set is reserved for part-of-speech tags, which labels do not store.
            pos_annotation = add_element(
                sentence, "annotationSet", status="UNANN", ID=next(self._annotation_ids)
            )
            add_element(pos_annotation, "layer", rank=1, name="PENN")
            annotation = add_element(
                sentence, "annotationSet", status="AUTO_APP", ID=next(self._annotation_ids)
            )
            _add_layers(annotation, label, frame_elements)


def _convert_name(prefix: str, name: str) -> str:
    """Return `name` as an identifier that starts with A to Z, as the schemas require: else after `prefix`."""
    identifier = make_identifier(name)
    if identifier[0].isascii() and identifier[0].isalpha():
        return identifier[0].upper() + identifier[1:]
    return f"{prefix}_{identifier.removeprefix('_')}"


def _reserve_unit_name(lemma: str, pos: str, used_names: set[str]) -> str:
    """Return a one-line name such as "buy.v" that is not in `used_names`, and add it to them."""
    stem = " ".join(escape_xml_text(lemma).split()) or "_"
    candidates = (f"{stem}{f'_{number}' if number > 1 else ''}.{pos.lower()}" for number in count(1))
    used_names.add(name := next(name for name in candidates if name not in used_names))
    return name


def _add_layers(annotation: Element, label: Label, frame_elements: Mapping[str, Element]) -> None:
    layers = {
        name: add_element(annotation, "layer", rank=1, name=name) for name in ("FE", "GF", "PT", "Target")
    }
    for start, end, phrase in get_text_spans(label):
        span = {"start": start, "end": end - 1}  # FrameNet end offsets are inclusive
        if isinstance(phrase, Argument):
            element = frame_elements[phrase.slot]
            add_element(layers["FE"], "label", **span, name=element.get("name"), feID=element.get("ID"))
            add_element(layers["GF"], "label", **span, name=GRAMMATICAL_FUNCTIONS.get(phrase.function, "Dep"))
        else:
            add_element(layers["Target"], "label", **span, name="Target")


def _add_lexeme(lexical_unit: Element, lemma: str, pos: str) -> None:
    add_element(lexical_unit, "lexeme", order=1, headword="true", breakBefore="false", POS=pos, name=lemma)


def _create_root(tag: str, **attributes: object) -> Element:
    return add_element(None, tag, **attributes, xmlns=NAMESPACE)


def _add_definition(parent: Element, text: str) -> None:
    """Add a definition to `parent`, escaping "<" in `text`: FrameNet viewers parse it as markup."""
    add_element(parent, "definition", text.replace("<", "&lt;"))
