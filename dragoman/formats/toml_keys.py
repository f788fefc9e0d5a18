"""Finds a dotted key that is nested too deeply, for which tomllib would take quadratic time."""

import re

from dragoman.formats.text import MAX_NESTING

TOO_DEEP = f"it is nested deeper than the limit of {MAX_NESTING} levels"
_PARTS = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){2,}+""")
# Far above that limit, since this also looks within strings.
_MOST_DOTS = 20 * MAX_NESTING


def start_of_deep_key(text: str) -> int | None:
    runs = _PARTS.finditer(text)
    return next((run.start() for run in runs if run[0].count(".") > _MOST_DOTS), None)
