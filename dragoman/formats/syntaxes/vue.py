"""vue-i18n: `{name}`, forms between bars, and links such as `@:menu.open`.

From version 9 on, a bare `@` or brace is an error, and `{'@'}` writes one. Version 8 has neither
the error nor that escape, so where the version is not known, a reply is asked for again.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from dragoman.formats.syntaxes.bars import parts_fault, split_parts
from dragoman.formats.syntaxes.syntax import Syntax
from dragoman.model.failures import Finding
from dragoman.model.units import Phrase

LITERAL = r"\{\ ?'(?:[^'\\\n]|\\.){1,200}+'\ ?\}"
_KEY = r"[A-Za-z0-9_-]++(?:[./][A-Za-z0-9_-]++)*+"
_LINK_START = r"@(?:\.[a-zA-Z]+)?:"
_LINK = rf"{_LINK_START}(?:\([\w.-]+\)|\{{'[^{{}}']+'\}}|\{{\w+\}}|\.*+{_KEY}|\w[\w.-]*(?<!\.))"
_ARGUMENT = r"\{\ *+(?:[A-Za-z_][A-Za-z0-9_$-]*+|-?[0-9]++)\ *+\}"
_PLACEHOLDER = f"{_LINK}|{LITERAL}|{_ARGUMENT}"
_PIECES = re.compile(f"({_PLACEHOLDER})")
_OPEN_LINK = re.compile(rf"({_LINK_START})([^({{].*)")
# What ends a linked key, from version 9 on and before.
_ENDS_KEY = re.compile(r"[ |{@()]|\Z")
_ENDS_OLD_KEY = re.compile(r"(?![A-Za-z0-9_|./-])")
_COUNT = re.compile(r"\{ ?(?:n|count|\d)\b")


class Link(Syntax):
    def identity(self, placeholder: str, unnumbered: Counter[str]) -> str:
        """A language may need another letter case, and brackets to end the key."""
        return "@:" + placeholder.partition(":")[2].strip("({'})")

    def is_reference(self, placeholder: str) -> bool:
        return placeholder.startswith("@")


@dataclass(frozen=True)
class Vue(Link):
    # Which of the two may be the one that reads the text.
    may_be_new: bool = True
    may_be_old: bool = False

    def identity(self, placeholder: str, unnumbered: Counter[str]) -> str:
        if placeholder.startswith("@"):
            return super().identity(placeholder, unnumbered)
        return "" if "'" in placeholder else placeholder.replace(" ", "")

    def isolate(self, phrase: Phrase, translation: str) -> str:
        """In a plural, `{n}` and `{count}` both name the number."""
        names = [name for name in ("{n}", "{count}") if name in phrase.placeholders]
        is_plural = len(names) == 1 and "|" in phrase.placeholders
        return re.sub(r"\{(?:n|count)\}", names[0], translation) if is_plural else translation

    def fault(self, phrase: Phrase, translation: str) -> str | None:
        if fault := parts_fault(phrase, translation):
            return fault
        if not self.may_be_old:
            return None
        if "%{" in translation and "%{" not in phrase.text:
            return "vue-i18n drops a % right before a placeholder; put a space between them"
        if character := self._added(phrase, translation, "@{}|" if self.may_be_new else "{}|"):
            return f"vue-i18n reads {character} as syntax; write the text without it"
        if self.may_be_new and (link := self._joined_link(phrase, translation)):
            return f"{link} must be followed by a space, or end the text"
        return None

    def escape(self, phrase: Phrase, translation: str) -> str:
        if self.may_be_new and self.may_be_old:
            return translation
        special = "[@{}]" if "|" in phrase.placeholders else "[@{}|]"
        pieces = _PIECES.split(translation)
        for index in range(1, len(pieces), 2):
            link, after = _OPEN_LINK.match(pieces[index]), "".join(pieces[index + 1 : index + 3])
            if link and self.may_be_new and after[:1] not in ("", " "):
                pieces[index] = f"{link[1]}{{'{link[2]}'}}"
            elif link and self.may_be_old and not _ENDS_OLD_KEY.match(after):
                pieces[index] = f"{link[1]}({link[2]})"
        if self.may_be_old:
            return "".join(pieces)
        pieces[::2] = [re.sub(special, r"{'\g<0>'}", prose) for prose in pieces[::2]]
        # Version 9 reads `%{name}` as Ruby does, and drops the sign.
        text = "".join(pieces)
        return text if "%{" in phrase.text else re.sub(r"%(?=%{0,9}\{)", "{'%'}", text)

    def check(self, phrase: Phrase, value: str) -> Iterator[Finding]:
        is_certain = not self.may_be_old
        if self.may_be_new and (character := self._added(phrase, value, "@{}")):
            message = f"vue-i18n 9 and later refuse a bare {character}; write {{'{character}'}}"
            yield Finding("placeholder", message, is_error=is_certain)
        elif link := self._joined_link(phrase, value):
            message = f"{link} runs into what follows it; write @:{{'{link.partition(':')[2]}'}}"
            yield Finding("placeholder", message, is_error=is_certain)
        parts = split_parts(value) if "|" in value else [value]
        if len(parts) > 1 and not all(map(str.strip, parts)):
            message = "vue-i18n reads | as the end of a plural form, and one of them is empty"
            yield Finding("plural", message, is_error=is_certain)
        elif len(parts) > 1 and "|" not in phrase.text and not _COUNT.search(phrase.text):
            message = "vue-i18n reads | as the end of a plural form, and shows only one part"
            yield Finding("plural", message, is_error=False)

    def _added(self, phrase: Phrase, text: str, characters: str) -> str | None:
        """One of these that the text has outside its placeholders, and its source does not."""
        ours, theirs = ("".join(_PIECES.split(each)[::2]) for each in (phrase.text, text))
        return next((c for c in characters if c in theirs and c not in ours), None)

    def _joined_link(self, phrase: Phrase, text: str) -> str | None:
        end = _ENDS_KEY if self.may_be_new else _ENDS_OLD_KEY
        for found in _PIECES.finditer(text) if "@" in text else ():
            is_joined = _OPEN_LINK.match(found[0]) and not end.match(text, found.end())
            if is_joined and text[found.start() : found.end() + 1] not in phrase.text:
                return found[0]
        return None


# A link in a text of which nothing else is known.
LINK = Link("link", _LINK, "@", sign=_LINK)
VUE = Vue("vue", _PLACEHOLDER, "@{", separator="|")
VUE_8 = Vue("vue_8", _PLACEHOLDER, "@{", separator="|", may_be_new=False, may_be_old=True)
ANY_VUE = Vue("any_vue", _PLACEHOLDER, "@{", separator="|", may_be_old=True)
