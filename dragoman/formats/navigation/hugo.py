"""Hugo's menus, from wherever its configuration has them to `config/_default/menus.de.toml`."""

import posixpath
import re

from dragoman.formats.navigation.data_files import Data, data_of, rewrite
from dragoman.formats.navigation.menus import MenuCatalog, labelled
from dragoman.formats.navigation.toml_data import rewrite_toml
from dragoman.formats.toml import TomlFile
from dragoman.formats.trees.json_file import JsonFile
from dragoman.formats.trees.nodes import TreeFile
from dragoman.formats.trees.yaml_file import YamlFile
from dragoman.model.failures import FailureKind, FileError
from dragoman.model.items import Item

_PAGE = re.compile(r"/(?!/)[^.#?]*")


class HugoMenus(MenuCatalog):
    title_fields = ("name",)
    has_loose_keys = True

    def __init__(self, item: Item, source: bytes, target: bytes | None) -> None:
        file = _open(FailureKind.SOURCE_READ, item.source, source)
        self._newline, self._target = file.newline, target
        menus = _labelled(_menus(file, item.source_locale))
        wanted = {name: _for_any_language(entries) for name, entries in menus.items()}
        super().__init__(item, file, wanted, target)

    def read_target(self, data: bytes) -> Data:
        return _labelled(_data(_open(FailureKind.TARGET_READ, self.item.target, data)))

    def spell_target(self, menu: Data) -> bytes:
        blank = "{}" * self.item.target.endswith(".json") + self._newline
        file = _open(FailureKind.TARGET_READ, self.item.target, self._target or blank.encode())
        if isinstance(file, TreeFile):
            return rewrite(file, file.root, menu)
        data = rewrite_toml(file, menu)
        return data if self._target else data.lstrip()

    def marks(self, entry: Data) -> list[str]:
        locale = rf"(?i)^/?{re.escape(self.item.locale)}/"
        addresses = filter(None, (_field(entry, name) for name in ("pageref", "url")))
        marks = [re.sub(locale, "", str(each)).strip("/") or "/" for each in addresses]
        return [str(name), *marks] if (name := _field(entry, "identifier")) else marks


def has_menus(path: str, text: str, language: str, *, own: bool = False) -> bool:
    """With `own`, those for all languages do not count."""
    try:
        return bool(_menus(_open(FailureKind.SOURCE_READ, path, text.encode()), language, own))
    except FileError:
        return False


def _menus(file: TomlFile | TreeFile, language: str, own: bool = False) -> Data:
    """By name, those that a file of Hugo's configuration gives this language."""
    data, name = _data(file), posixpath.basename(file.path).lower()
    if name.startswith("menu"):
        return data
    languages = data if name.startswith("languages") else _field(data, "languages")
    places = ({} if own else data, _field(languages, language))
    found = (_field(each, "menus") or _field(each, "menu") for each in places)
    return {key: menu for each in found if isinstance(each, dict) for key, menu in each.items()}


def _open(kind: FailureKind, path: str, data: bytes) -> TomlFile | TreeFile:
    if path.lower().endswith(".toml"):
        return TomlFile(kind, path, data)
    return (JsonFile if path.lower().endswith(".json") else YamlFile)(kind, path, data)


def _data(file: TomlFile | TreeFile) -> Data:
    data = file.data if isinstance(file, TomlFile) else data_of(file, file.root)
    if not isinstance(data, dict):
        raise file.error(0, "expected keys with values at the top level")
    return data


def _labelled(menus: Data) -> Data:
    return {name: labelled(entries, ("name", "title"), ()) for name, entries in menus.items()}


def _field(data: Data, name: str) -> Data:
    """Hugo reads keys in any case."""
    fields = data.items() if isinstance(data, dict) else ()
    return next((value for key, value in fields if key.lower() == name.lower()), None)


def _for_any_language(entries: Data) -> Data:
    if not isinstance(entries, list):
        return entries
    parents = {str(_field(entry, "parent")) for entry in entries}
    return [
        each | _additions(each, parents) if isinstance(each, dict) else each for each in entries
    ]


def _additions(entry: Data, parents: set[str]) -> dict[str, str]:
    name, page, url = (_field(entry, each) for each in ("name", "pageref", "url"))
    added = {}
    # Children name a parent that has no identifier by its label.
    if name and not _field(entry, "identifier") and (str(name) in parents or not (page or url)):
        added["identifier"] = str(name)
    # With both, Hugo links to the language's page where there is one, and else to the address.
    if bool(page) != bool(url) and _PAGE.fullmatch(str(page or url)):
        added["url" if page else "pageRef"] = page or url
    return added
