"""Labels as a typed Arrow table, and as a Parquet file."""

from collections.abc import Iterator
from importlib.util import find_spec
from typing import IO, TYPE_CHECKING, get_args

from recon_srl.common.errors import MissingExtraError
from recon_srl.corpus.column_types import ColumnType
from recon_srl.corpus.formats.base import Format, LabelledSentences
from recon_srl.corpus.label_table import FrameEntry, LabelTable, open_label_table

if TYPE_CHECKING:
    import pyarrow as pa

_ARROW_TYPE_NAMES: dict[ColumnType, str] = {bool: "bool", int: "int64", float: "float64", str: "string"}


def write_label_parquet(
    stream: IO[bytes], labelled: LabelledSentences, frame: FrameEntry | None = None
) -> None:
    """Write `labelled` to `stream`, with a row for each argument, or for each event of `frame`."""
    if find_spec("pyarrow") is None:
        raise MissingExtraError("Writing Parquet", "pyarrow")
    from pyarrow.parquet import ParquetWriter

    with open_label_table(labelled, frame) as table:
        batches = read_record_batches(table)
        with ParquetWriter(stream, batches.schema) as writer:
            for batch in batches:
                writer.write_batch(batch)


def read_record_batches(table: LabelTable) -> pa.RecordBatchReader:
    """Return a lazy Arrow reader of the rows of `table`."""
    import pyarrow as pa

    def get_arrow_type(column_type: ColumnType) -> pa.DataType:
        item_types = get_args(column_type)
        if item_types:
            return pa.list_(get_arrow_type(item_types[0]))
        return pa.type_for_alias(_ARROW_TYPE_NAMES[column_type])

    def generate_batches() -> Iterator[pa.RecordBatch]:
        for rows in table.iterate_batches():
            for row in rows:
                # A file name that is not UTF-8 has surrogates, which Arrow rejects.
                for name in ("file", "document"):
                    row[name] = row[name].encode("utf-8", "backslashreplace").decode()
            yield pa.RecordBatch.from_pylist(rows, schema)

    schema = pa.schema({name: get_arrow_type(value) for name, value in table.get_columns().items()})
    return pa.RecordBatchReader.from_batches(schema, generate_batches())


PARQUET_OUTPUT = Format(
    name="parquet", suffixes=(".parquet",), write=write_label_parquet, write_options=("frame",)
)
