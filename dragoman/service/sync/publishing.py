"""Sends approved translations to the translation branch, and releases them to the CDN."""

from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from threading import Event

from dragoman.formats.registry import open_catalog
from dragoman.model.failures import DragomanError, FailureKind, FileError, UnavailableError
from dragoman.model.items import Item
from dragoman.model.locales import locale_key
from dragoman.repository.tree import Changes, Tree
from dragoman.service.publishing.pull_requests import Publication, publish
from dragoman.service.store.catalogs import advance_generation, changing_keys, forget_fingerprint
from dragoman.service.store.database import Connection
from dragoman.service.store.keys import Located, locate_publishable
from dragoman.service.store.translations import load_translations, save_translations
from dragoman.service.sync.importing import Imported, Importer
from dragoman.service.types.actions import SyncAction
from dragoman.service.types.translations import Text, forms_of
from dragoman.sessions.validation import run_validation
from dragoman.state.values import write_values

QUICK_ATTEMPTS = 3


class PublicationError(DragomanError):
    kind = FailureKind.PUBLICATION


class _OvertakenError(Exception):
    """A catalog changed after it was compared, so writing to it could replace unseen text."""


@dataclass(frozen=True)
class _Parcel:
    """What goes into one target."""

    item: Item
    catalog_id: int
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
            with suppress(_OvertakenError):
                return await self._publish(imported, locale and locale_key(locale))
        raise UnavailableError("the catalogs keep changing in the repository")

    async def _publish(self, imported: Imported, locale: str | None) -> Published:
        parcels = await self._pack(imported, locale)
        if not parcels:
            return Published()
        count = sum(len(parcel.values) for parcel in parcels)
        await self.importer.log.record(SyncAction.PR_GENERATION_STARTED, count=count)
        locales = ", ".join(sorted({parcel.item.locale for parcel in parcels}))
        repository = self.importer.repository
        timeout = repository.settings.timing.validation_timeout
        with closing(_Edit(parcels, imported.tree, timeout)) as edit:
            publication = await publish(
                repository, edit, f"Publish approved translations ({locales})"
            )
        written = [parcel for parcel in parcels if parcel.item not in edit.problems]
        await self._release(written)
        count = sum(len(parcel.values) for parcel in written)
        await self._report(publication, count)
        return Published(count, list(dict.fromkeys(edit.problems.values())))

    async def _pack(self, imported: Imported, only: str | None) -> list[_Parcel]:
        project_id = self.importer.project_id
        parcels: dict[Item, _Parcel] = {}
        held_back = 0
        async with changing_keys(self.importer.database, project_id) as connection:
            for locale, keys in (await locate_publishable(connection, project_id, only)).items():
                values = await _mark_sending(connection, locale, keys)
                held_back += len(keys) - len(values)
                for key, value in values.items():
                    item = imported.items.get((key.file, locale))
                    if item is None:
                        raise _OvertakenError
                    parcels.setdefault(item, _Parcel(item, key.catalog_id)).values[key] = value
        if held_back:
            await self.importer.log.record(SyncAction.CONFLICTS_HELD_BACK, count=held_back)
        return list(parcels.values())

    async def _release(self, parcels: Sequence[_Parcel]) -> None:
        project_id = self.importer.project_id
        async with changing_keys(self.importer.database, project_id) as connection:
            await advance_generation(connection, project_id)
            for parcel in parcels:
                locale = locale_key(parcel.item.locale)
                held = await load_translations(connection, locale, [k.id for k in parcel.values])
                released = {k.id: held[k.id].published(v) for k, v in parcel.values.items()}
                await save_translations(connection, locale, released)
                await forget_fingerprint(connection, parcel.catalog_id, locale)

    async def _report(self, publication: Publication, count: int) -> None:
        log = self.importer.log
        if publication.commit:
            await log.record(SyncAction.BRANCH_PUSHED, commit=publication.commit, count=count)
        request = publication.pull_request
        if request and (publication.opened or publication.commit):
            action = SyncAction.PR_CREATED if publication.opened else SyncAction.PR_UPDATED
            await log.record(action, number=request.number, url=request.url)


@dataclass(frozen=True)
class _Edit:
    """Called again, with a fresher tree, whenever someone else pushed first."""

    parcels: Sequence[_Parcel]
    compared: Tree
    validation_timeout: float
    problems: dict[Item, str] = field(default_factory=dict)
    _closed: Event = field(default_factory=Event)

    def close(self) -> None:
        self._closed.set()

    def __call__(self, tree: Tree) -> Changes:
        self.problems.clear()
        changes: dict[str, bytes | None] = {}
        for parcel in self.parcels:
            item = parcel.item
            if any(tree.read(p) != self.compared.read(p) for p in (item.source, item.target)):
                raise _OvertakenError
            try:
                written = write_values(tree, item, _by_unit(tree, parcel), human=True)
                self._validate(tree, item, written)
                changes |= written
            except FileError as error:
                self.problems[item] = str(error)
        return changes

    def _validate(self, tree: Tree, item: Item, changes: Changes) -> None:
        if item.validation and item.target in changes:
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


def _by_unit(tree: Tree, parcel: _Parcel) -> dict[str, str]:
    item = parcel.item
    catalog = open_catalog(item, tree.read(item.source) or b"", tree.read(item.target))
    values = {key.name: forms_of(value) for key, value in parcel.values.items()}
    return {
        unit.key: values[message.name][form]
        for message in catalog.keys
        for form, unit in message.forms.items()
        if form in values.get(message.name, ())
    }
