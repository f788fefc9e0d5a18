"""A project's secrets, encrypted at rest. Nothing that is read here may reach a response."""

import base64
import hashlib
import json
from collections.abc import Mapping

from cryptography.fernet import Fernet, InvalidToken, MultiFernet

from dragoman.model.failures import ConfigError
from dragoman.service.store.database import Connection, Database, transaction
from dragoman.settings import Settings

WEBHOOK = "webhook"
FORGE = "forge"


async def save_credential(
    database: Database | Connection,
    settings: Settings,
    project_id: int,
    name: str,
    values: Mapping[str, str],
) -> None:
    await database.execute(
        """INSERT INTO credentials (project_id, name, sealed) VALUES ($1, $2, $3)
           ON CONFLICT (project_id, name) DO UPDATE SET sealed = excluded.sealed""",
        project_id,
        name,
        cipher(settings).encrypt(json.dumps(dict(values)).encode()),
    )


async def read_credential(
    database: Database | Connection, settings: Settings, project_id: int, name: str
) -> dict[str, str]:
    """Empty where there is none."""
    query = "SELECT sealed FROM credentials WHERE project_id = $1 AND name = $2"
    sealed = await database.fetchval(query, project_id, name)
    return _unseal(settings, name, sealed) if sealed else {}


async def delete_credential(database: Database | Connection, project_id: int, name: str) -> None:
    query = "DELETE FROM credentials WHERE project_id = $1 AND name = $2"
    await database.execute(query, project_id, name)


async def credential_names(database: Database, project_id: int) -> list[str]:
    query = "SELECT name FROM credentials WHERE project_id = $1 ORDER BY name"
    return [row["name"] for row in await database.fetch(query, project_id)]


async def credential_stamps(database: Database | Connection, project_id: int) -> dict[str, str]:
    """By name, a text that is new with each save and tells nothing of the secret."""
    query = """SELECT name, encode(sha256(sealed), 'hex') AS stamp FROM credentials
               WHERE project_id = $1 ORDER BY name"""
    return {row["name"]: row["stamp"] for row in await database.fetch(query, project_id)}


async def reseal_credentials(database: Database, settings: Settings) -> int:
    """Encrypts every credential under the first secret key, and says how many there are."""
    async with transaction(database) as connection:
        rows = await connection.fetch("SELECT * FROM credentials FOR UPDATE")
        for row in rows:
            values = _unseal(settings, row["name"], row["sealed"])
            await save_credential(connection, settings, row["project_id"], row["name"], values)
    return len(rows)


def _unseal(settings: Settings, name: str, sealed: bytes) -> dict[str, str]:
    try:
        return dict(json.loads(cipher(settings).decrypt(sealed)))
    except InvalidToken:
        raise ConfigError(
            f"a stored {name} credential was encrypted with a key that DRAGOMAN_SECRET_KEY lacks"
        ) from None


def cipher(settings: Settings) -> MultiFernet:
    """The first of the comma-separated keys encrypts, and any of them decrypts."""
    listed = settings.secret_key.get_secret_value() if settings.secret_key else ""
    keys = [key.strip() for key in listed.split(",") if key.strip()]
    if not keys:
        raise ConfigError("set DRAGOMAN_SECRET_KEY, which encrypts stored credentials")
    digests = (hashlib.sha256(key.encode()).digest() for key in keys)
    return MultiFernet(Fernet(base64.urlsafe_b64encode(digest)) for digest in digests)
