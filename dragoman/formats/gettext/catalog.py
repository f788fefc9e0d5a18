"""A gettext template or source-language catalog, seen for one locale."""

from collections.abc import Collection, Iterator, Mapping

from dragoman.config.items import Item
from dragoman.failures import FailureKind, Finding
from dragoman.formats.catalog import Message
from dragoman.formats.gettext.header import has_plural_rule, new_header, plural_rule
from dragoman.formats.gettext.messages import form_pattern, note_for, singular_pattern, syntax_for
from dragoman.formats.gettext.reading import Entry, Identity, PoFile, read_source
from dragoman.formats.gettext.writing import PoWriter, new_entry, translator_notes
from dragoman.formats.keyed import KeyedCatalog
from dragoman.formats.patterns import Pattern
from dragoman.formats.splicing import BOM
from dragoman.formats.units import Unit
from dragoman.locales import same_locale


class GettextCatalog(KeyedCatalog):
    def __init__(self, item: Item, source: bytes, target: bytes | None) -> None:
        super().__init__(item)
        self._source = read_source(item.source, source)
        language = self._source.setting("Language")
        # A source-language catalog may have keys for ids, and its text as their translations.
        self._text_in_msgstr = same_locale(language, item.source_locale)
        if target is None and same_locale(language, item.locale) and not self._text_in_msgstr:
            target = source
        self._data = self._empty_target() if target is None else target
        self._target = PoFile(FailureKind.TARGET_READ, item.target, self._data)
        self._rule = plural_rule(item.locale, self._target)
        self._overfull: set[str] = set()
        self._target_lines: dict[str, int] = {}
        # Where keys collide, the source's order decides, so that all locales agree.
        for identity in self._source.entries:
            self._key(identity)
        for identity, entry in self._target.entries.items():
            self._read_target(identity, entry)
        for identity, entry in self._source.entries.items():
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
        self._target_lines |= dict.fromkeys(keys, entry.line)
        if entry.is_plural != source.is_plural:
            if text := entry.translations[0]:
                self.drafts |= dict.fromkeys(keys, text)
            return
        if len(entry.translations) > len(keys):
            self._overfull.add(keys[-1])
        for key, text in zip(keys, entry.translations, strict=False):
            if text.strip() or (text and not identity[1].strip()):
                (self.drafts if entry.content.fuzzy else self.values)[key] = text

    def _add_message(self, identity: Identity, entry: Entry) -> None:
        _, msgid = identity
        if not msgid:
            return
        texts = [msgid, entry.content.msgid_plural] if entry.is_plural else [msgid]
        if self._text_in_msgstr and all(entry.translations) and not entry.content.fuzzy:
            texts = entry.translations
        twin = self._target.entries.get(identity)
        note = note_for(entry, twin)
        flags = [*entry.content.flags, *(twin.content.flags if twin else ())]
        syntax = syntax_for(flags, "\n".join(texts))
        keys = self._keys(identity, entry)
        forms = {}
        if entry.is_plural:
            for key, (category, numbers) in zip(keys, self._rule.forms.items(), strict=True):
                form = form_pattern(texts[0], texts[-1], syntax, note, numbers)
                forms[category] = self._add_unit(key, form.phrase.text, entry.line, form)
        else:
            pattern = singular_pattern(self.item, texts[0], syntax, note)
            forms[""] = self._add_unit(keys[0], texts[0], entry.line, pattern)
        self.messages.append(Message(self._key(identity), (_bundle_key(identity),), note, forms))
        if twin is None and (obsolete := self._target.obsolete.get(identity)):
            self._revive(list(forms.values()), entry, obsolete)

    def _add_unit(self, key: str, source: str, line: int, pattern: Pattern) -> Unit:
        unit = Unit(key, source, line, pattern.phrases)
        self.units.append(unit)
        self._patterns[key] = pattern
        return unit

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
        return self._names.of(identity, _bundle_key(identity))

    def _keys(self, identity: Identity, entry: Entry) -> list[str]:
        key = self._key(identity)
        if not entry.is_plural:
            return [key]
        return [self._names.of((identity, form), f"{key}_{form}") for form in self._rule.forms]


def _has_old_plural(entry: Entry, source: Entry) -> bool:
    is_settled = entry.is_plural and source.is_plural and not entry.content.fuzzy
    return is_settled and entry.content.msgid_plural != source.content.msgid_plural


def _bundle_key(identity: Identity) -> str:
    """The id, with its context as i18next spells it."""
    context, msgid = identity
    return msgid if context is None else f"{msgid}_{context}"
