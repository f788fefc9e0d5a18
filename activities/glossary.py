"""The handler of the glossary's message."""

from activities.context import Context
from dragoman.service.credentials import available_credential
from dragoman.service.glossary.deepl import MODEL, align, wanted_dictionaries
from dragoman.service.messages import Message
from dragoman.service.publishing.project import ProjectRepository
from dragoman.service.store.activity import Stopwatch
from dragoman.service.types.actions import GlossaryAction


async def sync_glossary(context: Context, message: Message) -> None:
    stopwatch, log, project = Stopwatch(), message.log, message.project
    await log.record(GlossaryAction.GLOSSARY_SYNC_STARTED)
    credential = await available_credential(context.database, context.settings, project, MODEL)
    repository = ProjectRepository(context.database, context.settings, project)
    snapshot = await repository.fetch() if credential else None
    if credential is None or snapshot is None:
        lack = "commit" if credential else "DeepL credential"
        reason = f"there is nothing to do, since the project has no {lack}"
        await log.record(GlossaryAction.GLOSSARY_SYNC_SKIPPED, reason=reason)
        return
    wanted = await wanted_dictionaries(repository, snapshot.head)
    copy = await align(repository, credential, wanted, log)
    await log.record(
        GlossaryAction.GLOSSARY_SYNC_COMPLETED,
        dictionaries=len(copy.written),
        refused=len(copy.refused),
        duration_ms=stopwatch.ms,
    )
