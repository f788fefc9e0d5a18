"""`strings.xml`: strings, plurals and arrays of strings."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from dragoman.formats.android import values
from dragoman.formats.catalog import Origin, Shift
from dragoman.formats.entries import FlatEntry, FlatValue, FormLayout, forbids_translation
from dragoman.formats.flat import FlatCatalog
from dragoman.formats.plurals import CATEGORIES
from dragoman.formats.syntaxes.platforms import FORMATTER, syntax_for
from dragoman.formats.text import Edit, splice
from dragoman.formats.trees.counterparts import Counterparts
from dragoman.formats.trees.nodes import KeyPath, Node, NodeKind
from dragoman.formats.xml_file import Comment, Element, XmlFile, escape_attribute
from dragoman.model.failures import FailureKind
from dragoman.model.locales import language_of

# By element, what a key begins with. Each kind of resource has names of its own.
_PREFIXES = {"string": "", "plurals": "plurals/", "string-array": "array/", "array": "array/"}
_STAND_IN = " untranslated "
_UNCHECKED = ' formatted="false"'
_PERCENT = re.compile(r"%[%n]|%(\d++\$)|(%)(?!\Z)")
# What a preference stores, as opposed to the labels that it shows.
_STORED_NAME = re.compile(r"(?:_|(?<=[a-z])(?=[A-Z]))(?i:values?|keys?)$")
_STORED_VALUE = re.compile(r"[a-z0-9_.:-]*|[A-Z0-9_]*|[a-z]+[A-Z]\w*|[a-z]{2,3}[-_]\w+")


class AndroidCatalog(FlatCatalog[XmlFile]):
    """A value's span runs from its start tag's `>` to past its end tag, so `<item/>` has one."""

    file_type = XmlFile

    def parse(self, file: XmlFile, *, is_source: bool) -> Iterator[FlatEntry]:
        if file.root.name != "resources":
            raise file.error(file.root.start, f"expected <resources>, not <{file.root.name}>")
        is_open = not posixpath.basename(file.path).startswith("donottranslate")
        for element in file.root.elements(*_PREFIXES):
            if not (name := element.attributes.get("name")):
                raise file.error(element.start, f"this <{element.name}> has no name")
            product = element.attributes.get("product", "default")
            key = _PREFIXES[element.name] + name + ("" if product == "default" else f"#{product}")
            comments = file.comments_of(element)
            notes = [*comments, element.attributes.get("description", "")]
            entry = self._entry(file, element, key, " ".join(filter(None, notes)))
            flags = (each.attributes.get("translatable") for each in (file.root, element))
            is_marked = "false" in flags or any(map(forbids_translation, comments))
            is_wanted = is_open and not is_marked and _has_words(entry)
            yield replace(entry, is_translatable=is_wanted or not is_source)

    def spell_value(self, text: str, source: FlatEntry) -> str:
        tag, _, style = source.style.partition(" ")
        return f">{self.spell_text(text, style)}</{tag}>"

    def spell_text(self, text: str, style: str) -> str:
        if self._is_compose:
            return values.spell_compose_value(text)
        return values.spell_value(text, style)

    def read_text(self, file: XmlFile, element: Element) -> str:
        read = values.read_compose_value if self._is_compose else values.read_value
        return read(file, element)

    def spell_stand_in(self, text: str, source: FlatEntry) -> str:
        return f"><!--{_STAND_IN}-->{self.spell_value(text, source)[1:]}"

    def spell_body(self, forms: Mapping[str, str], source: FlatEntry) -> str:
        return _UNCHECKED * _needs_attribute(self._source, source, forms[""]) + forms[""]

    def amend(self, held: FlatEntry, forms: Mapping[str, str]) -> Iterator[Edit]:
        if _needs_attribute(self._target, held, forms[""]):
            yield Edit(held.body[0], held.body[0], _UNCHECKED)

    def add_first_entries(self, file: XmlFile, entries: str) -> Edit:
        return file.append(file.root, entries)

    def retarget(self, source: XmlFile) -> Iterator[Edit]:
        if declared := source.attributes_of(source.root).get("tools:locale"):
            yield Edit(*declared.value_span, language_of(self.item.locale))
        # A copy of a colour or a size would no longer follow the original.
        others = (each for each in source.root.elements() if each.name not in _PREFIXES)
        yield from (Edit(*source.span_of(each), "") for each in others)

    def write(self, values: Mapping[str, str], drop: Collection[str] = ()) -> bytes:
        """A new entry may bring an attribute such as `tools:ignore`, which needs its namespace."""
        data = super().write(values, drop)
        declared = self._source.root.attributes
        lacking = [n for n in declared if n.startswith("xmlns:") and n not in self._target.text]
        if not lacking or data == self._target.encode(self._target.text):
            return data
        file = self._open(FailureKind.CATALOG_STRUCTURE, self.item.target, data)
        names = (name for each in file.root.walk() for name in (each.name, *each.attributes))
        used = {f"xmlns:{name.partition(':')[0]}" for name in names}
        added = "".join(f' {n}="{escape_attribute(declared[n])}"' for n in lacking if n in used)
        place = file.root.start + len("<resources")
        return file.encode(splice(file.text, [Edit(place, place, added)]))

    def shifts(self, origin_of: Callable[[str], Origin]) -> Sequence[Shift]:
        def key(path: KeyPath) -> str:
            return self._unit_key(f"{path[0]}[{path[1]}]", "")

        found = []
        for held in (entry for entry in self._held if entry.members):
            source = self._wanted.get(held.name)
            if not (source and source.is_translatable and len(held.members) < len(source.members)):
                continue
            lists = _as_list(source), _as_list(held)
            pairs = Counterparts((held.name,), *lists, lambda path: origin_of(key(path)))
            if pairs.first:
                found.append(pairs.shift(held.name, self._target.line_at(pairs.first.start), key))
        return found

    @property
    def _is_compose(self) -> bool:
        return "composeResources/" in self.item.source

    def _entry(self, file: XmlFile, element: Element, key: str, note: str) -> FlatEntry:
        if element.name == "string":
            return self._single(file, element, key, note)
        whole = FlatEntry(key, file.span_of(element), (element.start, element.end), note=note)
        items = element.elements("item")
        if element.name != "plurals":
            members = (
                replace(self._single(file, item, f"{key}[{index}]", note), path=(key, index))
                for index, item in enumerate(items)
            )
            return replace(whole, members=tuple(members))
        forms, layouts = {}, {}
        for item in items:
            category = item.attributes.get("quantity", "")
            if category not in CATEGORIES or category in forms:
                cause = f"each quantity must be another of {', '.join(CATEGORIES)}"
                raise file.error(item.start, f"{key}: {cause}")
            forms[category] = self._value(file, item)
            label = file.attributes_of(item)["quantity"].value_span
            layouts[category] = FormLayout(file.span_of(item), label)
        return _described(replace(whole, forms=forms, layouts=layouts), items)

    def _single(self, file: XmlFile, element: Element, key: str, note: str) -> FlatEntry:
        value = self._value(file, element)
        if element.name == "item":
            note = " ".join(filter(None, [note, *file.comments_of(element)]))
        entry = FlatEntry(
            key,
            file.span_of(element),
            (value.start, value.end),
            {"": value},
            note,
            is_copied=values.REFERENCE.fullmatch(value.text) is not None,
        )
        return _described(entry, [element])

    def _value(self, file: XmlFile, element: Element) -> FlatValue:
        first = next(iter(element.children), None)
        is_stand_in = isinstance(first, Comment) and first.value == _STAND_IN
        start = element.inner_start - len("/>" if element.is_empty_tag else ">")
        return FlatValue("" if is_stand_in else self.read_text(file, element), start, element.end)


def _as_list(array: FlatEntry) -> Node:
    items = (Node(NodeKind.TEXT, *each.body, each.forms[""].text) for each in array.members)
    return Node(NodeKind.LIST, *array.body, members=dict(enumerate(items)))


def _described(entry: FlatEntry, elements: list[Element]) -> FlatEntry:
    """With what the elements that hold its texts say about them."""
    if not elements:
        return entry
    markers = [each for element in elements for each in element.walk() if values.is_marker(each)]
    verbatim = tuple(dict.fromkeys(filter(None, (each.text.strip() for each in markers))))
    syntax = syntax_for(FORMATTER, (value.text for value in entry.forms.values()))
    style = max(map(values.style_of, elements), key=len)
    return replace(
        entry,
        note=" ".join(filter(None, [entry.note, *dict.fromkeys(_examples(markers))])),
        syntax=syntax,
        verbatim=verbatim,
        style=f"{elements[0].name} {style}",
    )


def _examples(markers: Iterable[Element]) -> Iterator[str]:
    for marker in markers:
        if example := marker.attributes.get("example"):
            yield f"{marker.text.strip()} is, for example, {example}."


def _has_words(entry: FlatEntry) -> bool:
    """Android falls back to the source for anything else."""
    texts = [v.text for leaf in entry.leaves() if not leaf.is_copied for v in leaf.forms.values()]
    if entry.members and _STORED_NAME.search(entry.name):
        return not all(map(_STORED_VALUE.fullmatch, texts))
    return bool(texts) and (not entry.members or any(map(str.isalpha, "".join(texts))))


def _needs_attribute(file: XmlFile, entry: FlatEntry, text: str) -> bool:
    """aapt2 takes each `%` in a string for an argument, and refuses several without numbers."""
    arguments = [found for found in _PERCENT.finditer(text) if found.lastindex]
    tag = file.text[file.text.rfind("<", 0, entry.body[0]) : entry.body[0]]
    is_refused = len(arguments) > 1 and any(found[2] for found in arguments)
    return is_refused and tag.startswith("<string") and not re.search(r"\sformatted\s*=", tag)
