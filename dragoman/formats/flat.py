"""The base for a catalog that is a run of entries. A subclass only parses and spells them."""

from abc import abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import ClassVar, Generic, TypeVar, cast

from dragoman.formats.entries import Changes, EntryCatalog, FlatEntry, Span, in_order
from dragoman.formats.registry import format_of
from dragoman.formats.text import Edit, TextFile, splice
from dragoman.model.failures import FailureKind
from dragoman.model.items import Item

File = TypeVar("File", bound=TextFile)


class FlatCatalog(EntryCatalog, Generic[File]):
    # What `parse` is given.
    file_type: ClassVar[type[TextFile]] = TextFile
    # Whether the platform takes the last of two entries with one name. Otherwise they are refused.
    last_entry_wins = False

    @abstractmethod
    def parse(self, file: File, *, is_source: bool) -> Iterable[FlatEntry]:
        """The entries in order. Raises `file.error` for what is not valid."""

    @abstractmethod
    def spell_value(self, text: str, source: FlatEntry) -> str:
        """The text with the file's quotes and escapes."""

    def spell_body(self, forms: Mapping[str, str], source: FlatEntry) -> str:
        """A finished entry's body, given what `spell_value` made of each form."""
        return forms[""]

    def spell_stand_in(self, text: str, source: FlatEntry) -> str:
        """The source's text, where an app needs a value that has no translation yet.

        That is a group's member, or `other` in a plural with layouts. `parse` reads it as "".
        """
        return self.spell_value("", source)

    def add_first_entries(self, file: File, entries: str) -> Edit:
        """For a target that has none, where they may belong before a closing tag."""
        return Edit(len(file.text), len(file.text), self._line_break_at(len(file.text)) + entries)

    def retarget(self, source: File) -> Iterable[Edit]:
        """What a new target has in place of the source's header, such as its own locale."""
        return ()

    def amend(self, held: FlatEntry, forms: Mapping[str, str]) -> Iterable[Edit]:
        """What else changes in a target's entry whose values become these texts."""
        return ()

    def __init__(self, item: Item, source: bytes, target: bytes | None) -> None:
        super().__init__(item, format_of(item.source, source).syntax)
        self._source = self._open(FailureKind.SOURCE_READ, item.source, source)
        entries = self._entries(self._source, is_source=True)
        self._wanted = {entry.name: entry for entry in entries}
        # In a new target, where each entry goes: among the comments that surround it in the source.
        self._places: dict[str, int] = {}
        self._is_new = target is None
        if target is None:
            target = self._source.encode(self._without(entries))
        self._target = self._open(FailureKind.TARGET_READ, item.target, target)
        if self._is_new:
            self._target.newline = self._source.newline
        self._held = self._entries(self._target, is_source=False)
        self._choose_syntax(entries)
        for entry in self._wanted.values():
            self._read_source(self._source, entry)
        for name, entry in {entry.name: entry for entry in self._held}.items():
            self._read_target(self._target, entry, self._wanted.get(name))

    def write(self, values: Mapping[str, str], drop: Collection[str] = ()) -> bytes:
        changes = self._with_copies(self._wanted.values(), {**dict.fromkeys(drop, ""), **values})
        text = splice(self._target.text, self._edits(self._wanted.values(), self._held, changes))
        if self._is_new and not self._source.text.endswith(self._target.newline):
            text = text.removesuffix(self._target.newline)
        data = self._target.encode(text)
        file = self._open(FailureKind.CATALOG_STRUCTURE, self.item.target, data)
        written = {
            self._unit_key(leaf.name, category): value.text
            for entry in self._entries(file, is_source=False)
            for leaf in entry.leaves()
            for category, value in leaf.forms.items()
            if not leaf.is_draft
        }
        self._confirm(values, written)
        return data

    def _open(self, kind: FailureKind, path: str, data: bytes) -> File:
        return cast(File, self.file_type(kind, path, data))

    def _entries(self, file: File, *, is_source: bool) -> list[FlatEntry]:
        file.refuse_conflict()
        entries = list(self.parse(file, is_source=is_source))
        firsts: dict[str, FlatEntry] = {}
        for entry in () if self.last_entry_wins else entries:
            if (first := firsts.setdefault(entry.name, entry)) is not entry:
                cause = f"{entry.name} is already defined on line {file.line_at(first.body[0])}"
                raise file.error(entry.body[0], cause)
        return entries

    def _without(self, entries: list[FlatEntry]) -> str:
        """The source as a new target. Notes the place of each entry in it."""
        names = {Edit(*entry.span, ""): entry.name for entry in entries}
        edits = sorted([*names, *self.retarget(self._source)])
        shift = 0
        for edit in edits:
            if edit in names:
                self._places.setdefault(names[edit], edit.start + shift)
            shift += len(edit.text) - (edit.end - edit.start)
        return splice(self._source.text, edits)

    def _edits(
        self,
        wanted: Iterable[FlatEntry],
        entries: Collection[FlatEntry],
        changes: Changes,
        *,
        in_group: bool = False,
    ) -> Iterator[Edit]:
        """For the entries of the whole target, or the members of one of its groups."""
        held = {entry.name: entry for entry in entries}
        # A new entry goes after the one that precedes it in the source.
        place = next((entry.span[0] for entry in entries), None)
        added: dict[int | None, list[str]] = {}
        kept = set()
        for source in wanted:
            is_needed = in_group or self._has_text(source, changes)
            if entry := held.get(source.name):
                place = entry.span[1]
                if is_needed or not self._is_emptied(entry, changes):
                    kept.add(source.name)
                    yield from self._update(entry, source, changes)
            elif is_needed:
                here = place if in_group else self._places.get(source.name, place)
                added.setdefault(here, []).append(self._new_entry(source, changes))
        for place, texts in added.items():
            if place is None:
                yield self.add_first_entries(self._target, "".join(texts))
            else:
                yield Edit(place, place, self._line_break_at(place) + "".join(texts))
        gone = {n for n, e in held.items() if n not in kept and self._is_emptied(e, changes)}
        yield from (Edit(*entry.span, "") for entry in entries if entry.name in gone)

    def _has_text(self, source: FlatEntry, changes: Changes) -> bool:
        return any(self._texts(leaf, changes) for leaf in source.leaves())

    def _keys_in(self, entry: FlatEntry) -> list[str]:
        return [self._unit_key(leaf.name, c) for leaf in entry.leaves() for c in leaf.forms]

    def _is_emptied(self, held: FlatEntry, changes: Changes) -> bool:
        keys = self._keys_in(held)
        texts = (changes.get(key, self.values.get(key)) for key in keys)
        return any(changes.get(key) == "" for key in keys) and not any(texts)

    def _update(self, held: FlatEntry, source: FlatEntry, changes: Changes) -> Iterator[Edit]:
        keys = [*self._keys_in(held), *(unit.key for unit in self._units_in(source))]
        if not source.is_translatable or not any(key in changes for key in keys):
            return
        texts = self._texts(source, changes)
        if not held.has_shape_of(source):
            if self._has_text(source, changes):
                yield Edit(*held.body, self._body(source, changes))
        elif source.members:
            yield from self._edits(source.members, held.members, changes, in_group=True)
        elif held.layouts:
            yield from self._update_forms(held, source, changes)
        elif held.is_draft or not texts or not texts.keys() <= held.forms.keys():
            # A translator's further plural forms stay.
            kept = {c: v.text for c, v in held.forms.items() if c and not held.is_draft}
            yield Edit(*held.body, self._body(source, changes, kept))
        else:
            yield from self._update_values(held, source, texts)
            yield from self.amend(held, texts)

    def _update_values(
        self, held: FlatEntry, source: FlatEntry, texts: Mapping[str, str]
    ) -> Iterator[Edit]:
        for category, value in held.forms.items():
            if texts.get(category, value.text) != value.text:
                yield Edit(value.start, value.end, self.spell_value(texts[category], source))

    def _update_forms(self, held: FlatEntry, source: FlatEntry, changes: Changes) -> Iterator[Edit]:
        """For a plural with layouts."""
        texts = self._texts(source, changes)
        yield from self._update_values(held, source, texts)
        for category, value in held.forms.items():
            if changes.get(self._unit_key(held.name, category)) != "":
                continue
            if category == "other":
                yield Edit(value.start, value.end, self._spelled(source, {})["other"])
            else:
                yield Edit(*held.layouts[category].span, "")
        spelled = self._spelled(source, texts)
        order = in_order({**spelled, **held.layouts})
        for index, category in enumerate(order):
            if category not in held.layouts:
                later = (held.layouts[c].span[0] for c in order[index:] if c in held.layouts)
                place = next(later, max(layout.span[1] for layout in held.layouts.values()))
                yield Edit(place, place, _form(self._target, held, category, spelled[category]))

    def _new_entry(self, source: FlatEntry, changes: Changes) -> str:
        """The source's entry, with its comments and attributes, around a new body."""
        file = self._source
        text = self._copy(source.span, [Edit(*source.body, self._body(source, changes))])
        is_open = source.span[1] == len(file.text) and not file.text.endswith(file.newline)
        return text + self._target.newline * is_open

    def _body(self, source: FlatEntry, changes: Changes, kept: Changes | None = None) -> str:
        edits = [Edit(*span, "") for span in source.omitted]
        if source.members:
            edits += (Edit(*member.body, self._body(member, changes)) for member in source.members)
            return self._copy(source.body, edits)
        if source.name not in self._units_of:
            return self._copy(source.body, edits)
        spelled = self._spelled(source, {**(kept or {}), **self._texts(source, changes)})
        if not source.layouts:
            return self.spell_body(spelled, source)
        first, *others = (layout.span for layout in source.layouts.values())
        forms = "".join(_form(self._source, source, c, spelled[c]) for c in in_order(spelled))
        edits += [Edit(*first, self._with_line_ends(forms)), *(Edit(*span, "") for span in others)]
        return self._copy(source.body, edits)

    def _spelled(self, source: FlatEntry, texts: Mapping[str, str]) -> dict[str, str]:
        spelled = {category: self.spell_value(text, source) for category, text in texts.items()}
        needed = "" if "" in source.forms else "other"
        if needed not in spelled and (source.layouts or not spelled):
            spelled[needed] = self.spell_stand_in(source.forms[needed].text, source)
        return spelled

    def _copy(self, span: Span, edits: list[Edit]) -> str:
        """A part of the source with these edits, and elsewhere with the target's line ends."""
        pieces, position = [], span[0]
        for edit in [*sorted(edits), Edit(span[1], span[1], "")]:
            pieces += [self._with_line_ends(self._source.text[position : edit.start]), edit.text]
            position = edit.end
        return "".join(pieces)

    def _with_line_ends(self, text: str) -> str:
        return text.replace(self._source.newline, self._target.newline)

    def _line_break_at(self, place: int) -> str:
        file = self._target
        is_open = 0 < place == len(file.text) and not file.text.endswith(file.newline)
        return file.newline if is_open else ""


def _form(file: TextFile, plural: FlatEntry, category: str, spelled: str) -> str:
    """A plural form, laid out like the entry's own one, or else like its last."""
    like = category if category in plural.layouts else list(plural.layouts)[-1]
    (start, end), label = plural.layouts[like]
    value, text = plural.forms[like], file.text
    return (
        f"{text[start : label[0]]}{category}{text[label[1] : value.start]}"
        f"{spelled}{text[value.end : end]}"
    )
