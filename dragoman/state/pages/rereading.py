"""Renews the entries of a page that this release splits into other blocks than an earlier one.

Entries know rows by digest, so such rows would pass for edits, though no byte of the file changed.
"""

from collections import defaultdict, deque
from dataclasses import replace
from itertools import takewhile

from dragoman.formats.document import Block
from dragoman.model.records import Author, Record
from dragoman.model.units import READING
from dragoman.state.lockfile import Lockfile, RowEntry
from dragoman.state.pages.front_matter import is_front_matter, pair_settings
from dragoman.state.pages.lines import line_digests, split_digests
from dragoman.state.pages.pairing import pair_rows
from dragoman.state.pages.rows import Cell, Row
from dragoman.state.pages.weaving import weave

# Documenter's and Retype's.
_COMMANDS = ("@ref ", "@extref ", "[!")
_BOX_ENDS = (" !!!", " +++", " |||")


def reread(lockfile: Lockfile, sources: list[Row] | None, targets: list[Row]) -> Lockfile:
    """For the very target that the lockfile describes. `sources` is None if the source changed."""
    written = [digest for entry in lockfile.rows if (digest := entry.target)]
    if written == [row.digest for row in targets] and _has_sources(lockfile, sources):
        return lockfile
    entries = dict(enumerate(lockfile.rows))
    places = _recognised(entries, sources, targets)
    unknown = [row for row in targets if row.index not in places]
    lost = {number for number, entry in entries.items() if entry.target} - set(places.values())
    records = [record for number in sorted(lost) for record in entries.pop(number).records]
    # A person's text may be in any of the unknown rows.
    if not unknown or any(record.is_human for record in records):
        return lockfile

    order = list(entries)
    recipe = next((record.recipe for record in records if record.recipe), "")
    known = {entry.source for entry in entries.values()}
    unclaimed = [row for row in sources or () if row.digest not in known]
    origins = pair_rows(unclaimed, unknown).sources
    # A row is also unknown once its links lead elsewhere, and then nothing was misread.
    is_earlier = lockfile.summary.reading < READING
    had_code = is_earlier and any(record.author is Author.COPY for record in records)
    for row in unknown:
        places[row.index] = number = len(lockfile.rows) + row.index
        # Without an origin it stands for a source that is gone, and so is replaced.
        origin = origins.get(row, row)
        origin = row if is_earlier and _is_garbled(origin, row) else origin
        entries[number] = _machine_entry(origin, row, recipe)
        if had_code and _has_same_words(origin, row):
            entries[number] = _copied(entries[number])
    # Doubted text may be in any of them too.
    if doubt := next((record.doubt for record in records if record.doubt), ""):
        entries |= {
            places[row.index]: _doubted(entries[places[row.index]], doubt) for row in unknown
        }
    order = weave(order, [places[row.index] for row in targets])
    return replace(lockfile, rows=[entries[number] for number in order])


def _is_garbled(origin: Row, row: Row) -> bool:
    """Whether the settings below a box's first line were taken for prose."""
    ours, theirs = (each.cells[0].block.content.partition("\n")[2] for each in (origin, row))
    return origin.family == "container" and ours != theirs


def was_misread(ours: Block, theirs: Block) -> bool:
    """Whether a model was given syntax as words: a link's command, a tag, or the end of a box."""
    if any(each.startswith(_COMMANDS) for each in ours.lost_in(theirs)):
        return True
    if not ours.kind.endswith("paragraph"):
        return False
    has_stray_end = theirs.content.endswith(_BOX_ENDS) and not ours.content.endswith(_BOX_ENDS)
    return has_stray_end or ours.fixed.split() != theirs.fixed.split()


def _has_sources(lockfile: Lockfile, sources: list[Row] | None) -> bool:
    if sources is None:
        return True
    return {entry.source for entry in lockfile.rows} <= {"", *(row.digest for row in sources)}


def _doubted(entry: RowEntry, doubt: str) -> RowEntry:
    records = (r._replace(doubt=doubt) if r.author is Author.MACHINE else r for r in entry.records)
    return replace(entry, records=tuple(records))


def split_settings(lockfile: Lockfile, sources: list[Row], targets: list[Row]) -> Lockfile:
    """Release 0.1 has one entry for a run of settings in front matter, where each is a row now."""
    settings = [row for row in takewhile(is_front_matter, targets) if row.family == "front-matter"]
    if len(settings) < 2:
        return lockfile
    present = {row.digest for row in (*settings, *takewhile(is_front_matter, sources))}
    runs = {
        number: split_digests(entry.records[0].lines)
        for number, entry in enumerate(lockfile.rows)
        if entry.kind == "front-matter" and not present & {entry.source, entry.target}
    }
    renewed: dict[int, list[RowEntry]] = {n: [] for n, lines in runs.items() if len(lines) > 1}
    if not renewed:
        return lockfile
    origins = {target: source for source, target, _ in pair_settings(sources, targets)}
    for row in settings:
        lines, origin = _lines(row), origins.get(row)
        # A person's line is known by the line of the source that has its key.
        holders = (
            n for one in (row, origin) if one for n in renewed if {*_lines(one)} <= {*runs[n]}
        )
        if (number := next(holders, None)) is None:
            continue
        entry = _machine_entry(
            origin if origin and not {*lines} <= {*runs[number]} else row, row, ""
        )
        if entry.source != entry.target:
            entry = replace(entry, records=(entry.records[0]._replace(author=Author.HUMAN),))
        runs[number].remove(split_digests(entry.records[0].lines)[0])
        renewed[number].append(entry)
    entries = [one for n, entry in enumerate(lockfile.rows) for one in renewed.get(n, [entry])]
    return replace(lockfile, rows=entries)


def _lines(row: Row) -> list[str]:
    return split_digests(line_digests(row.cells[0].block.content))


def _recognised(
    entries: dict[int, RowEntry], sources: list[Row] | None, targets: list[Row]
) -> dict[int, int]:
    """By the index of a target row, the number of the entry that still holds for it."""
    in_source = {"", *(row.digest for row in sources or ())}
    waiting: defaultdict[str, deque[int]] = defaultdict(deque)
    for number, entry in entries.items():
        if sources is None or entry.source in in_source:
            waiting[entry.target].append(number)
    return {row.index: waiting[row.digest].popleft() for row in targets if waiting[row.digest]}


def _code_lines(cell: Cell) -> str:
    return cell.line_digests if cell.block.is_code else ""


def _has_same_words(origin: Row, row: Row) -> bool:
    ours, theirs = (
        [cell.block.unit.phrases for cell in each.cells if cell.block.unit]
        for each in (origin, row)
    )
    return ours == theirs


def _copied(entry: RowEntry) -> RowEntry:
    """For prose that was taken for code, and so is still to be translated."""
    records = (record._replace(author=Author.COPY, recipe="") for record in entry.records)
    return replace(entry, records=tuple(records))


def _machine_entry(source: Row, target: Row, recipe: str) -> RowEntry:
    records = tuple(
        Record(Author.MACHINE, old.digest, new.digest, recipe, lines=_code_lines(old))
        if old.block.unit
        else Record(Author.COPY, old.digest, new.digest, lines=line_digests(old.block.content))
        for old, new in zip(source.cells, target.cells, strict=False)
    )
    return RowEntry(
        source.kind, source.frame, source.spacing, source.sketch, target.sketch, records
    )
