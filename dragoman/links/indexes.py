"""What only a look at all pages of a locale can tell. Each is made once for a configuration."""

import posixpath
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from itertools import chain
from pathlib import PurePosixPath
from urllib.parse import unquote
from weakref import WeakKeyDictionary

from dragoman.formats.registry import open_document
from dragoman.formats.wording import named_heading
from dragoman.links.lookup import INDEX_PAGES, PAGE_EXTENSIONS, Lookup
from dragoman.links.mirror import below, inside
from dragoman.links.permalinks import FRONT_MATTER, pattern_of, permalink
from dragoman.model.failures import FileError
from dragoman.model.items import Item
from dragoman.model.sites import Generator, LocalePages, Site

_FRAGMENT = re.compile(rb"""[#?](?:(?<=[^\s{#&]#)|(?<=\]: #)|(?<=\?)id=)([^\s#()"'<>]++)""")
# Documenter's, by a heading's words or its anchor.
_HEADING_REFERENCE = re.compile(r"\[([^\[\]]*+)\]\(@ref([^()]*+)\)")
_WITH_HOST = re.compile(rb"""https?://[^\s()\[\]"'<>]*+""")
_DECLARED = re.compile(r"""^(slug|url|path)[ \t]*+[:=][ \t]*+["']?([^\s"']++)""", re.MULTILINE)
# As in `1.guide/2.usage.md`, which Nuxt serves at `guide/usage`.
_ORDER = re.compile(r"(?<![^/])\d++\.(?!x?(?:/|$))")

_linked = WeakKeyDictionary[LocalePages, set[str]]()
_needed = WeakKeyDictionary[LocalePages, dict[str, set[str]]]()
_addresses = WeakKeyDictionary[LocalePages, dict[str, dict[str, str]]]()
_headings = WeakKeyDictionary[LocalePages, dict[str, dict[str, str]]]()
_names = WeakKeyDictionary[LocalePages, dict[str, dict[str, str]]]()


def fragments_in(text: bytes) -> set[str]:
    """Of all that looks like a link. Too many do less harm than too few."""
    found = {unquote(each.decode(errors="replace")) for each in _FRAGMENT.findall(text)}
    named = _HEADING_REFERENCE.findall(text.decode(errors="replace")) if b"](@ref" in text else ()
    return found | {named_heading(name) or named_heading(words) for words, name in named}


def local_fragments_in(text: bytes) -> set[str]:
    """An address with a host is never localized, so it needs no anchor in a translation."""
    return fragments_in(_WITH_HOST.sub(b"", text))


def linked_fragments(lookup: Lookup) -> Collection[str]:
    """The anchors that any of the locale's translations link to, on whichever host."""
    if lookup.pages not in _linked:
        texts = (lookup.read(path) or b"" for path in lookup.pages.targets.values())
        _linked[lookup.pages] = {each for text in texts for each in fragments_in(text)}
    return _linked[lookup.pages]


def linking_pages(lookup: Lookup) -> Mapping[str, set[str]]:
    """By anchor within the site, those translations and their sources that link to it."""
    if lookup.pages not in _needed:
        pages: dict[str, set[str]] = {}
        for path in chain(*lookup.pages.targets.items()):
            for fragment in local_fragments_in(lookup.read(path) or b""):
                pages.setdefault(fragment, set()).add(path)
        _needed[lookup.pages] = pages
    return _needed[lookup.pages]


def pages_by_address(lookup: Lookup, folder: str, site: Site) -> Mapping[str, str]:
    """Sources below the folder, by the address that their generator gives them."""
    by_folder = _addresses.setdefault(lookup.pages, {})
    if folder not in by_folder:
        by_folder[folder] = dict(_declared(lookup, folder, site))
    return by_folder[folder]


def pages_by_name(lookup: Lookup, folder: str) -> Mapping[str, str]:
    """Sources at any depth below the folder, by their names as DocC writes them in a link."""
    by_folder = _names.setdefault(lookup.pages, {})
    if folder not in by_folder:
        sources = (path for path in lookup.pages.targets if below(folder, path))
        by_folder[folder] = {PurePosixPath(path).stem.replace(" ", "-"): path for path in sources}
    return by_folder[folder]


def pages_by_heading(lookup: Lookup, item: Item) -> Mapping[str, str]:
    """The sources in the item's site, by the anchor of each of their headings."""
    by_folder = _headings.setdefault(lookup.pages, {})
    if (folder := item.site.content if item.site else "") not in by_folder:
        found: dict[str, str] = {}
        for path in (path for path in lookup.pages.targets if below(folder, path)):
            with suppress(FileError):
                outline = open_document(item, path, lookup.read(path) or b"").outline
                found |= {section.anchor: path for section in outline}
        by_folder[folder] = found
    return by_folder[folder]


def _declared(lookup: Lookup, folder: str, site: Site) -> Iterator[tuple[str, str]]:
    others = (
        sorted(p for p in lookup.paths if p.endswith(PAGE_EXTENSIONS)) if site.permalinks else ()
    )
    for source in (*others, *lookup.pages.targets):
        if (rest := below(folder, source)) is None:
            continue
        stem = posixpath.splitext(rest)[0].removesuffix(lookup.mirror.source_suffix)
        if site.generator is Generator.NUXT:
            stem = _ORDER.sub("", stem)
        address = posixpath.dirname(stem) if posixpath.basename(stem) in INDEX_PAGES else stem
        address = address.lower().replace(" ", "-")
        front = FRONT_MATTER.match((lookup.read(source) or b"").decode(errors="replace"))
        declared = dict(_DECLARED.findall(front[2] if front else ""))
        whole = "path" if site.generator is Generator.ZOLA else "url"
        for key in filter(declared.get, ("slug", whole)):
            value = declared[key]
            is_last_name = key == "slug" and site.generator in (Generator.HUGO, Generator.ZOLA)
            address = inside(posixpath.dirname(address) if is_last_name else "", value.strip("/"))
        yield patterned_address(lookup, folder, site, source, source) or address, source


def patterned_address(
    lookup: Lookup, folder: str, site: Site, source: str, page: str
) -> str | None:
    """By Hugo's `permalinks`, for a source or its translation, below their language's prefix."""
    rest = below(folder, source) if site.permalinks else None
    if not (rest and (pattern := pattern_of(site, rest))):
        return None
    stem = posixpath.splitext(rest)[0].removesuffix(lookup.mirror.source_suffix)
    return permalink(pattern, stem, lookup.read(page) or b"")
