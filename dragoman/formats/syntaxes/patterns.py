"""The choice of a pattern for a text."""

import re
from collections.abc import Mapping

from dragoman.formats.plurals import Numbers, can_stand_for
from dragoman.formats.syntaxes.bar_plural import bar_plural
from dragoman.formats.syntaxes.dates import DATE, has_local_order, is_date_pattern, shows_strftime
from dragoman.formats.syntaxes.icu.parser import shows_icu
from dragoman.formats.syntaxes.icu.syntax import ICU
from dragoman.formats.syntaxes.phrases import (
    arranged_phrase,
    has_prose,
    identities,
    make_form,
    make_phrase,
)
from dragoman.formats.syntaxes.plain import PlainPattern, UncheckedPattern
from dragoman.formats.syntaxes.printf import STRFTIME
from dragoman.formats.syntaxes.registry import guess_syntax, needed_forms, syntaxes_in
from dragoman.formats.syntaxes.syntax import MessagePattern
from dragoman.model.items import Item
from dragoman.model.units import Phrase


def make_pattern(item: Item, text: str, syntax: str, note: str) -> MessagePattern:
    """With "" for `syntax`, the text's looks decide. Raises `MessageSyntaxError`."""
    if pattern := date_pattern(text, note):
        return pattern
    syntax = syntax or (ICU.name if shows_icu(text) else guess_syntax(text))
    parsed = (each.parse(item, text, note) for each in syntaxes_in(syntax).values())
    return next(filter(None, parsed), None) or unparsed_pattern(item, text, syntax, note)


def unparsed_pattern(item: Item, text: str, syntax: str, note: str) -> MessagePattern:
    """For a text that is no ICU message."""
    for each in syntaxes_in(syntax).values():
        if arranged := each.arrange(item, text):
            return plain_pattern(arranged_phrase(text, arranged, syntax, note))
    return bar_plural(item, text, syntax, note) or plain_pattern(make_phrase(text, syntax, note))


def plain_pattern(phrase: Phrase) -> PlainPattern:
    return PlainPattern(phrase, is_copied=not has_prose(phrase))


def date_pattern(text: str, note: str) -> UncheckedPattern | None:
    """It is copied, unless it has words. A person may use whichever fields the language needs."""
    if shows_strftime(text) and not re.search(r"[{<]|%(?:\d\$)?s|%\(", text):
        phrase = make_phrase(text, STRFTIME.name, note)
        is_sent = has_prose(phrase) or has_local_order(text)
        return UncheckedPattern(text, (phrase,) if is_sent else ())
    if not is_date_pattern(text):
        return None
    has_words = "'" in text or "[" in text
    return UncheckedPattern(text, (make_phrase(text, DATE.name, note),) if has_words else ())


def numbered_form(
    singular: str, plural: str, syntax: str, note: str, numbers: Numbers
) -> PlainPattern:
    """One form of a plural whose source has just two."""
    shows_all = identities(syntax, singular) >= identities(syntax, plural)
    is_singular = 1 in numbers and 2 not in numbers and can_stand_for((1,), numbers, shows_all)
    return plain_pattern(
        make_form(singular if is_singular else plural, syntax, note, numbers, plural)
    )


def plural_pattern(
    item: Item,
    forms: Mapping[str, str],
    category: str,
    syntax: str,
    note: str,
    ordinal: bool = False,
) -> tuple[str, PlainPattern]:
    """One form of a plural, and the category of the source's form that it is made from."""
    # In a language without the category, `zero` is still used for 0, and by Rails `one` for 1.
    exact = (1,) if category == "one" else (0,)
    numbers = needed_forms(syntax, item.locale, ordinal).get(category, exact)
    own = needed_forms(syntax, item.source_locale, ordinal).get(category, exact)
    base = category if category in forms else "other"
    shows_all = identities(syntax, forms[base]) >= identities(syntax, forms["other"])
    if not can_stand_for(own, numbers, shows_all):
        base = "other"
    phrase = make_form(forms[base], syntax, note, numbers, forms["other"], ordinal)
    return base, plain_pattern(phrase)
