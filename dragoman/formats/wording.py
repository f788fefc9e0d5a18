"""What a text says, apart from the destinations and anchors that differ with a page's place."""

import html
import re
import unicodedata

# Each way in which Dragoman gives a heading an anchor. The one group that takes part is its name.
PIN = re.compile(
    r'<a id="([^"]*+)"></a>| [\\%]?\{#([^\s{}]++)\}%?$| \{% #([^\s{}]++) %\}$'
    r"| \[#([\w-]++)\]$| :id=([\w-]++)$|(?<= \{)#([^\s{}]++) (?=[^{}\n]*+\}$)",
    re.MULTILINE,
)
_ADDRESS = re.compile(r"""(\]\(|href="|src=")([^\s()"]++)""")
_URL = re.compile(r"https?://[!#-&*-;=?-Z_a-z~]*+")
_CODE_OR_ESCAPE = re.compile(r"`[^`]*+`|(&#?\w{1,31};)|\\([!-/:-@\[-`{-~])")
# Documenter's, before the name of a heading.
HEADING_REFERENCE = "@ref "
_INDEX_PAGES = ("index", "_index", "readme")


def without_addresses(content: str) -> str:
    """The same for two texts that differ only in adjusted links and pinned anchors."""
    return _ADDRESS.sub(lambda found: found[1] + address_name(found[2]), PIN.sub("", content))


def without_destinations(content: str) -> str:
    """The same for two texts that differ only in where their links lead."""
    return _URL.sub("", _ADDRESS.sub(r"\1", PIN.sub("", content)))


def unescaped(content: str) -> str:
    """With the characters that entities and backslashes stand for, as a model gets its strings.

    Shown `&nbsp;` in an earlier translation, it would write that too, which a page shows as text.
    """
    return _CODE_OR_ESCAPE.sub(
        lambda found: html.unescape(found[1]) if found[1] else found[2] or found[0], content
    )


def address_name(destination: str) -> str:
    """`brew` for `./brew.md#heat`, `/de/guide/brew/` and `brew.de.md`. Other sites' stay whole."""
    if not is_local(destination):
        return destination
    names = re.split("[?#]", destination)[0].split("/")
    stems = [name.partition(".")[0] for name in names]
    return next((each for each in reversed(stems) if each.lower() not in ("", *_INDEX_PAGES)), "")


def is_local(destination: str) -> bool:
    """Whether it names a place in the same site or repository, and no template fills it in."""
    return not re.match(r"[a-zA-Z][a-zA-Z0-9+.-]*+:|//|.*?[{}$<>\n]", destination)


def named_heading(reference: str) -> str:
    """The anchor that Documenter's `@ref Usage` or `@ref "Basic usage"` asks for."""
    return documenter_slug(reference.removeprefix(HEADING_REFERENCE).strip(' "'))


def documenter_slug(text: str) -> str:
    text = re.sub(r"\s++", "-", text).replace("&", "-and-")
    kept = (each for each in text if unicodedata.category(each).startswith(("L", "P", "Nd")))
    return re.sub("--++", "-", "".join(kept)).strip("-")
