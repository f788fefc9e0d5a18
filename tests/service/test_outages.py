"""What callers are told while PostgreSQL or Temporal is down."""

import asyncio
import hmac
from dataclasses import replace

import asyncpg
import httpx
from temporalio.client import Client
from temporalio.contrib.pydantic import pydantic_data_converter
from temporalio.service import RetryConfig

from activities.workflow_client import temporal_id
from api.app import create_app
from dragoman.service.store.credentials import save_credential
from dragoman.service.store.jobs import unfinished_jobs
from dragoman.service.store.projects import create_project

BODY = b'{"ref": "refs/heads/main"}'
SIGNED = {
    "X-GitHub-Event": "push",
    "X-Hub-Signature-256": "sha256=" + hmac.new(b"secret", BODY, "sha256").hexdigest(),
}


def client_of(context):
    token = context.settings.admin_token.get_secret_value()
    return httpx.AsyncClient(
        transport=httpx.ASGITransport(create_app(context)),
        base_url="http://service.invalid",
        headers={"Authorization": f"Bearer {token}"},
    )


async def cut_off_client(address):
    """A client that connected through a relay, which has since gone."""
    writers = []

    async def pump(reader, writer):
        writers.append(writer)
        while data := await reader.read(65536):
            writer.write(data)

    async def relay(reader, writer):
        far_reader, far_writer = await asyncio.open_connection(*address.rsplit(":", 1))
        await asyncio.gather(pump(reader, far_writer), pump(far_reader, writer))

    server = await asyncio.start_server(relay, "127.0.0.1", 0)
    port = server.sockets[0].getsockname()[1]
    client = await Client.connect(
        f"127.0.0.1:{port}",
        retry_config=RetryConfig(max_retries=1),
        data_converter=pydantic_data_converter,
    )
    server.close()
    for writer in writers:
        writer.close()
    return client


async def test_without_the_database_everything_but_health_is_503(context, closed_url):
    pool = await asyncpg.create_pool(closed_url.replace("http", "postgresql"), min_size=0)
    async with client_of(replace(context, database=pool)) as client:
        paths = ("/healthz", "/metrics", "/readyz", "/api/v1/projects")
        assert [(await client.get(path)).status_code for path in paths] == [200, 200, 503, 503]
        assert (await client.post("/webhooks/acme/docs", content=BODY)).status_code == 503


async def test_without_temporal_a_delivery_is_503_until_it_is_sent_again(context):
    project = await create_project(context.database, "acme", "docs", "/nowhere")
    values = {"secret": "secret"}
    await save_credential(context.database, context.settings, project.id, "webhook", values)
    nowhere = await cut_off_client(context.settings.temporal_address)

    async with client_of(replace(context, temporal=nowhere)) as client:
        assert (await client.get("/readyz")).json() == {"database": "ok", "temporal": "unavailable"}
        refused = await client.post("/webhooks/acme/docs", content=BODY, headers=SIGNED)
        stored = await client.post("/api/v1/projects/acme/docs/jobs", json={"type": "cdn_merge"})
    async with client_of(context) as client:
        again = await client.post("/webhooks/acme/docs", content=BODY, headers=SIGNED)

    assert [each.status_code for each in (refused, stored, again)] == [503, 202, 202]
    jobs = await unfinished_jobs(context.database, project.id)
    assert [job.type for job in jobs] == ["incremental_sync", "cdn_merge"]
    workflow = context.temporal.get_workflow_handle(temporal_id("project", project))
    assert (await workflow.describe()).status.name == "RUNNING"
