"""A forge's REST API: one request at a time, with its failures turned into ours."""

import ssl
import time
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import TypeVar

import httpx
from pydantic import ValidationError

from dragoman.model.failures import ConfigError, DragomanError, RefusedError, UnavailableError
from dragoman.providers.pinning import PinnedTransport, pinned_to
from dragoman.repository.remotes import Remote, parse_address, quote_server
from dragoman.service.store.json_values import adapter_for

T = TypeVar("T")
# Gives the token. Its argument is one that was just refused, or "".
TokenSource = Callable[[str], Awaitable[str]]

TIMEOUT = 30.0
# For a throttled request that is told no better.
DEFAULT_WAIT = 60.0
LONGEST_WAIT = 3600.0


class RequestRefusedError(RefusedError):
    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Api:
    # As messages name the forge.
    name: str
    url: str
    token: TokenSource = field(repr=False)
    # The IP addresses of `url` that were found allowed. Without any, it is trusted.
    addresses: tuple[str, ...]
    headers: Mapping[str, str] = field(default_factory=dict)

    async def ask(self, shape: type[T], method: str, path: str, **values: object) -> T:
        """Sends `values` as the query of a GET, or else as JSON."""
        response = await self.send(method, path, **values)
        try:
            return adapter_for(shape).validate_json(response.content)
        except ValidationError:
            message = f"{self.url} does not answer like {self.name}. Check forge and forge_api."
            raise RefusedError(message) from None

    async def send(self, method: str, path: str, **values: object) -> httpx.Response:
        token = await self.token("")
        try:
            return await self._send(token, method, path, values)
        except RequestRefusedError as error:
            if error.status not in (401, 403) or (newer := await self.token(token)) == token:
                raise
        return await self._send(newer, method, path, values)

    async def _send(
        self, token: str, method: str, path: str, values: Mapping[str, object]
    ) -> httpx.Response:
        headers = {**self.headers, "User-Agent": "dragoman"}
        if token:
            headers["Authorization"] = f"Bearer {token}"
        query = {name: str(values[name]) for name in values} if method == "GET" else None
        try:
            pin, tls = pinned_to(self.url, self.addresses), _tls_context()
            transport = PinnedTransport(tls) if pin else None
            async with httpx.AsyncClient(
                timeout=TIMEOUT, verify=tls, transport=transport
            ) as client:
                response = await client.request(
                    method,
                    self.url + path,
                    headers=headers,
                    params=query,
                    json=None if method == "GET" else values,
                    extensions=pin,
                )
        except httpx.HTTPError as error:
            cause = quote_server(str(error), token) or "no answer in time"
            raise UnavailableError(f"Cannot reach {self.name} at {self.url}: {cause}") from None
        if not response.is_success:
            raise self._explain(response, token)
        return response

    def _explain(self, response: httpx.Response, token: str) -> DragomanError:
        status, request = response.status_code, response.request
        said = quote_server(response.text[:5000], token)
        answer = f"{self.name} answered {request.method} {request.url.path} with {status}: {said}"
        if (wait := _throttling(response)) is not None:
            return UnavailableError(answer, retry_after=min(max(wait, 1.0), LONGEST_WAIT))
        if status >= 500 or status == 408:
            return UnavailableError(answer)
        advice = {
            301: "If the repository has moved, give the project its new address.",
            401: "The forge credential is missing, wrong, expired or revoked.",
            403: "The forge credential lacks a permission.",
            404: "The repository does not exist, or the forge credential cannot see it.",
        }
        return RequestRefusedError(f"{advice.get(status, '')} {answer}".strip(), status)


def locate(remote: Remote, prefix: str) -> tuple[str, str]:
    """The API's address, which ends in `prefix` by default, and the repository's path there."""
    address = parse_address(remote.url)
    is_web = address.scheme.startswith("http")
    scheme, port = (address.scheme, address.port) if is_web else ("https", None)
    try:
        origin = httpx.URL(scheme=scheme, host=address.host, port=port)
        url = remote.api_url.rstrip("/") or f"{origin}{prefix}"
        # A forge may be served below a path, which is then no part of the repository's name.
        below = httpx.URL(url).path.removesuffix(prefix).strip("/")
    except httpx.InvalidURL as error:
        raise ConfigError(f"Check the repository's address and forge_api. {error}") from None
    return url, address.path.removeprefix(f"{below}/")


def _throttling(response: httpx.Response) -> float | None:
    """Seconds to wait, or None where the request was not throttled."""
    headers = response.headers
    is_spent = headers.get("x-ratelimit-remaining") == "0"
    is_limit = is_spent or "retry-after" in headers or "rate limit" in response.text.lower()
    if response.status_code != 429 and not (response.status_code == 403 and is_limit):
        return None
    if (seconds := headers.get("retry-after", "")).isdecimal():
        return float(seconds)
    reset = headers.get("x-ratelimit-reset" if is_spent else "ratelimit-reset", "")
    return float(reset) - time.time() if reset.isdecimal() else DEFAULT_WAIT


@cache
def _tls_context() -> ssl.SSLContext:
    # Loading the trusted certificates takes longer than a request does.
    return httpx.create_ssl_context()
