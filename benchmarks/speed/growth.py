"""Ten times the documents. The model answers at once, so the time is all Dragoman's."""

import asyncio
import time

from benchmarks.speed.figures import Figure
from benchmarks.speed.languages import WordForWordModel
from benchmarks.speed.repositories import (
    L10N,
    Repository,
    peak_memory,
    read_documents,
    source_files,
)
from benchmarks.speed.service import serving
from dragoman.settings import Settings
from tests.support.waiting import wait_until
from worker.connections import connect

COPIES = 10
MEGABYTES = 400
# Temporal warns of a history from here on, and ends it at five times as many.
HISTORY_EVENTS = 10_240


def measure(options, folder):
    documents = read_documents(options.documents)
    small = Repository(folder / "small", copied(documents, 1))
    large = Repository(folder / "large", copied(documents, COPIES))
    with WordForWordModel() as model:
        once, many = small.translate(model), large.translate(model)
    yield Figure(f"{len(documents)} pages, with no latency", once.seconds, "s")
    yield Figure(f"{COPIES * len(documents):,} pages", many.seconds, "s")
    yield Figure("  against a tenth of them", many.seconds / once.seconds, "×", COPIES + 1)
    yield Figure("  memory of the worker", many.memory, "MB", MEGABYTES)
    lengths = asyncio.run(history_lengths(large.home))
    yield Figure(f"  longest of {len(lengths)} histories", max(lengths), "events", HISTORY_EVENTS)


def measure_service(options, folder):
    documents = read_documents(options.documents)
    with WordForWordModel() as model:
        once, _ = time_service(folder / "small", copied(documents, 1), model)
        many, memory = time_service(folder / "large", copied(documents, COPIES), model)
    yield Figure(f"{len(documents)} pages in the service, with no latency", once, "s")
    yield Figure(f"{COPIES * len(documents):,} pages", many, "s")
    yield Figure("  against a tenth of them", many / once, "×", COPIES + 1)
    yield Figure("  memory of the service", memory, "MB", MEGABYTES)


def time_service(folder, documents, model):
    """From creating the project until its pages are translated and imported, and the memory."""
    folder.mkdir()
    with serving(folder) as service:
        remote = service.new_remote({"L10N.md": L10N} | source_files(documents))
        start = time.monotonic()
        project = service.create_project(remote, model)

        def has_ended():
            sessions = project.sessions()
            return sessions and all(each["finished_at"] for each in (*sessions, *project.jobs()))

        wait_until(has_ended, timeout=7200, interval=0.5)
        seconds = time.monotonic() - start
        assert {each["status"] for each in (*project.sessions(), *project.jobs())} == {"succeeded"}
        return seconds, peak_memory(service.process.pid)


def copied(documents, copies):
    """No two copies are alike, so that no cache can stand in for the work."""
    return {
        f"{copy}/{path}": data + f"\n\nThis is copy {copy}.\n".encode()
        for copy in range(copies)
        for path, data in documents.items()
    }


async def history_lengths(home):
    settings = Settings(home=home, database_url=None, temporal_address=None)
    async with connect(settings) as context:
        temporal = context.temporal
        handles = [
            temporal.get_workflow_handle(run.id, run_id=run.run_id)
            async for run in temporal.list_workflows()
        ]
        return [(await handle.describe()).history_length for handle in handles]
