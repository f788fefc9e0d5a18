"""Keeps the memory of a process that has many threads near to what it uses."""

import ctypes
import threading
import time
from collections.abc import Callable
from functools import cache

# From glibc's malloc.h.
_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8
_TRIM_INTERVAL = 2.0


@cache
def return_freed_memory() -> None:
    """Otherwise glibc keeps, for each of many threads, the most that this thread ever needed."""
    library = ctypes.CDLL(None)
    if hasattr(library, "malloc_trim"):
        library.mallopt(_M_ARENA_MAX, 1)
        # Above the 256 KiB that asyncio takes for each read from a socket.
        library.mallopt(_M_MMAP_THRESHOLD, 300_000)
        threading.Thread(target=_keep_trimming, args=[library.malloc_trim], daemon=True).start()


def _keep_trimming(trim: Callable[[int], int]) -> None:
    """By itself, glibc returns only what is free at the very end of a heap."""
    while True:
        time.sleep(_TRIM_INTERVAL)
        trim(0)
