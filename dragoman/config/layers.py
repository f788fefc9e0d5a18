"""The L10N documents of a repository, and which of them apply to a file."""

import posixpath
from collections.abc import Iterable
from typing import TypeVar

from dragoman.config.documents import L10nDocument, read_document
from dragoman.model.failures import ConfigError
from dragoman.model.locales import is_locale, same_locale
from dragoman.repository.tree import Tree

DOCUMENT_NAME = "L10N.md"
LOCALE_FOLDER = "L10N"

_Value = TypeVar("_Value")


def is_l10n_document(path: str) -> bool:
    folder, _, name = path.rpartition("/")
    in_locale_folder = folder.rpartition("/")[2] == LOCALE_FOLDER
    return name == DOCUMENT_NAME or (in_locale_folder and name.endswith(".md"))


def nearest(values: Iterable[_Value | None]) -> _Value | None:
    """The last value that was given, of values listed from the root down."""
    last = None
    for value in values:
        if value is not None:
            last = value
    return last


class Layers:
    def __init__(self, tree: Tree) -> None:
        self.documents: list[L10nDocument] = []
        self._general: dict[str, L10nDocument] = {}
        self._for_locale: dict[str, dict[str, L10nDocument]] = {}
        for path in sorted(filter(is_l10n_document, tree.paths())):
            self._add(path, tree.read(path) or b"")
        if "" not in self._general:
            raise ConfigError(_why_no_root(tree))
        root = self._general[""]
        if root.source_language is None:
            remarks = "".join(f" ({warning.message})" for warning in root.warnings)
            raise ConfigError(
                f"{DOCUMENT_NAME}:1: `source_language` is missing{remarks}. The file must start "
                "with front matter: a `---` line, `source_language: en`, and another `---` line."
            )
        self.source_language = root.source_language

    def general(self, folder: str) -> list[L10nDocument]:
        """The L10N.md files that apply in a folder, from the root down."""
        return [self._general[step] for step in _from_root(folder) if step in self._general]

    def for_locale(self, folder: str, locale: str) -> list[L10nDocument]:
        """The documents for one locale that apply in a folder, from the root down."""
        return [document for step in _from_root(folder) for document in self._at(step, locale)]

    def by_depth(self, folder: str, locale: str) -> list[L10nDocument]:
        """Both kinds from the root down; at each level, the locale's document comes last."""
        return [
            document
            for step in _from_root(folder)
            for document in (self._general.get(step), *self._at(step, locale))
            if document is not None
        ]

    def _at(self, folder: str, locale: str) -> list[L10nDocument]:
        documents = self._for_locale.get(folder, {})
        return [document for code, document in documents.items() if same_locale(code, locale)]

    def _add(self, path: str, data: bytes) -> None:
        folder, name = posixpath.split(path)
        code = name.removesuffix(".md")
        if name == DOCUMENT_NAME:
            document = self._general[folder] = read_document(path, data)
        elif is_locale(code):
            document = read_document(path, data, for_locale=True)
            self._for_locale.setdefault(posixpath.dirname(folder), {})[code] = document
        else:
            return
        self.documents.append(document)


def _from_root(folder: str) -> list[str]:
    names = folder.split("/") if folder else []
    return ["/".join(names[:depth]) for depth in range(len(names) + 1)]


def _why_no_root(tree: Tree) -> str:
    if DOCUMENT_NAME in tree.links():
        return f"{DOCUMENT_NAME}: it is a symbolic link, which is not followed. Put the file there."
    for path in tree.paths():
        if path.lower() in (DOCUMENT_NAME.lower(), f"{DOCUMENT_NAME.lower()}.txt"):
            return f"{path}: rename it to {DOCUMENT_NAME}, with exactly that spelling."
    return f"There is no {DOCUMENT_NAME} at the repository's root. `dragoman init` writes one."
