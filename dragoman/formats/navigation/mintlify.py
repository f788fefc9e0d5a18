"""Mintlify's docs.json, where each language has the whole navigation with its own pages."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property

from dragoman.formats.navigation.data_files import Data, data_of, spelled
from dragoman.formats.navigation.languages import ListedLanguages
from dragoman.formats.navigation.menus import Label, labelled
from dragoman.formats.trees.json_file import JsonFile
from dragoman.formats.trees.nodes import Node, TreeFile
from dragoman.model.failures import Finding
from dragoman.model.units import Unit

_TITLES = ("group", "tab", "anchor", "dropdown", "item", "product", "label", "header")
_LABELS = (*_TITLES, "description", "tag", "content")
_SECTIONS = ("pages", "groups", "tabs", "anchors", "dropdowns", "menu", "products", "versions")
_WITHIN = (*_SECTIONS, "global", "navbar", "footer", "banner", "links", "items", "primary")
# These are said of a language, and are no part of its navigation.
_OWN = ("language", "default", "hidden")
_LABEL = re.compile(f'"(?:{"|".join(_LABELS)})":')
# An operation such as `GET /users`, or another site.
_NO_PAGE = re.compile(r"\s|://")


class MintlifyNavigation(ListedLanguages):
    file_type = JsonFile
    title_fields = _TITLES
    code_field = "language"
    hint = (
        "to translate `navigation`, put what it holds into "
        '`"languages": [{"language": "en", …}]`, with the code of the source language'
    )

    @staticmethod
    def find_list(root: Node) -> Node | None:
        return root.find(("navigation", "languages"))

    def source_menu(self, file: TreeFile) -> Data:
        if (entry := self.language(file, self.item.source_locale)) is None:
            raise file.error(0, self.hint)
        if entry != _default_language(file):
            raise file.error(
                0, f"the source language, {self.item.source_locale}, is not the default"
            )
        if '"$ref"' in spelled([entry, self.language(file, self.item.locale)]):
            raise file.error(file.text.find("$ref"), "navigation behind a `$ref` is not followed")
        root = data_of(file, file.root)
        outside = {name: root.get(name) for name in ("banner", "navbar", "footer")}
        outside["global"] = root["navigation"].get("global")
        self._shared = [
            name
            for name, part in outside.items()
            if name not in entry and _LABEL.search(spelled(part))
        ]
        return self._localized(_menu(entry))

    def check(self, unit: Unit, value: str, *, strict: bool = False) -> Iterator[Finding]:
        yield from super().check(unit, value, strict=strict)
        # No unit stands for these, so their findings go with the first.
        for name in self._shared if unit is self.units[0] else ():
            message = (
                f"all languages share the labels of `{name}`; to have them translated, "
                f"move it into the entry of {self.item.source_locale} in `languages`"
            )
            yield Finding("code", message, self.item.target, is_error=False)

    def read_target(self, data: bytes) -> Data:
        entry = self.own_language(data)
        return entry and _menu(entry)

    def spell_target(self, menu: Data) -> bytes:
        entry = self.own_language() or {"language": self.item.locale}
        kept = {key: value for key, value in entry.items() if key in _OWN or key in menu}
        return self.with_language(kept | menu)

    def marks(self, entry: Data) -> list[str]:
        if not isinstance(entry, dict):
            return [str(entry).removeprefix(f"{self.item.locale}/")]
        kind = next((name for name in _TITLES if name in entry), "entry")
        return [f"{kind} {address}" for address in self._addresses(entry)]

    def _addresses(self, data: Data) -> list[str]:
        if isinstance(data, list):
            return [address for each in data for address in self._addresses(each)]
        if not isinstance(data, dict):
            return self.marks(data)
        own = [str(data[key]) for key in ("version", "href", "openapi") if key in data]
        return own + [each for key in _SECTIONS for each in self._addresses(data.get(key, []))]

    def _localized(self, data: Data, key: str = "") -> Data:
        """None for a page that is not translated, since two languages cannot share one."""
        if isinstance(data, dict):
            fields = {name: self._localized(value, name) for name, value in data.items()}
            is_emptied = any(data.get(name) and not fields[name] for name in _SECTIONS)
            return (
                None if is_emptied and key else {k: v for k, v in fields.items() if v is not None}
            )
        if isinstance(data, list):
            return [each for value in data if (each := self._localized(value, key)) is not None]
        if not isinstance(data, str) or isinstance(data, Label) or _NO_PAGE.search(data):
            return data
        page = self._pages.get(data.removeprefix("/"))
        if key == "href":
            return f"/{page}" if page else data
        return page if key in ("pages", "root") else data

    @cached_property
    def _pages(self) -> dict[str, str]:
        """The translation of each page, as the navigation names them."""
        site = posixpath.dirname(self.item.source) or "."
        targets = self.item.locale_pages.targets if self.item.locale_pages else {}

        def name(path: str) -> str:
            return posixpath.splitext(posixpath.relpath(path, site))[0]

        return {name(source): name(target) for source, target in targets.items()}


def split_by_locale(data: bytes) -> dict[str, bytes] | None:
    return MintlifyNavigation.split(data, _default_language)


def _default_language(file: TreeFile) -> Data:
    """For a file that is known to list some."""
    entries = data_of(file, MintlifyNavigation.find_list(file.root) or file.root)
    marked = (each for each in entries if isinstance(each, dict) and each.get("default"))
    return next(marked, entries[0])


def _menu(entry: Data) -> Data:
    return labelled({k: v for k, v in entry.items() if k not in _OWN}, _LABELS, _WITHIN)
