"""Gets a website's pages, and pays for them once however often the analysis is tried."""

import asyncio
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import count

from dragoman.model.backoff import backoff
from dragoman.model.failures import FailureKind
from dragoman.model.timing import Timing
from dragoman.providers.replies import ProviderError, unusable
from dragoman.service.analysis.firecrawl import PAGE_LIMIT, Firecrawl, WebPage
from dragoman.service.store.activity import ActivityLog
from dragoman.service.store.analyses import Crawl, find_crawl, forget_crawl, save_crawl
from dragoman.service.store.database import Database
from dragoman.service.types.actions import AnalysisAction

# A crawl that ended so has nothing that another attempt could use.
_USELESS = (FailureKind.PROVIDER_REPLY, FailureKind.CONFIGURATION)


async def crawl_website(
    database: Database, firecrawl: Firecrawl, website: str, log: ActivityLog, timing: Timing
) -> list[WebPage]:
    basis = firecrawl.credential.fingerprint(website)
    if crawl := await find_crawl(database, log.project_id, basis):
        await log.record(AnalysisAction.CRAWL_REUSED, crawl=crawl.id)
    else:
        crawl = await save_crawl(database, log.project_id, basis, await firecrawl.start(website))
        await log.record(AnalysisAction.CRAWL_STARTED, crawl=crawl.id, limit=PAGE_LIMIT)
    try:
        await _await_end(firecrawl, crawl, timing)
        pages = await firecrawl.pages(crawl.id)
        if not pages:
            raise unusable(f"Firecrawl could read no page of {website}")
    except ProviderError as error:
        if error.kind in _USELESS:
            await forget_crawl(database, log.project_id)
        raise
    await log.record(AnalysisAction.CRAWL_COMPLETED, pages=len(pages))
    return pages


async def _await_end(firecrawl: Firecrawl, crawl: Crawl, timing: Timing) -> None:
    deadline = crawl.started_at + timedelta(seconds=timing.crawl_timeout)
    for polls in count(1):
        status = await firecrawl.status(crawl.id)
        if status == "completed":
            return
        if status != "scraping":
            raise unusable(f"Firecrawl's crawl ended with the status {status!r}")
        if datetime.now(UTC) > deadline:
            with suppress(ProviderError):
                await firecrawl.cancel(crawl.id)
            raise unusable(f"Firecrawl's crawl took more than {timing.crawl_timeout:g} seconds")
        await asyncio.sleep(backoff(polls, timing))
