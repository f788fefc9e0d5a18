"""A JSON, ARB or YAML catalog, seen for one locale."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from dragoman.formats.base import BaseCatalog
from dragoman.formats.catalog import Origin, Shift, Skip
from dragoman.formats.text import Edit, splice
from dragoman.formats.trees.counterparts import Counterparts
from dragoman.formats.trees.editing import TreeEditor
from dragoman.formats.trees.message_lists import is_message_list, key_by_id
from dragoman.formats.trees.natural_keys import fill_from_keys
from dragoman.formats.trees.nodes import KeyPath, Node, NodeKind, TreeFile
from dragoman.formats.trees.outline import Outline, Outliner
from dragoman.formats.trees.shapes import ARB_LOCALE, locale_root
from dragoman.formats.trees.source import SourceKey, TreeSource
from dragoman.model.cache import LruCache
from dragoman.model.failures import FailureKind, FileError, Finding
from dragoman.model.items import CatalogSettings, Item
from dragoman.model.locales import same_locale
from dragoman.model.units import Unit

# Rails fills these into any message of a model's errors, whether or not the source shows them.
_IN_EVERY_ERROR = re.compile(r"%\{(?:attribute|model|value)\}")
# A target that was read back to verify it is opened next, to be checked. In bytes.
_targets = LruCache[TreeFile](200_000, at_least=2)


class TreeCatalog(BaseCatalog):
    file_type: type[TreeFile]

    def __init__(
        self, item: Item, source: bytes, target: bytes | None, skip: Skip | None = None
    ) -> None:
        super().__init__(item)
        file_type = self.file_type
        self._tree = tree = _read_source(
            file_type, item.source, item.source_locale, item.catalog, source
        )
        self._source, self._shape = tree.file, tree.shape
        self._target = self._read_target(target) if target else None
        self._check_top_level()
        # The paths of messages start below these: a locale's root key, or nothing.
        self._source_root, self._target_root = tree.root, self._find_target_root()
        if self._target:
            body = self._target.root.find(self._target_root)
            self._shape = self._shape.with_comments_of(self._target, body)
        self._names = tree.unit_names.copy()
        self._paths: dict[str, KeyPath] = {}
        self._outliner = Outliner(item, tree, self._names)
        self._add_keys(skip)
        self._nodes = self._read_values(self._target) if self._target else {}
        self.values = {key: node.value for key, node in self._nodes.items()}
        self.aliased = dict(self._aliased_units())

    def line_of(self, key: str) -> int | None:
        node = self._nodes.get(key)
        return self._target.line_at(node.start) if self._target and node else None

    def literals(self) -> Mapping[str, tuple[str, str]]:
        in_source = self._tree.literals
        body = self._target.root.find(self._target_root) if self._target else None
        in_target = {
            path: node.literal
            for path, node in (body.leaves() if body else ())
            if path and not node.is_text and not self._shape.is_metadata(path)
            if node.kind is not NodeKind.CODE
        }
        return {
            self._key(path): (in_source.get(path, ""), held)
            for path, held in (in_source | in_target).items()
        }

    def shifts(self, origin_of: Callable[[str], Origin]) -> Sequence[Shift]:
        found, target = [], self._target
        for path, source in self._tree.lists.items():
            if not (target and (held := target.root.find((*self._target_root, *path)))):
                continue
            pairs = Counterparts(path, source, held, lambda at: origin_of(self._key(at)))
            if pairs.first:
                # A person's own number or switch would not move with its element.
                has_own_literal = any(
                    node.literal != self._tree.literals.get(pairs.paths[at])
                    for at, node in held.leaves(path)
                    if at in pairs.paths and not (node.is_text or node.is_collection)
                )
                name = self._shape.name(path) if path else ""
                shift = pairs.shift(name, target.line_at(pairs.first.start), self._key)
                found.append(shift._replace(has_only_gaps=False) if has_own_literal else shift)
        return found

    def write(self, values: Mapping[str, str], drop: Collection[str] = ()) -> bytes:
        changes = self._changes(values, drop)
        rooted = {(*self._target_root, *path): value for path, value in changes.items()}
        editor = TreeEditor(self._source, self._target or self._source_copy(), rooted)
        data = editor.write(self._outline())
        try:
            written = self._read_target(data)
        except FileError as error:
            kind = FailureKind.CATALOG_STRUCTURE
            raise FileError(kind, error.path, error.line, error.cause) from error
        nodes = ((key, self._value_at(written, key)) for key in values if key in self._patterns)
        self._confirm(values, {key: node.value for key, node in nodes if node})
        return data

    def _read_target(self, data: bytes) -> TreeFile:
        path, has_ids = self.item.target, self._shape.has_ids

        def read() -> TreeFile:
            file = self.file_type(FailureKind.TARGET_READ, path, data)
            if has_ids:
                key_by_id(file)
            return file

        return _targets.get((self.file_type, path, data, has_ids), read, len(data) + 1000)

    def _faults(self, unit: Unit, value: str, strict: bool) -> Iterator[Finding]:
        if self._source_root and "errors." in unit.key:
            value = _IN_EVERY_ERROR.sub(lambda one: one[0] if one[0] in unit.source else "x", value)
        yield from super()._faults(unit, value, strict)
        if self._paths[unit.key] in self._outliner.unread_plurals:
            message = "i18next never reads _plural in this language; remove it to get _0 onwards"
            yield Finding("plural", message, is_error=False)

    def _changes(self, values: Mapping[str, str], drop: Collection[str]) -> dict[KeyPath, str]:
        """New text by path, where "" removes."""
        changes: dict[KeyPath, str] = {}
        if not self._target:
            # A new target starts as the source's text, none of which may pass for a translation.
            changes = dict.fromkeys(self._shape.messages_in(self._source, self._source_root), "")
        changes |= self._left_out_elements()
        for unit in self.units:
            if not unit.phrases and unit.key not in self.values:
                changes[self._paths[unit.key]] = self.compose(unit, ())
        for key, value in {**dict.fromkeys(drop, ""), **values}.items():
            if key in self._paths:
                changes[self._paths[key]] = value
        for path in self._outliner.lone_plurals & {path[:-1] for path in changes}:
            other = (*path, "other")
            changes |= {other: changes.get(other, self.values[self._key(other)]), path: ""}
        for path in [path for path, value in changes.items() if not value]:
            changes |= dict.fromkeys(self._shape.companions(path), "")
        changes |= dict.fromkeys(self._emptied_messages(changes), "")
        names_locale = self._shape.is_arb or (ARB_LOCALE,) in self._shape.comments
        if names_locale and not (self._target and ARB_LOCALE in self._target.root.members):
            changes[ARB_LOCALE,] = self.item.locale.replace("-", "_")
        return changes

    def _emptied_messages(self, changes: Mapping[KeyPath, str]) -> set[KeyPath]:
        """In a list of messages, an id goes with the last of its texts."""
        if not self._shape.has_ids:
            return set()
        held = self._shape.messages_in(self._target or self._source, ())
        staying = {path[:1] for path in (*held, *changes) if changes.get(path) != ""}
        return {path[:1] for path in changes} - staying

    def _left_out_elements(self) -> dict[KeyPath, str]:
        """A list has no gaps, so an excluded element beside translated ones is the source's."""
        missing = [self._paths[key] for key in self._left_out if key not in self._nodes]
        lists = {self._paths[unit.key][:-1] for unit in self.units} if missing else set()
        elements = (path for path in missing if isinstance(path[-1], int) and path[:-1] in lists)
        return {path: node.value for path in elements if (node := self._tree.body.find(path))}

    def _source_copy(self) -> TreeFile:
        """The source under the target's root key: a new target has its comments and spacing."""
        source = self._source
        if self._source_root == self._target_root:
            return source
        (body,) = source.root.members.values()
        key = source.spell_key(self.item.locale, source.text[body.key_start : body.key_end])
        text = source.bom + splice(source.text, [Edit(body.key_start, body.key_end, key)])
        return self.file_type(FailureKind.CATALOG_STRUCTURE, self.item.target, text.encode())

    def _check_top_level(self) -> None:
        kind = NodeKind.LIST if self._source.root.kind is NodeKind.LIST else NodeKind.MAP
        for file in filter(None, (self._source, self._target)):
            if file.root.kind is not kind:
                wanted = "a list" if kind is NodeKind.LIST else "keys with values"
                raise file.error(file.root.start, f"expected {wanted} at the top level")

    def _find_target_root(self) -> KeyPath:
        item, target = self.item, self._target
        if not self._tree.root:
            return ()
        if not target or not target.root.members:
            is_same = same_locale(item.locale, item.source_locale)
            return self._tree.root if is_same else (item.locale,)
        in_target = locale_root(target.root, item.locale)
        if in_target is None:
            key, node = next(iter(target.root.members.items()))
            raise target.error(node.key_start, f"expected the root key {item.locale}, not {key}")
        return (in_target,)

    def _add_keys(self, skip: Skip | None) -> None:
        in_target = self._target.root.find(self._target_root) if self._target else None
        entries = self._unskipped(skip) if skip else self._tree.entries
        place, has_ids = self._shape.place, self._shape.has_ids
        for key, units in self._outliner.keys(entries, in_target):
            patterns = []
            for path, unit, pattern in units:
                self._paths[unit.key] = path
                patterns.append(pattern)
            self._add(key._replace(path=place(key.path)) if has_ids else key, patterns)

    def _unskipped(self, skip: Skip) -> Iterator[SourceKey]:
        held = self._shape.messages_in(self._target, self._target_root) if self._target else {}
        basis = self._tree.patterns.basis
        for entry in self._tree.entries:
            name, path, note, node, forms, limit, old_plural, _ = entry
            # A number in parentheses tells apart two keys whose paths read the same.
            is_plain = not (forms or old_plural or "[" in name or name.endswith((")", "_plural")))
            if is_plain and node and ((own := held.get(path)) or not self._target):
                rest = f"{basis} {limit} {note}" if note or limit else basis
                if skip((name, node.value, own.value if own else "", rest)):
                    self.skipped[name] = len(self.units)
                    continue
            yield entry

    def _outline(self) -> Outline:
        body = self._outliner.outline((), self._tree.body)
        if not self._target_root:
            return body
        return Outline(self._source.root, {self._target_root[0]: replace(body, is_renamed=True)})

    def _read_values(self, file: TreeFile) -> dict[str, Node]:
        texts = self._shape.messages_in(file, self._target_root)
        if unused := self._outliner.unused:
            texts = {path: node for path, node in texts.items() if path not in unused}
        if lone := self._outliner.lone_plurals:
            # It is read as `other`, and becomes a group once there is a further form.
            self.surplus = {self._key((*path, "other")): [texts[path].value] for path in lone}
            texts = {(*path, "other") if path in lone else path: texts[path] for path in texts}
        keys = [self._names.known(path) or self._key(path) for path in texts]
        self._paths.update(zip(keys, texts, strict=True))
        found = dict(zip(keys, texts.values(), strict=True))
        for unit in self.units:
            if unit.key not in found and (node := self._value_at(file, unit.key)):
                found[unit.key] = node
        return found

    def _value_at(self, file: TreeFile, key: str) -> Node | None:
        """An alias counts, and so does an unquoted No, though YAML reads it as a boolean."""
        node = file.root.find((*self._target_root, *self._paths[key]))
        return node if node and node.value.strip() and node.kind is not NodeKind.NULL else None

    def _aliased_units(self) -> Iterator[tuple[str, str]]:
        body = self._target.root.find(self._target_root) if self._target else None
        if body is None or not self._target or "*" not in self._target.text:
            return
        aliases = {path for path, node in body.leaves() if node.original}
        for unit in self.units if aliases else ():
            path = self._paths[unit.key]
            groups = (path[:length] for length in range(1, len(path)))
            yield from ((unit.key, self._key(group)) for group in groups if group in aliases)

    def _key(self, path: KeyPath) -> str:
        key = self._names.known(path) or self._names.of(path, self._shape.name(path))
        self._paths[key] = path
        return key


@lru_cache(maxsize=2)
def parse_source(file_type: type[TreeFile], path: str, data: bytes) -> TreeFile:
    return file_type(FailureKind.SOURCE_READ, path, data)


@lru_cache(maxsize=2)
def _read_source(
    file_type: type[TreeFile], path: str, locale: str, settings: CatalogSettings, data: bytes
) -> TreeSource:
    """Kept for a moment, since each locale reads the same source."""
    file = parse_source(file_type, path, data)
    if is_message_list(file.root):
        key_by_id(file)
    fill_from_keys(file.root)
    return TreeSource(file, locale, settings)
