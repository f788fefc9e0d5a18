"""Hugo's menus, translated into `menus.de.toml`, or within the configuration that has them."""

import posixpath
import re
from contextlib import suppress

from dragoman.formats.navigation.data_files import Data, data_of, replaced, rewrite, spelled
from dragoman.formats.navigation.menus import MenuCatalog, labelled
from dragoman.formats.navigation.toml_data import rewrite_toml
from dragoman.formats.navigation.toml_entries import with_entries
from dragoman.formats.toml import TomlFile
from dragoman.formats.trees.json_file import JsonFile
from dragoman.formats.trees.nodes import TreeFile
from dragoman.formats.trees.yaml_file import YamlFile
from dragoman.model.failures import FailureKind, FileError
from dragoman.model.items import Item
from dragoman.model.locales import locale_key

_PAGE = re.compile(r"/(?!/)[^.#?]*")


class HugoMenus(MenuCatalog):
    title_fields = ("name",)
    has_loose_keys = True

    def __init__(self, item: Item, source: bytes, target: bytes | None) -> None:
        file = _open(FailureKind.SOURCE_READ, item.source, source)
        self._newline, self._target = file.newline, target
        if not (item.is_in_source or target) and _keeps_own(file, item.locale):
            cause = (
                f"{item.target} would hide the menus that {item.locale} has here; "
                "in L10N.md, make this file its own target"
            )
            raise file.error(0, cause)
        self._source = file
        menus = _labelled(_menus(file, item.source_locale))
        wanted = {name: _for_any_language(entries) for name, entries in menus.items()}
        super().__init__(item, file, wanted, target)

    def read_target(self, data: bytes) -> Data:
        file = _open(FailureKind.TARGET_READ, self.item.target, data)
        is_shared = self.item.is_in_source
        return _labelled(_menus(file, self.item.locale, own=True) if is_shared else _data(file))

    def spell_target(self, menu: Data) -> bytes:
        item, blank = self.item, "{}" * self.item.target.endswith(".json") + self._newline
        menu = {name: self._with_own_parents(name, entries) for name, entries in menu.items()}
        if item.is_in_source and not self._target:
            return _with_menus(self._source, item, menu)
        file = _open(FailureKind.TARGET_READ, item.target, self._target or blank.encode())
        if item.is_in_source:
            return _with_menus(file, item, menu)
        if isinstance(file, TreeFile):
            return rewrite(file, file.root, menu)
        data = rewrite_toml(file, menu)
        return data if self._target else data.lstrip()

    def _with_own_parents(self, name: str, entries: Data) -> Data:
        """A person's entry may go by its translated label. Hugo would make up an English one."""
        wanted = _field(self._root.wanted, name)
        if not (isinstance(entries, list) and isinstance(wanted, list)):
            return entries
        held = {mark: _identity(entry) for entry in entries for mark in self.marks(entry)}
        names = {
            _identity(entry): found
            for entry in wanted
            if (found := next(filter(None, map(held.get, self.marks(entry))), None))
        }
        known = set(map(_identity, entries))
        return [
            entry | {_key(entry, "parent"): names[parent]}
            if (parent := str(_field(entry, "parent"))) in names and parent not in known
            else entry
            for entry in entries
        ]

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


def split_by_locale(data: bytes) -> dict[str, bytes] | None:
    """See `Format.splitter`. All that is no language's menu counts as the source."""
    for path in ("a.toml", "a.json", "a.yaml"):
        with suppress(FileError):
            rest = _data(_open(FailureKind.SOURCE_READ, path, data))
            languages = _field(rest, "languages") or rest
            parts = {}
            for code, language in list(languages.items()) if isinstance(languages, dict) else ():
                if _field(language, key := _key(language, "menus", "menu")) is not None:
                    parts[locale_key(code)] = language.pop(key)
                # Writing a language's first menu may add its table.
                if not language:
                    del languages[code]
            parts[""] = {key: value for key, value in rest.items() if value}
            return {code: spelled(part, sort_keys=True).encode() for code, part in parts.items()}
    return None


def _keeps_own(file: TomlFile | TreeFile, language: str) -> bool:
    is_config = not posixpath.basename(file.path).lower().startswith("menu")
    return is_config and bool(_menus(file, language, own=True))


def _with_menus(file: TomlFile | TreeFile, item: Item, menus: Data) -> bytes:
    """The whole configuration, with these as the menus of the item's language."""
    path, old = _place(file, item), _menus(file, item.locale, own=True)
    written = file
    for name in old | menus:
        if (entries := menus.get(name, [])) == old.get(name, []):
            continue
        if isinstance(written, TomlFile) and isinstance(entries, list):
            data = with_entries(written, (*path, name), old.get(name, []), entries)
        elif isinstance(written, TreeFile):
            data = rewrite(written, written.root, replaced(_data(written), (*path, name), entries))
        else:
            continue
        written = _open(FailureKind.CATALOG_STRUCTURE, file.path, data)
    # It is the site's own configuration, so nothing else in it may read differently.
    if replaced(_data(written), path, None) != replaced(_data(file), path, None):
        raise file.error(0, f"the menus of {item.locale} cannot be written into this layout")
    return written.encode(written.text)


def _place(file: TomlFile | TreeFile, item: Item) -> tuple[str, ...]:
    """The keys that lead to the language's menus, spelled as the file does."""
    data = _data(file)
    is_apart = posixpath.basename(file.path).lower().startswith("languages")
    languages = data if is_apart else _field(data, "languages")
    has_menu = _field(_field(languages, item.source_locale), "menu") or _field(data, "menu")
    key = _key(_field(languages, item.locale), "menu" if has_menu else "menus", "menus", "menu")
    path = _key(languages, item.locale), key
    return path if is_apart else (_key(data, "languages"), *path)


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


def _key(data: Data, *names: str) -> str:
    """The data's own spelling of one of these, or else the first."""
    keys = data if isinstance(data, dict) else ()
    return next((key for key in keys if key.lower() in map(str.lower, names)), names[0])


def _identity(entry: Data) -> str:
    """What its children call it."""
    return str(_field(entry, "identifier") or _field(entry, "name") or "")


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
