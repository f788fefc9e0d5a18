"""What sessions, jobs and releases work with, and what they need of the workflow engine."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

from dragoman.model.progress import Progress
from dragoman.service.store.database import Database
from dragoman.service.store.sessions import Session
from dragoman.service.types.jobs import ProjectTask
from dragoman.service.types.projects import Project
from dragoman.settings import Settings


@dataclass(frozen=True)
class WorkflowState:
    # None while it runs, and then a word such as "terminated" or "canceled".
    ended_as: str | None
    is_cancel_requested: bool
    # The build that it is pinned to, or "".
    build: str


@dataclass(frozen=True)
class Inherited:
    progress: Progress
    # Whether a run was passed over, because this release cannot read its progress.
    has_gaps: bool


class Workflows(Protocol):
    """Looking at a workflow, reading its progress and ending it need no worker of its build."""

    async def notify(self, project: Project, *tasks: ProjectTask) -> None:
        """Hands the project's workflow these tasks, and all its unfinished messages."""

    async def launch_session(self, project: Project, session: Session) -> None:
        """Starts a queued session whose commit is known. Doing so again changes nothing."""

    async def find(self, workflow_id: str) -> WorkflowState | None: ...

    async def find_running(self, workflow_id: str) -> WorkflowState | None: ...

    async def running_sessions(self) -> list[str]:
        """Their workflow IDs."""

    async def terminate(self, workflow_id: str, reason: str) -> None:
        """The reason is not encrypted, so it must not quote a project's text."""

    async def supersede(self, workflow_id: str, grace: float) -> None:
        """It gets `grace` seconds to end by itself, from the last reply that it waits for."""

    async def read_progress(self, runs: Iterable[tuple[str, str]]) -> Inherited:
        """From the first of these (workflow ID, run ID) pairs that got far enough to have any."""


class ServiceContext(Protocol):
    @property
    def settings(self) -> Settings: ...

    @property
    def database(self) -> Database: ...

    @property
    def build_id(self) -> str: ...

    @property
    def workflows(self) -> Workflows: ...


def runner_workflow_id(session_workflow_id: str) -> str:
    return f"runner/{session_workflow_id.removeprefix('session/')}"
