"""What the configurations of many generators say in the same way."""

import re
from functools import partial

from dragoman.config.site_files import setting
from dragoman.detection.codes import as_code
from dragoman.detection.layout import Layout

SCRIPT = r"\.[cm]?[jt]s"
site_layout = partial(Layout, has_titles_in_front_matter=True)


def listed_locales(config: str) -> list[str]:
    """As in `locales: ['en', 'fr']`."""
    found = re.search(r"\b(?:locales|languages)\s*:\s*\[([^\]]*)\]", config)
    return re.findall(r"[\w-]+", found[1]) if found else []


def labelled_locales(config: str) -> list[str]:
    """As in `locales: { fr: { label: 'Français' } }`, but for those that link to another site."""
    entry = r"""([\w-]{2,12})["']?\s*:\s*\{\s*((?:label|lang)\b[^{}]*)"""
    entries = re.findall(entry, config.partition("locales")[2])
    return [code for code, options in entries if setting(options, "link") not in ("http", "https")]


def root_language(config: str) -> str | None:
    root = re.search(r"\broot\s*:\s*\{([^}]*)", config)
    return as_code(setting(root[1] if root else config.partition("locales")[0], "lang"))
