"""Plural rules of libraries that number their forms, and do not follow CLDR."""

import gettext
from functools import cache

from dragoman.formats.libraries import ANGULAR_GETTEXT
from dragoman.formats.plurals import SAMPLE_NUMBERS, Numbers, plural_forms
from dragoman.model.locales import language_of, locale_key

_TWO = "n != 1"
_FEW = "n%10 >= 2 && n%10 <= 4 && (n%100 < 10 || n%100 >= 20)"
_RUSSIAN = f"n%10 == 1 && n%100 != 11 ? 0 : {_FEW} ? 1 : 2"
_POLISH = f"n == 1 ? 0 : {_FEW} ? 1 : 2"
_SHARED = {
    "ar": "n < 3 ? n : n%100 >= 3 && n%100 <= 10 ? 3 : n%100 >= 11 ? 4 : 5",
    "be bs hr ru sr uk": _RUSSIAN,
    "cs sk": "n == 1 ? 0 : n >= 2 && n <= 4 ? 1 : 2",
    "lt": "n%10 == 1 && n%100 != 11 ? 0 : n%10 >= 2 && (n%100 < 10 || n%100 >= 20) ? 1 : 2",
    "mt": "n == 1 ? 0 : n == 0 || n%100 > 1 && n%100 < 11 ? 1 : n%100 > 10 && n%100 < 20 ? 2 : 3",
    "pl": _POLISH,
    "ro": "n == 1 ? 0 : n == 0 || n%100 > 0 && n%100 < 20 ? 1 : 2",
}
# A language that Laravel does not know always gets the first form.
_LARAVEL = {
    **_SHARED,
    "af bg bn ca da de el en eo es et eu fa fi fo fur fy gl gu ha he hu is it ku lb ml mn mr": _TWO,
    "nah nb ne nl nn no om or pa pap ps pt so sq sv sw ta te tk ur zu": _TWO,
    "am bh fil fr gun hi hy ln mg nso ti wa xbr": "n > 1",
    "cy": "n == 1 ? 0 : n == 2 ? 1 : n == 8 || n == 11 ? 2 : 3",
    "ga": "n == 1 ? 0 : n == 2 ? 1 : 2",
    "lv": "n == 0 ? 0 : n%10 == 1 && n%100 != 11 ? 1 : 2",
    "mk": "n%10 != 1",
    "sl": "n%100 == 1 ? 0 : n%100 == 2 ? 1 : n%100 == 3 || n%100 == 4 ? 2 : 3",
}
_SYMFONY = {**_LARAVEL, "oc": _TWO, "sh": _RUSSIAN}
# Any other language has `key` and `key_plural`.
_I18NEXT = {
    **_SHARED,
    "ay bo cgg fa ht id ja jbo ka km ko ky lo ms sah su th tt ug vi wo zh": "0",
    "cnr dz": _RUSSIAN,
    "csb": _POLISH,
    "cy": "n == 1 ? 0 : n == 2 ? 1 : n != 8 && n != 11 ? 2 : 3",
    "ga": "n == 1 ? 0 : n == 2 ? 1 : n < 7 ? 2 : n < 11 ? 3 : 4",
    "gd": "n == 1 || n == 11 ? 0 : n == 2 || n == 12 ? 1 : n > 2 && n < 20 ? 2 : 3",
    "he iw": "n == 1 ? 0 : n == 2 ? 1 : n > 10 && n%10 == 0 ? 2 : 3",
    "jv": "n != 0",
    "kw": "n == 1 ? 0 : n == 2 ? 1 : n == 3 ? 2 : 3",
    "lv": "n%10 == 1 && n%100 != 11 ? 0 : n != 0 ? 1 : 2",
    "mnk": "n < 2 ? n : 2",
    "sl": "n%100 == 1 ? 1 : n%100 == 2 ? 2 : n%100 == 3 || n%100 == 4 ? 3 : 0",
}
# Any other language has the two forms of English.
_QT = {
    **_SHARED,
    "bi bo dz fa fj gn hu id ja jv ko ms my na om su th tr tt vi yo za zh": "0",
    "br fil fr hy ti tl wa": "n > 1",
    "cy": "n < 2 ? n : n <= 5 ? 2 : n == 6 ? 3 : 4",
    "dv ga gv ik iu mi sa se sm": "n == 1 ? 0 : n == 2 ? 1 : 2",
    "gd": _I18NEXT["gd"],
    "is": "n%10 != 1 || n%100 == 11",
    "lv": _I18NEXT["lv"],
    "mk": "n%10 == 1 ? 0 : n%10 == 2 ? 1 : 2",
    "sl": _LARAVEL["sl"],
}
# Any other language has the two forms of English.
_POLYGLOT = {
    **{codes: _SHARED[codes] for codes in ("ar", "cs sk", "lt", "pl")},
    "fr tl pt-br": "n > 1",
    "hr ru uk ua bs-Latn-BA bs-Cyrl-BA sr-RS": _RUSSIAN,
    "id ja ko lo ms th zh": "0",
    "is mk": _QT["is"],
    "ro": "n == 1 ? 0 : n == 0 || n%100 > 1 && n%100 < 20 ? 1 : 2",
    "sl-SL": _LARAVEL["sl"],
}
_SMART_FORMAT = {
    **_SHARED,
    "br cy": "n < 4 ? n : n == 6 ? 4 : 5",
    "ga iu ksh kw se sma smj smn sms": _LARAVEL["ga"],
    "lv": _LARAVEL["lv"],
    "sl": _LARAVEL["sl"],
}
# Any other language has the two forms of English.
_VUE_GETTEXT = {
    **_SHARED,
    "ay bo cgg dz fa id ja jbo ka kk km ko ky lo ms my sah su th tt ug vi wo zh": "0",
    "ach ak am arn br fil fr gun ln mfe mg mi oc pt_BR tg ti tr uz wa": "n > 1",
    **{code: _I18NEXT[code] for code in ("csb", "cy", "gd", "jv", "kw", "lv", "mnk")},
    "ga": "n == 1 ? 0 : n == 2 ? 1 : n > 2 && n < 7 ? 2 : n > 6 && n < 11 ? 3 : 4",
    "is": _QT["is"],
    "mk": _LARAVEL["mk"],
    "sl": _LARAVEL["sl"],
}
_ANGULAR_GETTEXT = {**_VUE_GETTEXT, "csb": _TWO, "ga": _I18NEXT["ga"], "sl": _I18NEXT["sl"]}


def compiled_rule(library: str, code: str) -> str:
    """As `Plural-Forms` would state it. To vue-gettext, `zh-CN` is a language that it lacks."""
    rules = _VUE_GETTEXT
    if library == ANGULAR_GETTEXT:
        rules, code = _ANGULAR_GETTEXT, code.replace("-", "_")
    language = code if code == "pt_BR" else code.partition("_")[0]
    rule = next((rule for codes, rule in rules.items() if language in codes.split()), _TWO)
    return f"nplurals={len(_forms(rule))}; plural=({rule});"


def numerus_forms(locale: str) -> tuple[Numbers, ...]:
    """Qt takes Portuguese without a country for Brazil's, where 0 is singular."""
    is_brazilian = locale_key(locale) in ("pt", "pt-br")
    return _forms("n > 1" if is_brazilian else _rule(_QT, locale) or _TWO)


def laravel_forms(locale: str) -> tuple[Numbers, ...]:
    return _forms(_rule(_LARAVEL, locale) or "0")


def symfony_forms(locale: str) -> tuple[Numbers, ...]:
    return _forms(_symfony_rule(locale))


def symfony_rule(locale: str) -> str:
    """As gettext's `Plural-Forms` would state it."""
    return f"nplurals={len(symfony_forms(locale))}; plural=({_symfony_rule(locale)});"


def _symfony_rule(locale: str) -> str:
    return "n > 1" if locale_key(locale) == "pt-br" else _rule(_SYMFONY, locale) or "0"


def polyglot_forms(locale: str) -> tuple[Numbers, ...]:
    """It knows some languages only with a region, and in one spelling."""
    exact = (rule for codes, rule in _POLYGLOT.items() if locale in codes.split())
    return _forms(next(exact, None) or _rule(_POLYGLOT, locale) or _TWO)


def smart_format_forms(locale: str) -> tuple[Numbers, ...]:
    """Empty for a language that the two parts of an English plural serve."""
    rule = _rule(_SMART_FORMAT, locale)
    return _forms(rule) if rule else ()


def docusaurus_forms(locale: str) -> tuple[Numbers, ...]:
    return tuple(plural_forms(locale).values())


def numbered_i18next_forms(locale: str) -> tuple[Numbers, ...]:
    """Those of `key_0` onwards, in i18next's old format. Empty where it reads `key_plural`."""
    rule = _rule(_I18NEXT, locale)
    return _forms(rule) if rule else ()


def _rule(rules: dict[str, str], locale: str) -> str | None:
    language = language_of(locale)
    return next((rule for codes, rule in rules.items() if language in codes.split()), None)


@cache
def _forms(rule: str) -> tuple[Numbers, ...]:
    form_of = gettext.c2py(rule)
    count = max(map(form_of, SAMPLE_NUMBERS)) + 1
    return tuple(tuple(n for n in SAMPLE_NUMBERS if form_of(n) == i) for i in range(count))
