"""Which addresses a caller may give to a project."""

from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, StringConstraints

from api.operations.access import Caller
from dragoman.model.failures import UnavailableError
from dragoman.service.addresses import PrivateAddressError, require_public
from dragoman.service.types.refusals import ForbiddenError, InvalidError


def _check_web_address(address: str) -> str:
    url = urlsplit(address)
    if url.scheme not in ("http", "https") or not url.hostname or url.port == 0:
        raise ValueError("must be an address that starts with http:// or https://")
    if url.username is not None or address.split() != [address] or not address.isprintable():
        raise ValueError("must have no user name, password or white space")
    return address.rstrip("/")


Address = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]
WebAddress = Annotated[Address, AfterValidator(_check_web_address)]


async def vet_addresses(
    caller: Caller, named: list[str], trusted: tuple[str, ...] = ()
) -> tuple[str, ...]:
    """Gives the project's trusted addresses, with any that the caller adds to them."""
    new = [address for address in named if address not in trusted]
    if caller.runs_instance:
        return (*trusted, *new)
    for address in new:
        try:
            await require_public(address)
        except PrivateAddressError as error:
            raise ForbiddenError(str(error)) from None
        except UnavailableError as error:
            raise InvalidError(str(error)) from None
    return trusted
