"""Changing entries of a PO file, line by line."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from dragoman.formats.gettext.header import UTF8, with_setting
from dragoman.formats.gettext.po_file import PoEntry, PoFile, spell_field
from dragoman.formats.gettext.wrapping import NO_WRAPPING, line_width, wrap_field


class PoWriter:
    def __init__(self, file: PoFile, source: PoFile) -> None:
        self._file = file
        self._source = source
        self._lines = list(file.lines)
        # What is added after the line at each index; at -1, before the first line.
        self._added: dict[int, list[str]] = {}
        self._header = file.header.content.msgstr if file.header else ""

    @property
    def is_changed(self) -> bool:
        return bool(self._added) or self._lines != self._file.lines

    def set_header(self, name: str, value: str) -> None:
        if self._file.header:
            self._header = with_setting(self._header, name, value)
            indexes = self._file.header.fields["msgstr"]
            wrapped = _wrapped_settings(self._file.lines[index] for index in indexes)
            lines = spell_field("msgstr", self._header)
            self._replace(indexes, [each for line in lines for each in wrapped.get(line, [line])])

    def insert(self, after: PoEntry | None, lines: Sequence[str]) -> None:
        index = after.end - 1 if after else -1
        newline = self._newline(max(index, 0))
        spaced = ["", *lines] if after else [*lines, ""]
        self._added.setdefault(index, []).extend(line + newline for line in spaced)

    def new_entry(
        self, source: PoEntry, translations: Sequence[str], notes: Sequence[str]
    ) -> list[str]:
        """The lines of an entry with the source's comments and ids."""
        fields = translation_fields(source, translations)
        ids = [keyword for keyword in source.fields if not keyword.startswith("msgstr")]
        end = source.fields[ids[-1]].stop
        if not self._wraps_like_source:
            end = source.comments.stop
            fields = {**{keyword: "".join(source.pieces[keyword]) for keyword in ids}, **fields}
        lines = self._source.lines[source.start : end]
        kept = without_fuzzy(line.rstrip("\r\n") for line in lines if line.strip())
        spelled = (line for field in fields.items() for line in wrap_field(*field, self._width))
        return [*(note for note in notes if note not in kept), *kept, *spelled]

    def remove(self, entry: PoEntry) -> None:
        has_gap = entry.start > 0 and not self._file.lines[entry.start - 1].strip()
        self._replace(range(entry.start - has_gap, entry.end), [])

    def update(self, entry: PoEntry, source: PoEntry, translations: Sequence[str]) -> None:
        """Give the entry these translations, and the plural that its source has now."""
        fields = translation_fields(source, translations)
        if source.is_plural:
            fields = {"msgid_plural": source.content.msgid_plural, **fields}
        old = translation_fields(entry, entry.translations)
        if entry.is_plural:
            old["msgid_plural"] = entry.content.msgid_plural
        if fields.keys() != old.keys():
            lines = [line for field in fields.items() for line in wrap_field(*field, self._width)]
            self._replace(range(entry.fields["msgid"].stop, entry.end), lines)
            return
        for keyword, value in fields.items():
            if value != old[keyword]:
                self._replace(entry.fields[keyword], wrap_field(keyword, value, self._width))

    def clear_fuzzy(self, entry: PoEntry) -> None:
        for index in entry.comments:
            line = self._file.lines[index].strip()
            if line.startswith("#|") or "fuzzy" in _flags(line):
                self._replace(range(index, index + 1), without_fuzzy([line]))

    def result(self) -> bytes:
        """In the declared charset if that can hold the text, and else all in UTF-8."""
        if self._file.charset:
            try:
                return self._text().encode(self._file.charset)
            except UnicodeEncodeError:
                pass
        self.set_header("Content-Type", UTF8)
        return self._text().encode()

    @cached_property
    def _width(self) -> int:
        return line_width(self._file, self._source)

    @cached_property
    def _wraps_like_source(self) -> bool:
        return (self._width == NO_WRAPPING) == (line_width(self._source) == NO_WRAPPING)

    def _text(self) -> str:
        pieces = list(self._added.get(-1, ()))
        for index, line in enumerate(self._lines):
            added = self._added.get(index, ())
            is_open = added and line and not line.endswith("\n")
            pieces += [line, self._newline(index) if is_open else "", *added]
        return "".join(pieces)

    def _replace(self, indexes: range, lines: Sequence[str]) -> None:
        for index in indexes:
            self._lines[index] = ""
        if lines:
            last = self._file.lines[indexes[-1]]
            ending = last[len(last.rstrip("\r\n")) :]
            self._lines[indexes[-1]] = self._newline(indexes[-1]).join(lines) + ending

    def _newline(self, index: int) -> str:
        nearby = self._file.lines[max(index - 1, 0) : index + 1]
        ended = [line for line in nearby if line.endswith("\n")]
        return "\r\n" if ended and ended[-1].endswith("\r\n") else "\n"


def _wrapped_settings(lines: Iterable[str]) -> dict[str, list[str]]:
    """A header's lines for each setting, by the one line that could hold it."""
    found: dict[str, list[str]] = {}
    run: list[str] = []
    for line in filter(re.compile('"').match, lines):
        run.append(line.rstrip())
        if run[-1].endswith('\\n"'):
            joined = "".join(each[1:-1] for each in run)
            found[f'"{joined}"'], run = run, []
    return found


def translator_notes(file: PoFile, entry: PoEntry) -> list[str]:
    return [file.lines[i].rstrip() for i in entry.comments if re.match(r"#\s", file.lines[i])]


def translation_fields(entry: PoEntry, translations: Sequence[str]) -> dict[str, str]:
    if entry.is_plural:
        return {f"msgstr[{index}]": text for index, text in enumerate(translations)}
    return {"msgstr": translations[0]}


def without_fuzzy(lines: Iterable[str]) -> list[str]:
    kept = []
    for line in lines:
        flags = _flags(line)
        if "fuzzy" in flags:
            if others := [flag for flag in flags if flag != "fuzzy"]:
                kept.append(f"#, {', '.join(others)}")
        elif not line.startswith("#|"):
            kept.append(line)
    return kept


def _flags(line: str) -> list[str]:
    return re.findall(r"[^,\s](?:[^,]*[^,\s])?", line[2:]) if line.startswith("#,") else []
