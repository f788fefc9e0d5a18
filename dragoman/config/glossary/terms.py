"""What a term may be, and how the terms that a project stores are spelled."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence

from dragoman.config.glossary.headings import locale_named, serves
from dragoman.model.items import Term
from dragoman.model.locales import hyphenated, same_locale

TERM_LIMIT = 250

# Terms by locale.
Glossary = dict[str, tuple[Term, ...]]
# The same by row: for each source term, its translations by locale.
GlossaryRows = dict[str, dict[str, str]]


def normal_term(text: str) -> str:
    """`ValueError` says why the text cannot be a term."""
    term = " ".join(unicodedata.normalize("NFC", text).split())
    if len(term) > TERM_LIMIT:
        raise ValueError(f"a term may have at most {TERM_LIMIT} characters")
    if re.search("[\x00-\x1f\x7f-\x9f\ud800-\udfff]", term):
        raise ValueError("a term holds a control character")
    return term


def standard_code(locale: str) -> str:
    """One spelling for each locale, such as `pt-BR`. `ValueError` for an unknown one."""
    code = locale_named(locale)
    if code is None:
        raise ValueError(f"{locale!r} is not a locale such as de or pt-BR")
    return hyphenated(code)


def by_locale(entries: Mapping[str, Mapping[str, str]]) -> Glossary:
    terms: defaultdict[str, list[Term]] = defaultdict(list)
    for source, translations in entries.items():
        for locale, target in translations.items():
            terms[locale].append(Term(source, target))
    return {locale: tuple(terms[locale]) for locale in sorted(terms)}


def by_source(glossary: Glossary) -> GlossaryRows:
    entries: GlossaryRows = {}
    for locale, terms in glossary.items():
        code = standard_code(locale)
        for term in terms:
            entries.setdefault(term.source, {})[code] = term.target
    return entries


def terms_for(glossary: Mapping[str, Sequence[Term]], locale: str) -> tuple[Term, ...]:
    """A locale's own terms, over those of its language: `de` also serves `de-AT`."""
    serving = [code for code in glossary if serves(code, locale)]
    # The most specific column comes last, and wins.
    serving.sort(key=lambda code: (same_locale(code, locale), len(code)))
    terms = {term.source: term for code in serving for term in glossary[code]}
    return tuple(terms[source] for source in sorted(terms))
