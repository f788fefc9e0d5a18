"""The site in two languages. What knows only German is shown French under German paths."""

import re

from tests.support.histories import site
from tests.support.histories.sentences import marks_in

LOCALES = "de", "fr"
L10N = site.L10N.replace("[de]", "[de, fr]").replace('"de/', '"{locale}/')

_FOLDER = re.compile(r"(?<![^/])(de|fr)(?=/)")


def locale_of(path):
    """Of a target or a lockfile. None for any other file."""
    found = _FOLDER.search(path)
    return found and found[0]


def as_german(locale, files):
    """A second call undoes the first."""
    if locale == "de":
        return files
    other = {"de": "fr", "fr": "de"}
    return {_FOLDER.sub(lambda found: other[found[0]], path): files[path] for path in files}


def marks_of(files):
    return marks_in(" ".join(files[p] for p in files if locale_of(p) and not p.endswith(".lock")))


def is_well_formed(files):
    return all(site.is_well_formed(as_german(locale, files)) for locale in LOCALES)
