"""Keeps a project's one pull request, and its commit status, in line with the branch."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace

from dragoman.model.failures import ConfigError, Finding
from dragoman.model.reports import SessionReport, Status
from dragoman.repository.remotes import RefusedError
from dragoman.service.forges.access import credential_warnings, open_forge
from dragoman.service.forges.forge import ForgeClient
from dragoman.service.publishing.branch import Edit, TranslationBranch
from dragoman.service.publishing.description import TITLE, describe, summarize
from dragoman.service.publishing.project import ProjectRepository
from dragoman.service.publishing.status import BranchStatus
from dragoman.service.store import branches
from dragoman.service.store.database import Database
from dragoman.service.types.pull_requests import Notes, PullRequest, SessionResult

logger = logging.getLogger(__name__)

_CONFLICT = (
    "changed both here and on the default branch, and the changes cannot be merged. Merge the "
    "default branch into this one, or undo the change here"
)
_OVERRULED = "people changed a text on both branches, and this version gave way"


@dataclass(frozen=True)
class Publication:
    # None where the branch needed no change.
    commit: str | None
    pull_request: PullRequest | None
    opened: bool


async def publish(repository: ProjectRepository, edit: Edit, subject: str) -> Publication:
    """Saves to the translation branch, and makes sure of its pull request."""
    commit = await TranslationBranch(repository).save(edit, subject=subject)
    pull_request, opened = await (await _open_updater(repository)).update()
    return Publication(commit, pull_request, opened)


async def announce(repository: ProjectRepository, report: SessionReport, commit: str) -> None:
    """Shows a session's report in the pull request, and as the status of its commit."""
    await (await _open_updater(repository)).announce(report, commit)


async def refresh_pull_request(repository: ProjectRepository) -> None:
    """Notes whether a pull request is open. Opens none, since it may just have been closed."""
    if forge := open_forge(await repository.remote()):
        found = await forge.find_pull_request()
        await branches.record_pull_request(repository.database, repository.project.id, found)


async def warnings_without_pull_request(repository: ProjectRepository) -> list[Finding]:
    """On plain git, only a session's report can quote the texts that gave way in a merge."""
    if open_forge(await repository.remote()):
        return []
    notes = await branches.change_notes(repository.database, repository.project.id, lambda n: n)
    return _overruled(await TranslationBranch(repository).as_saving_would_leave(notes))


def _overruled(notes: Notes) -> list[Finding]:
    return [
        Finding("overruled", f"{_OVERRULED}: {text}", target, is_error=False)
        for target, texts in notes.overruled.items()
        for text in texts
    ]


async def _open_updater(repository: ProjectRepository) -> "_Updater":
    remote = await repository.remote()
    forge, warnings = open_forge(remote), credential_warnings(remote)
    branch = TranslationBranch(repository)
    return _Updater(repository.database, repository.project.id, branch, forge, warnings)


@dataclass(frozen=True)
class _Updater:
    database: Database
    project_id: int
    branch: TranslationBranch
    # None for plain git.
    forge: ForgeClient | None
    warnings: list[str]

    async def announce(self, report: SessionReport, commit: str) -> None:
        if self.forge is None:
            await self.update()
            return
        notes = await self._change(lambda notes: notes.with_report(report, commit))
        try:
            pull_request, _ = await self.update(report.session)
        except (RefusedError, ConfigError) as error:
            failed = replace(report, status=Status.FAILED, error=error.failure)
            await self._set_status(self.forge, notes.with_report(failed, commit), None)
            raise
        await self._set_status(self.forge, notes, pull_request)

    async def update(self, session: str | None = None) -> tuple[PullRequest | None, bool]:
        """The open pull request, if there is anything to review, and whether it is new."""
        # The forge is asked before git, so that a merge in between cannot look like a closing.
        found = await self.forge.find_pull_request() if self.forge else None
        branch = await self.branch.status()
        if branch.coverage is not None:
            await branches.record_coverage(self.database, self.project_id, branch.coverage)
        if self.forge is None:
            return None, False
        pull_request = None
        if branch.needs_review and branch.awaits_push:
            pull_request = found
        elif branch.needs_review:
            pull_request = await self._show(self.forge, found, branch, session)
        elif found and not branch.is_contained:
            await self._withdraw(self.forge, found)
        await branches.record_pull_request(self.database, self.project_id, pull_request)
        return pull_request, pull_request is not None and found is None

    async def _show(
        self,
        forge: ForgeClient,
        found: PullRequest | None,
        branch: BranchStatus,
        session: str | None,
    ) -> PullRequest | None:
        notes = await self._change(lambda notes: notes)
        base, showing = (
            branch.snapshot.default_branch,
            (session or "", branch.snapshot.tip or ""),
        )
        if found is None and session and notes.shown == showing:
            # Somebody closed it under this session, which has pushed nothing since.
            return None
        body = self._describe(notes, branch)
        pull_request = found or await forge.open_pull_request(base, TITLE, body)
        if (pull_request.base, pull_request.body) != (base, body):
            await forge.update_pull_request(pull_request.number, base, body)
        await self._change(lambda notes: replace(notes, shown=showing))
        return pull_request

    async def _withdraw(self, forge: ForgeClient, pull_request: PullRequest) -> None:
        try:
            await forge.close_pull_request(pull_request.number)
        except RefusedError:
            # It cannot be closed if it was merged a moment ago.
            if await forge.find_pull_request():
                raise

    def _describe(self, notes: Notes, branch: BranchStatus) -> str:
        messages = filter(None, [*self.warnings, notes.status_refusal])
        warnings = [
            *(Finding("forge", message, is_error=False) for message in messages),
            *(Finding("conflict", _CONFLICT, path, is_error=False) for path in branch.conflicts),
            *_overruled(notes),
        ]
        replacements = {
            target: changes
            for target, changes in notes.replacements.items()
            if target in branch.unmerged
        }
        notes = replace(notes, replacements=replacements)
        return describe(notes, branch.coverage or [], warnings, branch.doubts)

    async def _set_status(
        self, forge: ForgeClient, notes: Notes, pull_request: PullRequest | None
    ) -> None:
        if (outcome := notes.outcome) is None:
            return
        summary = summarize(outcome)
        status = f"{outcome.commit} {outcome.session} {summary}"
        if status != notes.status:
            url = pull_request.url if pull_request else ""
            branch = (await self.branch.repository.last_seen()).default_branch
            refusal = await _try_status(forge, branch, outcome, summary, url)
            await self._change(lambda notes: replace(notes, status=status, status_refusal=refusal))

    async def _change(self, change: Callable[[Notes], Notes]) -> Notes:
        return await branches.change_notes(self.database, self.project_id, change)


async def _try_status(
    forge: ForgeClient, branch: str, outcome: SessionResult, summary: str, url: str
) -> str:
    """Why the forge refused, or "". Translations are worth having without a status."""
    try:
        await forge.set_status(branch, outcome.commit, outcome.status, summary, url)
    except RefusedError as error:
        logger.warning("No commit status was set. %s", error)
        return f"No commit status was set. {error}"
    return ""
