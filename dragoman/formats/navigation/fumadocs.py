"""`meta.json` of Fumadocs: a folder's title, and a list of pages with separators and links."""

import re
from itertools import zip_longest

from dragoman.formats.navigation.data_files import Data, data_of
from dragoman.formats.navigation.menu_files import MenuFile
from dragoman.formats.navigation.menus import label, labelled
from dragoman.formats.trees.nodes import TreeFile

_ICON = r"(?:\[[^\]]+\])?"
# Each is one string in the file, and is read as a map, so that its label stands alone.
_SEPARATOR = re.compile(rf"(?P<start>---{_ICON})(?P<title>.+)(?P<end>---)")
_LINK = re.compile(rf"(?P<start>(?:external:)?{_ICON}\[)(?P<title>[^\]]+)(?P<end>\]\([^)]+\))")


class FumadocsMenu(MenuFile):
    title_fields = ("title",)

    def menu_of(self, file: TreeFile) -> Data:
        menu = labelled(data_of(file, file.root), ("title", "description"), ())
        if not isinstance(menu, dict):
            raise file.error(file.root.start, "expected a map, as with `title` and `pages`")
        if isinstance(pages := menu.get("pages"), list):
            menu["pages"] = [_read(*pair) for pair in zip_longest(pages, pages[1:])]
        return menu

    def spell_target(self, menu: Data) -> bytes:
        if isinstance(menu.get("pages"), list):
            entries = (each for each in menu["pages"] if not _is_read(each) or "title" in each)
            menu = menu | {"pages": list(map(_spelled, entries))}
        return super().spell_target(menu)

    def marks(self, entry: Data) -> list[str]:
        if not _is_read(entry):
            return [str(entry)]
        if "next" in entry:
            return [f"separator before {entry['next']}", "separator"]
        return [entry["end"].removeprefix("](").removesuffix(")")]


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
