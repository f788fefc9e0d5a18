"""The messages of MediaWiki, jQuery.i18n and banana-i18n: `$1`, `{{PLURAL:$1|…}}` and links."""

import re
from collections import Counter
from collections.abc import Callable, Iterator

from dragoman.formats.plurals import Numbers, can_stand_for, plural_forms
from dragoman.formats.syntaxes.choices import Choice, choices_fault, describe_parts
from dragoman.formats.syntaxes.markup import find_tags
from dragoman.formats.syntaxes.syntax import Arranged, Syntax
from dragoman.formats.text import MAX_NESTING
from dragoman.model.failures import Finding
from dragoman.model.items import Item
from dragoman.model.units import Phrase

_INNER = r"\{\{[^{}]{1,200}+\}\}"
_HEAD = rf"\{{\{{ ?(?i:PLURAL|GENDER|GRAMMAR) ?:(?:[^{{}}|]|{_INNER}){{0,200}}+\|"
_TEMPLATE = rf"\{{\{{(?:[^{{}}]|{_INNER}){{1,200}}+\}}\}}"
_PAGE_LINK = rf"\[\[(?:[^\[\]{{}}|]|{_INNER}){{1,200}}+(?:\||\]\])"
_WEB_LINK = rf"\[(?:\$\d|https?://|//|{_TEMPLATE})[^\s\[\]]{{0,500}}+"
_ARGUMENT = re.compile(r"\$\d++")
_PLURAL = re.compile(r"\s*+PLURAL ?:", re.IGNORECASE)
_EXACT = re.compile(r"\s*+\d++=")
_TOKEN = re.compile(r"(\{\{|\}\}|\[\[|\]\]|\|)")
_ENDS = {"{{": "}}", "[[": "]]"}
# banana-i18n throws for these, and no escape is read alike by it and by MediaWiki.
_RESERVED = "{}[]$\\<"
# Plurals within plurals multiply.
_MAX_GROWTH = 50
_SHOWS = re.compile(r"\{\{(?:(?i:PLURAL|GENDER|GRAMMAR|int):|SITENAME\}\})|\[\[Special:")


class MediaWiki(Syntax):
    def identity(self, placeholder: str, unnumbered: Counter[str]) -> str:
        """Only what shows an argument binds a person, who chooses their own forms and links."""
        argument = None if re.match(_HEAD, placeholder) else _ARGUMENT.search(placeholder)
        return argument[0] if argument else ""

    def kept(self, text: str) -> list[str]:
        labels = re.findall(r"\|\s*+\d++=", text)
        return [*labels, *(sign for sign in ("}}", "]]", "]", "|") if sign in text)]

    def available(self, text: str) -> set[str]:
        return set(_ARGUMENT.findall(text))

    def arrange(self, item: Item, text: str) -> Arranged | None:
        forms, own = _forms(item.locale), _forms(item.source_locale)

        def arranged(head: str, parts: list[str]) -> list[str]:
            plain = _plain(parts)
            if not plain or sum(map(len, parts)) > _MAX_GROWTH * len(text):
                return parts
            made = [_source_part(_count(head), plain, own[0], numbers) for numbers in forms]
            return parts if made == plain else [*made, *filter(_EXACT.match, parts)]

        written = _rewrite(text, arranged) if _choices(text) else None
        return Arranged(written, f"In each PLURAL: {describe_parts(forms)}") if written else None

    def fault(self, phrase: Phrase, translation: str) -> str | None:
        if unclosed := next(self._unclosed(phrase, translation), None):
            return unclosed.message
        kept = (part for part in phrase.placeholders if part[0] in "{[|" and part != "|")
        if lost := [part for part in kept if part not in translation]:
            return f"it lost {lost[0]}"
        if strays := self._strays(translation) - self._strays(phrase.text):
            return f"it has a {min(strays)} that would be read as markup"
        if len(re.findall(r"\d=", translation)) > len(re.findall(r"\d=", phrase.text)):
            return "it has a number before =, which a PLURAL would take for an exact number"
        outside = _rewrite(translation, lambda head, parts: []) or ""
        shown = re.sub(r"\{\{[^{}]*+\}\}", "", outside)
        return choices_fault(_choices(phrase.text), _choices(translation), shown)

    def check(self, phrase: Phrase, value: str) -> Iterator[Finding]:
        yield from self._unclosed(phrase, value)
        needed = max((len(choice.parts) for choice in _choices(phrase.text)), default=0)
        if few := [len(each.parts) for each in _choices(value) if 1 < len(each.parts) < needed]:
            message = f"it has a PLURAL of {few[0]} forms, where the language has {needed}"
            yield Finding("plural", message, is_error=False)

    def _unclosed(self, phrase: Phrase, text: str) -> Iterator[Finding]:
        if _rewrite(text) is None and _rewrite(phrase.text) is not None:
            yield Finding("markup", "its {{ }} or [[ ]] do not match")

    def _strays(self, text: str) -> Counter[str]:
        """Without the ends of what is opened, which `_unclosed` looks after."""
        opened = re.findall(self.placeholder, text)
        signs = Counter(c for c in re.sub(self.placeholder, " ", text) if c in _RESERVED)
        signs["<"] -= len(find_tags(text))
        for start in opened:
            for bracket, end in ("{}", "[]"):
                signs[end] -= start.count(bracket) - start.count(end)
        return Counter({sign: abs(number) for sign, number in signs.items() if number})


MEDIAWIKI = MediaWiki(
    "mediawiki",
    "|".join([_HEAD, _TEMPLATE, _PAGE_LINK, _WEB_LINK, _ARGUMENT.pattern]),
    "{[$",
    has_choices=True,
    advice="Translate the words after a bar too. GENDER may have the parts male|female|unknown.",
)


def shows_mediawiki(text: str) -> bool:
    return _SHOWS.search(text) is not None


def _forms(locale: str) -> list[Numbers]:
    """The last part serves all further forms, so those for fractions and millions need none."""
    return [each for each in plural_forms(locale).values() if each and each[0] < 1000]


def _count(head: str) -> str:
    return found[0] if (found := _ARGUMENT.search(head)) else "$"


def _plain(parts: list[str]) -> list[str]:
    return [part for part in parts if not _EXACT.match(part)]


def _source_part(count: str, parts: list[str], singular: Numbers, numbers: Numbers) -> str:
    shows_all = count in parts[0] or count not in parts[-1]
    is_singular = 1 in numbers and 2 not in numbers and 2 not in singular
    return parts[0] if is_singular and can_stand_for(singular, numbers, shows_all) else parts[-1]


def _choices(text: str) -> list[Choice]:
    """Its plurals, without their parts for exact numbers."""
    found: list[Choice] = []

    def note(head: str, parts: list[str]) -> list[str]:
        found.append(Choice(f"{{{{{head}|", _plain(parts), _count(head)))
        return parts

    return found if "|" in text and _rewrite(text, note) is not None else []


def _rewrite(
    text: str, change: Callable[[str, list[str]], list[str]] = lambda head, parts: parts
) -> str | None:
    """With the parts of each plural changed, innermost first. None if its brackets do not match."""
    # Of each bracket that is open: how it began, and the pieces of each of its parts.
    stack: list[tuple[str, list[list[str]]]] = [("", [[]])]
    for token in _TOKEN.split(text):
        start, pieces = stack[-1]
        if token in _ENDS:
            stack.append((token, [[]]))
        elif token == "|":
            pieces.append([])
        elif start and token == _ENDS[start]:
            head, *parts = map("".join, stack.pop()[1])
            if start == "{{" and _PLURAL.match(head):
                parts = change(head, parts)
            stack[-1][1][-1].append(start + "|".join([head, *parts]) + token)
        elif token == "}}" or len(stack) > MAX_NESTING:
            return None
        else:
            pieces[-1].append(token)
    return "|".join(map("".join, stack[0][1])) if len(stack) == 1 else None
