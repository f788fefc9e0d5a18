"""The slugs that sites derive from headings, and explicit anchors that keep them."""

import html
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable

from dragoman.formats.markdown.passages import ParsedRegion, shown
from dragoman.formats.markdown.pieces import PieceKind, PieceRole

_BRACED_PIN = re.compile(r" \{#([^\s{}]++)\}\Z")
_ATTRIBUTES_END = re.compile(r"(?<!\})\}\Z")
_NUMBER = re.compile(r"-\d+\Z")
_HTML_PIN = re.compile(r'\A<a id="([^"]*+)"></a>')


def has_braced_anchor(heading: ParsedRegion) -> bool:
    """Such an anchor replaces the slug, where an HTML anchor only stands beside it."""
    return any(piece.anchor and heading.raw(piece)[-1] in "}]" for piece in heading.pieces)


def slug_of(heading: ParsedRegion, linked: Collection[str]) -> str:
    """By GitHub's rule, unless the fragments that the page links to show that of another site."""
    text = _shown_text(heading)
    slugs = [rule(text) for rule in (_github_slug, _mkdocs_slug, _vitepress_slug)]
    return next((slug for slug in slugs if slug and slug in linked), slugs[0])


def _shown_text(heading: ParsedRegion) -> str:
    words = []
    for piece in heading.pieces:
        raw = heading.raw(piece)
        if piece.role is PieceRole.TEXT:
            words.append(shown(raw, piece))
        elif piece.kind is PieceKind.CHARACTERS:
            words.append(html.unescape(raw))
        elif piece.kind is PieceKind.VERBATIM or raw.startswith(":"):
            words.append(raw)
    return "".join(words).strip().lower()


def _github_slug(text: str) -> str:
    """Docusaurus, Starlight, Hugo and mdBook share this rule."""
    text = re.sub(r"[ \n]", "-", text)
    return "".join(each for each in text if each in "-_" or unicodedata.category(each)[0] in "LMN")


def _mkdocs_slug(text: str) -> str:
    text = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return re.sub(r"[-\s]+", "-", re.sub(r"[^\w\s-]", "", text).strip())


def _vitepress_slug(text: str) -> str:
    text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    slug = re.sub(r"[\s!-/:-@\[-`{-~“”‘’]+", "-", text).strip("-")
    return f"_{slug}" if slug[:1].isdigit() else slug


def numbered(slugs: Iterable[str]) -> list[str]:
    """Repeats get `-1`, `-2` and so on."""
    repeats: Counter[str] = Counter()
    taken: dict[str, None] = {}
    for slug in slugs:
        unique = slug
        while unique in taken:
            repeats[slug] += 1
            unique = f"{slug}-{repeats[slug]}"
        taken[unique] = None
    return list(taken)


def pin(content: str, slug: str, in_braces: bool, own_anchors: Collection[str]) -> str:
    """A heading's content with this anchor.

    An earlier pin that differs only in its number is replaced. Any other may be a person's.
    """

    def without_pin(earlier: re.Match[str]) -> str:
        is_repeat = _NUMBER.sub("", earlier[1]) == _NUMBER.sub("", slug)
        is_pin = earlier[1] == slug or (is_repeat and earlier[1] not in own_anchors)
        return "" if is_pin else earlier[0]

    content = _BRACED_PIN.sub(without_pin, _HTML_PIN.sub(without_pin, content))
    # A heading can have only one list of attributes.
    if in_braces and not _ATTRIBUTES_END.search(content):
        return f"{content} {{#{slug}}}"
    return f'<a id="{slug}"></a>{content}'
