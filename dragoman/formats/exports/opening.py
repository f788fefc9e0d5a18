"""Tells a tool's JSON from a plain tree of keys, at next to no cost for the latter."""

import re
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING

from dragoman.formats.catalog import Catalog, Skip
from dragoman.formats.libraries import gettext_library
from dragoman.formats.trees.catalog import parse_source
from dragoman.formats.trees.excerpts import JsonExcerpter
from dragoman.formats.trees.json_file import JsonCatalog, JsonFile
from dragoman.formats.trees.nodes import Node, NodeKind, TreeFile
from dragoman.model.failures import FileError
from dragoman.model.items import Item
from dragoman.model.locales import is_language, language_of

if TYPE_CHECKING:
    from dragoman.formats.exports.layout import Layout

# A layout is only tried, and imported, if the root or its first member has such keys.
_OF_ROOT = (
    {""},
    {"locale_data"},
    {"pluralForm"},
    {"headers", "translations"},
    {"language", "messages"},
)
_OF_MESSAGE = ("term", "translation", "origin")
_LOCALE = re.compile(r"[a-z]{2}(?:[-_][A-Za-z0-9]{2,4}){0,2}")
# An array that begins with its own key.
_OWN_KEY = re.compile(r'("[^"\n]++")\s*+:\s*+(?:\{[^{}\[]{0,200}+)?\[\s*+\1')


def open_json(item: Item, source: bytes, target: bytes | None, skip: Skip | None = None) -> Catalog:
    file = parse_source(JsonFile, item.source, source)
    _refuse_all_languages(item, file)
    if not (layout := _layout_of(file.root) or _headless_layout(item, file)):
        return JsonCatalog(item, source, target, skip)
    from dragoman.formats.exports.catalog import ExportCatalog

    return ExportCatalog(item, layout, file, target)


class AnyJsonExcerpter(JsonExcerpter):
    """Leaves a tool's file whole, since a part would be read as a plain tree with other keys."""

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._stays_whole = _is_export(source)

    def excerpts(self, source: bytes, target: bytes) -> tuple[bytes, bytes] | None:
        found = super().excerpts(source, target)
        return (source, target) if found and self._stays_whole else found


@lru_cache(maxsize=2)
def _is_export(source: bytes) -> bool:
    words = (b'"translation', b'"term"', b'"origin"', b'"locale_data"', b'orms"')
    try:
        is_likely = any(word in source for word in words)
        return is_likely and _layout_of(parse_source(JsonFile, "", source).root) is not None
    except FileError:
        return False


def _refuse_all_languages(item: Item, file: TreeFile) -> None:
    """As vue-gettext compiles them. A table of languages or countries has no texts for keys."""
    parts = file.root.members
    if not all(one.kind is NodeKind.MAP and _is_language(str(key)) for key, one in parts.items()):
        return
    is_own = len(parts) == 1 and language_of(str(*parts)) == language_of(item.source_locale)
    has_texts_for_keys = any(" " in str(key) for one in parts.values() for key in one.members)
    if not is_own and (has_texts_for_keys or (len(parts) > 1 and gettext_library(item.catalog))):
        codes = ", ".join(map(str, islice(parts, 3)))
        cause = (
            f"it holds compiled translations ({codes}); "
            "in L10N.md, name the .pot and .po files that it is made from instead"
        )
        raise file.error(file.root.start, cause)


def _is_language(key: str) -> bool:
    """Not by three letters, as a group of messages may be named `nav`."""
    return bool(_LOCALE.fullmatch(key)) and is_language(key)


def _layout_of(root: Node) -> "type[Layout] | None":
    first = next(iter(root.members.values()), root)
    has_header = any(keys <= root.members.keys() for keys in _OF_ROOT)
    if not has_header and not any(key in first.members for key in _OF_MESSAGE):
        return None
    from dragoman.formats.exports.layouts import LAYOUTS

    return next((layout for layout in LAYOUTS if layout.fits(root)), None)


def _headless_layout(item: Item, file: TreeFile) -> "type[Layout] | None":
    has_library = bool(gettext_library(item.catalog))
    if "[" not in file.text or not (has_library or _OWN_KEY.search(file.text)):
        return None
    from dragoman.formats.exports.compiled import Compiled

    fits = Compiled.fits(file.root) or (has_library and Compiled.fits_library(item, file.root))
    return Compiled if fits else None
