"""Keeps a project's one pull request, and its commit status, in line with the branch."""

import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace

from dragoman.model.failures import ConfigError, Finding
from dragoman.model.reports import SessionReport, Status
from dragoman.repository.remotes import RefusedError
from dragoman.service.forges.forge import Forge
from dragoman.service.publishing.description import TITLE, describe, summarize
from dragoman.service.publishing.standing import Standing
from dragoman.service.store import branches
from dragoman.service.store.database import Database
from dragoman.service.types.pull_requests import Notes, Outcome, PullRequest

logger = logging.getLogger(__name__)

_CONFLICT = (
    "changed both here and on the default branch, and the changes cannot be merged. Merge the "
    "default branch into this one, or undo the change here"
)
_OVERRULED = "a reviewer's text gave way to what a person wrote on the default branch"


@dataclass(frozen=True)
class Presenter:
    database: Database
    project_id: int
    # None for plain git.
    forge: Forge | None
    warnings: list[str]
    look: Callable[[], Awaitable[Standing]]

    async def announce(self, report: SessionReport, commit: str) -> None:
        if self.forge is None:
            await self.present()
            return
        notes = await self._change(lambda notes: notes.with_report(report, commit))
        try:
            pull_request, _ = await self.present(report.session)
        except (RefusedError, ConfigError) as error:
            failed = replace(report, status=Status.FAILED, error=error.failure)
            await self._set_status(self.forge, notes.with_report(failed, commit), None)
            raise
        await self._set_status(self.forge, notes, pull_request)

    async def present(self, session: str | None = None) -> tuple[PullRequest | None, bool]:
        """The open pull request, if there is anything to review, and whether it is new."""
        # The forge is asked before git, so that a merge in between cannot look like a closing.
        found = await self.forge.find_pull_request() if self.forge else None
        standing = await self.look()
        if standing.coverage is not None:
            await branches.record_coverage(self.database, self.project_id, standing.coverage)
        if self.forge is None:
            return None, False
        pull_request = None
        if standing.needs_review and standing.awaits_push:
            pull_request = found
        elif standing.needs_review:
            pull_request = await self._show(self.forge, found, standing, session)
        elif found and not standing.is_contained:
            await self._withdraw(self.forge, found)
        await branches.record_pull_request(self.database, self.project_id, pull_request)
        return pull_request, pull_request is not None and found is None

    async def _show(
        self, forge: Forge, found: PullRequest | None, standing: Standing, session: str | None
    ) -> PullRequest | None:
        notes = await self._change(lambda notes: notes)
        base, showing = (
            standing.snapshot.default_branch,
            (session or "", standing.snapshot.tip or ""),
        )
        if found is None and session and notes.shown == showing:
            # Somebody closed it under this session, which has pushed nothing since.
            return None
        body = self._describe(notes, standing)
        pull_request = found or await forge.open_pull_request(base, TITLE, body)
        if (pull_request.base, pull_request.body) != (base, body):
            await forge.update_pull_request(pull_request.number, base, body)
        await self._change(lambda notes: replace(notes, shown=showing))
        return pull_request

    async def _withdraw(self, forge: Forge, pull_request: PullRequest) -> None:
        try:
            await forge.close_pull_request(pull_request.number)
        except RefusedError:
            # It cannot be closed if it was merged a moment ago.
            if await forge.find_pull_request():
                raise

    def _describe(self, notes: Notes, standing: Standing) -> str:
        remarks = filter(None, [*self.warnings, notes.status_refusal])
        warnings = [
            *(Finding("forge", remark, is_error=False) for remark in remarks),
            *(Finding("conflict", _CONFLICT, path, is_error=False) for path in standing.conflicts),
            *(
                Finding("overruled", f"{_OVERRULED}: {text}", target, is_error=False)
                for target, texts in notes.overruled.items()
                for text in texts
            ),
        ]
        replacements = {
            target: changes
            for target, changes in notes.replacements.items()
            if target in standing.unmerged
        }
        return describe(
            replace(notes, replacements=replacements), standing.coverage or [], warnings
        )

    async def _set_status(
        self, forge: Forge, notes: Notes, pull_request: PullRequest | None
    ) -> None:
        if (outcome := notes.outcome) is None:
            return
        summary = summarize(outcome)
        status = f"{outcome.commit} {outcome.session} {summary}"
        if status != notes.status:
            url = pull_request.url if pull_request else ""
            refusal = await _try_status(forge, outcome, summary, url)
            await self._change(lambda notes: replace(notes, status=status, status_refusal=refusal))

    async def _change(self, change: Callable[[Notes], Notes]) -> Notes:
        return await branches.change_notes(self.database, self.project_id, change)


async def _try_status(forge: Forge, outcome: Outcome, summary: str, url: str) -> str:
    """Why the forge refused, or "". Translations are worth having without a status."""
    try:
        await forge.set_status(outcome.commit, outcome.status, summary, url)
    except RefusedError as error:
        logger.warning("No commit status was set. %s", error)
        return f"No commit status was set. {error}"
    return ""
