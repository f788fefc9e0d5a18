"""What a new translation leaves to be done in pages that Dragoman does not write."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace

from dragoman.links.fallbacks import stranded_links
from dragoman.links.lookup import Lookups
from dragoman.model.failures import Finding
from dragoman.model.items import Item
from dragoman.model.locales import native_name
from dragoman.repository.tree import Tree


def notices(tree: Tree, item: Item, source: bytes) -> Iterator[Finding]:
    stranded = stranded_links(item, Lookups(tree).of(item))
    yield from (replace(finding, is_error=False) for finding in stranded)
    # A code host shows the README at the top, and offers no way to its translations.
    is_readme = posixpath.splitext(item.source)[0].lower() == "readme"
    if is_readme and item.target.encode() not in source:
        link = f"[{native_name(item.locale)}]({item.target})"
        message = f"it has no link to its new translation; add {link} to its list of languages"
        yield Finding("unlisted", message, item.source, is_error=False)
