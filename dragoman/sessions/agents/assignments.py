"""What an agent is to translate in one item, and how its answers are checked and assembled."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile

from dragoman.config.glossary.matching import TermMatcher
from dragoman.formats.file_digests import source_file_digest, target_file_digest
from dragoman.model.batch import Batch
from dragoman.model.digests import digest
from dragoman.model.failures import FailureKind, FileError
from dragoman.model.items import Item
from dragoman.model.plans import Assembly, Need, Plan, Redo, Work
from dragoman.model.progress import ItemProgress
from dragoman.model.records import UNKNOWN_SOURCE, Record
from dragoman.repository.tree import AmendedTree, Changes, Tree
from dragoman.repository.working_tree import WorkingTree
from dragoman.sessions.finishing import ItemEdit
from dragoman.sessions.inbox import AGENT, HandedIn
from dragoman.sessions.preparing import brief_for
from dragoman.state.approving import doubted_units
from dragoman.state.catalogs import CatalogState
from dragoman.state.files import read_files
from dragoman.state.item_state import UnitState
from dragoman.state.lockfile import write_lockfile
from dragoman.state.planning import Planner, Step, plan_item
from dragoman.translation.resending import RESEND_LIMIT
from dragoman.translation.sending import check_translations


def version_of(tree: Tree, item: Item) -> str:
    """Changes with the item's source and target, and with no other locale's part of them."""
    source, target = tree.read(item.source), tree.read(item.target)
    return digest(source_file_digest(item, source), target_file_digest(item, target), length=12)


@dataclass(frozen=True)
class Assignment:
    tree: Tree
    surveyed: Work
    # Whether a person's text whose source changed is to be updated, or left outdated.
    updates_human: bool

    @property
    def item(self) -> Item:
        return self.surveyed.item

    @cached_property
    def kept_human(self) -> list[UnitState]:
        """The human text that a session would update, and that stays as it is."""
        if self.updates_human:
            return []
        usual = Planner(self.tree, self.surveyed, Redo.NOTHING)
        outdated = [u for u in usual.units if u.record and u.record.is_human and u.is_outdated]
        if not outdated:
            return []
        keeping = Planner(self.tree, _keeping_human(self.surveyed), Redo.NOTHING)
        return [unit for unit in outdated if usual.step(unit) is not keeping.step(unit)]

    @cached_property
    def work(self) -> Work:
        """A lockfile records that setting, so the item stays stale until its text is updated."""
        return _keeping_human(self.surveyed) if self.kept_human else self.surveyed

    @cached_property
    def plan(self) -> Plan:
        """What is stale."""
        return plan_item(self.tree, self.work, Redo.NOTHING)

    @cached_property
    def doubted(self) -> list[UnitState]:
        may_update = self.updates_human and not self.item.keep_human_edits
        return [
            unit
            for unit in doubted_units(self.tree, self.item)
            if unit.is_settled and unit.record and (may_update or not unit.record.is_human)
        ]

    @cached_property
    def whole_plan(self) -> Plan:
        """What is stale or doubted."""
        if not self.doubted:
            return self.plan
        tree = AmendedTree(self.tree, self._reopened(self.doubted))
        return plan_item(tree, self.work, Redo.NOTHING)

    @cached_property
    def doubts(self) -> dict[str, str]:
        """By need id, the kind of doubt about the text that it would replace."""
        return {need.id: unit.doubt for unit in self.doubted for need in self._needs_of[unit.id]}

    def take(
        self,
        texts: Mapping[str, str],
        held: HandedIn,
        examples: Callable[[Sequence[Need]], list[tuple[str, str]]],
    ) -> dict[str, str]:
        """Keeps those that pass a reply's checks, and gives the reason for each of the others.

        A text that is merely doubted passes once it is handed in again.
        """
        needs = [need for need in self.whole_plan.needs if need.id in texts]
        again = {
            need.id for need in needs if held.turned_down.get(need.id) == digest(texts[need.id])
        }
        first = [need for need in needs if need.id not in again]
        reasons, matcher = {}, TermMatcher(self.item.glossary)
        for batch in (
            Batch(first, examples=examples(first)),
            Batch([need for need in needs if need.id in again], resends=RESEND_LIMIT),
        ):
            terms = matcher.find(*(need.phrase.text for need in batch.needs))
            answers = [texts[need.id] for need in batch.needs]
            outcome = check_translations(brief_for(self.item), replace(batch, terms=terms), answers)
            held.translations |= outcome.accepted
            held.blamed = [name for name in held.blamed if name not in outcome.accepted]
            for name, reason in outcome.rejected.items():
                held.turned_down[name] = digest(texts[name])
                # An earlier answer must not be written in place of the one that was to mend it.
                held.translations.pop(name, None)
                way_out = ". If it is right as it is, hand in the same text again"
                reasons[name] = reason + (way_out if name in outcome.doubted else "")
        return reasons

    def edit(
        self, checkout: WorkingTree, translations: Mapping[str, str], timeout: float
    ) -> "AssignmentEdit":
        """A doubted text stays until its whole unit has another."""
        unanswered = {
            unit.record
            for unit in self.doubted
            if any(need.id not in translations for need in self._needs_of[unit.id])
        }
        reopened = self._reopened([unit for unit in self.doubted if unit.record not in unanswered])
        recipe = replace(self.item, model=AGENT).recipe
        known = ItemProgress("", 0.0, dict(translations), recipe=recipe)
        work = replace(self.work, only=self._finished_keys(reopened, translations))
        edit = ItemEdit(work, known, Redo.NOTHING, timeout)
        path = work.moved_from or self.item.target
        may_remove = self.updates_human or _is_committed(checkout, self.item, path)
        return AssignmentEdit(edit, version_of(self.tree, self.item), reopened, may_remove)

    def _finished_keys(self, reopened: Changes, translations: Collection[str]) -> list[str] | None:
        """The units of a catalog that may be written ahead of the others. None for all or nothing.

        An app cannot use half a plural, or a list with a gap.
        """
        if all(need.id in translations for need in self.plan.needs):
            return None
        planner = Planner(AmendedTree(self.tree, reopened), self.work, Redo.NOTHING)
        if not isinstance(planner.state, CatalogState):
            return None
        groups = {
            unit.key: tuple(takewhile(lambda step: isinstance(step, str), key.path))
            for key in planner.state.catalog.keys
            for unit in key.forms.values()
        }
        stale = [unit for unit in planner.units if planner.step(unit) is Step.TRANSLATE]
        unfinished = {
            groups[unit.id]
            for unit in stale
            if any(need.id not in translations for need in planner.needs(unit))
        }
        return [unit.id for unit in stale if groups[unit.id] not in unfinished] or None

    @cached_property
    def _needs_of(self) -> dict[str, list[Need]]:
        tree = AmendedTree(self.tree, self._reopened(self.doubted))
        planner, ids = Planner(tree, self.work, Redo.NOTHING), {u.id for u in self.doubted}
        return {unit.id: planner.needs(unit) for unit in planner.units if unit.id in ids}

    def _reopened(self, units: Collection[UnitState]) -> Changes:
        """A lockfile, never saved, by which these units are outdated, so that a plan has them."""
        if not units or (lockfile := read_files(self.tree, self.item).lockfile) is None:
            return {}
        chosen = {(unit.record.source, unit.record.target) for unit in units if unit.record}

        def reopen(record: Record) -> Record:
            is_chosen = record.doubt and (record.source, record.target) in chosen
            return record._replace(made_for=UNKNOWN_SOURCE) if is_chosen else record

        return {self.item.lockfile: write_lockfile(lockfile.with_records(reopen))}


@dataclass
class AssignmentEdit:
    """Changes nothing if the item's files differ from `version`, or human text would be lost."""

    edit: ItemEdit
    version: str
    reopened: Changes
    # Whether a person's text may go with its source.
    may_remove_human: bool
    is_overtaken: bool = field(default=False, init=False)

    def changes_for(self, tree: Tree) -> Changes:
        item = self.edit.work.item
        self.is_overtaken = version_of(tree, item) != self.version
        if self.is_overtaken:
            return {}
        changes = self.edit.changes_for(AmendedTree(tree, self.reopened))
        if isinstance(result := self.edit.result, Assembly) and not self.may_remove_human:
            lost = [one.message for one in result.findings if one.code == "human-text-removed"]
            if lost := lost + [f"it would replace: {one.human}" for one in result.replacements]:
                cause = (
                    "it would lose human text that no commit has. Commit the file first, or pass "
                    f"update_human if the user agrees. Among it, {lost[0]}"
                )
                raise FileError(FailureKind.PUBLICATION, item.target, None, cause)
        return changes


def _is_committed(checkout: WorkingTree, item: Item, path: str) -> bool:
    if (past := checkout.past()) is None:
        return False
    committed = past.history.tree(past.heads[0]).read(past.prefix + path)
    return target_file_digest(item, committed) == target_file_digest(item, checkout.read(path))


def _keeping_human(work: Work) -> Work:
    return replace(work, item=replace(work.item, keep_human_edits=True))
