"""The launcher against a real API server, with the token of the chart's service account."""

import json
from contextlib import suppress
from dataclasses import replace

import pytest
from temporalio.testing import ActivityEnvironment

from dragoman.model.failures import ConfigError, Failure, FailureKind
from dragoman.model.options import SessionOptions
from dragoman.model.reports import ItemReport, ItemStatus, Status
from dragoman.service.releases.cluster import Cluster
from dragoman.service.releases.errors import ClusterError
from dragoman.service.releases.launcher import Launcher
from dragoman.service.releases.recovery import Recovery
from dragoman.service.store import releases, sessions
from dragoman.service.store.activity import list_activity
from dragoman.service.store.paging import PageRequest
from dragoman.service.store.projects import create_project
from dragoman.service.store.session_items import record_items
from dragoman.settings import load_settings
from tests.support.kubernetes import WORKERS, A, B, C
from tests.support.waiting import eventually
from worker.membership import Membership
from worker.versioning import build_id


class Replica:
    """A worker with the settings that the chart gives its Pod."""

    def __init__(self, context, env):
        with pytest.MonkeyPatch.context() as patch:
            for name, value in env.items():
                patch.setenv(name, value)
            settings = load_settings()
        self.context = replace(context, settings=settings, build_id=build_id(settings))
        self.cluster = Cluster(settings)

    def with_timing(self, **timing):
        settings = self.context.settings
        changed = settings.model_copy(update={"timing": replace(settings.timing, **timing)})
        self.context, self.cluster = replace(self.context, settings=changed), Cluster(changed)

    async def tend(self, session):
        """One step. Gives the session as it is afterwards."""
        step = Launcher(self.context, self.cluster).tend_runner
        self.pause = await step(session.workflow_id)
        return await sessions.read_session(self.context.database, session.id)

    async def recover(self):
        return await Recovery(self.context, self.cluster).continue_failed_sessions()

    async def tend_to_the_end(self, session):
        async def is_over():
            await self.tend(session)
            return self.pause is None

        await eventually(is_over)
        return await sessions.read_session(self.context.database, session.id)


@pytest.fixture
def deploy(kubernetes, context, servers_env):
    def deploy(digest, finish=True):
        pod = kubernetes.install(digest, servers_env)
        if finish:
            kubernetes.finish_rollout(pod)
        return Replica(context, kubernetes.environment(pod))

    return deploy


@pytest.fixture
async def session(database):
    project = await create_project(database, "acme", "docs", "https://git.example/docs.git")
    return await sessions.create_session(
        database, "5e55", project.slug, SessionOptions(), project_id=project.id, commit="c0ffee"
    )


@pytest.fixture
async def recovery(database, session):
    """Queued to continue a session that failed on A, after two continuations for outages."""
    await releases.set_runner(database, session.id, "earlier", A)
    await sessions.end_session(database, session.id, Status.FAILED)
    failed = replace(session, continuations=2)
    assert await releases.queue_continuation(database, failed, "acme/docs", "", is_recovery=True)
    return await sessions.latest_session(database, session.project_id)


def assert_failed(session, *words):
    assert (session.status, session.error.kind) == (Status.FAILED, FailureKind.RUNNER)
    assert all(word in session.error.message for word in words), session.error.message


async def test_a_runner_is_a_confined_job_at_the_digest_of_its_replica(kubernetes, deploy, session):
    old = deploy(A)
    deploy(B, finish=False)

    launched = await old.tend(session)

    assert (launched.runner, launched.engine) == ("dragoman-session-5e55", A)
    pod = kubernetes.new_pod("runner")
    (container,) = pod["spec"]["containers"]
    assert (container["image"], container["args"]) == (f"dragoman@{A}", ["runner", "5e55"])
    assert container["resources"]["limits"] == {"cpu": "2", "memory": "2Gi"}
    assert container["terminationMessagePolicy"] == "FallbackToLogsOnError"
    assert pod["spec"]["securityContext"]["runAsNonRoot"] is True
    assert pod["spec"]["automountServiceAccountToken"] is False
    assert kubernetes.environment(pod)["DRAGOMAN_IMAGE"] == f"dragoman@{A}"
    assert kubernetes.secret["DRAGOMAN_SECRET_KEY"] not in json.dumps(kubernetes.jobs())


async def test_creating_a_job_twice_is_harmless_even_from_another_build(kubernetes, deploy):
    replicas = [deploy(A), deploy(B, finish=False)]
    assert [await replica.cluster.create_runner("5e55") for replica in replicas] == [A, A]
    assert len(kubernetes.jobs()) == 1


async def test_a_job_that_dies_is_recorded_with_the_cause(kubernetes, deploy, session):
    replica = deploy(A)
    await replica.tend(session)
    # Or the controller would wait half a minute between the attempts.
    no_retries = {"spec": {"backoffLimit": 0}}
    kubernetes.call(
        "PATCH", "jobs/dragoman-session-5e55", no_retries, "application/merge-patch+json"
    )
    death = {"exitCode": 1, "reason": "Error", "message": "Starting\nerror: no database\n"}
    kubernetes.set_container(kubernetes.new_pod("runner"), "Failed", terminated=death)

    ended = await replica.tend_to_the_end(session)

    assert_failed(
        ended, "the runner dragoman-session-5e55 died: Error, exit status 1. error: no database"
    )
    assert len(kubernetes.jobs()) == 1


async def test_a_job_that_cannot_start_is_recorded_and_withdrawn(kubernetes, deploy, session):
    replica = deploy(A)
    await replica.tend(session)
    pod = kubernetes.new_pod("runner")
    full = {"type": "PodScheduled", "status": "False", "reason": "Unschedulable", "message": "full"}
    kubernetes.set_status(pod, conditions=[full])
    replica.with_timing(runner_start_timeout=0)

    waiting = await replica.tend(session)
    assert (waiting.status, waiting.waiting_for) == ("queued", "its runner: Unschedulable: full")

    kubernetes.set_container(pod, "Pending", waiting={"reason": "ErrImagePull", "message": "gone"})
    assert_failed(await replica.tend_to_the_end(session), "could not start: ErrImagePull: gone")
    assert kubernetes.jobs() == []


async def test_a_deleted_job_is_recorded(deploy, session):
    replica = deploy(A)
    await replica.tend(session)
    await replica.cluster.delete_runner(session.id)
    assert_failed(await replica.tend_to_the_end(session), "was deleted")


async def test_cancelling_a_queued_session_withdraws_its_job(kubernetes, deploy, database, session):
    replica = deploy(A)
    await replica.tend(session)
    await sessions.end_session(database, session.id, Status.CANCELLED)
    assert (await replica.tend_to_the_end(session)).status == Status.CANCELLED
    assert kubernetes.jobs() == []


async def test_deleting_a_project_withdraws_its_job(kubernetes, deploy, database, session):
    replica = deploy(A)
    await replica.tend(session)
    await database.execute("DELETE FROM projects")
    step = Launcher(replica.context, replica.cluster).tend_runner
    assert await step(session.workflow_id) is None
    assert kubernetes.jobs() == []


async def test_a_worker_whose_image_alone_was_changed_does_not_start(kubernetes, deploy, context):
    old = deploy(A)
    containers = [{"name": "worker", "image": f"dragoman@{B}"}]
    set_image = {"spec": {"template": {"spec": {"containers": containers}}}}
    kubernetes.call(
        "PATCH", f"deployments/{WORKERS}", set_image, "application/strategic-merge-patch+json"
    )
    new = Replica(context, kubernetes.environment(kubernetes.new_pod("worker", B)))

    with pytest.raises(ConfigError, match=f"runs dragoman@{B}, but DRAGOMAN_IMAGE is dragoman@{A}"):
        await Membership(new.context, new.cluster).registered().__aenter__()
    async with Membership(old.context, old.cluster).registered():
        assert len(await releases.live_workers(context.database)) == 1


async def revoke_role(kubernetes, replica):
    async def is_refused():
        with suppress(ClusterError):
            await replica.cluster.rollout()
            return False
        return True

    kubernetes.call("DELETE", f"rolebindings/{WORKERS}")
    await eventually(is_refused)


async def test_a_403_stops_the_launch_and_is_not_taken_for_a_rollout(kubernetes, deploy, recovery):
    replica = deploy(B, finish=False)
    await revoke_role(kubernetes, replica)
    assert_failed(await replica.tend(recovery), "Kubernetes answered 403", "is forbidden")
    assert replica.pause is None
    with pytest.raises(ClusterError, match="403"):
        await replica.recover()


async def test_a_403_does_not_stop_a_session_that_has_its_runner(kubernetes, deploy, session):
    replica = deploy(A)
    await replica.tend(session)
    await revoke_role(kubernetes, replica)
    assert (await replica.tend(session)).status.is_active
    assert replica.pause is not None


async def test_a_recovery_waits_out_a_rollout_and_runs_on_its_result(
    kubernetes, deploy, database, recovery
):
    queued_by = deploy(B)
    next_release = deploy(C, finish=False)
    waiting = await queued_by.tend(recovery)
    assert (waiting.status, waiting.runner) == (Status.QUEUED, None)
    assert waiting.waiting_for.startswith("a rollout: ")
    log = await list_activity(database, recovery.project_id, PageRequest(), session_id=recovery.id)
    assert [entry.action for entry in log.items] == ["ROLLOUT_AWAITED"]

    kubernetes.finish_rollout(kubernetes.new_pod("worker"))
    assert (await queued_by.tend(recovery)).runner is None
    launched = await next_release.tend(recovery)
    assert (launched.engine, launched.continuations) == (C, 2)


async def test_a_rollout_that_never_ends_times_the_launch_out(kubernetes, deploy, recovery):
    replica = deploy(B, finish=False)
    assert (await replica.tend(recovery)).status == Status.QUEUED
    replica.with_timing(rollout_timeout=0.6)
    assert_failed(await replica.tend_to_the_end(recovery), "a rollout did not finish in")
    assert kubernetes.jobs() == []


async def test_after_a_rollback_a_queued_recovery_gets_no_job(kubernetes, deploy, recovery):
    assert_failed(await deploy(A).tend(recovery), f"has already tried the release {A}")
    assert kubernetes.jobs() == []


async def test_a_newer_session_wins_over_a_recovery(database, session):
    newer = await sessions.create_session(
        database, "newer", "acme/docs", SessionOptions(), project_id=session.project_id
    )
    await sessions.end_session(database, newer.id, Status.CANCELLED)
    assert not await releases.queue_continuation(database, session, "", "", is_recovery=True)
    assert await releases.latest_sessions_to_recover(database, lifetime=60) == []


async def fail_on_markdown(database, session):
    await sessions.end_session(database, session.id, Status.FAILED)
    fault = Failure(FailureKind.MARKDOWN_UNIT, "lost a link")
    report = ItemReport("a.md", "de/a.md", "de", ItemStatus.FAILED, fault)
    await record_items(database, session.id, [report])


async def test_only_a_worker_of_the_healthy_release_recovers_and_only_once(
    kubernetes, deploy, database, session
):
    old = deploy(A)
    await old.tend(session)
    new = deploy(B, finish=False)
    for build in (A, B):
        await releases.renew_worker(database, releases.LiveWorker(build, build, False), lease=60)
    await fail_on_markdown(database, session)
    await database.execute(
        "UPDATE sessions SET queued_at = now() - interval '1h', finished_at = now() + interval '1h'"
    )
    assert [await old.recover(), await new.recover()] == [0, 0]

    kubernetes.finish_rollout(kubernetes.new_pod("worker"))
    assert [await old.recover(), await new.recover(), await new.recover()] == [0, 1, 0]


async def test_a_mutable_tag_gives_no_release_identity(deploy, database, session):
    replica = deploy("")
    assert not replica.context.settings.has_release_identity
    await fail_on_markdown(database, session)

    assert await replica.recover() == 0
    latest = await sessions.latest_session(database, session.project_id)
    assert latest.recovery.endswith("needs a Kubernetes Deployment pinned to an image digest.")


async def test_a_workflow_that_was_reset_after_its_runner_ended_is_continued(context, session):
    await releases.set_runner(context.database, session.id, "ended", A)
    await sessions.end_session(context.database, session.id, Status.FAILED)
    reset = await context.temporal.start_workflow("Session", id=session.workflow_id, task_queue="-")
    step = Recovery(context, None).continue_stranded_sessions

    assert await eventually(lambda: ActivityEnvironment().run(step)) == 1

    assert (await reset.describe()).status.name == "TERMINATED"
    latest = await sessions.latest_session(context.database, session.project_id)
    assert (latest.status, latest.continues) == (Status.QUEUED, session.id)
