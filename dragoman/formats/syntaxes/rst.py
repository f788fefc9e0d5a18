"""reStructuredText, as Sphinx puts it into gettext catalogs."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

from dragoman.formats.syntaxes.syntax import Syntax
from dragoman.model.failures import Finding
from dragoman.model.units import Phrase

_ROLE = r":[A-Za-z][A-Za-z0-9:.+-]{0,40}:"
_MARKUP = re.compile(
    r"(?P<escape>\\.)"
    r"|(?P<literal>``(?=\S)(?:[^`]|`(?!`)){1,2000}+``+)"
    rf"|(?P<role>{_ROLE})?`(?P<text>[^`\s][^`]*+)(?<=\S)`(?P<link>__?)?"
    r"|(?P<stars>\*\*?)[^*\s][^*]*+(?<=\S)(?P=stars)"
    r"|(?P<name>\|[\w-]{1,80}\|(?:__?)?|\[[\w#*.-]{1,80}\]_"
    r"|(?<![A-Za-z0-9_.-])[A-Za-z0-9][A-Za-z0-9.-]*+(?<![.-])_(?![A-Za-z0-9_]))",
    re.DOTALL,
)
_TARGET = re.compile(r"(?<=.)<[^<>]++>\Z")
# Roles whose text is read, and names nothing.
_PROSE_ROLES = re.compile(r":(?:abbr|dfn|emphasis|guilabel|menuselection|strong|su[bp]\w*|title):")
# At the start of a paragraph, these would make a list, a comment or a field of it.
_BLOCK_START = re.compile(r"(?:[-+•]|\.\.|\(?(?:\d+|[A-Za-z#]|[IVXivx]+)[.)]|:[^:`]+:|>>>)(?:\s|$)")
# What a reply means as an escape. Any other backslash is text.
_ESCAPE = re.compile(r"\\[ \\`*|_]|\A\\\d")
_STRAY = re.compile(r"[\\`*|]|(?<=[^\W_])_(?![^\W_])")
_SIGN = re.compile(rf"{_ROLE}`[^`\s]|>`_")


class Rst(Syntax):
    def kept(self, text: str) -> list[str]:
        return [part for found in _markup(text) for part in _fixed_parts(found)]

    def fault(self, phrase: Phrase, translation: str) -> str | None:
        wanted, found = _identities(phrase.text), _identities(translation)
        if lost := wanted - found:
            return f"it lost or changed {', '.join(lost)}"
        invented = found - wanted
        return f"it invented or repeated {', '.join(invented)}" if invented else None

    def escape(self, phrase: Phrase, translation: str) -> str:
        """Markup needs a space or punctuation beside it. An escaped space is not shown."""
        # A text with line breaks is a block of code, which Sphinx does not parse.
        if "\n" in phrase.text:
            return translation
        text = " ".join(filter(None, map(str.strip, translation.splitlines())))
        pieces, position = [], 0
        for found in _MARKUP.finditer(text):
            if (
                found["escape"]
                and found[0] not in phrase.text
                and not _ESCAPE.match(text, found.start())
            ):
                continue
            before, after = ("", "") if found["escape"] else _gaps(text, found)
            prose = _STRAY.sub(r"\\\g<0>", text[position : found.start()])
            pieces += [prose, before, found[0], after]
            position = found.end()
        text = "".join(pieces) + _STRAY.sub(r"\\\g<0>", text[position:])
        return f"\\{text}" if _BLOCK_START.match(text) else text

    def check(self, phrase: Phrase, value: str) -> Iterator[Finding]:
        if "\n" in phrase.text:
            return
        if (fault := _broken_markup(value)) and not _broken_markup(phrase.text):
            yield Finding("markup", fault)
        elif lost := _references(phrase.text) - _references(value):
            yield Finding("markup", f"it lost or changed {', '.join(lost)}", is_error=False)


RST = Rst("rst", has_tags=False)


def shows_rst(text: str) -> bool:
    return "`" in text and _SIGN.search(text) is not None


def _markup(text: str) -> list[re.Match[str]]:
    return [found for found in _MARKUP.finditer(text) if not found["escape"]]


def _target(found: re.Match[str]) -> re.Match[str] | None:
    """A link needs a space before its target, and a role does not."""
    target = _TARGET.search(found["text"] or "")
    is_apart = target and (found["role"] or found["text"][target.start() - 1].isspace())
    return target if is_apart else None


def _fixed_parts(found: re.Match[str]) -> list[str]:
    role = found["role"] or ""
    if found["stars"]:
        return [found["stars"]]
    if target := _target(found):
        return [f"{role}`", f"{target[0]}`{found['link'] or ''}"]
    return [f"{role}`", "`"] if _PROSE_ROLES.fullmatch(role) else [found[0]]


def _identity(found: re.Match[str]) -> str:
    """Equal for `:ref:` with a title of its own and without."""
    if found["stars"]:
        return f"{found['stars']}…{found['stars']}"
    if not found["text"]:
        return found[0]
    role, target = found["role"] or "", _target(found)
    name = "…" if _PROSE_ROLES.fullmatch(role) else target[0][1:-1] if target else found["text"]
    name = name.removesuffix("_") if found["link"] and target else name
    return f"{role}`{name}`{'_' if found['link'] else ''}"


def _identities(text: str) -> Counter[str]:
    return Counter(map(_identity, _markup(text)))


def _references(text: str) -> set[str]:
    """Those that lead into the manual. A person may choose another address on the web."""
    found = (_identity(each) for each in _markup(text) if each["role"] or each["name"])
    return {re.sub("`[~!]", "`", name) for name in found if "…" not in name}


def _gaps(text: str, found: re.Match[str]) -> tuple[str, str]:
    """What has to stand before and after the markup, for it to be recognised."""
    before, after = text[found.start() - 1 : found.start()], text[found.end() : found.end() + 1]
    opens = _is_boundary(before, "-:/'\"<([{", ("Pd", "Po", "Ps", "Pi", "Pf"))
    closes = _is_boundary(after, "-.,:;!?\\/'\")]}>", ("Pd", "Po", "Pe", "Pi", "Pf"))
    return "" if opens else "\\ ", "" if closes else "\\ "


def _is_boundary(character: str, in_ascii: str, categories: tuple[str, ...]) -> bool:
    if not character.strip() or character in in_ascii:
        return True
    return not character.isascii() and unicodedata.category(character) in categories


def _broken_markup(text: str) -> str | None:
    for found in _markup(text):
        if (found["text"] or found["literal"]) and any(_gaps(text, found)):
            return f"{found[0]} is joined to a word, and so is no markup; put “\\ ” between them"
    if re.search(rf"{_ROLE}\s+`", text):
        return "a space has come between a role and its text"
    return "a ` is not closed" if "`" in _MARKUP.sub("", text) else None
