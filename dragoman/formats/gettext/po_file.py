"""A PO file's entries, each with the lines that it takes, and gettext's quoted strings.

polib holds an entry's content, but does not parse: its parser keeps no line numbers, knows only
some escapes, and takes quadratic time for a long message.
"""

import re
from contextlib import suppress
from dataclasses import dataclass, field

import polib

from dragoman.formats.text import BOM, conflict_in, read_text
from dragoman.model.failures import FailureKind, FileError

_CHARSET = re.compile(
    rb'(?:^"|^msgstr "|\\n)Content-Type:[^"\n]{0,40}charset= ?([\w.:-]+)',
    re.MULTILINE | re.IGNORECASE,
)
# Every charset of gettext leaves this as it is, unlike UTF-16 or a codec such as idna.
_ASCII = b'msgid "\\u0041"\n' * 9
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*+)"')
_PREVIOUS_MSGID = re.compile(rf"\bmsgid((?:\s*+{_QUOTED.pattern})++)")
_FIELD = re.compile(
    r"(?P<obsolete>#~)?\s*+(?P<keyword>msgctxt|msgid_plural|msgid|msgstr(?:\[[0-9]\])?)?\s*+"
    r'"(?P<string>(?:[^"\\]++|\\.)*+)"\s*+(?:#.*)?'
)
# The keywords that each may follow within an entry, where "" is its start.
_FOLLOWS = {
    "msgctxt": ("",),
    "msgid": ("", "msgctxt"),
    "msgid_plural": ("msgid",),
    "msgstr": ("msgid",),
    "msgstr[0]": ("msgid_plural",),
    **{f"msgstr[{index}]": (f"msgstr[{index - 1}]",) for index in range(1, 10)},
}
# The kinds of comment that are read, and what joins several of one kind.
_SEPARATORS = {"#,": ",", "#.": " ", "# ": " "}

# A message's context, which may be absent or empty, and its id.
MessageId = tuple[str | None, str]
_ESCAPED = {"\\": "\\", '"': '"', "n": "\n", "t": "\t", "r": "\r"}
_ESCAPED |= {"a": "\a", "b": "\b", "f": "\f", "v": "\v"}
_ESCAPE = re.compile(r"(?P<bytes>(?:\\[0-7]{1,3}|\\x[0-9a-fA-F]{1,2})+)|\\(?P<letter>.)")
_SPELLING = {code: f"\\{code:03o}" for code in (*range(32), 127)}
_SPELLING |= {ord(character): f"\\{letter}" for letter, character in _ESCAPED.items()}


@dataclass(slots=True)
class PoEntry:
    # Indexes of lines: the whole entry with its comments, and each field by its keyword.
    start: int
    end: int = 0
    fields: dict[str, range] = field(default_factory=dict)
    # The lines of each field and each kind of comment, without keywords, quotes and escapes.
    pieces: dict[str, list[str]] = field(default_factory=dict)
    # The places in its first `#:` line.
    references: tuple[str, ...] = ()
    is_obsolete: bool = False
    content: polib.POEntry = field(init=False)

    @property
    def line(self) -> int:
        return self.fields["msgid"].start + 1

    @property
    def comments(self) -> range:
        return range(self.start, next(iter(self.fields.values())).start)

    @property
    def is_plural(self) -> bool:
        return "msgid_plural" in self.fields

    @property
    def translations(self) -> list[str]:
        if self.is_plural:
            return list(self.content.msgstr_plural.values())
        return [self.content.msgstr]


class PoFile:
    def __init__(self, kind: FailureKind, path: str, data: bytes) -> None:
        self._kind = kind
        self._path = path
        self.charset = self._declared_charset(data)
        text = read_text(kind, path, data, self.charset or "UTF-8").removeprefix(BOM)
        if "\r" in text and "\n" not in text:
            raise self.error(1, "its lines end in CR alone, which gettext does not read")
        # With their own line ends, which may be mixed.
        self.lines: list[str] = re.findall(r".*\n|.+", text)
        self.header: PoEntry | None = None
        self.metadata: dict[str, str] = {}
        self.entries: dict[MessageId, PoEntry] = {}
        # A merge may have left a message in several.
        self.obsolete: dict[MessageId, list[PoEntry]] = {}
        if conflict := conflict_in(kind, path, text):
            raise conflict
        self._read(self._scan())

    def setting(self, name: str) -> str:
        return next((v for key, v in self.metadata.items() if key.lower() == name.lower()), "")

    def previous_msgid(self, entry: PoEntry) -> str:
        """The source that a fuzzy entry was translated from, as `msgmerge --previous` notes it."""
        lines = (self.lines[index].strip() for index in entry.comments)
        noted = _PREVIOUS_MSGID.search(" ".join(line[2:] for line in lines if line[:2] == "#|"))
        with suppress(ValueError):
            strings = _QUOTED.findall(noted[1]) if noted else []
            return unescape("".join(strings), self.charset or "UTF-8")
        return ""

    def error(self, line: int | None, cause: str) -> FileError:
        return FileError(self._kind, self._path, line, cause)

    def _declared_charset(self, data: bytes) -> str | None:
        declared = _CHARSET.search(data)
        if not declared or declared[1] == b"CHARSET":
            return None
        charset = declared[1].decode()
        with suppress(LookupError, UnicodeError):
            if _ASCII.decode(charset).encode(charset) == _ASCII:
                return charset
        line = data.count(b"\n", 0, declared.start()) + 1
        raise self.error(line, f"the charset {charset} is not known")

    def _scan(self) -> list[PoEntry]:
        entry = PoEntry(0)
        entries = [entry]
        # The keyword of the entry's latest field.
        last = ""
        for index, line in enumerate(self.lines):
            line = line.strip()
            if not line:
                entry.start += entry.start == index
                continue
            match = _FIELD.fullmatch(line)
            is_complete = last.startswith("msgstr")
            if not match and (line[0] != "#" or (last and not is_complete)):
                raise self.error(index + 1, "expected a keyword and a string in closed quotes")
            if is_complete and (not match or match["keyword"] in ("msgctxt", "msgid")):
                entries.append(entry := PoEntry(index))
                last = ""
            if match:
                last = self._add_field(entry, index, match, last)
            elif line[:2] in _SEPARATORS:
                entry.pieces.setdefault(line[:2], []).append(line[2:])
            elif line[:2] == "#:" and not entry.references:
                entry.references = tuple(line[2:].split())
        if not last:
            entries.pop()
        elif not last.startswith("msgstr"):
            raise self.error(len(self.lines), "the last entry has no msgstr")
        return entries

    def _add_field(self, entry: PoEntry, index: int, match: re.Match[str], last: str) -> str:
        """Returns the keyword of the field that the line starts or continues."""
        obsolete, keyword, string = match.groups()
        if not (last in _FOLLOWS[keyword] if keyword else last):
            raise self.error(index + 1, f"{keyword or 'a string'} cannot come here")
        if "\\" in string:
            try:
                string = unescape(string, self.charset or "UTF-8")
            except ValueError as error:
                raise self.error(index + 1, f"a string has a wrong escape: {error}") from error
        entry.end = index + 1
        entry.is_obsolete = bool(obsolete)
        if keyword:
            entry.fields[keyword] = range(index, entry.end)
            entry.pieces[keyword] = [string]
        else:
            entry.fields[last] = range(entry.fields[last].start, entry.end)
            entry.pieces[last].append(string)
        return keyword or last

    def _read(self, entries: list[PoEntry]) -> None:
        for entry in entries:
            entry.content = content = _content(entry)
            message_id = (content.msgctxt, content.msgid)
            if entry.is_obsolete:
                self.obsolete.setdefault(message_id, []).append(entry)
            elif existing := self.entries.get(message_id):
                raise self.error(
                    entry.line, f"this message is already defined on line {existing.line}"
                )
            else:
                self.entries[message_id] = entry
        self.header = self.entries.pop((None, ""), None)
        if self.header:
            self.metadata = dict(
                re.findall(r"(?m)^([\w-]+):[ \t]*(.*)", self.header.content.msgstr)
            )


def _content(entry: PoEntry) -> polib.POEntry:
    text = {mark: _SEPARATORS.get(mark, "").join(pieces) for mark, pieces in entry.pieces.items()}
    forms = (value for mark, value in text.items() if mark.startswith("msgstr["))
    return polib.POEntry(
        msgctxt=text.get("msgctxt"),
        msgid=text["msgid"],
        msgid_plural=text.get("msgid_plural", ""),
        msgstr=text.get("msgstr", ""),
        msgstr_plural=dict(enumerate(forms)),
        comment=text.get("#.", "").strip(),
        tcomment=text.get("# ", "").strip(),
        flags=[flag.strip() for flag in text["#,"].split(",")] if "#," in text else [],
    )


def unescape(spelled: str, charset: str) -> str:
    """Raises `ValueError` for an escape that gettext does not know."""

    def character(escape: re.Match[str]) -> str:
        if escape["bytes"]:
            codes = escape[0].split("\\")[1:]
            data = bytes(int(code[1:], 16) if code[0] == "x" else int(code, 8) for code in codes)
            return data.decode(charset)
        if escape["letter"] not in _ESCAPED:
            raise ValueError(f"{escape[0]} is no known escape")
        return _ESCAPED[escape["letter"]]

    return _ESCAPE.sub(character, spelled)


def quote_lines(value: str) -> list[str]:
    return [f'"{piece.translate(_SPELLING)}"' for piece in re.findall(r".*\n|.+", value)]


def spell_field(keyword: str, value: str) -> list[str]:
    """The lines of a field. As in GNU gettext, text with line breaks is broken at them."""
    pieces = quote_lines(value)
    if len(pieces) == 1:
        return [f"{keyword} {pieces[0]}"]
    return [f'{keyword} ""', *pieces]
