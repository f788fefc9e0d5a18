"""A gettext source: what a model is told about each entry, and the syntax of its text."""

import re
from collections.abc import Hashable
from dataclasses import replace
from functools import lru_cache

from dragoman.formats.base import KeyNames
from dragoman.formats.catalog import Key
from dragoman.formats.gettext.po_file import MessageId, PoEntry, PoFile
from dragoman.formats.libraries import ICU_LIBRARIES
from dragoman.formats.plurals import Numbers, can_stand_for
from dragoman.formats.syntaxes.file_syntax import file_syntax
from dragoman.formats.syntaxes.icu.checks import Dialect
from dragoman.formats.syntaxes.icu.parser import shows_icu
from dragoman.formats.syntaxes.icu.pattern import IcuPattern
from dragoman.formats.syntaxes.lengths import limit_in
from dragoman.formats.syntaxes.patterns import date_pattern
from dragoman.formats.syntaxes.phrases import identities, make_form, make_phrase
from dragoman.formats.syntaxes.plain import PlainPattern, UncheckedPattern
from dragoman.formats.syntaxes.printf import argument_number
from dragoman.formats.syntaxes.registry import guess_syntax, is_guessed
from dragoman.formats.syntaxes.rst import shows_rst
from dragoman.formats.syntaxes.syntax import MessagePattern, MessageSyntaxError
from dragoman.model.failures import FailureKind
from dragoman.model.items import CatalogSettings, Item
from dragoman.model.locales import same_locale

_LIKE_C = ("c", "objc", "php", "perl", "javascript", "java-printf", "awk", "lua", "tcl", "go")
_SYNTAX_OF_FLAG = {
    **dict.fromkeys(_LIKE_C, "c"),
    **dict.fromkeys(("python-brace", "csharp", "rust", "c++"), "brace"),
    **dict.fromkeys(("qt", "qt-plural", "kde"), "qt"),
    **dict.fromkeys(("lisp", "scheme"), "lisp"),
    "boost": "boost c",
    "java": "java",
    "python": "python",
    "perl-brace": "named",
    "ruby": "ruby c",
    "elixir": "ruby",
    "sh": "shell",
}
_REFERENCES, _REFERENCE_LENGTH = 2, 80
_PERCENT_SYNTAXES = ("printf", "qt", "symfony")
_RST_REFERENCE = re.compile(r"\.rst\b|:docstring")
# An app's catalog may have a role in a stray help text. A manual has them throughout.
_LEAST_SHARE_OF_ROLES = 0.05


class PoSource:
    def __init__(self, file: PoFile, locale: str, settings: CatalogSettings) -> None:
        self.file = file
        self.language = file.setting("Language")
        # A source-language catalog may have keys for ids, and its text as their translations.
        self.has_text_in_msgstr = same_locale(self.language, locale)
        # Where keys collide, the source's order decides, so that all locales agree.
        self.names = KeyNames()
        for message_id in file.entries:
            self.names.of(message_id, bundle_key(message_id))
        # Keys that do not depend on the locale. Making them is half the cost of a catalog.
        self.shared: dict[Hashable, tuple[Key, MessagePattern]] = {}
        # Likewise, the last part of each `PlainKey`.
        self.details: dict[Hashable, str] = {}
        texts = [self.texts(entry)[0] for entry in file.entries.values()]
        self._is_manual = sum(map(shows_rst, texts)) > _LEAST_SHARE_OF_ROLES * len(texts)
        plurals = (entry.content.msgid_plural for entry in file.entries.values() if entry.is_plural)
        chosen = file_syntax(settings, [*texts, *plurals])
        # What reads a project's JSON says nothing of its gettext catalogs.
        self._chosen = chosen if chosen.is_declared else replace(chosen, library="")

    def syntax_for(self, entry: PoEntry, existing: PoEntry | None, text: str) -> str:
        """Flags come before L10N.md, since msgfmt goes by them."""
        flags = [*entry.content.flags, *(existing.content.flags if existing else ())]
        formats = [flag.removesuffix("-format") for flag in flags if flag.endswith("-format")]
        declared = {_SYNTAX_OF_FLAG[name] for name in formats if name in _SYNTAX_OF_FLAG}
        if self._is_rst(entry, text):
            return " ".join(["rst", *sorted(declared)])
        if self._chosen.library and not declared:
            return self._chosen.of(text)
        syntax = " ".join(sorted(declared)) or _guessed_syntax(text, formats)
        return self._chosen.with_further(syntax, text)

    def _is_rst(self, entry: PoEntry, text: str) -> bool:
        if self._chosen.is_declared:
            return self._chosen.library == "rst"
        places = " ".join(entry.references)
        if shows_rst(text) or _RST_REFERENCE.search(places):
            return True
        return self._is_manual and (not places or ".txt" in places)

    def texts(self, entry: PoEntry) -> list[str]:
        """The singular, and the plural forms if there are any."""
        content = entry.content
        if self.has_text_in_msgstr and all(entry.translations) and not content.fuzzy:
            return entry.translations
        return [content.msgid, content.msgid_plural] if entry.is_plural else [content.msgid]


@lru_cache(maxsize=2)
def read_source(path: str, locale: str, settings: CatalogSettings, data: bytes) -> PoSource:
    """Kept for a moment, since each locale reads the same source."""
    return PoSource(PoFile(FailureKind.SOURCE_READ, path, data), locale, settings)


def bundle_key(message_id: MessageId) -> str:
    """The id, with its context as i18next spells it."""
    context, msgid = message_id
    return msgid if context is None else f"{msgid}_{context}"


def note_for(entry: PoEntry, existing: PoEntry | None) -> str:
    content = entry.content
    context = f"Context: {content.msgctxt}." if content.msgctxt else ""
    comments = [content.comment, content.tcomment, existing.content.tcomment if existing else ""]
    return " ".join(" ".join([context, *dict.fromkeys(comments)]).split())


def references_of(entry: PoEntry) -> tuple[str, ...]:
    """Without line numbers, which tell a translator nothing."""
    files = dict.fromkeys(
        place.rstrip("0123456789").removesuffix(":") for place in entry.references
    )
    return tuple(file[-_REFERENCE_LENGTH:] for file in list(files)[:_REFERENCES] if file)


def max_length(entry: PoEntry, existing: PoEntry | None) -> int | None:
    """From the flag `max-length:20`."""
    flags = [*entry.content.flags, *(existing.content.flags if existing else ())]
    return limit_in(" ".join(flags)) if flags else None


def _guessed_syntax(text: str, formats: list[str]) -> str:
    """By the look of the text, but for what flags such as `no-c-format` deny."""
    denied = {_SYNTAX_OF_FLAG.get(name[3:]) for name in formats if name.startswith("no-")}
    excluded = {
        # Here a colon before a word is more likely a role of reStructuredText.
        "laravel",
        *(_PERCENT_SYNTAXES if denied & {"c", "python"} else ()),
        *(("named", "i18next") if "brace" in denied else ()),
    }
    return " ".join(name for name in guess_syntax(text).split() if name not in excluded)


def singular_pattern(item: Item, text: str, syntax: str, note: str) -> MessagePattern:
    if not text.strip():
        return UncheckedPattern(text)
    if pattern := date_pattern(text, note):
        return pattern
    if (is_guessed(syntax) and shows_icu(text)) or syntax.partition(" ")[0] in ICU_LIBRARIES:
        try:
            return IcuPattern(item, text, note, Dialect())
        except MessageSyntaxError:
            # Java's MessageFormat, say: similar enough to pass for ICU at a glance.
            pass
    return PlainPattern(make_phrase(text, syntax, note))


def form_pattern(
    singular: str, plural: str, syntax: str, note: str, numbers: Numbers
) -> PlainPattern:
    """One plural form, made from the source form that suits its numbers."""
    in_singular, in_plural = identities(syntax, singular), identities(syntax, plural)
    # Python refuses a format that leaves one of its unnamed arguments unused.
    needs_all = "python" in syntax and any(map(argument_number, in_plural))
    # Where a flag names the format, msgfmt compares every form with msgid_plural.
    is_flagged = not is_guessed(syntax)
    fits = in_singular == in_plural if needs_all else in_singular <= in_plural or not is_flagged
    is_singular = 1 in numbers and 2 not in numbers and fits
    if is_singular and can_stand_for((1,), numbers, shows_all=in_singular == in_plural):
        phrase = make_form(singular, syntax, note, numbers, plural)
    else:
        phrase = make_form(plural, syntax, note, numbers, plural)
    return PlainPattern(replace(phrase, optional=()) if needs_all else phrase)
