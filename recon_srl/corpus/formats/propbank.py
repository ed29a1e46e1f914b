"""PropBank and OntoNotes files, joined with the CoNLL-U trees of the same document, or else parsed."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from recon_srl.common.errors import InputError
from recon_srl.corpus.formats.base import Detector, Format, ReaderItem
from recon_srl.corpus.formats.conll_table import has_rows
from recon_srl.corpus.formats.conllu import parse_conllu_sentence
from recon_srl.corpus.formats.propbank_columns import PropBankSentence, is_masked, split_columns
from recon_srl.corpus.formats.tokenized import build_tokenized_passage
from recon_srl.corpus.parsing.parser import UnparsedPassage
from recon_srl.corpus.sentence import AnnotatedSentence
from recon_srl.corpus.source import Block, Source, capture_input_error, expand_path

if TYPE_CHECKING:
    from recon_srl.corpus.reader import Reader

_ROW_PATTERN = re.compile(r"\S+\s+\d+\s+\d+\s+\S+\s+\S+\s+[^\s*]*\*\)*\s")


@cache
def _index_tree_files(directory: Path) -> dict[str, Path]:
    return {
        Source.from_path(path).uncompressed_name.stem: path for path in sorted(directory.rglob("*.conllu*"))
    }


def find_trees(skeleton: Source, trees: str | None) -> Source:
    """Return the CoNLL-U file of `skeleton`: `trees` itself, a file in `trees`, or the one beside it."""
    search_path = expand_path(trees) if trees else skeleton.path.parent
    if not search_path.is_dir():
        return Source.from_path(search_path)
    document = skeleton.uncompressed_name.stem
    tree_path = search_path / f"{document}.conllu"
    if trees and not tree_path.exists():
        tree_path = _index_tree_files(search_path.resolve()).get(document, tree_path)
    if not tree_path.exists():
        message = f"a skeleton needs trees, and {search_path} has no {tree_path.name}: set reader.trees=PATH"
        raise InputError(skeleton.name, None, message)
    return Source.from_path(tree_path)


def read_propbank(source: Source, trees: str | None) -> Iterator[ReaderItem]:
    """Yield each sentence of `source`, or its error, joined with its tree from `find_trees`.

    If there are no trees and `trees` is None, a file that has its words yields passages to be parsed.
    """
    treebank = capture_input_error(find_trees, source, trees)
    blocks = filter(has_rows, source.read_blocks())
    if isinstance(treebank, InputError):
        for block in blocks:
            yield treebank if trees or is_masked(block) else capture_input_error(_build_passage, block)
        return
    # Counted first, since one missing sentence would put every later role on the wrong words.
    sentence_count = sum(map(has_rows, source.read_blocks()))
    if sentence_count != (tree_count := sum(map(has_rows, treebank.read_blocks()))):
        message = f"the skeleton has {sentence_count} sentences, but {treebank.name} has {tree_count}"
        yield from [InputError(source.name, None, message)] * sentence_count
    else:
        for pair in zip(blocks, filter(has_rows, treebank.read_blocks()), strict=True):
            yield capture_input_error(_join_with_tree, *pair)


def _join_with_tree(skeleton: Block, tree: Block) -> AnnotatedSentence:
    sentence = parse_conllu_sentence(tree).sentence
    table = split_columns(skeleton)
    if len(table.rows) != len(sentence.words):
        message = (
            f"the skeleton has {len(table.rows)} words, "
            f"but {tree.file}:{tree.first_line_number} has {len(sentence.words)}"
        )
        raise table.make_error(1, message)
    return PropBankSentence(table).annotate_sentence(sentence, [word.pos for word in sentence.words])


def _build_passage(block: Block) -> UnparsedPassage:
    annotation = PropBankSentence(split_columns(block))
    # The file's tags select the predicates, so that every parser is scored on the same ones.
    annotate_sentence = partial(annotation.annotate_sentence, pos_tags=annotation.get_pos_tags())
    return build_tokenized_passage(
        block.file, block.first_line_number, block.number, "", annotation.get_tokens(), annotate_sentence
    )


def _has_version_with_words(source: Source) -> bool:
    """Return True if `source` is a skeleton beside the file that OntoNotes' scripts generate from it."""
    name = source.uncompressed_name.name
    return name.endswith("gold_skel") and any(
        source.path.with_name(name.removesuffix("skel") + suffix).is_file()
        for suffix in ("conll", "conll.gz")
    )


def _list_tree_files(sources: Sequence[Source], reader: Reader) -> Iterator[Path]:
    for source in sources:
        with suppress(InputError):  # `read_propbank` reports it
            tree_path = find_trees(source, reader.trees).path
            if (
                tree_path != source.path
                and source.path.is_file()
                and reader.resolve_format(source) is PROPBANK
            ):
                yield tree_path


PROPBANK: Format = Format(
    name="propbank",
    suffixes=(".*gold_skel", ".*gold_conll"),  # CoNLL-2012 adds a version: .v4_gold_conll
    detector=Detector(
        matches_row=lambda line, _: not line.startswith("#") and bool(_ROW_PATTERN.match(line)),
        matches_fallback=lambda sample: sample.suffix.endswith(("gold_skel", "gold_conll")),
        priority=3,
    ),
    read=lambda source, reader: read_propbank(source, reader.trees),
    is_superseded=_has_version_with_words,
    list_auxiliary_files=_list_tree_files,
)
