"""Why a runner cannot be launched or watched."""

from dragoman.model.failures import DragomanError, FailureKind


class LaunchError(DragomanError):
    kind = FailureKind.RUNNER


class ClusterError(LaunchError):
    """Kubernetes refused or did not answer. This says nothing about a rollout."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status
