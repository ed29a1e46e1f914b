"""Tests of plain text layout, normalization and document offsets."""

import gzip
import json
import textwrap
from collections import Counter
from itertools import count, islice, pairwise
from unicodedata import normalize

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recon_srl.common.errors import InputError
from recon_srl.corpus import read
from recon_srl.corpus.limits import MAX_PASSAGE_BYTES
from recon_srl.corpus.parsing.hyphenation import UNDECIDED_HYPHEN, resolve_hyphens
from recon_srl.corpus.parsing.layout import Line
from recon_srl.corpus.parsing.normalization import normalize_text
from recon_srl.corpus.parsing.passages import iterate_document_passages, iterate_line_passages
from recon_srl.corpus.sentence import Document

PROSE = (
    "The teacher bought a piano from Mr. Jones, who had kept it in a barn near New York since 1987. Her "
    "neighbour sold the old house to a student for 300 euros. Nobody in the U.S. Senate knew - or cared - "
    "that the cook ate the bread and then drank the milk. Anna Maria Berg said so on Friday."
)


def iterate_passages(text, **options):
    return iterate_document_passages("file", Document("1"), text, count(1), **options)


def get_passage_texts(text):
    return [item.passage.text for item in iterate_passages(text)]


def build_flat_sentences(text, **options):
    """Return a sentence for each passage, tokenized at spaces, with undecided hyphens removed."""
    sentences = []
    for item in iterate_passages(text, **options):
        passage_text = resolve_hyphens(item.passage.text, (), splits_compounds=True)
        forms = passage_text.split()
        rows = [[form, "_", "X", "_", "_", min(index, 1), "dep"] for index, form in enumerate(forms)]
        sentences += [result.sentence for result in item.build_sentences([(passage_text, rows)])]
    return sentences


def slice_words(text, sentences):
    return [text[start:end] for sentence in sentences for start, end in sentence.document_offsets]


@pytest.mark.parametrize(
    "lines",
    [
        ["just got a new bike", "my aunt sold her boat", "cannot find my hat", "we rented a van"],
        ["just got a new bike!", "my aunt sold her boat", "cannot find my hat", "we rented a van."],
        ["Eva sold the old boat", "Tom bought a new house", "Ida paid."],
        ["Part 2", "The Auction", "Eva sold the boat to Tom.", "Costs", "Tom paid 40 euros."],
        ["Results and discussion", "We found that most of the samples had dried out before the second test."],
        [
            "Acme buys a rival in Ohio",
            "Birch sells its U.S. unit",
            "Cedar cuts jobs in Texas",
            "Elm shares fall",
            "Fir names a new chairman",
        ],
        ["Bring these:", "- a tent and two of the mats", "- some food for the first day", "- a map."],
        ["1. Open the box with a knife", "2. Take out the two long rods", "3. Join them."],
        [PROSE, PROSE, "A short one.", PROSE],
        ["第一章", "他昨天在北京的书店里买了一本书。"],
    ],
)
def test_separate_lines_are_separate_passages(lines):
    assert get_passage_texts("\n".join(lines)) == lines


@pytest.mark.parametrize("width", range(24, 130, 7))
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_hard_wrapped_paragraph_is_one_passage(width, line_end):
    assert get_passage_texts(line_end.join(textwrap.wrap(PROSE, width))) == [PROSE]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"The Sale\n{textwrap.fill(PROSE, 60)}", ["The Sale", PROSE]),
        (
            "When it rained,\nthe crew went home,\nand so did we.",
            ["When it rained, the crew went home, and so did we."],
        ),
        (
            "The committee had sent all of the papers to Mr.\nJones.",
            ["The committee had sent all of the papers to Mr. Jones."],
        ),
        ("\u2022 Eva sold it\n\u2022 Tom paid", ["Eva sold it", "Tom paid"]),
        (
            "ACME TO BUY BIRCH\n  Acme Holding\n"
            "  Corp said it agreed to buy all of the shares of Birch Inc for\n"
            "  cash and notes that it will issue before the end of the year.\n      Terms were not given.",
            [
                "ACME TO BUY BIRCH",
                "Acme Holding Corp said it agreed to buy all of the shares of Birch Inc for cash and notes "
                "that it will issue before the end of the year.",
                "Terms were not given.",
            ],
        ),
        ("私は昨日東京で新しい\n本を買った。", ["私は昨日東京で新しい本を買った。"]),
        ("他昨天在北京的书店里\n买了一本书。", ["他昨天在北京的书店里买了一本书。"]),
        ("나는 어제 서울에서 새로운\n책을 샀다.", ["나는 어제 서울에서 새로운 책을 샀다."]),
        ("She pur\xad\nchased it.", ["She purchased it."]),
        (
            "A state-of-\nthe-art anti-\nFrench 20-\nyear plan.",
            ["A state-of-the-art anti-French 20-year plan."],
        ),
        ("Send an e-\nmail to the EU-\nwide list.", ["Send an e-mail to the EU-wide list."]),
        ("We co-own it.\n\nThey co-\nown it.", ["We co-own it.", "They co-own it."]),
        ("We outrun it.\n\nThey out-\nrun it.", ["We outrun it.", "They outrun it."]),
    ],
)
def test_layout_gives_expected_passages(text, expected):
    assert get_passage_texts(text) == expected


def test_parser_vocabulary_resolves_hyphens(tmp_path, english_parser):
    text = "The well-\nknown teacher pur-\nchased a piano, and can-\nnot play it."
    (tmp_path / "a.txt").write_text(text)
    (sentence,) = read(tmp_path / "a.txt", parser=english_parser)
    assert sentence.text == "The well-known teacher purchased a piano, and cannot play it."
    assert slice_words(text, [sentence]) == [
        *("The", "well", "-", "known", "teacher", "pur-\nchased", "a", "piano", ","),
        *("and", "can", "not", "play", "it", "."),
    ]


@pytest.mark.parametrize(
    ("known_words", "expected"), [({"peut-être"}, "peut-être"), ({"peut", "être"}, "peutêtre")]
)
def test_resolve_hyphens_needs_whole_compound_if_tokenizer_keeps_it(known_words, expected):
    assert resolve_hyphens(f"peut{UNDECIDED_HYPHEN}être", known_words, splits_compounds=False) == expected


# Each pair is a word as a document has it, and its normalized form.
WORDS = st.sampled_from(
    [
        *(
            (word, word)
            for word in ("Anna", "sold", "it.", "300", "well-known", "\U0001f600", "\u0645\u200c\u062e")
        ),
        ("\ufb01nished", "finished"),
        ("sta\ufb00", "staff"),
        ("cafe\u0301", "caf\xe9"),
        ("\u1112\u1161\u11ab", "\ud55c"),
        ("pur\xadchased", "purchased"),
        ("ze\u200bro\u200dwidth", "zerowidth"),
        ("neigh-\nbour", "neighbour"),
        ("pia-  \r\n  no", "piano"),
        ("tea\xad\ncher", "teacher"),
    ]
)
SEPARATORS = st.sampled_from(
    [" ", "   ", "\t", "\n", "\r\n", "\r", "\n\n", "\xa0", " \u200b ", "\ufeff\n  ", "\u2028"]
)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.tuples(WORDS, SEPARATORS), max_size=30))
def test_document_offsets_slice_original_words(pairs):
    text = "".join(original + separator for (original, _), separator in pairs)
    sentences = build_flat_sentences(text)
    assert [word.form for sentence in sentences for word in sentence.words] == [
        form for (_, form), _ in pairs
    ]
    assert slice_words(text, sentences) == [original for (original, _), _ in pairs]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.text(st.characters() | st.sampled_from("aB. -\n\r\xad\u0301\u200b\u200d\u2022\u3002\u672c")))
def test_document_offsets_are_ordered_for_any_text(text):
    sentences = build_flat_sentences(text)
    assert all(len(sentence.document_offsets) == len(sentence.words) for sentence in sentences)
    offsets = [span for sentence in sentences for span in sentence.document_offsets]
    assert all(0 <= start < end <= len(text) for start, end in offsets)
    assert all(first[1] <= second[0] for first, second in pairwise(offsets))


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text("ae \t\u0301\u0323\u0344\u0f73\u1112\u1161\u11ab\u09c7\u09be\u212b"))
def test_normalize_text_equals_nfc_with_single_spaces(text):
    mapped = normalize_text(text)
    assert mapped.text == normalize("NFC", " ".join(text.split()))
    assert len(mapped.starts) == len(mapped.ends) == len(mapped.text)


def test_source_offsets_refer_to_markup():
    markup = "<b>A</b> &amp; B"
    sentences = build_flat_sentences("A & B", source_offsets=[(3, 4), (8, 9), (9, 14), (14, 15), (15, 16)])
    assert slice_words(markup, sentences) == ["A", "&amp;", "B"]


@pytest.mark.parametrize("format", ["text", "lines"])
def test_file_is_document_with_offsets_after_bom(tmp_path, read_with_stub_parser, format):
    text = "The  ferry\tleft.\r\n\r\n  The cafe\u0301 \ufb01lled.\r\n"
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts" / "a.txt").write_bytes(text.encode("utf-8-sig"))
    sentences = [sentence for sentence, _ in read_with_stub_parser(tmp_path / "texts", format=format)]
    assert [sentence.text for sentence in sentences] == ["The ferry left.", "The café filled."]
    assert slice_words(text, sentences) == text.split()
    assert {(sentence.document.id, sentence.file) for sentence in sentences} == {("texts/a.txt",) * 2}


def test_lines_are_streamed():
    line_numbers = count(1)
    lines = (Line(number, 0, "we sold the car\n") for number in line_numbers)
    assert len(list(islice(iterate_line_passages("file", Document("1"), lines, count(1)), 5))) == 5
    assert next(line_numbers) < 50


@pytest.mark.parametrize("unit", ["私は昨日新しい本を買った。", "本", "\U00020bb7"])
def test_passages_are_within_byte_limit(unit):
    text = unit * (60_000 // len(unit))
    passages = get_passage_texts(text)
    assert "".join(passages) == text
    assert all(len(passage.encode()) <= MAX_PASSAGE_BYTES and passage.endswith(unit) for passage in passages)


def test_lines_format_rejects_line_over_byte_limit(tmp_path, read_with_stub_parser):
    (tmp_path / "a.txt").write_text("本" * 17_000, "utf-8")
    with pytest.raises(InputError, match="51,000 bytes, and the limit is 49,149"):
        read_with_stub_parser(tmp_path / "a.txt", format="lines")


def test_ewt_sentences_on_separate_lines_stay_whole(shared, tmp_path, english_parser):
    with gzip.open(shared / "data/ewt/dev-spans.jsonl.gz", "rt", encoding="utf-8") as records:
        lines = [json.loads(record)["text"] for record in islice(records, 500)]
    (tmp_path / "a.txt").write_text("\n".join(lines), "utf-8")
    texts = [sentence.text for sentence in read(tmp_path / "a.txt", parser=english_parser)]
    assert (Counter(lines) & Counter(texts)).total() >= 480
