"""Brings a working tree up to date, starting no more than its stale items call for.

Imports are late on purpose: most runs have nothing to do, and should end at once.
"""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from cli.output import stderr
from dragoman.config.loading import load_config
from dragoman.model.batch import Usage
from dragoman.model.items import Config
from dragoman.model.options import SessionOptions
from dragoman.model.plans import Survey
from dragoman.model.reports import ItemReport, ItemStatus, SessionReport, Status, plain_report
from dragoman.repository.tree import AmendedTree
from dragoman.repository.working_tree import WorkingTree
from dragoman.state.checkouts import survey_checkout


def translate_tree(root: Path, options: SessionOptions) -> SessionReport:
    with _exclusive(root):
        tree = WorkingTree(root)
        config = load_config(tree, model=options.model, locales=options.locales)
        config, found, lockfiles = survey_checkout(tree, config, options.redo)
        if lockfiles:
            tree.apply(lockfiles)
        report = _work_on(tree, config, found, options) if found.work or found.orphans else None
    return _completed(report or SessionReport(None, Status.SUCCEEDED), config, found)


def dry_run(root: Path, options: SessionOptions) -> tuple[SessionReport, Usage]:
    from dragoman.sessions.offline import forecast

    files = WorkingTree(root)
    config = load_config(files, model=options.model, locales=options.locales)
    config, found, lockfiles = survey_checkout(files, config, options.redo)
    expected = forecast(AmendedTree(files, lockfiles), found, options)
    return _completed(_without_session(expected.items), config, found), expected.usage


def _work_on(
    tree: WorkingTree, config: Config, found: Survey, options: SessionOptions
) -> SessionReport:
    from dragoman.sessions.local import LocalWorkspace
    from dragoman.sessions.offline import models_needed, save_offline
    from dragoman.settings import load_settings

    settings = load_settings()
    workspace = LocalWorkspace(tree, config)
    models = models_needed(tree, found, options)
    if not models:
        timeout = settings.timing.validation_timeout
        return _without_session(save_offline(workspace, found, options, timeout))

    from cli.local_session import run_session

    report = run_session(settings, workspace, options, models)
    # A session that stopped early may not have got as far as listing its items.
    listed = {item.target for item in report.items}
    unlisted = [work.item for work in found.work if work.item.target not in listed]
    status = ItemStatus.CURRENT if report.status is Status.SUCCEEDED else ItemStatus.STALE
    return replace(report, items=report.items + [plain_report(item, status) for item in unlisted])


def _without_session(items: list[ItemReport]) -> SessionReport:
    status = Status.FAILED if any(item.error for item in items) else Status.SUCCEEDED
    return SessionReport(None, status, items)


def _completed(report: SessionReport, config: Config, found: Survey) -> SessionReport:
    current = [plain_report(item, ItemStatus.CURRENT) for item in config.items]
    items = {(item.source, item.locale, item.target): item for item in current + report.items}
    in_order = sorted(items.values(), key=lambda item: (item.source, item.locale))
    warnings = dict.fromkeys(config.warnings + found.findings + report.warnings)
    return replace(report, items=in_order, warnings=list(warnings))


@contextmanager
def _exclusive(root: Path) -> Iterator[None]:
    """The lock is on the folder itself, so it leaves no file and dies with its process."""
    folder = os.open(root, os.O_RDONLY)
    try:
        try:
            fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            stderr.print("Waiting for another `dragoman translate` in this repository to end.")
            fcntl.flock(folder, fcntl.LOCK_EX)
        yield
    finally:
        os.close(folder)
