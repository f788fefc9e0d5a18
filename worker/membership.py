"""A worker's part in its release: it holds a lease, makes its build current, and drains."""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from temporalio.client import ScheduleOverlapPolicy

from activities.context import Context
from activities.guard import OUTAGES
from activities.schedules import RECOVERY_SCHEDULE
from dragoman.model.failures import UnavailableError
from dragoman.service.releases.election import elect
from dragoman.service.releases.errors import ClusterError
from dragoman.service.releases.rollouts import RolledOut
from dragoman.service.store import releases
from dragoman.service.store.releases import LiveWorker
from worker.process import sleep_unless
from worker.versioning import count_own_sessions, current_build, make_current

if TYPE_CHECKING:
    from dragoman.service.releases.cluster import Cluster

RENEWALS_PER_LEASE = 6
# In DRAGOMAN_HOME. It exists once the worker has registered, and is touched while it runs.
PULSE_FILE = "worker-pulse"

logger = logging.getLogger(__name__)


class Membership:
    def __init__(self, context: Context, cluster: "Cluster | None") -> None:
        self._context = context
        self._cluster = cluster if context.settings.has_release_identity else None
        self._worker = LiveWorker(secrets.token_hex(8), context.build_id, is_draining=False)
        self._lease = context.settings.timing.worker_lease
        self._interval = self._lease / RENEWALS_PER_LEASE

    @asynccontextmanager
    async def registered(self) -> AsyncIterator[None]:
        if self._cluster:
            with _logging_cluster_errors():
                await self._cluster.check_own_image()
        await self._register()
        renewing = asyncio.create_task(self._keep_renewing())
        try:
            yield
        finally:
            renewing.cancel()
            with _logging_outages():
                await self._renew(lease=0)

    async def serve(self, stop: asyncio.Event, on_connect: Callable[[], Awaitable[None]]) -> None:
        """Returns when the worker has been asked to stop and its build can do without it.

        `on_connect` is called at the start, and again whenever the servers are back from an outage.
        """
        is_new, is_connected = True, False
        while not stop.is_set():
            was_connected, is_connected = is_connected, False
            with _logging_outages():
                if not was_connected:
                    await on_connect()
                await self._become_current_if_elected(is_new)
                is_new, is_connected = False, True
            await sleep_unless(stop, self._interval)
        self._worker = replace(self._worker, is_draining=True)
        with _logging_outages():
            await self._renew(self._lease)
            await self._drain()

    async def _register(self) -> None:
        """No worker may poll before its lease stands, so an outage at this moment is waited out."""
        while True:
            with _logging_outages():
                await self._renew(self._lease)
                return
            await asyncio.sleep(min(self._interval, 1.0))

    async def _keep_renewing(self) -> None:
        home = self._context.settings.home
        while True:
            with suppress(OSError):
                home.mkdir(parents=True, exist_ok=True)
                (home / PULSE_FILE).touch()
            await asyncio.sleep(self._interval)
            with _logging_outages():
                await self._renew(self._lease)

    async def _renew(self, lease: float) -> None:
        await releases.renew_worker(self._context.database, self._worker, lease)

    async def _become_current_if_elected(self, is_new: bool) -> None:
        context, own = self._context, self._context.build_id
        current = await current_build(context)
        if own == current:
            if await releases.remove_expired_workers(context.database):
                await self._trigger_recovery()
        elif own == await self._elected(current, is_new):
            await make_current(context)
            if current:
                await self._trigger_recovery()

    async def _trigger_recovery(self) -> None:
        """Sessions whose engine has lost its workers need not wait for the next tick."""
        schedule = self._context.temporal.get_schedule_handle(RECOVERY_SCHEDULE)
        await schedule.trigger(overlap=ScheduleOverlapPolicy.BUFFER_ONE)

    async def _elected(self, current: str | None, is_new: bool) -> str | None:
        workers = await releases.live_workers(self._context.database)
        serving = [worker.build_id for worker in workers if not worker.is_draining]
        newcomer = self._context.build_id if is_new and not self._cluster else None
        return elect(current, serving, rolled_out=await self._rolled_out(), newcomer=newcomer)

    async def _rolled_out(self) -> str | None:
        with _logging_cluster_errors():
            if self._cluster and isinstance(rollout := await self._cluster.rollout(), RolledOut):
                return rollout.digest
        return None

    async def _drain(self) -> None:
        if count := await self._sessions_to_finish():
            logger.warning(
                "Staying until this engine's sessions end (%d). Signal again to stop now; "
                "they will then be continued on the current release.",
                count,
            )
        while count:
            await asyncio.sleep(self._interval)
            with _logging_outages():
                count = await self._sessions_to_finish()

    async def _sessions_to_finish(self) -> int:
        """Those that only this worker can finish, now that another build is there for new work.

        With no other build this is a plain stop or restart, and sessions wait for what follows.
        """
        if self._cluster:
            return 0
        workers = await releases.live_workers(self._context.database)
        serving = {worker.build_id for worker in workers if not worker.is_draining}
        if not serving or self._context.build_id in serving:
            return 0
        return await count_own_sessions(self._context)


@contextmanager
def _logging_outages() -> Iterator[None]:
    try:
        yield
    except (*OUTAGES, UnavailableError) as error:
        logger.warning("Cannot reach a server: %s", error)


@contextmanager
def _logging_cluster_errors() -> Iterator[None]:
    try:
        yield
    except ClusterError as error:
        logger.error("%s", error)
