"""The parts of a block that a translation repeats as they are."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from dragoman.formats.document import DESTINATION, Destination, Literal, Use
from dragoman.formats.markdown.passages import ParsedRegion
from dragoman.formats.markdown.pieces import PieceKind, PieceRole
from dragoman.formats.markdown.scan import Span

# How these have to be written depends on the words around them.
_BOUND_TO_WORDS = (PieceKind.BREAK, PieceKind.CHARACTERS, PieceKind.EMPHASIS)


def find_literals(
    content: str, parsed_regions: Sequence[ParsedRegion], destinations: Sequence[Destination]
) -> list[Literal]:
    """In the order of the content. A destination stands apart from the markup that holds it."""
    # A heading's name may follow from the link's words, so it is no address of its own.
    destinations = [each for each in destinations if each.use is not Use.HEADING]
    literals = [Literal(each.start, each.text, DESTINATION) for each in destinations]
    starts = [each.start for each in destinations]
    for sort, (start, end), prose in _markup(content, parsed_regions):
        inside = destinations[bisect_left(starts, start) : bisect_left(starts, end)]
        gaps = sorted([*prose, *((each.start, each.end) for each in inside), (end, end)])
        for number, (first, last) in enumerate(gaps):
            if start < first:
                literals.append(Literal(start, content[start:first], f"{sort} {number}"))
            start = max(start, last)
    return sorted(literals)


def _markup(
    content: str, parsed_regions: Sequence[ParsedRegion]
) -> Iterator[tuple[str, Span, list[Span]]]:
    """Each with its sort, and with the prose in it."""
    regions = [parsed.region for parsed in parsed_regions]
    yield "frame", (0, len(content)), [(region.start, region.end) for region in regions]
    for parsed, region in zip(parsed_regions, regions, strict=True):
        offset = region.start
        # A YAML string with escapes is not in the content as it reads.
        if not region.placement.is_markdown or content[offset : region.end] != region.text:
            continue
        for piece in parsed.pieces:
            if piece.role is not PieceRole.TEXT and piece.kind not in _BOUND_TO_WORDS:
                sort = f"{piece.role.name} {piece.kind.name} {region.text[piece.start]}"
                prose = [(offset + each.start, offset + each.end) for each in piece.regions]
                yield sort, (offset + piece.start, offset + piece.end), prose
