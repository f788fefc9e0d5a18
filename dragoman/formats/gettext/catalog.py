"""A gettext template or source-language catalog, seen for one locale."""

from collections.abc import Collection, Iterator, Mapping

from dragoman.formats.catalog import Key
from dragoman.formats.gettext.header import has_plural_rule, new_header, plural_rule
from dragoman.formats.gettext.messages import form_pattern, note_for, singular_pattern, syntax_for
from dragoman.formats.gettext.reading import Entry, Identity, PoFile
from dragoman.formats.gettext.source import bundle_key, read_source
from dragoman.formats.gettext.writing import PoWriter, new_entry, translator_notes
from dragoman.formats.keyed import KeyedCatalog
from dragoman.formats.patterns import Pattern
from dragoman.formats.text import BOM
from dragoman.model.failures import FailureKind, Finding
from dragoman.model.items import Item
from dragoman.model.locales import same_locale
from dragoman.model.units import Unit


class GettextCatalog(KeyedCatalog):
    def __init__(self, item: Item, source: bytes, target: bytes | None) -> None:
        super().__init__(item)
        self._template = template = read_source(item.source, item.source_locale, source)
        self._source = template.file
        self._names = template.names.copy()
        is_translated = same_locale(template.language, item.locale)
        if target is None and is_translated and not template.has_text_in_msgstr:
            target = source
        self._data = self._empty_target() if target is None else target
        self._target = PoFile(FailureKind.TARGET_READ, item.target, self._data)
        self._rule = plural_rule(item.locale, self._target)
        self._overfull: set[str] = set()
        self._target_lines: dict[str, int] = {}
        for identity, entry in self._target.entries.items():
            self._read_target(identity, entry)
        for identity, entry in self._source.entries.items():
            if entry.content.msgid:
                self._add_message(identity, entry)

    def line_of(self, key: str) -> int | None:
        return self._target_lines.get(key)

    def write(self, values: Mapping[str, str], drop: Collection[str] = ()) -> bytes:
        changes = {**dict.fromkeys(drop, ""), **values}
        writer = PoWriter(self._target)
        if self._target.header is None:
            writer.insert(None, new_header(self.item, self._source, self._rule))
        elif not has_plural_rule(self._target) and any(
            entry.is_plural for entry in self._source.entries.values()
        ):
            writer.set_header("Plural-Forms", self._rule.text)
        self._write_entries(writer, changes)
        for identity, entry in self._target.entries.items():
            held = [key for key in self._keys(identity, entry) if key in self.values]
            is_dropped = bool(held) and all(changes.get(key) == "" for key in held)
            if is_dropped and identity not in self._source.entries:
                writer.remove(entry)
        # msgfmt refuses a byte order mark, and the reader has left it out.
        if not writer.is_changed and not self._data.startswith(BOM.encode()):
            return self._data
        data = writer.result()
        written = PoFile(FailureKind.CATALOG_STRUCTURE, self.item.target, data)
        self._confirm(
            values,
            {
                key: text
                for identity, entry in written.entries.items()
                for key, text in zip(self._keys(identity, entry), entry.translations, strict=False)
            },
        )
        return data

    def _write_entries(self, writer: PoWriter, changes: Mapping[str, str]) -> None:
        before = self._target.header
        for identity, source in self._source.entries.items():
            keys = self._keys(identity, source)
            translations = [changes.get(key, self.values.get(key, "")) for key in keys]
            entry = self._target.entries.get(identity)
            obsolete = self._target.obsolete.get(identity)
            if obsolete and (entry or any(translations)):
                writer.remove(obsolete)
            if entry:
                before = entry
                if any(key in changes for key in keys) or _has_old_plural(entry, source):
                    writer.update(entry, source, translations)
                    writer.clear_fuzzy(entry)
            elif any(translations) or not obsolete:
                notes = translator_notes(self._target, obsolete) if obsolete else []
                writer.insert(before, new_entry(self._source, source, translations, notes))

    def _faults(self, unit: Unit, value: str) -> Iterator[Finding]:
        yield from super()._faults(unit, value)
        if unit.key in self._overfull and value == self.values.get(unit.key):
            yield Finding("plural", "it has more forms than the header's Plural-Forms declares")
        edges = [(text.startswith("\n"), text.endswith("\n")) for text in (unit.source, value)]
        if value.strip() and edges[0] != edges[1]:
            yield Finding(
                "line-break", "it must begin and end with a line break as its source does"
            )

    def _empty_target(self) -> bytes:
        newline = "\r\n" if self._source.lines[0].endswith("\r\n") else "\n"
        header = new_header(self.item, self._source, plural_rule(self.item.locale, None))
        return "".join(line + newline for line in header).encode()

    def _read_target(self, identity: Identity, entry: Entry) -> None:
        source = self._source.entries.get(identity, entry)
        keys = self._keys(identity, source)
        texts = entry.translations
        self._target_lines |= dict.fromkeys(keys, entry.line)
        if len(texts) > len(keys):
            self.surplus |= dict.fromkeys(keys, texts[len(keys) :])
        if entry.is_plural != source.is_plural:
            if text := texts[0]:
                self.drafts |= dict.fromkeys(keys, text)
            return
        if len(texts) > len(keys):
            self._overfull.add(keys[-1])
        for key, text in zip(keys, texts, strict=False):
            if text.strip() or (text and not identity[1].strip()):
                (self.drafts if entry.content.fuzzy else self.values)[key] = text

    def _add_message(self, identity: Identity, entry: Entry) -> None:
        twin = self._target.entries.get(identity)
        if entry.is_plural:
            message, patterns = self._plural(identity, entry, twin)
        else:
            message, pattern = self._singular(identity, entry, twin)
            patterns = [pattern]
        self.keys.append(message)
        for unit, pattern in zip(message.forms.values(), patterns, strict=True):
            self.units.append(unit)
            self._patterns[unit.key] = pattern
        if twin is None and (obsolete := self._target.obsolete.get(identity)):
            self._revive(list(message.forms.values()), entry, obsolete)

    def _singular(
        self, identity: Identity, entry: Entry, twin: Entry | None
    ) -> tuple[Key, Pattern]:
        # All that a target has to say about a message.
        setting = (identity, twin.content.tcomment, *twin.content.flags) if twin else (identity,)
        if made := self._template.shared.get(setting):
            return made
        key, note, text = self._key(identity), note_for(entry, twin), self._template.texts(entry)[0]
        pattern = singular_pattern(self.item, text, syntax_for(entry, twin, text), note)
        unit = Unit(key, text, entry.line, pattern.phrases)
        made = Key(key, (bundle_key(identity),), note, {"": unit}), pattern
        if pattern.fits_every_locale:
            self._template.shared[setting] = made
        return made

    def _plural(
        self, identity: Identity, entry: Entry, twin: Entry | None
    ) -> tuple[Key, list[Pattern]]:
        note, texts = note_for(entry, twin), self._template.texts(entry)
        syntax = syntax_for(entry, twin, "\n".join(texts))
        forms = {}
        patterns: list[Pattern] = []
        keys = self._keys(identity, entry)
        for key, (category, numbers) in zip(keys, self._rule.forms.items(), strict=True):
            form = form_pattern(texts[0], texts[-1], syntax, note, numbers)
            forms[category] = Unit(key, form.phrase.text, entry.line, form.phrases)
            patterns.append(form)
        return Key(self._key(identity), (bundle_key(identity),), note, forms), patterns

    def _revive(self, units: list[Unit], source: Entry, obsolete: Entry) -> None:
        """A message that returns gets its old translation back, if that still fits."""
        texts = obsolete.translations
        fits = obsolete.is_plural == source.is_plural and not obsolete.content.fuzzy
        for index, unit in enumerate(units):
            text = texts[min(index, len(texts) - 1)]
            if fits and index < len(texts) and text and not any(self._faults(unit, text)):
                self.values[unit.key] = text
            elif text:
                self.drafts[unit.key] = text

    def _key(self, identity: Identity) -> str:
        return self._names.known(identity) or self._names.of(identity, bundle_key(identity))

    def _keys(self, identity: Identity, entry: Entry) -> list[str]:
        key = self._key(identity)
        if not entry.is_plural:
            return [key]
        return [self._names.of((identity, form), f"{key}_{form}") for form in self._rule.forms]


def _has_old_plural(entry: Entry, source: Entry) -> bool:
    is_settled = entry.is_plural and source.is_plural and not entry.content.fuzzy
    return is_settled and entry.content.msgid_plural != source.content.msgid_plural
