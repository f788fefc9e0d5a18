"""What one locale makes of a source's messages: their units, and their places in the target."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

from dragoman.formats.catalog import Message
from dragoman.formats.keyed import Names
from dragoman.formats.patterns import Pattern
from dragoman.formats.plurals import CATEGORIES, plural_forms
from dragoman.formats.trees import shapes
from dragoman.formats.trees.nodes import Key, Kind, Node, Path
from dragoman.formats.trees.outline import Outline
from dragoman.formats.trees.source import Entry, Source
from dragoman.model.items import Item
from dragoman.model.units import Unit


class Slot(NamedTuple):
    """A place in the target that takes a value."""

    path: Path
    unit: Unit
    pattern: Pattern


class Placed(NamedTuple):
    message: Message
    slots: tuple[Slot, ...]


# Most messages are the same in every locale, and making them is most of the cost of a catalog.
_SHARED: WeakKeyDictionary[Source, dict[Node, Placed]] = WeakKeyDictionary()


class Outliner:
    def __init__(self, item: Item, source: Source, unit_names: Names) -> None:
        self._item = item
        self._source = source
        self._unit_names = unit_names
        self._shared = _SHARED.setdefault(source, {})
        # By member of the source: what stands for it in the target, where that is not its like.
        self._stand_ins: dict[Node, Mapping[Key, Outline]] = {}

    def messages(self, target: Node | None) -> Iterator[Placed]:
        """The target has a say, since translators may choose the shape of a plural."""
        for entry in self._source.entries:
            if entry.node is None:
                yield self._suffixed_plural(entry)
                continue
            theirs = target and target.find(entry.path)
            if entry.forms:
                yield self._rails_plural(entry, entry.node, theirs)
            elif placed := self._string(entry, entry.node, theirs):
                yield placed

    def outline(self, path: Path, node: Node) -> Outline:
        """Of a node of the source. The messages must have been gone through."""
        members: dict[Key, Outline] = {}
        for key, member in node.members.items():
            if self._source.shape.is_metadata((*path, key)):
                members[key] = _metadata(key, member)
            elif member in self._stand_ins:
                members |= self._stand_ins[member]
            elif key not in members:
                members[key] = self.outline((*path, key), member)
        return Outline(node, members, takes_value=node.is_text)

    def _string(self, entry: Entry, node: Node, theirs: Node | None) -> Placed | None:
        if theirs is None or theirs.is_text:
            return self._single(entry, node)
        if shapes.nested_forms(theirs) and shapes.shows_count(node.value):
            placed, forms = self._plural(entry._replace(forms={"other": node}))
            group = replace(node, kind=Kind.MAP, style="", anchor="", tag="")
            self._stand_ins[node] = {entry.path[-1]: Outline(group, forms)}
            return placed
        # Where the source has a mark such as ",", a space or nothing is a translator's choice.
        if theirs.kind is Kind.TEXT and not any(character.isalnum() for character in node.value):
            self._stand_ins[node] = {entry.path[-1]: Outline(node)}
            return None
        return self._single(entry, node)

    def _rails_plural(self, entry: Entry, node: Node, theirs: Node | None) -> Placed:
        if theirs and theirs.is_text and len(plural_forms(self._item.locale)) == 1:
            other = entry.forms["other"]
            self._stand_ins[node] = {entry.path[-1]: Outline(other, takes_value=True)}
            return self._single(entry, other)
        # Without the rails-i18n gem, Ruby asks every language for `one`, and raises if it is
        # missing. A group that a target already has without it shows that the app copes.
        does_without = theirs is not None and theirs.members.keys() & {"one", "other"} == {"other"}
        keeps_one = bool(self._source.root) and not does_without
        placed, forms = self._plural(entry, kept=("zero", "one") if keeps_one else ("zero",))
        self._stand_ins[node] = {entry.path[-1]: Outline(node, forms)}
        return placed

    def _suffixed_plural(self, entry: Entry) -> Placed:
        placed, forms = self._plural(entry)
        self._stand_ins |= dict.fromkeys(entry.forms.values(), forms)
        return placed

    def _single(self, entry: Entry, node: Node) -> Placed:
        placed = self._shared.get(node)
        if placed is None:
            pattern = self._source.wording.single(self._item, entry.path, node, entry.note)
            slot = self._slot(entry.path, node, pattern)
            placed = Placed(Message(entry.key, entry.path, entry.note, {"": slot.unit}), (slot,))
            if pattern.fits_every_locale:
                self._shared[node] = placed
        return placed

    def _plural(
        self, entry: Entry, kept: tuple[str, ...] = ("zero",)
    ) -> tuple[Placed, dict[Key, Outline]]:
        """The source's forms in `kept` are written even where the locale has no such category."""
        key, path, note, _, forms = entry
        is_nested = entry.node is not None
        ordinal = not is_nested and str(path[-1]).endswith("_ordinal")
        needed = {*plural_forms(self._item.locale, ordinal), *(forms.keys() & kept)}
        categories = [*forms] if needed == forms.keys() else [c for c in CATEGORIES if c in needed]
        members: dict[Key, Outline] = {}
        slots = {}
        for category in categories:
            base, pattern = self._source.wording.form(
                self._item, path, forms, category, ordinal, note
            )
            place = (*path, category) if is_nested else (*path[:-1], f"{path[-1]}_{category}")
            slots[category] = self._slot(place, base, pattern)
            source = forms.get(category) or replace(base, anchor="")
            members[place[-1]] = Outline(source, takes_value=True, is_renamed=True)
        units = {category: slot.unit for category, slot in slots.items()}
        return Placed(Message(key, path, note, units, is_nested), (*slots.values(),)), members

    def _slot(self, path: Path, node: Node, pattern: Pattern) -> Slot:
        key = self._unit_names.of(path, self._source.shape.name(path))
        line = self._source.file.line_at(node.start)
        return Slot(path, Unit(key, node.value, line, pattern.phrases), pattern)


def _metadata(key: Key, node: Node) -> Outline:
    if key == shapes.ARB_LOCALE and node.kind is Kind.TEXT:
        return Outline(node, takes_value=True)
    members = {name: _metadata("", member) for name, member in node.members.items()}
    return Outline(node, members, is_optional=str(key).startswith("@"))
