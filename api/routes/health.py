import asyncio
from collections.abc import Awaitable

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse
from prometheus_client import CONTENT_TYPE_LATEST

from activities.guard import OUTAGES
from api.dependencies import AppContext, Bearer
from api.metrics import Metrics
from api.operations.access import authenticate

CHECK_TIMEOUT = 3.0
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-proto", "x-real-ip")

router = APIRouter(tags=["operations"])


@router.get("/healthz")
async def health() -> dict[str, str]:
    """The process is alive."""
    return {"status": "ok"}


@router.get("/readyz", responses={503: {"description": "PostgreSQL or Temporal does not answer."}})
async def readiness(context: AppContext, response: Response) -> dict[str, str]:
    database, temporal = await asyncio.gather(
        _state_of(context.database.execute("SELECT")),
        _state_of(context.temporal.service_client.check_health()),
    )
    if not database == temporal == "ok":
        response.status_code = 503
    return {"database": database, "temporal": temporal}


@router.get("/metrics", response_class=Response)
async def metrics(context: AppContext, request: Request, bearer: Bearer) -> Response:
    """For Prometheus. No account or project is named.

    Through a proxy, which may be open to anyone, it needs the instance administrator's token.
    """
    if any(name in request.headers for name in _PROXY_HEADERS):
        caller = await authenticate(context, bearer.credentials if bearer else "")
        caller.require_instance("read the metrics through a proxy")
    collected: Metrics = request.app.state.metrics
    # The figures of this process matter most when the database's are not to be had.
    await _state_of(collected.count_work(context.database))
    return Response(collected.render(), media_type=CONTENT_TYPE_LATEST)


@router.get("/docs", include_in_schema=False)
async def documentation() -> Response:
    return RedirectResponse("/openapi.json")


async def _state_of(check: Awaitable[object]) -> str:
    try:
        await asyncio.wait_for(check, CHECK_TIMEOUT)
    except OUTAGES:
        return "unavailable"
    return "ok"
