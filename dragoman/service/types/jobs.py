"""The kinds of job, the messages that make up each, and the lane that a message travels in.

A message is queued only once the one that it follows from has succeeded. So it never holds up
its own lane while it waits for another.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum

from dragoman.model.reports import Status


class JobType(StrEnum):
    INITIAL_IMPORT = "initial_import"
    INCREMENTAL_SYNC = "incremental_sync"
    FULL_SYNC = "full_sync"
    SOURCE_SYNC = "source_sync"
    BULK_TRANSLATE = "bulk_translate"
    PUBLISH = "publish"
    BATCH_PUBLISH = "batch_publish"
    CDN_UPLOAD = "cdn_upload"
    CDN_MERGE = "cdn_merge"
    CDN_SETUP = "cdn_setup"
    CDN_CLEANUP = "cdn_cleanup"
    GLOSSARY_SYNC = "glossary_sync"
    CONTEXT_ANALYSIS = "context_analysis"
    REPO_ANALYSIS = "repo_analysis"


class Trigger(StrEnum):
    """What started a job."""

    REQUEST = "request"
    SETTINGS = "settings"
    WEBHOOK = "webhook"
    POLL = "poll"
    SESSION = "session"


class Lane(StrEnum):
    """A project's messages run one at a time within a lane, and lanes run side by side."""

    SYNC = "sync"
    PUBLICATION = "publication"
    ANALYSIS = "analysis"
    GLOSSARY = "glossary"


class ProjectTask(StrEnum):
    """Work of a project that is no job. Asking for one many times is the same as asking once."""

    START_REQUESTED_SESSION = "start requested session"
    # Feature branches too. Histories know it by these words.
    FOLLOW_BRANCHES = "follow default branch"
    CHECK_PULL_REQUEST = "check pull request"


class MessageType(StrEnum):
    SYNC_START = "SYNC_START"
    REPO_PUSH_SYNC = "REPO_PUSH_SYNC"
    CDN_SETUP = "CDN_SETUP"
    CDN_UPLOAD = "CDN_UPLOAD"
    CDN_MERGE = "CDN_MERGE"
    CDN_CLEANUP = "CDN_CLEANUP"
    AI_CONTEXT_ANALYSIS = "AI_CONTEXT_ANALYSIS"
    REPO_ANALYSIS = "REPO_ANALYSIS"
    PUBLISH_BATCH = "PUBLISH_BATCH"
    GLOSSARY_SYNC = "GLOSSARY_SYNC"

    @property
    def lane(self) -> Lane:
        match self:
            case MessageType.SYNC_START | MessageType.REPO_PUSH_SYNC:
                return Lane.SYNC
            case MessageType.AI_CONTEXT_ANALYSIS | MessageType.REPO_ANALYSIS:
                return Lane.ANALYSIS
            case MessageType.GLOSSARY_SYNC:
                return Lane.GLOSSARY
            case _:
                return Lane.PUBLICATION


@dataclass(frozen=True)
class PlannedMessage:
    """A message that is still to be queued."""

    type: MessageType
    locale: str | None = None


_FIRST = {
    JobType.INITIAL_IMPORT: MessageType.SYNC_START,
    JobType.INCREMENTAL_SYNC: MessageType.REPO_PUSH_SYNC,
    JobType.FULL_SYNC: MessageType.SYNC_START,
    JobType.SOURCE_SYNC: MessageType.SYNC_START,
    # Once its session has ended, this brings the new text from the branch into the database.
    JobType.BULK_TRANSLATE: MessageType.REPO_PUSH_SYNC,
    JobType.PUBLISH: MessageType.PUBLISH_BATCH,
    JobType.BATCH_PUBLISH: MessageType.PUBLISH_BATCH,
    JobType.CDN_UPLOAD: MessageType.CDN_UPLOAD,
    JobType.CDN_MERGE: MessageType.CDN_MERGE,
    JobType.CDN_SETUP: MessageType.CDN_SETUP,
    JobType.CDN_CLEANUP: MessageType.CDN_CLEANUP,
    JobType.GLOSSARY_SYNC: MessageType.GLOSSARY_SYNC,
    JobType.CONTEXT_ANALYSIS: MessageType.AI_CONTEXT_ANALYSIS,
    JobType.REPO_ANALYSIS: MessageType.REPO_ANALYSIS,
}


def first_messages(job: JobType, locales: Sequence[str] = ()) -> list[PlannedMessage]:
    """One message for each locale, or a single one where none is given."""
    return [PlannedMessage(_FIRST[job], locale) for locale in locales] or [
        PlannedMessage(_FIRST[job])
    ]


def next_messages(
    job: JobType, done: PlannedMessage, project_locales: Sequence[str]
) -> list[PlannedMessage]:
    if done.type is not _FIRST[job]:
        return []
    match job:
        case JobType.INITIAL_IMPORT:
            return [PlannedMessage(MessageType.CDN_SETUP)]
        case JobType.INCREMENTAL_SYNC:
            return [PlannedMessage(MessageType.CDN_MERGE)]
        case JobType.FULL_SYNC | JobType.BULK_TRANSLATE:
            return [PlannedMessage(MessageType.CDN_UPLOAD, locale) for locale in project_locales]
        case JobType.PUBLISH:
            return [PlannedMessage(MessageType.CDN_UPLOAD, done.locale)]
        case _:
            return []


def overall_status(parts: Collection[Status]) -> Status:
    """Of a job, given those of its messages and its session."""
    if set(parts) == {Status.QUEUED}:
        return Status.QUEUED
    if Status.WAITING in parts:
        return Status.WAITING
    if any(part.is_active for part in parts):
        return Status.RUNNING
    worst_first = (Status.FAILED, Status.CANCELLED, Status.SUPERSEDED)
    return next((status for status in worst_first if status in parts), Status.SUCCEEDED)
