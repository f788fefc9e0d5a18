"""Writing the translations of a block's phrases into its content."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from dragoman.formats.markdown.cursor import References
from dragoman.formats.markdown.dialects.links import ADDRESS_START
from dragoman.formats.markdown.escaping import Escaper, escape
from dragoman.formats.markdown.passages import ParsedRegion, Passage, shown
from dragoman.formats.markdown.pieces import Escaping, PieceKind, PieceRole, entity
from dragoman.formats.markdown.repair import Fragment, Repairer
from dragoman.formats.tags import TAG, tag_fault
from dragoman.formats.text import Edit, splice
from dragoman.model.failures import FailureKind, FileError

_TOKEN = re.compile(rf"{TAG.pattern}|\s++|[^\W_]++(?: [^\W_]++)*+|(?P<mark>.)")
_OTHER_BREAK = re.compile(r"\r\n?|[\v\f\x85\u2028\u2029]")
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\ufeff\ufffe\uffff\ud800-\udfff]")


class Composer:
    """Composes one block. Translations are taken in the order of the block's phrases."""

    def __init__(
        self, path: str, line: int, references: References, translations: Sequence[str]
    ) -> None:
        self._path = path
        self._line = line
        self._references = references
        self._translations = iter(translations)

    def fill(self, text: str, parsed_regions: Sequence[ParsedRegion], offset: int = 0) -> str:
        """The text, which begins at `offset`, with each region translated."""
        edits = [
            Edit(
                parsed.region.start - offset, parsed.region.end - offset, parsed.region.encode(new)
            )
            for parsed in parsed_regions
            if (new := self._translate(parsed)) != parsed.region.text
        ]
        return splice(text, edits)

    def _translate(self, parsed: ParsedRegion) -> str:
        replies = [(passage, next(self._translations)) for passage in parsed.passages]
        changed = [(passage, reply) for passage, reply in replies if reply != passage.text]
        kept = self._kept_parts(parsed)
        try:
            return self._joined(parsed, changed, kept)
        finally:
            # Or each pair would stay in memory until Python's next search for cycles.
            for index in parsed.partners:
                kept[index].partner = None

    def _joined(
        self, parsed: ParsedRegion, changed: Sequence[tuple[Passage, str]], kept: list[Fragment]
    ) -> str:
        if not changed and "".join(part.text for part in kept) == parsed.region.text:
            return parsed.region.text
        parts: list[Fragment] = []
        position = 0
        for passage, reply in changed:
            parts += kept[position : passage.first]
            parts += self._passage_parts(parsed, passage, self._checked(passage, reply), kept)
            position = passage.stop
        parts += kept[position:]
        if _branches(parts) != _branches(kept):
            cause = "the translation moves a branch of a template's condition"
            raise self._error(FailureKind.PROTECTED_CONTENT, cause)
        return self._repaired(parsed, parts)

    def _kept_parts(self, parsed: ParsedRegion) -> list[Fragment]:
        """Each piece as it will be written, with its titles and attributes translated."""
        parts = []
        for index, piece in enumerate(parsed.pieces):
            text = self.fill(parsed.raw(piece), parsed.nested.get(index, ()), piece.start)
            parts.append(Fragment(text, piece))
        for index, partner in parsed.partners.items():
            parts[index].partner = parts[partner]
        return parts

    def _checked(self, passage: Passage, reply: str) -> str:
        translation = _UNPRINTABLE.sub("", _OTHER_BREAK.sub("\n", reply)).strip()
        if not translation:
            raise self._error(FailureKind.MARKDOWN_UNIT, "the translation is empty")
        if fault := tag_fault(passage.text, translation):
            raise self._error(FailureKind.MARKDOWN_UNIT, f"the translation is unusable: {fault}")
        return translation

    def _passage_parts(
        self, parsed: ParsedRegion, passage: Passage, translation: str, kept: list[Fragment]
    ) -> Iterator[Fragment]:
        placement = parsed.region.placement
        text = passage.wrapping.rewrap(translation, is_multiline="\n" in parsed.region.text)
        escaper = Escaper(text, _spellings(parsed, passage), placement)
        for token in _TOKEN.finditer(text):
            if token["number"]:
                if (indexes := passage.tags.get(token[0].replace(" ", ""))) is None:
                    cause = f"{token[0]} is text here, but reads like a tag; put it in a code span"
                    raise self._error(FailureKind.MARKDOWN_UNIT, cause)
                yield from (kept[index] for index in indexes)
            else:
                yield Fragment(escaper.spell(token.start()) if token["mark"] else token[0])

    def _repaired(self, parsed: ParsedRegion, parts: list[Fragment]) -> str:
        placement = parsed.region.placement
        _escape_brackets_in_links(parts, parsed)
        _keep_task_open(parts, parsed)
        parts = list(_with_addresses_apart(parts, parsed))
        _spell_out_labels(parts, parsed)
        repairer = Repairer(parts, placement, self._path, self._references)
        if placement.escaping is not Escaping.NONE:
            repairer.repair_emphasis()
            repairer.repair_lines(parsed.region.text)
        if placement.is_markdown and (culprit := repairer.repair_markup()):
            if culprit.piece and culprit.piece.kind is not PieceKind.EMPHASIS:
                cause = f"{culprit.text.strip()[:60]!r} does not work where the translation puts it"
                raise self._error(FailureKind.PROTECTED_CONTENT, cause)
            cause = f"{culprit.text[:60]!r} would change the markup of the translation"
            raise self._error(FailureKind.MARKDOWN_UNIT, cause)
        if placement.opens_line and not repairer.repair_paragraph(parsed.region.text):
            cause = "the translation would become another kind of block"
            raise self._error(FailureKind.MARKDOWN_STRUCTURE, cause)
        return repairer.text

    def _error(self, kind: FailureKind, cause: str) -> FileError:
        return FileError(kind, self._path, self._line, cause)


def _spell_out_labels(parts: list[Fragment], parsed: ParsedRegion) -> None:
    """A shortcut reference needs its label once its text changes or could run on."""
    opened: list[tuple[int, int]] = []
    for index, part in enumerate(parts):
        if part.piece and part.has(PieceRole.OPEN, PieceKind.LINK):
            opened.append((index + 1, part.piece.end))
        elif part.piece and part.has(PieceRole.CLOSE, PieceKind.LINK):
            first, start = opened.pop()
            text = "".join(inner.text for inner in parts[first:index])
            is_changed = text != parsed.region.text[start : part.piece.start]
            following = "".join(each.text[:1] for each in parts[index + 1 : index + 2])
            is_exposed = part.text == "]" and following in (":", "(", "[")
            if part.piece.spelled_out and (is_changed or is_exposed):
                part.text = part.piece.spelled_out


def _branches(parts: list[Fragment]) -> dict[int, list[int]]:
    """The identity of each `else`, in order, by that of the pair directly around it."""
    branches = defaultdict(list)
    opened = [0]
    for part in parts:
        if part.has(PieceRole.ATOM, PieceKind.BRANCH):
            branches[opened[-1]].append(id(part))
        elif part.partner and part.has(PieceRole.OPEN):
            opened.append(id(part))
        elif part.partner:
            opened.pop()
    return branches


def _spellings(parsed: ParsedRegion, passage: Passage) -> Iterator[tuple[str, str]]:
    """The source's escapes, entities and punctuation marks, each with how it is written."""
    for piece in parsed.pieces[passage.first : passage.stop]:
        raw = parsed.raw(piece)
        if piece.role is PieceRole.TEXT and piece.name:
            yield shown(raw, piece), raw
        elif piece.role is PieceRole.TEXT:
            yield from ((mark, mark) for mark in re.findall(r"[^\w\s]|_", raw))


def _keep_task_open(parts: list[Fragment], parsed: ParsedRegion) -> None:
    """GitHub ticks a task's box for `[x]` anywhere on its line, even as the text of a link."""
    if parsed.region.text.startswith("[ ]"):
        for opener, part, closer in zip(parts, parts[1:], parts[2:], strict=False):
            is_link_text = opener.has(PieceRole.OPEN, PieceKind.LINK) and closer.has(
                PieceRole.CLOSE, PieceKind.LINK
            )
            if is_link_text and part.piece is None and part.text in ("x", "X"):
                part.text = entity(part.text)


def _with_addresses_apart(parts: list[Fragment], parsed: ParsedRegion) -> Iterator[Fragment]:
    """Hugo links a bare address only after a space or a parenthesis."""
    follows_prose = False
    for part in parts:
        if follows_prose and part.piece and re.match(ADDRESS_START, part.text):
            before = parsed.region.text[part.piece.start - 1 : part.piece.start]
            if part.piece.kind is PieceKind.VERBATIM and not before.strip(" \n("):
                yield Fragment(" ")
        follows_prose = part.piece is None and not part.text.endswith((" ", "\n", "("))
        yield part


def _escape_brackets_in_links(parts: list[Fragment], parsed: ParsedRegion) -> None:
    """Also right after a reference, for renderers that do not see its definition."""
    depth, follows_label = 0, False
    for part in parts:
        depth += part.has(PieceRole.OPEN, PieceKind.LINK) - part.has(
            PieceRole.CLOSE, PieceKind.LINK
        )
        is_hazard = (depth and part.text in "[]") or (follows_label and part.text == "(")
        if is_hazard and part.piece is None:
            part.text = escape(part.text, parsed.region.placement)
        follows_label = part.has(PieceRole.CLOSE, PieceKind.LINK) and part.text.endswith("]")
