"""A format and a message syntax as a newcomer would add them. Only tests register them.

# A comment
name = "Text"
files = one "#1# file" other "#1# files"
!brand = "Not to be translated"
?name = "An unfinished translation"
"""

import json
import re
from contextlib import contextmanager
from dataclasses import replace

from dragoman.formats import registry as formats_registry
from dragoman.formats.entries import FlatEntry, FlatValue
from dragoman.formats.flat import FlatCatalog
from dragoman.formats.format import Convention, Format, LocaleSpelling
from dragoman.formats.registry import FORMATS
from dragoman.formats.syntaxes import registry as syntaxes_registry
from dragoman.formats.syntaxes.syntax import Syntax

_VALUE = r' (?:(\w+) )?("(?:[^"\\\n]|\\.)*")'
_ENTRY = re.compile(
    rf"(?:# (?P<note>[^\r\n]*)\r?\n)?"
    rf"(?P<body>(?P<mark>[!?]?)(?P<name>[\w/]+) =(?:{_VALUE})+)(?:\r?\n|\Z)"
)


class ToyCatalog(FlatCatalog):
    def parse(self, file, *, is_source):
        position = 0
        while position < len(file.text):
            entry = _ENTRY.match(file.text, position)
            if not entry:
                raise file.error(position, 'expected name = "text"')
            values = re.compile(_VALUE).finditer(file.text, *entry.span("body"))
            yield FlatEntry(
                entry["name"],
                entry.span(),
                entry.span("body"),
                {v[1] or "": FlatValue(json.loads(v[2]), *v.span(2)) for v in values},
                note=entry["note"] or "",
                is_translatable=entry["mark"] != "!",
                is_draft=entry["mark"] == "?",
            )
            position = entry.end()

    def spell_value(self, text, source):
        return json.dumps(text, ensure_ascii=False)

    def spell_body(self, forms, source):
        return " ".join([source.name, "=", *(" ".join(form).strip() for form in forms.items())])


class AllLocales(ToyCatalog):
    """`de/save` is the German for `save`."""

    def parse(self, file, *, is_source):
        for entry in super().parse(file, is_source=is_source):
            locale, _, name = entry.name.rpartition("/")
            if locale == ("" if is_source else self.item.locale):
                yield replace(entry, name=name)

    def spell_body(self, forms, source):
        return f"{self.item.locale}/{super().spell_body(forms, source)}"


class Hashes(Syntax):
    """`#1#` is filled in, `^` must be doubled, and every language has two plural forms."""

    def plural_forms(self, locale, ordinal):
        return {"one": (1,), "other": (0, *range(2, 200))}

    def escape(self, phrase, translation):
        return translation.replace("^", "^^")


HASHES = Hashes("hashes", r"#\d#", "#")
TOY = Format(
    name="Toy",
    extensions=(".toy",),
    reader=f"{__name__}:ToyCatalog",
    syntax="hashes named",
    batch_size=2,
    # As on Android, pt-BR is pt-rBR.
    locale_spelling=LocaleSpelling(
        lambda code: code.replace("-", "-r"), lambda name: name.replace("-r", "-")
    ),
    conventions=(Convention("Toybox", r"texts/(\w+\.toy)", r"texts-{locale}/\1"),),
)


@contextmanager
def registered(*formats):
    """With the toy format and its syntax, and before it these formats."""
    before = list(FORMATS)
    FORMATS[:0] = [*formats, TOY]
    syntaxes_registry.SYNTAXES.append(HASHES)
    _clear_caches()
    try:
        yield
    finally:
        FORMATS[:] = before
        syntaxes_registry.SYNTAXES.remove(HASHES)
        _clear_caches()


def _clear_caches():
    for value in [*vars(formats_registry).values(), *vars(syntaxes_registry).values()]:
        if hasattr(value, "cache_clear"):
            value.cache_clear()
