"""Launches a session's runner, and watches it until the session is over."""

import logging
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from dragoman.model.failures import Failure, FailureKind
from dragoman.service.context import ServiceContext
from dragoman.service.releases.eligibility import has_tried
from dragoman.service.releases.errors import LaunchError
from dragoman.service.releases.rollouts import RollingOut
from dragoman.service.releases.runners import Alive, Ended, Pending, Stuck, runner_name
from dragoman.service.sessions.records import abandon
from dragoman.service.store import releases
from dragoman.service.store.activity import ActivityLog
from dragoman.service.store.sessions import Session, read_lineage
from dragoman.service.types.actions import ReleaseAction

if TYPE_CHECKING:
    from dragoman.service.releases.cluster import Cluster

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Launcher:
    context: ServiceContext
    cluster: "Cluster | None"

    async def tend_runner(self, workflow_id: str) -> float | None:
        """Takes the next step, and says in how many seconds another is due."""
        sessions = await releases.sessions_of_workflow(self.context.database, workflow_id)
        if not sessions:
            await self._withdraw(workflow_id.rpartition("/")[2])
            return None
        first = sessions[0]
        try:
            is_over = await (self._watch(first) if first.runner else self._launch(first))
        except LaunchError as error:
            if not first.runner:
                await abandon(self.context, first, error.failure)
                return None
            # A runner needs no Kubernetes API to go on, so this is no reason to stop it.
            logger.warning("Cannot watch the runner %s: %s", first.runner, error)
            is_over = False
        return None if is_over else self.context.settings.timing.runner_poll

    async def _withdraw(self, session_id: str) -> None:
        """Its project was deleted, and a Job that cannot start would stay for ever."""
        try:
            if self.cluster:
                await self.cluster.delete_runner(session_id)
        except LaunchError as error:
            logger.warning("Cannot delete the runner %s: %s", runner_name(session_id), error)

    async def _launch(self, session: Session) -> bool:
        if not session.status.is_active:
            return True
        if self.cluster is None or not self.context.settings.has_release_identity:
            raise LaunchError("the current release is not pinned to a digest, so it has no runners")
        if session.is_recovery and not await self._may_recover(self.cluster, session):
            return False
        engine = await self.cluster.create_runner(session.id)
        name = runner_name(session.id)
        await self._log(session).record(ReleaseAction.RUNNER_LAUNCHED, runner=name, engine=engine)
        await releases.set_runner(self.context.database, session.id, name, engine)
        return False

    async def _may_recover(self, cluster: "Cluster", session: Session) -> bool:
        """The release may have changed, or been rolled back, since the session was queued."""
        rollout = await cluster.rollout()
        if isinstance(rollout, RollingOut):
            await self._await_rollout(session, rollout.obstacle)
            return False
        if rollout.digest != self.context.build_id:
            await self._await_rollout(session, "the new release has not taken over yet")
            return False
        lineage = await read_lineage(self.context.database, session.lineage)
        if has_tried([other for other in lineage if other.id != session.id], rollout.digest):
            raise LaunchError(f"its lineage has already tried the release {rollout.digest}")
        return True

    async def _await_rollout(self, session: Session, obstacle: str) -> None:
        limit = self.context.settings.timing.rollout_timeout
        if (datetime.now(UTC) - session.queued_at).total_seconds() > limit:
            raise LaunchError(f"a rollout did not finish in {limit / 60:g} minutes: {obstacle}")
        await self._log(session).record(ReleaseAction.ROLLOUT_AWAITED, obstacle=obstacle)
        await releases.set_queued_for(self.context.database, session.id, f"a rollout: {obstacle}")

    async def _watch(self, first: Session) -> bool:
        if self.cluster is None:
            raise LaunchError("DRAGOMAN_KUBERNETES_DEPLOYMENT is no longer set")
        # In this order: a runner ends after its workflow, and a workflow after its record.
        runner = await self.cluster.runner(first.id)
        workflow = await self.context.workflows.find_running(first.workflow_id)
        sessions = await releases.sessions_of_workflow(self.context.database, first.workflow_id)
        if not sessions or (workflow is None and not sessions[-1].status.is_active):
            if isinstance(runner, Pending | Stuck):
                await self.cluster.delete_runner(first.id)
            return True
        match runner:
            case Alive():
                return False
            case Pending(obstacle) if not (workflow and workflow.is_cancel_requested):
                reason = f"its runner: {obstacle}"
                await releases.set_queued_for(self.context.database, first.id, reason)
            case Pending(how) | Ended(how) | Stuck(how):
                failure = Failure(FailureKind.RUNNER, f"the runner {first.runner} {how}")
                await abandon(self.context, sessions[-1], failure)
        return False

    def _log(self, session: Session) -> ActivityLog:
        return ActivityLog(self.context.database, project_of(session), session_id=session.id)


def project_of(session: Session) -> int:
    assert session.project_id is not None, "a working tree's session has no release"
    return session.project_id
