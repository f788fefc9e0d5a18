"""The slugs that each generator derives from headings."""

import html
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence

from dragoman.formats.markdown.passages import ParsedRegion, shown
from dragoman.formats.markdown.pieces import PieceKind, PieceRole
from dragoman.formats.wording import documenter_slug
from dragoman.model.sites import SlugRule

_CODE_SPAN = re.compile(r"(`++)( ?)(.*)\2\1", re.DOTALL)
_EMOJI = re.compile(r"[\ufe0f\u2300-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff]")
_ELEMENT = re.compile(r"<[^<>]*+>")


def slug_of(heading: ParsedRegion, rule: SlugRule, linked: Collection[str] = ()) -> str:
    return likeliest(possible_slugs(heading, rule), linked)


def possible_slugs(heading: ParsedRegion, rule: SlugRule) -> tuple[str, ...]:
    text = _shown_text(heading, rule)
    if rule is not SlugRule.UNKNOWN:
        return (_RULES[rule](text),)
    return _github_slug(text), _mkdocs_slug(text), _vitepress_slug(text)


def likeliest(slugs: Sequence[str], linked: Collection[str]) -> str:
    """`linked` are the fragments that the page links to. They may show a rule that is not known."""
    return next((slug for slug in slugs if slug and slug in linked), slugs[0])


def numbered(slugs: Iterable[str], rule: SlugRule) -> list[str]:
    """Repeats get `-1`, `-2` and so on, or `_1` in MkDocs. Some begin with `-2`."""
    separator = "_" if rule in _PYTHON_MARKDOWN else "-"
    repeats: Counter[str] = Counter()
    taken: dict[str, None] = {"": None} if rule in _PYTHON_MARKDOWN else {}
    result = []
    for slug in slugs:
        unique = slug
        while unique in taken:
            repeats[slug] += 1
            unique = f"{slug}{separator}{repeats[slug] + (rule in _FROM_TWO)}"
        taken[unique] = None
        result.append(unique)
    return result


def _shown_text(heading: ParsedRegion, rule: SlugRule) -> str:
    # These make a picture of `:smile:` before they take a heading's words.
    drops_emoji = rule in (SlugRule.RETYPE, SlugRule.VITEPRESS) or rule in _PYTHON_MARKDOWN
    words = []
    for piece in heading.pieces:
        raw = heading.raw(piece)
        if piece.role is PieceRole.TEXT:
            words.append(shown(raw, piece))
        elif piece.kind is PieceKind.CHARACTERS:
            words.append(html.unescape(raw))
        elif code := _CODE_SPAN.fullmatch(raw):
            words.append(code[3])
        elif piece.kind is PieceKind.VERBATIM:
            words.append(_ELEMENT.sub("", raw) if raw.endswith(">") and "</" in raw else raw)
        elif raw.startswith(":") and not drops_emoji:
            words.append(raw)
    return "".join(words).strip()


def _github_slug(text: str) -> str:
    """Docusaurus, Starlight, Hugo, mdBook and MyST share this rule."""
    text = re.sub(r"[ \n]", "-", text.lower())
    return "".join(each for each in text if each in "-_" or unicodedata.category(each)[0] in "LMN")


def _mkdocs_slug(text: str) -> str:
    text = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return re.sub(r"[-\s]+", "-", re.sub(r"[^\w\s-]", "", text).strip().lower())


def _pymdown_slug(text: str) -> str:
    return re.sub(r"[^\w -]", "", unicodedata.normalize("NFC", text)).replace(" ", "-")


def _pandoc_slug(text: str) -> str:
    slug = "-".join(re.sub(r"[^\w\s.-]", "", text.lower()).split())
    return re.sub(r"\A[\W\d_]+", "", slug) or "section"


def _vitepress_slug(text: str) -> str:
    text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    slug = re.sub(r"[\s!-/:-@\[-`{-~“”‘’]+", "-", text).strip("-").lower()
    return _without_leading_digit(slug)


def _without_leading_digit(slug: str) -> str:
    return f"_{slug}" if slug[:1].isdigit() else slug


def _docsify_slug(text: str) -> str:
    lowered = re.sub("[A-Z]++", lambda letters: letters[0].lower(), text)
    slug = re.sub(r"\s", "-", re.sub(r"[\u2000-\u206f\u2e00-\u2e7f!-,./:-@\[-^`{-~]", "", lowered))
    return _without_leading_digit(slug)


def _docsify_5_slug(text: str) -> str:
    return _docsify_slug(_EMOJI.sub("", text))


def _docsify_4_slug(text: str) -> str:
    """It takes the heading as HTML, where "&" is `&amp;`."""
    return re.sub("-++", "-", _docsify_slug(html.escape(text).replace("&#x27;", "&#39;")))


def _hexo_slug(text: str) -> str:
    bare = re.sub("(?<=[A-Za-z])[\u0300-\u036f]++", "", unicodedata.normalize("NFD", text))
    return re.sub(r"[\s!-/:-@\[-`{-~]+", "-", unicodedata.normalize("NFC", bare)).strip("-")


def _mintlify_slug(text: str) -> str:
    text = re.sub(r"(?<=[a-z\d])'(?=[st]\b)", "", text.lower())
    slug = re.sub(r"[\s.!~*'()-]+", "-", text).strip("-")
    return _EMOJI.sub("", re.sub(r'[?,;:"\[\]{}]', "", slug))


def _docc_slug(text: str) -> str:
    slug = re.sub(r"[\s–—-]++", "-", text).strip("-")
    return "".join(each for each in slug if each == "-" or unicodedata.category(each)[0] != "P")


def _nuxt_slug(text: str) -> str:
    slug = re.sub("-++", "-", _github_slug(text)).strip("-")
    return _without_leading_digit(slug)


def _zola_slug(text: str) -> str:
    # Its table takes a while to load, and no other generator needs it.
    from text_unidecode import unidecode

    # The table drops the Japanese middle dot, where Zola's has a break.
    latin = unidecode(text.replace("・", " "))
    return re.sub("[^a-z0-9]++", "-", latin.lower()).strip("-")


_RULES: dict[SlugRule, Callable[[str], str]] = {
    SlugRule.DOCC: _docc_slug,
    SlugRule.DOCSIFY_4: _docsify_4_slug,
    SlugRule.DOCSIFY_5: _docsify_5_slug,
    SlugRule.DOCUMENTER: documenter_slug,
    SlugRule.GITHUB: _github_slug,
    SlugRule.HEXO: _hexo_slug,
    SlugRule.HEXO_LOWER: lambda text: _hexo_slug(text).lower(),
    SlugRule.MINTLIFY: _mintlify_slug,
    SlugRule.MKDOCS: _mkdocs_slug,
    SlugRule.NUXT: _nuxt_slug,
    SlugRule.PANDOC: _pandoc_slug,
    SlugRule.PYMDOWN: lambda text: _pymdown_slug(text.lower()),
    SlugRule.PYMDOWN_CASED: _pymdown_slug,
    SlugRule.RETYPE: _github_slug,
    SlugRule.VITEPRESS: _vitepress_slug,
    SlugRule.ZOLA: _zola_slug,
    SlugRule.ZOLA_VERBATIM: lambda text: re.sub(r"[ \t\n]", "_", text),
}
_PYTHON_MARKDOWN = (SlugRule.MKDOCS, SlugRule.PYMDOWN, SlugRule.PYMDOWN_CASED)
_FROM_TWO = (SlugRule.DOCUMENTER, SlugRule.MINTLIFY)
