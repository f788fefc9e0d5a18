"""Ends a translation branch that is no longer wanted, once other branches have taken its work."""

from collections.abc import Sequence
from contextlib import suppress

from dragoman.model.failures import RefusedError, UnavailableError
from dragoman.repository.remotes import Snapshot
from dragoman.service.forges.access import open_forge
from dragoman.service.publishing.branch import PUSH_ATTEMPTS, TranslationBranch
from dragoman.service.publishing.description import quote
from dragoman.service.publishing.discarding import report_discarded
from dragoman.service.publishing.layout import BranchLayout
from dragoman.service.publishing.project import ProjectRepository
from dragoman.service.publishing.pull_requests import update_pull_requests, withdraw
from dragoman.service.publishing.transfer import Transfer
from dragoman.service.store import branches
from dragoman.service.store.activity import ActivityLog
from dragoman.service.types.actions import BranchAction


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
        heirs = await heir.branches(snapshot) if heir and tip else []
        transfer = Transfer(repository, snapshot, old.destination, notes, heirs)
        if any(_collide(name, each.destination.name) for each in heirs):
            # Git cannot hold both `a` and `a/b`, so for a moment only this clone has the commit.
            if snapshot.has_branch(name) and not await repository.push(
                snapshot, old.destination, None
            ):
                continue
            snapshot = snapshot.with_tip(name, None)
        for branch in heirs:
            has_pushed |= await transfer.push_to(branch, snapshot)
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
