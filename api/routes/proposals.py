"""What the analyses of a project's website and repository found and propose."""

from fastapi import APIRouter

from api.dependencies import (
    PROJECT_PATH,
    AppContext,
    CurrentCaller,
    Paging,
    ReadableProject,
    TranslatableProject,
)
from api.operations import proposals
from api.operations.proposals import Acceptance, Analyses, Decided, ProposalIds
from dragoman.service.store.paging import ResultPage
from dragoman.service.store.proposals import ProposalKind, ProposalRow

router = APIRouter(prefix=PROJECT_PATH, tags=["analysis"])


@router.get("/analysis")
async def read_analyses(context: AppContext, project: ReadableProject) -> Analyses:
    """The jobs `repo_analysis` and `context_analysis` make these."""
    return await proposals.read_analyses(context, project)


@router.get("/proposals")
async def list_proposals(
    context: AppContext, project: ReadableProject, page: Paging, kind: ProposalKind | None = None
) -> ResultPage[ProposalRow]:
    """Those that nobody has accepted or dismissed yet."""
    return await proposals.list_proposals(context, project, kind, page)


@router.post("/proposals/accept")
async def accept_proposals(
    context: AppContext, project: TranslatableProject, caller: CurrentCaller, acceptance: Acceptance
) -> Decided:
    """Accepts all of them or none."""
    return await proposals.accept_proposals(context, project, caller, acceptance)


@router.post("/proposals/dismiss")
async def dismiss_proposals(
    context: AppContext, project: TranslatableProject, caller: CurrentCaller, chosen: ProposalIds
) -> Decided:
    return await proposals.dismiss_proposals(context, project, caller, chosen)
