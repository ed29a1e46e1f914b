"""Resolution of input paths (files, directories, pipes, standard input) to readable files."""

import codecs
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

from recon_srl.common.errors import InputError
from recon_srl.common.files import PathLike
from recon_srl.corpus.formats.registry import get_input_formats
from recon_srl.corpus.formats.unsupported import GZIP_MAGIC
from recon_srl.corpus.source import Source, expand_path

STANDARD_INPUT = "-"
_TEXT_SAMPLE_BYTE_COUNT = 8192
_BINARY_CHARACTER_PATTERN = re.compile(r"[\x00-\x08\x0e-\x19]")
_IGNORED_FILENAME_PATTERN = re.compile(
    r"(readme|licen[cs]e|changelog|contributing|copying)(\.\w+)?|makefile|dockerfile", re.IGNORECASE
)


def is_directory(path: PathLike) -> bool:
    """Return True if `path` is a directory, and not empty or the name of standard input."""
    return path not in (STANDARD_INPUT, "") and expand_path(path).is_dir()


@contextmanager
def open_rereadable(path: PathLike) -> Iterator[Source]:
    """Yield `path` as a source that can be read repeatedly.

    A pipe is copied to a temporary file, because format detection can need a separate pass. Gzip
    data in it is recognized by its magic number.
    """
    source = Source.from_path(path)
    if path != STANDARD_INPUT and not (source.path.is_fifo() or source.path.is_char_device()):
        yield source
        return
    with tempfile.TemporaryDirectory(prefix="recon-srl-") as temporary_directory:
        copy_path = Path(temporary_directory, source.uncompressed_name)
        input_stream = nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else source.open()
        with input_stream as pipe, copy_path.open("wb") as file:
            shutil.copyfileobj(pipe, file)
        with copy_path.open("rb") as copy:
            is_compressed = copy.read(len(GZIP_MAGIC)) == GZIP_MAGIC
        yield Source(source.name, copy_path.rename(f"{copy_path}.gz") if is_compressed else copy_path)


def list_corpus_files(directory: PathLike) -> tuple[list[Source], list[Source]]:
    """Return the files under `directory` that can be corpora, and the others, both sorted.

    A corpus file has an input format's suffix, or is text and has no suffix. Hidden files, and files such
    as README and LICENSE, are in neither list.
    """
    suffixes = (suffix for format in get_input_formats().values() for suffix in format.suffixes)
    suffix_pattern = re.compile("|".join(map(re.escape, suffixes)).replace(r"\*", r"\w*"), re.IGNORECASE)
    root = expand_path(directory)
    corpus_files: list[Source] = []
    other_files: list[Source] = []
    for path in sorted(root.rglob("*")):
        relative_path = path.relative_to(root)
        is_hidden = any(part.startswith(".") for part in relative_path.parts)
        if path.is_file() and not is_hidden and not _IGNORED_FILENAME_PATTERN.fullmatch(path.name):
            source = Source(str(Path(directory) / relative_path), path)
            suffix = source.uncompressed_name.suffix
            is_corpus = suffix_pattern.fullmatch(suffix) if suffix else _is_text_file(source)
            (corpus_files if is_corpus else other_files).append(source)
    return corpus_files, other_files


def _is_text_file(source: Source) -> bool:
    """Return True if `source` starts with UTF-8 that has no binary control codes, and is not a script."""
    with suppress(InputError, UnicodeError), source.open() as stream:
        text = codecs.getincrementaldecoder("utf-8")().decode(stream.read(_TEXT_SAMPLE_BYTE_COUNT))
        return not text.startswith("#!") and not _BINARY_CHARACTER_PATTERN.search(text)
    return False
