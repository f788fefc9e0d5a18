"""A Fluent pattern as one unit: its variants are the phrases, and code writes the selectors."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from fluent.syntax import ast

from dragoman.formats.fluent.checks import count_of, key_of, pattern_faults, variables
from dragoman.formats.fluent.parsing import parse_pattern, span_of
from dragoman.formats.plurals import CATEGORIES, can_stand_for, describe_form, plural_forms
from dragoman.formats.syntaxes.fluent import FLUENT, PLACEABLE
from dragoman.formats.syntaxes.phrases import has_prose, identities, make_phrase
from dragoman.formats.syntaxes.syntax import MessageSyntaxError
from dragoman.model.failures import Finding
from dragoman.model.items import Item
from dragoman.model.units import Phrase

_CONTEXT_LENGTH = 600
_MAX_BRANCHES = 2000
_LINE_BREAK = re.compile(r"(?<!\s)\s*\n\s*")
_VARIANT_INDENT = " " * 8


@dataclass
class _Body:
    """The pattern or one of its variants."""

    text: str
    has_phrase: bool = False
    # By the placeable that stands for each in the text, a selector and its variants by label.
    selects: dict[str, tuple[str, dict[str, "_Body"]]] = field(default_factory=dict)


class FluentPattern:
    def __init__(self, item: Item, source: str, note: str) -> None:
        self._item, self._source = item, source
        self._phrases: list[Phrase] = []
        self._branches = 0
        self.fits_every_locale = True
        if "->" in source or "\n" in source:
            pattern, self._resource = parse_pattern(source)
            if any(map(_select_in, pattern.elements)):
                note += f" Translate only this part of the message: {source[:_CONTEXT_LENGTH]}"
            self._body = self._plan(pattern, note, set())
        else:
            self._body = self._with_phrase(_Body(source), note, set())
        self.phrases = tuple(self._phrases)

    def compose(self, translations: Sequence[str]) -> str:
        if self.fits_every_locale and [*translations] == [each.text for each in self.phrases]:
            return self._source
        return self._render(self._body, iter(translations))

    def check(self, value: str, locale: str, strict: bool) -> Iterator[Finding]:
        return pattern_faults(self._source, value, locale, strict)

    def _plan(self, pattern: ast.Pattern, note: str, optional: set[str]) -> _Body:
        self._branches += 1
        if self._branches > _MAX_BRANCHES:
            raise MessageSyntaxError(f"it needs more than the limit of {_MAX_BRANCHES} branches")
        text, selects = self._spell(pattern)
        aside = "".join(f" {name} stands for words translated separately." for name in selects)
        body = self._with_phrase(_Body(text), note + aside, optional)
        for stand_in, select in selects.items():
            body.selects[stand_in] = self._raw(select.selector), self._plan_select(select, note)
        return body

    def _with_phrase(self, body: _Body, note: str, optional: set[str]) -> _Body:
        phrase = make_phrase(body.text, FLUENT.name, note)
        if has_prose(phrase):
            extra = optional - identities(FLUENT.name, body.text)
            self._phrases.append(replace(phrase, optional=tuple(sorted(extra))))
            body.has_phrase = True
        return body

    def _spell(self, pattern: ast.Pattern) -> tuple[str, dict[str, ast.SelectExpression]]:
        """As a model sees it, where a select expression looks like a simple placeable."""
        pieces, selects = [], dict[str, ast.SelectExpression]()
        for element in pattern.elements:
            if isinstance(element, ast.TextElement):
                pieces.append(element.value)
            elif select := _select_in(element):
                pieces.append(f"{{ $choice-{len(selects) + 1} }}")
                selects[pieces[-1]] = select
            else:
                pieces.append(self._raw(element))
        return "".join(pieces), selects

    def _raw(self, node: ast.SyntaxNode) -> str:
        return _LINE_BREAK.sub(" ", self._resource[slice(*span_of(node))]).strip()

    def _plan_select(self, select: ast.SelectExpression, note: str) -> dict[str, _Body]:
        count = count_of(select)
        if count is None:
            return {
                _label(key_of(variant), variant.default): self._plan(
                    variant.value,
                    f"For {self._raw(select.selector)} = {key_of(variant)}. {note}",
                    set(),
                )
                for variant in select.variants
            }
        self.fits_every_locale = False
        given = {key_of(variant): variant.value for variant in select.variants}
        other = given.get("other") or next(v.value for v in select.variants if v.default)
        available = {f"{{${count.name}}}", *identities(FLUENT.name, self._spell(other)[0])}
        available = {each for each in available if not each.startswith("{$choice-")}
        planned = {
            _label(key, False): self._plan(pattern, f"Form for exactly {key}. {note}", available)
            for key, pattern in given.items()
            if key not in CATEGORIES
        }
        own = plural_forms(self._item.source_locale, count.is_ordinal)
        for category, numbers in plural_forms(self._item.locale, count.is_ordinal).items():
            if category != "other" and numbers and all(str(n) in given for n in numbers):
                continue
            base = given.get(category, other)
            shows_all = variables(base) >= variables(other)
            if not can_stand_for(own.get(category, (0,)), numbers, shows_all):
                base = other
            use = f"{describe_form(numbers, count.is_ordinal)} {note}"
            planned[_label(category, category == "other")] = self._plan(base, use, available)
        return planned

    def _render(self, body: _Body, translations: Iterator[str]) -> str:
        text = next(translations) if body.has_phrase else body.text
        selects = {}
        for stand_in, (selector, variants) in body.selects.items():
            lines = [
                label + re.sub(r"\n(?=.)", f"\n{_VARIANT_INDENT}", self._render(each, translations))
                for label, each in variants.items()
            ]
            selects[stand_in.replace(" ", "")] = "\n".join([f"{{ {selector} ->", *lines, "}"])
        pieces = re.split(f"({PLACEABLE})", text)
        return "".join(
            selects.get("".join(piece.split()), _LINE_BREAK.sub(" ", piece))
            if index % 2
            else _escaped(piece, starts_block=not index and ("\n" in text or bool(selects)))
            for index, piece in enumerate(pieces)
        )


def _escaped(text: str, *, starts_block: bool) -> str:
    """Braces, and what would be syntax or indentation at the start of a line."""
    start = "(?:^|(?<=\n))" if starts_block else "(?<=\n)"
    return re.sub(rf"[{{}}]|{start}(?: +|[\[*.])", r'{"\g<0>"}', text.replace("\r", ""))


def _label(key: str, is_default: bool) -> str:
    return f"   {'*' if is_default else ' '}[{key}] "


def _select_in(element: ast.SyntaxNode) -> ast.SelectExpression | None:
    while isinstance(element, ast.Placeable):
        element = element.expression
    return element if isinstance(element, ast.SelectExpression) else None
