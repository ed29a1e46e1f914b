import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from recon_srl.common.errors import InputError
from recon_srl.corpus import Reader, read


@pytest.fixture(autouse=True)
def corpora(tmp_path, samples_directory, monkeypatch):
    for name in "x", "y", "work":
        (tmp_path / name / "texts/sub").mkdir(parents=True)
        shutil.copy(samples_directory / "plain.conllu", tmp_path / name / "texts/sub/a.conllu")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path / "work")


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("{root}/x/texts", ["texts/sub/a.conllu"]),
        ("../x/texts/", ["texts/sub/a.conllu"]),
        ("~/x/texts", ["texts/sub/a.conllu"]),
        ("~/x/texts/sub/..", ["texts/sub/a.conllu"]),
        ("~/x/texts/sub/a.conllu", ["a.conllu"]),
        ("./texts/sub/a.conllu", ["./texts/sub/a.conllu"]),
        ("texts/sub", ["texts/sub/a.conllu"]),
        ("~/x/texts ../x/texts", ["texts/sub/a.conllu"]),
        ("~/x/texts ~/y/texts", ["texts/sub/a.conllu", "texts (2)/sub/a.conllu"]),
        ("~/x/texts texts/sub", ["texts (2)/sub/a.conllu", "texts/sub/a.conllu"]),
        ("~/x/texts .", ["texts (2)/sub/a.conllu", "texts/sub/a.conllu"]),
        ("~/x/texts/sub/a.conllu ~/y/texts/sub/a.conllu", ["a.conllu", "a (2).conllu"]),
    ],
)
def test_read_names_files_relative_to_argument(tmp_path, arguments, expected):
    paths = [argument.format(root=tmp_path) for argument in arguments.split()]
    assert list(dict.fromkeys(sentence.file for sentence in read(paths))) == expected
    assert len({sentence.file for sentence in read(iter(paths))}) == len(expected)


def test_read_sets_shared_origin_that_is_not_compared(tmp_path):
    first, *_, last = read(tmp_path / "x/texts", trees=str(tmp_path / "y"), parser="~/x/parser")
    assert first.origin is last.origin
    assert first.origin.corpus == "texts"
    assert first.origin.reader_settings == Reader(trees="y", parser="parser/").get_settings()
    assert first == replace(first, origin=None)


def test_error_keeps_path_as_given():
    Path("../x/texts/bad.conllu").write_text("1\tGo\tgo\tVERB\t_\t_\t7\troot\t_\t_\n")
    with pytest.raises(InputError, match=r"^\.\./x/texts/bad\.conllu:1"):
        read("../x/texts")
