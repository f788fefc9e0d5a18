from fastapi import APIRouter, Response

from api.dashboard.cookies import Notice
from api.dashboard.forms import midnight, parse
from api.dashboard.links import link
from api.dashboard.visits import Paging, Visitor
from api.dependencies import PathId
from api.operations import tokens
from api.operations.tokens import NewToken

_LISTS = ("projects", "locales")

router = APIRouter(prefix="/tokens")


@router.get("")
async def show_tokens(visit: Visitor, page: Paging) -> Response:
    found = await tokens.list_tokens(visit.context, visit.caller, page)
    return visit.render("tokens.html", page=found)


@router.post("")
async def issue_token(visit: Visitor) -> Response:
    form = visit.form
    lists = {name: form.text(name).replace(",", " ").split() or None for name in _LISTS}
    given = {**form.filled("name", "role", "account"), **lists}
    new = parse(NewToken, {**given, "expires_at": midnight(form.text("last_day"), days_later=1)})
    issued = await tokens.issue_token(visit.context, visit.caller, new)
    advice = f"Copy the token for {issued.name} now. It is not shown again."
    return visit.go_to(link("/tokens"), Notice(advice, secret=issued.token))


@router.post("/{token_id}/revoke")
async def revoke_token(visit: Visitor, token_id: PathId) -> Response:
    revoked = await tokens.revoke_token(visit.context, visit.caller, token_id)
    return visit.go_back(Notice(f"The token of {revoked.name} is revoked."))
