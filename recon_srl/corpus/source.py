"""Reads a corpus file as bytes, as numbered lines, or as blocks separated by blank lines."""

import gzip
import io
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple, Self, cast
from unicodedata import normalize

from recon_srl.common.errors import InputError
from recon_srl.common.files import PathLike
from recon_srl.corpus.limits import MAX_BLOCK_LINES, MAX_LINE_CHARACTERS

_READ_ERRORS = (OSError, EOFError, zlib.error)


def expand_path(path: PathLike) -> Path:
    """Return `path` as a `Path`, with a leading `~` expanded."""
    return Path(os.path.expanduser(path))  # noqa: PTH111, as Path.expanduser raises for "~draft"


class Block(NamedTuple):
    """The consecutive non-blank lines of one sentence, and their location in `file`."""

    file: str
    number: int  # 1-based position in the file
    first_line_number: int  # line number of `lines[0]`
    lines: list[str]


class Source(NamedTuple):
    """A corpus file, optionally gzipped. Its methods raise `InputError` if it cannot be read."""

    name: str  # the path as the user passed it
    path: Path  # can be read more than once
    on_open: Callable[[IO[bytes]], None] | None = None  # receives each opened file, before decompression

    @classmethod
    def from_path(cls, path: PathLike) -> Self:
        """Return the source for `path`, which is also its name in error messages."""
        return cls(str(path), expand_path(path))

    @property
    def is_compressed(self) -> bool:
        """True if the file name ends in `.gz`."""
        return self.path.suffix.lower() == ".gz"

    @property
    def uncompressed_name(self) -> Path:
        """The file name without a `.gz` suffix."""
        return Path(self.path.stem if self.is_compressed else self.path.name)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """Open the file as a binary stream, decompressing it if it is gzipped."""
        try:
            with (
                self.path.open("rb") as file,
                gzip.open(file) if self.is_compressed else nullcontext(file) as stream,
            ):
                if self.on_open:
                    self.on_open(file)
                yield cast(IO[bytes], stream)
        except _READ_ERRORS as error:
            raise InputError(self.name, None, describe_read_error(error)) from None

    def read_lines(self, *, nfc: bool = True) -> Iterator[tuple[int, str]]:
        """Yield each 1-based line number and right-stripped line, NFC-normalized if `nfc` is True."""
        for line_number, line in self.read_original_lines():
            if not line.isascii():
                line = line.removeprefix("\ufeff")  # concatenated files have inner BOMs
                line = normalize("NFC", line) if nfc else line
            yield line_number, line.rstrip("\r\n ")

    def read_original_lines(self) -> Iterator[tuple[int, str]]:
        """Yield each 1-based line number and line, with its line end. Only the file's BOM is removed."""
        # The decoder reads ahead, so invalid bytes are escaped here and reported at their line below.
        with (
            self.open() as stream,
            io.TextIOWrapper(stream, "utf-8-sig", "surrogateescape", newline="") as text_stream,
        ):
            line_number = 0
            try:
                for line_number, line in enumerate(
                    iter(partial(text_stream.readline, MAX_LINE_CHARACTERS), ""), 1
                ):
                    if len(line) == MAX_LINE_CHARACTERS:
                        message = f"the line reaches the limit of {MAX_LINE_CHARACTERS:,} characters"
                        raise InputError(self.name, line_number, message)
                    if "\0" in line:
                        message = "this is not UTF-8 text, as it has a NUL character: save it as UTF-8"
                        raise InputError(self.name, line_number, message)
                    if not line.isascii():
                        line.encode()  # raises UnicodeError for an escaped byte
                    yield line_number, line
            except UnicodeError:
                raise InputError(self.name, line_number, "this is not UTF-8 text: save it as UTF-8") from None
            except _READ_ERRORS as error:
                raise InputError(self.name, line_number + 1, describe_read_error(error)) from None

    def read_blocks(self) -> Iterator[Block]:
        """Yield each run of non-blank lines as a `Block`."""
        block_count, first_line_number = 0, 0
        lines: list[str] = []
        for line_number, line in self.read_lines():
            if line and not line.isspace():
                if not lines:
                    first_line_number = line_number
                elif line_number - first_line_number >= MAX_BLOCK_LINES:
                    message = (
                        f"no blank line ends this sentence within the limit of {MAX_BLOCK_LINES:,} lines"
                    )
                    raise InputError(self.name, first_line_number, message)
                lines.append(line)
            elif lines:
                block_count += 1
                yield Block(self.name, block_count, first_line_number, lines)
                lines = []
        if lines:
            yield Block(self.name, block_count + 1, first_line_number, lines)


def capture_input_error[T](build: Callable[..., T], *arguments: Any) -> T | InputError:
    """Return `build(*arguments)` or the `InputError` it raises, so that a reader can skip the sentence."""
    try:
        return build(*arguments)
    except InputError as error:
        return error


def describe_read_error(error: Exception) -> str:
    """Return a message for the I/O or gzip exception `error`."""
    if isinstance(error, EOFError):
        return "the gzip file is truncated"
    if isinstance(error, gzip.BadGzipFile | zlib.error):
        return f"the gzip file is damaged ({error})"
    return str(getattr(error, "strerror", None) or error).lower()
