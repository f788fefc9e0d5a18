"""Finds links, images and anchors that work in the source but not in a translation."""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from dragoman.formats.document import Destination, Use
from dragoman.formats.registry import open_document
from dragoman.formats.wording import named_heading
from dragoman.links.lookup import INDEX_PAGES, PAGE_EXTENSIONS, Lookup, Lookups
from dragoman.links.page_links import PageLinks, parts_of
from dragoman.model.failures import FileError, Finding
from dragoman.model.items import Item
from dragoman.model.sites import Site
from dragoman.repository.tree import Tree
from dragoman.state.pages.state import PageState


class Anchors(NamedTuple):
    source: Collection[str]
    target: Collection[str]


class _TargetLink(NamedTuple):
    line: int
    destination: Destination
    # The source's destinations that it may stand for. There is none for one that a person added.
    origins: Sequence[Destination]


@dataclass(frozen=True)
class LinkedPage:
    """A page's anchors and links, so that the page itself need not stay in memory."""

    item: Item
    anchors: Anchors
    links: Sequence[_TargetLink]

    @classmethod
    def of(cls, item: Item, state: PageState) -> "LinkedPage":
        source, target = state.source.document, state.target.document
        links = []
        for cell in (cell for link in state.links.by_target for cell in link.cells):
            if cell.target is None or (cell.record and cell.record.is_outdated):
                continue
            block, own = cell.target.block, target.destinations[cell.target.index]
            wanted = source.destinations[cell.source.index] if cell.source else ()
            by_text, kept = {each.text: each for each in wanted}, {each.text for each in own}
            exchanged = [each for each in wanted if each.text not in kept]
            for each in own:
                origins = [by_text[each.text]] if each.text in by_text else exchanged
                line = block.line + block.content.count("\n", 0, each.start)
                links.append(_TargetLink(line, each, origins))
        return cls(item, Anchors(source.anchors, target.anchors), links)


class LinkVerdict(NamedTuple):
    findings: list[Finding]
    # What it rests on beyond the page: questions to a `Lookup`, and the anchors of these targets.
    questions: list[str]
    pages: list[str]


def check_links(
    tree: Tree, items: Sequence[Item], pages: Sequence[LinkedPage]
) -> dict[str, LinkVerdict]:
    """By the id of each page's item. `items` are all that they may lead to."""
    translations, lookups = _Translations(tree, items, pages), Lookups(tree)
    return {
        page.item.id: _Checker(page.item, lookups.of(page.item), translations).verdict(page.links)
        for page in pages
    }


def read_anchors(tree: Tree, item: Item) -> Anchors | None:
    """None where the target is missing or unreadable, which its own check reports."""
    try:
        files = [(path, tree.read(path)) for path in (item.source, item.target)]
        found = [open_document(item, path, data).anchors for path, data in files if data]
    except FileError:
        return None
    return Anchors(*found) if len(found) == len(files) else None


class _Checker:
    def __init__(self, item: Item, lookup: Lookup, translations: "_Translations") -> None:
        self._item, self._links, self._translations = item, PageLinks(item, lookup), translations
        self._pages: set[str] = set()

    def verdict(self, links: Sequence[_TargetLink]) -> LinkVerdict:
        findings = list(filter(None, map(self._finding, links)))
        return LinkVerdict(
            findings, self._links.questions, sorted(self._pages - {self._item.target})
        )

    def _finding(self, link: _TargetLink) -> Finding | None:
        text, use = link.destination.text, link.destination.use
        if use is Use.HEADING:
            return self._heading_finding(link)
        if (parts := parts_of(text, use)) is None or use in (Use.ADDRESS, Use.LANGUAGE):
            return None
        reached = self._links.from_target(text, use)
        is_dead = reached is None and self._links.can_follow(text, use)
        origins = _likeliest(link.origins, parts.path) if is_dead else ()
        if any(self._links.from_source(each.text, each.use) for each in origins):
            message = f"{text} leads nowhere from here, though the source's does"
            return Finding("link", message + self._hint(link), self._item.target, link.line)
        if not parts.fragment or use not in (Use.LINK, Use.HREF, Use.REFERENCE):
            return None
        if reached is None:
            page = self._translations.by_address(self._item, parts.path)
        else:
            page = self._translations.by_target.get(reached)
        self._pages.update([page.target] if page else ())
        anchors = page and self._translations.anchors(page)
        if not page or not anchors or parts.fragment in anchors.target:
            return None
        return self._anchor_finding(link, parts.fragment, page, anchors)

    def _heading_finding(self, link: _TargetLink) -> Finding | None:
        """A name that stands for no heading of the sources may be that of a docstring."""
        name = named_heading(link.destination.text)
        wanted = [
            name,
            *(named_heading(one.text) for one in link.origins if one.use is Use.HEADING),
        ]
        sources = list(filter(None, map(self._links.page_with, wanted)))
        if not sources:
            return None
        pages = self._translations.by_source(self._item)
        likeliest = (pages[source] for source in sources if source in pages)
        for page in chain(likeliest, pages.values()):
            self._pages.add(page.target)
            anchors = self._translations.anchors(page)
            # A page without a translation is built from its source.
            if name in anchors.target if anchors else self._links.page_with(name) == page.source:
                return None
        message = f"{link.destination.text} leads to no heading, though the source's does"
        return Finding("anchor", message, self._item.target, link.line)

    def _anchor_finding(
        self, link: _TargetLink, anchor: str, page: Item, anchors: Anchors
    ) -> Finding | None:
        origins = (parts_of(each.text, each.use) for each in link.origins)
        wanted = {parts.fragment for parts in origins if parts}
        if anchor in wanted and anchor not in anchors.source:
            return None  # Not the translation's doing, and perhaps a generator's own anchor.
        message = f"{link.destination.text} leads to no heading of {page.target}"
        if anchor in anchors.source and not page.pin_anchors:
            message += "; `anchors: pin` in L10N.md keeps the source's anchors"
        elif len(usable := wanted.intersection(anchors.target)) == 1:
            message += f"; the source's link has #{min(usable)}, which would work"
        is_error = any(each in anchors.source for each in wanted)
        return Finding("anchor", message, self._item.target, link.line, is_error)

    def _hint(self, link: _TargetLink) -> str:
        if not self._item.localize_links and link.destination.text == link.origins[0].text:
            return "; `links: localize` in L10N.md adjusts it"
        return ""


class _Translations:
    def __init__(self, tree: Tree, items: Sequence[Item], pages: Sequence[LinkedPage]) -> None:
        self._tree = tree
        self.by_target = {item.target: item for item in items if item.site}
        self._anchors: dict[str, Anchors | None] = {p.item.target: p.anchors for p in pages}

    def anchors(self, item: Item) -> Anchors | None:
        if item.target not in self._anchors:
            self._anchors[item.target] = read_anchors(self._tree, item)
        return self._anchors[item.target]

    def by_source(self, origin: Item) -> Mapping[str, Item]:
        """The pages of the same site and locale."""
        return self._by_site[origin.site, origin.locale]

    def by_address(self, origin: Item, path: str) -> Item | None:
        """By the end of its path, for a generator that serves pages under a prefix of its own."""
        nearby = _route(posixpath.join(posixpath.dirname(origin.source), path))
        for tail in (nearby, *_tails(_route(path).lstrip("./"))):
            if found := self._by_tail.get((origin.locale, tail)):
                return next(iter(found.values())) if len(found) == 1 else None
        return None

    @cached_property
    def _by_site(self) -> dict[tuple[Site | None, str], dict[str, Item]]:
        found: defaultdict[tuple[Site | None, str], dict[str, Item]] = defaultdict(dict)
        for item in self.by_target.values():
            found[item.site, item.locale][item.source] = item
        return found

    @cached_property
    def _by_tail(self) -> dict[tuple[str, str], dict[str, Item]]:
        found: defaultdict[tuple[str, str], dict[str, Item]] = defaultdict(dict)
        for item in self.by_target.values():
            for tail in (*_tails(_route(item.source)), *_tails(_route(item.target))):
                found[item.locale, tail][item.target] = item
        return found


def _likeliest(origins: Sequence[Destination], path: str) -> Sequence[Destination]:
    """Of several that were exchanged in one block, those that end in the same name, if any do."""

    def name(path: str) -> str:
        return posixpath.basename(_route(path))

    known = ((each, parts_of(each.text, each.use)) for each in origins)
    alike = [each for each, parts in known if parts and name(parts.path) == name(path)]
    return alike or origins


def _route(path: str) -> str:
    stem, extension = posixpath.splitext(path := posixpath.normpath(path))
    route = stem if extension.lower() in (*PAGE_EXTENSIONS, ".html") else path
    folder, name = posixpath.split(route)
    return (folder or ".") if name in INDEX_PAGES else route


def _tails(route: str) -> list[str]:
    """The longest first."""
    names = route.split("/")
    return ["/".join(names[start:]) for start in range(len(names))]
