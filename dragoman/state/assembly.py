"""Puts an item's new translations together with all that stays, into a target and a lockfile."""

from collections.abc import Iterator, Mapping, Sequence

from dragoman.config.glossary.matching import TermMatcher
from dragoman.formats.registry import format_of
from dragoman.model.doubts import Doubt, Judge
from dragoman.model.failures import FileError, Finding
from dragoman.model.items import Item, lockfile_of
from dragoman.model.plans import Assembly, Incomplete, Redo, Rejection, Replacement, Work
from dragoman.model.records import Author, Record, file_digest
from dragoman.model.units import READING, Phrase
from dragoman.repository.tree import Tree
from dragoman.state.copies import changes_language, is_mostly_source
from dragoman.state.files import changes_for
from dragoman.state.findings import broken_terms, doubted_text, outdated_text
from dragoman.state.item_state import NewText, UnitState, Written, has_words
from dragoman.state.pages.lines import lacks_closing_fence, line_digests
from dragoman.state.pages.notices import notices
from dragoman.state.pages.relinking import Relinker
from dragoman.state.pages.state import PageState
from dragoman.state.pages.verbatim import merge_lines
from dragoman.state.pages.writing import misfit
from dragoman.state.planning import Planner, Step


def assemble_item(
    tree: Tree, work: Work, translations: Mapping[str, str], redo: Redo, judge: Judge | None = None
) -> Assembly | Rejection | Incomplete:
    """Reads the tree afresh, so a target that was edited since the plan is merged, not overwritten.

    New text that `judge` doubts is recorded so. Raises `FileError` for a fault that no other
    translation would mend.
    """
    planner = Planner(tree, work, redo, is_whole=False)
    assembler = _Assembler(tree, planner, translations, judge)
    if rejection := assembler.fill():
        return rejection
    try:
        written = assembler.write()
    except FileError as error:
        assembler.refuse_if_beyond_repair()
        return Rejection(error.failure)
    outdated = list(assembler.outdated())
    reading = READING if assembler.relinker else format_of(work.item.source).reading
    lock = assembler.files.lock(
        written.target,
        written.lockfile,
        is_complete=not assembler.left,
        outdated=len(outdated),
        links=assembler.relinker.record if assembler.relinker else "",
        reading=0 if assembler.left and planner.files.lockfile else reading,
    )
    changes = changes_for(tree, work.item, written.target, lock) | _vacated(tree, work)
    findings = [*written.findings, *outdated, *_warnings(work.item, assembler.translated)]
    findings += [*assembler.doubted(), *_left_out(work.item, assembler.units)]
    findings += planner.state.guesses()
    if assembler.relinker and planner.files.target is None:
        findings += notices(tree, work.item, planner.files.source)
    return Assembly(changes, findings, assembler.replacements)


class _Assembler:
    def __init__(
        self, tree: Tree, planner: Planner, translations: Mapping[str, str], judge: Judge | None
    ) -> None:
        self._planner, self._translations, self._judge = planner, translations, judge
        self._doubts: dict[str, Doubt] = {}
        self.files, self._state = planner.files, planner.state
        self.units = planner.units
        self._recipe = self.files.item.recipe
        self._texts: list[NewText] = []
        self.relinker = None
        if isinstance(self._state, PageState):
            self.relinker = Relinker(tree, self.files.item, self._state, self.files.summary.links)
        self.translated: list[tuple[UnitState, list[str]]] = []
        self.replacements: list[Replacement] = []
        # The ids of the units that still need a translation.
        self.left: set[str] = set()

    def fill(self) -> Rejection | Incomplete | None:
        faults, blamed = [], []
        for unit, held in zip(self.units, self._state.units, strict=True):
            step = self._planner.step(unit)
            if step is Step.KEEP and unit.record:
                self._texts.append(self._keep(unit, unit.record, held))
            elif step is Step.LEAVE:
                self._texts.append(self._leave(unit))
            elif unit.prose is None:
                self._texts.append(self._copy(unit, held))
            else:
                needs = self._planner.needs(unit)
                ids = [need.id for need in needs]
                if any(name not in self._translations for name in ids):
                    return Incomplete()
                replies = [self._translations[name] for name in ids]
                self._note_doubt(unit, [need.phrase for need in needs], replies)
                try:
                    self._texts.append(self._adopt(unit, self._planner.compose(unit, replies)))
                    self.translated.append((unit, replies))
                except FileError as error:
                    faults.append(error.failure)
                    blamed += ids
        return Rejection(faults[0], list(dict.fromkeys(blamed))) if faults else None

    def write(self) -> Written:
        files, item = self.files, self.files.item
        is_adopted = files.lockfile is None and not format_of(item.source).has_keys
        texts = self.relinker.relinked(self._texts) if self.relinker else self._texts
        is_as_it_is = not self.translated and all(
            unit.text in (new.text, relinked.text) and not unit.is_borrowed
            for unit, new, relinked in zip(self.units, self._texts, texts, strict=True)
        )
        if files.target and is_as_it_is and (files.has_same_source or is_adopted):
            if self.relinker:
                return self.relinker.amended(texts)
            return Written(files.target, self._state.observed())
        return self._state.write(texts)

    def refuse_if_beyond_repair(self) -> None:
        """A file that fails even with its new units left untranslated is no fault of the model."""
        translated = {unit for unit, _ in self.translated}
        pairs = zip(self.units, self._texts, strict=True)
        try:
            self._state.write(
                [f._replace(text=s.source) if s in translated else f for s, f in pairs]
            )
        except FileError as error:
            file_format = format_of(self.files.item.source)
            is_misfit = not file_format.has_keys and error.kind is file_format.structure_failure
            if is_misfit and not self.files.is_machine_made:
                raise misfit(self.files.item, self._open_fence() or str(error)) from error
            raise

    def _open_fence(self) -> str:
        """As a tool leaves one that cuts a translation short."""
        rows = self._state.target.rows if isinstance(self._state, PageState) else ()
        unclosed = (row for row in rows if lacks_closing_fence(row.cells[0].block.content))
        return next((f"the code in line {row.line} has no closing fence" for row in unclosed), "")

    def outdated(self) -> Iterator[Finding]:
        for unit, new in zip(self.units, self._texts, strict=True):
            if new.record.is_outdated and new.text is not None and unit.id not in self.left:
                yield outdated_text(self.files.item, unit)

    def doubted(self) -> Iterator[Finding]:
        for unit, new in zip(self.units, self._texts, strict=True):
            if new.record.doubt and new.text is not None:
                reason = self._doubts[unit.id].reason if unit.id in self._doubts else ""
                written = unit._replace(text=new.text, record=new.record)
                yield doubted_text(self.files.item, written, reason)

    def _note_doubt(self, unit: UnitState, phrases: Sequence[Phrase], replies: list[str]) -> None:
        doubts = map(self._judge, phrases, replies) if self._judge else ()
        if doubt := next(filter(None, doubts), None):
            self._doubts[unit.id] = doubt

    def _keep(self, unit: UnitState, record: Record, held: UnitState) -> NewText:
        """`held` has the text that is in the target."""
        if held.text not in (None, unit.text) and held.record and held.record.is_human:
            if unit.id in self._planner.carried:
                return NewText(unit.text, record, held.text)
            self._report(held, unit.text or "")
        return NewText(unit.text and unit.text.removeprefix(unit.lead), record)

    def _adopt(self, unit: UnitState, text: str) -> NewText:
        doubt = self._doubts[unit.id].kind.value if unit.id in self._doubts else ""
        lines = line_digests(unit.source) if unit.is_code else ""
        if unit.record and unit.id in self._planner.unfinished:
            record = unit.record._replace(doubt=doubt or unit.record.doubt)
            if record.is_human and text != unit.text:
                recipe = record.recipe or record.origin
                record = record._replace(author=Author.REVISED, recipe=recipe)
            return NewText(text, record)
        if unit.record and self._planner.updates_human_text(unit):
            record = Record(Author.REVISED, unit.digest, "", unit.record.origin, "", lines, doubt)
            if text != unit.text or doubt:
                self._report(unit, text)
                return NewText(text, record, unit.text)
            is_own = unit.author is Author.HUMAN
            return NewText(
                text, record._replace(author=Author.HUMAN, recipe="") if is_own else record
            )
        return NewText(
            text, Record(Author.MACHINE, unit.digest, "", self._recipe, "", lines, doubt)
        )

    def _leave(self, unit: UnitState) -> NewText:
        """A catalog goes without a missing text, and a page shows the source in its place."""
        self.left.add(unit.id)
        if unit.record and not unit.is_fuzzy:
            return NewText(unit.text, unit.record)
        text = None if format_of(self.files.item.source).has_keys else unit.source
        return NewText(text, Record(Author.COPY, unit.digest, ""))

    def _copy(self, unit: UnitState, held: UnitState) -> NewText:
        text, updated = unit.source, None
        if unit.record and unit.text and self._planner.updates_human_text(unit):
            updated = unit.text
            merged = merge_lines(unit.record.lines, unit.text, unit.source)
            text = merged.text
            if not merged.is_whole and has_words(unit.text):
                self._report(unit, text)
        author = Author.COPY if text == unit.source and not held.prose else Author.HUMAN
        lines = "" if format_of(self.files.item.source).has_keys else line_digests(unit.source)
        return NewText(text, Record(author, unit.digest, "", lines=lines), updated)

    def _report(self, unit: UnitState, text: str) -> None:
        self.replacements.append(Replacement(unit.line, unit.source, unit.text or "", text))


def _vacated(tree: Tree, work: Work) -> dict[str, bytes | None]:
    """The files that a moved item leaves behind, unless they hold what it did not take along."""
    if work.moved_from is None or tree.read(work.item.lockfile) is not None:
        return {}
    old, new = tree.read(work.moved_from), tree.read(work.item.target)
    if old and new and file_digest(old) != file_digest(new):
        return {}
    paths = work.moved_from, lockfile_of(work.moved_from)
    return {path: None for path in paths if tree.read(path) is not None}


def _left_out(item: Item, units: Sequence[UnitState]) -> Iterator[Finding]:
    """A target that was cut short by accident looks just like one that a person shortened."""
    if deleted := [unit for unit in units if unit.record and unit.text is None]:
        message = f"it leaves out {len(deleted):,} of its source's blocks, from: {deleted[0].label}"
        yield Finding("block-missing", message, item.target, is_error=False)


def _warnings(item: Item, translated: Sequence[tuple[UnitState, list[str]]]) -> Iterator[Finding]:
    matcher = TermMatcher(item.glossary)
    pairs = []
    for unit, replies in translated:
        for phrase, reply in zip(unit.prose.phrases if unit.prose else (), replies, strict=True):
            pairs.append((phrase.text, reply))
            yield from broken_terms(item, matcher, unit, phrase.text, reply)
    if changes_language(item) and is_mostly_source(pairs, least=1):
        message = "most of the new text came back from the model as it was sent"
        yield Finding("untranslated", message, item.target, is_error=False)
