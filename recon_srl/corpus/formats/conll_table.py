"""Shared parsing for the CoNLL formats: a row per word, and a role column per predicate."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from sys import intern

from recon_srl.common.errors import InputError
from recon_srl.corpus.formats.conll_documents import DocumentTracker
from recon_srl.corpus.sentence import AnnotatedSentence, Gold, Proposition, Sentence, Word, split_propositions
from recon_srl.corpus.source import Block, Source, capture_input_error
from recon_srl.corpus.surface import join_with_offsets
from recon_srl.corpus.tags import is_predicate_pos
from recon_srl.corpus.tree import TreeError, compute_depths, make_word

Row = list[str]
Annotation = tuple[tuple[Proposition, ...] | None, dict[int, Gold]]

BLANK_CELLS = ("_", "")


@dataclass(slots=True)
class WordTable:
    """The word `rows` of the sentence in `block`, with their `line_numbers`."""

    block: Block
    rows: list[Row] = field(default_factory=list)
    line_numbers: list[int] = field(default_factory=list)

    def make_error(self, word_id: int, message: str) -> InputError:
        """Return an error with `message` at the line of the word `word_id`."""
        return InputError(self.block.file, self.line_numbers[word_id - 1], message)

    def parse_row(self, line_number: int, text: str, width: int) -> Row:
        """Return the cells of `text`. Raise an error at `line_number` if there are fewer than `width`."""
        row = split_row(text)
        if len(row) < width:
            message = f"expected {width} columns separated by tabs, found {len(row)}"
            if len(text.split()) >= width:
                message += ": the line has spaces in place of tabs"
            raise InputError(self.block.file, line_number, message)
        return row

    def add_row(self, line_number: int, row: Row) -> None:
        """Append `row`, read at `line_number`, and check that it has the next word id."""
        self.rows.append(row)
        self.line_numbers.append(line_number)
        if row[0] != str(len(self.rows)):
            hint = ": is a blank line missing before it?" if row[0] == "1" else ""
            raise self.make_error(
                len(self.rows), f"expected word id {len(self.rows)}, found {row[0]!r:.40}{hint}"
            )

    def build_words(self, get_cells: Callable[[Row], Sequence[str]]) -> tuple[Word, ...]:
        """Return the words, after validating their tree.

        `get_cells` returns a row's form, lemma, POS, tag, features, head and relation.
        """
        if not self.rows:
            raise InputError(self.block.file, self.block.first_line_number, "the sentence has no words")
        words: list[Word] = []
        for form, lemma, pos, tag, features, head, relation in map(get_cells, self.rows):
            if not form:
                raise self.make_error(len(words) + 1, "the word's form is empty")
            if not is_id(head):
                raise self.make_error(
                    len(words) + 1, f"expected a word id or 0 as the head, found {head!r:.40}"
                )
            words.append(make_word(form, lemma, pos, tag, features, int(head), relation))
        try:
            compute_depths(words)
        except TreeError as error:
            raise self.make_error(error.word_id, str(error)) from None
        return tuple(words)

    def build_annotated_sentence(
        self, words: tuple[Word, ...], annotation: Annotation, relation_index: int
    ) -> AnnotatedSentence:
        """Return a sentence of `words` and `annotation`, whose text is the forms joined by spaces.

        `relation_index` is the column that the relations of `words` were read from.
        """
        propositions, gold = annotation
        text, offsets = join_with_offsets([word.form for word in words])
        sentence = Sentence(
            words,
            file=self.block.file,
            number=self.block.number,
            text=text,
            offsets=offsets,
            source_relations=tuple([intern(row[relation_index]) for row in self.rows]),
            **split_propositions(propositions),
        )
        return AnnotatedSentence(sentence, gold)

    def parse_word_id(self, row_id: int, text: str) -> int:
        """Return the word id in `text`, a cell of row `row_id`. Raise an error if it is out of range."""
        if not is_id(text) or not 1 <= int(text) <= len(self.rows):
            raise self.make_error(
                row_id, f"expected a word id from 1 to {len(self.rows)}, found {text!r:.40}"
            )
        return int(text)

    def check_width(self, width: int, description: str) -> None:
        """Raise an error that includes `description` unless each row has `width` cells, or more but empty."""
        for word_id, row in enumerate(self.rows, 1):
            if len(row) != width and (len(row) < width or any(row[width:])):
                raise self.make_error(word_id, f"expected {width} columns ({description}), found {len(row)}")

    def check_columns(self, fixed_count: int, predicate_count: int) -> None:
        """Raise an error unless each row has `fixed_count` + `predicate_count` cells."""
        self.check_width(
            fixed_count + predicate_count,
            f"{fixed_count}, and {predicate_count} more: an argument column per predicate",
        )

    def read_role_columns(self, frame_column: int) -> Iterator[tuple[int, Gold]]:
        """Yield each predicate's id and labels, from `frame_column` and the role columns that follow it."""
        first_role_column = frame_column + 1
        frames = [
            (word_id, row[frame_column])
            for word_id, row in enumerate(self.rows, 1)
            if len(row) > frame_column and row[frame_column] not in BLANK_CELLS
        ]
        if frames or any(cell not in BLANK_CELLS for row in self.rows for cell in row[first_role_column:]):
            self.check_columns(first_role_column, len(frames))
        for column, (predicate, frame) in enumerate(frames, first_role_column):
            role_cells = ((i, row[column]) for i, row in enumerate(self.rows, 1) if row[column] != "_")
            yield (
                predicate,
                Gold(intern(frame), {i: intern(role) for i, role in role_cells if is_argument(role)}),
            )


def split_row(text: str) -> Row:
    """Return the tab-separated cells of `text`, without surrounding spaces."""
    row = text.split("\t")
    return [cell.strip(" ") for cell in row] if " " in text else row


def parse_word_table(block: Block, width: int) -> WordTable:
    """Return the table of `block`, whose lines are comments or word rows of at least `width` cells."""
    table = WordTable(block)
    for line_number, text in enumerate(block.lines, block.first_line_number):
        if not text.startswith("#"):
            table.add_row(line_number, table.parse_row(line_number, text, width))
    return table


def has_predicates(source: Source, frame_column: int) -> bool:
    """Return True if any row of `source` has a value in `frame_column`."""
    rows = (split_row(text) for _, text in source.read_lines() if not text.startswith("#"))
    return any(len(row) > frame_column and row[frame_column] not in BLANK_CELLS for row in rows)


def collapse_whitespace(text: str) -> str:
    """Return `text` with single spaces for its whitespace, or "_" if it is blank."""
    return " ".join(text.split()) or "_"


def format_block(comments: Iterable[str], rows: Iterable[Row]) -> str:
    """Return the lines of `comments` and `rows`, followed by a blank line."""
    return "\n".join([*comments, *map("\t".join, rows), "\n"])


def is_id(text: str) -> bool:
    """Return True if `text` is a non-negative integer of at most nine digits."""
    return text.isdecimal() and len(text) < 10


def is_argument(role: str) -> bool:
    """Return True unless `role` is blank, the predicate (V), a continuation (C-) or a reference (R-)."""
    return role not in ("_", "", "V") and not role.startswith(("C-", "R-"))


def build_annotation(
    words: Sequence[Word], labelled: Iterable[tuple[int, Gold]], pos_tags: Sequence[str] | None = None
) -> Annotation:
    """Return the propositions and gold labels for `words`, from (predicate id, labels) pairs `labelled`.

    Only verbs and nouns are kept, by `pos_tags`, which defaults to the parts of speech of `words`.
    """
    pos_tags = pos_tags or [word.pos for word in words]
    gold = {i: labels for i, labels in labelled if is_predicate_pos(pos_tags[i - 1])}
    propositions = (
        Proposition(i, intern(words[i - 1].lemma.lower()), tuple(sorted(labels.roles)), pos=pos_tags[i - 1])
        for i, labels in gold.items()
    )
    return tuple(propositions), gold


def has_rows(block: Block) -> bool:
    """Return True if `block` has a line that is not a comment."""
    return not all(text.startswith("#") for text in block.lines)


def iterate_sentences(
    blocks: Iterable[Block], build_sentence: Callable[[Block], AnnotatedSentence]
) -> Iterator[AnnotatedSentence | InputError]:
    """Yield the sentence and document, or the error, from `build_sentence` for `blocks` that have rows."""
    tracker = DocumentTracker()
    for block in blocks:
        tracker.read_comments(block)
        if has_rows(block):
            yield tracker.assign_document(block, capture_input_error(build_sentence, block))
