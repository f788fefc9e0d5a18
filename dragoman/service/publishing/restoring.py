"""Brings back the texts that people dropped when they settled a conflict of git's.

Where a feature and the default branch have both merged translations of one file, a developer takes
one side of a hunk or of the file, and with it loses the other side's work on neighbouring units.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice, repeat, takewhile

from dragoman.model.failures import FileError
from dragoman.model.items import Item
from dragoman.model.records import Author
from dragoman.repository.commit_tree import CommitTree
from dragoman.repository.history import History
from dragoman.repository.remotes import Snapshot
from dragoman.service.publishing.branch import TranslationBranch
from dragoman.service.publishing.configs import items_at
from dragoman.service.publishing.features import arrival, base_of, is_merged
from dragoman.service.publishing.joining import Joined
from dragoman.service.publishing.layout import BranchLayout
from dragoman.service.publishing.merging import BranchMerge, files_of
from dragoman.service.publishing.past_edits import config_of, record_past_edits
from dragoman.service.publishing.pull_requests import update_pull_requests
from dragoman.service.types.destinations import Destination
from dragoman.service.types.projects import Project
from dragoman.service.types.pull_requests import Notes
from dragoman.state.editing import write_texts
from dragoman.state.files import read_files
from dragoman.state.item_state import UnitState
from dragoman.state.merging import merge_item
from dragoman.state.moves import moved_from

_MOST_COMMITS = 500

# A commit's parent, and the trees before and after the commit.
_Step = tuple[str, CommitTree, CommitTree]


@dataclass(frozen=True)
class Meeting:
    """A feature went into the default branch, or took that in by a merge or a rebase."""

    # The branch that has both now: the feature, or "" for the default one.
    branch: str
    # The commit where the two had parted.
    start: str
    # The feature's commits that may have more texts, newest first. Each with its own such start.
    feature: Mapping[str, str]
    # Its translation branch, if that still exists. It brings its texts to an heir by itself.
    proposed: str | None
    # The default branch's commit that the feature took in. None where the feature was merged.
    taken_in: str | None = None


def find_meeting(
    project: Project, destination: Destination, notes: Notes, history: History, snapshot: Snapshot
) -> Meeting | None:
    """Since the feature was last seen."""
    trunk, seen = snapshot.head, notes.feature_head
    head, tip = snapshot.others.get(destination.feature), snapshot.tips.get(destination.name)
    history.require(head, tip)
    if not history.has(seen):
        return None
    before, merged = _before_merge(history, trunk, seen)
    if (start := history.merge_base(before, seen)) is None:
        return None
    branch, taken_in, base = "", None, base_of(history, seen, notes.builds_on, trunk)
    if head and not is_merged(history, project, head, trunk):
        branch, taken_in = destination.feature, history.merge_base(trunk, head)
        if taken_in in (None, start) or not history.contains(str(taken_in), start):
            return None
    elif start == seen or not arrival(history, project, seen, base, trunk):
        return None
    last = head or merged
    commits = [last, *_before_own_merges(history, seen, last), seen]
    if tip is None:
        commits += [notes.compared.tip if notes.compared else None, notes.pushed]
    own = {
        commit: history.merge_base(before, commit) or start
        for commit in commits
        if commit and history.has(commit)
    }
    return Meeting(branch, start, own, tip, taken_in)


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


def _before_merge(history: History, trunk: str, commit: str) -> tuple[str, str | None]:
    """The default branch's last commit without this one, and the tip that a merge then brought."""
    merged = None
    for step, _ in islice(history.first_parents(trunk), _MOST_COMMITS):
        if not history.contains(str(step.id), commit):
            return str(step.id), merged
        others = map(str, step.parent_ids[1:])
        merged = next((one for one in others if history.contains(one, commit)), None)
        if str(step.id) == commit:
            break
    return commit, None


def _before_own_merges(history: History, seen: str, head: str | None) -> Iterator[str]:
    """Where the feature stood before each merge into it since `seen`."""
    for step, _ in islice(history.first_parents(head), _MOST_COMMITS) if head else ():
        if str(step.id) == seen or not history.contains(str(step.id), seen):
            return
        if len(step.parent_ids) > 1:
            yield str(step.parent_ids[0])


def _has_dropped(
    branch: TranslationBranch, meeting: Meeting, history: History, snapshot: Snapshot
) -> bool:
    merge = branch.merge(history, snapshot)
    return _restored(branch, meeting, history, merge).tree.id != merge.tree.id


def _restored(
    branch: TranslationBranch, meeting: Meeting, history: History, merge: BranchMerge
) -> Joined:
    project, tree, start = branch.repository.project, merge.tree, history.tree(meeting.start)
    items = items_at(history, project, merge.source)
    own = [history.tree(commit) for commit in (*meeting.feature, meeting.proposed) if commit]
    changed = {path for one in own for path in one.changes_since(start)}
    plain = history.tree(merge.source)
    steps = {} if meeting.taken_in else _steps_since(history, meeting.start, merge.source)

    def corrected(commit: str, item: Item, files: CommitTree | None = None) -> CommitTree:
        known = items_at(history, project, commit)
        files = history.tree(commit) if files is None else files
        if moved_from(files, config_of(known), [item]):
            raise _StillMovingError
        return record_past_edits(history, commit, files, known, [item], fork=None)

    for item in items:
        if item.target not in changed or not branch.destination.covers(item.locale):
            continue
        with suppress(FileError):
            arrivals = _before_arrival(item, start, own, steps.get(item.target, ()))
            others = [meeting.taken_in] if meeting.taken_in else arrivals
            for side, base in (*meeting.feature.items(), *zip(others, repeat(meeting.start))):
                if _may_have_more(history.tree(side), item, history.tree(base), plain):
                    with suppress(_StillMovingError):
                        now = corrected(merge.source, item, tree)
                        new = _with_texts_of(
                            corrected(side, item), item, corrected(base, item), now
                        )
                        tree = tree if new.id == now.id else new
    return Joined(tree)


class _StillMovingError(Exception):
    """Without its lockfile beside it, a target would pass for a person's current translation."""


def _may_have_more(side: CommitTree, item: Item, start: CommitTree, now: CommitTree) -> bool:
    """Reads no file. Only a source that both branches had can have had a conflict."""
    if not (start.entry(item.source) and side.entry(item.source) and side.entry(item.target)):
        return False
    is_taken_whole = all(side.entry(path) == now.entry(path) for path in files_of(item))
    return side.entry(item.target) != start.entry(item.target) and not is_taken_whole


def _steps_since(history: History, start: str, head: str) -> dict[str, list[_Step]]:
    """By path, those of the default branch that changed a version of it that `start` lacks."""
    since = {commit.id for commit in islice(history.between(start, head), _MOST_COMMITS)}
    first, found = history.tree(start), dict[str, list[_Step]]()
    for commit, before, after in takewhile(lambda s: s[0].id in since, history.steps_back(head)):
        for path in after.changes_since(before):
            if before.entry(path) not in (first.entry(path), None):
                found.setdefault(path, []).append((str(commit.parent_ids[0]), before, after))
    return found


def _before_arrival(
    item: Item, start: CommitTree, own: Sequence[CommitTree], steps: Sequence[_Step]
) -> Iterator[str]:
    """The default branch's commits just before it got texts of the feature's `own` trees.

    What it had lost by then, somebody meant to take back.
    """
    if not steps:
        return
    brought = {text for tree in own for text in _texts(tree, item)} - _texts(start, item)
    whole = {tree.entry(item.target) for tree in own} - {start.entry(item.target)}
    for commit, before, after in steps:
        is_whole = after.entry(item.target) in whole
        if is_whole or (brought & _texts(after, item)) - _texts(before, item):
            yield commit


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
