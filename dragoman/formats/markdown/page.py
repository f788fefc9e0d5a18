"""A Markdown or MDX page as a `Document`."""

import re
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import TypeVar

from dragoman.formats.document import Block, Destination, Document, Inline, Literal, Section, Use
from dragoman.formats.markdown.anchors import has_braced_anchor
from dragoman.formats.markdown.block_memos import (
    AnchorFacts,
    BlockMemos,
    anchor_facts,
    block_facts,
    markup_in,
)
from dragoman.formats.markdown.composing import Composer
from dragoman.formats.markdown.cursor import References
from dragoman.formats.markdown.destinations import find_destinations
from dragoman.formats.markdown.dialects.mdx import check_syntax
from dragoman.formats.markdown.dialects.retype import BOX_TITLE
from dragoman.formats.markdown.headings import Headings
from dragoman.formats.markdown.inlines import find_inlines
from dragoman.formats.markdown.literals import find_literals
from dragoman.formats.markdown.page_text import PageText
from dragoman.formats.markdown.parser import find_blocks
from dragoman.formats.markdown.passages import ParsedRegion, markup_of, parse_region
from dragoman.formats.markdown.pieces import Piece
from dragoman.formats.markdown.scan import Leaf
from dragoman.formats.markdown.slugs import possible_slugs
from dragoman.formats.markdown.unread import find_unread, unread_settings
from dragoman.formats.markdown.writing import check_structure, replacement
from dragoman.formats.text import MAX_DOCUMENT_BYTES, read_text, splice
from dragoman.model.cache import LruCache
from dragoman.model.failures import FailureKind, FileError
from dragoman.model.items import Item
from dragoman.model.memos import Memo, is_large
from dragoman.model.sites import DOCC_CATALOG, AnchorStyle, Generator, Site
from dragoman.model.units import Phrase, Unit

_T = TypeVar("_T")
_HUGO_PATH = re.compile(r"(?:^|(?<!\bsrc)/)content/")
# A page that was read back to verify it is opened next, under its target's name. In characters.
_scans = LruCache[tuple[Sequence[Leaf], References]](200_000, at_least=2)


def open_page(item: Item, path: str, data: bytes) -> Document:
    return parse_markdown(
        path,
        data,
        translate_front_matter=item.translate_front_matter,
        pin_anchors=item.pin_anchors,
        site=item.site,
        is_docc=DOCC_CATALOG in item.source,
    )


def parse_markdown(
    path: str,
    data: bytes,
    *,
    translate_front_matter: bool = False,
    pin_anchors: bool = False,
    site: Site | None = None,
    is_docc: bool = False,
) -> Document:
    """`FileError` gives the line and the cause where a page cannot be read."""
    text = read_text(FailureKind.SOURCE_READ, path, data, limit=MAX_DOCUMENT_BYTES)
    site = site or Site()
    source = PageText(path, text, is_docc, site.generator is Generator.MARKDOC)
    return MarkdownPage(source, translate_front_matter, pin_anchors, site)


class MarkdownPage:
    def __init__(
        self, source: PageText, translate_front_matter: bool, pin_anchors: bool, site: Site
    ) -> None:
        self._source = source
        self._translate_front_matter = translate_front_matter
        self._pin_anchors = pin_anchors
        self._site = site
        self._leaves, self._references = _scans.get(
            (
                source.plain,
                source.is_mdx,
                source.is_markdoc,
                source.is_docc,
                translate_front_matter,
            ),
            lambda: find_blocks(source, translate_front_matter),
            len(source.plain) + 1000,
        )
        self._parsed_regions: dict[int, Sequence[ParsedRegion]] = {}
        if source.is_mdx:
            check_syntax(source, self._tags_and_braces())

    @property
    def text(self) -> str:
        return self._source.text

    @cached_property
    def blocks(self) -> Sequence[Block]:
        return list(map(self._block, range(len(self._leaves))))

    @cached_property
    def slugs(self) -> Sequence[str]:
        return list(self._headings.slugs.values())

    @cached_property
    def outline(self) -> Sequence[Section]:
        sections: list[Section] = []
        for index, leaf in enumerate(self._leaves):
            if _is_heading(leaf.kind):
                own = "".join(self._recalled(index, anchor_facts)[0][-1:])
                sections.append(Section(leaf.kind, self._headings.slugs.get(index) or own))
            elif sections and leaf.kind.endswith("code") and not sections[-1].code:
                sections[-1] = sections[-1]._replace(code=leaf.content)
        return sections

    @cached_property
    def anchors(self) -> Collection[str]:
        targets = (leaf.content[1:-2] for leaf in self._leaves if leaf.kind.endswith("target"))
        return frozenset((*self.slugs, *self._explicit_anchors, *targets))

    @cached_property
    def destinations(self) -> Sequence[Sequence[Destination]]:
        leaves = zip(self._leaves, self._memos.of_leaves, strict=True)
        return [self._destinations(memo, leaf.kind, leaf.content) for leaf, memo in leaves]

    def destinations_in(self, kind: str, content: str) -> Sequence[Destination]:
        return self._destinations(self._memos.of(kind, content, "text"), kind, content)

    def literals(self, index: int) -> Sequence[Literal]:
        leaf = self._leaves[index]
        destinations = self.destinations_in(leaf.kind, leaf.content)
        return find_literals(leaf.content, self._parsed(index), destinations)

    def inlines(self, text: str) -> Sequence[Inline]:
        return find_inlines(text, markup_of(text, self._references))

    def unread(self, index: int) -> Iterable[str]:
        leaf = self._leaves[index]
        if leaf.kind == "front-matter" and self._translate_front_matter:
            return unread_settings(leaf.content)
        has_markup = leaf.kind == "esm" or (
            leaf.regions and ("<" in leaf.content or "{" in leaf.content)
        )
        return find_unread(leaf, self._parsed(index)) if has_markup else ()

    def compose(self, unit: Unit, translations: Sequence[str]) -> str:
        composer = Composer(self._source.path, unit.line, self._references, translations)
        content = composer.fill(unit.source, self._parsed(int(unit.key)))
        return self.pinned(unit, content, lambda _: False)

    def markup(self, unit: Unit) -> Sequence[Mapping[int, str]]:
        return self._recalled(int(unit.key), _markup)

    def slug(self, unit: Unit) -> str:
        return self._headings.slugs.get(int(unit.key), "")

    def pinned(self, unit: Unit, content: str, is_linked: Callable[[str], bool]) -> str:
        index = int(unit.key)
        kind = self._leaves[index].kind
        if not self._pin_anchors or content == unit.source or not _is_heading(kind):
            return content
        # Docusaurus gives a page's title no anchor.
        if self._site.generator is Generator.DOCUSAURUS and kind == "h1":
            return content
        # Nor does Documenter give one to a heading in a box.
        if self._site.generator is Generator.DOCUMENTER and "/" in kind:
            return content
        memo = self._memos.of(kind, content, "text")
        if "anchors" not in memo:
            memo["anchors"] = self._headings.anchors_in(content)
        is_useless = self._site.generator is Generator.RSPRESS and content.startswith('<a id="')
        if self.slug(unit) in memo["anchors"] and not is_useless:
            return content
        return self._headings.pinned(index, content, self._anchor_style, is_linked)

    def with_former_slug(self, unit: Unit, content: str, slug: str) -> str:
        if not self._pin_anchors:
            return content
        return self._headings.with_former_slug(int(unit.key), content, slug, self._anchor_style)

    def unpinned(self, unit: Unit, content: str) -> str:
        is_heading = _is_heading(self._leaves[int(unit.key)].kind)
        return self._headings.unpinned(int(unit.key), content) if is_heading else content

    def write(self, contents: Mapping[int, str]) -> bytes:
        edits = [
            replacement(self._source, self._leaves[index], content)
            for index, content in contents.items()
            if content != self._leaves[index].content
        ]
        if not edits:
            return self.text.encode()
        result = self._source.with_text(splice(self.text, edits))
        try:
            written = MarkdownPage(result, self._translate_front_matter, False, self._site)
        except FileError as error:
            cause = f"its translation would be unreadable: {error.cause}"
            raise FileError(
                FailureKind.MARKDOWN_STRUCTURE, error.path, error.line, cause
            ) from error
        check_structure(self._source, self._leaves, contents, written._leaves)
        return result.text.encode()

    @cached_property
    def _memos(self) -> BlockMemos:
        source, site = self._source, self._site
        name = repr((source.path, self._translate_front_matter, site.generator, site.slug_rule))
        return BlockMemos(name if is_large(source.text) else None, self._leaves, self._references)

    def _recalled(self, index: int, find: Callable[[Leaf, Sequence[ParsedRegion]], _T]) -> _T:
        memo = self._memos.of_leaves[index]
        if (found := memo.get(find.__name__)) is None:
            found = memo[find.__name__] = find(self._leaves[index], self._parsed(index))
        return found

    def _parsed(self, index: int) -> Sequence[ParsedRegion]:
        if (parsed := self._parsed_regions.get(index)) is None:
            regions = self._leaves[index].regions
            parsed = [parse_region(region, self._references) for region in regions]
            self._parsed_regions[index] = parsed
        return parsed

    def _destinations(self, memo: Memo, kind: str, content: str) -> Sequence[Destination]:
        if (found := memo.get("destinations")) is None:
            made = find_destinations(kind, content, self._references, self._site.generator)
            memo["destinations"] = tuple(
                (one.use.name, one.start, one.text, one.implied) for one in made
            )
            return made
        return [Destination(at, text, Use[use], implied) for use, at, text, implied in found] or ()

    def _tags_and_braces(self) -> Iterator[tuple[int, Piece]]:
        """The inline markup of the blocks that may have any, with offsets in the page."""
        for index, leaf in enumerate(self._leaves):
            if "<" in leaf.content or "{" in leaf.content:
                yield from _placed_markup(leaf, self._parsed(index))

    @cached_property
    def _anchor_facts(self) -> list[AnchorFacts]:
        leaves = enumerate(self._leaves)
        return [self._recalled(index, anchor_facts) for index, leaf in leaves if leaf.regions]

    @cached_property
    def _explicit_anchors(self) -> frozenset[str]:
        return frozenset(anchor for anchors, _, _ in self._anchor_facts for anchor in anchors)

    @cached_property
    def _headings(self) -> Headings:
        def slugs(_: Leaf, parsed_regions: Sequence[ParsedRegion]) -> tuple[str, ...]:
            heading, rule = parsed_regions[0], self._site.slug_rule
            return () if has_braced_anchor(heading) else possible_slugs(heading, rule)

        indexes = [index for index, leaf in enumerate(self._leaves) if _is_heading(leaf.kind)]
        # Retype numbers a box's repeated slug after those of all true headings.
        indexes.sort(key=lambda index: self._leaves[index].kind.endswith(BOX_TITLE))
        headings = {index: self._recalled(index, slugs) for index in indexes}
        linked = {each for _, some, _ in self._anchor_facts for each in some}
        linked -= self._explicit_anchors
        return Headings(headings, self._site, self._references, self._explicit_anchors, linked)

    @cached_property
    def _anchor_style(self) -> AnchorStyle:
        """An HTML anchor works everywhere but in Hugo, and braces only where a site reads them."""
        if self._source.is_markdoc:
            return AnchorStyle.ANNOTATION
        if self._site.anchor_style is not AnchorStyle.UNKNOWN:
            return self._site.anchor_style
        text = self._source.plain
        has_shortcode = any(has_one for _, _, has_one in self._anchor_facts)
        is_hugo = has_shortcode or text.startswith("+++") or _HUGO_PATH.search(self._source.path)
        reads_braces = is_hugo or self._headings.use_braces or self._source.path.endswith(".qmd")
        return AnchorStyle.BRACES if reads_braces and not self._source.is_mdx else AnchorStyle.HTML

    def _block(self, index: int) -> Block:
        source, (kind, spans, content, _, _) = self._source, self._leaves[index]
        start, end = spans[0][0], spans[-1][1]
        texts, landmarks, protected, fixed = self._recalled(index, block_facts)
        line, unit = source.line_at(start), None
        if texts:
            phrases = [Phrase(text, note=note, since=since) for text, note, since in texts]
            unit = Unit(str(index), content, line, tuple(phrases))
        if len(source.text) != len(source.plain):
            start, end = source.stored(start), source.stored(end)
        block = Block(kind, start, end, content, landmarks, unit, line, protected, fixed)
        block.memo = self._memos.of_leaves[index]
        return block


@lru_cache(maxsize=256)
def _is_heading(kind: str) -> bool:
    return re.search(r"(?:^|/)h\d$", kind) is not None


def _markup(_: Leaf, parsed_regions: Sequence[ParsedRegion]) -> list[dict[int, str]]:
    return [each for parsed in parsed_regions for each in parsed.markup()]


def _placed_markup(
    leaf: Leaf, parsed_regions: Sequence[ParsedRegion]
) -> Iterator[tuple[int, Piece]]:
    line_starts = [0, *accumulate(end - start + 1 for start, end in leaf.spans)]
    for position, piece in markup_in(parsed_regions):
        line = bisect_right(line_starts, position) - 1
        yield leaf.spans[line][0] + position - line_starts[line], piece
