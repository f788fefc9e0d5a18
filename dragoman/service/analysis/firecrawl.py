"""Firecrawl's crawls: starting one, asking how it stands, and reading its pages."""

import os
from dataclasses import dataclass
from urllib.parse import quote, urlsplit

from dragoman.model.failures import ConfigError
from dragoman.providers.credentials import Credential
from dragoman.providers.http import Json, request_json
from dragoman.providers.replies import ProviderError, unusable
from dragoman.service.credentials import own_credential
from dragoman.service.store.database import Database
from dragoman.service.types.projects import Project
from dragoman.settings import Settings

# Each costs a credit. Without a limit Firecrawl would crawl 10,000.
PAGE_LIMIT = 20

_ADDRESS = "https://api.firecrawl.dev"
# How a PDF that was not parsed starts.
_PDF_IN_BASE64 = "JVBERi0"


@dataclass(frozen=True)
class WebPage:
    url: str
    text: str


async def firecrawl_credential(
    database: Database, settings: Settings, project: Project
) -> Credential:
    if own := await own_credential(database, settings, project, "firecrawl"):
        return own
    key, address = (os.environ.get(f"FIRECRAWL_API_{name}", "").strip() for name in ("KEY", "URL"))
    if settings.share_credentials and (key or address):
        return Credential(key, address)
    raise ConfigError(
        f"{project.slug} has no credential for Firecrawl: "
        f"add one with `dragoman project credential {project.slug} firecrawl`"
    )


@dataclass(frozen=True)
class Firecrawl:
    credential: Credential
    timeout: float

    async def start(self, website: str) -> str:
        """Gives the crawl's id."""
        body = {
            "url": website,
            "limit": PAGE_LIMIT,
            "excludePaths": [r".*\.[pP][dD][fF]$"],
            # A PDF may have any address. Parsed, it costs a credit for each of its own pages.
            "scrapeOptions": {"formats": ["markdown"], "parsers": []},
        }
        crawl_id = (await self._call("POST", "", body))["id"].text
        if not crawl_id or not crawl_id.isprintable():
            raise unusable("Firecrawl's reply has no crawl id")
        return crawl_id

    async def status(self, crawl_id: str) -> str:
        """One of scraping, completed, failed and cancelled."""
        return (await self._call("GET", _path(crawl_id)))["status"].text

    async def cancel(self, crawl_id: str) -> None:
        await self._call("DELETE", _path(crawl_id))

    async def pages(self, crawl_id: str) -> list[WebPage]:
        """Those that were read without an error."""
        found: list[Json] = []
        query = ""
        while len(found) < PAGE_LIMIT:
            reply = await self._call("GET", _path(crawl_id) + query)
            found += reply["data"].elements
            if not (reply["data"].elements and reply["next"].text):
                break
            # Only the query is taken, so that the key goes to no address that a reply names.
            query = "?" + urlsplit(reply["next"].text).query
        pages = (_page(entry) for entry in found[:PAGE_LIMIT] if _is_sound(entry))
        return list({page.url: page for page in pages}.values())

    async def _call(self, method: str, path: str, body: object = None) -> Json:
        origin = (self.credential.base_url or _ADDRESS).rstrip("/").removesuffix("/v2")
        headers = {"authorization": f"Bearer {self.credential.key}"} if self.credential.key else {}
        url = f"{origin}/v2/crawl{path}"
        try:
            response = await request_json(method, url, headers, body, self.credential, self.timeout)
            if response.status >= 300:
                raise response.error()
        except ProviderError as error:
            # The analysis has two providers, and the reader needs to know which one failed.
            message = f"Firecrawl: {error}"
            raise ProviderError(error.kind, message, retry_after=error.retry_after) from error
        return response.body


def _path(crawl_id: str) -> str:
    return f"/{quote(crawl_id, safe='')}"


def _is_sound(entry: Json) -> bool:
    metadata = entry["metadata"]
    is_error = metadata["error"] or metadata["statusCode"].count >= 400
    text = entry["markdown"].text.strip()
    return bool(text) and not is_error and not text.startswith(_PDF_IN_BASE64)


def _page(entry: Json) -> WebPage:
    url = (entry["metadata"]["sourceURL"] or entry["metadata"]["url"]).text
    return WebPage("".join(filter(str.isprintable, url)), entry["markdown"].text)
