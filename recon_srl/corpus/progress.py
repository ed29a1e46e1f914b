"""Progress through an input whose sentence count is unknown: by bytes of files, or by rows of texts.

Parsing and labelling read ahead, so each sentence's input position is queued until its result appears.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import partial
from typing import IO, Any

from recon_srl.common.files import PathLike
from recon_srl.common.progress import open_progress_bar
from recon_srl.corpus.formats.base import ReaderItem
from recon_srl.corpus.parsing.parser import UnparsedPassage
from recon_srl.corpus.paths import STANDARD_INPUT, is_directory, list_corpus_files
from recon_srl.corpus.source import Source


@dataclass
class _InputPositions:
    file_offset: int = 0  # the total size of the files before the current one
    current: int = 0
    pending: deque[int] = field(default_factory=deque)  # for the sentences that have no result yet


_positions: ContextVar[_InputPositions | None] = ContextVar("input_positions", default=None)


def track_input[T](results: Iterable[T], description: str, total: int | None) -> Generator[T]:
    """Yield `results`, with a bar titled `description`.

    Args:
        results: A lazy iterable with one item for each sentence of the input.
        description: The title of the bar.
        total: The size of the input: bytes of files, rows of texts, or sentences that are already read.
    """
    with open_progress_bar(description, total) as set_completed:
        if not set_completed:
            yield from results
            return
        _positions.set(positions := _InputPositions())
        try:
            for result_count, result in enumerate(results, 1):
                set_completed(positions.pending.popleft() if positions.pending else result_count)
                yield result
        finally:
            _positions.set(None)


def measure_paths(paths: Iterable[PathLike]) -> int | None:
    """Return the size in bytes of the corpus files at `paths`, or None if one is a pipe or is unreadable."""
    total_bytes = 0
    try:
        for path in paths:
            for source in list_corpus_files(path)[0] if is_directory(path) else [Source.from_path(path)]:
                if path == STANDARD_INPUT or not source.path.is_file():
                    return None
                total_bytes += source.path.stat().st_size
    except OSError:
        return None
    return total_bytes


def read_with_positions(
    read: Callable[[Source, Any], Iterable[ReaderItem]], source: Source, reader: Any
) -> Iterator[ReaderItem]:
    """Yield the items of `read(source, reader)`, each marked with the byte position that it was read at."""
    if (positions := _positions.get()) is None:
        yield from read(source, reader)
        return
    files: list[IO[bytes]] = []
    size = source.path.stat().st_size
    for item in read(source._replace(on_open=files.append), reader):
        position = next((file.tell() for file in reversed(files) if not file.closed), size)
        yield mark_position(item, positions.file_offset + position)
    positions.file_offset += size


def mark_position(item: ReaderItem, position: int) -> ReaderItem:
    """Return `item`, whose sentences `queue_position` will then record at the input position `position`."""
    if (positions := _positions.get()) is None:
        return item
    if isinstance(item, UnparsedPassage):
        return item._replace(build_sentences=partial(_build_at, positions, position, item.build_sentences))
    positions.current = position
    return item


def queue_position() -> None:
    """Record the input position of the sentence that a reader is about to yield."""
    if positions := _positions.get():
        positions.pending.append(positions.current)


def _build_at(positions: _InputPositions, position: int, build: Callable[[Any], Any], parses: Any) -> Any:
    positions.current = position
    return build(parses)
