"""Discovery of the `Format` records that the modules of this package declare."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from recon_srl.corpus import formats
from recon_srl.corpus.formats.base import Format


@cache
def discover_formats() -> tuple[Format, ...]:
    """Import every module of the package, and return its formats by descending priority and then by name."""
    modules = (import_module(f"{formats.__name__}.{info.name}") for info in iter_modules(formats.__path__))
    values = (value for module in modules for value in vars(module).values())
    records = dict.fromkeys(value for value in values if isinstance(value, Format))
    return tuple(sorted(records, key=lambda record: (-record.detector.priority, record.name)))


def get_input_formats() -> dict[str, Format]:
    """Return the formats that can be read, by name."""
    return _index_by_name([record for record in discover_formats() if record.read])


def get_output_formats() -> dict[str, Format]:
    """Return the formats that can be written, by name."""
    return _index_by_name([record for record in discover_formats() if record.write])


def _index_by_name(records: list[Format]) -> dict[str, Format]:
    records_by_name: dict[str, Format] = {}
    for record in sorted(records, key=lambda record: record.name):
        if records_by_name.setdefault(record.name, record) is not record:
            raise ValueError(f"two formats are declared with the name {record.name!r}")
    return records_by_name
