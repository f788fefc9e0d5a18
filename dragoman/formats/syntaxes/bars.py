"""Plural forms that stand in one text, with bars between them."""

import re

from dragoman.model.units import Phrase

# Not the bar in vue-i18n's `{'|'}`.
_PART = re.compile(r"(?:^|\|)((?:\{'[^']{1,200}'\}|[^|])*+)")
POLYGLOT_BARS = "||||"


def bars_in(source: str) -> str:
    """What stands between its forms."""
    is_polyglot = POLYGLOT_BARS in source and "|" not in source.replace(POLYGLOT_BARS, "")
    return POLYGLOT_BARS if is_polyglot else "|"


def split_parts(text: str, bars: str = "|") -> list[str]:
    if bars == POLYGLOT_BARS:
        return text.split(bars)
    return [""] * text.startswith("|") + _PART.findall(text.removeprefix("|"))


def parts_fault(phrase: Phrase, translation: str) -> str | None:
    """An app picks a form by its place, so a reply must have each in that place."""
    if "|" not in phrase.placeholders:
        return None
    bars = bars_in(phrase.text)
    wanted, found = split_parts(phrase.text, bars), split_parts(translation, bars)
    has_strays = bars == POLYGLOT_BARS and bars_in(translation) != bars
    if len(found) != len(wanted) or has_strays:
        return f"it must have {len(wanted)} parts with {bars} between them"
    argument = r"(?:%?\{|:)\w" if bars == POLYGLOT_BARS else r"[{:]\w"
    arguments = [text.lower() for text in phrase.placeholders if re.match(argument, text)]
    for number, (ours, theirs) in enumerate(zip(wanted, found, strict=True), start=1):
        if ours.strip() and not theirs.strip():
            return f"its part {number} is empty"
        if lost := [a for a in arguments if a in ours.lower() and a not in theirs.lower()]:
            return f"its part {number} lost {lost[0]}"
    return None
