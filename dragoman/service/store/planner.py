"""Keeps PostgreSQL's plans fit for tables that an import makes a thousand times larger at once.

A connection keeps its plans, those that check foreign keys too. One that was made for a small
table reads all of it for every row, and autovacuum takes up to a minute to notice.
"""

from dragoman.service.store.database import Connection, Database

# From this many rows on, a bad plan costs more than planning again.
MANY_ROWS = 200


async def plan_afresh(connection: Connection, rows: int) -> None:
    """Before statements that handle this many rows."""
    if rows >= MANY_ROWS:
        await connection.execute("DISCARD PLANS")


async def notice_growth(database: Database, added: int) -> None:
    """After an import. New statistics also make every other connection plan again."""
    query = "SELECT reltuples FROM pg_class WHERE oid = 'translations'::regclass"
    # By the same tenth as autovacuum.
    if added >= MANY_ROWS and added > await database.fetchval(query) / 10:
        await database.execute(
            """ANALYZE (SKIP_LOCKED)
                   catalogs (id, project_id), catalog_targets (catalog_id, locale),
                   keys (id, catalog_id, retired), translations (key_id, locale, state)"""
        )
