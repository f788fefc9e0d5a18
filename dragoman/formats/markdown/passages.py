"""From markup to what a model sees: runs of prose, with numbered tags for the markup in them."""

import html
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from dragoman.formats.markdown.cursor import NO_REFERENCES, References
from dragoman.formats.markdown.dialects.html import BLOCK_ELEMENTS
from dragoman.formats.markdown.parser import find_markup
from dragoman.formats.markdown.pieces import Piece, PieceKind, PieceRole, Region, has_letters
from dragoman.formats.markdown.wrapping import Wrapping, unwrap
from dragoman.formats.wording import address_name
from dragoman.model.units import Phrase


@dataclass(slots=True)
class Passage:
    """The pieces from `first` up to `stop`, as one phrase."""

    first: int
    stop: int
    text: str = ""
    # The pieces that each tag stands for, by the tag as it is written.
    tags: dict[str, range] = field(default_factory=dict)
    wrapping: Wrapping = field(default_factory=Wrapping)


@dataclass(slots=True, weakref_slot=True)
class _Split:
    """All that follows from a text alone, wherever it stands."""

    markup: Sequence[Piece]
    pieces: Sequence[Piece]
    partners: dict[int, int]
    passages: Sequence[Passage]


@dataclass(slots=True)
class ParsedRegion:
    """A region, split into pieces and passages."""

    region: Region
    _split: _Split
    # Titles and attributes, by the index of the piece that holds them.
    nested: dict[int, list["ParsedRegion"]]

    @property
    def pieces(self) -> Sequence[Piece]:
        """They cover the region's text without gaps."""
        return self._split.pieces

    @property
    def partners(self) -> dict[int, int]:
        """The index of the other half of each pair that a model may move."""
        return self._split.partners

    @property
    def passages(self) -> Sequence[Passage]:
        return self._split.passages

    def raw(self, piece: Piece) -> str:
        return self.region.text[piece.start : piece.end]

    def phrases(self) -> Iterator[Phrase]:
        for passage in self.passages:
            yield Phrase(passage.text, note=self.region.note, since=self.region.since)
        for parsed_regions in self.nested.values():
            for parsed in parsed_regions:
                yield from parsed.phrases()

    def markup(self) -> Iterator[dict[int, str]]:
        """For each phrase, the markup behind each tag's number, however it is spelled."""
        places = _places_named({piece.destination for piece in self.pieces} - {""})
        for passage in self.passages:
            found: dict[int, str] = {}
            for tag, span in passage.tags.items():
                number, pieces = int(tag.strip("</g>")), (self.pieces[index] for index in span)
                spelled = (
                    places.get(p.destination) or p.landmark or self.raw(p).replace("_", "*")
                    for p in pieces
                )
                found[number] = found.get(number, "") + "".join(spelled)
            yield found
        for parsed_regions in self.nested.values():
            for parsed in parsed_regions:
                yield from parsed.markup()


# The versions of a page share most of their text. Each split lasts as long as a page that has it.
_splits = WeakValueDictionary[tuple[str, str], _Split]()


def parse_region(region: Region, references: References) -> ParsedRegion:
    text, is_markdown = region.text, region.placement.is_markdown
    needed = references if is_markdown and "]" in text else NO_REFERENCES
    if (split := _splits.get((text, needed.digest))) is None:
        split = _splits[text, needed.digest] = _split(text, needed)
    nested = {
        index: [parse_region(inner, references) for inner in piece.regions]
        for index, piece in enumerate(split.pieces)
        if piece.regions and is_markdown
    }
    return ParsedRegion(region, split, nested)


def markup_of(text: str, references: References) -> Sequence[Piece]:
    """`find_markup`, without the work where an open page has this text."""
    split = _splits.get((text, references.digest if "]" in text else ""))
    return split.markup if split else find_markup(text, references)


def _split(text: str, references: References) -> _Split:
    markup = find_markup(text, references)
    pieces = list(_with_text(text, markup))
    if not markup and len(pieces) == 1:
        # Nothing but words, as in most headings and cells.
        words, wrapping = unwrap(text)
        return _Split((), pieces, {}, [Passage(0, 1, words, {}, wrapping)] * has_letters(text))
    if "\n" in text:
        _mark_siblings(text, pieces)
    partners, dividers = _pair(pieces)
    builder = _PassageBuilder(text, pieces, partners)
    edges = zip([-1, *dividers], [*dividers, len(pieces)], strict=True)
    passages = [builder.passage(before + 1, stop) for before, stop in edges]
    return _Split(markup, pieces, partners, [each for each in passages if each])


def shown(raw: str, piece: Piece) -> str:
    """What a reader sees of a piece of text: its words, or the character that it escapes."""
    if not piece.name:
        return raw
    return raw[1] if raw[0] == "\\" else html.unescape(raw)


def _places_named(destinations: set[str]) -> dict[str, str]:
    """Names that stay when destinations are adjusted, where they tell them apart."""
    names = {each: f"{address_name(each)}#{each.partition('#')[2]}" for each in destinations}
    uses = Counter(names.values())
    return {destination: name for destination, name in names.items() if uses[name] == 1}


def _with_text(text: str, markup: Sequence[Piece]) -> Iterator[Piece]:
    position = 0
    for piece in markup:
        yield from _text_pieces(text, position, piece.start)
        yield piece
        position = piece.end
    yield from _text_pieces(text, position, len(text))


def _text_pieces(text: str, start: int, end: int) -> Iterator[Piece]:
    """White space at either edge is a piece of its own, so that a passage can leave it out."""
    if start == end:
        return
    words_start = end - len(text[start:end].lstrip())
    words_end = words_start + len(text[words_start:end].rstrip())
    for span in ((start, words_start), (words_start, words_end), (words_end, end)):
        if span[0] < span[1]:
            yield Piece(PieceRole.TEXT, PieceKind.CHARACTERS, *span)


def _pair(pieces: Sequence[Piece]) -> tuple[dict[int, int], list[int]]:
    """Match halves. One that is unmatched, or whose pair spans a divider, becomes a divider."""
    partners: dict[int, int] = {}
    dividers: list[int] = []
    opened: list[int] = []
    closed = {piece.name for piece in pieces if piece.role is PieceRole.CLOSE}
    for index, piece in enumerate(pieces):
        is_block = piece.kind is PieceKind.TAG and piece.name in BLOCK_ELEMENTS
        if piece.role is PieceRole.OPEN and not is_block:
            # Amid words, a tag that is never closed is a word too, as in "set <your-name> here".
            if piece.name in closed or index == 0 or pieces[index - 1].role is not PieceRole.TEXT:
                opened.append(index)
        elif piece.role is PieceRole.CLOSE and opened and _is_pair(pieces[opened[-1]], piece):
            partners[index] = opened.pop()
            partners[partners[index]] = index
        elif is_block or _divides(pieces, index, opened):
            dividers += [*opened, index]
            opened.clear()
    return partners, dividers + opened


def _divides(pieces: Sequence[Piece], index: int, opened: Sequence[int]) -> bool:
    piece = pieces[index]
    if piece.kind is not PieceKind.BRANCH:
        return piece.role in (PieceRole.CLOSE, PieceRole.DIVIDER)
    # Alternatives stay together only where they are part of a longer sentence.
    if not opened or pieces[opened[-1]].kind is not PieceKind.MARKER:
        return True
    return opened[-1] == 0 and pieces[-1].role is PieceRole.CLOSE


def _mark_siblings(text: str, pieces: list[Piece]) -> None:
    """Components on lines of their own, such as tabs or cards, do not make one sentence."""
    for index, (closer, gap, opener) in enumerate(
        zip(pieces, pieces[1:], pieces[2:], strict=False)
    ):
        if (closer.role, opener.role) == (PieceRole.CLOSE, PieceRole.OPEN):
            between = text[gap.start : gap.end]
            are_components = closer.name[:1].isupper() and opener.name[:1].isupper()
            if are_components and between.isspace() and "\n" in between:
                pieces[index + 1] = gap._replace(role=PieceRole.DIVIDER)


def _is_pair(opener: Piece, closer: Piece) -> bool:
    return opener.kind is closer.kind and opener.name == closer.name


class _PassageBuilder:
    def __init__(self, text: str, pieces: Sequence[Piece], partners: dict[int, int]) -> None:
        self._text = text
        self._pieces = pieces
        self._partners = partners
        # How many pieces before each index hold letters.
        self._worded = [0]
        for piece in pieces:
            self._worded.append(self._worded[-1] + has_letters(self._shown(piece)))

    def passage(self, first: int, stop: int) -> Passage | None:
        if not self._has_words(first, stop):
            return None
        passage = Passage(*self._trimmed(first, stop))
        passage.text, passage.wrapping = unwrap("".join(self._tagged(passage)))
        return passage

    def _shown(self, piece: Piece) -> str:
        return (
            shown(self._text[piece.start : piece.end], piece)
            if piece.role is PieceRole.TEXT
            else ""
        )

    def _has_words(self, first: int, stop: int) -> bool:
        return self._worded[stop] > self._worded[first]

    def _trimmed(self, first: int, stop: int) -> tuple[int, int]:
        """Leave out what a translator has no reason to move, such as a pair around everything."""
        while True:
            if self._stays_at_edge(first, inner=first + 1):
                first += 1
            elif self._stays_at_edge(stop - 1, inner=stop - 2):
                stop -= 1
            elif self._partners.get(first) == stop - 1:
                first, stop = first + 1, stop - 1
            else:
                return first, stop

    def _stays_at_edge(self, index: int, inner: int) -> bool:
        piece = self._pieces[index]
        if piece.kind is PieceKind.ANNOTATION:
            return not self._is_attached(index)
        if self._text.startswith(("<", "{{<", "{{%"), piece.start) and piece.role is PieceRole.ATOM:
            # A tag that has its line to itself is no part of a sentence.
            gap = self._shown(self._pieces[inner])
            return piece.name == "br" or (gap.isspace() and "\n" in gap)
        return piece.kind is PieceKind.BREAK or self._shown(piece).isspace()

    def _is_attached(self, index: int) -> bool:
        """Whether this annotates the markup just before it, as in `[Go](go.md){.button}`."""
        follows_markup = index > 0 and self._pieces[index - 1].role in (
            PieceRole.ATOM,
            PieceRole.CLOSE,
        )
        return follows_markup and self._pieces[index].kind is PieceKind.ANNOTATION

    def _tagged(self, passage: Passage) -> Iterator[str]:
        closers: dict[int, tuple[str, range]] = {}
        index, count = passage.first, 0
        while index < passage.stop:
            if self._pieces[index].role is PieceRole.TEXT:
                yield self._shown(self._pieces[index])
                index += 1
                continue
            if index in closers:
                tag, span = closers[index]
            elif (stop := self._past_wordless(index, passage.stop)) > index:
                count += 1
                tag, span = f"<g{count}/>", range(index, stop)
            else:
                count += 1
                span, closing = self._halves(index, passage.stop)
                tag, closers[closing.start] = f"<g{count}>", (f"</g{count}>", closing)
            passage.tags[tag] = span
            index = span.stop
            yield tag

    def _past_wordless(self, index: int, stop: int) -> int:
        """The end of the adjacent atoms, and pairs without words, that share one tag."""
        while index < stop:
            last = self._partners.get(index, index)
            if (
                self._pieces[index].role is PieceRole.TEXT
                or last < index
                or self._has_words(index, last)
            ):
                break
            index = last + 1
        return index

    def _halves(self, first: int, stop: int) -> tuple[range, range]:
        """Pairs directly inside each other, such as a bold link, share their tags."""
        last = self._partners[first]
        depth = 1
        while self._partners.get(first + depth) == last - depth:
            depth += 1
        end = last + 1
        while end < stop and self._is_attached(end):
            end += 1
        return range(first, first + depth), range(last - depth + 1, end)
