"""The `framenet` data set: FrameNet 1.7's predicates with frames and core elements, on automatic parses."""

import tempfile
import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from hashlib import sha1
from pathlib import Path
from random import Random

from recon_srl.common.files import write_atomically
from recon_srl.corpus.datasets.download import download_file
from recon_srl.corpus.formats.framenet import read_framenet
from recon_srl.corpus.formats.up1 import write_up1
from recon_srl.corpus.formats.xml_stream import get_attribute, iterate_elements
from recon_srl.corpus.parsing.parser import UnparsedPassage, parse_passages
from recon_srl.corpus.sentence import AnnotatedSentence
from recon_srl.corpus.source import Source
from recon_srl.corpus.tags import get_universal_pos

URL = "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/framenet_v17.zip"
SHA256 = "22f6aad6fb799ba4dbed0440714e1118442ad7d7345351de37428581284f471c"
RELEASE = "framenet_v17"

MIN_EXEMPLARS, MAX_EXEMPLARS = 20, 100  # per lexical unit


def build_framenet(split: str, destination: Path, release_directory: Path, parser: str) -> None:
    """Parse `split`, such as fulltext-dev, of `release_directory` with `parser`; write `destination`."""
    with write_atomically(destination, overwrite=True) as temporary_path:
        parsed = parse_passages(select_passages(split, release_directory), parser)
        write_up1(temporary_path, (item for item in parsed if isinstance(item, AnnotatedSentence)))


@contextmanager
def open_release(archive_path: Path, split: str) -> Iterator[Path]:
    """Yield a temporary directory with the files that `split` needs, downloading `archive_path` once."""
    required_patterns = (
        ("/lu/", "/luIndex.xml")
        if split.startswith("exemplars")
        else ("/fulltext/", "/frame/", "/luIndex.xml")
    )
    with (
        zipfile.ZipFile(download_file(URL, SHA256, archive_path)) as zip_file,
        tempfile.TemporaryDirectory() as temporary_directory,
    ):
        zip_file.extractall(
            temporary_directory,
            [name for name in zip_file.namelist() if any(pattern in name for pattern in required_patterns)],
        )
        yield Path(temporary_directory, RELEASE)


def select_passages(split: str, release_directory: Path) -> Iterator[UnparsedPassage]:
    """Yield the passages of `split` from `release_directory`.

    One lemma in five and one document in four are in dev. Names are hashed, so the split is reproducible.
    """
    subcorpus, _, split_name = split.partition("-")
    if subcorpus != "exemplars":
        noun_frames = _find_verb_frames(release_directory) if subcorpus == "events" else ()
        for path in sorted(release_directory.glob("fulltext/*.xml")):
            if _assign_split(path.stem, 4) == split_name:
                yield from _read_passages(path, noun_frames)
        return
    for lexical_unit in iterate_elements(Source.from_path(release_directory / "luIndex.xml"), "lu"):
        name, _, pos = get_attribute(lexical_unit, "name").rpartition(".")
        path = release_directory / "lu" / f"lu{lexical_unit.get('ID')}.xml"
        if get_universal_pos(pos) == "VERB" and _assign_split(name, 5) == split_name and path.exists():
            exemplars = _read_passages(path)
            if len(exemplars) >= MIN_EXEMPLARS:
                Random(lexical_unit.get("ID")).shuffle(exemplars)
                yield from exemplars[:MAX_EXEMPLARS]


def _assign_split(name: str, dev_modulus: int) -> str:
    return "test" if int(sha1(name.encode(), usedforsecurity=False).hexdigest(), 16) % dev_modulus else "dev"


def _find_verb_frames(release_directory: Path) -> set[str]:
    units = iterate_elements(Source.from_path(release_directory / "luIndex.xml"), "lu")
    return {get_attribute(unit, "frameName") for unit in units if get_attribute(unit, "name").endswith(".v")}


def _read_passages(path: Path, noun_frames: Collection[str] = ()) -> list[UnparsedPassage]:
    """Return the passages of `path` with their verbs, and the nouns whose frame is in `noun_frames`."""
    items = read_framenet(
        Source.from_path(path), lambda target: target.pos == "VERB" or target.frame in noun_frames
    )
    return [item for item in items if isinstance(item, UnparsedPassage)]
