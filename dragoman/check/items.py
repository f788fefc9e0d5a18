"""Checks one item."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from dragoman.check.coverage import Coverage
from dragoman.check.links import LinkedPage, LinkVerdict
from dragoman.check.structure import structure_findings, unread_findings
from dragoman.config.glossary.matching import TermMatcher
from dragoman.model.failures import FileError, Finding
from dragoman.model.items import Item
from dragoman.model.plans import Assembly, Redo, Work
from dragoman.model.records import file_digest
from dragoman.model.reports import ItemReport, ItemStatus, plain_report
from dragoman.repository.tree import Tree
from dragoman.state.assembly import assemble_item
from dragoman.state.catalogs import CatalogState
from dragoman.state.copies import changes_language, is_filled_in, is_mostly_source
from dragoman.state.files import Files, read_files
from dragoman.state.findings import broken_terms, doubted_text, outdated_text, unconfirmed_text
from dragoman.state.item_state import ItemState, UnitState
from dragoman.state.lockfile import has_human_records
from dragoman.state.pages.state import PageState
from dragoman.state.planning import Planner, Step
from dragoman.state.translated import remember_sound_keys

# Codes of the errors that say a target is behind its source. Any other says that it is broken.
BEHIND = frozenset({"missing", "stale", "outdated", "moved", "orphan"})

# A finding, with the text that it is about.
_Found = tuple[Finding, str]


@dataclass(frozen=True)
class ItemCheck:
    """The report's status is settled later, since a baseline may accept some of its findings."""

    report: ItemReport
    coverage: Coverage
    page: LinkedPage | None = None
    # The text that a finding is about, where its message does not say it all.
    subjects: Mapping[Finding, str] = field(default_factory=dict)
    links: LinkVerdict | None = None

    @property
    def has_errors(self) -> bool:
        return any(finding.is_error for finding in self.report.findings)

    def with_links(self, links: LinkVerdict) -> "ItemCheck":
        report = replace(self.report, findings=[*self.report.findings, *links.findings])
        return replace(self, report=report, links=links)


def check_item(
    tree: Tree, work: Work, *, has_changed: bool, errors_only: bool = False
) -> ItemCheck:
    """`has_changed` tells whether its files differ from what the lockfile says of them.

    With `errors_only` it has no coverage, and may lack warnings.
    """
    item = work.item
    report = plain_report(item, ItemStatus.CURRENT)
    try:
        planner = Planner(tree, work, Redo.NOTHING, is_whole=not errors_only)
        units = _as_they_stand(planner)
        found = list(_staleness(tree, work, planner, units, has_changed))
    except FileError as error:
        finding = Finding(error.kind, error.cause, error.path, error.line)
        report = replace(report, error=error.failure, findings=[finding])
        return ItemCheck(report, Coverage(files=1), subjects={finding: _both_files(tree, item)})

    state, page = planner.state, None
    found += _faults(item, state, for_memory=True)
    if isinstance(state, PageState) and not errors_only:
        found += ((one, one.message) for one in unread_findings(item, state))
    found += [(doubted_text(item, unit), unit.text or "") for unit in state.units if unit.doubt]
    if isinstance(state, PageState) and planner.files.target:
        page = LinkedPage.of(item, state)
    findings, coverage = [finding for finding, _ in found], Coverage()
    if not errors_only:
        findings += [*_terms(item, units), *_sameness(item, units)]
        units = [one.emptied() if one.id in planner.unfinished else one for one in units]
        coverage = Coverage.of_file(units)
    return ItemCheck(replace(report, findings=findings), coverage, page, dict(found))


def has_bad_human_text(tree: Tree, item: Item) -> bool:
    """Whether it is outdated or broken. A lockfile vouches only for what Dragoman wrote."""
    try:
        if not has_human_records(tree.read(item.lockfile) or b""):
            return False
        files = read_files(tree, item)
        if files.summary.outdated:
            return True
        state = files.open_unsettled()
    except FileError:
        return True
    return any(finding.is_error for finding, _ in _faults(item, state, for_memory=False))


def _both_files(tree: Tree, item: Item) -> str:
    try:
        return file_digest(tree.read(item.source)) + file_digest(tree.read(item.target))
    except FileError:
        return ""


def _as_they_stand(planner: Planner) -> list[UnitState]:
    """A text that `translate` would carry over to a changed source as it is, is current now."""
    return [
        planned if planned.id in planner.carried and planned.text == held.text else held
        for held, planned in zip(planner.state.units, planner.units, strict=True)
    ]


def _staleness(
    tree: Tree, work: Work, planner: Planner, units: Sequence[UnitState], has_changed: bool
) -> Iterator[_Found]:
    item = work.item

    def of_file(code: str, message: str) -> _Found:
        return Finding(code, message, item.source), file_digest(planner.files.source)

    if work.moved_from:
        yield of_file("moved", f"{work.moved_from} has yet to move to {item.target}")
        return
    if has_changed and not (work.target_digest and planner.files.target):
        yield of_file("missing", f"{item.target} is missing")
        return
    stale = [
        unit
        for unit in units
        if planner.step(unit) is Step.TRANSLATE or (unit.text and unit.is_outdated)
    ]
    if (late := [unit for unit in stale if planner.is_late(unit)]) or planner.broken:
        yield from ((_late_unit(item, unit), unit.digest) for unit in late)
        # A broken text is reported with its fault.
        stale = [u for u in stale if not (planner.is_late(u) or u.id in planner.broken)]
        work = replace(work, only=[unit.id for unit in stale])
    yield from ((_stale_unit(item, unit), unit.digest) for unit in stale)
    if has_changed and all(unit.record and unit.record.is_unconfirmed for unit in stale):
        # Unconfirmed text is only a warning, which must not hide a block that moved or left.
        kept = replace(work, item=replace(item, keep_human_edits=True)) if stale else work
        assembly = assemble_item(tree, kept, {}, Redo.NOTHING)
        if not isinstance(assembly, Assembly) or item.target in assembly.changes:
            if work.is_for_links:
                yield _stale_links(planner.files), ""
            else:
                yield of_file("stale", f"{item.shown_target} has yet to follow this file")


def _stale_links(files: Files) -> Finding:
    """An upgrade alone fails no check: what an earlier release left broken is found anyway."""
    message = "its links or anchors have yet to be adjusted; `dragoman translate` does that"
    return Finding("stale", message, files.item.target, is_error=bool(files.summary.links))


def _late_unit(item: Item, unit: UnitState) -> Finding:
    """An upgrade alone fails no check."""
    message = (
        f"“{unit.label}” has text that an earlier release left untranslated in "
        f"{item.shown_target}; `dragoman translate` adds it"
    )
    return Finding("missing", message, item.source, unit.line, is_error=False)


def _stale_unit(item: Item, unit: UnitState) -> Finding:
    if unit.record is None or not unit.record.is_outdated:
        code, cause = "missing", "is not translated"
    elif unit.record.is_unconfirmed:
        return unconfirmed_text(item, unit)
    elif unit.record.is_human:
        return replace(outdated_text(item, unit), is_error=True)
    else:
        code, cause = "stale", "changed since it was translated"
    return Finding(code, f"“{unit.label}” {cause} in {item.shown_target}", item.source, unit.line)


def _faults(item: Item, state: ItemState, *, for_memory: bool) -> list[_Found]:
    """Of the texts that are up to date."""
    if isinstance(state, PageState):
        findings = list(structure_findings(item, state))
        rows = {row.line: row.digest for row in state.target.rows} if findings else {}
        # The line of a missing block is only that of its neighbour.
        return [
            (one, "" if one.code == "block-missing" else rows.get(one.line or 0, ""))
            for one in findings
        ]
    assert isinstance(state, CatalogState)
    catalog, found, faulty = state.catalog, [], set()
    for unit, held in zip(catalog.units, state.units, strict=True):
        if held.is_settled and (text := catalog.values.get(unit.key)) is not None:
            for finding in catalog.check(unit, text):
                found.append((finding, held.digest + text))
                faulty.add(unit.key)
    remember_sound_keys(item, state, faulty, for_memory=for_memory)
    return found + [(state.describe_left_over(key), "") for key in state.left_over]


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
    elif is_filled_in(item, (text for source, text in settled if source == text)):
        message = "several of its sentences are the same as its source's"
        yield Finding("untranslated", message, item.target, is_error=False)
