"""Finds where a feature and another branch have come together, by a merge, a squash or a rebase."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import islice

from dragoman.repository.history import History
from dragoman.repository.remotes import Snapshot
from dragoman.service.publishing.features import arrival, base_of, is_merged, is_on_own_line
from dragoman.service.types.destinations import Destination
from dragoman.service.types.projects import Project
from dragoman.service.types.pull_requests import Notes

_MOST_COMMITS = 500


@dataclass(frozen=True)
class Meeting:
    """A feature went into another branch, or took that in by a merge or a rebase."""

    # The branch that has both now, where "" is the default one.
    branch: str
    # The commit where the two had parted.
    start: str
    # The feature's commits that may have more texts, newest first. Each with its own such start.
    feature: Mapping[str, str]
    # Its translation branch, if that still exists. It brings its texts to an heir by itself.
    proposed: str | None
    # The other branch's commit that the feature took in. None where the feature was merged.
    taken_in: str | None = None


def find_meetings(
    project: Project,
    destination: Destination,
    notes: Notes,
    followed: Mapping[str, str],
    history: History,
    snapshot: Snapshot,
) -> list[Meeting]:
    """Since the features stood where `followed` says. Once it is merged, no other one counts."""
    seen, head = notes.feature_head, snapshot.others.get(destination.feature)
    history.require(head, snapshot.tips.get(destination.name))
    if not history.has(seen):
        return []
    meet = partial(_find_meeting, project, destination, notes, history, snapshot)
    default = meet("", snapshot.head)
    if default and not default.branch:
        return [default]
    last, found = head or seen, [default] if default else []
    features = features_in(project, snapshot)

    def is_news(meeting: Meeting, other: str) -> bool:
        if taken_in := meeting.taken_in:
            # A commit that both have may be the default branch's, or one of the feature's own.
            is_own = history.contains(taken_in, seen) and is_on_own_line(history, taken_in, last)
            return not (is_own or history.contains(snapshot.head, taken_in))
        old, new = followed.get(other), features.get(other)
        if not (old and new and history.has(old)):
            return new is not None
        return arrival(history, project, last, old, old) < arrival(history, project, last, old, new)

    # One that was taken in may be deleted by now.
    for other, commit in {**followed, **features}.items():
        has_moved = head != seen or commit != followed.get(other)
        if other != destination.feature and has_moved and history.has(commit):
            meeting = meet(other, commit)
            found += [meeting] if meeting and is_news(meeting, other) else []
    # A feature that is merged has no translation branch any more, and is to get none.
    heads = ((one, snapshot.others.get(one.branch)) for one in found)
    return [one for one, at in heads if not (at and is_merged(history, project, at, snapshot.head))]


def features_in(project: Project, snapshot: Snapshot) -> dict[str, str]:
    """Their heads, by name."""
    others = sorted(snapshot.others.items())
    return {name: at for name, at in others if name not in snapshot.tips and project.follows(name)}


def _find_meeting(
    project: Project,
    destination: Destination,
    notes: Notes,
    history: History,
    snapshot: Snapshot,
    other: str,
    trunk: str,
) -> Meeting | None:
    """With the branch `other`, which stands at `trunk`."""
    seen = notes.feature_head
    head, tip = snapshot.others.get(destination.feature), snapshot.tips.get(destination.name)
    before, merged = _before_merge(history, trunk, seen)
    if (start := history.merge_base(before, seen)) is None:
        return None
    branch, taken_in, base = other, None, base_of(history, seen, notes.builds_on, trunk)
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


def _before_merge(history: History, trunk: str, commit: str) -> tuple[str, str | None]:
    """The branch's last commit without this one, and the tip that a merge then brought."""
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
