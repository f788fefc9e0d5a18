"""A catalog's header: its plural rule, and what a new or incomplete one must say."""

import gettext
import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import PurePosixPath

from babel.messages.plurals import get_plural

from dragoman.formats.gettext.po_file import PoFile, spell_field
from dragoman.formats.libraries import gettext_library
from dragoman.formats.plurals import SAMPLE_NUMBERS, Numbers, plural_forms
from dragoman.formats.syntaxes.form_rules import compiled_rule
from dragoman.model.items import Item
from dragoman.model.locales import language_name, parse_locale

UTF8 = "text/plain; charset=UTF-8"
_RULE = re.compile(r"nplurals\s*=\s*(?P<count>[1-9])\s*;\s*plural\s*=(?P<expression>[^;]+);?\s*")
# What xgettext and Babel leave for a translator to fill in.
_BLANK = re.compile(
    r"PACKAGE|PROJECT VERSION|YEAR|FULL NAME|EMAIL@ADDRESS|LL@li\.org|DESCRIPTIVE TITLE"
)


@dataclass(frozen=True)
class PluralRule:
    text: str
    # The numbers of each form, in the order of msgstr[0] onwards, by CLDR category.
    forms: dict[str, Numbers]


def plural_rule(item: Item, target: PoFile | None) -> PluralRule:
    """The target's own, unless the app's library reads more forms, whatever a header says."""
    locale, library = item.locale, gettext_library(item.catalog)
    fixed = library and read_rule(compiled_rule(library, locale.replace("-", "_")), locale)
    if target is None or target.header is None or not has_plural_rule(target):
        return fixed or locale_rule(locale)
    try:
        own = read_rule(target.setting("Plural-Forms"), locale)
    except (ValueError, ArithmeticError, SyntaxError) as error:
        raise target.error(target.header.line, f"Plural-Forms is not valid: {error}") from error
    return fixed if fixed and len(fixed.forms) > len(own.forms) else own


def locale_rule(locale: str) -> PluralRule:
    return read_rule(get_plural(parse_locale(locale)).plural_forms, locale)


def has_plural_rule(file: PoFile) -> bool:
    rule = file.setting("Plural-Forms")
    return bool(rule) and "INTEGER" not in rule


def new_header(item: Item, source: PoFile, rule: PluralRule) -> list[str]:
    """The lines of a new catalog's header. It has no clock time, so that runs agree."""
    known = {name: value for name, value in source.metadata.items() if not _BLANK.search(value)}
    settings = {
        "Project-Id-Version": PurePosixPath(item.source).stem,
        **known,
        "PO-Revision-Date": known.get("POT-Creation-Date", "1970-01-01 00:00+0000"),
        "Last-Translator": "Dragoman",
        "Language-Team": language_name(item.locale),
        "Language": item.locale.replace("-", "_"),
        "MIME-Version": "1.0",
        "Content-Type": UTF8,
        "Content-Transfer-Encoding": "8bit",
        "Plural-Forms": rule.text,
    }
    lines = (
        [source.lines[index].rstrip() for index in source.header.comments] if source.header else []
    )
    comments = [line for line in lines if line[:2] in ("#", "# ") and not _BLANK.search(line)]
    text = "".join(f"{name}: {value}\n" for name, value in settings.items())
    return [*(comments if set(comments) != {"#"} else ()), 'msgid ""', *spell_field("msgstr", text)]


def with_setting(header: str, name: str, value: str) -> str:
    line = f"{name}: {value}\n"
    changed, count = re.subn(rf"(?im)^{name}:.*\n?", lambda _: line, header)
    return changed if count else re.sub(r"(?<=[^\n])\Z", "\n", header) + line


@lru_cache(maxsize=256)
def read_rule(text: str, locale: str) -> PluralRule:
    rule = _RULE.match(text)
    if not rule:
        raise ValueError("expected nplurals=…; plural=…;")
    form_of = gettext.c2py(rule["expression"].strip())
    indexes = {number: form_of(number) for number in SAMPLE_NUMBERS}
    count = int(rule["count"])
    if not set(indexes.values()) <= set(range(count)):
        raise ValueError(f"it picks a form beyond the {count} that it declares")
    categories = plural_forms(locale)
    forms: dict[str, Numbers] = {}
    for index in range(count):
        numbers = tuple(number for number in SAMPLE_NUMBERS if indexes[number] == index)
        shared = {name: len(set(numbers) & set(own)) for name, own in categories.items()}
        category = max(reversed(shared), key=shared.__getitem__)
        forms[str(index) if category in forms else category] = numbers
    return PluralRule(text, forms)
