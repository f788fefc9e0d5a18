"""A repository's files, as the rules look at them."""

import posixpath
import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator
from copy import copy

from dragoman.config.layers import is_l10n_document
from dragoman.config.site_files import config_text, join
from dragoman.formats.format import Format
from dragoman.formats.navigation_formats import NAVIGATION
from dragoman.formats.registry import FORMATS, find_format, open_catalog
from dragoman.model.failures import FileError
from dragoman.model.items import Item
from dragoman.repository.tree import Tree

_VENDORED = (
    r"\.[^/]+|node_modules|bower_components|_?vendor(ed)?|third[-_]?party|site-packages|venv|Pods"
)
# A manual may have a chapter of such a name, but no site or catalog of the product lies there.
_NOT_THE_PRODUCT = re.compile(
    r"(?i)(^|/)(_?build|dist|out|target|deps|_site|themes|(__)?(tests?|fixtures?|mocks)(__)?"
    r"|test[-_]?data|spec|e2e|benchmarks?|examples?|example-?site|samples?|demos?|playgrounds?"
    r"|scaffold(s|ing)?|skeletons?|boilerplates?|starters?|stubs|archetypes"
    # Downloaded or generated, and options that only look like messages.
    r"|(public|static|assets)/([^/]+/)*[^/]+-\d+\.\d+\.\d+"
    r"|[0-9a-f]{8}-[0-9a-f-]{27}[^/]*|[^/]+\.xcloc|(date[-_]?time|date|number)[-_]?formats"
    # Gettext has templates of its own.
    r"|_?templates?(-[\w-]+)?(?!.*\.pot$))/"
)
_NOT_TRANSLATED = re.compile(
    rf"(.*?/)??({_VENDORED}|(?i:change-?logs?|licen[cs]es))(?=/)"
    r"|(.*/)?((?i:change[-_]?log|licen[cs]e)|CHANGES|HISTORY|NEWS|NOTICE|COPYING|AGENTS|CLAUDE)"
    r"([-_][A-Z0-9][^/]*|\.[^/]*)?\.\w+$"
)


def untranslated_part(path: str) -> str | None:
    """The vendored folder that a file lies in, or the file if it is a changelog or the like."""
    found = _NOT_TRANSLATED.match(path)
    return found[0] if found else None


def extension_pattern(wanted: Callable[[Format], bool]) -> str:
    """Matches the extensions of these formats."""
    chosen = (extension for each in FORMATS if wanted(each) for extension in each.extensions)
    return f"(?:{'|'.join(map(re.escape, chosen))})"


def page_extension() -> str:
    return extension_pattern(lambda each: not each.has_keys)


def _is_page(path: str) -> bool:
    found = find_format(path)
    return found is not None and not found.has_keys


def _can_be_named(path: str) -> bool:
    """No pattern or template can spell a folder such as `{{project}}`."""
    return path.isprintable() and not re.search(r"[{}*?\\]", path) and not is_l10n_document(path)


class RepositoryFiles:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._all = sorted(filter(_can_be_named, tree.paths()))
        # What may show a layout. Two generators keep their configuration in a hidden folder.
        self._own = [
            path
            for path in self._all
            if not _NOT_THE_PRODUCT.search(path)
            and not untranslated_part(path.replace(".vitepress/", "v/").replace(".vuepress/", "v/"))
        ]

    def without(self, paths: Collection[str]) -> "RepositoryFiles":
        files = copy(self)
        files._all = [path for path in self._all if path not in paths]
        files._own = [path for path in self._own if path not in paths]
        return files

    def find(self, ending: str) -> Iterator[tuple[str, str]]:
        """The project's own files whose path ends so, each with the folder before that ending."""
        pattern = re.compile(rf"(?:^|/)(?:{ending})$")
        for path in self._own:
            if found := pattern.search(path):
                yield path[: found.start()], path

    def below(self, folder: str) -> list[str]:
        if not folder:
            return self._all
        # "0" is the character after "/".
        first, last = (bisect_left(self._all, folder + end) for end in "/0")
        return self._all[first:last]

    def pages(self, folder: str) -> list[str]:
        return [p for p in self.below(folder) if _is_page(p) and not untranslated_part(p)]

    def has(self, path: str) -> bool:
        return path in self._tree.paths()

    def text(self, *paths: str) -> str:
        return config_text(self._tree, *paths)

    def has_messages(self, path: str) -> bool:
        """Whether it is a valid catalog with something to translate."""
        return bool(self.message_keys(path))

    def message_keys(self, path: str) -> set[str]:
        try:
            catalog = open_catalog(Item(path, path, "en"), self._tree.read(path) or b"", None)
        except FileError:
            return set()
        return {unit.key for unit in catalog.units if unit.phrases}

    def is_navigation(self, path: str) -> bool:
        """Whether only its labels would be translated."""
        return find_format(path, self.text(path).encode()) in NAVIGATION

    def nearest(self, path: str, name: str) -> str | None:
        """The innermost folder around `path` that has a file of this name."""
        while path:
            path = posixpath.dirname(path)
            if self.has(join(path, name)):
                return path
        return None
