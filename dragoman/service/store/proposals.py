"""Terms and context that an analysis proposes. They have no effect until someone accepts them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from asyncpg import Record

from dragoman.service.store.database import Connection, Database
from dragoman.service.store.json_values import to_json
from dragoman.service.store.paging import PageRequest, ResultPage, page_of
from dragoman.service.types.jobs import JobType
from dragoman.service.types.refusals import ConflictError


class StaleProposalError(ConflictError):
    def __init__(self) -> None:
        super().__init__(
            "nothing was decided, because a proposal is no longer open: "
            "someone decided on it, or an analysis has replaced it"
        )


class ProposalKind(StrEnum):
    TERM = "term"
    CONTEXT = "context"


@dataclass(frozen=True)
class Proposal:
    kind: ProposalKind
    # The source term, or the context.
    text: str
    # Of a term, by locale.
    translations: dict[str, str]
    reason: str


@dataclass(frozen=True)
class ProposalRow(Proposal):
    id: int
    origin: JobType
    created_at: datetime


async def replace_proposals(
    connection: Connection, project_id: int, origin: JobType, proposals: Sequence[Proposal]
) -> list[ProposalRow]:
    """Gives this analysis's open ones. None is made again that was decided, in any letter case.

    An id stands for what was proposed, so one that is made again keeps it only if it is the same.
    """
    query = "SELECT kind, text FROM proposals WHERE project_id = $1 AND decided"
    decided = {(kind, text.casefold()) for kind, text in await connection.fetch(query, project_id)}
    proposals = [each for each in proposals if (each.kind, each.text.casefold()) not in decided]
    await connection.execute(
        """DELETE FROM proposals
           WHERE project_id = $1 AND origin = $2 AND NOT decided AND (text, translations) NOT IN (
               SELECT * FROM jsonb_to_recordset($3) AS given (text text, translations jsonb)
           )""",
        project_id,
        origin,
        to_json(proposals),
    )
    rows = await connection.fetch(
        """INSERT INTO proposals AS held (project_id, origin, kind, text, translations, reason)
           SELECT $1, $2, * FROM jsonb_to_recordset($3)
               AS given (kind text, text text, translations jsonb, reason text)
           ON CONFLICT (project_id, kind, md5(text))
           DO UPDATE SET reason = excluded.reason
           WHERE NOT held.decided AND held.origin = excluded.origin
           RETURNING *""",
        project_id,
        origin,
        to_json(proposals),
    )
    return [_proposal(row) for row in rows]


async def list_proposals(
    database: Database, project_id: int, kind: ProposalKind | None, page: PageRequest
) -> ResultPage[ProposalRow]:
    """The open ones, oldest first."""
    rows = await database.fetch(
        """SELECT * FROM proposals
           WHERE project_id = $1 AND NOT decided AND ($2::text IS NULL OR kind = $2) AND id > $3
           ORDER BY id LIMIT $4""",
        project_id,
        kind,
        page.after or 0,
        page.rows,
    )
    return page_of(rows, page, _proposal)


async def decide_proposals(
    connection: Connection, project_id: int, ids: Collection[int]
) -> list[ProposalRow]:
    """In a transaction, this closes all of them or none."""
    rows = await connection.fetch(
        """UPDATE proposals SET decided = true
           WHERE project_id = $1 AND id = ANY($2::bigint[]) AND NOT decided RETURNING *""",
        project_id,
        list(ids),
    )
    if set(ids) - {row["id"] for row in rows}:
        raise StaleProposalError
    return [_proposal(row) for row in rows]


def _proposal(row: Record) -> ProposalRow:
    return ProposalRow(
        ProposalKind(row["kind"]),
        row["text"],
        dict(sorted(row["translations"].items())),
        row["reason"],
        row["id"],
        JobType(row["origin"]),
        row["created_at"],
    )
