"""Refuses a request for a name that is not the service's.

A website can point its own name at 127.0.0.1, and a visitor's browser then lets it read from here.
Such a request names the service's own port. One that comes through a proxy names the proxy's.
"""

import re
from collections.abc import Collection
from ipaddress import ip_address

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send


def names_to_answer(allowed_hosts: str | None, listening_on: str) -> set[str] | None:
    """Beside the machine's own. None means any."""
    if allowed_hosts is None:
        return set() if ip_address(listening_on).is_loopback else None
    names = set(map(_name_in, allowed_hosts.replace(",", " ").split()))
    return None if "*" in names else names


class RefuseOtherHosts:
    def __init__(self, app: ASGIApp, names: Collection[str], port: int) -> None:
        self._app = app
        self._names = names
        self._port = port

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        host = Headers(scope=scope).get("host", "localhost")
        name, answer = _name_in(host), self._app
        if _port_in(host) == self._port and not (name in self._names or _is_beyond_dns(name)):
            detail = f"if {name} is this service's name, add it to DRAGOMAN_ALLOWED_HOSTS"
            answer = JSONResponse({"detail": detail}, 421)
        await answer(scope, receive, send)


def _name_in(host: str) -> str:
    """Also where the setting has a whole address."""
    return re.sub(r"^https?://|\.?(:\d+)?/?$", "", host.lower()).strip("[]")


def _port_in(host: str) -> int:
    found = re.search(r":([0-9]{1,5})$", host)
    return int(found[1]) if found else 80


def _is_beyond_dns(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return name.rpartition(".")[2] == "localhost"
    return True
