"""How the project's workflow orders, retries and records messages."""

import asyncio

import asyncpg
import pytest
import pytest_asyncio
from temporalio import activity

from activities.interfaces import WORK_SIGNAL, Backlog
from activities.schedules import SWEEP_SCHEDULE
from activities.workflow_client import queued
from api.operations.access import Caller
from api.operations.jobs import cancel_job
from dragoman.model.failures import DragomanError, UnavailableError
from dragoman.model.timing import Timing
from dragoman.service.sessions.starting import ProjectTasks
from dragoman.service.store import jobs, projects
from dragoman.service.store.tokens import Role
from dragoman.service.types.actions import SyncAction
from dragoman.service.types.jobs import JobType, MessageType, PlannedMessage, ProjectTask, Trigger
from dragoman.service.types.refusals import ConflictError
from tests.support.waiting import eventually
from tests.support.workshop import open_workshop
from workflows import crashes

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def workshop(servers, tmp_path_factory):
    async with open_workshop(servers, tmp_path_factory.mktemp("home")) as opened:
        yield opened


@pytest_asyncio.fixture(loop_scope="module")
async def bench(workshop):
    return await workshop.new_project()


class Outage:
    """A handler that fails, for one locale or all, until it is told that the outage is over."""

    def __init__(self, locale=None):
        self.locale = locale
        self.is_over = False

    async def __call__(self, message):
        if not self.is_over and self.locale in (None, message.locale):
            raise UnavailableError("the object store is down")


async def store_unannounced(bench, job_type):
    async with bench.context.database.acquire() as connection:
        return (await jobs.create_job(connection, bench.project.id, job_type, Trigger.REQUEST)).id


async def test_a_retry_holds_its_lane_and_no_other(workshop, bench):
    bench.handlers[MessageType.CDN_UPLOAD] = outage = Outage("de")
    first = await bench.start(JobType.CDN_UPLOAD, "de")
    second = await bench.start(JobType.CDN_UPLOAD, "fr")

    [waiting] = (await bench.wait_for(first, "waiting")).messages
    assert waiting.error.message == "the object store is down"
    assert (await bench.run(JobType.SOURCE_SYNC)).status == "succeeded"
    neighbour = await workshop.new_project()
    assert (await neighbour.run(JobType.CDN_UPLOAD, "de")).status == "succeeded"
    assert (await bench.show(second)).status == "queued"

    outage.is_over = True
    await bench.wait_for(second, "succeeded")
    assert bench.handled == ["SYNC_START", "CDN_UPLOAD de", "CDN_UPLOAD fr"]
    done = await bench.show(first)
    assert (done.status, done.messages[0].error) == ("succeeded", None)
    assert [entry.action for entry in done.activity] == ["MESSAGE_WAITING"]


async def test_a_slow_message_delays_only_what_follows_from_it(bench):
    release = asyncio.Event()

    async def slow(message):
        await release.wait()

    bench.handlers[MessageType.SYNC_START] = bench.handlers[MessageType.REPO_ANALYSIS] = slow
    importing = await bench.start(JobType.INITIAL_IMPORT)
    analysing = await bench.start(JobType.REPO_ANALYSIS)
    await bench.wait_for(importing, "running")

    await bench.run(JobType.PUBLISH, "de")
    await bench.run(JobType.GLOSSARY_SYNC)
    assert bench.handled == ["PUBLISH_BATCH de", "CDN_UPLOAD de", "GLOSSARY_SYNC"]

    release.set()
    sync, setup = (await bench.wait_for(importing, "succeeded")).messages
    assert (setup.type, setup.producer) == ("CDN_SETUP", sync.id)
    assert setup.started_at >= sync.finished_at
    await bench.wait_for(analysing, "succeeded")


async def test_the_last_action_of_a_failed_job_says_where_it_stopped(bench):
    async def refuse(message):
        await message.log.record(SyncAction.SYNC_STARTED)
        await message.log.record(SyncAction.FILES_FETCHED, count=3)
        raise DragomanError("de.json:4: a \0 is out of place")

    bench.handlers[MessageType.SYNC_START] = refuse
    failed = await bench.run(JobType.INITIAL_IMPORT)

    cause = "de.json:4: a \N{REPLACEMENT CHARACTER} is out of place"
    assert (failed.status, failed.error.message) == ("failed", cause)
    assert [(each.attempts, each.error.message) for each in failed.messages] == [(1, cause)]
    assert failed.activity[-1].action == "MESSAGE_FAILED"
    assert failed.activity[-1].details == {
        "message": "SYNC_START",
        "cause": cause,
        "stopped_after": "FILES_FETCHED",
        "processed": {"count": 3},
    }
    assert (await bench.run(JobType.INCREMENTAL_SYNC)).status == "succeeded"


async def test_a_bug_fails_the_message_without_showing_its_text(bench):
    async def crash(message):
        raise KeyError("sk-secret")

    bench.handlers[MessageType.GLOSSARY_SYNC] = crash
    failed = await bench.run(JobType.GLOSSARY_SYNC)

    assert "KeyError" in failed.messages[0].error.message
    assert "sk-secret" not in repr(failed)


async def test_retries_and_redeliveries_repeat_no_action_and_no_follow_up(bench):
    faults = [UnavailableError("git is down"), ConnectionResetError()]

    async def flaky(message):
        await message.log.record(SyncAction.SYNC_STARTED)
        if faults:
            raise faults.pop()
        return [PlannedMessage(MessageType.GLOSSARY_SYNC), PlannedMessage(MessageType.CDN_MERGE)]

    bench.handlers[MessageType.REPO_PUSH_SYNC] = flaky
    done = await bench.run(JobType.INCREMENTAL_SYNC)
    await bench.workflow.signal(WORK_SIGNAL, Backlog(messages=list(map(queued, done.messages))))

    async def is_idle():
        return await bench.workflow.query("backlog", result_type=Backlog) == Backlog()

    await eventually(is_idle)
    assert await bench.show(done.id) == done
    assert sorted(bench.handled) == ["CDN_MERGE", "GLOSSARY_SYNC", "REPO_PUSH_SYNC"]
    assert [entry.action for entry in done.activity] == ["SYNC_STARTED", "MESSAGE_WAITING"]


async def test_order_survives_continue_as_new(bench):
    locales = [f"de-{number:03}" for number in range(15)]
    await bench.run(JobType.BATCH_PUBLISH, *locales)

    assert bench.handled == [f"PUBLISH_BATCH {locale}" for locale in locales]
    assert len(await bench.histories()) > 1


async def test_cancelling_a_waiting_job_frees_its_lane(bench):
    bench.handlers[MessageType.PUBLISH_BATCH] = Outage()
    stuck = await bench.start(JobType.PUBLISH, "de")
    behind = await bench.start(JobType.CDN_MERGE)
    await bench.wait_for(stuck, "waiting")

    await cancel_job(bench.context, bench.project, Caller("ann", None, Role.TRANSLATOR), stuck)

    await bench.wait_for(behind, "succeeded")
    cancelled = await bench.show(stuck)
    assert (cancelled.status, cancelled.activity[-1].action) == ("cancelled", "JOB_CANCELLED")
    assert bench.handled == ["CDN_MERGE"]


async def test_a_job_that_temporal_never_heard_of_keeps_its_place(bench):
    await store_unannounced(bench, JobType.CDN_SETUP)
    await bench.run(JobType.CDN_MERGE)
    assert bench.handled == ["CDN_SETUP", "CDN_MERGE"]


@pytest.mark.parametrize("error", ["read_only_sql_transaction", "data_corrupted"])
async def test_a_database_that_refuses_writes_delays_the_lanes_and_ends_none(bench, error):
    database = bench.context.database
    await bench.run(JobType.CDN_SETUP)
    await database.execute(
        f"""CREATE SEQUENCE refusals;
            CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS
                $$ BEGIN PERFORM nextval('refusals'); RAISE {error}; END $$;
            CREATE TRIGGER refuse BEFORE UPDATE ON messages EXECUTE FUNCTION refuse()"""
    )
    try:
        started = [await bench.start(kind) for kind in (JobType.CDN_MERGE, JobType.SOURCE_SYNC)]
        await eventually(lambda: database.fetchval("SELECT last_value >= 4 FROM refusals"))
    finally:
        await database.execute("DROP FUNCTION refuse CASCADE; DROP SEQUENCE refusals")

    for job_id in started:
        assert (await bench.wait_for(job_id)).status == "succeeded"
    query = f"WorkflowId = '{bench.workflow.id}' AND ExecutionStatus = 'Failed'"
    assert (await bench.context.temporal.count_workflows(query)).count == 0


async def test_tasks_that_fail_are_tried_again(bench, monkeypatch):
    faults, done = [asyncpg.DataCorruptedError("page 7")], []

    async def run(_, project, tasks):
        if faults:
            raise faults.pop()
        done.extend(tasks)

    monkeypatch.setattr(ProjectTasks, "run", run)
    await bench.context.workflows.notify(bench.project, ProjectTask.CHECK_PULL_REQUEST)
    await eventually(lambda: ProjectTask.CHECK_PULL_REQUEST in done)


@pytest.mark.parametrize("cause", ["ran out of time", "worker stopped"])
async def test_a_message_that_hangs_or_kills_its_worker_is_given_up(bench, monkeypatch, cause):
    async def hang(message):
        await asyncio.Event().wait()

    if cause == "ran out of time":
        monkeypatch.setattr(Timing, "longest_step", 1)
    else:
        monkeypatch.setattr(activity, "heartbeat", lambda: None)
        monkeypatch.setattr(crashes, "MOST_CRASHES", 1)
    bench.handlers[MessageType.CDN_SETUP] = hang
    job = await bench.run(JobType.CDN_SETUP)
    monkeypatch.undo()

    assert job.status == "failed" and cause in job.error.message
    assert (await bench.run(JobType.CDN_MERGE)).status == "succeeded"


async def test_requests_are_refused_past_the_limit_of_unfinished_jobs(bench, monkeypatch):
    monkeypatch.setattr(jobs, "MOST_UNFINISHED", 1)
    bench.handlers[MessageType.CDN_MERGE] = outage = Outage()
    await bench.start(JobType.CDN_MERGE)
    with pytest.raises(ConflictError, match="unfinished"):
        await bench.start(JobType.FULL_SYNC)
    outage.is_over = True


async def test_the_sweep_resumes_what_a_dead_process_left(workshop, bench):
    context = workshop.context
    await bench.run(JobType.CDN_SETUP)
    await bench.workflow.terminate()
    lost = await store_unannounced(bench, JobType.CDN_MERGE)
    deleted = await workshop.new_project()
    await projects.mark_deleted(context.database, deleted.project.id)
    unscheduled = await workshop.new_project(poll_interval=86400)

    async def is_tidy():
        await context.temporal.get_schedule_handle(SWEEP_SCHEDULE).trigger()
        undeleted = await projects.deleted_projects(context.database)
        return not (undeleted or await projects.unscheduled_projects(context.database))

    await eventually(is_tidy, interval=0.5)
    await bench.wait_for(lost, "succeeded")
    assert deleted.handled == ["CDN_CLEANUP"]
    name = f"poll/{unscheduled.project.slug}/{unscheduled.project.id}"
    schedule = (await context.temporal.get_schedule_handle(name).describe()).schedule
    assert schedule.spec.intervals[0].every.total_seconds() == 86400


async def test_pushes_share_a_sync_only_until_it_begins(bench):
    async def push(delivery):
        async with bench.context.database.acquire() as connection:
            return await jobs.accept_delivery(connection, bench.project.id, delivery)

    first = await push("one")
    assert await push("two") == first
    assert await push("one") is None

    bench.handlers[MessageType.REPO_PUSH_SYNC] = outage = Outage()
    await bench.run(JobType.CDN_MERGE)
    await bench.wait_for(first, "waiting")
    assert await push("three") not in (first, None)
    outage.is_over = True


async def test_each_lane_has_its_own_queue_on_which_projects_take_turns(bench):
    seen = []

    async def look(message):
        seen.append((activity.info().task_queue, activity.info().priority.fairness_key))

    bench.handlers.default_factory = lambda: look
    for job_type in ("source_sync", "cdn_merge", "context_analysis", "glossary_sync"):
        await bench.run(JobType(job_type))

    queues = ("sync", "publication", "analysis", "glossary")
    assert seen == [(queue, f"project-{bench.project.id}") for queue in queues]
