"""Access tokens. Only their hashes are kept."""

import hashlib
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum

from asyncpg import Record

from dragoman.service.store.database import Connection, Database, transaction
from dragoman.service.store.paging import PageRequest, ResultPage, page_of
from dragoman.service.types.reach import Reach

_COLUMNS = """tokens.*, CASE WHEN project_ids IS NOT NULL THEN ARRAY(
    SELECT p.account || '/' || p.name FROM projects p
    WHERE p.id = ANY(project_ids) AND p.deleted_at IS NULL ORDER BY p.name
) END AS projects"""
# The tokens of the account $1 that reach no further than the projects $2 and the locales $3.
_WITHIN = f"""SELECT * FROM (SELECT {_COLUMNS} FROM tokens) t
WHERE ($1::text IS NULL OR account = $1) AND ($2::text[] IS NULL OR projects <@ $2)
  AND ($3::text[] IS NULL OR locales IS NOT NULL AND $3 @> ARRAY(
      SELECT lower(replace(code, '_', '-')) FROM unnest(locales) code
  ))"""


class Role(StrEnum):
    """Each may do all that the ones before it may."""

    READER = "reader"
    TRANSLATOR = "translator"
    ADMINISTRATOR = "administrator"

    def covers(self, other: "Role") -> bool:
        roles = list(Role)
        return roles.index(self) >= roles.index(other)


@dataclass(frozen=True)
class Token:
    id: int
    # None for the administrator of the whole instance.
    account: str | None
    name: str
    role: Role
    created_at: datetime
    revoked_at: datetime | None
    # What it is limited to. None means all, and never.
    projects: tuple[str, ...] | None
    locales: tuple[str, ...] | None
    expires_at: datetime | None

    @property
    def has_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= datetime.now(UTC)


async def create_token(
    database: Database | Connection,
    account: str | None,
    name: str,
    role: Role,
    project_ids: Sequence[int] | None = None,
    locales: Sequence[str] | None = None,
    expires_at: datetime | None = None,
) -> tuple[Token, str]:
    """The record, and the secret, which cannot be read again."""
    secret = f"drg_{secrets.token_urlsafe(32)}"
    limits = project_ids, locales, expires_at
    is_narrow = any(limit is not None for limit in limits)
    [row] = await database.fetch(
        f"""INSERT INTO tokens (account, name, role, hash, project_ids, locales, expires_at)
            VALUES ($1, $2, $3, $4, $5, $6, $7) RETURNING {_COLUMNS}""",
        account,
        name,
        role,
        _narrow_hash(secret) if is_narrow else hash_secret(secret),
        *limits,
    )
    return _token(row), secret


async def create_first_token(database: Database) -> str | None:
    """Makes a token for the instance's administrator, unless a valid one exists."""
    async with transaction(database) as connection:
        # Replicas that start together must not make one each.
        await lock_tokens(connection)
        if await has_instance_token(connection):
            return None
        _, secret = await create_token(connection, None, "administrator", Role.ADMINISTRATOR)
        return secret


async def lock_tokens(connection: Connection) -> None:
    await connection.execute("LOCK tokens IN EXCLUSIVE MODE")


async def has_instance_token(connection: Connection) -> bool:
    query = "SELECT FROM tokens WHERE account IS NULL AND revoked_at IS NULL"
    return bool(await connection.fetch(query))


async def find_token(database: Database, secret: str) -> Token | None:
    """Also one that has expired."""
    query = f"SELECT {_COLUMNS} FROM tokens WHERE hash IN ($1, $2) AND revoked_at IS NULL"
    row = await database.fetchrow(query, hash_secret(secret), _narrow_hash(secret))
    return _token(row) if row else None


async def list_tokens(
    database: Database, account: str | None, within: Reach, page: PageRequest
) -> ResultPage[Token]:
    """Oldest first. No account means every account."""
    rows = await database.fetch(
        f"{_WITHIN} AND id > $4 ORDER BY id LIMIT $5",
        account,
        within.projects,
        within.locale_keys,
        page.after or 0,
        page.rows,
    )
    return page_of(rows, page, _token)


async def projects_shared_with(
    database: Database, project_id: int, locale: str
) -> tuple[str, ...] | None:
    """Those that every token reaches which may change the project in this locale. None for all."""
    rows = await database.fetch(
        f"""SELECT {_COLUMNS} FROM tokens
            WHERE $1 = ANY(project_ids) AND role <> 'reader' AND revoked_at IS NULL""",
        project_id,
    )
    reaches = [
        set(token.projects or ())
        for token in map(_token, rows)
        if not token.has_expired and Reach(locales=token.locales).has_locale(locale)
    ]
    return tuple(sorted(set.intersection(*reaches))) if reaches else None


async def revoke_token(
    connection: Connection, account: str | None, within: Reach, token_id: int
) -> Token | None:
    row = await connection.fetchrow(
        f"""UPDATE tokens SET revoked_at = coalesce(revoked_at, now())
            WHERE id = $4 AND EXISTS ({_WITHIN} AND id = $4) RETURNING {_COLUMNS}""",
        account,
        within.projects,
        within.locale_keys,
        token_id,
    )
    return _token(row) if row else None


async def end_sign_in(database: Database, secret: str, seconds: int) -> None:
    """`seconds` is how long its cookie could still be valid."""
    await database.execute("DELETE FROM ended_sign_ins WHERE expires_at < now()")
    await database.execute(
        """INSERT INTO ended_sign_ins VALUES ($1, now() + make_interval(secs => $2))
           ON CONFLICT DO NOTHING""",
        hash_secret(secret),
        seconds,
    )


async def has_sign_in_ended(database: Database, secret: str) -> bool:
    query = "SELECT true FROM ended_sign_ins WHERE hash = $1"
    return bool(await database.fetchval(query, hash_secret(secret)))


def hash_secret(secret: str) -> bytes:
    # The secrets are long and random, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode()).digest()


def _narrow_hash(secret: str) -> bytes:
    """Another, so that a release that knows no limits does not take the token for a whole one."""
    return hashlib.sha512(secret.encode()).digest()


def _token(row: Record) -> Token:
    return Token(
        row["id"],
        row["account"],
        row["name"],
        Role(row["role"]),
        row["created_at"],
        row["revoked_at"],
        None if row["projects"] is None else tuple(row["projects"]),
        None if row["locales"] is None else tuple(row["locales"]),
        row["expires_at"],
    )
