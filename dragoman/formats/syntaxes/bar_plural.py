"""A plural between bars whose library picks the form by the language's own rule."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from dragoman.formats.plurals import Numbers, can_stand_for, describe_form
from dragoman.formats.syntaxes.bars import POLYGLOT_BARS, bars_in, split_parts
from dragoman.formats.syntaxes.form_rules import polyglot_forms
from dragoman.formats.syntaxes.laravel import has_ranges, without_ranges
from dragoman.formats.syntaxes.phrases import identities, make_phrase
from dragoman.formats.syntaxes.plain import PlainPattern
from dragoman.formats.syntaxes.registry import is_guessed, syntaxes_in
from dragoman.model.failures import Finding
from dragoman.model.items import Item
from dragoman.model.units import Phrase


@dataclass(frozen=True)
class BarPlural:
    """The model gets one text that already has a part for each form of the locale."""

    phrase: Phrase
    forms: Sequence[Numbers]
    bars: str = "|"
    fits_every_locale = False

    @property
    def phrases(self) -> tuple[Phrase, ...]:
        return (self.phrase,)

    def compose(self, translations: Sequence[str]) -> str:
        return PlainPattern(self.phrase).compose(translations)

    def check(self, value: str, locale: str, strict: bool) -> Iterator[Finding]:
        # People choose ranges that suit their language.
        bare = replace(self.phrase, text=without_ranges(self.phrase.text))
        yield from PlainPattern(bare).check(without_ranges(value), locale, strict)
        parts = split_parts(value, self.bars)
        if self.bars == POLYGLOT_BARS and any("|" in part for part in parts):
            message = f"it has a bar that would be shown; forms need {self.bars} between them"
            yield Finding("plural", message, is_error=strict)
        if has_ranges(value) or (len(parts) == 1 and not has_ranges(self.phrase.text)):
            return
        needed = sum(bool(numbers) and numbers[0] < 1000 for numbers in self.forms)
        if 1 < len(parts) < needed:
            message = f"it has {len(parts)} forms between bars, where the language needs {needed}"
            yield Finding("plural", message, is_error=False)
        elif needed == 1 and identities(bare.syntax, parts[0]) < identities(bare.syntax, value):
            message = "its first part is shown for every number, and lacks the count"
            yield Finding("plural", message, is_error=False)


def bar_plural(item: Item, text: str, syntax: str, note: str) -> BarPlural | None:
    """None for any other text, such as "Help | Acme"."""
    if "|" not in text:
        return None
    rules = (each.bar_forms for each in syntaxes_in(syntax).values())
    bars = bars_in(text) if is_guessed(syntax) else "|"
    # No other library has four bars, so Polyglot needs no name in L10N.md.
    is_polyglot = bars == POLYGLOT_BARS
    rule = polyglot_forms if is_polyglot else next(filter(None, rules), None)
    if rule is None:
        return None
    forms, parts = rule(item.locale), split_parts(text, bars)
    if has_ranges(text):
        return BarPlural(make_phrase(text, syntax, note), forms)
    is_spaced = any(part != part.strip() for part in parts)
    if not all(map(str.strip, parts)) or (is_spaced and "count" not in text and not is_polyglot):
        return None
    own = rule(item.source_locale)
    made = [_source_part(parts, own, numbers, syntax).strip() for numbers in forms]
    uses = [f"Part {n}: {describe_form(numbers)}" for n, numbers in enumerate(forms, start=1)]
    advice = " ".join(uses) if len(forms) > 1 else describe_form(forms[0])
    between = f" {bars} " if is_polyglot and is_spaced else bars
    phrase = make_phrase(between.join(made), syntax, f"{note} {advice}".strip())
    optional = identities(syntax, text) - identities(syntax, phrase.text)
    phrase = replace(phrase, optional=tuple(sorted(optional)), made_from=text)
    return BarPlural(phrase, forms, bars)


def _source_part(parts: list[str], own: Sequence[Numbers], numbers: Numbers, syntax: str) -> str:
    """The part to translate for these numbers. "One file" will not do where they include 21."""
    general = parts[min(len(own), len(parts)) - 1] if len(own) > 1 else parts[-1]
    if 1 in numbers and 2 not in numbers and 1 in own[0]:
        shows_all = identities(syntax, parts[0]) >= identities(syntax, general)
        if can_stand_for(own[0], numbers, shows_all):
            return parts[0]
    return general
