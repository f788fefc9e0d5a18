"""What is wrong with a whole Fluent pattern, whoever wrote it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from fluent.syntax import ast

from dragoman.formats.fluent.parsing import FluentError, parse_pattern, span_of, walk
from dragoman.formats.plurals import CATEGORIES, plural_forms
from dragoman.formats.syntaxes.addresses import link_fault
from dragoman.formats.syntaxes.markup import find_tags
from dragoman.model.failures import Finding

_BUILT_IN = {"NUMBER()", "DATETIME()", "PLATFORM()"}
# Neither needs a parser.
_SYNTAX = re.compile(r"[{}\r\n]|\A | \Z")


class Count(NamedTuple):
    name: str
    is_ordinal: bool


def pattern_faults(source: str, value: str, locale: str, strict: bool) -> Iterator[Finding]:
    try:
        wanted, found = _nodes(source), _nodes(value)
    except FluentError as error:
        yield Finding("fluent-syntax", str(error))
        return
    unused = list(_unused_variants(wanted, found))
    dropped = {id(node) for variant in unused for node in walk(variant)}
    # What only those show may be shown, but need not.
    names = dict.fromkeys(_names(wanted), False) | _names(
        [n for n in wanted if id(n) not in dropped]
    )
    used = _names(found)
    # A term may select by a parameter of the language's own, such as a case.
    counts = {f"${count.name}" for each in _selects(found) if (count := count_of(each))}
    yield from _name_faults(names, {n: s for n, s in used.items() if s or n in {*names, *counts}})
    needed = _without(source, unused)
    least, most, own = ({t.identity for t in find_tags(text)} for text in (needed, source, value))
    if not least <= own <= most:
        change = "lost" if least - own else "invented"
        yield Finding("markup", f"it {change} {', '.join(sorted(least - own or own - most))}")
    elif fault := link_fault(needed, value):
        yield Finding("markup", fault, is_error=strict)
    counted = {count.name for each in _selects(wanted) if (count := count_of(each))}
    for select in _selects(found):
        yield from _select_faults(select, counted, locale, strict)


def _unused_variants(
    wanted: list[ast.BaseNode], found: list[ast.BaseNode]
) -> Iterator[ast.Variant]:
    """Japanese has no `one`, and Russian's also serves 21, so that it is made from `other`."""
    translated = {
        (count_of(select), key_of(variant)): variables(variant.value)
        for select in _selects(found)
        for variant in select.variants
    }
    for select in filter(count_of, _selects(wanted)):
        general = variables(next(each.value for each in select.variants if each.default))
        for variant in select.variants:
            if not variant.default and key_of(variant) in CATEGORIES:
                theirs = translated.get((count_of(select), key_of(variant)))
                if theirs is None or theirs & (general - variables(variant.value)):
                    yield variant


def _without(source: str, variants: list[ast.Variant]) -> str:
    if not variants:
        return source
    text = parse_pattern(source)[1]
    for start, end in map(span_of, variants):
        text = text[:start] + " " * (end - start) + text[end:]
    return text


def count_of(select: ast.SelectExpression) -> Count | None:
    """The variable by whose plural category it selects."""
    selector: ast.SyntaxNode = select.selector
    is_ordinal = False
    if isinstance(selector, ast.FunctionReference) and selector.id.name == "NUMBER":
        is_ordinal = any(each.value.value == "ordinal" for each in selector.arguments.named)
        selector = next(iter(selector.arguments.positional), selector)
    keys = (variant.key for variant in select.variants)
    counts = all(isinstance(key, ast.NumberLiteral) or key.name in CATEGORIES for key in keys)
    if counts and isinstance(selector, ast.VariableReference):
        return Count(selector.id.name, is_ordinal)
    return None


def key_of(variant: ast.Variant) -> str:
    return variant.key.value if isinstance(variant.key, ast.NumberLiteral) else variant.key.name


def variables(pattern: ast.Pattern) -> set[str]:
    return {node.id.name for node in walk(pattern) if isinstance(node, ast.VariableReference)}


def _nodes(text: str) -> list[ast.BaseNode]:
    return list(walk(parse_pattern(text)[0])) if _SYNTAX.search(text) else []


def _selects(nodes: list[ast.BaseNode]) -> list[ast.SelectExpression]:
    return [node for node in nodes if isinstance(node, ast.SelectExpression)]


def _names(nodes: list[ast.BaseNode]) -> dict[str, bool]:
    """All that is referred to, each with whether it is shown, and does not only select."""
    selecting = {id(node) for select in _selects(nodes) for node in walk(select.selector)}
    names: dict[str, bool] = {}
    for node in nodes:
        if isinstance(node, ast.VariableReference):
            name = f"${node.id.name}"
        elif isinstance(node, ast.TermReference):
            name = f"-{node.id.name}"
        elif isinstance(node, ast.MessageReference):
            name = node.id.name + (f".{node.attribute.name}" if node.attribute else "")
        elif isinstance(node, ast.FunctionReference):
            name = f"{node.id.name}()"
        else:
            continue
        names[name] = names.get(name, False) or id(node) not in selecting
    return names


def _name_faults(wanted: dict[str, bool], found: dict[str, bool]) -> Iterator[Finding]:
    """A person may write a term out, or use one of the locale's own. To do both is to rename it."""
    lost = [n for n, is_shown in wanted.items() if is_shown and n not in {*found, *_BUILT_IN}]
    invented = [name for name in found if name not in {*wanted, *_BUILT_IN}]
    if lost:
        is_error = bool(invented) or any(name.startswith("$") for name in lost)
        yield Finding("placeholder", f"it lost {_listed(lost)}", is_error=is_error)
    elif unknown := [name for name in invented if not name.startswith("-")]:
        is_error = any(name.startswith("$") or name.endswith(")") for name in unknown)
        yield Finding("placeholder", f"it invented {_listed(unknown)}", is_error=is_error)


def _listed(names: list[str]) -> str:
    return ", ".join(f"{{ {name} }}" for name in names)


def _select_faults(
    select: ast.SelectExpression, counted: set[str], locale: str, strict: bool
) -> Iterator[Finding]:
    keys, count = [key_of(variant) for variant in select.variants], count_of(select)
    selector = select.selector
    if count is None and isinstance(selector, ast.VariableReference):
        dead = [v for v in select.variants if not v.default and key_of(v)[-1].isalpha()]
        names = [key_of(variant) for variant in dead if key_of(variant) not in CATEGORIES]
        if names and selector.id.name in counted:
            yield Finding("plural", f"{names[0]} is no plural category")
    if count is None or len(keys) == 1:
        return
    default = next(key_of(variant) for variant in select.variants if variant.default)
    forms = plural_forms(locale, count.is_ordinal)
    missing = {
        category: unserved[0]
        for category, numbers in forms.items()
        if category not in keys
        and (unserved := [n for n in numbers if n < 1000 and str(n) not in keys])
    }
    # The default variant serves one further category, unless it has numbers of its own.
    for category in list(missing)[: None if forms.get(default) else -1]:
        message = f"${count.name} has no variant for {category}, which {missing[category]} needs"
        yield Finding("plural", message, is_error=strict)
