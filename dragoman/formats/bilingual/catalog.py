"""What XLIFF and Qt share: entries in sections, each with a copy of its source and a state."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import cast

from dragoman.formats.entries import Changes, FlatEntry
from dragoman.formats.flat import FlatCatalog
from dragoman.formats.text import Edit
from dragoman.formats.xml_file import Element, XmlFile, escape_attribute
from dragoman.model.failures import Finding
from dragoman.model.units import Unit


@dataclass(frozen=True, kw_only=True)
class BilingualEntry(FlatEntry):
    section: str
    # The parent of the source and the translation. It is the entry's body.
    element: Element
    # True where a tool calls it unfinished, but it holds a person's text and the app shows that.
    is_unreviewed: bool = False


class BilingualCatalog(FlatCatalog[XmlFile]):
    file_type = XmlFile

    @abstractmethod
    def sections(self, file: XmlFile) -> Mapping[str, tuple[Element, Element]]:
        """By name, each child of the root that is a section, and the parent of its entries."""

    @abstractmethod
    def translate(
        self, file: XmlFile, held: BilingualEntry, source: BilingualEntry, texts: Mapping[str, str]
    ) -> Iterable[Edit]:
        """Gives an entry of that file these texts. A new entry is the source's, so edited."""

    def _faults(self, unit: Unit, value: str, strict: bool) -> Iterator[Finding]:
        yield from super()._faults(unit, value, strict)
        if unit.key in self._unreviewed and value == self.values.get(unit.key):
            message = "it is marked as unfinished; remove the mark, or the text to get a new one"
            yield Finding("unfinished", message, is_error=False)

    @cached_property
    def _unreviewed(self) -> set[str]:
        leaves = (leaf for entry in self._held for leaf in entry.leaves())
        return {key for leaf in leaves if _own(leaf).is_unreviewed for key in self._keys_in(leaf)}

    def _edits(
        self,
        wanted: Iterable[FlatEntry],
        entries: Collection[FlatEntry],
        changes: Changes,
        *,
        in_group: bool = False,
    ) -> Iterator[Edit]:
        if in_group or self._is_new:
            yield from super()._edits(wanted, entries, changes, in_group=in_group)
            return
        ours, theirs = _by_section(wanted, entries), _by_section(entries)
        sections, new_sections = self.sections(self._target), []
        originals = self.sections(self._source)
        for name in {**ours, **theirs}:
            if name in theirs:
                yield from super()._edits(ours.get(name, ()), theirs[name], changes)
                continue
            needed = (entry for entry in ours[name] if self._has_text(entry, changes))
            added = "".join(self._new_entry(entry, changes) for entry in needed)
            if added and name in sections:
                yield self._target.append(sections[name][1], added)
            elif added:
                new_sections.append(self._new_section(originals[name][0], ours[name], changes))
        if new_sections:
            yield self._target.append(self._target.root, "".join(new_sections))

    def _new_section(self, section: Element, entries: list[FlatEntry], changes: Changes) -> str:
        edits = [e for e in self.retarget(self._source) if section.start <= e.start < section.end]
        for entry in entries:
            text = self._new_entry(entry, changes) if self._has_text(entry, changes) else ""
            edits.append(Edit(*entry.span, text))
        return self._copy(self._source.span_of(section), edits)

    def _update(self, held: FlatEntry, source: FlatEntry, changes: Changes) -> Iterator[Edit]:
        if source.members or not held.has_shape_of(source):
            yield from super()._update(held, source, changes)
            return
        units = self._units_in(source)
        if any(changes.get(u.key, self.values.get(u.key)) != self.values.get(u.key) for u in units):
            texts = self._texts(source, changes)
            yield from self.translate(self._target, _own(held), _own(source), texts)

    def _body(self, source: FlatEntry, changes: Changes, kept: Changes | None = None) -> str:
        if source.members:
            return super()._body(source, changes)
        entry = _own(source)
        edits = self.translate(self._source, entry, entry, self._texts(source, changes))
        return self._copy(source.body, list(edits))

    def _space_before(self, file: XmlFile, element: Element) -> str:
        """What sets a sibling of the element on a line of its own, if the element is."""
        indent = file.indent_at(element.start)
        starts_line = file.line_start(element.start) + len(indent) == element.start
        return self._target.newline + indent if starts_line else ""


def set_attribute(file: XmlFile, element: Element, name: str, value: str | None) -> Iterator[Edit]:
    """None removes it."""
    found = file.attributes_of(element)
    if name in found:
        span = found[name].span if value is None else found[name].value_span
        yield Edit(*span, escape_attribute(value or ""))
    elif value is not None:
        after_name = element.start + 1 + len(element.name)
        end = max((each.span[1] for each in found.values()), default=after_name)
        yield Edit(end, end, f' {name}="{escape_attribute(value)}"')


def set_content(element: Element, markup: str) -> Edit:
    if element.is_empty_tag:
        return Edit(element.end - 2, element.end, f">{markup}</{element.name}>")
    return Edit(element.inner_start, element.inner_end, markup)


def _own(entry: FlatEntry) -> BilingualEntry:
    return cast(BilingualEntry, entry)


def _by_section(
    entries: Iterable[FlatEntry], held: Iterable[FlatEntry] = ()
) -> dict[str, list[FlatEntry]]:
    """An entry that the target has in another section is counted there."""
    places = {entry.name: _own(entry).section for entry in held}
    sections = defaultdict(list)
    for entry in entries:
        sections[places.get(entry.name, _own(entry).section)].append(entry)
    return sections
