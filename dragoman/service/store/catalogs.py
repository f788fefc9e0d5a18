"""A project's catalogs and their keys, as the last sync read them.

A page is stored as a catalog too, with a key for each of its blocks of prose.
"""

from collections.abc import AsyncIterator, Collection, Iterable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import NamedTuple

from dragoman.formats.registry import format_of
from dragoman.model.items import CatalogSettings, Item
from dragoman.model.locales import locale_key
from dragoman.repository.remotes import DEFAULT_TRANSLATION_BRANCH, Snapshot
from dragoman.service.store.database import Connection, Database, execute_each, transaction
from dragoman.service.types.destinations import destinations_in
from dragoman.service.types.refusals import NotFoundError
from dragoman.service.types.translations import Text

# Names are unique, so a key that is in another's way gets this after its name until it returns.
_SET_ASIDE = "chr(31) || id"


class SourceKeyRow(NamedTuple):
    """A key as its source file has it."""

    name: str
    source: Text
    note: str
    place: list[str | int]
    nests_forms: bool
    # For a block, its index in the page.
    position: int = 0


class StoredKey(NamedTuple):
    id: int
    is_retired: bool
    key: SourceKeyRow


class KeyId(NamedTuple):
    id: int
    source_digest: str


class StoredSource(NamedTuple):
    content: bytes
    fingerprint: str
    # Of the names and forms of the keys.
    shape: str
    settings: CatalogSettings


class TargetFile(NamedTuple):
    item: Item
    # With what the translation branch proposes, and on the default branch.
    content: bytes | None = None
    merged_content: bytes | None = None
    # Empty where there is a problem, so that every sync reports it until it is mended.
    fingerprint: str = ""
    problem: str | None = None
    # The digest of the default branch's lockfile, and one that stands in for it until it changes.
    lockfile_digest: str = ""
    lockfile: bytes | None = None

    def failed(self, problem: str) -> "TargetFile":
        return self._replace(fingerprint="", problem=problem)


class StoredTarget(NamedTuple):
    path: str
    is_retired: bool
    fingerprint: str
    lockfile_digest: str
    # Whether the database keeps a lockfile that stands in for the default branch's.
    has_lockfile: bool
    # Whether the default branch had the file when it could last be read.
    was_merged: bool


class SyncedFiles(NamedTuple):
    """As the default branch had them at the last sync, and the lockfile that stands in for its."""

    source: bytes | None = None
    target: bytes | None = None
    lockfile: bytes | None = None


class SyncedCommits(NamedTuple):
    """The default branch and its translation branches at the last sync."""

    head: str | None
    # By name.
    tips: dict[str, str]

    @classmethod
    def of(cls, snapshot: Snapshot) -> "SyncedCommits":
        names = (destination.name for destination in destinations_in(snapshot))
        return cls(snapshot.head, {name: snapshot.tips[name] for name in names})

    @property
    def commits(self) -> list[str]:
        return list(filter(None, (self.head, *self.tips.values())))


@dataclass(frozen=True)
class StoredCatalog:
    id: int
    # Empty while its keys are retired.
    fingerprint: str
    shape: str
    # By locale, every target that it ever had.
    targets: dict[str, StoredTarget]
    # Whether its keys lie at the top of the CDN's bundle.
    is_root: bool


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


async def read_synced_commits(connection: Connection, project_id: int) -> SyncedCommits:
    query = "SELECT head, tip, locale_tips FROM sync_states WHERE project_id = $1"
    [row] = await connection.fetch(query, project_id)
    head, tip, locale_tips = row
    return SyncedCommits(head, ({DEFAULT_TRANSLATION_BRANCH: tip} if tip else {}) | locale_tips)


async def save_sync(
    connection: Connection, project_id: int, source_locale: str, commits: SyncedCommits
) -> None:
    tips = dict(commits.tips)
    await connection.execute(
        """UPDATE sync_states SET source_locale = $2, head = $3, tip = $4, locale_tips = $5
           WHERE project_id = $1""",
        project_id,
        source_locale,
        commits.head,
        tips.pop(DEFAULT_TRANSLATION_BRANCH, None),
        tips,
    )


async def read_catalogs(database: Database, project_id: int) -> dict[str, StoredCatalog]:
    """By path, in use or not."""
    rows = await database.fetch(
        """SELECT c.path, c.id, c.fingerprint, c.shape, c.is_root, g.locale,
                  g.path, g.retired, g.fingerprint, g.lockfile_digest, g.lockfile IS NOT NULL,
                  coalesce(length(g.merged_content), length(g.content), 0) > 0
           FROM catalogs c JOIN catalog_targets g ON g.catalog_id = c.id WHERE c.project_id = $1""",
        project_id,
    )
    stored: dict[str, StoredCatalog] = {}
    for path, catalog_id, fingerprint, shape, root, locale, *target in rows:
        catalog = stored.setdefault(path, StoredCatalog(catalog_id, fingerprint, shape, {}, root))
        catalog.targets[locale] = StoredTarget(*target)
    return stored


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
               ) RETURNING id, path, is_page
           )
           UPDATE keys SET retired = true FROM unused WHERE catalog_id = unused.id AND NOT retired
           RETURNING CASE WHEN is_page THEN path ELSE name END AS name""",
        project_id,
    )
    return [row["name"] for row in rows]


async def move_catalog(connection: Connection, project_id: int, old: str, new: str) -> None:
    query = "UPDATE catalogs SET path = $3 WHERE project_id = $1 AND path = $2"
    await connection.execute(query, project_id, old, new)


async def save_catalog(
    connection: Connection, project_id: int, item: Item, source: StoredSource | None
) -> int:
    catalog_id: int = await connection.fetchval(
        """INSERT INTO catalogs (project_id, path, source_locale, is_page, translates_front_matter)
           VALUES ($1, $2, $3, $4, $5)
           ON CONFLICT (project_id, path)
           DO UPDATE SET source_locale = $3, is_page = $4, translates_front_matter = $5
           RETURNING id""",
        project_id,
        item.source,
        item.source_locale,
        not format_of(item.source).has_keys,
        item.translate_front_matter,
    )
    if source is not None:
        await connection.execute(
            """UPDATE catalogs SET content = $2, fingerprint = $3, shape = $4,
                                   syntax = $5, libraries = $6, excluded_keys = $7
               WHERE id = $1""",
            catalog_id,
            *(source.content, source.fingerprint, source.shape),
            *(source.settings.syntax, source.settings.libraries, source.settings.excluded_keys),
        )
    return catalog_id


async def save_targets(
    connection: Connection, catalog_id: int, targets: Iterable[TargetFile], at: SyncedCommits
) -> None:
    """One that has a problem keeps the content that could last be read, and its commits."""
    await execute_each(
        connection,
        """INSERT INTO catalog_targets AS g (
               catalog_id, locale, spelling, path,
               content, merged_content, fingerprint, problem, lockfile_digest, lockfile,
               compared_head, compared_tips
           )
           VALUES ($1, $2, $3, $4, $5, nullif($6, $5::bytea), $7, $8, $9, $10, $11, $12)
           ON CONFLICT (catalog_id, locale) DO UPDATE
           SET spelling = $3, path = $4, fingerprint = $7, problem = $8, retired = false,
               lockfile_digest = $9, lockfile = $10,
               content = CASE WHEN $8::text IS NULL THEN $5 ELSE g.content END,
               merged_content = CASE WHEN $8::text IS NULL
                   THEN excluded.merged_content ELSE g.merged_content END,
               compared_head = CASE WHEN $8::text IS NULL THEN $11 ELSE g.compared_head END,
               compared_tips = CASE WHEN $8::text IS NULL THEN $12 ELSE g.compared_tips END""",
        [
            (catalog_id, locale_key(item.locale), item.locale, item.target, *rest, *at)
            for item, *rest in targets
        ],
    )


async def read_compared(
    connection: Connection, catalog_id: int, locale: str
) -> SyncedCommits | None:
    """Where the branches stood when this target was last compared, if that is known."""
    row = await connection.fetchrow(
        """SELECT compared_head, compared_tips FROM catalog_targets
           WHERE catalog_id = $1 AND locale = $2 AND compared_head IS NOT NULL""",
        catalog_id,
        locale,
    )
    return SyncedCommits(*row) if row else None


async def read_last_sync(database: Database, catalog_id: int, locale: str) -> SyncedFiles:
    row = await database.fetchrow(
        """SELECT c.content, coalesce(g.merged_content, g.content), g.lockfile
           FROM catalogs c JOIN catalog_targets g ON g.catalog_id = c.id
           WHERE c.id = $1 AND g.locale = $2""",
        catalog_id,
        locale,
    )
    return SyncedFiles(*row or ())


async def read_lockfile(connection: Connection, catalog_id: int, locale: str) -> bytes | None:
    """The one that stands in for the default branch's, if there is one."""
    query = "SELECT lockfile FROM catalog_targets WHERE catalog_id = $1 AND locale = $2"
    lockfile: bytes | None = await connection.fetchval(query, catalog_id, locale)
    return lockfile


async def read_files(connection: Connection, catalog_id: int, locale: str) -> StoredFiles:
    [row] = await connection.fetch(
        """SELECT c.path AS source, g.path AS target, g.spelling, c.source_locale,
                  c.syntax, c.libraries, c.excluded_keys, c.translates_front_matter,
                  c.content AS source_content, g.content AS target_content
           FROM catalogs c JOIN catalog_targets g ON g.catalog_id = c.id
           WHERE c.id = $1 AND g.locale = $2""",
        catalog_id,
        locale,
    )
    settings = CatalogSettings(row["syntax"], (*row["libraries"],), (*row["excluded_keys"],))
    item = Item(
        *(row["source"], row["target"], row["spelling"], row["source_locale"]),
        translate_front_matter=row["translates_front_matter"],
        catalog=settings,
    )
    return StoredFiles(item, row["source_content"], row["target_content"])


async def read_keys(database: Database, catalog_id: int) -> list[StoredKey]:
    """Oldest first, in use or not."""
    rows = await database.fetchval(
        f"""SELECT json_agg(json_build_array(
                id, retired, replace(name, {_SET_ASIDE}, ''),
                source, note, place, nests_forms, position
            ) ORDER BY id)
            FROM keys WHERE catalog_id = $1""",
        catalog_id,
    )
    return [StoredKey(key_id, retired, SourceKeyRow(*key)) for key_id, retired, *key in rows or ()]


async def read_edited_keys(
    connection: Connection, project_id: int, leaving: Collection[int], kept: Collection[str]
) -> list[StoredKey]:
    """The keys with unmerged work that are retired, `leaving`, or in no catalog that is `kept`."""
    rows = await connection.fetch(
        """SELECT k.id, k.retired, replace(name, chr(31) || k.id, ''),
                   source, note, place, nests_forms
            FROM keys k JOIN catalogs c ON c.id = k.catalog_id
            WHERE c.project_id = $1 AND (k.retired OR k.id = ANY($2) OR c.path <> ALL($3))
              AND (SELECT bool_or(edited) FROM translations WHERE key_id = k.id)
            ORDER BY k.id DESC""",
        project_id,
        list(leaving),
        list(kept),
    )
    return [StoredKey(key_id, retired, SourceKeyRow(*key)) for key_id, retired, *key in rows]


async def read_key_ids(connection: Connection, catalog_id: int) -> dict[str, KeyId]:
    """By name, for the keys that are in use."""
    query = "SELECT name, id, source_digest FROM keys WHERE catalog_id = $1 AND NOT retired"
    rows = await connection.fetch(query, catalog_id)
    return {name: KeyId(key_id, source_digest) for name, key_id, source_digest in rows}


async def set_names_aside(connection: Connection, ids: Collection[int]) -> None:
    """Frees the names of these keys for others."""
    if ids:
        await connection.execute(
            f"""UPDATE keys SET name = name || {_SET_ASIDE}
                WHERE id = ANY($1) AND name NOT LIKE '%' || {_SET_ASIDE}""",
            list(ids),
        )


async def add_keys(connection: Connection, catalog_id: int, keys: Collection[SourceKeyRow]) -> None:
    if keys:
        await connection.execute(
            """INSERT INTO keys (catalog_id, name, source, note, place, nests_forms, position)
               SELECT $1, key->>0, key->1, key->>2, key->3, (key->4)::boolean, (key->5)::integer
               FROM jsonb_array_elements($2) AS key""",
            catalog_id,
            list(keys),
        )


async def update_keys(
    connection: Connection, keys: Mapping[int, SourceKeyRow], unaffected: Collection[int]
) -> None:
    """By id. Retired ones return, and a new source outdates all translations but `unaffected`.

    After a change of capitals alone, it is left to git to say whether they are current.
    """
    if keys:
        await connection.execute(
            """WITH saved AS (
                   UPDATE keys
                   SET name = key->>1, source = key->2, note = key->>3, place = key->4,
                       nests_forms = (key->5)::boolean, position = (key->6)::integer,
                       retired = false
                   FROM jsonb_array_elements($1) AS key WHERE id = (key->0)::bigint
                   RETURNING id, source, source_digest
               )
               UPDATE translations t
               SET source_digest = saved.source_digest, suggestion = NULL,
                   made_for = CASE WHEN t.made_for <> t.source_digest THEN t.made_for
                       WHEN t.key_id = ANY($2) THEN saved.source_digest
                       WHEN NOT t.edited AND lower(saved.source::text) =
                           (SELECT lower(source::text) FROM keys WHERE id = saved.id) THEN ''
                       ELSE t.made_for END
               FROM saved WHERE t.key_id = saved.id AND t.source_digest <> saved.source_digest""",
            [(key_id, *key) for key_id, key in keys.items()],
            list(unaffected),
        )


async def retire_keys(connection: Connection, ids: Iterable[int]) -> None:
    await connection.execute("UPDATE keys SET retired = true WHERE id = ANY($1)", list(ids))
