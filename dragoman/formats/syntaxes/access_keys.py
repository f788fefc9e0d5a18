"""The mark before a label's access key: `_Open` in GTK, `&Open` in Qt, Windows and Electron."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from dragoman.formats.syntaxes.syntax import Syntax
from dragoman.model.failures import Finding
from dragoman.model.units import Phrase

_LONGEST_LABEL = 80
_ENTITY = r"&(?:#\w{1,7}|amp|lt|gt|nbsp|quot|apos);"
_NAMED_ARGUMENT = re.compile(r"%\(\w+\)|\{\w+\}")
_ENDING = re.compile(r"(?:\.\.\.|[…:：])?\s*\Z")


@dataclass(frozen=True)
class AccessKey(Syntax):
    mark: str = ""

    def is_in(self, text: str) -> bool:
        """Whether this is a label with one mark, unlike "Q&A" or "Set user_name"."""
        text = _NAMED_ARGUMENT.sub("", text)
        if len(text) > _LONGEST_LABEL or text.replace(self.mark * 2, "").count(self.mark) != 1:
            return False
        word = re.search(rf"(?<![^\s(-])([^\W_]*){self.mark}([^\W_]+)(?![\w;]|\.\w)", text)
        if word is None or word[0] in ("Q&A", "R&D", "AT&T", "T&C", "T&Cs", "P&L", "B&W"):
            return False
        before, after = word.groups()
        if not before:
            return not after.islower() or not text.startswith(self.mark)
        is_name = before.islower() or (before.isupper() and after.isupper())
        return not is_name or min(len(before), len(after)) == 1

    def escape(self, phrase: Phrase, translation: str) -> str:
        """One mark. A reply without any gets it at the source's key, or at its first letter."""
        mark, prose = self.mark, self._prose(phrase, translation)
        marks = [found.start() for found in re.finditer(mark, prose)]
        first = next((at for at in marks if prose[at + 1 : at + 2].isalnum()), None)
        if marks:
            doubled = {at for at in marks if at != first}
            text = "".join(c * 2 if at in doubled else c for at, c in enumerate(translation))
            return text if first is not None else self.escape(phrase, text)
        key = self._prose(phrase, phrase.text).partition(mark)[2][:1]
        letters = [at for at, character in enumerate(prose) if character.isalpha()]
        # Chinese, Japanese and Korean are not typed letter by letter.
        if not letters or any(unicodedata.east_asian_width(prose[at]) == "W" for at in letters):
            return _ENDING.sub(lambda end: f"({mark}{key.upper()}){end[0]}", translation, count=1)
        at = next((at for at in letters if prose[at].lower() == key.lower()), letters[0])
        return translation[:at] + mark + translation[at:]

    def check(self, phrase: Phrase, value: str) -> Iterator[Finding]:
        if self.mark not in self._prose(phrase, value):
            message = f"it has no access key; put {self.mark} before one letter"
            yield Finding("access-key", message, is_error=False)

    def _prose(self, phrase: Phrase, text: str) -> str:
        """The text with spaces for its placeholders, entities and doubled marks."""
        fixed = sorted(map(re.escape, phrase.placeholders), key=len, reverse=True)
        pattern = "|".join([*fixed, r"%\d+\$\w+", _ENTITY, self.mark * 2])
        return re.sub(pattern, lambda found: " " * len(found[0]), text)


ACCESS_KEYS = [
    AccessKey(name, mark=mark, advice=f"{mark} marks the access key: put it before one letter.")
    for name, mark in (("underscore_key", "_"), ("ampersand_key", "&"))
]


def access_key_in(texts: Iterable[str]) -> AccessKey | None:
    """The mark that a catalog uses, as shown by labels in which it starts a word."""
    labels = [text for text in texts if "_" in text or "&" in text]
    uses = {
        each: sum(each.is_in(t) for t in labels if re.search(rf"(?<!\S){each.mark}[A-Z][a-z]", t))
        for each in ACCESS_KEYS
    }
    best = max(uses, key=uses.__getitem__)
    return best if uses[best] else None
