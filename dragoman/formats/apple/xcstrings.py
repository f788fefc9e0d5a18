"""Xcode's string catalogs, which hold the source and every translation in one file."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from dragoman.formats.apple.localizations import (
    Json,
    ShapeError,
    Slot,
    StringUnit,
    read_units,
    with_units,
)
from dragoman.formats.apple.own_shapes import OwnShape, Path, flat_shape, own_shape, renamed_shape
from dragoman.formats.apple.xcstrings_file import LOCALIZATIONS, XcstringsFile, open_xcstrings
from dragoman.formats.entries import (
    Changes,
    EntryCatalog,
    FlatEntry,
    FlatValue,
    forbids_translation,
)
from dragoman.formats.spellings.apple import APPLE_LOCALES
from dragoman.formats.syntaxes.platforms import FOUNDATION, syntax_for
from dragoman.formats.syntaxes.registry import needed_forms
from dragoman.formats.text import splice
from dragoman.model.failures import Finding
from dragoman.model.items import Item
from dragoman.model.locales import language_of, locale_key, same_locale
from dragoman.model.units import Unit

_TRANSLATED, _NEW = "translated", "new"
_UNFINISHED = (_NEW, "needs_review")
_SUBSTITUTION = re.compile(r"%#@(\w+)@")


@dataclass
class _Message:
    # The source's localization, and its texts. Both follow a translator's own variations.
    frame: Json
    source: dict[Slot, StringUnit]
    # By path, the name of each member.
    names: dict[Path, str]
    # A member for each text or plural.
    entry: FlatEntry
    # The unit key of each text that the target has or needs.
    slots: dict[Slot, str] = field(default_factory=dict)
    # The target's parts answer to none of the source's, so it can only be replaced whole.
    is_unmatched: bool = False


class XcstringsCatalog(EntryCatalog):
    """The source and the target may be two versions of the file, as when branches are merged."""

    has_exact_zero = True

    def __init__(self, item: Item, source: bytes, target: bytes | None) -> None:
        super().__init__(item, "")
        file = open_xcstrings(item.source, source)
        self._target = open_xcstrings(item.source, target or source)
        self._is_new = target is None
        self._refuse_other_language(file)
        self._code = _code_in(self._target, item.locale)
        has_plurals = len(needed_forms(FOUNDATION.name, item.locale)) > 1
        self._messages = dict(_messages(file, self._target, self._code, has_plurals))
        # By unit key, the texts that cannot be compared with their source.
        self._unchecked: dict[str, str] = {}
        # By unit key, the substitutions of a text that has them.
        self._substitutions: dict[str, Json] = {}
        self._choose_syntax([message.entry for message in self._messages.values()])
        for message in self._messages.values():
            self._read_source(file, message.entry)
            for path, name in message.names.items():
                units = self._units_of.get(name, {})
                message.slots |= {Slot(path, c): unit.key for c, unit in units.items()}
        for key, message in self._messages.items() if target else ():
            self._read_held(key, message)
        for key in file.messages if target else ():
            if key not in self._messages and key in self._target.messages:
                self._set_aside(key)

    def check(self, unit: Unit, value: str, *, strict: bool = False) -> Iterator[Finding]:
        if self._unchecked.get(unit.key) == value:
            return
        findings = list(super().check(unit, value, strict=strict))
        # A substitution that names its argument may stand anywhere.
        if findings and (substitutions := self._substitutions.get(unit.key)):
            findings = list(super().check(unit, _numbered(value, substitutions), strict=strict))
        yield from findings

    def write(self, values: Mapping[str, str], drop: Collection[str] = ()) -> bytes:
        file = self._target
        # A key that has left the file does not come back with its translation.
        messages = {key: each for key, each in self._messages.items() if key in file.messages}
        entries = [message.entry for message in messages.values()]
        changes = self._with_copies(entries, {**dict.fromkeys(drop, ""), **values})
        wanted = {
            key: self._localization(key, message, changes)
            for key, message in messages.items()
            if any(self._is_changed(name, changes) for name in message.slots.values())
        }
        edits = [
            file.set_localization(key, self._code, localization)
            for key, localization in wanted.items()
            if localization != file.localization(key, self._code)
        ]
        data = file.encode(splice(file.text, edits))
        written = open_xcstrings(self.item.source, data)
        for key in wanted:
            slots = messages[key].slots
            units = read_units(written.localization(key, self._code))
            self._confirm(
                {name: values[name] for name in slots.values() if name in values},
                {slots[slot]: unit.text for slot, unit in units.items() if slot in slots},
            )
        return data

    def _refuse_other_language(self, file: XcstringsFile) -> None:
        item, own = self.item, file.source_language
        is_overwritten = same_locale(own, item.locale) and item.locale != item.source_locale
        if is_overwritten or language_of(own) != language_of(item.source_locale):
            cause = f"its source language is {own}, but L10N.md has {item.source_locale}"
            raise file.error(file.root.members["sourceLanguage"].start, cause)

    def _read_held(self, key: str, message: _Message) -> None:
        file = self._target
        if not (held := _units(file, key, self._code)):
            return None
        node = file.nodes[key].members[LOCALIZATIONS].members[self._code]
        self._lines |= dict.fromkeys(message.slots.values(), file.line_at(node.key_start))
        own = file.localization(key, self._code)
        if _varies(held, message.source) or _is_flat(own, message.frame):
            return self._read_unmatched(message, held)
        for slot, unit in held.items():
            if slot.path not in message.names:
                continue
            name = message.slots.setdefault(
                slot, self._unit_key(message.names[slot.path], slot.category)
            )
            if slot == Slot() and "substitutions" in own:
                self._substitutions[name] = own["substitutions"]
            # A translator's own plural may show a number that the source's text leaves out.
            if own is message.frame and not any("%" in u.text for u in message.source.values()):
                self._unchecked[name] = unit.text
            if place := node.find((*slot.names, "stringUnit", "value")):
                self._lines[name] = file.line_at(place.start)
            is_stand_in = unit.state == _NEW and unit.text == message.source.get(slot, unit).text
            if unit.text.strip() and not is_stand_in:
                (self.drafts if unit.state in _UNFINISHED else self.values)[name] = unit.text
        return None

    def _set_aside(self, key: str) -> None:
        with suppress(ShapeError):
            for slot in read_units(self._target.localization(key, self._code)):
                # A translator's own variations may go by the message's name.
                for name in (_name(key, slot.path), key):
                    self.set_aside.add(self._unit_key(name, slot.category))

    def _read_unmatched(self, message: _Message, held: Mapping[Slot, StringUnit]) -> None:
        """One text stands for them all."""
        message.is_unmatched = True
        texts = {slot: unit.text for slot, unit in held.items() if unit.text.strip()}
        if not texts:
            return
        is_unfinished = any(unit.state in _UNFINISHED for unit in held.values())
        forms = {slot.category for slot in message.slots if slot.category}
        lacks_forms = len(forms) > 1 and not any(slot.category for slot in held)
        for slot, name in message.slots.items():
            self.surplus[name] = list(texts.values())
            text = _standing_for(slot, texts)
            if is_unfinished or lacks_forms:
                self.drafts[name] = text
            else:
                self.values[name] = self._unchecked[name] = text

    def _is_changed(self, name: str, changes: Changes) -> bool:
        return name in changes and changes[name] != self.values.get(name, "")

    def _localization(self, key: str, message: _Message, changes: Changes) -> Json:
        is_replaced = self._is_new or message.is_unmatched
        held = {} if is_replaced else self._target.localization(key, self._code)
        if message.is_unmatched and "substitutions" not in message.frame:
            # The text that stood for a part which has not changed is a whole one, and stays.
            names = message.slots.values()
            changes = {**{n: self.values[n] for n in names if n in self.values}, **changes}
        units: dict[Slot, StringUnit | None] = {
            slot: StringUnit(changes[name], _TRANSLATED) if changes[name] else None
            for slot, name in message.slots.items()
            if name in changes and (is_replaced or self._is_changed(name, changes))
        }
        result = with_units(held, message.frame, units)
        present = read_units(result)
        if all(unit.state == _NEW for unit in present.values()):
            return {}
        # The app needs the whole message, so the source stands in for what is still missing.
        stand_ins = {
            slot: StringUnit(unit.text, _NEW)
            for slot, unit in message.source.items()
            if slot.category in ("", "other") and slot not in present
        }
        return with_units(result, message.frame, stand_ins)


def _code_in(file: XcstringsFile, locale: str) -> str:
    return file.codes.get(locale_key(locale)) or APPLE_LOCALES.spell(locale)


def _units(file: XcstringsFile, key: str, code: str) -> dict[Slot, StringUnit]:
    try:
        return read_units(file.localization(key, code))
    except ShapeError as error:
        raise file.error(file.nodes[key].key_start, f"{key}: {error}") from error


def _varies(held: Mapping[Slot, StringUnit], source: Mapping[Slot, StringUnit]) -> bool:
    return not {slot.part for slot in held} <= {slot.part for slot in source}


def _is_flat(held: Json, frame: Json) -> bool:
    return "substitutions" in frame and "stringUnit" in held and "#@" not in str(held)


def _numbered(text: str, substitutions: Json) -> str:
    def number(found: re.Match[str]) -> str:
        argument = substitutions.get(found[1], {}).get("argNum")
        return f"%{argument}${found[0][1:]}" if argument else found[0]

    return _SUBSTITUTION.sub(number, text)


def _messages(
    file: XcstringsFile, target: XcstringsFile, code: str, has_plurals: bool
) -> Iterator[tuple[str, _Message]]:
    """Xcode calls a key stale once the code no longer has it. Its translations are left alone."""
    for key, message in file.messages.items():
        note = " ".join(str(message.get("comment", "")).split())
        is_unwanted = message.get("shouldTranslate") is False or forbids_translation(note)
        if is_unwanted or message.get("extractionState") == "stale":
            continue
        source = _units(file, key, file.source_language) or {Slot(): StringUnit(key, _NEW)}
        frame, held = file.localization(key, file.source_language), _units(target, key, code)
        own, shape = target.localization(key, code), None
        if _varies(held, source):
            shape = own_shape(key, source, held) or renamed_shape(source, frame, own)
        elif _is_flat(own, frame) and not has_plurals:
            shape = flat_shape(source, frame)
        frame = own if shape else frame
        shape = shape or OwnShape(source, {slot.path: slot.path for slot in source})
        names = {path: _name(key, origin) for path, origin in shape.origins.items()}
        span = file.nodes[key].key_start, file.nodes[key].end
        parts: defaultdict[tuple[str, ...], dict[str, FlatValue]] = defaultdict(dict)
        for slot, unit in shape.source.items():
            if slot.path in names:
                parts[slot.path][slot.category] = FlatValue(unit.text, *span)
        members = tuple(
            FlatEntry(
                names[path],
                span,
                span,
                forms,
                f"{note} Part of: {source[Slot()].text}".strip()
                if path and Slot() in source and shape.source is source
                else note,
                syntax_for(
                    FOUNDATION, (v.text for v in forms.values()), is_formatted="" not in forms
                ),
            )
            for path, forms in parts.items()
        )
        yield key, _Message(frame, shape.source, names, FlatEntry(key, span, span, members=members))


def _name(key: str, path: tuple[str, ...]) -> str:
    """Such as `Open|device.mac`, or `summary|files` for a substitution."""
    steps = iter(path)
    # A variation has a kind and a case, and a substitution only a name.
    names = [name for step in steps for name in islice(steps, 2 if step == "variations" else 1)]
    return f"{key}|{'.'.join(names)}" if names else key


def _standing_for(slot: Slot, texts: Mapping[Slot, str]) -> str:
    """The text that is most like this place's, with each substitution in its general form."""
    wholes = [each for each in texts if "substitutions" not in each.path] or list(texts)
    general = max(wholes, key=lambda each: (each == slot, each.names[-1:] == ("other",)))
    text = texts[general]
    for each, words in texts.items():
        if each.category == "other" and each.path[-2:-1] == ("substitutions",):
            text = text.replace(f"%#@{each.path[-1]}@", words)
    return text
