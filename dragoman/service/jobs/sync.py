"""The handlers of the sync, publication and CDN messages."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from dragoman.model.failures import ConfigError, FileError, RefusedError
from dragoman.model.options import SessionOptions
from dragoman.service.cdn.storage import open_storage
from dragoman.service.cdn.updating import clean_up_cdn, update_cdn
from dragoman.service.context import ServiceContext
from dragoman.service.memory import refresh_files
from dragoman.service.messages import Message
from dragoman.service.publishing.discarding import report_discarded
from dragoman.service.publishing.project import ProjectRepository
from dragoman.service.store.activity import Stopwatch
from dragoman.service.store.catalogs import read_source_locale
from dragoman.service.store.database import transaction
from dragoman.service.store.jobs import create_job
from dragoman.service.store.memory import MemoryOwner
from dragoman.service.sync.importing import Importer
from dragoman.service.sync.publishing import Publisher
from dragoman.service.types.actions import SyncAction
from dragoman.service.types.jobs import JobType, MessageType, PlannedMessage, Trigger
from dragoman.service.types.projects import Project
from dragoman.service.workspace import ProjectWorkspace
from dragoman.translation.memory.files import memory_files


async def sync_everything(context: ServiceContext, message: Message) -> Sequence[PlannedMessage]:
    return await _sync(context, message, full=True)


async def sync_changed_files(context: ServiceContext, message: Message) -> Sequence[PlannedMessage]:
    return await _sync(context, message, full=False)


async def publish_batch(context: ServiceContext, message: Message) -> None:
    """Git comes first, so that the CDN never serves what the repository refused."""
    stopwatch = Stopwatch()
    await message.log.record(SyncAction.PUBLISH_STARTED, locale=message.locale)
    published = await Publisher(_importer(context, message)).run(message.locale)
    await merge_into_cdn(context, message)
    published.require_whole()
    await message.log.record(
        SyncAction.PUBLISH_COMPLETED, count=published.count, duration_ms=stopwatch.ms
    )


async def upload_to_cdn(context: ServiceContext, message: Message) -> None:
    storage = open_storage(context.settings)
    await update_cdn(context.database, storage, message.log, message.locale, rewrite=True)


async def merge_into_cdn(context: ServiceContext, message: Message) -> None:
    storage = open_storage(context.settings)
    await update_cdn(context.database, storage, message.log, message.locale, rewrite=False)


async def empty_cdn(context: ServiceContext, message: Message) -> None:
    storage = open_storage(context.settings)
    await clean_up_cdn(context.database, storage, message.project, message.log)


async def _sync(
    context: ServiceContext, message: Message, *, full: bool
) -> Sequence[PlannedMessage]:
    stopwatch = Stopwatch()
    await message.log.record(SyncAction.SYNC_STARTED, full=full)
    importer = _importer(context, message)
    language = await read_source_locale(context.database, message.project.id)
    imported = await importer.run(full=full)
    if language and not full:
        await _follow_source_language(context, message.project, language)
    if message.pull_request:
        (await Publisher(importer).run(None)).require_whole()
    elif imported:
        # A branch that takes no push is for a publication to report.
        with suppress(RefusedError):
            await Publisher(importer).mend_branch(imported)
    for name, tip in imported.vanished.items() if imported else ():
        await report_discarded(importer.repository, message.log, name, tip)
    counts = imported.summary() if imported else {}
    await message.log.record(SyncAction.SYNC_COMPLETED, **counts, duration_ms=stopwatch.ms)
    await _refresh_memory(context, importer.repository)
    return [PlannedMessage(MessageType.CDN_MERGE)] if message.pull_request else []


async def _refresh_memory(context: ServiceContext, repository: ProjectRepository) -> None:
    """For the editor and the account's other projects, which read catalogs from their keys."""
    # A file that cannot be read is a session's to report.
    with suppress(ConfigError, FileError):
        workspace = ProjectWorkspace(repository, (await repository.last_seen()).head)
        tree, items = await workspace.whole_repository(SessionOptions())
        files = await asyncio.to_thread(lambda: memory_files(tree, items, tree.versions()))
        owner = MemoryOwner(workspace.scope, repository.project.id)
        await refresh_files(context.database, owner, files, None, with_catalogs=False)


async def _follow_source_language(context: ServiceContext, project: Project, before: str) -> None:
    """A new source language concerns every file, not only those that a push changed."""
    if await read_source_locale(context.database, project.id) != before:
        async with transaction(context.database) as connection:
            await create_job(connection, project.id, JobType.SOURCE_SYNC, Trigger.SETTINGS)
        await context.workflows.notify(project)


def _importer(context: ServiceContext, message: Message) -> Importer:
    repository = ProjectRepository(context.database, context.settings, message.project)
    return Importer(context.database, repository, message.project.id, message.log)
