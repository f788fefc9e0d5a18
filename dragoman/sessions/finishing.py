"""From an item's translations to files that are whole and valid, and to what is reported."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from threading import Event

from dragoman.model.digests import digest
from dragoman.model.failures import CHANGED_MEANWHILE, Failure, FailureKind, FileError, Finding
from dragoman.model.items import Config, Item
from dragoman.model.plans import Assembly, Incomplete, Orphan, Redo, Rejection, Work
from dragoman.model.progress import ItemProgress
from dragoman.model.reports import ItemReport, ItemStatus, plain_report
from dragoman.repository.tree import AmendedTree, Changes, Tree
from dragoman.sessions.validation import run_validation
from dragoman.state.assembly import assemble_item
from dragoman.state.left_over_pages import with_fixes
from dragoman.state.orphans import remove_orphan
from dragoman.state.survey import awaiting_links
from dragoman.translation.doubting import judge_for


@dataclass
class ItemEdit:
    """Assembles and validates an item in each tree that it is given. Keeps the last result."""

    work: Work
    known: ItemProgress | None
    redo: Redo
    validation_timeout: float
    # Digest of a target that the validation command has accepted already.
    passed: str | None = None
    # What to report if a save that died before it could report has written the target already.
    earlier_report: ItemReport | None = None
    # Where the validation command runs, if not in the tree that is given.
    trusted: Tree | None = None
    result: Assembly | Rejection | Incomplete = field(default_factory=Incomplete)
    # Deleted or moved since the survey. The next session sees to its target, and to its replies.
    lacks_source: bool = False
    _closed: Event = field(default_factory=Event)

    def close(self) -> None:
        """Ends a validation command that still runs, since its thread cannot be cancelled."""
        self._closed.set()

    def changes_for(self, tree: Tree) -> Changes:
        try:
            self.result = self._finish(tree)
        except FileError as error:
            self.result = Rejection(error.failure)
            raise
        return self.result.changes if isinstance(self.result, Assembly) else {}

    @property
    def locale(self) -> str:
        return self.work.item.locale

    def report(self) -> ItemReport:
        item = self.work.item
        match self.result:
            case Rejection(failure):
                return failed_report(item, failure)
            case Incomplete():
                return failed_report(item, CHANGED_MEANWHILE)
            case Assembly() if self.lacks_source:
                gone = Finding("orphan", "it left while the session ran", item.source, None, False)
                return replace(plain_report(item, ItemStatus.SKIPPED), findings=[gone])
            case Assembly(changes) if self.earlier_report and item.target not in changes:
                return self.earlier_report
            case Assembly(changes, findings, replacements):
                # An attempt that saved and then died leaves the next one nothing to change.
                is_new = item.target in changes or bool(self.known and self.known.validated)
                report = plain_report(item, ItemStatus.TRANSLATED if is_new else ItemStatus.CURRENT)
                reused = self.known.reused if self.known else 0
                return replace(report, findings=findings, replacements=replacements, reused=reused)

    def _finish(self, tree: Tree) -> Assembly | Rejection | Incomplete:
        known = self.known or ItemProgress("", 0.0)
        item = replace(self.work.item, made_under=known.recipe)
        work = replace(self.work, item=item)
        self.lacks_source = tree.read(item.source) is None
        if self.lacks_source:
            return Assembly({})
        assembly = assemble_item(tree, work, known.validated, self.redo, judge_for(item))
        if not isinstance(assembly, Assembly) or item.validation is None:
            return assembly
        if item.target not in assembly.changes or target_digest(item, assembly) == self.passed:
            return assembly
        timeout, stop = self.validation_timeout, self._closed
        place, changes = tree, assembly.changes
        if self.trusted:
            place, changes = self.trusted, {item.source: tree.read(item.source), **changes}
        reason = run_validation(place, item, item.validation, changes, timeout, stop)
        if reason is None:
            self.passed = target_digest(item, assembly)
            return assembly
        return Rejection(Failure(FailureKind.VALIDATION_COMMAND, reason))


@dataclass
class OrphanEdit:
    """Removes an orphan from each tree that it is given, and keeps the latest result."""

    orphan: Orphan
    is_gone: bool = False

    def changes_for(self, tree: Tree) -> Changes:
        removal = remove_orphan(tree, self.orphan)
        # An attempt that saved and then died leaves the next one nothing to remove.
        self.is_gone = bool(removal) or tree.read(self.orphan.target) is None
        return with_fixes(tree, self.orphan) if self.orphan.fixes else removal

    @property
    def locale(self) -> str:
        return self.orphan.locale

    def report(self) -> ItemReport:
        orphan = self.orphan
        return plain_report(orphan, ItemStatus.REMOVED) if self.is_gone else kept_report(orphan)


@dataclass
class BatchEdit:
    """Several edits as one, and after them the links of any page that they concern."""

    edits: Sequence[ItemEdit | OrphanEdit]
    # None leaves links for later.
    config: Config | None
    validation_timeout: float
    trusted: Tree | None = None
    relinked: list[ItemEdit] = field(default_factory=list)

    def close(self) -> None:
        for edit in (*self.edits, *self.relinked):
            if isinstance(edit, ItemEdit):
                edit.close()

    def changes_for(self, tree: Tree) -> Changes:
        changes = changes_for_all(tree, self.edits)
        if self.config is None:
            return changes
        amended = AmendedTree(tree, changes)
        found = link_edits(amended, self.config, self.validation_timeout)
        self.relinked = [replace(edit, trusted=self.trusted) for edit in found]
        return {**changes, **changes_for_all(amended, self.relinked)}


def changes_for_all(tree: Tree, edits: Sequence[ItemEdit | OrphanEdit]) -> Changes:
    """Each edit sees what those before it changed, since items may share a target."""
    changes: dict[str, bytes | None] = {}
    for edit in edits:
        # Its report has the fault, and the others are saved all the same.
        with suppress(FileError):
            changes.update(edit.changes_for(AmendedTree(tree, changes)))
    return changes


def link_edits(tree: Tree, config: Config, timeout: float) -> list[ItemEdit]:
    """For the end of a run: a page links to a translation only once that has been written."""
    return [ItemEdit(work, None, Redo.NOTHING, timeout) for work in awaiting_links(tree, config)]


def link_news(earlier: Iterable[ItemReport], relinked: Iterable[ItemReport]) -> list[ItemReport]:
    """The reports of `link_edits` that tell more than the run has told of their items."""
    told = {one.target for one in earlier if one.error or one.status is ItemStatus.TRANSLATED}
    return [
        one
        for one in relinked
        if one.error or (one.status is ItemStatus.TRANSLATED and one.target not in told)
    ]


def target_digest(item: Item, assembly: Assembly) -> str:
    return digest(assembly.changes.get(item.target) or b"")


def after_rejection(progress: ItemProgress, rejection: Rejection, attempts: int) -> ItemProgress:
    """The patch that withdraws what was to blame. It has a `rejection` if a repair is to follow."""
    blamed = rejection.need_ids or progress.translations
    patch = progress.patch(dict.fromkeys(blamed))
    if progress.translations.keys() & blamed and progress.repairs < attempts:
        return replace(patch, repairs=progress.repairs + 1, rejection=rejection.failure.message)
    return replace(patch, repairs=0, rejection="")


def failed_report(item: Item, failure: Failure) -> ItemReport:
    is_left_alone = failure.kind is FailureKind.TARGET_UNALIGNED
    status = ItemStatus.SKIPPED if is_left_alone else ItemStatus.FAILED
    return replace(plain_report(item, status), error=failure)


def kept_report(orphan: Orphan) -> ItemReport:
    reason = orphan.reason or "it changed while the session ran"
    kept = Finding("orphan", reason, orphan.target, is_error=False)
    return replace(plain_report(orphan, ItemStatus.SKIPPED), findings=[kept])
