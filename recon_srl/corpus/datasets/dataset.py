"""The named data sets: the files of each split, and their sources."""

import os
from collections.abc import Callable, Collection
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock

from recon_srl.common.errors import ReconError, SettingError
from recon_srl.common.files import DATASET_SUBDIRECTORY, get_cache_directory
from recon_srl.common.settings import Settings
from recon_srl.corpus.datasets import ewt_recipe, framenet_recipe, up_release
from recon_srl.corpus.parsing.parser import get_parser_version
from recon_srl.corpus.source import expand_path

SPLITS = ("train", "dev", "test")
_FRAMENET_SPLITS = {
    # Frames are induced on the evaluated sentences, so there is no separate training split.
    "train": "fulltext-test",
    "dev": "fulltext-dev",
    "test": "fulltext-test",
    **{
        f"{subcorpus}-{split}": f"{subcorpus}-{split}"
        for subcorpus in ("fulltext", "exemplars", "events")
        for split in ("dev", "test")
    },
}
# The official names of the licensed corpora's files, at any depth of the user's copy.
_LICENSED_FILENAMES = {
    "conll2008": {
        "train": "train.closed",
        "dev": "devel.closed",
        "test": "test.wsj.closed.GOLD",
        "ood": "test.brown.closed.GOLD",
    },
    "conll2009": {
        "train": "CoNLL2009-ST-{language}-train.txt",
        "dev": "CoNLL2009-ST-{language}-development.txt",
        "test": "CoNLL2009-ST-evaluation-{language}.txt",
        "ood": "CoNLL2009-ST-evaluation-{language}-ood.txt",
    },
}
_CONLL2009_LANGUAGES = {"de": "German", "en": "English"}
# dev/ has its labels. test/ can be blind, and gold/ then has the same records with their labels.
_SEMEVAL_DIRECTORIES = {"train": ("gold", "test"), "dev": ("dev",), "test": ("gold", "test")}
_SEMEVAL_TREES_FILENAME = "pos-gold-dep-auto.conll.txt"


class Dataset(Settings):
    """A named corpus. Files come from `root`, else from $RECON_SRL_DATA/NAME, else from a public source.

    Attributes:
        name: The data set.
        root: The directory of a local copy. If it is set, nothing is downloaded.
        language: The language code of `up` (default `de`) or `conll2009` (default `en`).
        task: The `semeval2019` subtask: 1, 2.1 (default) or 2.2.
        parser: The spaCy model that builds `framenet` (default `en_core_web_md`).
    """

    name: Literal["demo", "ewt", "framenet", "up", "conll2008", "conll2009", "salsa", "semeval2019"]
    root: str | None = None
    language: str | None = None
    task: str | float | None = None
    parser: str | None = None

    def files(self, split: str) -> list[Path]:
        """Return the paths of the files of `split`, downloading and building a public data set if necessary.

        Raises:
            SettingError: The data set has no such split, language or task.
            ReconError: The files are neither available locally nor downloadable.
        """
        if self.name == "demo":
            self._check_choice("split", split, SPLITS)
            return [Path(__file__).parents[1] / "demo.conllu"]
        resolvers = {
            "ewt": self._resolve_ewt_file,
            "framenet": self._resolve_framenet_file,
            "up": self._resolve_up_file,
            "semeval2019": self._resolve_semeval_file,
        }
        return [resolvers.get(self.name, self._resolve_conll_file)(split)]

    def reader_settings(self) -> dict[str, Any]:
        """Return the `Reader` keyword arguments that the files of this data set require."""
        if self.name == "semeval2019":
            return {"trees": str(self._require_licensed_file(_SEMEVAL_TREES_FILENAME))}
        return {}

    def _resolve_ewt_file(self, split: str) -> Path:
        self._check_choice("split", split, ewt_recipe.SPLITS)
        name = f"{split}.conllu.gz"
        if local_path := self._find_file(name):
            return local_path
        source_archive = self._find_local_file(
            "sources.tar.xz", expected_description=f"{name} or sources.tar.xz"
        )
        return self._get_or_build_cached_file(
            name, lambda path: ewt_recipe.build_ewt(path.parent, source_archive)
        )

    def _resolve_framenet_file(self, split: str) -> Path:
        self._check_choice("split", split, _FRAMENET_SPLITS)
        split, parser = _FRAMENET_SPLITS[split], self.parser or "en_core_web_md"
        if local_path := self._find_file(f"{split}.conllu.gz"):
            return local_path
        index_path = self._find_local_file(
            "luIndex.xml", expected_description=f"{split}.conllu.gz or FrameNet's release"
        )

        def build_split(path: Path) -> None:
            if index_path:
                framenet_recipe.build_framenet(split, path, index_path.parent, parser)
            else:
                with framenet_recipe.open_release(path.with_name("release.zip"), split) as release_directory:
                    framenet_recipe.build_framenet(split, path, release_directory, parser)

        recipe_hash = sha256(
            repr((parser, get_parser_version(parser), index_path and index_path.resolve())).encode()
        )
        return self._get_or_build_cached_file(
            f"{split}.{recipe_hash.hexdigest()[:12]}.conllu.gz", build_split
        )

    def _resolve_up_file(self, split: str) -> Path:
        language = self.language or "de"
        self._check_choice("language", language, up_release.TREEBANKS)
        self._check_choice("split", split, SPLITS)
        remote_path = up_release.get_remote_path(language, split)
        local_path = self._find_local_file(remote_path.name, expected_description=remote_path.name)
        return local_path or self._get_or_build_cached_file(
            remote_path.name, lambda path: up_release.download_up(remote_path, path)
        )

    def _resolve_semeval_file(self, split: str) -> Path:
        task = str(self.task or "2.1").removesuffix(".0")
        self._check_choice("split", split, _SEMEVAL_DIRECTORIES)
        self._check_choice("task", task, ("1", "2.1", "2.2"))
        return self._require_licensed_file(
            *(f"{directory}/task-{task}.txt" for directory in _SEMEVAL_DIRECTORIES[split])
        )

    def _resolve_conll_file(self, split: str) -> Path:
        # The SALSA of the literature on role induction is the German part of CoNLL-2009.
        corpus, language = ("conll2009", "de") if self.name == "salsa" else (self.name, self.language or "en")
        self._check_choice("split", split, _LICENSED_FILENAMES[corpus])
        self._check_choice("language", language, _CONLL2009_LANGUAGES)
        return self._require_licensed_file(
            _LICENSED_FILENAMES[corpus][split].format(language=_CONLL2009_LANGUAGES[language])
        )

    def _check_choice(self, parameter: str, value: str, choices: Collection[str]) -> None:
        if value not in choices:
            raise SettingError(
                f"the data set {self.name} has no {parameter} {value!r}: use {', '.join(choices)}"
            )

    def _get_local_directory(self) -> Path | None:
        root_setting = self.root or os.environ.get("RECON_SRL_DATA")
        if not root_setting:
            return None
        if not (directory := expand_path(root_setting)).is_dir():
            setting_name = "data.root" if self.root else "RECON_SRL_DATA"
            raise SettingError(f"{setting_name} is {root_setting}, which is not a directory")
        return directory if self.root else directory / self.name

    def _find_file(self, *names: str) -> Path | None:
        """Return the shallowest file of the local copy with one of `names`, gzipped or not, or None.

        Of equally deep files, the one with the earlier name is returned.
        """
        if not (directory := self._get_local_directory()):
            return None
        patterns = (name.removesuffix(".gz") + suffix for name in names for suffix in ("", ".gz"))
        matches = (path for pattern in patterns for path in sorted(directory.rglob(pattern)))
        return min(matches, key=lambda path: len(path.parts), default=None)

    def _find_local_file(self, name: str, *, expected_description: str) -> Path | None:
        """Return `_find_file(name)`, but raise if `root` is set and lacks it: `root` disables downloads."""
        if not (local_path := self._find_file(name)) and self.root:
            raise ReconError(f"{self.root} has no {expected_description}: unset data.root to download it")
        return local_path

    def _require_licensed_file(self, *names: str) -> Path:
        if local_path := self._find_file(*names):
            return local_path
        reason = (
            f"{directory} has no {' or '.join(names)}"
            if (directory := self._get_local_directory())
            else "it cannot be downloaded"
        )
        hint = f"set data.root=DIRECTORY to your copy, or put it in $RECON_SRL_DATA/{self.name}"
        raise ReconError(f"the data set {self.name} is licensed, and {reason}: {hint}")

    def _get_or_build_cached_file(self, name: str, build: Callable[[Path], None]) -> Path:
        path = get_cache_directory() / "datasets" / DATASET_SUBDIRECTORY / self.name / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.parent.with_suffix(".lock")):  # parallel sweep runs build concurrently
            if not path.exists():
                build(path)
        return path
