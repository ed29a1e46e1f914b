import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from recon_srl.corpus import Dataset, Sentence, Word, read_gold
from recon_srl.syntax import Syntax

settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

SHARED_DIRECTORY = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The directory of external corpora and reference tools beside the checkout."""
    if not SHARED_DIRECTORY.is_dir():
        pytest.skip("needs the corpora in ../shared")
    return SHARED_DIRECTORY


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["RECON_SRL_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    os.environ.pop("RECON_SRL_DATA", None)


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("RECON_SRL_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="session")
def demo_file():
    return Dataset(name="demo").files("train")[0]


@pytest.fixture(scope="session")
def demo_gold(demo_file):
    return read_gold(demo_file)


@pytest.fixture(scope="session")
def demo_sentences(demo_gold):
    return [item.sentence for item in demo_gold]


@pytest.fixture(scope="session")
def demo_clauses(demo_sentences):
    return Syntax().analyse(demo_sentences)


@pytest.fixture(scope="session")
def make_sentence():
    """Return a parser of words written FORM/POS/HEAD/RELATION, then optionally /TAG/FEATURES/LEMMA."""

    def parse_word(text):
        form, pos, head, relation, *optional_fields = text.split("/")
        tag, features, lemma = optional_fields + ["_", "_", form][len(optional_fields) :]
        return Word(form, lemma, pos, tag, features, int(head), relation)

    def parse_sentence(text):
        words, offsets, start = tuple(map(parse_word, text.split())), [], 0
        for word in words:
            offsets.append((start, start + len(word.form)))
            start += len(word.form) + 1
        return Sentence(words, text=" ".join(word.form for word in words), offsets=tuple(offsets))

    return parse_sentence


@pytest.fixture(scope="session")
def make_encoder(tmp_path_factory, demo_sentences):
    """Return a function that saves a random BERT with the demo's vocabulary and a 46-piece window."""

    def save_encoder(*, seed=0, layers=3):
        import torch
        from transformers import BertConfig, BertModel, BertTokenizer

        letters = "abcdefghijklmnopqrstuvwxyz"
        words = sorted(
            {word.form.lower() for sentence in demo_sentences for word in sentence.words} | set(letters)
        )
        pieces = [
            "[PAD]",
            "[UNK]",
            "[CLS]",
            "[SEP]",
            "[MASK]",
            *words,
            *(f"##{letter}" for letter in letters),
        ]
        directory = tmp_path_factory.mktemp("encoder")
        BertTokenizer(vocab={piece: index for index, piece in enumerate(pieces)}).save_pretrained(directory)
        torch.manual_seed(seed)
        config = BertConfig(
            vocab_size=len(pieces),
            hidden_size=32,
            intermediate_size=32,
            num_attention_heads=2,
            num_hidden_layers=layers,
            max_position_embeddings=50,
            initializer_range=0.2,
        )
        BertModel(config).save_pretrained(directory)
        return str(directory)

    return save_encoder


@pytest.fixture(scope="session")
def encoder(make_encoder):
    return make_encoder()


@pytest.fixture(scope="session")
def repository_root():
    return Path(__file__).resolve().parents[1]


@pytest.fixture(scope="session")
def model(demo_sentences, encoder):
    from recon_srl import Embedder, Inducer

    return Inducer(embedder=Embedder(name=encoder)).fit(demo_sentences)


@pytest.fixture(scope="session")
def saved_model_directory(model, tmp_path_factory):
    model.save(directory := tmp_path_factory.mktemp("saved") / "model")
    return directory


@pytest.fixture
def run_cli(monkeypatch, capsys, tmp_path):
    """Return a function that runs `recon-srl` in this process, in `tmp_path`, and returns its stdout."""
    from recon_srl import cli

    monkeypatch.chdir(tmp_path)

    def run_command(*arguments):
        monkeypatch.setattr(sys, "argv", ["recon-srl", *map(str, arguments)])
        capsys.readouterr()
        try:
            cli.main()
        except SystemExit as exit_error:
            if exit_error.code:
                raise
        return capsys.readouterr().out

    return run_command


@pytest.fixture
def run_python(tmp_path):
    def run_subprocess(*arguments):
        process = subprocess.run(
            [sys.executable, *map(str, arguments)], cwd=tmp_path, capture_output=True, text=True
        )
        assert process.returncode == 0, process.stderr
        return process.stdout

    return run_subprocess
