"""Ten times the documents. The model answers at once, so the time is all Dragoman's."""

import asyncio

from benchmarks.speed.figures import Figure
from benchmarks.speed.languages import WordForWordModel
from benchmarks.speed.repositories import Repository, read_documents
from dragoman.settings import Settings
from worker.connections import connect

COPIES = 10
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
    yield Figure("  memory of the worker", many.memory, "MB", 400)
    lengths = asyncio.run(history_lengths(large.home))
    yield Figure(f"  longest of {len(lengths)} histories", max(lengths), "events", HISTORY_EVENTS)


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
