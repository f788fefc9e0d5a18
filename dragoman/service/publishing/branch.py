"""One translation branch: what it adds to the branch that it is for, and saving to it."""

from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import partial

from dragoman.model.cache import LruCache
from dragoman.model.failures import UnavailableError
from dragoman.model.items import Item
from dragoman.repository.history import History
from dragoman.repository.remotes import Snapshot
from dragoman.repository.tree import Changes, Tree
from dragoman.service.publishing.commits import choose_source, next_commit
from dragoman.service.publishing.configs import items_at, usable_config
from dragoman.service.publishing.features import feature_changes, shared_with_features
from dragoman.service.publishing.forks import commits_by_people, find_fork
from dragoman.service.publishing.joining import Joined
from dragoman.service.publishing.late_reviews import with_late_reviews
from dragoman.service.publishing.merging import BranchMerge, merge_branch
from dragoman.service.publishing.project import ProjectRepository
from dragoman.service.publishing.reviews import reviewed_digests
from dragoman.service.publishing.status import BranchStatus, branch_status
from dragoman.service.store import branches
from dragoman.service.types.destinations import Destination
from dragoman.service.types.pull_requests import Notes

Edit = Callable[[Tree], Changes]
# From the branch as it would be merged to what it is to hold.
Rewrite = Callable[[History, BranchMerge], Joined]

PUSH_ATTEMPTS = 5
_LEAST_PATHS = 40
_MERGES_PER_BRANCH = 4

# Every activity of a session asks for one for each translation branch. By the number of their
# paths, and with the id of the tree in its place, which would keep a clone open.
_merges = LruCache[tuple[str, Callable[..., BranchMerge]]](20_000, at_least=32)
_recent_keys = LruCache[deque[Hashable]](500)


def _forget_older(branch: Hashable, key: Hashable) -> None:
    """Each save makes a new merge, with a path for every file that the branch has by then."""
    keys = _recent_keys.get(branch, deque)
    if key not in list(keys):
        keys.append(key)
        if len(keys) > _MERGES_PER_BRANCH:
            _merges.forget(keys.popleft())


@dataclass(frozen=True)
class _PreparedCommit:
    snapshot: Snapshot
    # None where the branch is fine as it is.
    commit: str | None
    starts_afresh: bool
    overruled: list[dict[str, list[str]]]
    # The digests of the texts of reviewers whose commits it leaves behind.
    reviewed: set[str]


@dataclass(frozen=True)
class TranslationBranch:
    """Its methods take the snapshot of the whole repository."""

    repository: ProjectRepository
    destination: Destination = field(default_factory=Destination)

    async def own_tree(self, snapshot: Snapshot) -> Tree:
        """What an edit would be given: the head, with this branch's files merged in."""
        return await self.repository.examine(snapshot, lambda h, s: self.merge(h, s).tree)

    async def save(
        self,
        edit: Edit,
        *,
        subject: str = "",
        commit: str | None = None,
        seen: Snapshot | None = None,
    ) -> str | None:
        """Applies `edit` to the branch. Gives its new tip, or None without a push."""

        def apply(history: History, merge: BranchMerge) -> Joined:
            tree = merge.tree.with_changes(changes := edit(merge.tree))
            if commit and changes and merge.fork and merge.unmerged:
                items = items_at(history, self.repository.project, merge.source)
                tree = with_late_reviews(history, merge.fork.tip, merge.source, tree, items)
            return Joined(tree)

        return await self.rewrite(apply, subject=subject, commit=commit, seen=seen)

    async def rewrite(
        self, change: Rewrite, *, subject: str, commit: str | None, seen: Snapshot | None
    ) -> str | None:
        """`seen` is a snapshot that was just fetched, and saves fetching another."""
        repository = self.repository
        prepare = partial(self._prepare, change=change, subject=subject, commit=commit)
        for _ in range(PUSH_ATTEMPTS):
            prepared = await repository.examine(seen or await repository.fetch_commits(), prepare)
            if prepared.starts_afresh:
                await self.change_notes(Notes.afresh)
            for texts in filter(None, prepared.overruled):
                # Before the push, after which nothing would show that they were ever there.
                await self.change_notes(partial(Notes.with_overruled, texts=texts))
            if prepared.reviewed:
                await self.change_notes(partial(Notes.with_reviewed, digests=prepared.reviewed))
            new, seen = prepared.commit, None
            if new is None or await repository.push(prepared.snapshot, self.destination, new):
                if new and self.destination.feature:
                    await self._note_push(prepared.snapshot, new)
                return new
        raise UnavailableError(f"Others keep pushing to {self.destination.name}.")

    async def status(self, seen: Snapshot | None = None) -> BranchStatus:
        def read(history: History, snapshot: Snapshot) -> BranchStatus:
            merge, pair = self.merge(history, snapshot), self._pair(history, snapshot)
            config = usable_config(history, self.repository.project, pair.head)
            own = (
                list(filter(self._own(history, pair, pair.head), config.items)) if config else None
            )
            return branch_status(history, pair, merge, own)

        return await self.repository.examine(seen or await self.repository.fetch_commits(), read)

    async def notes_as_saving_would_leave(self) -> Notes:
        repository = self.repository
        notes = await self.notes()
        merge = await repository.examine(await repository.last_seen(), self.merge)
        return (notes if merge.needs_review else notes.afresh()).with_overruled(merge.overruled)

    async def is_reviewed_since(self, tip: str | None) -> bool:
        """Whether a person has committed to the branch since it stood at `tip`."""

        def read(history: History, snapshot: Snapshot) -> bool:
            pair = self._pair(history, snapshot)
            seen = pair.head, tip if tip and history.has(tip) else None
            return next(commits_by_people(history, seen, [pair.tip]), None) is not None

        return await self.repository.examine(await self.repository.fetch_commits(), read)

    async def notes(self) -> Notes:
        repository = self.repository
        return await branches.read_notes(
            repository.database, repository.project.id, self.destination
        )

    async def change_notes(self, change: Callable[[Notes], Notes]) -> Notes:
        database, project = self.repository.database, self.repository.project
        return await branches.change_notes(database, project.id, self.destination, change)

    def merge(self, history: History, snapshot: Snapshot, commit: str | None = None) -> BranchMerge:
        """Blocks. Into the head, or into `commit` where that undoes nobody's work."""
        pair, project = self._pair(history, snapshot), self.repository.project
        wanted = commit or pair.head

        def make() -> tuple[str, Callable[..., BranchMerge]]:
            fork, items_of = find_fork(history, pair), partial(items_at, history, project)
            source = choose_source(history, pair, fork, wanted, items_of(pair.head))
            made = merge_branch(history, fork, source, items_of, self._own(history, pair, source))
            parts = dict(vars(made))
            return str(parts.pop("tree").id), partial(BranchMerge, **parts)

        key = history.clone_id, project.model, self.destination, pair, wanted
        _forget_older(key[:3], key)
        tree, with_tree = _merges.get(key, make, _LEAST_PATHS)
        merge = with_tree(tree=history.tree(tree))
        if len(merge.unmerged) > _LEAST_PATHS:
            _merges.put(key, (tree, with_tree), len(merge.unmerged))
        return merge

    async def _note_push(self, snapshot: Snapshot, commit: str) -> None:
        """What will show later, when these branches may be gone, what became of the feature."""
        head = snapshot.others[self.destination.feature]
        shared = await self.repository.examine(snapshot, partial(shared_with_features, head))
        await self.change_notes(lambda notes: notes.after_push(commit, head, shared))

    def _prepare(
        self,
        history: History,
        snapshot: Snapshot,
        change: Rewrite,
        subject: str,
        commit: str | None,
    ) -> _PreparedCommit:
        merge = self.merge(history, snapshot, commit)
        edited = change(history, merge)
        new = next_commit(history, self._pair(history, snapshot), merge, edited.tree, subject)
        overruled = [dict(merge.overruled), edited.overruled]
        fork, reviewed = merge.fork, set[str]()
        if new and self.destination.feature and fork and fork.is_adrift and merge.needs_review:
            reviewed = reviewed_digests(history, self.repository.project, fork)
        return _PreparedCommit(snapshot, new, not merge.needs_review, overruled, reviewed)

    def _pair(self, history: History, snapshot: Snapshot) -> Snapshot:
        pair = self.destination.within(snapshot)
        history.require(pair.head, pair.tip)
        return pair

    def _own(self, history: History, pair: Snapshot, commit: str) -> Callable[[Item], bool]:
        """Tells the items that this branch is there for."""
        if not self.destination.feature:
            return lambda item: self.destination.covers(item.locale)
        changed = feature_changes(history, self.repository.project, commit, pair.trunk).items
        return lambda item: item.id in changed
