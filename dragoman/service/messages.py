"""What a handler is given, and what it gives back."""

from dataclasses import dataclass

from dragoman.service.store.activity import ActivityLog
from dragoman.service.types.jobs import JobType, MessageType
from dragoman.service.types.projects import Project


@dataclass(frozen=True)
class Message:
    # The same on every attempt.
    id: str
    type: MessageType
    # None means every language.
    locale: str | None
    job_type: JobType
    # As it stands at this attempt.
    project: Project
    log: ActivityLog
    # Whether a sync should also propose what the repository lacks, in the pull request.
    pull_request: bool = False
