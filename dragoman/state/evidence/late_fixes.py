"""Takes a fix to the page that its block had moved to before the fix was merged."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from dragoman.formats.registry import find_format, format_of
from dragoman.model.failures import FileError
from dragoman.model.items import Item, lockfile_of
from dragoman.model.locales import same_locale
from dragoman.model.plans import Orphan, ReturningText, Survey, Work
from dragoman.model.records import Author
from dragoman.repository.tree import Tree
from dragoman.state.evidence.moved_blocks import has_come_since, reworded_place
from dragoman.state.evidence.revisions import Revision
from dragoman.state.evidence.texts import derives_from, is_edit_of, letters_of, mentions
from dragoman.state.files import read_files, starting_files
from dragoman.state.item_state import UnitState
from dragoman.state.left_over_pages import left_over_units
from dragoman.state.pages.own_markup import without_anchors

# The branch that brings the fix may bring a run of its own, which still had the block.
_LAST_RUNS = 2
# The text that the fix was made from is looked for in so many versions of its page.
_MOST_VERSIONS = 12

# The digest of the source that a fix is for, and the block that has that source now.
_Place = tuple[str, Item, UnitState]


def with_late_fixes(tree: Tree, prefix: str, found: Survey, stale: Iterable[Revision]) -> Survey:
    """A current page that gets one becomes work."""
    work = {one.item.id: one for one in found.work}
    pages = [*(Work(item, 0) for item in found.current), *found.work]
    orphans = list(found.orphans)
    for now in stale:
        with suppress(FileError):
            fixes = {fix.record.source: fix for fix in _fixes_without_a_source(now)}
            leaving = {one.record.source: one for one in _leaving(now)}
            if not (fixes or leaving):
                continue
            others = _other_pages(pages, now.item)
            places = list(_places(tree, prefix, others, now, fixes))
            moved = _same_sources(tree, others, leaving.keys() - fixes.keys())
            places += [one for one in moved if has_come_since(prefix, one[1], now, one[0])]
            for digest, item, unit in places:
                fix = fixes.get(digest) or leaving[digest]
                if unit.record and _may_replace(unit, fix, now):
                    seen = read_files(tree, item).summary.target_digest
                    own = work.get(item.id) or Work(item, 0, target_digest=seen)
                    record = fix.record.against(unit.digest)
                    texts = {unit.id: ReturningText(fix.text, record, unit.record.target)}
                    work[item.id] = replace(own, returning=own.returning | texts)
            if homeless := fixes.keys() - {digest for digest, *_ in places}:
                left = {digest: fixes[digest] for digest in homeless}
                orphans = [_with_fixes(tree, orphan, left, now) for orphan in orphans]
    current = [item for item in found.current if item.id not in work]
    return replace(found, work=list(work.values()), current=current, orphans=orphans)


def _fixes_without_a_source(now: Revision) -> Iterator[ReturningText]:
    """Those for blocks that had left the page by one of its last runs."""
    if format_of(now.item.source).has_keys or b" human:" not in (now.lock or b""):
        return
    files = now.files(now.lock)
    records = files.lockfile.records if files.lockfile else ()
    edited = {one.as_written().source for one in records if one.author is Author.HUMAN} - {""}
    runs = islice((r for r in now.ancestors() if r.recorded_source and r.is_recorded), _LAST_RUNS)
    lacking = (edited.difference(mentions(run.lock or b"", edited)) for run in runs)
    if not (unknown := set[str]().union(*lacking)):
        return
    cells = (cell for link in files.open_page().links.by_target for cell in link.cells)
    # It may stand where a new block is, and pass for that one's outdated text.
    for cell in (one for one in cells if not one.source or (one.record and one.record.is_outdated)):
        record = cell.record and cell.record.as_written()
        if cell.target and record and record.is_human and record.source in unknown:
            yield ReturningText(cell.target.block.content, record)


def _leaving(now: Revision) -> Iterator[ReturningText]:
    """Those that the next run takes out. Another branch may have translated their new page."""
    if format_of(now.item.source).has_keys or b" human:" not in (now.lock or b""):
        return
    for link in now.files(now.lock).open_page().links.by_target:
        for cell in (one for one in link.cells if not one.source):
            record = cell.record and cell.record.as_written()
            is_dated = record and record.source and not record.is_outdated
            if cell.target and record and is_dated and record.author is Author.HUMAN:
                yield ReturningText(cell.target.block.content, record)


def _other_pages(works: Sequence[Work], old: Item) -> list[Work]:
    akin = (one for one in works if find_format(one.item.source) is format_of(old.source))
    return [one for one in akin if one.item != old and same_locale(one.item.locale, old.locale)]


def _places(
    tree: Tree, prefix: str, pages: Sequence[Work], now: Revision, digests: Collection[str]
) -> Iterator[_Place]:
    same = _same_sources(tree, pages, digests)
    yield from same
    # Without a model to update the fix, a current text would give way to an outdated one.
    pages = [one for one in pages if not one.item.keep_human_edits]
    for digest in sorted(set(digests).difference(one for one, *_ in same)) if pages else ():
        if place := reworded_place(tree, prefix, pages, now, digest):
            yield digest, *place


def _same_sources(tree: Tree, pages: Sequence[Work], digests: Collection[str]) -> list[_Place]:
    """A source that stands in several places has not simply moved."""
    units = [
        (page.item, unit)
        for page in (pages if digests else ())
        # One that has moved or was copied has no lockfile of its own yet.
        if page.moved_from or page.donor or mentions(tree.read(page.item.lockfile) or b"", digests)
        for unit in starting_files(tree, page).open().units
        if unit.digest in digests
    ]
    counts = Counter(unit.digest for _, unit in units)
    return [(unit.digest, item, unit) for item, unit in units if counts[unit.digest] == 1]


def _with_fixes(
    tree: Tree, orphan: Orphan, fixes: Mapping[str, ReturningText], now: Revision
) -> Orphan:
    """A page that is kept is current once its source returns, and nothing then reads history."""
    is_kept = not orphan.removable and orphan.source not in tree.paths()
    is_akin = find_format(orphan.source) is format_of(now.item.source)
    if not (is_kept and is_akin and same_locale(orphan.locale, now.item.locale)):
        return orphan
    if not mentions(tree.read(lockfile_of(orphan.target)) or b"", fixes):
        return orphan
    units = left_over_units(tree, orphan, fixes)
    counts = Counter(unit.digest for unit in units)
    own = [
        replace(fix, replaces=unit.record.target)
        for unit in units
        if unit.record and counts[unit.digest] == 1
        if _may_replace(unit, fix := fixes[unit.digest], now)
    ]
    return replace(orphan, fixes=[*orphan.fixes, *own])


def _may_replace(unit: UnitState, fix: ReturningText, now: Revision) -> bool:
    """A person's text gives way only to a fix that was made from that very text."""
    if unit.author is Author.MACHINE:
        return True
    texts, holders = dict[bytes, str](), defaultdict[bytes, list[Revision]](list)
    own = unit.text or ""
    is_update = unit.author is Author.REVISED and unit.written_for != fix.record.source
    origin = unit.record.origin if unit.record and is_update else None
    for old in islice(now.ancestors(), _MOST_VERSIONS):
        with suppress(FileError):
            for one in old.files(old.lock).open().units:
                if one.text and one.digest == fix.record.source:
                    # A model's update stands for the text that it was made from.
                    own = one.text if one.record and one.record.origin == origin else own
                    holders[key := _wording(one.text)].append(old)
                    texts |= {key: one.text} if one.text != fix.text else {}
    if texts.pop(_wording(own), None) is None:
        return False
    # An editor's old buffer brings back the text that this one was made from.
    first = holders[_wording(own)][-1]
    is_older = not set(first.ancestors()).isdisjoint(holders[_wording(fix.text)])
    is_rival = derives_from(fix.text, texts.values(), own)
    parents = {parent for one in holders[_wording(fix.text)] for parent in one.parents}
    is_next = not parents.isdisjoint(holders[_wording(own)])
    return not is_older and (is_next or (is_edit_of(fix.text, own) and not is_rival))


def _wording(text: str) -> bytes:
    """A formatter may have been at either page, and a heading may get an anchor where it lands."""
    return letters_of(without_anchors(text))
