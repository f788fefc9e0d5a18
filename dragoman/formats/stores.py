"""The locale codes of Google Play and the App Store, and their limits on a listing's texts."""

import posixpath
import re
from functools import partial

from dragoman.formats.format import LocaleSpelling
from dragoman.model.locales import hyphenated

# Regular expressions found in a path: as fastlane has it, or Gradle Play Publisher.
PLAY_PATH = r"(^|/)(metadata/android|play/listings|play/release-notes)/"
APP_STORE_PATH = r"(^|/)fastlane/metadata/"

# In characters, by the name of the file.
PLAY_LIMITS = {"title": 30, "short_description": 80, "full_description": 4000}
APP_STORE_LIMITS = {
    "name": 30,
    "subtitle": 30,
    "keywords": 100,
    "promotional_text": 170,
    "description": 4000,
    "release_notes": 4000,
}
_PLAY_RELEASE_NOTES = 500


def _by_language(names: str) -> dict[str, str]:
    return {name.partition("-")[0]: name for name in names.split()}


# By locale, the store's code where that is another. The first for a code is the way back.
_PLAY = _by_language(
    "az-AZ bn-BD cs-CZ da-DK de-DE el-GR es-ES eu-ES fi-FI fr-FR gl-ES hi-IN hu-HU hy-AM is-IS "
    "it-IT ja-JP ka-GE km-KH kn-IN ko-KR ky-KG lo-LA mk-MK ml-IN mn-MN mr-IN my-MM ne-NP nl-NL "
    "pl-PL ru-RU si-LK sv-SE ta-IN te-IN tr-TR en-US"
) | {"he": "iw-IL", "nb": "no-NO", "no": "no-NO", "nb-NO": "no-NO", "he-IL": "iw-IL"}
_APP_STORE = _by_language("ar-SA de-DE en-US es-ES fr-FR nl-NL") | {"nb": "no", "nb-NO": "no"}
# These codes are read as they are, since `pt` and `zh` leave too much open.
_PLAY_VARIANTS = {"pt": "pt-PT", "zh": "zh-CN", "zh-Hans": "zh-CN", "zh-Hant": "zh-TW"}
_APP_STORE_VARIANTS = {
    "pt": "pt-PT",
    "zh": "zh-Hans",
    "zh-CN": "zh-Hans",
    "zh-TW": "zh-Hant",
    "es-419": "es-MX",
}


def _spell(codes: dict[str, str], code: str) -> str:
    return codes.get(hyphenated(code), hyphenated(code))


def _read(codes: dict[str, str], name: str) -> str:
    return next((code for code, spelled in codes.items() if spelled == name), name)


def _spelling(codes: dict[str, str], variants: dict[str, str]) -> LocaleSpelling:
    """F-Droid takes any code, so a folder that is named as in L10N.md is used too."""
    spell = partial(_spell, codes | variants)
    return LocaleSpelling(spell, partial(_read, codes), others=lambda code: [code])


PLAY_FOLDERS = _spelling(_PLAY, _PLAY_VARIANTS)
APP_STORE_FOLDERS = _spelling(_APP_STORE, _APP_STORE_VARIANTS)


def store_limit(path: str) -> int | None:
    name = posixpath.splitext(posixpath.basename(path))[0].replace("-", "_")
    if not re.search(PLAY_PATH, path):
        return APP_STORE_LIMITS.get(name) if re.search(APP_STORE_PATH, path) else None
    is_note = "/changelogs/" in path or "/release-notes/" in path
    return _PLAY_RELEASE_NOTES if is_note else PLAY_LIMITS.get(name)
