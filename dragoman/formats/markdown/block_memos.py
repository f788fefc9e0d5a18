"""What parsing the prose of a block tells, in a form that outlasts the parse and the process."""

from collections.abc import Hashable, Iterator, Sequence

from dragoman.formats.markdown.cursor import References
from dragoman.formats.markdown.passages import ParsedRegion
from dragoman.formats.markdown.pieces import Piece, PieceRole
from dragoman.formats.markdown.scan import Leaf
from dragoman.formats.text import Edit, splice
from dragoman.model import memos
from dragoman.model.digests import digest
from dragoman.model.memos import Memo

# For a `Block`: the text, note and `since` of each phrase, `landmarks`, `protected` and `fixed`.
BlockFacts = tuple[tuple[tuple[str, str, int], ...], str, tuple[str, ...], str]
# The block's explicit anchors, those that it links to, and whether it has a shortcode of Hugo.
AnchorFacts = tuple[tuple[str, ...], tuple[str, ...], bool]


class BlockMemos:
    """Those of one version of a page. With a name, it starts with those of the version before."""

    def __init__(self, name: str | None, leaves: Sequence[Leaf], references: References) -> None:
        self._references = references.digest
        self._earlier = memos.recall(name) if name else {}
        self._own: dict[Hashable, Memo] = {}
        self.of_leaves = [self._of_leaf(leaf) for leaf in leaves]
        if name:
            memos.remember(name, self._own)

    def _of_leaf(self, leaf: Leaf) -> Memo:
        regions = [
            (r.start, r.end, r.text, r.note, r.since, r.placement.is_markdown) for r in leaf.regions
        ]
        return self.of(leaf.kind, leaf.content, *regions)

    def of(self, kind: str, content: str, *others: Hashable) -> Memo:
        # An escape in front matter may stand for a bracket.
        references = self._references if "]" in content or "front" in kind else ""
        key = kind, content, references, *others
        return self._own.setdefault(key, self._earlier.get(key) or {})


def block_facts(leaf: Leaf, parsed_regions: Sequence[ParsedRegion]) -> BlockFacts:
    phrases = [(p.text, p.note, p.since) for parsed in parsed_regions for p in parsed.phrases()]
    protected = [piece.landmark for _, piece in markup_in(parsed_regions) if piece.landmark]
    fixed = splice(leaf.content, [Edit(region.start, region.end, "") for region in leaf.regions])
    landmarks = sorted(protected) + ([fixed] if fixed else [])
    return tuple(phrases), digest(*landmarks) if landmarks else "", tuple(protected), fixed


def anchor_facts(leaf: Leaf, parsed_regions: Sequence[ParsedRegion]) -> AnchorFacts:
    if not (markup := list(markup_in(parsed_regions))):
        return (), (), False
    return (
        tuple(piece.anchor for _, piece in markup if piece.anchor),
        tuple(piece.destination[1:] for _, piece in markup if piece.destination.startswith("#")),
        any(leaf.content.startswith(("{{<", "{{%"), offset) for offset, _ in markup),
    )


def markup_in(parsed_regions: Sequence[ParsedRegion]) -> Iterator[tuple[int, Piece]]:
    """A leaf's inline markup, with offsets in its content."""
    for parsed in parsed_regions:
        for piece in parsed.pieces if parsed.region.placement.is_markdown else ():
            if piece.role is not PieceRole.TEXT:
                yield parsed.region.start + piece.start, piece
