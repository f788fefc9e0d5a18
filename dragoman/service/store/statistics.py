"""Figures over all projects, for monitoring."""

from dataclasses import dataclass

from dragoman.service.store.database import Database


@dataclass(frozen=True)
class Statistics:
    projects: int
    # By status.
    jobs: dict[str, int]
    sessions: dict[str, int]
    oldest_job_seconds: float
    input_tokens: int
    output_tokens: int
    cost: float


async def read_statistics(database: Database) -> Statistics:
    jobs = await database.fetch("SELECT status, count(*) FROM jobs GROUP BY status")
    sessions = await database.fetch("SELECT status, count(*) FROM sessions GROUP BY status")
    [totals] = await database.fetch(
        """SELECT (SELECT count(*) FROM projects WHERE deleted_at IS NULL) AS projects,
                  (SELECT coalesce(extract(epoch FROM now() - min(created_at)), 0)::float
                   FROM jobs WHERE finished_at IS NULL) AS oldest_job_seconds,
                  coalesce(sum(input_tokens), 0)::bigint AS input_tokens,
                  coalesce(sum(output_tokens), 0)::bigint AS output_tokens,
                  coalesce(sum(cost), 0) AS cost
           FROM sessions"""
    )
    return Statistics(
        jobs={row["status"]: row["count"] for row in jobs},
        sessions={row["status"]: row["count"] for row in sessions},
        **totals,
    )
