"""The state of the inline parser, which rules extend with the markup that they find."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from dragoman.formats.markdown.lookahead import Lookahead, mask_templates
from dragoman.formats.markdown.pieces import Piece, PieceKind, PieceRole


@dataclass(frozen=True)
class References:
    """A page's link definitions. They are compared by digest, since there may be thousands."""

    digest: str = ""
    # By normalized label.
    destinations: Mapping[str, str] = field(default_factory=dict, compare=False)


NO_REFERENCES = References()


class Cursor(StateInline):
    def __init__(self, text: str, parser: MarkdownIt, references: References) -> None:
        super().__init__(mask_templates(text), parser, {}, [])
        self.text = text
        self.references = references.destinations
        self.ahead = Lookahead(text)
        self.pieces: list[Piece] = []
        # Where the marks lie that close one already read.
        self.closers: set[int] = set()

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(self.text, self.pos, self.posMax)

    def verbatim(self, end: int) -> Piece:
        """What lies between here and `end`, as something that every translation keeps."""
        landmark = " ".join(self.text[self.pos : end].split())
        return Piece(PieceRole.ATOM, PieceKind.VERBATIM, self.pos, end, landmark=landmark)


@dataclass(frozen=True)
class InlineRule:
    # The characters that the markup can begin with.
    starts: str
    read: Callable[[Cursor], Piece | None]
    # Where `starts` are too common to stop at: a pattern for the places worth trying.
    trigger: str = ""


def pattern_rule(
    starts: str,
    pattern: str,
    kind: PieceKind = PieceKind.VERBATIM,
    role: PieceRole = PieceRole.ATOM,
    *,
    trigger: str = "",
) -> InlineRule:
    """Markup that one pattern describes. A group named `name` pairs it with its other half."""
    expression = re.compile(pattern)

    def read(cursor: Cursor) -> Piece | None:
        match = cursor.match(expression)
        if not match:
            return None
        if kind is PieceKind.VERBATIM:
            return cursor.verbatim(match.end())._replace(role=role)
        return Piece(role, kind, *match.span(), name=match.groupdict().get("name", ""))

    return InlineRule(starts, read, trigger)


def span_rule(
    starts: str, opener: str, closer: str, kind: PieceKind = PieceKind.VERBATIM
) -> InlineRule:
    """Markup from an opener to the next closer, which may use the opener's group as `\\1`."""
    expression = re.compile(opener)

    def read(cursor: Cursor) -> Piece | None:
        match = cursor.match(expression)
        if not match:
            return None
        pattern = closer.replace(r"\1", re.escape(match[1])) if match.groups() else closer
        end = cursor.ahead.end_of(pattern, match.end(), cursor.posMax)
        if end is None:
            return None
        return (
            cursor.verbatim(end)
            if kind is PieceKind.VERBATIM
            else Piece(PieceRole.ATOM, kind, cursor.pos, end)
        )

    return InlineRule(starts, read)
