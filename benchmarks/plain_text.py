"""Print the EWT figures of docs/text.md: python benchmarks/plain_text.py

It needs en_core_web_sm, Pyphen and the texts of EWT test.
"""

import gzip
import json
import random
import re
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from importlib import import_module
from itertools import accumulate, batched, count

from spans import GOLD_SPANS
from tables import print_table

from recon_srl import read_texts
from recon_srl.corpus.parsing.parser import UnparsedPassage
from recon_srl.corpus.parsing.passages import iterate_document_passages
from recon_srl.corpus.sentence import Document

PARSER = "en_core_web_sm"
WRAP_WIDTHS = (30, 40, 60, 72, 100)
FINAL_PUNCTUATION_PATTERN = re.compile(r"""[.!?]["')]*$""")


def normalize_spaces(text: str) -> str:
    """Return `text` on one line, with single spaces."""
    return " ".join(text.split())


def split_passages(text: str) -> list[str]:
    """Return the parser inputs that the line-break rules make of `text`."""
    items = iterate_document_passages("", Document(""), text, count(1))
    return [item.passage.text for item in items if isinstance(item, UnparsedPassage)]


def format_matches(expected: Sequence[str], actual: Sequence[str]) -> str:
    """Return how many of `expected` are in `actual`, as "N of TOTAL"."""
    return f"{(Counter(expected) & Counter(actual)).total():,} of {len(expected):,}"


def measure_sentences(sentences: Sequence[str], sentences_per_line: int) -> str:
    """Return how many of `sentences` are parsed whole, with `sentences_per_line` on each line."""
    text = "\n".join(map(" ".join, batched(sentences, sentences_per_line, strict=False)))
    return format_matches(sentences, [sentence.text for sentence in read_texts(text, parser=PARSER)])


def measure_wrapping(sentences: Sequence[str], width: int) -> str:
    """Return how many line breaks cut one of `sentences`, in paragraphs of four wrapped at `width`."""
    paragraphs = list(batched(sentences, 4, strict=False))
    wrapped = [
        textwrap.fill(" ".join(paragraph), width, break_long_words=False, break_on_hyphens=False)
        for paragraph in paragraphs
    ]

    def get_end_offsets(texts: Sequence[str]) -> set[int]:
        return set(accumulate(len(re.findall(r"\w", text)) for text in texts))

    cut_count = len(get_end_offsets(split_passages("\n\n".join(wrapped))) - get_end_offsets(sentences))
    return f"{cut_count} of {sum(text.count('\n') for text in wrapped):,}"


def measure_hyphens(broken_words: Sequence[tuple[str, str]]) -> str:
    """Return how many (text, expected word) pairs of `broken_words` are restored, each as a document."""
    sentences = read_texts([f"They wrote the word {text} here." for text, _ in broken_words], parser=PARSER)
    texts = {int(sentence.document.id): sentence.text for sentence in sentences if sentence.document}
    restored_count = sum(texts[i].endswith(f" {word} here.") for i, (_, word) in enumerate(broken_words, 1))
    return f"{restored_count:,} of {len(broken_words):,}"


def generate_rows() -> Iterator[tuple[str, str]]:
    """Yield the name and value of each measurement on the texts of EWT test."""
    with gzip.open(GOLD_SPANS, "rt", encoding="utf-8") as file:
        sentences = [normalize_spaces(json.loads(line)["text"]) for line in file]
    punctuated = list(filter(FINAL_PUNCTUATION_PATTERN.search, sentences))
    yield "whole sentences, a line each", measure_sentences(sentences, 1)
    yield "whole sentences, four to a line", measure_sentences(punctuated, 4)
    for width in WRAP_WIDTHS:
        yield f"line breaks that cut a sentence, at {width} columns", measure_wrapping(punctuated, width)
    words = sorted(set(re.findall(r"[\w-]+", " ".join(sentences))))
    hyphenator, rng = import_module("pyphen").Pyphen(lang="en_US"), random.Random(0)
    broken_words = [
        ("-\n".join(rng.choice(splits)), word)
        for word in words
        if word.isalpha() and word.islower() and (splits := list(hyphenator.iterate(word)))
    ]
    yield "broken words that are restored", measure_hyphens(broken_words)
    compounds = [(word.replace("-", "-\n"), word) for word in words if re.fullmatch("[a-z]+-[a-z]+", word)]
    yield "compounds that keep their hyphen", measure_hyphens(compounds)


if __name__ == "__main__":
    print_table(["measurement", "result"], generate_rows())
