"""The `Format` record that each format module declares, and the types of its functions."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import IO, TYPE_CHECKING

from recon_srl.common.errors import InputError
from recon_srl.corpus.labels import Label
from recon_srl.corpus.parsing.parser import UnparsedPassage
from recon_srl.corpus.sentence import AnnotatedSentence, Sentence
from recon_srl.corpus.source import Block, Source

if TYPE_CHECKING:
    from recon_srl.corpus.reader import Reader

type ReaderItem = AnnotatedSentence | InputError | UnparsedPassage
type LabelledSentences = Iterable[tuple[Sentence, Sequence[Label]]]

_SAMPLE_BYTE_COUNT = 256
_SAMPLE_LINE_COUNT = 200
_SAMPLE_LINE_LENGTH = 2000


class FileSample:
    """The beginning of the file `source`, read once for all detectors.

    Attributes:
        source: The file.
        suffix: The last suffix of its name, in lower case, ignoring .gz.
        first_bytes: Its first 256 bytes, decompressed.
        text_column: The reader's setting of that name, which helps to recognize a table.
    """

    def __init__(self, source: Source, text_column: str | int | None = None) -> None:
        self.source = source
        self.text_column = text_column
        self.suffix = source.uncompressed_name.suffix.lower()
        with source.open() as stream:
            self.first_bytes = stream.read(_SAMPLE_BYTE_COUNT)

    @cached_property
    def lines(self) -> list[str]:
        """The first 200 non-blank lines, truncated. Raises InputError for a file that is not UTF-8."""
        lines = (line[:_SAMPLE_LINE_LENGTH] for _, line in self.source.read_lines() if line.strip())
        return list(islice(lines, _SAMPLE_LINE_COUNT))


@dataclass(frozen=True, kw_only=True)
class Detector:
    """The predicates that identify a format. The stages run in the order below, until one has a match.

    Attributes:
        matches_signature: Tests the suffix or first bytes. It must not use `lines`: the file may be binary.
        matches_header: Tests the first lines of a text file.
        matches_row: Tests one line and its cells. The format with the most matching lines is chosen, if
            at least a quarter of the lines match some format.
        matches_fallback: Tests a text file that no other stage identified.
        dialect_of: The name of the format that this one extends.
        matches_block: Tests each block of a file detected as `dialect_of`. The first match decides.
        priority: Within a stage, formats are tested by descending priority, and then by name.
    """

    matches_signature: Callable[[FileSample], bool] | None = None
    matches_header: Callable[[FileSample], bool] | None = None
    matches_row: Callable[[str, list[str]], bool] | None = None
    matches_fallback: Callable[[FileSample], bool] | None = None
    dialect_of: str | None = None
    matches_block: Callable[[Block], bool] | None = None
    priority: int = 0


@dataclass(frozen=True, kw_only=True, eq=False)
class Format:
    """A file format. Assign one to a global variable of any module in this package to register it.

    All these modules are imported together, so they import heavy libraries inside their functions.

    Attributes:
        name: The value of `reader.format`, or of `format` in `write_labels`. A record that only reads and
            one that only writes may share a name.
        suffixes: Lower-case suffixes. With `read`, they select the files of a directory, and a `*`
            stands for any word characters. With `write`, they select the format of an output path.
        has_exclusive_suffixes: Whether a directory's files with these suffixes are skipped when
            `reader.format` names another format.
        detector: Identifies the format when `reader.format` is "auto".
        read: Takes a file and the `Reader`, for its settings. Yields sentences, passages to be parsed,
            and an `InputError` for each invalid sentence.
        write: Takes a binary stream, (sentence, labels) pairs and any `write_options`, and writes the labels.
        write_options: The names of the keyword arguments that `write` accepts.
        refusal: For a format that is detected but unsupported, the error message for a file given by name.
            In a directory, such a file is skipped.
        is_superseded: Tests whether a file in a directory is skipped, because another has its sentences.
        list_auxiliary_files: Takes input files of any format and the `Reader`, and yields the other files
            that `read` would open for them.
    """

    name: str
    suffixes: tuple[str, ...] = ()
    has_exclusive_suffixes: bool = False
    detector: Detector = Detector()
    read: Callable[[Source, Reader], Iterator[ReaderItem]] | None = None
    write: Callable[..., None] | None = None
    write_options: tuple[str, ...] = ()
    refusal: str = ""
    is_superseded: Callable[[Source], bool] = lambda _: False
    list_auxiliary_files: Callable[[Sequence[Source], Reader], Iterable[Path]] | None = None


def make_text_writer(
    format_sentence: Callable[[Sentence, Sequence[Label]], str],
) -> Callable[[IO[bytes], LabelledSentences], None]:
    """Return a `Format.write` function that writes `format_sentence` of each sentence as UTF-8."""

    def write_sentences(stream: IO[bytes], labelled: LabelledSentences) -> None:
        for sentence, labels in labelled:
            stream.write(format_sentence(sentence, labels).encode("utf-8", "backslashreplace"))

    return write_sentences
