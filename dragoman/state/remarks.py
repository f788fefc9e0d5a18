"""Findings about single units, which a session and `dragoman check` word in the same way."""

from collections.abc import Iterator

from dragoman.config.glossary.matching import TermMatcher
from dragoman.model.failures import Finding
from dragoman.model.items import Item
from dragoman.state.slots import Slot


def outdated_text(item: Item, slot: Slot) -> Finding:
    message = f"“{slot.label}” changed since a person translated it in {item.target}"
    return Finding("outdated", message, item.source, slot.line, is_error=False)


def removed_text(item: Item, text: str) -> Finding:
    message = f"the source has no place for this human text any more: {text}"
    return Finding("human-text-removed", message, item.target, is_error=False)


def broken_terms(
    item: Item, matcher: TermMatcher, slot: Slot, source: str, translation: str
) -> Iterator[Finding]:
    for term in matcher.violations(source, translation):
        rule = "stay as it is" if term.source == term.target else f"be “{term.target}”"
        message = f"the term “{term.source}” should {rule} in {item.target}: {slot.label}"
        yield Finding("glossary", message, item.source, slot.line, is_error=False)
