"""Glossaries in a DeepL account. DeepL takes no terms with a request, only a glossary's id."""

import asyncio
import socket
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from urllib.parse import quote, urlencode

from dragoman.config.providers import split_model
from dragoman.model.backoff import backoff, hinted_delay
from dragoman.model.digests import digest
from dragoman.model.failures import TRANSIENT_KINDS, FailureKind, Finding
from dragoman.model.items import Item
from dragoman.model.timing import Timing
from dragoman.providers import deepl
from dragoman.providers.credentials import Credential
from dragoman.providers.deepl_dictionaries import Dictionary, dictionaries_of, languages_of, pair_of
from dragoman.providers.http import Json
from dragoman.providers.replies import ProviderError, unusable

_GLOSSARIES = "/v3/glossaries"
_ACCOUNT_FULL = (
    "the DeepL account has no room for this glossary (a free account holds one). Delete another "
    "glossary there or change the plan"
)
_TEMPORARY = "Dragoman temporary "
# A temporary glossary of this age was left by a command that was killed.
_ABANDONED_AFTER = timedelta(days=1)
_DELETE_TIMEOUT = 10


def needs_glossary(item: Item) -> bool:
    return bool(item.glossary and item.model) and split_model(item.model)[0].api == "deepl"


class RemoteGlossary:
    """It is found by name, since the reply that gave its id can be lost."""

    def __init__(self, name: str, credential: Credential, timeout_seconds: float) -> None:
        self.id = ""
        self.pairs: set[str] = set()
        self.name = name
        self._credential = credential
        self._timeout_seconds = timeout_seconds

    async def find(self) -> list[Json]:
        """Gives all of the account's."""
        listed = (await self._call("GET", _GLOSSARIES))["glossaries"].elements
        ours = next((each for each in listed if each["name"].text == self.name), Json())
        self.id = ours["glossary_id"].text
        self.pairs = {
            pair_of(each["source_lang"].text, each["target_lang"].text)
            for each in ours["dictionaries"].elements
        }
        return listed

    async def write(self, dictionary: Dictionary) -> str | None:
        """Why DeepL refuses it, if it does: for its language, or for the account's limit."""
        try:
            if self.id:
                await self._call("PUT", f"{_path(self.id)}/dictionaries", dictionary.body)
            else:
                body = {"name": self.name, "dictionaries": [dictionary.body]}
                self.id = (await self._call("POST", _GLOSSARIES, body))["glossary_id"].text
        except ProviderError as error:
            # Glossaries cost no credit. Here, "quota exceeded" is about their number or size.
            if error.kind is FailureKind.CREDIT_EXHAUSTED:
                return _ACCOUNT_FULL
            if error.kind is FailureKind.PROVIDER_REQUEST:
                return str(error)
            raise
        if not self.id:
            raise unusable("DeepL's reply has no glossary_id")
        self.pairs.add(dictionary.pair)
        return None

    async def remove(self, pair: str) -> None:
        await self._call("DELETE", f"{_path(self.id)}/dictionaries?{urlencode(languages_of(pair))}")

    async def delete(self, glossary_id: str) -> None:
        await self._call("DELETE", _path(glossary_id))
        if glossary_id == self.id:
            self.id = ""

    async def _call(self, method: str, path: str, body: object = None) -> Json:
        return (await deepl.call(method, path, body, self._credential, self._timeout_seconds)).body


class TemporaryGlossary:
    """For the length of one command, which has nowhere to note what DeepL holds."""

    def __init__(
        self, owner: str, items: Sequence[Item], credential: Credential, timing: Timing
    ) -> None:
        """No two commands with one `owner` run at once on a machine."""
        name = _TEMPORARY + digest(socket.gethostname(), owner)
        self._remote = RemoteGlossary(name, credential, timing.request_timeout)
        self._wanted = dictionaries_of([item for item in items if needs_glossary(item)])
        self._timing = timing
        self._turn = asyncio.Lock()
        self._has_looked = False
        # By pair of languages, whether DeepL took it.
        self._taken: dict[str, bool] = {}
        self._error: ProviderError | None = None
        self.warnings: list[Finding] = []

    async def id_for(self, item: Item) -> str:
        """Empty where the item has to do without."""
        pair = pair_of(item.source_locale, item.locale)
        if not needs_glossary(item) or pair not in self._wanted:
            return ""
        async with self._turn:
            if pair not in self._taken:
                await self._patiently(lambda: self._write(self._wanted[pair]))
        return self._remote.id if self._taken[pair] else ""

    async def delete(self) -> None:
        try:
            async with asyncio.timeout(_DELETE_TIMEOUT):
                if self._remote.id:
                    await self._remote.delete(self._remote.id)
        except (ProviderError, TimeoutError):
            self._warn(f"DeepL still holds “{self._remote.name}”, which a later run deletes")

    async def _write(self, dictionary: Dictionary) -> None:
        if not self._has_looked:
            for each in await self._remote.find():
                if _is_abandoned(each) and each["glossary_id"].text != self._remote.id:
                    await self._remote.delete(each["glossary_id"].text)
            self._has_looked = True
        refusal, languages = await self._remote.write(dictionary), dictionary.pair
        self._taken[dictionary.pair] = refusal is None
        if refusal:
            self._warn(f"{languages} is translated without the glossary: {refusal}")
        elif terms := ", ".join(dictionary.left_out[:20]):
            self._warn(f"DeepL holds one translation for {languages}, and got none of: {terms}")

    async def _patiently(self, work: Callable[[], Awaitable[None]]) -> None:
        """Waits out an outage once, and not again for each item."""
        attempts = 0
        while self._error is None:
            try:
                return await work()
            except ProviderError as error:
                attempts, self._has_looked = attempts + 1, False
                if error.kind not in TRANSIENT_KINDS or attempts >= self._timing.request_attempts:
                    self._error = error
                else:
                    hint = hinted_delay(error.retry_after, self._timing)
                    await asyncio.sleep(max(hint, backoff(attempts, self._timing)))
        raise self._error

    def _warn(self, message: str) -> None:
        self.warnings.append(Finding("glossary", message, is_error=False))


def _is_abandoned(glossary: Json) -> bool:
    with suppress(ValueError, TypeError):
        age = datetime.now(UTC) - datetime.fromisoformat(glossary["creation_time"].text)
        return glossary["name"].text.startswith(_TEMPORARY) and age > _ABANDONED_AFTER
    return False


def _path(glossary_id: str) -> str:
    return f"{_GLOSSARIES}/{quote(glossary_id, safe='')}"
