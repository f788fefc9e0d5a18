"""Chooses among a platform's spellings of a locale, so that an existing translation is found."""

import posixpath
from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import PurePosixPath

from dragoman.config.routes import Route
from dragoman.formats.format import LocaleSpelling
from dragoman.formats.registry import locale_spelling
from dragoman.repository.tree import Tree, folders_of


class Spellings:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    def targets(self, route: Route, source: str, locales: Sequence[str]) -> dict[str, str]:
        """By locale."""
        targets = {}
        for locale, names in _names(locale_spelling(source), tuple(locales)).items():
            paths = [route.spelled_target(source, name) for name in names]
            targets[locale] = self._in_use(paths) if len(set(paths)) > 1 else paths[0]
        return targets

    def _in_use(self, paths: list[str]) -> str:
        """The first that exists, or else the first whose locale's folder does."""
        depth = len(PurePosixPath(posixpath.commonpath(paths)).parts) + 1
        files = (path for path in paths if path in self._tree.paths())
        folders = (path for path in paths if "/".join(path.split("/")[:depth]) in self._folders)
        return next(files, None) or next(folders, paths[0])

    @cached_property
    def _folders(self) -> set[str]:
        return folders_of(self._tree.paths())


@lru_cache(maxsize=256)
def _names(spelling: LocaleSpelling, locales: tuple[str, ...]) -> dict[str, list[str]]:
    """By locale. A name goes to the locale that is spelled just so, if there is one."""
    every = {locale: spelling.every(locale) for locale in locales}
    return {
        locale: [name for name in names if name == locale or name not in every] or names
        for locale, names in every.items()
    }
