"""Starting, reading and cancelling a project's jobs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from activities.context import Context
from api.operations.access import Caller
from api.operations.activity import list_actions
from api.operations.announcing import or_leave_to_sweep
from api.operations.inputs import Locale
from api.operations.sessions import (
    NewSession,
    cancel_session,
    find_session,
    own_targets,
    queue_translation,
    require_within_reach,
)
from api.operations.views import view_of
from dragoman.model.failures import Failure
from dragoman.model.locales import same_locale
from dragoman.model.reports import Status
from dragoman.service.jobs.problems import find_problems
from dragoman.service.store import jobs
from dragoman.service.store.activity import ActivityLog, ActivityRecord
from dragoman.service.store.database import transaction
from dragoman.service.store.jobs import Job
from dragoman.service.store.keys import project_locales
from dragoman.service.store.messages import MessageRecord, cancel_messages, list_messages
from dragoman.service.store.paging import PageRequest, ResultPage
from dragoman.service.store.session_items import read_report
from dragoman.service.store.sessions import read_session
from dragoman.service.store.tokens import Role
from dragoman.service.types.actions import ServiceAction
from dragoman.service.types.jobs import JobType, ProjectTask, Trigger
from dragoman.service.types.projects import Project
from dragoman.service.types.refusals import ConflictError, InvalidError

# The newest of a job's actions that are shown with it. The activity log has them all.
SHOWN_ACTIONS = 1000

_TRANSLATORS_JOBS = (JobType.PUBLISH, JobType.BATCH_PUBLISH, JobType.GLOSSARY_SYNC)
_FOR_OTHERS = "a token that is limited to languages is not shown the cause"
_LOCALES = {"locale", "locales"}
_OPTIONS = {
    JobType.FULL_SYNC: {"pull_request"},
    JobType.SOURCE_SYNC: {"pull_request"},
    JobType.INCREMENTAL_SYNC: {"pull_request"},
    JobType.BULK_TRANSLATE: _LOCALES | set(NewSession.model_fields),
    JobType.PUBLISH: {"locale"},
    JobType.BATCH_PUBLISH: _LOCALES,
    JobType.CDN_UPLOAD: _LOCALES,
    JobType.CDN_MERGE: _LOCALES,
}


class NewJob(NewSession):
    """The options of a session are for `bulk_translate`."""

    type: JobType
    locale: Locale | None = None
    pull_request: bool = False
    """For a sync: also propose, in the pull request, what the repository lacks."""

    @property
    def all_locales(self) -> list[str]:
        return [*filter(None, [self.locale]), *self.locales]


@dataclass(frozen=True)
class JobSummary(Job):
    # Why it failed, or what it waits for.
    error: Failure | None
    # What it could not do, even if it succeeded.
    problems: list[str]
    messages: list[MessageRecord]


@dataclass(frozen=True)
class JobDetails(JobSummary):
    # Oldest first.
    activity: list[ActivityRecord]


async def start_job(context: Context, project: Project, caller: Caller, new: NewJob) -> JobDetails:
    caller.require(role_for(new.type))
    given = new.model_dump(exclude_defaults=True).keys() - {"type"}
    if unused := sorted(given - _OPTIONS.get(new.type, set())):
        raise InvalidError(f"{new.type} does not take {', '.join(unused)}")
    project.reach.require_locales(new.all_locales)
    if not takes_locales(new.type):
        project.reach.require_every_locale(new.type)
    if new.type is JobType.BULK_TRANSLATE:
        options = new.model_copy(update={"locales": new.all_locales}).options(project)
        job, _ = await queue_translation(context, project, caller, options, branch=new.branch)
    else:
        locales = await _locales_for(context, project, new)
        job = await queue_job(
            context,
            project,
            new.type,
            locales,
            pull_request=new.pull_request,
            started_by=caller.name,
        )
    return await show_job(context, project, job.id)


async def queue_job(
    context: Context,
    project: Project,
    job_type: JobType,
    locales: Sequence[str] = (),
    *,
    trigger: Trigger = Trigger.REQUEST,
    pull_request: bool = False,
    started_by: str | None = None,
) -> Job:
    """For operations that have checked their caller already."""
    async with transaction(context.database) as connection:
        job = await jobs.create_job(
            connection,
            project.id,
            job_type,
            trigger,
            locales=locales,
            pull_request=pull_request,
            started_by=started_by,
        )
    follows = job_type in (JobType.INITIAL_IMPORT, JobType.INCREMENTAL_SYNC)
    with or_leave_to_sweep():
        await context.workflows.notify(project, *([ProjectTask.FOLLOW_BRANCHES] if follows else []))
    return job


async def list_jobs(
    context: Context, project: Project, page: PageRequest
) -> ResultPage[JobSummary]:
    found = await jobs.list_jobs(context.database, project.id, page)
    messages: dict[str, list[MessageRecord]] = {job.id: [] for job in found.items}
    for message in await read_messages(context, project, list(messages)):
        messages[message.job].append(message)
    problems = await _problems(context, project, list(messages))
    summaries = [
        await _summary(context, project, job, messages[job.id], problems[job.id])
        for job in found.items
    ]
    return ResultPage(summaries, found.next)


async def show_job(context: Context, project: Project, job_id: str) -> JobDetails:
    database, newest = context.database, PageRequest(limit=SHOWN_ACTIONS)
    job = await jobs.read_job(database, project.id, job_id)
    activity = (await list_actions(context, project, newest, job_id=job.id)).items
    if job.session:
        activity += (await list_actions(context, project, newest, session_id=job.session)).items
    problems = (await _problems(context, project, [job.id]))[job.id]
    messages = await read_messages(context, project, [job.id])
    summary = await _summary(context, project, job, messages, problems)
    return view_of(summary, JobDetails, activity=sorted(activity, key=lambda entry: entry.id))


async def cancel_job(context: Context, project: Project, caller: Caller, job_id: str) -> JobDetails:
    """An attempt that is under way runs to its end, but nothing follows it."""
    job = await jobs.read_job(context.database, project.id, job_id)
    caller.require(role_for(job.type))
    messages = await list_messages(context.database, [job.id])
    if job.session:
        require_within_reach(project, await find_session(context, project, job.session))
    if any(message.locale is None for message in messages):
        project.reach.require_every_locale("this job")
    project.reach.require_locales(filter(None, (message.locale for message in messages)))
    if not job.status.is_active:
        raise ConflictError(f"the job has ended: it is {job.status}")
    if job.session and not messages:
        await cancel_session(context, project, caller, job.session)
    else:
        await cancel_messages(context.database, job.id)
    log = ActivityLog(context.database, project.id, job.id)
    await log.record(ServiceAction.JOB_CANCELLED, by=caller.name)
    return await show_job(context, project, job.id)


def takes_locales(job_type: JobType) -> bool:
    return "locale" in _OPTIONS.get(job_type, ())


def role_for(job_type: JobType) -> Role:
    return Role.TRANSLATOR if job_type in _TRANSLATORS_JOBS else Role.ADMINISTRATOR


async def read_messages(
    context: Context, project: Project, job_ids: Sequence[str]
) -> list[MessageRecord]:
    """As far as the caller's languages go. The error of one that serves them all may quote any."""
    reach, shown = project.reach, []
    for message in await list_messages(context.database, job_ids):
        if message.error and not (message.locale or reach.has_every_locale):
            shown.append(replace(message, error=Failure(message.error.kind, _FOR_OTHERS)))
        elif not message.locale or reach.has_locale(message.locale):
            shown.append(message)
    return shown


async def _problems(context: Context, project: Project, job_ids: list[str]) -> dict[str, list[str]]:
    return await find_problems(context.database, job_ids, with_files=project.reach.has_every_locale)


async def _summary(
    context: Context, project: Project, job: Job, messages: list[MessageRecord], problems: list[str]
) -> JobSummary:
    # A cancelled message keeps what it was waiting for, which is no cause of anything.
    errors = [message.error for message in messages if message.status is not Status.CANCELLED]
    if job.session and job.status is Status.FAILED:
        session = await read_session(context.database, job.session)
        report = await read_report(context.database, session)
        items = (item for item in report.items if project.reach.has_locale(item.locale))
        errors = [session.error, *(item.error for item in items), *errors]
    return view_of(
        job,
        JobSummary,
        messages=messages,
        problems=problems,
        error=next(filter(None, errors), None),
    )


async def _locales_for(context: Context, project: Project, new: NewJob) -> list[str]:
    """In the project's own spelling."""
    if new.type is JobType.PUBLISH and not new.locale:
        raise InvalidError("publish needs a locale: use batch_publish for several or all")
    if not (new.all_locales or project.reach.has_every_locale):
        return await own_targets(context, project)
    known = await project_locales(context.database, project.id)
    if not new.all_locales:
        return known if new.type in (JobType.BATCH_PUBLISH, JobType.CDN_UPLOAD) else []
    if not known:
        # The import may still be under way, so the handlers will have to judge.
        return new.all_locales
    for asked in new.all_locales:
        if not any(same_locale(asked, locale) for locale in known):
            raise InvalidError(f"the project has no target {asked}, only {', '.join(known)}")
    return [each for each in known if any(same_locale(each, asked) for asked in new.all_locales)]
