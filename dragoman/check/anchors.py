"""Finds links to headings that work in the source but not in a translation."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from dragoman.formats.document import Document
from dragoman.formats.registry import extensions
from dragoman.model.failures import Finding
from dragoman.model.items import Item

_INDEX_PAGES = ("index", "_index", "readme")


@dataclass(frozen=True, eq=False)
class PageAnchors:
    """A page's anchors and links, so that the page itself need not stay in memory."""

    item: Item
    source_anchors: frozenset[str]
    anchors: frozenset[str]
    source_destinations: frozenset[str]
    links: Sequence[tuple[int, str]]

    @classmethod
    def of(cls, item: Item, source: Document, target: Document) -> "PageAnchors":
        destinations = frozenset(destination for _, destination in source.links)
        anchors = frozenset(source.anchors), frozenset(target.anchors)
        return cls(item, *anchors, destinations, target.links)


def broken_anchors(pages: Sequence[PageAnchors]) -> Iterator[Finding]:
    site = _Site(pages)
    for origin in pages:
        for line, destination in origin.links:
            path, _, fragment = destination.partition("#")
            anchor = unquote(fragment)
            page = site.find(origin, unquote(path.partition("?")[0])) if anchor else None
            if page is None or anchor in page.anchors:
                continue
            message = f"{destination} leads to no heading of {page.item.target}"
            if anchor in page.source_anchors:
                message += "; `anchors: pin` in L10N.md keeps the source's anchors"
            elif destination in origin.source_destinations:
                continue  # Not the translation's doing, and perhaps a generator's own anchor.
            yield Finding("anchor", message, origin.item.target, line, is_error=False)


class _Site:
    """Pages by the ends of their paths, since a generator serves them under its own prefix."""

    def __init__(self, pages: Sequence[PageAnchors]) -> None:
        self._by_route: dict[tuple[str, str], PageAnchors] = {}
        self._by_tail: defaultdict[tuple[str, str], set[PageAnchors]] = defaultdict(set)
        for page in pages:
            item = page.item
            for route in (_route(item.source), _route(item.target)):
                self._by_route[item.locale, route] = page
                for tail in _tails(route):
                    self._by_tail[item.locale, tail].add(page)

    def find(self, origin: PageAnchors, path: str) -> PageAnchors | None:
        if not path:
            return origin
        if ":" in path or path.startswith("//"):
            return None
        item = origin.item
        for start in (item.target, item.source):
            route = _route(posixpath.join(posixpath.dirname(start), path))
            if page := self._by_route.get((item.locale, route)):
                return page
        for tail in _tails(_route(path).lstrip("./")):
            if found := self._by_tail.get((item.locale, tail)):
                return next(iter(found)) if len(found) == 1 else None
        return None


def _route(path: str) -> str:
    stem, extension = posixpath.splitext(path := posixpath.normpath(path))
    route = stem if extension.lower() in (*extensions(has_keys=False), ".html") else path
    folder, name = posixpath.split(route)
    return (folder or ".") if name.lower() in _INDEX_PAGES else route


def _tails(route: str) -> list[str]:
    """The longest first."""
    names = route.split("/")
    return ["/".join(names[start:]) for start in range(len(names))]
