"""Java's `.properties` files, read as `ResourceBundle` reads them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from dragoman.formats.entries import FlatEntry, FlatValue, forbids_translation
from dragoman.formats.flat import FlatCatalog
from dragoman.formats.syntaxes.composite import JAVA, JAVA_TEXT
from dragoman.formats.syntaxes.icu.syntax import ICU
from dragoman.formats.text import TextFile, joined_surrogates
from dragoman.model.failures import FailureKind

_BREAK = r"(?:\r\n?|\n)"
_CONTINUED = rf"\\{_BREAK}[ \t\f]*+"
_SPACE = rf"(?:[ \t\f]|{_CONTINUED})*+"
_LINE = re.compile(
    rf"[ \t\f]*+(?:[#!](?P<comment>[^\r\n]*+)|(?=[^\r\n])"
    rf"(?P<key>(?:[^\\=: \t\f\r\n]++|{_CONTINUED}|\\.)*+)(?P<separator>{_SPACE}[=:]?{_SPACE})"
    rf"(?P<value>(?:[^\\\r\n]++|{_CONTINUED}|\\.?)*+))?(?:{_BREAK}|\Z)"
)
_ESCAPE = re.compile(rf"{_CONTINUED}|\\(u[0-9a-fA-F]{{4}}|.?)")
_LETTERS = {"t": "\t", "n": "\n", "r": "\r", "f": "\f"}
_SPELLINGS = str.maketrans({"\\": "\\\\", **{c: f"\\{name}" for name, c in _LETTERS.items()}})
_ARGUMENT = re.compile(r"(?<![{$])\{\d")
_ICU_CHOICE = re.compile(r"\{\s*+\w++\s*+,\s*+(?:plural|select|selectordinal)\s*+,")
_ELISION = re.compile(r"[^\W\d]'[^\W\d]")


class PropertiesFile(TextFile):
    def __init__(self, kind: FailureKind, path: str, data: bytes) -> None:
        # Java's own rule: a bundle that is not UTF-8 is Latin-1.
        is_utf_8 = data.decode(errors="ignore").encode() == data
        super().__init__(kind, path, data, "UTF-8" if is_utf_8 else "ISO-8859-1")
        if (null := self.text.find("\0")) >= 0:
            raise self.error(null, "Java does not read UTF-16; save it as UTF-8")


class PropertiesCatalog(FlatCatalog[PropertiesFile]):
    file_type = PropertiesFile
    last_entry_wins = True

    def parse(self, file: PropertiesFile, *, is_source: bool) -> Iterator[FlatEntry]:
        comments: list[re.Match[str]] = []
        for line in _LINE.finditer(file.text):
            if line["comment"] is not None:
                comments.append(line)
                continue
            if line["key"] is not None:
                notes = [each["comment"].strip("#! \t") for each in comments]
                # The comments that open a file, such as its licence, stay there.
                start = comments[0].start() if comments and comments[0].start() else line.start()
                yield FlatEntry(
                    _unescaped(file, line, "key"),
                    (start, line.end()),
                    (line.start("key"), line.end("value")),
                    {"": FlatValue(_unescaped(file, line, "value"), *line.span("value"))}
                    if line["value"]
                    else {},
                    note=" ".join(filter(None, notes)),
                    is_translatable=not any(map(forbids_translation, notes)),
                    style=line["key"] + line["separator"],
                )
            comments = []

    def spell_value(self, text: str, source: FlatEntry) -> str:
        spelled = re.sub(r"\A[ =:]", r"\\\g<0>", text.translate(_SPELLINGS))
        escaped = "[\0-\x1f\x7f-\x9f]" if self._writes_utf_8 else "[^ -~]"
        return re.sub(escaped, self._unicode_escape, spelled)

    def spell_body(self, forms: Mapping[str, str], source: FlatEntry) -> str:
        return source.style + forms[""]

    def _unicode_escape(self, found: re.Match[str]) -> str:
        units = found[0].encode("UTF-16BE").hex(" ", 2)
        return "".join(
            f"\\u{unit}" for unit in (units.upper() if self._capitals else units).split()
        )

    @cached_property
    def _capitals(self) -> bool:
        return re.search(r"\\u[0-9]{0,3}[A-F]", self._target.text) is not None

    @cached_property
    def _writes_utf_8(self) -> bool:
        """Only where the files show that the app reads it. Every Java reads escapes."""
        for file in (self._target, self._source):
            if not file.text.isascii() or "\\u" in file.text:
                return not file.text.isascii() and file.charset == self._target.charset == "UTF-8"
        return False

    def _choose_syntax(self, entries: Sequence[FlatEntry]) -> None:
        super()._choose_syntax(entries)
        texts = [value.text for entry in entries for value in entry.forms.values()]
        with_arguments = [text for text in texts if _ARGUMENT.search(text)]
        # An app that gets away with "Can't open {0}" fills in its arguments by other means.
        self._uses_message_format = any("''" in text for text in texts) or (
            bool(with_arguments) and not any(map(_ELISION.search, with_arguments))
        )

    def _syntax_of(self, entry: FlatEntry, text: str) -> str:
        chosen = self._file_syntax
        if chosen.is_declared:
            return super()._syntax_of(entry, text)
        if _ICU_CHOICE.search(text):
            return ICU.name
        if self._uses_message_format and (_ARGUMENT.search(text) or "''" in text):
            return chosen.with_further(JAVA.name, text)
        return (
            f"{chosen.of(text)} {JAVA_TEXT.name}" if self._uses_message_format else chosen.of(text)
        )


def _unescaped(file: TextFile, line: re.Match[str], part: str) -> str:
    def character(found: re.Match[str]) -> str:
        name = found[1] or ""
        if name == "u":
            cause = "\\u needs four hexadecimal digits; write \\\\ for a backslash"
            raise file.error(line.start(part) + found.start(), cause)
        return chr(int(name[1:], 16)) if len(name) > 1 else _LETTERS.get(name, name)

    text = line[part]
    return (
        joined_surrogates(file, line.start(part), _ESCAPE.sub(character, text))
        if "\\" in text
        else text
    )
