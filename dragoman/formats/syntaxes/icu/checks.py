"""What is wrong with a whole ICU message, whoever wrote it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from dragoman.formats.plurals import CATEGORIES, Numbers, can_name_count, plural_forms
from dragoman.formats.syntaxes.addresses import link_fault
from dragoman.formats.syntaxes.icu.parser import (
    Argument,
    Branch,
    LiteralText,
    Part,
    Parts,
    Selector,
    parse_icu,
    walk,
)
from dragoman.formats.syntaxes.markup import find_tags, without_local_attributes
from dragoman.formats.syntaxes.syntax import MessageSyntaxError
from dragoman.model.failures import Finding

FLUTTER_SYNONYMS = {"=0": "zero", "=1": "one", "=2": "two"}
_QUOTED_TAG = re.compile(r"(?<!')(?:'')*+'</?[A-Za-z]\w*+>")


@dataclass(frozen=True)
class Dialect:
    """How a file writes ICU."""

    # Whether an apostrophe can quote syntax. In Flutter it cannot, unless a project asks for it.
    quoting: bool = True
    # Flutter reads `=0`, `=1` and `=2` as other spellings of `zero`, `one` and `two`.
    is_flutter: bool = False
    # FormatJS parses tags, so an apostrophe quotes one as it does a brace.
    parses_tags: bool = False
    # Angular shows nothing for a value that a select has no branch for.
    select_needs_other: bool = True

    def parse(self, text: str) -> Parts:
        return parse_icu(text, self.quoting, select_needs_other=self.select_needs_other)


def message_faults(
    source: str, value: str, locale: str, dialect: Dialect, strict: bool
) -> Iterator[Finding]:
    try:
        found = list(walk(dialect.parse(value)))
    except MessageSyntaxError as error:
        yield Finding("icu-syntax", f"it is not a valid ICU message: {error}")
        return
    wanted = list(walk(dialect.parse(source)))
    used = _without_unused_branches(source, wanted, found)
    required = wanted if used is source else list(walk(dialect.parse(used)))
    yield from _difference("placeholder", _names(required), _names(wanted), _names(found))
    least, most, own = (_tags(without_local_attributes(text)) for text in (used, source, value))
    if strict or not least <= own <= most:
        yield from _difference("markup", _tags(used), _tags(source), _tags(value))
    if fault := link_fault(used, value):
        yield Finding("markup", fault, is_error=strict)
    if dialect.parses_tags and _quotes_tag(found) and not _quotes_tag(wanted):
        yield Finding("markup", "the ' before a tag makes it text; write ’ or ''")
    yield from _empty_branches(wanted, found, value, "" if dialect.is_flutter else locale)
    yield from _lost_plurals(wanted, found, locale, strict)
    yield from _choice_faults(wanted, found, locale, dialect)


def _without_unused_branches(source: str, wanted: list[Part], found: list[Part]) -> str:
    """Lingui numbers the values and tags of each branch anew, so those of `one` leave with it.

    That is so in Japanese, and in Russian, whose `one` also serves 21 and is made from `other`.
    """
    translated = {part.name: part for part in found if isinstance(part, Selector)}
    for plural in wanted:
        if not (isinstance(plural, Selector) and plural.kind != "select"):
            continue
        theirs = translated[plural.name].branches if plural.name in translated else {}
        in_other, kept = _markers(plural.branches["other"]), [plural.head]
        for selector, branch in plural.branches.items():
            is_used = selector in theirs and not _markers(theirs[selector]) & (
                in_other - _markers(branch)
            )
            if is_used or selector == "other" or selector not in CATEGORIES:
                kept.append(f"{branch.space}{selector}{branch.gap}{{{_spelled(branch)}}}")
        if len(kept) <= len(plural.branches):
            source = source.replace(plural.raw, "".join([*kept, plural.tail]))
    return source


def _spelled(branch: Branch) -> str:
    return "".join(part.raw for part in branch.parts)


def _markers(branch: Branch) -> set[str]:
    return _names(list(walk(branch.parts))) | _tags(_spelled(branch))


def _choice_faults(
    wanted: list[Part], found: list[Part], locale: str, dialect: Dialect
) -> Iterator[Finding]:
    choices = [part for part in wanted if isinstance(part, Selector)]
    selects = {choice.name: choice for choice in choices if choice.kind == "select"}
    plurals = [choice for choice in choices if choice.kind != "select"]
    counted = {each.name for each in plurals} - {
        each.name for each in plurals if not _shows_count(each, "other")
    }
    # The source's author found one wording for every number, and so may a translator.
    uniform = {each.name for each in plurals if _is_uniform(each)}
    # A count before the plural, as in "{n} file{n, plural, …}", is shown for every branch.
    before = takewhile(lambda part: not isinstance(part, Selector), found)
    counted -= {part.name for part in before if isinstance(part, Argument)}
    for part in found:
        if isinstance(part, Selector) and part.kind == "select":
            yield from _select_faults(selects.get(part.name, part), part)
        elif isinstance(part, Selector) and part.name in uniform and _is_uniform(part):
            continue
        elif isinstance(part, Selector) and dialect.is_flutter:
            yield from _flutter_plural_faults(part, locale, part.name in counted)
        elif isinstance(part, Selector):
            yield from _plural_faults(part, locale, part.name in counted)


def _is_uniform(plural: Selector) -> bool:
    """A text of its own for none at all says nothing of a language's forms."""
    return len(plural.branches.keys() - {"=0"}) == 1


def _quotes_tag(parts: list[Part]) -> bool:
    texts = (p.raw if isinstance(p, LiteralText) or p.raw.startswith("'<") else " " for p in parts)
    return _QUOTED_TAG.search("".join(texts)) is not None


def _empty_branches(
    wanted: list[Part], found: list[Part], value: str, locale: str
) -> Iterator[Finding]:
    """An ending may be empty, as in "file{n, plural, one {} other {s}}". A message may not.

    With a `locale`, so may a branch that none of its numbers reaches.
    """
    optional = {p.name for p in wanted if isinstance(p, Selector) and _blank_selectors(p)}
    for part in found:
        if isinstance(part, Selector) and part.name not in optional:
            blank = _blank_selectors(part)
            shown = [each for each in blank if not locale or _is_shown(part, each, locale)]
            is_ending = bool(shown) and value.partition(part.raw)[0][-1:].isalpha()
            if shown and (not is_ending or len(blank) == len(part.branches)):
                yield Finding("empty", f"the branch {shown[0]} of {part.name} is empty")


def _is_shown(choice: Selector, selector: str, locale: str) -> bool:
    """Crowdin adds an empty `one` beside `=1`, which then takes all its numbers in German."""
    if choice.kind == "select" or selector == "other" or selector not in CATEGORIES:
        return True
    numbers = plural_forms(locale, choice.kind == "selectordinal").get(selector)
    return numbers is not None and (not numbers or bool(_unserved(choice, numbers)))


def _unserved(choice: Selector, numbers: Numbers) -> list[int]:
    """Those that have no branch of their own."""
    return [n for n in numbers if f"={n + choice.offset}" not in choice.branches]


def _blank_selectors(choice: Selector) -> list[str]:
    return [selector for selector, branch in choice.branches.items() if _is_blank(branch)]


def _is_blank(branch: Branch) -> bool:
    return all(isinstance(part, LiteralText) and not part.raw.strip() for part in branch.parts)


def _lost_plurals(
    wanted: list[Part], found: list[Part], locale: str, strict: bool
) -> Iterator[Finding]:
    """Wording such as "Files: {n}" suits every number, so in a file it only draws a warning."""
    kept = {part.name for part in found if isinstance(part, Selector)}
    lost = {p.name for p in wanted if isinstance(p, Selector) and p.kind == "plural"} - kept
    for name in sorted(lost) if len(plural_forms(locale)) > 1 else ():
        if f"{{{name}}}" in _names(found):
            message = f"it has no plural for {name}, and reads the same for every number"
            yield Finding("plural", message, is_error=strict)


def _select_faults(original: Selector, choice: Selector) -> Iterator[Finding]:
    if lost := original.branches.keys() - choice.branches.keys():
        has_no_fallback = "other" not in choice.branches
        # A language without genders rightly has fewer branches; a translated selector is dead.
        is_renamed = bool(choice.branches.keys() - original.branches.keys())
        message = f"{choice.name} has no branch for {', '.join(sorted(lost))}"
        yield Finding("select", message, is_error=is_renamed or has_no_fallback)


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
    forms = plural_forms(locale, choice.kind == "selectordinal")
    for category, numbers in forms.items():
        unserved = _unserved(choice, numbers)
        if unserved and category not in choice.branches:
            # `other` does for French millions, and for Polish `many` where no fraction is counted.
            if unserved[0] < 1000 and (category != "many" or forms["other"]):
                message = f"{choice.name} has no branch for {category}, which {unserved[0]} needs"
                yield Finding("plural", message)
        elif (
            unserved
            and needs_count
            and not (can_name_count(numbers) or _shows_count(choice, category))
        ):
            yield Finding("placeholder", f"the branch {category} lost the number {choice.name}")


def _shows_count(choice: Selector, category: str) -> bool:
    parts = walk(choice.branches[category].parts)
    return any(isinstance(part, Argument) and part.name == choice.name for part in parts)


def _difference(
    code: str, required: set[str], allowed: set[str], found: set[str]
) -> Iterator[Finding]:
    if lost := required - found:
        yield Finding(code, f"it lost {', '.join(sorted(lost))}")
    elif invented := found - allowed:
        yield Finding(code, f"it invented {', '.join(sorted(invented))}")


def _names(parts: list[Part]) -> set[str]:
    return {f"{{{p.name}}}" for p in parts if isinstance(p, Argument | Selector) and p.name}


def _tags(text: str) -> set[str]:
    return {tag.identity for tag in find_tags(text)}
