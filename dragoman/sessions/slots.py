"""Lets a session's requests wait in its worker, so that the next leaves as a reply arrives.

Through the workflow, a slot would stand empty while Temporal stores one result and hands out the
next task. Only a working tree's session has a single worker that can count its requests.
"""

import asyncio
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager


class RequestSlots:
    def __init__(self, count: int = sys.maxsize) -> None:
        self._free = asyncio.Semaphore(count)
        self._setbacks = 0
        self._is_closed = False

    @asynccontextmanager
    async def taken(self) -> AsyncIterator[Callable[[], None] | None]:
        """Yields what frees the slot after a good reply, or None if the request must not be sent.

        Leaving without a good reply turns away those that wait: the workflow decides what follows.
        """
        setbacks = self._setbacks
        await self._free.acquire()
        is_held = True

        def free() -> None:
            nonlocal is_held
            if is_held:
                is_held = False
                self._free.release()

        if self._is_closed or setbacks != self._setbacks:
            free()
        try:
            yield free if is_held else None
        finally:
            self._setbacks += is_held
            free()

    def close(self) -> None:
        """No further request leaves."""
        self._is_closed = True
