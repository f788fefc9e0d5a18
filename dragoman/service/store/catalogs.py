"""A project's catalogs and their keys, as the last sync read them."""

from collections.abc import AsyncIterator, Collection, Iterable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import NamedTuple

from dragoman.model.items import Item
from dragoman.model.locales import locale_key
from dragoman.service.store.database import Connection, Database, transaction
from dragoman.service.sync.moves import Traits, find_moves
from dragoman.service.sync.reading import CatalogReading, KeyRow, Known, TargetReading
from dragoman.service.types.refusals import NotFoundError


class StoredKey(NamedTuple):
    id: int
    key: KeyRow


class KeyId(NamedTuple):
    id: int
    source_digest: str


@dataclass(frozen=True)
class StoredFiles:
    item: Item
    source: bytes
    target: bytes | None


@asynccontextmanager
async def changing_keys(database: Database, project_id: int) -> AsyncIterator[Connection]:
    """A transaction in which nobody else changes the project's keys or translations."""
    async with transaction(database) as connection:
        locked = await connection.fetchval(
            """INSERT INTO sync_states (project_id) SELECT id FROM projects WHERE id = $1
               ON CONFLICT (project_id) DO UPDATE SET project_id = $1 RETURNING true""",
            project_id,
        )
        if not locked:
            raise NotFoundError("the project has been deleted")
        yield connection


async def read_generation(database: Database | Connection, project_id: int) -> int:
    query = "SELECT generation FROM sync_states WHERE project_id = $1"
    return int(await database.fetchval(query, project_id) or 0)


async def advance_generation(connection: Connection, project_id: int) -> None:
    query = "UPDATE sync_states SET generation = generation + 1 WHERE project_id = $1"
    await connection.execute(query, project_id)


async def read_source_locale(database: Database | Connection, project_id: int) -> str | None:
    query = "SELECT source_locale FROM sync_states WHERE project_id = $1"
    locale: str | None = await database.fetchval(query, project_id)
    return locale


async def save_source_locale(connection: Connection, project_id: int, locale: str) -> None:
    query = "UPDATE sync_states SET source_locale = $2 WHERE project_id = $1"
    await connection.execute(query, project_id, locale)


async def read_fingerprints(database: Database, project_id: int) -> dict[str, Known]:
    """By path, for the catalogs and targets that are in use."""
    rows = await database.fetch(
        """SELECT c.path, c.fingerprint, c.shape, json_object_agg(g.locale, g.fingerprint)
           FROM catalogs c JOIN catalog_targets g ON g.catalog_id = c.id
           WHERE c.project_id = $1 AND NOT g.retired GROUP BY c.id""",
        project_id,
    )
    return {path: Known(*fingerprints) for path, *fingerprints in rows}


async def forget_fingerprint(connection: Connection, catalog_id: int, locale: str) -> None:
    """Makes the next sync compare this target, whether or not its files change."""
    query = "UPDATE catalog_targets SET fingerprint = '' WHERE catalog_id = $1 AND locale = $2"
    await connection.execute(query, catalog_id, locale)


async def retire_targets(
    connection: Connection, project_id: int, kept: Collection[tuple[str, str]]
) -> None:
    """Retires every (catalog, locale) but these."""
    await connection.execute(
        """UPDATE catalog_targets g SET retired = true FROM catalogs c
           WHERE c.id = g.catalog_id AND c.project_id = $1 AND NOT g.retired
             AND (c.path, g.locale) NOT IN (SELECT * FROM unnest($2::text[], $3::text[]))""",
        project_id,
        [path for path, _ in kept],
        [locale for _, locale in kept],
    )


async def retire_keys_without_targets(connection: Connection, project_id: int) -> list[str]:
    rows = await connection.fetch(
        """WITH unused AS (
               UPDATE catalogs c SET fingerprint = ''
               WHERE project_id = $1 AND fingerprint <> '' AND NOT EXISTS (
                   SELECT FROM catalog_targets WHERE catalog_id = c.id AND NOT retired
               ) RETURNING id
           )
           UPDATE keys SET retired = true
           WHERE catalog_id IN (SELECT id FROM unused) AND NOT retired RETURNING name""",
        project_id,
    )
    return [row["name"] for row in rows]


async def follow_moves(
    connection: Connection, project_id: int, readings: Iterable[CatalogReading]
) -> None:
    """New paths take over the keys of the catalogs whose last target has just been retired."""
    rows = await connection.fetch(
        """SELECT c.path, c.fingerprint, c.shape, array_agg(g.path),
                  c.fingerprint <> '' AND bool_and(g.retired)
           FROM catalogs c JOIN catalog_targets g ON g.catalog_id = c.id
           WHERE c.project_id = $1 GROUP BY c.id""",
        project_id,
    )
    known = {row["path"] for row in rows}
    left = [
        Traits(path, fingerprint, shape, frozenset(targets))
        for path, fingerprint, shape, targets, has_left in rows
        if has_left
    ]
    arrived = [
        Traits(
            each.path,
            each.source.fingerprint,
            each.source.shape,
            frozenset(target.item.target for target in each.targets),
        )
        for each in readings
        if each.source and each.path not in known
    ]
    await connection.executemany(
        "UPDATE catalogs SET path = $3 WHERE project_id = $1 AND path = $2",
        [(project_id, *move) for move in find_moves(left, arrived).items()],
    )


async def save_catalog(connection: Connection, project_id: int, catalog: CatalogReading) -> int:
    source = catalog.source
    catalog_id: int = await connection.fetchval(
        """INSERT INTO catalogs (project_id, path, source_locale) VALUES ($1, $2, $3)
           ON CONFLICT (project_id, path) DO UPDATE SET source_locale = $3 RETURNING id""",
        project_id,
        catalog.path,
        catalog.source_locale,
    )
    if source is not None:
        await connection.execute(
            "UPDATE catalogs SET content = $2, fingerprint = $3, shape = $4 WHERE id = $1",
            catalog_id,
            source.content,
            source.fingerprint,
            source.shape,
        )
    return catalog_id


async def read_target_paths(connection: Connection, catalog_id: int) -> dict[str, str | None]:
    """By locale, for every target that the catalog ever had. A retired one has no path."""
    query = """SELECT locale, CASE WHEN NOT retired THEN path END AS path
               FROM catalog_targets WHERE catalog_id = $1"""
    return {row["locale"]: row["path"] for row in await connection.fetch(query, catalog_id)}


async def save_targets(
    connection: Connection, catalog_id: int, targets: Iterable[TargetReading]
) -> None:
    await connection.executemany(
        """INSERT INTO catalog_targets AS g
               (catalog_id, locale, spelling, path, content, fingerprint, problem)
           VALUES ($1, $2, $3, $4, $5, $6, $7)
           ON CONFLICT (catalog_id, locale) DO UPDATE
           SET spelling = $3, path = $4, fingerprint = $6, problem = $7, retired = false,
               content = CASE WHEN $7::text IS NULL THEN $5 ELSE g.content END""",
        [
            (
                catalog_id,
                locale_key(target.item.locale),
                target.item.locale,
                target.item.target,
                target.content,
                target.fingerprint,
                target.problem,
            )
            for target in targets
        ],
    )


async def read_files(connection: Connection, catalog_id: int, locale: str) -> StoredFiles:
    [row] = await connection.fetch(
        """SELECT c.path AS source, g.path AS target, g.spelling, c.source_locale,
                  c.content AS source_content, g.content AS target_content
           FROM catalogs c JOIN catalog_targets g ON g.catalog_id = c.id
           WHERE c.id = $1 AND g.locale = $2""",
        catalog_id,
        locale,
    )
    item = Item(row["source"], row["target"], row["spelling"], row["source_locale"])
    return StoredFiles(item, row["source_content"], row["target_content"])


async def read_keys(connection: Connection, catalog_id: int) -> dict[str, StoredKey]:
    """By name, the keys that are in use."""
    rows = await connection.fetchval(
        """SELECT json_agg(json_build_array(id, name, source, note, place, nests_forms))
           FROM keys WHERE catalog_id = $1 AND NOT retired""",
        catalog_id,
    )
    return {key[0]: StoredKey(key_id, KeyRow(*key)) for key_id, *key in rows or ()}


async def read_key_ids(connection: Connection, catalog_id: int) -> dict[str, KeyId]:
    """By name, for the keys that are in use."""
    query = "SELECT name, id, source_digest FROM keys WHERE catalog_id = $1 AND NOT retired"
    rows = await connection.fetch(query, catalog_id)
    return {name: KeyId(key_id, source_digest) for name, key_id, source_digest in rows}


async def save_keys(connection: Connection, catalog_id: int, keys: Iterable[KeyRow]) -> None:
    """Adds, updates or revives them. A new source text outdates a key's translations."""
    await connection.execute(
        """WITH saved AS (
               INSERT INTO keys (catalog_id, name, source, note, place, nests_forms)
               SELECT $1, key->>0, key->1, key->>2, key->3, (key->4)::boolean
               FROM jsonb_array_elements($2) AS key
               ON CONFLICT (catalog_id, md5(name)) DO UPDATE
               SET source = excluded.source, note = excluded.note, place = excluded.place,
                   nests_forms = excluded.nests_forms, retired = false
               RETURNING id, source_digest
           )
           UPDATE translations t SET source_digest = saved.source_digest, suggestion = NULL
           FROM saved WHERE t.key_id = saved.id AND t.source_digest <> saved.source_digest""",
        catalog_id,
        list(keys),
    )


async def retire_keys(connection: Connection, ids: Iterable[int]) -> None:
    await connection.execute("UPDATE keys SET retired = true WHERE id = ANY($1)", list(ids))
