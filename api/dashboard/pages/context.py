"""The project's context, the analyses, and deciding on what they propose."""

from fastapi import APIRouter, Response

from api.dashboard.cookies import Notice
from api.dashboard.forms import parse
from api.dashboard.links import PROJECT_PAGE
from api.dashboard.visits import Reader, Translator
from api.dashboard.wording import counted
from api.gate import keeps_to_reach
from api.operations import glossary, proposals
from api.operations.glossary import CONTEXT_LIMIT, ProjectContext
from api.operations.proposals import Acceptance, ProposalIds
from dragoman.service.store.paging import PageRequest
from dragoman.service.store.proposals import ProposalKind, StaleProposalError

router = APIRouter(prefix=PROJECT_PAGE)


@router.get("/context")
@keeps_to_reach
async def show_context(visit: Reader) -> Response:
    context, project = visit.context, visit.project
    proposed = await proposals.list_proposals(context, project, ProposalKind.CONTEXT, PageRequest())
    return visit.render(
        "context.html",
        present=await glossary.read_context(context, project),
        limit=CONTEXT_LIMIT,
        proposed=proposed.items,
        analyses=await proposals.read_analyses(context, project),
    )


@router.post("/context")
async def change_context(visit: Translator) -> Response:
    new = parse(ProjectContext, {"text": visit.form.text("text"), "version": visit.form.version})
    await glossary.change_context(visit.context, visit.project, visit.caller, new)
    return visit.go_back(Notice("The context is saved."))


@router.post("/proposals/accept")
async def accept_proposals(visit: Translator) -> Response:
    edited = next(iter(visit.form.all("context")), None)
    given = {"ids": visit.form.all("id"), "context": edited, "version": visit.form.version}
    chosen = parse(Acceptance, given)
    try:
        done = await proposals.accept_proposals(visit.context, visit.project, visit.caller, chosen)
    except StaleProposalError as error:
        return visit.show_again(error)
    return visit.go_back(Notice(f"Accepted {counted(done.count, 'proposal')}."))


@router.post("/proposals/dismiss")
async def dismiss_proposals(visit: Translator) -> Response:
    chosen = parse(ProposalIds, {"ids": visit.form.all("id")})
    try:
        done = await proposals.dismiss_proposals(visit.context, visit.project, visit.caller, chosen)
    except StaleProposalError as error:
        return visit.show_again(error)
    return visit.go_back(Notice(f"Dismissed {counted(done.count, 'proposal')}."))
