"""A catalog's entries as a parser finds them, and the keys and values that they give."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from dragoman.formats.base import BaseCatalog
from dragoman.formats.catalog import Key
from dragoman.formats.libraries import LIBRARIES
from dragoman.formats.locale_settings import fixed_value
from dragoman.formats.plurals import CATEGORIES
from dragoman.formats.syntaxes.file_syntax import FileSyntax, file_syntax
from dragoman.formats.syntaxes.icu.parser import is_icu_message, shows_icu
from dragoman.formats.syntaxes.icu.syntax import ICU
from dragoman.formats.syntaxes.patterns import make_pattern, plural_pattern
from dragoman.formats.syntaxes.phrases import has_prose, make_phrase
from dragoman.formats.syntaxes.plain import PlainPattern, UncheckedPattern
from dragoman.formats.syntaxes.platforms import VARIABLE, VERBATIM
from dragoman.formats.syntaxes.registry import needed_forms
from dragoman.formats.syntaxes.syntax import MessagePattern, MessageSyntaxError
from dragoman.formats.text import TextFile
from dragoman.model.items import Item
from dragoman.model.units import Unit

Span = tuple[int, int]
# By unit key, the texts to write. "" removes a unit.
Changes = Mapping[str, str]

# Not "Do not translate the word Acme", which is advice on a text that is translated.
_DO_NOT_TRANSLATE = re.compile(
    r"(?i)\W*+(?:do[ _]?not|don['’]?t)[ _](?:translate|locali[sz]e)(?: this(?: string)?)?"
    r"\s*+(?:[.!(]|$)"
)


class FlatValue(NamedTuple):
    """A text as the app reads it, and where the file spells it."""

    text: str
    start: int
    end: int


class FormLayout(NamedTuple):
    """Where a plural form lies that stands on its own, so that a copy of it can be another."""

    span: Span
    # The name of its category.
    label: Span


@dataclass(frozen=True)
class FlatEntry:
    name: str
    # All that is copied into a target or removed from it: the comments above, and the line end.
    span: Span
    # The part of that which `spell_body` writes.
    body: Span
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
    # True for a text that only looks like words, such as a reference to another entry.
    is_copied: bool = False
    # Parts of the text that the file marks as not to be translated.
    verbatim: tuple[str, ...] = ()
    # In characters, where the file has a field for it.
    max_length: int | None = None
    # Whatever `spell_value` needs to know about how the source is written.
    style: str = ""
    # By category. With these, a plural's forms are added one by one, without `spell_body`.
    layouts: Mapping[str, FormLayout] = field(default_factory=dict)
    # For a group that an app needs whole, such as an array: the entries within its body.
    members: tuple["FlatEntry", ...] = ()
    # Parts of a group's or a plural's body that a target does not get.
    omitted: tuple[Span, ...] = ()

    def leaves(self) -> Iterator["FlatEntry"]:
        if not self.members:
            yield self
        for member in self.members:
            yield from member.leaves()

    def has_shape_of(self, other: "FlatEntry") -> bool:
        """Whether both are single values, both plurals or both groups."""
        return self._shape == other._shape

    @property
    def _shape(self) -> tuple[bool, bool]:
        return bool(self.members), bool(self.forms) and "" not in self.forms


def forbids_translation(comment: str) -> bool:
    return _DO_NOT_TRANSLATE.match(comment) is not None


class EntryCatalog(BaseCatalog):
    """Reads entries. How they are written is left to a subclass."""

    # Whether the platform uses the form `zero` for 0 in every language.
    has_exact_zero = False

    def __init__(self, item: Item, syntax: str) -> None:
        super().__init__(item)
        self._syntax = syntax
        self._file_syntax = FileSyntax()
        self._lines: dict[str, int] = {}
        # By the name of their entry, and then by category.
        self._units_of: dict[str, Mapping[str, Unit]] = {}
        # By the key of another form of its plural, each `other` that has no words.
        self._wordless_others: dict[str, Unit] = {}

    def line_of(self, key: str) -> int | None:
        return self._lines.get(key)

    def compose(self, unit: Unit, translations: Sequence[str]) -> str:
        """A translator may put words into a plural that has none. A new form needs them too."""
        other = None if unit.phrases else self._wordless_others.get(unit.key)
        if other and isinstance(pattern := self._patterns[other.key], PlainPattern):
            own = self.values.get(other.key, "")
            if has_prose(make_phrase(own, pattern.phrase.syntax, "")):
                return own
        return super().compose(unit, translations)

    def leave_out(self, is_excluded: Callable[[str], bool]) -> None:
        super().leave_out(is_excluded)
        self._units_of = {n: units for n, units in self._units_of.items() if not is_excluded(n)}

    def _choose_syntax(self, entries: Sequence[FlatEntry]) -> None:
        """By all the source's entries, before any is read."""
        texts = [v.text for e in entries for leaf in e.leaves() for v in leaf.forms.values()]
        self._file_syntax = file_syntax(self.item.catalog, texts)

    def _syntax_of(self, entry: FlatEntry, text: str) -> str:
        chosen = self._file_syntax
        if not chosen.is_declared and (own := entry.syntax or self._syntax):
            # Android and iOS have ICU too, for a text that takes no other arguments.
            is_icu = own == VARIABLE.name and "" in entry.forms and is_icu_message(text)
            return ICU.name if is_icu else chosen.with_further(own, text)
        return LIBRARIES[chosen.library] if chosen.is_icu and shows_icu(text) else chosen.of(text)

    def _read_source(self, file: TextFile, entry: FlatEntry) -> None:
        for leaf in entry.leaves() if entry.is_translatable else ():
            try:
                made = dict(self._patterns_of(leaf))
            except MessageSyntaxError as error:
                raise file.error(leaf.body[0], f"{leaf.name}: {error}") from error
            line = file.line_at(leaf.body[0])
            forms = {
                category: Unit(self._unit_key(leaf.name, category), text, line, pattern.phrases)
                for category, (text, pattern) in made.items()
            }
            if forms:
                self._units_of[leaf.name] = forms
                if (other := forms.get("other")) and not other.phrases:
                    self._wordless_others |= {u.key: other for u in forms.values() if u != other}
                key = Key(leaf.name, leaf.path or (leaf.name,), leaf.note, forms)
                key = key._replace(max_length=leaf.max_length)
                self._add(key, (pattern for _, pattern in made.values()))

    def _patterns_of(self, entry: FlatEntry) -> Iterator[tuple[str, tuple[str, MessagePattern]]]:
        """Each form that the locale needs, with the source text that it is made from."""
        texts = {category: value.text for category, value in entry.forms.items()}
        syntax = self._syntax_of(entry, "\n".join(texts.values()))
        note = f"Key: {entry.name}. {entry.note}".strip()
        if entry.is_copied:
            yield "", (texts[""], UncheckedPattern(texts[""]))
        elif setting := fixed_value(self.item, entry.name, entry.name, texts.get("", "")):
            yield "", (texts[""], setting)
        elif texts.get("", "").strip():
            pattern = make_pattern(self.item, texts[""], syntax, note)
            yield "", (texts[""], _guarding(entry, pattern))
        elif texts and "" not in texts:
            if "other" not in texts:
                raise MessageSyntaxError("the plural has no form for other")
            # A blank form is one that the source's author has yet to write.
            texts = {category: text for category, text in texts.items() if text.strip()}
            needed = [*needed_forms(syntax, self.item.locale)] if "other" in texts else []
            if needed and self.has_exact_zero and "zero" in texts and "zero" not in needed:
                needed.insert(0, "zero")
            for category in needed:
                base, form = plural_pattern(self.item, texts, category, syntax, note)
                yield category, (texts[base], _guarding(entry, form))

    def _read_target(self, file: TextFile, entry: FlatEntry, source: FlatEntry | None) -> None:
        if source and source.is_translatable and not entry.has_shape_of(source):
            return self._read_reshaped(entry, source)
        members = {member.name: member for member in source.members} if source else {}
        for member in entry.members:
            self._read_target(file, member, members.get(member.name))
        for category, value in entry.forms.items():
            key = self._unit_key(entry.name, category)
            self._lines[key] = file.line_at(value.start)
            if value.text.strip():
                (self.drafts if entry.is_draft else self.values)[key] = value.text
        return None

    def _read_reshaped(self, entry: FlatEntry, source: FlatEntry) -> None:
        """A single value became a plural, or the like. The old texts guide the new ones."""
        texts = [v.text for leaf in entry.leaves() for v in leaf.forms.values() if v.text.strip()]
        for unit in self._units_in(source) if texts else ():
            self.surplus[unit.key] = texts
            if unit.phrases:
                self.drafts[unit.key] = texts[-1]

    def _units_in(self, source: FlatEntry) -> list[Unit]:
        return [u for leaf in source.leaves() for u in self._units_of.get(leaf.name, {}).values()]

    def _texts(self, source: FlatEntry, changes: Changes) -> dict[str, str]:
        """By category, the texts that the entry has once the changes are made."""
        units = self._units_of.get(source.name, {})
        texts = {c: changes.get(unit.key, self.values.get(unit.key)) for c, unit in units.items()}
        return {category: text for category, text in texts.items() if text}

    def _with_copies(self, sources: Iterable[FlatEntry], changes: Changes) -> Changes:
        """What has no words is copied, but not into an entry whose words are all untranslated."""
        copies: dict[str, str] = {}
        for units in map(self._units_in, sources):
            worded = [changes.get(u.key, self.values.get(u.key)) for u in units if u.phrases]
            if any(worded) or not worded:
                missing = (u for u in units if not u.phrases and u.key not in self.values)
                copies |= {unit.key: self.compose(unit, ()) for unit in missing}
        return {**copies, **changes}

    def _unit_key(self, name: str, category: str) -> str:
        return self._names.of((name, category), f"{name}_{category}" if category else name)


def in_order(categories: Mapping[str, object]) -> list[str]:
    return [category for category in CATEGORIES if category in categories]


def _guarding(entry: FlatEntry, pattern: MessagePattern) -> MessagePattern:
    """The pattern with the entry's verbatim parts among its placeholders."""
    if not entry.verbatim or not isinstance(pattern, PlainPattern):
        return pattern
    phrase = pattern.phrase
    syntax = f"{phrase.syntax} {VERBATIM.name}"
    kept = (*phrase.placeholders, *(part for part in entry.verbatim if part in phrase.text))
    return replace(
        pattern,
        phrase=replace(phrase, syntax=syntax, placeholders=tuple(dict.fromkeys(kept))),
        is_copied=pattern.is_copied or phrase.text in entry.verbatim,
    )
