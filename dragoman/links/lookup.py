"""What a repository has at the paths that links name.

Every question is a string, so that a lockfile can list those that a page's links depend on, and a
survey can ask them again without parsing the page.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache, cached_property, lru_cache, partial
from typing import NamedTuple
from weakref import WeakKeyDictionary

from dragoman.formats.registry import extensions
from dragoman.formats.wording import without_addresses
from dragoman.links.mirror import Mirror, inside, mirror_of
from dragoman.links.permalinks import FRONT_MATTER
from dragoman.model.digests import digest
from dragoman.model.failures import FileError
from dragoman.model.items import Item
from dragoman.model.sites import LocalePages
from dragoman.repository.tree import Tree, folders_of

# Before a page's path, it asks for the page's headings. No path begins with it.
HEADINGS = "/"
# Likewise for its front matter, from which its address may be made.
SETTINGS = "//"

PAGE_EXTENSIONS = tuple(extensions(has_keys=False))
INDEX_PAGES = ("index", "_index", "README", "readme")
# Pages that are not translated as such, and modules, can be named without their extension too.
_IMPLIED = (".rst", ".ipynb", ".js", ".jsx", ".ts", ".tsx", ".mjs", ".mts", ".json", ".vue")
# TypeScript is imported under the name that it will have.
_COMPILED_FROM = {".js": (".ts", ".tsx")}
_HEADING_LINE = re.compile(r"^(?:#{1,6} .*+|.++\n[=-]++\r?$)", re.MULTILINE)


class Found(NamedTuple):
    # A file, or a folder without an index page.
    path: str
    # The locale's own version of it, where that exists.
    translation: str = ""


class Lookup:
    """For one state of a tree: it remembers its answers."""

    def __init__(self, tree: Tree, pages: LocalePages, mirror: Mirror, files: "_Files") -> None:
        self._tree, self.pages, self.mirror, self._files = tree, pages, mirror, files
        self.paths = tree.paths()
        self._found: dict[str, Found | None] = {}
        self._answers: dict[str, str] = {}

    def answers(self, questions: Iterable[str]) -> str:
        known = self._answers
        return "\n".join([known.get(each) or self._answer(each) for each in questions])

    def find(self, path: str) -> Found | None:
        """The path may lack its extension, end in `.html`, or name a folder."""
        if path not in self._found:
            file = self._files.find(path)
            self._found[path] = None if file is None else Found(file, self._translation(file))
        return self._found[path]

    def read(self, path: str) -> bytes | None:
        try:
            return self._tree.read(path)
        except FileError:
            return None

    def _answer(self, question: str) -> str:
        found = self.find(question.lstrip(HEADINGS))
        answer = ">".join(found or ())
        texts = ((self.read(path) or b"").decode(errors="replace") for path in found or () if path)
        if found and question.startswith(SETTINGS):
            fronts = filter(None, map(FRONT_MATTER.match, texts))
            answer = digest(*(" ".join(front[2].split()) for front in fronts))
        elif found and question.startswith(HEADINGS):
            lines = (line.strip() for text in texts for line in _HEADING_LINE.findall(text))
            answer = digest(*map(without_addresses, lines))
        return self._answers.setdefault(question, answer or "-")

    def _translation(self, file: str) -> str:
        is_page = file.endswith(PAGE_EXTENSIONS)
        planned = self.pages.targets.get(file)
        for path in dict.fromkeys((self.mirror.counterpart(file, is_page=is_page), planned)):
            # Git may ignore translations, and a run's own are not listed yet.
            if path and (path in self.paths or (planned and self.read(path) is not None)):
                return path
        return ""


class _Named(NamedTuple):
    """The files that paths name in one listing of a tree, by the suffix of its sources."""

    listing: Collection[str]
    files: defaultdict[str, dict[str, str | None]]


# A run's survey, its pages and its checks ask one tree about the same paths.
_named = WeakKeyDictionary[Tree, _Named]()


class _Files:
    """Which file a path names. That is the same for every locale."""

    def __init__(self, tree: Tree, source_suffix: str) -> None:
        self._tree, self._paths, self._suffix = tree, tree.paths(), source_suffix
        named = _named.get(tree)
        if named is None or named.listing is not self._paths:
            named = _named[tree] = _Named(self._paths, defaultdict(dict))
        self._found = named.files[source_suffix]

    def find(self, path: str) -> str | None:
        if path not in self._found:
            self._found[path] = self._file(path)
        return self._found[path]

    def _file(self, path: str) -> str | None:
        if path in self._paths:
            return path
        candidates = self._candidates(path) if self._may_name_file(path) else ()
        if (found := next(filter(self._paths.__contains__, candidates), None)) is not None:
            return found
        is_folder = not path or ("." not in path[-5:] and path in self._folders)
        return path if is_folder or self._tree.crosses_link(path) else None

    def _may_name_file(self, path: str) -> bool:
        """A name has some sixty spellings to try, and a dead link would try them all."""
        folder, _, name = path.rpartition("/")
        if folder and folder not in self._folders:
            return False
        stem = name.partition(".")[0]
        return stem in ("", "index") or stem in self._stems or self._suffix[:1] not in ("", ".")

    def _candidates(self, path: str) -> Iterator[str]:
        stem, extension = posixpath.splitext(path)
        suffixes = dict.fromkeys(("", self._suffix))
        if extension in PAGE_EXTENSIONS:
            yield stem + self._suffix + extension
            return
        yield from (stem + each for each in _COMPILED_FROM.get(extension, ()))
        if extension == ".html":
            path = stem
        # mdBook and others serve a README as the index of its folder.
        folder = posixpath.dirname(path) if posixpath.basename(path) == "index" else path
        for name in (path, *(inside(folder, index) for index in INDEX_PAGES)):
            yield from (name + suffix + end for suffix in suffixes for end in PAGE_EXTENSIONS)
        yield from (name + end for name in (path, inside(path, "index")) for end in _IMPLIED)

    @cached_property
    def _stems(self) -> set[str]:
        return _cached_stems(frozenset(self._paths))

    @cached_property
    def _folders(self) -> set[str]:
        return _cached_folders(frozenset(self._paths))


_cached_folders = lru_cache(maxsize=2)(folders_of)


@lru_cache(maxsize=2)
def _cached_stems(paths: frozenset[str]) -> set[str]:
    """The names of all files and folders, up to their first dot."""
    return {path.rpartition("/")[2].partition(".")[0] for path in (*paths, *_cached_folders(paths))}


class Lookups:
    """Pages that lie alike share their answers."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._lookups: dict[tuple[LocalePages | None, Mirror], Lookup] = {}
        self._files = cache(partial(_Files, tree))

    def of(self, item: Item) -> Lookup:
        key = pages, mirror = item.locale_pages, mirror_of(item)
        if key not in self._lookups:
            files = self._files(mirror.source_suffix)
            self._lookups[key] = Lookup(self._tree, pages or LocalePages(), mirror, files)
        return self._lookups[key]
