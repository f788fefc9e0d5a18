"""The script's catalogs, written and read without Dragoman. Their texts need no escapes."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import PurePath
from xml.etree import ElementTree

import polib

from tests.support.string_catalogs import localizations, unit, xcstrings


@dataclass(frozen=True)
class Catalog:
    target: str
    # From the texts by key, and the file as it stands.
    write: Callable[[dict[str, str], str | None], str]
    # From a file and a locale, the texts by key.
    read: Callable[[str, str], dict[str, str]]

    def target_of(self, source, locale):
        return self.target.format(locale=locale, relpath=PurePath(source).name)


def _write_gettext(texts, _):
    header = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n'
    return "\n".join([header, *(f'msgid "{text}"\nmsgstr ""\n' for text in texts.values())])


def _read_gettext(content, _):
    entries = polib.pofile(content)
    return {each.msgid: each.msgstr or each.msgid for each in entries if not each.obsolete}


def _write_android(texts, _):
    lines = (f'    <string name="{key}">{text}</string>\n' for key, text in texts.items())
    return f"<resources>\n{''.join(lines)}</resources>\n"


def _read_android(content, _):
    return {each.get("name"): each.text for each in ElementTree.fromstring(content)}


def _write_lines(texts, _):
    return "".join(f"{key} = {text}\n" for key, text in texts.items())


def _read_lines(content, _):
    return dict(re.findall(r"(?m)^(\w+) ?= ?(.*)$", content))


def _write_xcstrings(texts, earlier):
    """A developer's edit leaves the other languages of a key as they are."""
    known = json.loads(earlier)["strings"] if earlier else {}
    strings = {key: known.get(key, {"localizations": {}}) for key in texts}
    for key, text in texts.items():
        strings[key]["localizations"]["en"] = unit(text)
    return xcstrings(strings)


JSON_CATALOG = "locale/app.json"
MOVABLE_CATALOG = "fluent/en/*.ftl"
# By the pattern of their source.
CATALOGS = {
    JSON_CATALOG: Catalog(
        "locale/{locale}/app.json",
        lambda texts, _: json.dumps(texts, indent=2) + "\n",
        lambda content, _: json.loads(content),
    ),
    "po/mail.pot": Catalog("po/{locale}.po", _write_gettext, _read_gettext),
    "res/values/strings.xml": Catalog(
        "res/values-{locale}/strings.xml", _write_android, _read_android
    ),
    "java/server.properties": Catalog("java/server_{locale}.properties", _write_lines, _read_lines),
    MOVABLE_CATALOG: Catalog("fluent/{locale}/{relpath}", _write_lines, _read_lines),
    "ios/Localizable.xcstrings": Catalog(
        "ios/Localizable.xcstrings", _write_xcstrings, localizations
    ),
}


def catalog_of(path):
    """None unless this is the source of a catalog."""
    return next((each for pattern, each in CATALOGS.items() if fnmatch(path, pattern)), None)


def content_of(path, texts, earlier):
    if catalog := catalog_of(path):
        return catalog.write(texts, earlier)
    return "\n".join(f"{text}\n" for text in texts.values())
