"""The one workflow of a project, which puts its work in order and never ends.

It moves to each new build in mid-run, so its saved histories must go on replaying.
"""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

from temporalio import workflow
from temporalio.common import RetryPolicy, VersioningBehavior
from temporalio.exceptions import ActivityError, CancelledError

from activities.converter import Summary
from activities.interfaces import (
    LANE_QUEUES,
    PROJECT_WORKFLOW,
    WORK_SIGNAL,
    Attempt,
    Backlog,
    Delivery,
    ProjectActivities,
    ProjectInput,
    QueuedMessage,
    TaskBatch,
)
from dragoman.service.types.jobs import Lane, ProjectTask
from workflows.crashes import TIMEOUTS, CrashCount

# Only a last resort: heartbeats notice a dead worker, and a live one ends an attempt that hangs.
ATTEMPT_TIMEOUT = timedelta(hours=3)
# For a database that went away. Other outages come back as a delay to wait for here.
RETRY = RetryPolicy(maximum_interval=timedelta(seconds=10), non_retryable_error_types=TIMEOUTS)
# In seconds, after an activity has failed.
LONGEST_BACKOFF = 60


# Python 3.12 changed the order in which waits end, so a history from before may not replay.
# Stuck, the workflow would hold up its project. Failed, it is started anew from the database.
@workflow.defn(
    name=PROJECT_WORKFLOW,
    versioning_behavior=VersioningBehavior.AUTO_UPGRADE,
    failure_exception_types=[workflow.NondeterminismError],
)
class ProjectWorkflow:
    @workflow.init
    def __init__(self, given: ProjectInput) -> None:
        self._project_id = given.project_id
        self._heartbeat_timeout = timedelta(seconds=given.timing.heartbeat_timeout)
        self._lanes: dict[Lane, dict[int, QueuedMessage]] = {lane: {} for lane in Lane}
        self._tasks: set[ProjectTask] = set()
        self._in_flight = 0
        self._is_closing = False
        self.add_work(given.backlog)

    @workflow.run
    async def run(self, given: ProjectInput) -> None:
        await asyncio.gather(
            *(self._run_lane(lane) for lane in Lane),
            self._run_tasks(),
            self._close_when_long(given.timing.history_events),
        )
        await workflow.wait_condition(workflow.all_handlers_finished)
        workflow.continue_as_new(replace(given, backlog=self.backlog()))

    @workflow.signal(name=WORK_SIGNAL)
    def add_work(self, work: Backlog) -> None:
        """A message may be announced again, even after it has finished. It is handled once."""
        for message in work.messages:
            self._lanes[message.type.lane][message.number] = message
        self._tasks.update(work.tasks)

    @workflow.query
    def backlog(self) -> Backlog:
        messages = [message for lane in self._lanes.values() for message in lane.values()]
        return Backlog(messages=messages, tasks=sorted(self._tasks))

    async def _run_lane(self, lane: Lane) -> None:
        queue = self._lanes[lane]
        failures, crashes = 0, CrashCount()
        while True:
            await workflow.wait_condition(lambda: self._is_closing or bool(queue))
            if self._is_closing:
                return
            # The oldest message holds the lane until it ends, so none can overtake a retry.
            message = queue[min(queue)]
            delivery = Delivery(self._project_id, message, crashes.give_up)
            attempt = await self._attempt(self._deliver(delivery), failures, crashes)
            if attempt.retry_after is None:
                failures, crashes = 0, CrashCount()
                del queue[message.number]
                self.add_work(Backlog(messages=attempt.following))
            else:
                failures += 1
                await self._pause(attempt.retry_after, f"retry {message.type}")

    async def _run_tasks(self) -> None:
        failures = 0
        while True:
            await workflow.wait_condition(lambda: self._is_closing or bool(self._tasks))
            if self._is_closing:
                return
            # Pushes that arrive from here on share the next round, which asks git afresh.
            tasks = sorted(self._tasks)
            batch = TaskBatch(project_id=self._project_id, tasks=tasks, failed_attempts=failures)
            self._tasks.clear()
            attempt = await self._attempt(self._do_tasks(batch), failures, CrashCount())
            if attempt.retry_after is None:
                failures = 0
            else:
                failures += 1
                self._tasks.update(batch.tasks)
                await self._pause(attempt.retry_after, "ask the repository again")

    async def _close_when_long(self, events: int) -> None:
        """Prefers a moment with no activity in flight, since all lanes wait for the slowest."""

        def is_due() -> bool:
            length = workflow.info().get_current_history_length()
            is_long = length >= events or workflow.info().is_continue_as_new_suggested()
            return is_long and (self._in_flight == 0 or length >= 2 * events)

        await workflow.wait_condition(is_due)
        self._is_closing = True

    async def _deliver(self, delivery: Delivery) -> Attempt:
        message = delivery.message
        return await workflow.execute_activity_method(
            ProjectActivities.deliver_message,
            delivery,
            task_queue=LANE_QUEUES[message.type.lane],
            summary=Summary(
                " ".join(filter(None, [message.type, message.locale, f"(job {message.job_id})"]))
            ),
            start_to_close_timeout=ATTEMPT_TIMEOUT,
            heartbeat_timeout=self._heartbeat_timeout,
            retry_policy=RETRY,
        )

    async def _do_tasks(self, batch: TaskBatch) -> Attempt:
        return await workflow.execute_activity_method(
            ProjectActivities.do_chores,
            batch,
            summary=Summary(", ".join(batch.tasks)),
            start_to_close_timeout=ATTEMPT_TIMEOUT,
            heartbeat_timeout=self._heartbeat_timeout,
            retry_policy=RETRY,
        )

    async def _attempt(
        self, activity: Awaitable[Attempt], failures: int, crashes: CrashCount
    ) -> Attempt:
        """No failure of an activity ends the workflow, since every other lane would end with it."""
        self._in_flight += 1
        try:
            return await activity
        except ActivityError as error:
            if isinstance(error.cause, CancelledError):
                raise
            crashes.add(error)
            return Attempt(retry_after=min(2**failures, LONGEST_BACKOFF))
        finally:
            self._in_flight -= 1

    async def _pause(self, seconds: float, summary: str) -> None:
        with suppress(TimeoutError):
            await workflow.wait_condition(
                lambda: self._is_closing, timeout=seconds, timeout_summary=Summary(summary)
            )
