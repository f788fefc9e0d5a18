"""Takes a fix to the page that its block had moved to before the fix was merged."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from dragoman.formats.registry import format_of
from dragoman.model.failures import FileError
from dragoman.model.items import Item
from dragoman.model.locales import same_locale
from dragoman.model.plans import ReturningText, Survey, Work
from dragoman.model.records import Author
from dragoman.repository.tree import Tree
from dragoman.state.evidence.revisions import Revision
from dragoman.state.evidence.texts import mentions
from dragoman.state.files import read_files
from dragoman.state.lockfile import read_summary

# The branch that brings the fix may bring a run of its own, which still had the block.
_LAST_RUNS = 2


def with_late_fixes(tree: Tree, found: Survey, stale: Iterable[Revision]) -> Survey:
    """The pages that get one were current, and come last in its work."""
    heirs: dict[Item, dict[str, ReturningText]] = {}
    for now in stale:
        with suppress(FileError):
            fixes = {fix.record.source: fix for fix in _fixes_without_a_source(now)}
            for item, name, fix in _places(tree, found.current, now.item, fixes) if fixes else ():
                heirs.setdefault(item, {})[name] = fix
    work = [
        Work(item, 0, target_digest=read_files(tree, item).summary.target_digest, returning=texts)
        for item, texts in heirs.items()
    ]
    current = [item for item in found.current if item not in heirs]
    return replace(found, work=[*found.work, *work], current=current)


def _fixes_without_a_source(now: Revision) -> Iterator[ReturningText]:
    """Those for blocks that had left the page by one of its last runs."""
    if format_of(now.item.source).has_keys or b" human:" not in (now.lock or b""):
        return
    files = now.files(now.lock)
    records = files.lockfile.records if files.lockfile else ()
    edited = {one.written_for for one in records if one.author is Author.HUMAN} - {""}
    runs = islice(filter(_is_a_run, now.ancestors()), _LAST_RUNS)
    lacking = (edited.difference(mentions(run.lock or b"", edited)) for run in runs)
    if not (unknown := set[str]().union(*lacking)):
        return
    cells = (cell for link in files.open_page().links.by_target for cell in link.cells)
    for cell in (cell for cell in cells if not cell.source):
        record = cell.record
        if cell.target and record and record.is_human and record.written_for in unknown:
            yield ReturningText(cell.target.block.content, record.against(record.written_for))


def _is_a_run(revision: Revision) -> bool:
    """Not one that only took note of people's edits."""
    summary, _ = read_summary(revision.track.companion, revision.lock or b"")
    return bool(summary.source_digest) and revision.is_recorded


def _places(
    tree: Tree, current: list[Item], old: Item, fixes: dict[str, ReturningText]
) -> Iterator[tuple[Item, str, ReturningText]]:
    """A source that stands in several places has not simply moved."""
    pages = (one for one in current if format_of(one.source) is format_of(old.source))
    units = [
        (item, unit)
        for item in pages
        if same_locale(item.locale, old.locale) and mentions(tree.read(item.lockfile) or b"", fixes)
        for unit in read_files(tree, item).open().units
        if unit.digest in fixes
    ]
    counts = Counter(unit.digest for _, unit in units)
    for item, unit in units:
        if counts[unit.digest] == 1 and unit.author is Author.MACHINE:
            yield item, unit.id, fixes[unit.digest]
