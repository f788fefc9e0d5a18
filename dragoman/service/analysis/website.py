"""Derives translation context and terms from a project's website."""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime

from dragoman.config.layers import DOCUMENT_NAME
from dragoman.config.providers import DEFAULT_MODELS, split_model
from dragoman.model.batch import Outcome
from dragoman.model.failures import ConfigError
from dragoman.model.items import Item
from dragoman.model.usage import Usage
from dragoman.providers.chat import ask
from dragoman.providers.http import Json
from dragoman.providers.replies import ProviderError
from dragoman.service.addresses import require_allowed
from dragoman.service.analysis import questions
from dragoman.service.analysis.crawling import crawl_website
from dragoman.service.analysis.firecrawl import Firecrawl, firecrawl_credential
from dragoman.service.analysis.proposing import conclude, glossary_codes, without_known
from dragoman.service.credentials import available_credential, provider_credential
from dragoman.service.messages import Message
from dragoman.service.metering import MeteredModel
from dragoman.service.publishing.project import ProjectRepository
from dragoman.service.store.analyses import forget_crawl
from dragoman.service.store.database import Database, transaction
from dragoman.service.types.actions import AnalysisAction
from dragoman.service.types.analyses import WebsiteReport
from dragoman.service.types.projects import Project
from dragoman.settings import Settings
from dragoman.translation.estimates import usage_of


async def analyse_website(database: Database, settings: Settings, message: Message) -> None:
    """Settings, credentials and the budget are checked first, since the crawl costs money."""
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
    model = await _choose_chat_model(database, settings, project, configured)
    await model.require_budget()

    firecrawl = Firecrawl(credential, timing.request_timeout)
    pages = await crawl_website(database, firecrawl, website, log, timing)
    locales = sorted(set(glossary_codes(items).values()))
    text = questions.message(pages, locales)
    answer, usage = await _ask_model(model, questions.INSTRUCTIONS, text, questions.SCHEMA)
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
    """Empty while the repository has no L10N.md. The analysis is useful even then."""
    snapshot = await repository.fetch()
    if snapshot is None or (await repository.tree(snapshot.head)).read(DOCUMENT_NAME) is None:
        return []
    return (await repository.config(snapshot.head)).items


async def _choose_chat_model(
    database: Database, settings: Settings, project: Project, configured: Iterable[str]
) -> MeteredModel:
    """The project's own, or if that is no chat model, the first default one that has a key."""
    for name in filter(_is_chat, configured):
        credential = await provider_credential(database, settings, project, name)
        return MeteredModel(database, settings, project, name, credential)
    for name in filter(_is_chat, DEFAULT_MODELS):
        if available := await available_credential(database, settings, project, name):
            return MeteredModel(database, settings, project, name, available)
    raise ConfigError(
        "the analysis needs a chat model: name one as `model`, or add a key with "
        f"`dragoman project credential {project.slug} gemini`"
    )


async def _ask_model(
    model: MeteredModel, instructions: str, text: str, schema: Mapping[str, object]
) -> tuple[dict[str, object], Usage]:
    await model.before_request()
    timeout = model.settings.timing.request_timeout
    try:
        answer = await ask(model.name, model.credential, instructions, text, schema, timeout)
    except ProviderError as error:
        usage = usage_of(model.name, error.tokens) if error.tokens else Usage()
        await model.after_request(
            Outcome(failure=error.failure, retry_after=error.retry_after, usage=usage)
        )
        raise
    usage = usage_of(model.name, answer.tokens)
    await model.after_request(Outcome(usage=usage))
    return answer.value, usage


def _is_chat(model: str) -> bool:
    return bool(model) and split_model(model)[0].is_chat
