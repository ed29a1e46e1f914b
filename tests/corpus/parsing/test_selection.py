"""Tests of language identification, and of choosing and checking a parser."""

import json
import logging

import pytest

from recon_srl.common.errors import InputError
from recon_srl.corpus import Reader, Sentence, read, read_texts
from recon_srl.corpus.language import find_other_language
from recon_srl.corpus.parsing import selection
from recon_srl.embedding.language import is_english

GERMAN = [
    "Die Lehrerin kaufte gestern ein Klavier von ihrem Nachbarn.",
    "Der Student hat das alte Haus an eine Familie verkauft.",
    "Nach dem Essen gingen die Kinder mit dem Hund spazieren.",
    "Wir haben den ganzen Abend über die Zukunft gesprochen.",
    "Leider ist der Zug schon wieder zu spät gekommen.",
]
ENGLISH = [
    "The teacher bought a piano from her neighbour yesterday.",
    "The student has sold the old house to a family.",
    "After dinner the children took the dog for a walk.",
    "We talked about the future for the whole evening.",
    "Unfortunately the train arrived late once again.",
]


@pytest.fixture
def check_language(tmp_path):
    """Return a function that reads `sources` up to parsing, with a model directory for `language`."""
    pytest.importorskip("spacy")

    def read_sources(language, *sources):
        (tmp_path / "parser").mkdir(exist_ok=True)
        (tmp_path / "parser" / "meta.json").write_text(json.dumps({"lang": language}))
        shards = []
        reader = Reader(parser=str(tmp_path / "parser"), skip_bad=True)
        list(reader.sentences(*sources, mapper=lambda _, items: shards.extend(items) or []))
        return sum(len(shard.passages) for shard in shards)

    return read_sources


def write_files(directory, texts):
    directory.mkdir()
    for index, text in enumerate(texts):
        (directory / f"{index}.txt").write_text(text, "utf-8")
    return directory


@pytest.mark.parametrize(
    ("texts", "file"),
    [
        ([" ".join(GERMAN)], "0.txt"),
        (GERMAN, "0.txt"),
        ([" ".join(ENGLISH * 300), " ".join(GERMAN)], "1.txt"),
        (["Hi.", " ".join(GERMAN)], "1.txt"),
    ],
)
def test_wrong_parser_error_names_both_languages(tmp_path, check_language, texts, file):
    with pytest.raises(InputError, match=rf"{file}: the text is in German, but .* is for English"):
        check_language("en", write_files(tmp_path / "texts", texts))


def test_wrong_parser_is_detected_across_short_documents(english_parser):
    with pytest.raises(InputError, match=r"German, but the parser en_core_web_sm is for English"):
        read_texts(GERMAN, parser=english_parser)


@pytest.mark.parametrize("language", ["xx", "de", "lb", "tlh"])
def test_multilingual_related_or_unknown_parser_is_accepted(tmp_path, check_language, language):
    assert check_language(language, write_files(tmp_path / "texts", GERMAN)) == len(GERMAN)


@pytest.mark.parametrize(
    "texts",
    [
        GERMAN[:2],
        GERMAN * 4 + ENGLISH,
        [" ".join(f"{german} {english}" for german, english in zip(GERMAN, ENGLISH, strict=True))],
        ["Anna left."] * 100,
        [f"{number} 0x{number:x} https://example.org/der/die/das" for number in range(100)],
    ],
)
def test_short_or_mixed_text_is_not_refused(texts):
    assert find_other_language(texts, "en") is None


def test_installed_parser_is_selected_and_recorded(tmp_path, german_parser, caplog, monkeypatch):
    monkeypatch.setattr(selection, "_list_installed_parsers", lambda: ["en_core_web_sm", german_parser])
    with caplog.at_level(logging.INFO, "recon_srl"):
        sentences = read(write_files(tmp_path / "texts", GERMAN))
    assert f"the parser is {german_parser}" in caplog.text
    assert len({id(sentence.origin) for sentence in sentences}) == 1
    assert sentences[0].origin.reader_settings == Reader(parser=german_parser).get_settings()


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (GERMAN, "in German.*python -m spacy download de_core_news_sm"),
        (["Öğretmen dün eski evini genç bir öğrenciye verdi."] * 5, "in Turkish. spaCy publishes no"),
        (["12 34"], "too short or mixed.*python -m spacy download en_core_web_sm"),
    ],
)
def test_missing_parser_error_says_what_to_install(texts, message, monkeypatch):
    pytest.importorskip("spacy")
    monkeypatch.setattr(selection, "_list_installed_parsers", lambda: ["en_core_web_sm"])
    with pytest.raises(InputError, match=message):
        read_texts(texts)


@pytest.mark.parametrize(
    ("texts", "expected"),
    [(ENGLISH, True), (GERMAN, False), (ENGLISH + GERMAN, False), (ENGLISH * 20 + GERMAN, True), ([], True)],
)
def test_is_english_requires_nine_tenths_english(texts, expected):
    assert is_english(Sentence((), text=text) for text in texts) is expected
