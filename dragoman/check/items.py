"""Checks one item."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from dragoman.check.anchors import PageAnchors
from dragoman.check.coverage import Coverage
from dragoman.check.structure import structure_findings
from dragoman.config.glossary.matching import TermMatcher
from dragoman.formats.registry import format_of
from dragoman.model.failures import Failure, FileError, Finding
from dragoman.model.items import Item
from dragoman.model.plans import Assembly, Redo, Work
from dragoman.model.reports import ItemReport, ItemStatus
from dragoman.repository.tree import Tree
from dragoman.state.assembly import assemble_item
from dragoman.state.catalogs import CatalogState
from dragoman.state.findings import broken_terms, outdated_text
from dragoman.state.item_state import UnitState, changes_language, is_mostly_source
from dragoman.state.pages.state import PageState
from dragoman.state.planning import Planner, Step

# So many stale units of a file are named, and the rest counted.
_NAMED_UNITS = 10


@dataclass(frozen=True)
class ItemCheck:
    report: ItemReport
    coverage: Coverage
    page: PageAnchors | None = None


def check_item(tree: Tree, work: Work, *, has_changed: bool) -> ItemCheck:
    """`has_changed` tells whether its files differ from what the lockfile says of them."""
    item = work.item
    try:
        planner = Planner(tree, work, Redo.NOTHING)
        stale = list(_staleness(tree, work, planner, has_changed))
    except FileError as error:
        finding = Finding(error.kind, error.cause, error.path, error.line)
        report = _report(item, ItemStatus.FAILED, error.failure, [finding])
        return ItemCheck(report, Coverage(files=1))

    state, page = planner.state, None
    faults: list[Finding] = []
    if isinstance(state, PageState):
        faults = list(structure_findings(item, state))
        if planner.files.target:
            page = PageAnchors.of(item, state.source.document, state.target.document)
    elif isinstance(state, CatalogState):
        faults = list(_catalog_findings(state))
    kind = format_of(item.source).check_failure
    failure = next((Failure(kind, fault.message) for fault in faults if fault.is_error), None)
    status = ItemStatus.FAILED if failure else ItemStatus.STALE if stale else ItemStatus.CURRENT
    remarks = [*_terms(item, state.units), *_sameness(item, state.units)]
    report = _report(item, status, failure, [*stale, *faults, *remarks])
    coverage = Coverage.of_file(state.units, is_current=status is ItemStatus.CURRENT)
    return ItemCheck(report, coverage, page)


def _report(
    item: Item, status: ItemStatus, failure: Failure | None, findings: list[Finding]
) -> ItemReport:
    return ItemReport(item.source, item.target, item.locale, status, failure, findings)


def _staleness(tree: Tree, work: Work, planner: Planner, has_changed: bool) -> Iterator[Finding]:
    item = work.item
    if work.moved_from:
        yield Finding("moved", f"{work.moved_from} has yet to move to {item.target}", item.source)
        return
    if has_changed and not (work.target_digest and planner.files.target):
        yield Finding("missing", f"{item.target} is missing", item.source)
        return
    stale = [
        unit
        for unit in planner.state.units
        if planner.step(unit) is Step.TRANSLATE or (unit.text and unit.is_outdated)
    ]
    yield from (_stale_unit(item, unit) for unit in stale[:_NAMED_UNITS])
    if more := stale[_NAMED_UNITS:]:
        message = f"{item.target} is behind in {len(more):,} more of its units"
        yield Finding("stale", message, item.source, more[0].line)
    if has_changed and not stale:
        assembly = assemble_item(tree, work, {}, Redo.NOTHING)
        if not isinstance(assembly, Assembly) or item.target in assembly.changes:
            yield Finding("stale", f"{item.target} has yet to follow this file", item.source)


def _stale_unit(item: Item, unit: UnitState) -> Finding:
    if unit.record is None or not unit.record.is_outdated:
        code, cause = "missing", "is not translated"
    elif unit.record.is_human:
        return replace(outdated_text(item, unit), is_error=True)
    else:
        code, cause = "stale", "changed since it was translated"
    return Finding(code, f"“{unit.label}” {cause} in {item.target}", item.source, unit.line)


def _catalog_findings(state: CatalogState) -> Iterator[Finding]:
    catalog = state.catalog
    for unit, held in zip(catalog.units, state.units, strict=True):
        if held.is_settled and unit.key in catalog.values:
            yield from catalog.check(unit, catalog.values[unit.key])
    yield from map(state.describe_left_over, state.left_over)


def _terms(item: Item, units: Sequence[UnitState]) -> Iterator[Finding]:
    matcher = TermMatcher(item.glossary)
    for unit in units:
        if unit.prose and unit.text and unit.is_settled:
            prose = "\n".join(phrase.text for phrase in unit.prose.phrases)
            yield from broken_terms(item, matcher, unit, prose, unit.text)


def _sameness(item: Item, units: Sequence[UnitState]) -> Iterator[Finding]:
    settled = [(unit.source, unit.text or "") for unit in units if unit.prose and unit.is_settled]
    if changes_language(item) and is_mostly_source(settled):
        message = "most of its text is the same as its source's"
        yield Finding("untranslated", message, item.target, is_error=False)
