"""The address that one of Hugo's `permalinks` patterns gives a page."""

import posixpath
import re
import unicodedata

from dragoman.model.sites import Site

FRONT_MATTER = re.compile(r"[\s\ufeff]*+(---|\+\+\+)(.*?)\n\1", re.DOTALL)
_SETTING = re.compile(
    r"""^(\w++)[ \t]*+[:=][ \t]*+(?:"(.*)"|'(.*)'|([^\s|>].{0,500}?))(?:[ \t]+#.*)?\s*?$""",
    re.MULTILINE,
)
_DATE = re.compile(r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)")
_TOKEN = re.compile(r":(\w++)")


def pattern_of(site: Site, rest: str) -> str:
    """`rest` is a page's path below its language's folder. A section's own page has none."""
    section = rest.partition("/")[0] if "/" in rest else "/"
    is_list = posixpath.basename(rest).startswith("_index.")
    return "" if is_list else dict(site.permalinks).get(section, "")


def permalink(pattern: str, stem: str, page: bytes) -> str | None:
    """Without slashes at its ends. None if the page names its own, or lacks what it takes."""
    front = FRONT_MATTER.match(page.decode(errors="replace"))
    settings = _SETTING.findall(front[2] if front else "")
    values = {key.lower(): "".join(spellings) for key, *spellings in settings}
    sections, name = posixpath.split(stem.removesuffix("/index"))
    title, slug = values.get("title"), values.get("slug")
    date = _DATE.match(values.get("date", ""))
    tokens = (date.groupdict() if date else {}) | {
        "section": sections.partition("/")[0],
        "sections": sections,
        "title": title,
        "slug": slug or title,
        **dict.fromkeys(("filename", "contentbasename"), name),
        **dict.fromkeys(("slugorfilename", "slugorcontentbasename"), slug or name),
    }
    if "url" in values or any(tokens.get(each) is None for each in _TOKEN.findall(pattern)):
        return None
    return _TOKEN.sub(lambda token: _in_path(tokens[token[1]] or ""), pattern).strip("/")


def _in_path(text: str) -> str:
    text = text.replace("+", " ").replace("İ", "i")
    kept = (
        c for c in text if unicodedata.category(c)[0] in "LM" or c.isdecimal() or c in " ./_#~@-"
    )
    return re.sub(r" *- *| +", "-", "".join(kept).strip()).lower()
