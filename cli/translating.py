"""Brings a working tree up to date, starting no more than its stale items call for.

Imports are late on purpose: most runs have nothing to do, and should end at once.
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

from cli.memo_files import keeping_memos
from cli.output import stderr
from cli.selecting import Scope
from dragoman.check.confirming import confirmed
from dragoman.model.failures import ConfigError
from dragoman.model.items import Config
from dragoman.model.options import SessionOptions
from dragoman.model.plans import Survey, Work
from dragoman.model.reports import ItemReport, ItemStatus, SessionReport, Status, plain_report
from dragoman.model.usage import Usage
from dragoman.repository.locks import folder_lock
from dragoman.repository.tree import AmendedTree, Tree
from dragoman.repository.working_tree import WorkingTree
from dragoman.state.survey import has_new_source

if TYPE_CHECKING:
    from dragoman.check.early import EarlyChecks


def translate_tree(scope: Scope, options: SessionOptions) -> SessionReport:
    with _exclusive(scope.root), keeping_memos(scope.root), ExitStack() as servers:
        tree, is_translated = WorkingTree(scope.root), Event()
        start_servers = partial(_start_servers, servers, is_translated, tree, options)
        config, found, lockfiles = scope.survey(tree, options.redo, options.model, start_servers)
        if lockfiles:
            tree.apply(lockfiles)
            # A tree lists its files once, and a lockfile may have come back from history.
            tree = WorkingTree(scope.root)
        report, early = SessionReport(None, Status.SUCCEEDED), None
        if found.work or found.orphans:
            from dragoman.check.early import EarlyChecks

            early = EarlyChecks()
            report = _work_on(tree, config, found, options, early)
            tree = WorkingTree(scope.root)
        is_translated.set()
        report = _completed(report, config, found)
        return _confirmed(report, tree, config, found, _cache(tree), early=early)


def dry_run(scope: Scope, options: SessionOptions) -> tuple[SessionReport, Usage]:
    from dragoman.sessions.offline import forecast

    files = WorkingTree(scope.root)
    config, found, lockfiles = scope.survey(files, options.redo, options.model)
    tree = AmendedTree(files, lockfiles)
    expected = forecast(scope.root, tree, found, options)
    report = _completed(_without_session(expected.items), config, found)
    return _confirmed(report, tree, config, found, _cache(files), found.work), expected.usage


def _start_servers(
    stack: ExitStack, until: Event, tree: Tree, options: SessionOptions, found: Survey
) -> None:
    """If they will probably be needed. Knowing it for sure takes as long as starting them."""
    models = {work.item.model for work in found.work if has_new_source(tree, work)}
    if not models:
        return
    from dragoman.providers.credentials import credential_from_environment
    from dragoman.providers.prices import has_price
    from dragoman.settings import load_settings
    from worker.embedded.ahead import servers_ahead

    # A wrong setting is reported once a model turns out to be needed.
    with suppress(ConfigError):
        for model in models:
            if not model or (options.budget and not has_price(model)):
                return
            credential_from_environment(model)
        stack.enter_context(servers_ahead(load_settings(), until))


def _cache(tree: WorkingTree) -> Path | None:
    return tree.cache_file("verdicts")


def _confirmed(
    report: SessionReport,
    tree: Tree,
    config: Config,
    found: Survey,
    cache: Path | None,
    unsaved: Sequence[Work] = (),
    early: "EarlyChecks | None" = None,
) -> SessionReport:
    if report.status is Status.CANCELLED:
        return report
    worked_on = {work.item.id for work in found.work}
    items = confirmed(
        tree, config, report.items, worked_on=worked_on, unsaved=unsaved, cache=cache, early=early
    )
    status = Status.FAILED if any(item.error for item in items) else report.status
    return replace(report, items=items, status=status)


def _work_on(
    tree: WorkingTree, config: Config, found: Survey, options: SessionOptions, early: "EarlyChecks"
) -> SessionReport:
    from cli.follow_up import FollowUp
    from dragoman.sessions.offline import models_needed, save_offline
    from dragoman.settings import load_settings

    settings = load_settings()
    models = models_needed(tree, found, options)
    timeout = settings.timing.validation_timeout
    follow_up = FollowUp(tree, config, found.work, early, timeout)
    if not models:
        saved = save_offline(follow_up.workspace, found, options, timeout)
        return _without_session(follow_up.finish(saved))

    from cli.local_session import run_session

    report = run_session(settings, follow_up.workspace, options, models)
    # A session that stopped early may not have got as far as listing its items.
    listed = {(item.target, item.locale) for item in report.items}
    unlisted = [w.item for w in found.work if (w.item.target, w.item.locale) not in listed]
    status = ItemStatus.CURRENT if report.status is Status.SUCCEEDED else ItemStatus.STALE
    items = report.items + [plain_report(item, status) for item in unlisted]
    if report.status is not Status.CANCELLED:
        items = follow_up.finish(items)
    return replace(report, items=items)


def _without_session(items: list[ItemReport]) -> SessionReport:
    status = Status.FAILED if any(item.error for item in items) else Status.SUCCEEDED
    return SessionReport(None, status, items)


def _completed(report: SessionReport, config: Config, found: Survey) -> SessionReport:
    current = [plain_report(item, ItemStatus.CURRENT) for item in config.selected]
    items = {(item.source, item.locale, item.target): item for item in current + report.items}
    in_order = sorted(items.values(), key=lambda item: (item.source, item.locale))
    warnings = dict.fromkeys(config.warnings + found.findings + report.warnings)
    return replace(report, items=in_order, warnings=list(warnings))


@contextmanager
def _exclusive(root: Path) -> Iterator[None]:
    with folder_lock(root, patience=0) as is_free:
        if is_free:
            yield
            return
    stderr.print("Waiting for another `dragoman translate`, or an agent, to end its work here.")
    with folder_lock(root):
        yield
