"""The forges. A new one is a module with a `Forge`, and a line here."""

from typing import TYPE_CHECKING, Literal

from dragoman.repository.remotes import PLAIN_GIT, parse_address
from dragoman.service.forges import gitea, github, gitlab
from dragoman.service.forges.forge import Forge

_ALL = [
    github.FORGE,
    gitlab.FORGE,
    gitea.FORGE,
    # Any remote. It may well be on GitHub, whose webhooks are also the easiest to imitate.
    Forge(
        name=PLAIN_GIT,
        client=None,
        webhooks=github.FORGE.webhooks,
        credential_warnings=github.FORGE.credential_warnings,
        remedy=github.FORGE.remedy,
    ),
]
FORGES = {forge.name: forge for forge in _ALL}

# For the API and the command line, which list the choices and refuse any other.
if TYPE_CHECKING:
    ForgeKind = str
else:
    ForgeKind = Literal[*FORGES]


def usual_forge(repository: str) -> str:
    """The name of the forge that this address shows, or else plain git."""
    host = parse_address(repository).host
    return next((forge.name for forge in _ALL if host in forge.hosts), PLAIN_GIT)
