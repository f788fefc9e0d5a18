"""Access tokens. Only their hashes are kept."""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from asyncpg import Record

from dragoman.service.store.database import Connection, Database, transaction
from dragoman.service.store.paging import PageRequest, ResultPage, page_of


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


async def create_token(
    database: Database | Connection, account: str | None, name: str, role: Role
) -> tuple[Token, str]:
    """The record, and the secret, which cannot be read again."""
    secret = f"drg_{secrets.token_urlsafe(32)}"
    [row] = await database.fetch(
        "INSERT INTO tokens (account, name, role, hash) VALUES ($1, $2, $3, $4) RETURNING *",
        account,
        name,
        role,
        hash_secret(secret),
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
    query = "SELECT * FROM tokens WHERE hash = $1 AND revoked_at IS NULL"
    row = await database.fetchrow(query, hash_secret(secret))
    return _token(row) if row else None


async def list_tokens(
    database: Database, account: str | None, page: PageRequest
) -> ResultPage[Token]:
    """Oldest first. No account means every account."""
    rows = await database.fetch(
        "SELECT * FROM tokens WHERE ($1::text IS NULL OR account = $1) AND id > $2 "
        "ORDER BY id LIMIT $3",
        account,
        page.after or 0,
        page.rows,
    )
    return page_of(rows, page, _token)


async def revoke_token(connection: Connection, account: str | None, token_id: int) -> Token | None:
    row = await connection.fetchrow(
        """UPDATE tokens SET revoked_at = coalesce(revoked_at, now())
           WHERE id = $2 AND ($1::text IS NULL OR account = $1) RETURNING *""",
        account,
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


def _token(row: Record) -> Token:
    return Token(
        row["id"],
        row["account"],
        row["name"],
        Role(row["role"]),
        row["created_at"],
        row["revoked_at"],
    )
