"""Values that have letters, but are an address, a file, an icon, a colour or a program's name."""

import re
from collections.abc import Container

_ANYWHERE = re.compile(
    r"(?:https?://|mailto:)\S++|[\w.+-]++@[\w-]++(?:\.[\w-]++)++"
    r"|#(?:[0-9a-fA-F]{6}|[0-9a-fA-F]{8})"
    r"|[\w@~./-]+\.(?:png|jpe?g|gif|svg|webp|avif|ico|mp4|webm)"
    r"|\.\.?/[\w./#-]++|/[\w.-]++/[\w./-]*/|_blank|_self",
    re.ASCII,
)
# Elsewhere `/month` is a price's unit, and `home` a word.
_LINK_KEY = re.compile(r"(?i)(?:url|href|link|path|route|src|\bto)\Z")
_LINK = re.compile(r"[/#][\w./#?=&%-]*+", re.ASCII)
_ICON_KEY = re.compile(r"(?:\b|_)icon\Z|Icon\Z")
_ICON = re.compile(r"(?:[a-z][a-z0-9]*+(?:[-:][a-z0-9]++)++ ?)++|fa[bsr]? fa-[a-z0-9-]++")
# A list's elements are records. Elsewhere `type: Type` is as likely a form's label.
_RECORD_FIELD = re.compile(
    r"\]\.(?:\w++\.)*+(?:key|slug|type|kind|variant|size|colou?r|icon|code)\Z"
)
_NAME = re.compile(r"[a-z][\w.:-]*+|[A-Z][a-z0-9]*+[A-Z_][\w.]*+", re.ASCII)


def is_choice(fields: Container[object], value: str) -> bool:
    """As `dark` is in `{value: dark, label: Dark mode}`."""
    return "label" in fields and _NAME.fullmatch(value) is not None


def is_setting(key: str, text: str) -> bool:
    if " " not in text and _ANYWHERE.fullmatch(text):
        return True
    if "]." in key and _RECORD_FIELD.search(key) and _NAME.fullmatch(text):
        return True
    if text.startswith(("/", "#")):
        return bool(_LINK_KEY.search(key) and _LINK.fullmatch(text))
    return key.endswith("con") and bool(_ICON_KEY.search(key) and _ICON.fullmatch(text))
