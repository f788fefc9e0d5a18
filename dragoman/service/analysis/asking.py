"""Finds a project's chat model, and asks it one question."""

from collections.abc import Iterable, Mapping

from dragoman.config.providers import DEFAULT_MODELS, split_model
from dragoman.model.batch import Outcome, Usage
from dragoman.model.failures import ConfigError
from dragoman.providers.chat import ask
from dragoman.providers.replies import ProviderError
from dragoman.service.credentials import available_credential, provider_credential
from dragoman.service.metering import MeteredModel
from dragoman.service.store.database import Database
from dragoman.service.types.projects import Project
from dragoman.settings import Settings
from dragoman.translation.estimates import usage_of


async def choose_chat_model(
    database: Database, settings: Settings, project: Project, configured: Iterable[str]
) -> MeteredModel:
    """The one that translates the project. DeepL cannot answer, so then any that has a key."""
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


async def ask_model(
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
