"""Escapes and spaces a translation until it parses with the markup of its source, and no other."""

import re
import unicodedata
from bisect import bisect_left
from dataclasses import dataclass
from itertools import accumulate

from dragoman.formats.markdown.cursor import References
from dragoman.formats.markdown.escaping import ZERO_WIDTH_SPACE, escape, is_punctuation
from dragoman.formats.markdown.page_text import PageText
from dragoman.formats.markdown.parser import find_blocks, find_markup, is_plainly_paragraph
from dragoman.formats.markdown.pieces import Piece, PieceKind, PieceRole, Placement
from dragoman.model.failures import FileError

_ROUNDS = 6
_HARMLESS = frozenset("'\"(),.-/;?@")
_UNDERLINE = re.compile(r"[-=:| \t]+")


@dataclass(slots=True)
class Fragment:
    text: str
    # The markup that it is. Without one, it is prose: words, a gap or a punctuation mark.
    piece: Piece | None = None
    # The other half of a pair.
    partner: "Fragment | None" = None

    def has(self, role: PieceRole, kind: PieceKind | None = None) -> bool:
        return (
            self.piece is not None and self.piece.role is role and kind in (None, self.piece.kind)
        )

    @property
    def is_gap(self) -> bool:
        return self.piece is None and not self.text.strip()

    @property
    def can_be_escaped(self) -> bool:
        return self.piece is None and is_punctuation(self.text)


class Repairer:
    def __init__(
        self, parts: list[Fragment], placement: Placement, path: str, references: References
    ) -> None:
        self._path = path
        self._parts = parts
        self._placement = placement
        self._references = references

    @property
    def text(self) -> str:
        return _joined(self._parts)

    def repair_emphasis(self) -> None:
        if any(
            part.piece and part.piece.kind in (PieceKind.EMPHASIS, PieceKind.BREAK)
            for part in self._parts
        ):
            self._move_gaps_out_of_emphasis()
            self._free_emphasis()

    def repair_markup(self) -> Fragment | None:
        """Make the source's markup parse, and no other. Returns the part to blame on failure."""
        for attempt in range(_ROUNDS):
            strays, missing = self._compare()
            if not strays and not missing:
                return None
            if attempt == _ROUNDS - 3:
                self._escape([part for part in self._parts if part.text not in _HARMLESS])
            if not self._escape([self._culprit(parts) for parts in strays if not parts[0].piece]):
                self._set_apart(missing)
                self._escape([self._culprit(parts[::-1]) for parts in strays if not missing])
        return missing[0] if missing else strays[0][0]

    def repair_lines(self, source_text: str) -> None:
        """Escape prose that would be a block's marker where a line begins with it."""
        for line in self._lines():
            marker = line[1:2] if line[0].text.isdigit() else line[:1]
            if not marker or not marker[0].can_be_escaped:
                continue
            # Python-Markdown needs no space after it to make a heading.
            is_new_hash = line[0].text == "#" and not source_text.startswith("#")
            if is_new_hash or not self._is_paragraph(_joined(line)):
                self._escape(marker)

    def repair_paragraph(self, source_text: str) -> bool:
        """Keep markup that has moved from opening another block. False if that cannot be done."""
        if self._is_paragraph(self.text) or not self._is_paragraph(source_text):
            return True
        for part in self._parts:
            if part.is_gap and "\n" in part.text:
                part.text = " "
        for line in self._lines():
            if not self._is_paragraph(_joined(line)):
                line[0].text = ZERO_WIDTH_SPACE + line[0].text
        return self._is_paragraph(self.text)

    def _lines(self) -> list[list[Fragment]]:
        """The parts on each line that begins inside the text, without line breaks."""
        lines: list[list[Fragment]] = [[]]
        for part in self._parts:
            if part.text.rstrip(" \t").endswith("\n"):
                lines.append([])
            else:
                lines[-1].append(part)
        return [line for line in lines[not self._placement.opens_line :] if line]

    def _is_paragraph(self, text: str) -> bool:
        if is_plainly_paragraph(text):
            return True
        try:
            leaves, _ = find_blocks(PageText(self._path, text), translate_front_matter=False)
        except FileError:
            return False
        found = [(leaf.kind, leaf.content) for leaf in leaves]
        return found == [("paragraph", text.rstrip(" \t"))] and not _UNDERLINE.fullmatch(text)

    def _compare(self) -> tuple[list[list[Fragment]], list[Fragment]]:
        """The parts under each piece that should not be there, and the markup that is not found."""
        self._parts = [part for part in self._parts if part.text]
        starts = [0, *accumulate(len(part.text) for part in self._parts)]
        wanted: dict[tuple[int, int, PieceKind, PieceRole | None], Fragment] = {
            (start, start + len(part.text), part.piece.kind, _side(part.piece)): part
            for start, part in zip(starts, self._parts, strict=False)
            if part.piece and part.piece.kind is not PieceKind.CHARACTERS
        }
        strays = []
        for piece in find_markup(self.text, self._references):
            key = (piece.start, piece.end, piece.kind, _side(piece))
            is_stray = piece.kind is not PieceKind.CHARACTERS and wanted.pop(key, None) is None
            # Escaping its opening bracket is enough to undo a link.
            if is_stray and (piece.kind, piece.role) != (PieceKind.LINK, PieceRole.CLOSE):
                first = bisect_left(starts, piece.start + 1) - 1
                strays.append(self._parts[first : bisect_left(starts, piece.end)])
        return strays, list(wanted.values())

    @staticmethod
    def _culprit(parts: list[Fragment]) -> Fragment:
        return next((part for part in parts if part.can_be_escaped), parts[0])

    def _escape(self, parts: list[Fragment]) -> bool:
        parts = [part for part in parts if part.can_be_escaped]
        for part in parts:
            if part.can_be_escaped:
                part.text = escape(part.text, self._placement)
        return bool(parts)

    def _move_gaps_out_of_emphasis(self) -> None:
        """Emphasis cannot have white space at its inner edges, nor a hard break beside it."""
        for role in (PieceRole.CLOSE, PieceRole.OPEN):
            parts: list[Fragment] = []
            for part in self._parts:
                gaps = []
                is_break = part.has(PieceRole.ATOM, PieceKind.BREAK)
                while (
                    parts and parts[-1].is_gap and (is_break or part.has(role, PieceKind.EMPHASIS))
                ):
                    gaps = [parts.pop()]
                if not (part.is_gap and parts and parts[-1].is_gap and parts[-1].text == part.text):
                    parts += [part] if is_break else [part, *gaps]
            while parts and parts[-1].is_gap:
                parts.pop()
            self._parts = parts[::-1]

    def _free_emphasis(self) -> None:
        """With a word right outside it, `*` fails beside punctuation, and `_` always does."""
        for role in (PieceRole.CLOSE, PieceRole.OPEN):
            # The first pass runs forwards and the second backwards, so "outside" is always next.
            edge = 0 if role is PieceRole.CLOSE else -1
            parts: list[Fragment] = []
            for part in self._parts:
                ends_emphasis = len(parts) > 1 and parts[-1].has(role, PieceKind.EMPHASIS)
                if ends_emphasis and _is_word_character(part.text[edge]):
                    if not parts[-2].text[-1 - edge].isalnum():
                        parts.append(Fragment(" "))
                    else:
                        _use_asterisks(parts[-1])
                elif ends_emphasis and _is_opposite(parts[-1], part):
                    parts.append(Fragment(" "))
                parts.append(part)
            self._parts = parts[::-1]

    def _set_apart(self, missing: list[Fragment]) -> None:
        """Put spaces around markup that has run together with its neighbours."""
        lost = {id(part) for part in missing}
        parts: list[Fragment] = []
        for part in self._parts:
            if parts and _needs_gap(parts[-1], part, lost):
                parts.append(Fragment(" "))
            parts.append(part)
        self._parts = parts


def _side(piece: Piece) -> PieceRole | None:
    return piece.role if piece.kind is PieceKind.EMPHASIS else None


def _is_opposite(delimiter: Fragment, other: Fragment) -> bool:
    """Whether one emphasis ends right where another begins, which renderers read differently."""
    first, second = delimiter.piece, other.piece
    return bool(
        first and second and second.kind is PieceKind.EMPHASIS and second.role is not first.role
    )


def _needs_gap(left: Fragment, right: Fragment, lost: set[int]) -> bool:
    if left.text[-1].isspace() or right.text[0].isspace():
        return False
    if left.has(PieceRole.OPEN) or right.has(PieceRole.CLOSE):
        return False
    return id(left) in lost or id(right) in lost


def _is_word_character(character: str) -> bool:
    """Symbols count as words here, as they do for GitHub."""
    is_mark = is_punctuation(character) or unicodedata.category(character).startswith("P")
    return not is_mark and not character.isspace()


def _use_asterisks(delimiter: Fragment) -> None:
    for half in (delimiter, delimiter.partner):
        if half and delimiter.partner:
            half.text = half.text.replace("_", "*")


def _joined(parts: list[Fragment]) -> str:
    return "".join(part.text for part in parts)
