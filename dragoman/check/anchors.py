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
class Outline:
    """What links can see of a page, which is all that has to be kept of it."""

    item: Item
    source_anchors: frozenset[str]
    anchors: frozenset[str]
    source_destinations: frozenset[str]
    links: Sequence[tuple[int, str]]

    @classmethod
    def of(cls, item: Item, source: Document, target: Document) -> "Outline":
        destinations = frozenset(destination for _, destination in source.links)
        anchors = frozenset(source.anchors), frozenset(target.anchors)
        return cls(item, *anchors, destinations, target.links)


def broken_anchors(outlines: Sequence[Outline]) -> Iterator[Finding]:
    site = _Site(outlines)
    for outline in outlines:
        for line, destination in outline.links:
            path, _, fragment = destination.partition("#")
            anchor = unquote(fragment)
            page = site.find(outline, unquote(path.partition("?")[0])) if anchor else None
            if page is None or anchor in page.anchors:
                continue
            message = f"{destination} leads to no heading of {page.item.target}"
            if anchor in page.source_anchors:
                message += "; `anchors: pin` in L10N.md keeps the source's anchors"
            elif destination in outline.source_destinations:
                continue  # Not the translation's doing, and perhaps a generator's own anchor.
            yield Finding("anchor", message, outline.item.target, line, is_error=False)


class _Site:
    """Pages by the ends of their paths, since a generator serves them under its own prefix."""

    def __init__(self, outlines: Sequence[Outline]) -> None:
        self._by_route: dict[tuple[str, str], Outline] = {}
        self._by_tail: defaultdict[tuple[str, str], set[Outline]] = defaultdict(set)
        for outline in outlines:
            item = outline.item
            for route in (_route(item.source), _route(item.target)):
                self._by_route[item.locale, route] = outline
                for tail in _tails(route):
                    self._by_tail[item.locale, tail].add(outline)

    def find(self, origin: Outline, path: str) -> Outline | None:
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
            if pages := self._by_tail.get((item.locale, tail)):
                return next(iter(pages)) if len(pages) == 1 else None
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
