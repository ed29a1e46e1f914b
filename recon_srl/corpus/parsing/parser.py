"""Parsing with spaCy, in shards that are cached on disk and can be sent to worker processes."""

import json
import os
import re
import sys
import zlib
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from hashlib import sha256
from importlib import import_module, metadata
from importlib.util import find_spec
from itertools import batched, chain, groupby, islice
from typing import TYPE_CHECKING, NamedTuple, cast

from recon_srl.common.errors import InputError, MissingExtraError, ModelError
from recon_srl.common.parallel import Mapper
from recon_srl.common.processes import count_usable_cores, map_on_processes
from recon_srl.common.progress import track_progress
from recon_srl.corpus.parsing.cache import get_cache_path, load_parses, store_parses
from recon_srl.corpus.parsing.hyphenation import UNDECIDED_HYPHEN, resolve_hyphens
from recon_srl.corpus.parsing.selection import (
    Sample,
    check_parser_language,
    get_parser_language,
    select_parser,
)
from recon_srl.corpus.parsing.spacy_docs import Parse, extract_parses
from recon_srl.corpus.sentence import AnnotatedSentence
from recon_srl.corpus.source import expand_path

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

SHARD_CHARACTERS = 100_000  # mean shard size
_CACHE_VERSION = 1
_MIN_PARALLEL_CHARACTERS = 300_000  # less text is parsed in about the time that starting workers takes
_MIN_LOOKAHEAD_SHARD_COUNT = 8
_TORCH_FREE_PARSER_PATTERN = re.compile(r"[a-z]{2,3}_core_(web|news)_(sm|md|lg)")
_SAMPLE_CHARACTERS, _SAMPLE_ITEM_COUNT = 50_000, 2_000  # read ahead to identify the language


class Passage(NamedTuple):
    """One parser input: `text`, with sentence segmentation disabled if `is_single_sentence` is True."""

    text: str
    is_single_sentence: bool = False
    tokens: tuple[str, ...] = ()  # empty unless the format is pre-tokenized


class UnparsedPassage(NamedTuple):
    """A passage from a format without trees. `build_sentences` converts its parses to sentences."""

    file: str
    passage: Passage
    build_sentences: Callable[[list[Parse]], Iterable[AnnotatedSentence | InputError]]


type _Item = AnnotatedSentence | InputError | UnparsedPassage


class Shard(NamedTuple):
    """A picklable batch of passages, with the name or path and the version of the spaCy model to use."""

    parser: str
    passages: tuple[Passage, ...]
    version: str
    cache_key: str  # not a path: the cache directory differs between workers


def parse_shard(shard: Shard) -> list[list[Parse]]:
    """Return the sentence parses of each passage in `shard`. The model is loaded only on a cache miss."""
    if (cached_parses := load_parses(shard.cache_key)) is not None:
        return cached_parses
    pipeline, known_words = _load_pipeline(shard.parser, shard.version)
    docs = pipeline.pipe(
        (_make_doc(pipeline, known_words, passage) for passage in shard.passages), batch_size=32
    )
    passage_parses = []
    for doc in docs:
        if not doc.has_annotation("DEP"):
            raise ModelError(f"the spaCy model {shard.parser} has no dependency parser")
        passage_parses.append(list(extract_parses(doc)))
    store_parses(shard.cache_key, passage_parses)
    return passage_parses


def _parse_on_this_machine(shards: Iterator[Shard]) -> Iterator[list[list[Parse]]]:
    """Yield the parses of `shards`, from a process for each core once enough uncached text is ahead."""
    window_size = max(_MIN_LOOKAHEAD_SHARD_COUNT, os.process_cpu_count() or 1)
    for window in batched(shards, window_size, strict=False):
        uncached = [shard for shard in window if not get_cache_path(shard.cache_key).exists()]
        character_count = sum(len(passage.text) for shard in uncached for passage in shard.passages)
        if character_count >= _MIN_PARALLEL_CHARACTERS:
            process_count = min(count_usable_cores(), len(uncached if len(window) < window_size else window))
            if process_count > 1:
                yield from map_on_processes(_parse_in_worker, chain(window, shards), process_count)
                return
        yield from map(parse_shard, window)


def _parse_in_worker(shard: Shard) -> list[list[Parse]]:
    if "torch" not in sys.modules and _TORCH_FREE_PARSER_PATTERN.fullmatch(shard.parser):
        # thinc imports torch if it can, which would more than double each worker's memory and start-up time.
        sys.modules["torch"] = None  # type: ignore[assignment]
        try:
            import_module("thinc.compat")
        finally:
            del sys.modules["torch"]
    # Also on a cache hit: loky takes memory growth after a worker's first task for a leak.
    _load_pipeline(shard.parser, shard.version)
    return parse_shard(shard)


def parse_passages(
    items: Iterable[AnnotatedSentence | InputError | UnparsedPassage],
    parser: str | None,
    mapper: Mapper = map,
) -> Iterator[AnnotatedSentence | InputError]:
    """Yield `items` in order, with each `UnparsedPassage` replaced by its sentences.

    Args:
        items: The output of a format reader.
        parser: The name or directory of a spaCy model. If None, the installed model for the language of the
            first passages is used, and recorded in each parsed sentence's `origin`.
        mapper: The `map`-like function that applies `parse_shard` to the shards. With the built-in
            `map`, a large input is parsed on all usable cores.

    Raises:
        InputError: The text is not in the parser's language, or no model is installed for its language.
    """
    remaining = iter(items)
    for item in remaining:
        if isinstance(item, UnparsedPassage):
            yield from _parse_from_first_passage(item, remaining, parser, mapper)
        else:
            yield item


def _parse_from_first_passage(
    first: UnparsedPassage, remaining: Iterator[_Item], parser: str | None, mapper: Mapper
) -> Iterator[AnnotatedSentence | InputError]:
    _require_spacy()
    # This sample spans files, so that many short ones are identified together.
    sample, items = _sample_passages(chain([first], remaining))
    is_selected, parser = parser is None, parser or select_parser(sample)
    version = get_parser_version(parser)
    if language := get_parser_language(parser):
        check_parser_language(sample, parser, language)
        items = _check_each_file(items, parser, language)
    for is_unparsed, group in groupby(items, lambda item: isinstance(item, UnparsedPassage)):
        if is_unparsed:
            parsed = _parse_in_shards(cast(Iterator[UnparsedPassage], group), parser, version, mapper)
            yield from _record_parser(parsed, parser) if is_selected else parsed
        else:
            yield from cast(Iterator[AnnotatedSentence | InputError], group)


def _sample_passages(items: Iterator[_Item]) -> tuple[Sample, Iterator[_Item]]:
    """Return a sample of the first passages of `items`, and an iterator over all of `items`."""
    head, texts, character_counts, total_count = [], [], Counter[str](), 0
    for item in islice(items, _SAMPLE_ITEM_COUNT):
        head.append(item)
        if isinstance(item, UnparsedPassage):
            texts.append(item.passage.text)
            character_counts[item.file] += len(item.passage.text)
            if (total_count := total_count + len(item.passage.text)) >= _SAMPLE_CHARACTERS:
                break
    return Sample(texts, max(character_counts, key=character_counts.__getitem__, default="")), chain(
        head, items
    )


def _check_each_file(items: Iterable[_Item], parser: str, parser_language: str) -> Iterator[_Item]:
    """Yield `items`, and raise an `InputError` before the first passage of a file in another language."""
    current_file = ""

    def get_file(item: _Item) -> str:
        nonlocal current_file
        current_file = item.file if isinstance(item, UnparsedPassage) else current_file
        return current_file

    for _, group in groupby(items, get_file):
        sample, file_items = _sample_passages(group)
        check_parser_language(sample, parser, parser_language)
        yield from file_items


def _record_parser(
    items: Iterable[AnnotatedSentence | InputError], parser: str
) -> Iterator[AnnotatedSentence | InputError]:
    """Yield `items` with `parser` in the reader settings of each sentence's origin."""
    last_origin, new_origin = None, None
    for item in items:
        if isinstance(item, AnnotatedSentence) and (origin := item.sentence.origin):
            if origin is not last_origin:
                reader_items = tuple((origin.reader_settings | {"parser": parser}).items())
                last_origin, new_origin = origin, replace(origin, reader_items=reader_items)
            item = item._replace(sentence=replace(item.sentence, origin=new_origin))
        yield item


def _parse_in_shards(
    items: Iterator[UnparsedPassage], parser: str, version: str, mapper: Mapper
) -> Iterator[AnnotatedSentence | InputError]:
    # A worker may have another working directory, so a model directory is sent as an absolute path.
    model_directory = str(expand_path(parser).resolve())
    location = model_directory if version.startswith(f"{model_directory}@") else parser
    pending_batches: deque[list[UnparsedPassage]] = deque()

    def generate_shards() -> Iterator[Shard]:
        for batch in _split_into_batches(items):
            pending_batches.append(batch)
            passages = tuple(item.passage for item in batch)
            cache_key = sha256(json.dumps([_CACHE_VERSION, parser, version, passages]).encode()).hexdigest()
            yield Shard(location, passages, version, cache_key)

    shards = generate_shards()
    results = _parse_on_this_machine(shards) if mapper is map else mapper(parse_shard, shards)
    for passage_parses in track_progress(results, "Parsing"):
        for item, parses in zip(pending_batches.popleft(), passage_parses, strict=True):
            yield from item.build_sentences(parses)


def _split_into_batches(items: Iterable[UnparsedPassage]) -> Iterator[list[UnparsedPassage]]:
    """Split `items` at content-defined boundaries, so that a corpus edit invalidates few cached shards."""
    batch: list[UnparsedPassage] = []
    byte_count = 0
    for item in items:
        batch.append(item)
        encoded_text = item.passage.text.encode()
        byte_count += len(encoded_text)
        if (
            zlib.crc32(encoded_text) % SHARD_CHARACTERS < len(encoded_text)
            or byte_count > 3 * SHARD_CHARACTERS
        ):
            yield batch
            batch, byte_count = [], 0
    if batch:
        yield batch


def get_parser_version(parser: str) -> str:
    """Return a version string for the spaCy model `parser`, without loading it.

    Raises:
        MissingExtraError: spaCy is not installed.
        ModelError: `parser` is neither an installed package nor a model directory.
    """
    _require_spacy()
    with suppress(metadata.PackageNotFoundError, ValueError):
        return metadata.version(parser)
    model_directory = expand_path(parser)
    if not (model_directory / "meta.json").is_file():
        if not parser.isidentifier():
            raise ModelError(f"{parser} is neither the name of a spaCy model nor a model directory")
        raise ModelError(f"the spaCy model {parser} is not installed. Run: python -m spacy download {parser}")
    # Use the modification time: retraining into the same directory need not change the meta.json version.
    modification_time = max(path.stat().st_mtime_ns for path in model_directory.rglob("*"))
    return f"{model_directory.resolve()}@{modification_time}"


def _require_spacy() -> None:
    if find_spec("spacy") is None:
        raise MissingExtraError("Parsing text", "spacy>=3.8,<4")


@lru_cache(maxsize=1)
def _load_pipeline(parser: str, version: str) -> tuple[Language, frozenset[str]]:
    """Return the spaCy model `parser` and the strings of its training data.

    `version` is only a cache key, which reloads a retrained model.
    """
    import spacy

    try:
        pipeline = spacy.load(str(expand_path(parser)), exclude=["ner"])
    except (OSError, ValueError, ImportError, AttributeError) as error:
        raise ModelError(f"the spaCy model {parser} cannot be loaded: {error}") from None
    return pipeline, frozenset(pipeline.vocab.strings)  # a copy, because parsing adds strings


def _make_doc(pipeline: Language, known_words: frozenset[str], passage: Passage) -> Doc:
    from spacy.tokens import Doc

    if passage.tokens:
        doc = Doc(pipeline.vocab, words=list(passage.tokens))
    elif UNDECIDED_HYPHEN in passage.text:
        splits_compounds = len(pipeline.make_doc("abc-def")) > 1
        doc = pipeline.make_doc(resolve_hyphens(passage.text, known_words, splits_compounds=splits_compounds))
    else:
        doc = pipeline.make_doc(passage.text)
    if passage.is_single_sentence:
        for token in doc:
            token.is_sent_start = token.i == 0
    return doc
