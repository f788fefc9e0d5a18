"""The words in a line of code: its comment and its strings, whatever the language."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

_COMMENT = (
    r"(?:(?<!\S)(?://+|#+|/\*+|\{/\*|<!--)|^[ \t]*+(?:\*|--|;+|%))[ \t]++"
    r"(?P<comment>\S.*?)(?P<closer>[ \t]*+(?:\*/\}?|-->))?[ \t]*+$"
)
_WORDS = re.compile(rf"""(?P<string>"(?:[^"\\]|\\.)*+"|(?<!\w)'(?:[^'\\]|\\.)*+')|{_COMMENT}""")
_CODE_MARK = re.compile(r"[=(){};<>]")
_PROSE = re.compile(r"(?![@\[]|(?:import|export|const|let|var|eslint\S*) ).*?\b[^\W\d_]++ [^\W\d_]")
_CODE = re.compile(r"[;{(]$|^[^`]*? = ")
_FOREIGN_WORDS = re.compile(r"[^\W\0-\u024f]++(?: [^\W\0-\u024f]++)*+")
# Longer lines are data, and more strings in one would make too many guesses.
_LONGEST_LINE, _MOST_PARTS = 500, 4


class CodeLine(NamedTuple):
    text: str
    # Its strings, with their quotation marks, and then its comment, without its marker.
    spans: list[tuple[int, int]]
    has_comment: bool

    @classmethod
    def read(cls, text: str) -> "CodeLine":
        found = list(_WORDS.finditer(text)) if len(text) <= _LONGEST_LINE else []
        spans = [each.span("string" if each["string"] else "comment") for each in found]
        return cls(text, spans, bool(found and found[-1]["comment"]))

    @property
    def words(self) -> list[str]:
        return [self.text[start:end] for start, end in self.spans]

    @property
    def comment(self) -> str:
        return self.words[-1] if self.has_comment else ""

    @property
    def opening(self) -> str:
        """All that stands before its comment."""
        return self.text[: self.spans[-1][0]] if self.has_comment else self.text

    @property
    def is_comment(self) -> bool:
        return self.has_comment and len(self.opening.split()) == 1

    @property
    def indent(self) -> str:
        return self.text[: len(self.text) - len(self.text.lstrip())]

    def filled(self, words: Sequence[str]) -> str:
        text = self.text
        for (start, end), new in reversed(list(zip(self.spans, words, strict=True))):
            text = text[:start] + new + text[end:]
        return text

    def with_comment(self, comment: str) -> str:
        """Nothing in it can end the comment, or continue it on the next line."""
        safe = " ".join(comment.split()).replace("*/", "* /").replace("-->", "->")
        return self.filled([*self.words[:-1], safe.replace("?>", "? >").rstrip("\\")]).rstrip()


def is_prose(comment: str) -> bool:
    """As opposed to a file's name, an order to a tool, or code that is switched off."""
    return bool(_PROSE.match(comment)) and not _CODE.search(comment)


def readings(theirs: CodeLine, ours: CodeLine) -> Iterator[tuple[str, str]]:
    """Lines that both may have been made from, if a person changed only words and the source
    only what is around those. Each comes with the line that has both changes."""
    if theirs.has_comment == ours.has_comment and 0 < len(theirs.spans) == len(ours.spans):
        pairs = [
            dict.fromkeys([(b, a), (a, b)]) for a, b in zip(theirs.words, ours.words, strict=True)
        ]
        for choice in product(*pairs) if len(pairs) <= _MOST_PARTS else ():
            yield theirs.filled([old for old, _ in choice]), ours.filled([new for _, new in choice])
    elif not (theirs.spans or ours.spans or _CODE_MARK.search(theirs.text + ours.text)):
        yield theirs.indent + ours.text.strip(), ours.indent + theirs.text.strip()


def differs_in_words(theirs: CodeLine, ours: CodeLine) -> bool:
    """Whether a line of code is the other but for words in another alphabet."""
    if is_prose(ours.comment) or max(len(theirs.text), len(ours.text)) > _LONGEST_LINE:
        return False
    around = _FOREIGN_WORDS.split(theirs.text)
    is_telling = 1 < len(around) <= _MOST_PARTS and any(map(str.strip, around))
    pattern = r"[A-Za-z][A-Za-z ]{0,60}".join(map(re.escape, around))
    return is_telling and re.fullmatch(pattern, ours.text) is not None


def sentences(lines: Sequence[CodeLine]) -> Iterator[range]:
    """The lines of each comment. One that begins with a small letter continues the one above."""
    start = 0
    for index, line in enumerate([*lines[1:], CodeLine.read("")], start=1):
        above = lines[index - 1]
        goes_on = line.is_comment and line.opening == above.opening
        goes_on = goes_on and (line.comment[0].islower() or line.comment[0] == "`")
        if not goes_on or above.comment.endswith((".", ":")):
            if above.has_comment:
                yield range(start, index)
            start = index


def spread(text: str, count: int) -> list[str]:
    """Over so many lines, since a fence may highlight its lines by their numbers."""
    words, space = (text.split(), " ") if text.count(" ") >= count else (list(text), "")
    edges = [len(words) * number // count for number in range(count + 1)]
    return [space.join(words[a:b]) for a, b in pairwise(edges)]
