"""Passing work on to Temporal once it is stored."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from weakref import WeakValueDictionary

from temporalio.service import RPCError

from activities.context import Context
from dragoman.service.types.jobs import ProjectTask
from dragoman.service.types.projects import Project

# A project's id, and the tasks that are asked of it.
_Topic = tuple[int, frozenset[ProjectTask]]

_turns: WeakValueDictionary[_Topic, asyncio.Lock] = WeakValueDictionary()
_unsent: dict[_Topic, asyncio.Task[None]] = {}

logger = logging.getLogger(__name__)


@contextmanager
def or_leave_to_sweep() -> Iterator[None]:
    """An error here would make the caller ask again for work that is going to be done anyway."""
    try:
        yield
    except RPCError as error:
        logger.warning("Temporal is out of reach, so stored work waits for the sweep: %s", error)


async def notify_together(context: Context, project: Project, *tasks: ProjectTask) -> None:
    """Callers that come while a signal is on its way share the next one.

    A workflow takes one signal at a time, so in a burst the last ones would time out.
    """
    topic = (project.id, frozenset(tasks))

    async def send() -> None:
        async with _turns.setdefault(topic, asyncio.Lock()):
            del _unsent[topic]
            await context.workflows.notify(project, *tasks)

    if topic not in _unsent:
        _unsent[topic] = asyncio.create_task(send())
    await asyncio.shield(_unsent[topic])
