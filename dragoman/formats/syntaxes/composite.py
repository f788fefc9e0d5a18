"""Numbered arguments in braces: Java's MessageFormat and .NET's composite format."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from dragoman.formats.syntaxes.form_rules import smart_format_forms
from dragoman.formats.syntaxes.syntax import Syntax
from dragoman.model.failures import Finding
from dragoman.model.units import Phrase

_NUMBER = re.compile(r"\{(\w+)")
_QUOTED = re.compile(r"''|'((?:[^']|'')*+)(')?")
_NAME_IN_BRACES = re.compile(r"\{[^\W\d]\w{0,80}\}")
# Characters. A longer quotation is prose.
_LONGEST_LITERAL = 80
_CHOICE = r"\{\d{1,3}, ?choice ?,"
_LIMIT = re.compile(r"\s*+(-?(?:\d{1,12}(?:\.\d{1,12})?|∞))\s*+([#<≤])[^#<≤]*+")
_JAVA_ARGUMENT = re.compile(r"\d{1,3}(?:,\s*+(?:(number|date|time|choice)\s*+(?:,(.*))?)?)?", re.S)
_FIELD = r"\{\w{1,80} ?(?:, ?-?\d{1,3} ?)?(?::[^{}\n]{0,80})?\}"
# The start of SmartFormat's `{0:plural:file|files}`, whose parts are prose.
_SMART = r"\{\w{1,80}:(?:\w{1,20}(?:\([^(){}]{0,80}\))?:)?(?=(?:[^{}|]|\{\w{0,9}\}){0,200}+\|)"
# With a language in brackets, a plural would follow that one's rule.
_SMART_PLURAL = re.compile(r"\{\w{1,80}:p(?:lural)?:((?:[^{}]|\{[^{}]{0,80}\}){0,2000}+)\}")


class Numbered(Syntax):
    def identity(self, placeholder: str, unnumbered: Counter[str]) -> str:
        """A translator may choose another format for a date or a number."""
        number = _NUMBER.match(placeholder)
        return f"#{number[1]}" if number else placeholder


class MessageFormat(Numbered):
    def kept(self, text: str) -> list[str]:
        return [quoted for literal in _literals(text) if (quoted := f"'{literal}'") in text]

    def escape(self, phrase: Phrase, translation: str) -> str:
        """A lone apostrophe would quote all that follows it. A choice is even read twice."""
        literals = _literals(phrase.text)
        spellings = {f"'{each}'": each for each in literals}
        # Without quotes, anything else could be an argument or part of one.
        spellings |= {each: each for each in literals if _NAME_IN_BRACES.fullmatch(each)}
        literal = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True))) or "(?!)"
        has_choice = re.search(_CHOICE, translation) is not None

        def spell(found: re.Match[str]) -> str:
            if found[1]:
                # As one quotation, since two that touch would show an apostrophe between them.
                return f"'{re.sub(literal, lambda each: spellings[each[0]], found[1])}'"
            return "''" if found[0] == "''" and not has_choice else "’"

        return re.sub(f"((?:{literal})+)|''?", spell, translation)

    def fault(self, phrase: Phrase, translation: str) -> str | None:
        if len(re.findall(_CHOICE, translation)) < len(re.findall(_CHOICE, phrase.text)):
            return "it lost a choice; keep its form, and translate the words in it"
        return next((f.message for f in self.check(phrase, self.escape(phrase, translation))), None)

    def check(self, phrase: Phrase, value: str) -> Iterator[Finding]:
        if (
            (fault := _apostrophe_fault(phrase.text, value))
            and not _apostrophe_fault(phrase.text, phrase.text)
        ) or ((fault := _brace_fault(value)) and not _brace_fault(phrase.text)):
            yield Finding("placeholder", fault)


class MaybeMessageFormat(Syntax):
    """A text without arguments, which an app may or may not pass through MessageFormat."""

    def escape(self, phrase: Phrase, translation: str) -> str:
        return translation if "'" in phrase.text else translation.replace("'", "’")


class SmartFormat(Numbered):
    def fault(self, phrase: Phrase, translation: str) -> str | None:
        if len(re.findall(_SMART, translation)) != len(re.findall(_SMART, phrase.text)):
            return "it lost the bars between the forms in braces"
        return next((finding.message for finding in self.check(phrase, translation)), None)

    def check(self, phrase: Phrase, value: str) -> Iterator[Finding]:
        if value.count("{") - value.count("}") != phrase.text.count("{") - phrase.text.count("}"):
            yield Finding("placeholder", "its braces do not match")


@dataclass(frozen=True)
class SmartPlural(Syntax):
    """SmartFormat throws for a number whose part is missing."""

    parts: int = 2

    def fault(self, phrase: Phrase, translation: str) -> str | None:
        return next((finding.message for finding in self.check(phrase, translation)), None)

    def check(self, phrase: Phrase, value: str) -> Iterator[Finding]:
        if any(forms.count("|") + 1 < self.parts for forms in _SMART_PLURAL.findall(value)):
            yield Finding("plural", f"each plural needs {self.parts} parts between bars")


JAVA = MessageFormat("java", rf"{_CHOICE}|\{{\d{{1,3}}(?:,[^{{}}]*)?\}}", "{")
JAVA_TEXT = MaybeMessageFormat("java_text")
DOTNET = Numbered("dotnet", rf"\{{\{{|\}}\}}|{_FIELD}|[{{}}]", "{}")
SMART_FORMAT = SmartFormat(
    "smart_format",
    f"{_SMART}|{_FIELD}",
    "{",
    advice="Translate the words between bars. A plural needs a part for each form of the language.",
)
SMART_PLURALS = {n: SmartPlural(f"smart_plural_{n}", parts=n) for n in (3, 4, 6)}


def dotnet_syntax(text: str, locale: str) -> str:
    """Empty for a text without numbered arguments, where a brace is like any other character."""
    if "|" in text and re.search(_SMART, text):
        plural = _SMART_PLURAL.search(text) and SMART_PLURALS.get(len(smart_format_forms(locale)))
        return f"{SMART_FORMAT.name} {plural.name}" if plural else SMART_FORMAT.name
    return DOTNET.name if re.search(r"\{\d", text) else ""


def _literals(source: str) -> list[str]:
    """What its quotations show in braces: all of one that starts with a brace, and any `{name}`."""
    literals = []
    for quotation, end in _QUOTED.findall(source):
        if end and quotation.startswith(("{", "}")) and len(quotation) <= _LONGEST_LITERAL:
            literals.append(quotation)
        literals += _NAME_IN_BRACES.findall(quotation)
    return list(dict.fromkeys(literals))


def _apostrophe_fault(source: str, text: str) -> str | None:
    if "'" not in text:
        return None
    literals = set(_literals(source))
    for found in _QUOTED.finditer(text):
        if found[1] is None or (found[2] and found[1] in literals):
            continue
        if hidden := re.search(r"\{\d+", found[1]):
            return f"MessageFormat reads its ' as a quote, which hides {hidden[0]}}}; write '' or ’"
        if not (found[2] and re.search("[{}|#<]", found[1])):
            return "MessageFormat drops its lone '; write '' or ’"
    return None


def _brace_fault(text: str) -> str | None:
    """What MessageFormat would throw for."""
    text = _QUOTED.sub("", text)
    starts: list[int] = []
    for brace in re.finditer("[{}]", text):
        if brace[0] == "{":
            starts.append(brace.end())
        elif starts:
            argument = _JAVA_ARGUMENT.fullmatch(text, starts.pop(), brace.start())
            if not argument:
                return "it has braces that hold no argument; put them between apostrophes"
            if argument[1] == "choice" and not _is_choice(argument[2] or ""):
                return "its choice needs rising limits, as in 0#none|1#one|1<more"
        if len(starts) > 9:
            break
    return "it has a { that is not closed" if starts else None


def _is_choice(style: str) -> bool:
    parts = [_LIMIT.fullmatch(part) for part in style.removesuffix("|").split("|")]
    limits = [(float(part[1].replace("∞", "inf")), part[2] == "<") for part in parts if part]
    return len(limits) == len(parts) and all(one < two for one, two in pairwise(limits))
