"""Language identification on samples of text, which abstains for short or mixed text."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

# Languages that the identifier confuses, or for which one parser is the usual substitute for another.
_RELATED_LANGUAGES = (
    "af fy nl",
    "an ca es ext gl oc pt",
    "ar ary arz",
    "az crh tr",
    "be ru uk",
    "bg mk",
    "bs hr sl sr",
    "cs sk",
    "da nb nn no sv",
    "de lb",
    "el grc",
    "en pcm",
    "fr wa",
    "gom hi mr ne sa",
    "hbo he",
    "id ms",
    "it lij vec",
    "ltg lv",
    "wuu yue zh",
)
_GROUPS = {code: codes for codes in _RELATED_LANGUAGES for code in codes.split()}
_NO_LANGUAGE = "zxx"  # the identifier's label for numbers, markup and identifiers

# Lengths are in UTF-8 bytes, which are comparable between alphabets and Chinese characters.
_MIN_SEGMENT_BYTES = 25
_MIN_SAMPLE_BYTES = 200
_MAX_SEGMENT_COUNT = 100
_MIN_SEGMENT_PROBABILITY = 0.5
_MIN_SAMPLE_PROBABILITY = 0.9
_MIN_MAJORITY_FRACTION = 0.9
_MAX_EXPECTED_FRACTION = 0.05

# A sentence, or its next 200 characters. A longer unit would hide a language that alternates with another.
_SEGMENT_PATTERN = re.compile(r".{1,200}?(?:[.!?]\s|\u3002|$)|.{1,200}")
_NON_WORD_PATTERN = re.compile(r"(?:https?://|www\.|[@#])\S*")


class LanguageEstimate(NamedTuple):
    """The languages of a sample of text. Closely related languages count as one.

    Attributes:
        language: The ISO 639 code of the most probable language, or "zxx" for none.
        probability: The probability of `language` for the sample as a whole.
        byte_counts: The size of the segments that are identified with confidence, by language.
    """

    language: str
    probability: float
    byte_counts: Counter[str]

    @property
    def is_certain(self) -> bool:
        """True if the sample is long enough, and nearly all of it is in `language`."""
        return (
            self.language != _NO_LANGUAGE
            and self.byte_counts.total() >= _MIN_SAMPLE_BYTES
            and self.probability >= _MIN_SAMPLE_PROBABILITY
            and self.compute_fraction(self.language) >= _MIN_MAJORITY_FRACTION
        )

    def compute_fraction(self, language: str) -> float:
        """Return the fraction of `byte_counts` that is in `language` or a closely related one."""
        byte_count = sum(count for code, count in self.byte_counts.items() if are_related(code, language))
        return byte_count / max(1, self.byte_counts.total())


def are_related(first: str, second: str) -> bool:
    """Return True if the language codes `first` and `second` are equal or closely related."""
    return _GROUPS.get(first, first) == _GROUPS.get(second, second)


def estimate_language(texts: Iterable[str]) -> LanguageEstimate:
    """Return the languages of an evenly spaced sample of the sentences in `texts`."""
    segments = list(_iterate_segments(texts))
    segments = segments[:: len(segments) // _MAX_SEGMENT_COUNT + 1]
    byte_counts: Counter[str] = Counter()
    for segment in segments:
        language, probability = _classify_text(segment)
        if language != _NO_LANGUAGE and probability >= _MIN_SEGMENT_PROBABILITY:
            byte_counts[language] += len(segment.encode())
    language, probability = _classify_text(" ".join(segments)) if segments else (_NO_LANGUAGE, 0.0)
    return LanguageEstimate(language, probability, byte_counts)


def find_other_language(texts: list[str], expected_language: str) -> str | None:
    """Return the language of `texts` if it is certain and unrelated to `expected_language`, else None."""
    if sum(len(text.encode()) for text in texts) < _MIN_SAMPLE_BYTES:
        return None
    if not any(are_related(expected_language, label) for label in _load_identifier().labels):
        return None  # multilingual, or a language that the identifier would mistake for another
    estimate = estimate_language(texts)
    is_other = estimate.is_certain and estimate.compute_fraction(expected_language) <= _MAX_EXPECTED_FRACTION
    return estimate.language if is_other else None


def _iterate_segments(texts: Iterable[str]) -> Iterator[str]:
    """Yield the sentences of `texts`, each joined to the next ones until it is long enough to classify."""
    segment = ""
    for text in texts:
        for sentence in _SEGMENT_PATTERN.findall(_NON_WORD_PATTERN.sub("", text)):
            segment = f"{segment} {sentence}".strip()
            if len(segment.encode()) >= _MIN_SEGMENT_BYTES:
                yield segment
                segment = ""
    if segment:
        yield segment


def _classify_text(text: str) -> tuple[str, float]:
    """Return the most probable language of `text`, and the total probability of it and its relatives."""
    ranking = _load_identifier().rank(text)
    language = ranking[0][0]
    return language, sum(probability for code, probability in ranking if are_related(code, language))


@cache
def _load_identifier() -> LanguageIdentifier:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
