"""A small cache for threads, whose values are made from more than their keys."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Generic, TypeVar

T = TypeVar("T")


class LruCache(Generic[T]):
    """Keeps the values that were asked for last, as far as their sizes fit its capacity."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._sizes: dict[Hashable, int] = {}
        self._used = 0
        self._values: dict[Hashable, Future[T]] = {}
        self._lock = threading.Lock()

    def find(self, key: Hashable) -> T | None:
        """Never waits: None also where the value is still being made."""
        value = self._values.get(key)
        return value.result() if value and value.done() else None

    def get(self, key: Hashable, make: Callable[[], T], size: int = 1) -> T:
        """Those who ask for the same key at once wait for the first of them."""
        mine = Future[T]()
        with self._lock:
            value = self._values[key] = self._values.pop(key, mine)
            if value is mine:
                self._sizes[key] = size
                self._used += size
            while self._used > self._capacity:
                self._forget(next(iter(self._values)))
        if value is mine:
            try:
                mine.set_result(make())
            except BaseException as error:
                with self._lock:
                    self._forget(key)
                mine.set_exception(error)
        return value.result()

    def _forget(self, key: Hashable) -> None:
        self._values.pop(key, None)
        self._used -= self._sizes.pop(key, 0)
