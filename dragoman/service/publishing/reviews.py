"""Tells the texts that reviewers wrote on a feature's translation branch from borrowed ones."""

from collections.abc import Sequence

from dragoman.model.items import Item
from dragoman.model.records import unit_digest
from dragoman.repository.commit_tree import CommitTree
from dragoman.repository.history import History
from dragoman.service.publishing.counterparts import Counterparts
from dragoman.service.publishing.forks import Fork, commits_by_people
from dragoman.service.publishing.sides import texts_in
from dragoman.service.types.projects import Project


def reviewed_digests(
    history: History, project: Project, fork: Fork, today: CommitTree, items: Sequence[Item]
) -> set[str]:
    """Of the texts that people's commits on the branch brought to these items."""
    written: set[str] = set()
    for commit in commits_by_people(history, [fork.start], [fork.tip]):
        # A file may have had another name then.
        now = Counterparts(history, project, str(commit.id), today)
        parents = [Counterparts(history, project, str(p), today) for p in commit.parent_ids[:1]]
        for item in items:
            before = parents[0].files(item) if parents else history.tree(None)
            after = now.files(item)
            if before.entry(item.target) != after.entry(item.target):
                texts = texts_in(after, item) - texts_in(before, item)
                written.update(unit_digest(text) for text in texts if text is not None)
    return written
