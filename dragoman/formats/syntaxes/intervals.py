"""i18next's texts for ranges of numbers, as in `(1)[One seat];(2-inf)[Many seats];`."""

import re
from collections import Counter
from collections.abc import Iterator

from dragoman.formats.syntaxes.syntax import Syntax
from dragoman.model.failures import Finding
from dragoman.model.units import Phrase

_START = r"\((?:-?\d{1,12}|-?inf)(?:-(?:\d{1,12}|inf))?\)\["
_WHOLE = re.compile(rf"(?:\s*+{_START}[^;]*\]\s*+(?:;|\Z))++\s*+")


class Intervals(Syntax):
    def identity(self, placeholder: str, unnumbered: Counter[str]) -> str:
        """People choose ranges that suit their language."""
        return ""

    def kept(self, text: str) -> list[str]:
        return [end for end in ("];", "]") if end in text]

    def fault(self, phrase: Phrase, translation: str) -> str | None:
        if re.findall(_START, translation) != re.findall(_START, phrase.text):
            return "it changed the ranges in brackets; translate only the words within [ ]"
        return next((finding.message for finding in self.check(phrase, translation)), None)

    def check(self, phrase: Phrase, value: str) -> Iterator[Finding]:
        if _WHOLE.fullmatch(phrase.text) and not _WHOLE.fullmatch(value):
            yield Finding("plural", "each range must read (1)[words]; with no ; in its words")


INTERVALS = Intervals("intervals", _START, "[", has_choices=True, sign=rf"\A{_START}")
