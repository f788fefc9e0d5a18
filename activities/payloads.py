"""Keeps large payloads in PostgreSQL, with only a reference in the workflow's history."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import TypeVar

from temporalio.api.common.v1 import Payload
from temporalio.converter import (
    StorageDriver,
    StorageDriverClaim,
    StorageDriverRetrieveContext,
    StorageDriverStoreContext,
)

from activities.context import Context
from activities.guard import OUTAGES
from activities.search_attributes import PROJECT, quoted
from dragoman.model.failures import DragomanError
from dragoman.service.store import payloads as store
from dragoman.service.store.database import Database

# A successor reads its predecessor's progress from the history, for up to seven days.
HISTORY_RETENTION = timedelta(days=8)
OUTAGE_LIMIT = 30.0

T = TypeVar("T")


class PostgresPayloads(StorageDriver):
    def __init__(self, database: Database) -> None:
        self._database = database

    def name(self) -> str:
        return "postgres"

    async def store(
        self, context: StorageDriverStoreContext, payloads: Sequence[Payload]
    ) -> list[StorageDriverClaim]:
        target = context.target
        namespace = target.namespace if target else context.namespace
        workflow_id = target.id if target else None
        claims = []
        for payload in payloads:
            data = payload.SerializeToString(deterministic=True)
            name = await _retrying(
                partial(
                    store.store_payload, self._database, namespace or "", workflow_id or "", data
                )
            )
            claims.append(StorageDriverClaim({"digest": name}))
        return claims

    async def retrieve(
        self, context: StorageDriverRetrieveContext, claims: Sequence[StorageDriverClaim]
    ) -> list[Payload]:
        names = [claim.claim_data["digest"] for claim in claims]
        found = await _retrying(partial(store.read_payloads, self._database, names))
        if missing := [name for name in names if name not in found]:
            raise DragomanError(f"the payload {missing[0]} is not in this database")
        return [Payload.FromString(found[name]) for name in names]


async def _retrying(query: Callable[[], Awaitable[T]]) -> T:
    """Waits out a restart of PostgreSQL: a result that is not stored has to be made again."""
    deadline = time.monotonic() + OUTAGE_LIMIT
    while time.monotonic() < deadline:
        try:
            return await query()
        except OUTAGES:
            await asyncio.sleep(0.25)
    return await query()


async def delete_expired_payloads(context: Context, now: datetime) -> int:
    """Deletes what no history that Temporal still keeps can refer to, and says how many."""
    namespace = context.temporal.namespace
    old = now - HISTORY_RETENTION
    for workflow_id in await store.workflows_storing_before(context.database, namespace, old):
        runs = context.temporal.list_workflows(f"WorkflowId = {quoted(workflow_id)}")
        oldest = min([run.start_time async for run in runs], default=now)
        # A run also refers to what is older than itself: its input, or the run it was reset from.
        cutoff = oldest - HISTORY_RETENTION
        await store.release_payloads(context.database, namespace, workflow_id, cutoff)
    return await store.delete_unused_payloads(context.database)


async def delete_project_payloads(context: Context, slug: str) -> int:
    """Call this once the project's workflows have ended: their histories become unreadable."""
    namespace = context.temporal.namespace
    runs = context.temporal.list_workflows(f"{PROJECT.name} = {quoted(slug)}")
    for workflow_id in {run.id async for run in runs}:
        await store.release_payloads(context.database, namespace, workflow_id, datetime.now(UTC))
    return await store.delete_unused_payloads(context.database)
