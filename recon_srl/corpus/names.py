"""Shareable names: paths relative to a corpus argument, which omit the directories above it."""

import os
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from recon_srl.common.files import PathLike
from recon_srl.corpus.source import expand_path


def get_shareable_name(path: PathLike) -> str:
    """Return `path` unchanged if it is relative and has no `..`, else its last component."""
    if _is_below_working_directory(path):
        return str(path)
    return Path(os.path.abspath(expand_path(path))).name or "root"  # noqa: PTH100, as resolve follows links


class CorpusNames:
    """Assigns shareable names to corpus arguments, so that different files never get the same name.

    Args:
        paths: The arguments that are known in advance. Relative ones have priority for their names.
    """

    def __init__(self, paths: Iterable[PathLike] = ()) -> None:
        self._names: dict[str, str] = {}
        self._real_paths: dict[str, str] = {}  # the real path of each first component in use
        for path in filter(_is_below_working_directory, paths):
            self.assign_name(path)

    def assign_name(self, path: PathLike, *, basename_only: bool = False) -> str:
        """Return the name of `path`, with a number such as `texts (2)` if another path has that name.

        `basename_only` omits the directories of a relative `path` too. The first result for a path is final.
        """
        if str(path) not in self._names:
            target = expand_path(path).absolute() if basename_only else path
            self._names[str(path)] = self._reserve_name(get_shareable_name(target), expand_path(path))
        return self._names[str(path)]

    def _reserve_name(self, name: str, path: Path) -> str:
        if not Path(name).parts:  # "." puts each of its entries at the top level
            entries = {entry.name: os.path.realpath(entry) for entry in path.iterdir()}
            if all(
                self._real_paths.get(entry, real_path) == real_path for entry, real_path in entries.items()
            ):
                self._real_paths |= entries
                return name
            name = get_shareable_name(path.absolute())
        first_component, *other_components = Path(name).parts
        real_path = os.path.realpath(path.parents[len(other_components) - 1] if other_components else path)
        if self._real_paths.setdefault(first_component, real_path) == real_path:
            return name
        stem, dot, suffixes = first_component.partition(".")
        candidates = (f"{stem} ({suffix_number}){dot}{suffixes}" for suffix_number in count(2))
        unique_name = next(
            candidate
            for candidate in candidates
            if self._real_paths.setdefault(candidate, real_path) == real_path
        )
        return str(Path(unique_name, *other_components))


def _is_below_working_directory(path: PathLike) -> bool:
    expanded = expand_path(path)
    return not expanded.anchor and ".." not in expanded.parts
