"""How far the workers' Deployment is rolled out."""

from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

from dragoman.model.images import digest_of

if TYPE_CHECKING:
    from kubernetes.client import V1Deployment, V1DeploymentCondition


@dataclass(frozen=True)
class RolledOut:
    # None for a mutable tag.
    digest: str | None
    completed_at: datetime


@dataclass(frozen=True)
class RollingOut:
    obstacle: str


def rollout_of(deployment: "V1Deployment") -> RolledOut | RollingOut:
    """The checks of `kubectl rollout status`, except that no replicas is no healthy release."""
    status, wanted = deployment.status, deployment.spec.replicas
    progress = _progress(deployment)
    updated, available = status.updated_replicas or 0, status.available_replicas or 0
    if deployment.metadata.generation > (status.observed_generation or 0):
        return RollingOut("Kubernetes has not acted on the latest change yet")
    if progress and progress.reason == "ProgressDeadlineExceeded":
        return RollingOut("the rollout has exceeded its progress deadline")
    if not wanted:
        return RollingOut("the Deployment has no replicas")
    if updated < wanted:
        return RollingOut(f"{updated} of {wanted} replicas are updated")
    if (status.replicas or 0) > updated:
        return RollingOut("old replicas are still running")
    if available < updated:
        return RollingOut(f"{available} of {updated} updated replicas are available")
    if progress is None or progress.reason != "NewReplicaSetAvailable":
        return RollingOut("Kubernetes has not recorded the rollout as complete")
    image = deployment.spec.template.spec.containers[0].image
    return RolledOut(digest_of(image), progress.last_update_time)


def _progress(deployment: "V1Deployment") -> "V1DeploymentCondition | None":
    conditions = deployment.status.conditions or []
    return next((each for each in conditions if each.type == "Progressing"), None)
