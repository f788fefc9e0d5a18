"""Which library reads a catalog: by L10N.md, the file's texts and the project's dependencies."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from dragoman.formats.libraries import GETTEXT_LIBRARIES, ICU_LIBRARIES, LIBRARIES, SLANG
from dragoman.formats.syntaxes import vue
from dragoman.formats.syntaxes.access_keys import AccessKey, access_key_in
from dragoman.formats.syntaxes.icu.parser import shows_icu
from dragoman.formats.syntaxes.mediawiki import shows_mediawiki
from dragoman.formats.syntaxes.printf import GO
from dragoman.formats.syntaxes.ranges import has_ranges
from dragoman.formats.syntaxes.registry import COMMON_SYNTAX, guess_syntax, placeholder_texts
from dragoman.formats.syntaxes.sigils import DOLLAR_NAME, DRUPAL, UNDERSCORES
from dragoman.formats.syntaxes.styles import styles_in
from dragoman.formats.syntaxes.symfony import COUNT, SYMFONY_PLURALS, shows_symfony
from dragoman.model.items import CatalogSettings

# vue-i18n, of a version that is not known.
_ANY_VUE = "any-vue-i18n"
_DETECTED = {**LIBRARIES, _ANY_VUE: vue.ANY_VUE.name, SLANG: "rich shell link"}
# An app may fill in placeholders of its own, after its library has. These would be misread.
_NEVER_BESIDE = {*COMMON_SYNTAX.split(), "link", "laravel", "ruby", "template"}
_LEAST_NAMES = 3

_LITERAL = re.compile(r"\{'[@|{}$%]'\}")
_SINGLE_BRACES = re.compile(r"(?<![{%$])\{ ?\w+ ?\}")
_FOREIGN_BRACES = re.compile(r"\{\{|%\{")
_DART_VARIABLE = re.compile(r"\$\{?[A-Za-z_]")
_BARE_AT = re.compile(r"(?<!')@(?![:.'])")


@dataclass(frozen=True)
class FileSyntax:
    """What holds for all texts of one source catalog."""

    # Empty where it is not known, and each text is judged alone.
    library: str = ""
    is_declared: bool = False
    access_key: AccessKey | None = None
    # Those that only the whole file shows.
    further: tuple[str, ...] = ()

    @property
    def is_icu(self) -> bool:
        return self.library in ICU_LIBRARIES

    def of(self, text: str) -> str:
        """A value for `Phrase.syntax`. For ICU, a caller decides what is a message and what not."""
        syntax = guess_syntax(text)
        if self.is_declared:
            syntax = LIBRARIES[self.library]
        elif self.library == "symfony":
            # It replaces whatever an app passes to it, so any placeholder may be one.
            syntax += f" {SYMFONY_PLURALS.name}" if "|" in text or COUNT in text else ""
        elif self.library and not self.is_icu:
            others = (name for name in syntax.split() if name not in _NEVER_BESIDE)
            syntax = " ".join([_DETECTED[self.library], *others])
        return self.with_further(syntax, text)

    def with_further(self, syntax: str, text: str) -> str:
        """With what the rest of the file shows this text to have, an access key included."""
        for name in self.further:
            if name not in syntax.split() and placeholder_texts(name, text):
                syntax += f" {name}"
        key = self.access_key
        return f"{syntax} {key.name}" if key and key.is_in(text) else syntax


def file_syntax(settings: CatalogSettings, texts: Sequence[str], known: str = "") -> FileSyntax:
    """`known` is the library that the file's layout shows."""
    # The placeholders of these show in each text.
    installed = [each for each in settings.libraries if each not in GETTEXT_LIBRARIES]
    library = settings.syntax or known or _detect(installed, texts)
    access_key = None if library in ("plain", "rst") else access_key_in(texts)
    further = tuple(_further_syntaxes(texts)) if library in ("", "i18next") else ()
    return FileSyntax(library, bool(settings.syntax), access_key, further)


def _further_syntaxes(texts: Sequence[str]) -> Iterator[str]:
    if _shows_underscores(texts):
        yield UNDERSCORES.name
    if _shows_drupal(texts):
        yield DRUPAL.name
    if _shows_dollar_names(texts):
        yield DOLLAR_NAME.name
    if any("[" in text and re.search(GO.sign, text) for text in texts):
        yield GO.name
    yield from (style.name for style in styles_in(texts))


def _shows_underscores(texts: Sequence[str]) -> bool:
    """Bold text would have a capital or several words now and then."""
    marked = [text for text in texts if "__" in text]
    names = {name for text in marked for name in re.findall(UNDERSCORES.placeholder, text)}
    others = sum("__" in re.sub(UNDERSCORES.placeholder, "", text) for text in marked)
    return len(names) >= _LEAST_NAMES and 10 * others <= len(marked)


def _shows_dollar_names(texts: Sequence[str]) -> bool:
    marked = (text for text in texts if "$" in text)
    names = {name for text in marked for name in re.findall(DOLLAR_NAME.placeholder, text)}
    return len(names) >= _LEAST_NAMES


def _shows_drupal(texts: Sequence[str]) -> bool:
    """By the name that its plurals have for their number, or by several names of both kinds."""
    marked = (text for text in texts if "@" in text or "%" in text)
    names = {name for text in marked for name in re.findall(DRUPAL.placeholder, text)}
    kinds = Counter(name[0] for name in names if len(name) > 4)
    return "@count" in names or min(kinds["@"], kinds["%"]) >= _LEAST_NAMES


def _detect(installed: Sequence[str], texts: Sequence[str]) -> str:
    """A project may have several libraries, and files that none of them reads."""
    if SLANG in installed and any(map(_DART_VARIABLE.search, texts)):
        return SLANG
    braced = [text for text in texts if "{" in text]
    barred = [text for text in texts if "|" in text]
    if any(map(shows_icu, braced)):
        return "formatjs" if "formatjs" in installed else "icu"
    if any(map(shows_mediawiki, [*braced, *barred])):
        return "mediawiki"
    if "typesafe-i18n" in installed:
        return "typesafe-i18n"
    if any(map(_LITERAL.search, braced)):
        return "vue-i18n"
    if any(map(shows_symfony, barred)) or list(installed) == ["symfony"]:
        return "symfony"
    if any(":count" in text or (has_ranges(text) and "|[" in text) for text in barred):
        return "laravel"
    single = sum(bool(_SINGLE_BRACES.search(text)) for text in braced)
    if sum(bool(_FOREIGN_BRACES.search(text)) for text in braced) > single:
        return ""
    if "laravel" in installed and sum("laravel" in guess_syntax(t) for t in texts) >= single:
        return "laravel"
    others = [each for each in installed if each not in ("laravel", "symfony", SLANG)]
    return _with_single_braces(others, texts)


def _with_single_braces(installed: Sequence[str], texts: Sequence[str]) -> str:
    shows_vue = any(
        ("|" in text and _SINGLE_BRACES.search(text))
        or ("@" in text and re.search(vue.LINK.sign, text))
        for text in texts
    )
    vues = [each for each in installed if each.startswith("vue")]
    library = next(iter(vues if shows_vue and vues else installed), "")
    # Version 9 could not read this file, so something else may.
    if library == "vue-i18n" and any("@" in text and _BARE_AT.search(text) for text in texts):
        return _ANY_VUE
    return library or (_ANY_VUE if shows_vue else "")
