"""Markup in games and forums: BBCode, and Minecraft's colours."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from dragoman.formats.syntaxes.syntax import Syntax
from dragoman.model.failures import Finding
from dragoman.model.units import Phrase

_BBCODE = (
    "b|i|u|s|p|code|color|bgcolor|fgcolor|url|img|size|font|font_size|center|left|right|quote|"
    "list|ol|ul|table|cell|indent|hint|kbd|wave|shake|tornado|rainbow|pulse|fade|spoiler"
)
# MiniMessage's, and the two that servers set for their own theme. They need no end.
_COLOURS = (
    "(?:dark_)?(?:aqua|blue|gray|green|purple|red)|black|gold|light_purple|white|yellow|"
    "primary|secondary|reset|bold|italic|underlined|strikethrough|newline|#[0-9a-fA-F]{6}"
)
_BBCODE_END = re.compile(rf"\[/(?:{_BBCODE})\]")
_TOUCHING_COLOUR = re.compile(rf"<(?:{_COLOURS})>[\w{{<]|§[0-9a-fk-or][A-Z{{%§]")
_LEAST_COLOURED = 3


class Style(Syntax):
    """An app shows a text without its styles too, so a person may choose their own."""

    def identity(self, placeholder: str, unnumbered: Counter[str]) -> str:
        return ""

    def fault(self, phrase: Phrase, translation: str) -> str | None:
        wanted, found = (
            Counter(re.findall(self.placeholder, text)) for text in (phrase.text, translation)
        )
        if lost := wanted - found:
            return f"it lost {', '.join(lost)}"
        invented = found.keys() - wanted.keys()
        return f"it invented {min(invented)}" if invented else None


class BbCode(Style):
    def fault(self, phrase: Phrase, translation: str) -> str | None:
        unpaired = (finding.message for finding in self.check(phrase, translation))
        return super().fault(phrase, translation) or next(unpaired, None)

    def check(self, phrase: Phrase, value: str) -> Iterator[Finding]:
        if (end := self._stray_end(value)) and not self._stray_end(phrase.text):
            yield Finding("markup", f"its {end} ends no tag, and would be shown")

    def _stray_end(self, text: str) -> str | None:
        opened: list[str] = []
        for tag in re.findall(self.placeholder, text):
            name = re.split(r"[= \]]", tag[1:])[0]
            if name.startswith("/") and opened[-1:] != [name[1:]]:
                return str(tag)
            if name.startswith("/"):
                opened.pop()
            elif name not in ("br", "lb", "rb"):
                opened.append(name)
        return None


BBCODE = BbCode(
    "bbcode",
    rf"\[(?:/(?:{_BBCODE})|(?:{_BBCODE})(?:(?:=| \w++=)[^\[\]]{{0,500}}+)?|br|lb|rb)\]",
    "[",
)
# With the name that Bukkit fills into a command's usage.
MINECRAFT = Style("minecraft", rf"<(?:{_COLOURS})>|§[0-9a-fk-or]|/<(?:command|alias)>", "<§")


def styles_in(texts: Sequence[str]) -> Iterator[Syntax]:
    """One text cannot tell them from the prose in "/paint <red>", "[list]" or a law's "§1"."""
    if any("[/" in text and _BBCODE_END.search(text) for text in texts):
        yield BBCODE
    marked = (text for text in texts if "§" in text or ("<" in text and "</" not in text))
    if sum(bool(_TOUCHING_COLOUR.search(text)) for text in marked) >= _LEAST_COLOURED:
        yield MINECRAFT
