"""What the dashboard shows at a glance, gathered from several records."""

from dataclasses import dataclass, replace
from datetime import datetime

from activities.context import Context
from api.operations.access import Caller
from api.operations.branches import BranchSummary, list_branches
from api.operations.jobs import read_messages
from api.operations.keys import read_coverage
from api.operations.sessions import find_session
from dragoman.model.failures import Failure, FailureKind
from dragoman.model.locales import locale_key
from dragoman.model.reports import ItemStatus, Status
from dragoman.service.store import branches, jobs, keys, projects, sessions
from dragoman.service.store.jobs import Job
from dragoman.service.store.paging import PageRequest, ResultPage
from dragoman.service.store.review_counts import KeyCoverage
from dragoman.service.store.session_items import ItemCounts, SessionItem, read_items, tally_items
from dragoman.service.store.sessions import Session
from dragoman.service.types.jobs import Lane
from dragoman.service.types.projects import Project
from dragoman.service.types.pull_requests import FileCoverage

# How far back a failure is looked for.
RECENT_JOBS = 50
RECENT_SESSIONS = 50


@dataclass(frozen=True)
class OpenFailure:
    """A failure that no later success has put right, in a session, a job or neither."""

    failure: Failure
    at: datetime | None = None
    session: str | None = None
    job: str | None = None
    # The languages of the files that failed, where the session itself did not.
    locales: tuple[str, ...] = ()


@dataclass(frozen=True)
class Overview:
    project: Project
    keys: list[KeyCoverage]
    files: list[FileCoverage]
    branches: list[BranchSummary]
    spent: float
    session: Session | None
    # Newest first.
    jobs: list[Job]
    open_failure: OpenFailure | None

    @property
    def conflicts(self) -> int:
        return sum(coverage.conflicts for coverage in self.keys)

    @property
    def in_review(self) -> list[BranchSummary]:
        """The default branch's translation branches that have an open pull request."""
        return [each for each in self.branches if each.pull_request and not each.is_feature]

    @property
    def is_busy(self) -> bool:
        of_branches = (branch.session for branch in self.branches)
        work = (self.session, *of_branches, *self.jobs)
        return any(each and each.status.is_active for each in work)


@dataclass(frozen=True)
class SessionView:
    session: Session
    tally: ItemCounts
    items: list[SessionItem]
    # Oldest first, this session included.
    lineage: list[Session]
    workflow_url: str | None


async def list_overviews(
    context: Context, caller: Caller, page: PageRequest
) -> ResultPage[Overview]:
    found = await projects.list_projects(context.database, caller.account, caller.projects, page)
    opened = (replace(project, reach=caller.reach) for project in found.items)
    return ResultPage([await read_overview(context, project) for project in opened], found.next)


async def read_overview(context: Context, project: Project) -> Overview:
    database = context.database
    newest = PageRequest(limit=RECENT_SESSIONS)
    attempts = (await sessions.list_sessions(database, project.id, newest, branch="")).items
    recent = (await jobs.list_jobs(database, project.id, PageRequest(limit=RECENT_JOBS))).items
    files = await branches.read_coverage(database, project.id)
    return Overview(
        project,
        (await read_coverage(context, project)).items,
        [each for each in files if project.reach.has_locale(each.locale)],
        list(filter(_needs_attention, (await list_branches(context, project)).items)),
        await projects.spent_this_month(database, project.id),
        next(iter(attempts), None),
        recent,
        await _latest_failure(context, project, attempts, recent),
    )


def _needs_attention(branch: BranchSummary) -> bool:
    """Most feature branches change no text."""
    is_done = branch.session is not None and branch.session.status is Status.SUCCEEDED
    return bool(branch.commit or branch.waiting_for) or not is_done


async def known_locales(context: Context, project: Project) -> set[str]:
    """Of catalogs and documents, without asking git."""
    of_files = {each.locale for each in await branches.read_coverage(context.database, project.id)}
    of_keys = await keys.project_locales(context.database, project.id)
    return set(filter(project.reach.has_locale, of_files.union(of_keys)))


async def read_progress(context: Context, project: Project, session_id: str) -> SessionView:
    session = await find_session(context, project, session_id)
    return SessionView(
        session,
        await tally_items(context.database, session.id, project.reach.locale_keys),
        await _items(context, project, session),
        await sessions.read_lineage(context.database, session.lineage),
        context.web_ui_link(session.workflow_id),
    )


async def _latest_failure(
    context: Context, project: Project, attempts: list[Session], recent: list[Job]
) -> OpenFailure | None:
    if project.repository_error:
        return OpenFailure(Failure(FailureKind.CONFIGURATION, project.repository_error))
    failures = await _job_failures(context, project, recent)
    if failure := await _session_failure(context, project, attempts):
        failures.append(failure)
    return max(failures, key=lambda each: each.at.timestamp() if each.at else 0, default=None)


async def _job_failures(context: Context, project: Project, recent: list[Job]) -> list[OpenFailure]:
    """Of the messages that do the same task, only the newest that came to a result counts."""
    if not any(job.status is Status.FAILED for job in recent):
        return []
    messages = await read_messages(context, project, [job.id for job in recent])
    newest = {
        Lane.SYNC if message.type.lane is Lane.SYNC else (message.type, message.locale): message
        for message in sorted(messages, key=lambda message: message.number)
        if message.status in (Status.SUCCEEDED, Status.FAILED)
    }
    return [
        OpenFailure(message.error, message.finished_at, job=message.job)
        for message in newest.values()
        if message.error and message.status is Status.FAILED
    ]


async def _session_failure(
    context: Context, project: Project, attempts: list[Session]
) -> OpenFailure | None:
    """The newest in a language that no later session has succeeded in."""
    done: set[str] = set()
    retried = {session.lineage for session in attempts if session.status.is_active}
    for session in attempts:
        if session.status is Status.SUCCEEDED:
            if not session.options.locales:
                return None
            done.update(map(locale_key, session.options.locales))
        if session.status is not Status.FAILED or session.lineage in retried:
            continue
        if failure := await _unmended(context, project, session, done):
            return failure
    return None


async def _items(context: Context, project: Project, session: Session) -> list[SessionItem]:
    items = await read_items(context.database, session.id)
    return [item for item in items if project.reach.has_locale(item.report.locale)]


async def _unmended(
    context: Context, project: Project, session: Session, done: set[str]
) -> OpenFailure | None:
    reports = [item.report for item in await _items(context, project, session)]
    unfinished = [each for each in reports if each.error or each.status is ItemStatus.STALE]
    left = [each for each in unfinished if locale_key(each.locale) not in done]
    is_elsewhere = not (project.reach.has_every_locale or session.error)
    if (done or is_elsewhere) and not left:
        return None
    errors = (session.error, *(each.error for each in left))
    failure = next(filter(None, errors), Failure(FailureKind.UNKNOWN, "No cause was recorded."))
    alike = (each.locale for each in left if each.error and each.error.kind == failure.kind)
    locales = () if session.error else tuple(sorted(set(alike)))
    return OpenFailure(failure, session.finished_at, session=session.id, locales=locales)
