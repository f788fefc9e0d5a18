"""The way to the Kubernetes client, which is slow to import and which most deployments lack."""

from typing import TYPE_CHECKING

from dragoman.settings import Settings

if TYPE_CHECKING:
    from dragoman.service.releases.cluster import Cluster


def open_cluster(settings: Settings) -> "Cluster | None":
    if settings.kubernetes_deployment is None:
        return None
    from dragoman.service.releases.cluster import Cluster

    return Cluster(settings)
