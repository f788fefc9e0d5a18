"""Refuses a request that no route could use, before it has taken up memory."""

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MIB = 1024 * 1024
BODY_LIMIT = 5 * MIB
# The largest delivery that GitHub sends.
WEBHOOK_LIMIT = 25 * MIB
TMX_LIMIT = 20 * MIB


def _limit_of(path: str) -> int:
    if path.startswith("/webhooks/"):
        return WEBHOOK_LIMIT
    return TMX_LIMIT if path.endswith("/memory.tmx") else BODY_LIMIT


class LimitRequests:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        limit = _limit_of(scope["path"])
        too_large = f"the request's body is larger than {limit // MIB} MiB"
        received = 0

        async def receive_limited() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise HTTPException(413, too_large)
            return message

        if int(Headers(scope=scope).get("content-length", 0)) > limit:
            answer: ASGIApp = JSONResponse({"detail": too_large}, 413)
        elif "\0" in scope["path"] or b"%00" in scope["query_string"]:
            answer = JSONResponse({"detail": "the address contains a NUL character"}, 400)
        else:
            answer = self._app
        await answer(scope, receive_limited, send)
