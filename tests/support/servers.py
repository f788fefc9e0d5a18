"""Databases and namespaces of their own, on the servers of the `servers` fixture."""

import uuid
from contextlib import contextmanager

import asyncpg
from temporalio.api.operatorservice.v1 import DeleteNamespaceRequest
from temporalio.api.workflowservice.v1 import RegisterNamespaceRequest
from temporalio.client import Client

from activities.payloads import HISTORY_RETENTION
from dragoman.settings import Settings
from tests.support.actions import note_recorded_actions
from tests.support.programs import CACHE
from tests.support.server_keeper import TEMPLATE, with_database
from tests.support.waiting import run_blocking


@contextmanager
def fresh_database(servers, template=TEMPLATE):
    """Yields its URL. It is migrated, unless it is made from `template0`."""
    name = f"test_{uuid.uuid4().hex[:12]}"
    run_blocking(_execute(servers, f"CREATE DATABASE {name} TEMPLATE {template}"))
    url = with_database(servers.postgres_url, name)
    yield url
    # Any other holds what a test restored or migrated, not what it saw recorded.
    if template == TEMPLATE:
        run_blocking(note_recorded_actions(url))
    run_blocking(_execute(servers, f"DROP DATABASE {name} WITH (FORCE)"))


@contextmanager
def fresh_namespace(servers, retention=HISTORY_RETENTION):
    name = f"test-{uuid.uuid4().hex[:12]}"
    run_blocking(_register(servers, name, retention))
    yield name
    run_blocking(_delete(servers, name))


def environment(servers, database_url, namespace, home):
    return {
        "DRAGOMAN_HOME": str(home),
        "DRAGOMAN_CACHE": str(CACHE),
        "DRAGOMAN_DATABASE_URL": database_url,
        "DRAGOMAN_TEMPORAL_UI_URL": servers.temporal_ui_url,
        "DRAGOMAN_ADMIN_TOKEN": "admin-token-of-the-tests-0123456789",
        "DRAGOMAN_SECRET_KEY": "c2VjcmV0LWtleS1vZi10aGUtdGVzdHMtMDEyMzQ1Njc=",
        "TEMPORAL_ADDRESS": servers.temporal_address,
        "TEMPORAL_NAMESPACE": namespace,
    }


def settings_from(env):
    return Settings(**{name.lower().removeprefix("dragoman_"): env[name] for name in env})


async def _execute(servers, statement):
    connection = await asyncpg.connect(servers.postgres_url)
    try:
        await connection.execute(statement)
    finally:
        await connection.close()


async def _register(servers, name, retention):
    client = await Client.connect(servers.temporal_address)
    request = RegisterNamespaceRequest(namespace=name)
    request.workflow_execution_retention_period.FromTimedelta(retention)
    await client.workflow_service.register_namespace(request, retry=True)


async def _delete(servers, name):
    client = await Client.connect(servers.temporal_address)
    await client.operator_service.delete_namespace(DeleteNamespaceRequest(namespace=name))
