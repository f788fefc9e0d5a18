"""Skips the keys of a large catalog that need no work, and in which a check has found nothing."""

from collections.abc import Collection, Iterator, Mapping

from dragoman.formats.catalog import PlainKey
from dragoman.model import memos
from dragoman.model.items import Item
from dragoman.model.records import Author, Record
from dragoman.state.key_records import source_digest
from dragoman.state.lockfile import KeyEntry, Lockfile

# For the memory: a phrase's source, translation, context and syntax, and whether it is exact.
PhraseMemo = tuple[str, str, str, str, bool]
# The digests of the key, its source and its text, and its phrases if they were taken apart.
_Memo = tuple[str, str, str, tuple[PhraseMemo, ...] | None]
_TRANSLATORS = (Author.MACHINE, Author.HUMAN, Author.REVISED)
# Storing this many memos takes as long as doing without one, so a few new ones can wait.
_WRITES_PER_READ = 100


class SoundKeys:
    """Of one version of a catalog, whose reader asks `skips` about each plain key."""

    def __init__(self, item: Item, lockfile: Lockfile, needed: Collection[str] = ()) -> None:
        self._name = repr((item.source, item.target, item.source_locale, item.locale, item.catalog))
        self._earlier: Mapping[PlainKey, _Memo] = memos.recall(self._name)
        self._entries, self._needed = lockfile.by_key, needed
        self._sound: dict[PlainKey, _Memo] = {}
        self._others: dict[str, PlainKey] = {}
        # Those of the skipped keys, in the source's order.
        self.entries: list[KeyEntry] = []

    def skips(self, plain: PlainKey) -> bool:
        memo = self._earlier.get(plain)
        if memo and (entry := self._entries.get(memo[0])) and plain[0] not in self._needed:
            record = entry.record
            is_as_recorded = record.source == memo[1] and record.target == memo[2]
            if is_as_recorded and entry.sketch and _is_at_rest(record):
                self._sound[plain] = memo
                self.entries.append(entry)
                return True
        self._others[plain[0]] = plain
        return False

    def sources(self) -> dict[str, str]:
        return {plain[0]: plain[1] for plain in self._sound}

    def texts(self) -> Iterator[tuple[str, str]]:
        """Each with its source first."""
        return (plain[1:3] for plain in self._sound)

    def human_texts(self) -> Iterator[tuple[str, str]]:
        skipped = zip(self._sound, self.entries, strict=True)
        return (plain[1:3] for plain, entry in skipped if entry.record.is_human)

    def phrases(self) -> list[tuple[PhraseMemo, ...] | None]:
        return [memo[3] for memo in self._sound.values()]

    def remember(
        self, records: Mapping[str, Record], phrases: Mapping[str, list[PhraseMemo]] | None
    ) -> None:
        """The skipped keys, and those with these records, in which a check has found nothing."""
        found = {}
        for key, record in records.items():
            # Without a text of its own, its value came from elsewhere in the target.
            if (plain := self._others.get(key)) and plain[2] and _is_at_rest(record):
                own = None if phrases is None else tuple(phrases.get(key, ()))
                found[plain] = source_digest(key), record.source, record.target, own
        if len(found) * _WRITES_PER_READ >= len(self._sound):
            memos.remember(self._name, self._sound | found)


def _is_at_rest(record: Record) -> bool:
    return record.author in _TRANSLATORS and not (record.made_for or record.doubt)
