"""How Xcode spells a locale, in a string catalog and in the name of an `.lproj` folder."""

from dragoman.formats.format import LocaleSpelling
from dragoman.model.locales import hyphenated

_CHINESE = {"zh": "zh-Hans", "zh-CN": "zh-Hans", "zh-TW": "zh-Hant"}

APPLE_LOCALES = LocaleSpelling(
    lambda code: _CHINESE.get(hyphenated(code), hyphenated(code)),
    others=lambda code: [code, hyphenated(code), hyphenated(code).replace("-", "_")],
)
