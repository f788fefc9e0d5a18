"""Keeps each translation branch's pull request, and a session's commit status, in line with git."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from dragoman.model.failures import ConfigError, Finding, RefusedError
from dragoman.model.locales import same_locale
from dragoman.model.reports import SessionReport, Status
from dragoman.repository.remotes import BranchGoneError
from dragoman.service.forges.access import credential_warnings, open_forge
from dragoman.service.forges.forge import ForgeClient
from dragoman.service.publishing.branch import Edit, TranslationBranch
from dragoman.service.publishing.description import describe, summarize, title
from dragoman.service.publishing.layout import BranchLayout
from dragoman.service.publishing.project import ProjectRepository
from dragoman.service.publishing.status import BranchStatus
from dragoman.service.store import branches
from dragoman.service.store.locale_usage import read_locale_usage
from dragoman.service.types.destinations import Destination
from dragoman.service.types.pull_requests import FileCoverage, Notes, PullRequest

logger = logging.getLogger(__name__)

_CONFLICT = (
    "changed both here and on {0}, and the changes cannot be merged. Merge {0} into this one, or "
    "undo the change here"
)
_OVERRULED = "people changed a text on both branches, and this version gave way"


@dataclass(frozen=True)
class Publication:
    # None where the branch needed no change.
    commit: str | None
    pull_request: PullRequest | None
    opened: bool


async def publish(branch: TranslationBranch, edit: Edit, subject: str) -> Publication:
    """Saves to the translation branch, and makes sure of its pull request."""
    commit = await branch.save(edit, subject=subject)
    [updated] = await _update(BranchLayout(branch.repository), [branch], None)
    return replace(updated, commit=commit)


async def update_pull_requests(layout: BranchLayout) -> None:
    await _update(layout, await layout.branches(await layout.repository.last_seen()), None)


async def announce(layout: BranchLayout, report: SessionReport, commit: str) -> None:
    """Shows a session's report in the pull requests, and as the status of its commit."""
    repository = layout.repository
    own = await layout.branches(await repository.last_seen())
    forge = open_forge(await repository.remote())
    for branch in own if forge else ():
        part = _part_for(branch.destination, report)
        await branch.change_notes(partial(Notes.with_report, report=part, commit=commit))
    try:
        updated = await _update(layout, own, report.session)
    except (RefusedError, ConfigError) as error:
        if isinstance(error, BranchGoneError):
            ended = SessionReport(report.session, Status.SUPERSEDED)
        else:
            ended = replace(report, status=Status.FAILED, error=error.failure)
        await _set_status(layout, forge, ended, commit, "")
        raise
    urls = (each.pull_request.url for each in updated if each.pull_request)
    await _set_status(layout, forge, report, commit, next(urls, ""))


async def refresh_pull_requests(repository: ProjectRepository) -> None:
    """Notes which pull requests are open. Opens none, since one may just have been closed."""
    database, project_id = repository.database, repository.project.id
    for destination, known in (await branches.read_branches(database, project_id)).items():
        is_watched = known.pull_request or destination == Destination()
        if is_watched and (forge := open_forge(await repository.remote(destination))):
            found = await forge.find_pull_request()
            await branches.record_pull_request(database, project_id, destination, found)


async def warnings_without_pull_request(layout: BranchLayout) -> list[Finding]:
    """On plain git, only a session's report can quote the texts that gave way in a merge."""
    if open_forge(await layout.repository.remote()):
        return []
    own = await layout.branches(await layout.repository.last_seen())
    notes = [await branch.notes_as_saving_would_leave() for branch in own]
    return [finding for each in notes for finding in _overruled(each)]


async def withdraw(forge: ForgeClient, pull_request: PullRequest) -> None:
    try:
        await forge.close_pull_request(pull_request.number)
    except RefusedError:
        # It cannot be closed if it was merged a moment ago.
        if await forge.find_pull_request():
            raise


def _part_for(destination: Destination, report: SessionReport) -> SessionReport:
    """A language's pull request is not blamed for the files of another."""
    items = [item for item in report.items if destination.covers(item.locale)]
    if len(items) == len(report.items):
        return report
    is_spared = report.status is Status.FAILED and not (report.error or any(i.error for i in items))
    return replace(report, items=items, status=Status.SUCCEEDED if is_spared else report.status)


def _overruled(notes: Notes) -> list[Finding]:
    return [
        Finding("overruled", f"{_OVERRULED}: {text}", target, is_error=False)
        for target, texts in notes.overruled.items()
        for text in texts
    ]


async def _update(
    layout: BranchLayout, own: Sequence[TranslationBranch], session: str | None
) -> list[Publication]:
    repository, main = layout.repository, Destination(layout.feature)
    database, project_id = repository.database, repository.project.id
    remote = await repository.remote()
    forges = [open_forge(replace(remote, translation_branch=b.destination.name)) for b in own]
    # The forge is asked before git, so that a merge in between cannot look like a closing.
    found = [await forge.find_pull_request() if forge else None for forge in forges]
    snapshot = await repository.fetch_commits()
    statuses = {b.destination: await b.status(snapshot) for b in await layout.branches(snapshot)}
    if (coverage := _coverage(list(statuses.values()))) is not None:
        await branches.record_coverage(database, project_id, main, coverage)
    refusal = (await branches.read_notes(database, project_id, main)).status_refusal
    warnings, updated = [*credential_warnings(remote), *filter(None, [refusal])], []
    for branch, forge, known in zip(own, forges, found, strict=True):
        pull_request = None
        if forge:
            status = statuses.get(branch.destination) or await branch.status(snapshot)
            pull_request = await _Updater(branch, forge, status, warnings).update(known, session)
            await branches.record_pull_request(
                database, project_id, branch.destination, pull_request
            )
        updated.append(Publication(None, pull_request, bool(pull_request and not known)))
    return updated


def _coverage(statuses: Sequence[BranchStatus]) -> list[FileCoverage] | None:
    if any(status.coverage is None for status in statuses):
        return None
    return [each for status in statuses for each in status.coverage or []]


@dataclass(frozen=True)
class _Updater:
    branch: TranslationBranch
    forge: ForgeClient
    status: BranchStatus
    warnings: list[str]

    async def update(self, found: PullRequest | None, session: str | None) -> PullRequest | None:
        """Gives the open pull request, if there is anything to review."""
        status = self.status
        if status.needs_review:
            return found if status.awaits_push else await self._show(found, session)
        if found and not status.is_contained:
            await withdraw(self.forge, found)
        return None

    async def _show(self, found: PullRequest | None, session: str | None) -> PullRequest | None:
        notes, snapshot = await self.branch.notes(), self.status.snapshot
        base, showing = snapshot.default_branch, (session or "", snapshot.tip or "")
        if found is None and session and notes.shown == showing:
            # Somebody closed it under this session, which has pushed nothing since.
            return None
        pull_request = found or await self.forge.open_pull_request(
            base, title(self.branch.destination), await self._describe(replace(notes, asked={}))
        )
        body = await self._describe(await self._ask_reviewers(pull_request.number, notes))
        if (pull_request.base, pull_request.body) != (base, body):
            await self.forge.update_pull_request(pull_request.number, base, body)
        await self.branch.change_notes(lambda notes: replace(notes, shown=showing))
        return pull_request

    async def _ask_reviewers(self, number: int, notes: Notes) -> Notes:
        """Each is asked once, and alone, since one unknown name makes a forge refuse them all."""
        asked = dict(notes.asked) if notes.asked_in == number else {}
        for locale, names in self.branch.repository.project.reviewers.items():
            if any(same_locale(locale, changed) for changed in self.status.locales):
                for name in (name for name in names if name not in asked):
                    asked[name] = await self._ask(number, name)
        if asked == notes.asked and (notes.asked_in == number or not asked):
            return notes
        return await self.branch.change_notes(partial(replace, asked_in=number, asked=asked))

    async def _ask(self, number: int, name: str) -> str:
        try:
            await self.forge.request_review(number, name)
        except RefusedError as error:
            return f"{name} could not be asked for a review. {error}"
        return ""

    async def _describe(self, notes: Notes) -> str:
        status, destination = self.status, self.branch.destination
        messages = filter(None, [*self.warnings, *notes.asked.values()])
        conflict = _CONFLICT.format(destination.feature or "the default branch")
        warnings = [
            *(Finding("forge", message, is_error=False) for message in messages),
            *(Finding("conflict", conflict, path, is_error=False) for path in status.conflicts),
            *_overruled(notes),
        ]
        replacements = {
            target: changes
            for target, changes in notes.replacements.items()
            if target in status.unmerged
        }
        notes = replace(notes, replacements=replacements)
        if destination.locale:
            database = self.branch.repository.database
            usage = await read_locale_usage(database, notes.usage, destination.locale)
            notes = replace(notes, usage=usage)
        return describe(notes, status.coverage or [], warnings, status.doubts, destination)


async def _set_status(
    layout: BranchLayout, forge: ForgeClient | None, report: SessionReport, commit: str, url: str
) -> None:
    """A refusal is only noted, since translations are worth having without a status."""
    if forge is None or (outcome := Notes().with_report(report, commit).outcome) is None:
        return
    main = TranslationBranch(layout.repository, Destination(layout.feature))
    summary, refusal = summarize(outcome), ""
    status = f"{commit} {outcome.session} {summary}"
    if status == (await main.notes()).status:
        return
    base = layout.feature or (await layout.repository.last_seen()).default_branch
    try:
        await forge.set_status(base, commit, outcome.status, summary, url)
    except RefusedError as error:
        refusal = f"No commit status was set. {error}"
        logger.warning("%s", refusal)
    await main.change_notes(partial(replace, status=status, status_refusal=refusal))
