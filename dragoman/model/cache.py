"""A small cache for threads, whose values are made from more than their keys."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

T = TypeVar("T")


class _Entry(Generic[T]):
    """A `Future` would take longer to make than many of the values, and more room."""

    __slots__ = ("error", "making", "size", "value")
    value: T

    def __init__(self, size: int) -> None:
        self.size = size
        self.error: BaseException | None = None
        self.making = threading.Lock()
        self.making.acquire()


class LruCache(Generic[T]):
    """Keeps the values that were asked for last, as far as their sizes fit its capacity."""

    def __init__(self, capacity: int, *, at_least: int = 0) -> None:
        """With `at_least`, so many values are kept however large they are."""
        self._capacity = capacity
        # A little less than their share, so that a small value does not push one of them out.
        self._largest = capacity * 2 // (2 * at_least + 1) if at_least else None
        self._used = 0
        self._entries = OrderedDict[Hashable, _Entry[T]]()
        self._lock = threading.Lock()

    def find(self, key: Hashable) -> T | None:
        """Never waits: None also where the value is still being made."""
        return getattr(self._entries.get(key), "value", None)

    def get(self, key: Hashable, make: Callable[[], T], size: int = 1) -> T:
        """Those who ask for the same key at once wait for the first of them."""
        with self._lock:
            known = self._entries.get(key)
            if known:
                self._entries.move_to_end(key)
            entry = known or self._add(key, size)
        if known is None:
            self._fill(key, entry, make)
        with entry.making:
            if entry.error:
                raise entry.error
            return entry.value

    def put(self, key: Hashable, value: T, size: int = 1) -> None:
        self.forget(key)
        self.get(key, lambda: value, size)

    def take(self, key: Hashable) -> T | None:
        value = self.find(key)
        self.forget(key)
        return value

    def forget(self, key: Hashable) -> None:
        with self._lock:
            if entry := self._entries.pop(key, None):
                self._used -= entry.size

    def _add(self, key: Hashable, size: int) -> _Entry[T]:
        entry: _Entry[T] = _Entry(min(size, self._largest or size))
        self._entries[key] = entry
        self._used += entry.size
        while self._used > self._capacity:
            self._used -= self._entries.popitem(last=False)[1].size
        return entry

    def _fill(self, key: Hashable, entry: _Entry[T], make: Callable[[], T]) -> None:
        try:
            entry.value = make()
        except BaseException as error:
            entry.error = error
            with self._lock:
                if self._entries.get(key) is entry:
                    self._used -= self._entries.pop(key).size
        finally:
            entry.making.release()
