"""Prose in places that also hold names and code: it is told from those by how it reads."""

import re
from collections.abc import Iterator

from dragoman.formats.markdown.pieces import Escaping, Placement, Region

_WORDS = re.compile(r"(?![a-z~$@#<{\[(`*-])[^\s/\\._]++\.?(?: .*)?")
_ONE_WORD = re.compile(r"[A-Z][a-z]{2,}+[.!?:]?")
# Tabs and examples are often named for a tool or a language.
_NAMES = frozenset({
    "Angular", "Astro", "Bash", "Brewfile", "Bun", "Caddyfile", "Cargo", "Dart", "Deno", "Docker",
    "Dockerfile", "Gemfile", "Gradle", "Groovy", "Homebrew", "Java", "Javascript", "Jenkinsfile",
    "Kotlin", "Linux", "Makefile", "Markdown", "Maven", "Node", "Npm", "Nuxt", "Pnpm", "Preact",
    "Procfile", "Python", "Rakefile", "React", "Ruby", "Rust", "Scala", "Solid", "Svelte", "Swift",
    "Typescript", "Vagrantfile", "Vite", "Vue", "Windows", "Yarn", "Zsh",
})  # fmt: skip
_TEXT_NAME = re.compile(
    r"(?!data-)[\w-]*?(?:title|label|(?<!con)text|description|caption|heading|headline|tooltip)"
    r"|(?:[\w-]+?[_-]|[a-z]+?(?-i:(?=A)))?alt|badge|details|header|hint|message|placeholder|summary|tagline",
    re.IGNORECASE,
)
_SCRIPT_STRING = re.compile(
    r"""`(?:[^`\\]|\\.)*+`?|/\*.*?(?:\*/|\Z)|//[^\n]*+
    |(?:(?<=[{,\s])(?P<mark>["']?)(?P<key>[\w-]++)(?P=mark)[ ]*+:\s*+)?
    (?:"(?P<double>(?:[^"\\\n]|\\.)*+)"?|'(?P<single>(?:[^'\\\n]|\\.)*+)'?)""",
    re.VERBOSE | re.DOTALL,
)
_VALUE_END = re.compile(r"\s*+[,}]")
_OTHER_ESCAPE = re.compile(r"""\\[^"']""")


def is_wording(text: str) -> bool:
    """As "Output" and "Set it up" are, but not `npm`, `App.vue` or "TypeScript"."""
    if not _WORDS.fullmatch(text):
        return False
    return (
        " " in text or not text.isascii() or bool(_ONE_WORD.fullmatch(text) and text not in _NAMES)
    )


def names_text(name: str) -> bool:
    """Whether an attribute or a key of this name is likely to be shown."""
    return _TEXT_NAME.fullmatch(name) is not None


def late_region(text: str, span: tuple[int, int], placement: Placement, note: str) -> Region:
    return Region(*span, text[span[0] : span[1]], placement, note, since=1)


def script_strings(text: str, start: int, end: int) -> Iterator[tuple[str, tuple[int, int]]]:
    """The quoted strings of some JavaScript, each with the key that it is the whole value of."""
    for found in _SCRIPT_STRING.finditer(text, start, end):
        if (group := found.lastgroup) and found.end(group) < found.end():
            is_whole = _VALUE_END.match(text, found.end(), end)
            yield found["key"] or "" if is_whole else "", found.span(group)


def script_regions(text: str, start: int, end: int, outer: str = "") -> Iterator[Region]:
    """As in `{label: "One"}`. In Vue, the script stands between the quotation marks `outer`."""
    for key, span in script_strings(text, start, end):
        value, mark = text[span[0] : span[1]], text[span[1]]
        if names_text(key) and is_wording(value) and not _OTHER_ESCAPE.search(value):
            reserved = {mark: "\\" + mark, "\\": "\\\\", "|": "\\x7c", "`": "\\x60"}
            reserved |= {outer: f"\\x{ord(outer):x}"} if outer else {}
            placement = Placement(Escaping.NONE, is_markdown=False, reserved=reserved)
            yield late_region(text, span, placement, f"{key} property")
