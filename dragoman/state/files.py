"""An item's three files as a tree has them, and the changes that would bring them up to date."""

from codecs import BOM_UTF8
from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar, cast

from dragoman.formats.catalog import Catalog
from dragoman.formats.file_digests import source_file_digest, source_part, target_file_digest
from dragoman.formats.registry import format_of, open_catalog
from dragoman.links.record import LinkRecord
from dragoman.model import memos
from dragoman.model.cache import LruCache
from dragoman.model.failures import FailureKind, FileError
from dragoman.model.items import Item, lockfile_of
from dragoman.model.locales import same_locale
from dragoman.model.plans import Work
from dragoman.model.records import Author, file_digest
from dragoman.repository.tree import AmendedTree, Tree
from dragoman.state.catalogs import CatalogState
from dragoman.state.contexts import twin_keys
from dragoman.state.item_state import ItemState
from dragoman.state.lockfile import (
    Lockfile,
    LockSummary,
    read_lockfile,
    settings_digest,
    write_lockfile,
)
from dragoman.state.pages.rereading import reread, split_settings
from dragoman.state.pages.rows import open_page, refuse_conflicts
from dragoman.state.pages.state import PageState
from dragoman.state.sketches import sketch_file
from dragoman.state.sound_keys import SoundKeys

_State = TypeVar("_State", bound=ItemState)
_States = LruCache[tuple[ItemState, Lockfile | None]]
# A run surveys, plans, remembers and assembles an item from the same bytes. By the size of those.
_states = _States(1_000_000, at_least=2)
_page_states = _States(300_000, at_least=2)
_unsettled = _States(1_000_000, at_least=1)
# All locales are adopted before the first is opened with its lockfile. Each is taken out then.
_handed_on = LruCache[Catalog](6_000_000)
_LEAST_SIZE = 5_000


@dataclass(frozen=True)
class Files:
    item: Item
    source: bytes
    target: bytes | None
    lockfile: Lockfile | None

    @property
    def summary(self) -> LockSummary:
        return self.lockfile.summary if self.lockfile else LockSummary()

    @property
    def has_same_source(self) -> bool:
        """Whether the target was last brought up to date with this source and these settings."""
        now = source_file_digest(self.item, self.source), settings_digest(self.item)
        return (self.summary.source_digest, self.summary.settings) == now

    @property
    def is_machine_made(self) -> bool:
        """Whether Dragoman wrote all that the target holds."""
        return self.target is None or (self.is_as_recorded and not self.summary.has_human_text)

    @property
    def is_as_recorded(self) -> bool:
        return self._describes(self.target)

    @property
    def _is_behind(self) -> bool:
        then = self.summary.source_digest
        is_changed = bool(then) and then != source_file_digest(self.item, self.source)
        return is_changed and self.is_as_recorded

    def open(self) -> ItemState:
        """Shared with all who open the same files, so it must not be changed."""
        if format_of(self.item.source).has_keys:
            return self.open_catalog()
        return self._shared(self.open_page, cache=_page_states)

    def open_unsettled(self, needed: Collection[str] = ()) -> ItemState:
        """Like `open`, but a large catalog may lack sound keys that are not `needed`."""
        item, lockfile = self.item, self.lockfile
        is_worth_it = memos.is_large(self.source) and format_of(item.source).can_skip
        if not (is_worth_it and self.target and lockfile and lockfile.has_true_sketches):
            return self.open()
        if not same_locale(self.summary.locale, item.locale):
            return self.open()

        def read() -> CatalogState:
            sound = SoundKeys(item, lockfile, needed)
            catalog = open_catalog(item, self.source, self.target, sound.skips)
            sources = sound.sources() | {unit.key: unit.source for unit in catalog.units}
            if twins := twin_keys(sources) & catalog.skipped.keys():
                sound = SoundKeys(item, lockfile, {*needed, *twins})
                catalog = open_catalog(item, self.source, self.target, sound.skips)
            return CatalogState(item, catalog, lockfile, sound, is_behind=self._is_behind)

        return self._shared(read, frozenset(needed), cache=_unsettled)

    def open_catalog(self) -> CatalogState:
        return self._catalog_state

    def hand_on_catalog(self) -> None:
        """Saves parsing for the next to open this source and target, with whichever lockfile."""
        _handed_on.put(self._catalog_key, self.open_catalog().catalog, self._size)

    @property
    def _catalog_key(self) -> Hashable:
        return replace(self.item, made_under=""), self.item.locale_pages, self.source, self.target

    @property
    def _size(self) -> int:
        return max(len(self.source) + len(self.target or b""), _LEAST_SIZE)

    @cached_property
    def _catalog_state(self) -> CatalogState:
        def read() -> CatalogState:
            parsed = _handed_on.take(self._catalog_key)
            catalog = parsed or open_catalog(self.item, self.source, self.target)
            return CatalogState(self.item, catalog, self.lockfile, is_behind=self._is_behind)

        # Items are equal whatever pages their locale has, but a site's menu names those.
        return self._shared(read, self.item.locale_pages)

    def _shared(
        self, read: Callable[[], _State], *basis: Hashable, cache: _States = _states
    ) -> _State:
        # Equal bytes give the very same lockfile. It is kept along, or its id could be reused.
        files = self.source, self.target, id(self.lockfile)
        key = replace(self.item, made_under=""), *files, *basis
        return cast(_State, cache.get(key, lambda: (read(), self.lockfile), self._size)[0])

    def open_page(self) -> PageState:
        """The caller's own, whose records it may change."""
        item = self.item
        source = open_page(item, item.source, self.source)
        try:
            target = open_page(item, item.target, self.target or b"")
        except FileError as error:
            raise FileError(
                FailureKind.TARGET_READ, item.target, error.line, error.cause
            ) from error
        refuse_conflicts(item, source, target)
        lockfile = self.lockfile
        if lockfile and item.translate_front_matter:
            lockfile = split_settings(lockfile, source.rows, target.rows)
        has_same_settings = self.summary.settings == settings_digest(item)
        if lockfile and not lockfile.is_damaged and self.is_as_recorded and has_same_settings:
            lockfile = reread(lockfile, source.rows if self.has_same_source else None, target.rows)
        return PageState(item, source, target, lockfile)

    def is_recorded_as(self, target: bytes, entries: Lockfile) -> bool:
        if self.lockfile is None or not self._describes(target):
            return False
        return write_lockfile(replace(entries, summary=self.summary)) == write_lockfile(
            self.lockfile
        )

    def lock(
        self,
        target: bytes,
        entries: Lockfile,
        *,
        is_complete: bool = False,
        is_touched: bool = False,
        outdated: int = 0,
        links: str | None = None,
        reading: int = 0,
    ) -> bytes:
        """The lockfile for this target. Unless it is complete, the item stays stale."""
        records = entries.records
        # A catalog can hold human work that has no record, such as a translator's comments.
        is_touched = (is_touched or not self.is_machine_made) and format_of(
            self.item.source
        ).has_keys
        summary = LockSummary(
            source=self.item.source,
            locale=self.item.locale,
            source_digest=source_file_digest(self.item, self.source) if is_complete else "",
            target_digest=target_file_digest(self.item, target),
            settings=settings_digest(self.item),
            sketch=sketch_file(source_part(self.item, self.source)),
            recipes=",".join(sorted({r.recipe for r in records if r.author is Author.MACHINE})),
            has_human_text=is_touched or any(r.is_human and r.target for r in records),
            outdated=outdated,
            links=self._links_for(target) if links is None else links,
            reading=reading or self.summary.reading,
        )
        return write_lockfile(replace(entries, summary=summary))

    def _links_for(self, target: bytes) -> str:
        """A text that nobody has relinked may need it, so the record vouches for no other."""
        record = self.summary.links
        is_same = not record or self._describes(target)
        return record if is_same else str(replace(LinkRecord.read(record), state="-"))

    def _describes(self, target: bytes | None) -> bool:
        return self.summary.target_digest == target_file_digest(self.item, target)


def read_files(tree: Tree, item: Item) -> Files:
    return _files(tree, item, _read_target(tree, item), item.lockfile, tree.read(item.lockfile))


def starting_files(tree: Tree, work: Work) -> Files:
    """Those of the item, or of the place that its translation comes from until it is saved."""
    item, donor = work.item, work.donor
    target = _read_target(tree, item)
    if work.moved_from and tree.read(item.lockfile) is None:
        path = lockfile_of(work.moved_from)
        return _files(tree, item, target or tree.read(work.moved_from), path, tree.read(path))
    if donor and file_digest(target) == work.target_digest:
        path = lockfile_of(donor.target)
        before = AmendedTree(tree, donor.files)
        return _files(tree, item, before.read(donor.target), path, before.read(path))
    return read_files(tree, item)


def _read_target(tree: Tree, item: Item) -> bytes | None:
    try:
        return tree.read(item.target)
    except FileError as error:
        raise FileError(FailureKind.TARGET_READ, error.path, error.line, error.cause) from error


def _files(tree: Tree, item: Item, target: bytes | None, path: str, lock: bytes | None) -> Files:
    source = tree.read(item.source)
    if source is None:
        raise FileError(FailureKind.SOURCE_READ, item.source, None, "there is no such file")
    is_blank = target is None or not target.removeprefix(BOM_UTF8).strip()
    lockfile = None if lock is None else read_lockfile(path, lock)
    return Files(item, source, None if is_blank else target, lockfile)


def changes_for(tree: Tree, item: Item, target: bytes, lock: bytes) -> dict[str, bytes | None]:
    """Leaves out a file that would differ in its line ends at most."""
    wanted = {item.target: target, item.lockfile: lock}
    return {
        path: data
        for path, data in wanted.items()
        if file_digest(data) != file_digest(tree.read(path))
    }
