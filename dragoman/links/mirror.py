"""How a locale's files lie in relation to the source's, as one item shows it."""

import posixpath
import re
from functools import lru_cache
from typing import NamedTuple

from dragoman.model.items import Item


class Mirror(NamedTuple):
    """`docs/a/b.md` and `docs/de/a/b.md` give the folders `docs` and `docs/de`."""

    source_folder: str
    target_folder: str
    # What stands before the extension, such as ".de".
    source_suffix: str = ""
    target_suffix: str = ""

    def counterpart(self, path: str, *, is_page: bool) -> str | None:
        """Where the locale would keep its own version of a file."""
        rest = below(self.source_folder, path)
        if rest is None:
            return None
        if is_page and self.source_suffix != self.target_suffix:
            stem, extension = posixpath.splitext(rest)
            rest = stem.removesuffix(self.source_suffix) + self.target_suffix + extension
        found = inside(self.target_folder, rest)
        return None if found == path else found


def mirror_of(item: Item) -> Mirror:
    source_folder, _, source = item.source.rpartition("/")
    target_folder, _, target = item.target.rpartition("/")
    folders = _folders(source_folder, target_folder)
    if source == target:
        return Mirror(*folders)
    source, target = (posixpath.splitext(name)[0] for name in (source, target))
    stem = source if target.startswith(source) else re.sub(r"[._-][^._]*$", "", source)
    if not target.startswith(stem):
        return Mirror("", "")
    return Mirror(*folders, source[len(stem) :], target[len(stem) :])


@lru_cache(maxsize=4096)
def _folders(source: str, target: str) -> tuple[str, str]:
    while source and target and source.rpartition("/")[2] == target.rpartition("/")[2]:
        source, target = source.rpartition("/")[0], target.rpartition("/")[0]
    return source, target


def below(folder: str, path: str) -> str | None:
    """The rest of a path that lies in the folder, or is the folder. The root is ""."""
    if not folder:
        return path
    return path[len(folder) + 1 :] if f"{path}/".startswith(f"{folder}/") else None


def inside(folder: str, rest: str) -> str:
    return f"{folder}/{rest}" if folder and rest else folder or rest
