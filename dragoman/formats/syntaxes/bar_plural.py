"""A plural between bars whose library picks the form by the language's own rule."""

from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import dataclass, replace

from dragoman.formats.plurals import Numbers, can_stand_for, describe_form
from dragoman.formats.syntaxes import symfony
from dragoman.formats.syntaxes.bars import POLYGLOT_BARS, bars_in, split_parts
from dragoman.formats.syntaxes.form_rules import polyglot_forms, symfony_forms
from dragoman.formats.syntaxes.phrases import arranged_phrase, identities, make_phrase
from dragoman.formats.syntaxes.plain import PlainPattern
from dragoman.formats.syntaxes.ranges import SYMFONY_RANGE, has_ranges, without_ranges
from dragoman.formats.syntaxes.registry import is_guessed, syntaxes_in
from dragoman.formats.syntaxes.syntax import Arranged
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
            # A single bar may be meant.
            yield Finding("plural", message, is_error=strict or any("||" in one for one in parts))
        if has_ranges(value) or (len(parts) == 1 and not has_ranges(self.phrase.text)):
            return
        needed = sum(bool(numbers) and numbers[0] < 1000 for numbers in self.forms)
        if 1 < len(parts) < needed:
            message = f"it has {len(parts)} forms between bars, where the language needs {needed}"
            yield Finding("plural", message, is_error=False)
        elif needed == 1 and identities(bare.syntax, parts[0]) < identities(bare.syntax, value):
            message = "its first part is shown for every number, and lacks the count"
            yield Finding("plural", message, is_error=False)


@dataclass(frozen=True)
class SymfonyPlural(BarPlural):
    # Those that the source has a part for.
    numbers: Set[int] = frozenset()

    def check(self, value: str, locale: str, strict: bool) -> Iterator[Finding]:
        bare = replace(self.phrase, text=without_ranges(self.phrase.text, SYMFONY_RANGE))
        yield from PlainPattern(bare).check(without_ranges(value, SYMFONY_RANGE), locale, strict)
        if lacking := self.numbers - symfony.served_numbers(value, self.forms):
            yield Finding("plural", f"it has no part for {min(lacking)}, so Symfony would throw")


def bar_plural(item: Item, text: str, syntax: str, note: str) -> BarPlural | None:
    """None for any other text, such as "Help | Acme"."""
    if "|" not in text:
        return None
    # No other library has four bars, so Polyglot needs no name in L10N.md.
    if bars_in(text) == POLYGLOT_BARS and is_guessed(syntax):
        return _polyglot_plural(item, text, syntax, note)
    if symfony.SYMFONY_PLURALS.name in syntaxes_in(syntax):
        return _symfony_plural(item, text, syntax, note)
    rule = next(filter(None, (each.bar_forms for each in syntaxes_in(syntax).values())), None)
    if rule is None:
        return None
    if has_ranges(text):
        return BarPlural(make_phrase(text, syntax, note), rule(item.locale))
    parts = split_parts(text)
    if not _are_forms(parts):
        return None
    return BarPlural(_phrase(item, text, syntax, note, rule, parts), rule(item.locale))


def _polyglot_plural(item: Item, text: str, syntax: str, note: str) -> BarPlural | None:
    parts = split_parts(text, POLYGLOT_BARS)
    if not all(map(str.strip, parts)):
        return None
    between = f" {POLYGLOT_BARS} " if f" {POLYGLOT_BARS} " in text else POLYGLOT_BARS
    phrase = _phrase(item, text, syntax, note, polyglot_forms, parts, between=between)
    return BarPlural(phrase, polyglot_forms(item.locale), POLYGLOT_BARS)


def _symfony_plural(item: Item, text: str, syntax: str, note: str) -> BarPlural | None:
    parts = split_parts(text)
    ranged = [part for part in parts if symfony.range_of(part)]
    plain = [part for part in parts if not symfony.range_of(part)]
    # "Apple|Apples" is one even without its count, but not "Yes|No".
    is_counted = symfony.COUNT in text or parts[0][:3] == parts[-1][:3]
    if not (ranged or (is_counted and _are_forms(parts))) or not all(map(str.strip, parts)):
        return None
    if plain:
        phrase = _phrase(item, text, syntax, note, symfony_forms, plain, ranged)
    else:
        phrase = make_phrase(text, syntax, note)
    numbers = symfony.served_numbers(text, symfony_forms(item.source_locale))
    return SymfonyPlural(phrase, symfony_forms(item.locale), numbers=frozenset(numbers))


def _are_forms(parts: list[str]) -> bool:
    is_spaced = any(part != part.strip() for part in parts)
    return all(map(str.strip, parts)) and (not is_spaced or "count" in "|".join(parts))


def _phrase(
    item: Item,
    text: str,
    syntax: str,
    note: str,
    rule: Callable[[str], Sequence[Numbers]],
    parts: list[str],
    first: Sequence[str] = (),
    between: str = "|",
) -> Phrase:
    """With those in `first` as they are, and then one of `parts` for each form of the locale."""
    forms, own = rule(item.locale), rule(item.source_locale)
    made = [*first, *(_source_part(parts, own, numbers, syntax).strip() for numbers in forms)]
    uses = [f"Part {n}: {describe_form(each)}" for n, each in enumerate(forms, len(first) + 1)]
    advice = " ".join(uses) if len(made) > 1 else describe_form(forms[0])
    return arranged_phrase(text, Arranged(between.join(made), advice), syntax, note)


def _source_part(parts: list[str], own: Sequence[Numbers], numbers: Numbers, syntax: str) -> str:
    """The part to translate for these numbers. "One file" will not do where they include 21."""
    general = parts[min(len(own), len(parts)) - 1] if len(own) > 1 else parts[-1]
    if 1 in numbers and 2 not in numbers and 1 in own[0]:
        shows_all = identities(syntax, parts[0]) >= identities(syntax, general)
        if can_stand_for(own[0], numbers, shows_all):
            return parts[0]
    return general
