"""A tool's JSON, seen for one locale. Only what the app shows is text; ids and notes are copied."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from dragoman.formats.base import BaseCatalog, KeyNames
from dragoman.formats.catalog import Key
from dragoman.formats.exports.layout import Form, Layout, Message, text_at
from dragoman.formats.exports.outline import outline_of
from dragoman.formats.libraries import LIBRARIES
from dragoman.formats.locale_settings import fixed_value
from dragoman.formats.plurals import CATEGORIES
from dragoman.formats.syntaxes.file_syntax import file_syntax
from dragoman.formats.syntaxes.icu.parser import shows_icu
from dragoman.formats.syntaxes.patterns import make_pattern, numbered_form, plain_pattern
from dragoman.formats.syntaxes.phrases import make_form
from dragoman.formats.syntaxes.plain import UncheckedPattern
from dragoman.formats.syntaxes.syntax import MessagePattern, MessageSyntaxError
from dragoman.formats.trees.editing import TreeEditor
from dragoman.formats.trees.json_file import JsonFile
from dragoman.formats.trees.nodes import Id, KeyPath, NodeKind, TreeFile
from dragoman.formats.trees.shapes import dotted
from dragoman.model.failures import FailureKind, FileError
from dragoman.model.items import Item
from dragoman.model.units import Unit


class ExportCatalog(BaseCatalog):
    def __init__(
        self, item: Item, layout: type[Layout], source: TreeFile, target: bytes | None
    ) -> None:
        super().__init__(item)
        layout.key_lists(source)
        self._source, self._layout_type = source, layout
        self._target = self._open(FailureKind.TARGET_READ, target) if target else None
        self._layout = layout(item, source, self._target)
        self._source = self._layout.source
        self._messages = [*self._layout.messages(self._source)]
        self._key_names = KeyNames()
        # By unit key: the source's message and the place that it needs, and the same as they are.
        self._wanted: dict[str, tuple[Message, KeyPath]] = {}
        self._held: dict[str, tuple[Message, KeyPath]] = {}
        theirs = self._layout.messages(self._target) if self._target else ()
        held = {(message.path, message.part): message for message in theirs}
        texts = [self._source_texts(message) for message in self._messages]
        every = [text for forms in texts for text in forms.values()]
        self._syntax = file_syntax(item.catalog, every, layout.library)
        parts = {(message.path, message.part) for message in self._messages}
        # A translator has moved some of the words of these into variables.
        self._rearranged = {path for path, part in held.keys() - parts if part}
        for message, forms in zip(self._messages, texts, strict=True):
            self._read(message, forms, held.pop((message.path, message.part), None))
        known = {message.path for message in self._messages}
        self._read_left_over([message for message in held.values() if message.path not in known])

    def line_of(self, key: str) -> int | None:
        target = self._target
        node = target.root.find(self._held[key][1]) if target and key in self._held else None
        return target.line_at(node.start) if target and node else None

    def write(self, values: Mapping[str, str], drop: Collection[str] = ()) -> bytes:
        missing = (u for u in self.units if not u.phrases and u.key not in self.values)
        texts = {unit.key: self.compose(unit, ()) for unit in missing}
        texts |= {**dict.fromkeys(drop, ""), **values}
        changes = {**self._layout.header(), **self._changes(texts)}
        places = [self._wanted[unit.key][1] for unit in self.units]
        places += (path for path, text in changes.items() if text)
        omitted = [
            path
            for message in self._messages
            for path in (*message.places.values(), *self._layout.source_only(message))
        ]
        held = self._target.root if self._target else None
        outline = outline_of(self._source.root, held, places, omitted)
        data = TreeEditor(self._source, self._target or self._empty(), changes).write(outline)
        root = self._open(FailureKind.CATALOG_STRUCTURE, data).root
        wanted = self._wanted
        self._confirm(values, {k: text_at(root, wanted[k][1]) for k in values if k in wanted})
        return data

    def _changes(self, texts: Mapping[str, str]) -> dict[KeyPath, str]:
        """New text by path, where "" removes."""
        changes: dict[KeyPath, str] = {}
        written = set()
        for key, text in texts.items():
            if text and key in self._wanted:
                message, place = self._wanted[key]
                changes |= {**self._layout.beside(message), place: text}
                written.add(message.path)
        staying: defaultdict[KeyPath, bool] = defaultdict(bool)
        for key, (message, place) in self._held.items():
            is_dropped = texts.get(key) == ""
            staying[message.path] |= not is_dropped or message.path in written
            if is_dropped:
                changes.setdefault(place, "")
            elif message.path in written and key in self._wanted and self._wanted[key][1] != place:
                # One string becomes a form of a plural.
                changes.setdefault(self._wanted[key][1], self.values.get(key, ""))
                changes.setdefault(place, "")
        return changes | {path: "" for path, stays in staying.items() if not stays}

    def _open(self, kind: FailureKind, data: bytes) -> TreeFile:
        file, wanted = JsonFile(kind, self.item.target, data), self._source.root.kind
        if file.root.kind is not wanted:
            shape = "a list" if wanted is NodeKind.LIST else "keys with values"
            raise file.error(file.root.start, f"expected {shape} at the top level")
        self._layout_type.key_lists(file)
        return file

    def _empty(self) -> TreeFile:
        source = self._source
        brackets = "[]" if source.root.kind is NodeKind.LIST else "{}"
        text = source.bom + brackets + source.text[source.root.end :]
        file = JsonFile(FailureKind.CATALOG_STRUCTURE, self.item.target, text.encode())
        file.newline = source.newline
        return file

    def _source_texts(self, message: Message) -> Mapping[str, str]:
        if message.is_obsolete:
            return {}
        texts = _texts(self._source, message) or message.defaults
        texts = {form: text for form, text in texts.items() if text.strip()}
        if texts and not texts.keys() & {"", "other"}:
            if not (other := message.defaults.get("other") or message.defaults.get("")):
                raise self._error(message, "the plural has no text for other numbers")
            texts["other"] = other
        return texts

    def _read(self, message: Message, texts: Mapping[str, str], theirs: Message | None) -> None:
        name = self._key_names.of((message.path, message.part), message.name)
        held = _texts(self._target, theirs) if self._target and theirs else {}
        if not texts:
            self.set_aside |= {self._unit_key(name, form) for form in held}
            return
        forms = self._layout.forms(message, texts, held)
        node = self._source.root.find(message.path) or self._source.root
        line, units, patterns = self._source.line_at(node.key_start), {}, []
        for label, form in forms.items():
            source, pattern = self._pattern(message, name, texts, label, form)
            units[label] = unit = Unit(self._unit_key(name, label), source, line, pattern.phrases)
            self._wanted[unit.key] = message, form.place
            patterns.append(pattern)
        if theirs and held:
            self._read_held(theirs, held, units)
        self._add(Key(name, (name,), message.note, units), patterns)
        if theirs and (count := self._count_numbered(forms)) < len(forms):
            self._note_outgrown(((units[n], one.numbers or ()) for n, one in forms.items()), count)

    def _count_numbered(self, forms: Mapping[str, Form]) -> int:
        """How many of the forms have a position in the target's array. All, if it has none."""
        *path, first = next(iter(forms.values())).place
        array = self._target.root.find((*path,)) if self._target else None
        if not (array and array.kind is NodeKind.LIST and isinstance(first, int)):
            return len(forms)
        return max(len(array.members) - first, 0)

    def _read_held(self, theirs: Message, held: Mapping[str, str], units: dict[str, Unit]) -> None:
        """One string for a plural is its last form, unless it lies where another belongs."""
        by_place = {self._wanted[unit.key][1]: unit for unit in units.values()}
        for label, text in held.items():
            place = theirs.places[label]
            last = None if label else [*units.values()][-1]
            if not (unit := units.get(label) or by_place.get(place) or last):
                continue
            message, wanted = self._wanted[unit.key]
            is_in_the_way = not label and (len(units) > 1 or len(wanted) > len(place))
            self._wanted[unit.key] = message, wanted if is_in_the_way else place
            self._held[unit.key] = theirs, place
            (self.drafts if theirs.is_draft else self.values)[unit.key] = text

    def _read_left_over(self, messages: Collection[Message]) -> None:
        if not (messages and (target := self._target)):
            return
        positions = {
            key: at
            for list_node in (target.root, target.root.members.get("messages"))
            for at, key in enumerate(list_node.members if list_node else ())
        }
        for message in messages:
            name = self._key_names.of((message.path, message.part), message.name)
            for label, text in _texts(target, message).items():
                key, place = self._unit_key(name, label), message.places[label]
                if message.is_obsolete:
                    self.set_aside.add(key)
                    continue
                self._held[key], self.values[key] = (message, place), text
                steps = (positions[step] if isinstance(step, Id) else step for step in place)
                self.former_keys[key] = dotted((*steps,))

    def _pattern(
        self, message: Message, name: str, texts: Mapping[str, str], label: str, form: Form
    ) -> tuple[str, MessagePattern]:
        """With the source's text that it is made from."""
        other = texts.get("") or texts["other"]
        chosen, note = self._syntax, f"Key: {name}. {message.note}".strip()
        if chosen.is_icu and (self._layout.library or shows_icu(other)):
            syntax = LIBRARIES[chosen.library]
        else:
            syntax = self._layout.syntax(chosen.of("\n".join(texts.values())))
        pattern: MessagePattern
        if form.numbers is None:
            text = other
            try:
                fixed = fixed_value(self.item, name, name, text)
                pattern = fixed or make_pattern(self.item, text, syntax, note)
            except MessageSyntaxError as error:
                raise self._error(message, str(error)) from error
        elif label in texts and label not in ("", *CATEGORIES) and not label.isdigit():
            text = texts[label]
            pattern = plain_pattern(make_form(text, syntax, note, form.numbers, other))
        else:
            singular = texts.get("one") or texts.get("=1") or other
            pattern = plain = numbered_form(singular, other, syntax, note, form.numbers)
            text = plain.phrase.text
        if message.path in self._rearranged:
            return text, UncheckedPattern(text, pattern.phrases)
        return text, pattern

    def _unit_key(self, name: str, label: str) -> str:
        return self._names.of((name, label), self._layout.unit_name(name, label))

    def _error(self, message: Message, cause: str) -> FileError:
        node = self._source.root.find(message.path) or self._source.root
        return self._source.error(node.key_start, f"{message.name}: {cause}")


def _texts(file: TreeFile, message: Message) -> dict[str, str]:
    texts = ((form, text_at(file.root, place)) for form, place in message.places.items())
    return {form: text for form, text in texts if text}
