"""English detection, so that an English-only encoder is not silently used for another language."""

from collections.abc import Iterable

from recon_srl.corpus.language import are_related, estimate_language
from recon_srl.corpus.sentence import Sentence

_MIN_ENGLISH_FRACTION = 0.9
_SAMPLE_SENTENCE_COUNT = 1_000


def is_english(sentences: Iterable[Sentence]) -> bool:
    """Return True if at least 90% of the identifiable text in an even sample of `sentences` is English."""
    corpus = list(sentences)
    estimate = estimate_language(
        sentence.text or " ".join(word.form for word in sentence.words)
        for sentence in corpus[:: len(corpus) // _SAMPLE_SENTENCE_COUNT + 1]
    )
    if estimate.byte_counts:
        return estimate.compute_fraction("en") >= _MIN_ENGLISH_FRACTION
    return not corpus or are_related(estimate.language, "en")
