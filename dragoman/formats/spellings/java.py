"""How `ResourceBundle` spells a locale in the name of a file."""

from dragoman.formats.format import LocaleSpelling
from dragoman.formats.spellings.android import LEGACY_CODES


def _others(code: str) -> list[str]:
    """Java finds withdrawn codes too, and an app with a loader of its own may have hyphens."""
    language, separator, rest = code.replace("-", "_").partition("_")
    return [LEGACY_CODES.get(language, language) + separator + rest, code]


JAVA_LOCALES = LocaleSpelling(
    lambda code: code.replace("-", "_"), lambda name: name.replace("_", "-"), others=_others
)
