"""Parsing an ICU message into parts that remember how they were spelled."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from dragoman.formats.syntaxes.syntax import MessageSyntaxError
from dragoman.formats.text import MAX_NESTING, TOO_DEEP

_CHOICE_KINDS = ("plural", "selectordinal", "select")
_FORMAT_KINDS = ("number", "date", "time", "spellout", "ordinal", "duration", "list")
_CHOICE = re.compile(
    r"\{\s*+(?P<name>[\w.-]++)\s*+,\s*+(?P<kind>plural|selectordinal|select)\s*+,"
    r"(?:\s*+offset\s*+:\s*+(?P<offset>\d{1,9}))?"
)
_ARGUMENT = re.compile(r"\{\s*+(?P<name>[\w.-]++)\s*+(?:,\s*+(?P<kind>\w++)\s*+(?:,[^{}]++)?)?\}")
_BRANCH = re.compile(r"(?P<space>\s*+)(?P<selector>=-?\d{1,9}(?:\.\d+)?|[\w-]++)(?P<gap>\s*+)\{")
_CLOSE = re.compile(r"\s*+\}")
_TEXT = re.compile(r"[^{}#']+|''|.", re.DOTALL)
_QUOTED = re.compile(r"'[{}](?:[^']|'')*+'?|'<[^'<>\s]*+>?'")
_QUOTED_HASH = re.compile(r"'#(?:[^']|'')*+'?")
_SIGN = re.compile(
    rf"\{{\s*+[\w.-]++\s*+,\s*+(?:{'|'.join(_CHOICE_KINDS + _FORMAT_KINDS)})\s*+[,}}]"
)


@dataclass(frozen=True)
class LiteralText:
    raw: str


@dataclass(frozen=True)
class Argument:
    """A value that is filled in, `#` included; or, without a name, quoted syntax."""

    raw: str
    name: str


@dataclass(frozen=True)
class Branch:
    space: str
    selector: str
    gap: str
    parts: "Parts"


@dataclass(frozen=True)
class Selector:
    raw: str
    name: str
    kind: str
    offset: int
    head: str
    branches: dict[str, Branch]
    tail: str


Part = LiteralText | Argument | Selector
Parts = tuple[Part, ...]


def shows_icu(text: str) -> bool:
    """Whether the text has an argument with a type, which no other syntax has."""
    return any(text[sign.start() - 1 : sign.start()] != "{" for sign in _SIGN.finditer(text))


def is_icu_message(text: str) -> bool:
    """Whether it both shows ICU and is valid in it."""
    try:
        return shows_icu(text) and bool(parse_icu(text))
    except MessageSyntaxError:
        return False


def parse_icu(text: str, quoting: bool = True, *, select_needs_other: bool = True) -> Parts:
    """Without `quoting`, as in Flutter by default, an apostrophe is a letter like any other."""
    return _Parser(text, quoting, select_needs_other).parts(depth=0, counter="")


def walk(parts: Parts) -> Iterator[Part]:
    for part in parts:
        yield part
        if isinstance(part, Selector):
            for branch in part.branches.values():
                yield from walk(branch.parts)


class _Parser:
    def __init__(self, text: str, quoting: bool, select_needs_other: bool) -> None:
        self.text = text
        self.quoting = quoting
        self.select_needs_other = select_needs_other
        self.position = 0

    def parts(self, depth: int, counter: str) -> Parts:
        """Up to the end of the message or branch. `counter` names what `#` stands for."""
        if depth > MAX_NESTING:
            raise MessageSyntaxError(TOO_DEEP)
        parts: list[Part] = []
        while self.position < len(self.text):
            character = self.text[self.position]
            if character == "}" and depth:
                break
            if character == "{":
                parts.append(self._argument(depth, counter))
            elif quoted := self._quoted(counter):
                parts.append(Argument(quoted[0], ""))
            elif text := self._take(_TEXT):
                parts.append(
                    Argument("#", counter) if counter and text[0] == "#" else LiteralText(text[0])
                )
        return tuple(parts)

    def _quoted(self, counter: str) -> re.Match[str] | None:
        if not self.quoting:
            return None
        return self._take(_QUOTED) or (self._take(_QUOTED_HASH) if counter else None)

    def _argument(self, depth: int, counter: str) -> Argument | Selector:
        if head := self._take(_CHOICE):
            return self._choice(head, depth, counter)
        argument = self._take(_ARGUMENT)
        if not argument:
            raise MessageSyntaxError(
                f"the brace at character {self.position + 1} starts no valid argument"
            )
        if argument["kind"] not in (None, *_FORMAT_KINDS):
            raise MessageSyntaxError(f"{argument[0]} has no known type")
        return Argument(argument[0], argument["name"])

    def _choice(self, head: re.Match[str], depth: int, counter: str) -> Selector:
        name, kind = head["name"], head["kind"]
        branches: dict[str, Branch] = {}
        while branch := self._take(_BRANCH):
            selector = branch["selector"]
            if selector in branches:
                raise MessageSyntaxError(f"{name} has two branches for {selector}")
            parts = self.parts(depth + 1, counter if kind == "select" else name)
            if not self._take(_CLOSE):
                raise MessageSyntaxError(f"the branch {selector} of {name} is not closed")
            branches[selector] = Branch(branch["space"], selector, branch["gap"], parts)
        tail = self._take(_CLOSE)
        if not tail:
            raise MessageSyntaxError(
                f"{name} needs a branch or a closing brace at character {self.position + 1}"
            )
        if "other" not in branches and (
            self.select_needs_other or kind != "select" or not branches
        ):
            raise MessageSyntaxError(f"{name} has no branch for other")
        raw = self.text[head.start() : self.position]
        return Selector(raw, name, kind, int(head["offset"] or 0), head[0], branches, tail[0])

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        match = pattern.match(self.text, self.position)
        if match:
            self.position = match.end()
        return match
