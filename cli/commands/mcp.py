"""`dragoman mcp`"""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from cli.client import Client, ClientSettings
from dragoman.config.layers import DOCUMENT_NAME
from dragoman.model.failures import ConfigError
from dragoman.repository.working_tree import find_root
from dragoman.settings import read_settings


def command(
    path: Annotated[
        Path | None, typer.Argument(help="The repository. By default, the one around here.")
    ] = None,
) -> None:
    """Serve agents over MCP on stdio: a working tree, and the service at DRAGOMAN_URL if set."""
    if find_spec("mcp") is None:
        raise ConfigError(
            "`dragoman mcp` needs the MCP SDK. Install Dragoman with its `mcp` extra: "
            "in its source folder, run pip install '.[mcp]'"
        )
    from cli.agents.server import build_server

    settings = read_settings(ClientSettings)
    # Other commands fall back on the administrator's token, which no agent should get unasked.
    if settings.url and not settings.token:
        raise ConfigError(
            f"set DRAGOMAN_TOKEN to the token that agents are to use at {settings.url}"
        )
    root = find_root(path or Path.cwd())
    has_tree = bool(path or not settings.url or (root / DOCUMENT_NAME).is_file())
    build_server(root if has_tree else None, Client() if settings.url else None).run("stdio")
