"""The pairs of the translation memory, by file, and those that the keys of catalogs give."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple
from uuid import uuid4

from asyncpg import Record

from dragoman.model.locales import language_of, locale_key
from dragoman.model.memory import MemoryPair
from dragoman.service.store.database import Connection, Database, execute_each
from dragoman.translation.memory.files import MemoryFile, MemoryKind

# A working tree that is gone leaves its rows behind. One that is not reads its files again.
WORKING_TREE_DAYS = 30
# Stands where a file of the repository has its path.
UPLOAD_NAME = "uploaded TMX"

# The projects of the account that has the project $1.
_ACCOUNT = """SELECT other.id, other.name FROM projects own JOIN projects other USING (account)
              WHERE own.id = $1 AND other.deleted_at IS NULL"""
# Their translations into $2 from the language $3 that are current, and neither draft nor doubted.
_KEYS = f"""({_ACCOUNT}) p JOIN catalogs c ON c.project_id = p.id AND NOT c.is_page
            JOIN catalog_targets g ON g.catalog_id = c.id AND g.locale = $2 AND NOT g.retired
            LEFT JOIN memory_files f ON (f.project_id, f.locale, f.path) = (p.id, $2, g.path)
            JOIN keys k ON k.catalog_id = c.id AND NOT k.retired
            JOIN translations t ON t.key_id = k.id AND t.locale = $2
            WHERE (t.state = 'approved' OR (t.state = 'machine' AND t.doubt = ''))
              AND split_part(lower(translate(c.source_locale, '_', '-')), '-', 1) = $3"""
# Their other files. The keys have all that catalogs hold, and the edits that are not merged yet.
_FILES = f"""({_ACCOUNT}) p JOIN memory_files f ON f.project_id = p.id
             WHERE f.locale = $2 AND f.source_language = $3 AND f.kind <> 'catalog'"""
_SAVE = """INSERT INTO memory_files
               (scope, project_id, locale, path, source_language, kind, fingerprint, guidance,
                pairs)
           VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
           ON CONFLICT (scope, locale, path) DO UPDATE
           SET (source_language, kind, fingerprint, guidance, pairs, read_at)
               = ($5, $6, $7, $8, $9, now())"""


class MemoryOwner(NamedTuple):
    scope: str
    # None for a working tree.
    project_id: int | None


async def read_fingerprints(
    database: Database, owner: MemoryOwner, locales: Collection[str] | None
) -> dict[tuple[str, str], str]:
    """By locale and path, the fingerprint of each file of the repository."""
    rows = await database.fetch(
        """SELECT locale, path, fingerprint FROM memory_files
           WHERE scope = $1 AND kind <> 'upload' AND ($2::text[] IS NULL OR locale = ANY($2))""",
        owner.scope,
        locales,
    )
    return {(row["locale"], row["path"]): row["fingerprint"] for row in rows}


async def forget_files(
    database: Database, owner: MemoryOwner, places: Collection[tuple[str, str]]
) -> None:
    """By locale and path."""
    query = "DELETE FROM memory_files WHERE scope = $1 AND locale = $2 AND path = $3"
    await execute_each(database, query, [(owner.scope, *place) for place in sorted(places)])


async def forget_old_working_trees(database: Database) -> None:
    await database.execute(
        """DELETE FROM memory_files
           WHERE project_id IS NULL AND read_at < now() - make_interval(days => $1)""",
        WORKING_TREE_DAYS,
    )


async def save_file(
    database: Database, owner: MemoryOwner, file: MemoryFile, pairs: Sequence[MemoryPair]
) -> None:
    place = file.locale, file.path, language_of(file.source_locale)
    await database.execute(_SAVE, *owner, *place, file.kind, file.fingerprint, file.guidance, pairs)


async def save_upload(
    connection: Connection,
    owner: MemoryOwner,
    source_locale: str,
    locale: str,
    pairs: Sequence[MemoryPair],
) -> None:
    place = locale_key(locale), UPLOAD_NAME, language_of(source_locale)
    await connection.execute(_SAVE, *owner, *place, MemoryKind.UPLOAD, uuid4().hex, "", pairs)


async def read_own_pairs(
    database: Database | Connection,
    owner: MemoryOwner,
    locale: str,
    kinds: Collection[MemoryKind] = tuple(MemoryKind),
    held: Mapping[str, list[MemoryPair]] | None = None,
) -> list[MemoryPair]:
    """`held` has the pairs of some paths, which are then not taken from their rows."""
    rows = await database.fetch(
        """SELECT path, pairs FROM memory_files
           WHERE scope = $1 AND locale = $2 AND kind = ANY($3) ORDER BY kind, path""",
        owner.scope,
        locale_key(locale),
        kinds,
    )
    return [pair for row in rows for pair in (held or {}).get(row["path"]) or stored_pairs(row)]


async def remove_uploads(database: Database, project_id: int) -> None:
    query = "DELETE FROM memory_files WHERE project_id = $1 AND kind = 'upload'"
    await database.execute(query, project_id)


async def read_account_rows(
    database: Database, project_id: int, source_locale: str, locale: str, *, are_own: bool
) -> tuple[list[Record], list[Record]]:
    """The keys and the files of the project, or else of its account's other projects."""
    arguments = project_id, locale_key(locale), language_of(source_locale), are_own
    keys = await database.fetch(
        f"""SELECT p.id = $1 AS is_own, p.name AS project, g.path, k.name, k.note, k.source,
                   t.value, t.state = 'approved' AS is_human,
                   coalesce(f.guidance, 'unknown') AS guidance
            FROM {_KEYS} AND (p.id = $1) = $4 ORDER BY t.key_id""",
        *arguments,
    )
    files = await database.fetch(
        f"""SELECT p.id = $1 AS is_own, p.name AS project, f.pairs
            FROM {_FILES} AND (p.id = $1) = $4 ORDER BY p.id, f.path""",
        *arguments,
    )
    return keys, files


async def read_account_stamp(
    database: Database, project_id: int, source_locale: str, locale: str
) -> str:
    """Changes whenever the rows of `read_account_rows` do."""
    stamp = await database.fetchval(
        f"""SELECT concat(
                (SELECT sum(hashtextextended(k.note, t.key_id * 1000003 + t.version)) FROM {_KEYS}),
                ' ',
                (SELECT md5(string_agg(f.fingerprint, '' ORDER BY p.id, f.path)) FROM {_FILES})
            )""",
        project_id,
        locale_key(locale),
        language_of(source_locale),
    )
    return str(stamp)


def stored_pairs(row: Record) -> list[MemoryPair]:
    """A later release may have stored further fields."""
    known = len(MemoryPair._fields)
    return [MemoryPair(*fields[:known]) for fields in row["pairs"]]
