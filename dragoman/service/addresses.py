"""Keeps projects from making the service reach its own disk or network."""

import asyncio
import re
import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from dragoman.model.failures import ConfigError, UnavailableError
from dragoman.repository.remotes import parse_address
from dragoman.service.types.projects import Project

_PLAIN_HOST = re.compile(r"[a-z0-9._:-]+")
_AMBIGUOUS = re.compile(r"\\|[@#?].*@")
_NAT64 = ip_network("64:ff9b::/96")


class PrivateAddressError(ConfigError):
    def __init__(self, place: str) -> None:
        super().__init__(
            f"{place} is local or private, so only the instance's administrator may name it"
        )


async def require_public(address: str) -> tuple[str, ...]:
    """The IP addresses of its host. Raises unless all are on the public internet."""
    parsed = parse_address(address)
    if parsed.scheme == "file":
        raise PrivateAddressError("a path")
    # Parsers disagree about such addresses, so the host checked might not be the one reached.
    if _AMBIGUOUS.search(address) or not _PLAIN_HOST.fullmatch(parsed.host):
        raise ConfigError("the address has characters that make its host ambiguous")
    found = await _resolve(parsed.host)
    if not all(map(_is_public, found)):
        raise PrivateAddressError(parsed.host)
    return tuple(dict.fromkeys(map(str, found)))


async def require_allowed(project: Project, address: str) -> tuple[str, ...]:
    """The only IP addresses to connect to, since a name can be pointed elsewhere at any time.

    There are none for an address that is trusted, wherever it leads.
    """
    return () if address in project.trusted_addresses else await require_public(address)


async def _resolve(host: str) -> list[IPv4Address | IPv6Address]:
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (socket.gaierror, UnicodeError) as error:
        raise UnavailableError(f"the host {host} cannot be found") from error
    return [ip_address(entry[4][0]) for entry in found]


def _is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        translated = IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        address = address.ipv4_mapped or address.sixtofour or translated or address
    return address.is_global and not address.is_multicast
