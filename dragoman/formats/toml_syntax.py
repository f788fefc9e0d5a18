"""TOML's dotted keys and one-line strings."""

import json
import re

from dragoman.formats.text import MAX_NESTING

ONE_LINE_STRING = r""""(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'"""
KEY_PART = rf"(?:[\w-]++|{ONE_LINE_STRING})"
_PARTS = re.compile(rf"(?:\.[ \t]*+{KEY_PART}[ \t]*+){{2,}}+")
# Far above that limit, since this also looks within strings.
_MOST_DOTS = 20 * MAX_NESTING


def start_of_deep_key(text: str) -> int | None:
    """For a key that is nested too deeply, tomllib would take quadratic time."""
    runs = _PARTS.finditer(text)
    return next((run.start() for run in runs if run[0].count(".") > _MOST_DOTS), None)


def spell_string(quote: str, text: str) -> str:
    """In single quotes only where they can hold it, since they have no escapes."""
    if quote == "'" and "'" not in text and text.isprintable():
        return f"'{text}'"
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")
