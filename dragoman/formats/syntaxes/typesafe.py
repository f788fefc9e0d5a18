"""typesafe-i18n: `{name:string|upper}`, `file{{s}}` and `{owner|{me: mine, *: theirs}}`."""

import re
from collections import Counter
from collections.abc import Iterator

from dragoman.formats.plurals import CATEGORIES, Numbers, can_stand_for, plural_forms
from dragoman.formats.syntaxes.choices import Choice, choices_fault, describe_parts
from dragoman.formats.syntaxes.syntax import Arranged, Syntax
from dragoman.model.failures import Finding
from dragoman.model.items import Item
from dragoman.model.units import Phrase

_COUNT = "??"
_HEAD = r"\{\{(?: *+\w++ *+:)?"
_PLURAL = re.compile(rf"({_HEAD})([^{{}}]*+)\}}\}}")
_WORD_AND_PLURAL = re.compile(rf"(?<![^\W\d_])([^\W\d_]*+){_PLURAL.pattern}|{_PLURAL.pattern}")
_SWITCH_HEAD = r"\{[^{}]*\| *+\{"
_SWITCH = re.compile(rf"{_SWITCH_HEAD}([^{{}}]*+)\}}[^{{}}]*+\}}")
_CASE = re.compile(r"(?:^|,)[^,:]*+:")
_ARGUMENT = r"\{[^{}]*+\}"
# What only the base locale has. The cases of a switch look like it, and are passed over.
_TYPE = re.compile(r"(\| *+\{[^{}]*+\})|(?<!\{)(\{ *+\w*+)[?:][^{}|]*+(?=[|}])")
# The categories that a plural of so many parts has. Any longer one has them all.
_LAYOUTS = {1: ("other",), 2: ("one", "other"), 3: ("zero", "one", "other")}


class Typesafe(Syntax):
    def identity(self, placeholder: str, unnumbered: Counter[str]) -> str:
        """A person may do without a plural or a switch, and choose another formatter."""
        if re.fullmatch(f"{_HEAD}|{_SWITCH_HEAD}", placeholder):
            return ""
        return f"{{{re.split('[?:|]', placeholder[1:-1])[0].strip()}}}"

    def kept(self, text: str) -> list[str]:
        cases = [case for switch in _SWITCH.findall(text) for case in _CASE.findall(switch)]
        ends = [found[0][found.end(1) - found.start() :] for found in _SWITCH.finditer(text)]
        plurals = _PLURAL.search(text)
        return [*cases, *ends, *(sign for sign in ("}}", "|", _COUNT) if plurals and sign in text)]

    def available(self, text: str) -> set[str]:
        names = re.findall(r"\{ *+(\w++) *+[?:|]", text)
        return {f"{{{name}}}" for name in names}

    def arrange(self, item: Item, text: str) -> Arranged | None:
        """Without types, and with whole words to translate where the source has an ending."""
        forms, singular = plural_forms(item.locale), plural_forms(item.source_locale).get("one", ())
        has_more = any(forms[c] and forms[c][0] < 1000 for c in forms if c not in _LAYOUTS[2])
        advice: dict[str, None] = {}

        def arranged(found: re.Match[str]) -> str:
            word, head, body = found[1] or "", found[2] or found[4], found[3] or found[5] or ""
            own = {name: word + part.strip() for name, part in _by_category(body).items()}
            own.setdefault("one", word)
            uses = {**({"zero": (0,)} if "zero" in own else {}), **forms}
            layout = CATEGORIES if has_more else _LAYOUTS[2 + ("zero" in own)]
            advice[describe_parts([uses.get(name) for name in layout])] = None
            # In any language, a true value picks the singular.
            made = (_source_part(own, singular, name, uses.get(name)) for name in layout)
            return f"{head}{'|'.join(made)}}}}}"

        written = _WORD_AND_PLURAL.sub(arranged, _TYPE.sub(r"\1\2", text))
        told = " ".join(f"In {{{{…}}}}: {each}" for each in advice)
        return Arranged(written, told) if advice or written != text else None

    def fault(self, phrase: Phrase, translation: str) -> str | None:
        arguments = re.findall(self.placeholder, phrase.text)
        if lost := [part for part in arguments if part not in translation]:
            return f"it lost {lost[0]}"
        if _cases(translation) != _cases(phrase.text):
            return "it changed the cases in braces; translate only the words after each colon"
        choices = _choices(translation)
        if choices and not _choices(phrase.text):
            return "it invented {{…}}"
        if any(":" in part for choice in choices for part in choice.parts):
            return "it has a colon within {{…}}, which would be read as the end of a name"
        broken = (finding.message for finding in self.check(phrase, translation))
        return choices_fault(_choices(phrase.text), choices, "") or next(broken, None)

    def check(self, phrase: Phrase, value: str) -> Iterator[Finding]:
        if _strays(value) > _strays(phrase.text):
            yield Finding("placeholder", "its braces do not match")
        if any(len(choice.parts) in (4, 5) for choice in _choices(value)):
            message = "a plural of four or five parts shows nothing for some numbers; write six"
            yield Finding("plural", message, is_error=False)


TYPESAFE = Typesafe("typesafe", f"{_HEAD}|{_SWITCH_HEAD}|{_ARGUMENT}", "{", has_choices=True)


def _by_category(body: str) -> dict[str, str]:
    parts = body.split("|")
    found = dict(zip(_LAYOUTS.get(len(parts), CATEGORIES), parts, strict=False))
    if not found.get("zero", "").strip():
        found.pop("zero", None)
    return {"other": parts[-1], **found}


def _source_part(own: dict[str, str], singular: Numbers, name: str, numbers: Numbers | None) -> str:
    if numbers is None:
        return own["one"] if name == "one" else ""
    served = {"zero": (0,), "one": singular}.get(name)
    if served is None or name not in own:
        return own["other"]
    shows_all = name == "one" and (_COUNT in own[name] or _COUNT not in own["other"])
    return own[name] if can_stand_for(served, numbers, shows_all) else own["other"]


def _choices(text: str) -> list[Choice]:
    return [Choice(head, body.split("|"), _COUNT) for head, body in _PLURAL.findall(text)]


def _cases(text: str) -> list[list[str]]:
    """With any further colon, since that would be read as the end of a case's name."""
    found = _SWITCH.findall(text)
    return sorted([*_CASE.findall(switch), ":" * switch.count(":")] for switch in found)


def _strays(text: str) -> int:
    rest = re.sub(_ARGUMENT, "", _SWITCH.sub("", _PLURAL.sub("", text)))
    return rest.count("{") + rest.count("}")
