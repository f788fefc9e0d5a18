from fastapi import APIRouter

from api.dependencies import AppContext, CurrentCaller, Paging, PathId
from api.operations import tokens
from api.operations.access import Caller
from api.operations.tokens import IssuedToken, NewToken
from dragoman.service.store import projects
from dragoman.service.store.paging import ResultPage
from dragoman.service.store.tokens import Token

router = APIRouter(prefix="/api/v1", tags=["accounts and tokens"])


@router.get("/caller")
async def show_caller(caller: CurrentCaller) -> Caller:
    """Whose token this is, and its limits. The instance's administrator has no account."""
    return caller


@router.get("/accounts")
async def list_accounts(
    context: AppContext, caller: CurrentCaller, page: Paging
) -> ResultPage[str]:
    return await projects.list_accounts(context.database, caller.account, page)


@router.post("/tokens", status_code=201)
async def issue_token(context: AppContext, caller: CurrentCaller, new: NewToken) -> IssuedToken:
    """It is shown only here, and can reach no further and last no longer than the caller's."""
    return await tokens.issue_token(context, caller, new)


@router.get("/tokens")
async def list_tokens(
    context: AppContext, caller: CurrentCaller, page: Paging
) -> ResultPage[Token]:
    """Those that reach no further than the caller's, which are also those that it may revoke."""
    return await tokens.list_tokens(context, caller, page)


@router.delete("/tokens/{token_id}")
async def revoke_token(context: AppContext, caller: CurrentCaller, token_id: PathId) -> Token:
    return await tokens.revoke_token(context, caller, token_id)
