"""Conversion of what `Inducer` methods receive, such as strings and DataFrame columns, to sentences."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

from recon_srl.common.errors import ReconError
from recon_srl.common.parallel import Mapper
from recon_srl.corpus import AnnotatedSentence, Reader, Sentence
from recon_srl.corpus.formats.document_rows import normalize_column_name
from recon_srl.corpus.texts import is_spacy_doc
from recon_srl.pipeline.model_reader import ModelReader

_FILE_NAME_PATTERN = re.compile(r"[\w./\\~:-]+\.[a-z]\w+", re.ASCII)


def read_input(
    items: Any, expected_type: type | tuple[type, ...], training_config: Mapping[str, Any], mapper: Mapper
) -> Iterator[Any]:
    """Yield the sentences of `items` lazily.

    Args:
        items: Instances of `expected_type`, the texts that `read_texts` takes, or a DataFrame of documents.
        expected_type: The types of item that need no reading.
        training_config: The model's record of how its training corpus was read.
        mapper: The `map` function that runs the parser.

    Raises:
        ReconError: `items` has a path or an item of another type.
    """
    reader = ModelReader.from_training_config(Reader(), training_config)
    if hasattr(type(items), "columns") and not hasattr(
        type(items), "to_batches"
    ):  # a DataFrame, but not Arrow
        yield from _read_dataframe(items, reader, mapper)
        return
    is_single = (
        isinstance(items, str | bytes | Mapping) or is_spacy_doc(items) or not isinstance(items, Iterable)
    )
    iterator = iter([items] if is_single else items)
    for first_item in islice(iterator, 1):
        all_items = chain([first_item], iterator)
        if _is_path(first_item, is_single=is_single):
            raise ReconError(
                f"expected what recon_srl.read returns, or text, but found the path {str(first_item)!r}: "
                "pass read(path)"
            )
        if isinstance(first_item, Sentence | AnnotatedSentence) or items is None:
            yield from check_item_types(expected_type, all_items, "read")
        else:
            yield from reader.read_texts(all_items, mapper=mapper)


def check_item_types(
    expected_type: type | tuple[type, ...], items: Iterable[Any], reader_name: str
) -> Iterator[Any]:
    """Yield `items`; raise a ReconError that names `reader_name` for one not of `expected_type`."""
    for item in [items] if isinstance(items, str | os.PathLike) else items:
        if not isinstance(item, expected_type):
            raise ReconError(f"expected what recon_srl.{reader_name} returns, found a {type(item).__name__}")
        yield item


def _is_path(item: object, *, is_single: bool) -> bool:
    """Return True if `item` names a file. In a list of strings, it must both exist and have an extension."""
    if not isinstance(item, str):
        return isinstance(item, os.PathLike)
    is_existing = os.path.exists(os.path.expanduser(item))  # noqa: PTH110, PTH111  # pathlib reads "" as "."
    return (any if is_single else all)([is_existing, _FILE_NAME_PATTERN.fullmatch(item)])


def _read_dataframe(table: Any, reader: ModelReader, mapper: Mapper) -> Iterator[Sentence]:
    """Return the sentences of a pandas or Polars `table`, whose other columns become metadata."""
    names = {normalize_column_name(str(name)): name for name in table.columns}

    def find_column(default_name: str) -> Any:
        candidates = reader.training_settings.get(f"{default_name}_column"), default_name
        keys = (normalize_column_name(name) for name in candidates if isinstance(name, str))
        return next((names[key] for key in keys if key in names), None)

    text_name, id_name = find_column("text"), find_column("id")
    if text_name is None:
        raise ReconError(f"the DataFrame has no column named 'text': pass one of {list(table.columns)}")
    metadata_names = [name for name in table.columns if name not in (text_name, id_name)]
    return reader.read_texts(
        table[text_name],
        ids=None if id_name is None else table[id_name],
        metadata=table[metadata_names] if metadata_names else None,
        mapper=mapper,
    )
