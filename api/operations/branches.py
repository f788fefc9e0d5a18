"""A project's translation branches, each with its pull request and its latest session."""

from dataclasses import dataclass

from activities.context import Context
from api.operations.sessions import SessionSummary, summary_of
from dragoman.model.locales import locale_key
from dragoman.model.reports import ItemStatus, Status
from dragoman.service.store import branches, sessions
from dragoman.service.store.branches import BranchRecord
from dragoman.service.store.paging import ResultPage
from dragoman.service.store.session_items import read_items
from dragoman.service.store.sessions import Session
from dragoman.service.types.destinations import Destination
from dragoman.service.types.projects import Project


@dataclass(frozen=True)
class OpenPullRequest:
    number: int
    url: str


@dataclass(frozen=True)
class BranchSummary:
    # The translation branch, and the branch that it is to be merged into.
    name: str
    base: str
    is_feature: bool
    # None where it is for every language.
    locale: str | None
    # None while the branch does not exist.
    commit: str | None
    pull_request: OpenPullRequest | None
    # The latest of its base.
    session: SessionSummary | None
    # That session failed, but only in other languages.
    failed_elsewhere: bool
    # Why a feature's newest commit has no session yet.
    waiting_for: str | None


async def list_branches(context: Context, project: Project) -> ResultPage[BranchSummary]:
    """As they were last seen. Those of the default branch come first."""
    database = context.database
    if (snapshot := await branches.read_snapshot(database, project.id)) is None:
        return ResultPage([], None)
    known = await branches.read_branches(database, project.id)
    existing = {
        Destination.named(n): tip for n, tip in snapshot.tips.items() if snapshot.has_branch(n)
    }
    features = {each for each in known if each.feature in snapshot.others}
    shown = sorted(features | {each for each in existing if not each.feature or each in known})
    latest = await sessions.latest_of_branches(database, project.id, {e.feature for e in shown})
    unfinished = await _unfinished_locales(context, latest.get(""))

    def summary(destination: Destination) -> BranchSummary:
        record, session = known.get(destination, BranchRecord()), latest.get(destination.feature)
        found = record.pull_request
        is_spared = bool(destination.locale) and locale_key(destination.locale) not in unfinished
        return BranchSummary(
            destination.name,
            destination.feature or snapshot.default_branch,
            bool(destination.feature),
            destination.locale or None,
            existing.get(destination),
            OpenPullRequest(found.number, found.url) if found else None,
            summary_of(session) if session else None,
            bool(unfinished) and is_spared,
            record.waiting_for,
        )

    in_reach = (each for each in shown if not each.locale or project.reach.has_locale(each.locale))
    return ResultPage(list(map(summary, in_reach)), None)


async def _unfinished_locales(context: Context, session: Session | None) -> set[str]:
    """Of a session that failed because some of its files did."""
    if session is None or session.status is not Status.FAILED or session.error:
        return set()
    reports = (item.report for item in await read_items(context.database, session.id))
    return {locale_key(r.locale) for r in reports if r.error or r.status is ItemStatus.STALE}
