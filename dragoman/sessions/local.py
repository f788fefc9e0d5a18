"""The workspace of `dragoman translate`: a working tree, and the keys of the user's shell."""

import asyncio
import threading
import time
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from dragoman.config.loading import load_config
from dragoman.model.cache import LruCache
from dragoman.model.failures import FailureKind, FileError
from dragoman.model.items import Config, Item
from dragoman.model.options import SessionOptions
from dragoman.model.plans import Redo, Survey
from dragoman.model.reports import ItemStatus, SessionReport
from dragoman.model.steps import Budget
from dragoman.providers.credentials import Credential, credential_from_environment
from dragoman.providers.deepl_glossaries import TemporaryGlossary, needs_glossary
from dragoman.repository.history import Past
from dragoman.repository.tree import AmendedTree, Changes, Tree
from dragoman.repository.working_tree import WorkingTree
from dragoman.sessions.inbox import Inbox, inbox_of
from dragoman.sessions.workspace import Part
from dragoman.settings import load_settings
from dragoman.state.checkouts import survey_checkout, with_texts_from_history
from dragoman.state.past_sources import find_past_sources
from dragoman.state.survey import survey
from dragoman.translation.memory.files import worth_adopting

SAVE_ATTEMPTS = 5


def whole_checkout(
    root: Path, options: SessionOptions, is_wanted: Callable[[Item], bool] = lambda _: True
) -> tuple[Tree, list[Item]]:
    """The items at every path, with the lockfiles as history corrects them. Nothing is written.

    Of the pages that have no lockfile, it may lack those that are not wanted.
    """
    tree = WorkingTree(root)
    config = load_config(tree, model=options.model, locales=options.locales)
    config = replace(config, items=list(worth_adopting(tree, config.items, is_wanted)))
    surveyed = survey_checkout(tree, config, Redo.NOTHING, to_translate=False)
    return AmendedTree(tree, surveyed.lockfiles), surveyed.config.items


class LocalWorkspace:
    """The configuration is the one that the command read when it started."""

    saves_in_batches = False

    def __init__(
        self,
        tree: WorkingTree,
        config: Config,
        after_save: Callable[[Changes], None] = lambda _: None,
    ) -> None:
        self._tree = tree
        self._config = config
        self._after_save = after_save
        self._writing, self._reading_history = threading.Lock(), threading.Lock()
        self._written_at: dict[str, float] = {}
        self._whole = LruCache[tuple[Tree, list[Item]]](1)
        self._glossary: TemporaryGlossary | None = None
        self.scope = str(tree.root)

    async def tree(self) -> Tree:
        return self._tree

    async def config(self, options: SessionOptions) -> Config:
        return self._config

    async def survey(self, config: Config, redo: Redo) -> Survey:
        def find() -> Survey:
            # A checkout of its own, since threads must not share libgit2's handles.
            checkout, found = WorkingTree(self._tree.root), survey(self._tree, config, redo)
            return with_texts_from_history(checkout, self._tree, config, found, redo)

        return await asyncio.to_thread(find)

    async def whole_repository(self, options: SessionOptions) -> tuple[Tree, list[Item]]:
        read = partial(whole_checkout, self._tree.root, options, self._config.covers)
        return await asyncio.to_thread(self._whole.get, None, read)

    async def past_sources(self, item: Item, digests: Collection[str]) -> dict[str, str]:
        def find() -> dict[str, str]:
            with self._reading_history:
                return find_past_sources(item, digests, self._past) if self._past else {}

        return await asyncio.to_thread(find)

    @cached_property
    def _past(self) -> Past | None:
        """Of its own and behind a lock, since threads must not use libgit2's handles at once."""
        return WorkingTree(self._tree.root).past()

    async def credential(self, model: str) -> Credential:
        return credential_from_environment(model)

    async def glossary_id(self, item: Item) -> str:
        if not needs_glossary(item):
            return ""
        if self._glossary is None:
            credential, timing = credential_from_environment(item.model), load_settings().timing
            self._glossary = TemporaryGlossary(self.scope, self._config.items, credential, timing)
        return await self._glossary.id_for(item)

    def handed_in(self, item: Item) -> dict[str, str]:
        return self._inbox.read(item).usable

    async def close(self, report: SessionReport) -> SessionReport:
        """After a session, with what it leaves to be said."""
        done = (ItemStatus.TRANSLATED, ItemStatus.CURRENT)
        written = {(each.target, each.locale) for each in report.items if each.status in done}
        if self._inbox.folder.exists():
            self._inbox.forget(i for i in self._config.items if (i.target, i.locale) in written)
        if self._glossary is None:
            return report
        await self._glossary.delete()
        return replace(report, warnings=report.warnings + self._glossary.warnings)

    @cached_property
    def _inbox(self) -> Inbox:
        return inbox_of(self._tree, load_settings().home)

    async def allowance(self) -> Budget:
        return Budget()

    async def validation_tree(self) -> Tree | None:
        return None

    async def parts(self, config: Config) -> list[Part]:
        return [Part("", config)]

    async def save(self, edit: Callable[[Tree], Changes], locale: str = "") -> None:
        await asyncio.to_thread(self.save_now, edit)

    async def announce(self, report: SessionReport) -> None:
        """Only the command watches a working tree, and it reads the session's record."""

    def save_now(self, edit: Callable[[Tree], Changes]) -> None:
        self._after_save(self._apply(edit))

    def _apply(self, edit: Callable[[Tree], Changes]) -> Changes:
        attempts_left = SAVE_ATTEMPTS
        while True:
            # A validation command can take minutes, and an editor may be open on the target.
            view, began = _WatchedTree(self._tree), time.monotonic()
            changes = edit(view)
            with self._writing:
                changed = view.first_changed() if changes else None
                if changed is None:
                    self._tree.apply(changes)
                    self._written_at.update(dict.fromkeys(changes, time.monotonic()))
                    return changes
                # Items that share a target may overtake this one any number of times.
                if self._written_at.get(changed, 0.0) < began:
                    attempts_left -= 1
            if not attempts_left:
                raise FileError(FailureKind.INTERRUPTED, changed, None, "it keeps changing")


class _WatchedTree:
    """Gives one answer for each file, and can tell whether that answer is still true."""

    def __init__(self, tree: WorkingTree) -> None:
        self._tree = tree
        self._seen: dict[str, bytes | None] = {}
        self.paths = tree.paths
        self.links, self.crosses_link = tree.links, tree.crosses_link
        self.versions = tree.versions
        self.copy_to = tree.copy_to

    def read(self, path: str) -> bytes | None:
        if path not in self._seen:
            self._seen[path] = self._tree.read(path)
        return self._seen[path]

    def first_changed(self) -> str | None:
        return next(
            (path for path, old in self._seen.items() if self._tree.read(path) != old), None
        )
