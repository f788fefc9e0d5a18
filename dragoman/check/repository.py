"""Checks every item of a repository, and what lies between items."""

from collections import defaultdict
from dataclasses import dataclass, replace

from dragoman.check.anchors import broken_anchors
from dragoman.check.coverage import Coverage, by_locale
from dragoman.check.items import check_item
from dragoman.model.failures import Finding
from dragoman.model.items import Config
from dragoman.model.plans import Orphan, Redo, Work
from dragoman.model.reports import ItemReport, ItemStatus
from dragoman.repository.tree import Tree
from dragoman.state.survey import survey


@dataclass(frozen=True)
class Check:
    items: list[ItemReport]
    coverage: dict[str, Coverage]

    @property
    def has_passed(self) -> bool:
        return all(item.status is ItemStatus.CURRENT for item in self.items)


def check_repository(tree: Tree, config: Config) -> Check:
    """Reads every source and target, since a lockfile also vouches for text that is broken."""
    found = survey(tree, config, Redo.NOTHING)
    changed = {work.item.target: work for work in found.work}
    checks = [
        check_item(
            tree, changed.get(item.target, Work(item, 0)), has_changed=item.target in changed
        )
        for item in config.items
    ]
    anchors = defaultdict(list)
    for finding in broken_anchors([check.page for check in checks if check.page]):
        anchors[finding.path].append(finding)
    reports = [
        replace(check.report, findings=[*check.report.findings, *anchors[check.report.target]])
        for check in checks
    ]
    # A lockfile without a target misleads nobody, and the next session removes it.
    reports += [_orphaned(one) for one in found.orphans if one.target in tree.paths()]
    return Check(reports, by_locale((check.report.locale, check.coverage) for check in checks))


def _orphaned(orphan: Orphan) -> ItemReport:
    message = orphan.reason or "its source is gone; `dragoman translate` removes it"
    findings = [Finding("orphan", message, orphan.target)]
    return ItemReport(orphan.source, orphan.target, orphan.locale, ItemStatus.STALE, None, findings)
