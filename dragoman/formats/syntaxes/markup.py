"""Tags inside a text: HTML, components such as `<bold>` or `<0>`, and a page's numbered tags."""

import re
from collections import Counter

from dragoman.formats.syntaxes.syntax import Placeholder, Syntax
from dragoman.formats.tags import tag_fault
from dragoman.model.units import Phrase

# In Unity's rich text these have a value of their own. Any other, as in <key=value>, is prose.
_WITH_VALUE = r"(?=(?:align|alpha|color|font|indent|link|mark|pos|size|space|sprite|style)=)"
_TAG = re.compile(
    rf"<(?P<closes>/?)(?P<valued>{_WITH_VALUE})?(?P<name>[A-Za-z0-9][\w:.-]*+)"
    r"(?P<rest>(?(valued)=|[\s/])[^<>]*+)?>"
)
_PROSE_ATTRIBUTE = re.compile(
    r"""\b(title|alt|placeholder|aria-label)=(?:"[^"]*"|'[^']*')""", re.IGNORECASE
)
_QUOTED = re.compile(r"""(?<!\s)\s*+=\s*+(?:"([^"]*+)"|'([^'"]*+)')""")
_LINE_BREAK = re.compile(r"<br(?:[\s/][^<>]*+)?>", re.IGNORECASE)
_LINK_ADDRESS = re.compile(r"""(<a\s[^<>]*?\bhref=["'])(?:https?://|/)[^\s"'<>]*+""")
_DIRECTION = re.compile(r""" (?:dir|lang)=["'][\w-]{1,20}["']""")
_NEEDS_NO_END = frozenset({"b", "br", "hr", "i", "li", "p", "script", "style", "wbr"})


class Markdown(Syntax):
    """A page's prose. The page puts numbered tags for its markup, and does its own escaping."""

    def fault(self, phrase: Phrase, translation: str) -> str | None:
        return tag_fault(phrase.text, translation)


MARKDOWN = Markdown("markdown", wraps_lines=True)


def find_tags(text: str) -> list[Placeholder]:
    """Words in angle brackets, as in "<no title>", are prose."""
    if "<" not in text:
        return []
    matches = list(_TAG.finditer(text))
    closed = {match["name"] for match in matches if match["closes"]}
    return [
        Placeholder(match.start(), match.end(), match[0], _identity(match[0]))
        for match in matches
        if match["name"] in closed
        or match["name"].lower() in _NEEDS_NO_END
        or match["name"].isdigit()
        or match[0].endswith("/>")
        or "=" in match[0]
    ]


def markup_fault(source: str, translation: str, *, may_repeat: bool = False) -> str | None:
    if "<" not in source and "<" not in translation:
        return None
    wanted = [tag.identity for tag in find_tags(source)]
    found = [tag.identity for tag in find_tags(translation)]
    if wanted == found or (may_repeat and {*wanted} == {*found} and _is_nested(found)):
        return None
    if lost := Counter(wanted) - Counter(found):
        return f"it lost {', '.join(lost)}"
    if invented := Counter(found) - Counter(wanted):
        return f"it invented or repeated {', '.join(invented)}"
    if _is_nested(wanted) and not _is_nested(found):
        return "its tags are not properly nested"
    return None


def differs_only_in_breaks(source: str, translation: str) -> bool:
    """Never where the source has no tag, since the app would then show a `<br>` as it stands."""
    unbroken = (_LINE_BREAK.sub(" ", text) for text in (source, translation))
    return bool(find_tags(source)) and not markup_fault(*unbroken)


def without_local_attributes(text: str) -> str:
    """For a person's text, whose tags may lead to pages in their language, or set a direction."""
    undirected = _TAG.sub(lambda tag: _DIRECTION.sub("", tag[0]), text)
    return _LINK_ADDRESS.sub(r"\1", undirected)


def _identity(tag: str) -> str:
    without_prose = _PROSE_ATTRIBUTE.sub(r'\1="…"', tag)
    quoted_alike = _QUOTED.sub(r'="\1\2"', without_prose)
    return " ".join(quoted_alike.split()).replace(" />", "/>")


def _is_nested(tags: list[str]) -> bool:
    matches = [match for tag in tags if (match := _TAG.match(tag))]
    closed = {match["name"] for match in matches if match["closes"]}
    open_names: list[str] = []
    for match in matches:
        if match["closes"]:
            if not open_names or open_names.pop() != match["name"]:
                return False
        elif match["name"] in closed and not match[0].endswith("/>"):
            open_names.append(match["name"])
    return True
