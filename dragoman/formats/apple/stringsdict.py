"""`.stringsdict` files: a property list of format strings, each with the plurals that it names."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from dragoman.formats.entries import FlatEntry, FlatValue, FormLayout, forbids_translation
from dragoman.formats.flat import FlatCatalog
from dragoman.formats.plurals import CATEGORIES
from dragoman.formats.syntaxes.platforms import FOUNDATION, syntax_for
from dragoman.formats.text import Edit
from dragoman.formats.xml_file import Element, XmlFile, escape_text
from dragoman.model.items import Item

_FORMAT = "NSStringLocalizedFormatKey"
_RULE = "NSStringFormatSpecTypeKey"
# It follows the element, since Foundation allows no comment within a string.
_STAND_IN = "<!-- untranslated -->"


class _Pair(NamedTuple):
    key: Element
    value: Element


class StringsdictCatalog(FlatCatalog[XmlFile]):
    file_type = XmlFile
    last_entry_wins = True
    has_exact_zero = True

    def __init__(self, item: Item, source: bytes, target: bytes | None) -> None:
        # By message, the name of its only plural: in the source, and where the target differs.
        self._variables: dict[str, str] = {}
        self._renamed: dict[str, str] = {}
        super().__init__(item, source, target)

    def parse(self, file: XmlFile, *, is_source: bool) -> Iterator[FlatEntry]:
        for pair in _pairs(file, _messages(file)):
            name, comments = pair.key.text, file.comments_of(pair.key)
            entry = _entry(file, pair, name, " ".join(comments))
            plurals = [member.name for member in entry.members if member.layouts]
            variable = plurals[0].removeprefix(f"{name}.") if len(plurals) == 1 else ""
            if is_source:
                self._variables[name] = variable
                entry = replace(entry, is_translatable=not any(map(forbids_translation, comments)))
            elif variable and self._variables.get(name, "") not in ("", variable):
                self._renamed[name] = variable
                entry = _with_variable(entry, variable, self._variables[name])
            yield entry

    def spell_value(self, text: str, source: FlatEntry) -> str:
        if own := self._renamed.get(source.name):
            text = text.replace(f"#@{self._variables[source.name]}@", f"#@{own}@")
        return f"<string>{escape_text(text)}</string>"

    def spell_stand_in(self, text: str, source: FlatEntry) -> str:
        return self.spell_value(text, source) + _STAND_IN

    def add_first_entries(self, file: XmlFile, entries: str) -> Edit:
        return file.append(_messages(file), entries)


def _messages(file: XmlFile) -> Element:
    found = file.root.find("dict") if file.root.name == "plist" else None
    if found is None:
        raise file.error(file.root.start, "expected a <plist> with a <dict> in it")
    return found


def _pairs(file: XmlFile, parent: Element) -> Iterator[_Pair]:
    elements = iter(parent.elements())
    for key in elements:
        value = next(elements, key)
        if key.name != "key" or value.name == "key":
            raise file.error(key.start, "expected a <key> and then its value")
        yield _Pair(key, value)


def _entry(file: XmlFile, pair: _Pair, name: str, note: str) -> FlatEntry:
    """A text, a plural, or a group of those, such as the variants for several devices."""
    element = pair.value
    entry = FlatEntry(name, file.span_of(*pair), (element.start, element.end), note=note)
    if element.name == "string":
        value = _value(file, element)
        syntax = syntax_for(FOUNDATION, [value.text])
        return replace(entry, body=(value.start, value.end), forms={"": value}, syntax=syntax)
    pairs = (
        {each.key.text: each for each in _pairs(file, element)} if element.name == "dict" else {}
    )
    if _RULE in pairs and pairs[_RULE].value.text == "NSStringPluralRuleType":
        forms = {category: each for category, each in pairs.items() if category in CATEGORIES}
        return replace(
            entry,
            forms={category: _value(file, each.value) for category, each in forms.items()},
            layouts={
                category: FormLayout(
                    file.span_of(*each), (each.key.inner_start, each.key.inner_end)
                )
                for category, each in forms.items()
            },
            syntax=syntax_for(FOUNDATION, [], is_formatted=True),
        )
    if _FORMAT in pairs and len(sentence := pairs[_FORMAT].value.text) > len("%#@@"):
        # A plural may be only a few words of it.
        is_bare = sentence.startswith("%") and sentence.endswith("@") and " " not in sentence
        inner_note = note if is_bare else f"{note} Part of: {sentence}".strip()
    else:
        inner_note = note
    members = (
        _entry(file, each, name, note)
        if key == _FORMAT
        else _entry(file, each, name if key.endswith("RuleType") else f"{name}.{key}", inner_note)
        for key, each in pairs.items()
        if not key.startswith("NSStringFormat")
    )
    return replace(entry, members=tuple(members))


def _value(file: XmlFile, element: Element) -> FlatValue:
    if file.text.startswith(_STAND_IN, element.end):
        return FlatValue("", element.start, element.end + len(_STAND_IN))
    return FlatValue(element.text, element.start, element.end)


def _with_variable(entry: FlatEntry, own: str, wanted: str) -> FlatEntry:
    """A translator may call the plural anything. It is read as if it had the source's name."""
    members = []
    for member in entry.members:
        forms = {
            category: value._replace(text=value.text.replace(f"#@{own}@", f"#@{wanted}@"))
            for category, value in member.forms.items()
        }
        renamed = replace(member, name=f"{entry.name}.{wanted}")
        members.append(renamed if member.layouts else replace(member, forms=forms))
    return replace(entry, members=tuple(members))
