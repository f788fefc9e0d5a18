"""What translators do to translations: edit, approve, comment, and resolve conflicts."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from dragoman.model.locales import locale_key
from dragoman.service.store.activity import ActivityLog
from dragoman.service.store.catalogs import changing_keys, forget_fingerprint
from dragoman.service.store.comments import add_comment, read_comments, remove_comment
from dragoman.service.store.conflicts import ConflictRow, find_conflicts
from dragoman.service.store.database import Connection, Database
from dragoman.service.store.keys import KeyRow, Located, locate_keys, read_key_row
from dragoman.service.store.translations import load_translations, save_translations
from dragoman.service.sync.checking import OpenFile, doubt_about, open_stored
from dragoman.service.types.actions import SyncAction
from dragoman.service.types.refusals import ConflictError, InvalidError, NotFoundError
from dragoman.service.types.translations import State, Text, Translation

MOST_COMMENTS = 100

# What the action of a resolution keeps of its conflict.
_RECORDED = ("file", "locale", "base", "repository", "database")


class ConflictChoice(StrEnum):
    REPOSITORY = "repository"
    DATABASE = "database"
    MANUAL = "manual"


@dataclass(frozen=True)
class Refusal:
    id: int
    cause: str


@dataclass(frozen=True)
class Approvals:
    approved: list[int] = field(default_factory=list)
    refused: list[Refusal] = field(default_factory=list)


@dataclass(frozen=True)
class Translator:
    """One person at work on one project."""

    database: Database
    project_id: int
    name: str

    async def edit(
        self,
        key_id: int,
        code: str,
        value: Text,
        stage: State,
        version: int | None,
        *,
        checks_meaning: bool = False,
    ) -> KeyRow:
        locale = locale_key(code)
        async with changing_keys(self.database, self.project_id) as connection:
            key = await locate_key(connection, self.project_id, key_id, code)
            _require_version(key, version)
            opened = await open_stored(connection, key.catalog_id, locale)
            [held] = (await load_translations(connection, locale, [key_id])).values()
            is_draft = stage is State.DRAFT
            value = await asyncio.to_thread(
                opened.checked, key.name, value, held, is_draft=is_draft
            )
            if checks_meaning and (
                doubt := await asyncio.to_thread(doubt_about, opened, key.name, value)
            ):
                raise InvalidError(f"{key.label}: its meaning is doubted, since {doubt.reason}")
            if (new := held.written(value, stage, self.name)) != held:
                await save_translations(connection, locale, {key_id: new})
                if new.released != held.released:
                    await forget_fingerprint(connection, key.catalog_id, locale)
                await ActivityLog(connection, self.project_id).record(
                    SyncAction.TRANSLATION_EDITED,
                    key=key.label,
                    file=key.file,
                    locale=code,
                    state=stage,
                    author=self.name,
                )
            return await read_key_row(connection, key_id, locale)

    async def approve(self, code: str, versions: Mapping[int, int | None]) -> Approvals:
        """Approves values as they stand. One that is refused holds up no other."""
        locale = locale_key(code)
        result = Approvals()
        async with changing_keys(self.database, self.project_id) as connection:
            keys = await locate_keys(connection, self.project_id, locale, versions)
            held = await load_translations(connection, locale, [key.id for key in keys])
            opened = await _open_all(connection, keys, locale)
            changes = {}
            for key in keys:
                try:
                    _require_version(key, versions[key.id])
                    changes[key.id] = self._approved(key, held[key.id], opened[key.catalog_id])
                except (ConflictError, InvalidError, NotFoundError) as error:
                    result.refused.append(Refusal(key.id, str(error)))
            await save_translations(connection, locale, changes)
            if names := [k.label for k in keys if changes.get(k.id, held[k.id]) != held[k.id]]:
                await ActivityLog(connection, self.project_id).record(
                    SyncAction.TRANSLATIONS_APPROVED,
                    locale=code,
                    count=len(names),
                    keys=[*names],
                    author=self.name,
                )
        result.approved.extend(changes)
        result.refused.extend(Refusal(i, _no_key(code)) for i in versions if i not in held)
        return result

    async def resolve(
        self, ids: Collection[int], choice: ConflictChoice, value: Text | None
    ) -> int:
        """All of them or none. `value` is the merge that a manual resolution writes."""
        async with changing_keys(self.database, self.project_id) as connection:
            conflicts = await find_conflicts(connection, self.project_id, ids)
            if set(ids).difference(conflict.id for conflict in conflicts):
                raise NotFoundError(
                    "nothing was resolved, because a conflict is no longer as it was shown: "
                    "someone resolved it, or changed the value again"
                )
            by_locale = defaultdict(list)
            for conflict in conflicts:
                by_locale[locale_key(conflict.locale)].append(conflict)
            for locale, group in by_locale.items():
                await self._resolve(connection, locale, group, choice, value)
        return len(conflicts)

    async def comment(self, key_id: int, code: str, text: str, *, for_model: bool) -> None:
        async with changing_keys(self.database, self.project_id) as connection:
            key = await locate_key(connection, self.project_id, key_id, code)
            locale = locale_key(code)
            if len(await read_comments(connection, key_id, locale)) >= MOST_COMMENTS:
                raise InvalidError(f"{key.label} has {MOST_COMMENTS} comments: resolve some first")
            await add_comment(connection, key_id, locale, self.name, text, for_model=for_model)
            await ActivityLog(connection, self.project_id).record(
                SyncAction.COMMENT_ADDED,
                key=key.label,
                file=key.file,
                locale=code,
                author=self.name,
                text=text,
            )

    async def remove_comment(self, key_id: int, code: str, comment_id: int) -> None:
        """The activity keeps its text. One that is gone already is no fault."""
        async with changing_keys(self.database, self.project_id) as connection:
            key = await locate_key(connection, self.project_id, key_id, code)
            if await remove_comment(connection, key_id, locale_key(code), comment_id):
                await ActivityLog(connection, self.project_id).record(
                    SyncAction.COMMENT_REMOVED, key=key.label, locale=code, author=self.name
                )

    def _approved(self, key: Located, held: Translation, opened: OpenFile) -> Translation:
        if held.value is None:
            raise InvalidError(f"{key.label}: there is no value to approve")
        return held.written(opened.checked(key.name, held.value, held), State.APPROVED, self.name)

    async def _resolve(
        self,
        connection: Connection,
        locale: str,
        conflicts: Collection[ConflictRow],
        choice: ConflictChoice,
        merge: Text | None,
    ) -> None:
        ids = [conflict.key_id for conflict in conflicts]
        keys = {key.id: key for key in await locate_keys(connection, self.project_id, locale, ids)}
        opened = await _open_all(connection, keys.values(), locale)
        held = await load_translations(connection, locale, ids)
        changes, entries = {}, []
        for conflict in conflicts:
            value = conflict.repository
            catalog = opened[keys[conflict.key_id].catalog_id]
            if choice != ConflictChoice.REPOSITORY:
                value = conflict.database if merge is None else merge
                value = catalog.checked(conflict.key, value, held[conflict.key_id])
            elif fault := catalog.fault(conflict.key, value):
                raise InvalidError(fault)
            changes[conflict.key_id] = held[conflict.key_id].resolved(value, self.name)
            sides = {name: getattr(conflict, name) for name in _RECORDED}
            sides["key"] = keys[conflict.key_id].label
            entries.append({**sides, "choice": choice, "value": value, "author": self.name})
        await save_translations(connection, locale, changes)
        log = ActivityLog(connection, self.project_id)
        for entry in entries:
            await log.record(SyncAction.CONFLICT_RESOLVED, **entry)


async def locate_key(connection: Connection, project_id: int, key_id: int, code: str) -> Located:
    for key in await locate_keys(connection, project_id, locale_key(code), [key_id]):
        return key
    raise NotFoundError(_no_key(code))


async def _open_all(
    connection: Connection, keys: Collection[Located], locale: str
) -> dict[int, OpenFile]:
    ids = {key.catalog_id for key in keys}
    return {catalog_id: await open_stored(connection, catalog_id, locale) for catalog_id in ids}


def _require_version(key: Located, version: int | None) -> None:
    if version not in (None, key.version):
        raise ConflictError(f"{key.label} changed since it was read: look at it again")


def _no_key(code: str) -> str:
    return f"this key is not translated into {code}: it may have left the source"
