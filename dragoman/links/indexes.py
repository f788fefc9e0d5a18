"""What only a look at all pages of a locale can tell. Each is made once for a configuration."""

import posixpath
import re
from collections.abc import Collection, Iterator, Mapping
from urllib.parse import unquote
from weakref import WeakKeyDictionary

from dragoman.links.lookup import INDEX_PAGES, Lookup
from dragoman.links.mirror import below, inside
from dragoman.model.sites import Generator, LocalePages

_FRAGMENT = re.compile(rb"""#(?:(?<=[^\s{#&]#)|(?<=\]: #))([^\s#()"'<>]++)""")
_FRONT_MATTER = re.compile(r"[\s\ufeff]*+(---|\+\+\+)(.*?)\n\1", re.DOTALL)
_DECLARED = re.compile(r"""^(slug|url)[ \t]*+[:=][ \t]*+["']?([^\s"']++)""", re.MULTILINE)

_fragments = WeakKeyDictionary[LocalePages, dict[bool, set[str]]]()
_addresses = WeakKeyDictionary[LocalePages, dict[str, dict[str, str]]]()


def fragments_in(text: bytes) -> set[str]:
    """Of all that looks like a link. Too many do less harm than too few."""
    return {unquote(each.decode(errors="replace")) for each in _FRAGMENT.findall(text)}


def linked_fragments(lookup: Lookup, *, from_sources: bool) -> Collection[str]:
    """The anchors that any of the locale's translations, or any of their sources, link to."""
    known, targets = _fragments.setdefault(lookup.pages, {}), lookup.pages.targets
    if from_sources not in known:
        texts = (
            lookup.read(path) or b"" for path in (targets if from_sources else targets.values())
        )
        known[from_sources] = {fragment for text in texts for fragment in fragments_in(text)}
    return known[from_sources]


def pages_by_address(lookup: Lookup, folder: str, generator: Generator) -> Mapping[str, str]:
    """Sources below the folder, by the address that Hugo or Starlight gives them."""
    by_folder = _addresses.setdefault(lookup.pages, {})
    if folder not in by_folder:
        by_folder[folder] = dict(_declared(lookup, folder, generator))
    return by_folder[folder]


def _declared(lookup: Lookup, folder: str, generator: Generator) -> Iterator[tuple[str, str]]:
    for source in lookup.pages.targets:
        if (rest := below(folder, source)) is None:
            continue
        stem = posixpath.splitext(rest)[0].removesuffix(lookup.mirror.source_suffix)
        address = posixpath.dirname(stem) if posixpath.basename(stem) in INDEX_PAGES else stem
        address = address.lower().replace(" ", "-")
        front = _FRONT_MATTER.match((lookup.read(source) or b"").decode(errors="replace"))
        for key, value in sorted(_DECLARED.findall(front[2] if front else "")):
            is_last_name = key == "slug" and generator is Generator.HUGO
            address = inside(posixpath.dirname(address) if is_last_name else "", value.strip("/"))
        yield address, source
