"""What is wrong with a whole ICU message, whoever wrote it."""

from collections.abc import Iterator
from dataclasses import replace

from dragoman.formats.plurals import CATEGORIES, can_name_count, plural_forms
from dragoman.formats.syntaxes.icu.parser import Argument, Part, Selector, parse_icu, walk
from dragoman.formats.syntaxes.markup import find_tags
from dragoman.formats.syntaxes.syntax import MessageSyntaxError
from dragoman.model.failures import Finding

FLUTTER_SYNONYMS = {"=0": "zero", "=1": "one", "=2": "two"}


def message_faults(
    source: str, value: str, locale: str, quoting: bool, is_flutter: bool
) -> Iterator[Finding]:
    try:
        found = list(walk(parse_icu(value, quoting)))
    except MessageSyntaxError as error:
        yield Finding("icu-syntax", f"it is not a valid ICU message: {error}")
        return
    wanted = list(walk(parse_icu(source, quoting)))
    yield from _difference("placeholder", _names(wanted), _names(found))
    yield from _difference("markup", _tags(source), _tags(value))
    choices = [part for part in wanted if isinstance(part, Selector)]
    selects = {choice.name: choice for choice in choices if choice.kind == "select"}
    plurals = [choice for choice in choices if choice.kind != "select"]
    counted = {each.name for each in plurals} - {
        each.name for each in plurals if not _shows_count(each, "other")
    }
    for part in found:
        if isinstance(part, Selector) and part.kind == "select":
            yield from _select_faults(selects.get(part.name, part), part)
        elif isinstance(part, Selector) and is_flutter:
            yield from _flutter_plural_faults(part, locale, part.name in counted)
        elif isinstance(part, Selector):
            yield from _plural_faults(part, locale, part.name in counted)


def _select_faults(original: Selector, choice: Selector) -> Iterator[Finding]:
    if lost := original.branches.keys() - choice.branches.keys():
        # A language without genders rightly has fewer branches; a translated selector is dead.
        is_renamed = bool(choice.branches.keys() - original.branches.keys())
        message = f"{choice.name} has no branch for {', '.join(sorted(lost))}"
        yield Finding("select", message, is_error=is_renamed)


def _flutter_plural_faults(choice: Selector, locale: str, needs_count: bool) -> Iterator[Finding]:
    """Of two spellings of a branch, Flutter keeps the later, for the number and the category."""
    read = {FLUTTER_SYNONYMS.get(selector, selector): b for selector, b in choice.branches.items()}
    for selector, category in FLUTTER_SYNONYMS.items():
        if selector in choice.branches and category in choice.branches:
            message = f"Flutter reads {selector} and {category} as one branch, and drops the first"
            yield Finding("plural", message, is_error=False)
        if category in read:
            read[selector] = read[category]
    yield from _plural_faults(replace(choice, branches=read), locale, needs_count)


def _plural_faults(choice: Selector, locale: str, needs_count: bool) -> Iterator[Finding]:
    for selector in choice.branches:
        if selector not in CATEGORIES and not selector.startswith("="):
            yield Finding("plural", f"{selector} is no plural category")
    for category, numbers in plural_forms(locale, choice.kind == "selectordinal").items():
        unserved = [n for n in numbers if f"={n + choice.offset}" not in choice.branches]
        if unserved and category not in choice.branches:
            # Few catalogs have the form that French and Spanish keep for millions.
            message = f"{choice.name} has no branch for {category}, which {unserved[0]} needs"
            yield Finding("plural", message, is_error=unserved[0] < 1000)
        elif (
            unserved
            and needs_count
            and not (can_name_count(numbers) or _shows_count(choice, category))
        ):
            yield Finding("placeholder", f"the branch {category} lost the number {choice.name}")


def _shows_count(choice: Selector, category: str) -> bool:
    parts = walk(choice.branches[category].parts)
    return any(isinstance(part, Argument) and part.name == choice.name for part in parts)


def _difference(code: str, wanted: set[str], found: set[str]) -> Iterator[Finding]:
    if lost := wanted - found:
        yield Finding(code, f"it lost {', '.join(sorted(lost))}")
    elif invented := found - wanted:
        yield Finding(code, f"it invented {', '.join(sorted(invented))}")


def _names(parts: list[Part]) -> set[str]:
    return {f"{{{p.name}}}" for p in parts if isinstance(p, Argument | Selector) and p.name}


def _tags(text: str) -> set[str]:
    return {tag.identity for tag in find_tags(text)}
