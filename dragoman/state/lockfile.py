"""The lockfile format: sorted, independent lines. docs/lockfiles.md describes each field."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from dragoman.formats.libraries import gettext_library
from dragoman.model.cache import LruCache
from dragoman.model.digests import digest
from dragoman.model.failures import ConfigError
from dragoman.model.items import Item
from dragoman.model.locales import is_locale
from dragoman.model.records import UNDATED, Author, Record, unit_digest
from dragoman.state.sketches import Sketch, sketch_text

VERSION = 1

# A line break is found many times faster than the start of a line.
_VERSION_LINE = re.compile(r"\ndragoman-lock (\d{1,9})$", re.MULTILINE)
_SUMMARY_LINE = re.compile(r"^item ([0-9a-f]+) (\{.*\})$", re.MULTILINE)
_RECORD = re.compile(
    r"[a-z]+(:([0-9a-f]{12})?){1,2}(:[0-9a-f]{8}|:)?(:[0-9a-f]{12}|:)?(:[0-9a-f]+)?"
)
# Nearly all of a catalog's lines, which this reads in one step.
_CURRENT_KEY = re.compile(
    r"key (\w+) (\w+) (human|machine):([0-9a-f]{12}):([0-9a-f]{12})(?::([0-9a-f]{8}))?"
)
_NOTHING = "-"
_OPTIONAL = {"links": "", "reading": 0}
_AUTHORS = {author.value: author for author in Author}


@dataclass(frozen=True)
class LockSummary:
    """All that a survey needs to know, so that it parses neither the source nor the target."""

    source: str = ""
    locale: str = ""
    source_digest: str = ""
    target_digest: str = ""
    settings: str = ""
    sketch: str = ""
    # Of the machine-made units, separated by commas.
    recipes: str = ""
    has_human_text: bool = True
    outdated: int = 0
    # A page's `LinkRecord`. It is left out where it is empty.
    links: str = ""
    # The reading that found the file's prose. It is left out where it is 0.
    reading: int = 0


_SUMMARY_FIELDS = fields(LockSummary)


class KeyEntry(NamedTuple):
    # The key's digest.
    key: str
    sketch: Sketch
    record: Record


# Not frozen, which would take several times as long to make. They are shared, so none may change.
@dataclass(slots=True, unsafe_hash=True)
class RowEntry:
    """A block of a page, or several that share a line, as the cells of a table do."""

    kind: str
    # Digests of the source's markers around the row, and of the blank lines before it.
    frame: str
    spacing: str
    source_sketch: Sketch
    target_sketch: Sketch
    records: tuple[Record, ...]
    # The digests of the whole row.
    source: str = field(init=False)
    target: str = field(init=False)

    def __post_init__(self) -> None:
        if len(self.records) == 1:
            self.source, self.target = self.records[0][1:3]
        else:
            self.source = row_digest([record.source for record in self.records])
            self.target = row_digest([record.target for record in self.records])

    @property
    def is_untranslated(self) -> bool:
        """It only keeps its source from passing for a rewording of a removed neighbour."""
        return not self.target and all(one.author is Author.MACHINE for one in self.records)

    def untranslated(self) -> "RowEntry":
        records = (Record(Author.MACHINE, one.source, "") for one in self.records if one.source)
        return replace(self, target_sketch="", records=tuple(records))


@dataclass(frozen=True)
class Lockfile:
    summary: LockSummary = LockSummary()
    keys: Sequence[KeyEntry] = field(default_factory=list)
    # In the source's order.
    rows: Sequence[RowEntry] = field(default_factory=list)
    # Not as Dragoman wrote it. Entries may then be missing, repeated or out of order.
    is_damaged: bool = False

    @cached_property
    def records(self) -> Sequence[Record]:
        rows = (row for row in self.rows if not row.is_untranslated)
        return [key.record for key in self.keys] + [r for row in rows for r in row.records]

    @cached_property
    def by_key(self) -> Mapping[str, KeyEntry]:
        """Without the keys that have several entries."""
        entries = {entry.key: entry for entry in self.keys}
        if len(entries) == len(self.keys):
            return entries
        uses = Counter(entry.key for entry in self.keys)
        return {key: entry for key, entry in entries.items() if uses[key] == 1}

    @property
    def has_true_sketches(self) -> bool:
        """A merge may give a record the sketch of another text, and leaves the item stale."""
        return bool(self.summary.source_digest) and not self.is_damaged

    def with_records(self, change: Callable[[Record], Record]) -> "Lockfile":
        keys = [key._replace(record=change(key.record)) for key in self.keys]
        rows = [replace(row, records=tuple(map(change, row.records))) for row in self.rows]
        return replace(self, keys=keys, rows=rows)


def row_digest(cells: Sequence[str]) -> str:
    if len(cells) == 1:
        return cells[0]
    present = [cell for cell in cells if cell]
    return unit_digest(*present) if len(present) > 1 else "".join(present)


def settings_digest(item: Item) -> str:
    """Of the settings that shape a target, so that changing one makes the item stale."""
    # The second stood for pinned anchors, which a page's record of its links now covers.
    flags = (item.translate_front_matter, False, item.keep_human_edits)
    # It decides how many forms a plural has.
    library = filter(None, [gettext_library(item.catalog)])
    return digest(item.locale, *map(str, flags), *item.catalog.declared, *library, length=8)


@lru_cache(maxsize=4)
def read_summary(path: str, data: bytes) -> tuple[LockSummary, bool]:
    """The summary, and whether the file is damaged. No entry is read."""
    text = _decoded(data)
    if max(map(int, _VERSION_LINE.findall(f"\n{text}")), default=0) > VERSION:
        raise ConfigError(f"{path} was written by a newer version of Dragoman. Upgrade this one.")
    line = _SUMMARY_LINE.search(text)
    if line is None or (summary := _summary(line[2])) is None:
        return LockSummary(), True
    return summary, line[1] != _seal(text[line.start(2) :])


class _RowLine(NamedTuple):
    name: str
    after: str
    entry: RowEntry


class _DoubtLine(NamedTuple):
    source: str
    target: str
    kind: str


_Line = KeyEntry | _RowLine | _DoubtLine | None

_lockfiles = LruCache[Lockfile](500_000, at_least=2)
# By path, the lines of the version that was read last. The next has few others.
_latest_lines = LruCache[dict[str, _Line]](500_000, at_least=1)


def read_lockfile(path: str, data: bytes) -> Lockfile:
    """Lines that make no sense are left out."""
    return _lockfiles.get(data, lambda: _read_lockfile(path, data), len(data) + 1000)


def _read_lockfile(path: str, data: bytes) -> Lockfile:
    summary, is_damaged = read_summary(path, data)
    known, texts = _latest_lines.find(path) or {}, _decoded(data).split("\n")
    lines = [known.get(text) or _read_line(text) for text in texts]
    _latest_lines.put(path, dict(zip(texts, lines, strict=True)), len(data) + 1000)
    keys = [line for line in lines if type(line) is KeyEntry]
    rows = [line for line in lines if type(line) is _RowLine]
    doubts = {line[:2]: line.kind for line in lines if type(line) is _DoubtLine}
    lockfile = Lockfile(summary, keys, _in_order(rows), is_damaged)
    return lockfile.with_records(lambda record: _doubted(record, doubts)) if doubts else lockfile


def _read_line(line: str) -> _Line:
    if found := _CURRENT_KEY.fullmatch(line):
        key, sketch, author, source, target, recipe = found.groups("")
        # A named tuple's own constructor would take half of the time.
        record = tuple.__new__(Record, (_AUTHORS[author], source, target, recipe, "", "", ""))
        return tuple.__new__(KeyEntry, (key, sketch, record))
    words = line.split()
    try:
        match ["" if word == _NOTHING else word for word in words] if "-" in line else words:
            case ["key", key, sketch, written]:
                return KeyEntry(key, sketch, _record(written))
            case ["row", name, after, kind, frame, spacing, source, target, first, *rest]:
                records = tuple(map(_record, (first, *rest)))
                entry = RowEntry(kind, frame, spacing, source, target, records)
                return _RowLine(name, after, entry)
            case ["doubt", source, target, kind] if kind.isalpha():
                return _DoubtLine(source, target, kind)
    except (ValueError, KeyError):
        pass
    return None


def has_human_records(lock: bytes) -> bool:
    """Unlike the summary, this counts a block that a person deleted."""
    return re.search(rb" (?:human|revised):", lock) is not None


def count_doubts(data: bytes) -> int:
    """No entry is read."""
    return data.count(b"\ndoubt ")


def recorded_keys(data: bytes) -> list[str]:
    """The digests of a catalog's keys. No line is parsed."""
    return re.findall(r"(?m)^key (\w+)", data.decode(errors="replace"))


def has_undated_text(data: bytes) -> bool:
    """No entry is read."""
    return f":{UNDATED}".encode() in data


def write_lockfile(lockfile: Lockfile) -> bytes:
    keys = [
        f"key {key or _NOTHING} {sketch or _NOTHING} {_written(record)}"
        for key, sketch, record in lockfile.keys
    ]
    doubts = (_line("doubt", r.written_for, r.target, r.doubt) for r in lockfile.records if r.doubt)
    parts = {
        key: value
        for key, value in asdict(lockfile.summary).items()
        if key not in _OPTIONAL or value
    }
    summary = json.dumps(parts, separators=(",", ":"))
    sealed = "\n".join([summary, *sorted([*doubts, *keys, *_row_lines(lockfile.rows)])])
    return f"dragoman-lock {VERSION}\nitem {_seal(sealed)} {sealed}\n".encode()


@lru_cache(maxsize=60_000)
def key_sketch(source: str) -> Sketch:
    """For a `KeyEntry`. Every locale of a catalog asks for the same ones."""
    return sketch_text(source)


def _decoded(data: bytes) -> str:
    text = data.decode("utf-8-sig", "replace")
    return text.replace("\r\n", "\n") if "\r" in text else text


def _seal(text: str) -> str:
    return digest(text.rstrip(), length=8)


def _summary(text: str) -> LockSummary | None:
    try:
        found = _OPTIONAL | json.loads(text)
    except (ValueError, RecursionError):
        return None
    if any(type(found.get(part.name)) is not part.type for part in _SUMMARY_FIELDS):
        return None
    # Damage must not pass for another language, whose text would be translated anew.
    found["locale"] = found["locale"] if is_locale(found["locale"]) else ""
    return LockSummary(*[found[part.name] for part in _SUMMARY_FIELDS])


def _record(word: str) -> Record:
    if not _RECORD.fullmatch(word):
        raise ValueError(word)
    author, *others = f"{word}:".split(":")
    return Record(_AUTHORS[author], *others)


def _doubted(record: Record, doubts: dict[tuple[str, str], str]) -> Record:
    """Two units may have the same source and text, of which a person has approved one."""
    kind = doubts.get((record.written_for, record.target))
    return record._replace(doubt=kind) if kind and record.author is not Author.HUMAN else record


def _written(record: Record) -> str:
    """All but its doubt, which has a line of its own."""
    return ":".join(record[:-1]).rstrip(":")


def _line(*words: str) -> str:
    return " ".join(words if all(words) else [word or _NOTHING for word in words])


def _row_lines(rows: Sequence[RowEntry]) -> Iterator[str]:
    """Each row names the one before it, so that an insertion leaves the other lines alone."""
    names = [(row.source or row.target)[:8] for row in rows]
    counts = Counter(names)
    taken = {name for name, count in counts.items() if count == 1}
    after = ""
    for row, name in zip(rows, names, strict=True):
        if counts[name] > 1:
            name = digest(after, name, length=8)
            while name in taken:
                name = digest(name, length=8)
            taken.add(name)
        sketches = row.source_sketch, row.target_sketch
        records = map(_written, row.records)
        yield _line("row", name, after, row.kind, row.frame, row.spacing, *sketches, *records)
        after = name


def _in_order(rows: list[_RowLine]) -> list[RowEntry]:
    followers = defaultdict(list)
    for name, after, row in rows:
        followers[after].append((name, row))
    ordered = []
    # Where the chain is broken, the rest follow in no particular order.
    waiting = [*followers, ""]
    while waiting:
        for name, row in followers.pop(waiting.pop(), []):
            ordered.append(row)
            waiting.append(name)
    return ordered
