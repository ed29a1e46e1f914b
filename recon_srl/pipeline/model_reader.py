"""A reader that falls back to a model's training settings, for each input to which they apply."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import field, replace
from itertools import product
from typing import Any, Self

from recon_srl.common.errors import InputError
from recon_srl.corpus import Reader, Sentence
from recon_srl.corpus.formats.base import FileSample, Format
from recon_srl.corpus.formats.delimited_layout import has_table_header, infer_layout
from recon_srl.corpus.formats.detection import detect_format
from recon_srl.corpus.formats.registry import get_input_formats
from recon_srl.corpus.source import Source
from recon_srl.corpus.texts import Texts

_SPACY_PACKAGE_PATTERN = re.compile(r"[a-z]{2,3}_(core|dep)_\w+")
_TABLE_FORMATS = ("csv", "jsonl", "parquet")


class ModelReader(Reader):
    """A `Reader` whose unset `text_column`, `id_column` and `format` default to those of training.

    Attributes:
        training_settings: The settings of the reader of the training corpus.
    """

    training_settings: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def from_training_config(cls, reader: Reader, training_config: Mapping[str, Any]) -> Self:
        """Return a reader with the user's settings in `reader`, and the defaults in `training_config`."""
        training_settings, settings = training_config.get("reader") or {}, reader.get_settings()
        # spaCy imports any package name, so a saved name is used only if it has the form of a pipeline's.
        if not reader.parser and _SPACY_PACKAGE_PATTERN.fullmatch(str(training_settings.get("parser"))):
            settings["parser"] = training_settings["parser"]
        return cls(**settings, training_settings=training_settings)

    def get_settings(self) -> dict[str, Any]:
        """Return the settings that `Reader` has."""
        return {name: value for name, value in super().get_settings().items() if name != "training_settings"}

    def resolve_format(self, source: Source) -> Format:
        """Return the format of `source`, whose `read` function uses the applicable training settings."""
        format = super().resolve_format(source)
        if self.format == "auto" and format.name == "text":
            text_column = self.training_settings.get("text_column")
            if self.text_column is None and isinstance(text_column, str):
                format = detect_format(source, text_column)
            if format.name == "text" and self.training_settings.get("format") == "lines":
                return get_input_formats()["lines"]
        if format.name not in _TABLE_FORMATS or not (read := format.read):
            return format
        reader = self._select_columns(source, format)
        return replace(format, read=lambda source, _: read(source, reader))

    def read_texts(self, texts: Texts, **options: Any) -> Iterator[Sentence]:
        """Yield the sentences of `texts`, one for each line if training read that format. See `Reader`."""
        uses_lines = self.format == "auto" and self.training_settings.get("format") == "lines"
        return Reader.read_texts(replace(self, format="lines") if uses_lines else self, texts, **options)

    def _select_columns(self, source: Source, format: Format) -> Reader:
        """Return a copy of this reader with those training columns that the table `source` has."""
        assert format.read
        text_column, id_column = (self.training_settings.get(name) for name in ("text_column", "id_column"))
        if isinstance(text_column, int):
            # Column numbers describe a file without a header, so a column named text takes precedence.
            is_headerless = format.name == "csv" and not has_table_header(infer_layout(FileSample(source)))
            text_columns = [None, text_column if is_headerless else None]
        else:
            text_columns = [text_column, None]
        candidates = product(
            [self.text_column] if self.text_column else text_columns,
            [self.id_column] if self.id_column else [id_column, None],
        )
        for text_candidate, id_candidate in dict.fromkeys(candidates) if text_column or id_column else ():
            if isinstance(id_candidate, int) and not self.id_column and text_candidate != text_column:
                continue  # a position applies only to the layout of training
            reader = replace(self, text_column=text_candidate, id_column=id_candidate)
            try:
                next(iter(format.read(source, reader)), None)  # selects the columns, and parses no text
            except InputError:
                continue
            return reader
        return self
