"""Decides for each unit of an item whether it stays, is copied, or goes to the model."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import Enum, auto
from functools import cache, partial

from dragoman.formats.file_digests import target_file_digest
from dragoman.formats.registry import format_of
from dragoman.model.failures import FileError
from dragoman.model.locales import same_locale
from dragoman.model.plans import Need, Plan, Redo, Work, need_id
from dragoman.model.records import Author, Record, unit_digest
from dragoman.model.units import READING, Unit
from dragoman.repository.tree import Tree
from dragoman.state.catalogs import CatalogState
from dragoman.state.contexts import Contexts
from dragoman.state.files import Files, starting_files
from dragoman.state.item_state import UnitState
from dragoman.state.kept_words import KeptWords
from dragoman.state.lockfile import settings_digest
from dragoman.state.pages.carrying import Carrier
from dragoman.state.pages.earlier_phrases import is_too_long_to_repeat
from dragoman.state.pages.old_text import OldText
from dragoman.state.pages.parts import Part, reworded_parts, unread_parts
from dragoman.state.pages.rereading import was_misread
from dragoman.state.pages.spreads import is_left_open
from dragoman.state.pages.state import PageState
from dragoman.state.pages.verbatim import merge_lines
from dragoman.state.recasing import past_recasing
from dragoman.state.source_sentences import translated_part


class Step(Enum):
    KEEP = auto()
    COPY = auto()
    TRANSLATE = auto()
    # It needs a translation, which is not this session's to make.
    LEAVE = auto()


class Planner:
    def __init__(self, tree: Tree, work: Work, redo: Redo, *, is_whole: bool = True) -> None:
        """Unless it `is_whole`, it may lack units that are sure to stay."""
        self._item, self._redo = work.item, redo
        self.files = starting_files(tree, work)
        seen = target_file_digest(work.item, tree.read(work.item.target))
        self.overwrites = redo is Redo.FORCE and seen == work.target_digest
        if self.overwrites and not _is_catalog_to_fill(self.files):
            self.files = replace(self.files, target=None, lockfile=None)
        may_skip = redo is Redo.NOTHING and not is_whole
        self.state = self.files.open_unsettled(work.returning) if may_skip else self.files.open()
        # The state's units, with the texts that return to them.
        self.units = [_with_returning(unit, work) for unit in self.state.units]
        self._only = None if work.only is None else frozenset(work.only)
        sound = self.state.sound if isinstance(self.state, CatalogState) else None
        self._kept_words = KeptWords(self.units, sound.human_texts() if sound else ())
        locale = self.files.summary.locale
        self._is_other_locale = bool(locale) and not same_locale(locale, work.item.locale)
        # The ids of those whose text follows a change of its source that left the words alone.
        self.carried: set[str] = set()
        # And of those in which an earlier release left some prose untranslated.
        self.unfinished: set[str] = set()
        # And of those whose text, a model's, the checks of this release or syntax call broken.
        self.broken: set[str] = set()
        # By id, for those of which only a part goes to the model.
        self._parts: dict[str, Part] = {}
        # And for the other outdated ones of a page.
        self._old_texts: dict[str, OldText] = {}
        if isinstance(self.state, PageState):
            self._narrow(self.state, work.earlier_sources)
        elif isinstance(self.state, CatalogState) and not self.overwrites:
            # A text that returns from history has yet to be looked at in this way.
            self.units = list(map(past_recasing, self.units))
            self.broken = _broken_machine_texts(self.files, self.state)
            written = (unit.id for unit in self.units if self._is_written(unit))
            self.state.shifts.refuse_to_write(written)

    def step(self, unit: UnitState) -> Step:
        if unit.record and not self.overwrites and self._stands(unit, unit.record):
            return Step.KEEP
        if not unit.prose:
            return Step.COPY
        return Step.TRANSLATE if self._may_send(unit) else Step.LEAVE

    def needs(self, unit: UnitState) -> list[Need]:
        """One for each phrase of a unit that is to be translated."""
        if unit.prose is None:
            return []
        whole = unit.whole_text if self.updates(unit) else ""
        phrases, label, needs = unit.prose.phrases, unit.label, []
        if whole and (old := self._old_texts.get(unit.id)):
            texts = old.by_phrase(unit.prose)
        else:
            texts = [translated_part(self._item, unit, whole)] * len(phrases)
        was_human, is_long = self.updates_human_text(unit), is_too_long_to_repeat(unit.prose, whole)
        for phrase, previous in zip(phrases, texts, strict=True):
            is_human = was_human and bool(previous or not whole)
            # A finished reply is filed under the text as it stands, however that is shown.
            filed = (previous, is_human) if is_long else (whole, was_human)
            name, marked = need_id(phrase, *filed), self._kept_words.marked(phrase)
            needs.append(Need(name, marked, label, unit.line, previous, is_human))
        return needs

    def updates_human_text(self, unit: UnitState) -> bool:
        return unit.record is not None and unit.record.is_human and self.updates(unit)

    def updates(self, unit: UnitState) -> bool:
        """Whether the unit's new text is to be made from its old one."""
        record = unit.record
        if record is None or self.overwrites or record.author is Author.COPY:
            return False
        return record.is_outdated and (record.is_human or not self._is_redone(record))

    def compose(self, unit: UnitState, replies: Sequence[str]) -> str:
        """Given a checked reply to each of the unit's needs."""
        assert unit.prose
        if part := self._parts.get(unit.id):
            return part.compose(replies)
        text = self.state.compose(unit.prose, replies)
        old = self._old_texts.get(unit.id)
        return old.in_update(text) if old and self.updates(unit) else text

    def _narrow(self, state: PageState, earlier_sources: Mapping[str, str]) -> None:
        """Of a block that needs work, all that can stays as it is."""
        summary = self.files.summary
        carrier = cache(partial(Carrier, self._item, state.source, state.target, summary.links))
        is_reread = summary.reading < READING
        # On a page that is all people's, what they left in the source's language is their choice.
        finishes_human_text = (
            is_reread
            and not self._item.keep_human_edits
            and any(unit.author in (Author.MACHINE, Author.REVISED) for unit in self.units)
        )
        for index, unit in enumerate(self.units):
            record = unit.record
            if unit.is_borrowed and is_left_open(unit.text or "", unit.source):
                # Its closing tag stays where the text came from.
                self.units[index] = unit.emptied()
                continue
            if not (record and (record.made_for or is_reread) and unit.text):
                continue
            if unit.is_code and record.is_human and record.made_for:
                part = reworded_parts(state, unit, record)
                is_allowed = not self._item.keep_human_edits and self._may_send(unit)
                self._put(index, part if is_allowed else None)
                continue
            source, target = state.cells(index)
            if record.made_for:
                earlier = earlier_sources.get(record.made_for)
                old = OldText(self._item, state, unit, source, target, earlier, summary.links)
                self._old_texts[unit.id] = old
            if not (unit.prose and target) or unit.is_borrowed:
                continue
            is_old_reply = is_reread and record.author is Author.MACHINE and not record.made_for
            if is_old_reply and was_misread(source.block, target.block):
                self.unfinished.add(unit.id)
                continue
            is_edited = record.is_human and finishes_human_text and not record.made_for
            if is_edited or (record.author is Author.MACHINE and is_reread):
                part = unread_parts(state, source, target, summary.reading)
                if part and not record.made_for and (is_edited or not self._is_redone(record)):
                    self._put(index, part)
                    self.unfinished.add(unit.id)
                if part:
                    continue
            if record.has_known_past and (text := carrier().carried(source, target, record)):
                lines = source.line_digests if unit.is_code else ""
                self.units[index] = unit._replace(
                    text=text, record=record._replace(made_for="", lines=lines)
                )
                self.carried.add(unit.id)

    def _put(self, index: int, part: Part | None) -> None:
        unit = self.units[index]
        self.units[index] = unit._replace(
            prose=part and Unit("", unit.source, unit.line, part.phrases)
        )
        self._parts |= {unit.id: part} if part else {}

    def is_late(self, unit: UnitState) -> bool:
        """Whether it lacks only what the release that wrote it did not take for prose."""
        if unit.author is Author.COPY and unit.prose and not unit.is_outdated:
            return all(phrase.since > self.files.summary.reading for phrase in unit.prose.phrases)
        return unit.id in self.unfinished

    def _is_written(self, unit: UnitState) -> bool:
        step = self.step(unit)
        return step is Step.TRANSLATE or (step is Step.COPY and unit.text != unit.source)

    def _may_send(self, unit: UnitState) -> bool:
        return self._only is None or unit.id in self._only

    def _stands(self, unit: UnitState, record: Record) -> bool:
        if unit.id in self.unfinished or unit.id in self.broken:
            return False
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


def _broken_machine_texts(files: Files, state: CatalogState) -> set[str]:
    """Under the same release and settings, each passed these checks when it was written."""
    summary, catalog = files.summary, state.catalog
    is_reread = summary.reading < format_of(files.item.source).reading
    if not files.lockfile or not (is_reread or summary.settings != settings_digest(files.item)):
        return set()
    return {
        unit.id
        for unit in state.units
        if unit.author is Author.MACHINE and unit.is_settled and unit.prose and unit.text
        if any(finding.is_error for finding in catalog.check(unit.prose, unit.text))
    }


def _is_catalog_to_fill(files: Files) -> bool:
    """Even when all its values are replaced, a catalog keeps its header and comments."""
    try:
        return format_of(files.item.source).has_keys and bool(files.open_catalog())
    except FileError:
        return False


def plan_item(tree: Tree, work: Work, redo: Redo) -> Plan:
    """Raises `FileError` where the source or the target cannot be read, or not be matched."""
    planner = Planner(tree, work, redo, is_whole=False)
    needs: dict[str, Need] = {}
    plan, contexts = Plan([]), Contexts(planner.state)
    # Whoever deleted a key's value wants another, not a copy of it from elsewhere.
    lockfile = planner.files.lockfile
    recorded = {(key.key, key.record.source) for key in lockfile.keys} if lockfile else set()
    for unit in planner.units:
        step = planner.step(unit)
        if step is Step.TRANSLATE and unit.prose:
            is_long = is_too_long_to_repeat(unit.prose, unit.whole_text)
            for need, context in zip(planner.needs(unit), contexts.of(unit.prose), strict=True):
                needs.setdefault(need.id, contexts.described(need, unit.prose))
                if unit.text is not None or (unit_digest(unit.id), unit.digest) not in recorded:
                    plan.contexts.setdefault(need.id, context)
                # The earlier source is the whole unit's, and too long to go with many phrases.
                if (
                    need.previous_is_human
                    and not is_long
                    and unit.written_for
                    and not unit.is_fuzzy
                ):
                    plan.written_for[need.id] = unit.written_for
        elif step is Step.KEEP and unit.prose and unit.text and unit.is_settled:
            plan.settled.append((unit.line, unit.source, unit.text))
    return replace(plan, needs=list(needs.values()))
