"""Continues sessions that an upgrade left without a worker, or that a new release may finish."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING

from temporalio.client import WorkflowExecutionDescription

from activities.context import Context
from activities.guard import guarded_activity
from activities.projects.data import Chore
from activities.projects.notifying import notify
from activities.releases.data import runner_workflow_id
from activities.releases.executions import abandon, is_cancelled, project_of, running_workflow
from activities.search_attributes import RUNNING_SESSIONS
from dragoman.model.failures import Failure, FailureKind
from dragoman.model.reports import Status
from dragoman.service.releases.eligibility import Attempt, Release, assess
from dragoman.service.releases.rollouts import RolledOut
from dragoman.service.store import releases
from dragoman.service.store.activity import ActivityLog
from dragoman.service.store.projects import read_project
from dragoman.service.store.session_items import read_report
from dragoman.service.store.sessions import Session, has_successor, read_lineage
from dragoman.service.types.actions import ReleaseAction
from dragoman.service.types.projects import Project
from dragoman.service.types.refusals import NotFoundError

if TYPE_CHECKING:
    from dragoman.service.releases.cluster import Cluster


@dataclass(frozen=True)
class RecoveryActivities:
    context: Context
    cluster: "Cluster | None"

    @guarded_activity
    async def continue_stranded_sessions(self) -> int:
        """A workflow whose build has no worker shows no error: it would simply wait for ever."""
        client, stranded = self.context.temporal, 0
        async for listed in client.list_workflows(RUNNING_SESSIONS):
            sessions = await releases.sessions_of_workflow(self.context.database, listed.id)
            # A working tree's session is continued by the next `dragoman translate` there.
            if not sessions or sessions[0].project_id is None:
                continue
            if sessions[0].runner and await running_workflow(client, runner_workflow_id(listed.id)):
                continue
            workflow = await running_workflow(client, listed.id)
            if workflow and (lack := await self._lack(sessions[0], workflow)):
                await self._take_over(sessions[-1], workflow, lack)
                stranded += 1
        return stranded

    @guarded_activity
    async def continue_failed_sessions(self) -> int:
        release = None
        if self.cluster and self.context.settings.has_release_identity:
            release = await self._healthy_release(self.cluster)
            if release is None:
                return 0
        lifetime = self.context.settings.timing.progress_lifetime
        sessions = await releases.latest_sessions_to_recover(self.context.database, lifetime)
        return sum([await self._recover(session, release) for session in sessions])

    async def _lack(self, first: Session, workflow: WorkflowExecutionDescription) -> str | None:
        if first.runner:
            return "its runner has ended"
        versioning = workflow.raw_info.versioning_info
        pinned = versioning.versioning_override.pinned.version.build_id
        build = pinned or versioning.deployment_version.build_id
        served = {worker.build_id for worker in await releases.live_workers(self.context.database)}
        return f"the engine {build} has no worker left" if build and build not in served else None

    async def _take_over(
        self, session: Session, workflow: WorkflowExecutionDescription, lack: str
    ) -> None:
        # The record may have ended already, if an operator has reset the workflow.
        is_wanted = session.status.is_active or session.status is Status.FAILED
        if is_wanted and not is_cancelled(workflow):
            reason = f"Continued on the current release: {lack}."
            await self._continue(session, reason, ReleaseAction.SESSION_STRANDED)
        await abandon(self.context, session, Failure(FailureKind.INTERRUPTED, lack))

    async def _healthy_release(self, cluster: "Cluster") -> Release | None:
        """None unless this worker's own image is the one that is fully rolled out."""
        rollout, digest = await cluster.rollout(), self.context.build_id
        if not isinstance(rollout, RolledOut) or rollout.digest != digest:
            return None
        predecessors = await releases.builds_before(self.context.database, digest)
        return Release(digest, rollout.completed_at, predecessors)

    async def _recover(self, session: Session, release: Release | None) -> bool:
        database = self.context.database
        if session.status is Status.QUEUED:
            # An earlier tick may have died before it could tell the project.
            await self._announce(await read_project(database, project_of(session)))
            return False
        attempt = Attempt(
            session,
            (await read_report(database, session)).items,
            await read_lineage(database, session.lineage),
            await has_successor(database, session),
        )
        window = timedelta(seconds=self.context.settings.timing.recovery_window)
        eligibility = assess(attempt, release, window)
        if eligibility.is_eligible:
            await self._continue(session, eligibility.reason, ReleaseAction.RECOVERY_QUEUED)
        else:
            await releases.set_recovery(database, session.id, eligibility.reason)
        return eligibility.is_eligible

    async def _continue(self, session: Session, reason: str, action: ReleaseAction) -> None:
        database = self.context.database
        # A project that is being deleted needs nothing continued.
        with suppress(NotFoundError):
            project = await read_project(database, project_of(session))
            is_recovery = action is ReleaseAction.RECOVERY_QUEUED
            if await releases.queue_continuation(
                database, session, project.slug, reason, is_recovery=is_recovery
            ):
                log = ActivityLog(database, project.id, session_id=session.id)
                await log.record(action, engine=self.context.build_id)
            await self._announce(project)

    async def _announce(self, project: Project) -> None:
        await notify(self.context, project, Chore.START_REQUESTED_SESSION)
