"""Parquet files in which each row is a document."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from recon_srl.common.errors import InputError, MissingExtraError
from recon_srl.corpus.formats.base import Detector, FileSample, Format, ReaderItem
from recon_srl.corpus.formats.document_rows import DocumentRow, iterate_row_passages, select_columns
from recon_srl.corpus.source import Source

if TYPE_CHECKING:
    from recon_srl.corpus.reader import Reader

_BATCH_ROW_COUNT = 256
_BUFFER_BYTE_COUNT = 1 << 20  # without a buffer size, pyarrow reads a row group's whole column at once


def read_parquet_documents(source: Source, reader: Reader) -> Iterator[ReaderItem]:
    """Yield the passages of each row of `source`, from the columns that the settings of `reader` select."""
    return iterate_row_passages(source.name, _iterate_rows(source, reader))


def detect_column_names(sample: FileSample) -> list[str]:
    """Return the column names of `sample` if it is Parquet, else an empty list."""
    if not _matches_signature(sample):
        return []
    with _open_parquet(sample.source) as file:
        return file.schema_arrow.names


def _iterate_rows(source: Source, reader: Reader) -> Iterator[DocumentRow]:
    with _open_parquet(source) as file:
        # pandas stores an unnamed index as a column, which is neither an id nor metadata.
        names = file.schema_arrow.names
        indices = [index for index, name in enumerate(names) if not name.startswith("__index_level_")]
        header = [names[index] for index in indices]
        columns = select_columns(source.name, header, reader.text_column, reader.id_column)
        rows = (
            row
            for batch in file.iter_batches(_BATCH_ROW_COUNT, use_threads=False)
            for row in zip(*(batch.column(index).to_pylist() for index in indices), strict=True)
        )
        for row_number, row in enumerate(rows, 1):
            yield DocumentRow(row_number, dict(zip(columns.names, row, strict=True)), columns)


@contextmanager
def _open_parquet(source: Source) -> Iterator[Any]:
    try:
        from pyarrow import ArrowException, parquet
    except ImportError:
        raise MissingExtraError("Reading Parquet", "pyarrow") from None
    with source.open() as stream:
        try:
            yield parquet.ParquetFile(stream, buffer_size=_BUFFER_BYTE_COUNT, pre_buffer=False)
        except (ArrowException, ValueError, OverflowError) as error:
            raise InputError(source.name, None, f"the Parquet file cannot be read: {error}") from None


def _matches_signature(sample: FileSample) -> bool:
    # A Thrift field header follows the magic number, which text can also start with.
    return sample.suffix == ".parquet" or sample.first_bytes.startswith((b"PAR1\x15", b"PAR1\x26"))


PARQUET_INPUT = Format(
    name="parquet",
    suffixes=(".parquet",),
    has_exclusive_suffixes=True,
    detector=Detector(matches_signature=_matches_signature),
    read=read_parquet_documents,
)
