"""Values that have letters, but are an address, a file, an icon or a colour."""

import re

_ANYWHERE = re.compile(
    r"(?:https?://|mailto:)\S++|[\w.+-]++@[\w-]++(?:\.[\w-]++)++"
    r"|#(?:[0-9a-fA-F]{6}|[0-9a-fA-F]{8})"
    r"|[\w@~./-]+\.(?:png|jpe?g|gif|svg|webp|avif|ico|mp4|webm)"
    r"|\.\.?/[\w./#-]++|/[\w.-]++/[\w./-]*/",
    re.ASCII,
)
# Elsewhere `/month` is a price's unit, and `home` a word.
_LINK_KEY = re.compile(r"(?i)(?:url|href|link|path|route|src|\bto)\Z")
_LINK = re.compile(r"[/#][\w./#?=&%-]*+", re.ASCII)
_ICON_KEY = re.compile(r"(?:\b|_)icon\Z|Icon\Z")
_ICON = re.compile(r"(?:[a-z][a-z0-9]*+(?:[-:][a-z0-9]++)++ ?)++|fa[bsr]? fa-[a-z0-9-]++")


def is_setting(key: str, text: str) -> bool:
    if _ANYWHERE.fullmatch(text):
        return True
    if text.startswith(("/", "#")):
        return bool(_LINK_KEY.search(key) and _LINK.fullmatch(text))
    return key.endswith("con") and bool(_ICON_KEY.search(key) and _ICON.fullmatch(text))
