"""What a target should hold: the source's tree, with the plural forms of the locale."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

from dragoman.formats.base import KeyNames
from dragoman.formats.catalog import FORM_SLOT, Key
from dragoman.formats.plurals import CATEGORIES, plural_forms
from dragoman.formats.syntaxes.form_rules import numbered_i18next_forms
from dragoman.formats.syntaxes.registry import needed_forms
from dragoman.formats.syntaxes.syntax import MessagePattern
from dragoman.formats.trees import shapes
from dragoman.formats.trees.nodes import KeyPath, Node, NodeKind, Segment
from dragoman.formats.trees.source import SourceKey, TreeSource
from dragoman.model.items import Item
from dragoman.model.units import Unit

_DESCRIPTION = "description"


@dataclass(slots=True)
class Outline:
    # The source's node, or for a plural form that it lacks, the form that it is made from.
    source: Node
    members: dict[Segment, "Outline"] = field(default_factory=dict)
    # Whether a value is to be given for this leaf. Any other leaf is copied.
    takes_value: bool = False
    # Whether the key is spelled anew, since the source has it under another name or not at all.
    is_renamed: bool = False
    # Kept in a new target, but not added to one that does without it.
    is_optional: bool = False

    @property
    def is_copy(self) -> bool:
        """Whether nothing in it takes a value."""
        return not self.takes_value and all(member.is_copy for member in self.members.values())

    def value_paths(self, path: KeyPath) -> Iterator[KeyPath]:
        if self.takes_value:
            yield path
        for key, member in self.members.items():
            yield from member.value_paths((*path, key))


class TargetUnit(NamedTuple):
    """A unit, and where its value goes in the target."""

    path: KeyPath
    unit: Unit
    pattern: MessagePattern


class TargetKey(NamedTuple):
    """A key with the forms that the locale needs."""

    key: Key
    target_units: tuple[TargetUnit, ...]


# Most messages are the same in every locale, and making them is most of the cost of a catalog.
_SHARED: WeakKeyDictionary[TreeSource, dict[Node, TargetKey]] = WeakKeyDictionary()


class Outliner:
    def __init__(self, item: Item, source: TreeSource, unit_names: KeyNames) -> None:
        self._item = item
        self._source = source
        self._unit_names = unit_names
        self._shared = _SHARED.setdefault(source, {})
        # For a member of the source that has another shape in the target, that shape.
        self._reshaped: dict[Node, Mapping[Segment, Outline]] = {}
        # Keys of the source that this locale does without, though its target may have them.
        self.unused: set[KeyPath] = set()
        # Keys in i18next's old format that the target has, and that i18next will never read.
        self.unread_plurals: set[KeyPath] = set()
        # Plurals for which the target has one string, though the locale has several forms.
        self.lone_plurals: set[KeyPath] = set()
        # Plural categories that the locale has, and that this target does without.
        self._omitted: set[str] = set()
        self._omits_descriptions = False

    def keys(self, entries: Iterable[SourceKey], target: Node | None) -> Iterator[TargetKey]:
        """These depend on the target too, since translators may choose the shape of a plural."""
        if target and self._source.root and _does_without_millions(self._item.locale, target):
            self._omitted = {"many"}
        if target and self._source.shape.text_field:
            self._omits_descriptions = _does_without_descriptions(self._source.body, target)
        expanded = {
            plural: target_key
            for entry in self._source.entries
            if entry.old_plural and (target_key := self._old_plural(entry, target))
            for plural in (entry.node, entry.old_plural)
        }
        for entry in entries:
            if entry.node in expanded:
                yield from [expanded[entry.node]] if entry.old_plural else []
                continue
            if entry.node is None:
                yield self._suffixed_plural(entry)
                continue
            in_target = target and target.find(entry.path)
            if entry.forms:
                yield self._rails_plural(entry, entry.node, in_target)
            elif target_key := self._string(entry, entry.node, in_target):
                yield target_key

    def outline(self, path: KeyPath, node: Node) -> Outline:
        """Of a source's node that is no text. Call it only after going through `keys`."""
        members: dict[Segment, Outline] = {}
        for key, member in node.members.items():
            if self._source.has_metadata and self._source.shape.is_metadata((*path, key)):
                members[key] = _metadata(key, member)
                members[key].is_optional |= self._may_lack(key)
            elif member in self._reshaped:
                members |= self._reshaped[member]
            elif key in members:
                continue
            elif member.is_text:
                members[key] = Outline(member, takes_value=True)
            else:
                members[key] = self.outline((*path, key), member)
        return Outline(node, members, is_optional=node.kind is NodeKind.CODE)

    def _may_lack(self, field: Segment) -> bool:
        shape = self._source.shape
        if shape.has_ids and not shape.text_field:
            return field != "id"
        return self._omits_descriptions and field == _DESCRIPTION

    def _string(self, entry: SourceKey, node: Node, in_target: Node | None) -> TargetKey | None:
        if in_target is None or in_target.is_text:
            return self._single(entry, node)
        # Rails passes a count for "Million" too, and for the other units of a number.
        is_counted = shapes.shows_count(node.value) or entry.name.startswith("number.human.")
        if shapes.nested_forms(in_target) and is_counted:
            target_key, forms = self._plural(
                entry._replace(forms={"other": node}), omitted=self._omitted
            )
            group = replace(node, kind=NodeKind.MAP, style="", anchor="", tag="")
            self._reshaped[node] = {entry.path[-1]: Outline(group, forms)}
            return target_key
        # Where the source has a mark such as ",", a space or nothing is a translator's choice.
        is_mark = not any(map(str.isalnum, node.value))
        # So is a space for a joining word, such as "with", that the language does without.
        is_unsaid = in_target.value == " " and node.value.isalpha() and node.value.islower()
        if in_target.kind is NodeKind.TEXT and (is_mark or is_unsaid):
            self._reshaped[node] = {entry.path[-1]: Outline(node)}
            return None
        return self._single(entry, node)

    def _rails_plural(self, entry: SourceKey, node: Node, in_target: Node | None) -> TargetKey:
        if in_target and in_target.is_text and len(plural_forms(self._item.locale)) == 1:
            other = entry.forms["other"]
            self._reshaped[node] = {entry.path[-1]: Outline(other, takes_value=True)}
            return self._single(entry, other)
        if in_target and in_target.is_text:
            self.lone_plurals.add(entry.path)
        # Without the rails-i18n gem, Ruby asks every language for `one`, and raises if it is
        # missing. A group that a target already has without it shows that the app copes.
        held = in_target.members.keys() if in_target else set()
        does_without = "other" in held and "one" not in held
        keeps_one = bool(self._source.root) and not does_without
        kept = ("zero", "one") if keeps_one else ("zero",)
        target_key, forms = self._plural(entry, kept, self._omitted)
        named = {"id": Outline(node.members["id"])} if "id" in node.members else {}
        self._reshaped[node] = {entry.path[-1]: Outline(node, named | forms)}
        return target_key

    def _old_plural(self, entry: SourceKey, target: Node | None) -> TargetKey | None:
        """`key_0` onwards, for a language that needs them. None where the two keys stay."""
        forms = numbered_i18next_forms(self._item.locale)
        (*above, name), singular, plural = entry.path, entry.node, entry.old_plural
        if not forms or not singular or not plural or f"{name}_0" in self._siblings(entry.path):
            return None
        parent = target and target.find(tuple(above))
        held = parent.members.keys() if parent else set()
        if f"{name}_0" not in held and f"{name}_plural" in held:
            self.unread_plurals.add((*above, f"{name}_plural"))
            return None
        self._reshaped[plural] = {}
        self.unused.add((*above, f"{name}_plural"))
        if len(forms) == 1 and name in held and f"{name}_0" not in held:
            return self._single(entry, singular)
        self.unused.add(entry.path)
        members: dict[Segment, Outline] = {}
        target_units = {}
        for index, numbers in enumerate(forms):
            base, pattern = self._source.patterns.numbered_form(entry, singular, plural, numbers)
            target_units[str(index)] = self._target_unit((*above, f"{name}_{index}"), base, pattern)
            members[f"{name}_{index}"] = Outline(
                replace(base, anchor=""), takes_value=True, is_renamed=True
            )
        self._reshaped[singular] = members
        return _target_key(entry, target_units)

    def _siblings(self, path: KeyPath) -> Mapping[Segment, Node]:
        parent = self._source.body.find(path[:-1])
        return parent.members if parent else {}

    def _suffixed_plural(self, entry: SourceKey) -> TargetKey:
        target_key, forms = self._plural(entry)
        self._reshaped |= dict.fromkeys(entry.forms.values(), forms)
        return target_key

    def _single(self, entry: SourceKey, node: Node) -> TargetKey:
        target_key = self._shared.get(node)
        if target_key is None:
            pattern = self._source.patterns.single(self._item, entry.path, node, entry.note)
            target_key = _target_key(entry, {"": self._target_unit(entry.path, node, pattern)})
            if pattern.fits_every_locale:
                self._shared[node] = target_key
        return target_key

    def _plural(
        self, entry: SourceKey, kept: tuple[str, ...] = ("zero",), omitted: Iterable[str] = ()
    ) -> tuple[TargetKey, dict[Segment, Outline]]:
        """The source's forms in `kept` are written even where the locale has no such category."""
        path, note, forms = entry.path, entry.note, entry.forms
        is_nested = entry.node is not None
        ordinal = entry.suffix.is_ordinal
        syntax = self._source.patterns.plural_syntax(forms)
        needed = {*needed_forms(syntax, self._item.locale, ordinal), *(forms.keys() & kept)}
        needed.difference_update(omitted)
        categories = [*forms] if needed == forms.keys() else [c for c in CATEGORIES if c in needed]
        members: dict[Segment, Outline] = {}
        target_units = {}
        for category in categories:
            base, pattern = self._source.patterns.form(
                self._item, path, forms, category, ordinal, note
            )
            place = (
                (*path, category)
                if is_nested
                else (*path[:-1], entry.suffix.key(path[-1], category))
            )
            target_units[category] = self._target_unit(place, base, pattern)
            source = forms.get(category) or replace(base, anchor="")
            members[place[-1]] = Outline(source, takes_value=True, is_renamed=True)
        return _target_key(entry, target_units, is_nested), members

    def _target_unit(self, path: KeyPath, node: Node, pattern: MessagePattern) -> TargetUnit:
        names = self._unit_names
        key = names.known(path) or names.of(path, self._source.shape.name(path))
        line = self._source.file.line_at(node.start)
        return TargetUnit(path, Unit(key, node.value, line, pattern.phrases), pattern)


def _target_key(entry: SourceKey, forms: dict[str, TargetUnit], nests: bool = False) -> TargetKey:
    units = {category: target_unit.unit for category, target_unit in forms.items()}
    path, mark = entry.path, entry.suffix.mark
    if mark != "_":
        path = (*path[:-1], f"{path[-1]}{mark}{FORM_SLOT}")
    key = Key(entry.name, path, entry.note, units, nests, max_length=entry.max_length)
    return TargetKey(key, (*forms.values(),))


def _does_without_millions(locale: str, target: Node) -> bool:
    """Rails never asks Spanish or French for `many`, so a file whose plurals lack it stays so."""
    if min(plural_forms(locale).get("many") or [0]) < 1_000_000:
        return False
    groups = [forms for node in target.walk() if (forms := shapes.nested_forms(node))]
    return bool(groups) and not any("many" in forms for forms in groups)


def _does_without_descriptions(source: Node, target: Node) -> bool:
    """Many tools export a translation without them."""
    described = (key for key, node in source.members.items() if _DESCRIPTION in node.members)
    held = [target.members[key] for key in described if key in target.members]
    return 2 * sum(_DESCRIPTION in node.members for node in held) < len(held)


def _metadata(key: Segment, node: Node) -> Outline:
    if key == shapes.ARB_LOCALE and node.kind is NodeKind.TEXT:
        return Outline(node, takes_value=True)
    members = {name: _metadata("", member) for name, member in node.members.items()}
    return Outline(node, members, is_optional=str(key).startswith("@"))
