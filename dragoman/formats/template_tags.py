"""How Hugo's shortcodes and the tags of Liquid and its kin begin, and which of them close."""

import re
from collections.abc import Iterator

SHORTCODE = re.compile(r"\{\{[<%]\s*+(?P<closes>/(?!\*))?\s*+(?P<name>[\w./-]*+)")
# The `ifversion` of GitHub's documentation ends as `if` does.
STATEMENT = re.compile(r"\{%-?\s*+(?P<closes>end|/)?(?P<name>if(?=version\b)|\w*+)")
_BRACE = re.compile(r"\{(?=[{%])")
_CLOSES_ITSELF = re.compile(r"[^{}]{0,2000}/\s*+[>%]\}\}")


def template_tags(text: str) -> Iterator[tuple[str, bool]]:
    """The name of each that may have another half, after a brace, and whether it is the closing."""
    end = 0
    for start in (brace.start() for brace in _BRACE.finditer(text) if brace.start() >= end):
        tag = SHORTCODE.match(text, start)
        if tag and tag["name"][:1] not in "./" and not _CLOSES_ITSELF.match(text, tag.end()):
            end = tag.end()
            yield f"{{{tag['name']}", bool(tag["closes"])
        elif tag := STATEMENT.match(text, start):
            # Zola's calls have no name here, since they all end with a bare `end`.
            name = "" if text.startswith("(", tag.end()) else tag["name"]
            yield f"{{{name}", bool(tag["closes"])
