"""Reading what the analyses found, and deciding on what they propose."""

from dataclasses import dataclass

from pydantic import Field

from activities.context import Context
from api.operations.access import Caller
from api.operations.glossary import ContextText, start_sync
from api.operations.inputs import Id, Input
from api.operations.versions import Version, require_seen
from dragoman.config.glossary.spellings import in_held_spelling
from dragoman.config.glossary.terms import GlossaryRows
from dragoman.service.store import glossary, proposals
from dragoman.service.store.activity import ActivityLog
from dragoman.service.store.analyses import read_report
from dragoman.service.store.database import transaction
from dragoman.service.store.paging import PageRequest, ResultPage
from dragoman.service.store.proposals import ProposalKind, ProposalRow
from dragoman.service.types.actions import AnalysisAction
from dragoman.service.types.analyses import RepositoryReport, WebsiteReport
from dragoman.service.types.projects import Project
from dragoman.service.types.refusals import InvalidError


class ProposalIds(Input):
    ids: list[Id] = Field(min_length=1, max_length=1000)


class Acceptance(ProposalIds):
    context: ContextText | None = None
    """Used in place of the proposed context's own words."""
    version: Version = None
    """Of the context that a proposed one replaces."""


@dataclass(frozen=True)
class Decided:
    count: int


@dataclass(frozen=True)
class Analyses:
    """The latest of each that finished."""

    repository: RepositoryReport | None
    website: WebsiteReport | None


async def read_analyses(context: Context, project: Project) -> Analyses:
    if not project.reach.has_every_locale:
        return Analyses(None, None)
    return Analyses(
        await read_report(context.database, project.id, RepositoryReport),
        await read_report(context.database, project.id, WebsiteReport),
    )


async def list_proposals(
    context: Context, project: Project, kind: ProposalKind | None, page: PageRequest
) -> ResultPage[ProposalRow]:
    if not project.reach.has_every_locale:
        return ResultPage([], None)
    return await proposals.list_proposals(context.database, project.id, kind, page)


async def accept_proposals(
    context: Context, project: Project, caller: Caller, acceptance: Acceptance
) -> Decided:
    """Terms join the glossary, and a context replaces the project's."""
    async with glossary.changing_glossary(context.database, project.id) as connection:
        rows = await proposals.decide_proposals(connection, project.id, acceptance.ids)
        proposed = next((row.text for row in rows if row.kind is ProposalKind.CONTEXT), None)
        if proposed is not None:
            text = proposed if acceptance.context is None else acceptance.context
            held = await glossary.read_context(connection, project.id)
            refusal = f"this would replace the context, which someone changed meanwhile:\n{held}"
            require_seen({"text": held}, acceptance.version, refusal)
            await glossary.write_context(connection, project.id, text)
        elif acceptance.context is not None:
            raise InvalidError("`context` is given, but none of the ids is a proposed context")
        terms = _new_terms(rows, await glossary.read_entries(connection, project.id))
        await glossary.write_entries(connection, project.id, terms)
        await ActivityLog(connection, project.id).record(
            AnalysisAction.PROPOSALS_ACCEPTED,
            terms=len(terms),
            context=proposed is not None,
            by=caller.name,
        )
    if terms:
        await start_sync(context, project)
    return Decided(len(rows))


async def dismiss_proposals(
    context: Context, project: Project, caller: Caller, chosen: ProposalIds
) -> Decided:
    """They are not proposed again."""
    async with transaction(context.database) as connection:
        rows = await proposals.decide_proposals(connection, project.id, chosen.ids)
        log = ActivityLog(connection, project.id)
        await log.record(AnalysisAction.PROPOSALS_DISMISSED, count=len(rows), by=caller.name)
    return Decided(len(rows))


def _new_terms(rows: list[ProposalRow], held: GlossaryRows) -> GlossaryRows:
    """A translation that someone has entered since the proposal was made stays."""
    terms = {row.text: row.translations for row in rows if row.kind is ProposalKind.TERM}
    return {text: new | held.get(text, {}) for text, new in in_held_spelling(terms, held).items()}
