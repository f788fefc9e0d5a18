"""Tells the texts that reviewers wrote on a feature's translation branch from borrowed ones."""

from collections.abc import Container

from dragoman.model.records import unit_digest
from dragoman.repository.history import History
from dragoman.service.publishing.configs import items_at
from dragoman.service.publishing.forks import Fork, commits_by_people
from dragoman.service.publishing.sides import texts_in
from dragoman.service.types.projects import Project


def reviewed_digests(history: History, project: Project, fork: Fork) -> set[str]:
    """Of the texts that people's commits brought to the branch, wherever their files are now."""

    def texts(commit: str, paths: Container[str]) -> set[str | None]:
        items = (item for item in items_at(history, project, commit) if item.target in paths)
        return {text for item in items for text in texts_in(history.tree(commit), item)}

    written: set[str | None] = set()
    for commit in commits_by_people(history, [fork.start], [fork.tip]):
        for parent in map(str, commit.parent_ids[:1]):
            changed = history.tree(str(commit.id)).changes_since(history.tree(parent))
            written |= texts(str(commit.id), changed) - texts(parent, changed)
    return {unit_digest(text) for text in written if text is not None}
