"""Laravel: placeholders such as `:name`, and plural forms between bars, with or without ranges."""

import re
from collections import Counter
from collections.abc import Iterator

from dragoman.formats.syntaxes.bars import split_parts
from dragoman.formats.syntaxes.form_rules import laravel_forms
from dragoman.formats.syntaxes.ranges import LARAVEL_RANGE, has_ranges, ranges_in
from dragoman.formats.syntaxes.syntax import Syntax
from dragoman.model.failures import Finding
from dragoman.model.units import Phrase

# Before version 12, Laravel takes whatever stands in brackets at the start of a part for a range.
_BRACKETED = re.compile(r"[{\[][^\[\]{}]*+[}\]]")
_LIKE_RANGE = re.compile(r"\s*+[{\[［｛【][\d\s*,，、.–-]{1,30}+[}\]］｝】]")


class Laravel(Syntax):
    def identity(self, placeholder: str, unnumbered: Counter[str]) -> str:
        """`:Name` is `:name` with a capital."""
        return placeholder.lower()

    def isolate(self, phrase: Phrase, translation: str) -> str:
        """Laravel replaces a name wherever it stands, so a word may be joined to it."""
        names = [text[1:] for text in phrase.placeholders if re.fullmatch(self.placeholder, text)]
        spellings = {s for n in names for s in (n, n.lower(), n.capitalize(), n.upper())}
        known = "|".join(sorted(spellings, key=len, reverse=True))
        return re.sub(f":(?:{known})", r" \g<0> ", translation) if known else translation


class LaravelPlurals(Syntax):
    def kept(self, text: str) -> list[str]:
        return list(filter(None, ranges_in(text))) if has_ranges(text) else []

    def fault(self, phrase: Phrase, translation: str) -> str | None:
        parts = split_parts(self.escape(phrase, translation))
        if "|" not in phrase.text:
            is_counted = ":count" in phrase.text
            return "it must have no | in it" if is_counted and len(parts) > 1 else None
        for number, (ours, theirs) in enumerate(zip(split_parts(phrase.text), parts, strict=False)):
            wanted = LARAVEL_RANGE.match(ours)
            if wanted and not theirs.startswith(wanted[0]):
                return f"its part {number + 1} must start with {wanted[0]}"
            if _BRACKETED.match(theirs) and not _BRACKETED.match(ours):
                return f"its part {number + 1} must not start with a bracket"
        return None

    def escape(self, phrase: Phrase, translation: str) -> str:
        """A space beside a bar would be shown, and hide the range that follows it."""
        is_tight = "|" in phrase.text and " |" not in phrase.text and "| " not in phrase.text
        return "|".join(p.strip(" ") for p in translation.split("|")) if is_tight else translation

    def check(self, phrase: Phrase, value: str) -> Iterator[Finding]:
        for part in split_parts(value) if "|" in value else ():
            if (found := _LIKE_RANGE.match(part)) and not LARAVEL_RANGE.match(part):
                yield Finding("plural", f"Laravel does not read “{found[0]}” as a range")


LARAVEL = Laravel(
    "laravel",
    r"(?<![A-Za-z0-9:})\]]):[A-Za-z][A-Za-z0-9_]++",
    ":",
    sign=r"(?<![\w:@{})\]]):[A-Za-z][A-Za-z0-9_]",
)
LARAVEL_PLURALS = LaravelPlurals("laravel_plurals", bar_forms=laravel_forms)
