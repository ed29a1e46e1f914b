"""Documents that are in memory: strings, DataFrame columns and spaCy documents."""

from collections.abc import Iterable, Iterator, Mapping, Sized
from dataclasses import replace
from itertools import count
from typing import TYPE_CHECKING, Any

from recon_srl.common.errors import InputError, ReconError
from recon_srl.common.progress import get_length
from recon_srl.corpus.documents import convert_to_json_value, make_document
from recon_srl.corpus.formats.base import ReaderItem
from recon_srl.corpus.id_counts import warn_on_duplicate_ids
from recon_srl.corpus.parsing.passages import iterate_document_passages, iterate_sentence_lines, split_lines
from recon_srl.corpus.parsing.spacy_docs import read_doc
from recon_srl.corpus.progress import mark_position
from recon_srl.corpus.sentence import AnnotatedSentence, Document

if TYPE_CHECKING:
    from spacy.tokens import Doc

TEXTS_FILE = "<texts>"

type Texts = str | Doc | Iterable[str | Doc | None]

_EXHAUSTED = object()


def is_spacy_doc(value: object) -> bool:
    """Return True if `value` is a spaCy `Doc`, without importing spaCy."""
    return hasattr(type(value), "has_annotation")


def count_texts(texts: object) -> int | None:
    """Return the number of documents in `texts`, or None if it is an iterator."""
    return 1 if isinstance(texts, str) or is_spacy_doc(texts) else get_length(texts)


def iterate_text_items(
    texts: Texts, ids: Any, metadata: Any, *, splits_lines: bool = False
) -> Iterator[ReaderItem]:
    """Yield the passages and sentences of `texts`, with a sentence for each line if `splits_lines`.

    The other parameters are those of `read_texts`.
    """
    sentence_numbers = count(1)
    with warn_on_duplicate_ids(TEXTS_FILE) as record_id:
        for row_number, row in enumerate(_zip_columns(_get_columns(texts, ids, metadata)), 1):
            text, row_metadata = row["texts"], row.get("metadata", {})
            if not isinstance(row_metadata, Mapping):
                raise ReconError(
                    "metadata must be a DataFrame or a sequence of mappings, "
                    f"but item {row_number} has type {type(row_metadata).__name__}"
                )
            document = make_document(row_number, row.get("ids", row_number), row_metadata)
            if "ids" in row:
                record_id(document.id)
            items: Iterable[ReaderItem] = ()
            if is_spacy_doc(text):
                items = read_spacy_document(text, document, sentence_numbers)
            elif isinstance(text, str) and splits_lines:
                lines = split_lines(convert_to_json_value(text), row_number)
                items = iterate_sentence_lines(TEXTS_FILE, document, lines, sentence_numbers)
            elif isinstance(text, str):
                items = iterate_document_passages(
                    TEXTS_FILE,
                    document,
                    convert_to_json_value(text),
                    sentence_numbers,
                    line_number=row_number,
                )
            elif convert_to_json_value(text) is not None:
                message = f"expected a string or a spaCy Doc in texts, found {type(text).__name__}"
                items = [InputError(TEXTS_FILE, row_number, message)]
            yield from (mark_position(item, row_number) for item in items)


def read_spacy_document(
    doc: Doc, document: Document, sentence_numbers: Iterator[int]
) -> Iterator[ReaderItem]:
    """Yield the sentences of the parsed `doc` as part of `document`, with offsets into `doc.text`."""
    items = read_doc(doc, sentence_numbers)
    sentence_offsets = (
        tuple((token.idx, token.idx + len(token)) for token in span if not token.is_space)
        for span in doc.sents
    )
    for item, offsets in zip(items, filter(None, sentence_offsets), strict=True):
        if isinstance(item, AnnotatedSentence):
            item = item._replace(sentence=replace(item.sentence, document=document, document_offsets=offsets))
        yield item


def _get_columns(texts: Any, ids: Any, metadata: Any) -> dict[str, Iterable[Any]]:
    """Return an iterable for each argument that is not None, by parameter name, after checking lengths."""
    if isinstance(texts, str) or is_spacy_doc(texts):
        texts = [texts]
        ids = [ids] if ids is not None and not _is_column(ids) else ids
        metadata = [metadata] if isinstance(metadata, Mapping) else metadata
    if hasattr(metadata, "to_pylist"):  # Arrow
        metadata = metadata.to_pylist()
    optional_columns = {"ids": ids, "metadata": metadata}
    columns = {"texts": texts} | {
        name: value for name, value in optional_columns.items() if value is not None
    }
    for name, column in columns.items():
        if not _is_column(column) and not (name == "metadata" and _is_dataframe(column)):
            example = "df[['date']]" if name == "metadata" else f"df['{name.removesuffix('s')}']"
            raise ReconError(
                f"{name} must have one item for each document, such as a list or {example}, "
                f"but its type is {type(column).__name__}"
            )
        if isinstance(texts, Sized) and isinstance(column, Sized) and len(column) != len(texts):
            raise ReconError(f"texts has {len(texts):,} items, but {name} has {len(column):,}")
        if _is_reordered(texts, column):
            raise ReconError(f"texts and {name} have the same rows in a different order: sort them together")
    return {name: _iterate_values(column) for name, column in columns.items()}


def _is_reordered(texts: Any, column: Any) -> bool:
    """Return True if both are pandas objects, and one's index is a permutation of the other's."""
    if not all(hasattr(getattr(value, "index", None), "isin") for value in (texts, column)):
        return False
    return not texts.index.equals(column.index) and set(texts.index) == set(column.index)


def _is_dataframe(value: object) -> bool:
    return hasattr(type(value), "columns")  # on the type: a pandas Series exposes its labels as attributes


def _is_column(value: object) -> bool:
    """Return True if iterating over `value` yields rows, and not characters, keys or column names."""
    is_iterable = isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)
    return is_iterable and not _is_dataframe(value)


def _iterate_values(column: Any) -> Iterable[Any]:
    if not _is_dataframe(column):
        return (value.as_py() if hasattr(value, "as_py") else value for value in column)
    if hasattr(type(column), "itertuples"):  # pandas; the index keeps the rows of a frame with no columns
        return (dict(zip(column.columns, row[1:], strict=True)) for row in column.itertuples(name=None))
    return column.iter_rows(named=True)  # Polars


def _zip_columns(columns: Mapping[str, Iterable[Any]]) -> Iterator[dict[str, Any]]:
    """Yield each row of `columns` by name. Raise a `ReconError` when one iterator ends before another."""
    iterators = {name: iter(column) for name, column in columns.items()}
    for row_count in count():
        row = {name: next(iterator, _EXHAUSTED) for name, iterator in iterators.items()}
        exhausted_names = [name for name, value in row.items() if value is _EXHAUSTED]
        if len(exhausted_names) == len(row):
            return
        if exhausted_names:
            longer_name = next(name for name in row if name not in exhausted_names)
            raise ReconError(f"{exhausted_names[0]} has {row_count:,} items, but {longer_name} has more")
        yield row
