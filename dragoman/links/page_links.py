"""The links of one page in one locale: where each leads, and what the translation needs for it."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple
from urllib.parse import quote, unquote

from dragoman.formats.document import Use
from dragoman.formats.registry import open_document
from dragoman.formats.wording import HEADING_REFERENCE, is_local, named_heading
from dragoman.links import indexes
from dragoman.links.addresses import PageAddresses
from dragoman.links.generators import RULES
from dragoman.links.lookup import HEADINGS, PAGE_EXTENSIONS, Found, Lookup
from dragoman.links.outlines import paired_anchors
from dragoman.links.record import link_state
from dragoman.links.spaces import Space
from dragoman.model.cache import LruCache
from dragoman.model.failures import FileError
from dragoman.model.items import Item
from dragoman.model.locales import language_of
from dragoman.model.records import file_digest
from dragoman.model.sites import AnchorStyle, Generator, Site

_PARTS = re.compile(r"([^?#]*+)(\?[^#]*+)?(?:#(.*+))?", re.DOTALL)
# Hugo's `ref`, with one argument or with the language of the page.
_REFERENCE = re.compile(r'(?:path=)?"([^"]*+)"(?: lang="([\w-]++)")?')
_HEADING_QUERY = re.compile(r"\?id=([^&]*+)")
_ENCODED = (Use.LINK, Use.HREF, Use.IMAGE, Use.SRC)

_anchors = LruCache[Mapping[str, str]](500)


class Parts(NamedTuple):
    # Decoded.
    path: str
    query: str
    fragment: str


def parts_of(destination: str, use: Use) -> Parts | None:
    """None for another site's address, one that a template fills in, and a heading's name."""
    if use is Use.HEADING:
        return None
    if use is Use.REFERENCE and (reference := _REFERENCE.fullmatch(destination)):
        destination = reference[1]
    match = _PARTS.fullmatch(destination)
    if not match or not is_local(destination):
        return None
    path = unquote(re.sub(r"\\([^\w\s]|_)", r"\1", match[1])) if use in _ENCODED else match[1]
    # Docsify's addresses use their fragment for the page.
    heading = _HEADING_QUERY.fullmatch(match[2] or "")
    return Parts(path, match[2] or "", unquote(match[3] or (heading[1] if heading else "")))


class PageLinks:
    """It notes what it asks of the tree: an answer that changes may change a destination."""

    def __init__(self, item: Item, lookup: Lookup) -> None:
        self._item, self._site = item, item.site or Site()
        self._lookup = lookup
        self._questions: set[str] = set()
        self._addresses = PageAddresses(lookup, self._site, self._questions)
        # Not a method: in a cycle with its rules, this would keep the tree in memory.
        find = partial(_find, lookup, self._questions)
        self._rules = RULES[self._site.generator](
            item, self._site, lookup.mirror, find, self._addresses
        )

    @property
    def questions(self) -> list[str]:
        return sorted(self._questions)

    def state(self, questions: Sequence[str]) -> str:
        return link_state(self._item, self._lookup.answers(questions))

    def from_source(self, destination: str, use: Use) -> Found | None:
        parts = parts_of(destination, use)
        if parts and not parts.path:
            return Found(self._item.source, self._item.target)
        resolved = parts and self._resolve(parts.path, use)
        return resolved[1] if resolved else None

    def from_target(self, destination: str, use: Use) -> str | None:
        """The file that it reaches from the translated page."""
        if (parts := parts_of(destination, use)) is None:
            return None
        if not parts.path:
            return self._item.target
        if use is Use.REFERENCE and destination.startswith("path="):
            found = self.from_source(destination, use)
            return found and found.path
        reached = (space.from_target(parts.path) for space in self._rules.spaces(use, parts.path))
        return next((file for file in reached if file is not None), None)

    def can_follow(self, destination: str, use: Use) -> bool:
        """Whether it is known how the generator resolves it."""
        parts = parts_of(destination, use)
        return parts is not None and (not parts.path or bool(self._rules.spaces(use, parts.path)))

    def adjusted(self, destination: str, use: Use) -> str:
        """What the translation has for a destination of the source."""
        if not self._item.localize_links:
            return destination
        if use is Use.HEADING:
            return self._with_heading(destination)
        if (parts := parts_of(destination, use)) is None:
            return destination
        if use is Use.ADDRESS:
            return self._rules.own_address(destination)
        if use is Use.LANGUAGE:
            is_source = language_of(destination) == language_of(self._item.source_locale)
            return self._item.locale if is_source else destination
        return self._with_path(destination, parts, use)

    def _with_path(self, destination: str, parts: Parts, use: Use) -> str:
        if not parts.path:
            return self._with_slug(destination, parts, use, self._item.source)
        if (resolved := self._resolve(parts.path, use)) is None:
            return destination
        space, found = resolved
        if self._is_switch(found, parts):
            found = Found(found.path)
        accepted = {found.translation or found.path}
        if use is Use.FILE or not found.path.endswith(PAGE_EXTENSIONS):
            # A locale's own screenshot is taken only where the path leads to it already.
            found = Found(found.path)
            accepted.add(found.path)
        if self.from_target(destination, use) not in accepted:
            if use is Use.REFERENCE:
                return f'path={destination} lang="{self._item.source_locale.lower()}"'
            if (path := space.spell(parts.path, found)) is not None:
                raw = re.split("[?#]", destination)[0]
                destination = _encoded(path, raw, use) + destination[len(raw) :]
        if not found.translation:
            return destination
        return self._with_slug(destination, parts, use, found.path)

    def page_with(self, anchor: str) -> str | None:
        """The source that has this heading, in a site whose links need not name the page."""
        if self._site.generator is not Generator.DOCUMENTER:
            return None
        return indexes.pages_by_heading(self._lookup, self._item).get(anchor)

    def is_linked(self, anchor: str) -> bool:
        """Whether any translation in this locale links to an anchor of that name."""
        return anchor in indexes.linked_fragments(self._lookup)

    def is_needed(self, anchor: str) -> bool:
        """Whether a translation, or another page's source, links to one within the site."""
        pages = indexes.linking_pages(self._lookup).get(anchor, ())
        return any(path != self._item.source for path in pages)

    def _resolve(self, path: str, use: Use) -> tuple[Space, Found] | None:
        for space in self._rules.spaces(use, path):
            if found := space.from_source(path):
                return space, found
        return None

    def _is_switch(self, found: Found, parts: Parts) -> bool:
        """A README that links to itself does so in its list of languages."""
        is_plain = self._site.generator in (Generator.NONE, Generator.JEKYLL) and not parts.fragment
        return is_plain and found.path == self._item.source

    def _with_slug(self, destination: str, parts: Parts, use: Use, source: str) -> str:
        """Where a heading cannot keep its source's slug, a link takes the new one."""
        has_no_pins = self._site.anchor_style is AnchorStyle.NONE
        if not self._item.pin_anchors or (self._site.takes_html_anchors and not has_no_pins):
            return destination
        if use is not Use.LINK or "#" not in destination or not parts.fragment:
            return destination
        anchor = self._own_anchor(source, parts.fragment)
        return f"{destination.partition('#')[0]}#{anchor}" if anchor else destination

    def _with_heading(self, reference: str) -> str:
        name = named_heading(reference)
        source = self.page_with(name) if self._item.pin_anchors else None
        anchor = source and self._own_anchor(source, name)
        return HEADING_REFERENCE + anchor if anchor and anchor != name else reference

    def _own_anchor(self, source: str, slug: str) -> str | None:
        """That of the heading's translation. None if that gets this slug once a link needs it."""
        self._questions.add(HEADINGS + source)
        found = self._lookup.find(source)
        anchor = self._anchors(source, found.translation if found else "").get(slug)
        style = self._site.anchor_style
        has_no_pin = style is AnchorStyle.NONE or not style.takes(slug)
        return anchor if anchor and (has_no_pin or self.is_linked(anchor)) else None

    def _anchors(self, source: str, target: str) -> Mapping[str, str]:
        """By that of each heading of a page, the anchor of its translation."""
        files = [(path, self._lookup.read(path) if path else None) for path in (source, target)]

        def read() -> Mapping[str, str]:
            try:
                pages = [open_document(self._item, path, data) for path, data in files if data]
            except FileError:
                return {}
            return paired_anchors(*(page.outline for page in pages)) if len(pages) > 1 else {}

        return _anchors.get((self._site, *((p, file_digest(data)) for p, data in files)), read)


def _find(lookup: Lookup, questions: set[str], path: str) -> Found | None:
    questions.add(path)
    return lookup.find(path)


def _encoded(path: str, like: str, use: Use) -> str:
    """With percent signs for all that the source's own spelling does not show to be safe."""
    if use not in _ENCODED:
        return path
    safe = set("/" if "\\" in like else like) - {"%"}
    is_ascii = "%" in like and like.isascii()
    return "".join(
        each if each in safe or (each.isalnum() and not is_ascii) else quote(each) for each in path
    )
