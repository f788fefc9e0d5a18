"""Which function handles which message, and the handlers of the glossary and the analyses."""

from collections.abc import Awaitable, Callable, Mapping, Sequence

from dragoman.providers.replies import transient_as_unavailable
from dragoman.service.analysis import repository, website
from dragoman.service.context import ServiceContext
from dragoman.service.credentials import available_credential
from dragoman.service.glossary.deepl import MODEL, align, wanted_dictionaries
from dragoman.service.jobs import sync
from dragoman.service.messages import Message
from dragoman.service.publishing.project import ProjectRepository
from dragoman.service.store.activity import Stopwatch
from dragoman.service.store.analyses import has_report_from
from dragoman.service.types.actions import AnalysisAction, GlossaryAction
from dragoman.service.types.jobs import MessageType, PlannedMessage

# A handler may run more than once for one message. It returns any messages that follow from it,
# and raises UnavailableError to be tried again or another DragomanError to fail for good.
Handler = Callable[[ServiceContext, Message], Awaitable[Sequence[PlannedMessage] | None]]


async def sync_glossary(context: ServiceContext, message: Message) -> None:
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


async def analyse_website(context: ServiceContext, message: Message) -> None:
    stopwatch, log = Stopwatch(), message.log
    await log.record(AnalysisAction.CONTEXT_ANALYSIS_STARTED, website=message.project.website)
    if not await has_report_from(context.database, message.project.id, message.id):
        with transient_as_unavailable():
            await website.analyse_website(context.database, context.settings, message)
    await log.record(AnalysisAction.CONTEXT_ANALYSIS_COMPLETED, duration_ms=stopwatch.ms)


async def analyse_repository(context: ServiceContext, message: Message) -> None:
    stopwatch, log = Stopwatch(), message.log
    await log.record(AnalysisAction.REPO_ANALYSIS_STARTED)
    if not await has_report_from(context.database, message.project.id, message.id):
        await repository.analyse_repository(context.database, context.settings, message)
    await log.record(AnalysisAction.REPO_ANALYSIS_COMPLETED, duration_ms=stopwatch.ms)


HANDLERS: Mapping[MessageType, Handler] = {
    MessageType.SYNC_START: sync.sync_everything,
    MessageType.REPO_PUSH_SYNC: sync.sync_changed_files,
    # The first files are rendered like any others, so a late setup cannot empty them.
    MessageType.CDN_SETUP: sync.upload_to_cdn,
    MessageType.CDN_UPLOAD: sync.upload_to_cdn,
    MessageType.CDN_MERGE: sync.merge_into_cdn,
    MessageType.CDN_CLEANUP: sync.empty_cdn,
    MessageType.PUBLISH_BATCH: sync.publish_batch,
    MessageType.GLOSSARY_SYNC: sync_glossary,
    MessageType.AI_CONTEXT_ANALYSIS: analyse_website,
    MessageType.REPO_ANALYSIS: analyse_repository,
}
