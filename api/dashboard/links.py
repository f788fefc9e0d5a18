"""The addresses that pages link to."""

import re
from urllib.parse import urlencode

from fastapi import Request
from starlette.datastructures import URL

from dragoman.service.types.projects import Project

ROOT = "/dashboard"
PROJECT_PAGE = "/projects/{account}/{project}"


def link(path: str = "/", **query: object) -> str:
    """Leaves out the parameters that are empty."""
    given = urlencode({name: value for name, value in query.items() if value})
    return f"{ROOT}{path}?{given}" if given else f"{ROOT}{path}"


def project_link(project: Project, path: str = "", **query: object) -> str:
    return link(f"/projects/{project.slug}{path}", **query)


def own_page(address: str) -> str:
    """The dashboard's page that a visitor's address names, or else its first one."""
    path = re.sub(r"^https?://[^/]*", "", address)
    return path if re.fullmatch(rf"{ROOT}/[!-~]*", path) else link()


def without(address: str, parameter: str) -> str:
    return str(URL(address).remove_query_params(parameter))


def web_link(address: object) -> str | None:
    """Text from elsewhere becomes a link only if it is a web address."""
    if not isinstance(address, str) or not re.fullmatch(r"https?://\S+", address, re.IGNORECASE):
        return None
    return address


def origin_of(request: Request) -> str:
    """As the browser sees it, also behind a proxy that ends TLS."""
    told = (request.url.scheme, request.headers.get("x-forwarded-proto"))
    is_secure = "https" in told or request.headers.get("origin", "").startswith("https:")
    return f"{'https' if is_secure else 'http'}://{request.url.netloc}"
