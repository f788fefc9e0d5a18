"""The base for a catalog that is a run of entries. A subclass only parses and spells them."""

from abc import abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from dragoman.formats.base import BaseCatalog
from dragoman.formats.catalog import Key
from dragoman.formats.registry import format_of
from dragoman.formats.syntaxes.patterns import make_pattern, plural_pattern
from dragoman.formats.syntaxes.registry import guess_syntax, needed_forms
from dragoman.formats.syntaxes.syntax import MessagePattern, MessageSyntaxError
from dragoman.formats.text import Edit, TextFile, splice
from dragoman.model.failures import FailureKind
from dragoman.model.items import Item
from dragoman.model.units import Unit


class FlatValue(NamedTuple):
    """A text as the app reads it, and where the file spells it."""

    text: str
    start: int
    end: int


@dataclass(frozen=True)
class FlatEntry:
    name: str
    # All that is copied into a target or removed from it: the comments above, and the line end.
    span: tuple[int, int]
    # The part of that which `spell_body` writes.
    body: tuple[int, int]
    # By plural category, or under "" for a single value. A source's plural must have `other`.
    forms: Mapping[str, FlatValue] = field(default_factory=dict)
    note: str = ""
    # Where the entry declares one, the message syntax in place of its format's.
    syntax: str = ""
    # Where an app finds it in a JSON bundle, if not under its name.
    path: tuple[str | int, ...] = ()
    # False for a source's entry that is marked "do not translate". No target gets it.
    is_translatable: bool = True
    # True for a target's entry that is marked as unfinished. Its text only guides a translation.
    is_draft: bool = False


class FlatCatalog(BaseCatalog):
    @abstractmethod
    def parse(self, file: TextFile, *, is_source: bool) -> Iterable[FlatEntry]:
        """The entries in order. Raises `file.error` for what is not valid."""

    @abstractmethod
    def spell_value(self, text: str) -> str:
        """The text with the file's quotes and escapes."""

    def spell_body(self, forms: Mapping[str, str], source: FlatEntry) -> str:
        """A finished entry's body, given what `spell_value` made of each form."""
        return forms[""]

    def end_of_entries(self, file: TextFile) -> int:
        """Where the first entry goes in a target that has none, such as before a closing tag."""
        return len(file.text)

    def empty_target(self, text: str) -> str:
        """A new target, given the source without its entries. A header may need the locale."""
        return text

    def __init__(self, item: Item, source: bytes, target: bytes | None) -> None:
        super().__init__(item)
        self._syntax = format_of(item.source, source).syntax
        self._source = TextFile(FailureKind.SOURCE_READ, item.source, source)
        self._wanted = self._entries(self._source, is_source=True)
        self._is_new = target is None
        if target is None:
            removals = (Edit(*entry.span, "") for entry in self._wanted.values())
            text = self.empty_target(splice(self._source.text, removals))
            target = (self._source.bom + text).encode()
        self._target = TextFile(FailureKind.TARGET_READ, item.target, target)
        if self._is_new:
            self._target.newline = self._source.newline
        self._held = self._entries(self._target, is_source=False)
        self._lines: dict[str, int] = {}
        for entry in self._wanted.values():
            if entry.is_translatable:
                self._add_entry(entry)
        for entry in self._held.values():
            self._read_target(entry)

    def line_of(self, key: str) -> int | None:
        return self._lines.get(key)

    def write(self, values: Mapping[str, str], drop: Collection[str] = ()) -> bytes:
        copied = {u.key: u.source for u in self.units if not u.phrases and u.key not in self.values}
        changes = {**copied, **dict.fromkeys(drop, ""), **values}
        text, newline = splice(self._target.text, self._edits(changes)), self._target.newline
        if self._is_new and not self._source.text.endswith(newline):
            text = text.removesuffix(newline)
        data = (self._target.bom + text).encode()
        file = TextFile(FailureKind.CATALOG_STRUCTURE, self.item.target, data)
        written = {
            self._unit_key(entry.name, category): value.text
            for entry in self._entries(file, is_source=False).values()
            for category, value in entry.forms.items()
            if not entry.is_draft
        }
        self._confirm(values, written)
        return data

    def _entries(self, file: TextFile, *, is_source: bool) -> dict[str, FlatEntry]:
        file.refuse_conflict()
        entries: dict[str, FlatEntry] = {}
        for entry in self.parse(file, is_source=is_source):
            if (first := entries.setdefault(entry.name, entry)) is not entry:
                cause = f"{entry.name} is already defined on line {file.line_at(first.body[0])}"
                raise file.error(entry.body[0], cause)
        return entries

    def _add_entry(self, entry: FlatEntry) -> None:
        line = self._source.line_at(entry.body[0])
        try:
            made = dict(self._patterns_of(entry))
        except MessageSyntaxError as error:
            raise self._source.error(entry.body[0], f"{entry.name}: {error}") from error
        forms = {
            category: Unit(self._unit_key(entry.name, category), text, line, pattern.phrases)
            for category, (text, pattern) in made.items()
        }
        if forms:
            key = Key(entry.name, entry.path or (entry.name,), entry.note, forms)
            self._add(key, (pattern for _, pattern in made.values()))

    def _patterns_of(self, entry: FlatEntry) -> Iterator[tuple[str, tuple[str, MessagePattern]]]:
        """Each form that the locale needs, with the source text that it is made from."""
        texts = {category: value.text for category, value in entry.forms.items()}
        syntax, note = entry.syntax or self._syntax, f"Key: {entry.name}. {entry.note}".strip()
        if texts.get("", "").strip():
            yield "", (texts[""], make_pattern(self.item, texts[""], syntax, note))
        elif texts and "" not in texts:
            if "other" not in texts:
                raise MessageSyntaxError("the plural has no form for other")
            syntax = syntax or guess_syntax("\n".join(texts.values()))
            for category in needed_forms(syntax, self.item.locale):
                base, pattern = plural_pattern(self.item, texts, category, syntax, note)
                yield category, (texts[base], pattern)

    def _read_target(self, entry: FlatEntry) -> None:
        source = self._wanted.get(entry.name, entry)
        for category, value in entry.forms.items() if source.is_translatable else ():
            key = self._unit_key(entry.name, category)
            self._lines[key] = self._target.line_at(value.start)
            if value.text.strip():
                (self.drafts if entry.is_draft else self.values)[key] = value.text

    def _edits(self, changes: Mapping[str, str]) -> Iterator[Edit]:
        keys = {key.name: key for key in self.keys}
        first = next(iter(self._held.values()), None)
        # A new entry goes after the one that precedes it in the source.
        place = first.span[0] if first else self.end_of_entries(self._target)
        added: dict[int, list[str]] = {}
        for name, source in self._wanted.items():
            units = keys[name].forms if name in keys else {}
            texts = {c: changes.get(u.key, self.values.get(u.key)) for c, u in units.items()}
            forms = {category: text for category, text in texts.items() if text}
            if held := self._held.get(name):
                place = held.span[1]
                if any(unit.key in changes for unit in units.values()):
                    yield from self._update(held, source, forms)
            elif forms:
                added.setdefault(place, []).append(self._new_entry(source, forms))
        for place, entries in added.items():
            yield Edit(place, place, self._line_break_before(place) + "".join(entries))
        for name, held in self._held.items():
            dropped = [changes.get(self._unit_key(name, form)) == "" for form in held.forms]
            if name not in keys and dropped and all(dropped):
                yield Edit(*held.span, "")

    def _update(self, held: FlatEntry, source: FlatEntry, forms: Mapping[str, str]) -> list[Edit]:
        if not forms:
            return [Edit(*held.span, "")]
        if held.is_draft or not forms.keys() <= held.forms.keys():
            # A translator's further plural forms stay.
            is_plural = "" not in forms and not held.is_draft
            kept = {c: value.text for c, value in held.forms.items() if c and is_plural}
            return [Edit(*held.body, self._body(source, {**kept, **forms}))]
        changed = ((held.forms[category], text) for category, text in forms.items())
        return [Edit(v.start, v.end, self.spell_value(t)) for v, t in changed if v.text != t]

    def _new_entry(self, source: FlatEntry, forms: Mapping[str, str]) -> str:
        """The source's entry, with its comments and attributes, around a new body."""
        file, newline = self._source, self._target.newline
        before = file.text[source.span[0] : source.body[0]]
        after = file.text[source.body[1] : source.span[1]]
        if source.span[1] == len(file.text) and not file.text.endswith(file.newline):
            after += file.newline
        before, after = (text.replace(file.newline, newline) for text in (before, after))
        return before + self._body(source, forms) + after

    def _body(self, source: FlatEntry, forms: Mapping[str, str]) -> str:
        spelled = {category: self.spell_value(text) for category, text in forms.items()}
        return self.spell_body(spelled, source)

    def _line_break_before(self, place: int) -> str:
        file = self._target
        is_open = 0 < place == len(file.text) and not file.text.endswith(file.newline)
        return file.newline if is_open else ""

    def _unit_key(self, name: str, category: str) -> str:
        return self._names.of((name, category), f"{name}_{category}" if category else name)
