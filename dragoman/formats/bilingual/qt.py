"""Qt Linguist's `.ts` files."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import cast

from dragoman.formats.bilingual.catalog import (
    BilingualCatalog,
    BilingualEntry,
    set_attribute,
    set_content,
)
from dragoman.formats.entries import FlatEntry, FlatValue, forbids_translation
from dragoman.formats.syntaxes.platforms import with_variables
from dragoman.formats.syntaxes.qt import LINGUIST, named_forms
from dragoman.formats.text import Edit, TextFile
from dragoman.formats.xml_file import Element, Text, XmlFile, escape_text
from dragoman.model.locales import hyphenated, language_of, parse_locale

_GONE = ("vanished", "obsolete")
# Texts whose "translation" tells an app which way the language is written.
_DIRECTIONS = ("QT_LAYOUT_DIRECTION", "LTR")
_AS_LINGUIST = str.maketrans({">": "&gt;", '"': "&quot;", "'": "&apos;", "\u00a0": "&#xa0;"})
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")
_BYTE = re.compile(r"x([0-9a-fA-F]{1,2})|(\d{1,3})")


class QtCatalog(BilingualCatalog):
    def sections(self, file: XmlFile) -> Mapping[str, tuple[Element, Element]]:
        return {_text_of(each.find("name")): (each, each) for each in file.root.elements("context")}

    def parse(self, file: XmlFile, *, is_source: bool) -> Iterator[FlatEntry]:
        if file.root.name != "TS":
            raise file.error(file.root.start, f"expected <TS>, not <{file.root.name}>")
        entries = [
            self._entry(file, section, message, is_source)
            for context in file.root.elements("context")
            for section in [_text_of(context.find("name"))]
            for message in context.elements("message")
        ]
        # A message that has left the code may share its name with one that has not.
        taken = {entry.name for entry in entries if _type_of(entry.element) not in _GONE}
        for entry in entries:
            if _type_of(entry.element) in _GONE and entry.name in taken:
                entry = replace(entry, name=f"{entry.name} (at {entry.element.start})")
            taken.add(entry.name)
            yield entry

    def retarget(self, source: XmlFile) -> Iterator[Edit]:
        language = hyphenated(self.item.locale).replace("-", "_")
        return set_attribute(source, source.root, "language", language)

    def spell_value(self, text: str, source: FlatEntry) -> str:
        spelled = escape_text(text).translate(_AS_LINGUIST).replace("\n", self._target.newline)
        return _CONTROL.sub(lambda found: f'<byte value="x{ord(found[0]):x}"/>', spelled)

    def translate(
        self, file: XmlFile, held: BilingualEntry, source: BilingualEntry, texts: Mapping[str, str]
    ) -> Iterator[Edit]:
        message, translation = held.element, held.element.find("translation")
        names = [""] if "" in source.forms else [*named_forms(self.item.locale)]
        kind = None if all(name in texts for name in names) else "unfinished"
        spelled = {name: self.spell_value(texts.get(name, ""), source) for name in names}
        last = translation or next(reversed(message.elements()), None)
        if last is None:
            raise file.error(message.start, "this <message> has no <source>")
        space = self._space_before(file, last)
        forms = (
            f"{space and space + '    '}<numerusform>{t}</numerusform>" for t in spelled.values()
        )
        content = spelled[""] if "" in spelled else "".join(forms) + space
        if translation is None:
            tag = f'<translation type="{kind}">' if kind else "<translation>"
            yield Edit(last.end, last.end, f"{space}{tag}{content}</translation>")
            return
        yield from set_attribute(file, translation, "type", kind)
        present = translation.elements("numerusform")
        if "" in spelled or file is self._source or len(present) < len(names):
            yield from set_attribute(file, translation, "variants", None)
            yield set_content(translation, content)
        else:
            for name, form in zip(names, present, strict=False):
                if _text_of(form) != texts.get(name, ""):
                    yield from set_attribute(file, form, "variants", None)
                    yield set_content(form, spelled[name])
        yield from (Edit(*file.span_of(old), "") for old in message.elements("oldsource"))
        ours, theirs = source.element.find("source"), message.find("source")
        if ours and theirs and _text_of(ours) != _text_of(theirs):
            yield Edit(theirs.start, theirs.end, self._copy((ours.start, ours.end), []))

    def _read_target(self, file: TextFile, entry: FlatEntry, source: FlatEntry | None) -> None:
        super()._read_target(file, entry, source)
        translation = cast(BilingualEntry, entry).element.find("translation")
        forms = (translation.elements("numerusform") or [translation]) if translation else []
        units, numbers = self._units_of.get(entry.name, {}), named_forms(self.item.locale)
        if len(forms) < len(units):
            self._note_outgrown(((unit, numbers[name]) for name, unit in units.items()), len(forms))
        # A new text takes the place of all its variants in length, so a report has to quote them.
        for category, form in zip(entry.forms, forms, strict=False):
            if shorter := [_text_of(each) for each in form.elements("lengthvariant")][1:]:
                key = self._unit_key(entry.name, category)
                self.surplus[key] = [*self.surplus.get(key, ()), *shorter]

    def _syntax_of(self, entry: FlatEntry, text: str) -> str:
        """Whatever L10N.md says of `.ts` files is meant for TypeScript."""
        return self._file_syntax.with_further(with_variables(LINGUIST.name, text), text)

    def _entry(
        self, file: XmlFile, section: str, message: Element, is_source: bool
    ) -> BilingualEntry:
        text, meaning = _text_of(message.find("source")), _text_of(message.find("comment"))
        key = f"{text}_{meaning}" if meaning else text
        given = message.attributes.get("id")
        path = (given,) if given else (section, key) if section else (key,)
        notes = [" ".join(e.text.split()) for e in message.elements("comment", "extracomment")]
        kind = _type_of(message)
        forms = self._source_forms(file, message, text) if is_source else None
        if forms is None:
            forms = _forms(message, self.item.locale)
        return BilingualEntry(
            ".".join(path),
            file.span_of(message),
            (message.start, message.end),
            forms,
            note=" ".join(notes),
            path=path,
            is_translatable=kind not in _GONE and not any(map(forbids_translation, notes)),
            # With <oldsource>, lupdate has taken the text from a similar message.
            is_draft=kind in _GONE or (bool(kind) and message.find("oldsource") is not None),
            is_unreviewed=bool(kind),
            is_copied=text in _DIRECTIONS and "" in forms,
            section=section,
            element=message,
        )

    def _source_forms(self, file: XmlFile, message: Element, text: str) -> dict[str, FlatValue]:
        """A file for the source language may have better wording, and the plural's forms."""
        place = (message.start, message.start)
        is_plural = message.attributes.get("numerus") == "yes"
        if text in _DIRECTIONS and not is_plural:
            return {"": FlatValue(parse_locale(self.item.locale).text_direction.upper(), *place)}
        locale = self.item.source_locale
        is_own = language_of(file.root.attributes.get("language") or locale) == language_of(locale)
        own = _forms(message, locale)
        if is_own and not _type_of(message) and all(form.text for form in own.values()):
            return {"other": [*own.values()][-1], **own} if is_plural else own
        return {"other" if is_plural else "": FlatValue(text, *place)}


def _forms(message: Element, locale: str) -> dict[str, FlatValue]:
    translation = message.find("translation")
    place = (translation or message).start, (translation or message).end
    if message.attributes.get("numerus") != "yes":
        return {"": FlatValue(_text_of(translation), *place)}
    present = iter(translation.elements("numerusform") if translation else ())
    return {name: FlatValue(_text_of(next(present, None)), *place) for name in named_forms(locale)}


def _type_of(message: Element) -> str:
    translation = message.find("translation")
    return translation.attributes.get("type", "") if translation else ""


def _text_of(element: Element | None) -> str:
    """Of several variants in length, the first."""
    if element is None:
        return ""
    pieces = []
    for child in (element.find("lengthvariant") or element).children:
        if isinstance(child, Text):
            pieces.append(child.value)
        elif isinstance(child, Element) and (
            byte := _BYTE.fullmatch(child.attributes.get("value", ""))
        ):
            pieces.append(chr(int(byte[1], 16) if byte[1] else int(byte[2])))
    return "".join(pieces)
