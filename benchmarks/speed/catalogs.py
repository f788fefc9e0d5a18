"""The files of a repository with this many keys, all translated, in several shapes."""

from fnmatch import fnmatch
from itertools import count

import yaml

from tests.support.catalog_projects import as_files, l10n

LOCALES = ["de", "fr", "es", "it", "pt-BR", "pl", "ja", "ko"]
NAMESPACES = 20
PO_HEADER = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n'

_repositories = count()


def message(number, locale):
    name = " for {{name}}" if number % 5 == 0 else ""
    return f"Message number {number} of the {locale} catalog{name}"


def catalog(keys, locale, *changed):
    tree = {}
    for number in range(keys):
        tree.setdefault(f"screen{number // 25}", {})[f"key{number}"] = message(number, locale)
    tree["screen0"] |= dict.fromkeys(changed, "Changed")
    return tree


def as_json(keys):
    files = {f"{locale}.json": catalog(keys, locale) for locale in ("en", *LOCALES)}
    return _configured(files, "en.json", "{locale}.json")


def as_namespaces(keys):
    files = {}
    for locale in ("en", *LOCALES):
        for number, (name, screen) in enumerate(catalog(keys, locale).items()):
            files.setdefault(f"{locale}/part{number % NAMESPACES}.json", {})[name] = screen
    return _configured(files, "en/*.json", "{locale}/*.json")


def as_yaml(keys):
    files = {f"{code}.yml": yaml.dump({code: catalog(keys, code)}) for code in ("en", *LOCALES)}
    return _configured(files, "en.yml", "{locale}.yml")


def as_gettext(keys):
    def entry(number, locale):
        text = message(number, locale) if locale else ""
        return f'\n#: app.py:{number}\nmsgid "{message(number, "en")}"\nmsgstr "{text}"\n'

    names = {"app.pot": None} | {f"{locale}.po": locale for locale in LOCALES}
    files = {
        name: PO_HEADER + "".join(entry(number, locale) for number in range(keys))
        for name, locale in names.items()
    }
    return _configured(files, "app.pot", "{locale}.po")


def _configured(files, source, target):
    """No two sources are alike, so that no cache can stand in for the work."""
    blank_lines = "\n" * next(_repositories)
    files = as_files(files)
    files |= {path: text + blank_lines for path, text in files.items() if fnmatch(path, source)}
    return {"L10N.md": l10n(targets=LOCALES, sources={source: target}), **files}
