"""The Kubernetes Job that runs one session, and what can become of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

from dragoman.model.timing import ReleaseTiming

if TYPE_CHECKING:
    from kubernetes.client import V1Job, V1Pod, V1PodSpec

# The image's own user.
USER_ID = 10001
# A session goes on in a new Pod when one is evicted or runs out of memory, this many times.
POD_RETRIES = 2
KEPT_FOR_LOGS = 86400

_WILL_NOT_START = {
    "CreateContainerConfigError",
    "CreateContainerError",
    "ErrImageNeverPull",
    "ErrImagePull",
    "ImagePullBackOff",
    "InvalidImageName",
}


@dataclass(frozen=True)
class Alive:
    pass


@dataclass(frozen=True)
class Pending:
    obstacle: str


@dataclass(frozen=True)
class Ended:
    how: str


@dataclass(frozen=True)
class Stuck:
    """Pending for too long."""

    how: str


RunnerState = Alive | Pending | Ended | Stuck


def runner_name(session_id: str) -> str:
    return f"dragoman-session-{session_id}"


def runner_job(
    session_id: str, image: str, worker: "V1PodSpec", resources: Mapping[str, object]
) -> dict[str, object]:
    """Settings, volumes and placement are those of the workers' Pod; its rights are not."""
    model = worker.containers[0]
    settings = [variable for variable in model.env or [] if variable.name != "DRAGOMAN_IMAGE"]
    labels = {"app.kubernetes.io/name": "dragoman", "app.kubernetes.io/component": "runner"}
    container = {
        "name": "runner",
        "image": image,
        "args": ["runner", session_id],
        "env": [*settings, {"name": "DRAGOMAN_IMAGE", "value": image}],
        "envFrom": model.env_from or [],
        "volumeMounts": model.volume_mounts or [],
        "resources": resources,
        "terminationMessagePolicy": "FallbackToLogsOnError",
        "securityContext": {
            "allowPrivilegeEscalation": False,
            "readOnlyRootFilesystem": True,
            "capabilities": {"drop": ["ALL"]},
        },
    }
    pod = {
        "containers": [container],
        "restartPolicy": "Never",
        "automountServiceAccountToken": False,
        "enableServiceLinks": False,
        "securityContext": {
            "runAsNonRoot": True,
            "runAsUser": USER_ID,
            "runAsGroup": USER_ID,
            "fsGroup": USER_ID,
            "seccompProfile": {"type": "RuntimeDefault"},
        },
        "volumes": worker.volumes or [],
        "imagePullSecrets": worker.image_pull_secrets or [],
        "nodeSelector": worker.node_selector or {},
        "tolerations": worker.tolerations or [],
    }
    return {
        "apiVersion": "batch/v1",
        "kind": "Job",
        "metadata": {"name": runner_name(session_id), "labels": labels},
        "spec": {
            "backoffLimit": POD_RETRIES,
            "ttlSecondsAfterFinished": KEPT_FOR_LOGS,
            "template": {"metadata": {"labels": labels}, "spec": pod},
        },
    }


def runner_state(
    job: "V1Job", pods: Sequence["V1Pod"], now: datetime, timing: ReleaseTiming
) -> RunnerState:
    pods = sorted(pods, key=lambda pod: pod.metadata.creation_timestamp)
    for condition in job.status.conditions or []:
        if condition.status == "True" and condition.type == "Failed":
            return Ended(f"died: {_cause_of_death(pods) or condition.message}")
        if condition.status == "True" and condition.type == "Complete":
            return Ended("ended before the session did")
    if any(pod.status.phase in ("Running", "Succeeded") for pod in pods):
        return Alive()
    waiting = next((pod for pod in pods if pod.status.phase == "Pending"), None)
    since = waiting.metadata.creation_timestamp if waiting else _last_sign_of_life(job, pods)
    obstacle, is_broken = _obstacle(waiting)
    limit = timing.runner_start_timeout if is_broken else timing.capacity_timeout
    if (now - since).total_seconds() > limit:
        return Stuck(f"could not start: {obstacle}")
    return Pending(obstacle)


def _last_sign_of_life(job: "V1Job", pods: Sequence["V1Pod"]) -> datetime:
    changes = [each.last_transition_time for pod in pods for each in pod.status.conditions or []]
    latest: datetime = max(filter(None, [job.metadata.creation_timestamp, *changes]))
    return latest


def _obstacle(pod: "V1Pod | None") -> tuple[str, bool]:
    """What the Pod waits for, and whether that is a fault rather than a lack of capacity."""
    if pod is None:
        return "no Pod has been created, which a quota or a policy can prevent", False
    for container in pod.status.container_statuses or []:
        if (waiting := container.state.waiting) and waiting.reason in _WILL_NOT_START:
            return f"{waiting.reason}: {waiting.message}", True
    for condition in pod.status.conditions or []:
        if condition.type == "PodScheduled" and condition.status == "False":
            return f"{condition.reason}: {condition.message}", False
    return "its Pod is starting", False


def _cause_of_death(pods: Sequence["V1Pod"]) -> str | None:
    if not pods:
        return None
    status = pods[-1].status
    if status.reason:
        return f"{status.reason}: {status.message}"
    for container in status.container_statuses or []:
        if ended := container.state.terminated:
            last_words = (ended.message or "").strip().rpartition("\n")[2]
            return f"{ended.reason}, exit status {ended.exit_code}. {last_words}".rstrip(" .")
    return None
