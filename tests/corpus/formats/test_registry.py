"""Adding formats as new modules, and detection of the built-in ones."""

import gzip
import json
import sys

import pytest

from recon_srl.common.errors import InputError, SettingError
from recon_srl.corpus import formats, read, read_gold, write_labels
from recon_srl.corpus.formats.detection import detect_format
from recon_srl.corpus.formats.registry import discover_formats, get_input_formats
from recon_srl.corpus.source import Source

TOY_MODULE = """
import json

from recon_srl.corpus import AnnotatedSentence, Sentence, Word
from recon_srl.corpus.formats.base import Detector, Format

MAGIC = b"TOY\\0\\xff"


def read_toy(source, reader):
    with source.open() as stream:
        for form in json.loads(stream.read().removeprefix(MAGIC)):
            yield AnnotatedSentence(Sentence((Word(form, form, "X", "_", "_", 0, "root"),)), {})


def write_toy(stream, labelled, word_id=1):
    stream.write(MAGIC + json.dumps([sentence.get_word(word_id).form for sentence, _ in labelled]).encode())


TOY = Format(
    name="toy",
    suffixes=(".toy",),
    detector=Detector(matches_signature=lambda sample: sample.first_bytes.startswith(MAGIC)),
    read=read_toy,
    write=write_toy,
    write_options=("word_id",),
)
LOCKED = Format(
    name="locked",
    detector=Detector(matches_signature=lambda sample: sample.first_bytes.startswith(b"LOCKED")),
    refusal="locked files are unsupported",
)
"""


@pytest.fixture
def toy_module_path(tmp_path_factory, monkeypatch):
    path = tmp_path_factory.mktemp("formats") / "toy.py"
    path.write_text(TOY_MODULE)
    monkeypatch.setattr(formats, "__path__", [*formats.__path__, str(path.parent)])
    discover_formats.cache_clear()
    yield path
    sys.modules.pop(f"{formats.__name__}.toy", None)
    vars(formats).pop("toy", None)
    discover_formats.cache_clear()


@pytest.mark.parametrize("filename", ["out.toy", "out.toy.gz"])
def test_new_module_adds_binary_writer_detector_and_reader(
    toy_module_path, samples_directory, tmp_path, filename
):
    path = tmp_path / filename
    write_labels(path, [(read(samples_directory / "plain.conllu")[0], [])], word_id=4)
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    assert json.loads(data.removeprefix(b"TOY\0\xff")) == ["sell"]
    for sentences in (read(path), read(path, format="toy"), read(tmp_path)):
        assert [sentence.get_word(1).form for sentence in sentences] == ["sell"]


def test_refused_format_raises_for_file_and_is_skipped_in_directory(toy_module_path, tmp_path, caplog):
    (tmp_path / "a.txt").write_bytes(b"LOCKED\0")
    (tmp_path / "b.toy").write_bytes(b'TOY\0\xff["go"]')
    with pytest.raises(InputError, match=r"a\.txt: locked files are unsupported"):
        read(tmp_path / "a.txt")
    with pytest.raises(SettingError, match="format"):
        read(tmp_path / "a.txt", format="locked")
    assert len(read_gold(tmp_path)) == 1
    assert "a.txt" in caplog.text


def test_registry_rejects_duplicate_name(toy_module_path):
    toy_module_path.write_text(TOY_MODULE.replace('name="toy"', 'name="conllu"'))
    with pytest.raises(ValueError, match="two formats are declared with the name 'conllu'"):
        get_input_formats()


def test_write_labels_rejects_unknown_option(tmp_path):
    with pytest.raises(SettingError, match="jsonl has no option word_id"):
        write_labels(tmp_path / "a.jsonl", [], word_id=1)


@pytest.mark.parametrize(
    ("filename", "expected_name"),
    [
        ("plain.conllu", "conllu"),
        ("up1-english.conllu", "up1"),
        ("up2.conllup", "up2"),
        ("conll2008.txt", "conll2008"),
        ("conll2009.txt", "conll2009"),
        ("story.gold_skel", "propbank"),
        ("talk.v4_gold_conll", "propbank"),
        ("finnish.conllu", "finnish_propbank"),
        ("semeval.txt", "semeval"),
        ("salsa.xml", "salsa"),
        ("framenet/lu/lu7.xml", "framenet"),
    ],
)
def test_detect_format_identifies_sample_without_suffix(samples_directory, tmp_path, filename, expected_name):
    (tmp_path / "a").write_bytes((samples_directory / filename).read_bytes())
    assert detect_format(Source.from_path(tmp_path / "a")).name == expected_name
