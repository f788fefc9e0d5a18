"""What a client without the key sees and achieves, and what outlives an upgrade."""

import asyncio
import subprocess
from contextlib import asynccontextmanager
from datetime import timedelta

import pytest
from pydantic import SecretStr
from temporalio import activity, workflow
from temporalio.client import Client, WorkflowFailureError, WorkflowUpdateFailedError
from temporalio.common import RetryPolicy
from temporalio.exceptions import ActivityError, ApplicationError
from temporalio.worker import UnsandboxedWorkflowRunner, Worker

from activities.converter import Summary
from activities.schedules import ensure_schedule
from activities.sealing import trusted_events
from api.operations.access import Caller
from api.operations.credentials import reseal_all
from dragoman.model.failures import ConfigError
from dragoman.service.store.projects import create_project
from dragoman.service.store.tokens import Role
from tests.support.processes import clean_env
from tests.support.programs import program
from tests.support.waiting import eventually
from worker.connections import connect, prepare_servers

TEXT = "confidential"
QUEUE = "notes"


@activity.defn
async def reject(text: str) -> None:
    activity.heartbeat(text)
    raise ApplicationError(text, text) from ValueError(text)


@workflow.defn
class Notebook:
    """Collects texts until one is "end"."""

    @workflow.init
    def __init__(self, first: str) -> None:
        self.notes = [first]

    @workflow.run
    async def run(self, first: str) -> list[str]:
        try:
            await workflow.execute_activity(
                reject,
                first,
                summary=Summary("docs/a.md"),
                start_to_close_timeout=timedelta(minutes=1),
                retry_policy=RetryPolicy(maximum_attempts=1),
            )
        except ActivityError as error:
            assert error.cause.message == first
        await workflow.wait_condition(lambda: "end" in self.notes)
        return self.notes

    @workflow.signal
    def note(self, text: str) -> None:
        self.notes.append(text)

    @workflow.update
    def amend(self, text: str) -> None:
        self.notes.append(text)

    @workflow.query
    def read(self) -> list[str]:
        return self.notes


@workflow.defn
class Delegate:
    @workflow.run
    async def run(self, text: str) -> str:
        return await workflow.execute_activity(
            "answer", task_queue="elsewhere", start_to_close_timeout=timedelta(minutes=1)
        )


def worker(client):
    return Worker(
        client,
        task_queue=QUEUE,
        workflows=[Notebook, Delegate],
        activities=[reject],
        workflow_runner=UnsandboxedWorkflowRunner(),
        # Each task replays the history, as on another worker.
        max_cached_workflows=0,
    )


@asynccontextmanager
async def working(settings, **changes):
    async with connect(settings.model_copy(update=changes)) as context, worker(context.temporal):
        yield context.temporal


@pytest.fixture
async def keyless(servers, namespace):
    """Any user of the machine, or a release without sealing."""
    return await Client.connect(servers.temporal_address, namespace=namespace)


async def start(client, text=TEXT, name="notebook"):
    return await client.start_workflow(Notebook.run, text, id=name, task_queue=QUEUE)


async def finish(client, name="notebook"):
    handle = client.get_workflow_handle(name)
    await handle.signal("note", "end")
    return await handle.result()


async def raw_history(client, name="notebook"):
    history = await client.get_workflow_handle(name).fetch_history()
    return b"".join(event.SerializeToString() for event in history.events)


async def test_temporal_is_given_no_text_but_summaries(context, keyless):
    async with worker(context.temporal):
        handle = await start(context.temporal)
        await handle.execute_update("amend", TEXT)
        with pytest.raises(KeyError, match="binary/encrypted"):
            await keyless.get_workflow_handle("notebook").query("read")
        await handle.signal("note", TEXT * 4000)
        assert await finish(context.temporal) == [TEXT, TEXT, TEXT * 4000, "end"]
    await ensure_schedule(context, "hourly", "Notebook", 3600, [TEXT])
    schedule = await keyless.get_schedule_handle("hourly").describe()
    stored = await context.database.fetch("SELECT data FROM payloads")
    history = await raw_history(keyless)
    assert stored and b"docs/a.md" in history
    for data in [
        history,
        schedule.raw_description.SerializeToString(),
        *(row[0] for row in stored),
    ]:
        assert TEXT.encode() not in data


async def test_unsealed_input_is_refused_and_harms_no_running_workflow(context, keyless):
    async with worker(context.temporal):
        await start(keyless, name="unsealed")
        with pytest.raises(WorkflowFailureError) as failed:
            await context.temporal.get_workflow_handle("unsealed").result()
        assert "not sealed" in failed.value.cause.message

        await start(context.temporal)
        await keyless.get_workflow_handle("notebook").signal("note", "unsealed")
        with pytest.raises(WorkflowUpdateFailedError):
            await keyless.get_workflow_handle("notebook").execute_update("amend", "unsealed")
        assert await finish(context.temporal) == [TEXT, "end"]


async def test_an_unsealed_result_is_neither_used_nor_inherited(context, keyless):
    @activity.defn
    async def answer() -> str:
        return "unsealed"

    client = context.temporal
    async with worker(client), Worker(keyless, task_queue="elsewhere", activities=[answer]):
        handle = await client.start_workflow(Delegate.run, TEXT, id="asking", task_queue=QUEUE)
        with pytest.raises(WorkflowFailureError):
            await handle.result()
    trusted = [str(event) async for event in trusted_events(client, handle)]
    assert len(trusted) == len((await handle.fetch_history()).events) - 1
    assert not any("activity_task_completed" in event for event in trusted)


async def test_workflows_go_on_when_sealing_is_turned_off_and_on(settings, keyless):
    async with working(settings) as client:
        await start(client, name="sealed")
    async with working(settings, seal_payloads=False) as client:
        await start(keyless, name="by hand")
        assert await finish(keyless, "by hand") == [TEXT, "end"]
        assert await finish(client, "sealed") == [TEXT, "end"]
        await start(client)
        server = ["--address", settings.temporal_address, "--namespace", client.namespace]
        show = [program("temporal"), "workflow", "show", "--detailed", "-w", "notebook", *server]
        assert TEXT.encode() in await asyncio.to_thread(
            subprocess.check_output, show, env=clean_env({})
        )
    async with working(settings) as client:
        assert await finish(client) == [TEXT, "end"]


@pytest.mark.parametrize("was_rolled_back", [False, True])
async def test_sealing_waits_for_older_workers_and_lets_their_workflows_finish(
    settings, database, keyless, was_rolled_back
):
    if was_rolled_back:
        async with connect(settings):
            pass
    await create_project(database, "acme", "docs", "https://example.com/docs.git", forge="git")
    await database.execute(
        """INSERT INTO releases VALUES ('old');
           INSERT INTO workers VALUES ('old', 'old', false, now() + interval '1 hour');
           UPDATE projects SET scheduled_interval = 60"""
    )
    async with connect(settings) as context:
        async with worker(keyless):
            handle = await start(keyless)
            await context.temporal.get_workflow_handle("notebook").signal("note", "from a new API")

            async def has_rejected():
                return b"ValueError" in await raw_history(keyless)

            await eventually(has_rejected)
            assert await handle.query("read") == [TEXT, "from a new API"]
        await database.execute("UPDATE workers SET expires_at = now()")
        async with worker(context.temporal):
            await start(context.temporal, name="new")
            await handle.signal("note", "from an old runner")
            notes = await finish(context.temporal)
            assert notes == [TEXT, "from a new API", "from an old runner", "end"]
    assert TEXT.encode() not in await raw_history(keyless, "new")
    assert await database.fetchval("SELECT scheduled_interval IS NULL FROM projects")


async def test_histories_outlive_the_secret_key(settings, database):
    # As `translate` does it, with a database of the user's own.
    async with working(settings, secret_key=None) as client:
        await start(client)
    key = await database.fetchval("SELECT payload_key FROM sealing")
    async with connect(settings.model_copy(update={"secret_key": SecretStr("old")})):
        assert await database.fetchval("SELECT payload_key FROM sealing") != key
    for wrong in (None, SecretStr("new")):
        lacking = settings.model_copy(update={"secret_key": wrong})
        await prepare_servers(lacking)
        with pytest.raises(ConfigError, match="DRAGOMAN_SECRET_KEY lacks"):
            async with connect(lacking):
                pass
    async with connect(settings.model_copy(update={"secret_key": SecretStr("new,old")})) as context:
        await reseal_all(context, Caller("administrator", None, Role.ADMINISTRATOR))
    settings.secret_key_file.write_text("new\n")
    async with working(settings, secret_key=None) as client:
        assert await finish(client) == [TEXT, "end"]
