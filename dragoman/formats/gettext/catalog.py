"""A gettext template or source-language catalog, seen for one locale."""

from collections.abc import Collection, Hashable, Iterator, Mapping
from functools import partial

from dragoman.formats.base import BaseCatalog
from dragoman.formats.catalog import Key, Skip
from dragoman.formats.gettext.header import new_header, plural_rule
from dragoman.formats.gettext.po_file import MessageId, PoEntry, PoFile
from dragoman.formats.gettext.source import (
    bundle_key,
    form_pattern,
    max_length,
    note_for,
    read_source,
    references_of,
    singular_pattern,
)
from dragoman.formats.gettext.writing import PoWriter, translator_notes
from dragoman.formats.syntaxes.syntax import MessagePattern
from dragoman.formats.text import BOM
from dragoman.model.cache import LruCache
from dragoman.model.failures import FailureKind, FileError, Finding
from dragoman.model.items import Item
from dragoman.model.locales import same_locale
from dragoman.model.units import Unit

# GNOME and KDE show these as the translators' names, so there is nothing in them to translate.
_CREDITS = (
    (None, "translator-credits"),
    (None, "translator_credits"),
    ("_", "translator-credits"),
    ("NAME OF TRANSLATORS", "Your names"),
    ("EMAIL OF TRANSLATORS", "Your emails"),
)
# A target that was read back to verify it is opened next, to be checked. In bytes.
_targets = LruCache[PoFile](200_000, at_least=1)


class GettextCatalog(BaseCatalog):
    def __init__(
        self, item: Item, source: bytes, target: bytes | None, skip: Skip | None = None
    ) -> None:
        super().__init__(item)
        self._template = template = read_source(
            item.source, item.source_locale, item.catalog, source
        )
        self._source = template.file
        self._names = template.names.copy()
        is_translated = same_locale(template.language, item.locale)
        if target is None and is_translated and not template.has_text_in_msgstr:
            target = source
        self._data = self._empty_target() if target is None else target
        self._target = self._read_file(self._data)
        self._rule = plural_rule(item, self._target)
        self._has_extra_forms: set[str] = set()
        self._target_lines: dict[str, int] = {}
        for message_id, entry in self._target.entries.items():
            self._read_target(message_id, entry)
        for message_id, entry in self._source.entries.items():
            if entry.content.msgid and not (skip and self._skips(message_id, entry, skip)):
                self._add_message(message_id, entry)
        if credit_keys := {self._key(each) for each in _CREDITS if each in self._source.entries}:
            self.leave_out(credit_keys.__contains__)

    def line_of(self, key: str) -> int | None:
        return self._target_lines.get(key)

    def write(self, values: Mapping[str, str], drop: Collection[str] = ()) -> bytes:
        changes = {**dict.fromkeys(drop, ""), **values}
        writer = PoWriter(self._target, self._source)
        if self._target.header is None:
            writer.insert(None, new_header(self.item, self._source, self._rule))
        elif self._target.setting("Plural-Forms") != self._rule.text and any(
            entry.is_plural for entry in self._source.entries.values()
        ):
            writer.set_header("Plural-Forms", self._rule.text)
        self._write_entries(writer, changes)
        for message_id, entry in self._target.entries.items():
            held = [key for key in self._keys(message_id, entry) if key in self.values]
            is_dropped = bool(held) and all(changes.get(key) == "" for key in held)
            if is_dropped and message_id not in self._source.entries:
                writer.remove(entry)
        # msgfmt refuses a byte order mark, and the reader has left it out.
        if not writer.is_changed and not self._data.startswith(BOM.encode()):
            return self._data
        data = writer.result()
        try:
            written = self._read_file(data)
        except FileError as error:
            kind = FailureKind.CATALOG_STRUCTURE
            raise FileError(kind, error.path, error.line, error.cause) from error
        self._confirm(
            values,
            {
                key: text
                for message_id, entry in written.entries.items()
                for key, text in zip(
                    self._keys(message_id, entry), entry.translations, strict=False
                )
            },
        )
        return data

    def _read_file(self, data: bytes) -> PoFile:
        read = partial(PoFile, FailureKind.TARGET_READ, self.item.target, data)
        return _targets.get((self.item.target, data), read, len(data) + 1000)

    def _write_entries(self, writer: PoWriter, changes: Mapping[str, str]) -> None:
        before = self._target.header
        for message_id, source in self._source.entries.items():
            keys = self._keys(message_id, source)
            if keys[0] in self._left_out:
                before = self._target.entries.get(message_id, before)
                continue
            translations = [changes.get(key, self.values.get(key, "")) for key in keys]
            entry = self._target.entries.get(message_id)
            obsolete = self._target.obsolete.get(message_id, [])
            for each in obsolete if entry or any(translations) else ():
                writer.remove(each)
            if entry:
                before = entry
                if any(key in changes for key in keys) or _has_old_plural(entry, source):
                    writer.update(entry, source, translations)
                    writer.clear_fuzzy(entry)
            elif any(translations) or not obsolete:
                notes = translator_notes(self._target, obsolete[0]) if obsolete else []
                writer.insert(before, writer.new_entry(source, translations, notes))

    def _faults(self, unit: Unit, value: str, strict: bool) -> Iterator[Finding]:
        yield from super()._faults(unit, value, strict)
        if unit.key in self._has_extra_forms and value == self.values.get(unit.key):
            yield Finding("plural", "it has more forms than the header's Plural-Forms declares")
        edges = [(text.startswith("\n"), text.endswith("\n")) for text in (unit.source, value)]
        if value.strip() and edges[0] != edges[1]:
            yield Finding(
                "line-break", "it must begin and end with a line break as its source does"
            )

    def _empty_target(self) -> bytes:
        newline = "\r\n" if self._source.lines[0].endswith("\r\n") else "\n"
        header = new_header(self.item, self._source, plural_rule(self.item, None))
        return "".join(line + newline for line in header).encode()

    def _read_target(self, message_id: MessageId, entry: PoEntry) -> None:
        source = self._source.entries.get(message_id, entry)
        keys = self._keys(message_id, source)
        texts = entry.translations
        self._target_lines |= dict.fromkeys(keys, entry.line)
        if len(texts) > len(keys):
            self.surplus |= dict.fromkeys(keys, texts[len(keys) :])
        if entry.is_plural != source.is_plural:
            if text := texts[0]:
                self.drafts |= dict.fromkeys(keys, text)
            return
        if len(texts) > len(keys):
            self._has_extra_forms.add(keys[-1])
        for key, text in zip(keys, texts, strict=False):
            if text.strip() or (text and not message_id[1].strip()):
                (self.drafts if entry.content.fuzzy else self.values)[key] = text

    def _skips(self, message_id: MessageId, entry: PoEntry, skip: Skip) -> bool:
        key, existing = self._key(message_id), self._target.entries.get(message_id)
        if entry.is_plural or message_id in _CREDITS:
            return False
        text, details = self._template.texts(entry)[0], self._template.details
        if (setting := _setting(message_id, existing)) not in details:
            syntax = self._template.syntax_for(entry, existing, text)
            details[setting] = (
                f"{syntax}, {max_length(entry, existing)} {note_for(entry, existing)}"
            )
        if skip((key, text, self.values.get(key, ""), details[setting])):
            self.skipped[key] = len(self.units)
        return key in self.skipped

    def _add_message(self, message_id: MessageId, entry: PoEntry) -> None:
        existing = self._target.entries.get(message_id)
        if entry.is_plural:
            message, patterns = self._plural(message_id, entry, existing)
        else:
            message, pattern = self._singular(message_id, entry, existing)
            patterns = [pattern]
        if existing and existing.content.fuzzy:
            message = message._replace(draft_source=self._target.previous_msgid(existing))
        self._add(message, patterns)
        if existing is None and (obsolete := self._target.obsolete.get(message_id)):
            self._revive(list(message.forms.values()), entry, obsolete[0])
        held = existing or next(iter(self._target.obsolete.get(message_id, ())), None)
        if held and len(held.translations) < len(message.forms):
            forms = zip(message.forms.values(), self._rule.forms.values(), strict=True)
            self._note_outgrown(forms, len(held.translations))

    def _singular(
        self, message_id: MessageId, entry: PoEntry, existing: PoEntry | None
    ) -> tuple[Key, MessagePattern]:
        setting = _setting(message_id, existing)
        if made := self._template.shared.get(setting):
            return made
        key, note, text = (
            self._key(message_id),
            note_for(entry, existing),
            self._template.texts(entry)[0],
        )
        pattern = singular_pattern(
            self.item, text, self._template.syntax_for(entry, existing, text), note
        )
        unit = Unit(key, text, entry.line, pattern.phrases)
        made = self._message(message_id, existing, note, {"": unit}), pattern
        if pattern.fits_every_locale:
            self._template.shared[setting] = made
        return made

    def _plural(
        self, message_id: MessageId, entry: PoEntry, existing: PoEntry | None
    ) -> tuple[Key, list[MessagePattern]]:
        note, texts = note_for(entry, existing), self._template.texts(entry)
        syntax = self._template.syntax_for(entry, existing, "\n".join(texts))
        forms = {}
        patterns: list[MessagePattern] = []
        keys = self._keys(message_id, entry)
        for key, (category, numbers) in zip(keys, self._rule.forms.items(), strict=True):
            form = form_pattern(texts[0], texts[-1], syntax, note, numbers)
            forms[category] = Unit(key, form.phrase.text, entry.line, form.phrases)
            patterns.append(form)
        return self._message(message_id, existing, note, forms), patterns

    def _message(
        self, message_id: MessageId, existing: PoEntry | None, note: str, forms: dict[str, Unit]
    ) -> Key:
        entry, path = self._source.entries[message_id], (bundle_key(message_id),)
        references, limit = references_of(entry), max_length(entry, existing)
        return Key(
            self._key(message_id), path, note, forms, references=references, max_length=limit
        )

    def _revive(self, units: list[Unit], source: PoEntry, obsolete: PoEntry) -> None:
        """A message that returns gets its old translation back, if that still fits."""
        texts = obsolete.translations
        fits = obsolete.is_plural == source.is_plural and not obsolete.content.fuzzy
        for index, unit in enumerate(units):
            text = texts[min(index, len(texts) - 1)]
            is_sound = not any(fault.is_error for fault in self._faults(unit, text, strict=False))
            if fits and index < len(texts) and text and is_sound:
                self.values[unit.key] = text
            elif text:
                self.drafts[unit.key] = text

    def _key(self, message_id: MessageId) -> str:
        return self._names.known(message_id) or self._names.of(message_id, bundle_key(message_id))

    def _keys(self, message_id: MessageId, entry: PoEntry) -> list[str]:
        key = self._key(message_id)
        if not entry.is_plural:
            return [key]
        return [self._names.of((message_id, form), f"{key}_{form}") for form in self._rule.forms]


def _setting(message_id: MessageId, existing: PoEntry | None) -> Hashable:
    """Locales whose entries agree in this get the same key and pattern."""
    if existing is None:
        return message_id, ""
    return message_id, existing.content.tcomment, *existing.content.flags


def _has_old_plural(entry: PoEntry, source: PoEntry) -> bool:
    is_settled = entry.is_plural and source.is_plural and not entry.content.fuzzy
    return is_settled and entry.content.msgid_plural != source.content.msgid_plural
