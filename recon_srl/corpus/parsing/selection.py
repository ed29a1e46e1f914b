"""Finds the spaCy model for a text's language, and checks a named model against that language."""

import json
import logging
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from recon_srl.common.errors import InputError
from recon_srl.corpus.language import estimate_language, find_other_language
from recon_srl.corpus.source import expand_path

logger = logging.getLogger(__name__)

# The languages for which spaCy publishes a parser.
_WEB_MODEL_LANGUAGES = ("en", "zh")
_NEWS_MODEL_LANGUAGES = (
    *("ca", "da", "de", "el", "es", "fi", "fr", "hr", "it", "ja", "ko"),
    *("lt", "mk", "nb", "nl", "pl", "pt", "ro", "ru", "sl", "sv", "uk"),
)
# The identifier's labels that spaCy has another code for, or treats as the same language.
_SPACY_CODES = {"no": "nb", "nn": "nb", "wuu": "zh", "yue": "zh", "pcm": "en", "bs": "hr"}
_SIZE_PREFERENCE = ("lg", "md", "sm", "trf")  # a transformer is too slow on a CPU to be chosen unasked
_MIN_SELECTION_PROBABILITY = 0.3  # one short English sentence has about 0.4


class Sample(NamedTuple):
    """The `texts` to identify the language from, and the `file` that errors are located at."""

    texts: list[str]
    file: str


def select_parser(sample: Sample) -> str:
    """Return the name of the installed spaCy model for the language of `sample`, and log the choice.

    Raises:
        InputError: No model is installed for the language, or it is unknown.
    """
    estimate = estimate_language(sample.texts)
    parser = _find_installed_parser(estimate.language)
    if parser and estimate.probability >= _MIN_SELECTION_PROBABILITY:
        language = _SPACY_CODES.get(estimate.language, estimate.language)
        logger.info("The text's language is detected as %r, so the parser is %s", language, parser)
        return parser
    if estimate.is_certain:
        name = _get_language_name(estimate.language)
        raise InputError(sample.file, None, f"the text is in {name}. {_suggest_parser(estimate.language)}")
    raise InputError(
        sample.file,
        None,
        "the text needs a parser, and it is too short or mixed to choose one. Set a spaCy model for its "
        "language, such as reader.parser=en_core_web_sm. To install that one, run: "
        "python -m spacy download en_core_web_sm",
    )


def check_parser_language(sample: Sample, parser: str, parser_language: str) -> None:
    """Raise an `InputError` if `sample` is certainly not in the `parser_language` of `parser`."""
    if language := find_other_language(sample.texts, parser_language):
        raise InputError(
            sample.file,
            None,
            f"the text is in {_get_language_name(language)}, but the parser {parser} is for "
            f"{_get_language_name(parser_language)}. {_suggest_parser(language)}",
        )


def get_parser_language(parser: str) -> str | None:
    """Return the language code in the `meta.json` of the spaCy model `parser`, or None if it has none."""
    try:
        directory = Path(str(metadata.distribution(parser).locate_file(parser.replace("-", "_"))))
    except metadata.PackageNotFoundError, ValueError:
        directory = expand_path(parser)
    try:
        language = json.loads((directory / "meta.json").read_bytes())["lang"]
    except OSError, ValueError, KeyError, TypeError:
        return None  # loading the model reports the error
    return language if isinstance(language, str) else None


def _list_installed_parsers() -> list[str]:
    """Return the installed spaCy models whose names say that they have a parser."""
    names = (entry_point.name for entry_point in metadata.entry_points(group="spacy_models"))
    return [name for name in names if name.split("_")[1:2] in (["core"], ["dep"])]


def _find_installed_parser(language: str) -> str | None:
    language = _SPACY_CODES.get(language, language)
    parsers = sorted(name for name in _list_installed_parsers() if name.startswith(f"{language}_"))
    preferred = (name for size in _SIZE_PREFERENCE for name in parsers if name.endswith(f"_{size}"))
    return next(preferred, parsers[0] if parsers else None)


def _suggest_parser(language: str) -> str:
    """Return a sentence that says how to get a parser for `language`."""
    if parser := _find_installed_parser(language):
        return f"Set reader.parser={parser}"
    language = _SPACY_CODES.get(language, language)
    if language in _WEB_MODEL_LANGUAGES or language in _NEWS_MODEL_LANGUAGES:
        parser = f"{language}_core_{'web' if language in _WEB_MODEL_LANGUAGES else 'news'}_sm"
        return f"It needs reader.parser={parser}. To install it, run: python -m spacy download {parser}"
    return "spaCy publishes no parser for it: set reader.parser to your own model, or supply CoNLL-U"


def _get_language_name(language: str) -> str:
    from spacy.util import get_lang_class

    try:
        return get_lang_class(_SPACY_CODES.get(language, language)).__name__
    except ImportError:
        return f"the language with the ISO 639 code {language!r}"
