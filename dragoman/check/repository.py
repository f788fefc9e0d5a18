"""Checks the items of a repository, and what lies between items."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from dragoman.check.baseline import BaselineUse, Fingerprint, fingerprint, read_baseline
from dragoman.check.coverage import Coverage, by_locale
from dragoman.check.early import EarlyChecks
from dragoman.check.items import BEHIND, ItemCheck, check_item
from dragoman.check.links import check_links
from dragoman.formats.registry import format_of
from dragoman.links.fallbacks import stranded_links
from dragoman.links.lookup import Lookups
from dragoman.model.failures import Failure, Finding
from dragoman.model.items import Config, Item, lockfile_of
from dragoman.model.plans import Orphan, Redo, Work
from dragoman.model.records import file_digest
from dragoman.model.reports import ItemReport, ItemStatus, plain_report
from dragoman.repository.tree import Tree
from dragoman.state.survey import survey

# So many stale units of a file are named, and the rest counted.
_NAMED_UNITS = 10


@dataclass(frozen=True)
class Check:
    # Without the findings that the baseline accepts.
    items: list[ItemReport]
    coverage: dict[str, Coverage]
    baseline: Counter[Fingerprint]
    # How many of the baseline's findings were found, and how many were looked for in vain.
    accepted: int
    gone: int

    @property
    def has_passed(self) -> bool:
        return all(item.status in (ItemStatus.CURRENT, ItemStatus.SKIPPED) for item in self.items)


def check_repository(tree: Tree, config: Config, use: BaselineUse = BaselineUse.APPLY) -> Check:
    """Reads every source and target, since a lockfile also vouches for text that is broken."""
    found = survey(tree, config, Redo.NOTHING)
    checks, lookups = _checks(tree, config, config.selected, found.work), Lookups(tree)
    checks = [_with_stranded_links(one, lookups) for one in checks]
    coverage = by_locale(
        (one.report.locale, replace(one.coverage, current_files=int(not one.has_errors)))
        for one in checks
    )
    # A lockfile without a target misleads nobody, and the next session removes it.
    checks += [_orphaned(tree, one) for one in found.orphans if one.target in tree.paths()]
    baseline = Counter() if use is BaselineUse.IGNORE else read_baseline(tree)
    today = Counter(name for check in checks for name in _fingerprints(check))
    unchecked = _unchecked(tree, config, checks, baseline)
    if use is BaselineUse.UPDATE:
        baseline = today + unchecked
    items = [_verdict(check, baseline) for check in checks]
    gone = baseline - today - unchecked
    return Check(items, coverage, baseline, (today & baseline).total(), gone.total())


def check_items(
    tree: Tree,
    config: Config,
    items: Sequence[Item],
    changed: Iterable[Work],
    early: EarlyChecks | None = None,
) -> list[ItemCheck]:
    """For their errors. `changed` has those that are not as their lockfiles say.

    The baseline is applied.
    """
    baseline, checks = (
        read_baseline(tree),
        _checks(tree, config, items, changed, early, errors_only=True),
    )
    return [replace(check, report=_verdict(check, baseline)) for check in checks]


def _checks(
    tree: Tree,
    config: Config,
    items: Sequence[Item],
    changed: Iterable[Work],
    early: EarlyChecks | None = None,
    *,
    errors_only: bool = False,
) -> list[ItemCheck]:
    work = {one.item.id: one for one in changed}
    checks = [
        (early and early.find(tree, item))
        or check_item(
            tree,
            work.get(item.id, Work(item, 0)),
            has_changed=item.id in work,
            errors_only=errors_only,
        )
        for item in items
    ]
    links = check_links(tree, config.items, [check.page for check in checks if check.page])
    return [one.with_links(links[one.page.item.id]) if one.page else one for one in checks]


def _with_stranded_links(check: ItemCheck, lookups: Lookups) -> ItemCheck:
    found = stranded_links(check.page.item, lookups.of(check.page.item)) if check.page else ()
    return replace(check, report=replace(check.report, findings=[*check.report.findings, *found]))


def _orphaned(tree: Tree, orphan: Orphan) -> ItemCheck:
    message = orphan.reason or "its source is gone; `dragoman translate` removes it"
    finding = Finding("orphan", message, orphan.target)
    report = replace(plain_report(orphan, ItemStatus.STALE), findings=[finding])
    return ItemCheck(report, Coverage(), subjects={finding: file_digest(tree.read(orphan.target))})


def _fingerprints(check: ItemCheck) -> list[Fingerprint]:
    report = check.report
    return [fingerprint(report, one, check.subjects.get(one, "")) for one in report.findings]


def _unchecked(
    tree: Tree, config: Config, checks: Sequence[ItemCheck], baseline: Counter[Fingerprint]
) -> Counter[Fingerprint]:
    """The baseline's findings for items that paths, locales or a sparse checkout left out."""
    checked = {(check.report.target, check.report.locale) for check in checks}
    is_partial = bool(config.selected_paths or config.selected_locales)
    return Counter(
        name
        for name in baseline.elements()
        if (name.target, name.locale) not in checked
        and (
            is_partial
            or name.target in tree.paths()
            or lockfile_of(name.target) in config.lockfiles
        )
    )


def _verdict(check: ItemCheck, baseline: Counter[Fingerprint]) -> ItemReport:
    report, findings = check.report, []
    seen: Counter[Fingerprint] = Counter()
    for finding, name in zip(report.findings, _fingerprints(check), strict=True):
        seen[name] += 1
        findings += [finding] if seen[name] > baseline[name] else []
    errors = [finding for finding in findings if finding.is_error]
    failure = None
    if fault := next((error for error in errors if error.code not in BEHIND), None):
        status = ItemStatus.FAILED
        failure = report.error or Failure(format_of(report.source).check_failure, fault.message)
    elif errors:
        status = ItemStatus.STALE
    else:
        status = ItemStatus.SKIPPED if check.has_errors else ItemStatus.CURRENT
    if more := [error for error in errors if error.code in BEHIND][_NAMED_UNITS:]:
        message = f"{report.target} is behind in {len(more):,} more of its units"
        code = "outdated" if {one.code for one in more} == {"outdated"} else "stale"
        unnamed, place = set(more), findings.index(more[0])
        rest = [finding for finding in findings[place:] if finding not in unnamed]
        findings = [*findings[:place], Finding(code, message, report.source, more[0].line), *rest]
    return replace(report, status=status, error=failure, findings=findings)
