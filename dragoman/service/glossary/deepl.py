"""Keeps one glossary at DeepL in line with a project's terms."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import replace

from dragoman.model.digests import digest
from dragoman.model.items import Item
from dragoman.model.options import SessionOptions
from dragoman.providers.credentials import Credential
from dragoman.providers.deepl_dictionaries import (
    Dictionary,
    dictionaries_of,
    pair_of,
)
from dragoman.providers.deepl_glossaries import RemoteGlossary, needs_glossary
from dragoman.providers.replies import transient_as_unavailable
from dragoman.service.credentials import provider_credential
from dragoman.service.publishing.project import ProjectRepository
from dragoman.service.store.activity import ActivityLog
from dragoman.service.store.deepl import DeeplCopy, changing_copy, read_copy, save_copy
from dragoman.service.types.actions import GlossaryAction
from dragoman.service.types.projects import Project

MODEL = "deepl/default"

_SHOWN_TERMS = 20


async def glossary_id_for(repository: ProjectRepository, commit: str, item: Item) -> str:
    """The glossary to name in a request to DeepL, brought up to date first; "" for none."""
    if not needs_glossary(item):
        return ""
    database, project = repository.database, repository.project
    credential = await provider_credential(database, repository.settings, project, MODEL)
    wanted = await wanted_dictionaries(repository, commit)
    pair = pair_of(item.source_locale, item.locale)
    if pair not in wanted:
        return ""
    copy = await read_copy(database, project.id)
    is_current = (copy.written | copy.refused).get(pair) == wanted[pair].digest
    if not is_current or copy.credential != credential.fingerprint(MODEL):
        copy = await align(repository, credential, wanted, ActivityLog(database, project.id))
    return copy.glossary_id if pair in copy.written else ""


async def wanted_dictionaries(repository: ProjectRepository, commit: str) -> dict[str, Dictionary]:
    config = await repository.config(commit, SessionOptions(model=MODEL))
    return await asyncio.to_thread(dictionaries_of, config.items)


async def align(
    repository: ProjectRepository,
    credential: Credential,
    wanted: Mapping[str, Dictionary],
    log: ActivityLog,
) -> DeeplCopy:
    """Sends only what differs. After a failure at any point, another call completes the work."""
    project = repository.project
    async with changing_copy(repository.database, project.id) as connection:
        known = await read_copy(connection, project.id)
        timeout_seconds = repository.settings.timing.request_timeout
        remote = RemoteGlossary(_name(project), credential, timeout_seconds)
        log = replace(log, database=connection)
        with transient_as_unavailable():
            await remote.find()
            is_known = known.glossary_id == remote.id
            kept = {
                pair: entries
                for pair, entries in known.written.items()
                if is_known and pair in remote.pairs & wanted.keys()
                if wanted[pair].digest == entries
            }
            copy = DeeplCopy(credential.fingerprint(MODEL), remote.id, kept)
            # Saved first, so that after a crash no half-written dictionary counts as current.
            await save_copy(connection, project.id, copy)
            for dictionary in [each for each in wanted.values() if each.pair not in kept]:
                is_taken = await _write(remote, dictionary, log)
                (copy.written if is_taken else copy.refused)[dictionary.pair] = dictionary.digest
            await _remove(remote, sorted(remote.pairs - copy.written.keys()), log)
        copy = replace(copy, glossary_id=remote.id)
        await save_copy(connection, project.id, copy)
    return copy


async def delete_glossary(repository: ProjectRepository, log: ActivityLog) -> None:
    """A deleted project's terms do not stay at DeepL, where they may take the only place."""
    database, project = repository.database, repository.project
    if (await read_copy(database, project.id)).glossary_id:
        credential = await provider_credential(database, repository.settings, project, MODEL)
        await align(repository, credential, {}, log)


def _name(project: Project) -> str:
    """Two instances may share a DeepL account, and each have a project with this slug."""
    return f"Dragoman {project.slug} {digest(str(project.created_at), length=8)}"


async def _write(remote: RemoteGlossary, dictionary: Dictionary, log: ActivityLog) -> bool:
    pair, is_new = dictionary.pair, not remote.id
    if refusal := await remote.write(dictionary):
        cause = f"{refusal}. The job glossary_sync tries again"
        await log.record(GlossaryAction.DEEPL_DICTIONARY_REFUSED, pair, languages=pair, cause=cause)
        return False
    if is_new:
        await log.record(GlossaryAction.DEEPL_GLOSSARY_CREATED, name=remote.name)
    await log.record(
        GlossaryAction.DEEPL_DICTIONARY_WRITTEN,
        pair,
        languages=pair,
        count=len(dictionary.lines),
        left_out=[*dictionary.left_out[:_SHOWN_TERMS]],
    )
    return True


async def _remove(remote: RemoteGlossary, pairs: Sequence[str], log: ActivityLog) -> None:
    if remote.id and remote.pairs == set(pairs):
        await remote.delete(remote.id)
        await log.record(GlossaryAction.DEEPL_GLOSSARY_DELETED, name=remote.name)
        return
    for pair in pairs:
        await remote.remove(pair)
        await log.record(GlossaryAction.DEEPL_DICTIONARY_REMOVED, pair, languages=pair)
