"""Keeps the memory of a process that has many threads near to what it uses."""

import ctypes

# From glibc's malloc.h.
_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8


def return_freed_memory() -> None:
    """Otherwise glibc keeps, for each of many threads, the most that this thread ever needed."""
    if set_option := getattr(ctypes.CDLL(None), "mallopt", None):
        set_option(_M_ARENA_MAX, 2)
        set_option(_M_MMAP_THRESHOLD, 1_000_000)
