"""Explicit anchors that give a translated heading the slug of its source."""

import re
from collections.abc import Collection

from dragoman.formats.markdown.passages import ParsedRegion
from dragoman.formats.wording import PIN
from dragoman.model.sites import AnchorStyle

_CLASSES = re.compile(r"(?<= \{)(?=\.[^{}#\n]++\}\Z)")
_ATTRIBUTES_END = re.compile(r"(?<![}%])\}%?\Z")
# DocFX's tabs, and Documenter's anchors.
_COMMAND = re.compile(r"(?=.*\)\Z)\[[^\n]*\]\((?:#tab/|@id )[^\n]*\)")
_NAMED = re.compile(r"(?=.*\)\Z)\[(?P<words>[^\n]*)\]\(@id (?P<anchor>[^\n]+)\)")
_NUMBER = re.compile(r"[-_]\d+\Z")
# Some generators read a heading's Markdown before they look for its anchor.
_EMPHASIS = re.compile(r"(?<![^\W_])_.{0,200}_(?![^\W_])")
_SPELLINGS = {
    AnchorStyle.ANNOTATION: "{content} {{% #{slug} %}}",
    AnchorStyle.BRACES: "{content} {{#{slug}}}",
    AnchorStyle.BRACKETS: "{content} [#{slug}]",
    AnchorStyle.LINK: "[{content}](@id {slug})",
    AnchorStyle.OPTION: "{content} :id={slug}",
    AnchorStyle.ESCAPED_BRACES: "{content} \\{{#{slug}}}",
    AnchorStyle.PERCENT_BRACES: "{content} %{{#{slug}}}%",
    AnchorStyle.HTML: '<a id="{slug}"></a>{content}',
}


def has_braced_anchor(heading: ParsedRegion) -> bool:
    """Such an anchor replaces the slug, where an HTML anchor only stands beside it."""
    anchors = (heading.raw(piece) for piece in heading.pieces if piece.anchor)
    return any(raw[-1] in "}])%" or raw.startswith(":") for raw in anchors)


def without_pin(content: str, slug: str, own_anchors: Collection[str]) -> str:
    """Without this anchor, or one that differs only in its number. Any other may be a person's."""

    def remainder(earlier: re.Match[str]) -> str:
        anchor = earlier[earlier.lastindex or 0]
        if earlier.start() and earlier[0].startswith("<"):
            return earlier[0]
        is_repeat = _NUMBER.sub("", anchor) == _NUMBER.sub("", slug)
        return "" if anchor == slug or (is_repeat and anchor not in own_anchors) else earlier[0]

    if (named := _NAMED.fullmatch(content)) and named["anchor"] == slug:
        return named["words"]
    return PIN.sub(remainder, content)


def is_command(content: str) -> bool:
    """Whether the heading is one link, which its generator reads only while that stands alone."""
    return _COMMAND.fullmatch(content) is not None


def takes_braces(content: str) -> bool:
    """A heading can have only one list of attributes."""
    return not _ATTRIBUTES_END.search(content)


def can_spell(slug: str, style: AnchorStyle) -> bool:
    return style.takes(slug) and not _EMPHASIS.search(slug)


def among_classes(content: str, slug: str) -> str:
    """In the list that it has, as `{.wide}`. Without one it stays as it is."""
    return _CLASSES.sub(lambda _: f"#{slug} ", content)


def pin(content: str, slug: str, style: AnchorStyle) -> str:
    return _SPELLINGS[style].format(content=content, slug=slug)
