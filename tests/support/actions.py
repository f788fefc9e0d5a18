"""The kinds of action that exist, and those that this run of the tests has seen recorded."""

from contextlib import suppress

import asyncpg

from dragoman.service.types.actions import Action

recorded = set()


def all_actions():
    groups = [each for each in Action.__subclasses__() if each.__module__.startswith("dragoman.")]
    return [action.value for group in groups for action in group]


async def note_recorded_actions(database_url):
    connection = await asyncpg.connect(database_url)
    try:
        with suppress(asyncpg.UndefinedTableError):
            rows = await connection.fetch("SELECT DISTINCT action FROM activity")
            recorded.update(row["action"] for row in rows)
    finally:
        await connection.close()
