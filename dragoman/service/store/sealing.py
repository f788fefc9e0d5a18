"""The key that encrypts workflow payloads.

It is random, and is itself encrypted with the secret key. So every process of an installation has
the same one, and histories stay readable when the secret key changes.
"""

import secrets
from datetime import datetime

from cryptography.fernet import InvalidToken

from dragoman.model.failures import ConfigError
from dragoman.service.store.credentials import cipher
from dragoman.service.store.database import Database, transaction
from dragoman.settings import Settings

KEY_BYTES = 64


async def payload_key(database: Database, settings: Settings, *, encrypt: bool) -> bytes:
    """Makes the key on first use. With `encrypt`, it is not left in the database unencrypted."""
    new = secrets.token_bytes(KEY_BYTES)
    await database.execute(
        "INSERT INTO sealing (payload_key, is_encrypted) VALUES ($1, $2) ON CONFLICT DO NOTHING",
        cipher(settings).encrypt(new) if encrypt else new,
        encrypt,
    )
    (row,) = await database.fetch("SELECT payload_key, is_encrypted FROM sealing")
    if row["is_encrypted"]:
        return _decrypt(settings, row["payload_key"])
    if encrypt:
        await database.execute(
            "UPDATE sealing SET payload_key = $1, is_encrypted = true",
            cipher(settings).encrypt(row["payload_key"]),
        )
    return bytes(row["payload_key"])


async def reseal_payload_key(database: Database, settings: Settings) -> None:
    """Encrypts it under the first secret key, if it is under another."""
    if stored := await database.fetchval("SELECT payload_key FROM sealing WHERE is_encrypted"):
        resealed = cipher(settings).encrypt(_decrypt(settings, stored))
        await database.execute("UPDATE sealing SET payload_key = $1", resealed)


async def begin_sealing(database: Database) -> datetime | None:
    """When sealing began. It cannot while a worker of a release without it is running."""
    async with transaction(database) as connection:
        # After a rollback to such a release, it has to begin again.
        await connection.execute(
            """UPDATE sealing SET began_at = NULL
               WHERE began_at < (SELECT max(expires_at) FROM workers WHERE NOT reads_sealed)"""
        )
        has_just_begun = await connection.fetchval(
            """UPDATE sealing SET began_at = now() WHERE began_at IS NULL
               AND NOT EXISTS (SELECT FROM workers WHERE NOT reads_sealed AND expires_at > now())
               RETURNING true"""
        )
        if has_just_begun:
            # Poll schedules hold unsealed input. This has the next sweep write them anew.
            await connection.execute("UPDATE projects SET scheduled_interval = NULL")
        began_at: datetime | None = await connection.fetchval("SELECT began_at FROM sealing")
    return began_at


def _decrypt(settings: Settings, stored: bytes) -> bytes:
    try:
        return cipher(settings).decrypt(stored)
    except (InvalidToken, ConfigError):
        raise ConfigError(
            "this database's workflows are sealed with a key that DRAGOMAN_SECRET_KEY lacks: "
            "set it as for the other processes that use the database"
        ) from None
