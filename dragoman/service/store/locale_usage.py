"""What each language of a project's session has cost."""

from collections.abc import Collection
from dataclasses import astuple

from dragoman.model.locales import locale_key
from dragoman.model.usage import Usage
from dragoman.service.store.database import Database


async def add_locale_usage(database: Database, session_id: str, locale: str, usage: Usage) -> None:
    await database.execute(
        """INSERT INTO locale_usage AS old VALUES ($1, $2, $3, $4, $5, $6, $7)
           ON CONFLICT (session_id, locale) DO UPDATE
           SET requests = old.requests + $3, input_tokens = old.input_tokens + $4,
               output_tokens = old.output_tokens + $5, cost = old.cost + $6,
               unpriced_requests = old.unpriced_requests + $7""",
        session_id,
        locale_key(locale),
        *astuple(usage),
    )


async def read_locale_usage(
    database: Database, session_ids: Collection[str], locale: str
) -> dict[str, Usage]:
    """By session, for those that sent a request in this language."""
    rows = await database.fetch(
        """SELECT session_id, requests, input_tokens, output_tokens, cost, unpriced_requests
           FROM locale_usage WHERE session_id = any($1) AND locale = $2 AND requests > 0""",
        list(session_ids),
        locale_key(locale),
    )
    return {session: Usage(*amounts) for session, *amounts in rows}
