"""Turns values into payloads, and marks those that need no encryption."""

from collections.abc import Sequence
from typing import Any

from temporalio.api.common.v1 import Payload
from temporalio.contrib.pydantic import PydanticJSONPlainPayloadConverter
from temporalio.converter import CompositePayloadConverter, DefaultPayloadConverter
from temporalio.exceptions import ApplicationError

# Marks in a payload's metadata, by which the converter and the codec tell each other what it is.
READABLE = "dragoman-readable"
REFUSED = "dragoman-refused"


class Readable:
    """A value with none of a project's text, for Temporal's tools to show without the key.

    It is not sealed, so no workflow or activity accepts it.
    """


class Summary(str, Readable):
    """A label in the Web UI. It may name files, locales and steps."""


class PayloadConverter(CompositePayloadConverter):
    # The SDK makes a converter for each workflow, which would build every type's schema anew.
    _JSON = PydanticJSONPlainPayloadConverter()

    def __init__(self) -> None:
        usual = DefaultPayloadConverter.default_encoding_payload_converters
        json = self._JSON
        super().__init__(*(json if each.encoding == json.encoding else each for each in usual))

    def to_payloads(self, values: Sequence[Any]) -> list[Payload]:
        payloads = super().to_payloads(values)
        for value, payload in zip(values, payloads, strict=True):
            if isinstance(value, Readable):
                payload.metadata[READABLE] = b"true"
        return payloads

    def from_payloads(
        self, payloads: Sequence[Payload], type_hints: list[type] | None = None
    ) -> list[Any]:
        # Raised here, this fails a workflow or drops a signal. Raised by the codec, it would
        # suspend the workflow for good.
        if any(REFUSED in payload.metadata for payload in payloads):
            raise ApplicationError(
                "the input is not sealed with this installation's key",
                type="unsealed",
                non_retryable=True,
            )
        return super().from_payloads(payloads, type_hints)
