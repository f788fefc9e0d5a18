"""Temporal's codec protocol, through which its Web UI and command line show sealed payloads."""

from typing import Annotated
from urllib.parse import urlsplit

from fastapi import APIRouter, Depends, Request, Response
from google.protobuf import json_format
from temporalio.api.common.v1 import Payload, Payloads

from activities.context import Context
from activities.sealing import codec_of, retrieved
from api.dashboard.cookies import signed_in_token
from api.dashboard.links import ROOT
from api.dependencies import AppContext, Bearer
from api.operations.access import authenticate
from dragoman.service.types.refusals import InvalidError

# Browsers send the sign-in cookie only to addresses under the dashboard's.
router = APIRouter(prefix=f"{ROOT}/codec", include_in_schema=False)


async def _payloads(context: AppContext, request: Request, bearer: Bearer) -> list[Payload]:
    signed_in = await signed_in_token(request) if _is_from_web_ui(context, request) else ""
    token = bearer.credentials if bearer else signed_in
    (await authenticate(context, token)).require_instance("read and write workflows' payloads")
    try:
        sent = json_format.Parse(await request.body(), Payloads(), ignore_unknown_fields=True)
    except (json_format.ParseError, UnicodeDecodeError):
        raise InvalidError("the body is not a JSON object with `payloads`") from None
    return list(sent.payloads)


Sent = Annotated[list[Payload], Depends(_payloads)]


@router.post("/decode")
async def decode(context: AppContext, request: Request, payloads: Sent) -> Response:
    whole = await retrieved(context.temporal, payloads)
    return _answer(context, request, await codec_of(context.temporal).decode(whole))


@router.post("/encode")
async def encode(context: AppContext, request: Request, payloads: Sent) -> Response:
    return _answer(context, request, await codec_of(context.temporal).encode(payloads))


@router.options("/decode")
@router.options("/encode")
async def preflight(context: AppContext, request: Request) -> Response:
    return Response(status_code=204, headers=_headers(context, request))


def _answer(context: Context, request: Request, payloads: list[Payload]) -> Response:
    body = json_format.MessageToJson(Payloads(payloads=payloads), indent=None)
    return Response(body, headers=_headers(context, request), media_type="application/json")


def _headers(context: Context, request: Request) -> dict[str, str]:
    headers = {"Cache-Control": "no-store", "Vary": "Origin"}
    if _is_from_web_ui(context, request):
        headers["Access-Control-Allow-Origin"] = request.headers["origin"]
        headers["Access-Control-Allow-Credentials"] = "true"
        headers["Access-Control-Allow-Headers"] = "Authorization, Content-Type, X-Namespace"
    return headers


def _is_from_web_ui(context: Context, request: Request) -> bool:
    web_ui = urlsplit(context.settings.temporal_ui_url or "")
    return request.headers.get("origin") == f"{web_ui.scheme}://{web_ui.netloc}"
