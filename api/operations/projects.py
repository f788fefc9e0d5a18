"""Setting projects up, changing them and deleting them."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime

from pydantic import TypeAdapter
from temporalio.client import WorkflowFailureError

from activities.context import Context
from activities.schedules import schedule_polls
from api.operations.access import Caller
from api.operations.announcing import or_leave_to_sweep
from api.operations.project_forms import NewProject, ProjectChanges
from api.operations.trust import vet_addresses
from api.operations.versions import Version, require_seen, touched, version_of
from api.operations.views import view_of
from dragoman.repository.remotes import PLAIN_GIT, ForgeCredential, parse_address
from dragoman.service.credentials import allowed_remote, project_remote
from dragoman.service.forges.access import check_connection
from dragoman.service.forges.registry import ForgeKind, usual_forge
from dragoman.service.store import credentials, projects
from dragoman.service.store.activity import ActivityLog
from dragoman.service.store.database import transaction
from dragoman.service.store.jobs import create_job
from dragoman.service.store.paging import PageRequest, ResultPage
from dragoman.service.types.actions import ServiceAction
from dragoman.service.types.jobs import JobType, ProjectTask, Trigger
from dragoman.service.types.projects import Project, PullRequests
from dragoman.service.types.refusals import ConflictError, ForbiddenError, InvalidError

# Seconds. Only the instance's administrator may have a project poll more often.
SHORTEST_POLL = 60
REMOVAL_WAIT = 10.0

_GENERATED = ("id", "created_at", "reach")
_NOT_SETTINGS = {"slug", "webhook_secret", "forge_credential", "provider_credentials"}


@dataclass(frozen=True)
class ProjectSummary:
    slug: str
    repository: str
    forge: ForgeKind
    forge_api: str | None
    default_branch: str | None
    model: str | None
    cdn: bool
    cdn_unmerged: bool
    automatic_sessions: bool
    validation_allowed: bool
    monthly_budget: float | None
    poll_interval: int
    website: str | None
    branches: list[str]
    pull_requests: PullRequests
    reviewers: dict[str, list[str]]
    repository_error: str | None
    created_at: datetime | None


@dataclass(frozen=True)
class ProjectDetails(ProjectSummary):
    # Only their names.
    credentials: list[str]
    spent_this_month: float
    # Of its settings.
    version: str
    # When a delivery last had a wrong signature, unless a right one has come since.
    webhook_refused_at: datetime | None


async def list_projects(
    context: Context, caller: Caller, page: PageRequest
) -> ResultPage[ProjectSummary]:
    found = await projects.list_projects(context.database, caller.account, caller.projects, page)
    summaries = [
        view_of(project, ProjectSummary, reviewers=caller.reach.of_locales(project.reviewers))
        for project in found.items
    ]
    return ResultPage(summaries, found.next)


async def show_project(context: Context, project: Project) -> ProjectDetails:
    return view_of(
        project,
        ProjectDetails,
        reviewers=project.reach.of_locales(project.reviewers),
        credentials=await credentials.credential_names(context.database, project.id),
        spent_this_month=await projects.spent_this_month(context.database, project.id),
        version=settings_version(project),
        webhook_refused_at=await projects.read_webhook_refusal(context.database, project.id),
    )


def settings_version(project: Project) -> str:
    return version_of(_settings(project))


async def create_project(context: Context, caller: Caller, new: NewProject) -> Project:
    draft = await _draft(caller, new)
    secrets = new.secrets(draft.forge)
    values = {name: value for name, value in vars(draft).items() if name not in _GENERATED}
    async with transaction(context.database) as connection:
        project = await projects.create_project(connection, **values)
        for name, secret in secrets.items():
            await credentials.save_credential(
                connection, context.settings, project.id, name, secret
            )
        await ActivityLog(connection, project.id).record(
            ServiceAction.PROJECT_CREATED, by=caller.name
        )
        await create_job(connection, project.id, JobType.INITIAL_IMPORT, Trigger.SETTINGS)
    with or_leave_to_sweep():
        await context.workflows.notify(project, ProjectTask.FOLLOW_BRANCHES)
        await schedule_polls(context, project)
    return project


async def change_project(
    context: Context, project: Project, caller: Caller, changes: ProjectChanges
) -> Project:
    given = changes.model_dump(exclude_unset=True, exclude={"version"})
    async with transaction(context.database) as connection:
        old = await projects.hold_project(connection, project.id)
        settings = await _vetted(caller, old, touched(given, _settings(old), changes.version))
        if not settings:
            return old
        project = await projects.update_project(connection, old.id, **settings)
        if settings.keys() & {"repository", "forge_api"} and not caller.runs_instance:
            # Or anyone who may change the address could have the secret sent to them.
            await credentials.delete_credential(connection, project.id, credentials.FORGE)
        await ActivityLog(connection, project.id).record(
            ServiceAction.PROJECT_CHANGED,
            settings=", ".join(sorted(settings.keys() & changes.model_fields_set)),
            by=caller.name,
        )
        for job_type in _jobs_after_change(old, project):
            await create_job(connection, project.id, job_type, Trigger.SETTINGS)
    with or_leave_to_sweep():
        await context.workflows.notify(project, ProjectTask.FOLLOW_BRANCHES)
        await schedule_polls(context, project)
    return project


async def check_project(context: Context, project: Project) -> list[str]:
    """Raises if the repository or its forge cannot be used, and otherwise gives any warnings."""
    remote = await project_remote(context.database, context.settings, project)
    return await check_connection(remote)


async def check_new_project(context: Context, caller: Caller, new: NewProject) -> list[str]:
    """Like `check_project`, before anything is stored."""
    draft = await _draft(caller, new)
    if await projects.find_project(context.database, draft.account, draft.name):
        raise ConflictError(f"the project {draft.slug} exists")
    credential = ForgeCredential(**new.secrets(draft.forge).get(credentials.FORGE, {}))
    return await check_connection(await allowed_remote(draft, credential))


async def delete_project(context: Context, project: Project, version: Version = None) -> bool:
    """The project is gone at once. Returns whether the clean-up has finished too."""
    refusal = "nothing was deleted, because someone changed the project's settings meanwhile"
    require_seen(_settings(project), version, refusal)
    await projects.mark_deleted(context.database, project.id)
    with or_leave_to_sweep(), suppress(TimeoutError, WorkflowFailureError):
        removal = await context.workflows.start_removal(project)
        await asyncio.wait_for(removal.result(), REMOVAL_WAIT)
        return True
    return False


def _settings(project: Project) -> dict[str, object]:
    names = (name for name in ProjectChanges.model_fields if name != "version")
    return {name: getattr(project, name) for name in names}


async def _draft(caller: Caller, new: NewProject) -> Project:
    """The project as it would be stored, provided that the caller may have it so."""
    account, name = new.slug.split("/")
    caller.require_creator()
    if not caller.belongs_to(account):
        raise ForbiddenError(f"this token can only create projects in {caller.account}")
    forge = new.forge or usual_forge(new.repository)
    blank = Project(0, account, name, repository="")
    settings = await _vetted(
        caller, blank, new.model_dump(exclude=_NOT_SETTINGS) | {"forge": forge}
    )
    draft = TypeAdapter(Project).validate_python(vars(blank) | settings)
    endpoints = [login.base_url for login in new.provider_credentials.values() if login.base_url]
    trusted = await vet_addresses(caller, endpoints, draft.trusted_addresses)
    return replace(draft, trusted_addresses=trusted)


async def _vetted(caller: Caller, project: Project, given: dict[str, object]) -> dict[str, object]:
    """The settings that differ from the project's, provided that the caller may set them."""
    changed = {name: value for name, value in given.items() if value != getattr(project, name)}
    is_local = parse_address(str(changed.get("repository", project.repository))).scheme == "file"
    if is_local and changed.get("forge", project.forge) != PLAIN_GIT:
        raise InvalidError("a local path has no pull requests, so its forge must be git")
    if changed.get("validation_allowed"):
        caller.require_instance("allow validation commands")
    if changed.get("poll_interval") in range(1, SHORTEST_POLL):
        caller.require_instance(f"poll more often than every {SHORTEST_POLL} seconds")
    if changed.keys() & {"repository", "default_branch"} and not caller.runs_instance:
        # What was allowed were the commands of the old place.
        changed["validation_allowed"] = False
    named = [
        str(changed[key]) for key in ("repository", "forge_api", "website") if changed.get(key)
    ]
    if named:
        changed["trusted_addresses"] = await vet_addresses(caller, named, project.trusted_addresses)
    return changed


def _jobs_after_change(old: Project, new: Project) -> list[JobType]:
    jobs = []
    if (old.repository, old.default_branch) != (new.repository, new.default_branch):
        jobs.append(JobType.FULL_SYNC)
    elif (old.branches, old.pull_requests) != (new.branches, new.pull_requests):
        # While it is queued, the sweep goes on telling the project's workflow of the change.
        jobs.append(JobType.INCREMENTAL_SYNC)
    if new.cdn and (not old.cdn or old.cdn_unmerged != new.cdn_unmerged):
        jobs.append(JobType.CDN_SETUP)
    if old.cdn and not new.cdn:
        jobs.append(JobType.CDN_CLEANUP)
    return jobs
