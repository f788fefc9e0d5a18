"""The service's workers in this process, with message handlers that a test writes itself."""

import asyncio
import uuid
from collections import defaultdict
from contextlib import asynccontextmanager

from activities.workflow_client import temporal_id
from api.operations import jobs
from dragoman.service.store.projects import create_project
from dragoman.service.types.jobs import MessageType
from tests.support.replaying import unsealed
from tests.support.servers import environment, fresh_database, fresh_namespace, settings_from
from tests.support.service import QUICK_TIMING
from tests.support.waiting import eventually
from worker.connections import connect
from worker.service import run_workers

# Short, so that every test with a few steps crosses continue-as-new.
HISTORY_EVENTS = 60


@asynccontextmanager
async def open_workshop(servers, home):
    timing = QUICK_TIMING | {"history_events": HISTORY_EVENTS}
    with fresh_database(servers) as database_url, fresh_namespace(servers) as namespace:
        env = environment(servers, database_url, namespace, home)
        settings = settings_from(env | {"DRAGOMAN_TIMING": timing})
        async with connect(settings) as context, asyncio.TaskGroup() as tasks:
            workshop, stop = Workshop(context), asyncio.Event()
            handlers = dict.fromkeys(MessageType, workshop.handle)
            tasks.create_task(run_workers(context, stop, handlers))
            yield workshop
            stop.set()


class Workshop:
    def __init__(self, context):
        self.context = context
        self._benches = {}

    async def new_project(self, repository="/nowhere", **settings):
        account = f"account-{uuid.uuid4().hex[:8]}"
        settings = {"automatic_sessions": False, "poll_interval": 0} | settings
        project = await create_project(
            self.context.database,
            account,
            "app",
            repository,
            trusted_addresses=[repository],
            **settings,
        )
        self._benches[project.id] = Bench(self.context, project)
        return self._benches[project.id]

    async def handle(self, context, message):
        bench = self._benches[message.project.id]
        result = await bench.handlers[message.type](message)
        bench.handled.append(" ".join(filter(None, [message.type, message.locale])))
        return result


class Bench:
    """One project. `handlers` do nothing until replaced; `handled` lists their successes."""

    def __init__(self, context, project):
        self.context = context
        self.project = project
        self.handlers = defaultdict(lambda: _do_nothing)
        self.handled = []
        self.workflow = context.temporal.get_workflow_handle(temporal_id("project", project))

    async def start(self, job_type, *locales):
        return (await jobs.queue_job(self.context, self.project, job_type, locales)).id

    async def run(self, job_type, *locales):
        return await self.wait_for(await self.start(job_type, *locales))

    async def show(self, job_id):
        return await jobs.show_job(self.context, self.project, job_id)

    async def wait_for(self, job_id, status=None):
        """Until the job has this status, or else until it has ended."""

        async def found():
            job = await self.show(job_id)
            return job if job.status == status or (job.finished_at and not status) else None

        return await eventually(found, interval=0.05)

    async def histories(self):
        """Of each run of the project's workflow, oldest first."""
        found = [await self.workflow.fetch_history()]
        while run_id := _started(found[0]).continued_execution_run_id:
            handle = self.context.temporal.get_workflow_handle(self.workflow.id, run_id=run_id)
            found.insert(0, await handle.fetch_history())
        return [await unsealed(self.context.temporal, history) for history in found]


def _started(history):
    return history.events[0].workflow_execution_started_event_attributes


async def _do_nothing(message):
    return None
