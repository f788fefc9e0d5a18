"""`meta.json` of Fumadocs: a folder's title, and a list of pages with separators and links."""

import re
from itertools import zip_longest

from dragoman.formats.navigation.data_files import Data, data_of, rewrite
from dragoman.formats.navigation.menus import MenuCatalog, label, labelled
from dragoman.formats.trees.json_file import JsonFile
from dragoman.model.failures import FailureKind
from dragoman.model.items import Item

_ICON = r"(?:\[[^\]]+\])?"
# Each is one string in the file, and is read as a map, so that its label stands alone.
_SEPARATOR = re.compile(rf"(?P<start>---{_ICON})(?P<title>.+)(?P<end>---)")
_LINK = re.compile(rf"(?P<start>(?:external:)?{_ICON}\[)(?P<title>[^\]]+)(?P<end>\]\([^)]+\))")


class FumadocsMenu(MenuCatalog):
    title_fields = ("title",)

    def __init__(self, item: Item, source: bytes, target: bytes | None) -> None:
        file = JsonFile(FailureKind.SOURCE_READ, item.source, source)
        self._file = JsonFile(FailureKind.TARGET_READ, item.target, target) if target else file
        super().__init__(item, file, _menu(file), target)

    def read_target(self, data: bytes) -> Data:
        return _menu(JsonFile(FailureKind.TARGET_READ, self.item.target, data))

    def spell_target(self, menu: Data) -> bytes:
        if isinstance(menu.get("pages"), list):
            entries = (each for each in menu["pages"] if not _is_read(each) or "title" in each)
            menu = menu | {"pages": list(map(_spelled, entries))}
        return rewrite(self._file, self._file.root, menu)

    def marks(self, entry: Data) -> list[str]:
        if not _is_read(entry):
            return [str(entry)]
        if "next" in entry:
            return [f"separator before {entry['next']}", "separator"]
        return [entry["end"].removeprefix("](").removesuffix(")")]


def _menu(file: JsonFile) -> Data:
    menu = labelled(data_of(file, file.root), ("title", "description"), ())
    if not isinstance(menu, dict):
        raise file.error(file.root.start, "expected a map, as with `title` and `pages`")
    if isinstance(pages := menu.get("pages"), list):
        menu["pages"] = [_read(*pair) for pair in zip_longest(pages, pages[1:])]
    return menu


def _read(entry: Data, following: Data) -> Data:
    if found := _LINK.fullmatch(str(entry)):
        return found.groupdict() | {"title": label(found["title"])}
    if (found := _SEPARATOR.fullmatch(str(entry))) and found["title"].strip():
        link = _LINK.fullmatch(str(following))
        # A separator has no name, so it is known by what it heads.
        headed = link["end"] if link else "" if str(following).startswith("---") else following
        return found.groupdict() | {"title": label(found["title"]), "next": headed or ""}
    return entry


def _is_read(entry: Data) -> bool:
    return isinstance(entry, dict) and {"start", "end"} <= entry.keys()


def _spelled(entry: Data) -> Data:
    return f"{entry['start']}{entry['title']}{entry['end']}" if _is_read(entry) else entry
