"""Sentences and labels, the file formats that hold them, and the named data sets."""

from recon_srl.corpus.datasets.dataset import Dataset
from recon_srl.corpus.formats.jsonl import read_labels, write_jsonl
from recon_srl.corpus.labels import Argument, Label, Phrase
from recon_srl.corpus.reader import Reader, read, read_gold, read_texts
from recon_srl.corpus.sentence import AnnotatedSentence, Gold, Origin, Proposition, Sentence, Word
from recon_srl.corpus.writer import resolve_output_format, write_labels

__all__ = [
    "AnnotatedSentence",
    "Argument",
    "Dataset",
    "Gold",
    "Label",
    "Origin",
    "Phrase",
    "Proposition",
    "Reader",
    "Sentence",
    "Word",
    "read",
    "read_gold",
    "read_labels",
    "read_texts",
    "resolve_output_format",
    "write_jsonl",
    "write_labels",
]
