"""Locks on folders themselves, which leave no file and die with their process."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_POLL_INTERVAL = 0.05


@contextmanager
def folder_lock(folder: Path, patience: float | None = None) -> Iterator[bool]:
    """Yields whether it was free within `patience` seconds. None waits as long as it takes."""
    handle = os.open(folder, os.O_RDONLY)
    try:
        yield _acquire(handle, patience)
    finally:
        os.close(handle)


def _acquire(handle: int, patience: float | None) -> bool:
    if patience is None:
        fcntl.flock(handle, fcntl.LOCK_EX)
        return True
    deadline = time.monotonic() + patience
    while True:
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if time.monotonic() >= deadline:
                return False
            time.sleep(_POLL_INTERVAL)
        else:
            return True
