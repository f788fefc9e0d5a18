"""The lists of the editor: keys and blocks in their order, and the queue."""

import heapq
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import NamedTuple

from dragoman.model.locales import locale_key
from dragoman.service.store.database import Database
from dragoman.service.store.keys import (
    COMMENTS,
    FileKind,
    KeyFilter,
    KeyMarks,
    KeyRow,
    catalog_ids,
    read_key_rows,
)
from dragoman.service.store.paging import PageRequest, ResultPage
from dragoman.service.store.text_search import SearchedKey, find_text
from dragoman.service.types.translations import State

# A cursor is a key's id, plus this for each part of the list that lies before the key.
_PART_STEP = 10**17


class _Condition(NamedTuple):
    """For the database, and for the keys that a search has found."""

    sql: str
    holds: Callable[[KeyMarks], bool]


_DOUBTED = _Condition("t.doubt <> ''", lambda key: key.is_doubted)
_COMMENTED = _Condition(f"EXISTS (SELECT {COMMENTS})", lambda key: key.is_commented)
_DRAFT = _Condition("t.stage = 'draft'", lambda key: key.is_draft)
_TRUSTED = _Condition("t.doubt = ''", lambda key: not key.is_doubted)


def _in_state(*states: State) -> _Condition:
    listed = ", ".join(f"'{State(state)}'" for state in states)
    return _Condition(f"t.state IN ({listed})", lambda key: key.state in states)


# What awaits review, the most pressing first.
_QUEUE = (
    [_DOUBTED],
    [_TRUSTED, _in_state(State.OUTDATED)],
    [_TRUSTED, _in_state(State.UNTRANSLATED, State.MACHINE, State.DRAFT)],
)


async def search_keys(
    database: Database, project_id: int, locale: str, wanted: KeyFilter, page: PageRequest
) -> ResultPage[KeyRow]:
    """Keys in the order in which they first appeared, and blocks in the order of their page."""
    return await _read_list(database, project_id, locale_key(locale), wanted, page, [[]])


async def read_queue(
    database: Database, project_id: int, locale: str, wanted: KeyFilter, page: PageRequest
) -> ResultPage[KeyRow]:
    """What is not approved: doubted text, then outdated text, then the rest."""
    return await _read_list(database, project_id, locale_key(locale), wanted, page, _QUEUE)


async def _read_list(
    database: Database,
    project_id: int,
    locale: str,
    wanted: KeyFilter,
    page: PageRequest,
    parts: Sequence[list[_Condition]],
) -> ResultPage[KeyRow]:
    is_by_id = wanted.kind is FileKind.CATALOG and not wanted.file
    order = ["key_id"] if is_by_id else ["catalog_id", "position", "key_id"]
    start, after = divmod(page.after or 0, _PART_STEP)
    query = "SELECT catalog_id, position, id AS key_id FROM keys WHERE id = $1"
    previous = await database.fetchrow(query, after) if after else None
    last = tuple(previous[column] for column in order) if previous else ()
    matches = await find_text(database, project_id, locale, wanted) if wanted.text.strip() else None
    ids = await catalog_ids(database, project_id, wanted)
    found: list[tuple[int, KeyRow]] = []
    for rank, part in list(enumerate(parts))[start:]:
        if room := page.rows - len(found):
            conditions = [*part, *_conditions(wanted)]
            if matches is None:
                where = [each.sql for each in conditions] + _following(order, last)
            else:
                chosen = _first_matches(matches, conditions, order, last, room)
                where = [f"t.key_id = ANY(ARRAY{chosen}::bigint[])"]
            rows = await read_key_rows(database, ids, locale, where, order, room)
            found += ((rank * _PART_STEP + row.id, row) for row in rows)
        last = ()
    shown = found[: page.limit]
    cursor = str(shown[-1][0]) if len(found) > page.limit else None
    return ResultPage([row for _, row in shown], cursor)


def _conditions(wanted: KeyFilter) -> list[_Condition]:
    conditions = [_DOUBTED] * wanted.only_doubted + [_COMMENTED] * wanted.only_commented
    if wanted.state:
        conditions.append(_DRAFT if wanted.state == State.DRAFT else _in_state(wanted.state))
    return conditions


def _following(order: list[str], last: tuple[int, ...]) -> list[str]:
    columns = ", ".join(f"t.{column}" for column in order)
    return [f"({columns}) > ({', '.join(map(str, last))})"] if last else []


def _first_matches(
    matches: list[SearchedKey],
    conditions: list[_Condition],
    order: list[str],
    last: tuple[int, ...],
    count: int,
) -> list[int]:
    """The ids of those that meet the conditions and follow `last`."""
    marks = set(map(attrgetter("marks"), matches))
    fitting = {each for each in marks if all(condition.holds(each) for condition in conditions)}
    place_of = attrgetter(*order, "key_id")
    places = (place_of(key) for key in matches if key.marks in fitting) if fitting else ()
    following = (place for place in places if place[:-1] > last)
    return [place[-1] for place in heapq.nsmallest(count, following)]
