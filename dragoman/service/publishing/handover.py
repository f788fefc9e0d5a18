"""Ends a translation branch that is no longer wanted, once other branches have taken its work."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from dragoman.model.failures import FileError, UnavailableError
from dragoman.model.items import Item, is_lockfile, lockfile_of
from dragoman.repository.commit_tree import CommitTree
from dragoman.repository.history import History
from dragoman.repository.remotes import RefusedError, Snapshot
from dragoman.service.forges.access import open_forge
from dragoman.service.publishing.branch import PUSH_ATTEMPTS, TranslationBranch
from dragoman.service.publishing.configs import items_at
from dragoman.service.publishing.description import quote
from dragoman.service.publishing.discarding import report_discarded
from dragoman.service.publishing.forks import Fork, find_fork
from dragoman.service.publishing.joining import Joined, join
from dragoman.service.publishing.layout import BranchLayout, branch_for
from dragoman.service.publishing.merging import BranchMerge, concerns, files_of, merge_branch
from dragoman.service.publishing.project import ProjectRepository
from dragoman.service.publishing.pull_requests import update_pull_requests, withdraw
from dragoman.service.publishing.shared_files import has_other_changes
from dragoman.service.store import branches
from dragoman.service.store.activity import ActivityLog
from dragoman.service.types.actions import BranchAction
from dragoman.service.types.destinations import Destination
from dragoman.service.types.pull_requests import Notes
from dragoman.state.lockfile import read_summary


async def gather_strays(repository: ProjectRepository, snapshot: Snapshot) -> bool:
    """After a change of `pull_requests`. Says whether there were any."""
    layout = BranchLayout(repository)
    strays = await layout.strays(snapshot)
    for stray in strays:
        await hand_over(stray, layout)
    return bool(strays)


async def hand_over(old: TranslationBranch, heir: BranchLayout | None) -> bool:
    """Without an heir its work is discarded. Says whether an heir's branch was pushed to."""
    repository, name = old.repository, old.destination.name
    log, has_pushed = ActivityLog(repository.database, repository.project.id), False
    for _ in range(PUSH_ATTEMPTS):
        snapshot = await repository.fetch_commits()
        tip, notes = snapshot.tips.get(name), await old.notes()
        # What its own base has taken in may have been corrected there since.
        is_pending = tip is not None and not (notes.compared and notes.compared.is_merged_at(tip))
        heirs = await heir.branches(snapshot) if heir and is_pending else []
        transfer = _Transfer(repository, snapshot, old.destination, heirs)
        if any(_collide(name, each.destination.name) for each in heirs):
            # Git cannot hold both `a` and `a/b`, so for a moment only this clone has the commit.
            if snapshot.has_branch(name) and not await repository.push(
                snapshot, old.destination, None
            ):
                continue
            snapshot = snapshot.with_tip(name, None)
        for branch in heirs:
            has_pushed |= await transfer.push_to(branch, notes, snapshot)
        if tip and heir is None:
            await report_discarded(repository, log, name, tip)
        if heir and heirs:
            await update_pull_requests(heir)
        if tip and transfer.conflicts:
            files = ", ".join(sorted(transfer.conflicts))
            await _leave(old, tip, f"only a person can merge its changes to {files}")
            return has_pushed
        names = [each.destination.name for each in heirs]
        if await _remove(old, snapshot, names):
            if tip:
                await log.record(BranchAction.BRANCH_REMOVED, branch=name, continued_in=[*names])
            return has_pushed
    raise UnavailableError(f"Others keep pushing to {name}.")


def _collide(one: str, other: str) -> bool:
    return one.startswith(f"{other}/") or other.startswith(f"{one}/")


async def _remove(old: TranslationBranch, snapshot: Snapshot, heirs: Sequence[str]) -> bool:
    """False if somebody has pushed to it meanwhile."""
    repository, destination = old.repository, old.destination
    forge = open_forge(await repository.remote(destination))
    if forge and (found := await forge.find_pull_request()):
        if heirs:
            moved = f"These translations are now in {', '.join(map(quote, heirs))}."
            # A forge may refuse any change once the base branch is gone.
            with suppress(RefusedError):
                await forge.update_pull_request(found.number, found.base, moved)
        await withdraw(forge, found)
    if snapshot.has_branch(destination.name):
        try:
            if not await repository.push(snapshot, destination, None):
                return False
        except RefusedError as error:
            await branches.record_pull_request(
                repository.database, repository.project.id, destination, None
            )
            await _leave(old, snapshot.tips[destination.name], str(error))
            return True
    await branches.forget_branch(repository.database, repository.project.id, destination)
    await branches.record_push(repository.database, repository.project.id, destination.name, None)
    return True


async def _leave(old: TranslationBranch, tip: str, cause: str) -> None:
    """Taking its work a second time could undo what reviewers have done with it since."""
    database, project = old.repository.database, old.repository.project
    await branches.record_left(database, project.id, old.destination, tip)
    await ActivityLog(database, project.id).record(
        BranchAction.BRANCH_NOT_REMOVED, branch=old.destination.name, cause=cause
    )


@dataclass
class _Transfer:
    repository: ProjectRepository
    snapshot: Snapshot
    old: Destination
    heirs: list[TranslationBranch]
    conflicts: set[str] = field(default_factory=set)
    # By commit: each heir asks for the same one.
    _merges: dict[str, BranchMerge] = field(default_factory=dict)
    _paths: dict[Destination, set[str]] = field(default_factory=dict)

    async def push_to(self, heir: TranslationBranch, notes: Notes, seen: Snapshot) -> bool:
        subject, take = f"Take over the translations of {self.old.name}", partial(self._take, heir)
        if not await heir.rewrite(take, subject=subject, commit=None, seen=seen):
            return False
        await heir.change_notes(lambda own: own.taking_over(notes, self._paths[heir.destination]))
        return True

    def _take(self, heir: TranslationBranch, history: History, merge: BranchMerge) -> Joined:
        items_of = partial(items_at, history, self.repository.project)
        if merge.source not in self._merges:
            fork = self._fork(history, merge.source)
            found = merge_branch(history, fork, merge.source, items_of, lambda item: False)
            self._merges[merge.source] = found
        old, base = self._merges[merge.source], history.tree(merge.source)
        theirs = history.tree(str(old.tree.id)).with_entries(old.other_files)
        paths, items = old.unmerged.difference(old.conflicts), items_of(merge.source)
        items = [item for item in items if item.target not in old.conflicts]
        shared = self._shared_files(items, paths, base, theirs)

        def is_own(locale: str) -> bool:
            return branch_for(self.heirs, locale) is heir

        own = [item for item in items if concerns(item, paths) and is_own(item.locale)]
        claimed = {path for item in items_of(merge.source) for path in files_of(item)}
        rest = [p for p in sorted(paths - claimed) if is_own(_locale_of(p, (theirs, base)))]
        ours = merge.tree.with_entries(
            {p: merge.other_files[p] for p in merge.other_files if p in rest}
        )
        joined = join(base, ours, theirs, own, rest, merge.unmerged | shared)
        self.conflicts.update(old.conflicts, joined.conflicts)
        self._paths[heir.destination] = targets = {*rest, *(item.target for item in own)}
        overruled = defaultdict(list, joined.overruled)
        for target in old.overruled.keys() & targets:
            overruled[target] += old.overruled[target]
        return replace(joined, overruled=dict(overruled))

    def _shared_files(
        self,
        items: list[Item],
        paths: frozenset[str],
        base: CommitTree,
        theirs: CommitTree,
    ) -> set[str]:
        """Those that hold every locale. An heir takes its locales' texts, never the whole file."""
        shared = {item.target for item in items if item.is_in_source and item.target in paths}
        for path in shared:
            sharing = [item for item in items if item.target == path]
            if has_other_changes(sharing, base, base, theirs):
                self.conflicts.add(path)
        return shared

    def _fork(self, history: History, source: str) -> Fork | None:
        name, feature = self.old.name, self.snapshot.others.get(self.old.feature)
        pair = replace(self.snapshot.of(name), head=source)
        history.require(pair.tip, feature)
        fork = find_fork(history, pair)
        if fork and fork.is_adrift and fork.start and feature:
            # Someone may have merged more of the feature into it, which is no reviewer's work.
            later = history.merge_base(feature, fork.tip)
            if later and later != fork.tip and history.contains(later, fork.start):
                return replace(fork, start=later)
        return fork


def _locale_of(path: str, trees: Sequence[CommitTree]) -> str:
    """Of a file that no item claims, as its lockfile says it. Empty without one."""
    lockfile = path if is_lockfile(path) else lockfile_of(path)
    with suppress(FileError):
        content = next(filter(None, (tree.read(lockfile) for tree in trees)), b"")
        return read_summary(lockfile, content)[0].locale
    return ""
