"""Starting, reading, cancelling and retrying a project's sessions."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Annotated

from pydantic import Field

from activities.context import Context
from activities.workflow_client import TEMPORAL_TIMEOUT, suppress_not_found
from api.operations.access import Caller
from api.operations.announcing import or_leave_to_sweep
from api.operations.inputs import Branch, Dollars, Input, Locales, Model
from api.operations.keys import list_locales
from api.operations.views import view_of
from dragoman.model.failures import Failure, Finding
from dragoman.model.options import MAX_BATCH_SIZE, MAX_CONCURRENCY, SessionOptions
from dragoman.model.plans import Redo
from dragoman.model.reports import ItemReport, Status
from dragoman.model.usage import Usage
from dragoman.service.sessions.records import end_session_record
from dragoman.service.store import sessions
from dragoman.service.store.activity import ActivityLog
from dragoman.service.store.branches import read_snapshot
from dragoman.service.store.database import transaction
from dragoman.service.store.jobs import Job, create_job
from dragoman.service.store.paging import PageRequest, ResultPage
from dragoman.service.store.session_items import read_report
from dragoman.service.store.sessions import Session
from dragoman.service.types.actions import ServiceAction
from dragoman.service.types.jobs import JobType, ProjectTask, Trigger
from dragoman.service.types.projects import Project
from dragoman.service.types.refusals import ConflictError, InvalidError, NotFoundError


class NewSession(Input):
    branch: Branch | None = None
    """A feature branch that the project's `branches` match. By default, the default branch."""
    model: Model | None = None
    locales: Locales = Field(default_factory=list)
    """Empty means all."""
    concurrency: Annotated[int, Field(ge=1, le=MAX_CONCURRENCY)] = SessionOptions.concurrency
    batch_size: Annotated[int, Field(ge=1, le=MAX_BATCH_SIZE)] | None = None
    budget: Dollars | None = None
    """US dollars, for the session and its continuations."""
    refresh: bool = False
    """Also translate again what was made under other guidance or another model."""
    force: bool = False
    """Translate everything again, human text included."""

    def options(self, project: Project) -> SessionOptions:
        if self.refresh and self.force:
            raise InvalidError("choose refresh or force, not both")
        if self.branch and self.force:
            raise InvalidError("force is for the default branch: a feature gets only its changes")
        redo = Redo.FORCE if self.force else Redo.REFRESH if self.refresh else Redo.NOTHING
        model = self.model or project.model
        return SessionOptions(
            model, self.locales, self.concurrency, self.batch_size, self.budget, redo
        )


@dataclass(frozen=True)
class SessionSummary:
    id: str
    status: Status
    # The feature branch. None for the default branch.
    branch: str | None
    # None until git has been asked for the head.
    commit: str | None
    engine: str | None
    continues: str | None
    error: Failure | None
    waiting_for: str | None
    waiting_until: datetime | None
    usage: Usage
    queued_at: datetime
    started_at: datetime | None
    finished_at: datetime | None


@dataclass(frozen=True)
class SessionDetails(SessionSummary):
    options: SessionOptions
    # Those that were stale. The others are only counted.
    items: list[ItemReport]
    current_items: int
    warnings: list[Finding]
    # Oldest first, this session included.
    lineage: list[SessionSummary]
    # The Kubernetes Job that runs it, and why it was or was not continued on a new release.
    runner: str | None
    recovery: str | None
    workflow_id: str
    workflow_url: str | None


async def list_sessions(
    context: Context, project: Project, page: PageRequest, branch: str | None = None
) -> ResultPage[SessionSummary]:
    feature = None if branch is None else await _as_feature(context, project, branch)
    found = await sessions.list_sessions(context.database, project.id, page, feature)
    return ResultPage(list(map(summary_of, found.items)), found.next)


def summary_of(session: Session) -> SessionSummary:
    return view_of(session, SessionSummary, branch=session.branch or None)


async def _as_feature(context: Context, project: Project, branch: str) -> str:
    """Empty where it names the default branch."""
    seen = await read_snapshot(context.database, project.id)
    return "" if branch in (project.default_branch, seen and seen.default_branch) else branch


async def show_session(context: Context, project: Project, session_id: str) -> SessionDetails:
    session = await find_session(context, project, session_id)
    lineage = await sessions.read_lineage(context.database, session.lineage)
    items = (await read_report(context.database, session)).items
    return view_of(
        session,
        SessionDetails,
        branch=session.branch or None,
        items=[item for item in items if project.reach.has_locale(item.locale)],
        lineage=list(map(summary_of, lineage)),
        workflow_url=context.web_ui_link(session.workflow_id),
    )


async def find_session(context: Context, project: Project, session_id: str) -> Session:
    session = await sessions.read_session(context.database, session_id)
    if session.project_id != project.id:
        raise NotFoundError(f"there is no session {session_id}")
    # A warning does not say which language it quotes.
    return session if project.reach.has_every_locale else replace(session, warnings=[])


def require_within_reach(project: Project, session: Session) -> None:
    if not session.options.locales:
        project.reach.require_every_locale(f"the session {session.id}")
    project.reach.require_locales(session.options.locales)


async def start_session(
    context: Context, project: Project, caller: Caller, new: NewSession
) -> SessionSummary:
    _, session = await queue_translation(
        context, project, caller, new.options(project), branch=new.branch
    )
    return summary_of(session)


async def retry_session(
    context: Context, project: Project, caller: Caller, session_id: str
) -> SessionSummary:
    """A new session with the same options, at the newest commit. Finished work carries over.

    A model that was set for the project since then replaces the session's.
    """
    earlier = await find_session(context, project, session_id)
    require_within_reach(project, earlier)
    if earlier.status not in (Status.FAILED, Status.CANCELLED):
        raise ConflictError(
            f"only a failed or cancelled session is retried: this is {earlier.status}"
        )
    is_corrected = project.model != earlier.project_model
    options = replace(earlier.options, model=project.model) if is_corrected else earlier.options
    _, session = await queue_translation(context, project, caller, options, earlier, earlier.branch)
    return summary_of(session)


async def queue_translation(
    context: Context,
    project: Project,
    caller: Caller,
    options: SessionOptions,
    continues: Session | None = None,
    branch: str | None = None,
) -> tuple[Job, Session]:
    """A session that someone asks for is a `bulk_translate` job."""
    feature = await _as_feature(context, project, branch) if branch else ""
    if feature and not project.follows(feature):
        raise InvalidError(f"{feature} matches none of the project's `branches`: add a pattern")
    if not project.reach.has_every_locale:
        project.reach.require_locales(options.locales)
        options = replace(options, locales=options.locales or await own_targets(context, project))
        # The new one would take its place.
        latest = await sessions.latest_session(context.database, project.id, feature)
        if latest and latest.status.is_active:
            require_within_reach(project, latest)
    async with transaction(context.database) as connection:
        session = await sessions.create_session(
            connection,
            sessions.new_session_id(),
            project.slug,
            options,
            project_id=project.id,
            continues=continues,
            branch=feature,
        )
        job = await create_job(
            connection,
            project.id,
            JobType.BULK_TRANSLATE,
            Trigger.REQUEST,
            session_id=session.id,
            started_by=caller.name,
        )
        log = ActivityLog(connection, project.id, session_id=session.id)
        await log.record(ServiceAction.SESSION_QUEUED, by=caller.name)
    with or_leave_to_sweep():
        await context.workflows.notify(project, ProjectTask.START_REQUESTED_SESSION)
    return job, session


async def cancel_session(
    context: Context, project: Project, caller: Caller, session_id: str
) -> SessionSummary:
    """Also stops a continuation that has taken the session over. Finished files are kept."""
    asked = await find_session(context, project, session_id)
    session = (await sessions.read_lineage(context.database, asked.lineage))[-1]
    require_within_reach(project, session)
    if not session.status.is_active:
        raise ConflictError(f"the session has ended: it is {asked.status}")
    log = ActivityLog(context.database, project.id, session_id=session.id)
    await log.record(ServiceAction.SESSION_CANCEL_REQUESTED, by=caller.name)
    if not session.run_ids:
        # Its record alone keeps it from beginning, so Temporal need not be there.
        with or_leave_to_sweep():
            await end_session_record(context, session, Status.CANCELLED)
            await _cancel_workflow(context, session)
    elif not await _cancel_workflow(context, session):
        await end_session_record(context, session, Status.CANCELLED)
    return summary_of(await sessions.read_session(context.database, session.id))


async def own_targets(context: Context, project: Project) -> list[str]:
    """Never none, which would mean all."""
    return await list_locales(context, project) or list(project.reach.locales or ())


async def _cancel_workflow(context: Context, session: Session) -> bool:
    handle = context.temporal.get_workflow_handle(session.workflow_id)
    with suppress_not_found():
        await handle.cancel(rpc_timeout=TEMPORAL_TIMEOUT)
        return True
    return False
