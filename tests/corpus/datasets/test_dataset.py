"""Tests of the named data sets. Downloads use a local HTTP server with synthetic sources."""

import gzip
import io
import shutil
import tarfile
import threading
from functools import partial
from hashlib import sha256
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from pathlib import Path
from typing import get_args, get_type_hints

import pytest
import yaml

from recon_srl.cli.cache_entries import clear_section, measure_section
from recon_srl.common.errors import ReconError, SettingError
from recon_srl.corpus import Dataset, Gold, read, read_gold
from recon_srl.corpus.datasets import ewt_recipe, framenet_recipe, up_release


@pytest.fixture(autouse=True)
def cache_directory(tmp_path, monkeypatch):
    monkeypatch.setenv("RECON_SRL_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(autouse=True)
def server_directory(tmp_path, monkeypatch):
    """The root directory of a local HTTP server that replaces every public source."""
    served_directory = tmp_path / "served"
    served_directory.mkdir()
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served_directory)
    ) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(up_release, "URL", url)
        monkeypatch.setattr(framenet_recipe, "URL", f"{url}/framenet.zip")
        monkeypatch.setattr(ewt_recipe, "URLS", (f"{url}/propbank.tar.gz", f"{url}/ud.tar.gz"))
        yield served_directory
        server.shutdown()


def copy_file(source, destination):
    destination.parent.mkdir(parents=True, exist_ok=True)
    return Path(shutil.copy(source, destination))


def write_tar_archive(path, members):
    with tarfile.open(path, "w:gz") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return path


@pytest.mark.parametrize("name", get_args(get_type_hints(Dataset)["name"]))
def test_dataset_config_matches_settings(name):
    settings = yaml.safe_load((files("recon_srl.conf") / "data" / f"{name}.yaml").read_text())
    assert settings["name"] == name
    assert Dataset(**settings).get_settings() == settings


def test_demo_dataset_has_gold_labels():
    assert sum(len(gold) for _, gold in read_gold(*Dataset(name="demo").files("dev"))) > 200


@pytest.mark.parametrize(
    ("settings", "split", "file"),
    [
        ({"name": "ewt"}, "dev", "dev.conllu.gz"),
        ({"name": "framenet"}, "train", "fulltext-test.conllu.gz"),
        ({"name": "framenet"}, "exemplars-dev", "exemplars-dev.conllu"),
        ({"name": "up"}, "test", "de-up-test.conllu"),
        ({"name": "up", "language": "en"}, "dev", "UP_English-EWT/en_ewt-up-dev.conllu"),
        ({"name": "conll2008"}, "ood", "data/test.brown/test.brown.closed.GOLD"),
        ({"name": "conll2009"}, "dev", "CoNLL2009-ST-English-development.txt.gz"),
        ({"name": "salsa"}, "test", "data/CoNLL2009-ST-German/CoNLL2009-ST-evaluation-German.txt"),
        ({"name": "semeval2019", "task": 2.2}, "dev", "release/dev/task-2.2.txt"),
        ({"name": "semeval2019", "task": 1}, "train", "test/task-1.txt"),
    ],
)
def test_files_prefers_local_copy(samples_directory, tmp_path, monkeypatch, settings, split, file):
    root = tmp_path / settings["name"]
    path = copy_file(samples_directory / "plain.conllu", root / file)
    assert Dataset(**settings, root=str(root)).files(split) == [path]
    monkeypatch.setenv("RECON_SRL_DATA", str(tmp_path))
    assert Dataset(**settings).files(split) == [path]


@pytest.mark.parametrize("task", ["1", "2.1", "2.2"])
def test_semeval_prefers_gold_to_blind_files(samples_directory, tmp_path, task):
    def add_file(directory):
        return copy_file(samples_directory / "semeval.txt", tmp_path / directory / f"task-{task}.txt")

    dataset = Dataset(name="semeval2019", root=str(tmp_path), task=task)
    blind_path, _ = add_file("test"), add_file("trial/gold")
    assert dataset.files("test") == [blind_path]
    gold_path = add_file("gold")
    assert dataset.files("train") == dataset.files("test") == [gold_path]
    with pytest.raises(ReconError, match="has no dev/task"):
        dataset.files("dev")
    dev_path, _ = add_file("dev"), add_file("dev/auto")
    assert dataset.files("dev") == [dev_path]


def test_reader_settings_locate_semeval_trees(samples_directory, tmp_path):
    copy_file(samples_directory / "semeval.txt", tmp_path / "dev/task-2.1.txt")
    copy_file(samples_directory / "story.conllu", tmp_path / "dep-stx/pos-gold-dep-auto.conll.txt")
    dataset = Dataset(name="semeval2019", root=str(tmp_path))
    assert len(read(*dataset.files("dev"), **dataset.reader_settings())) == 2


@pytest.mark.parametrize(
    ("settings", "split", "error", "message"),
    [
        ({"name": "wsj"}, "dev", SettingError, "conll2008"),
        ({"name": "demo"}, "all", SettingError, "no split 'all': use train, dev, test"),
        ({"name": "up", "language": "xx"}, "dev", SettingError, "no language 'xx'"),
        ({"name": "semeval2019", "task": 3}, "dev", SettingError, "no task '3'"),
        ({"name": "ewt", "root": "nowhere"}, "dev", SettingError, "not a directory"),
        ({"name": "ewt", "root": "."}, "dev", ReconError, "has no dev.conllu.gz or sources"),
        ({"name": "conll2008"}, "dev", ReconError, r"licensed.*data\.root=DIRECTORY"),
        ({"name": "conll2008", "root": "."}, "dev", ReconError, "has no devel.closed"),
        ({"name": "up"}, "dev", ReconError, r"cannot be downloaded \(HTTP 404\)"),
    ],
)
def test_files_raises_for_unavailable_dataset(tmp_path, monkeypatch, settings, split, error, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(error, match=message):
        Dataset(**settings).files(split)


def test_up_is_verified_and_downloaded_once(
    samples_directory, server_directory, cache_directory, monkeypatch
):
    remote_file = copy_file(
        samples_directory / "up1-german.conllu", server_directory / "UP_German/de-up-dev.conllu"
    )
    with pytest.raises(ReconError, match="checksum"):
        Dataset(name="up").files("dev")
    assert not list(cache_directory.glob("datasets/*/up/*"))
    monkeypatch.setitem(up_release.SHA256, remote_file.name, sha256(remote_file.read_bytes()).hexdigest())
    Dataset(name="up").files("dev")
    remote_file.unlink()
    assert len(read(*Dataset(name="up").files("dev"))) == 2


@pytest.mark.parametrize("language", up_release.TREEBANKS)
def test_up_verifies_every_file(samples_directory, server_directory, language):
    for split in "train", "dev", "test":
        remote_path = up_release.get_remote_path(language, split)
        copy_file(samples_directory / "up1-german.conllu", server_directory / remote_path)
        with pytest.raises(ReconError, match="expected checksum"):
            Dataset(name="up", language=language).files(split)


def test_up_checksums_match_reference_list(shared):
    lines = (shared / "data/up/sha256.txt").read_text().splitlines()
    assert {name: checksum for checksum, name in map(str.split, lines)} == up_release.SHA256


def test_ewt_is_verified_by_content_and_joined(
    samples_directory, server_directory, cache_directory, monkeypatch
):
    trees = {f"ud-1/not-to-release/file-lists/files.{split}": b"" for split in ("dev", "test")}
    trees["ud-1/not-to-release/file-lists/files.train"] = b"email/story.conllu\nemail/unannotated.conllu\n"
    trees["ud-1/not-to-release/sources/email/story.conllu"] = (
        samples_directory / "story.conllu"
    ).read_bytes()
    truncated_skeleton = (samples_directory / "story.gold_skel").read_bytes().replace(b"story  2  0", b"#")
    archives = [
        write_tar_archive(server_directory / "ud.tar.gz", trees),
        write_tar_archive(
            server_directory / "propbank.tar.gz",
            {"pb-1/data/google/ewt/email/00/story.gold_skel": truncated_skeleton},
        ),
    ]
    with pytest.raises(ReconError, match="checksum"):
        Dataset(name="ewt").files("train")
    assert not list(cache_directory.glob("datasets/*/ewt/*"))
    monkeypatch.setattr(
        ewt_recipe,
        "CONTENT_SHA256",
        ewt_recipe.compute_content_hash(ewt_recipe.extract_required_files(archives)),
    )
    Dataset(name="ewt").files("dev")
    shutil.rmtree(server_directory)
    corpus = read_gold(*Dataset(name="ewt").files("train"))
    assert [gold for _, gold in corpus] == [{3: Gold("buy.05", {2: "ARG0", 5: "ARG1"})}, {}]
    assert measure_section("datasets") > 0
    clear_section("datasets")
    assert not list(filter(Path.is_file, cache_directory.rglob("*")))


def test_ewt_rejects_corrupt_archive(tmp_path):
    (tmp_path / "sources.tar.xz").write_bytes(gzip.compress(b"not an archive"))
    with pytest.raises(ReconError, match="not a complete tar archive"):
        Dataset(name="ewt", root=str(tmp_path)).files("dev")


def test_framenet_is_verified_and_parsed(samples_directory, server_directory, english_parser, monkeypatch):
    shutil.copytree(samples_directory / "framenet", server_directory / framenet_recipe.RELEASE)
    archive = Path(
        shutil.make_archive(
            str(server_directory / "framenet"), "zip", server_directory, framenet_recipe.RELEASE
        )
    )
    dataset = Dataset(name="framenet", parser=english_parser)
    with pytest.raises(ReconError, match="checksum"):
        dataset.files("dev")
    monkeypatch.setattr(framenet_recipe, "SHA256", sha256(archive.read_bytes()).hexdigest())
    monkeypatch.setattr(framenet_recipe, "MIN_EXEMPLARS", 1)
    assert [gold for _, gold in read_gold(*dataset.files("dev"))] == [{3: Gold("Resting", {2: "Sleeper"})}]
    archive.unlink()
    assert [gold[2].frame for _, gold in read_gold(*dataset.files("exemplars-dev"))] == ["Handing"]


def test_framenet_local_release_excludes_rare_lexical_units(samples_directory, english_parser):
    dataset = Dataset(name="framenet", root=str(samples_directory / "framenet"), parser=english_parser)
    assert len(read(*dataset.files("fulltext-dev"))) == 1
    assert gzip.decompress(dataset.files("exemplars-dev")[0].read_bytes()) == b""


@pytest.mark.parametrize(("verb_frame", "expected_lemmas"), [("People", ["baby"]), ("Handing", [])])
def test_framenet_events_include_nouns_whose_frame_has_a_verb(
    samples_directory, english_parser, tmp_path, verb_frame, expected_lemmas
):
    index_path = shutil.copytree(samples_directory / "framenet", tmp_path / "release") / "luIndex.xml"
    index_path.write_text(index_path.read_text().replace('ID="7"', f'ID="7" frameName="{verb_frame}"'))
    dataset = Dataset(name="framenet", root=str(index_path.parent), parser=english_parser)
    (sentence,) = read(*dataset.files("events-dev"))
    assert [proposition.lemma for proposition in sentence.propositions] == ["sleep"]
    assert [proposition.lemma for proposition in sentence.noun_propositions] == expected_lemmas
