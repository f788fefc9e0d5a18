"""Brings back the texts that people dropped when they settled a conflict of git's.

Where a feature and another branch have both merged translations of one file, a developer takes
one side of a hunk or of the file, and with it loses the other side's work on neighbouring units.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import islice, repeat, takewhile
from typing import NamedTuple

from dragoman.model.failures import FileError
from dragoman.model.items import Item
from dragoman.model.records import Author
from dragoman.repository.commit_tree import CommitTree
from dragoman.repository.history import History
from dragoman.repository.remotes import Snapshot
from dragoman.service.publishing.branch import TranslationBranch
from dragoman.service.publishing.configs import items_at
from dragoman.service.publishing.counterparts import Counterparts
from dragoman.service.publishing.joining import Joined
from dragoman.service.publishing.layout import BranchLayout
from dragoman.service.publishing.meetings import Meeting
from dragoman.service.publishing.merging import BranchMerge
from dragoman.service.publishing.moves import with_targets_moved
from dragoman.service.publishing.past_edits import config_of, record_past_edits
from dragoman.service.publishing.pull_requests import update_pull_requests
from dragoman.service.publishing.sides import files_of
from dragoman.state.editing import write_texts
from dragoman.state.files import read_files
from dragoman.state.item_state import UnitState
from dragoman.state.merging import merge_item
from dragoman.state.moves import moved_from

_MOST_COMMITS = 500


class _Step(NamedTuple):
    parent: str
    commit: str
    # Those that it changed, and that the branch had changed before it since the two parted.
    paths: set[str]


async def restore_dropped(layout: BranchLayout, snapshot: Snapshot, meeting: Meeting) -> bool:
    """Proposes them in the layout's pull requests. Says whether there were any."""
    has_pushed = False
    for branch in await layout.branches(snapshot):
        restore = partial(_restored, branch, meeting)
        if await layout.repository.examine(snapshot, partial(_has_dropped, branch, meeting)):
            subject = "Restore translations that a merge dropped"
            pushed = await branch.rewrite(restore, subject=subject, commit=None, seen=snapshot)
            has_pushed |= bool(pushed)
    if has_pushed:
        await update_pull_requests(layout)
    return has_pushed


def _has_dropped(
    branch: TranslationBranch, meeting: Meeting, history: History, snapshot: Snapshot
) -> bool:
    merge = branch.merge(history, snapshot)
    return _restored(branch, meeting, history, merge).tree.id != merge.tree.id


def _restored(
    branch: TranslationBranch, meeting: Meeting, history: History, merge: BranchMerge
) -> Joined:
    project, tree, plain = branch.repository.project, merge.tree, history.tree(merge.source)
    at = cache(partial(Counterparts, history, project, today=plain))
    own = [commit for commit in (*meeting.feature, meeting.proposed) if commit]
    start = history.tree(meeting.start)
    changed = {path for one in own for path in history.tree(one).changes_since(start)}
    steps = [] if meeting.taken_in else _steps_since(history, meeting.start, merge.source)
    items = items_at(history, project, merge.source)
    for item in (item for item in items if branch.destination.covers(item.locale)):
        paths = {at(one).target_of(item) for one in (meeting.start, *own, merge.source)}
        if paths.isdisjoint(changed):
            continue
        with suppress(FileError):
            related = [step for step in steps if not paths.isdisjoint(step.paths)]
            arrivals = _before_arrival(item, at, meeting.start, own, related)
            others = [meeting.taken_in] if meeting.taken_in else arrivals
            for side, base in (*meeting.feature.items(), *zip(others, repeat(meeting.start))):
                trees = (at(one).files(item) for one in (side, base, merge.source))
                if _may_have_more(item, *trees):
                    theirs, old = (at(one).files(item, corrected=True) for one in (side, base))
                    now = _corrected(history, merge.source, tree, items, item)
                    new = _with_texts_of(theirs, item, old, now)
                    tree = tree if new.id == now.id else new
    return Joined(tree)


def _corrected(
    history: History, commit: str, tree: CommitTree, items: list[Item], item: Item
) -> CommitTree:
    """Without its lockfile beside it, a target would pass for a person's current translation."""
    tree = record_past_edits(history, commit, tree, items, [item], fork=None)
    origin = moved_from(tree, config_of(items), [item]).get(item.id)
    return with_targets_moved(tree, {item: origin}) if origin else tree


def _may_have_more(item: Item, side: CommitTree, start: CommitTree, now: CommitTree) -> bool:
    """Reads no file. Only a source that both branches had can have had a conflict."""
    if not (start.entry(item.source) and side.entry(item.source) and side.entry(item.target)):
        return False
    is_taken_whole = all(side.entry(path) == now.entry(path) for path in files_of(item))
    return side.entry(item.target) != start.entry(item.target) and not is_taken_whole


def _steps_since(history: History, start: str, head: str) -> list[_Step]:
    since = {commit.id for commit in islice(history.between(start, head), _MOST_COMMITS)}
    first, found = history.tree(start), []
    for commit, before, after in takewhile(lambda s: s[0].id in since, history.steps_back(head)):
        changed = after.changes_since(before)
        if paths := {p for p in changed if before.entry(p) not in (first.entry(p), None)}:
            found.append(_Step(str(commit.parent_ids[0]), str(commit.id), paths))
    return found


def _before_arrival(
    item: Item,
    at: Callable[[str], Counterparts],
    start: str,
    own: Sequence[str],
    steps: Sequence[_Step],
) -> Iterator[str]:
    """The other branch's commits just before it got texts of the feature's `own` commits.

    What it had lost by then, somebody meant to take back.
    """
    if not steps:
        return
    first, *trees = (at(commit).files(item) for commit in (start, *own))
    brought = {text for tree in trees for text in _texts(tree, item)} - _texts(first, item)
    whole = {tree.entry(item.target) for tree in trees} - {first.entry(item.target)}
    for step in steps:
        before, after = (at(commit).files(item) for commit in (step.parent, step.commit))
        is_whole = after.entry(item.target) in whole
        if is_whole or (brought & _texts(after, item)) - _texts(before, item):
            yield step.parent


def _with_texts_of(side: CommitTree, item: Item, base: CommitTree, now: CommitTree) -> CommitTree:
    """Those that a merge by unit would have kept. A person's new text is never replaced."""
    old, units = _texts(base, item), _units(now, item)
    if not (dropped := _texts(side, item) - old - {u.text for u in units if not u.is_outdated}):
        return now
    # A block that is missing passes for one that a person deleted, which would win a merge.
    missing = {(unit.id, unit.digest) for unit in units if unit.text is None}
    lacking = (unit for unit in _units(side, item) if (unit.id, unit.digest) in missing)
    found = {unit.id: unit.text for unit in lacking if unit.text and unit.text in dropped}
    now = now.with_changes(write_texts(now, item, found, human=False, origin=side))
    held = {unit.id: unit for unit in _units(now, item)}
    merged = now.with_changes(merge_item(item, base, now, side))

    def is_better(unit: UnitState, own: UnitState) -> bool:
        if unit.text == own.text:
            return own.is_outdated and not unit.is_outdated
        return own.author is not Author.HUMAN or own.text is None or own.text in old

    texts = {
        unit.id: unit.text
        for unit in _units(merged, item)
        if unit.text and unit.text in dropped and is_better(unit, held[unit.id])
    }
    return now.with_changes(write_texts(now, item, texts, human=False, origin=merged))


def _units(tree: CommitTree, item: Item) -> Sequence[UnitState]:
    return read_files(tree, item).open().units if tree.entry(item.source) else ()


def _texts(tree: CommitTree, item: Item) -> set[str]:
    return {unit.text for unit in _units(tree, item) if unit.text and unit.prose}
