"""XLIFF 1.2 and 2.0."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property

from dragoman.formats.bilingual.catalog import (
    BilingualCatalog,
    BilingualEntry,
    set_attribute,
    set_content,
)
from dragoman.formats.bilingual.inline import has_matching_tags, read_inline
from dragoman.formats.entries import Changes, FlatEntry, FlatValue, forbids_translation
from dragoman.formats.syntaxes.angular import ANGULAR
from dragoman.formats.syntaxes.icu.parser import shows_icu
from dragoman.formats.text import Edit
from dragoman.formats.xml_file import Element, Text, XmlFile
from dragoman.model.digests import digest
from dragoman.model.failures import Finding
from dragoman.model.locales import hyphenated, language_of
from dragoman.model.units import Unit

# Tools set these, and people who translate in a text editor leave them.
_FIRST_STATES = ("new", "initial")
_DRAFT_STATES = ("needs-translation", "needs-adaptation", "needs-l10n")
_ANGULAR_FILES = ("ng2.template", "ng.template")
_SYMFONY_PATH = re.compile(r"(?:^|/)translations/[^/]+\.[a-z]{2,3}(?:_\w+)?\.xlf$")
_MEANING_LENGTH = 80


class XliffCatalog(BilingualCatalog):
    def sections(self, file: XmlFile) -> Mapping[str, tuple[Element, Element]]:
        return {name: (each, each.find("body") or each) for name, each in self._files(file)}

    def parse(self, file: XmlFile, *, is_source: bool) -> Iterator[FlatEntry]:
        if file.root.name != "xliff":
            raise file.error(file.root.start, f"expected <xliff>, not <{file.root.name}>")
        if _is_version_2(file) != _is_version_2(self._source):
            raise file.error(file.root.start, "it is in another version of XLIFF than its source")
        for section, element in self._files(file):
            language = element.attributes.get("target-language") or file.root.attributes.get(
                "trgLang"
            )
            # Symfony has keys in <source>, and the source language's own words in <target>.
            own = language_of(self.item.source_locale)
            reads_target = not is_source or language_of(language or own) == own
            for unit, is_wanted in _units(element, is_wanted=True):
                entry = self._entry(file, section, unit, is_source, reads_target)
                yield entry if is_wanted else replace(entry, is_translatable=False)

    def retarget(self, source: XmlFile) -> Iterator[Edit]:
        code = hyphenated(self.item.locale)
        if _is_version_2(source):
            yield from set_attribute(source, source.root, "trgLang", code)
            return
        for each in source.root.elements("file"):
            yield from set_attribute(source, each, "target-language", code)

    def spell_value(self, text: str, source: FlatEntry) -> str:
        assert isinstance(source, BilingualEntry)
        original = source.element.find("source")
        parts = [c for e in source.element.elements("source", "target") for c in e.children]
        inline = read_inline(self._source, original)
        is_cdata = any(isinstance(part, Text) and part.is_cdata for part in parts)
        if is_cdata and not inline.spellings and "]]>" not in text and "\r" not in text:
            return f"<![CDATA[{text}]]>".replace("\n", self._target.newline)
        escapes = {ord(">"): "&gt;"}
        # Angular takes any brace for the start of an ICU message.
        if self._is_angular and not shows_icu(text):
            escapes |= {ord("{"): "&#123;", ord("}"): "&#125;"}
        return inline.spell(text, escapes).replace("\n", self._target.newline)

    def translate(
        self, file: XmlFile, held: BilingualEntry, source: BilingualEntry, texts: Mapping[str, str]
    ) -> Iterator[Edit]:
        parent, is_new = held.element, file is self._source
        original, target = _source_of(file, parent), parent.find("target")
        if not texts:
            yield from [Edit(*file.span_of(target), "")] if target else []
            return
        ours = _source_of(self._source, source.element)
        if read_inline(file, original).text != read_inline(self._source, ours).text:
            # Xcode drops a translation whose source is not the current one.
            yield Edit(original.start, original.end, self._copy((ours.start, ours.end), []))
        content = self.spell_value(texts[""], source)
        is_segment = parent.name == "segment"
        if is_segment and (is_new or "state" in parent.attributes):
            yield from set_attribute(file, parent, "state", "translated")
            yield from set_attribute(file, parent, "subState", None)
        yield from set_attribute(file, parent, "approved", None)
        if target is None:
            last = parent.find("seg-source") or original
            marks = "" if is_segment else ' state="translated"'
            marks += ' xml:space="preserve"' * (ours.attributes.get("xml:space") == "preserve")
            space = self._space_before(file, last)
            yield Edit(last.end, last.end, f"{space}<target{marks}>{content}</target>")
            return
        for name, value in (("state", "translated"), ("xml:lang", hyphenated(self.item.locale))):
            yield from set_attribute(file, target, name, value) if name in target.attributes else ()
        yield from set_attribute(file, target, "state-qualifier", None)
        yield set_content(target, content)

    def _faults(self, unit: Unit, value: str, strict: bool) -> Iterator[Finding]:
        findings = list(super()._faults(unit, value, strict))
        yield from findings
        is_refused = any(finding.is_error for finding in findings)
        if not is_refused and not has_matching_tags(value) and has_matching_tags(unit.source):
            yield Finding("markup", "its tags are not properly nested")

    def _update(self, held: FlatEntry, source: FlatEntry, changes: Changes) -> Iterator[Edit]:
        """New inline elements may refer to new data."""
        edits = list(super()._update(held, source, changes))
        yield from edits
        ours = self._data[self._source].get(source.span)
        if edits and ours and held.has_shape_of(source):
            data = self._copy((ours.start, ours.end), [])
            if theirs := self._data[self._target].get(held.span):
                yield Edit(theirs.start, theirs.end, data)
            else:
                space = self._target.newline + self._target.indent_at(held.body[0])
                yield Edit(held.body[0], held.body[0], data + space)

    def _new_entry(self, source: FlatEntry, changes: Changes) -> str:
        """Where ids are no keys, the target may use this one for something else."""
        text = super()._new_entry(source, changes)
        found = self._is_symfony and re.search(r'<(?:trans-)?unit\b[^>]*?\sid="([^"]*)"', text)
        if found and found[1] in self._held_ids:
            return text[: found.start(1)] + digest(source.name, length=8) + text[found.end(1) :]
        return text

    @cached_property
    def _held_ids(self) -> set[str | None]:
        return {element.attributes.get("id") for element in self._target.root.walk()}

    @cached_property
    def _data(self) -> dict[XmlFile, dict[tuple[int, int], Element]]:
        """By the span of its unit, each <originalData>."""
        return {
            file: {
                file.span_of(e): data for e in file.root.walk() if (data := e.find("originalData"))
            }
            if "<originalData" in file.text
            else {}
            for file in (self._source, self._target)
        }

    @cached_property
    def _originals(self) -> list[str | None]:
        return [each.attributes.get("original") for each in self._source.root.elements("file")]

    @cached_property
    def _is_angular(self) -> bool:
        return any(name in _ANGULAR_FILES for name in self._originals)

    @cached_property
    def _is_symfony(self) -> bool:
        """It finds a message by its name or its source, and numbers each file's ids apart."""
        has_path = _SYMFONY_PATH.search(self.item.source) is not None
        return "file.ext" in self._originals or (has_path and not self._is_angular)

    def _files(self, file: XmlFile) -> Iterator[tuple[str, Element]]:
        """The first is nameless, so that keys stay as they are when a second one is added."""
        first = self._source.root.find("file")
        for each in file.root.elements("file"):
            is_first = len(self._originals) <= 1 or (first and _name_of(each) == _name_of(first))
            yield "" if is_first else _name_of(each), each

    def _entry(
        self, file: XmlFile, section: str, unit: Element, is_source: bool, reads_target: bool
    ) -> BilingualEntry:
        parts = unit.elements("segment") if unit.name == "unit" else [unit]
        given = unit.attributes
        if not parts or not (key := given.get("id") or given.get("resname")):
            raise file.error(unit.start, f"this <{unit.name}> needs an id and a source")
        if self._is_symfony:
            key = given.get("resname") or given.get("name") or _source_of(file, parts[0]).text
        notes = [*file.comments_of(unit), *_notes(unit)] if is_source else []
        width = given.get("maxwidth", "") if given.get("size-unit") == "char" else ""
        path = (section, key) if section else (key,)
        entry = BilingualEntry(
            "/".join(path),
            file.span_of(unit),
            (parts[0].start, parts[-1].end),
            note=" ".join(notes),
            syntax=ANGULAR.name if self._is_angular else "",
            path=path,
            is_translatable=not any(map(forbids_translation, notes)),
            max_length=int(width) if re.fullmatch("[1-9][0-9]{0,5}", width) else None,
            section=section,
            element=unit,
        )
        if len(parts) == 1:
            return _with_text(file, entry, parts[0], is_source, reads_target)
        members = (
            replace(
                _with_text(file, entry, part, is_source, reads_target),
                name=f"{entry.name}[{index}]",
                path=(*path, index),
                span=file.span_of(part),
            )
            for index, part in enumerate(parts)
        )
        return replace(entry, members=tuple(members))


def _with_text(
    file: XmlFile, entry: BilingualEntry, part: Element, is_source: bool, reads_target: bool
) -> BilingualEntry:
    original, target = read_inline(file, _source_of(file, part)), part.find("target")
    state = part.attributes.get("state") or (target.attributes.get("state") if target else "")
    is_draft, is_unreviewed = state in _DRAFT_STATES, state in _FIRST_STATES
    text = read_inline(file, target).text if reads_target else ""
    if is_source and (is_draft or not text.strip()):
        text = original.text
    elif not is_source and (is_draft or is_unreviewed) and text == original.text:
        text = ""
    meanings = (f"{tag} is {said[:_MEANING_LENGTH]}." for tag, said in original.meanings.items())
    return replace(
        entry,
        body=(part.start, part.end),
        forms={"": FlatValue(text, (target or part).start, (target or part).end)},
        note=" ".join([entry.note, *meanings]).strip(),
        is_draft=is_draft and not is_source,
        is_unreviewed=is_unreviewed,
        verbatim=tuple(original.protected),
        element=part,
    )


def _is_version_2(file: XmlFile) -> bool:
    return file.root.attributes.get("version", "").startswith("2")


def _name_of(section: Element) -> str:
    return section.attributes.get("original") or section.attributes.get("id", "")


def _source_of(file: XmlFile, part: Element) -> Element:
    if (source := part.find("source")) is None:
        raise file.error(part.start, f"this <{part.name}> has no <source>")
    return source


def _units(parent: Element, *, is_wanted: bool) -> Iterator[tuple[Element, bool]]:
    """Each with whether it is to be translated, which it may inherit."""
    is_wanted = {"yes": True, "no": False}.get(parent.attributes.get("translate", ""), is_wanted)
    if parent.name in ("trans-unit", "unit"):
        yield parent, is_wanted
    for child in parent.elements("body", "group", "trans-unit", "unit"):
        yield from _units(child, is_wanted=is_wanted)


def _notes(unit: Element) -> Iterator[str]:
    for note in (unit.find("notes") or unit).elements("note"):
        if note.attributes.get("category") not in ("location", "file-source"):
            yield " ".join(note.text.split())
