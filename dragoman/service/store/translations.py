"""Loads and saves translations in bulk. Callers hold the lock of `changing_keys`."""

from collections.abc import Collection, Mapping
from datetime import datetime

from dragoman.service.store.database import Connection
from dragoman.service.types.translations import REPOSITORY, Conflict, State, Text, Translation

_STAGE, _IN_FLIGHT = map(Translation._fields.index, ("stage", "in_flight"))
_STATES = {state.value: state for state in State}

# One JSON value for all rows: decoding it costs a fraction of decoding each column.
_LOAD = """
SELECT json_agg(json_build_array(
    t.value, t.stage, t.source_digest, t.made_for, t.author, t.edited, t.base, t.proposed,
    t.proposed_by_model, t.in_flight, t.released, t.suggestion, t.doubt, t.suggestion_doubt,
    x.repository, x.ancestor, t.key_id
))
FROM translations t LEFT JOIN conflicts x USING (key_id, locale)
WHERE t.locale = $1 AND t.key_id = ANY($2)
"""

_ADOPTED = """
SELECT json_agg(json_build_array(t.key_id, t.source_digest, t.value))
FROM translations t
WHERE t.locale = $1 AND t.key_id = ANY($2) AND t.stage = $3 AND t.author = $4
  AND t.made_for = t.source_digest AND t.base = t.value AND t.released = t.value
  AND NOT (t.edited OR t.proposed_by_model) AND t.proposed IS NULL AND t.in_flight = '[]'
  AND t.suggestion IS NULL AND t.doubt = '' AND t.suggestion_doubt = ''
  AND t.key_id NOT IN (SELECT key_id FROM conflicts WHERE locale = $1)
"""

_ADD = """
INSERT INTO translations (
    key_id, locale, value, stage, source_digest, made_for, author, edited, base,
    proposed, proposed_by_model, in_flight, released, suggestion, doubt, suggestion_doubt
)
SELECT (t->0)::bigint, $1, nullif(t->1, 'null'), t->>2, t->>3, t->>4, t->>5, (t->6)::boolean,
       nullif(t->7, 'null'), nullif(t->8, 'null'), (t->9)::boolean, t->10,
       nullif(t->11, 'null'), nullif(t->12, 'null'), t->>13, t->>14
FROM jsonb_array_elements($2) AS t
"""

_SAVE = f"""{_ADD}
ON CONFLICT (key_id, locale) DO UPDATE
SET value = excluded.value, stage = excluded.stage, source_digest = excluded.source_digest,
    made_for = excluded.made_for, author = excluded.author, edited = excluded.edited,
    base = excluded.base, proposed = excluded.proposed,
    proposed_by_model = excluded.proposed_by_model, in_flight = excluded.in_flight,
    released = excluded.released, suggestion = excluded.suggestion, doubt = excluded.doubt,
    suggestion_doubt = excluded.suggestion_doubt
"""


async def load_translations(
    connection: Connection, locale: str, key_ids: Collection[int]
) -> dict[int, Translation]:
    rows = await connection.fetchval(_LOAD, locale, list(key_ids))
    loaded = {}
    for row in rows or ():
        key_id, ancestor = row.pop(), row.pop()
        row[_STAGE], row[_IN_FLIGHT] = _STATES[row[_STAGE]], tuple(row[_IN_FLIGHT])
        if row[-1] is not None:
            row[-1] = Conflict(ancestor, row[-1])
        loaded[key_id] = Translation._make(row)
    return loaded


async def read_adopted(
    connection: Connection, locale: str, key_ids: Collection[int]
) -> dict[int, tuple[str, Text]]:
    """The source's digest and the value, where all is as an import leaves a person's text."""
    rows = await connection.fetchval(_ADOPTED, locale, list(key_ids), State.APPROVED, REPOSITORY)
    return {key_id: (source_digest, value) for key_id, source_digest, value in rows or ()}


async def read_unsettled(connection: Connection, catalog_id: int, locale: str) -> set[int]:
    """The ids of keys that have more to them than the default branch's value, which is served."""
    rows = await connection.fetch(
        """SELECT key_id FROM live_translations WHERE catalog_id = $1 AND locale = $2
           AND (edited OR proposed IS NOT NULL OR released IS DISTINCT FROM base)""",
        catalog_id,
        locale,
    )
    return {row["key_id"] for row in rows}


async def read_leaving_keys(
    connection: Connection, project_id: int, leaving: Collection[int], kept: Collection[str]
) -> dict[tuple[int, str], dict[str, int]]:
    """By catalog id and locale: the names and ids of the `leaving` keys that have a translation.

    Also of those with an unmerged edit that are in no catalog that is `kept`.
    """
    rows = await connection.fetch(
        """SELECT c.id, t.locale, jsonb_object_agg(k.name, k.id)
           FROM catalogs c JOIN keys k ON k.catalog_id = c.id JOIN translations t ON t.key_id = k.id
           WHERE c.project_id = $1 AND NOT k.retired
             AND (k.id = ANY($2) OR (t.edited AND c.path <> ALL($3)))
           GROUP BY c.id, t.locale""",
        project_id,
        list(leaving),
        list(kept),
    )
    return {(catalog_id, locale): keys for catalog_id, locale, keys in rows}


async def add_translations(
    connection: Connection, locale: str, translations: Mapping[int, Translation]
) -> None:
    """For keys that have none in this locale, which is a fifth quicker than saving them."""
    if translations:
        await connection.execute(_ADD, locale, _rows(translations))


async def save_translations(
    connection: Connection, locale: str, translations: Mapping[int, Translation]
) -> None:
    """Closes the conflicts that these no longer have. `open_conflicts` records new ones."""
    if not translations:
        return
    await connection.execute(_SAVE, locale, _rows(translations))
    await connection.execute(
        "DELETE FROM conflicts WHERE locale = $1 AND key_id = ANY($2)",
        locale,
        [key_id for key_id, translation in translations.items() if translation.conflict is None],
    )


async def open_conflicts(
    connection: Connection, locale: str, conflicts: Mapping[int, Conflict], changed_at: datetime
) -> None:
    """A conflict whose repository side changed gets a new id, so nobody resolves it unseen."""
    await connection.execute(
        """INSERT INTO conflicts (key_id, locale, ancestor, repository, repository_changed_at)
           SELECT (x->0)::bigint, $1, nullif(x->1, 'null'), x->2, $3
           FROM jsonb_array_elements($2) AS x
           ON CONFLICT (key_id, locale) DO UPDATE
           SET id = DEFAULT, repository = excluded.repository, repository_changed_at = $3""",
        locale,
        [(key_id, *conflict) for key_id, conflict in conflicts.items()],
        changed_at,
    )


def _rows(translations: Mapping[int, Translation]) -> list[tuple[object, ...]]:
    """Without the conflicts, which have a table of their own."""
    return [(key_id, *translation[:-1]) for key_id, translation in translations.items()]
