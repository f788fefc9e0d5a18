"""Puts an item's new translations together with all that stays, into a target and a lockfile."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from dragoman.config.glossary.matching import TermMatcher
from dragoman.formats.registry import format_of
from dragoman.model.failures import FileError, Finding
from dragoman.model.items import Item, lockfile_of
from dragoman.model.plans import Assembly, Incomplete, Redo, Rejection, Replacement, Work
from dragoman.model.records import Author, Record, file_digest
from dragoman.repository.tree import Tree
from dragoman.state.files import changes_for
from dragoman.state.pages.verbatim import line_digests, merge_lines
from dragoman.state.pages.writing import misfit
from dragoman.state.planning import Planner, Step
from dragoman.state.remarks import broken_terms, outdated_text
from dragoman.state.slots import (
    Filling,
    Slot,
    Written,
    changes_language,
    has_words,
    is_mostly_source,
)


def assemble_item(
    tree: Tree, work: Work, translations: Mapping[str, str], redo: Redo
) -> Assembly | Rejection | Incomplete:
    """Reads the tree afresh, so a target that was edited since the plan is merged, not overwritten.

    Raises `FileError` for a fault that no other translation would mend.
    """
    assembler = _Assembler(Planner(tree, work, redo), translations)
    if rejection := assembler.fill():
        return rejection
    try:
        written = assembler.write()
    except FileError as error:
        assembler.refuse_if_beyond_repair()
        return Rejection(error.failure)
    outdated = list(assembler.outdated())
    lock = assembler.files.lock(
        written.target, written.lockfile, is_complete=True, outdated=len(outdated)
    )
    changes = changes_for(tree, work.item, written.target, lock) | _vacated(tree, work)
    findings = [*written.findings, *outdated, *_remarks(work.item, assembler.translated)]
    findings += _left_out(work.item, assembler.slots)
    return Assembly(changes, findings, assembler.replacements)


class _Assembler:
    def __init__(self, planner: Planner, translations: Mapping[str, str]) -> None:
        self._planner, self._translations = planner, translations
        self.files, self._state = planner.files, planner.state
        self.slots = planner.state.slots
        self._recipe = self.files.item.recipe
        self._fillings: list[Filling] = []
        self.translated: list[tuple[Slot, list[str]]] = []
        self.replacements: list[Replacement] = []

    def fill(self) -> Rejection | Incomplete | None:
        faults, blamed = [], []
        for slot in self.slots:
            if self._planner.step(slot) is Step.KEEP and slot.record:
                self._fillings.append(Filling(slot.text, slot.record))
            elif slot.unit is None:
                self._fillings.append(self._copy(slot))
            else:
                ids = [need.id for need in self._planner.needs(slot)]
                if any(name not in self._translations for name in ids):
                    return Incomplete()
                replies = [self._translations[name] for name in ids]
                try:
                    self._fillings.append(
                        self._adopt(slot, self._state.compose(slot.unit, replies))
                    )
                    self.translated.append((slot, replies))
                except FileError as error:
                    faults.append(error.failure)
                    blamed += ids
        return Rejection(faults[0], list(dict.fromkeys(blamed))) if faults else None

    def write(self) -> Written:
        files, item = self.files, self.files.item
        is_adopted = (
            files.lockfile is None and not format_of(item.source).has_keys and not item.pin_anchors
        )
        is_as_it_is = not self.translated and all(
            filling.text == slot.text and not slot.is_borrowed
            for slot, filling in zip(self.slots, self._fillings, strict=True)
        )
        if files.target and is_as_it_is and (files.has_same_source or is_adopted):
            return Written(files.target, self._state.observed())
        return self._state.write(self._fillings)

    def refuse_if_beyond_repair(self) -> None:
        """A file that fails even with its new units left untranslated is no fault of the model."""
        translated = {slot for slot, _ in self.translated}
        pairs = zip(self.slots, self._fillings, strict=True)
        try:
            self._state.write(
                [replace(f, text=s.source) if s in translated else f for s, f in pairs]
            )
        except FileError as error:
            file_format = format_of(self.files.item.source)
            is_misfit = not file_format.has_keys and error.kind is file_format.structure_failure
            if is_misfit and not self.files.is_machine_made:
                raise misfit(self.files.item, str(error)) from error
            raise

    def outdated(self) -> Iterator[Finding]:
        for slot, filling in zip(self.slots, self._fillings, strict=True):
            if filling.record.is_outdated and filling.text is not None:
                yield outdated_text(self.files.item, slot)

    def _adopt(self, slot: Slot, text: str) -> Filling:
        if self._is_human_update(slot):
            self._report(slot, text)
            return Filling(text, Record(Author.REVISED, slot.digest, ""))
        return Filling(text, Record(Author.MACHINE, slot.digest, "", self._recipe))

    def _copy(self, slot: Slot) -> Filling:
        text = slot.source
        if slot.record and slot.text and self._is_human_update(slot):
            text, is_whole = merge_lines(slot.record.lines, slot.text, slot.source)
            if not is_whole and has_words(slot.text):
                self._report(slot, text)
        author = Author.COPY if text == slot.source else Author.HUMAN
        lines = "" if format_of(self.files.item.source).has_keys else line_digests(slot.source)
        return Filling(text, Record(author, slot.digest, "", lines=lines))

    def _is_human_update(self, slot: Slot) -> bool:
        return slot.record is not None and slot.record.is_human and self._planner.updates(slot)

    def _report(self, slot: Slot, text: str) -> None:
        self.replacements.append(Replacement(slot.line, slot.source, slot.text or "", text))


def _vacated(tree: Tree, work: Work) -> dict[str, bytes | None]:
    """The files that a moved item leaves behind, unless they hold what it did not take along."""
    if work.moved_from is None or tree.read(work.item.lockfile) is not None:
        return {}
    old, new = tree.read(work.moved_from), tree.read(work.item.target)
    if old and new and file_digest(old) != file_digest(new):
        return {}
    paths = work.moved_from, lockfile_of(work.moved_from)
    return {path: None for path in paths if tree.read(path) is not None}


def _left_out(item: Item, slots: Sequence[Slot]) -> Iterator[Finding]:
    """A target that was cut short by accident looks just like one that a person shortened."""
    if deleted := [slot for slot in slots if slot.record and slot.text is None]:
        message = f"it leaves out {len(deleted):,} of its source's blocks, from: {deleted[0].label}"
        yield Finding("block-missing", message, item.target, is_error=False)


def _remarks(item: Item, translated: Sequence[tuple[Slot, list[str]]]) -> Iterator[Finding]:
    matcher = TermMatcher(item.glossary)
    pairs = []
    for slot, replies in translated:
        for phrase, reply in zip(slot.unit.phrases if slot.unit else (), replies, strict=True):
            pairs.append((phrase.text, reply))
            yield from broken_terms(item, matcher, slot, phrase.text, reply)
    if changes_language(item) and is_mostly_source(pairs, least=1):
        message = "most of the new text came back from the model as it was sent"
        yield Finding("untranslated", message, item.target, is_error=False)
