"""The commands that manage a running service do so through its HTTP API."""

import time
from collections.abc import Callable
from typing import Annotated, Any, TypeAlias
from urllib.parse import quote

import httpx
import typer
from pydantic import SecretStr

from cli.local_service import find_local_service
from dragoman.model.failures import ConfigError, DragomanError, UnavailableError
from dragoman.settings import EnvironmentSettings, load_settings, read_settings

# An object as the API gives it. The OpenAPI document has its shape.
Reply: TypeAlias = dict[str, Any]

Slug = Annotated[str, typer.Argument(metavar="ACCOUNT/PROJECT", show_default=False)]
AsJson = Annotated[bool, typer.Option("--json", help="Print the API's answer as JSON.")]
Wait = Annotated[bool, typer.Option("--wait", help="Wait for the end. Exit 1 unless it succeeds.")]
Limit = Annotated[int, typer.Option(min=1, max=1000, help="How many to list, newest first.")]

_WRONG_USAGE = (400, 401, 403, 404, 413, 422)
_POLL_INTERVAL = 0.5


class ClientSettings(EnvironmentSettings):
    url: str | None = None
    token: SecretStr | None = None


class Client:
    def __init__(self) -> None:
        self.url, token = _address_and_token()
        try:
            self._http = httpx.Client(
                base_url=f"{self.url}/api/v1",
                headers={"Authorization": f"Bearer {token}"},
                timeout=30,
            )
        except httpx.InvalidURL as error:
            raise ConfigError(f"DRAGOMAN_URL is not an address: {error}") from None

    def call(self, method: str, path: str, body: object = None, **query: str | int) -> Reply:
        """Bytes are sent as they are, and any other body as JSON."""
        return self._answer(self._send(method, path, body, query))

    def download(self, path: str, **query: str | int) -> bytes:
        return self._send("GET", path, None, query).content

    def get_all(self, path: str, **query: str) -> Reply:
        """Every page of a list, as one."""
        page = self.call("GET", path, **query)
        items = page["items"]
        while page["next"]:
            page = self.call("GET", path, cursor=page["next"], **query)
            items += page["items"]
        return {"items": items, "next": None}

    def poll(self, path: str, is_done: Callable[[Reply], bool]) -> Reply:
        while not is_done(reply := self.call("GET", path)):
            time.sleep(_POLL_INTERVAL)
        return reply

    def _send(
        self, method: str, path: str, body: object, query: dict[str, str | int]
    ) -> httpx.Response:
        content, value = (body, None) if isinstance(body, bytes) else (None, body)
        try:
            response = self._http.request(method, path, content=content, json=value, params=query)
        except httpx.HTTPError as error:
            raise UnavailableError(f"cannot reach Dragoman at {self.url}: {error}") from None
        except UnicodeError:
            raise ConfigError("an argument or a file holds text that is not UTF-8") from None
        if not response.is_success:
            kind = ConfigError if response.status_code in _WRONG_USAGE else DragomanError
            fallback = f"{self.url} answered {response.status_code}"
            raise kind(self._answer(response).get("detail", fallback))
        return response

    def _answer(self, response: httpx.Response) -> Reply:
        try:
            return response.json() if response.content else {}
        except ValueError:
            cause = f"{self.url} answered {response.status_code}, and not as Dragoman does"
            raise UnavailableError(cause) from None


def project_path(slug: str, *rest: str) -> str:
    parts = slug.split("/")
    if len(parts) != 2 or not all(parts):
        raise ConfigError(f"{slug} is not ACCOUNT/PROJECT, such as acme/docs")
    quoted = (quote(part, safe="", errors="replace") for part in (*parts, *rest))
    return "/".join(["/projects", *quoted])


def _address_and_token() -> tuple[str, str]:
    given, settings = read_settings(ClientSettings), load_settings()
    local = find_local_service(settings.home)
    url = (given.url or (local and local.url) or "").rstrip("/")
    if not url:
        raise ConfigError("start `dragoman serve` here, or set DRAGOMAN_URL and DRAGOMAN_TOKEN")
    if secret := given.token or settings.admin_token:
        token = secret.get_secret_value().strip()
    elif local and local.token and local.url == url:
        token = local.token
    else:
        raise ConfigError(f"set DRAGOMAN_TOKEN to a token for {url}")
    if not (token.isascii() and token.isprintable()):
        raise ConfigError("DRAGOMAN_TOKEN holds characters that no token has")
    return url, token
