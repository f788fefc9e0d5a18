"""Quotes what people wrote on a translation branch that goes without having been merged."""

from contextlib import suppress

from dragoman.model.failures import FileError
from dragoman.repository.history import History
from dragoman.repository.remotes import Snapshot
from dragoman.repository.tree import Tree
from dragoman.service.publishing.configs import items_at
from dragoman.service.publishing.forks import find_fork
from dragoman.service.publishing.layout import BranchLayout
from dragoman.service.publishing.project import ProjectRepository
from dragoman.service.store.activity import ActivityLog
from dragoman.service.types.actions import BranchAction
from dragoman.service.types.destinations import Destination
from dragoman.service.types.projects import Project
from dragoman.state.merging import overruled_texts


async def report_discarded(
    repository: ProjectRepository, log: ActivityLog, name: str, tip: str
) -> None:
    """Of the branch that was last seen at `tip`: the texts that no branch for its base has."""
    snapshot, feature = await repository.last_seen(), Destination.named(name).feature
    layout = BranchLayout(repository, feature if feature in snapshot.others else "")
    left = await layout.proposed_tree(snapshot)

    def read(history: History, now: Snapshot) -> dict[str, list[str]]:
        # Only the workers that fetched it have a deleted branch's commit.
        return _lost(history, repository.project, now.head, tip, left) if history.has(tip) else {}

    for target, texts in (await repository.examine(snapshot, read)).items():
        action, key = BranchAction.HUMAN_TEXT_DISCARDED, f"{name} {target}"
        await log.record(action, key, branch=name, commit=tip, file=target, texts=[*texts])


def _lost(
    history: History, project: Project, head: str, tip: str, left: Tree
) -> dict[str, list[str]]:
    """By target."""
    fork = find_fork(history, Snapshot("", head, tip, branch_exists=True))
    if fork is None or fork.start is None:
        return {}
    start, theirs = history.tree(fork.start), history.tree(tip)
    changed, found = theirs.changes_since(start), dict[str, list[str]]()
    for item in (one for one in items_at(history, project, fork.start) if one.target in changed):
        with suppress(FileError):
            if texts := overruled_texts(item, start, start, theirs, left):
                found.setdefault(item.target, []).extend(texts)
    return found
