"""Keeps whoever can reach Temporal from reading payloads, and from making up their own.

A payload is *sealed* if it is encrypted, or readable and signed.
"""

import hmac
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESSIV
from temporalio.api.common.v1 import Payload
from temporalio.api.history.v1 import HistoryEvent
from temporalio.client import Client, WorkflowHandle
from temporalio.common import RawValue
from temporalio.converter import (
    ActivitySerializationContext,
    PayloadCodec,
    SerializationContext,
    WithSerializationContext,
    WorkflowSerializationContext,
)
from temporalio.service import RPCError, RPCStatusCode

from activities.converter import READABLE, REFUSED
from activities.guard import OUTAGES
from dragoman.service.store.database import Database
from dragoman.service.store.sealing import begin_sealing

ENCRYPTED = b"binary/encrypted"
JSON = b"json/plain"
NULL = b"binary/null"
# How long to remember that a run predates sealing, since a replay asks for each of its payloads.
CACHE_SECONDS = 1.0


class PayloadKey:
    def __init__(self, key: bytes) -> None:
        # Equal payloads encrypt alike with this cipher, so a large one is still stored only once.
        self._cipher = AESSIV(hmac.digest(key, b"encrypt", "sha512"))
        self._signing_key = hmac.digest(key, b"sign", "sha256")

    def encrypt(self, payload: Payload) -> Payload:
        data = self._cipher.encrypt(payload.SerializeToString(deterministic=True), None)
        return Payload(metadata={"encoding": ENCRYPTED}, data=data)

    def sign(self, payload: Payload) -> Payload:
        if payload.metadata.get("encoding") != JSON:
            return payload
        return Payload(metadata=payload.metadata, data=payload.data + self._signature(payload.data))

    def unseal(self, payload: Payload) -> Payload | None:
        """None unless it was sealed with this key, or holds nothing."""
        encoding = payload.metadata.get("encoding")
        if encoding == ENCRYPTED:
            with suppress(InvalidTag):
                return Payload.FromString(self._cipher.decrypt(payload.data, None))
        elif encoding == JSON:
            data = payload.data.rstrip()
            if hmac.compare_digest(payload.data[len(data) :], self._signature(data)):
                return Payload(metadata=payload.metadata, data=data)
        return payload if encoding == NULL else None

    def _signature(self, data: bytes) -> bytes:
        """128 bits, spelled in the four kinds of white space that may follow a JSON value.

        In a payload's metadata, it would make the `temporal` command show the value in base64.
        """
        digest = hmac.digest(self._signing_key, data, "sha256")[:16]
        return bytes(b" \t\r\n"[byte >> shift & 3] for byte in digest for shift in (0, 2, 4, 6))


class Upgrade:
    """Lets the workers and workflows of a release without sealing go on beside this one."""

    def __init__(self, database: Database, client: Client) -> None:
        self._database = database
        self._client = client
        self._began_at: datetime | None = None
        self._older_until: dict[str, float] = {}

    async def sealing_began_at(self) -> datetime | None:
        self._began_at = self._began_at or await begin_sealing(self._database)
        return self._began_at

    async def predates_sealing(self, workflow_id: str) -> bool:
        """Whether the workflow's latest run does."""
        began_at = await self.sealing_began_at()
        if began_at is None or time.monotonic() < self._older_until.get(workflow_id, 0):
            return True
        # Unlike a run's start time, that of its first event is the same after a reset.
        events = self._client.get_workflow_handle(workflow_id).fetch_history_events(page_size=1)
        try:
            is_older = (await anext(events)).event_time.ToDatetime(UTC) < began_at
        except RPCError as error:
            if error.status != RPCStatusCode.NOT_FOUND:
                raise
            return False
        if is_older:
            self._older_until[workflow_id] = time.monotonic() + CACHE_SECONDS
        return is_older


@dataclass(frozen=True)
class SealingCodec(PayloadCodec, WithSerializationContext):
    key: PayloadKey
    upgrade: Upgrade
    # When off, payloads are still signed, so that their workflows go on once it is on again.
    is_on: bool
    # The workflow that the payloads belong to. Without one, they are only being inspected.
    workflow_id: str | None = None

    def with_context(self, context: SerializationContext) -> "SealingCodec":
        if isinstance(context, WorkflowSerializationContext | ActivitySerializationContext):
            # An activity can be started without a workflow.
            return replace(self, workflow_id=context.workflow_id or "")
        return self

    async def encode(self, payloads: Sequence[Payload]) -> list[Payload]:
        encrypts = False
        # The database is asked only during an upgrade, and its outage must not lose a result.
        with suppress(*OUTAGES):
            encrypts = self.is_on and await self.upgrade.sealing_began_at() is not None
        seal = self.key.encrypt if encrypts else self.key.sign
        return [_unmarked(each) if READABLE in each.metadata else seal(each) for each in payloads]

    async def decode(self, payloads: Sequence[Payload]) -> list[Payload]:
        return [self.key.unseal(each) or await self._admit(each) for each in payloads]

    async def _admit(self, unsealed: Payload) -> Payload:
        if not self.is_on or self.workflow_id is None:
            return unsealed
        if self.workflow_id and await self.upgrade.predates_sealing(self.workflow_id):
            return unsealed
        return Payload(metadata={REFUSED: b"true"})


def _unmarked(payload: Payload) -> Payload:
    return Payload(metadata={"encoding": payload.metadata["encoding"]}, data=payload.data)


def codec_of(client: Client) -> SealingCodec:
    codec = client.data_converter.payload_codec
    assert isinstance(codec, SealingCodec)
    return codec


async def trusted_events(
    client: Client, run: WorkflowHandle[object, object]
) -> AsyncIterator[HistoryEvent]:
    """A run's history, without the activities' results that its workers would have refused."""
    codec = codec_of(client)
    is_sealed = False
    async for event in run.fetch_history_events():
        if event.HasField("workflow_execution_started_event_attributes"):
            inputs = event.workflow_execution_started_event_attributes.input.payloads
            is_sealed = codec.is_on and await _are_sealed(client, codec.key, inputs)
        results = event.activity_task_completed_event_attributes.result.payloads
        if not is_sealed or await _are_sealed(client, codec.key, results):
            yield event


async def _are_sealed(client: Client, key: PayloadKey, payloads: Sequence[Payload]) -> bool:
    return all(key.unseal(payload) for payload in await retrieved(client, payloads))


async def retrieved(client: Client, payloads: Sequence[Payload]) -> list[Payload]:
    """With the content of those that a history holds only a reference to."""
    without_codec = replace(client.data_converter, payload_codec=None)
    return [raw.payload for raw in await without_codec.decode(payloads, [RawValue] * len(payloads))]
