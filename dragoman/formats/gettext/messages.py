"""What a model is told about a gettext entry, and by which rules its reply is checked."""

from dataclasses import replace

from dragoman.formats.gettext.reading import Entry
from dragoman.formats.icu.message import Dialect, IcuMessage
from dragoman.formats.icu.syntax import IcuError, shows_icu
from dragoman.formats.patterns import Pattern, Plain, Unchecked, identities, make_form, make_phrase
from dragoman.formats.placeholders import argument_number, guess_syntax, is_guessed
from dragoman.formats.plurals import Numbers, can_stand_for
from dragoman.model.items import Item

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
_PERCENT_SYNTAXES = ("printf", "qt", "symfony")


def note_for(entry: Entry, twin: Entry | None) -> str:
    content = entry.content
    context = f"Context: {content.msgctxt}." if content.msgctxt else ""
    comments = [content.comment, content.tcomment, twin.content.tcomment if twin else ""]
    return " ".join(" ".join([context, *dict.fromkeys(comments)]).split())


def syntax_for(entry: Entry, twin: Entry | None, text: str) -> str:
    """By the entry's flags where they name a format, and else by the look of its text."""
    flags = [*entry.content.flags, *(twin.content.flags if twin else ())]
    formats = [flag.removesuffix("-format") for flag in flags if flag.endswith("-format")]
    if declared := {_SYNTAX_OF_FLAG[name] for name in formats if name in _SYNTAX_OF_FLAG}:
        return " ".join(sorted(declared))
    denied = {_SYNTAX_OF_FLAG.get(name[3:]) for name in formats if name.startswith("no-")}
    excluded = {
        # Here a colon before a word is more likely a role of reStructuredText.
        "laravel",
        *(_PERCENT_SYNTAXES if denied & {"c", "python"} else ()),
        *(("named", "i18next") if "brace" in denied else ()),
    }
    return " ".join(name for name in guess_syntax(text).split() if name not in excluded)


def singular_pattern(item: Item, text: str, syntax: str, note: str) -> Pattern:
    if not text.strip():
        return Unchecked(text)
    if is_guessed(syntax) and shows_icu(text):
        try:
            return IcuMessage(item, text, note, Dialect())
        except IcuError:
            # Java's MessageFormat, say: similar enough to pass for ICU at a glance.
            pass
    return Plain(make_phrase(text, syntax, note))


def form_pattern(singular: str, plural: str, syntax: str, note: str, numbers: Numbers) -> Plain:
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
    return Plain(replace(phrase, optional=()) if needs_all else phrase)
