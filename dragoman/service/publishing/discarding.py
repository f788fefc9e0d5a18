"""Quotes what people wrote on a translation branch that goes without having been merged."""

from contextlib import suppress

from dragoman.model.failures import FileError
from dragoman.repository.history import History
from dragoman.repository.remotes import Snapshot
from dragoman.service.publishing.configs import items_at
from dragoman.service.publishing.forks import find_fork
from dragoman.service.publishing.project import ProjectRepository
from dragoman.service.store.activity import ActivityLog
from dragoman.service.types.actions import BranchAction
from dragoman.service.types.destinations import Destination
from dragoman.service.types.projects import Project
from dragoman.state.merging import overruled_texts


async def report_discarded(
    repository: ProjectRepository, snapshot: Snapshot, destination: Destination, tip: str
) -> None:
    def read(history: History, now: Snapshot) -> dict[str, list[str]]:
        history.require(tip)
        return unmerged_texts(history, repository.project, now.head, tip)

    log = ActivityLog(repository.database, repository.project.id)
    for target, texts in (await repository.examine(snapshot, read)).items():
        await log.record(
            BranchAction.HUMAN_TEXT_DISCARDED,
            branch=destination.name,
            commit=tip,
            file=target,
            texts=[*texts],
        )


def unmerged_texts(history: History, project: Project, head: str, tip: str) -> dict[str, list[str]]:
    """By target, the people's texts that the branch at `tip` added and that `head` lacks."""
    fork = find_fork(history, Snapshot("", head, tip, branch_exists=True))
    if fork is None or fork.start is None:
        return {}
    start, theirs = history.tree(fork.start), history.tree(tip)
    changed, found = theirs.changes_since(start), dict[str, list[str]]()
    for item in (one for one in items_at(history, project, fork.start) if one.target in changed):
        with suppress(FileError):
            if texts := overruled_texts(item, start, start, theirs, history.tree(head)):
                found.setdefault(item.target, []).extend(texts)
    return found
