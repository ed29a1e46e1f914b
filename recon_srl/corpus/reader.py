"""Reading sentences from files, directories, standard input and spaCy documents."""

import logging
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field

from recon_srl.common.errors import InputError, ReconError, SettingError, escape_controls
from recon_srl.common.files import PathLike
from recon_srl.common.parallel import Mapper
from recon_srl.common.settings import Settings
from recon_srl.corpus.formats.base import Format, ReaderItem
from recon_srl.corpus.formats.detection import detect_format
from recon_srl.corpus.formats.document_rows import TextColumnError
from recon_srl.corpus.formats.registry import get_input_formats
from recon_srl.corpus.names import CorpusNames, get_shareable_name
from recon_srl.corpus.parsing.parser import UnparsedPassage, parse_passages
from recon_srl.corpus.parsing.spacy_docs import DOC_FILE
from recon_srl.corpus.paths import STANDARD_INPUT, is_directory, list_corpus_files, open_rereadable
from recon_srl.corpus.progress import measure_paths, queue_position, read_with_positions, track_input
from recon_srl.corpus.sentence import AnnotatedSentence, Document, Origin, Sentence
from recon_srl.corpus.source import Source, describe_read_error, expand_path
from recon_srl.corpus.texts import (
    TEXTS_FILE,
    Texts,
    count_texts,
    is_spacy_doc,
    iterate_text_items,
    read_spacy_document,
)

if TYPE_CHECKING:
    from spacy.tokens import Doc

logger = logging.getLogger(__name__)

ColumnSelector = Annotated[int, Field(ge=1, strict=True)] | Annotated[str, Field(min_length=1)] | None
type Readable = PathLike | Doc | Iterable[PathLike | Doc]


class Reader(Settings):
    """Streams sentences from files (also gzipped), directories, "-" (standard input) and spaCy documents.

    Attributes:
        format: The name of an input format, or "auto" to detect the format of each file.
        parser: The name or directory of a spaCy model, for formats that have no trees. By default, the
            installed model for the text's language.
        syntax: Which of the two CoNLL-2009 trees to read.
        trees: The CoNLL-U file or directory that PropBank skeletons or SemEval records refer to.
        skip_bad: Whether to skip invalid sentences instead of raising an error.
        text_column: The name of a table's text column, or its 1-based number if the table has no header.
            The default is the column named text, in any letter case.
        id_column: The name or number of a table's id column. The default is the column named id, if any.
        skipped_: The number of sentences that `skip_bad` skipped in the last read.
    """

    format: str = "auto"
    parser: str | None = None
    syntax: Literal["gold", "predicted"] = "gold"
    trees: str | None = None
    skip_bad: bool = False
    text_column: ColumnSelector = None
    id_column: ColumnSelector = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.format != "auto" and self.format not in get_input_formats():
            raise SettingError(
                f"the setting format cannot be {self.format!r}: use auto, {', '.join(get_input_formats())}"
            )

    def read_annotated(
        self, *sources: Readable, mapper: Mapper = map, names: CorpusNames | None = None
    ) -> Iterator[AnnotatedSentence]:
        """Yield the sentences of `sources` with their gold labels.

        `mapper` runs the parser over shards of text. Calls that share `names` give distinct file names.
        """
        names = names or CorpusNames(_find_paths(sources))
        yield from self._parse_items(self._read_sources(sources, names), mapper)

    def read_texts(
        self, texts: Texts, *, ids: Any = None, metadata: Any = None, mapper: Mapper = map
    ) -> Iterator[Sentence]:
        """Yield the sentences of `texts` lazily. `mapper` runs the parser; see `read_texts` for the rest."""
        origin = self._make_origin(TEXTS_FILE)
        text_items = iterate_text_items(texts, ids, metadata, splits_lines=self.format == "lines")
        items = (_set_origin(item, TEXTS_FILE, origin) for item in text_items)
        return (item.sentence for item in self._parse_items(items, mapper))

    def _parse_items(self, items: Iterable[ReaderItem], mapper: Mapper) -> Iterator[AnnotatedSentence]:
        self.skipped_, first_error = 0, ""
        for item in parse_passages(items, self.parser, mapper):
            if not isinstance(item, InputError):
                queue_position()
                yield item
            elif self.skip_bad:
                self.skipped_, first_error = self.skipped_ + 1, first_error or str(item)
            else:
                raise item
        if self.skipped_:
            logger.warning("Bad sentences skipped: %d. The first was %s", self.skipped_, first_error)

    def sentences(self, *sources: Readable, mapper: Mapper = map) -> Iterator[Sentence]:
        """Yield the sentences of `sources` without gold labels. `mapper` runs the parser over shards."""
        return (item.sentence for item in self.read_annotated(*sources, mapper=mapper))

    def list_files(self, path: PathLike) -> Iterator[Path]:
        """Yield the files that reading `path` can open: corpora, and their formats' auxiliary files."""
        if path == STANDARD_INPUT:
            yield Path("/dev/stdin")  # the shell can have redirected a file to it
        if self.trees and expand_path(self.trees).is_file():
            yield expand_path(self.trees)
        sources = list_corpus_files(path)[0] if is_directory(path) else [Source.from_path(path)]
        yield from (source.path for source in sources)
        for format in get_input_formats().values():
            if format.list_auxiliary_files:
                yield from format.list_auxiliary_files(sources, self)

    def resolve_format(self, source: Source) -> Format:
        """Return the format that the `format` setting names, or the detected format of `source`."""
        if self.format == "auto":
            return detect_format(source, self.text_column)
        return get_input_formats()[self.format]

    def _make_origin(self, name: str, path: str = "") -> Origin:
        settings = self.get_settings()
        if self.trees:
            settings["trees"] = get_shareable_name(self.trees)
        if self.parser and (parser := get_shareable_name(self.parser)) != self.parser:
            settings["parser"] = f"{parser}/"  # the slash distinguishes a directory from a spaCy package
        return Origin(name, tuple(settings.items()), path)

    def _read_sources(self, sources: Iterable[Any], names: CorpusNames) -> Iterator[ReaderItem]:
        doc_origin, doc_numbers, sentence_numbers = self._make_origin(DOC_FILE), count(1), count(1)
        for source in _flatten_sources(sources):
            if isinstance(source, str | os.PathLike):
                yield from self._read_path(source, names.assign_name(source))
            elif is_spacy_doc(source):
                items = read_spacy_document(source, Document(str(next(doc_numbers))), sentence_numbers)
                yield from (_set_origin(item, DOC_FILE, doc_origin) for item in items)
            else:
                raise ReconError(f"expected a path or a spaCy Doc to read, found {type(source).__name__}")

    def _read_path(self, path: PathLike, name: str) -> Iterator[ReaderItem]:
        is_empty, origin = True, self._make_origin(name, os.path.realpath(expand_path(path)))
        try:
            for item in (
                self._read_directory(path, origin) if is_directory(path) else self._read_file(path, origin)
            ):
                is_empty = False
                yield item
        except OSError as error:
            raise InputError(path, None, describe_read_error(error)) from None
        if is_empty:
            raise InputError(path, None, "there are no sentences to read here")

    def _read_file(self, path: PathLike, origin: Origin) -> Iterator[ReaderItem]:
        with open_rereadable(path) as source:
            format = self.resolve_format(source)
            if not format.read:
                raise InputError(path, None, format.refusal)
            items = read_with_positions(format.read, source, self)
            yield from (_set_origin(item, origin.corpus, origin) for item in items)

    def _read_directory(self, directory: PathLike, origin: Origin) -> Iterator[ReaderItem]:
        sources, skipped_files = list_corpus_files(directory)
        column_errors, read_file_count = [], 0
        for source in sources:
            format = self.resolve_format(source)
            if not format.read or format.is_superseded(source) or self._has_other_format_suffix(source):
                skipped_files.append(source)
                continue
            file = str(Path(origin.corpus, source.path.relative_to(expand_path(directory))))
            try:
                items = read_with_positions(format.read, source, self)
                yield from (_set_origin(item, file, origin) for item in items)
                read_file_count += 1
            except TextColumnError as error:  # a corpus often has a table of metadata beside its texts
                column_errors.append(error)
        if column_errors and not read_file_count:
            raise column_errors[0]
        if column_errors:
            message = "Skipped tables without a text column: %d. The first was %s"
            logger.warning(message, len(column_errors), column_errors[0])
        if skipped_files:
            logger.warning(
                "Skipped non-corpus files: %d, such as %s",
                len(skipped_files),
                escape_controls(skipped_files[0].name),
            )

    def _has_other_format_suffix(self, source: Source) -> bool:
        """Return True if `format` names a format, and the suffix of `source` belongs to a different one."""
        suffix = source.uncompressed_name.suffix.lower()
        return self.format != "auto" and any(
            format.has_exclusive_suffixes and suffix in format.suffixes and name != self.format
            for name, format in get_input_formats().items()
        )


def _flatten_sources(sources: Iterable[Any]) -> Iterator[Any]:
    """Yield the items of the nested iterables `sources`."""
    for source in sources:
        if isinstance(source, Iterable) and not isinstance(source, str) and not is_spacy_doc(source):
            yield from _flatten_sources(source)
        else:
            yield source


def _find_paths(sources: Iterable[Any]) -> Iterator[PathLike]:
    """Yield the paths in `sources` that can be found without consuming an iterator."""
    for source in sources:
        if isinstance(source, str | os.PathLike):
            yield source
        elif isinstance(source, list | tuple):
            yield from _find_paths(source)


def _set_origin(item: ReaderItem, file: str, origin: Origin) -> ReaderItem:
    """Return `item` with `file` and `origin` on its sentences. Errors keep the path that the user gave."""
    if isinstance(item, AnnotatedSentence):
        document = item.sentence.document
        if document and document.id == item.sentence.file:  # the file is the document
            document = replace(document, id=file)
        sentence = replace(item.sentence, file=file, origin=origin, document=document)
        return item._replace(sentence=sentence).separate_nouns()
    if isinstance(item, UnparsedPassage):
        build = item.build_sentences
        return item._replace(
            build_sentences=lambda parses: (_set_origin(x, file, origin) for x in build(parses))  # type: ignore[misc]
        )
    return item


def read(*sources: Readable, **settings: Any) -> list[Sentence]:
    """Return the sentences of `sources` (paths or spaCy documents), read with the `Reader` `settings`."""
    return [item.sentence for item in read_gold(*sources, **settings)]


def read_gold(*sources: Readable, **settings: Any) -> list[AnnotatedSentence]:
    """Return the sentences of `sources` with their gold labels, read with the `Reader` `settings`."""
    total_bytes = measure_paths(_find_paths(sources)) or None
    return list(track_input(_make_reader(settings).read_annotated(*sources), "Reading", total_bytes))


def read_texts(texts: Texts, *, ids: Any = None, metadata: Any = None, **settings: Any) -> list[Sentence]:
    """Return the sentences of documents that are in memory.

    Args:
        texts: One string or parsed spaCy document, or an iterable of them, such as a pandas or Polars
            column. Missing values and empty strings are skipped.
        ids: An id for each item of `texts`, paired by position. The default is the 1-based position.
        metadata: A DataFrame with a row for each item of `texts`, or a mapping for each.
        **settings: The settings of `Reader`, such as `parser`, or `format="lines"` for a sentence per line.

    Raises:
        ReconError: An argument has the wrong type, or the lengths differ.
    """
    sentences = _make_reader(settings).read_texts(texts, ids=ids, metadata=metadata)
    return list(track_input(sentences, "Reading", count_texts(texts)))


def _make_reader(settings: dict[str, Any]) -> Reader:
    valid_settings = Reader().get_settings()
    if unknown_settings := settings.keys() - valid_settings.keys():
        raise SettingError(
            f"the reader has no setting {min(unknown_settings)}: it has {', '.join(valid_settings)}"
        )
    return Reader(**settings)
