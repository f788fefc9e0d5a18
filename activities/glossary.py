"""The handler of the glossary's message."""

from activities.context import Context
from dragoman.credentials import available_credential
from dragoman.glossary.actions import GlossaryAction
from dragoman.glossary.deepl import MODEL, align, wanted_dictionaries
from dragoman.jobs.messages import Message
from dragoman.jobs.stopwatch import Stopwatch
from dragoman.publishing.project import ProjectRepository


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
