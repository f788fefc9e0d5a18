"""The Temporal client, and what Dragoman needs of its namespace."""

import dataclasses
import logging
from functools import cache

from temporalio.api.enums.v1 import IndexedValueType
from temporalio.api.operatorservice.v1 import (
    AddSearchAttributesRequest,
    ListSearchAttributesRequest,
)
from temporalio.api.workflowservice.v1 import DescribeNamespaceRequest, UpdateNamespaceRequest
from temporalio.client import Client
from temporalio.converter import (
    DataConverter,
    DefaultFailureConverter,
    DefaultFailureConverterWithEncodedAttributes,
    ExternalStorage,
)
from temporalio.envconfig import ClientConfig, ClientConnectConfig
from temporalio.runtime import LogForwardingConfig, LoggingConfig, Runtime, TelemetryConfig
from temporalio.service import RPCError, RPCStatusCode

from activities import search_attributes
from activities.converter import PayloadConverter
from activities.payloads import HISTORY_RETENTION, PostgresPayloads
from activities.sealing import PayloadKey, SealingCodec, Upgrade
from dragoman.model.failures import ConfigError, UnavailableError
from dragoman.service.store.database import Database
from dragoman.settings import Settings

# Low enough that a full window of activities fits in the 4 MiB of one workflow task.
INLINE_PAYLOAD_LIMIT = 32 * 1024

# What a hosted Temporal answers when its namespaces are managed elsewhere.
_DENIED = (RPCStatusCode.PERMISSION_DENIED, RPCStatusCode.UNIMPLEMENTED)
_TRANSIENT = (RPCStatusCode.UNAVAILABLE, RPCStatusCode.DEADLINE_EXCEEDED, RPCStatusCode.CANCELLED)

logger = logging.getLogger(__name__)


async def sealing_client(client: Client, database: Database, key: bytes, *, is_on: bool) -> Client:
    """On the same connection. It seals payloads, and keeps the large ones in the database."""
    upgrade = Upgrade(database, client)
    await upgrade.sealing_began_at()
    config = client.config()
    config["data_converter"] = DataConverter(
        payload_converter_class=PayloadConverter,
        payload_codec=SealingCodec(PayloadKey(key), upgrade, is_on),
        # An error's message may quote a project's text.
        failure_converter_class=(
            DefaultFailureConverterWithEncodedAttributes if is_on else DefaultFailureConverter
        ),
        external_storage=ExternalStorage(
            drivers=[PostgresPayloads(database)], payload_size_threshold=INLINE_PAYLOAD_LIMIT
        ),
    )
    return Client(**config)


def external_temporal(settings: Settings) -> ClientConnectConfig:
    """The operator's server, with TLS and the API key from Temporal's standard settings."""
    try:
        config = ClientConfig.load_client_connect_config()
    except (RuntimeError, OSError) as error:
        raise ConfigError(f"the TEMPORAL_* settings cannot be read: {error}") from error
    if settings.temporal_address:
        config["target_host"] = settings.temporal_address
    if settings.temporal_namespace:
        config["namespace"] = settings.temporal_namespace
    return config


async def connect_temporal(config: ClientConnectConfig) -> Client:
    """A client whose namespace is ready for Dragoman's workflows."""
    place = f"Temporal at {config['target_host']}"
    try:
        client = await Client.connect(**config, runtime=_runtime())
    except ValueError as error:
        raise ConfigError(f"the settings for {place} are wrong: {error}") from error
    except RuntimeError as error:
        raise UnavailableError(f"cannot connect to {place}: {error}") from error
    try:
        await _extend_retention(client)
        await _register_search_attributes(client)
    except RPCError as error:
        kind = UnavailableError if error.status in _TRANSIENT else ConfigError
        raise kind(f"cannot use the namespace {client.namespace} of {place}: {error}") from error
    return client


@cache
def _runtime() -> Runtime:
    """The SDK's default runtime logs to stdout, which is for a command's result."""
    sdk_logger = logging.getLogger("temporalio")
    # Without any handler, Python would print the SDK's warnings into a command's report.
    sdk_logger.addHandler(logging.NullHandler())
    forwarding = LogForwardingConfig(sdk_logger)
    logs = dataclasses.replace(LoggingConfig.default, forwarding=forwarding)
    return Runtime(telemetry=TelemetryConfig(logging=logs))


async def _extend_retention(client: Client) -> None:
    service = client.workflow_service
    found = await service.describe_namespace(DescribeNamespaceRequest(namespace=client.namespace))
    if found.config.workflow_execution_retention_ttl.ToTimedelta() >= HISTORY_RETENTION:
        return
    request = UpdateNamespaceRequest(namespace=client.namespace)
    request.config.workflow_execution_retention_ttl.FromTimedelta(HISTORY_RETENTION)
    try:
        await service.update_namespace(request)
    except RPCError as error:
        if error.status not in _DENIED:
            raise
        logger.warning(
            "Set the retention of the Temporal namespace %s to %d days or more, "
            "or unfinished work may be paid for twice.",
            client.namespace,
            HISTORY_RETENTION.days,
        )


async def _register_search_attributes(client: Client) -> None:
    names = [key.name for key in search_attributes.ALL]
    service = client.operator_service
    try:
        found = await service.list_search_attributes(
            ListSearchAttributesRequest(namespace=client.namespace)
        )
        if missing := [name for name in names if name not in found.custom_attributes]:
            kinds = dict.fromkeys(missing, IndexedValueType.INDEXED_VALUE_TYPE_KEYWORD)
            await service.add_search_attributes(
                AddSearchAttributesRequest(namespace=client.namespace, search_attributes=kinds)
            )
    except RPCError as error:
        if error.status in _DENIED:
            await _require_search_attributes(client, names)
        elif error.status != RPCStatusCode.ALREADY_EXISTS:
            raise


async def _require_search_attributes(client: Client, names: list[str]) -> None:
    """Without the operator service, only a query shows whether they exist."""
    try:
        # Without backticks, the parser takes `Commit` for a keyword.
        await client.count_workflows(" AND ".join(f"`{name}` = '-'" for name in names))
    except RPCError as error:
        if error.status != RPCStatusCode.INVALID_ARGUMENT:
            raise
        raise ConfigError(
            f"add the Keyword search attributes {', '.join(names)} to the Temporal namespace "
            f"{client.namespace}: Dragoman is not allowed to"
        ) from error
