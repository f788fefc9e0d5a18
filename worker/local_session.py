"""Runs one session on a working tree, with its worker in this process."""

import asyncio
import signal
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from typing import Protocol

from temporalio.client import WorkflowFailureError, WorkflowHandle
from temporalio.service import RPCError

from activities import queues
from activities.context import Context
from activities.converter import Summary
from activities.guard import OUTAGES
from activities.interfaces import SessionInput
from activities.replies import until_replies_are_kept
from activities.sessions import remove_expired, session_activities
from dragoman.model.failures import UnavailableError
from dragoman.model.options import SessionOptions
from dragoman.model.reports import SessionReport, Status
from dragoman.model.steps import SessionRef
from dragoman.model.timing import SessionTiming
from dragoman.model.usage import Usage
from dragoman.service.sessions.records import close_if_abandoned
from dragoman.service.store import sessions
from dragoman.service.store.session_items import ItemCounts, read_report, tally_items
from dragoman.service.store.sessions import Session
from dragoman.sessions.local import LocalWorkspace
from dragoman.sessions.slots import RequestSlots
from dragoman.sessions.workspace import Workspace
from dragoman.settings import Settings
from worker.connections import connect
from worker.embedded.disk import no_space, until_full_for
from worker.versioning import private_worker, start_pinned, versioned_worker
from workflows.session import SessionWorkflow

WATCH_INTERVAL = 0.25
# Seconds to wait for a server or for disk space, and for a cancelled session's replies.
OUTAGE_LIMIT = 300.0
CANCEL_LIMIT = 30.0
_CALL_LIMIT = timedelta(seconds=3)


class Watcher(Protocol):
    def show(self, session: Session, tally: ItemCounts) -> None: ...

    def show_stopping(self, seconds: float) -> None: ...


async def run_local_session(
    settings: Settings, workspace: LocalWorkspace, options: SessionOptions, watcher: Watcher
) -> SessionReport:
    """Reports on the session and its continuations together. Ctrl-C cancels it."""

    async def open_workspace(_: SessionRef) -> Workspace:
        return workspace

    session_id = sessions.new_session_id()
    # Only this process has the tree and the shell's keys.
    queue = f"translate/{session_id}"
    slots = RequestSlots(options.concurrency)
    async with (
        connect(settings) as context,
        versioned_worker(context, queues.SESSIONS, [SessionWorkflow]),
        private_worker(context, queue, session_activities(context, open_workspace, slots)),
    ):
        ref = SessionRef(session_id, Path(workspace.scope).name[:100], options)
        start = SessionInput(ref, settings.timing.only(SessionTiming), queue)
        handle = await _start(context, start, workspace.scope)
        watching = asyncio.create_task(_watch(context, session_id, watcher))
        try:
            # No schedule runs on servers that are only up while this command is.
            with suppress(*OUTAGES):
                await remove_expired(context)
            was_interrupted = await _until_ended_or_interrupted(handle, settings, slots, watcher)
        finally:
            watching.cancel()
        return await _report(context, session_id, was_interrupted)


async def _start(
    context: Context, start: SessionInput, root: str
) -> WorkflowHandle[SessionWorkflow, Status]:
    ref = start.session
    record = await sessions.create_session(
        context.database, ref.id, ref.name, ref.options, working_tree=root
    )
    return await start_pinned(
        context,
        lambda override: context.temporal.start_workflow(
            SessionWorkflow.run,
            start,
            id=record.workflow_id,
            task_queue=queues.SESSIONS,
            versioning_override=override,
            static_summary=Summary(f"dragoman translate in {ref.name}"[:90]),
        ),
    )


async def _until_ended_or_interrupted(
    handle: WorkflowHandle[SessionWorkflow, Status],
    settings: Settings,
    slots: RequestSlots,
    watcher: Watcher,
) -> bool:
    """True if it was interrupted."""
    loop = asyncio.get_running_loop()
    interrupted = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        loop.add_signal_handler(number, interrupted.set)
    ending = asyncio.create_task(_until_ended(handle, slots))
    interruption = asyncio.create_task(interrupted.wait())
    full_disk = asyncio.create_task(until_full_for(settings, OUTAGE_LIMIT))
    await asyncio.wait([ending, interruption, full_disk], return_when=asyncio.FIRST_COMPLETED)
    interruption.cancel()
    slots.close()
    if full_disk.done():
        ending.cancel()
        raise UnavailableError(f"{no_space(settings.home)} Free some, and run the command again.")
    full_disk.cancel()
    if ending.done():
        ending.result()
        return False
    interrupted.clear()
    watcher.show_stopping(CANCEL_LIMIT)
    await _cancel(handle, ending, asyncio.create_task(interrupted.wait()))
    return True


async def _cancel(
    handle: WorkflowHandle[SessionWorkflow, Status],
    ending: asyncio.Task[None],
    impatience: asyncio.Task[bool],
) -> None:
    """The session ends once its replies in flight are in its history, for the next run."""
    with suppress(RPCError):
        await handle.cancel(rpc_timeout=_CALL_LIMIT)
        await asyncio.wait(
            [ending, impatience], timeout=CANCEL_LIMIT, return_when=asyncio.FIRST_COMPLETED
        )
        if not ending.done():
            await handle.terminate(reason="Its command has ended.", rpc_timeout=_CALL_LIMIT)
    ending.cancel()
    impatience.cancel()


async def _until_ended(
    handle: WorkflowHandle[SessionWorkflow, Status], slots: RequestSlots
) -> None:
    while True:
        try:
            with suppress(WorkflowFailureError):
                await handle.result()
            slots.close()
            # Some are still under way only if somebody terminated it.
            await until_replies_are_kept()
            return
        except RPCError:
            await _until_reachable(handle)


async def _until_reachable(handle: WorkflowHandle[SessionWorkflow, Status]) -> None:
    try:
        async with asyncio.timeout(OUTAGE_LIMIT):
            while True:
                await asyncio.sleep(WATCH_INTERVAL)
                with suppress(RPCError):
                    await handle.describe()
                    return
    except TimeoutError:
        raise UnavailableError(
            "Temporal has stopped answering. Run the command again to go on from here."
        ) from None


async def _watch(context: Context, lineage: str, watcher: Watcher) -> None:
    while True:
        with suppress(*OUTAGES):
            attempts = await sessions.read_lineage(context.database, lineage)
            latest = replace(attempts[-1], usage=sum((each.usage for each in attempts), Usage()))
            watcher.show(latest, await tally_items(context.database, latest.id))
        await asyncio.sleep(WATCH_INTERVAL)


async def _report(context: Context, lineage: str, was_interrupted: bool) -> SessionReport:
    for session in await sessions.read_lineage(context.database, lineage):
        if session.status.is_active and (
            was_interrupted or not await close_if_abandoned(context, session)
        ):
            await sessions.end_session(context.database, session.id, Status.CANCELLED)
    attempts = await sessions.read_lineage(context.database, lineage)
    reports = [await read_report(context.database, session) for session in attempts]
    items = {
        (item.source, item.locale, item.target): item for report in reports for item in report.items
    }
    usage = sum((report.usage for report in reports), Usage())
    error = reports[-1].error
    if error and len(attempts) > 1:
        error = replace(error, message=f"after {len(attempts) - 1} continuations: {error.message}")
    return replace(reports[-1], items=list(items.values()), usage=usage, error=error)
