"""HTTP as all hosted providers need it: shared connections, bounded replies, common errors."""

import asyncio
import json
import ssl
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from http.cookiejar import CookieJar, DefaultCookiePolicy

import httpx

from dragoman.model.failures import FailureKind
from dragoman.providers.credentials import Credential
from dragoman.providers.hints import retry_hint
from dragoman.providers.pinning import PinnedTransport, pinned_to
from dragoman.providers.replies import ProviderError, UnknownModelError

REPLY_LIMIT = 8 * 1024 * 1024
_CONNECT_TIMEOUT = 15.0

_KINDS = {
    401: FailureKind.CREDENTIALS_REJECTED,
    402: FailureKind.CREDIT_EXHAUSTED,
    403: FailureKind.CREDENTIALS_REJECTED,
    404: FailureKind.CONFIGURATION,
    405: FailureKind.CONFIGURATION,
    408: FailureKind.PROVIDER_OUTAGE,
    409: FailureKind.PROVIDER_OUTAGE,
    429: FailureKind.PROVIDER_THROTTLED,
}
_SUMMARIES = {
    FailureKind.CREDENTIALS_REJECTED: "the provider rejected the credentials",
    FailureKind.CREDIT_EXHAUSTED: "the credit or quota at the provider is used up",
    FailureKind.CONFIGURATION: "the provider knows no such model or address",
    FailureKind.PROVIDER_THROTTLED: "the provider is limiting the rate of requests",
    FailureKind.PROVIDER_OUTAGE: "the provider is unavailable",
    FailureKind.PROVIDER_REPLY: "the provider refused this text",
    FailureKind.PROVIDER_REQUEST: "the provider refused the request",
}

_clients: dict[tuple[asyncio.AbstractEventLoop, str], httpx.AsyncClient] = {}


@dataclass(frozen=True)
class Json:
    """A JSON value of unknown shape. What is absent, or of another type, reads as empty."""

    value: object = None

    def __getitem__(self, step: str | int) -> "Json":
        if isinstance(self.value, dict):
            return Json(self.value.get(step))
        if isinstance(self.value, list) and isinstance(step, int) and step < len(self.value):
            return Json(self.value[step])
        return Json()

    def __bool__(self) -> bool:
        return bool(self.value)

    @property
    def text(self) -> str:
        return self.value if isinstance(self.value, str) else ""

    @property
    def count(self) -> int:
        return self.value if isinstance(self.value, int) and 0 <= self.value < 2**31 else 0

    @property
    def elements(self) -> list["Json"]:
        return [Json(element) for element in self.value] if isinstance(self.value, list) else []


@dataclass(frozen=True)
class Response:
    status: int
    headers: Mapping[str, str]
    body: Json
    # What the server says went wrong, without the key.
    error_text: str

    def error(
        self, kind: FailureKind | None = None, *, too_large: bool = False, hint: float | None = None
    ) -> ProviderError:
        """This response as an error. `kind` overrides what its status usually means."""
        too_large = too_large or self.status == 413
        kind = kind or (FailureKind.PROVIDER_REQUEST if too_large else _kind_of_status(self.status))
        return ProviderError(
            kind,
            f"{_SUMMARIES[kind]} (HTTP {self.status}): {self.error_text}".removesuffix(": "),
            retry_after=hint or retry_hint(self.headers, throttled=self.status == 429),
            too_large=too_large,
        )

    def unknown_model(self) -> UnknownModelError:
        return UnknownModelError(
            FailureKind.CONFIGURATION, str(self.error(FailureKind.CONFIGURATION))
        )


def _kind_of_status(status: int) -> FailureKind:
    if status >= 500:
        return FailureKind.PROVIDER_OUTAGE
    if 300 <= status < 400:
        return FailureKind.CONFIGURATION
    return _KINDS.get(status, FailureKind.PROVIDER_REQUEST)


async def request_json(
    method: str,
    url: str,
    headers: Mapping[str, str],
    body: object,
    credential: Credential,
    timeout_seconds: float,
) -> Response:
    """One exchange. An HTTP error status is returned; only the lack of a response is raised."""
    if not credential.has_sendable_key:
        cause = "the key holds a line break, an outer space or a character outside ASCII"
        raise ProviderError(FailureKind.CREDENTIALS_REJECTED, cause)
    content = None if body is None else compact_json(body).encode(errors="replace")
    headers = {"content-type": "application/json", **headers}
    try:
        pin = pinned_to(url, credential.addresses)
        client = _client(httpx.URL(url).host if pin else "")
        async with (
            asyncio.timeout(timeout_seconds),
            client.stream(
                method, url, headers=headers, content=content, extensions=pin
            ) as response,
        ):
            data = await _read(response)
        # The two refer to each other, which would keep the request's body in memory.
        response.stream = httpx.ByteStream(b"")
        return _parse(response, data, credential)
    except (httpx.InvalidURL, httpx.UnsupportedProtocol):
        cause = "the provider's address is not a valid http:// or https:// address"
        raise ProviderError(FailureKind.CONFIGURATION, cause) from None
    except TimeoutError:
        cause = f"no reply within {timeout_seconds:g} seconds"
    except (httpx.HTTPError, OSError) as error:
        cause = credential.redact(str(error)) or type(error).__name__
    host = httpx.URL(url).netloc.decode()
    raise ProviderError(
        FailureKind.PROVIDER_OUTAGE, f"cannot reach the provider at {host}: {cause}"
    )


def compact_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


async def _read(response: httpx.Response) -> bytes:
    data = bytearray()
    async for chunk in response.aiter_bytes():
        data += chunk
        if len(data) > REPLY_LIMIT:
            cause = f"the reply is larger than {REPLY_LIMIT // 2**20} MiB"
            raise ProviderError(FailureKind.PROVIDER_REPLY, cause, too_large=True)
    return bytes(data)


def _parse(response: httpx.Response, data: bytes, credential: Credential) -> Response:
    text = data.decode(errors="replace")
    try:
        body = Json(json.loads(text))
    except (ValueError, RecursionError):
        body = Json()
    if body[0]["error"]:
        # Gemini wraps some errors in an array.
        body = body[0]
    if response.is_redirect:
        error_text = "it redirects elsewhere, and the key is not sent after it"
    elif response.is_success and not body["error"]:
        error_text = ""
    else:
        error_text = (body["error"]["message"] or body["message"] or body["error"]).text or text
    return Response(response.status_code, response.headers, body, credential.redact(error_text))


def _client(pinned_host: str) -> httpx.AsyncClient:
    """The running loop's client. Connections cannot move from one loop to another."""
    key = asyncio.get_running_loop(), pinned_host
    if key not in _clients:
        for closed in [other for other in list(_clients) if other[0].is_closed()]:
            del _clients[closed]
        # Sessions bound their own concurrency.
        limits = httpx.Limits(max_connections=None, max_keepalive_connections=None)
        _clients[key] = httpx.AsyncClient(
            verify=_ssl_context(),
            limits=limits,
            transport=PinnedTransport(_ssl_context(), limits=limits) if pinned_host else None,
            timeout=httpx.Timeout(None, connect=_CONNECT_TIMEOUT),
            # Accounts share this client, so it must not keep cookies.
            cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),
        )
    return _clients[key]


@cache
def _ssl_context() -> ssl.SSLContext:
    return httpx.create_ssl_context()
