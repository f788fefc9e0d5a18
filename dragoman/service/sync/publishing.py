"""Sends approved translations to the translation branch, and releases them to the CDN."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from threading import Event

from dragoman.formats.registry import format_of
from dragoman.model.failures import DragomanError, FailureKind, FileError, UnavailableError
from dragoman.model.items import Item
from dragoman.model.locales import locale_key
from dragoman.repository.tree import AmendedTree, Changes, Tree
from dragoman.service.publishing.branch import TranslationBranch
from dragoman.service.publishing.handover import gather_strays
from dragoman.service.publishing.layout import BranchLayout, branch_for
from dragoman.service.publishing.pull_requests import Publication, publish
from dragoman.service.publishing.status import carry_over_check
from dragoman.service.store.catalogs import (
    advance_generation,
    changing_keys,
    forget_fingerprint,
    read_lockfile,
)
from dragoman.service.store.conflicts import read_undecided_on_branch
from dragoman.service.store.database import Connection
from dragoman.service.store.keys import Located, locate_keys, locate_publishable
from dragoman.service.store.projects import update_project
from dragoman.service.store.translations import load_translations, save_translations
from dragoman.service.sync.importing import Imported, Importer
from dragoman.service.types.actions import SyncAction
from dragoman.service.types.translations import Text, forms_of
from dragoman.sessions.validation import run_validation
from dragoman.state.editing import write_texts
from dragoman.state.files import read_files
from dragoman.state.twins import repeated

QUICK_ATTEMPTS = 3

# By locale.
_KeyIds = Mapping[str, Collection[int]]


class PublicationError(DragomanError):
    kind = FailureKind.PUBLICATION


class _OvertakenError(Exception):
    """A catalog changed after it was compared, so writing to it could replace unseen text."""


@dataclass(frozen=True)
class _TargetUpdate:
    """What goes into one target."""

    item: Item
    catalog_id: int
    # For where git has no lockfile: the one that the database keeps in its place.
    lockfile: bytes | None
    values: dict[Located, Text] = field(default_factory=dict)


@dataclass(frozen=True)
class Published:
    count: int = 0
    # Of the catalogs that could not take their values. The others were published.
    problems: Sequence[str] = ()

    def require_whole(self) -> None:
        if self.problems:
            raise PublicationError("; ".join(self.problems))


@dataclass(frozen=True)
class Publisher:
    importer: Importer

    async def run(self, locale: str | None) -> Published:
        """It syncs first, so that a push whose webhook is late becomes a conflict, not a loss."""
        for _ in range(QUICK_ATTEMPTS):
            imported = await self.importer.run(full=False)
            if imported is None:
                return Published()
            imported = await self._withdraw_disputed(await self._gathered(imported))
            with suppress(_OvertakenError):
                return await self._publish(imported, locale and locale_key(locale))
        raise UnavailableError("the catalogs keep changing in the repository")

    async def mend_branch(self, imported: Imported) -> None:
        """After a sync. It publishes nothing new, but sends again what a deleted branch held."""
        lost = imported.tally.lost
        imported = await self._withdraw_disputed(
            await self._gathered(imported) if lost else imported
        )
        # Whoever overtakes this has pushed, and the sync of that push tries again.
        with suppress(_OvertakenError):
            if lost:
                await self._publish(imported, None, lost)

    async def _withdraw_disputed(self, imported: Imported) -> Imported:
        """Takes published texts that are in conflict off the branch, so that no merge decides."""
        if not (updates := await self._disputed(imported)):
            return imported
        imported = await self._gathered(imported)
        for branch, edit in await self._edits(imported, updates, imported.merged):
            # Whoever overtakes this has pushed, and the sync of that push tries again.
            with suppress(_OvertakenError), closing(edit):
                if imported.snapshot.has_branch(branch.destination.name):
                    await branch.save(edit, subject="Hold back translations that are in conflict")
        return await self.importer.run(full=False) or imported

    async def _gathered(self, imported: Imported) -> Imported:
        """Just after `pull_requests` was changed, the old branches' work has to move first."""
        if await gather_strays(self.importer.repository, imported.snapshot):
            return await self.importer.run(full=False) or imported
        return imported

    async def _edits(
        self, imported: Imported, updates: Sequence[_TargetUpdate], origin: Tree | None = None
    ) -> list[tuple[TranslationBranch, "_PublishEdit"]]:
        """One for each translation branch that gets some of the updates."""
        repository, snapshot = self.importer.repository, imported.snapshot
        timeout, edits = repository.settings.timing.validation_timeout, []
        branches = await BranchLayout(repository).branches(snapshot)
        for branch in branches:
            if own := [one for one in updates if branch_for(branches, one.item.locale) is branch]:
                compared = await branch.own_tree(snapshot)
                edits.append(
                    (
                        branch,
                        _PublishEdit(
                            own, compared, imported.moves, imported.twins, timeout, origin
                        ),
                    )
                )
        return edits

    async def _disputed(self, imported: Imported) -> list[_TargetUpdate]:
        project_id = self.importer.project_id
        updates: dict[Item, _TargetUpdate] = {}
        async with self.importer.database.acquire() as connection:
            for locale, texts in (await read_undecided_on_branch(connection, project_id)).items():
                for key in await locate_keys(connection, project_id, locale, texts):
                    if item := imported.items.get((key.file, locale)):
                        update = updates.setdefault(item, _TargetUpdate(item, key.catalog_id, None))
                        update.values[key] = texts[key.id]
        return list(updates.values())

    async def _publish(
        self, imported: Imported, locale: str | None, among: _KeyIds | None = None
    ) -> Published:
        updates, missing = await self._collect(imported, locale, among)
        if not updates:
            return Published(0, missing)
        count = sum(len(update.values) for update in updates)
        await self.importer.log.record(SyncAction.PR_GENERATION_STARTED, count=count)
        total, problems = 0, list[str]()
        for branch, edit in await self._edits(imported, updates):
            locales = ", ".join(sorted({update.item.locale for update in edit.updates}))
            with closing(edit):
                subject = f"Publish approved translations ({locales})"
                publication = await publish(branch, edit, subject)
            written = [update for update in edit.updates if update.item not in edit.problems]
            await self._release(written)
            count = sum(len(update.values) for update in written)
            await self._report(publication, count, branch.destination.locale)
            total += count
            problems += edit.problems.values()
        return Published(total, [*dict.fromkeys(problems), *missing])

    async def _collect(
        self, imported: Imported, only: str | None, among: _KeyIds | None
    ) -> tuple[list[_TargetUpdate], list[str]]:
        """Also why values have to wait, where their catalog's source is missing."""
        project_id = self.importer.project_id
        updates: dict[Item, _TargetUpdate] = {}
        held_back = 0
        files: set[str] = set()
        async with changing_keys(self.importer.database, project_id) as connection:
            for locale, due in (await locate_publishable(connection, project_id, only)).items():
                files.update(key.file for key in due)
                keys = [key for key in due if key.file not in imported.missing]
                if among is not None:
                    keys = [key for key in keys if key.id in among.get(locale, ())]
                values = await _mark_sending(connection, locale, keys)
                held_back += len(keys) - len(values)
                for key, value in values.items():
                    item = imported.items.get((key.file, locale))
                    if item is None:
                        raise _OvertakenError
                    if item not in updates:
                        lockfile = await read_lockfile(connection, key.catalog_id, locale)
                        updates[item] = _TargetUpdate(item, key.catalog_id, lockfile)
                    updates[item].values[key] = value
        if held_back:
            await self.importer.log.record(SyncAction.CONFLICTS_HELD_BACK, count=held_back)
        return list(updates.values()), [
            why for path, why in imported.missing.items() if path in files
        ]

    async def _release(self, updates: Sequence[_TargetUpdate]) -> None:
        project_id = self.importer.project_id
        async with changing_keys(self.importer.database, project_id) as connection:
            await advance_generation(connection, project_id)
            for update in updates:
                locale = locale_key(update.item.locale)
                held = await load_translations(connection, locale, [k.id for k in update.values])
                released = {k.id: held[k.id].published(v) for k, v in update.values.items()}
                await save_translations(connection, locale, released)
                await forget_fingerprint(connection, update.catalog_id, locale)
        # If a new branch is deleted before the next poll, that must still see a change.
        await update_project(self.importer.database, project_id, polled_tip="")

    async def _report(self, publication: Publication, count: int, key: str) -> None:
        log = self.importer.log
        if publication.commit:
            await log.record(SyncAction.BRANCH_PUSHED, key, commit=publication.commit, count=count)
        request = publication.pull_request
        if request and (publication.opened or publication.commit):
            action = SyncAction.PR_CREATED if publication.opened else SyncAction.PR_UPDATED
            await log.record(action, key, number=request.number, url=request.url)


@dataclass(frozen=True)
class _PublishEdit:
    """Called again, with a fresher tree, whenever someone else pushed first."""

    updates: Sequence[_TargetUpdate]
    # The branch as the database knows it, and the targets that have yet to move on it.
    compared: Tree
    moves: Mapping[str, Changes]
    twins: Sequence[Item]
    validation_timeout: float
    # The default branch, where its texts are put back.
    origin: Tree | None = None
    problems: dict[Item, str] = field(default_factory=dict)
    _closed: Event = field(default_factory=Event)

    def close(self) -> None:
        self._closed.set()

    def __call__(self, tree: Tree) -> Changes:
        self.problems.clear()
        changes: dict[str, bytes | None] = {}
        for update in self.updates:
            item = update.item
            move = self.moves.get(item.id, {})
            paths = item.source, item.target, *move
            try:
                if any(tree.read(path) != self.compared.read(path) for path in paths):
                    raise _OvertakenError
                # Several locales may be written into one file.
                amended = AmendedTree(tree, changes) if item.is_in_source else tree
                written = _write(amended, update, move, self.origin)
                self._validate(amended, item, written)
                changes |= {**written, **self._in_twins(AmendedTree(amended, move), item, written)}
            except FileError as error:
                self.problems[item] = str(error)
        return changes

    def _in_twins(self, tree: Tree, item: Item, edit: Changes) -> Changes:
        changes: dict[str, bytes | None] = {}
        for twin in self.twins:
            if (twin.source, twin.locale) == (item.source, item.locale):
                written = repeated(tree, item, edit, twin, self.origin)
                self._validate(tree, twin, written)
                changes |= written
        return changes

    def _validate(self, tree: Tree, item: Item, changes: Changes) -> None:
        """Also where the target has the values already, as from a reviewer: they are released."""
        if item.validation:
            timeout, stop = self.validation_timeout, self._closed
            if reason := run_validation(tree, item, item.validation, changes, timeout, stop):
                raise FileError(FailureKind.VALIDATION_COMMAND, item.target, None, reason)


async def _mark_sending(
    connection: Connection, locale: str, keys: Sequence[Located]
) -> Mapping[Located, Text]:
    held = await load_translations(connection, locale, [key.id for key in keys])
    values = {
        key: value for key in keys if (value := held[key.id].value) and not held[key.id].conflict
    }
    sending = {key.id: held[key.id].sending(value) for key, value in values.items()}
    await save_translations(connection, locale, sending)
    return values


def _write(tree: Tree, update: _TargetUpdate, move: Changes, origin: Tree | None) -> Changes:
    item = update.item
    tree = AmendedTree(tree, move)
    if tree.read(item.lockfile) is None:
        tree = AmendedTree(tree, {item.lockfile: update.lockfile})
    values = {key.name: forms_of(value) for key, value in update.values.items()}
    if not format_of(item.source).has_keys:
        blocks = {name: forms[""] for name, forms in values.items()}
        return {**move, **write_texts(tree, item, blocks, human=True, origin=origin)}
    catalog = read_files(tree, item).open_catalog().catalog
    edits = [
        (unit, values[key.name][form])
        for key in catalog.keys
        if key.name in values
        for form, unit in key.forms.items()
        if form in values[key.name]
    ]
    changes = write_texts(tree, item, {u.key: text for u, text in edits}, human=True, origin=origin)
    replaced = [(unit, catalog.values[unit.key]) for unit, _ in edits if unit.key in catalog.values]
    if not any(each.is_error for edit in (*edits, *replaced) for each in catalog.check(*edit)):
        carry_over_check(tree, AmendedTree(tree, changes), item)
    return {**move, **changes}
