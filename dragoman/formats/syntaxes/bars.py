"""Plural forms that stand in one text, with bars between them."""

import re

from dragoman.model.units import Phrase

# Not the bar in vue-i18n's `{'|'}`.
_PART = re.compile(r"(?:^|\|)((?:\{'[^']{1,200}'\}|[^|])*+)")


def split_parts(text: str) -> list[str]:
    return [""] * text.startswith("|") + _PART.findall(text.removeprefix("|"))


def parts_fault(phrase: Phrase, translation: str) -> str | None:
    """An app picks a form by its place, so a reply must have each in that place."""
    if "|" not in phrase.placeholders:
        return None
    wanted, found = split_parts(phrase.text), split_parts(translation)
    if len(found) != len(wanted):
        return f"it must have {len(wanted)} parts with | between them"
    arguments = [text.lower() for text in phrase.placeholders if re.match(r"[{:]\w", text)]
    for number, (ours, theirs) in enumerate(zip(wanted, found, strict=True), start=1):
        if ours.strip() and not theirs.strip():
            return f"its part {number} is empty"
        if lost := [a for a in arguments if a in ours.lower() and a not in theirs.lower()]:
            return f"its part {number} lost {lost[0]}"
    return None
