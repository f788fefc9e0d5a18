"""The titles in `nav` of mkdocs.yml, which mkdocs-static-i18n looks up in `nav_translations`."""

from collections.abc import Iterator

from dragoman.formats.navigation.data_files import Data
from dragoman.formats.navigation.languages import ListedLanguages
from dragoman.formats.navigation.menus import Label, label
from dragoman.formats.trees.nodes import Node, TreeFile
from dragoman.formats.trees.yaml_file import YamlFile
from dragoman.model.locales import own_name

_FIELD = "nav_translations"


class MkDocsNavigation(ListedLanguages):
    file_type = YamlFile
    code_field = "locale"
    hint = (
        "`nav` is translated for mkdocs-static-i18n; add `i18n` to `plugins`, "
        "with the source language in its list of `languages`"
    )

    @staticmethod
    def find_list(root: Node) -> Node | None:
        plugins = root.find(("plugins",))
        places = (plugins, *plugins.members.values()) if plugins else ()
        return next(filter(None, (each.find(("i18n", "languages")) for each in places)), None)

    def source_menu(self, file: TreeFile) -> Data:
        return _menu(file)

    def read_target(self, data: bytes) -> Data:
        titles = (self.own_language(data) or {}).get(_FIELD)
        return (
            {key: label(text) for key, text in titles.items()} if isinstance(titles, dict) else None
        )

    def spell_target(self, menu: Data) -> bytes:
        code = self.item.locale
        entry = self.own_language() or {"locale": code, "name": own_name(code)}
        if menu or entry.get(_FIELD):
            entry[_FIELD] = menu
        return self.with_language(entry)


def split_by_locale(data: bytes) -> dict[str, bytes] | None:
    return MkDocsNavigation.split(data, _menu)


def _menu(file: TreeFile) -> Data:
    nav = file.root.find(("nav",))
    return {title: Label(title) for title in (_titles(nav) if nav else ())}


def _titles(node: Node) -> Iterator[str]:
    for key, member in node.members.items():
        if isinstance(key, str) and key.strip():
            yield key
        yield from _titles(member)
