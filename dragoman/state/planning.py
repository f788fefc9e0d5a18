"""Decides for each unit of an item whether it stays, is copied, or goes to the model."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import Enum, auto
from functools import cache, partial

from dragoman.formats.file_digests import target_file_digest
from dragoman.formats.registry import format_of
from dragoman.model.failures import FileError
from dragoman.model.locales import same_locale
from dragoman.model.plans import Need, Plan, Redo, Work, need_id
from dragoman.model.records import Author, Record, unit_digest
from dragoman.model.units import Phrase, Unit
from dragoman.repository.tree import Tree
from dragoman.state.contexts import Contexts
from dragoman.state.files import Files, starting_files
from dragoman.state.item_state import UnitState
from dragoman.state.kept_words import KeptWords
from dragoman.state.pages.carrying import Carrier
from dragoman.state.pages.state import PageState
from dragoman.state.pages.verbatim import merge_lines


class Step(Enum):
    KEEP = auto()
    COPY = auto()
    TRANSLATE = auto()
    # It needs a translation, which is not this session's to make.
    LEAVE = auto()


class Planner:
    def __init__(self, tree: Tree, work: Work, redo: Redo) -> None:
        self._item, self._redo = work.item, redo
        self.files = starting_files(tree, work)
        seen = target_file_digest(work.item, tree.read(work.item.target))
        self.overwrites = redo is Redo.FORCE and seen == work.target_digest
        if self.overwrites and not _is_catalog_to_fill(self.files):
            self.files = replace(self.files, target=None, lockfile=None)
        self.state = self.files.open()
        # The state's units, with the texts that return to them.
        self.units = [_with_returning(unit, work) for unit in self.state.units]
        self._only = None if work.only is None else frozenset(work.only)
        # The ids of those whose text follows a change of its source that left the words alone.
        self.carried: set[str] = set()
        # By id, for those of which only a part goes to the model.
        self._composers: dict[str, Callable[[Sequence[str]], str]] = {}
        if isinstance(self.state, PageState):
            self._narrow_changes(self.state)
        self._kept_words = KeptWords(self.units)
        locale = self.files.summary.locale
        self._is_other_locale = bool(locale) and not same_locale(locale, work.item.locale)

    def step(self, unit: UnitState) -> Step:
        if unit.record and not self.overwrites and self._stands(unit, unit.record):
            return Step.KEEP
        if not unit.prose:
            return Step.COPY
        return Step.TRANSLATE if self._only is None or unit.id in self._only else Step.LEAVE

    def needs(self, unit: UnitState) -> list[Need]:
        """One for each phrase of a unit that is to be translated."""
        previous, is_human = "", False
        if (record := unit.record) and self.updates(unit):
            previous, is_human = unit.text or "", record.is_human
        needs = []
        for phrase in unit.prose.phrases if unit.prose else ():
            name = need_id(phrase, previous, is_human)
            needs.append(
                Need(
                    name, self._kept_words.marked(phrase), unit.label, unit.line, previous, is_human
                )
            )
        return needs

    def updates(self, unit: UnitState) -> bool:
        """Whether the unit's new text is to be made from its old one."""
        record = unit.record
        if record is None or self.overwrites or record.author is Author.COPY:
            return False
        return record.is_outdated and (record.is_human or not self._is_redone(record))

    def compose(self, unit: UnitState, replies: Sequence[str]) -> str:
        """Given a checked reply to each of the unit's needs."""
        assert unit.prose
        composer = self._composers.get(unit.id)
        return composer(replies) if composer else self.state.compose(unit.prose, replies)

    def _narrow_changes(self, state: PageState) -> None:
        """What a change of a block's source did not touch stays as it is."""
        links = self.files.summary.links
        carrier = cache(partial(Carrier, self._item, state.source, state.target, links))
        for index, unit in enumerate(self.units):
            if not (record := unit.record) or not record.made_for or not unit.text:
                continue
            if unit.is_code and record.is_human:
                self.units[index] = self._with_comments(unit, record, unit.text)
                continue
            source, target = state.cells(index)
            may_carry = unit.prose and record.has_known_past and not unit.is_borrowed
            if may_carry and target and (text := carrier().carried(source, target, record)):
                self.units[index] = unit._replace(text=text, record=record._replace(made_for=""))
                self.carried.add(unit.id)

    def _with_comments(self, unit: UnitState, record: Record, text: str) -> UnitState:
        """Where a person had translated the comments of code, a model does the reworded ones."""
        is_allowed = not self._item.keep_human_edits and (
            self._only is None or unit.id in self._only
        )
        merged = merge_lines(record.lines, text, unit.source)
        if not (is_allowed and merged.comments):
            return unit._replace(prose=None)
        phrases = tuple(Phrase(words, note="A comment in code") for words, _ in merged.comments)
        self._composers[unit.id] = merged.translated
        return unit._replace(prose=Unit("", unit.source, unit.line, phrases))

    def _stands(self, unit: UnitState, record: Record) -> bool:
        if record.is_human:
            if not record.is_outdated or unit.text is None:
                return True
            can_merge = (
                not unit.prose and merge_lines(record.lines, unit.text, unit.source).is_whole
            )
            return self._item.keep_human_edits and not can_merge
        is_translation = record.author is Author.MACHINE and unit.prose is not None
        return is_translation and not record.is_outdated and not self._is_redone(record)

    def _is_redone(self, record: Record) -> bool:
        is_refreshed = self._redo is Redo.REFRESH and record.recipe != self._item.recipe
        return is_refreshed or self._redo is Redo.FORCE or self._is_other_locale


def _with_returning(unit: UnitState, work: Work) -> UnitState:
    """Unless a person has written the unit's text since the survey."""
    old = work.returning.get(unit.id)
    if old is None or old.record.source != unit.digest:
        return unit
    is_expected = old.replaces and unit.record and unit.record.target == old.replaces
    if unit.author is Author.HUMAN and not is_expected:
        return unit
    return unit.borrowing(old.text, old.record, unit.previous_id)


def _is_catalog_to_fill(files: Files) -> bool:
    """Even when all its values are replaced, a catalog keeps its header and comments."""
    try:
        return format_of(files.item.source).has_keys and bool(files.open_catalog())
    except FileError:
        return False


def plan_item(tree: Tree, work: Work, redo: Redo) -> Plan:
    """Raises `FileError` where the source or the target cannot be read, or not be matched."""
    planner = Planner(tree, work, redo)
    needs: dict[str, Need] = {}
    plan, contexts = Plan([]), Contexts(planner.state)
    # Whoever deleted a key's value wants another, not a copy of it from elsewhere.
    lockfile = planner.files.lockfile
    recorded = {(key.key, key.record.source) for key in lockfile.keys} if lockfile else set()
    for unit in planner.units:
        step = planner.step(unit)
        if step is Step.TRANSLATE and unit.prose:
            for need, context in zip(planner.needs(unit), contexts.of(unit.prose), strict=True):
                needs.setdefault(need.id, contexts.described(need, unit.prose))
                if unit.text is not None or (unit_digest(unit.id), unit.digest) not in recorded:
                    plan.contexts.setdefault(need.id, context)
                if need.previous_is_human and unit.written_for and not unit.is_fuzzy:
                    plan.written_for[need.id] = unit.written_for
        elif step is Step.KEEP and unit.prose and unit.text and unit.is_settled:
            plan.settled.append((unit.line, unit.source, unit.text))
    return replace(plan, needs=list(needs.values()))
