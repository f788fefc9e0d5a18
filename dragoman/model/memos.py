"""What was worked out for the units of a large file, so that its next version costs little.

A memo is filed under all that it follows from. It may be missing or useless, but never wrong.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Protocol

from dragoman.model.cache import LruCache

# Both are made of built-in types alone, so that they can be stored.
Memo = dict[Any, Any]
# Those of one version of a file.
Memos = dict[Any, Any]

# A smaller file is quickly read anew.
LEAST_BYTES = 50_000
# Each takes about a kilobyte.
MOST_MEMOS = 150_000


class MemoStore(Protocol):
    """Keeps memos from one process to the next."""

    def load(self, name: str) -> Memos: ...

    def save(self, name: str, memos: Memos) -> None:
        """Their values may still be added to."""


_latest = LruCache[Memos](MOST_MEMOS, at_least=1)
_stores: list[MemoStore] = []


def is_large(data: bytes | str) -> bool:
    return len(data) >= LEAST_BYTES


def recall(name: str) -> Memos:
    if (memos := _latest.find(name)) is None:
        memos = _stores[-1].load(name) if _stores else {}
        _latest.put(name, memos, len(memos) + 1)
    return memos


def remember(name: str, memos: Memos) -> None:
    """In place of the earlier ones."""
    _latest.put(name, memos, len(memos) + 1)
    for store in _stores:
        store.save(name, memos)


@contextmanager
def stored_in(store: MemoStore) -> Iterator[None]:
    _stores.append(store)
    try:
        yield
    finally:
        _stores.remove(store)
