import re
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest
from temporalio.api.common.v1 import WorkflowExecution
from temporalio.api.taskqueue.v1 import TaskQueue
from temporalio.api.workflowservice.v1 import (
    DeleteWorkflowExecutionRequest,
    DescribeNamespaceRequest,
    DescribeTaskQueueRequest,
    PollWorkflowTaskQueueRequest,
)
from temporalio.client import Client
from temporalio.common import SearchAttributePair, TypedSearchAttributes
from temporalio.service import RPCError, RPCStatusCode

from activities.payloads import delete_expired_payloads, delete_project_payloads
from activities.search_attributes import COMMIT, PROJECT
from activities.temporal import connect_temporal, external_temporal
from activities.workflow_client import fair_share
from dragoman.model.failures import ConfigError, UnavailableError
from dragoman.settings import Settings
from tests.support.processes import free_port
from tests.support.servers import fresh_namespace
from tests.support.waiting import eventually
from worker.embedded.temporal import DYNAMIC_CONFIG

DOCS = Path(__file__).parents[2] / "docs"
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
async def test_histories_are_kept_for_at_least_eight_days(servers, days, expected):
    with fresh_namespace(servers, timedelta(days=days)) as name:
        config = {"target_host": servers.temporal_address, "namespace": name}
        service = (await connect_temporal(config)).workflow_service
        found = await service.describe_namespace(DescribeNamespaceRequest(namespace=name))
    assert found.config.workflow_execution_retention_ttl.ToTimedelta().days == expected


async def test_a_wrong_namespace_or_address_is_named(servers):
    with pytest.raises(ConfigError, match="namespace misspelt"):
        config = {"target_host": servers.temporal_address, "namespace": "misspelt"}
        await connect_temporal(config)
    closed = f"127.0.0.1:{free_port()}"
    with pytest.raises(UnavailableError, match=f"cannot connect to Temporal at {closed}"):
        await connect_temporal({"target_host": closed})


async def test_without_the_operator_service_a_prepared_namespace_serves(servers, monkeypatch):
    """Temporal Cloud denies that service to everyone."""

    async def deny(request):
        raise RPCError("Request unauthorized.", RPCStatusCode.PERMISSION_DENIED, b"")

    with fresh_namespace(servers) as name, monkeypatch.context() as cloud:
        config = {"target_host": servers.temporal_address, "namespace": name}
        denying = SimpleNamespace(list_search_attributes=deny, add_search_attributes=deny)
        cloud.setattr(Client, "operator_service", denying)
        with pytest.raises(ConfigError, match="add the Keyword search attributes Project, Commit"):
            await connect_temporal(config)
        cloud.undo()
        await connect_temporal(config)
        cloud.setattr(Client, "operator_service", denying)
        assert (await connect_temporal(config)).namespace == name


async def test_the_runbook_finds_a_session_by_its_commit(context):
    (query,) = re.findall(r"--query '(`Commit`.*)'", (DOCS / "operations.md").read_text())
    attributes = TypedSearchAttributes([SearchAttributePair(COMMIT, query.split('"')[1])])
    await context.temporal.start_workflow(
        "Any", id="session", task_queue="unserved", search_attributes=attributes
    )
    await eventually(lambda: is_listed(context, "session"))
    assert (await context.temporal.count_workflows(query)).count == 1


async def test_projects_take_turns_with_the_settings_that_the_docs_ask_for(context):
    for setting in (name for name in DYNAMIC_CONFIG if name.startswith("matching.")):
        assert f"`{setting}`" in (DOCS / "servers.md").read_text()
    client, queue = context.temporal, TaskQueue(name="busy")
    projects = [1] * 8 + [2] * 2
    for number, project in enumerate(projects):
        priority = fair_share(SimpleNamespace(id=project))
        await client.start_workflow(
            "Any", id=f"{project}/{number}", task_queue=queue.name, priority=priority
        )

    async def are_all_queued():
        found = await client.workflow_service.describe_task_queue(
            DescribeTaskQueueRequest(
                namespace=client.namespace, task_queue=queue, report_stats=True
            )
        )
        return found.stats.approximate_backlog_count == len(projects)

    await eventually(are_all_queued)
    poll = PollWorkflowTaskQueueRequest(namespace=client.namespace, task_queue=queue)
    tasks = [await client.workflow_service.poll_workflow_task_queue(poll) for _ in range(6)]
    assert [task.workflow_execution.workflow_id[0] for task in tasks].count("2") == 2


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
