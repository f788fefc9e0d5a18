"""What reviewers say about one key in one language."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from dragoman.model.locales import locale_key
from dragoman.service.store.database import Connection, Database


@dataclass(frozen=True)
class KeyComment:
    id: int
    author: str
    text: str
    # Whether the model is told it whenever it translates the key.
    for_model: bool
    at: datetime


async def read_comments(connection: Connection, key_id: int, locale: str) -> list[KeyComment]:
    """Oldest first."""
    rows = await connection.fetch(
        """SELECT id, author, text, for_model, created_at FROM comments
           WHERE key_id = $1 AND locale = $2 ORDER BY id""",
        key_id,
        locale,
    )
    return [KeyComment(*row) for row in rows]


async def add_comment(
    connection: Connection, key_id: int, locale: str, author: str, text: str, *, for_model: bool
) -> None:
    await connection.execute(
        "INSERT INTO comments (key_id, locale, author, text, for_model) VALUES ($1,$2,$3,$4,$5)",
        *(key_id, locale, author, text, for_model),
    )


async def remove_comment(connection: Connection, key_id: int, locale: str, comment: int) -> bool:
    query = "DELETE FROM comments WHERE key_id = $1 AND locale = $2 AND id = $3 RETURNING true"
    return bool(await connection.fetchval(query, key_id, locale, comment))


async def read_model_notes(
    database: Database, project_id: int, path: str, locale: str
) -> dict[str, list[str]]:
    """By key, the comments in one file that are meant for the model."""
    rows = await database.fetch(
        """SELECT k.name, m.text FROM catalogs c
           JOIN keys k ON k.catalog_id = c.id AND NOT k.retired
           JOIN comments m ON m.key_id = k.id AND m.locale = $3 AND m.for_model
           WHERE c.project_id = $1 AND c.path = $2 ORDER BY m.id""",
        *(project_id, path, locale_key(locale)),
    )
    notes = defaultdict(list)
    for name, text in rows:
        notes[name].append(text)
    return dict(notes)
