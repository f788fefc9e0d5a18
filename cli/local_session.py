"""Makes sure that the models can be used, then runs a session and shows it."""

import asyncio
from collections.abc import Iterable
from importlib import import_module

from cli.allocator import return_freed_memory
from cli.output import stderr
from cli.progress import SessionDisplay
from dragoman.model.options import SessionOptions
from dragoman.model.reports import SessionReport
from dragoman.providers.credentials import credential_from_environment
from dragoman.providers.local.weights import prepare
from dragoman.sessions.local import LocalWorkspace
from dragoman.sessions.preparing import require_price
from dragoman.settings import Settings
from worker.embedded.servers import embedded_servers


def run_session(
    settings: Settings, workspace: LocalWorkspace, options: SessionOptions, models: Iterable[str]
) -> SessionReport:
    for model in sorted(models):
        credential_from_environment(model)
        if options.budget:
            require_price(model)
        prepare(model, stderr.print)

    return_freed_memory()
    with SessionDisplay() as display:
        return asyncio.run(_run(settings, workspace, options, display))


async def _run(
    settings: Settings, workspace: LocalWorkspace, options: SessionOptions, display: SessionDisplay
) -> SessionReport:
    # Importing the worker takes about as long as starting the servers, which it then shares.
    importing = asyncio.create_task(asyncio.to_thread(import_module, "worker.local_session"))
    async with embedded_servers(settings):
        await importing
        from worker.local_session import run_local_session

        return await workspace.close(await run_local_session(settings, workspace, options, display))
