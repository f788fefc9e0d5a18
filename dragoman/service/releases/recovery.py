"""Continues sessions that an upgrade left without a worker, or that a new release may finish."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING

from dragoman.model.failures import Failure, FailureKind
from dragoman.model.reports import Status
from dragoman.service.context import ServiceContext, WorkflowState, runner_workflow_id
from dragoman.service.releases.eligibility import Candidate, Release, assess
from dragoman.service.releases.launcher import project_of
from dragoman.service.releases.rollouts import RolledOut
from dragoman.service.sessions.records import abandon
from dragoman.service.store import releases
from dragoman.service.store.activity import ActivityLog
from dragoman.service.store.projects import read_project
from dragoman.service.store.session_items import read_report
from dragoman.service.store.sessions import Session, has_successor, read_lineage
from dragoman.service.types.actions import ReleaseAction
from dragoman.service.types.jobs import ProjectTask
from dragoman.service.types.projects import Project
from dragoman.service.types.refusals import NotFoundError

if TYPE_CHECKING:
    from dragoman.service.releases.cluster import Cluster


@dataclass(frozen=True)
class Recovery:
    context: ServiceContext
    cluster: "Cluster | None"

    async def continue_stranded_sessions(self) -> int:
        """A workflow whose build has no worker shows no error: it would simply wait for ever."""
        workflows, stranded = self.context.workflows, 0
        for workflow_id in await workflows.running_sessions():
            sessions = await releases.sessions_of_workflow(self.context.database, workflow_id)
            # A working tree's session is continued by the next `dragoman translate` there.
            if not sessions or sessions[0].project_id is None:
                continue
            if sessions[0].runner and await workflows.find_running(runner_workflow_id(workflow_id)):
                continue
            workflow = await workflows.find_running(workflow_id)
            if workflow and (cause := await self._why_stranded(sessions[0], workflow)):
                await self._take_over(sessions[-1], workflow, cause)
                stranded += 1
        return stranded

    async def continue_failed_sessions(self) -> int:
        release = None
        if self.cluster and self.context.settings.has_release_identity:
            release = await self._healthy_release(self.cluster)
            if release is None:
                return 0
        lifetime = self.context.settings.timing.progress_lifetime
        sessions = await releases.latest_sessions_to_recover(self.context.database, lifetime)
        return sum([await self._recover(session, release) for session in sessions])

    async def _why_stranded(self, first: Session, workflow: WorkflowState) -> str | None:
        if first.runner:
            return "its runner has ended"
        build = workflow.build
        served = {worker.build_id for worker in await releases.live_workers(self.context.database)}
        return f"the engine {build} has no worker left" if build and build not in served else None

    async def _take_over(self, session: Session, workflow: WorkflowState, cause: str) -> None:
        # The record may have ended already, if an operator has reset the workflow.
        is_wanted = session.status.is_active or session.status is Status.FAILED
        if is_wanted and not workflow.is_cancel_requested:
            reason = f"Continued on the current release: {cause}."
            await self._continue(session, reason, ReleaseAction.SESSION_STRANDED)
        await abandon(self.context, session, Failure(FailureKind.INTERRUPTED, cause))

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
        candidate = Candidate(
            session,
            (await read_report(database, session)).items,
            await read_lineage(database, session.lineage),
            await has_successor(database, session),
        )
        window = timedelta(seconds=self.context.settings.timing.recovery_window)
        eligibility = assess(candidate, release, window)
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
        await self.context.workflows.notify(project, ProjectTask.START_REQUESTED_SESSION)
