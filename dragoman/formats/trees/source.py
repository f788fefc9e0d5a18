"""The messages of a source tree, before any locale gives them their plural forms."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from dragoman.formats.keyed import Names
from dragoman.formats.trees import shapes
from dragoman.formats.trees.nodes import KeyPath, Node, Segment, TreeFile
from dragoman.formats.trees.wording import Wording


class Entry(NamedTuple):
    """A string, or a plural with the forms that the source has."""

    key: str
    path: KeyPath
    note: str
    # The string, or the mapping of a Rails plural. None where the forms are suffixed keys.
    node: Node | None
    forms: Mapping[str, Node]


class Source:
    def __init__(self, file: TreeFile, locale: str) -> None:
        self.file = file
        self.wording = Wording(file)
        self.shape = self.wording.shape
        own = shapes.locale_root(file.root, locale) if len(file.root.members) == 1 else None
        # The paths of messages start below this: the locale's root key, or nothing.
        self.root: KeyPath = (own,) if own else ()
        self.body = file.root.find(self.root) or file.root
        self._message_names = Names()
        # The keys of units that are the same in every locale.
        self.unit_names = Names()
        self.literals: dict[KeyPath, str] = {}
        self.entries = list(self._entries_below((), self.body))

    def _entries_below(self, above: KeyPath, parent: Node) -> Iterator[Entry]:
        counts = self.shape.has_plural_keys
        suffixed = shapes.suffixed_forms(parent) if counts else {}
        for key, node in parent.members.items():
            path = (*above, key)
            if self.shape.is_metadata(path):
                continue
            if key in suffixed:
                name, forms = suffixed[key]
                if node is next(iter(forms.values())):
                    yield self._entry((*above, name), self._note(parent, key), None, forms)
            elif (nested := shapes.nested_forms(node) if counts else None) or node.is_text:
                self.unit_names.of(path, self.shape.name(path))
                yield self._entry(path, self._note(parent, key), node, nested or {})
            elif not node.members:
                self.literals[path] = node.literal
            else:
                yield from self._entries_below(path, node)

    def _entry(
        self, path: KeyPath, note: str, node: Node | None, forms: Mapping[str, Node]
    ) -> Entry:
        # An i18next plural may share its name with a plain key.
        key = self._message_names.of((path, node is None), self.shape.name(path))
        return Entry(key, path, note, node, forms)

    def _note(self, parent: Node, key: Segment) -> str:
        if self.shape.is_arb:
            return shapes.text_of(parent.members.get(f"@{key}"), "description") or ""
        if key == self.shape.text_field:
            return shapes.text_of(parent, "description") or ""
        return self.file.note_for(parent.members[key])
