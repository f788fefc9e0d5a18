"""A page's headings: their slugs, and how a translation keeps each."""

from collections.abc import Callable, Collection, Mapping, Sequence

from dragoman.formats.markdown import anchors
from dragoman.formats.markdown.cursor import References
from dragoman.formats.markdown.passages import ParsedRegion, parse_region
from dragoman.formats.markdown.pieces import ONE_LINE, Region
from dragoman.formats.markdown.slugs import likeliest, numbered, possible_slugs, slug_of
from dragoman.model.sites import AnchorStyle, Site


class Headings:
    def __init__(
        self,
        headings: Mapping[int, Sequence[str]],
        site: Site,
        references: References,
        explicit_anchors: Collection[str],
        linked: Collection[str],
    ) -> None:
        """`headings` has the `possible_slugs` by block, and none where braces give an anchor.

        The page links to the anchors `linked`.
        """
        self._site, self._references, self._explicit_anchors = site, references, explicit_anchors
        self._possible = plain = {i: each for i, each in headings.items() if each}
        slugs = (likeliest(each, linked) for each in plain.values())
        # Of each heading that has no anchor in braces.
        self.slugs = dict(zip(plain, numbered(slugs, site.slug_rule), strict=True))
        self.use_braces = len(plain) < len(headings)

    def anchors_in(self, content: str) -> list[str]:
        return [piece.anchor for piece in self._parsed(content).pieces if piece.anchor]

    def pinned(
        self, index: int, content: str, style: AnchorStyle, is_linked: Callable[[str], bool]
    ) -> str:
        """For content that lacks the anchor."""
        slug = None if anchors.is_command(content) else self.slugs.get(index)
        # Where a site takes a heading's very words, a slug may have what would end any anchor.
        endings = "" if style is AnchorStyle.LINK else '"{}'
        if not slug or style is AnchorStyle.NONE or not set(slug).isdisjoint(endings):
            return content
        content = self.unpinned(index, content)
        parsed = self._parsed(content)
        own = slug_of(parsed, self._site.slug_rule, [slug])
        has_braces = anchors.has_braced_anchor(parsed)
        if own == slug and not has_braces and self._is_same_by_every_rule(index, parsed):
            return content
        if style is AnchorStyle.LINK and "](" in content:
            # Links do not nest.
            return content
        shows_html = self._shows_html(style)
        if style is not AnchorStyle.HTML:
            # Braces take the place of the heading's own slug, and an element stands beside it.
            is_used = any(map(is_linked, possible_slugs(parsed, self._site.slug_rule)))
            is_free, has_list = not (has_braces or is_used), not anchors.takes_braces(content)
            if is_free and has_list and style is AnchorStyle.BRACES and not shows_html:
                return anchors.among_classes(content, slug)
            is_picky = shows_html or style is AnchorStyle.ANNOTATION
            if not is_free or has_list or (is_picky and not anchors.can_spell(slug, style)):
                return anchors.pin(content, slug, AnchorStyle.HTML) if shows_html else content
        return anchors.pin(content, slug, style)

    def with_former_slug(self, index: int, content: str, slug: str, style: AnchorStyle) -> str:
        plain = self.unpinned(index, content)
        parsed = self._parsed(plain)
        is_own = {slug} == set(possible_slugs(parsed, self._site.slug_rule))
        has_it = is_own or any(piece.anchor == slug for piece in parsed.pieces)
        if has_it or style is AnchorStyle.NONE or anchors.is_command(plain):
            return content
        if self._shows_html(style):
            return anchors.pin(plain, slug, AnchorStyle.HTML)
        # It can have only one anchor, so links to the source's slug are given this one.
        is_free = anchors.takes_braces(plain) and not anchors.has_braced_anchor(parsed)
        return anchors.pin(plain, slug, style) if is_free else content

    def unpinned(self, index: int, content: str) -> str:
        slug = self.slugs.get(index)
        return anchors.without_pin(content, slug, self._explicit_anchors) if slug else content

    def _is_same_by_every_rule(self, index: int, heading: ParsedRegion) -> bool:
        """Where the generator is not known: only some make `video` of "Vidéo"."""
        return possible_slugs(heading, self._site.slug_rule) == tuple(self._possible[index])

    def _shows_html(self, style: AnchorStyle) -> bool:
        """A Markdoc page shows none, whichever site it is in."""
        return self._site.takes_html_anchors and style is not AnchorStyle.ANNOTATION

    def _parsed(self, content: str) -> ParsedRegion:
        return parse_region(Region(0, len(content), content, ONE_LINE), self._references)
