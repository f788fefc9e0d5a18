"""A working tree's translation memory, held by a server that has no database."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from dragoman.model.items import Item
from dragoman.model.memory import MemoryMatch, MemoryPair
from dragoman.model.options import SessionOptions
from dragoman.model.plans import Need
from dragoman.repository.tree import Tree
from dragoman.sessions.local import whole_checkout
from dragoman.translation.excerpts import size_of
from dragoman.translation.memory.files import memory_files, within_limit
from dragoman.translation.memory.search import Memory

MATCHES = 2
MATCH_BYTES = 6000
# Seconds until other people's edits show. Reading all may mean reading git's history.
_OLDEST = 600


@dataclass
class _Locale:
    # By path.
    pairs: dict[str, list[MemoryPair]]
    read_at: float = field(default_factory=time.monotonic)
    memory: Memory | None = None


class TreeMemory:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._locales: dict[str, _Locale] = {}

    def matches(self, locale: str, needs: Sequence[Need]) -> list[MemoryMatch]:
        """Every need gets its nearest before any gets a second, as far as there is room."""
        memory = self._memory(locale) if needs else Memory()
        found = [memory.nearest(need.phrase.text, MATCHES) for need in needs]
        chosen: dict[tuple[str, str], MemoryMatch] = {}
        room = MATCH_BYTES
        for rank in range(MATCHES):
            tier = [matches[rank] for matches in found if matches[rank:]]
            for match in sorted(tier, key=lambda match: -match.similarity):
                size = size_of(match.pair.source + match.pair.target + match.pair.origin)
                if match.pair[:2] not in chosen and size <= room:
                    chosen[match.pair[:2]] = match
                    room -= size
        return list(chosen.values())

    def learn(self, tree: Tree, items: Sequence[Item], written: Item) -> None:
        if known := self._locales.get(written.locale):
            own = [item for item in items if item.locale == written.locale]
            files = (file for file in memory_files(tree, own) if file.path == written.target)
            known.pairs |= {file.path: file.read() for file in files}
            known.memory = None

    def _memory(self, locale: str) -> Memory:
        known = self._locales.get(locale)
        if known is None or time.monotonic() - known.read_at > _OLDEST:
            tree, items = whole_checkout(self._root, SessionOptions(locales=[locale]))
            files = within_limit(memory_files(tree, items))
            known = self._locales[locale] = _Locale({file.path: file.read() for file in files})
        if known.memory is None:
            known.memory = Memory(pair for pairs in known.pairs.values() for pair in pairs)
        return known.memory
