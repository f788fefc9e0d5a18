"""Ends the translation branches of features that were merged or deleted, and of old settings."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from functools import partial

from dragoman.model.digests import digest
from dragoman.model.failures import DragomanError, UnavailableError
from dragoman.model.reports import Status
from dragoman.repository.history import History
from dragoman.repository.remotes import Head, Snapshot
from dragoman.service.context import ServiceContext
from dragoman.service.publishing.branch import TranslationBranch
from dragoman.service.publishing.discarding import report_discarded
from dragoman.service.publishing.features import (
    Arrival,
    arrival,
    base_of,
    is_merged,
    is_on_own_line,
)
from dragoman.service.publishing.forks import find_fork
from dragoman.service.publishing.handover import gather_strays, hand_over
from dragoman.service.publishing.layout import BranchLayout
from dragoman.service.publishing.meetings import features_in, find_meetings
from dragoman.service.publishing.project import ProjectRepository
from dragoman.service.publishing.pull_requests import update_pull_requests
from dragoman.service.publishing.restoring import restore_dropped
from dragoman.service.publishing.rewordings import has_reworded
from dragoman.service.sessions.records import end_from_outside
from dragoman.service.store import branches, sessions
from dragoman.service.store.activity import ActivityLog
from dragoman.service.store.branches import BranchRecord
from dragoman.service.store.database import transaction
from dragoman.service.store.jobs import queue_push_sync
from dragoman.service.store.session_items import items_of
from dragoman.service.types.actions import BranchAction
from dragoman.service.types.destinations import Destination
from dragoman.service.types.jobs import Trigger
from dragoman.service.types.projects import Project, PullRequests
from dragoman.service.types.pull_requests import Comparison, Notes


def may_have_more_branches(project: Project, known: Mapping[Destination, BranchRecord]) -> bool:
    """Than the default branch and dragoman/translations."""
    is_set_so = bool(project.branches) or project.pull_requests is PullRequests.PER_LOCALE
    return is_set_so or any(destination != Destination() for destination in known)


@dataclass(frozen=True)
class Tidied:
    # The branches as they stood when every merge up to then had been followed.
    head: Head
    # The feature branches, and "" for the default one, that took over another's work.
    heirs: set[str]


@dataclass(frozen=True)
class Tidying:
    context: ServiceContext
    repository: ProjectRepository

    async def run(self) -> Tidied:
        """Comes before a session is started, so that it finds the work that is done already."""
        repository, database = self.repository, self.context.database
        project, snapshot = repository.project, await repository.fetch_commits()
        known = await branches.read_branches(database, project.id)
        heirs, has_gathered, default = set[str](), False, TranslationBranch(repository)
        followed = (await default.notes()).followed
        async with self._or_report(""):
            has_gathered = await gather_strays(repository, snapshot)
        named = (Destination.named(name) for name in snapshot.tips)
        adopted = (each for each in named if project.follows(each.feature))
        for destination in sorted(each for each in {*known, *adopted} if each.feature):
            async with self._or_report(destination.name):
                record = known.get(destination, BranchRecord())
                heirs |= await self._follow_merges(destination, followed, snapshot)
                heirs |= await self._end_if_over(destination, record, snapshot)
        if (heads := features_in(project, snapshot)) != (await default.notes()).followed:
            await default.change_notes(partial(replace, followed=heads))
        if project.pull_requests is PullRequests.PER_LOCALE and not project.automatic_sessions:
            async with self._or_report(""):
                await self._keep_mergeable()
        if has_gathered or "" in heirs:
            async with transaction(database) as connection:
                await queue_push_sync(connection, project.id, Trigger.SESSION)
            await self.context.workflows.notify(project)
        now = await repository.last_seen()
        tips = {name: tip for name, tip in now.tips.items() if now.has_branch(name)}
        features = {name: at for name, at in snapshot.others.items() if name not in snapshot.tips}
        return Tidied(Head(snapshot.default_branch, snapshot.head, features | tips), heirs)

    async def _follow_merges(
        self, destination: Destination, followed: Mapping[str, str], snapshot: Snapshot
    ) -> set[str]:
        """Of the feature and other branches. Gives those that had texts restored."""
        repository, feature = self.repository, destination.feature
        branch, heirs = TranslationBranch(repository, destination), set[str]()
        notes, head = await branch.notes(), snapshot.others.get(feature, "")
        if not notes.feature_head:
            return heirs
        find = partial(find_meetings, repository.project, destination, notes, followed)
        for meeting in await repository.examine(snapshot, find):
            layout = BranchLayout(repository, meeting.branch)
            if await restore_dropped(layout, await repository.last_seen(), meeting):
                heirs.add(meeting.branch)
            head = head if meeting.branch else ""
        # From here on the feature itself shows what it took from a branch that is gone.
        pushed = notes.pushed if destination.name in snapshot.tips else ""
        if (head, pushed) != (notes.feature_head, notes.pushed):
            await branch.change_notes(partial(replace, feature_head=head, pushed=pushed))
        return heirs

    async def _end_if_over(
        self, destination: Destination, record: BranchRecord, snapshot: Snapshot
    ) -> set[str]:
        """Gives the branch that now has work of this feature, if any."""
        database, project = self.context.database, self.repository.project
        feature, tip = destination.feature, snapshot.tips.get(destination.name)
        is_deleted = feature not in snapshot.others
        if tip and tip == record.left_at:
            return set()
        branch = TranslationBranch(self.repository, destination)
        await self._compare(branch, snapshot)
        unsaved = await self._commit_with_unsaved_work(feature)
        checked = digest(*map(str, (snapshot.head, snapshot.others.get(feature), tip, unsaved)))
        if not is_deleted and (checked == record.checked or not (tip or unsaved)):
            return set()
        find = partial(_find_heir, project, destination, unsaved, await branch.notes())
        heir = await self.repository.examine(snapshot, find)
        if heir is None and not is_deleted:
            if await self.repository.examine(snapshot, partial(_is_emptied, destination)):
                await branch.change_notes(partial(replace, emptied_at=snapshot.others[feature]))
            await branches.record_checked(database, project.id, destination, checked)
            return set()
        await self._stop_sessions(feature)
        await sessions.hand_over_sessions(database, project.id, feature, heir or "")
        layout = None if heir is None else BranchLayout(self.repository, heir)
        has_pushed = await hand_over(branch, layout)
        log = ActivityLog(database, project.id)
        if heir is not None:
            into = heir or snapshot.default_branch
            await log.record(BranchAction.FEATURE_MERGED, branch=feature, into=into)
        elif tip:
            await log.record(BranchAction.FEATURE_DELETED, branch=feature)
        return {heir} if heir is not None and has_pushed else set()

    async def _compare(self, branch: TranslationBranch, snapshot: Snapshot) -> None:
        """Notes whether the feature has its translations, while that can still be seen."""
        destination, last = branch.destination, (await branch.notes()).compared
        head, tip = snapshot.others.get(destination.feature), snapshot.tips.get(destination.name)
        if last and tip is None:
            if not last.is_merged:
                log = ActivityLog(self.context.database, self.repository.project.id)
                await report_discarded(self.repository, log, destination.name, last.tip)
            await branch.change_notes(partial(replace, compared=None))
        elif head and tip and (last is None or (last.head, last.tip) != (head, tip)):
            merge = await self.repository.examine(snapshot, branch.merge)
            compared = Comparison(head, tip, is_merged=not merge.unmerged)
            await branch.change_notes(partial(replace, compared=compared))

    async def _commit_with_unsaved_work(self, feature: str) -> str | None:
        database = self.context.database
        latest = await sessions.latest_session(database, self.repository.project.id, feature)
        if latest is None or latest.handed_over_at or latest.status is Status.SUCCEEDED:
            return None
        return latest.commit if await items_of(database, [latest.id]) else None

    async def _stop_sessions(self, feature: str) -> None:
        """Replies that are on their way are waited for, since they are paid for."""
        context, own = self.context, (self.repository.project.id, feature)
        for session in await sessions.active_sessions(context.database):
            if (session.project_id, session.branch) == own:
                grace = context.settings.timing.handover_timeout
                await context.workflows.supersede(session.workflow_id, grace)
                if (await sessions.read_session(context.database, session.id)).status.is_active:
                    await end_from_outside(context, session, Status.SUPERSEDED)

    async def _keep_mergeable(self) -> None:
        """A session does that too. Languages' branches collide in a file that holds them all."""
        layout, snapshot = BranchLayout(self.repository), await self.repository.last_seen()
        own = await layout.branches(snapshot)
        existing = [branch for branch in own if snapshot.has_branch(branch.destination.name)]
        if any([await branch.save(lambda tree: {}, seen=snapshot) for branch in existing]):
            await update_pull_requests(layout)

    @asynccontextmanager
    async def _or_report(self, name: str) -> AsyncIterator[None]:
        """One branch's trouble keeps no other from being translated. The next push tries again."""
        try:
            yield
        except UnavailableError:
            raise
        except DragomanError as error:
            log = ActivityLog(self.context.database, self.repository.project.id)
            await log.record(BranchAction.BRANCH_NOT_REMOVED, branch=name or None, cause=str(error))


def _is_emptied(destination: Destination, history: History, snapshot: Snapshot) -> bool:
    """Once its translations are rebuilt on that commit, it looks like a fast-forward merge."""
    head, tip = snapshot.others[destination.feature], snapshot.tips.get(destination.name)
    if not (tip and history.contains(snapshot.head, head)):
        return False
    fork = find_fork(history, Snapshot("", snapshot.head, tip, branch_exists=True))
    return bool(fork and fork.start and fork.start != head and history.contains(fork.start, head))


def _find_heir(
    project: Project,
    destination: Destination,
    unsaved: str | None,
    notes: Notes,
    history: History,
    snapshot: Snapshot,
) -> str | None:
    """The branch that the feature went into, where "" is the default branch."""
    trunk, head = snapshot.head, snapshot.others.get(destination.feature)
    tip = snapshot.tips.get(destination.name)
    history.require(head, tip)
    if head and not is_merged(history, project, head, trunk):
        return None
    fork = find_fork(history, Snapshot("", trunk, tip, branch_exists=True))
    # What has been translated, which is not always what was merged in the end.
    commits = fork and fork.start, unsaved
    translated = [one for one in commits if one and one != notes.emptied_at and history.has(one)]
    # A branch that was reset to a commit of the default branch has been emptied, not merged.
    last = head or (notes.compared.head if notes.compared else None)
    has_worked = translated or (head and notes.emptied_at)
    if has_worked and last and history.has(last) and not is_on_own_line(history, last, trunk):
        translated.append(last)

    def arrived(heir: str) -> Arrival:
        found = (arrival(history, project, one, trunk, heir) for one in translated)
        return max(found, default=Arrival.NONE)

    if head:
        return "" if arrived(trunk) else None
    if (in_default := arrived(trunk)) is Arrival.ALL:
        return ""
    # It may have been renamed, or merged into another feature.
    others = sorted(snapshot.others.items()) if translated else []
    features = {name: at for name, at in others if project.follows(name) and history.has(at)}
    for name, commit in features.items():
        if arrived(commit) is Arrival.ALL:
            return name
    bases = {one: base_of(history, one, notes.builds_on, trunk) for one in translated}
    if in_default and any(arrival(history, project, c, bases[c], trunk) for c in translated):
        return ""
    for name, commit in {"": trunk, **features}.items():
        if any(has_reworded(history, project, one, bases[one], commit) for one in translated):
            return name
    return None
