"""Makes httpx connect to addresses that were checked, and not ask the DNS a second time."""

from collections.abc import Sequence
from contextlib import suppress

import httpx

from dragoman.repository.pinning import has_proxy

_ADDRESSES = "checked_addresses"


def pinned_to(url: str, addresses: Sequence[str]) -> dict[str, object]:
    """The extensions of a request through a `PinnedTransport`. None means that it needs none."""
    if not addresses:
        return {}
    parsed = httpx.URL(url)
    return {} if has_proxy(parsed.host, parsed.scheme, "all") else {_ADDRESSES: addresses}


class PinnedTransport(httpx.AsyncHTTPTransport):
    """For one host name only: it keeps connections by address, whatever their certificate."""

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        *others, last = request.extensions[_ADDRESSES]
        for address in others:
            with suppress(httpx.ConnectError, httpx.ConnectTimeout):
                return await self._send_to(address, request)
        return await self._send_to(last, request)

    async def _send_to(self, address: str, request: httpx.Request) -> httpx.Response:
        pinned = httpx.Request(
            request.method,
            request.url.copy_with(host=address),
            headers=request.headers,
            stream=request.stream,
            extensions={**request.extensions, "sni_hostname": request.url.raw_host.decode()},
        )
        return await super().handle_async_request(pinned)
