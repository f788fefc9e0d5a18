"""`.strings` files: `"key" = "value";`, in UTF-8 or UTF-16."""

import re
from collections.abc import Iterator, Mapping

from dragoman.formats.entries import FlatEntry, FlatValue, forbids_translation
from dragoman.formats.flat import FlatCatalog
from dragoman.formats.syntaxes.platforms import FOUNDATION, syntax_for
from dragoman.formats.text import UTF_16, Edit, TextFile
from dragoman.model.failures import FailureKind

_COMMENT = r"/\*(?:[^*]++|\*(?!/))*+\*/|//[^\r\n]*+"
_GAP = rf"(?:\s++|{_COMMENT})*+"
_STRING = r""""(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+'|[A-Za-z0-9_$/:.-]++"""
_ENTRY = re.compile(rf"(?P<key>{_STRING})(?:{_GAP}={_GAP}(?P<value>{_STRING}))?{_GAP};", re.DOTALL)
_BETWEEN = re.compile(rf"(?P<space>\s++)|{_COMMENT}")
_LINE_REST = re.compile(rf"[ \t]*+(?:(?P<comment>{_COMMENT})[ \t]*+)?(?:\r\n?|\n|\Z)")
_ESCAPE = re.compile(r"\\(?:[Uu]([0-9A-Fa-f]{1,4})|([0-7]{1,3})|(.))", re.DOTALL)
_LETTERS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_SPELLED = {"\n": r"\n", "\r": r"\r", "\t": r"\t", '"': r"\"", "\\": r"\\"}
_SPECIAL = re.compile(r'["\\\x00-\x1f\ufeff]')
_NO_COMMENT = "No comment provided by engineer."


class StringsFile(TextFile):
    def __init__(self, kind: FailureKind, path: str, data: bytes) -> None:
        super().__init__(kind, path, data, UTF_16.get(data[:2], "UTF-8"))


class StringsCatalog(FlatCatalog[StringsFile]):
    file_type = StringsFile
    last_entry_wins = True

    def parse(self, file: StringsFile, *, is_source: bool) -> Iterator[FlatEntry]:
        position = 0
        while True:
            start, comments, position = _lead(file, position)
            if position == len(file.text):
                return
            found = _ENTRY.match(file.text, position)
            if not found:
                cause = r'expected "key" = "text"; with any quote in the text written \"'
                raise file.error(position, cause)
            rest = _LINE_REST.match(file.text, found.end())
            position = rest.end() if rest else found.end()
            comments += [rest["comment"]] if rest and rest["comment"] else []
            notes = [" ".join(comment.strip("/*").split()) for comment in comments]
            name = _read(file, found["key"], found.start())
            # `"Open";` is short for `"Open" = "Open";`.
            text = _read(file, found["value"], found.start()) if found["value"] else name
            span = found.span("value") if found["value"] else (found.end("key"),) * 2
            yield FlatEntry(
                name,
                (start, position),
                span,
                {"": FlatValue(text, *span)},
                " ".join(note for note in notes if note != _NO_COMMENT),
                syntax_for(FOUNDATION, [text]),
                is_translatable=not (is_source and any(map(forbids_translation, notes))),
            )

    def spell_value(self, text: str, source: FlatEntry) -> str:
        escaped = _SPECIAL.sub(lambda m: _SPELLED.get(m[0]) or f"\\U{ord(m[0]):04X}", text)
        return f'"{escaped}"'

    def spell_body(self, forms: Mapping[str, str], source: FlatEntry) -> str:
        return " = " * _is_short(source) + forms[""]

    def amend(self, held: FlatEntry, forms: Mapping[str, str]) -> Iterator[Edit]:
        if _is_short(held) and forms[""] != held.name:
            # The value is inserted at the same place, so this takes that of the key's last sign.
            end = held.body[0]
            yield Edit(end - 1, end, f"{self._target.text[end - 1]} = ")


def _is_short(entry: FlatEntry) -> bool:
    return entry.body[0] == entry.body[1]


def _lead(file: TextFile, position: int) -> tuple[int, list[str], int]:
    """Where the next entry begins with its blank lines, its comments, and where its key is."""
    start, comments, is_first = position, list[str](), position == 0
    while found := _BETWEEN.match(file.text, position):
        position = found.end()
        if not found["space"]:
            comments.append(found[0])
        elif comments and file.line_at(position) - file.line_at(found.start()) > 1:
            # A comment above a blank line is a header, and stays where it is.
            below = file.line_end(found.start()) + len(file.newline)
            start, comments = file.line_start(position) if is_first else below, []
    return start, comments, position


def _read(file: TextFile, spelled: str, offset: int) -> str:
    if spelled[0] not in "\"'":
        return spelled
    text = _ESCAPE.sub(_unescaped, spelled[1:-1].replace("\r\n", "\n"))
    return file.with_pairs_joined(text, offset)


def _unescaped(found: re.Match[str]) -> str:
    if found[3]:
        return _LETTERS.get(found[3], found[3])
    return chr(int(found[1], 16) if found[1] else int(found[2], 8))
