"""Docusaurus shows an untranslated page in every locale, but its links to files may fail there."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from weakref import WeakKeyDictionary

from dragoman.formats.document import Use
from dragoman.formats.registry import open_document
from dragoman.links.lookup import PAGE_EXTENSIONS, Lookup
from dragoman.links.mirror import Mirror, below
from dragoman.links.page_links import parts_of
from dragoman.links.spaces import resolved
from dragoman.model.failures import FileError, Finding
from dragoman.model.items import Item
from dragoman.model.sites import Generator, LocalePages

_NAMES_A_PAGE = re.compile(rb"\.mdx?\b")
# By the page that they lead to: the page, the line and the destination of each.
_Links = dict[str, list[tuple[str, int, str]]]

_links = WeakKeyDictionary[LocalePages, dict[Mirror, _Links]]()


def stranded_links(item: Item, lookup: Lookup) -> Iterator[Finding]:
    """Those that lead to this item's source, which its translation hides from them."""
    if item.site is None or item.site.generator is not Generator.DOCUSAURUS:
        return
    known = _links.setdefault(lookup.pages, {})
    if lookup.mirror not in known:
        known[lookup.mirror] = _links_of_untranslated(item, lookup)
    rest = below(lookup.mirror.source_folder, item.source)
    for page, line, destination in known[lookup.mirror].get(item.source, ()):
        message = (
            f"Docusaurus cannot follow {destination} in {item.locale}, where that page is "
            f"translated and this one is not; translate this one too, or link to /{rest}"
        )
        yield Finding("link", message, page, line)


def _links_of_untranslated(item: Item, lookup: Lookup) -> _Links:
    """A page that L10N.md names is reported as missing instead."""
    links: _Links = {}
    top = lookup.mirror.source_folder
    for page in sorted(one for one in lookup.paths if one.endswith(PAGE_EXTENSIONS)):
        if below(top, page) is None or page in lookup.pages.targets:
            continue
        found, data = lookup.find(page), lookup.read(page) or b""
        if (found and found.translation) or not _NAMES_A_PAGE.search(data):
            continue
        with suppress(FileError):
            document = open_document(item, page, data)
            for block, destinations in zip(document.blocks, document.destinations, strict=True):
                for each in destinations:
                    parts = parts_of(each.text, each.use) if each.use is Use.LINK else None
                    if parts is None or parts.path.startswith("/"):
                        continue
                    path = resolved(posixpath.dirname(page), parts.path)
                    # Without a dot, it is also tried from the top of the translations.
                    if path and (parts.path.startswith(".") or resolved(top, parts.path) != path):
                        line = block.line + block.content.count("\n", 0, each.start)
                        links.setdefault(path, []).append((page, line, each.text))
    return links
