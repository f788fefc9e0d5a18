"""Derives translation context and terms from a project's website."""

from datetime import UTC, datetime

from dragoman.config.layers import DOCUMENT_NAME
from dragoman.model.failures import ConfigError
from dragoman.model.items import Item
from dragoman.providers.http import Json
from dragoman.service.addresses import require_allowed
from dragoman.service.analysis import questions
from dragoman.service.analysis.asking import ask_model, choose_chat_model
from dragoman.service.analysis.crawling import crawl_website
from dragoman.service.analysis.firecrawl import Firecrawl, firecrawl_credential
from dragoman.service.analysis.proposing import conclude, glossary_codes, without_known
from dragoman.service.messages import Message
from dragoman.service.publishing.project import ProjectRepository
from dragoman.service.store.analyses import forget_crawl
from dragoman.service.store.database import Database, transaction
from dragoman.service.types.actions import AnalysisAction
from dragoman.service.types.analyses import WebsiteReport
from dragoman.settings import Settings


async def analyse_website(database: Database, settings: Settings, message: Message) -> None:
    """All that could stop it is looked at before the crawl is paid for."""
    project, log, timing = message.project, message.log, settings.timing
    website = project.website
    if not website:
        raise ConfigError(
            f"there is no website: name it with `dragoman project set {project.slug} website=URL`"
        )
    # A Firecrawl that the operator hosts can reach the operator's network.
    await require_allowed(project, website)
    credential = await firecrawl_credential(database, settings, project)
    items = await _items(ProjectRepository(database, settings, project))
    configured = [project.model or "", *dict.fromkeys(item.model for item in items)]
    model = await choose_chat_model(database, settings, project, configured)
    await model.require_budget()

    firecrawl = Firecrawl(credential, timing.request_timeout)
    pages = await crawl_website(database, firecrawl, website, log, timing)
    locales = sorted(set(glossary_codes(items).values()))
    text = questions.message(pages, locales)
    answer, usage = await ask_model(model, questions.INSTRUCTIONS, text, questions.SCHEMA)
    await log.record(
        AnalysisAction.MODEL_ANSWERED,
        model=model.name,
        input_tokens=usage.input_tokens,
        output_tokens=usage.output_tokens,
        cost=usage.cost,
    )
    context = questions.context_in(Json(answer), website)
    terms = without_known(questions.terms_in(Json(answer), pages, locales), items)
    report = WebsiteReport(website, datetime.now(UTC), [page.url for page in pages], model.name)
    async with transaction(database) as connection:
        await conclude(connection, message, report, [context, *terms])
        await forget_crawl(connection, project.id)


async def _items(repository: ProjectRepository) -> list[Item]:
    """None while the repository is still to be set up, when a context is of use all the same."""
    snapshot = await repository.fetch()
    if snapshot is None or (await repository.tree(snapshot.head)).read(DOCUMENT_NAME) is None:
        return []
    return (await repository.config(snapshot.head)).items
