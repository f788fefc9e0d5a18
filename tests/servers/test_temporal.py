from datetime import UTC, datetime, timedelta

import pytest
from temporalio.api.common.v1 import WorkflowExecution
from temporalio.api.workflowservice.v1 import (
    DeleteWorkflowExecutionRequest,
    DescribeNamespaceRequest,
)
from temporalio.common import SearchAttributePair, TypedSearchAttributes

from activities.payloads import delete_expired_payloads, delete_project_payloads
from activities.search_attributes import PROJECT
from activities.temporal import connect_temporal, external_temporal
from dragoman.model.failures import ConfigError, UnavailableError
from dragoman.settings import Settings
from tests.support.processes import free_port
from tests.support.servers import fresh_namespace
from tests.support.waiting import eventually

LARGE = "paragraph " * 4000


async def start(context, workflow_id, text, project="acme/docs"):
    attributes = TypedSearchAttributes([SearchAttributePair(PROJECT, project)])
    handle = await context.temporal.start_workflow(
        "Any", text, id=workflow_id, task_queue="unserved", search_attributes=attributes
    )
    await eventually(lambda: is_listed(context, workflow_id))
    return handle


async def is_listed(context, workflow_id):
    return (await context.temporal.count_workflows(f"WorkflowId = '{workflow_id}'")).count > 0


async def input_of(context, handle):
    started = (await handle.fetch_history()).events[0].workflow_execution_started_event_attributes
    return (await context.temporal.data_converter.decode(started.input.payloads))[0]


async def test_a_large_payload_is_stored_once_and_outside_the_history(context):
    first, second = await start(context, "first", LARGE), await start(context, "second", LARGE)
    await start(context, "small", "short")
    assert await context.database.fetchval("SELECT count(*) FROM payloads") == 1
    assert "paragraph" not in str((await first.fetch_history()).events)
    assert await input_of(context, second) == LARGE


async def test_payloads_go_when_their_history_has_gone_and_not_before(context):
    kept = await start(context, "kept", LARGE)
    await start(context, "expired", LARGE + "!")
    await context.temporal.workflow_service.delete_workflow_execution(
        DeleteWorkflowExecutionRequest(
            namespace=context.temporal.namespace,
            workflow_execution=WorkflowExecution(workflow_id="expired"),
        )
    )

    async def has_expired():
        return not await is_listed(context, "expired")

    await eventually(has_expired)
    now = datetime.now(UTC)
    assert await delete_expired_payloads(context, now) == 0
    assert await delete_expired_payloads(context, now + timedelta(days=90)) == 1
    assert await input_of(context, kept) == LARGE


async def test_a_deleted_project_takes_only_the_payloads_that_no_other_uses(context):
    await start(context, "own", LARGE + "!")
    await start(context, "common", LARGE)
    other = await start(context, "other", LARGE, project="acme/site")
    assert await delete_project_payloads(context, "acme/docs") == 1
    assert await input_of(context, other) == LARGE


@pytest.mark.parametrize(("days", "expected"), [(1, 8), (30, 30)])
async def test_histories_are_kept_for_at_least_eight_days(servers, database, days, expected):
    with fresh_namespace(servers, timedelta(days=days)) as name:
        config = {"target_host": servers.temporal_address, "namespace": name}
        service = (await connect_temporal(config, database)).workflow_service
        found = await service.describe_namespace(DescribeNamespaceRequest(namespace=name))
    assert found.config.workflow_execution_retention_ttl.ToTimedelta().days == expected


async def test_a_wrong_namespace_or_address_is_named(servers, database):
    with pytest.raises(ConfigError, match="namespace misspelt"):
        config = {"target_host": servers.temporal_address, "namespace": "misspelt"}
        await connect_temporal(config, database)
    closed = f"127.0.0.1:{free_port()}"
    with pytest.raises(UnavailableError, match=f"cannot connect to Temporal at {closed}"):
        await connect_temporal({"target_host": closed}, database)


def test_the_standard_api_key_and_tls_settings_are_used(monkeypatch):
    monkeypatch.setenv("TEMPORAL_ADDRESS", "temporal.example:7233")
    monkeypatch.setenv("TEMPORAL_NAMESPACE", "acme.a1b2c")
    monkeypatch.setenv("TEMPORAL_API_KEY", "key")
    monkeypatch.setenv("TEMPORAL_TLS_SERVER_NAME", "inner.example")
    config = external_temporal(Settings())
    assert config["target_host"] == "temporal.example:7233"
    assert config["namespace"] == "acme.a1b2c"
    assert config["api_key"] == "key"
    assert config["tls"].domain == "inner.example"
