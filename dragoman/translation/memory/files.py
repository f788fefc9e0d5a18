"""The files of a repository that the memory is read from: its targets, and its TMX files."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from typing import TypeVar

from dragoman.formats.registry import format_of
from dragoman.formats.tmx import read_tmx
from dragoman.model.cache import LruCache
from dragoman.model.digests import digest
from dragoman.model.failures import ConfigError, FileError
from dragoman.model.items import STATE_FOLDER, Config, Item
from dragoman.model.locales import locale_key
from dragoman.model.memory import MemoryPair
from dragoman.repository.tree import AmendedTree, Tree
from dragoman.state.files import read_files
from dragoman.state.lockfile import settings_digest
from dragoman.state.moves import pending_moves
from dragoman.state.translated import guidance_digest, translated_pairs

TMX_FOLDER = f"{STATE_FOLDER}/memory"
# Of the sources of pages, which are slow to parse. A catalog is always read.
PAGE_BYTES_AT_ONCE = 2_000_000
_NAMED_LOCALES = 30
_File = TypeVar("_File")


class MemoryKind(StrEnum):
    CATALOG = "catalog"
    PAGE = "page"
    TMX = "tmx"
    # A TMX file that the service was given, and that no repository holds.
    UPLOAD = "upload"


@dataclass(frozen=True)
class MemoryFile:
    path: str
    source_locale: str
    locale: str
    kind: MemoryKind
    # Changes whenever its pairs may.
    fingerprint: str
    size: int
    read: Callable[[], list[MemoryPair]]
    guidance: str = ""


# By the versions of an item's files: the digest of their contents, and the size of its source.
_contents = LruCache[tuple[str, int] | None](50_000)


def memory_files(
    tree: Tree, items: Sequence[Item], versions: Mapping[str, Hashable] | None = None
) -> list[MemoryFile]:
    """Those for the locales of these items. Nothing is parsed yet.

    With the tree's `versions`, files that this process has seen before are not even read.
    """
    files: list[MemoryFile] = []
    paths = tree.paths()
    # Without the lockfile that it left behind, a moved target would pass for current.
    config = Config("", list(items), frozenset(item.lockfile for item in items))
    moves = pending_moves(tree, config, [item for item in items if item.lockfile not in paths])
    for item in items:
        with suppress(FileError):
            if move := moves.get(item.id):
                files += _target_file(AmendedTree(tree, move), item, None)
            else:
                files += _target_file(tree, item, versions)
    locales = dict.fromkeys((item.source_locale, locale_key(item.locale)) for item in items)
    for path in sorted(filter(is_tmx, paths)):
        data = tree.read(path) or b""
        for source_locale, locale in locales:
            read = partial(_tmx_pairs, path, data, source_locale, locale)
            fingerprint = digest(data, source_locale)
            files.append(
                MemoryFile(path, source_locale, locale, MemoryKind.TMX, fingerprint, 0, read)
            )
    return files


def pairs_for_project(path: str, data: bytes, config: Config) -> dict[str, list[MemoryPair]]:
    """By locale, those of a TMX file. `ConfigError` if it is none, or has none of any use here."""
    try:
        file = read_tmx(path, data)
    except FileError as error:
        raise ConfigError(str(error)) from error
    locales = dict.fromkeys(item.locale for item in config.items)
    found = {code: pairs for code in locales if (pairs := file.pairs(config.source_locale, code))}
    if not found:
        raise ConfigError(
            f"{path}: it translates nothing from {config.source_locale} into "
            f"{', '.join(locales) or 'a target'}; its languages are "
            f"{', '.join(file.locales[:_NAMED_LOCALES]) or 'none'}"
        )
    return found


def is_tmx(path: str) -> bool:
    return path.startswith(f"{TMX_FOLDER}/") and path.lower().endswith(".tmx")


def within_limit(files: Iterable[MemoryFile]) -> Iterator[MemoryFile]:
    return _within_budget(files, lambda file: file.kind is MemoryKind.PAGE, lambda file: file.size)


def worth_adopting(
    tree: Tree, items: Iterable[Item], is_wanted: Callable[[Item], bool]
) -> Iterator[Item]:
    """A page without a lockfile has to be dated by its history, which is slower yet."""
    paths = tree.paths()

    def is_costly(item: Item) -> bool:
        is_unadopted = item.target in paths and item.lockfile not in paths
        return is_unadopted and not (is_wanted(item) or format_of(item.source).has_keys)

    return _within_budget(items, is_costly, lambda item: len(tree.read(item.source) or b""))


def _within_budget(
    files: Iterable[_File], is_costly: Callable[[_File], bool], size_of: Callable[[_File], int]
) -> Iterator[_File]:
    page_bytes = PAGE_BYTES_AT_ONCE
    for file in files:
        if not is_costly(file):
            yield file
        elif page_bytes > 0:
            with suppress(FileError):
                page_bytes -= size_of(file)
                yield file


def pairs_in(files: Iterable[MemoryFile]) -> list[MemoryPair]:
    return [pair for file in files for pair in file.read()]


def _target_file(
    tree: Tree, item: Item, versions: Mapping[str, Hashable] | None
) -> Iterator[MemoryFile]:
    settings = settings_digest(item), item.guidance, item.source_locale

    def read() -> tuple[str, int] | None:
        if not (target := tree.read(item.target)):
            return None
        source, lock = tree.read(item.source) or b"", tree.read(item.lockfile) or b""
        return digest(source, target, lock, *settings), len(source)

    paths = item.source, item.target, item.lockfile
    if found := _contents.get((*map(versions.get, paths), *settings), read) if versions else read():
        yield MemoryFile(
            item.target,
            item.source_locale,
            locale_key(item.locale),
            MemoryKind.CATALOG if format_of(item.source).has_keys else MemoryKind.PAGE,
            *found,
            partial(_target_pairs, tree, item),
            guidance_digest(item),
        )


def _target_pairs(tree: Tree, item: Item) -> list[MemoryPair]:
    """An item that cannot be read has none. Its own session and `check` say what is wrong."""
    with suppress(FileError):
        return list(dict.fromkeys(translated_pairs(read_files(tree, item))))
    return []


def _tmx_pairs(path: str, data: bytes, source_locale: str, locale: str) -> list[MemoryPair]:
    return read_tmx(path, data).pairs(source_locale, locale)
