"""What can be said and done about stale items with neither a model nor a server."""

from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path

from dragoman.model.failures import FileError
from dragoman.model.items import Config
from dragoman.model.locales import locale_key, same_locale
from dragoman.model.options import SessionOptions
from dragoman.model.plans import Assembly, Orphan, Redo, Survey, Work
from dragoman.model.progress import ItemProgress
from dragoman.model.reports import ItemReport, ItemStatus, plain_report
from dragoman.model.usage import Usage
from dragoman.repository.tree import Tree
from dragoman.repository.working_tree import WorkingTree
from dragoman.sessions import finishing
from dragoman.sessions.inbox import inbox_of
from dragoman.sessions.local import LocalWorkspace, whole_checkout
from dragoman.sessions.overwriting import human_text_at_stake
from dragoman.sessions.preparing import (
    brief_for,
    memory_for,
    remaining_batches,
    require_model,
    with_reused,
)
from dragoman.settings import load_settings
from dragoman.state.assembly import assemble_item
from dragoman.state.planning import plan_item
from dragoman.translation.estimates import estimate
from dragoman.translation.memory.examples import with_examples
from dragoman.translation.memory.files import memory_files, pairs_in, within_limit
from dragoman.translation.memory.search import Memory


@dataclass
class Forecast:
    items: list[ItemReport] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)


def models_needed(tree: Tree, found: Survey, options: SessionOptions) -> set[str]:
    """Items are planned only until each model is known to be needed."""
    models: set[str] = set()
    for work in sorted(found.work, key=lambda work: work.size):
        try:
            if work.item.model not in models and plan_item(tree, work, options.redo).needs:
                models.add(require_model(work.item))
        except FileError:
            continue
    return models


def forecast(root: Path, tree: Tree, found: Survey, options: SessionOptions) -> Forecast:
    """What a session would send, were every reply accepted."""
    result = Forecast()
    inbox = inbox_of(WorkingTree(root), load_settings().home)
    selected = {*found.current, *(work.item for work in found.work)}
    checkout = cache(partial(whole_checkout, root, options, selected.__contains__))

    @cache
    def memory_of(locale: str) -> Memory:
        if options.redo is Redo.FORCE:
            return Memory()
        whole, items = checkout()
        files = memory_files(whole, [item for item in items if same_locale(item.locale, locale)])
        return memory_for(pairs_in(within_limit(files)), options.redo)

    for work in found.work:
        item = work.item
        try:
            plan = plan_item(tree, work, options.redo)
        except FileError as error:
            result.items.append(finishing.failed_report(item, error.failure))
            continue
        progress = ItemProgress("", 0)
        if plan.needs:
            require_model(item)
            memory, brief = memory_of(locale_key(item.locale)), brief_for(item)
            progress, _ = with_reused(
                memory, item, plan, progress, options.redo, inbox.read(item).usable
            )
            batches = remaining_batches(tree, item, plan, progress, options.batch_size)
            result.usage += estimate(brief, (with_examples(brief, b, memory) for b in batches))
        if plan.needs or _would_rewrite(tree, work, options):
            findings = human_text_at_stake(tree, work, plan, options.redo)
            report = plain_report(item, ItemStatus.STALE)
            result.items.append(replace(report, findings=findings, reused=progress.reused))
    result.items += [
        plain_report(orphan, ItemStatus.STALE)
        if orphan.removable
        else finishing.kept_report(orphan)
        for orphan in found.orphans
    ]
    return result


def save_offline(
    workspace: LocalWorkspace, found: Survey, options: SessionOptions, timeout: float
) -> list[ItemReport]:
    """Moves, removals, adoptions and notes of human edits: all that needs no translating."""
    reports = [_save_item(workspace, work, options, timeout) for work in found.work]
    return reports + [_remove_orphan(workspace, orphan) for orphan in found.orphans]


def save_links(
    workspace: LocalWorkspace,
    tree: Tree,
    config: Config,
    earlier: list[ItemReport],
    timeout: float,
) -> list[ItemReport]:
    """Adjusts links to what a run has written and removed, and amends that run's reports."""
    failed = {report.target for report in earlier if report.error}
    edits = finishing.link_edits(tree, config, timeout)
    edits = [edit for edit in edits if edit.work.item.target not in failed]
    return with_link_news(earlier, [_saved(workspace, edit) for edit in edits])


def with_link_news(earlier: list[ItemReport], relinked: list[ItemReport]) -> list[ItemReport]:
    news = finishing.link_news(earlier, relinked)
    replaced = {report.target for report in news}
    return [report for report in earlier if report.target not in replaced] + news


def _would_rewrite(tree: Tree, work: Work, options: SessionOptions) -> bool:
    try:
        assembly = assemble_item(tree, work, {}, options.redo)
    except FileError:
        return True
    return not isinstance(assembly, Assembly) or work.item.target in assembly.changes


def _save_item(
    workspace: LocalWorkspace, work: Work, options: SessionOptions, timeout: float
) -> ItemReport:
    return _saved(workspace, finishing.ItemEdit(work, None, options.redo, timeout))


def _saved(workspace: LocalWorkspace, edit: finishing.ItemEdit) -> ItemReport:
    try:
        workspace.save_now(edit.changes_for)
    except FileError as error:
        return finishing.failed_report(edit.work.item, error.failure)
    return edit.report()


def _remove_orphan(workspace: LocalWorkspace, orphan: Orphan) -> ItemReport:
    edit = finishing.OrphanEdit(orphan)
    workspace.save_now(edit.changes_for)
    return edit.report()
