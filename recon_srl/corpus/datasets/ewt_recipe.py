"""The `ewt` data set: PropBank's roles for the English Web Treebank, joined with its UD trees."""

import re
import tarfile
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from hashlib import sha256
from lzma import LZMAError
from pathlib import Path

from recon_srl.common.errors import InputError, ReconError
from recon_srl.common.files import write_atomically
from recon_srl.common.progress import track_progress
from recon_srl.corpus.datasets.download import download_file
from recon_srl.corpus.formats.propbank import read_propbank
from recon_srl.corpus.formats.up1 import write_up1
from recon_srl.corpus.sentence import AnnotatedSentence
from recon_srl.corpus.source import Source

SPLITS = ("train", "dev", "test")
URLS = (
    "https://github.com/propbank/propbank-release/archive/4abade0b53ce4a181e1d98b3518101c1a44d395a.tar.gz",
    "https://github.com/UniversalDependencies/UD_English-EWT/archive/15d613d8447b3478787d4c278730a1e48a945efb.tar.gz",
)
# The hash covers the extracted files, because GitHub does not guarantee byte-stable archives.
CONTENT_SHA256 = "ca37076c079311a8a0106da8f77ade63f3f934e681025c6b032d47b54f3bdf5e"

_MEMBER_PATTERN = re.compile(
    r"/not-to-release/file-lists/(files\.\w+)$"
    r"|/not-to-release/sources/(\w+/[^/]+\.conllu)$"
    r"|/data/google/ewt/(\w+/)00/([^/]+\.gold_skel)$"
)


def build_ewt(output_directory: Path, source_archive: Path | None) -> None:
    """Write every split to `output_directory`, from `source_archive` or, if it is None, from `URLS`."""
    with tempfile.TemporaryDirectory(prefix="recon-srl-") as download_directory:
        downloaded_archives = (
            download_file(url, None, Path(download_directory, f"{index}.tar.gz"))
            for index, url in enumerate(URLS)
        )
        files = extract_required_files([source_archive] if source_archive else downloaded_archives)
    if compute_content_hash(files) != CONTENT_SHA256:
        raise ReconError(
            f"the content of {source_archive or ' and '.join(URLS)} does not have the expected checksum"
        )
    with write_atomically(output_directory, overwrite=True) as temporary_directory:
        temporary_directory.mkdir()
        for split in SPLITS:
            documents = files[f"files.{split}"].decode().split()
            write_up1(temporary_directory / f"{split}.conllu.gz", _join_annotations(files, documents))


def extract_required_files(archives: Iterable[Path]) -> dict[str, bytes]:
    """Return the document lists in `archives` and their tree and skeleton files, as bytes by name."""
    files = {}
    for path in archives:
        try:
            with tarfile.open(path) as archive:
                for member in archive:
                    match = _MEMBER_PATTERN.search(member.name)
                    if match and member.isfile() and (content := archive.extractfile(member)):
                        files["".join(filter(None, match.groups()))] = content.read()
        except tarfile.TarError, OSError, EOFError, LZMAError, zlib.error:
            raise InputError(path, None, "this is not a complete tar archive") from None
    list_names = [f"files.{split}" for split in SPLITS]
    tree_names = [
        name
        for list_name in list_names
        for name in files.get(list_name, b"").decode(errors="replace").split()
    ]
    return {
        name: files[name]
        for name in (*list_names, *tree_names, *map(_get_skeleton_name, tree_names))
        if name in files
    }


def compute_content_hash(files: dict[str, bytes]) -> str:
    """Return a SHA-256 hex digest of the names and contents of `files`, independent of their order."""
    listing = "".join(f"{sha256(content).hexdigest()}  {name}\n" for name, content in sorted(files.items()))
    return sha256(listing.encode()).hexdigest()


def _get_skeleton_name(tree_name: str) -> str:
    return tree_name.removesuffix(".conllu") + ".gold_skel"


def _join_annotations(files: dict[str, bytes], documents: list[str]) -> Iterator[AnnotatedSentence]:
    """Yield the annotated sentences of `documents`, except those whose PropBank and UD tokens differ."""
    with tempfile.TemporaryDirectory(prefix="recon-srl-") as temporary_directory:
        skeleton_path, tree_path = Path(temporary_directory, "skeleton"), Path(temporary_directory, "trees")
        for document in track_progress(documents, "Joining PropBank with UD"):
            if _get_skeleton_name(document) in files:
                skeleton_path.write_bytes(files[_get_skeleton_name(document)])
                tree_path.write_bytes(files[document])
                items = read_propbank(Source.from_path(skeleton_path), str(tree_path))
                yield from (item for item in items if isinstance(item, AnnotatedSentence))
