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

from activities.converter import Summary
from activities.projects.chores import ChoreActivities
from activities.projects.data import (
    LANE_QUEUES,
    PROJECT_WORKFLOW,
    WORK_SIGNAL,
    Attempt,
    Backlog,
    Chore,
    Delivery,
    Errand,
    ProjectInput,
    QueuedMessage,
)
from activities.projects.messages import MessageActivities
from dragoman.service.types.jobs import Lane

ATTEMPT_TIMEOUT = timedelta(hours=1)
# For a worker or database that went away. Other outages come back as a delay to wait for here.
RETRY = RetryPolicy(maximum_interval=timedelta(seconds=10))


@workflow.defn(name=PROJECT_WORKFLOW, versioning_behavior=VersioningBehavior.AUTO_UPGRADE)
class ProjectWorkflow:
    @workflow.init
    def __init__(self, given: ProjectInput) -> None:
        self._project_id = given.project_id
        self._heartbeat_timeout = timedelta(seconds=given.timing.heartbeat_timeout)
        self._lanes: dict[Lane, dict[int, QueuedMessage]] = {lane: {} for lane in Lane}
        self._chores: set[Chore] = set()
        self._in_flight = 0
        self._is_closing = False
        self.add_work(given.backlog)

    @workflow.run
    async def run(self, given: ProjectInput) -> None:
        await asyncio.gather(
            *(self._run_lane(lane) for lane in Lane),
            self._run_chores(),
            self._close_when_long(given.timing.history_events),
        )
        await workflow.wait_condition(workflow.all_handlers_finished)
        workflow.continue_as_new(replace(given, backlog=self.backlog()))

    @workflow.signal(name=WORK_SIGNAL)
    def add_work(self, work: Backlog) -> None:
        """A message may be announced again, even after it has finished. It then does nothing."""
        for message in work.messages:
            self._lanes[message.type.lane][message.number] = message
        self._chores.update(work.chores)

    @workflow.query
    def backlog(self) -> Backlog:
        messages = [message for lane in self._lanes.values() for message in lane.values()]
        return Backlog(messages, sorted(self._chores))

    async def _run_lane(self, lane: Lane) -> None:
        queue = self._lanes[lane]
        while True:
            await workflow.wait_condition(lambda: self._is_closing or bool(queue))
            if self._is_closing:
                return
            # The oldest message holds the lane until it ends, so none can overtake a retry.
            message = queue[min(queue)]
            attempt = await self._track(self._deliver(message))
            if attempt.retry_after is None:
                del queue[message.number]
                self.add_work(Backlog(attempt.following))
            else:
                await self._pause(attempt.retry_after, f"retry {message.type}")

    async def _run_chores(self) -> None:
        setbacks = 0
        while True:
            await workflow.wait_condition(lambda: self._is_closing or bool(self._chores))
            if self._is_closing:
                return
            # Pushes that arrive from here on share the next round, which asks git afresh.
            errand = Errand(self._project_id, sorted(self._chores), setbacks)
            self._chores.clear()
            attempt = await self._track(self._do_chores(errand))
            if attempt.retry_after is None:
                setbacks = 0
            else:
                setbacks += 1
                self._chores.update(errand.chores)
                await self._pause(attempt.retry_after, "ask the repository again")

    async def _close_when_long(self, events: int) -> None:
        """Waits for a quiet moment, so that no lane has to stand still for a slow one."""

        def is_due() -> bool:
            length = workflow.info().get_current_history_length()
            is_long = length >= events or workflow.info().is_continue_as_new_suggested()
            return is_long and (self._in_flight == 0 or length >= 2 * events)

        await workflow.wait_condition(is_due)
        self._is_closing = True

    async def _deliver(self, message: QueuedMessage) -> Attempt:
        return await workflow.execute_activity_method(
            MessageActivities.deliver_message,
            Delivery(self._project_id, message),
            task_queue=LANE_QUEUES[message.type.lane],
            summary=Summary(
                " ".join(filter(None, [message.type, message.locale, f"(job {message.job_id})"]))
            ),
            start_to_close_timeout=ATTEMPT_TIMEOUT,
            heartbeat_timeout=self._heartbeat_timeout,
            retry_policy=RETRY,
        )

    async def _do_chores(self, errand: Errand) -> Attempt:
        return await workflow.execute_activity_method(
            ChoreActivities.do_chores,
            errand,
            summary=Summary(", ".join(errand.chores)),
            start_to_close_timeout=ATTEMPT_TIMEOUT,
            heartbeat_timeout=self._heartbeat_timeout,
            retry_policy=RETRY,
        )

    async def _track(self, attempt: Awaitable[Attempt]) -> Attempt:
        self._in_flight += 1
        try:
            return await attempt
        finally:
            self._in_flight -= 1

    async def _pause(self, seconds: float, summary: str) -> None:
        with suppress(TimeoutError):
            await workflow.wait_condition(
                lambda: self._is_closing, timeout=seconds, timeout_summary=Summary(summary)
            )
