"""The ways in which a destination is resolved: among files, by name, or among addresses."""

import posixpath
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from dragoman.links.lookup import INDEX_PAGES, PAGE_EXTENSIONS, Found
from dragoman.links.mirror import Mirror, below, inside

Find = Callable[[str], Found | None]


class Space(Protocol):
    """Paths are those of destinations: decoded, and without query or fragment."""

    def from_source(self, path: str) -> Found | None: ...

    def from_target(self, path: str) -> str | None:
        """The file that the translated page reaches by this path."""

    def spell(self, path: str, found: Found) -> str | None:
        """For a path that leads to `found` from the source, one that does from the target."""


@dataclass(frozen=True)
class FileSpace:
    """Paths that begin with `prefix` start at a folder, which may differ for the target."""

    find: Find
    mirror: Mirror
    source_start: str
    target_start: str
    prefix: str = ""
    # The translated page's folder, where a path from there can stand in for one with the prefix.
    detour_start: str | None = None
    # Whether the generator looks for a file in the locale first, and then among the sources.
    falls_back: bool = False
    # Whether only pages in the locale's own folder can be linked.
    is_confined: bool = False
    # Whether a file has to be named in full.
    is_exact: bool = False

    def from_source(self, path: str) -> Found | None:
        named = self._named(self.source_start, path)
        found = None if named is None else self.find(named)
        return None if self.is_exact and found and found.path != named else found

    def from_target(self, path: str) -> str | None:
        if (named := self._named(self.target_start, path)) is None:
            return None
        # Asking by way of the source also finds a translation that git does not list.
        rest = below(self.mirror.target_folder, named)
        original = None if rest is None else self.find(inside(self.mirror.source_folder, rest))
        if original and self.falls_back:
            return original.translation or original.path
        if original and self._as_named(original.translation, named, original) == named:
            return original.translation or None
        found = self.find(named)
        if found is None and named.endswith(PAGE_EXTENSIONS):
            return self._with_suffix(named)
        return found and found.path

    def spell(self, path: str, found: Found) -> str | None:
        if self.is_confined and not found.translation and is_document(found.path):
            return None
        named = self._named(self.source_start, path) or ""
        wanted = self._as_named(found.translation, named, found) if found.translation else named
        ending = "/" if path.endswith("/") and not wanted.endswith(PAGE_EXTENSIONS) else ""
        if not self.prefix:
            return relative(self.target_start, wanted, like=path) + ending
        if (rest := below(self.target_start, wanted)) is not None:
            return self.prefix + rest + (ending if rest else "")
        if self.detour_start is None:
            return None
        return relative(self.detour_start, wanted, like=path) + ending

    def _named(self, start: str, path: str) -> str | None:
        if not path.startswith(self.prefix) or (path.startswith("/") and not self.prefix):
            return None
        return resolved(start, path.removeprefix(self.prefix))

    def _with_suffix(self, named: str) -> str | None:
        stem, extension = posixpath.splitext(named)
        suffix = self.mirror.target_suffix
        rest = below(self.mirror.target_folder, stem.removesuffix(suffix) + extension)
        if not (suffix and stem.endswith(suffix)) or rest is None:
            return None
        original = self.find(inside(self.mirror.source_folder, rest))
        return named if original and original.translation == named else None

    @staticmethod
    def _as_named(file: str, named: str, found: Found) -> str:
        """The file without what the link leaves out: an extension, or the name of an index."""
        if not file or named.endswith(PAGE_EXTENSIONS) or named == found.path:
            return file
        extension = ".html" if named.endswith(".html") else ""
        stem = posixpath.splitext(file)[0]
        is_index = posixpath.basename(posixpath.splitext(found.path)[0]) in INDEX_PAGES
        if is_index and posixpath.basename(named.removesuffix(".html")) not in INDEX_PAGES:
            folder, name = posixpath.split(stem)
            return folder if name in INDEX_PAGES else file
        return stem + extension


@dataclass(frozen=True)
class NameSpace:
    """A page is found by the last name of a path, wherever it lies, and so in any language."""

    find: Find
    source_named: Callable[[str], str | None]

    def from_source(self, path: str) -> Found | None:
        source = self.source_named(posixpath.basename(path))
        return self.find(source) if source else None

    def from_target(self, path: str) -> str | None:
        found = self.from_source(path)
        return found and (found.translation or found.path)

    def spell(self, path: str, found: Found) -> str | None:
        return path


@dataclass(frozen=True)
class AddressSpace:
    """Addresses are without the site's base and without a first slash, such as "de/guide/tea"."""

    find: Find
    # The folders of the source's pages and of the locale's, and how their addresses begin.
    source_folder: str
    target_folder: str
    source_prefix: str
    target_prefix: str
    # Below those prefixes, where the page's relative links start.
    start: str
    # Further folders whose files are served at the root.
    static: Sequence[str] = ()
    base: str = ""
    # Whether a file of the source is served in the locale too, where that has none of its own.
    is_shared: Callable[[str], bool] = lambda file: False
    # The page that asks for an address in its front matter, or whose name differs from it in case.
    declared: Callable[[str], str | None] = lambda address: None
    # The address that a pattern gives a page's translation, or the page if it has none.
    patterned: Callable[[Found], str | None] = lambda found: None
    # The translation that a pattern gives this address.
    moved: Callable[[str], str | None] = lambda address: None

    def from_source(self, path: str) -> Found | None:
        address = self._address(self.source_prefix, path)
        return None if address is None else self._at(address)

    def from_target(self, path: str) -> str | None:
        if (address := self._address(self.target_prefix, path)) is None:
            return None
        if (rest := below(self.target_prefix, address)) is not None:
            found = self._in_source(rest)
            if found and self.patterned(found) not in (None, rest):
                return self.moved(rest)
            if found and (found.translation or self.is_shared(found.path)):
                return found.translation or found.path
            if translation := self.moved(rest):
                return translation
            is_apart = self.target_folder != self.source_folder
            if is_apart and (own := self._served(inside(self.target_folder, rest))):
                return own.path
        found = self._at(address)
        return found and found.path

    def spell(self, path: str, found: Found) -> str | None:
        address = self._address(self.source_prefix, path) or ""
        rest = below(self.source_prefix, address)
        if found.translation and rest is not None:
            address = inside(self.target_prefix, self.patterned(found) or rest)
        is_folder = path.endswith("/") or posixpath.basename(path) in (".", "..") or not rest
        if not path.startswith("/"):
            start = inside(self.target_prefix, self.start)
            return relative(start, address, like=path) + "/" * is_folder
        return f"{self.base}/{address}" + "/" * (is_folder and bool(address))

    def _address(self, prefix: str, path: str) -> str | None:
        if not path.startswith("/"):
            return resolved(inside(prefix, self.start), path)
        rest = below(self.base, path) if self.base else path[1:]
        return None if rest is None else resolved("", rest)

    def _at(self, address: str) -> Found | None:
        rest = below(self.source_prefix, address)
        if found := None if rest is None else self._in_source(rest):
            return found
        others = (self._served(inside(folder, address)) for folder in self.static)
        return next((Found(each.path) for each in others if each), None)

    def _in_source(self, rest: str) -> Found | None:
        if found := self._served(inside(self.source_folder, rest)):
            return found
        page = self.declared(rest)
        return self.find(page) if page else None

    def _served(self, path: str) -> Found | None:
        """A folder has an address only by its index page."""
        found = self.find(path)
        return found if found and "." in posixpath.basename(found.path) else None


def is_document(path: str) -> bool:
    return path.endswith((*PAGE_EXTENSIONS, ".rst", ".ipynb"))


def resolved(start: str, path: str) -> str | None:
    """None for what would lie above the root."""
    joined = posixpath.normpath(f"{start or '.'}/{path}")
    return None if f"{joined}/".startswith("../") else "" if joined == "." else joined


def relative(start: str, path: str, *, like: str) -> str:
    """With `./` at its beginning if `like` has a dot there."""
    result = posixpath.relpath(f"/{path}", f"/{start}")
    is_dotted = result == "." or f"{result}/".startswith("../")
    return f"./{result}" if like.startswith(".") and not is_dotted else result
