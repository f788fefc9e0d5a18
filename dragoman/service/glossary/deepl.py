"""Keeps one glossary at DeepL in line with a project's terms."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import replace
from urllib.parse import quote, urlencode

from dragoman.config.providers import split_model
from dragoman.model.digests import digest
from dragoman.model.failures import FailureKind
from dragoman.model.items import Item
from dragoman.model.options import SessionOptions
from dragoman.providers import deepl
from dragoman.providers.credentials import Credential
from dragoman.providers.http import Json
from dragoman.providers.replies import ProviderError, transient_as_unavailable, unusable
from dragoman.service.credentials import provider_credential
from dragoman.service.glossary.dictionaries import (
    Dictionary,
    dictionaries_of,
    languages_of,
    pair_of,
)
from dragoman.service.publishing.project import ProjectRepository
from dragoman.service.store.activity import ActivityLog
from dragoman.service.store.deepl import DeeplCopy, changing_copy, read_copy, save_copy
from dragoman.service.types.actions import GlossaryAction
from dragoman.service.types.projects import Project

MODEL = "deepl/default"

_GLOSSARIES = "/v3/glossaries"
_SHOWN_TERMS = 20
_ACCOUNT_FULL = (
    "the DeepL account has no room for this glossary (a free account holds one). Delete another "
    "glossary there or change the plan, and run the job glossary_sync"
)


async def glossary_id_for(repository: ProjectRepository, commit: str, item: Item) -> str:
    """The glossary to name in a request to DeepL, brought up to date first; "" for none."""
    if not item.glossary or split_model(item.model)[0].api != "deepl":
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
        remote = _RemoteGlossary(
            _name(project), credential, timeout_seconds, replace(log, database=connection)
        )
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
                is_taken = await remote.write(dictionary)
                (copy.written if is_taken else copy.refused)[dictionary.pair] = dictionary.digest
            await remote.remove(sorted(remote.pairs - copy.written.keys()))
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


class _RemoteGlossary:
    """The glossary at DeepL. It is found by name, since the reply that gave its id can be lost."""

    def __init__(
        self, name: str, credential: Credential, timeout_seconds: float, log: ActivityLog
    ) -> None:
        self.id = ""
        self.pairs: set[str] = set()
        self._name = name
        self._credential = credential
        self._timeout_seconds = timeout_seconds
        self._log = log

    async def find(self) -> None:
        listed = (await self._call("GET", _GLOSSARIES))["glossaries"].elements
        ours = next((each for each in listed if each["name"].text == self._name), Json())
        self.id = ours["glossary_id"].text
        self.pairs = {
            pair_of(each["source_lang"].text, each["target_lang"].text)
            for each in ours["dictionaries"].elements
        }

    async def write(self, dictionary: Dictionary) -> bool:
        """False where DeepL refuses it: for its language, or for the account's glossary limit."""
        pair = dictionary.pair
        try:
            if self.id:
                await self._call("PUT", f"{self._path}/dictionaries", dictionary.body)
            else:
                await self._create(dictionary)
        except ProviderError as error:
            # Glossaries cost no credit. Here, "quota exceeded" is about their number or size.
            is_full = error.kind is FailureKind.CREDIT_EXHAUSTED
            if not is_full and error.kind is not FailureKind.PROVIDER_REQUEST:
                raise
            cause = _ACCOUNT_FULL if is_full else str(error)
            action = GlossaryAction.DEEPL_DICTIONARY_REFUSED
            await self._log.record(action, pair, languages=pair, cause=cause)
            return False
        self.pairs.add(pair)
        await self._log.record(
            GlossaryAction.DEEPL_DICTIONARY_WRITTEN,
            pair,
            languages=pair,
            count=len(dictionary.lines),
            left_out=[*dictionary.left_out[:_SHOWN_TERMS]],
        )
        return True

    async def remove(self, pairs: Sequence[str]) -> None:
        if self.id and self.pairs == set(pairs):
            await self._call("DELETE", self._path)
            await self._log.record(GlossaryAction.DEEPL_GLOSSARY_DELETED, name=self._name)
            self.id = ""
            return
        for pair in pairs:
            await self._call("DELETE", f"{self._path}/dictionaries?{urlencode(languages_of(pair))}")
            await self._log.record(GlossaryAction.DEEPL_DICTIONARY_REMOVED, pair, languages=pair)

    async def _create(self, first: Dictionary) -> None:
        body = {"name": self._name, "dictionaries": [first.body]}
        self.id = (await self._call("POST", _GLOSSARIES, body))["glossary_id"].text
        if not self.id:
            raise unusable("DeepL's reply has no glossary_id")
        await self._log.record(GlossaryAction.DEEPL_GLOSSARY_CREATED, name=self._name)

    @property
    def _path(self) -> str:
        return f"{_GLOSSARIES}/{quote(self.id, safe='')}"

    async def _call(self, method: str, path: str, body: object = None) -> Json:
        return (await deepl.call(method, path, body, self._credential, self._timeout_seconds)).body
